//! HFE, the HxC floppy emulator's format, in versions 1 and 3.
//!
//! A cylinder's data is in blocks of 512 bytes, half for each side, with each byte's first cell in its lowest bit.
//! Version 3 mixes in opcodes. Not modelled: its changes of bit rate along a track.

use super::{CellWriter, bit, cells_per_track};
use crate::bytes::{number, set_number, slice};
use crate::floppy::{Cells, Density, Floppy, MAX_CYLINDERS, Track};

pub(super) const SIGNATURE: &[u8] = b"HXCPICFE";
pub(super) const SIGNATURE_V3: &[u8] = b"HXCHFEV3";

const BLOCK: usize = 512;
const HALF: usize = BLOCK / 2;

const CYLINDERS: usize = 9;
const SIDES: usize = 10;
const TRACK_LIST: usize = 18;
const WRITE_ALLOWED: usize = 20;

const NOP: u8 = 0xF0;
const SET_INDEX: u8 = 0xF1;
const SET_BIT_RATE: u8 = 0xF2;
const SKIP_BITS: u8 = 0xF3;
const RANDOM: u8 = 0xF4;

pub(super) fn load(bytes: &[u8]) -> Option<Floppy> {
    let header = bytes.get(..BLOCK).filter(|header| header[CYLINDERS] > 0 && matches!(header[SIDES], 1 | 2))?;
    let list = slice(bytes, number(header, TRACK_LIST, 2) as usize * BLOCK, usize::from(header[CYLINDERS]) * 4)?;
    let mut floppy = Floppy::default();
    for (cylinder, entry) in (0..MAX_CYLINDERS).zip(list.chunks(4)) {
        let (start, length) = (number(entry, 0, 2) as usize * BLOCK, number(entry, 2, 2) as usize / 2);
        for side in (0..header[SIDES]).filter(|_| length > 0) {
            let mut stream = Vec::with_capacity(length);
            for done in (0..length).step_by(HALF) {
                let half = slice(bytes, start + done * 2 + usize::from(side) * HALF, HALF.min(length - done))?;
                stream.extend(half.iter().map(|byte| byte.reverse_bits()));
            }
            let cells =
                if bytes.starts_with(SIGNATURE_V3) { obey_opcodes(&stream) } else { Cells::new(stream, length * 8) };
            floppy.set_track(cylinder, side, track(cells));
        }
    }
    floppy.set_write_protected(header[WRITE_ALLOWED] == 0);
    Some(floppy)
}

fn obey_opcodes(stream: &[u8]) -> Cells {
    let (mut cells, mut index, mut skip) = (CellWriter::default(), None, 0);
    let mut bytes = stream.iter().copied();
    while let Some(byte) = bytes.next() {
        match byte {
            RANDOM => (std::mem::take(&mut skip)..8).for_each(|_| cells.push(false, true)),
            SKIP_BITS if skip == 0 => skip = usize::from(bytes.next().unwrap_or(0) & 7),
            SET_INDEX if skip == 0 => index = index.or(Some(cells.count)),
            SET_BIT_RATE if skip == 0 => drop(bytes.next()),
            NOP.. if skip == 0 => {}
            _ => (std::mem::take(&mut skip)..8).for_each(|at| cells.push(bit(&[byte], at), false)),
        }
    }
    let Some(index @ 1..) = index else { return cells.finish() };
    let mut turned = CellWriter::default();
    (index..cells.count).chain(0..index).for_each(|at| turned.push(bit(&cells.bits, at), bit(&cells.weak, at)));
    turned.finish()
}

/// The header's bit rate is often wrong, so the density is told from the number of cells.
fn track(cells: Cells) -> Track {
    let fits = |density| (cells.count() as usize) < cells_per_track(density) * 3 / 2;
    let density =
        [Density::Single, Density::Double].into_iter().find(|&density| fits(density)).unwrap_or(Density::High);
    let track = Track::from_cells(density, cells);
    match track.cells(Density::High) {
        // Images that must hold either density keep double-density tracks at the high rate.
        Some(cells) if track.sectors(Density::High).is_empty() => {
            let halved = at_half_rate(cells);
            track.with_cells(Density::Double, halved)
        }
        _ => track,
    }
}

fn at_half_rate(cells: &Cells) -> Cells {
    let (mut halved, mut since_flux) = (CellWriter::default(), 0);
    for at in 0..cells.count() as usize {
        since_flux += 1;
        let has_flux = bit(cells.bits(), at);
        if has_flux || since_flux == 3 {
            halved.push(has_flux, bit(cells.weak(), at));
            since_flux = usize::from(!has_flux);
        }
    }
    halved.finish()
}

/// A disc as an HFE image of version 1, which has one density and no weak bits.
pub fn to_hfe(floppy: &Floppy) -> Vec<u8> {
    const MAX_SIDE_BYTES: usize = 0x7FFF;
    let density = if floppy.is_high_density() { Density::High } else { Density::Double };
    let side = |cylinder, head| floppy.track(cylinder, head).and_then(|track| track.cells(density));
    let is_used = |cylinder: &u8| side(*cylinder, 0).or(side(*cylinder, 1)).is_some();
    let cylinders = (0..MAX_CYLINDERS).rfind(is_used).unwrap_or(0) + 1;

    let mut image = vec![0xFF; 2 * BLOCK];
    image[..8].copy_from_slice(SIGNATURE);
    // Revision, cylinders, sides and IBM's MFM; then kilobits a second, rpm, a generic Shugart drive and the list.
    image[8..12].copy_from_slice(&[0, cylinders, 2, 0]);
    for (at, value) in [(12, density.bytes_per_track() / 25), (14, 300), (16, 0x0107), (TRACK_LIST, 1)] {
        set_number(&mut image, at, 2, value);
    }
    for cylinder in 0..cylinders {
        let sides = [0, 1].map(|head| side(cylinder, head).map_or(&[][..], Cells::bits));
        let length = sides[0].len().max(sides[1].len()).clamp(cells_per_track(density) / 8, MAX_SIDE_BYTES);
        let entry = (length as u32 * 2) << 16 | (image.len() / BLOCK) as u32;
        set_number(&mut image, BLOCK + usize::from(cylinder) * 4, 4, entry);
        for start in (0..length).step_by(HALF) {
            for bits in sides {
                image.extend((start..start + HALF).map(|at| bits.get(at).map_or(0, |byte| byte.reverse_bits())));
            }
        }
    }
    image
}
