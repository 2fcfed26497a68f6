//! APD (Archimedes Protected Disc): each track's cells as read at single, double and high density.

use crate::bytes::{slice, word};
use crate::floppy::{Cells, Density, Floppy, Track};

pub(super) const SIGNATURE: &[u8] = b"APDX0001";
/// The table has three lengths, in cells, for each. The sides alternate.
const TRACKS: usize = 166;

pub(super) fn load(bytes: &[u8]) -> Option<Floppy> {
    let table = slice(bytes, SIGNATURE.len(), TRACKS * 12)?;
    let mut data = &bytes[SIGNATURE.len() + table.len()..];
    let mut floppy = Floppy::default();
    for (index, lengths) in (0..).zip(table.chunks(12)) {
        let mut track = None;
        for (density, at) in [(Density::Single, 0), (Density::Double, 4), (Density::High, 8)] {
            let count = word(lengths, at) as usize;
            let bits = data.split_off(..count.div_ceil(8))?;
            if count > 0 {
                track = Some(Track::with_cells(track.unwrap_or_default(), density, Cells::new(bits.to_vec(), count)));
            }
        }
        if let Some(track) = track {
            floppy.set_track(index / 2, index % 2, track);
        }
    }
    Some(floppy)
}
