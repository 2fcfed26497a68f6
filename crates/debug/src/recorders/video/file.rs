//! The video that the `record` command makes: every frame of the run, in the machine's own time.

use std::path::{Path, PathBuf};

use syracuse_machine::{Limit, Machine, Time};

use super::writer::VideoWriter;
use crate::error::{Error, Result, refuse};
use crate::files::{self, Files, Output, Stream};

pub(crate) struct VideoFile {
    pub path: PathBuf,
    writer: VideoWriter<Box<dyn Stream>>,
    /// How long the machine has run forwards, so that going back makes a cut.
    length: Time,
    /// The machine's count of frames as the present piece began.
    frames_before: u64,
}

impl VideoFile {
    pub(crate) fn create(path: &Path, files: &dyn Files, machine: &Machine, border: bool) -> Result<Self> {
        let file = files::create(files, path, Output::Video)?;
        let writer = VideoWriter::new(file, machine.frame(), border).map_err(|cause| Error::writing(path, cause))?;
        Ok(Self { path: path.to_owned(), writer, length: Time::ZERO, frames_before: machine.frames() })
    }

    /// Ends the next piece with its frame.
    pub(crate) fn prepare(&mut self, machine: &Machine, limit: &mut Limit) {
        self.frames_before = machine.frames();
        limit.frames = limit.frames.min(machine.frames() + 1);
    }

    /// Takes the piece that began at `started`.
    pub(crate) fn follow(&mut self, machine: &Machine, started: Time, samples: &[[i16; 2]]) -> Result<()> {
        self.writer.add_sound(samples);
        if machine.now() == started {
            return Ok(());
        }
        self.length += machine.now() - started;
        if machine.frames() > self.frames_before {
            self.writer.add_frame(machine.frame(), self.length).map_err(|cause| Error::writing(&self.path, cause))?;
        }
        if self.writer.is_full() {
            refuse!("{} is full at 2 GB: record to another file", self.path.display());
        }
        Ok(())
    }

    /// A video that is shorter than a frame shows the one before it.
    pub(crate) fn finish(mut self, machine: &Machine) -> Result<()> {
        const SHORTEST: Time = Time::from_millis(20);
        let first = if self.writer.has_frames() { Ok(()) } else { self.writer.add_frame(machine.frame(), SHORTEST) };
        first.and_then(|()| self.writer.finish(self.length)).map_err(|cause| Error::writing(&self.path, cause))
    }
}
