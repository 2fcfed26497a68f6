//! Expressions whose values are always on show, in the language of the chosen frame or else the debugger's own.

use egui::Ui;

use super::tree::{Branch, VariableTree};
use crate::window::debugger::changes::Changes;
use crate::window::debugger::desk::Desk;
use crate::window::debugger::widgets::{self, CHANGED, CODE, FAINT, FAULT, NAME, cell};

#[derive(Default)]
pub struct WatchesPanel {
    expressions: Vec<String>,
    new: String,
    tree: VariableTree,
    changes: Changes,
}

impl WatchesPanel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if widgets::entry(ui, &mut self.new, "Add an expression: [r10+24]", 260.0) {
            self.expressions.push(std::mem::take(&mut self.new).trim().to_owned());
        }
        self.tree.follow(desk);
        if !desk.debugger.is_running() {
            self.changes.follow(desk.state.moment);
        }
        widgets::tighten(ui);
        let mut expressions = std::mem::take(&mut self.expressions);
        expressions.retain(|expression| self.show_one(ui, desk, expression));
        self.expressions = expressions;
    }

    /// Returns whether it is to be kept.
    fn show_one(&mut self, ui: &mut Ui, desk: &mut Desk, expression: &str) -> bool {
        let mut is_kept = true;
        let mut remover = |ui: &mut Ui| is_kept = !ui.small_button("×").on_hover_text("Remove").clicked();
        let in_language =
            desk.state.has_language.then(|| desk.debugger.variable(desk.machine, desk.state.frame, expression));
        if let Some(Ok(mut variable)) = in_language {
            expression.clone_into(&mut variable.name);
            self.tree.show(
                ui,
                desk,
                &variable,
                Branch { scope: expression, frame: desk.state.frame, depth: 0 },
                remover,
            );
            return is_kept;
        }
        widgets::row(ui, None, |ui| {
            remover(ui);
            cell(ui, format!("  {expression}"), NAME);
            match desk.debugger.evaluate(desk.machine, expression) {
                Ok(value) => {
                    let text = format!("&{value:08X}");
                    let has_changed = !desk.debugger.is_running() && self.changes.has_changed(expression.into(), &text);
                    cell(ui, text, if has_changed { CHANGED } else { CODE });
                    cell(ui, value.cast_signed().to_string(), FAINT);
                }
                Err(error) => {
                    let error = in_language.and_then(Result::err).unwrap_or(error);
                    cell(ui, "no value", FAULT).on_hover_text(error.to_string());
                }
            }
        });
        is_kept
    }
}
