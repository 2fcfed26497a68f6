//! Every symbol that is known, with a filter.

use egui::{ScrollArea, Ui};

use crate::window::debugger::desk::Desk;
use crate::window::debugger::file::DebuggerFile;
use crate::window::debugger::widgets::{self, FAINT, NAME, cell, mono};

#[derive(Default)]
pub struct SymbolsPanel {
    filter: String,
    by_address: bool,
    path_to_load: String,
}

impl SymbolsPanel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let symbols = desk.debugger.symbols();
        let filter = self.filter.trim().to_lowercase();
        let names = symbols.names().filter(|name| filter.is_empty() || name.to_lowercase().contains(&filter));
        let mut names: Vec<&str> = names.collect();
        if self.by_address {
            names.sort_by_cached_key(|name| symbols.value(name));
        }
        ui.horizontal(|ui| {
            widgets::entry(ui, &mut self.filter, "Filter the symbols", 200.0);
            ui.checkbox(&mut self.by_address, "By address");
            ui.weak(format!("Symbols: {}", names.len()));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                desk.loader(ui, DebuggerFile::Symbols, &mut self.path_to_load, "Symbol file", 200.0);
            });
        });
        widgets::tighten(ui);
        ScrollArea::both().auto_shrink(false).show_rows(ui, widgets::row_height(ui), names.len(), |ui, rows| {
            for &name in &names[rows] {
                let value = symbols.value(name).unwrap_or_default();
                widgets::row(ui, None, |ui| {
                    let is_place = symbols.label(value).is_some();
                    desk.gutter(ui, Some(value).filter(|value| is_place && value.is_multiple_of(4)));
                    if ui.link(mono(format!("&{value:08X}"), FAINT)).on_hover_text("Show in memory").clicked() {
                        desk.show_memory(value);
                    }
                    if is_place { desk.code_link(ui, name.to_owned(), value) } else { _ = cell(ui, name, NAME) }
                });
            }
        });
    }
}
