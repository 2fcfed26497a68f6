//! The discs that files live on, each reached as a [`Volume`].

use std::fmt;

use serde::{Deserialize, Serialize};
use syracuse_machine::{FileRequest, Host, Reply, Request};
use syracuse_media::mount;
use syracuse_media::volume::{Entry, Storage, Volume, VolumeError};

use super::wildcard::same_name;
use crate::{Os, Result};

pub(super) type VolumeResult<T> = std::result::Result<T, VolumeError>;

/// ADFS numbers its floppy drives from 0 and its hard discs from here.
const FIRST_HARD_DISC: u8 = 4;
const ADFS_DRIVES: u8 = 8;
/// Roughly what FileSwitch and FileCore spend on a call that needs no disc access.
const CYCLES_PER_CALL: u32 = 1500;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum FilingSystem {
    #[default]
    Adfs,
    HostFs,
}

impl FilingSystem {
    const ALL: [Self; 2] = [Self::Adfs, Self::HostFs];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Adfs => "ADFS",
            Self::HostFs => "HostFS",
        }
    }

    pub(super) fn number(self) -> u32 {
        match self {
            Self::Adfs => 8,
            Self::HostFs => 0x99,
        }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|system| same_name(system.name(), name))
    }

    pub(super) fn numbered(number: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|system| system.number() == number)
    }

    /// The information word of OS_Args 254: the number, and "supports OS_FSControl 49 and later".
    pub(super) fn information(self) -> u32 {
        0x0892_0000 | self.number()
    }
}

/// A disc, and the drive (or HostFS volume number) where it was last seen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Disc {
    pub(super) system: FilingSystem,
    pub(super) drive: u8,
    pub(super) name: String,
}

impl fmt::Display for Disc {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // The result must parse back to this disc, so an awkward name gives way to the drive's number.
        let is_plain = |c: char| c > ' ' && !"\"#$%&*.:@\\^|<>,\x7F".contains(c) && u32::from(c) < 256;
        if self.name.chars().all(is_plain) && !self.name.chars().all(|c| c.is_ascii_digit()) {
            write!(f, "{}::{}", self.system.name(), self.name)
        } else {
            write!(f, "{}::{}", self.system.name(), self.drive)
        }
    }
}

impl Disc {
    pub(super) fn in_drive(os: &mut Os, system: FilingSystem, drive: u8) -> Result<Self> {
        let is_fitted = |index: u8| matches!(os.machine.config().hard_discs.get(usize::from(index)), Some(Some(_)));
        if system == FilingSystem::Adfs && !drive.checked_sub(FIRST_HARD_DISC).is_none_or(is_fitted) {
            return Err(system.error(0xAC, "Bad drive"));
        }
        let name = mounted(os, system, drive, |volume| Ok(volume.name()));
        Ok(Self { system, drive, name: name.map_err(|error| system.volume_error(error))? })
    }

    /// The disc that follows a `:`: a name or a drive's number. Of two with one name, `usual_drive`'s wins.
    pub(super) fn called(os: &mut Os, system: FilingSystem, name: &str, usual_drive: u8) -> Result<Self> {
        let number = name.parse().ok();
        if let (FilingSystem::Adfs, Some(drive)) = (system, number) {
            return Self::in_drive(os, system, drive);
        }
        let last = if system == FilingSystem::Adfs { ADFS_DRIVES - 1 } else { u8::MAX };
        for drive in std::iter::once(usual_drive).chain(0..=last) {
            match Self::in_drive(os, system, drive) {
                Ok(disc) if super::wildcard::matches(name, &disc.name) => return Ok(disc),
                Err(_) if system == FilingSystem::HostFs && drive != usual_drive => break,
                _ => {}
            }
        }
        match number {
            Some(drive) => Self::in_drive(os, system, drive),
            None => Err(system.error(0xD4, "Disc not found")),
        }
    }

    /// Works on the disc, having made sure that it has not been swapped for another.
    pub(super) fn with<T>(&self, os: &mut Os, work: impl FnOnce(&mut dyn Volume) -> VolumeResult<T>) -> Result<T> {
        os.charge(CYCLES_PER_CALL);
        super::draft::through(os, self, work)
    }

    /// The same, but with drafts as the files that they are, and in no time.
    pub(super) fn with_bare<T>(&self, os: &mut Os, work: impl FnOnce(&mut dyn Volume) -> VolumeResult<T>) -> Result<T> {
        let is_removable = self.system == FilingSystem::Adfs && self.drive < FIRST_HARD_DISC;
        let mut drive = self.drive;
        if is_removable {
            let holds_it = |&drive: &u8| Self::in_drive(os, self.system, drive).is_ok_and(|it| it.name == self.name);
            let found = std::iter::once(self.drive).chain(0..FIRST_HARD_DISC).find(holds_it);
            drive = found.ok_or_else(|| self.system.error(0xD5, format!("Disc not present - '{}'", self.name)))?;
        }
        mounted(os, self.system, drive, work).map_err(|error| self.system.volume_error(error))
    }
}

fn mounted<T>(
    os: &mut Os,
    system: FilingSystem,
    drive: u8,
    work: impl FnOnce(&mut dyn Volume) -> VolumeResult<T>,
) -> VolumeResult<T> {
    if system == FilingSystem::HostFs {
        return work(&mut HostVolume::open(os.host, drive)?);
    }
    match drive.checked_sub(FIRST_HARD_DISC) {
        None => work(&mut *mount(os.machine.board_mut().floppy_mut(drive).ok_or(VolumeError::NoDisc)?)?),
        Some(drive) => {
            let fitted = os.machine.config().hard_discs.get(usize::from(drive)).copied().flatten();
            let shape = fitted.ok_or(VolumeError::NoDisc)?;
            let size = [shape.cylinders, shape.heads, shape.sectors, shape.sector_size].map(u64::from).iter().product();
            work(&mut *mount(HardDisc { host: os.host, drive, size })?)
        }
    }
}

fn unexpected_reply() -> VolumeError {
    VolumeError::Other("the host gave the wrong kind of reply".into())
}

struct HardDisc<'a> {
    host: &'a mut dyn Host,
    drive: u8,
    size: u64,
}

impl Storage for HardDisc<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> VolumeResult<()> {
        match self.host.call(Request::ReadHardDisc { drive: self.drive, offset, length: buffer.len() as u32 })? {
            Reply::Data(data) if data.len() == buffer.len() => {
                buffer.copy_from_slice(&data);
                Ok(())
            }
            _ => Err(unexpected_reply()),
        }
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> VolumeResult<()> {
        self.host.call(Request::WriteHardDisc { drive: self.drive, offset, data }).map(drop)
    }
}

/// One of the host's volumes, through the machine's recordable door.
struct HostVolume<'a> {
    host: &'a mut dyn Host,
    volume: u8,
    name: String,
}

impl<'a> HostVolume<'a> {
    fn open(host: &'a mut dyn Host, volume: u8) -> VolumeResult<Self> {
        match host.call(Request::File { volume, request: FileRequest::Name })? {
            Reply::Name(name) => Ok(Self { host, volume, name }),
            _ => Err(unexpected_reply()),
        }
    }

    fn call(&mut self, request: FileRequest) -> VolumeResult<Reply> {
        self.host.call(Request::File { volume: self.volume, request })
    }
}

impl Volume for HostVolume<'_> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn entry(&mut self, path: &[String]) -> VolumeResult<Entry> {
        match self.call(FileRequest::Entry { path })? {
            Reply::Entry(entry) => Ok(entry),
            _ => Err(unexpected_reply()),
        }
    }

    fn list(&mut self, path: &[String]) -> VolumeResult<Vec<Entry>> {
        match self.call(FileRequest::List { path, start: 0, count: u32::MAX })? {
            Reply::Entries(entries) => Ok(entries),
            _ => Err(unexpected_reply()),
        }
    }

    fn read(&mut self, path: &[String], offset: u32, length: u32) -> VolumeResult<Vec<u8>> {
        match self.call(FileRequest::Read { path, offset, length })? {
            Reply::Data(data) => Ok(data),
            _ => Err(unexpected_reply()),
        }
    }

    fn write(&mut self, path: &[String], offset: u32, data: &[u8]) -> VolumeResult<()> {
        self.call(FileRequest::Write { path, offset, data }).map(drop)
    }

    fn save(&mut self, path: &[String], load: u32, exec: u32, data: &[u8]) -> VolumeResult<()> {
        self.call(FileRequest::Save { path, load, exec, data }).map(drop)
    }

    fn set_length(&mut self, path: &[String], length: u32) -> VolumeResult<()> {
        self.call(FileRequest::SetLength { path, length }).map(drop)
    }

    fn set_info(&mut self, path: &[String], load: u32, exec: u32, attributes: u8) -> VolumeResult<()> {
        self.call(FileRequest::SetInfo { path, load, exec, attributes }).map(drop)
    }

    fn create_directory(&mut self, path: &[String]) -> VolumeResult<()> {
        self.call(FileRequest::CreateDirectory { path }).map(drop)
    }

    fn remove(&mut self, path: &[String]) -> VolumeResult<()> {
        self.call(FileRequest::Remove { path }).map(drop)
    }

    fn rename(&mut self, from: &[String], to: &[String]) -> VolumeResult<()> {
        self.call(FileRequest::Rename { from, to }).map(drop)
    }

    fn space(&mut self) -> VolumeResult<(u64, u64)> {
        match self.call(FileRequest::Space)? {
            Reply::Space { free, total } => Ok((free, total)),
            _ => Err(unexpected_reply()),
        }
    }
}

/// Up to `count` of a directory's entries from the `start`th. A host is asked for just those, so that a program
/// which reads a large folder a few names at a time takes time in proportion.
pub(super) fn list_part(os: &mut Os, disc: &Disc, path: &[String], start: u32, count: u32) -> Result<Vec<Entry>> {
    if disc.system == FilingSystem::Adfs {
        let entries = disc.with(os, |volume| volume.list(path))?;
        return Ok(entries.into_iter().skip(start as usize).take(count as usize).collect());
    }
    match os.host.call(Request::File { volume: disc.drive, request: FileRequest::List { path, start, count } }) {
        Ok(Reply::Entries(entries)) => Ok(entries),
        other => Err(disc.system.volume_error(other.err().unwrap_or_else(unexpected_reply))),
    }
}
