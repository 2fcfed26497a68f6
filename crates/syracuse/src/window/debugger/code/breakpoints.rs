//! The list of breakpoints, and a form that makes any kind.

use egui::{ComboBox, Grid, Ui};

use crate::window::debugger::desk::Desk;
use crate::window::debugger::state::Line;
use crate::window::debugger::widgets::{self, CODE, FAINT, FAULT, NAME, cell, mono};

/// Each kind's title, what it needs, and the command before and after that.
const KINDS: [(&str, &str, &str, &str); 13] = [
    ("Execute", "Address or symbol, or file:line", "break", ""),
    ("Function", "A C function, PROCname or FNname", "break function", ""),
    ("BASIC line", "Its number", "break line", ""),
    ("BASIC error", "all, or only those not handled", "break error", ""),
    ("Write", "Address, length", "watch", "write"),
    ("Read", "Address, length", "watch", "read"),
    ("Change", "Address, length", "watch", "change"),
    ("SWI", "Name, or any", "break swi", ""),
    ("Exception", "irq, data..., or any fault", "break exception", ""),
    ("VIDC write", "Register, or any", "break vidc", ""),
    ("MEMC write", "Register, or any", "break memc", ""),
    ("IOC write", "Register, or any", "break ioc", ""),
    ("Raster line", "Line", "break raster", ""),
];

#[derive(Default)]
pub struct BreakpointsPanel {
    kind: usize,
    subject: String,
    hit: String,
    condition: String,
    log: String,
}

impl BreakpointsPanel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let mut should_add = false;
        ui.horizontal(|ui| {
            ComboBox::from_id_salt("kind").show_index(ui, &mut self.kind, KINDS.len(), |index| KINDS[index].0);
            should_add |= widgets::entry(ui, &mut self.subject, KINDS[self.kind].1, 220.0) | ui.button("Add").clicked();
        });
        ui.horizontal(|ui| {
            should_add |= widgets::entry(ui, &mut self.condition, "Condition", 140.0);
            should_add |= widgets::entry(ui, &mut self.hit, "From hit", 64.0);
            should_add |= widgets::entry(ui, &mut self.log, "Only log: x is {r0}", 160.0);
        });
        if should_add {
            desk.command(self.command());
        }
        desk.named_stops(ui);
        ui.separator();
        Grid::new("breakpoints").min_col_width(0.0).striped(true).show(ui, |ui| {
            for mut breakpoint in desk.debugger.breakpoints().to_vec() {
                let number = breakpoint.number;
                if ui.checkbox(&mut breakpoint.enabled, number.to_string()).changed() {
                    desk.command(format!("{} {number}", if breakpoint.enabled { "enable" } else { "disable" }));
                }
                if ui.small_button("Delete").clicked() {
                    desk.command(format!("delete {number}"));
                }
                cell(ui, format!("{} hits", breakpoint.hits), FAINT);
                if let Some(fault) = &breakpoint.fault {
                    cell(ui, &breakpoint.command, FAULT).on_hover_text(fault);
                } else if let Some(place) = &breakpoint.place {
                    if ui.link(mono(&breakpoint.command, NAME)).clicked() {
                        desk.show_line(Line::of(place));
                    }
                } else if let Some(&address) = breakpoint.addresses().first() {
                    desk.code_link(ui, breakpoint.command, address);
                } else {
                    cell(ui, breakpoint.command, CODE);
                }
                ui.end_row();
            }
        });
    }

    fn command(&self) -> String {
        let (_, _, before, after) = KINDS[self.kind];
        let subject = self.subject.replace(',', " ");
        let options = [("hit", &self.hit), ("if", &self.condition), ("log", &self.log)];
        let options = options
            .into_iter()
            .filter(|(_, text)| !text.trim().is_empty())
            .flat_map(|(word, text)| [word, text.trim()]);
        let words = [before, subject.trim(), after].into_iter().chain(options);
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    }
}
