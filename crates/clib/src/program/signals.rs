//! signal.h, and what a program says when a signal ends it.

use syracuse_kernel::{Calls, Result};
use syracuse_riscos::{error, swi};

use super::backtrace::{ILLEGAL_ADDRESS, postmortem};
use super::interruptions::DIVIDE_BY_ZERO;
use super::unwind::Context;
use super::{ending, stack};
use crate::client::{Client, errno, routines, statics};
use crate::streams;

const ABORT: u32 = 1;
const ARITHMETIC: u32 = 2;
const ILLEGAL_INSTRUCTION: u32 = 3;
const INTERRUPT: u32 = 4;
const BAD_ADDRESS: u32 = 5;
const TERMINATE: u32 = 6;
const STACK: u32 = 7;
const SYSTEM_ERROR: u32 = 10;
const SIGNALS: std::ops::RangeInclusive<u32> = ABORT..=SYSTEM_ERROR;

/// `SIG_DFL`, `SIG_ERR` and `SIG_IGN`.
const DEFAULT: u32 = -1i32 as u32;
const REFUSED: u32 = -2i32 as u32;
const IGNORED: u32 = -3i32 as u32;

pub fn register(calls: &mut Calls) {
    routines! { calls,
        "signal" => signal,
        "take_signal_handler" => take_signal_handler,
        "take_trap_handler" => take_trap_handler,
        "describe_signal" => describe_signal,
        "describe_trap" => describe_trap,
        "describe_assertion" => describe_assertion,
        "describe_heap_failure" => describe_heap_failure,
    }
}

pub fn reset(client: &mut Client) -> Result {
    SIGNALS.into_iter().try_for_each(|signal| client.store(statics::SIGNAL_HANDLERS.word(signal), DEFAULT))
}

fn signal(client: &mut Client) -> Result {
    let [signal, handler] = client.args();
    if !SIGNALS.contains(&signal) {
        return client.answer(REFUSED);
    }
    let old = client.load(statics::SIGNAL_HANDLERS.word(signal))?;
    client.store(statics::SIGNAL_HANDLERS.word(signal), handler)?;
    client.answer(old)
}

/// The routine to call for a signal, unless it has the default. A handler serves only once.
fn take_handler(client: &mut Client, signal: u32) -> Result<Option<u32>> {
    match client.load(statics::SIGNAL_HANDLERS.word(signal))? {
        DEFAULT => Ok(None),
        IGNORED => client.label("__ignore_signal_handler").map(Some),
        handler => client.store(statics::SIGNAL_HANDLERS.word(signal), DEFAULT).map(|()| Some(handler)),
    }
}

/// R1 becomes the routine to call for the signal in R0. If there is no such signal it is zero, and R0 the result.
fn take_signal_handler(client: &mut Client) -> Result {
    let [signal] = client.args();
    if !SIGNALS.contains(&signal) {
        client.os.set_regs(&[errno::SIGNAL_NUMBER, 0]);
        return client.set_errno(errno::SIGNAL_NUMBER);
    }
    let handler = take_handler(client, signal)?.map_or_else(|| client.label("__default_signal_handler"), Ok)?;
    client.set_reg(1, handler);
    Ok(())
}

fn signal_for(error: u32) -> u32 {
    const FLOATING_POINT: u32 = 0x8000_0200;
    match error {
        error::UNDEFINED_INSTRUCTION | error::PREFETCH_ABORT | error::BRANCH_THROUGH_ZERO => ILLEGAL_INSTRUCTION,
        error::DATA_ABORT | error::ADDRESS_EXCEPTION => BAD_ADDRESS,
        stack::STACK_OVERFLOW => STACK,
        _ if error == DIVIDE_BY_ZERO || error & !0xFF == FLOATING_POINT => ARITHMETIC,
        _ => SYSTEM_ERROR,
    }
}

/// For the error number in R0, R0 becomes the signal and R1 the program's handler for it, or zero.
fn take_trap_handler(client: &mut Client) -> Result {
    let signal = signal_for(client.reg(0));
    let handler = take_handler(client, signal)?;
    if handler.is_some() {
        client.store(statics::IS_IN_TRAP_HANDLER, 0)?;
    }
    client.os.set_regs(&[signal, handler.unwrap_or(0)]);
    Ok(())
}

fn message(client: &Client, signal: u32) -> Result<String> {
    Ok(match signal {
        ABORT => "Unexpected termination (e.g. abort() function)".into(),
        ILLEGAL_INSTRUCTION => "Illegal instruction (call to non-function/code overwritten)".into(),
        INTERRUPT => "Interrupt received from user - program terminated".into(),
        BAD_ADDRESS => ILLEGAL_ADDRESS.into(),
        TERMINATE => "Termination request received".into(),
        ARITHMETIC | SYSTEM_ERROR => client.os.read_error(client.address_of(statics::LAST_ERROR)?).message,
        _ => format!("Unknown signal number {}", signal as i32),
    })
}

/// In the desktop, it needs a window to be seen in.
fn report(client: &mut Client, text: &str) -> Result {
    let title = client.os.scratch_string("Postmortem");
    client.os.try_swi(swi::Wimp_CommandWindow, &[title]);
    streams::complain(client, text)
}

/// The default action for the signal in R0, short of the exit.
fn describe_signal(client: &mut Client) -> Result {
    let [signal] = client.args();
    let mut text = format!("\n{}\n", message(client, signal)?);
    match signal {
        STACK => return Err(stack::overflow()),
        INTERRUPT => {}
        _ => text += &postmortem(client, Context::of_registers(client, &client.registers()))?,
    }
    report(client, &text)
}

/// R0 is the error's number and R1 the address of the registers. R2 is zero unless a handler has returned.
fn describe_trap(client: &mut Client) -> Result {
    let [error, registers, handler] = client.args();
    let signal = signal_for(error);
    if handler == 0 && signal == STACK {
        return ending::give_up(client);
    }
    let cause = if handler == 0 { format!("\n{}\n", message(client, signal)?) } else { String::new() };
    let context = Context::of_registers(client, &client.os.read_words(registers)?);
    report(client, &(cause + &postmortem(client, context)?))
}

fn describe_assertion(client: &mut Client) -> Result {
    let [expression, file, line] = client.args();
    let (expression, file) = (client.text(expression)?, client.text(file)?);
    streams::complain(client, &format!("*** assertion failed: {expression}, file {file}, line {line}\n"))
}

fn describe_heap_failure(client: &mut Client) -> Result {
    report(client, "\n*** unrecoverable error in run time system: free failed\n")
}
