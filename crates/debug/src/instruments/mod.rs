//! What follows a running machine without stopping it.

use syracuse_machine::{Limit, Machine, Stop, Stops};
use syracuse_timeline::{Position, Timeline};

use crate::error::Result;
use crate::inspect::Before;
use crate::recorders::{SoundFile, Trace};
use crate::symbols::Symbols;

#[derive(Default)]
pub struct Instruments {
    pub(crate) sound_file: Option<SoundFile>,
    pub(crate) trace: Option<Trace>,
}

/// A stretch that the machine has just run.
pub(crate) struct Piece<'a> {
    pub before: &'a Before,
    pub started: Position,
    pub stop: &'a Stop,
    /// The processor is at another instruction, or has come round to the same one.
    pub has_moved: bool,
    pub symbols: &'a Symbols,
    /// Takes lines to print.
    pub output: &'a mut Vec<String>,
}

impl Instruments {
    /// Adds what they must see to where the next piece is to end.
    pub(crate) fn prepare(&mut self, machine: &Machine, _stops: &mut Stops, limit: &mut Limit) {
        if self.trace.is_some() {
            limit.instructions = machine.instructions() + 1;
        }
    }

    pub(crate) fn observe(&mut self, timeline: &mut Timeline, piece: Piece) -> Result<()> {
        self.write_sound(timeline)?;
        let machine = timeline.machine();
        if let Some(trace) = &mut self.trace
            && machine.instructions() > piece.started.instructions
        {
            trace.write(piece.before, piece.started.time, machine, piece.symbols).inspect_err(|_| self.trace = None)?;
        }
        Ok(())
    }

    /// The machine has gone back in time, or has been swapped for another.
    pub(crate) fn jumped(&mut self, _machine: &Machine) {}

    /// Completes the sound file and the trace, where they are being made.
    pub(crate) fn finish(&mut self, timeline: &mut Timeline) -> Result<()> {
        let sound = self.stop_sound_file(timeline);
        let trace = self.stop_trace();
        sound.and(trace)
    }

    /// Adds the latest sound to the sound file, which ends if it can take no more.
    fn write_sound(&mut self, timeline: &mut Timeline) -> Result<()> {
        let Some(file) = &mut self.sound_file else { return Ok(()) };
        file.write(&timeline.take_captured_audio()).inspect_err(|_| {
            self.sound_file = None;
            timeline.set_capturing(false);
        })
    }

    pub(crate) fn stop_sound_file(&mut self, timeline: &mut Timeline) -> Result<()> {
        self.write_sound(timeline)?;
        timeline.set_capturing(false);
        self.sound_file.take().map_or(Ok(()), SoundFile::finish)
    }

    pub(crate) fn stop_trace(&mut self) -> Result<()> {
        self.trace.take().map_or(Ok(()), Trace::finish)
    }
}
