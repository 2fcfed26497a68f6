//! What a compiler says of its program: lines, frames, variables and their types.
#![allow(dead_code, unused_variables)]

use std::ops::Range;

use syracuse_machine::Machine;

use crate::error::{Result, refuse};
use crate::variable::{Assignment, Variable};

/// R0 to R15 in one frame. A register whose value there is not known is `None`.
pub type Registers = [Option<u32>; 16];

/// One frame of a stopped machine.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub machine: &'a Machine,
    /// The instruction about to execute or, in an outer frame, the call. It holds no flags.
    pub pc: u32,
    pub registers: Registers,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub name: String,
    pub entry: u32,
    /// The end of its prologue, from where its parameters can be read.
    pub body: u32,
}

#[derive(Debug, Default, PartialEq)]
pub struct DebugInfo {}

impl DebugInfo {
    /// The function whose code holds the address. Code that was inlined counts as its host's.
    pub fn function_at(&self, pc: u32) -> Option<&Function> {
        None
    }

    /// Whether a compiler made the code there, and described its variables.
    pub fn is_c_at(&self, pc: u32) -> bool {
        false
    }

    /// The registers of the frame that called this one. R15 is the return address as it was saved, flags and all.
    pub fn caller(&self, scope: &Scope) -> Option<Registers> {
        None
    }

    pub fn locals(&self, scope: &Scope) -> Vec<Variable> {
        Vec::new()
    }

    pub fn globals(&self, scope: &Scope) -> Vec<Variable> {
        Vec::new()
    }

    pub fn evaluate(&self, scope: &Scope, text: &str) -> Result<Variable> {
        refuse!("there is no variable called {text}")
    }

    pub fn integer(&self, scope: &Scope, text: &str) -> Result<i64> {
        refuse!("there is no variable called {text}")
    }

    pub fn members(&self, scope: &Scope, text: &str, range: Range<u32>) -> Result<Vec<Variable>> {
        refuse!("there is no variable called {text}")
    }

    pub fn assignment(&self, scope: &Scope, text: &str, value: &str) -> Result<Assignment> {
        refuse!("there is no variable called {text}")
    }
}
