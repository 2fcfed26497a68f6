//! `x90y45` files: Arthur's bitmaps, of several sizes in one file, with four bits for a pixel.

use syracuse_kernel::vdu::Rectangle;

use super::bitmaps::Bitmap;
use super::reader::Reader;
use crate::geometry::add;

/// The index has no more entries than there are point sizes.
const MOST_SIZES: usize = 255;

/// One of a file's sizes.
#[derive(Clone, Copy)]
pub struct OldBitmaps<'a> {
    /// Along each axis, the size in sixteenths of a point times the dots in an inch.
    pub scale: [i64; 2],
    /// Its `max` is outside it.
    pub bounds: Rectangle,
    /// An offset for each character, and then their pixels.
    table: &'a [u8],
}

impl<'a> OldBitmaps<'a> {
    /// The smallest size that is at least `scale`, or else the largest.
    pub fn nearest(bytes: &'a [u8], scale: [i64; 2]) -> Option<Self> {
        let mut index = Reader(bytes);
        let sizes = std::iter::from_fn(|| Self::read_entry(bytes, &mut index)).take(MOST_SIZES);
        sizes.min_by_key(|size| {
            let is_too_small = size.scale[0] < scale[0] || size.scale[1] < scale[1];
            (is_too_small, size.scale[0].abs_diff(scale[0]) + size.scale[1].abs_diff(scale[1]))
        })
    }

    fn read_entry(bytes: &'a [u8], index: &mut Reader) -> Option<Self> {
        let [points, _bits_per_pixel, x_dpi, y_dpi] = index.array()?.map(i64::from);
        let (_checksum, offset, _length) = (index.word()?, index.word()?, index.word()?);
        let scale = [16 * points * x_dpi, 16 * points * y_dpi];
        let mut reader = Reader::at(bytes, offset).filter(|_| !scale.contains(&0))?;
        let _sizes_again = reader.bytes(16)?;
        let (min, size) = (reader.pair(false)?, reader.pair(false)?);
        Some(Self { scale, bounds: Rectangle { min, max: add(min, size) }, table: reader.0 })
    }

    pub fn bitmap(&self, glyph: u16) -> Option<Bitmap> {
        let code = u8::try_from(glyph).ok()?;
        let offset = Reader::at(self.table, 2 * usize::from(code))?.half().filter(|&offset| offset != 0)?;
        let mut reader = Reader::at(self.table, offset.into())?;
        Bitmap::from_nibbles(reader.pair(false)?, reader.pair(false)?, reader.0)
    }
}
