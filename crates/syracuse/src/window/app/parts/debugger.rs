//! The debugger's panels, and the lending of the session to them. The emulation thread waits while they have it.

use egui::Ui;

use crate::window::debugger::{DebuggerRequest, Panels};
use crate::window::emulator::{Emulator, EmulatorCommand};

#[derive(Default)]
pub struct DebuggerState {
    pub is_open: bool,
    pub panels: Panels,
}

impl DebuggerState {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        emulator: &Emulator,
        has_keyboard: bool,
        picture: &mut dyn FnMut(&mut Ui),
    ) -> Vec<DebuggerRequest> {
        let request = self.panels.show(ui, &mut emulator.shared().session(), has_keyboard, picture);
        emulator.send(EmulatorCommand::Wake);
        request
    }

    pub fn menu(&mut self, ui: &mut Ui, emulator: &Emulator) {
        self.panels.menu(ui, &mut emulator.shared().session());
        emulator.send(EmulatorCommand::Wake);
    }
}
