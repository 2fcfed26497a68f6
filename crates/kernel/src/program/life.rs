//! An application's start and its end, by an exit or an error.

use serde::{Deserialize, Serialize};
use syracuse_riscos::{error, service, swi, vector};

use super::environment::{default_handler, set_handler, set_handlers};
use crate::layout::{APPLICATION, ERROR_BUFFER, psr};
use crate::runtime::{Caller, Exit, Pending, Raise, Step, handler};
use crate::{Calls, Continuation, Error, Os, Result, Routine, console, interrupts, layout, modules, registers, text};

const UPCALL_NEW_APPLICATION: u32 = 256;
/// "ABEX" in R1 says that OS_Exit has a return code in R2.
const HAS_RETURN_CODE: u32 = 0x5845_4241;
const MOST_CALLERS: usize = 32;

pub fn register(calls: &mut Calls) {
    calls.swi(swi::OS_Exit, exit);
    calls.swi(swi::OS_ExitAndDie, |os| os.read_string(os.reg(3)).map(|_| exit(os)));
    calls.swi(swi::OS_GenerateError, generate_error);
    calls.vector(vector::ERROR, |os| enter_error_handler(os, &os.read_error(os.reg(0))));
    calls.trap("trap_error_handler", default_error_handler);
    calls.trap("trap_exit_handler", default_exit_handler);
    calls.hook(|os, Raise(error): &Raise| raise(os, error));
    calls.continuation::<EnterApplication>();
}

pub fn too_many_scripts() -> Error {
    Error::new(error::TOO_COMPLEX, "Too many nested Obey files")
}

fn generate_error(os: &mut Os) -> Result {
    if os.frame.exit != (Exit::Swi { x: true }) {
        return Err(os.read_error(os.reg(0)));
    }
    // The caller gets back the very block that it gave.
    os.frame.link |= psr::V;
    Ok(())
}

/// Makes way for a new application, as OS_FSControl 2 does.
pub fn announce_application(os: &mut Os, line: &str, active_object: u32) -> Result {
    os.write_string(layout::COMMAND_LINE, layout::COMMAND_LINE_SIZE, line)?;
    os.write_bytes(layout::START_TIME, &interrupts::time_of_day(os).to_le_bytes()[..5])?;
    let upcall = os.task().routine(handler::UPCALL);
    if upcall.address != os.rom.idle_handler {
        os.enter(os.gate(upcall, registers(&[UPCALL_NEW_APPLICATION])));
    }
    modules::service_call(os, &[0, service::NEW_APPLICATION]);
    os.task_mut().handlers[handler::ACTIVE_OBJECT][0] = active_object;
    Ok(())
}

/// Schedules the jump into an application, from which nothing returns.
pub fn enter_application(os: &mut Os, entry: u32, r0: u32, r12: u32) {
    os.then(EnterApplication { entry, r0, r12 });
}

#[derive(Clone, Serialize, Deserialize)]
struct EnterApplication {
    entry: u32,
    r0: u32,
    r12: u32,
}

impl Continuation for EnterApplication {
    const NAME: &str = "enter application";

    fn resume(self, os: &mut Os) -> Result {
        keep_caller(os)?;
        os.abandon_calls();
        let cpu = os.machine.cpu_mut();
        cpu.set_psr(psr::USR);
        // The stack is not promised, but small programs use it: RISC OS leaves one below application space.
        for (n, value) in [(0, self.r0), (12, self.r12), (13, APPLICATION), (14, os.rom.application_return)] {
            cpu.set_reg(n, value);
        }
        os.jump(self.entry & psr::PC);
        Ok(())
    }
}

/// Keeps what the calls in progress want to go on with when the application ends, such as unfinished Obey files.
fn keep_caller(os: &mut Os) -> Result {
    let steps: Vec<Pending> = os.all_pending().filter(|rest| rest.outlives_application()).cloned().collect();
    if steps.is_empty() {
        return Ok(());
    }
    if os.task().callers.len() >= MOST_CALLERS {
        return Err(too_many_scripts());
    }
    let mut handlers = os.task().handlers;
    handlers[handler::ACTIVE_OBJECT] = default_handler(os, handler::ACTIVE_OBJECT);
    os.task_mut().callers.push(Caller { steps, handlers });
    for number in [handler::ERROR, handler::EXIT] {
        set_handler(os, number, default_handler(os, number));
    }
    Ok(())
}

/// Gives the handlers back to whatever started the application, and returns what it has still to do.
fn take_caller(os: &mut Os) -> Option<Vec<Pending>> {
    let caller = os.task_mut().callers.pop();
    set_handlers(os, caller.as_ref().map(|caller| caller.handlers));
    caller.map(|caller| caller.steps)
}

fn exit(os: &mut Os) {
    let code = if os.reg(1) == HAS_RETURN_CODE { os.reg(2) } else { 0 };
    text::set_return_code(os, code as i32).ok();
    console::end_redirection(os);
    let Routine { address, r12 } = os.task().routine(handler::EXIT);
    os.abandon_calls();
    os.machine.cpu_mut().set_reg(12, r12);
    os.jump(address & psr::PC);
}

pub fn default_exit_handler(os: &mut Os) -> Result {
    os.abandon_calls();
    os.report_end(None);
    // Programs leave on Escape without acknowledging it, and the rest of their Obey file must still tidy up.
    os.set_system_byte(layout::ESCAPE_FLAG, 0);
    if let Some(steps) = take_caller(os) {
        os.frame.scheduled.extend(steps.into_iter().rev().map(Step::Then));

        os.call_swi(swi::OS_Exit, &[]);
    }
    Ok(())
}

/// Sends an error round the modules and through ErrorV to the error handler.
fn raise(os: &mut Os, error: &Error) {
    os.report_error(error);
    let (block, link) = (os.error_block(error), os.frame.link);
    console::end_redirection(os);
    os.abandon_calls();
    os.set_system_word(ERROR_BUFFER, link);
    modules::service_call(os, &[block, service::ERROR]);
    interrupts::try_vector(os, vector::ERROR, &[block]);
}

/// The owner of ErrorV.
pub fn enter_error_handler(os: &mut Os, error: &Error) {
    let [mut address, r0, buffer] = os.task().handlers[handler::ERROR];
    let message: String = error.message.chars().take(247).collect();
    let link = os.system_word(ERROR_BUFFER);
    let mut fill = |buffer: u32| {
        os.write_words(buffer, &[link, error.number])?;
        os.write_string(buffer + 8, 248, &message)
    };
    // Our own buffer always gets it too, for a program that restores the handler and not the buffer.
    fill(ERROR_BUFFER).ok();
    if fill(buffer).is_err() {
        address = os.rom.error_handler;
    }
    os.abandon_calls();
    os.machine.cpu_mut().set_reg(0, r0);
    os.jump(address & psr::PC);
}

pub fn default_error_handler(os: &mut Os) -> Result {
    let error = os.read_error(ERROR_BUFFER + 4);
    os.abandon_calls();
    if take_caller(os).is_some() {
        return Err(error);
    }
    os.report_end(Some(&error));
    os.print(&format!("\n{} (Error number &{:X})\n", error.message, error.number));
    Ok(())
}
