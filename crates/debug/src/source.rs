//! A program as its author sees it, whether it is in assembler, C or BASIC.

use std::path::PathBuf;
use std::sync::Arc;

/// One routine that has yet to return.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub name: String,
    /// The next instruction in the innermost frame, and the call in the others. In BASIC it is the processor's PC.
    pub pc: u32,
    /// A file for [`Debugger::source_text`](crate::Debugger::source_text), and a row of it, from 1.
    pub place: Option<(PathBuf, u32)>,
    pub language: Language,
}

/// The language of a frame's variables and expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// The debugger's own expressions, of registers, symbols and memory.
    Machine,
    C,
    Basic,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceText {
    pub rows: Arc<[SourceRow]>,
    /// If not, the file's name is only a name: the text is from a listing, or from the machine's memory.
    pub is_on_host: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceRow {
    /// Safe to show.
    pub text: String,
    /// What BASIC calls the line.
    pub number: Option<u32>,
    /// Where its code or data went.
    pub address: Option<u32>,
    pub can_break: bool,
}
