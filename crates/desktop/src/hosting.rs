//! What TaskWindow and ShellCLI share: each is a Wimp task in which other programs run, and return to its prompt.

use syracuse_kernel::layout::{ERROR_BUFFER, ESCAPE_FLAG};
use syracuse_kernel::{Error, Os, Result, handler, program};
use syracuse_riscos::swi;

/// This version of the Wimp's interface gets every message, with no list.
const WIMP_VERSION: u32 = 200;
pub const TASK: u32 = u32::from_le_bytes(*b"TASK");
const WIMP_IS_ACTIVE: u32 = 0x104;

/// Schedules Wimp_Initialise.
pub fn initialise_task(os: &mut Os, name: &str) {
    let name = os.scratch_string(name);
    os.call_swi(swi::Wimp_Initialise, &[WIMP_VERSION, TASK, name]);
}

/// Answers Service_WimpCloseDown, if it is for a program that would take the present task over.
pub fn object_to_new_task(os: &mut Os) {
    if os.returned().r[0] != 0 {
        os.frame.returned.r[0] = os.error_block(&Error::new(WIMP_IS_ACTIVE, "Wimp is currently active"));
    }
}

/// The names in the ROM's directory of an error handler and an exit handler.
pub struct Handlers {
    pub error: &'static str,
    pub exit: &'static str,
}

impl Handlers {
    /// Has the next program come back to these when it ends, and clears away the last one's.
    pub fn install(&self, os: &mut Os) -> Result {
        restore_default_handlers(os);
        program::set_handler(os, handler::ERROR, [os.rom.entry(self.error)?, 0, ERROR_BUFFER]);
        program::set_handler(os, handler::EXIT, [os.rom.entry(self.exit)?, 0, 0]);
        Ok(())
    }
}

pub fn restore_default_handlers(os: &mut Os) {
    for number in 0..handler::COUNT {
        program::set_handler(os, number, program::default_handler(os, number));
    }
}

/// The error that the error handler has been entered for.
pub fn handled_error(os: &Os) -> Error {
    os.read_error(ERROR_BUFFER + 4)
}

/// What either handler does first.
pub fn end_program(os: &mut Os, error: Option<&Error>) {
    os.abandon_calls();
    os.report_end(error);
    os.set_system_byte(ESCAPE_FLAG, 0);
}
