//! The logs of SWIs and of files. Each line is the time, `swi` or `file`, and what happened.

mod arguments;
mod calls;
mod file_calls;
mod file_lines;
mod filter;
mod guest_text;
mod signatures;
mod system;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use syracuse_machine::{Machine, Stops, Time};

use self::calls::{Call, Event, OpenCalls};
use self::file_lines::FileLines;
pub(crate) use self::filter::SwiFilter;
use super::piece::Piece;
use crate::error::{Error, Result};
use crate::files::{self, Buffered, Files, Output};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LogKind {
    Swis,
    Files,
}

/// Where one kind of line goes: to a file, or else to the console.
struct Route {
    kind: LogKind,
    path: Option<PathBuf>,
}

#[derive(Default)]
pub(crate) struct CallLog {
    /// One for each log that is on.
    routes: Vec<Route>,
    /// Both logs may go to one.
    files: Vec<(PathBuf, Buffered)>,
    filter: SwiFilter,
    calls: OpenCalls,
    file_lines: FileLines,
}

impl CallLog {
    fn is_on(&self, kind: LogKind) -> bool {
        self.routes.iter().any(|route| route.kind == kind)
    }

    /// Starts a log, or changes it. A file that is being written already is added to.
    pub(crate) fn start(
        &mut self,
        kind: LogKind,
        filter: SwiFilter,
        path: Option<&Path>,
        files: &dyn Files,
    ) -> Result<()> {
        if let Some(path) = path.filter(|path| self.files.iter().all(|(open, _)| open != path)) {
            self.files.push((path.to_owned(), BufWriter::new(files::create(files, path, Output::Log)?)));
        }
        self.routes.retain(|route| route.kind != kind);
        self.routes.push(Route { kind, path: path.map(Path::to_owned) });
        if kind == LogKind::Swis {
            self.filter = filter;
        }
        self.close_unused_files()
    }

    /// Stops one log, or both.
    pub(crate) fn stop(&mut self, only: Option<LogKind>, console: &mut Vec<String>) -> Result<()> {
        let mut written = Ok(());
        if only != Some(LogKind::Swis) {
            let lines = std::mem::take(&mut self.file_lines).finish();
            written = lines.iter().try_for_each(|(time, text)| self.write(LogKind::Files, *time, text, console));
        }
        self.routes.retain(|route| only.is_some_and(|only| only != route.kind));
        if self.routes.is_empty() {
            self.calls = OpenCalls::default();
        }
        written.and(self.close_unused_files())
    }

    fn close_unused_files(&mut self) -> Result<()> {
        let is_used = |path: &PathBuf| self.routes.iter().any(|route| route.path.as_ref() == Some(path));
        let unused: Vec<_> = self.files.extract_if(.., |(path, _)| !is_used(path)).collect();
        unused.into_iter().try_for_each(|(path, mut file)| file.flush().map_err(|cause| Error::writing(&path, cause)))
    }

    pub(super) fn prepare(&mut self, machine: &Machine, stops: &mut Stops) {
        if !self.routes.is_empty() {
            self.calls.prepare(machine, stops);
            stops.file_uses = self.is_on(LogKind::Files);
        }
    }

    pub(super) fn jumped(&mut self, is_another_run: bool) {
        self.calls.forget();
        self.file_lines.jumped(is_another_run);
    }

    pub(super) fn observe(&mut self, machine: &Machine, piece: &mut Piece) -> Result<()> {
        if self.routes.is_empty() {
            return Ok(());
        }
        let logs_swis = self.is_on(LogKind::Swis);
        let logs_files = self.is_on(LogKind::Files);
        let is_shown = |call: &Call| logs_swis && self.filter.passes(call);
        let choose = |call: Call| {
            let is_wanted = is_shown(&call) || (logs_files && file_calls::is_filing_call(&call));
            is_wanted.then(|| file_calls::with_file_name(call, machine))
        };
        let events = self.calls.observe(machine, piece, choose);

        let mut lines = Vec::new();
        if logs_files {
            machine.file_uses().iter().for_each(|file_use| self.file_lines.add_use(file_use, machine.now()));
        }
        for event in &events {
            if logs_files {
                file_calls::follow(event, machine, &mut self.file_lines);
            }
            lines.extend(self.file_lines.take().into_iter().map(|(time, text)| (LogKind::Files, time, text)));
            if is_shown(event.call()) {
                lines.extend(swi_line(event, machine, piece).map(|text| (LogKind::Swis, machine.now(), text)));
            }
        }
        lines.extend(self.file_lines.take().into_iter().map(|(time, text)| (LogKind::Files, time, text)));
        lines.iter().try_for_each(|(kind, time, text)| self.write(*kind, *time, text, piece.output))
    }

    /// A log whose file can take no more ends.
    fn write(&mut self, kind: LogKind, time: Time, text: &str, console: &mut Vec<String>) -> Result<()> {
        let Some(route) = self.routes.iter().find(|route| route.kind == kind) else { return Ok(()) };
        let line = format!("{:.6} {} {text}", time.as_secs_f64(), if kind == LogKind::Swis { "swi" } else { "file" });
        let Some(index) = self.files.iter().position(|(path, _)| Some(path) == route.path.as_ref()) else {
            console.push(line);
            return Ok(());
        };
        writeln!(self.files[index].1, "{line}").map_err(|cause| {
            let (path, _) = self.files.remove(index);
            self.routes.retain(|route| route.path.as_ref() != Some(&path));
            Error::writing(&path, cause)
        })
    }
}

/// A return that has no results has no line.
fn swi_line(event: &Event, machine: &Machine, piece: &Piece) -> Option<String> {
    let name = event.call().name();
    match event {
        Event::Made(call) => {
            let caller = piece.symbols.place(call.site);
            Some(format!("{name}{} from {caller}", arguments::describe_arguments(call, machine)))
        }
        Event::Returned(call) => Some(arguments::describe_results(call, machine))
            .filter(|results| !results.is_empty())
            .map(|results| format!("{name} returns{results}")),
        Event::Failed(_, error) => Some(format!("{name} fails with {error}")),
    }
}
