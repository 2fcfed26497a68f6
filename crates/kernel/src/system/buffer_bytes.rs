//! The OS_Bytes for buffers beyond the kernel's ten, which only a claimant of the buffers' vectors can know.

use syracuse_riscos::{os_byte, vector};

use crate::input::ByteResults;
use crate::layout::psr;
use crate::{Os, interrupts, registers};

const FIRST_ADDED: u32 = 10;

/// Schedules the call on a vector if the OS_Byte is for such a buffer, and says whether it is.
pub fn serve(os: &mut Os, reason: u8) -> bool {
    let [_, r1, r2, ..] = os.frame.r;
    let (vector, buffer, flags) = match reason {
        os_byte::FLUSH_BUFFER => (vector::COUNT_OR_PURGE, r1, psr::V),
        os_byte::ADVAL if (r1 as i8) < 0 => (vector::COUNT_OR_PURGE, !r1 & 0xFF, psr::C),
        os_byte::INSERT_IN_BUFFER => (vector::INSERT, r1, 0),
        os_byte::REMOVE_FROM_BUFFER => (vector::REMOVE, r1, 0),
        os_byte::EXAMINE_BUFFER => (vector::REMOVE, r1, psr::V),
        _ => return false,
    };
    if buffer < FIRST_ADDED || !interrupts::vector_is_claimed(os, vector) {
        return false;
    }
    interrupts::call_vector_with_flags(os, vector, registers(&[r2 & 0xFF, buffer, r2]), flags);
    if reason != os_byte::FLUSH_BUFFER {
        os.then(ByteResults { has_registers: vector != vector::INSERT });
    }
    true
}
