//! Starting again when the program has been rebuilt.

use syracuse_machine::Input;

use super::Session;
use crate::report::Result;

#[derive(Default)]
pub(super) struct Reloading {
    count: u64,
}

impl Session {
    /// Presses the reset button.
    pub fn reset(&mut self) -> Result<()> {
        self.input(Input::Reset);
        Ok(())
    }

    /// Starts again from power-on.
    pub fn reload(&mut self) -> Result<()> {
        self.reopen(self.options.clone())
    }

    /// A number that changes with each reload.
    pub fn reloads(&self) -> u64 {
        self.reloading.count
    }

    pub(super) fn watch_files(&mut self) {}
}
