//! Expressions whose values are always on show.

use egui::{Grid, Ui};

use crate::window::debugger::desk::Desk;
use crate::window::debugger::widgets::{self, CHANGED, CODE, FAINT, FAULT, NAME, cell};

struct WatchedExpression {
    expression: String,
    /// The moment of the last pause, the value then, and the value at the pause before.
    seen: ((u64, u32), Option<u32>, Option<u32>),
}

#[derive(Default)]
pub struct WatchesPanel {
    all: Vec<WatchedExpression>,
    new: String,
}

impl WatchesPanel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if widgets::entry(ui, &mut self.new, "Add an expression: [r10+24]", 260.0) {
            let value = desk.debugger.evaluate(desk.machine, &self.new).ok();
            self.all.push(WatchedExpression {
                expression: std::mem::take(&mut self.new),
                seen: (desk.state.moment, value, value),
            });
        }
        Grid::new("watches").min_col_width(0.0).striped(true).show(ui, |ui| {
            self.all.retain_mut(|watch| {
                let is_kept = !ui.small_button("×").on_hover_text("Remove").clicked();
                let value = desk.debugger.evaluate(desk.machine, &watch.expression);
                if watch.seen.0 != desk.state.moment && !desk.debugger.is_running() {
                    watch.seen = (desk.state.moment, value.clone().ok(), watch.seen.1);
                }
                cell(ui, &watch.expression, NAME);
                match value {
                    Ok(value) => {
                        cell(ui, format!("&{value:08X}"), if watch.seen.2 == Some(value) { CODE } else { CHANGED });
                        cell(ui, value.cast_signed().to_string(), FAINT);
                    }
                    Err(error) => _ = cell(ui, "no value", FAULT).on_hover_text(error.to_string()),
                }
                ui.end_row();
                is_kept
            });
        });
    }
}
