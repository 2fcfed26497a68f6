//! Reads little-endian values from a file's bytes.

use syracuse_kernel::vdu::{Point, point};

#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn at(bytes: &'a [u8], offset: usize) -> Option<Self> {
        bytes.get(offset..).map(Self)
    }

    pub fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes(N)?.try_into().ok()
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn half(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn signed_half(&mut self) -> Option<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub fn word(&mut self) -> Option<usize> {
        self.array().map(|bytes| u32::from_le_bytes(bytes) as usize)
    }

    /// A character's code, in two bytes or in one.
    pub fn code(&mut self, is_wide: bool) -> Option<u16> {
        if is_wide { self.half() } else { self.byte().map(u16::from) }
    }

    /// Two signed coordinates, of twelve bits each or of eight.
    pub fn pair(&mut self, is_wide: bool) -> Option<Point> {
        if !is_wide {
            let [x, y] = self.array()?.map(u8::cast_signed);
            return Some(point(x.into(), y.into()));
        }
        let [low, middle, high] = self.array()?;
        let both = i32::from_le_bytes([0, low, middle, high]);
        Some(point(both << 12 >> 20, both >> 20))
    }
}
