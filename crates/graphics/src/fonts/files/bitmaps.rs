//! Bitmap files: `f9999x9999` with four bits for a pixel, and `b9999x9999` with one.

use syracuse_kernel::vdu::{Point, Rectangle, point};

use super::chunks::{CHUNK_LENGTH, Chunked, IS_OUTLINE, MAGIC, TABLE, WIDE_COORDINATES};
use super::reader::Reader;
use crate::geometry::{add, bounds};

/// The level of a pixel that is wholly covered.
pub const FULL: u8 = 15;

// A character's flags. The top four bits say how its runs are packed, or are zero if they are not.
const ONE_BIT: u8 = 1 << 1;
const STARTS_INKED: u8 = 1 << 2;

/// A character's pixels, in rows from the bottom.
#[derive(Clone, Default)]
pub struct Bitmap {
    /// From the character's origin to the bottom left pixel.
    pub corner: Point,
    pub width: usize,
    pub levels: Vec<u8>,
}

impl Bitmap {
    pub fn size(&self) -> Point {
        point(self.width as i32, self.levels.len().checked_div(self.width).unwrap_or(0) as i32)
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.levels.chunks_exact(self.width.max(1))
    }

    /// Zero outside it.
    pub fn level(&self, p: Point) -> u8 {
        let (x, y) = (p.x - self.corner.x, p.y - self.corner.y);
        let is_inside = (0..self.width as i32).contains(&x) && y >= 0;
        if is_inside { self.levels.get(y as usize * self.width + x as usize).copied().unwrap_or(0) } else { 0 }
    }

    /// Each pixel of an area, whose corners are both inside it, has the level that `level` gives.
    pub fn from_fn(area: Rectangle, level: impl Fn(Point) -> u8) -> Self {
        let points = (area.min.y..=area.max.y).flat_map(|y| (area.min.x..=area.max.x).map(move |x| point(x, y)));
        Self { corner: area.min, width: area.width().max(0) as usize, levels: points.map(level).collect() }
    }

    /// Without its blank margins.
    pub fn trimmed(&self) -> Self {
        let inked = (0..self.levels.len()).filter(|&index| self.levels[index] != 0);
        let points =
            inked.map(|index| add(self.corner, point((index % self.width) as i32, (index / self.width) as i32)));
        bounds(points).map_or_else(Self::default, |area| Self::from_fn(area, |p| self.level(p)))
    }

    pub(super) fn from_nibbles(corner: Point, size: Point, bytes: &[u8]) -> Option<Self> {
        let (width, count) = area(size)?;
        let levels = nibbles(bytes.get(..count.div_ceil(2))?).take(count).collect();
        Some(Self { corner, width, levels })
    }
}

/// The width, and the number of pixels.
fn area(size: Point) -> Option<(usize, usize)> {
    let width = usize::try_from(size.x).ok()?;
    Some((width, width * usize::try_from(size.y).ok()?))
}

fn nibbles(bytes: &[u8]) -> impl Iterator<Item = u8> {
    bytes.iter().flat_map(|byte| [byte & 15, byte >> 4])
}

#[derive(Clone, Copy)]
pub struct BitmapFile<'a>(Chunked<'a>);

impl<'a> BitmapFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        Chunked::parse(bytes).filter(|file| file.bits_per_pixel != 0).map(Self)
    }

    pub fn bounds(&self) -> Rectangle {
        self.0.bounds
    }

    /// Along each axis, the size in sixteenths of a point times the dots in an inch.
    pub fn scale(&self) -> Option<[i64; 2]> {
        let mut reader = Reader::at(self.0.bytes, TABLE + 2)?;
        let mut product = || Some(i64::from(reader.half()?) * i64::from(reader.half()?));
        Some([product()?, product()?])
    }

    pub fn bitmap(&self, glyph: u16) -> Option<Bitmap> {
        let mut reader = self.0.character(glyph)?;
        let flags = reader.byte().filter(|flags| flags & IS_OUTLINE == 0)?;
        let is_wide = flags & WIDE_COORDINATES != 0;
        let (corner, size) = (reader.pair(is_wide)?, reader.pair(is_wide)?);
        if flags & ONE_BIT == 0 {
            return Bitmap::from_nibbles(corner, size, reader.0);
        }
        let (width, count) = area(size)?;
        let levels = match flags >> 4 {
            0 => {
                let bits = reader.bytes(count.div_ceil(8))?.iter().flat_map(|byte| (0..8).map(move |n| byte >> n & 1));
                bits.take(count).map(|bit| bit * FULL).collect()
            }
            longest => unpack(reader.0, longest.into(), flags & STARTS_INKED != 0, width, count)?,
        };
        Some(Bitmap { corner, width, levels })
    }
}

/// Runs of alternate colours, packed as in TeX's PK files. Those up to `longest` take one nibble.
fn unpack(bytes: &[u8], longest: usize, mut is_inked: bool, width: usize, count: usize) -> Option<Vec<u8>> {
    const REPEAT_ROW: usize = 14;
    const REPEAT_ROW_ONCE: usize = 15;
    let mut nibbles = nibbles(bytes).map(usize::from);
    let mut levels = Vec::new();
    let mut repeats = 0;
    while levels.len() < count {
        match nibbles.next()? {
            REPEAT_ROW => repeats = packed_number(nibbles.next()?, &mut nibbles, longest)?,
            REPEAT_ROW_ONCE => repeats = 1,
            first => {
                let mut run = packed_number(first, &mut nibbles, longest)?;
                while run > 0 && levels.len() < count {
                    levels.push(if is_inked { FULL } else { 0 });
                    run -= 1;
                    while repeats > 0 && levels.len() % width == 0 && levels.len() < count {
                        levels.extend_from_within(levels.len() - width..);
                        repeats -= 1;
                    }
                }
                is_inked = !is_inked;
            }
        }
    }
    Some(levels)
}

fn packed_number(first: usize, nibbles: &mut impl Iterator<Item = usize>, longest: usize) -> Option<usize> {
    const LAST_OF_TWO_NIBBLES: usize = 13;
    const MOST_DIGITS: usize = 6;
    if first > longest {
        return Some((first - longest - 1) * 16 + nibbles.next()? + longest + 1);
    } else if first > 0 {
        return Some(first);
    }
    // As many more digits follow the first as there were zeros before it.
    let (zeros, mut number) = (1..MOST_DIGITS).zip(&mut *nibbles).find(|&(_, digit)| digit != 0)?;
    for _ in 0..zeros {
        number = number * 16 + nibbles.next()?;
    }
    Some(number - 15 + LAST_OF_TWO_NIBBLES.checked_sub(longest)? * 16 + longest)
}

/// A file of 256 characters. `sizes` holds the size and the resolution for x, and then for y.
pub fn write_bitmap_file(name: &str, sizes: [u16; 4], is_smooth: bool, characters: &[Bitmap]) -> Vec<u8> {
    const VERSION: u8 = 4;
    const TABLE_SIZE: u16 = 10;
    let [width, x_dpi, height, y_dpi] = sizes;
    let mut table: Vec<u8> = [TABLE_SIZE].iter().chain(&sizes).flat_map(|value| value.to_le_bytes()).collect();
    table.extend(format!("{name}\0{}x{} points at {x_dpi}x{y_dpi} dpi\0", width / 16, height / 16).bytes());
    align(&mut table);

    let corners = characters.iter().flat_map(|bitmap| [bitmap.corner, add(bitmap.corner, bitmap.size())]);
    let Rectangle { min, max } = bounds(corners).unwrap_or_default();
    let mut file = [MAGIC, &[if is_smooth { 4 } else { 1 }, VERSION, 0, 0]].concat();
    file.extend([min.x, min.y, max.x - min.x, max.y - min.y].iter().flat_map(|&value| (value as i16).to_le_bytes()));
    for chunk in characters.chunks(CHUNK_LENGTH) {
        file.extend(((TABLE + table.len()) as u32).to_le_bytes());
        table.extend(write_chunk(chunk, is_smooth));
    }
    file.extend(((TABLE + table.len()) as u32).to_le_bytes());
    file.extend(table);
    file
}

fn align(bytes: &mut Vec<u8>) {
    bytes.resize(bytes.len().next_multiple_of(4), 0);
}

fn write_chunk(characters: &[Bitmap], is_smooth: bool) -> Vec<u8> {
    let mut chunk = vec![0; 4 * CHUNK_LENGTH];
    for (place, bitmap) in characters.iter().enumerate().filter(|(_, bitmap)| !bitmap.levels.is_empty()) {
        let offset = chunk.len() as u32;
        chunk[4 * place..][..4].copy_from_slice(&offset.to_le_bytes());
        chunk.push(WIDE_COORDINATES | if is_smooth { 0 } else { ONE_BIT });
        for Point { x, y } in [bitmap.corner, bitmap.size()] {
            chunk.extend(&(x & 0xFFF | y << 12).to_le_bytes()[..3]);
        }
        let bits = if is_smooth { 4 } else { 1 };
        let pack = |levels: &[u8]| levels.iter().rev().fold(0, |byte, level| byte << bits | level >> (4 - bits));
        chunk.extend(bitmap.levels.chunks(8 / bits).map(pack));
        align(&mut chunk);
    }
    chunk
}
