//! The machine's sound, as a WAV file.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use syracuse_machine::AUDIO_RATE;

use crate::error::{Error, Result};
use crate::files::{self, Buffered, Files, Output};

/// A WAV file being written.
pub(crate) struct SoundFile {
    pub path: PathBuf,
    writer: hound::WavWriter<Buffered>,
}

impl SoundFile {
    pub(crate) fn create(path: &Path, files: &dyn Files) -> Result<Self> {
        let format = hound::WavSpec {
            channels: 2,
            sample_rate: AUDIO_RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let file = BufWriter::new(files::create(files, path, Output::Sound)?);
        let writer = hound::WavWriter::new(file, format).map_err(|cause| Error::writing(path, cause))?;
        Ok(Self { path: path.to_owned(), writer })
    }

    pub(crate) fn write(&mut self, samples: &[[i16; 2]]) -> Result<()> {
        // The format counts its bytes in 32 bits.
        if self.writer.len() as usize + 2 * samples.len() > (1 << 31) - 64 {
            return Err(Error::refused(format_args!(
                "{} is full at 4 GB: record to another file",
                self.path.display()
            )));
        }
        let written = samples.as_flattened().iter().try_for_each(|sample| self.writer.write_sample(*sample));
        written.map_err(|cause| Error::writing(&self.path, cause))
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.writer.finalize().map_err(|cause| Error::writing(&self.path, cause))
    }
}
