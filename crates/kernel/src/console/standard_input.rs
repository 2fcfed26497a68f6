//! The host's standard input, for a started program at the console. Files and keys that are waiting come first.

use syracuse_console::Reading;
use syracuse_riscos::os_byte::variable;
use syracuse_riscos::swi;

use super::output::Console;
use super::started::{Started, is_at_console, with_program};
use crate::{Module, Os, input};

/// The next OS_ReadC is from the C library's `stdin`.
pub fn expect_stream_key(os: &mut Os) {
    Started::of_mut(os).is_stream_reading = is_at_console(os);
}

/// How the OS_ReadC that has just been called is reading.
pub(super) fn kind_of_key(os: &mut Os) -> Reading {
    if std::mem::take(&mut Started::of_mut(os).is_stream_reading) { Reading::StreamKey } else { Reading::Key }
}

/// Whether the next character is to come from the host.
pub(super) fn is_next(os: &Os) -> bool {
    let has_file = || Console::of(os).input != 0 || os.byte_variable(variable::EXEC_HANDLE) != 0;
    is_at_console(os) && !has_file() && !os.escape_pending() && !input::has_keys_waiting(os)
}

/// The first step of a read. The steps that are scheduled after it come after the host has had its turn.
pub(super) fn prepare(os: &mut Os, reading: Reading) {
    with_program(os, |program, machine| program.prepare_to_read(machine, reading));
    // Any SWI takes the processor out of this trap.
    os.call_swi(swi::OS_ReadMonotonicTime, &[]);
}
