//! What a module provides in order to be a filing system.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use syracuse_machine::FileEvent;
use syracuse_media::volume::{Entry, Storage, Volume, VolumeError};
use syracuse_riscos::error;

use super::disc::{Disc, VolumeResult};
use super::errors;
use super::wildcard::same_name;
use crate::files::guest::flag;
use crate::{Error, Os, Result};

/// How a filing system's discs are found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drives {
    /// Any of them may be empty, and a number always means a drive. A disc in one of the first `removable` may be
    /// taken out, or moved to another of those.
    Numbered { count: u8, removable: u8 },
    /// They run from 0 with no gap, and a name comes before a number.
    Listed,
    /// There are none. A disc has only its name, which may be empty.
    None,
}

/// OS_FSControl's calls about a whole disc. Those with a result give what comes back in R2.
#[derive(Clone)]
pub enum DiscCall {
    ReadDefects { buffer: u32, size: u32 },
    AddDefect(u32),
    ReadUsedSpace { buffer: u32, size: u32 },
    ReadBootOption,
    WriteBootOption(u32),
    Name(String),
    Stamp(u32),
    ObjectAt { offset: u32, buffer: u32, size: u32 },
}

impl Drives {
    pub(crate) fn last(self) -> u8 {
        match self {
            Self::Numbered { count, .. } => count.saturating_sub(1),
            Self::Listed => u8::MAX,
            Self::None => 0,
        }
    }

    pub(crate) fn removable(self) -> u8 {
        match self {
            Self::Numbered { removable, .. } => removable,
            Self::Listed | Self::None => 0,
        }
    }
}

/// A module offers one with `calls.provide::<&dyn FilingSystem>`, and keeps any state that it needs as its own.
pub trait FilingSystem: Sync {
    /// Most have just one.
    fn ids(&self, os: &Os) -> Vec<SystemId>;

    fn drives(&self) -> Drives;

    /// Whether the drive exists, with or without a disc.
    fn has_drive(&self, _os: &Os, _system: &SystemId, _drive: u8) -> bool {
        true
    }

    /// The information word of OS_Args 254. The usual one is FileCore's.
    fn information(&self, _os: &Os, system: &SystemId) -> u32 {
        0x0892_0000 | system.number()
    }

    /// With [`Drives::None`]: the disc that a name and a special field, either of which may be empty, stand for.
    fn canonical(&self, _os: &mut Os, disc: Disc) -> Result<Disc> {
        Ok(disc)
    }

    /// The files in the disc's drive, whatever their disc is now called.
    fn mount<'a>(&self, os: &'a mut Os, disc: &Disc) -> VolumeResult<Box<dyn Volume + 'a>>;

    /// The same drive as sectors, if FileCore's format is what it uses.
    fn storage<'a>(&self, _os: &'a mut Os, disc: &Disc) -> VolumeResult<Box<dyn Storage + 'a>> {
        Err(errors::carried(errors::bad_operation(disc.system.name())))
    }

    fn disc_call(&self, _os: &mut Os, disc: &Disc, call: DiscCall) -> Result<u32> {
        match call {
            DiscCall::ReadBootOption | DiscCall::WriteBootOption(_) | DiscCall::Stamp(_) => Ok(0),
            _ => Err(errors::bad_operation(disc.system.name())),
        }
    }

    /// What OS_FSControl 21 gives as its own handle for a file.
    fn own_handle(&self, _os: &Os, _path: &[String]) -> Option<u32> {
        None
    }

    /// The base and the private word of the guest module behind it, if there is one.
    fn module(&self, _os: &Os, _system: &SystemId) -> Option<[u32; 2]> {
        None
    }

    /// Otherwise, the title of the built-in module that is, then that of its secondary module if it has one.
    fn module_titles(&self) -> &[&str] {
        &[]
    }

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

    pub fn owned(number: u8, name: String) -> Self {
        Self { number, name: Cow::Owned(name) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn number(&self) -> u32 {
        self.number.into()
    }

    pub(crate) fn named(os: &Os, name: &str) -> Option<Self> {
        all_systems(os).flat_map(|system| system.ids(os)).find(|system| same_name(system.name(), name))
    }

    pub(crate) fn numbered(os: &Os, number: u32) -> Option<Self> {
        all_systems(os).flat_map(|system| system.ids(os)).find(|system| system.number() == number)
    }

    pub fn driver(&self, os: &Os) -> Result<&'static dyn FilingSystem> {
        all_systems(os)
            .find(|system| system.ids(os).iter().any(|id| id.number == self.number))
            .ok_or_else(|| errors::no_such_system(&self.name))
    }

    pub(crate) fn information(&self, os: &Os) -> u32 {
        self.driver(os).map_or(0, |driver| driver.information(os, self))
    }

    pub(crate) fn is_file_core(&self, os: &Os) -> bool {
        self.driver(os).is_ok_and(|driver| matches!(driver.drives(), Drives::Numbered { .. }))
    }

    pub(crate) fn check_writable(&self, os: &Os) -> Result {
        if self.information(os) & flag::READ_ONLY == 0 { Ok(()) } else { Err(errors::read_only(&self.name)) }
    }

    pub fn bad_drive(&self) -> Error {
        self.error(error::BAD_DRIVE, "Bad drive")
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
        if let Some(error) = errors::unpacked(&error) {
            return error;
        }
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
