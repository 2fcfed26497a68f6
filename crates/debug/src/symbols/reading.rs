//! Reading a symbol file, and the source files that it names.

use std::path::Path;
use std::time::{Duration, SystemTime};

use syracuse_media::text::{decode_checked, printable};

use super::model::Symbols;
use super::model::source::{SourceFile, shown};
use super::search::Search;
use super::{elf, text};
use crate::error::{Error, Result};
use crate::files::{self, Files};

/// The most source text that is read for one symbol file.
const MOST_SOURCE_BYTES: u64 = 64 << 20;
/// Unpacking or copying a project dates its files this far apart, in any order.
const CLOCK_SLACK: Duration = Duration::from_secs(2);
const MOST_WARNINGS: usize = 10;

/// Whether a listing or an ELF file is of the program whose file holds `code`, perhaps with more after it.
///
/// There is no answer if it cannot be read, or does not give the program's bytes.
pub fn describes_code(files: &dyn Files, path: &Path, code: &[u8]) -> Option<bool> {
    let symbols = parse_symbols(path, &files::read(files, path).ok()?).ok()?;
    let origin = symbols.image.iter().map(|(address, _)| *address).min()?;
    Some(symbols.image.iter().all(|(address, bytes)| {
        // Space at the end of a program need not be in its file.
        let in_file = code.get((address - origin) as usize..).unwrap_or_default();
        bytes.iter().zip(in_file.iter().chain(std::iter::repeat(&0))).all(|(listed, found)| listed == found)
    }))
}

/// Reads any kind of symbol file or listing, told by its content.
pub(crate) fn parse_symbols(path: &Path, bytes: &[u8]) -> Result<Symbols> {
    let symbols = if bytes.starts_with(b"\x7FELF") {
        elf::parse(bytes)
    } else {
        text::parse(&decode_checked(bytes).map_err(|cause| Error::reading(path, cause))?)
    };
    let symbols = symbols.map_err(|cause| Error::reading(path, cause))?;
    let has_sections = !symbols.unplaced.is_empty() || !symbols.linked.is_empty();
    if symbols.definitions.is_empty() && symbols.files().is_empty() && !has_sections {
        let advice = "give a listing, a linker's map, an ELF file or lines of 'name = address'";
        return Err(Error::reading(path, format_args!("it holds no symbols; {advice}")));
    }
    Ok(symbols)
}

/// Reads a symbol file and its sources, and returns any warnings too.
pub(crate) fn read_symbols(files: &dyn Files, path: &Path) -> Result<(Symbols, Vec<String>)> {
    let mut symbols = parse_symbols(path, &files::read(files, path)?)?;
    let mut finder = SourceFinder::new(files, path);
    let last_lines = symbols.source.last_lines();
    let found = symbols.files().iter().zip(last_lines).map(|(file, last_line)| finder.find(file, last_line));
    symbols.source.relocate(found.collect());
    finder.warnings.truncate(MOST_WARNINGS);
    Ok((symbols, finder.warnings))
}

struct SourceFinder<'a> {
    files: &'a dyn Files,
    symbol_file: &'a Path,
    built: Option<SystemTime>,
    search: Search,
    bytes_left: u64,
    warnings: Vec<String>,
}

impl<'a> SourceFinder<'a> {
    fn new(files: &'a dyn Files, symbol_file: &'a Path) -> Self {
        let (built, search) = (files.modified(symbol_file), Search::around(symbol_file));
        Self { files, symbol_file, built, search, bytes_left: MOST_SOURCE_BYTES, warnings: Vec::new() }
    }

    /// The file with its path on the host and its whole text, as far as they can be found.
    fn find(&mut self, named: &SourceFile, last_line: u32) -> SourceFile {
        let mut edited = None;
        for path in self.search.candidates(&named.path) {
            let Some((mut lines, modified)) = self.read(&path) else { continue };
            lines.extend(closing_pool(&named.lines, lines.len()));
            if named.lines.is_empty() {
                self.check_age(&path, modified, lines.len() < last_line as usize);
            } else if !is_quoted_by(&lines, &named.lines) {
                edited.get_or_insert(path);
                continue;
            }
            self.search.note_found(&path);
            return SourceFile { path, lines: lines.into() };
        }
        let Some(path) = edited else { return named.clone() };
        self.warn_of_change(&path);
        self.search.note_found(&path);
        SourceFile { path, lines: named.lines.clone() }
    }

    fn read(&mut self, path: &Path) -> Option<(Vec<String>, SystemTime)> {
        // Only an ordinary file has a date. Reading a pipe or a device might never end.
        let modified = self.files.modified(path)?;
        let bytes = self.files.read(path, self.bytes_left).ok()?;
        self.bytes_left = self.bytes_left.saturating_sub(bytes.len() as u64);
        let text = decode_checked(&bytes).ok().filter(|_| self.bytes_left > 0)?;
        Some((text.lines().map(shown).collect(), modified))
    }

    fn check_age(&mut self, path: &Path, modified: SystemTime, is_too_short: bool) {
        let lead = self.built.and_then(|built| modified.duration_since(built).ok());
        if is_too_short || lead.is_some_and(|lead| lead > CLOCK_SLACK) {
            self.warn_of_change(path);
        }
    }

    fn warn_of_change(&mut self, source: &Path) {
        let (source, built) = (source.display(), self.symbol_file.display());
        let warning = format!("{source} has changed since {built} was made: build the program again");
        self.warnings.push(printable(&warning));
    }
}

/// Our assembler lists the literals that it adds at the end as an `LTORG`, one line past the file's last.
fn closing_pool(quoted: &[String], real_length: usize) -> Option<String> {
    quoted.last().filter(|last| quoted.len() == real_length + 1 && last.trim() == "LTORG").cloned()
}

/// A listing may leave out lines, cut long ones short, and spell spaces and accents differently.
fn is_quoted_by(real: &[String], quoted: &[String]) -> bool {
    const SHORTEST_CUT: usize = 100;
    let essence = |line: &str| line.bytes().filter(u8::is_ascii_graphic).collect::<Vec<_>>();
    quoted.iter().enumerate().filter(|(_, line)| !line.is_empty()).all(|(index, line)| {
        let real_line = real.get(index).map_or("", String::as_str);
        let (found, wanted) = (essence(real_line), essence(line));
        found == wanted || real_line.len() >= SHORTEST_CUT && found.starts_with(&wanted)
    })
}
