//! What a statement is compiled to.

use syracuse_kernel::Registers;

use super::{Interpreter, Name, Place, Value};
use crate::fault::{self, Fault, Result};

/// Makes the list of modes, which have their numbers in it on the stack and so in saved states: add only at its end.
macro_rules! modes {
    ($($(#[$comment:meta])* $name:ident,)*) => {
        /// How the text at an address is to be read. Some have no text, and are BASIC's own sequences of calls.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Mode {
            $($(#[$comment])* $name,)*
        }

        const MODES: &[Mode] = &[$(Mode::$name),*];
    };
}

modes! {
    Statement,
    Assembler,
    /// The start of a typed line, where commands are allowed.
    Typed,
    /// For EVAL and READ. Gives the value and where the text ends.
    Expression,
    /// The list after a DEF's name.
    Formals,
    /// The list after a WHEN.
    When,
    /// WHILE's condition, when ENDWHILE comes back to it.
    Condition,
    /// For machine code: an expression, a variable, and a variable that is to be made.
    CodeExpression,
    CodeVariable,
    CodeNewVariable,
    Start,
    Prompt,
    Escape,
    /// The default error handler.
    Report,
    /// Finds a DEF for the first time.
    Define,
    Trace,
    /// `*BASIC` with a name, and TEXTLOAD.
    Load,
    Chain,
    BadProgram,
}

impl Mode {
    pub fn has_text(self) -> bool {
        use Mode::*;
        !matches!(self, Start | Prompt | Escape | Report | Define | Trace | Load | Chain | BadProgram)
    }

    pub fn from_number(number: u32) -> Result<Self> {
        MODES.get(number as usize).copied().ok_or(fault::CORRUPT_STACK)
    }
}

/// Names a [`Unit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// 0 for a mode that has no text.
    pub address: u32,
    pub mode: Mode,
}

impl Entry {
    pub fn statement(address: u32) -> Self {
        Self { address, mode: Mode::Statement }
    }

    pub fn of(mode: Mode) -> Self {
        Self { address: 0, mode }
    }
}

pub type Run = fn(&mut Interpreter) -> Result;
pub type Step = fn(&mut Interpreter) -> Result<Next>;

/// Operations take their operands from the interpreter's stack of them, and leave their results there.
pub enum Op {
    Push(Value),
    Load(Place),
    Run(Run),
    Named(Name, fn(&mut Interpreter, &Name) -> Result),
    /// May go elsewhere, or wait for ARM code. The number counts the unit's steps from 1.
    Step(u16, Step),
    /// To another operation of the unit. The second takes an operand.
    Jump(usize),
    JumpIfZero(usize),
    Go(Entry),
    /// Where the text stopped making sense. What came before it is still obeyed.
    Fail(Fault),
}

/// What comes after a step.
pub enum Next {
    Continue,
    /// To what follows a unit's step, or to its start for step 0.
    Go(Entry, u16),
    Swi(u32, Registers),
    /// Enters machine code, with R0 to R12.
    Code(u32, [u32; 13]),
    /// Goes to a named place in the ROM with R0, not to come back.
    Leave(&'static str, u32),
    /// Returns to machine code that called BASIC.
    Return(u32),
    /// The error's number and message are in the workspace.
    Raise,
}

impl Next {
    pub fn to(entry: Entry) -> Self {
        Self::Go(entry, 0)
    }

    pub fn statement(address: u32) -> Self {
        Self::to(Entry::statement(address))
    }
}

/// A statement, or another stretch of text that is read in one go, ready to run.
///
/// A unit is made from its text alone, so it can be thrown away and made again at any time. Whatever waits in the middle
/// of one knows only its entry and the number of a step, so saved states rely on how many steps come before each.
pub struct Unit {
    pub entry: Entry,
    pub text: Vec<u8>,
    /// Where errors are said to be, unless that stays as it was.
    pub position: Option<u32>,
    /// The part of its time that does not depend on values.
    pub cost: u32,
    pub ops: Vec<Op>,
    /// Where it goes on after each step, with its start first.
    pub after_steps: Vec<usize>,
}
