//! The processor's exceptions, when no program has a handler for them.

use std::fmt::Write;

use syracuse_riscos::error;

use super::environment::Environment;
use crate::layout::{REGISTER_DUMP, psr};
use crate::runtime::handler;
use crate::{Calls, Error, Module, Os, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exception {
    Undefined,
    PrefetchAbort,
    DataAbort,
    Address,
    BranchToZero,
    Breakpoint,
}

pub fn register(calls: &mut Calls) {
    calls.trap("trap_undefined", |os| exception(os, Exception::Undefined));
    calls.trap("trap_prefetch_abort", |os| exception(os, Exception::PrefetchAbort));
    calls.trap("trap_data_abort", |os| exception(os, Exception::DataAbort));
    calls.trap("trap_address_exception", |os| exception(os, Exception::Address));
    calls.trap("trap_branch_to_zero", |os| exception(os, Exception::BranchToZero));
    calls.trap("trap_breakpoint_handler", |os| exception(os, Exception::Breakpoint));
}

fn exception(os: &mut Os, exception: Exception) -> Result {
    let link = os.frame.link;
    let back = |bytes: u32| link & !psr::PC | link.wrapping_sub(bytes) & psr::PC;
    let (number, what, r15) = match exception {
        Exception::Undefined => (error::UNDEFINED_INSTRUCTION, "undefined instruction", back(4)),
        Exception::PrefetchAbort => (error::PREFETCH_ABORT, "abort on instruction fetch", back(4)),
        Exception::DataAbort => (error::DATA_ABORT, "abort on data transfer", back(8)),
        Exception::Address => (error::ADDRESS_EXCEPTION, "address exception", back(8)),
        Exception::BranchToZero => (error::BRANCH_THROUGH_ZERO, "branch through zero", os.machine.cpu().psr()),
        Exception::Breakpoint => (error::BREAKPOINT, "breakpoint", os.system_word(REGISTER_DUMP + 60)),
    };
    let pc = r15 & psr::PC;

    os.machine.cpu_mut().set_psr(r15 & !psr::PC);
    let saved: Vec<u32> = (0..15).map(|n| os.machine.cpu().reg(n)).chain([r15]).collect();
    os.write_words(os.task().handlers[handler::EXCEPTION_REGISTERS][0], &saved).ok();

    let is_floating_point = |word: u32| matches!(word >> 24 & 15, 12..=14) && matches!(word >> 8 & 15, 1 | 2);
    let was_floating_point = exception == Exception::Undefined && os.read_word(pc).is_ok_and(is_floating_point);
    if was_floating_point && !os.machine.config().fpa && !Environment::of(os).emulates_floating_point {
        // The FPA's model stands in for RISC OS's floating-point emulator, from the first instruction that needs it.
        Environment::of_mut(os).emulates_floating_point = true;
        *os.machine.cpu_mut() = os.machine.cpu().clone().with_fpa(true);
        os.jump(r15);
        return Ok(());
    }
    let what = if was_floating_point { "floating point exception" } else { what };
    let error = Error::new(number, format!("Internal error: {what} at &{pc:08X}"));
    let description = describe_crash(&error, &saved);
    if Environment::of_mut(os).stopped_at.take() == Some(pc) {
        // The user has seen it, and gone on.
    } else if os.task().handlers[handler::ERROR][0] != os.rom.error_handler {
        os.note_crash(description);
    } else {
        os.report_crash(description);
        if exception != Exception::Breakpoint {
            // The debugger is to find the processor at the instruction that failed.
            Environment::of_mut(os).stopped_at = Some(pc);
            os.jump(r15);
            return Ok(());
        }
    }
    os.abandon_calls();
    os.frame.link = r15;
    Err(error)
}

fn describe_crash(error: &Error, registers: &[u32]) -> String {
    let mut text = error.message.clone();
    for (n, value) in registers.iter().enumerate() {
        write!(text, "{}R{n:<2} = &{value:08X}", if n % 4 == 0 { "\n" } else { "  " }).ok();
    }
    text
}
