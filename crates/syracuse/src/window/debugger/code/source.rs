//! The listing that was loaded with the symbols.

use egui::{Label, ScrollArea, Sense, Ui};

use crate::window::debugger::desk::Desk;
use crate::window::debugger::file::DebuggerFile;
use crate::window::debugger::widgets::{self, AT_PC, CODE, FAINT, SELECTED, cell, mono};

#[derive(Default)]
pub struct SourcePanel {
    path: String,
    /// The line that was last brought into view.
    followed: Option<usize>,
    visible: std::ops::Range<usize>,
}

impl SourcePanel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.horizontal(|ui| desk.loader(ui, DebuggerFile::Symbols, &mut self.path, "Listing or symbol file", 320.0));
        let symbols = desk.debugger.symbols();
        let count = symbols.source().len();
        let here = symbols.line_containing(desk.machine.cpu().pc());
        if count == 0 {
            ui.weak("Load a listing, from vasm or from syracuse asm, to step through its source.");
            return;
        }
        widgets::tighten(ui);
        let height = widgets::row_height(ui);
        let mut area = ScrollArea::both().auto_shrink(false);
        if let Some(line) = here.filter(|_| !desk.debugger.is_running())
            && self.followed.replace(line) != here
            && !(self.visible.start + 2..self.visible.end.saturating_sub(3)).contains(&line)
        {
            area = area.vertical_scroll_offset((line as f32 * height - ui.available_height() / 3.0).max(0.0));
        }
        area.show_rows(ui, height, count, |ui, rows| {
            self.visible = rows.clone();
            for index in rows {
                let line = desk.debugger.symbols().source()[index].clone();
                let address = line.address.filter(|address| address.is_multiple_of(4));
                let is_selected = address.is_some() && address == desk.state.cursor;
                widgets::row(
                    ui,
                    if here == Some(index) { Some(AT_PC) } else { is_selected.then_some(SELECTED) },
                    |ui| {
                        desk.gutter(ui, address);
                        let place = line.address.map(|address| format!("{address:07X}")).unwrap_or_default();
                        cell(ui, format!("{place:7} {:>5}", line.number), FAINT);
                        let colour = if line.text.trim_start().starts_with(';') { FAINT } else { CODE };
                        if ui.add(Label::new(mono(line.text, colour)).extend().sense(Sense::click())).clicked() {
                            desk.state.cursor = address;
                        }
                    },
                );
            }
        });
    }
}
