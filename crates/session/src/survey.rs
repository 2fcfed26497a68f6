//! Whether a disc's directories and maps agree, and which sectors they are in.

use std::collections::BTreeSet;
use std::io;

use syracuse_media::adfs::Adfs;
use syracuse_media::floppy::Floppy;
use syracuse_media::hard_disc::{Window, partitions};
use syracuse_media::volume::{Storage, VolumeError};

use crate::folder::volume_error;
use crate::sectors::{Sectors, check_bounds, whole_sectors};

/// Reads whole sectors.
pub(crate) type Reader<'a> = &'a mut dyn FnMut(u64, &mut [u8]) -> io::Result<()>;

#[derive(Clone, Default)]
pub(crate) struct Survey {
    /// How many partitions are ADFS discs, broken or not.
    pub discs: usize,
    pub faults: BTreeSet<String>,
    /// The boot blocks, maps and directories.
    pub catalogue: Sectors,
}

impl Survey {
    pub(crate) fn of_hard_disc(size: u64, read: Reader) -> Self {
        let mut disc = Watched { size, read, seen: Sectors::default() };
        let (ranges, mut faults) = (partitions(&mut disc), BTreeSet::new());
        // The search for more partitions looks at sectors that may hold anything.
        disc.seen.retain(|offset, _| ranges.iter().any(|range| range.contains(&offset)));
        for range in &ranges {
            let found = match Adfs::open(Window::new(&mut disc, range.clone())) {
                Ok(mut partition) => partition.check(),
                Err(error) => vec![error.to_string()],
            };
            faults.extend(found.into_iter().map(|fault| format!("{}: {fault}", range.start)));
        }
        Self { discs: ranges.len(), faults, catalogue: disc.seen }
    }

    pub(crate) fn of_floppy(floppy: &Floppy) -> Self {
        let (size, mut floppy) = (floppy.size(), floppy.clone());
        let mut read = |offset, buffer: &mut [u8]| floppy.read_at(offset, buffer).map_err(io::Error::other);
        let mut disc = Watched { size, read: &mut read, seen: Sectors::default() };
        match Adfs::open(&mut disc).map(|mut disc| disc.check()) {
            Ok(faults) => Self { discs: 1, faults: faults.into_iter().collect(), catalogue: disc.seen },
            Err(_) => Self::default(),
        }
    }

    /// A disc that came with faults is still written to, so long as it gains none.
    pub(crate) fn is_as_sound_as(&self, before: &Self) -> bool {
        self.discs >= before.discs && self.faults.is_subset(&before.faults)
    }
}

/// A disc that remembers what has been read from it.
struct Watched<'a> {
    size: u64,
    read: Reader<'a>,
    seen: Sectors,
}

impl Storage for Watched<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        check_bounds(offset, buffer.len(), self.size)?;
        let (start, length) = whole_sectors(offset, buffer.len());
        let mut run = vec![0; length];
        (self.read)(start, &mut run).map_err(volume_error)?;
        buffer.copy_from_slice(&run[(offset - start) as usize..][..buffer.len()]);
        self.seen.insert_run(start, &run);
        Ok(())
    }

    fn write_at(&mut self, _: u64, _: &[u8]) -> Result<(), VolumeError> {
        Err(VolumeError::ReadOnly)
    }
}
