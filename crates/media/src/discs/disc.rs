//! A floppy disc as it came out of a file.

use crate::floppy::{Density, Floppy, Format, MAX_CYLINDERS};
use crate::volume::{Storage, VolumeError};

#[derive(Clone, Debug)]
pub struct Disc {
    /// The image's file name.
    pub name: String,
    /// What a trimmed image lacks reads as zeros.
    pub floppy: Floppy,
    /// Whether the file is a bare sector image, which [`Floppy::to_image`] can replace.
    pub rewritable: bool,
    /// How many files before it in its archive version 1 took for discs, and counted in its overlay's key.
    pub lookalikes_before: usize,
    /// The same disc with ones for what the image lacks: where the two differ, nothing was stored.
    complement: Option<Floppy>,
}

impl Disc {
    pub(crate) fn of_tracks(name: &str, floppy: Floppy) -> Disc {
        Disc { name: name.into(), floppy, rewritable: false, lookalikes_before: 0, complement: None }
    }

    pub(crate) fn of_sectors(name: &str, mut image: Vec<u8>, rewritable: bool) -> Option<Disc> {
        let (floppy, size) = (Floppy::from_image(&image).ok()?, Format::of_image(&image).ok()?.size());
        let mut complement = None;
        if image.len() < size {
            // Some tools drop the last zeros of the last sector. Where they would be a file's, the floppy lacks them.
            image.resize(image.len().next_multiple_of(256), 0);
            image.resize(size, 0xFF);
            complement = Floppy::from_image(&image).ok();
        }
        Some(Disc { name: name.into(), floppy, rewritable, lookalikes_before: 0, complement })
    }

    /// Roughly the memory that it takes, which a small image can make large.
    pub(crate) fn footprint(&self, is_from_tracks: bool) -> u64 {
        if !is_from_tracks {
            return self.floppy.size() + self.complement.as_ref().map_or(0, Floppy::size);
        }
        let tracks = (0..2 * MAX_CYLINDERS).filter_map(|index| self.floppy.track(index / 2, index % 2));
        let layers = tracks.flat_map(|track| [Density::Double, Density::High].map(|density| track.cells(density)));
        layers.map(|cells| cells.map_or(1024, |cells| cells.bits().len() + cells.weak().len()) as u64).sum()
    }

    /// For an image that is shorter than its disc, the disc with something in place of all that it lacks.
    pub fn filled_out(&self) -> Option<Floppy> {
        self.complement.clone()
    }

    /// The disc to read files from: unlike the floppy, it fails where the image was cut short.
    pub fn into_storage(self) -> impl Storage + use<> {
        Stored(self)
    }
}

struct Stored(Disc);

impl Storage for Stored {
    fn size(&self) -> u64 {
        self.0.floppy.size()
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        let result = self.0.floppy.read_at(offset, buffer);
        let Some(complement) = &mut self.0.complement else { return result };
        let mut other = vec![0; buffer.len()];
        complement.read_at(offset, &mut other)?;
        if result.is_ok() && other == buffer {
            Ok(())
        } else {
            Err(VolumeError::Other("the image is cut short".into()))
        }
    }

    fn write_at(&mut self, _: u64, _: &[u8]) -> Result<(), VolumeError> {
        Err(VolumeError::ReadOnly)
    }
}
