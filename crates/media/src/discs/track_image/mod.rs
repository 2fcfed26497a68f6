//! Images that hold whole tracks rather than sectors, as protected discs need.

mod apd;
mod hfe;
mod jfd;
mod scp;

pub use hfe::to_hfe;

use crate::Error;
use crate::floppy::{Cells, Density, Floppy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TrackImage {
    Apd,
    Hfe,
    Jfd,
    Scp,
}

impl TrackImage {
    pub fn of(head: &[u8]) -> Option<TrackImage> {
        match head {
            _ if head.starts_with(apd::SIGNATURE) => Some(TrackImage::Apd),
            _ if head.starts_with(hfe::SIGNATURE) || head.starts_with(hfe::SIGNATURE_V3) => Some(TrackImage::Hfe),
            [b'J', b'F', b'D', b'I', ..] => Some(TrackImage::Jfd),
            // The count of revolutions and the choice of heads keep out text that starts with these letters.
            [b'S', b'C', b'P', _, _, 1..=31, _, _, _, _, 0..=2, ..] => Some(TrackImage::Scp),
            _ => None,
        }
    }

    pub fn load(self, bytes: &[u8]) -> Result<Floppy, Error> {
        let (floppy, name) = match self {
            TrackImage::Apd => (apd::load(bytes), "APD image"),
            TrackImage::Hfe => (hfe::load(bytes), "HFE image"),
            TrackImage::Jfd => (jfd::load(bytes), "JFD image"),
            TrackImage::Scp => (scp::load(bytes), "SCP image"),
        };
        floppy.ok_or_else(|| Error::cut_short(name))
    }
}

fn cells_per_track(density: Density) -> usize {
    density.bytes_per_track() as usize * 16
}

/// Gathers a track's cells, and which of them are weak.
#[derive(Default)]
struct CellWriter {
    bits: Vec<u8>,
    weak: Vec<u8>,
    count: usize,
}

impl CellWriter {
    fn push(&mut self, bit: bool, is_weak: bool) {
        if bit {
            set_bit(&mut self.bits, self.count);
        }
        if is_weak {
            set_bit(&mut self.weak, self.count);
        }
        self.count += 1;
    }

    fn finish(mut self) -> Cells {
        self.bits.resize(self.count.div_ceil(8), 0);
        Cells::new(self.bits, self.count).with_weak(self.weak)
    }
}

fn bit(bytes: &[u8], index: usize) -> bool {
    bytes.get(index / 8).is_some_and(|byte| byte << (index % 8) & 0x80 != 0)
}

fn set_bit(bytes: &mut Vec<u8>, index: usize) {
    if bytes.len() <= index / 8 {
        bytes.resize(index / 8 + 1, 0);
    }
    bytes[index / 8] |= 0x80 >> (index % 8);
}
