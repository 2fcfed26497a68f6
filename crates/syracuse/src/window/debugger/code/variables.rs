//! The variables of a program in C or BASIC.

use egui::{ComboBox, ScrollArea, Ui};
use syracuse_debug::Variable;

use super::tree::{Branch, VariableTree};
use crate::window::debugger::desk::Desk;
use crate::window::debugger::widgets::{self, FAINT, cell};

/// More would slow every paint. The filter reaches the rest.
const MOST_SHOWN: usize = 500;

#[derive(Default)]
pub struct VariablesPanel {
    tree: VariableTree,
    filter: String,
}

impl VariablesPanel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let is_stopped = !desk.debugger.is_running();
        let locals = if is_stopped { desk.debugger.locals(desk.machine, desk.state.frame) } else { Vec::new() };
        let globals = desk.debugger.globals(desk.machine);
        if locals.is_empty() && globals.is_empty() {
            ui.weak("The variables of a BASIC program, or of C that was compiled with -g, are shown here.");
            return;
        }
        ui.horizontal(|ui| {
            choose_frame(ui, desk);
            widgets::entry(ui, &mut self.filter, "Filter the variables", ui.available_width());
        });
        self.tree.follow(desk);
        widgets::tighten(ui);
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let (chosen, outermost) = (desk.state.frame, desk.state.frames.len().saturating_sub(1));
            self.show_group(ui, desk, "Locals", &desk.state.scope(), &locals, |_| chosen);
            // Within a call, a global's name may mean a local.
            let is_basic = desk.state.is_in_basic;
            let is_hidden = |global: &Variable| is_basic || locals.iter().any(|local| local.name == global.name);
            self.show_group(
                ui,
                desk,
                "Globals",
                "",
                &globals,
                |global| if is_hidden(global) { outermost } else { chosen },
            );
        });
    }

    fn show_group(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        heading: &str,
        scope: &str,
        variables: &[Variable],
        frame_of: impl Fn(&Variable) -> usize,
    ) {
        let filter = self.filter.trim().to_lowercase();
        let wanted: Vec<_> =
            variables.iter().filter(|variable| variable.name.to_lowercase().contains(&filter)).collect();
        if !wanted.is_empty() {
            cell(ui, heading, FAINT);
        }
        for variable in wanted.iter().take(MOST_SHOWN) {
            self.tree.show_member(ui, desk, variable, Branch { scope, frame: frame_of(variable), depth: 0 });
        }
        if wanted.len() > MOST_SHOWN {
            cell(ui, format!("  and {} more: type part of a name above", wanted.len() - MOST_SHOWN), FAINT);
        }
    }
}

fn choose_frame(ui: &mut Ui, desk: &mut Desk) {
    let (frames, mut index) = (&desk.state.frames, desk.state.frame);
    if frames.is_empty() {
        return;
    }
    let name = |index: usize| format!("{index} {}", frames[index].name);
    if ComboBox::from_id_salt("frame").show_index(ui, &mut index, frames.len(), name).changed() {
        desk.choose_frame(index);
    }
}
