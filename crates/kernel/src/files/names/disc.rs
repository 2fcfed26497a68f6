//! The discs that files live on, each reached as a [`Volume`].

use std::fmt;

use serde::{Deserialize, Serialize};
use syracuse_media::volume::{Entry, Volume, VolumeError};
use syracuse_riscos::error;

use super::system::{Drives, SystemId};
use super::{draft, images, wildcard};
use crate::files::guest;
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
    /// What follows `#` in a name, for a filing system that takes that.
    #[serde(default)]
    pub special: String,
    /// Its filing system has [`Drives::None`].
    #[serde(default)]
    pub is_driveless: bool,
}

/// Its root directory's full name.
impl fmt::Display for Disc {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mark = if self.special.is_empty() { "" } else { "#" };
        write!(f, "{}{mark}{}:", self.system.name(), self.special)?;
        // The result must parse back to this disc, so an awkward name gives way to the drive's number.
        let is_plain = |c: char| c > ' ' && !"\"#$%&*.:@\\^|<>,\x7F".contains(c) && u32::from(c) < 256;
        if self.is_driveless && self.name.is_empty() {
            write!(f, "$")
        } else if self.is_driveless || self.name.chars().all(is_plain) && !self.name.chars().all(|c| c.is_ascii_digit())
        {
            write!(f, ":{}.$", self.name)
        } else {
            write!(f, ":{}.$", self.drive)
        }
    }
}

impl Disc {
    /// A drive, whatever is in it.
    pub fn unnamed(system: &SystemId, drive: u8) -> Self {
        Self { system: system.clone(), drive, name: String::new(), special: String::new(), is_driveless: false }
    }

    pub fn in_drive(os: &mut Os, system: &SystemId, drive: u8) -> Result<Self> {
        let driver = system.driver(os)?;
        if driver.drives() == Drives::None {
            return Self::driveless(os, system, "", "");
        } else if !driver.has_drive(os, system, drive) {
            return Err(system.bad_drive());
        }
        let disc = Self::unnamed(system, drive);
        Ok(Self { name: disc.mounted(os, |volume| Ok(volume.name()))?, ..disc })
    }

    pub fn driveless(os: &mut Os, system: &SystemId, name: &str, special: &str) -> Result<Self> {
        let disc = Self { name: name.into(), special: special.into(), is_driveless: true, ..Self::unnamed(system, 0) };
        system.driver(os)?.canonical(os, disc)
    }

    /// The disc that follows a `:`: a name or a drive's number. Of two with one name, `usual_drive`'s wins.
    pub fn called(os: &mut Os, system: &SystemId, name: &str, usual_drive: u8) -> Result<Self> {
        let number = name.parse().ok();
        let drives = system.driver(os)?.drives();
        match (drives, number) {
            (Drives::None, _) => return Self::driveless(os, system, name, ""),
            (Drives::Numbered { .. }, Some(drive)) => return Self::in_drive(os, system, drive),
            _ => {}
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
        if guest::is_postponed(os) {
            Err(guest::postponement())
        } else if images::are_possible(os) {
            work(&mut images::WithImages { os, disc: self }).map_err(|error| self.system.volume_error(error))
        } else {
            draft::through(os, self, work)
        }
    }

    /// The same, but with drafts as the files that they are, and in no time.
    pub fn with_bare<T>(&self, os: &mut Os, work: impl FnOnce(&mut dyn Volume) -> VolumeResult<T>) -> Result<T> {
        self.located(os)?.mounted(os, work)
    }

    /// The disc with the drive that it is in now.
    pub fn located(&self, os: &mut Os) -> Result<Self> {
        let removable = 0..self.system.driver(os)?.drives().removable();
        if !removable.contains(&self.drive) {
            return Ok(self.clone());
        }
        let drives = std::iter::once(self.drive).chain(removable);
        let mut discs = drives.filter_map(|drive| Self::in_drive(os, &self.system, drive).ok());
        let absent = || self.system.error(error::DISC_NOT_PRESENT, format!("Disc not present - '{}'", self.name));
        discs.find(|disc| disc.name == self.name).ok_or_else(absent)
    }

    fn mounted<T>(&self, os: &mut Os, work: impl FnOnce(&mut dyn Volume) -> VolumeResult<T>) -> Result<T> {
        let volume = self.system.driver(os)?.mount(os, self);
        volume.and_then(|mut volume| work(&mut *volume)).map_err(|error| self.system.volume_error(error))
    }

    /// Up to `count` of a directory's entries from the `start`th.
    pub fn list_part(&self, os: &mut Os, path: &[String], start: u32, count: u32) -> Result<Vec<Entry>> {
        if !images::are_possible(os)
            && let Some(part) = self.system.driver(os)?.list_part(os, self.drive, path, start, count)
        {
            return part.map_err(|error| self.system.volume_error(error));
        }
        let entries = self.with(os, |volume| volume.list(path))?;
        Ok(entries.into_iter().skip(start as usize).take(count as usize).collect())
    }
}
