//! A line in a file for every instruction executed.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use syracuse_machine::{Machine, Time};

use crate::error::{Error, Result};
use crate::files::{self, Buffered, Files, Output};
use crate::inspect::{Before, describe_psr, disassemble};
use crate::symbols::Symbols;

pub(crate) struct Trace {
    pub path: PathBuf,
    file: Buffered,
    /// R0 to R14 and the PSR, as last written.
    shown: [Option<u32>; 16],
}

impl Trace {
    pub(crate) fn create(path: &Path, files: &dyn Files) -> Result<Self> {
        let file = BufWriter::new(files::create(files, path, Output::Trace)?);
        Ok(Self { path: path.to_owned(), file, shown: [None; 16] })
    }

    /// Writes the instruction that began at `time`, with the registers that differ after it.
    pub(crate) fn write(&mut self, before: &Before, time: Time, machine: &Machine, symbols: &Symbols) -> Result<()> {
        let Self { file, shown, .. } = self;
        let mut write = || -> io::Result<()> {
            if let Some(label) = symbols.label(before.pc) {
                writeln!(file, "{label}:")?;
            }
            let text = disassemble(before.word, before.pc, symbols);
            write!(file, "{:.9} {:08X} {:08X} {text:<40}", time.as_secs_f64(), before.pc, before.word)?;
            for (number, shown) in (0u8..).zip(shown.iter_mut()) {
                let value = if number == 15 { machine.cpu().psr() } else { machine.cpu().reg(number.into()) };
                match (shown.replace(value) == Some(value), number) {
                    (true, _) => {}
                    (false, 15) => write!(file, " {}", describe_psr(value))?,
                    (false, _) => write!(file, " r{number}={value:08X}")?,
                }
            }
            writeln!(file)
        };
        write().map_err(|cause| Error::writing(&self.path, cause))
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.file.flush().map_err(|cause| Error::writing(&self.path, cause))
    }
}
