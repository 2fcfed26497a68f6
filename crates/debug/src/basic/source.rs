//! A program's text: the listing on the host that it was made from, or else its lines as they are in memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use syracuse_basic::inspect::{Inspector, ProgramLine, Text, main_text, routine_defined};
use syracuse_basic::listing;
use syracuse_media::text::{decode_checked, printable};

use crate::error::{Error, Result};
use crate::files::{self, Files};
use crate::source::{SourceRow, SourceText};

/// What stands for a file's name where there is only the program in memory. A library's name goes after a space.
const IN_MEMORY: &str = "BASIC";
const EXTENSIONS: [&str; 4] = [".bas", ".bbc", ".basic", ",fd1"];
const LOADING_WORDS: [&str; 6] = ["CHAIN", "LIBRARY", "INSTALL", "OVERLAY", "BASIC", "Wimp_StartTask"];

/// A listing on the host. It describes a program only while memory holds exactly that.
pub(crate) struct Listing {
    pub path: PathBuf,
    pub program: Arc<[u8]>,
    /// The number and the row in the file of each of the program's lines, and whether it does anything.
    lines: Vec<(u16, u32, bool)>,
    rows: Arc<[SourceRow]>,
    routines: Vec<String>,
}

impl Listing {
    pub(crate) fn is_named_as_one(path: &Path) -> bool {
        let name = path.to_string_lossy().to_lowercase();
        EXTENSIONS.iter().any(|extension| name.ends_with(extension))
    }

    pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        let text = decode_checked(&files::read(files, path)?).map_err(|cause| Error::reading(path, cause))?;
        let read = listing::read(&text).map_err(|cause| Error::reading(path, cause))?;
        let row = |text: &str| SourceRow { text: printable(&text.replace('\t', "    ")), ..SourceRow::default() };
        let mut rows: Vec<SourceRow> = text.lines().map(row).collect();
        let mut lines = Vec::new();
        for (line, place) in read.program.lines.iter().zip(read.places) {
            let can_break = main_text(&line.tokens).is_some();
            (rows[place - 1].number, rows[place - 1].can_break) = (Some(line.number.into()), can_break);
            lines.push((line.number, place as u32, can_break));
        }
        let routines = read.program.lines.iter().filter_map(|line| routine_defined(&line.tokens)).collect();
        Ok(Self { path: path.to_owned(), program: read.program.to_bytes().into(), lines, rows: rows.into(), routines })
    }

    /// Whether a user means this file by the name: its path, or the end of that.
    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.path.ends_with(name) || self.path.is_relative() && Path::new(name).ends_with(&self.path)
    }

    /// The number and the row of the first line that does something, at or below a row.
    pub(crate) fn line_from_row(&self, row: u32) -> Option<(u16, u32)> {
        let below = self.lines.iter().filter(|(_, place, can_break)| *can_break && *place >= row);
        below.map(|&(number, place, _)| (number, place)).min_by_key(|(_, place)| *place)
    }

    /// The same from a line's number, if there is such a line.
    pub(crate) fn line_from_number(&self, number: u16) -> Option<(u16, u32)> {
        let index = self.lines.iter().position(|line| line.0 == number)?;
        self.lines[index..].iter().find(|(.., can_break)| *can_break).map(|&(number, place, _)| (number, place))
    }

    /// Whether lines that are not in it may come to be run.
    pub(crate) fn loads_others(&self) -> bool {
        self.rows.iter().any(|row| LOADING_WORDS.iter().any(|word| row.text.contains(word)))
    }

    /// Whether it can have nothing to do with a routine, such as `PROCdraw`.
    pub(crate) fn surely_lacks(&self, routine: &str) -> bool {
        !self.routines.iter().any(|name| name == routine) && !self.loads_others()
    }

    pub(crate) fn is_in_memory(&self, basic: &Inspector) -> bool {
        basic.is_program(&self.program)
    }

    pub(crate) fn source(&self) -> SourceText {
        SourceText { rows: self.rows.clone(), is_on_host: true }
    }
}

fn name_in_memory(text: &Text) -> String {
    text.library.as_ref().map_or(IN_MEMORY.to_owned(), |name| format!("{IN_MEMORY} {}", printable(name)))
}

/// For a name that stands for a text in memory: the library that it names, or none for the program itself.
pub(crate) fn text_named(name: &str) -> Option<Option<String>> {
    match name.strip_prefix(IN_MEMORY)? {
        "" => Some(None),
        rest => rest.strip_prefix(' ').map(|library| Some(library.to_owned())),
    }
}

/// The file and the row that show a line. A listing is given only if it is what memory holds.
pub(crate) fn place_of(listing: Option<&Listing>, text: &Text, line: &ProgramLine) -> (PathBuf, u32) {
    let listing = listing.filter(|_| text.library.is_none());
    match listing.and_then(|listing| Some((listing, listing.lines.get(line.index)?))) {
        Some((listing, (_, row, _))) => (listing.path.clone(), *row),
        None => (name_in_memory(text).into(), line.index as u32 + 1),
    }
}

/// The lines of the program in memory, or of a library, by the name that [`place_of`] gave.
pub(crate) fn source_text(basic: &Inspector, name: &Path) -> Option<SourceText> {
    let text = basic.texts().into_iter().find(|text| Path::new(&name_in_memory(text)) == name)?;
    let row = |line: ProgramLine| SourceRow {
        text: printable(&format!("{:5}{}", line.number, basic.listed(&line))),
        number: Some(line.number.into()),
        address: None,
        can_break: basic.way_in(&line).is_some(),
    };
    Some(SourceText { rows: basic.lines(&text).map(row).collect(), is_on_host: false })
}

/// `line 30`, or `line 30 of Tools`.
pub(crate) fn line_name(text: &Text, line: &ProgramLine) -> String {
    let library = text.library.as_ref().map(|name| format!(" of {}", printable(name))).unwrap_or_default();
    format!("line {}{library}", line.number)
}

/// The same for an address in a statement.
pub(crate) fn describe_line(basic: &Inspector, address: u32) -> Option<String> {
    basic.line_holding(address).map(|(text, line)| line_name(&text, &line))
}
