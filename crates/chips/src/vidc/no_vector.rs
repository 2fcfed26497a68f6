//! Stands in for the vector code on hosts that have none, and leaves every pixel to the caller.

pub(super) type Levels = [[u8; 16]; 3];

pub(super) fn expand_bytes(_levels: &Levels, _data: &[u8], _pixels: &mut [u32]) -> usize {
    0
}

pub(super) use expand_bytes as expand_nibbles;
