//! Telling what an image that is cut short has lost from the zeros that the machine reads in its place.

use syracuse_media::hard_disc::end_of_contents;
use syracuse_media::volume::{Storage, VolumeError};

use super::HardDisc;
use crate::discs::write_back::{SECTOR, offsets_in, whole_sectors};

impl HardDisc {
    /// Whether these bytes are all in the image or in the saved changes.
    fn has_stored(&self, offset: u64, length: usize) -> bool {
        let end = offset + length as u64;
        let is_stored = |at: u64| end.min(at + SECTOR as u64) <= self.image.end() || self.layer.holds(at);
        let (start, length) = whole_sectors(offset, length);
        end <= self.image.end() || offsets_in(start, length).all(is_stored)
    }

    /// Whether the image ends before its own files do, rather than merely in free space.
    pub(super) fn is_cut_short(&mut self) -> bool {
        if self.image.end() >= self.size() {
            return false;
        }
        // Files that were saved elsewhere may rightly lie past the image's end.
        let layer = std::mem::take(&mut self.layer);
        let end = end_of_contents(self);
        self.layer = layer;
        end > self.image.end()
    }
}

/// A disc to read files from: it fails where its image was cut short.
pub(crate) struct Stored(pub HardDisc);

impl Storage for Stored {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        self.0.read_at(offset, buffer)?;
        let is_stored = self.0.has_stored(offset, buffer.len());
        is_stored.then_some(()).ok_or_else(|| VolumeError::Other("it lies past the end of the disc image".into()))
    }

    fn write_at(&mut self, _: u64, _: &[u8]) -> Result<(), VolumeError> {
        Err(VolumeError::ReadOnly)
    }
}
