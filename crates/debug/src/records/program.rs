//! What is known about the program that is running: its symbols, and the records that it keeps in memory.

use std::path::{Path, PathBuf};

use syracuse_machine::Machine;
use syracuse_media::text::decode_checked;
use syracuse_timeline::sha256;

use super::description::{Description, Layout};
use super::shipped;
use crate::error::{Error, Result, refuse};
use crate::files::{self, Files};
use crate::inspect::Expression;
use crate::symbols::Symbols;

/// A table whose count or terminator has gone wild is cut short here.
const MOST_ROWS: u32 = 4096;

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub name: String,
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub address: u32,
    pub cells: Vec<String>,
    /// The name of a marking field that is not zero.
    pub mark: Option<String>,
    /// Whether the program is working on this record now.
    pub is_current: bool,
}

/// A stop that a description offers by name.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedStop {
    /// Without quotes: `a rock hits the ship`.
    pub name: String,
    /// What would follow `break`: `BounceParticle if r7 & &20000`.
    pub text: String,
}

/// What the user has loaded takes precedence over what is shipped, whichever came first.
#[derive(Default)]
pub(crate) struct ProgramInfo {
    shipped: Option<&'static Description>,
    loaded_symbols: Symbols,
    loaded_layouts: Vec<Layout>,
    symbols: Symbols,
    /// Each with whether it is a description.
    paths: Vec<(PathBuf, bool)>,
    revision: u64,
}

impl ProgramInfo {
    pub(crate) fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// Changes whenever the symbols, tables or named stops do.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// Returns warnings to show.
    pub(crate) fn load_symbols(&mut self, files: &dyn Files, path: &Path) -> Result<Vec<String>> {
        self.add_symbols(Symbols::parse(path, &files::read(files, path)?)?);
        self.paths.push((path.to_owned(), false));
        Ok(Vec::new())
    }

    /// Numbers in the file may be read from the machine, if there is one.
    pub(crate) fn load_records(&mut self, files: &dyn Files, path: &Path, machine: Option<&Machine>) -> Result<()> {
        let text = decode_checked(&files::read(files, path)?).map_err(|cause| Error::reading(path, cause))?;
        let parsed = Description::parse(&text, self.symbols.clone(), machine);
        self.add_description(parsed.map_err(|cause| Error::reading(path, cause))?);
        self.paths.push((path.to_owned(), true));
        Ok(())
    }

    /// The symbol files and descriptions, in the order loaded.
    pub(crate) fn loaded_files(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(|(path, _)| path.as_path())
    }

    /// Replaces what every file gave with what it gives now, or changes nothing. Returns warnings to show.
    pub(crate) fn read_again(&mut self, files: &dyn Files, machine: Option<&Machine>) -> Result<Vec<String>> {
        let mut fresh = Self { shipped: self.shipped, revision: self.revision, ..Self::default() };
        fresh.forget_loaded();
        for (path, is_description) in &self.paths {
            match is_description {
                true => fresh.load_records(files, path, machine)?,
                false => _ = fresh.load_symbols(files, path)?,
            }
        }
        *self = fresh;
        Ok(Vec::new())
    }

    pub(crate) fn named_stops(&self) -> impl Iterator<Item = &NamedStop> {
        [].iter()
    }

    /// Tells of bytes that the user has written, so that a patched program is still known.
    pub(crate) fn note_patch(&mut self, _address: u32, _bytes: &[u8]) {}

    pub(crate) fn add_symbols(&mut self, symbols: Symbols) {
        self.revision += 1;
        self.loaded_symbols.merge(symbols);
        self.symbols = self.shipped.map(|shipped| shipped.symbols.clone()).unwrap_or_default();
        self.symbols.merge(self.loaded_symbols.clone());
    }

    pub(crate) fn add_description(&mut self, Description { symbols, layouts, .. }: Description) {
        self.loaded_layouts.retain(|old| layouts.iter().all(|new| new.name != old.name));
        self.loaded_layouts.extend(layouts);
        self.add_symbols(symbols);
    }

    pub(crate) fn forget_loaded(&mut self) {
        self.loaded_symbols = Symbols::default();
        self.loaded_layouts.clear();
        self.paths.clear();
        self.add_symbols(Symbols::default());
    }

    /// Takes the shipped description with this name, and says whether there is one.
    pub(crate) fn choose_shipped(&mut self, name: &str) -> bool {
        let found = shipped::all().iter().find(|known| known.program.eq_ignore_ascii_case(name));
        self.choose(found);
        found.is_some()
    }

    fn choose(&mut self, found: Option<&'static Description>) {
        if let Some(found) = found.filter(|found| self.shipped.is_none_or(|old| !std::ptr::eq(old, *found))) {
            self.shipped = Some(found);
            self.add_symbols(Symbols::default());
        }
    }

    /// Picks up the shipped description of the program in memory, if there is one.
    pub(crate) fn recognise(&mut self, machine: &Machine) {
        self.choose(shipped::all().iter().find(|known| known.is_in_memory(machine)));
    }

    /// Picks up the shipped description of the program that a file holds, if there is one.
    pub(crate) fn recognise_file(&mut self, file: &[u8]) {
        let hash = sha256(file);
        self.choose(shipped::all().iter().find(|known| known.files.contains(&hash)));
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.shipped.map(|shipped| shipped.program.as_str())
    }

    pub(crate) fn table_names(&self) -> impl Iterator<Item = &str> {
        self.layouts().map(|layout| layout.name.as_str())
    }

    pub(crate) fn table(&self, machine: &Machine, name: &str) -> Result<Table> {
        let layout = self.layout(name)?;
        let row = |(address, bytes): (u32, Vec<u8>)| {
            let marking = layout.fields.iter().find(|field| field.marks && field.raw(&bytes) != 0);
            let cells = layout.fields.iter().map(|field| field.show(&bytes)).collect();
            Row { address, cells, mark: marking.map(|field| field.name.clone()), is_current: false }
        };
        Ok(Table {
            name: layout.name.clone(),
            columns: layout.fields.iter().map(|field| field.name.clone()).collect(),
            rows: layout.rows(machine)?.into_iter().map(row).collect(),
        })
    }

    /// A record's address, and its bytes with one field set to a value written as the table shows it or as an expression.
    pub(crate) fn edited_record(
        &self,
        machine: &Machine,
        table: &str,
        row: u32,
        field: &str,
        value: &str,
    ) -> Result<(u32, Vec<u8>)> {
        let layout = self.layout(table)?;
        let Some(field) = layout.fields.iter().find(|known| known.name.eq_ignore_ascii_case(field)) else {
            refuse!("{table} has no field '{field}': 'table {table}' shows them");
        };
        let Some((address, mut bytes)) = layout.rows(machine)?.into_iter().nth(row as usize) else {
            refuse!("{table} has no row {row}: 'table {table}' shows them");
        };
        field.store(&mut bytes, value, |text| Expression::parse(text, &self.symbols)?.evaluate(machine))?;
        Ok((address, bytes))
    }

    fn layouts(&self) -> impl Iterator<Item = &Layout> {
        let shipped = self.shipped.into_iter().flat_map(|shipped| &shipped.layouts);
        shipped.filter(|old| self.loaded_layouts.iter().all(|new| new.name != old.name)).chain(&self.loaded_layouts)
    }

    fn layout(&self, name: &str) -> Result<&Layout> {
        match self.layouts().find(|layout| layout.name.eq_ignore_ascii_case(name)) {
            Some(layout) => Ok(layout),
            None => refuse!("there is no table '{name}': 'table' lists them, and 'records FILE' loads more"),
        }
    }
}

impl Layout {
    fn rows(&self, machine: &Machine) -> Result<Vec<(u32, Vec<u8>)>> {
        let start = self.address.evaluate(machine)?;
        let count = match &self.count {
            Some(count) => count.evaluate(machine)?.min(MOST_ROWS),
            None if self.terminator.is_some() => MOST_ROWS,
            None => 1,
        };
        let row = |index: u32| {
            let (address, mut bytes) = (start.checked_add(index * self.size)?, vec![0; self.size as usize]);
            let is_mapped = address < 1 << 26 && machine.peek_bytes(address, &mut bytes);
            let is_end = self.terminator.is_some_and(|(field, value)| self.fields[field].raw(&bytes) == value);
            (is_mapped && !is_end).then_some((address, bytes))
        };
        Ok((0..count).map_while(row).collect())
    }
}
