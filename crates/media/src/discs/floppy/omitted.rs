//! Sectors that an image leaves out.
//!
//! No controller can write to a sector that is not there. But two kinds of image do not say whether the disc had it: a
//! sector image that stops early, and a JFD, which may hold only the sectors that its title reads. (Drifter's lack their
//! free space, and MacArch's notes tell of Holed Out saving a file on a sector that its JFD lacks.) Protection expects a
//! read there to fail, and a saved game expects a write to work, so such a track is given its sectors when one of them
//! is first written.

use serde::{Deserialize, Serialize};

use super::{Density, Floppy, Format, Track};
use crate::volume::{Storage, VolumeError, walk_past_damage};

/// Several times what it takes to read every file of a real floppy. It bounds the work that a hostile one can cause.
const MOST_PROBED_BYTES: usize = 8 << 20;
/// Enough for an old map or a BIOS parameter block to state the disc's size.
const FIRST_BYTES: usize = 1024;

/// What the disc's image left out, and the format that it would be in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Omitted {
    /// The last tracks, which were plainly unformatted on the original, or held files and are lost. Only formatting brings them.
    Gap(Format),
    /// The last tracks, which the original may have had.
    LastTracks(Format),
    UnreadSectors(Format),
}

impl Omitted {
    pub(super) fn format(self) -> Format {
        match self {
            Self::Gap(format) | Self::LastTracks(format) | Self::UnreadSectors(format) => format,
        }
    }

    pub(super) fn is_end_of(self, wanted: Format) -> bool {
        matches!(self, Self::Gap(format) | Self::LastTracks(format) if format == wanted)
    }
}

impl Floppy {
    /// Takes note that the image may have left out any sector that the disc had.
    pub(crate) fn allow_for_unread_sectors(&mut self) {
        let Some(by_tracks) = self.format() else { return };
        // With its later tracks left out, a disc looks like a smaller one: only its filing system knows better.
        let mut start = [0; FIRST_BYTES];
        let stated = self.read_at(0, &mut start).ok().and_then(|()| Format::of_image(&start).ok());
        let stated = stated.filter(|stated| stated.geometry().has_same_tracks(&by_tracks.geometry()));
        self.omitted = Some(Omitted::UnreadSectors(stated.unwrap_or(by_tracks)));
    }

    /// Gives a disc that was stored by the first release what its `original`'s image says. That release kept no note of
    /// omitted sectors, and filled missing tracks with zeros.
    #[must_use]
    pub fn informed_by(mut self, original: &Self) -> Self {
        self.advice = original.advice.clone();
        let (None, Some(omitted)) = (self.omitted, original.omitted) else { return self };
        self.omitted = Some(omitted);
        let (Omitted::Gap(format) | Omitted::LastTracks(format)) = omitted else { return self };
        let geometry = format.geometry();
        let is_filler = |&(cylinder, head): &(u8, u8)| {
            let data = self.track(cylinder, head).and_then(|track| track.as_image(&geometry, cylinder));
            original.track(cylinder, head).is_none() && data.is_some_and(|data| data.iter().all(|&byte| byte == 0))
        };
        let filler: Vec<_> = geometry.places(false).into_iter().filter(is_filler).collect();
        // Zeros may have been saved there since.
        if !self.needs_tracks(format, &filler) {
            filler.into_iter().for_each(|(cylinder, head)| self.remove_track(cylinder, head));
        }
        self
    }

    pub(super) fn remove_track(&mut self, cylinder: u8, head: u8) {
        if let Some(track) = Self::slot(cylinder, head).and_then(|slot| self.tracks.get_mut(slot)) {
            *track = None;
        }
    }

    /// Completes a track if `is_wanted` picks the ID of a sector that the image left out of it, so that a write can go
    /// there. A track with anything odd on it is a key, and stays as it is.
    pub fn supply_sector(&mut self, cylinder: u8, head: u8, density: Density, is_wanted: impl Fn([u8; 4]) -> bool) {
        let Some(Omitted::LastTracks(format) | Omitted::UnreadSectors(format)) = self.omitted else { return };
        let geometry = format.geometry();
        let is_on_disc = cylinder < geometry.cylinders && head < geometry.heads;
        if !is_on_disc || density != geometry.density || self.format() != Some(format) {
            return;
        }
        let unformatted = Track::default();
        let track = self.track(cylinder, head).unwrap_or(&unformatted);
        let mut missing = geometry.sector_numbers().filter(|&number| !track.has_sector(&geometry, number));
        if missing.any(|number| is_wanted([cylinder, head, number, geometry.size_code()]))
            && let Some(data) = track.as_partial_image(&geometry, cylinder)
        {
            self.write_track(cylinder, head, Track::plain(format, cylinder, head, data));
        }
    }

    /// What an image lacks that ends with the first `stored` of `places`. `None` if it is of a whole disc, merely trimmed
    /// after its last file.
    pub(super) fn omitted_end(&self, format: Format, places: &[(u8, u8)], stored: usize) -> Option<Omitted> {
        if stored == places.len() {
            return None;
        }
        // The last cylinder is where originals have their gap, however full they are.
        let lacks_only_last_cylinder = places.len() - stored <= format.geometry().heads.into();
        let ends_with_a_file = self.needs_tracks(format, &places[stored.saturating_sub(1)..]);
        match (lacks_only_last_cylinder, ends_with_a_file) {
            (true, false) => Some(Omitted::Gap(format)),
            (false, true) => None,
            _ => Some(Omitted::LastTracks(format)),
        }
    }

    /// Whether files go on past the first `stored` of `places`, where zeros would pass for their contents.
    pub(super) fn is_cut_short(&self, format: Format, places: &[(u8, u8)], stored: usize) -> bool {
        self.needs_tracks(format, &places[stored..]) && !self.needs_tracks(format, &[])
    }

    /// Whether any file or directory could not be read without these tracks.
    fn needs_tracks(&self, format: Format, places: &[(u8, u8)]) -> bool {
        let mut disc = Self { omitted: Some(Omitted::LastTracks(format)), ..self.clone() };
        for &(cylinder, head) in places {
            disc.remove_track(cylinder, head);
        }
        let mut probe = WatchedDisc::new(disc);
        probe.read_files(|_| ());
        probe.has_failed || probe.size() == 0
    }
}

/// Differs for discs whose files have different contents.
pub(super) fn digest_of_files(disc: Floppy) -> u32 {
    let mut digest = crc32fast::Hasher::new();
    WatchedDisc::new(disc).read_files(|data| digest.update(data));
    digest.finalize()
}

/// Notes whether a filing system asks for a sector that is not there.
struct WatchedDisc {
    disc: Floppy,
    bytes_read: usize,
    has_failed: bool,
}

impl WatchedDisc {
    fn new(disc: Floppy) -> WatchedDisc {
        WatchedDisc { disc, bytes_read: 0, has_failed: false }
    }

    fn read_files(&mut self, mut visit: impl FnMut(&[u8])) {
        let Ok(mut volume) = crate::mount(self) else { return };
        for (path, _) in walk_past_damage(&mut *volume).0.iter().filter(|(_, entry)| !entry.is_directory) {
            // The failures that matter have been noted.
            visit(&volume.read(path, 0, u32::MAX).unwrap_or_default());
        }
    }
}

impl Storage for WatchedDisc {
    fn size(&self) -> u64 {
        self.disc.size()
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        self.bytes_read = self.bytes_read.saturating_add(buffer.len());
        self.has_failed = self.has_failed || self.bytes_read > MOST_PROBED_BYTES;
        self.has_failed = self.has_failed || self.disc.read_at(offset, buffer).is_err();
        if self.has_failed { Err(VolumeError::NotFound) } else { Ok(()) }
    }

    fn write_at(&mut self, _: u64, _: &[u8]) -> Result<(), VolumeError> {
        Err(VolumeError::ReadOnly)
    }
}
