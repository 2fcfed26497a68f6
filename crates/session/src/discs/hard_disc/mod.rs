//! A hard disc as the machine sees it: an image, the saved changes that the image may not take, and the writes that have
//! yet to be saved.
//!
//! A disc's *home* is the file that its changes are saved in. When that file must not be written, they go to a new one
//! that opens as a disc of its own, `NAME (restored).hdf`: a *restored disc*. A disc is *sound* when its maps and
//! directories agree with each other.

mod controller;
mod going_back;
mod image;
mod log;
mod moments;
mod opening;
mod saving;
mod stored;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

use syracuse_machine::Time;
use syracuse_media::hard_disc::Layout;
use syracuse_media::volume::{Storage, VolumeError};

pub(crate) use controller::{can_drive, interface_of};
pub(crate) use going_back::Moment;
pub(crate) use opening::{Access, Opener};
pub(crate) use stored::Stored;

use image::Image;
use log::Log;

use crate::discs::overlay::{Difference, Overlay};
use crate::discs::write_back::{
    Backlog, Guest, SECTOR, Sectors, Survey, check_bounds, offsets_in, sector, whole_sectors,
};
use crate::report::{Message, volume_error};
use crate::store::LockedFile;

/// Where changes are saved.
enum Home {
    Image,
    /// Among the user's overlays.
    Overlay(Overlay),
    /// A file that opens as a disc of its own.
    Restored(Overlay),
    /// Another instance holds the file, so the first change makes a restored disc.
    Taken,
    /// It is a restored disc that may not be written, so the first change makes another.
    Protected,
    /// Nowhere: the user asked for changes to last only for this run.
    Memory,
}

/// How the disc that the machine sees relates to the one that is saved.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    /// The machine sees the saved disc, and whatever it has written since.
    Current,
    /// The machine has gone back to before some of what is saved.
    Behind,
    /// The machine comes from a state whose disc cannot be shown, and sees the saved one in its place.
    Adrift,
}

pub(crate) struct HardDisc {
    pub name: String,
    pub layout: Layout,
    /// The disc's new file, when its home has just changed. The session takes it from here.
    pub moved_to: Option<PathBuf>,
    pub messages: Vec<Message>,
    image: Image,
    home: Home,
    /// Where restored discs go that cannot go beside their original.
    spare_folder: PathBuf,
    /// The saved changes that are not in the image.
    layer: Sectors,
    /// The maps and directories of the disc as it is saved.
    survey: Survey,
    /// What the machine sees that is not saved.
    ahead: Sectors,
    standing: Standing,
    log: Log,
    progress: moments::Progress,
    backlog: Backlog,
    /// The disc as the guest has left it, while that is not sound enough for its home.
    unfinished: Option<Overlay>,
    /// Changes that could not be saved before the machine went back.
    stranded: Vec<Difference>,
    guest: Guest,
    /// A guest with fewer power cycles than this remembers a map that is not this disc's, so it may not write.
    power_cycles_needed: u32,
    /// The number of the machine's call on the host that is being served.
    call: usize,
    /// The name by which states of version 1 know this disc. None once a change has been saved.
    stamp_1: Option<String>,
    has_told_of_loss: bool,
    /// A recording's write could not be shown to the machine.
    has_missed_write: bool,
}

impl HardDisc {
    fn new(name: String, layout: Layout, mut image: Image, home: Home, mut layer: Sectors, spare: PathBuf) -> Self {
        layer.retain(|offset, _| offset < layout.size());
        let survey = if layer.is_empty() { image.survey.clone() } else { survey(&mut image, &[&layer], layout) };
        Self {
            name,
            layout,
            moved_to: None,
            messages: Vec::new(),
            has_told_of_loss: image.is_gone(),
            image,
            home,
            spare_folder: spare,
            layer,
            survey,
            ahead: Sectors::default(),
            standing: Standing::Current,
            log: Log::default(),
            progress: moments::Progress::default(),
            backlog: Backlog::default(),
            unfinished: None,
            stranded: Vec::new(),
            guest: Guest::default(),
            power_cycles_needed: 0,
            call: 0,
            stamp_1: None,
            has_missed_write: false,
        }
    }

    fn now(&self) -> Time {
        self.guest.now
    }

    fn may_be_written(&self) -> bool {
        !self.guest.has_own_filing_system || self.guest.power_cycles >= self.power_cycles_needed
    }

    fn writes_to_a_restored_disc(&self) -> bool {
        self.standing != Standing::Current || matches!(self.home, Home::Restored(_) | Home::Taken | Home::Protected)
    }

    /// Gives the number of the call that the next writes belong to.
    pub(crate) fn serve_call(&mut self, call: usize) {
        self.call = call;
    }

    fn read_sectors(&mut self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.image.read(&[&self.layer, &self.ahead], offset, buffer)
    }

    /// Changes what the machine sees, and says whether that is now any different.
    fn change(&mut self, offset: u64, data: &[u8]) -> Result<bool, VolumeError> {
        check_bounds(offset, data.len(), self.size())?;
        if !self.may_be_written() {
            return Err(VolumeError::ReadOnly);
        }
        let (start, length) = whole_sectors(offset, data.len());
        let mut before = vec![0; length];
        let read = self.read_sectors(start, &mut before);
        let is_known = read.is_ok();
        if self.image.is_gone() && !is_known {
            for (at, one) in offsets_in(start, length).zip(before.chunks_mut(SECTOR)) {
                self.read_sectors(at, one).unwrap_or_else(|_| one.fill(0));
            }
        } else {
            read.map_err(volume_error)?;
        }
        let mut after = before.clone();
        after[(offset - start) as usize..][..data.len()].copy_from_slice(data);

        let mut old = Vec::new();
        let pairs = before.as_chunks::<SECTOR>().0.iter().zip(after.as_chunks::<SECTOR>().0);
        for (at, (before, after)) in offsets_in(start, length).zip(pairs) {
            if before != after || !is_known {
                old.push((at, sector(before)));
                self.ahead.insert(at, sector(after));
            } else if self.writes_to_a_restored_disc() || at + SECTOR as u64 > self.image.end() {
                // The files written to a restored disc must be whole even without its image, and zeros that are written
                // past an image's end must not seem to be lost.
                self.ahead.insert(at, sector(after));
            }
        }
        if old.is_empty() {
            return Ok(false);
        }
        self.log.push(self.call, old);
        Ok(true)
    }

    /// Shows the machine a write that a recording holds. It is saved only if the machine goes on to write for itself.
    pub(crate) fn repeat_write(&mut self, offset: u64, data: &[u8]) {
        self.has_missed_write |= self.change(offset, data).is_err();
    }

    pub(crate) fn is_as_we_left(&self, path: &Path) -> bool {
        self.image.is_as_we_left(path)
            || matches!(&self.home, Home::Overlay(file) | Home::Restored(file) if file.is_as_we_left(path))
    }

    pub(crate) fn locked_image(&self) -> Option<&LockedFile> {
        self.image.locked_file()
    }

    pub(crate) fn locked_files(&self) -> impl Iterator<Item = &LockedFile> {
        let home = if let Home::Overlay(file) | Home::Restored(file) = &self.home { file.locked_file() } else { None };
        home.into_iter().chain(self.image.locked_file())
    }
}

fn survey(image: &mut Image, layers: &[&Sectors], layout: Layout) -> Survey {
    Survey::of_hard_disc(layout.size(), &mut |offset, buffer| image.read(layers, offset, buffer))
}

impl Storage for HardDisc {
    fn size(&self) -> u64 {
        self.layout.size()
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        check_bounds(offset, buffer.len(), self.size())?;
        let (start, length) = whole_sectors(offset, buffer.len());
        let mut sectors = vec![0; length];
        self.read_sectors(start, &mut sectors).map_err(volume_error)?;
        buffer.copy_from_slice(&sectors[(offset - start) as usize..][..buffer.len()]);
        Ok(())
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> Result<(), VolumeError> {
        if self.change(offset, data)? {
            self.backlog.add();
        }
        // Even a write that changes nothing shows that the guest has not finished.
        self.progress.has_written = true;
        Ok(())
    }
}
