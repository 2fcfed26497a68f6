//! The result of an assembly, and its text forms.

use std::fmt::Write;
use std::path::PathBuf;

use crate::error::Warning;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// The address of the first byte.
    pub origin: u32,
    /// The address of `ENTRY`, or else the origin.
    pub entry: u32,
    pub bytes: Vec<u8>,
    /// In order of value, then of name.
    pub symbols: Vec<Symbol>,
    /// The source in assembly order. A macro call is one line that covers all of its code.
    pub lines: Vec<SourceLine>,
    /// The lines of macros' bodies that made bytes, once for each time. A nested call follows its own lines.
    pub macro_lines: Vec<SourceLine>,
    pub warnings: Vec<Warning>,
    /// The host files that were read.
    pub inputs: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub value: u32,
    pub kind: SymbolKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// An address in the program.
    Label,
    /// A value from `EQU` or a storage map.
    Constant,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub address: u32,
    /// How many bytes the line made.
    pub length: u32,
    pub file: String,
    /// From 1.
    pub number: u32,
    pub text: String,
}

impl Program {
    pub fn symbol(&self, name: &str) -> Option<u32> {
        self.symbols.iter().find(|symbol| symbol.name == name).map(|symbol| symbol.value)
    }

    /// The bytes as little-endian words, the last padded with zeros.
    pub fn words(&self) -> Vec<u32> {
        self.bytes.chunks(4).map(little_endian).collect()
    }

    /// A line of `name = &0000ABCD` for each symbol. Constants end with `; constant`.
    pub fn symbol_file(&self) -> String {
        let mut text = String::new();
        for Symbol { name, value, kind } in &self.symbols {
            let note = if *kind == SymbolKind::Constant { " ; constant" } else { "" };
            let _ = writeln!(text, "{name} = &{value:08X}{note}");
        }
        text
    }

    /// Each line's address, first word, number and text. A `; file NAME` line marks each change of file.
    ///
    /// Notes for a debugger follow: `; end ADDRESS`, then `; macro ADDRESS LENGTH LINE FILE` for each of
    /// [`macro_lines`](Self::macro_lines), and `; symbol` before each line of the [symbol file](Self::symbol_file).
    pub fn listing(&self) -> String {
        let mut text = String::new();
        let mut file = None;
        for line in &self.lines {
            if file.replace(&line.file) != Some(&line.file) {
                let _ = writeln!(text, "; file {}", line.file);
            }
            let start = line.address.wrapping_sub(self.origin) as usize;
            let code = match self.bytes.get(start..start + line.length.min(4) as usize) {
                Some(bytes) if !bytes.is_empty() => format!("{:08X} {:08X}", line.address, little_endian(bytes)),
                _ => String::new(),
            };
            let _ = writeln!(text, "{code:17} {:5} {}", line.number, line.text);
        }
        let _ = writeln!(text, "; end {:08X}", self.origin.wrapping_add(self.bytes.len() as u32));
        for SourceLine { address, length, file, number, .. } in &self.macro_lines {
            let _ = writeln!(text, "; macro {address:08X} {length} {number} {file}");
        }
        for symbol in self.symbol_file().lines() {
            let _ = writeln!(text, "; symbol {symbol}");
        }
        text
    }
}

fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))
}
