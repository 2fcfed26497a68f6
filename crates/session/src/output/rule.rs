//! Who may write under what name, and over what.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::Path;

use syracuse_debug::Output;

use super::format::Format;
use crate::report::cause;
use crate::states::read_state;
use crate::store::Lock;

const SMALLEST_ROM: usize = 64 << 10;

/// Something that writes a file, named after what it writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writer {
    Dump,
    Screenshot,
    Sound,
    Video,
    Log,
    Trace,
    Profile,
    State,
    Recording,
    /// The printer or the serial port, which adds to its file.
    Port,
    Code,
    Symbols,
    Listing,
    Disc,
    Archive,
    /// A file out of a disc or an archive, which may be anything.
    Extracted,
}

impl From<Output> for Writer {
    fn from(output: Output) -> Self {
        match output {
            Output::Dump => Self::Dump,
            Output::Screenshot => Self::Screenshot,
            Output::Sound => Self::Sound,
            Output::Video => Self::Video,
            Output::Log => Self::Log,
            Output::Trace => Self::Trace,
            Output::Profile => Self::Profile,
            Output::Recording => Self::Recording,
        }
    }
}

impl Writer {
    pub(super) fn refusal(self, reason: impl std::fmt::Display) -> io::Error {
        io::Error::other(format!("{reason}, so it is not replaced; {}", self.way_round()))
    }

    /// The user does not choose an extracted file's name.
    pub(super) fn way_round(self) -> &'static str {
        if self == Self::Extracted { "choose another folder" } else { "choose another name" }
    }

    /// None for those that write raw bytes, with no signature to know them by.
    fn format(self) -> Option<Format> {
        match self {
            Self::Screenshot => Some(Format::Png),
            Self::Sound => Some(Format::Wav),
            Self::Video => Some(Format::Avi),
            Self::Log => Some(Format::Log),
            Self::Trace => Some(Format::Trace),
            Self::Profile => Some(Format::Profile),
            Self::State | Self::Recording => Some(Format::State),
            Self::Symbols => Some(Format::Symbols),
            Self::Listing => Some(Format::Listing),
            Self::Disc => Some(Format::Disc),
            Self::Archive => Some(Format::Archive),
            Self::Dump | Self::Port | Self::Code | Self::Extracted => None,
        }
    }

    /// A state is read whole as it is opened, and saving over it is how a player goes on.
    pub(super) fn may_replace_what_is_open(self) -> bool {
        matches!(self, Self::State | Self::Recording)
    }

    /// Refuses a name whose extension says another format.
    pub(super) fn check_name(self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let named = Format::of_name(path);
        let fits = match (named, self) {
            (Format::Unknown, _) | (_, Self::Extracted) | (Format::Rom, Self::Code) => true,
            (Format::Markup, Self::Port) => true,
            (Format::Text, _) => self.format().is_none_or(Format::is_text),
            (Format::Rom, Self::Dump) => bytes.len() >= SMALLEST_ROM && bytes.len().is_power_of_two(),
            // Memory may hold a file of any format.
            (_, Self::Dump | Self::Code) => Format::of_contents(Cursor::new(bytes))? == named,
            _ => self.format() == Some(named),
        };
        if fits {
            return Ok(());
        }
        let remedy = match self {
            Self::Screenshot => "end it with .png",
            Self::Sound | Self::Video => "end it with .wav for sound, or .avi for video",
            Self::State => "end it with .systate",
            Self::Recording => "end it with .syrec",
            Self::Dump | Self::Code => "end it with .bin",
            Self::Disc | Self::Archive => "end it with .adf, .hdf or .zip",
            _ => "end it with .txt",
        };
        Err(io::Error::other(format!("that is the name of {}; {remedy}", named.description())))
    }

    /// Refuses a file that is read-only, locked, or not of this writer's own kind.
    pub(super) fn check_existing(self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let file = File::options().read(true).write(true).open(path).map_err(|error| match error.kind() {
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => self.refusal("it is read-only"),
            _ => self.refusal(cause(&error)),
        })?;
        let metadata = file.metadata()?;
        // A privileged user can open anything.
        if metadata.permissions().readonly() {
            return Err(self.refusal("it is read-only"));
        }
        if Lock::take(&file).is_err() {
            return Err(self.refusal("it is in use by a running Syracuse or another program"));
        }

        let is_as_long = metadata.len() == bytes.len() as u64;
        if metadata.len() == 0 || (is_as_long && holds(&file, bytes)?) {
            return Ok(());
        }
        let found = match (Format::of_contents(BufReader::new(&file))?, Format::of_name(path)) {
            // A disc with no catalogue, or someone's own ROM, has only its name to go by.
            (Format::Unknown | Format::Doubtful, named @ (Format::Disc | Format::Archive)) => named,
            (Format::Unknown, Format::Rom) if self != Self::Code => Format::Rom,
            (found, _) => found,
        };
        if found == Format::State && self.format() == Some(found) {
            return self.check_existing_state(path);
        }
        if self.may_replace(found, bytes, is_as_long)? {
            Ok(())
        } else {
            Err(self.refusal(format_args!("it is {}", found.description())))
        }
    }

    fn may_replace(self, found: Format, bytes: &[u8], is_as_long: bool) -> io::Result<bool> {
        let new_format = || Format::of_contents(Cursor::new(bytes));
        Ok(match self {
            // These have no signature, so what is nothing else is taken for an earlier run's. Raw bytes may also
            // look like text or a blank disc by chance: then it is their length that tells.
            Self::Dump | Self::Code => match found {
                Format::Unknown => true,
                Format::Doubtful | Format::Text => is_as_long,
                _ => false,
            },
            Self::Port => matches!(found, Format::Unknown | Format::Text),
            Self::Extracted => match found {
                Format::Disc | Format::Archive | Format::Rom | Format::State | Format::SavedChanges => {
                    new_format()? == found
                }
                // It may be an image or an archive that is damaged, and could yet be mended.
                Format::Doubtful => matches!(new_format()?, Format::Doubtful | Format::Disc | Format::Archive),
                _ => true,
            },
            _ => self.format() == Some(found),
        })
    }

    /// States and recordings start alike, and neither replaces the other. One that cannot be read may be either.
    fn check_existing_state(self, path: &Path) -> io::Result<()> {
        match read_state(path).map(|state| state.is_recording()) {
            Ok(true) if self == Self::State => Err(self.refusal("it is a recording")),
            Ok(false) if self == Self::Recording => Err(self.refusal("it is a save state")),
            _ => Ok(()),
        }
    }
}

/// Writing the same bytes again loses nothing, whatever they are.
fn holds(mut file: &File, bytes: &[u8]) -> io::Result<bool> {
    let mut held = Vec::with_capacity(bytes.len());
    file.rewind()?;
    file.read_to_end(&mut held)?;
    Ok(held == bytes)
}
