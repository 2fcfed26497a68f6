//! Functions, their blocks, and the names that each declares.

use std::collections::HashMap;
use std::ops::Range;

use super::{FrameRule, Location, RangeMap, Type, Types};

#[derive(Debug, Default)]
pub struct Program {
    pub types: Types,
    pub units: Vec<Unit>,
    pub blocks: Vec<Block>,
    pub variables: Vec<Declaration>,
    /// The outermost block of each function.
    pub functions: RangeMap<usize>,
    /// What the units' names mean from outside them. It is `None` where they disagree.
    pub shared_names: HashMap<String, Option<Meaning>>,
    /// The ELF symbols, which have no types.
    pub labels: HashMap<String, u32>,
    pub frame_rules: RangeMap<FrameRule>,
    /// The types that location expressions may name, by their offsets in `.debug_info`.
    pub expression_types: HashMap<usize, gimli::ValueType>,
    /// The memory that the program's sections take.
    pub sections: RangeMap<()>,
}

/// One source file with all that it includes.
#[derive(Debug, Default)]
pub struct Unit {
    pub name: String,
    pub names: Names,
}

#[derive(Debug, Default)]
pub struct Names {
    /// Indices into [`Program::variables`], in the source's order.
    pub variables: Vec<usize>,
    /// A tag is there with its keyword, as `struct ship`.
    pub meanings: HashMap<String, Meaning>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Variable(usize),
    Function { address: u32, of_type: Type },
    Constant(i64),
    Type(Type),
}

#[derive(Debug)]
pub struct Declaration {
    pub name: String,
    pub of_type: Type,
    pub location: Location,
    /// For a parameter, the register that it arrives in, where that is sure.
    pub arrives_in: Option<u8>,
}

#[derive(Debug)]
pub struct Block {
    pub role: Role,
    pub ranges: Vec<Range<u32>>,
    /// Another block's instructions at which one of its own statements starts, so that its names are the ones meant.
    pub borrowed: Vec<u32>,
    pub inner: Vec<usize>,
    pub names: Names,
    /// The block that this is a copy of, which declares what the copy leaves out.
    pub original: Option<usize>,
    /// The unit in which it was written.
    pub unit: usize,
}

#[derive(Debug)]
pub enum Role {
    Function(Function),
    Inlined(String),
    Braces,
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub entry: u32,
    /// The end of its prologue, from where its parameters can be read.
    pub body: u32,
    /// It was not written in assembler.
    pub is_compiled: bool,
    /// What its variables' places are counted from.
    pub frame_base: Location,
}

impl Program {
    pub fn function_at(&self, pc: u32) -> Option<&Function> {
        match &self.blocks[*self.functions.get(pc)?].role {
            Role::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The blocks that hold the address, from the innermost out to the function's.
    pub fn blocks_at(&self, pc: u32) -> Vec<&Block> {
        let mut blocks = Vec::new();
        let mut next = self.functions.get(pc).map(|index| &self.blocks[*index]);
        while let Some(block) = next {
            blocks.push(block);
            let mut inner = block.inner.iter().map(|index| &self.blocks[*index]);
            let borrower = inner.clone().rfind(|block| block.borrowed.contains(&pc));
            next = borrower.or_else(|| inner.find(|block| block.ranges.iter().any(|range| range.contains(&pc))));
        }
        blocks.reverse();
        blocks
    }
}
