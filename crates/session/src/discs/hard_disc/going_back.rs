//! Showing a machine that has gone back in time the disc that it knew, and leaving the saved disc as it is.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use syracuse_media::text::printable;

use super::image::history::Need;
use super::log::Log;
use super::moments::Progress;
use super::{HardDisc, Standing};
use crate::discs::write_back::{Guest, Sectors, Version};
use crate::report::{Message, cause};
use crate::store;

/// What a save state holds of a hard disc.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Moment {
    /// The disc as the machine saw it.
    version: Version,
    /// The version that the image was at, which its history keeps. `sectors` are where the machine's disc differed.
    base: Version,
    sectors: Sectors,
    /// The version of the saved disc, if the machine's disc was that plus later writes.
    follows: Option<Version>,
    /// Where the image was, and so where its history may have been left.
    folder: String,
}

impl Moment {
    pub(crate) fn name(&self) -> String {
        self.version.to_string()
    }
}

impl HardDisc {
    fn version_with(&mut self, sectors: &Sectors) -> io::Result<Version> {
        let base = self.image.version()?;
        Ok(base.after(&self.image.gather(&[], sectors)?, sectors))
    }

    fn saved_version(&mut self) -> Option<Version> {
        self.version_with(&self.layer.clone()).ok()
    }

    /// For a state: the disc before the machine's call number `call`. None if the machine may not write to it.
    pub(crate) fn moment(&mut self, call: usize) -> Option<Moment> {
        if !self.may_be_written() {
            return None;
        }
        if let Err(error) = self.image.keep(Need::State) {
            self.messages.push(Message::Warning(format!(
                "the history of {} cannot be kept ({}), so once the disc has changed, this state cannot write to it",
                printable(&self.name),
                cause(&error)
            )));
        }
        let point = self.log.point_before_call(call);
        let mut sectors = self.layer.clone();
        sectors.cover_with(&self.ahead);
        sectors.cover_with(&self.log.sectors_at(point));
        let is_current = self.standing == Standing::Current && point >= self.progress.saved;
        Some(Moment {
            version: self.version_with(&sectors).ok()?,
            base: self.image.version().ok()?,
            sectors,
            follows: self.saved_version().filter(|_| is_current),
            folder: store::folder_of(&self.image.path).to_string_lossy().into_owned(),
        })
    }

    /// Whether the saved disc is still the one that a state knew. A state of version 1 has only a `stamp` to go by.
    pub(crate) fn is_as_at(&mut self, moment: Option<&Moment>, stamp: &str) -> bool {
        match moment {
            Some(moment) => self.saved_version().is_some_and(|it| it == moment.version || Some(it) == moment.follows),
            None => self.stamp_1.as_deref() == Some(stamp),
        }
    }

    /// How the disc of a state differs from the saved one.
    fn difference_at(&mut self, moment: &Moment) -> Option<Sectors> {
        if self.saved_version() == Some(moment.version) {
            return Some(Sectors::default());
        }
        self.image.find_history(&[PathBuf::from(&moment.folder)]);
        let mut sectors = self.image.gather(&[], &self.layer).ok()?;
        sectors.cover_with(&self.image.sectors_at(moment.base)?);
        sectors.cover_with(&moment.sectors);
        sectors.retain(|offset, _| offset < self.layout.size());
        sectors.drop_those_in(&self.image.gather(&[&self.layer], &sectors).ok()?);
        Some(sectors)
    }

    /// Shows the machine the disc of a state that has just been loaded. `stamp` is None if the state had no such disc.
    pub(crate) fn return_to(&mut self, moment: Option<&Moment>, stamp: Option<&str>, guest: Guest, fits_drive: bool) {
        self.leave_line();
        self.log = Log::default();
        self.progress = Progress::default();
        self.guest = guest;
        self.progress.last_write = self.now();
        let is_current = stamp.is_none_or(|stamp| self.is_as_at(moment, stamp));
        let ahead = match moment {
            Some(moment) => self.difference_at(moment),
            None => is_current.then(Sectors::default),
        };
        (self.standing, self.power_cycles_needed) = match ahead {
            Some(_) if is_current => (Standing::Current, 0),
            Some(_) => (Standing::Behind, 0),
            // The state's drive would put every sector in the wrong place, even after a reset.
            None if guest.has_own_filing_system && !fits_drive => (Standing::Current, u32::MAX),
            // The map in the guest's memory is out of date, so it would write over files until it is reset.
            None if guest.has_own_filing_system => (Standing::Current, 1),
            None => (Standing::Adrift, 1),
        };
        self.ahead = ahead.unwrap_or_default();

        let name = printable(&self.name);
        if !self.may_be_written() && !fits_drive {
            self.messages.push(Message::Warning(format!(
                "{name} is not the disc that that state had in its drive, so the machine may not write to it; open \
                 the state with its own hard discs, in the order in which it had them"
            )));
        } else if !self.may_be_written() {
            self.messages.push(Message::Warning(format!(
                "{name} is not as that state knew it, and cannot be shown so: the machine may not write to it until \
                 it has been reset"
            )));
        } else if self.standing != Standing::Current {
            self.messages.push(Message::Warning(format!(
                "{name} has been written since that state was saved, so it is left as it is: what the machine writes \
                 now will go to a restored disc"
            )));
        } else if !self.ahead.is_empty() {
            // The state was saved in the middle of a change.
            self.backlog.add();
        }
    }

    /// The first of the machine's calls that can still be taken back.
    pub(crate) fn earliest_call(&self) -> usize {
        self.log.earliest_call
    }

    /// Takes back, from the machine's view, its call number `call` and all that came after.
    pub(crate) fn take_back_from(&mut self, call: usize) {
        let point = self.log.point_before_call(call);
        if point == self.log.end() {
            return;
        }
        let was_waiting = self.backlog.is_waiting();
        self.leave_line();
        self.ahead.cover_with(&self.log.sectors_at(point));
        self.log.cut_at(point);
        if let Ok(saved) = self.image.gather(&[&self.layer], &self.ahead) {
            self.ahead.drop_those_in(&saved);
        }
        if self.standing != Standing::Adrift && self.ahead.is_empty() {
            self.standing = Standing::Current;
        } else if self.standing == Standing::Current && point < self.progress.saved {
            self.standing = Standing::Behind;
        }
        self.progress.cut_at(point);
        if was_waiting && point > self.progress.saved {
            self.backlog.add();
            self.progress.has_written = true;
        }
    }
}

/// What states of version 1 call a disc: a hash of its image's date, its size and its overlay's blocks.
pub(super) fn stamp_1(modified: u64, size: u64, overlay: &Sectors) -> String {
    const BLOCK: u64 = 4096;
    let mut hasher = Sha256::new();
    hasher.update(u128::from(modified).to_le_bytes());
    hasher.update(size.to_le_bytes());
    for (offset, data) in overlay.iter() {
        if offset % BLOCK == 0 {
            hasher.update(offset.to_le_bytes());
        }
        hasher.update(&data[..]);
    }
    format!("{:x}", hasher.finalize())
}
