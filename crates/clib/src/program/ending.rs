//! The end of a program or a module. The ROM's `finalise` calls what there is to call, and closes the streams.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::psr;
use syracuse_kernel::{Calls, Error, Gate, Result, Routine, memory, text};
use syracuse_riscos::swi;

use super::environment;
use super::languages::{self, Field};
use crate::client::{Client, Job, register_job, routines, statics};
use crate::heap;

const MOST_EXIT_FUNCTIONS: u32 = 33;
/// "ABEX" in R1 says that OS_Exit has a return code in R2.
const HAS_RETURN_CODE: u32 = 0x5845_4241;
const USUAL_RETURN_CODE_LIMIT: u32 = 256;
const ERROR_WORDS: usize = 64;

pub fn register(calls: &mut Calls) {
    routines! { calls,
        "atexit" => atexit,
        "next_exit_function" => next_exit_function,
        "next_language_finaliser" => next_language_finaliser,
        "_kernel_setreturncode" => |client| client.store(statics::RETURN_CODE, client.reg(0)),
        "exit_handler" => exit_handler,
        "upcall_handler" => upcall_handler,
        "leave" => leave,
        "leave_with_error" => |client| fail(client, &client.os.read_error(client.reg(4))),
        "release_module" => release_module,
    }
    register_job::<Displaced>(calls);
}

fn atexit(client: &mut Client) -> Result {
    let count = client.load(statics::EXIT_FUNCTION_COUNT)?;
    if count >= MOST_EXIT_FUNCTIONS {
        return client.answer(1);
    }
    client.store(statics::EXIT_FUNCTIONS.word(count), client.reg(0))?;
    client.store(statics::EXIT_FUNCTION_COUNT, count + 1)?;
    client.answer(0)
}

/// Each is handed out once, so one that exits or fails is not called again.
fn next_exit_function(client: &mut Client) -> Result {
    let has_any = client.load(statics::HAS_ANSI_LIBRARY)? != 0 && client.load(statics::EXIT_FUNCTION_COUNT)? != 0;
    if !has_any {
        return client.answer(0);
    }
    let last = client.load(statics::EXIT_FUNCTION_COUNT)?.min(MOST_EXIT_FUNCTIONS) - 1;
    client.store(statics::EXIT_FUNCTION_COUNT, last)?;
    client.answer(client.load(statics::EXIT_FUNCTIONS.word(last))?)
}

fn next_language_finaliser(client: &mut Client) -> Result {
    let done = client.load(statics::LANGUAGES_FINALISED)?;
    let next = languages::routines_for(client, Field::Finalise)?.get(done as usize).copied();
    client.store(statics::LANGUAGES_FINALISED, done.saturating_add(1))?;
    client.answer(next.unwrap_or(0))
}

fn start_stack_afresh(client: &mut Client) -> Result {
    client.set_fp(0);
    client.empty_stack(client.load(statics::ROOT_CHUNK)?)
}

pub fn return_code(client: &Client) -> u32 {
    number_variable(client, "Sys$ReturnCode").unwrap_or(0)
}

fn number_variable(client: &Client, name: &str) -> Option<u32> {
    text::variable(client.os, name)?.parse::<i32>().ok().map(|number| number as u32)
}

/// The program has called OS_Exit itself. R12 is the address of the static data.
fn exit_handler(client: &mut Client) -> Result {
    client.statics = Some(client.reg(12));
    client.store(statics::RETURN_CODE, return_code(client))?;
    start_stack_afresh(client)?;
    client.branch_to("_kernel_exit")
}

/// If another application is about to take this one's place, this one is finalised first, in user mode.
fn upcall_handler(client: &mut Client) -> Result {
    const NEW_APPLICATION: u32 = 256;
    if client.reg(0) != NEW_APPLICATION {
        return Ok(());
    }
    client.statics = Some(client.reg(12));
    let (high, sp) = (client.os.frame.high, client.os.frame.sp);
    start_stack_afresh(client)?;
    let gate = client.os.gate(Routine { address: client.label("finalise")?, r12: 0 }, client.os.frame.r);
    let gate = Gate { high: client.os.frame.high, stack: Some(client.os.frame.sp), psr: psr::USR, ..gate };
    (client.os.frame.high, client.os.frame.sp) = (high, sp);
    client.os.enter(gate);
    client.then(Displaced);
    Ok(())
}

#[derive(Clone, Serialize, Deserialize)]
struct Displaced;

impl Job for Displaced {
    const NAME: &str = "C program displaced";

    fn run(self, client: &mut Client) -> Result {
        client.store(statics::HEAP, 0)?;
        environment::restore(client)
    }
}

/// Ends the program, and passes the last error on to whatever started it.
pub fn give_up(client: &mut Client) -> Result {
    let error: [u32; ERROR_WORDS] = client.os.read_words(client.address_of(statics::LAST_ERROR)?)?;
    if client.load(statics::IS_GIVING_UP)? != 0 {
        return fail(client, &client.os.read_error(client.address_of(statics::LAST_ERROR)?));
    }
    client.store(statics::IS_GIVING_UP, 1)?;
    start_stack_afresh(client)?;
    client.push(&error)?;
    client.set_reg(4, client.sp());
    client.branch_to("give_up")
}

/// Schedules the return of all that the program had.
pub fn withdraw(client: &mut Client) -> Result {
    heap::dismantle(client)?;
    environment::restore(client)
}

fn fail(client: &mut Client, error: &Error) -> Result {
    withdraw(client)?;
    let block = client.os.error_block(error);
    client.os.call_swi(swi::OS_GenerateError, &[block]);
    Ok(())
}

fn leave(client: &mut Client) -> Result {
    let code = client.load(statics::RETURN_CODE)?;
    if code > number_variable(client, "Sys$RCLimit").unwrap_or(USUAL_RETURN_CODE_LIMIT) {
        text::set_number_variable(client.os, "Sys$ReturnCode", code as i32);
        return fail(client, &Error::new(0x80_0E06, "Return code too large"));
    }
    withdraw(client)?;
    client.os.call_swi(swi::OS_Exit, &[0, HAS_RETURN_CODE, code]);
    Ok(())
}

/// R0 is the address of the module's private word, which leads to its static data.
fn release_module(client: &mut Client) -> Result {
    let [private_word] = client.args();
    memory::free_rma(client.os, client.os.read_word(private_word)?).ok();
    client.os.write_word(private_word, 0)?;
    client.answer(0)
}
