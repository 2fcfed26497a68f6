//! What a module provides in order to be a filing system.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use syracuse_machine::{FileEvent, Machine};
use syracuse_media::volume::{Entry, Volume, VolumeError};
use syracuse_riscos::error;

use super::disc::VolumeResult;
use super::errors;
use super::wildcard::same_name;
use crate::{Error, Os, Result};

/// How a filing system's discs are found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drives {
    /// Any of them may be empty, and a number always means a drive. A disc in one of the first `removable` may be
    /// taken out, or moved to another of those.
    Numbered { count: u8, removable: u8 },
    /// They run from 0 with no gap, and a name comes before a number.
    Listed,
}

impl Drives {
    pub(crate) fn last(self) -> u8 {
        match self {
            Self::Numbered { count, .. } => count.saturating_sub(1),
            Self::Listed => u8::MAX,
        }
    }

    pub(crate) fn removable(self) -> u8 {
        match self {
            Self::Numbered { removable, .. } => removable,
            Self::Listed => 0,
        }
    }
}

/// A module offers one with `calls.provide::<&dyn FilingSystem>`, and keeps any state that it needs as its own.
pub trait FilingSystem: Sync {
    fn id(&self) -> SystemId;

    fn drives(&self) -> Drives;

    /// Whether the drive exists, with or without a disc.
    fn has_drive(&self, _machine: &Machine, _drive: u8) -> bool {
        true
    }

    fn mount<'a>(&self, os: &'a mut Os, drive: u8) -> VolumeResult<Box<dyn Volume + 'a>>;

    /// The drives that a reset may make current, each with its rank among those of all systems. The lowest that has a
    /// disc is taken.
    fn start_drives(&self) -> &[(u8, u8)] {
        &[]
    }

    /// A name that is longer stands for its first so many characters.
    fn longest_name(&self) -> usize {
        usize::MAX
    }

    /// Whether a file that is written afresh must go under a spare name, for the old one to outlast a sudden end.
    fn needs_drafts(&self) -> bool {
        false
    }

    /// For a system that can read part of a directory more cheaply than all of it.
    fn list_part(
        &self,
        _os: &mut Os,
        _drive: u8,
        _path: &[String],
        _start: u32,
        _count: u32,
    ) -> Option<VolumeResult<Vec<Entry>>> {
        None
    }

    /// Hears what programs are doing with its files.
    fn notify(&self, _os: &mut Os, _drive: u8, _event: FileEvent<'_>) {}

    /// What to run at a reset, if this is the configured system and booting is on.
    fn boot_command(&self, _os: &mut Os) -> Option<String> {
        None
    }
}

/// A filing system as programs and saved states name it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SystemId {
    number: u8,
    name: Cow<'static, str>,
}

pub fn all_systems(os: &Os) -> impl Iterator<Item = &'static dyn FilingSystem> + use<> {
    os.registry.provided::<&dyn FilingSystem>().copied()
}

impl SystemId {
    pub const fn new(number: u8, name: &'static str) -> Self {
        Self { number, name: Cow::Borrowed(name) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn number(&self) -> u32 {
        self.number.into()
    }

    pub(crate) fn named(os: &Os, name: &str) -> Option<Self> {
        all_systems(os).map(FilingSystem::id).find(|system| same_name(system.name(), name))
    }

    pub(crate) fn numbered(os: &Os, number: u32) -> Option<Self> {
        all_systems(os).map(FilingSystem::id).find(|system| system.number() == number)
    }

    pub(crate) fn driver(&self, os: &Os) -> Result<&'static dyn FilingSystem> {
        all_systems(os)
            .find(|system| system.id().number == self.number)
            .ok_or_else(|| errors::no_such_system(&self.name))
    }

    /// The information word of OS_Args 254: the number, and "supports OS_FSControl 49 and later".
    pub(crate) fn information(&self) -> u32 {
        0x0892_0000 | self.number()
    }

    /// An error of this filing system's own, which carries its number.
    pub fn error(&self, number: u32, message: impl Into<String>) -> Error {
        Error::new(error::of_filing_system(self.number, number), message)
    }

    pub fn access_violation(&self) -> Error {
        self.error(error::ACCESS_VIOLATION, "Access violation")
    }

    pub fn file_open(&self) -> Error {
        self.error(error::FILE_OPEN, "File open")
    }

    pub fn volume_error(&self, error: VolumeError) -> Error {
        match error {
            VolumeError::NotFound => self.error(error::NOT_FOUND, "Not found"),
            VolumeError::AlreadyExists => self.error(error::ALREADY_EXISTS, "Already exists"),
            VolumeError::IsDirectory => self.error(error::TYPES_DO_NOT_MATCH, "Types don't match"),
            VolumeError::DirectoryNotEmpty => self.error(error::DIRECTORY_NOT_EMPTY, "Directory not empty"),
            VolumeError::DirectoryFull => self.error(error::DIRECTORY_FULL, "Directory full"),
            VolumeError::BadName => self.error(error::BAD_FILE_NAME, "Bad name"),
            VolumeError::Locked => self.error(error::LOCKED, "Locked"),
            VolumeError::ReadOnly => self.error(error::PROTECTED_DISC, "Protected disc"),
            VolumeError::DiscFull => self.error(error::DISC_FULL, "Disc full"),
            VolumeError::NoDisc => self.error(error::DRIVE_EMPTY, "Drive empty"),
            other => self.error(error::DISC_ERROR, format!("Disc error: {other}")),
        }
    }
}
