//! What follows a running machine without stopping it, and what a script has named or found.

mod call_log;
mod mark;
mod names;
mod piece;
mod recording;
mod search;
mod stopwatch;
mod tracer;
mod values;
mod variables;

use syracuse_machine::{Limit, Machine, Stops, Time};
use syracuse_timeline::Timeline;

pub(crate) use self::call_log::{CallLog, LogKind, SwiFilter};
pub(crate) use self::mark::Mark;
pub(crate) use self::piece::Piece;
pub(crate) use self::search::Comparison;
pub use self::search::{Candidate, MemorySearch};
pub use self::stopwatch::{Figures, Lap, Stopwatch};
pub(crate) use self::tracer::{TraceFilter, TracedCode, Tracer};
pub(crate) use self::values::refuse_if_frozen;
pub use self::values::{ValueKind, Width};
use self::variables::Variables;
pub use self::variables::check_own_name;
pub(crate) use self::variables::check_spelling;
use crate::error::Result;
use crate::recorders::{SoundFile, VideoFile};
use crate::symbols::Symbols;

#[derive(Default)]
pub struct Instruments {
    pub(crate) variables: Variables,
    pub(crate) stopwatches: Vec<Stopwatch>,
    pub(crate) search: Option<MemorySearch>,
    pub(crate) call_log: CallLog,
    pub(crate) tracer: Option<Tracer>,
    pub(crate) sound_file: Option<SoundFile>,
    pub(crate) video_file: Option<VideoFile>,
    /// Of the symbols that the addresses here were worked out from.
    symbols_revision: u64,
    doubt: std::cell::Cell<Option<String>>,
}

impl Instruments {
    pub fn stopwatches(&self) -> &[Stopwatch] {
        &self.stopwatches
    }

    pub fn search(&self) -> Option<&MemorySearch> {
        self.search.as_ref()
    }

    /// Moves the stopwatches and the trace to where their labels now are.
    pub(crate) fn follow_symbols(&mut self, symbols: &Symbols, revision: u64, machine: &Machine) {
        if std::mem::replace(&mut self.symbols_revision, revision) == revision {
            return;
        }
        for stopwatch in &mut self.stopwatches {
            let mut has_moved = false;
            stopwatch.marks.iter_mut().for_each(|mark| has_moved |= mark.follow_symbols(symbols, machine));
            if has_moved {
                stopwatch.reset(machine);
            }
        }
        if let Some(tracer) = &mut self.tracer {
            tracer.follow_symbols(symbols, machine);
        }
    }

    /// Adds what they must see to where the next piece is to end.
    pub(crate) fn prepare(&mut self, machine: &Machine, stops: &mut Stops, limit: &mut Limit) {
        stops.breakpoints.extend(self.stopwatches.iter().flat_map(Stopwatch::addresses));
        self.call_log.prepare(machine, stops);
        if let Some(tracer) = &mut self.tracer {
            tracer.prepare(machine, stops, limit);
        }
        if let Some(video_file) = &mut self.video_file {
            video_file.prepare(machine, limit);
        }
    }

    /// An instrument whose file cannot be written ends, and the others still see the piece.
    pub(crate) fn observe(&mut self, timeline: &mut Timeline, mut piece: Piece) -> Result<()> {
        let recorded = self.record(timeline, piece.started.time);
        let machine = timeline.machine();
        for stopwatch in self.stopwatches.iter_mut().filter(|_| piece.has_moved) {
            stopwatch.arrive(machine);
            stopwatch.settle(timeline.oldest().map_or(Time::NEVER, |oldest| oldest.time));
        }
        let logged = self.call_log.observe(machine, &mut piece);
        let traced = self.tracer.as_mut().map_or(Ok(()), |tracer| tracer.observe(machine, &piece));
        if traced.is_err() {
            self.tracer = None;
        }
        recorded.and(logged).and(traced)
    }

    /// The machine has gone back in time, or has been swapped for another.
    pub(crate) fn follow_jump(&mut self, timeline: &Timeline) {
        let machine = timeline.machine();
        let is_another_run = timeline.oldest().is_none();
        for stopwatch in &mut self.stopwatches {
            if is_another_run { stopwatch.reset(machine) } else { stopwatch.go_back(machine) }
        }
        self.call_log.jumped(is_another_run);
        if let Some(tracer) = &mut self.tracer {
            tracer.jumped();
        }
    }

    /// Completes the files that are being made.
    pub(crate) fn finish(&mut self, timeline: &mut Timeline) -> Result<()> {
        let recordings = self.stop_recordings(timeline);
        let trace = self.stop_trace();
        let logs = self.call_log.stop(None, &mut Vec::new());
        recordings.and(trace).and(logs)
    }

    pub(crate) fn stop_trace(&mut self) -> Result<()> {
        self.tracer.take().map_or(Ok(()), Tracer::finish)
    }
}
