//! What the rest of the debugger asks about a compiled program.

use std::ops::Range;

use super::c::{Evaluator, Visible};
use super::frame::{self, Registers, Scope};
use super::model::{Function, Program, Role};
use super::read::{self, ElfFile, Lines};
use crate::error::Result;
use crate::variable::{Assignment, Variable};

#[derive(Debug)]
pub struct DebugInfo {
    program: Program,
    entry: u32,
}

impl DebugInfo {
    /// An executable with no DWARF gives one that knows only its symbols and its entry point.
    pub(crate) fn read(file: &ElfFile) -> Result<(Self, Lines), String> {
        let (program, lines) = read::read(file).map_err(|fault| fault.to_string())?;
        Ok((Self { program, entry: object::Object::entry(file) as u32 }, lines))
    }

    /// The program's own first instruction.
    pub fn entry(&self) -> u32 {
        self.entry
    }

    /// The function whose code holds the address. Code that was inlined counts as its host's.
    pub fn function_at(&self, pc: u32) -> Option<&Function> {
        self.program.function_at(pc)
    }

    /// The names of the functions that were inlined there, innermost first.
    pub fn inlined_at(&self, pc: u32) -> Vec<&str> {
        let blocks = self.program.blocks_at(pc).into_iter();
        blocks.filter_map(|block| if let Role::Inlined(name) = &block.role { Some(&name[..]) } else { None }).collect()
    }

    /// Whether a compiler made the code there, and described its variables.
    pub fn is_c_at(&self, pc: u32) -> bool {
        self.function_at(pc).is_some_and(|function| function.is_compiled)
    }

    /// Whether any name in the text is that of a variable, a function, a type or an enum's constant there.
    pub fn knows_any(&self, pc: u32, text: &str) -> bool {
        let visible = Visible::at(&self.program, pc);
        let mut names = text.split(|character: char| !character.is_alphanumeric() && character != '_');
        names.any(|name| !matches!(visible.meaning(name), Ok(None)))
    }

    /// The registers of the frame that called this one. R15 is the return address as it was saved, flags and all.
    pub fn caller(&self, scope: &Scope) -> Option<Registers> {
        frame::caller(&self.program, scope)
    }

    /// Parameters, then variables from the outermost block in. An inlined function's come before its host's.
    pub fn locals(&self, scope: &Scope) -> Vec<Variable> {
        Evaluator::new(&self.program, scope).locals()
    }

    /// The variables outside functions, static ones too, file by file.
    pub fn globals(&self, scope: &Scope) -> Vec<Variable> {
        Evaluator::new(&self.program, scope).globals()
    }

    pub fn evaluate(&self, scope: &Scope, text: &str) -> Result<Variable> {
        Evaluator::new(&self.program, scope).variable(text)
    }

    /// The value of an integer or a pointer.
    pub fn integer(&self, scope: &Scope, text: &str) -> Result<i64> {
        Evaluator::new(&self.program, scope).integer(text)
    }

    pub fn members(&self, scope: &Scope, text: &str, range: Range<u32>) -> Result<Vec<Variable>> {
        Evaluator::new(&self.program, scope).members(text, range)
    }

    /// What `text = value` would write. A register is the frame's, so only the innermost frame's can be written.
    pub fn assignment(&self, scope: &Scope, text: &str, value: &str) -> Result<Assignment> {
        Evaluator::new(&self.program, scope).assignment(text, value)
    }
}
