//! A floppy disc as its controller sees it: tracks of bit cells, and the sector images that ordinary discs come in.
//!
//! A track from a sector image holds only its data, and its cells are worked out when a controller first looks.
//! Not modelled: a cell rate that varies along one track.

mod advice;
mod cells;
mod format;
mod image;
mod omitted;
#[cfg(test)]
mod tests;
mod track;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use advice::Advice;
pub use cells::{Cells, Density, TrackWriter};
pub use format::{Format, Geometry};
pub use image::ImageError;
pub use track::{DataField, Sector, SectorData, Track};

use crate::volume::{Storage, VolumeError};

/// Drives reach a few cylinders past the usual eighty, and protected discs use them.
pub const MAX_CYLINDERS: u8 = 86;

/// Clones share their tracks until one is written. The default is an unformatted disc.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Floppy {
    /// By cylinder, then head.
    tracks: Vec<Option<Arc<Track>>>,
    write_protected: bool,
    writes: u64,
    image: image::ImageLayout,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    omitted: Option<omitted::Omitted>,
    #[serde(default, skip_serializing_if = "Advice::is_empty")]
    pub advice: Advice,
    /// Whoever holds several discs may label each, to know which one a drive has after a rewind.
    #[serde(default)]
    pub tag: u32,
}

impl Floppy {
    /// A disc whose sectors are all there and hold zeros: no filing system is on it.
    pub fn blank(format: Format) -> Self {
        Self::from_sectors(format, &[])
    }

    /// `None` where nothing is recorded.
    pub fn track(&self, cylinder: u8, head: u8) -> Option<&Track> {
        self.tracks.get(Self::slot(cylinder, head)?)?.as_deref()
    }

    /// Lays a track down while an image is loaded: it is not counted as a write. One out of reach is dropped.
    pub fn set_track(&mut self, cylinder: u8, head: u8, track: Track) {
        let Some(slot) = Self::slot(cylinder, head) else { return };
        if self.tracks.len() <= slot {
            self.tracks.resize(slot + 1, None);
        }
        self.tracks[slot] = Some(Arc::new(track));
    }

    /// Replaces a whole track, as formatting does, unless the disc is write-protected.
    pub fn write_track(&mut self, cylinder: u8, head: u8, track: Track) {
        if !self.write_protected {
            self.set_track(cylinder, head, track);
            self.writes = self.writes.wrapping_add(1);
        }
    }

    /// Writes a data field after `sector`'s ID, unless the disc is write-protected.
    pub fn write_sector(&mut self, cylinder: u8, head: u8, sector: &Sector, data: &[u8], deleted: bool) {
        if let Some(track) = self.track(cylinder, head) {
            self.write_track(cylinder, head, track.with_data(sector, data, deleted));
        }
    }

    pub fn is_write_protected(&self) -> bool {
        self.write_protected
    }

    pub fn set_write_protected(&mut self, protected: bool) {
        self.write_protected = protected;
    }

    /// Changes with each write, so that whoever holds the image can tell when to save it.
    pub fn writes(&self) -> u64 {
        self.writes
    }

    /// Whether only a high-density controller can read the disc.
    pub fn is_high_density(&self) -> bool {
        let has_sectors = |density| self.track(0, 0).is_some_and(|track| !track.sectors(density).is_empty());
        has_sectors(Density::High) && !has_sectors(Density::Double)
    }

    fn slot(cylinder: u8, head: u8) -> Option<usize> {
        (cylinder < MAX_CYLINDERS && head < 2).then_some(usize::from(cylinder) * 2 + usize::from(head))
    }

    /// Calls `visit` with each sector that a run of bytes touches, the part of the sector, and the part of the run.
    fn for_each_sector(
        &mut self,
        offset: u64,
        length: usize,
        mut visit: impl FnMut(&mut Self, SectorAddress, Range, Range) -> Result<(), VolumeError>,
    ) -> Result<(), VolumeError> {
        let format = self.format().ok_or_else(|| VolumeError::Other("the disc is not formatted".into()))?;
        if offset.saturating_add(length as u64) > format.size() as u64 {
            return Err(VolumeError::Other(format!("&{offset:X} is past the end of the disc")));
        }
        let geometry = format.geometry();
        let mut done = 0;
        while done < length {
            let at = offset as usize + done;
            let (cylinder, head) = geometry.place_of_track(at / geometry.track_size(), format.has_sides_in_turn());
            let number = geometry.first_sector + (at % geometry.track_size() / geometry.sector_size) as u8;
            let place = SectorAddress { cylinder, head, number, geometry };
            let start = at % geometry.sector_size;
            let count = (geometry.sector_size - start).min(length - done);
            visit(self, place, start..start + count, done..done + count)?;
            done += count;
        }
        Ok(())
    }

    fn sector_at(
        &self,
        &SectorAddress { cylinder, head, number, geometry }: &SectorAddress,
    ) -> Result<Vec<u8>, VolumeError> {
        let data = self.track(cylinder, head).and_then(|track| track.good_data(&geometry, number));
        data.ok_or_else(|| {
            VolumeError::Other(format!("sector {number} of track {cylinder}, side {head} cannot be read"))
        })
    }
}

type Range = std::ops::Range<usize>;

struct SectorAddress {
    cylinder: u8,
    head: u8,
    number: u8,
    geometry: Geometry,
}

impl Storage for Floppy {
    fn size(&self) -> u64 {
        self.format().map_or(0, |format| format.size() as u64)
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        self.for_each_sector(offset, buffer.len(), |disc, place, part, run| {
            buffer[run].copy_from_slice(&disc.sector_at(&place)?[part]);
            Ok(())
        })
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> Result<(), VolumeError> {
        if self.write_protected {
            return Err(VolumeError::ReadOnly);
        }
        self.for_each_sector(offset, data.len(), |disc, place, part, run| {
            disc.supply_sector(place.cylinder, place.head, place.geometry.density, |id| id[2] == place.number);
            let mut sector = disc.sector_at(&place)?;
            sector[part].copy_from_slice(&data[run]);
            let track = disc.track(place.cylinder, place.head);
            if let Some(track) = track.and_then(|track| track.with_good_data(&place.geometry, place.number, &sector)) {
                disc.write_track(place.cylinder, place.head, track);
            }
            Ok(())
        })
    }
}
