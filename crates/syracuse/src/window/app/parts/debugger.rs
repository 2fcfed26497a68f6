//! The debugger's panels, and the lending of the session to them.

use egui::Ui;

use crate::window::debugger::{Panels, Workbench};
use crate::window::emulator::{Command, Emulator};

/// Console lines kept while the debugger is closed.
const MAX_OUTPUT: usize = 2000;

#[derive(Default)]
pub struct DebuggerState {
    pub is_open: bool,
    pub panels: Panels,
    /// What the console has yet to take.
    output: Vec<String>,
}

impl DebuggerState {
    pub fn add_output(&mut self, lines: Vec<String>) {
        self.output.extend(lines);
        self.output.drain(..self.output.len().saturating_sub(MAX_OUTPUT));
    }

    /// `picture` fills the Screen panel. The emulation thread waits meanwhile.
    pub fn show(&mut self, ui: &mut Ui, emulator: &Emulator, has_keyboard: bool, picture: &mut dyn FnMut(&mut Ui)) {
        let shared = emulator.shared();
        self.panels.show(
            ui,
            &mut Workbench { session: &mut shared.session(), output: &mut self.output, picture, has_keyboard },
        );
        emulator.send(Command::Wake);
    }

    pub fn menu(&mut self, ui: &mut Ui, emulator: &Emulator) {
        self.panels.menu(ui, &mut emulator.shared().session());
        emulator.send(Command::Wake);
    }
}
