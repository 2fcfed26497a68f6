//! What the debugger's panels are lent for one frame of the window.

use syracuse_session::Session;

/// The emulation thread waits while this exists.
pub struct Workbench<'a> {
    pub session: &'a mut Session,
    /// What commands and stops have printed, for the console to drain.
    pub output: &'a mut Vec<String>,
    /// Fills a `Ui` with the machine's picture, and sees to its mouse and keyboard.
    pub picture: &'a mut dyn FnMut(&mut egui::Ui),
    /// False while the keys go to the machine.
    pub has_keyboard: bool,
}
