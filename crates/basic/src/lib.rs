//! BBC BASIC V, as RISC OS 3.10's version 1.05 behaves.
//!
//! It is an application: its program, variables and stack are in guest memory, and it makes real SWIs. Each statement is
//! compiled to a few operations, which are thrown away when its text changes. `roms/builtin/basic.s` is its ARM code, and
//! `docs/basic.md` explains the whole.

mod assembler;
mod code_calls;
mod cost;
mod editor;
mod expressions;
mod fault;
pub mod inspect;
pub mod listing;
pub mod number;
mod pacer;
mod run;
mod runtime;
mod statements;
mod units;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Command, Error, Module, Os, Result, command, memory, program};

pub use self::fault::FAULTS;
use self::runtime::{Entry, Interpreter, Mode, Next, workspace};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "()", into = "()")]
pub struct Basic {
    cache: units::Cache,
}

// It has no state of its own to save.
impl From<()> for Basic {
    fn from((): ()) -> Self {
        Self::default()
    }
}

impl From<Basic> for () {
    fn from(_: Basic) {}
}

const COMMANDS: &[Command] = &[command(
    "BASIC",
    "[-help|-chain|-load|-quit] [<filename>]",
    (0, Command::ANY),
    "Starts BBC BASIC, and perhaps a program.",
    Basic::enter,
)];

const NO_MEMORY_TO_START: u32 = 11;

impl Module for Basic {
    const TITLE: &str = "BASIC";
    const VERSION: Option<&str> = Some("1.05");

    fn register(calls: &mut Calls) {
        calls.commands(COMMANDS);
        calls.trap("trap_basic_start", |os| run::turn(os, |_| Ok(Next::to(Entry::of(Mode::Start)))));
        calls.trap(run::STATEMENT_TRAP, |os| run::turn(os, next_statement));
        calls.trap("trap_basic_answered", |os| run::turn(os, |basic| basic.answer()));
        calls.trap("trap_basic_error", |os| run::turn(os, system_error));
        code_calls::register(calls);
    }

    fn enter(os: &mut Os, arguments: &str) -> Result {
        let entry = os.rom.entry("basic_start")?;
        memory::provide_slot(os, workspace::END);
        if memory::application_end(os) < workspace::END {
            return Err(Error::new(NO_MEMORY_TO_START, "Not enough application memory to start BASIC"));
        }
        program::announce_module::<Self>(os, arguments)?;
        program::enter_application(os, entry, 0, 0);
        Ok(())
    }
}

/// R10 and R11 say where the last turn stopped.
fn next_statement(basic: &mut Interpreter) -> fault::Result<Next> {
    let cpu = basic.machine.cpu();
    Ok(Next::to(Entry { address: cpu.reg(11), mode: Mode::from_number(cpu.reg(10))? }))
}

/// The error handler's buffer has an address, the error's number and its message.
fn system_error(basic: &mut Interpreter) -> fault::Result<Next> {
    let number = basic.word(workspace::STRING_BUFFER + 4)?;
    let message = basic.read_until(workspace::STRING_BUFFER + 8, |byte| byte == 0)?;
    basic.raise_from_system(number, &message)
}
