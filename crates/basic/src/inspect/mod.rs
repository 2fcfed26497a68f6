//! Looking at a program in a machine, for a debugger. Nothing here changes the machine that it is given.

mod calls;
mod evaluate;
mod lines;
mod outline;
mod variables;

use syracuse_kernel::layout::psr;
use syracuse_machine::{Machine, Mode, Pause};
use syracuse_riscos::charset;

pub use self::calls::Call;
pub use self::evaluate::check_expression;
pub use self::lines::{Excerpt, ProgramLine, Text, main_text, routine_defined};
pub use self::outline::Outline;
pub use self::variables::Shown;
use crate::runtime::{Interpreter, Upcoming, workspace};

/// The start of the ROM.
const ROM: u32 = 0x0380_0000;

/// An address in the statement that was obeyed just before a pause.
pub fn last_statement_of(pause: &Pause) -> u32 {
    let [_, _, _, position, _] = pause.notes;
    position
}

pub struct Inspector<'a> {
    basic: Interpreter<'a>,
    /// What the turn is paused before, if it is.
    upcoming: Option<Upcoming>,
}

/// An error whose handler has yet to be entered.
pub struct RaisedError {
    pub number: u32,
    pub message: String,
    /// `ON ERROR` will get it.
    pub is_trapped: bool,
}

impl<'a> Inspector<'a> {
    /// There is one if the machine has the built-in system, and application space holds BASIC's workspace.
    pub fn of(machine: &'a Machine) -> Option<Self> {
        if !machine.has_firmware() {
            return None;
        }
        let mut basic = Interpreter::looking_at(machine);
        let upcoming = machine.pause().map(|pause| basic.recall(pause));
        let limits = [workspace::PAGE, workspace::TOP, workspace::MEMORY_LIMIT].map(|cell| basic.get(cell));
        let [page, top, _] = limits;
        let is_program = page >= workspace::END && basic.byte(page) == Ok(b'\r') && top > page;
        (upcoming.is_some() || is_program && limits.is_sorted()).then_some(Self { basic, upcoming })
    }

    /// Whether the processor is at work for BASIC, and not in a program's own machine code.
    pub fn is_in_control(&self) -> bool {
        let cpu = self.basic.machine.cpu();
        let is_ours = cpu.pc() >= ROM || cpu.pc() < workspace::END;
        let has_our_stack = cpu.banked_reg(Mode::of(psr::USR), 13) == self.basic.sp;
        self.upcoming.is_some() || is_ours && has_our_stack
    }

    /// Tells one task from another, even if both run the same program: each has its own pages.
    pub fn task(&self) -> Option<usize> {
        self.basic.machine.offset_of(workspace::PAGE)
    }

    /// See [`StatementStops::layout`](syracuse_machine::StatementStops::layout).
    pub fn layout(&self) -> [u32; 5] {
        self.basic.layout()
    }

    /// The address of the statement that the turn is paused before, if that is one that does something.
    pub fn arrival(&self) -> Option<u32> {
        let Some(Upcoming::Statement(entry)) = self.upcoming else { return None };
        let address = self.basic.text_from(entry.address);
        (self.basic.is_statement(address) && self.basic.will_be_obeyed_now(entry)).then_some(address)
    }

    /// An address in the statement that was last begun.
    pub fn last_statement(&self) -> u32 {
        self.basic.position
    }

    /// An address in the statement that is next, or is being obeyed.
    pub fn present_statement(&self) -> u32 {
        match (self.upcoming, self.basic.get(workspace::NEXT_STATEMENT)) {
            (Some(Upcoming::Statement(entry)), _) => self.basic.text_from(entry.address),
            (Some(Upcoming::Handler), _) | (None, 0) => self.basic.position,
            (None, next) => self.basic.text_from(next),
        }
    }

    pub fn raised_error(&mut self) -> Option<RaisedError> {
        self.upcoming.filter(|upcoming| *upcoming == Upcoming::Handler)?;
        let message = charset::text(&self.basic.report().unwrap_or_default());
        let number = self.basic.get(workspace::ERR);
        Some(RaisedError { number, message, is_trapped: self.basic.is_error_caught() })
    }
}
