//! The program's records, live.

use egui::{Color32, ScrollArea, Ui};
use syracuse_debug::{Row, Table};

use crate::window::debugger::desk::Desk;
use crate::window::debugger::file::DebuggerFile;
use crate::window::debugger::widgets::{self, AT_PC, CHANGED, CODE, FAINT, FAULT, NAME, cell, mono};

const MARKED: Color32 = Color32::from_rgb(85, 40, 35);

#[derive(Default)]
pub struct TablesPanel {
    chosen: usize,
    only_marked: bool,
    path: String,
    /// The table at this pause and at the one before.
    stops: Option<[Table; 2]>,
    /// Columns only ever widen, so that they keep still while the machine runs.
    widths: Vec<usize>,
    /// The row that the program was working on when one was last brought into view, and the moment.
    followed: Option<(usize, (u64, u32))>,
    visible: std::ops::Range<usize>,
}

/// The registers that point at a record, while the machine is stopped.
fn pointers(desk: &Desk, address: u32) -> String {
    let cpu = desk.machine.cpu();
    let pointing = (0..15).filter(|number| cpu.reg(*number) == address && !desk.debugger.is_running());
    pointing.map(|number| format!("R{number}")).collect::<Vec<_>>().join(" ")
}

impl TablesPanel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let names: Vec<String> = desk.debugger.table_names().map(str::to_owned).collect();
        self.chosen = self.chosen.min(names.len().saturating_sub(1));
        let table = names.get(self.chosen).map(|name| desk.debugger.table(desk.machine, name));
        ui.horizontal(|ui| {
            desk.debugger.program().map(|program| ui.strong(program));
            names.iter().enumerate().for_each(|(index, name)| _ = ui.selectable_value(&mut self.chosen, index, name));
            if let Some(Ok(table)) = &table {
                ui.checkbox(&mut self.only_marked, "Only marked");
                ui.weak(format!("Rows: {}", table.rows.len()));
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                desk.loader(ui, DebuggerFile::Records, &mut self.path, "Description file", 200.0);
            });
        });
        desk.named_stops(ui);
        match table {
            Some(Ok(table)) => self.show_table(ui, desk, &table),
            Some(Err(error)) => _ = cell(ui, error.to_string(), FAULT),
            None => {
                _ = ui
                    .weak("Lander and the bundled demo are described already. For another program, load a description.")
            }
        }
    }

    fn show_table(&mut self, ui: &mut Ui, desk: &mut Desk, table: &Table) {
        if self.stops.as_ref().is_none_or(|[last, _]| last.columns != table.columns || last.name != table.name) {
            self.stops = Some([table.clone(), table.clone()]);
            self.only_marked = false;
            self.widths = table.columns.iter().map(String::len).collect();
        }
        let Some([last, before]) = &mut self.stops else { return };
        if !desk.debugger.is_running() && last != table {
            *before = std::mem::replace(last, table.clone());
        }
        let before = if desk.debugger.is_running() { table } else { before };
        for row in &table.rows {
            self.widths.iter_mut().zip(&row.cells).for_each(|(width, text)| *width = text.len().max(*width));
        }
        let is_stopped = !desk.debugger.is_running();
        let is_current = |row: &Row| row.is_current && is_stopped;
        let is_wanted = |row: &Row| {
            !self.only_marked || row.mark.is_some() || is_current(row) || !pointers(desk, row.address).is_empty()
        };
        let shown: Vec<_> = table.rows.iter().enumerate().filter(|(_, row)| is_wanted(row)).collect();

        widgets::tighten(ui);
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            widgets::row(ui, None, |ui| {
                cell(ui, "row address", NAME);
                table
                    .columns
                    .iter()
                    .zip(&self.widths)
                    .for_each(|(name, width)| _ = cell(ui, format!("{name:>width$}"), NAME));
            });
            let mut area = ScrollArea::vertical().auto_shrink(false);
            let current = shown.iter().position(|(_, row)| is_current(row)).map(|place| (place, desk.state.moment));
            if std::mem::replace(&mut self.followed, current) != current
                && let Some((place, _)) = current
                && !(self.visible.start + 1..self.visible.end.saturating_sub(2)).contains(&place)
            {
                let offset = place as f32 * widgets::row_height(ui) - ui.available_height() / 2.0;
                area = area.vertical_scroll_offset(offset.max(0.0));
            }
            area.show_rows(ui, widgets::row_height(ui), shown.len(), |ui, visible| {
                self.visible = visible.clone();
                for &(index, row) in &shown[visible] {
                    let background = if is_current(row) { Some(AT_PC) } else { row.mark.as_ref().map(|_| MARKED) };
                    widgets::row(ui, background, |ui| {
                        if ui.link(mono(format!("{index:>3} {:07X}", row.address), FAINT)).clicked() {
                            desk.show_memory(row.address);
                        }
                        for (column, (text, width)) in row.cells.iter().zip(&self.widths).enumerate() {
                            let is_same = before.rows.get(index).is_some_and(|old| old.cells[column] == *text);
                            let value = mono(format!("{text:>width$}"), if is_same { CODE } else { CHANGED });
                            desk.editable(ui, value, &format!("put {} {index} {}", table.name, table.columns[column]));
                        }
                        if is_current(row) {
                            cell(ui, "< now", CHANGED);
                        }
                        cell(ui, pointers(desk, row.address), NAME);
                    });
                }
            });
        });
    }
}
