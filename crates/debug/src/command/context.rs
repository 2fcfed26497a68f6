//! What a command works on, and the kinds of argument that many share.

use syracuse_arm::psr::PC as PC_MASK;
use syracuse_machine::Machine;
use syracuse_timeline::Timeline;

use crate::debugger::Debugger;
use crate::error::{Result, refuse};
use crate::files::Files;
use crate::symbols::Symbols;
use crate::syntax::Words;

pub(super) struct Context<'a> {
    pub debugger: &'a mut Debugger,
    pub timeline: &'a mut Timeline,
    pub files: &'a dyn Files,
}

impl Context<'_> {
    pub(super) fn machine(&self) -> &Machine {
        self.timeline.machine()
    }

    pub(super) fn symbols(&self) -> &Symbols {
        self.debugger.symbols()
    }

    pub(super) fn print(&mut self, line: impl Into<String>) {
        self.debugger.print(line);
    }

    pub(super) fn evaluate(&self, expression: &str) -> Result<u32> {
        self.debugger.evaluate(self.machine(), expression)
    }

    pub(super) fn poke(&mut self, address: u32, bytes: Vec<u8>) -> Result<()> {
        self.debugger.poke(self.timeline, address, bytes)
    }

    /// The next word as a value.
    pub(super) fn value(&self, words: &mut Words, what: &str) -> Result<u32> {
        self.evaluate(words.word(what)?)
    }

    /// The next word as a value, unless the line has ended or goes on with one of the keywords.
    pub(super) fn optional_value(&self, words: &mut Words, keywords: &[&str]) -> Result<Option<u32>> {
        if keywords.iter().any(|keyword| words.is_next(keyword)) {
            return Ok(None);
        }
        words.optional().map(|word| self.evaluate(word)).transpose()
    }

    /// The next word as the address of an instruction.
    pub(super) fn code_address(&self, words: &mut Words) -> Result<u32> {
        match self.value(words, "the address")? {
            address if address & !PC_MASK == 0 => Ok(address),
            address => refuse!("no instruction can be at &{address:X}: give a multiple of 4 below &4000000"),
        }
    }

    /// Prints rows with their columns lined up, to the right where `is_numeric` says so.
    pub(super) fn print_columns(&mut self, rows: &[Vec<String>], is_numeric: impl Fn(usize) -> bool) {
        let width =
            |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
        let widths: Vec<_> = (0..).map_while(width).collect();
        for row in rows {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| match is_numeric(column) {
                true => format!("{cell:>width$}  "),
                false => format!("{cell:<width$}  "),
            });
            self.print(cells.collect::<String>().trim_end());
        }
    }

    /// The rest of the line as one or more words, in memory's byte order.
    pub(super) fn word_list(&self, words: &mut Words) -> Result<Vec<u8>> {
        let mut bytes = self.value(words, "the word")?.to_le_bytes().to_vec();
        while let Some(word) = self.optional_value(words, &[])? {
            bytes.extend(word.to_le_bytes());
        }
        Ok(bytes)
    }
}
