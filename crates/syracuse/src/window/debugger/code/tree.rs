//! Variables as rows that open to show their fields and elements, and whose values can be edited.

use std::collections::HashMap;

use egui::{Id, Label, Sense, Ui};
use syracuse_debug::Variable;

use crate::window::debugger::changes::Changes;
use crate::window::debugger::desk::Desk;
use crate::window::debugger::state::PanelRequest;
use crate::window::debugger::widgets::{self, CHANGED, CODE, FAINT, FAULT, NAME, cell, mono};

/// An array's elements are shown this many at a time.
const PAGE: u32 = 100;
/// The values of names up to this long line up.
const NAME_WIDTH: usize = 8;

#[derive(Default)]
pub struct VariableTree {
    /// How many members each open variable shows.
    open: HashMap<String, u32>,
    changes: Changes,
}

/// Where in the tree a row is.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    /// Tells variables of one name apart: a local and a global, or the locals of two routines.
    pub scope: &'a str,
    /// The frame in which its name means it.
    pub frame: usize,
    pub depth: usize,
}

impl VariableTree {
    /// For the start of each paint.
    pub fn follow(&mut self, desk: &Desk) {
        if !desk.debugger.is_running() {
            self.changes.follow(desk.state.moment);
        }
    }

    /// A variable's row, and those of its members if it is open. `lead` adds to the start of the row.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        variable: &Variable,
        branch: Branch,
        lead: impl FnOnce(&mut Ui),
    ) {
        let key = format!("{} {}", branch.scope, variable.path);
        widgets::row(ui, None, |ui| {
            lead(ui);
            self.show_name(ui, desk, variable, &key, branch.depth);
            self.show_value(ui, desk, variable, &key, branch);
        });
        let Some(shown) = self.open.get(&key).map(|&shown| shown.min(variable.members)) else { return };
        let inner = Branch { depth: branch.depth + 1, ..branch };
        let indent = "  ".repeat(inner.depth + 1);
        match desk.debugger.members(desk.machine, branch.frame, &variable.path, 0..shown) {
            // A member that is its own parent would open for ever.
            Ok(members) => {
                let members = members.iter().filter(|member| member.path != variable.path);
                members.for_each(|member| self.show_member(ui, desk, member, inner));
            }
            Err(error) => _ = cell(ui, format!("{indent}{error}"), FAULT),
        }
        if shown < variable.members
            && ui.link(mono(format!("{indent}{} more…", variable.members - shown), FAINT)).clicked()
        {
            self.open.insert(key, shown + PAGE);
        }
    }

    pub fn show_member(&mut self, ui: &mut Ui, desk: &mut Desk, variable: &Variable, branch: Branch) {
        self.show(ui, desk, variable, branch, nothing);
    }

    fn show_name(&mut self, ui: &mut Ui, desk: &mut Desk, variable: &Variable, key: &str, depth: usize) {
        let is_open = self.open.contains_key(key);
        let mark = match (variable.members, is_open) {
            (0, _) => ' ',
            (_, true) => '-',
            (_, false) => '+',
        };
        let name = mono(format!("{}{mark} {:NAME_WIDTH$}", "  ".repeat(depth), variable.name), NAME);
        let response = ui.add(Label::new(name).extend().sense(Sense::click()));
        if response.clicked() && !widgets::asks_for_menu(&response) && variable.members > 0 {
            if is_open {
                self.open.remove(key)
            } else {
                self.open.insert(key.to_owned(), PAGE)
            };
        }
        if let Some(address) = variable.address {
            widgets::context_menu(&response, |ui| {
                if ui.button("Show in memory").clicked() {
                    desk.show_memory(address);
                }
                desk.word_menu(ui, address & !3);
            });
        }
    }

    fn show_value(&mut self, ui: &mut Ui, desk: &mut Desk, variable: &Variable, key: &str, branch: Branch) {
        let has_changed = !desk.debugger.is_running() && self.changes.has_changed(key.to_owned(), &variable.value);
        let value = mono(&variable.value, if has_changed { CHANGED } else { CODE });
        if let Some(value) = desk.edited(ui, value, Id::new((key, branch.depth))) {
            desk.ask(PanelRequest::Assign { frame: branch.frame, variable: variable.path.clone(), value });
        }
        cell(ui, &variable.type_name, FAINT);
    }
}

fn nothing(_: &mut Ui) {}
