//! The discs that files live on, each reached as a [`Volume`].

use std::fmt;

use serde::{Deserialize, Serialize};
use syracuse_media::volume::{Entry, Volume, VolumeError};
use syracuse_riscos::error;

use super::system::{Drives, SystemId};
use super::{draft, wildcard};
use crate::{Os, Result};

pub type VolumeResult<T> = std::result::Result<T, VolumeError>;

/// Roughly what FileSwitch and FileCore spend on a call that needs no disc access.
const CYCLES_PER_CALL: u32 = 1500;

/// A disc, and the drive where it was last seen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Disc {
    pub system: SystemId,
    pub drive: u8,
    pub name: String,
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
    pub fn in_drive(os: &mut Os, system: &SystemId, drive: u8) -> Result<Self> {
        if !system.driver(os)?.has_drive(os.machine, drive) {
            return Err(system.error(error::BAD_DRIVE, "Bad drive"));
        }
        let name = mounted(os, system, drive, |volume| Ok(volume.name()))?;
        Ok(Self { system: system.clone(), drive, name })
    }

    /// The disc that follows a `:`: a name or a drive's number. Of two with one name, `usual_drive`'s wins.
    pub fn called(os: &mut Os, system: &SystemId, name: &str, usual_drive: u8) -> Result<Self> {
        let number = name.parse().ok();
        let drives = system.driver(os)?.drives();
        if let (Drives::Numbered { .. }, Some(drive)) = (drives, number) {
            return Self::in_drive(os, system, drive);
        }
        for drive in std::iter::once(usual_drive).chain(0..=drives.last()) {
            match Self::in_drive(os, system, drive) {
                Ok(disc) if wildcard::matches(name, &disc.name) => return Ok(disc),
                Err(_) if drives == Drives::Listed && drive != usual_drive => break,
                _ => {}
            }
        }
        match number {
            Some(drive) => Self::in_drive(os, system, drive),
            None => Err(system.error(error::DISC_NOT_FOUND, "Disc not found")),
        }
    }

    /// Works on the disc, having made sure that it has not been swapped for another.
    pub fn with<T>(&self, os: &mut Os, work: impl FnOnce(&mut dyn Volume) -> VolumeResult<T>) -> Result<T> {
        os.charge(CYCLES_PER_CALL);
        draft::through(os, self, work)
    }

    /// The same, but with drafts as the files that they are, and in no time.
    pub fn with_bare<T>(&self, os: &mut Os, work: impl FnOnce(&mut dyn Volume) -> VolumeResult<T>) -> Result<T> {
        let removable = 0..self.system.driver(os)?.drives().removable();
        let mut drive = self.drive;
        if removable.contains(&drive) {
            let holds_it = |&drive: &u8| Self::in_drive(os, &self.system, drive).is_ok_and(|it| it.name == self.name);
            let found = std::iter::once(self.drive).chain(removable).find(holds_it);
            let absent = || self.system.error(error::DISC_NOT_PRESENT, format!("Disc not present - '{}'", self.name));
            drive = found.ok_or_else(absent)?;
        }
        mounted(os, &self.system, drive, work)
    }

    /// Up to `count` of a directory's entries from the `start`th.
    pub fn list_part(&self, os: &mut Os, path: &[String], start: u32, count: u32) -> Result<Vec<Entry>> {
        if let Some(part) = self.system.driver(os)?.list_part(os, self.drive, path, start, count) {
            return part.map_err(|error| self.system.volume_error(error));
        }
        let entries = self.with(os, |volume| volume.list(path))?;
        Ok(entries.into_iter().skip(start as usize).take(count as usize).collect())
    }
}

fn mounted<T>(
    os: &mut Os,
    system: &SystemId,
    drive: u8,
    work: impl FnOnce(&mut dyn Volume) -> VolumeResult<T>,
) -> Result<T> {
    let volume = system.driver(os)?.mount(os, drive);
    volume.and_then(|mut volume| work(&mut *volume)).map_err(|error| system.volume_error(error))
}
