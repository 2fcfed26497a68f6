//! Loading what is known of the program, and keeping the breakpoints in step with it.

use std::path::{Path, PathBuf};

use syracuse_basic::inspect::Inspector;
use syracuse_machine::Machine;
use syracuse_timeline::Timeline;

use super::Debugger;
use crate::basic::{Listing, place_of};
use crate::breakpoints::Reader;
use crate::error::Result;
use crate::files::Files;

impl Debugger {
    /// Adds a symbol file or a listing of any kind.
    pub fn load_symbols(&mut self, files: &dyn Files, path: &Path) -> Result<()> {
        if Listing::is_named_as_one(path) {
            return self.load_basic_listing(files, path);
        }
        let warnings = self.program.load_symbols(files, path)?;
        self.warnings.extend(warnings);
        Ok(())
    }

    /// Takes a file as the text of a BASIC program, whatever its name.
    pub fn load_basic_listing(&mut self, files: &dyn Files, path: &Path) -> Result<()> {
        self.set_listing(Some(Listing::read(files, path)?));
        Ok(())
    }

    pub(crate) fn set_listing(&mut self, listing: Option<Listing>) {
        self.listing = listing;
        self.revision_seen = None;
    }

    /// Adds a description of records.
    pub fn load_records(&mut self, files: &dyn Files, path: &Path) -> Result<()> {
        self.program.load_records(files, path, None)
    }

    /// The symbol files, descriptions and listings.
    pub fn loaded_files(&self) -> Vec<PathBuf> {
        let listing = self.listing.iter().map(|listing| listing.path.as_path());
        self.program.loaded_files().chain(listing).map(Path::to_owned).collect()
    }

    /// BASIC's program and libraries, and then the files that the symbols name.
    pub fn source_files(&self, machine: &Machine) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = self.listing.iter().map(|listing| listing.path.clone()).collect();
        if let Some(basic) = Inspector::of(machine) {
            let listing = self.listing.as_ref().filter(|listing| listing.is_in_memory(&basic));
            let first_place = |text| Some(place_of(listing, &text, &basic.lines(&text).next()?));
            paths.extend(basic.texts().into_iter().filter_map(first_place).map(|(path, _)| path));
            paths.dedup();
        }
        paths.extend(self.symbols().files().iter().map(|file| file.path.clone()));
        paths
    }

    /// Forgets what one of the [`loaded_files`](Self::loaded_files) gave.
    pub fn forget_symbol_file(&mut self, path: &Path) {
        if self.listing.as_ref().is_some_and(|listing| listing.path == path) {
            self.set_listing(None);
        }
        self.program.forget_file(path);
    }

    /// Replaces what every file gave with what it gives now. After an error nothing has changed.
    pub fn read_symbols_again(&mut self, files: &dyn Files) -> Result<()> {
        let listing = self.listing.as_ref().map(|listing| Listing::read(files, &listing.path)).transpose()?;
        let warnings = self.program.read_again(files, None)?;
        self.warnings.extend(warnings);
        self.set_listing(listing);
        Ok(())
    }

    /// For a machine that has been switched on in the old one's place. It is paused, with every count of hits at zero.
    pub fn start_again(&mut self, timeline: &Timeline) {
        self.follow(timeline);
        self.breakpoints.start_again(timeline.machine());
        (self.task, self.halt, self.hit) = (None, None, None);
    }

    pub(crate) fn reader<'a>(&'a self, machine: &'a Machine) -> Reader<'a> {
        Reader { machine, program: &self.program, listing: self.listing.as_ref(), instruments: &self.instruments }
    }

    /// Moves each breakpoint to where its name or its line now is, if the symbols have changed.
    pub fn follow_symbols(&mut self, machine: &Machine) {
        let revision = Some(self.program.revision());
        if std::mem::replace(&mut self.revision_seen, revision) != revision {
            let mut breakpoints = std::mem::take(&mut self.breakpoints);
            let warnings = breakpoints.read_again(&self.reader(machine));
            self.warnings.extend(warnings);
            self.breakpoints = breakpoints;
        }
    }
}
