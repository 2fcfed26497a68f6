//! The machine as the interpreter has it: to run a program in, or only for a debugger to look at.

use std::ops::Deref;

use syracuse_machine::Machine;

pub enum Access<'a> {
    Running(&'a mut Machine),
    Looking(&'a Machine),
}

impl Deref for Access<'_> {
    type Target = Machine;

    #[inline(always)]
    fn deref(&self) -> &Machine {
        match self {
            Self::Running(machine) => machine,
            Self::Looking(machine) => machine,
        }
    }
}

impl Access<'_> {
    #[inline(always)]
    pub fn changeable(&mut self) -> Option<&mut Machine> {
        match self {
            Self::Running(machine) => Some(machine),
            Self::Looking(_) => None,
        }
    }

    pub fn is_only_looking(&self) -> bool {
        matches!(self, Self::Looking(_))
    }
}
