//! Assembling the program that an editor launches by its source.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use syracuse_debug::adapter::{Build, BuildReport, Diagnostic};

use crate::asm::{self, Failure};

const SOURCE_EXTENSIONS: [&str; 4] = ["s", "asm", "arm", "aasm"];
const LOOK_EVERY: Duration = Duration::from_millis(50);

/// A file's time and length, if it is there.
type Stamp = Option<(SystemTime, u64)>;

pub(super) struct Assembly {
    source: PathBuf,
    output: PathBuf,
    /// Every file that has been part of the program, as it was at the last build.
    inputs: Vec<(PathBuf, Stamp)>,
    /// Those at the last look. An editor may be in the middle of saving, so a change counts once it has stayed.
    last_seen: Vec<Stamp>,
    last_look: Instant,
}

/// By its extension, or by RISC OS's custom of a folder called `s`.
pub(super) fn is_source(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.strip_suffix(",fff").unwrap_or(&name);
    let is_marked = match name.rsplit_once('.') {
        Some((_, extension)) => SOURCE_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension)),
        None => !name.contains(',') && path.parent().is_some_and(|folder| folder.ends_with("s")),
    };
    is_marked && path.is_file()
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn diagnostic(error: &syracuse_asm::Error, text: &dyn std::fmt::Display) -> Diagnostic {
    let place = (error.line > 0).then(|| (PathBuf::from(&error.file), error.line, error.column));
    Diagnostic { text: text.to_string(), place }
}

impl Assembly {
    pub(super) fn new(source: PathBuf, output: PathBuf) -> Self {
        let inputs = vec![(source.clone(), None)];
        Self { source, output, inputs, last_seen: Vec::new(), last_look: Instant::now() }
    }

    fn note_input(&mut self, path: PathBuf) {
        if self.inputs.iter().all(|(known, _)| *known != path) {
            let stamp = stamp(&path);
            self.inputs.push((path, stamp));
        }
    }
}

impl Build for Assembly {
    fn build(&mut self) -> BuildReport {
        self.inputs.iter_mut().for_each(|(path, then)| *then = stamp(path));
        match asm::build(&self.source, &self.output) {
            Ok(program) => {
                program.inputs.into_iter().for_each(|path| self.note_input(path));
                let diagnostics = program.warnings.iter().map(|warning| diagnostic(&warning.0, warning)).collect();
                BuildReport { has_succeeded: true, diagnostics }
            }
            Err(Failure::Source(errors)) => {
                errors.0.iter().for_each(|error| self.note_input(error.file.clone().into()));
                let diagnostics = errors.0.iter().map(|error| diagnostic(error, error)).collect();
                BuildReport { has_succeeded: false, diagnostics }
            }
            Err(Failure::Other(text)) => {
                BuildReport { has_succeeded: false, diagnostics: vec![Diagnostic { text, place: None }] }
            }
        }
    }

    fn is_stale(&mut self) -> bool {
        if self.last_look.elapsed() < LOOK_EVERY {
            return false;
        }
        self.last_look = Instant::now();
        let now: Vec<Stamp> = self.inputs.iter().map(|(path, _)| stamp(path)).collect();
        let has_changed = self.inputs.iter().zip(&now).any(|((_, then), now)| then != now);
        std::mem::replace(&mut self.last_seen, now) == self.last_seen && has_changed
    }
}
