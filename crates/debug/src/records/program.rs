//! What is known about the program that is running: its symbols, and the records that it keeps in memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use syracuse_machine::Machine;
use syracuse_media::text::decode_checked;

use super::description::{Description, NamedStop, Readings};
use super::recognition::Recognition;
use super::shipped;
use super::table::{Layout, Table, View};
use crate::error::{Error, Result, refuse};
use crate::files::{self, Files};
use crate::symbols::{Symbols, read_symbols};

#[derive(Clone, PartialEq)]
enum Origin {
    SymbolFile(PathBuf),
    DescriptionFile(PathBuf),
    /// A search of memory for the names of functions.
    Memory,
}

#[derive(Clone)]
struct Loaded {
    origin: Origin,
    contents: Description,
}

/// What the user has loaded takes precedence over what is shipped, whichever came first.
#[derive(Clone, Default)]
pub(crate) struct ProgramInfo {
    recognition: Recognition,
    /// Oldest first.
    loaded: Vec<Loaded>,
    /// The addresses that the user has given to sections.
    sections: BTreeMap<String, u32>,
    /// All of the above together.
    symbols: Symbols,
    revision: u64,
}

impl Origin {
    fn path(&self) -> Option<&Path> {
        match self {
            Self::SymbolFile(path) | Self::DescriptionFile(path) => Some(path),
            Self::Memory => None,
        }
    }

    /// `game.sym` and `./game.sym` are one file.
    fn is_file(&self, other: &Path) -> bool {
        let whole = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.path().is_some_and(|path| whole(path) == whole(other))
    }
}

impl ProgramInfo {
    pub(crate) fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// Changes whenever the symbols, tables or named stops do.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// Takes the place of whatever the same file gave before. Returns warnings to show.
    pub(crate) fn load_symbols(&mut self, files: &dyn Files, path: &Path) -> Result<Vec<String>> {
        let (symbols, warnings) = read_symbols(files, path)?;
        self.add(Origin::SymbolFile(path.to_owned()), Description::of(symbols));
        Ok(warnings)
    }

    /// Numbers in the file may be read from the machine, if there is one.
    pub(crate) fn load_records(&mut self, files: &dyn Files, path: &Path, machine: Option<&Machine>) -> Result<()> {
        let description = self.read_description(files, path, machine.map_or(Readings::Nowhere, Readings::Machine))?;
        self.add(Origin::DescriptionFile(path.to_owned()), description);
        Ok(())
    }

    /// Adds names that were found in memory, in place of any found before.
    pub(crate) fn add_symbols(&mut self, symbols: Symbols) {
        self.add(Origin::Memory, Description::of(symbols));
    }

    fn read_description(&self, files: &dyn Files, path: &Path, readings: Readings) -> Result<Description> {
        let text = decode_checked(&files::read(files, path)?).map_err(|cause| Error::reading(path, cause))?;
        Description::parse(&text, self.symbols.clone(), readings).map_err(|cause| Error::reading(path, cause))
    }

    fn add(&mut self, origin: Origin, contents: Description) {
        self.loaded.retain(|old| old.origin != origin && !origin.path().is_some_and(|path| old.origin.is_file(path)));
        self.loaded.push(Loaded { origin, contents });
        self.combine();
    }

    /// The symbol files and descriptions, in the order loaded.
    pub(crate) fn loaded_files(&self) -> impl Iterator<Item = &Path> {
        self.loaded.iter().filter_map(|loaded| loaded.origin.path())
    }

    /// Where each lot of symbols came from, with what it gave. The later take precedence.
    pub(crate) fn origins(&self) -> impl Iterator<Item = (String, &Symbols)> {
        let shipped =
            self.recognition.description().map(|shipped| (format!("{} (built in)", shipped.program), &shipped.symbols));
        shipped.into_iter().chain(self.loaded.iter().map(|Loaded { origin, contents }| {
            let name = origin.path().map_or("Names found in memory".into(), |path| path.display().to_string());
            (name, &contents.symbols)
        }))
    }

    /// Replaces what every file gave with what it gives now, or changes nothing. Returns warnings to show.
    ///
    /// Names that were found in memory are forgotten, since they are those of the old build. With no machine, a
    /// description keeps the numbers that it read from one.
    pub(crate) fn read_again(&mut self, files: &dyn Files, machine: Option<&Machine>) -> Result<Vec<String>> {
        let (recognition, sections) = (self.recognition.clone(), self.sections.clone());
        let mut fresh = Self { recognition, sections, revision: self.revision, ..Self::default() };
        let mut warnings = Vec::new();
        let kept: Vec<_> = self.loaded.iter().filter(|old| old.origin != Origin::Memory).collect();
        for origin in kept.iter().map(|old| old.origin.clone()) {
            let mut contents = Description::default();
            // A build with no labels leaves its file empty.
            if let Origin::SymbolFile(path) = &origin
                && !files.read(path, 1).is_ok_and(|start| start.is_empty())
            {
                let (symbols, more) = read_symbols(files, path)?;
                contents.symbols = symbols;
                warnings.extend(more);
            }
            fresh.loaded.push(Loaded { origin, contents });
        }
        fresh.combine();
        // A description may use the symbols of any file, so they come second.
        for (index, old) in kept.iter().enumerate() {
            if let Origin::DescriptionFile(path) = &old.origin {
                let readings = machine.map_or(Readings::Earlier(&old.contents), Readings::Machine);
                fresh.loaded[index].contents = fresh.read_description(files, path, readings)?;
                fresh.combine();
            }
        }
        *self = fresh;
        Ok(warnings)
    }

    pub(crate) fn forget_file(&mut self, path: &Path) {
        self.loaded.retain(|loaded| !loaded.origin.is_file(path));
        self.combine();
    }

    /// Leaves only the shipped description of the program, if it has one.
    pub(crate) fn forget_loaded(&mut self) {
        self.loaded.clear();
        self.sections.clear();
        self.recognition.choose(None);
        self.combine();
    }

    /// Gives an address to a section that its listing left without one.
    pub(crate) fn place_section(&mut self, name: &str, address: u32) -> Result<()> {
        let sections = self.loaded.iter().flat_map(|loaded| loaded.contents.symbols.unplaced_sections());
        match sections.filter(|section| *section == name).count() {
            0 => refuse!("no file has a section '{name}' that needs an address: 'symbols files' lists those that do"),
            1 => {}
            count => refuse!("{count} files have a section {name}: load the linker's map or ELF file to place them"),
        }
        self.sections.insert(name.to_owned(), address);
        self.combine();
        Ok(())
    }

    fn combine(&mut self) {
        let mut own = Symbols::default();
        self.loaded.iter().for_each(|loaded| own.merge(&loaded.contents.symbols));
        for (name, address) in &self.sections {
            if own.unplaced_sections().filter(|section| section == name).count() == 1 {
                own.place_section(name, *address);
            }
        }
        own.place_linked_sections();
        self.symbols = match self.recognition.description() {
            Some(shipped) => {
                let mut both = shipped.symbols.clone();
                both.merge(&own);
                both
            }
            None => own,
        };
        self.revision += 1;
    }

    /// Takes the shipped description with this name, whatever is in memory, and says whether there is one.
    pub(crate) fn choose_shipped(&mut self, name: &str) -> bool {
        let Some(found) = shipped::named(name) else { return false };
        self.reconsider(|recognition| recognition.choose(Some(found)));
        true
    }

    /// Picks up the shipped description of the program in memory, or drops that of one which has gone.
    pub(crate) fn recognise(&mut self, machine: &Machine) {
        self.reconsider(|recognition| recognition.look(machine));
    }

    /// The same, but only now and then, so that it can be called all the time that the machine runs.
    pub(crate) fn glance(&mut self, machine: &Machine) {
        if self.recognition.is_due(machine) {
            self.recognise(machine);
        }
    }

    /// Takes the shipped description of the program that is about to be loaded from a file, or none.
    pub(crate) fn recognise_file(&mut self, file: &[u8]) {
        self.reconsider(|recognition| recognition.expect(file));
    }

    /// Tells of bytes that the user has written, so that a patched program is still known.
    pub(crate) fn note_patch(&mut self, address: u32, bytes: &[u8]) {
        self.recognition.note_patch(address, bytes.len());
    }

    fn reconsider(&mut self, change: impl FnOnce(&mut Recognition)) {
        let before = self.recognition.description().map(std::ptr::from_ref);
        change(&mut self.recognition);
        if self.recognition.description().map(std::ptr::from_ref) != before {
            self.combine();
        }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.recognition.description().map(|shipped| shipped.program.as_str())
    }

    pub(crate) fn named_stops(&self) -> impl Iterator<Item = &NamedStop> {
        self.latest_of_each_name(|description| &description.stops, |stop| &stop.name).into_iter()
    }

    pub(crate) fn table_names(&self) -> impl Iterator<Item = &str> {
        self.layouts().into_iter().map(|layout| layout.name.as_str())
    }

    pub(crate) fn table(&self, machine: &Machine, name: &str) -> Result<Table> {
        self.layout(name)?.table(View { machine, symbols: &self.symbols })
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
        self.layout(table)?.edited_record(View { machine, symbols: &self.symbols }, row, field, value)
    }

    fn layouts(&self) -> Vec<&Layout> {
        self.latest_of_each_name(|description| &description.layouts, |layout| &layout.name)
    }

    fn layout(&self, name: &str) -> Result<&Layout> {
        match self.layouts().into_iter().find(|layout| layout.name.eq_ignore_ascii_case(name)) {
            Some(layout) => Ok(layout),
            None => refuse!("there is no table '{name}': 'table' lists them, and 'records FILE' loads more"),
        }
    }

    fn latest_of_each_name<T>(&self, items_of: fn(&Description) -> &Vec<T>, name_of: fn(&T) -> &String) -> Vec<&T> {
        let descriptions =
            self.recognition.description().into_iter().chain(self.loaded.iter().map(|loaded| &loaded.contents));
        let mut items: Vec<&T> = descriptions.flat_map(items_of).collect();
        let mut names = std::collections::HashSet::new();
        items.reverse();
        items.retain(|item| names.insert(name_of(item).to_lowercase()));
        items.reverse();
        items
    }
}
