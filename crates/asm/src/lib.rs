//! An ARM assembler and disassembler in Acorn's syntax. `docs/assembler.md` describes the language.
//!
//! ```
//! let program = syracuse_asm::assemble("start MOV r0, #65\n SWI OS_WriteC", 0x8000).unwrap();
//! assert_eq!(program.words(), [0xE3A0_0041, 0xEF00_0000]);
//! assert_eq!(syracuse_asm::disassemble(0xEF00_0000, 0x8004), "SWI     OS_WriteC");
//! ```

mod cursor;
mod disassemble;
mod error;
mod hazards;
mod mnemonic;
mod names;
mod pass;
mod program;
mod source;

/// The parts of instructions, for another assembler.
pub mod encoding {
    pub use crate::mnemonic::{Form, IMMEDIATE, Mnemonic, PC, PRE, UP, WRITE_BACK};
    pub use crate::names::{condition, rotated_immediate};
}

use std::path::Path;

pub use disassemble::{disassemble, disassemble_with};
pub use error::{Error, Errors, Warning};
pub use hazards::{unpredictable, unpredictable_after};
pub use program::{Program, SourceLine, Symbol, SymbolKind};

use pass::Pass;
use pass::symbols::PassTables;
use source::Sources;

/// Forward references settle in two or three passes unless the layout depends on itself.
const MAX_PASSES: usize = 10;

/// Settings for an assembly.
#[derive(Clone, Debug)]
pub struct Assembler {
    origin: u32,
    defines: Vec<(String, u32)>,
    files: Vec<(String, Vec<u8>)>,
}

impl Default for Assembler {
    fn default() -> Self {
        Self::new()
    }
}

impl Assembler {
    /// Assembles for &8000, where RISC OS loads applications.
    pub fn new() -> Self {
        Self { origin: 0x8000, defines: Vec::new(), files: Vec::new() }
    }

    /// The address of the first byte, unless the source opens with `ORG`.
    #[must_use]
    pub fn origin(mut self, origin: u32) -> Self {
        self.origin = origin;
        self
    }

    /// Defines a constant, as `EQU` does.
    #[must_use]
    pub fn define(mut self, name: &str, value: u32) -> Self {
        self.defines.push((name.to_owned(), value));
        self
    }

    /// Offers a file from memory to `GET` and `INCBIN`.
    #[must_use]
    pub fn file(mut self, name: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.files.push((name.to_owned(), contents.into()));
        self
    }

    /// Assembles text, which `name` stands for in errors. It can include only what [`Self::file`] offered.
    pub fn assemble(&self, name: &str, source: &str) -> Result<Program, Errors> {
        let mut sources = Sources::new(&self.files, None);
        let main = sources.add(name, None, source.as_bytes().to_vec());
        self.run(sources, main, &|_| None)
    }

    /// Assembles a host file. Files that it includes are found beside the file that names them.
    pub fn assemble_file(&self, path: &Path) -> Result<Program, Errors> {
        let mut sources = Sources::new(&self.files, path.parent());
        let main = sources
            .open_host(path)
            .map_err(|message| Errors(vec![Error::new(&path.display().to_string(), 0, 0, message)]))?;
        self.run(sources, main, &|_| None)
    }

    fn run(&self, mut sources: Sources, main: usize, outside: &dyn Fn(&str) -> Option<u32>) -> Result<Program, Errors> {
        let mut previous = PassTables::default();
        let mut unsettled = None;
        for _ in 0..MAX_PASSES {
            let mut pass = Pass::new(&mut sources, &previous, outside, self.origin, &self.defines);
            pass.run(main);
            if pass.abandoned || pass.tables == previous {
                return pass.finish();
            }
            unsettled = pass.tables.first_difference(&previous);
            previous = pass.tables;
        }
        let what = unsettled.map_or("an address".to_owned(), |name| format!("`{name}`"));
        let message = format!("{what} changes on every pass: it must not decide the size of the code before it");
        Err(Errors(vec![Error::new(&sources.get(main).name, 0, 0, message)]))
    }
}

/// Assembles text that includes no files.
pub fn assemble(source: &str, origin: u32) -> Result<Program, Errors> {
    Assembler::new().origin(origin).assemble("source", source)
}

/// Assembles one instruction or data directive, without a label, to be patched in at `address`.
/// `symbols` gives the value of any name that it uses.
pub fn assemble_line(text: &str, address: u32, symbols: &dyn Fn(&str) -> Option<u32>) -> Result<Vec<u8>, Error> {
    let refuse = |message: &str| Err(Error::new("", 1, 1, message.to_owned()));
    if text.trim().contains(['\n', '\r']) {
        return refuse("expected a single line");
    }
    let mut sources = Sources::new(&[], None);
    let main = sources.add("", None, format!(" {}", text.trim_end()).into_bytes());
    let program = Assembler::new().origin(address).run(sources, main, symbols).map_err(|mut errors| {
        let mut error = errors.0.swap_remove(0);
        error.column = error.column.saturating_sub(1);
        error
    })?;
    match program.lines.as_slice() {
        _ if program.bytes.is_empty() => refuse("expected an instruction or data"),
        [line] if line.address == address => Ok(program.bytes),
        [_] => refuse("the address is not aligned for this"),
        _ => refuse("there is no literal pool here: store the value with DCD and load it from that address"),
    }
}
