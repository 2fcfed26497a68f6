//! The symbols, listings and descriptions that lie beside a program, which are loaded without being asked for.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use syracuse_debug::{Debugger, Files, describes_code};
use syracuse_media::names;

use crate::report::{Message, shown};
use crate::store::{folder_of, leaf};

/// In the order of loading, so that the later, which say more, win. A description may use the symbols.
const EXTENSIONS: [&str; 5] = ["sym", "map", "elf", "lst", RECORDS];
const RECORDS: &str = "records";
const ELF_SIGNATURE: &[u8] = b"\x7FELF";
/// One build writes its files within this time of each other.
const ONE_BUILD: Duration = Duration::from_secs(10);

/// The program that a machine starts, as the host has it.
#[derive(Default)]
pub(crate) struct ProgramFile {
    /// Its own file, unless it is inside an archive or a disc image.
    pub path: Option<PathBuf>,
    /// The archive, image or application that holds it.
    pub holder: Option<PathBuf>,
    pub is_listing: bool,
    pub code: Option<Vec<u8>>,
}

/// What the files that describe `path` may be called, but for their extensions.
fn stems(path: &Path) -> Vec<String> {
    let name = leaf(path);
    let untyped = names::split_suffix(&name).0;
    let bare = untyped.rsplit_once('.').map_or(untyped, |(stem, _)| stem);
    let mut stems = vec![untyped, bare, bare.trim_start_matches('!')];
    stems.dedup();
    stems.into_iter().filter(|stem| !stem.is_empty()).map(str::to_owned).collect()
}

fn is_description(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(RECORDS))
}

fn is_older_by_a_build(path: &Path, program: &Path) -> bool {
    let date = |path: &Path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
    date(path).zip(date(program)).is_some_and(|(own, programs)| own + ONE_BUILD < programs)
}

impl ProgramFile {
    /// The files that would describe the program, whether or not they are there yet.
    pub(crate) fn places_for_symbols(&self) -> Vec<PathBuf> {
        let mut places = Vec::new();
        for program in self.holder.iter().chain(&self.path) {
            let neighbours = fs::read_dir(folder_of(program)).into_iter().flatten().flatten();
            let neighbours: BTreeSet<String> = neighbours.map(|entry| leaf(&entry.path())).collect();
            for extension in EXTENSIONS {
                for stem in stems(program) {
                    let name = format!("{stem}.{extension}");
                    // RISC OS, and so its programmers, pay no heed to letter case.
                    let in_any_case = || neighbours.iter().find(|other| other.eq_ignore_ascii_case(&name));
                    places.push(program.with_file_name(neighbours.get(&name).or_else(in_any_case).unwrap_or(&name)));
                }
            }
        }
        places.retain(|place| Some(place) != self.path.as_ref());
        places.sort_by_key(|place| is_description(place));
        places
    }

    /// The program's own file, if that holds its symbols or is its source.
    fn as_own_symbols(&self, files: &dyn Files) -> Option<&Path> {
        let is_elf = |path: &Path| files.read(path, ELF_SIGNATURE.len() as u64).is_ok_and(|it| it == ELF_SIGNATURE);
        self.path.as_deref().filter(|path| self.is_listing || is_elf(path))
    }

    /// `None` if there is no telling.
    fn is_described_by(&self, files: &dyn Files, path: &Path) -> Option<bool> {
        describes_code(files, path, self.code.as_deref().filter(|_| !self.is_listing)?)
    }
}

/// Keeps the debugger's files in step with the program.
#[derive(Default)]
pub(crate) struct Companions {
    pub program: ProgramFile,
    /// Those that were loaded unasked. One that the user has since cleared is not loaded again.
    picked_up: BTreeSet<PathBuf>,
    /// Those that the user loaded, and that were this program's when they did.
    chosen: BTreeSet<PathBuf>,
}

impl Companions {
    /// Whether a build is known to write symbols in a file of their own.
    pub(crate) fn has_symbol_file(&self, debugger: &Debugger) -> bool {
        let is_separate = |path: &PathBuf| Some(path) != self.program.path.as_ref() && !is_description(path);
        debugger.loaded_files().iter().any(is_separate)
    }

    /// For a file that has just been loaded. Gives a warning if it should be the program's, and is not.
    pub(crate) fn note_loaded(&mut self, files: &dyn Files, path: &Path) -> Option<Message> {
        if self.program.is_described_by(files, path)? {
            self.chosen.insert(path.to_owned());
            return None;
        }
        // An application or a disc may well have other code, which the file is for.
        let program = self.program.path.as_ref().filter(|_| self.program.holder.is_none())?;
        Some(Message::Warning(format!(
            "the bytes in {} are not those of {}, so its addresses may be wrong; make them again together",
            shown(path),
            shown(leaf(program).as_ref())
        )))
    }

    /// A file that was never asked for must not hold up a reload by its absence.
    pub(crate) fn forget_missing(&mut self, debugger: &mut Debugger) {
        for path in self.picked_up.extract_if(.., |path| !path.exists()) {
            debugger.forget_symbol_file(&path);
        }
    }

    /// Loads the files that are new, drops those that are another build's, and says what it has done.
    pub(crate) fn pick_up(&mut self, debugger: &mut Debugger, files: &dyn Files) -> Vec<Message> {
        let mut messages = Vec::new();
        let own = self.program.as_own_symbols(files).map(Path::to_owned);
        // A source with no labels gives an empty file.
        let has_contents = |place: &PathBuf| place.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        let beside = self.program.places_for_symbols().into_iter().filter(has_contents);
        let mut candidates: Vec<PathBuf> = beside.chain(own.clone()).collect();
        candidates.sort_by_key(|path| is_description(path));

        let mut loaded = Vec::new();
        for path in &candidates {
            let is_own = Some(path) == own.as_ref();
            let is_fit = is_own || is_description(path) || self.is_fit(debugger, files, path, &mut messages);
            if !is_fit || self.picked_up.contains(path) {
                continue;
            }
            let load = if is_own && self.program.is_listing {
                Debugger::load_basic_listing
            } else if is_description(path) {
                Debugger::load_records
            } else {
                Debugger::load_symbols
            };
            match load(debugger, files, path) {
                Ok(()) => {
                    self.picked_up.insert(path.clone());
                    loaded.extend((!is_own).then(|| shown(leaf(path).as_ref())));
                }
                Err(error) => messages.push(Message::Warning(format!("{error}. The program runs without it"))),
            }
        }
        let is_stale = |path: &&PathBuf| self.program.is_described_by(files, path) == Some(false);
        for path in self.chosen.iter().filter(|path| !candidates.contains(path)).filter(is_stale) {
            let text = format!("{} is of another build, so its addresses may be wrong; make it again", shown(path));
            messages.push(Message::Warning(text));
        }
        if !loaded.is_empty() {
            messages.push(Message::Info(format!("using {} from beside the program", loaded.join(", "))));
        }
        messages
    }

    /// Whether a file may be used for this build. One that may not is dropped, and any doubt is told.
    fn is_fit(&mut self, debugger: &mut Debugger, files: &dyn Files, path: &Path, messages: &mut Vec<Message>) -> bool {
        let verdict = self.program.is_described_by(files, path);
        let is_old = || self.program.path.as_ref().is_some_and(|program| is_older_by_a_build(path, program));
        let name = shown(path);
        if verdict == Some(false) {
            debugger.forget_symbol_file(path);
            self.picked_up.remove(path);
            messages.push(Message::Warning(format!(
                "{name} is not used, because its bytes are not the program's; make it again with the program"
            )));
        } else if verdict.is_none() && is_old() {
            let text = format!("{name} is older than the program, so its addresses may be wrong; make it again");
            messages.push(Message::Warning(text));
        }
        verdict != Some(false)
    }
}
