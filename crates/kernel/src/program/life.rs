//! An application's start and its end, by an exit or an error.

use serde::{Deserialize, Serialize};
use syracuse_riscos::{error, service, swi, vector};

use super::environment::{default_handler, set_handler, set_handlers};
use super::loader;
use super::tasks::TaskFailed;
use crate::console::started;
use crate::layout::{APPLICATION, ERROR_BUFFER, psr};
use crate::runtime::{Caller, Exit, Pending, Raise, Step, handler};
use crate::{Calls, Continuation, Error, Os, Result, Routine, console, interrupts, layout, modules, registers, text};

const UPCALL_NEW_APPLICATION: u32 = 256;
/// "ABEX" in R1 says that OS_Exit has a return code in R2.
const HAS_RETURN_CODE: u32 = 0x5845_4241;
const MOST_CALLERS: usize = 32;

pub fn register(calls: &mut Calls) {
    calls.swi(swi::OS_Exit, exit);
    calls.swi(swi::OS_ExitAndDie, exit_and_die);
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

/// Sets what OS_GetEnv gives.
pub fn set_command_line(os: &mut Os, line: &str) -> Result {
    os.write_string(layout::COMMAND_LINE, layout::COMMAND_LINE_SIZE, line)?;
    os.write_time(layout::START_TIME, interrupts::time_of_day(os))
}

/// Makes way for a new application, as OS_FSControl 2 does.
pub fn announce_application(os: &mut Os, line: &str, active_object: u32) -> Result {
    set_command_line(os, line)?;
    started::hear_new_application(os);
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

/// OS_ExitAndDie: R3 names the module to kill on the way.
fn exit_and_die(os: &mut Os) -> Result {
    let name = os.read_string(os.reg(3))?;
    if os.rom.is_first_release() {
        return exit(os);
    }
    set_handler(os, handler::ACTIVE_OBJECT, default_handler(os, handler::ACTIVE_OBJECT));
    loader::kill(os, modules::named(os, &name)?, false)?;
    let [block, mark, code, ..] = os.frame.r;
    os.call_swi(swi::OS_Exit, &[block, mark, code]);
    Ok(())
}

/// The return code counts only if R0 could be an error block, which is raised if the code is beyond `Sys$RCLimit`.
fn exit(os: &mut Os) -> Result {
    let [block, mark, code, ..] = os.frame.r;
    started::hear_exit(os);
    let is_first_release = os.rom.is_first_release();
    let has_code = mark == HAS_RETURN_CODE && (block & !psr::PC == 0 || is_first_release);
    let code = if has_code { code } else { 0 };
    let stored = text::set_return_code(os, code as i32);
    if stored.is_err_and(|error| error.number == error::RETURN_CODE_TOO_BIG) && !is_first_release {
        os.frame.exit = Exit::Swi { x: false };
        return Err(os.read_error(block));
    }
    console::end_redirection(os);
    let Routine { address, r12 } = os.task().routine(handler::EXIT);
    os.abandon_calls();
    let cpu = os.machine.cpu_mut();
    if !is_first_release {
        cpu.set_reg(0, 0);
        cpu.set_reg(2, code);
    }
    cpu.set_reg(12, r12);
    os.jump(address & psr::PC);
    Ok(())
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
    started::hear_error(os, error);
    let (block, link, high) = (os.error_block(error), os.frame.link, outermost_high_registers(os));
    let mut r = if os.rom.is_first_release() { registers(&[]) } else { os.frame.r };
    r[..2].copy_from_slice(&[block, service::ERROR]);
    console::end_redirection(os);
    os.abandon_calls();
    os.frame.high = high;
    os.set_system_word(ERROR_BUFFER, link);
    modules::service_call(os, &r);
    interrupts::try_vector(os, vector::ERROR, if os.rom.is_first_release() { &r[..1] } else { &r });
}

/// R10 to R12 as they were when the program last called the system, which is how its error handler finds them.
fn outermost_high_registers(os: &Os) -> [u32; 3] {
    os.task().waiting.first().map_or(os.frame.high, |outermost| outermost.frame.high)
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
    let high = if os.rom.is_first_release() { os.frame.high } else { outermost_high_registers(os) };
    os.abandon_calls();
    for (n, value) in [(0, r0), (10, high[0]), (11, high[1]), (12, high[2])] {
        os.machine.cpu_mut().set_reg(n, value);
    }
    os.jump(address & psr::PC);
}

pub fn default_error_handler(os: &mut Os) -> Result {
    let error = os.read_error(ERROR_BUFFER + 4);
    os.abandon_calls();
    if take_caller(os).is_some() {
        return Err(error);
    }
    started::report_failure(os, &error);
    if os.core.is_shared {
        return os.run_hooks(TaskFailed(error));
    }
    // On RISC OS the `*` prompt has a handler of its own, with other words than the default one's.
    let Error { number, message } = error;
    os.print(&match os.has_prompted() || os.rom.is_first_release() {
        true => format!("\n{message} (Error number &{number:X})\n"),
        false => format!("\nError: {message} (Error Number &{number:X})\n"),
    });
    Ok(())
}
