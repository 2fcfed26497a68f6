//! Bit cells, and the FM and MFM codes that put bytes into them.

use serde::{Deserialize, Serialize};

/// A byte is eight clock cells and eight data cells.
pub(super) const CELLS_PER_BYTE: u32 = 16;
/// &A1 with a clock missing, which comes three times before each MFM address mark.
pub(super) const MFM_SYNC: u16 = 0x4489;
/// &C2 with a clock missing, which comes before the index mark.
pub(super) const MFM_INDEX_SYNC: u16 = 0x5224;
pub(super) const FM_MARK_CLOCK: u8 = 0xC7;
const FM_INDEX_CLOCK: u8 = 0xD7;

pub(super) const INDEX_MARK: u8 = 0xFC;
pub(super) const ID_MARK: u8 = 0xFE;
pub(super) const DATA_MARK: u8 = 0xFB;
pub(super) const DELETED_MARK: u8 = 0xF8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Density {
    /// FM at 125 kbit/s.
    Single,
    /// MFM at 250 kbit/s.
    Double,
    /// MFM at 500 kbit/s, which Acorn calls quad.
    High,
}

impl Density {
    /// What a drive at 300 rpm fits on a track.
    pub const fn bytes_per_track(self) -> u32 {
        3125 << self as u32
    }

    /// The bytes from the end of an ID field to where a controller starts to write the data field.
    pub const fn id_gap(self) -> u32 {
        if self.is_fm() { 11 } else { 22 }
    }

    pub const fn is_fm(self) -> bool {
        matches!(self, Self::Single)
    }
}

/// One revolution from the index: a cell is set where the flux turns over.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cells {
    #[serde(with = "serde_bytes")]
    bits: Vec<u8>,
    count: u32,
    /// Set where a cell reads differently each time. It may be shorter than `bits`.
    #[serde(with = "serde_bytes")]
    weak: Vec<u8>,
}

fn bit(bits: &[u8], index: u32) -> bool {
    bits.get(index as usize / 8).is_some_and(|byte| byte & (0x80 >> (index % 8)) != 0)
}

fn set_bit(bits: &mut [u8], index: u32, value: bool) {
    if let Some(byte) = bits.get_mut(index as usize / 8) {
        let mask = 0x80 >> (index % 8);
        *byte = if value { *byte | mask } else { *byte & !mask };
    }
}

impl Cells {
    /// Cells past this many are dropped: it is two and a half high-density tracks.
    pub const MAX: u32 = 500_000;

    /// `bits` holds `count` cells, each byte's first in its top bit.
    pub fn new(mut bits: Vec<u8>, count: usize) -> Self {
        let count = count.min(bits.len().saturating_mul(8)).min(Self::MAX as usize);
        bits.truncate(count.div_ceil(8));
        Self { bits, count: count as u32, weak: Vec::new() }
    }

    /// Marks the cells that read at random, packed as the cells are.
    pub fn with_weak(mut self, mut weak: Vec<u8>) -> Self {
        weak.truncate(weak.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1).min(self.bits.len()));
        self.weak = weak;
        self
    }

    pub fn count(&self) -> u32 {
        // The limits hold for a value from a damaged snapshot too.
        (self.count.min(Self::MAX) as usize).min(self.bits.len() * 8) as u32
    }

    pub fn bits(&self) -> &[u8] {
        &self.bits
    }

    /// Empty, or shorter than [`Self::bits`], where no more cells are weak.
    pub fn weak(&self) -> &[u8] {
        &self.weak
    }

    pub(super) fn has_weak(&self, start: u32, bytes: usize) -> bool {
        !self.weak.is_empty() && (0..bytes as u32 * CELLS_PER_BYTE).any(|cell| bit(&self.weak, self.wrap(start + cell)))
    }

    fn wrap(&self, index: u32) -> u32 {
        if index < self.count() { index } else { index % self.count().max(1) }
    }

    /// Positions run on round the track. `noise` decides how weak cells fall this time.
    pub(super) fn get(&self, index: u32, noise: u32) -> bool {
        let index = self.wrap(index);
        if noise != 0 && bit(&self.weak, index) {
            let mixed = (index ^ noise.wrapping_mul(0x9E37_79B9)).wrapping_mul(0x85EB_CA6B);
            return (mixed ^ mixed >> 15).wrapping_mul(0xC2B2_AE35) >> 31 != 0;
        }
        bit(&self.bits, index)
    }

    pub(super) fn bytes(&self, start: u32, count: usize, noise: u32) -> Vec<u8> {
        let byte = |at: u32| (0..8).fold(0, |byte, n| byte << 1 | u8::from(self.get(at + 2 * n + 1, noise)));
        (0..count as u32).map(|n| byte(start + n * CELLS_PER_BYTE)).collect()
    }

    pub(super) fn overwrite(&mut self, start: u32, new: &Self) {
        for cell in 0..new.count() {
            let index = self.wrap(start + cell);
            set_bit(&mut self.bits, index, new.get(cell, 0));
            set_bit(&mut self.weak, index, false);
        }
    }

    /// The same flux through a data separator that runs at half the rate.
    pub(super) fn at_half_rate(&self) -> Self {
        let count = self.count() / 2;
        let halve = |bits: &[u8]| {
            let mut half = vec![0; count.div_ceil(8) as usize];
            (0..count).for_each(|n| set_bit(&mut half, n, bit(bits, 2 * n) || bit(bits, 2 * n + 1)));
            half
        };
        Self::new(halve(&self.bits), count as usize).with_weak(halve(&self.weak))
    }
}

pub(super) const fn interleave(clock: u8, data: u8) -> u16 {
    const fn spread(byte: u8) -> u16 {
        let nibbles = (byte as u16 | (byte as u16) << 4) & 0x0F0F;
        let pairs = (nibbles | nibbles << 2) & 0x3333;
        (pairs | pairs << 1) & 0x5555
    }
    spread(clock) << 1 | spread(data)
}

pub(super) fn data_bits(word: u16) -> u8 {
    (0..8).rev().fold(0, |byte, n| byte << 1 | (word >> (2 * n) & 1) as u8)
}

/// CRC-CCITT, a byte at a time.
pub(super) fn crc(start: u16, bytes: &[u8]) -> u16 {
    bytes.iter().fold(start, |crc, &byte| {
        let top = (crc >> 8) ^ u16::from(byte);
        let top = top ^ top >> 4;
        crc << 8 ^ top << 12 ^ top << 5 ^ top
    })
}

/// The CRC as it stands just before an address mark.
pub(super) fn crc_before_mark(density: Density) -> u16 {
    crc(0xFFFF, if density.is_fm() { &[] } else { &[0xA1; 3] })
}

/// Encodes a track, or a part of one, as a controller writes it.
#[derive(Clone, Debug)]
pub struct TrackWriter {
    density: Density,
    bits: Vec<u8>,
    weak: Vec<u8>,
    crc: u16,
}

impl TrackWriter {
    pub fn new(density: Density) -> Self {
        Self { density, bits: Vec::new(), weak: Vec::new(), crc: 0xFFFF }
    }

    /// How many bytes have been written.
    pub fn position(&self) -> usize {
        self.bits.len() / 2
    }

    fn word(&mut self, word: u16) {
        self.bits.extend(word.to_be_bytes());
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            let previous = self.bits.last().map_or(0, |last| last << 7);
            let clock = if self.density.is_fm() { 0xFF } else { !(byte | byte >> 1 | previous) };
            self.word(interleave(clock, byte));
        }
        self.crc = crc(self.crc, bytes);
    }

    /// Bytes that read differently each time.
    pub fn weak_bytes(&mut self, bytes: &[u8]) {
        self.weak.resize(self.bits.len(), 0);
        self.bytes(bytes);
        self.weak.resize(self.bits.len(), 0xFF);
    }

    pub fn gap(&mut self, count: usize) {
        self.bytes(&vec![if self.density.is_fm() { 0xFF } else { 0x4E }; count]);
    }

    /// A byte with clocks missing: &A1 or &C2 in MFM, an address mark in FM. It starts the CRC afresh.
    pub fn sync(&mut self, byte: u8) {
        self.crc = crc_before_mark(self.density);
        if self.density.is_fm() {
            self.word(interleave(if byte == INDEX_MARK { FM_INDEX_CLOCK } else { FM_MARK_CLOCK }, byte));
            self.crc = crc(self.crc, &[byte]);
        } else {
            self.word(if byte == 0xC2 { MFM_INDEX_SYNC } else { MFM_SYNC });
        }
    }

    /// The two bytes that close a field.
    pub fn crc(&mut self, good: bool) {
        self.bytes(&if good { self.crc } else { !self.crc }.to_be_bytes());
    }

    /// The run of zeros, any sync bytes, and an address mark: &FC index, &FE ID, &FB data or &F8 deleted data.
    pub fn mark(&mut self, mark: u8) {
        if self.density.is_fm() {
            self.bytes(&[0; 6]);
            self.sync(mark);
        } else {
            self.bytes(&[0; 12]);
            (0..3).for_each(|_| self.sync(if mark == INDEX_MARK { 0xC2 } else { 0xA1 }));
            self.bytes(&[mark]);
        }
    }

    /// What IBM's layout has between the index and the first sector.
    pub fn index_field(&mut self) {
        let (before, after) = if self.density.is_fm() { (40, 26) } else { (80, 50) };
        self.gap(before);
        self.mark(INDEX_MARK);
        self.gap(after);
    }

    /// An ID field (cylinder, head, sector, size code) and the gap after it.
    pub fn id_field(&mut self, id: [u8; 4], good_crc: bool) {
        self.mark(ID_MARK);
        self.bytes(&id);
        self.crc(good_crc);
        self.gap(self.density.id_gap() as usize);
    }

    pub fn data_field(&mut self, data: &[u8], deleted: bool, good_crc: bool) {
        self.mark(if deleted { DELETED_MARK } else { DATA_MARK });
        self.bytes(data);
        self.crc(good_crc);
    }

    /// Fills the rest of the revolution with gap. More than fits makes a long track, whose cells pass faster.
    pub fn finish(mut self) -> Cells {
        self.gap((self.density.bytes_per_track() as usize).saturating_sub(self.position()));
        self.into_cells()
    }

    /// Fills the rest of the revolution with gap, and drops what does not fit.
    pub fn cut_at_index(mut self) -> Cells {
        self.bits.truncate(self.density.bytes_per_track() as usize * 2);
        self.finish()
    }

    pub(super) fn into_cells(self) -> Cells {
        Cells::new(self.bits, usize::MAX).with_weak(self.weak)
    }
}
