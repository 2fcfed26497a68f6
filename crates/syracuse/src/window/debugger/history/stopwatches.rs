//! The least, mean and worst time between two places in the code.

use egui::{Grid, Ui};
use syracuse_debug::Stopwatch;

use crate::window::debugger::desk::Desk;
use crate::window::debugger::widgets::{self, CODE, FAINT, NAME, cell};

#[derive(Default)]
pub struct StopwatchesPanel {
    name: String,
    from: String,
    to: String,
}

impl StopwatchesPanel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.horizontal(|ui| self.offer_new(ui, desk));
        let stopwatches = desk.debugger.instruments().stopwatches();
        if stopwatches.is_empty() {
            ui.weak("Times the code between two places, or from one place round to itself.");
            return;
        }
        Grid::new("stopwatches").min_col_width(0.0).striped(true).show(ui, |ui| {
            ui.label("");
            Stopwatch::HEADINGS.into_iter().for_each(|heading| _ = cell(ui, heading, NAME));
            ui.end_row();
            for stopwatch in stopwatches {
                // The figures may be wider than the panel, so the buttons come first.
                ui.horizontal(|ui| offer_actions(ui, desk, stopwatch));
                stopwatch.row(desk.machine).into_iter().for_each(|text| _ = cell(ui, text, CODE));
                ui.end_row();
            }
        });
        stopwatches.iter().filter_map(Stopwatch::remark).for_each(|remark| _ = cell(ui, remark, FAINT));
    }

    fn offer_new(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let mut should_add = widgets::entry(ui, &mut self.from, "From: a label or address", 200.0);
        should_add |= widgets::entry(ui, &mut self.to, "To, or round again", 160.0);
        should_add |= widgets::entry(ui, &mut self.name, "Name", 110.0);
        if !(ui.button("Add").clicked() || should_add) {
            return;
        }
        let taken = desk.debugger.instruments().stopwatches();
        let is_free = |name: &String| taken.iter().all(|stopwatch| stopwatch.name != *name);
        let typed = Some(self.name.trim().to_owned()).filter(|name| !name.is_empty());
        let name = typed.or_else(|| (1..).map(|number| format!("lap{number}")).find(is_free)).unwrap_or_default();
        let line = format!("stopwatch {name} {} {}", self.from.replace(' ', ""), self.to.replace(' ', ""));
        desk.command(line.trim_end());
    }
}

fn offer_actions(ui: &mut Ui, desk: &mut Desk, stopwatch: &Stopwatch) {
    for (title, hint, verb) in [
        ("×", "Delete", "delete"),
        ("Reset", "Forget the laps so far", "reset"),
        ("Worst", "Go back to the start of the worst lap", "go"),
    ] {
        if ui.small_button(title).on_hover_text(hint).clicked() {
            desk.command(format!("stopwatch {verb} {}", stopwatch.name));
        }
    }
}
