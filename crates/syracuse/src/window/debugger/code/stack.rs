//! The calls that led to PC.

use egui::Ui;

use crate::window::debugger::desk::Desk;
use crate::window::debugger::widgets::{self, FAINT, cell};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::tighten(ui);
    let pc = desk.machine.cpu().pc();
    let calls = syracuse_debug::call_stack(desk.machine)
        .into_iter()
        .map(|call| (call.site, call.saved_at.map_or("R14".to_owned(), |address| format!("stacked at &{address:X}"))));
    for (address, held) in std::iter::once((pc, "PC".to_owned())).chain(calls) {
        widgets::row(ui, None, |ui| {
            desk.code_link(ui, desk.debugger.symbols().place(address), address);
            cell(ui, held, FAINT);
        });
    }
}
