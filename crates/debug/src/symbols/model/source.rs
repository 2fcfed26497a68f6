//! Source files, and which of their lines made the code at each address.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use syracuse_media::text::printable;

use super::paths;
use crate::error::{Result, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourcePlace {
    /// An index into [`Symbols::files`](super::Symbols::files).
    pub file: usize,
    /// From 1.
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SourceFile {
    /// Where the file is on the host, if it was found. Otherwise it is the name that the build gave it.
    pub path: PathBuf,
    /// Safe to show. There are none if the file was not found and no listing quotes it.
    pub lines: Arc<[String]>,
}

impl SourceFile {
    /// The text of a line, counted from 1.
    pub fn line(&self, line: u32) -> Option<&str> {
        self.lines.get((line as usize).checked_sub(1)?).map(String::as_str)
    }
}

/// A line of source as it is kept.
pub(in crate::symbols) fn shown(line: &str) -> String {
    printable(&line.trim_end().replace('\t', "    "))
}

/// The bytes that one line made.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::symbols) struct Code {
    pub range: Range<u32>,
    pub place: SourcePlace,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::symbols) enum Role {
    /// Steps and breakpoints stop at its start.
    Statement,
    /// A further statement of the line just before it: steps may stop, but the line's breakpoint has done so already.
    Sequel,
    /// Data, or code that is no place to stop.
    Filler,
    /// A line of a macro's body. It takes a breakpoint, but its bytes belong to the line that calls the macro.
    MacroLine,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::symbols) struct Source {
    pub files: Vec<SourceFile>,
    files_by_path: BTreeMap<PathBuf, usize>,
    /// In the order added. The rest are indices of it.
    code: Vec<Code>,
    by_address: BTreeMap<u32, usize>,
    macro_lines_by_address: BTreeMap<u32, usize>,
    first_addresses: BTreeMap<SourcePlace, u32>,
    stops: BTreeMap<SourcePlace, BTreeSet<u32>>,
}

impl Source {
    pub fn add_file(&mut self, path: PathBuf) -> usize {
        *self.files_by_path.entry(path).or_insert_with_key(|path| {
            self.files.push(SourceFile { path: path.clone(), lines: Arc::default() });
            self.files.len() - 1
        })
    }

    /// Gives each file, in order, the path and the text that have been found for it.
    pub fn relocate(&mut self, files: Vec<SourceFile>) {
        self.files_by_path = files.iter().enumerate().map(|(number, file)| (file.path.clone(), number)).collect();
        self.files = files;
    }

    /// For each file, the number of its last line that made anything.
    pub fn last_lines(&self) -> Vec<u32> {
        let mut last = vec![0; self.files.len()];
        self.first_addresses.keys().for_each(|place| last[place.file] = place.line);
        last
    }

    pub fn add_code(&mut self, code: Code) {
        let Code { ref range, place, role } = code;
        if place.line == 0 || place.file >= self.files.len() {
            return;
        }
        if !range.is_empty() {
            match role {
                // Of nested macros' lines, the innermost comes first.
                Role::MacroLine => _ = self.macro_lines_by_address.entry(range.start).or_insert(self.code.len()),
                _ => _ = self.by_address.insert(range.start, self.code.len()),
            }
        }
        if code.takes_a_breakpoint() {
            self.stops.entry(place).or_default().insert(range.start);
        }
        self.first_addresses.entry(place).or_insert(range.start);
        self.code.push(code);
    }

    pub fn code(&self) -> &[Code] {
        &self.code
    }

    /// Where each line's bytes start, lowest first.
    pub fn starts(&self) -> impl Iterator<Item = u32> {
        self.by_address.keys().copied()
    }

    pub fn code_containing(&self, address: u32) -> Option<&Code> {
        self.look_up(&self.by_address, address)
    }

    pub fn macro_line_containing(&self, address: u32) -> Option<&Code> {
        self.look_up(&self.macro_lines_by_address, address)
    }

    fn look_up(&self, index: &BTreeMap<u32, usize>, address: u32) -> Option<&Code> {
        let (_, nearest) = index.range(..=address).next_back()?;
        Some(&self.code[*nearest]).filter(|code| code.range.contains(&address))
    }

    pub fn first_address(&self, place: SourcePlace) -> Option<u32> {
        self.first_addresses.get(&place).copied()
    }

    /// The first line at or below this one that takes a breakpoint, with its addresses.
    pub fn next_stop(&self, from: SourcePlace) -> Option<(SourcePlace, Vec<u32>)> {
        let (place, addresses) = self.stops.range(from..).next().filter(|(place, _)| place.file == from.file)?;
        Some((*place, addresses.iter().copied().collect()))
    }

    /// Adds the files and code of `newer`, and returns what each of its files is numbered here.
    ///
    /// A file loses all of its lines' addresses if `newer` claims any of them, since they are from another build.
    pub fn merge(&mut self, newer: &Self) -> Vec<usize> {
        let is_claimed = |code: &&Code| newer.overlaps(&code.range);
        let stale: BTreeSet<usize> = self.code.iter().filter(is_claimed).map(|code| code.place.file).collect();
        if !stale.is_empty() {
            let Self { files, files_by_path, code, .. } = std::mem::take(self);
            *self = Self { files, files_by_path, ..Self::default() };
            code.into_iter().filter(|code| !stale.contains(&code.place.file)).for_each(|code| self.add_code(code));
        }
        let numbers = self.add_files_of(newer);
        newer.code.iter().for_each(|code| self.add_code(code.renumbered(&numbers)));
        numbers
    }

    fn add_files_of(&mut self, newer: &Self) -> Vec<usize> {
        let add = |file: &SourceFile| {
            let number = self.add_file(file.path.clone());
            if !file.lines.is_empty() {
                self.files[number].lines = file.lines.clone();
            }
            number
        };
        newer.files.iter().map(add).collect()
    }

    pub fn overlaps(&self, range: &Range<u32>) -> bool {
        let nearest = self.by_address.range(..range.end).next_back();
        nearest.is_some_and(|(_, index)| self.code[*index].range.end > range.start)
    }

    /// The file with this path, or the only one whose path ends with it.
    pub fn file_named(&self, name: &str) -> Result<usize> {
        let wanted = paths::tidied(&paths::from_any_host(name));
        if let Some(exact) = self.files_by_path.get(&wanted) {
            return Ok(*exact);
        }
        let mut found = self.files_like(&wanted, Path::to_owned);
        if found.is_empty() {
            found = self.files_like(&wanted, |path| path.to_string_lossy().to_lowercase().into());
        }
        match found[..] {
            [only] => Ok(only),
            [] if self.files.is_empty() => {
                refuse!("there is no source for {name}: load a listing or an ELF file with 'symbols FILE'")
            }
            [] => refuse!("there is no source file '{name}': 'symbols files' lists them"),
            [first, second, ..] => refuse!(
                "'{name}' could be {} or {}: give more of its path",
                self.files[first].path.display(),
                self.files[second].path.display()
            ),
        }
    }

    /// A file that was not found has only the end of its path, so then the wanted path may be the longer.
    fn files_like(&self, wanted: &Path, fold: impl Fn(&Path) -> PathBuf) -> Vec<usize> {
        let wanted = fold(wanted);
        let is_like = |path: PathBuf| path.ends_with(&wanted) || wanted.is_absolute() && wanted.ends_with(&path);
        let has_name = wanted.file_name().is_some();
        (0..self.files.len()).filter(|file| has_name && is_like(fold(&self.files[*file].path))).collect()
    }

    /// The shortest end of a file's path that names no other.
    pub fn short_name(&self, file: usize) -> String {
        let Some(SourceFile { path, .. }) = self.files.get(file) else { return String::new() };
        let parts: Vec<_> = path.components().collect();
        let mut tails = (0..parts.len()).rev().map(|start| parts[start..].iter().collect::<PathBuf>());
        let unique = tails.find(|tail| self.files.iter().filter(|other| other.path.ends_with(tail)).count() == 1);
        printable(&unique.as_ref().unwrap_or(path).to_string_lossy())
    }
}

impl Code {
    pub fn takes_a_breakpoint(&self) -> bool {
        matches!(self.role, Role::Statement | Role::MacroLine) && self.range.start.is_multiple_of(4)
    }

    /// With its file's number looked up in a list of new ones.
    pub fn renumbered(&self, numbers: &[usize]) -> Self {
        Self { place: SourcePlace { file: numbers[self.place.file], ..self.place }, ..self.clone() }
    }
}
