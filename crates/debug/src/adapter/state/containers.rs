//! The numbers by which the editor asks what is inside a scope or a variable.

use std::collections::HashMap;

use crate::error::{Result, refuse};

/// Something that opens to show variables. A frame is an index into the stack, innermost first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Container {
    Locals {
        frame: usize,
    },
    Globals,
    /// The fields or elements of a variable in C or BASIC.
    Members {
        frame: usize,
        path: String,
    },
    Registers {
        frame: usize,
    },
    Flags,
    /// The registers that a mode has to itself.
    Banked {
        mode: u8,
    },
    /// All of an assembler program's labelled data.
    Data,
    /// What follows one label.
    Cells {
        address: u32,
        count: u32,
        width: u32,
    },
    Tables,
    Table {
        name: String,
    },
    Row {
        table: String,
        row: u32,
    },
}

/// A reference lasts until the machine moves, and is never used again after that.
#[derive(Default)]
pub(crate) struct Containers {
    last_reference: u32,
    by_reference: HashMap<u32, Container>,
    references: HashMap<Container, u32>,
    /// Where in its container each variable was listed, since the editor later gives only its name.
    indices: HashMap<(u32, String), u32>,
}

impl Containers {
    pub(crate) fn reference(&mut self, container: Container) -> u32 {
        *self.references.entry(container).or_insert_with_key(|container| {
            self.last_reference = self.last_reference % i32::MAX.cast_unsigned() + 1;
            self.by_reference.insert(self.last_reference, container.clone());
            self.last_reference
        })
    }

    pub(crate) fn get(&self, reference: u32) -> Result<Container> {
        match self.by_reference.get(&reference) {
            Some(container) => Ok(container.clone()),
            None => refuse!("no variables have the reference {reference} now: ask for the scopes again"),
        }
    }

    pub(crate) fn note_index(&mut self, reference: u32, name: &str, index: u32) {
        self.indices.entry((reference, name.to_owned())).or_insert(index);
    }

    pub(crate) fn index(&self, reference: u32, name: &str) -> Option<u32> {
        self.indices.get(&(reference, name.to_owned())).copied()
    }

    pub(crate) fn forget(&mut self) {
        *self = Self { last_reference: self.last_reference, ..Self::default() };
    }
}
