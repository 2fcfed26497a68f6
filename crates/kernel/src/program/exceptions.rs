//! The processor's exceptions, when no program has a handler for them, and floating-point instructions, which no
//! program's handler sees.

use syracuse_console::describe_abort;
use syracuse_riscos::error;

use super::environment::Environment;
use crate::console::started;
use crate::layout::{EXCEPTION_HANDLERS, REGISTER_DUMP, psr};
use crate::runtime::handler;
use crate::{Calls, Error, Module, Os, Result};

/// FPEmulator's errors, in the order of the FPSR's bits.
const FLOATING_POINT_ERRORS: [(u32, &str); 5] = [
    (0x8000_0200, "invalid operation"),
    (0x8000_0202, "division by zero"),
    (0x8000_0201, "overflow"),
    (0x8000_0203, "underflow"),
    (0x8000_0204, "inexact operation"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exception {
    Undefined,
    /// With the number of its bit in the FPSR.
    FloatingPoint(u32),
    PrefetchAbort,
    DataAbort,
    Address,
    BranchToZero,
    Breakpoint,
}

pub fn register(calls: &mut Calls) {
    calls.trap("trap_undefined_vector", |os| undefined_instruction(os, pass_to_handler));
    calls.trap("trap_undefined", default_undefined_handler);
    calls.trap("trap_prefetch_abort", |os| exception(os, Exception::PrefetchAbort));
    calls.trap("trap_data_abort", |os| exception(os, Exception::DataAbort));
    calls.trap("trap_address_exception", |os| exception(os, Exception::Address));
    calls.trap("trap_branch_to_zero", |os| exception(os, Exception::BranchToZero));
    calls.trap("trap_breakpoint_handler", |os| exception(os, Exception::Breakpoint));
}

/// The R15 of the instruction that came `bytes` before the return address.
fn before_link(os: &Os, bytes: u32) -> u32 {
    os.frame.link & !psr::PC | os.frame.link.wrapping_sub(bytes) & psr::PC
}

fn undefined_instruction(os: &mut Os, otherwise: fn(&mut Os) -> Result) -> Result {
    let is_floating_point = |word: u32| matches!(word >> 24 & 15, 12..=14) && matches!(word >> 8 & 15, 1 | 2);
    let r15 = before_link(os, 4);
    if !os.read_word(r15 & psr::PC).is_ok_and(is_floating_point) {
        return otherwise(os);
    }
    let Some(fpa) = os.machine.cpu_mut().fpa_mut() else {
        Environment::floating_point(os);
        os.jump(r15);
        return Ok(());
    };
    match fpa.take_trapped_exception() {
        Some(bit) => exception(os, Exception::FloatingPoint(bit)),
        None => otherwise(os),
    }
}

/// The first release's ROM has no other way in for floating-point instructions.
fn default_undefined_handler(os: &mut Os) -> Result {
    let fail = |os: &mut Os| exception(os, Exception::Undefined);
    if os.rom.is_first_release() { undefined_instruction(os, fail) } else { fail(os) }
}

fn pass_to_handler(os: &mut Os) -> Result {
    let handler = os.system_word(EXCEPTION_HANDLERS + handler::UNDEFINED_INSTRUCTION as u32 * 4);
    os.jump(os.machine.cpu().psr() & !psr::PC | handler & psr::PC);
    Ok(())
}

/// An exception's error, and the R15 of the instruction that caused it.
fn error_of(os: &Os, exception: Exception) -> (Error, u32) {
    let back = |bytes| before_link(os, bytes);
    let (number, what, r15) = match exception {
        Exception::FloatingPoint(bit) => {
            let (number, what) = FLOATING_POINT_ERRORS[bit as usize];
            return (Error::new(number, format!("Floating point exception: {what}")), back(4));
        }
        Exception::Undefined => (error::UNDEFINED_INSTRUCTION, "undefined instruction", back(4)),
        Exception::PrefetchAbort => (error::PREFETCH_ABORT, "abort on instruction fetch", back(4)),
        Exception::DataAbort => (error::DATA_ABORT, "abort on data transfer", back(8)),
        Exception::Address => (error::ADDRESS_EXCEPTION, "address exception", back(8)),
        Exception::BranchToZero => (error::BRANCH_THROUGH_ZERO, "branch through zero", os.machine.cpu().psr()),
        Exception::Breakpoint => (error::BREAKPOINT, "breakpoint", os.system_word(REGISTER_DUMP + 60)),
    };
    (Error::new(number, format!("Internal error: {what} at &{:08X}", r15 & psr::PC)), r15)
}

fn exception(os: &mut Os, exception: Exception) -> Result {
    let (error, r15) = error_of(os, exception);
    let pc = r15 & psr::PC;
    // FPEmulator's errors come from after the instruction.
    let reported = if matches!(exception, Exception::FloatingPoint(_)) { os.frame.link } else { r15 };

    os.machine.cpu_mut().set_psr(r15 & !psr::PC);
    let saved: Vec<u32> = (0..15).map(|n| os.machine.cpu().reg(n)).chain([reported]).collect();
    os.write_words(os.task().handlers[handler::EXCEPTION_REGISTERS][0], &saved).ok();

    let description = describe_abort(&error.message, &saved);
    if Environment::of_mut(os).stopped_at.take() == Some(pc) {
        // The user has seen it, and gone on.
    } else if os.has_error_handler() || os.core.is_shared {
        started::hear_abort(os, description);
    } else {
        os.report_crash(description);
        started::hear_crash(os);
        if exception != Exception::Breakpoint {
            // The debugger is to find the processor at the instruction that failed.
            Environment::of_mut(os).stopped_at = Some(pc);
            os.jump(r15);
            return Ok(());
        }
    }
    os.abandon_calls();
    os.frame.link = reported;
    Err(error)
}
