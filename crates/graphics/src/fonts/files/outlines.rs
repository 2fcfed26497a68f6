//! Outlines files, of versions 4 to 8. Coordinates are in design units.

use syracuse_kernel::vdu::{Point, Rectangle};

use super::chunks::{CHUNK_OFFSETS, Chunked, FIRST_WITH_ANY_CHUNKS, IS_OUTLINE, TABLE, WIDE_COORDINATES};
use super::reader::Reader;
use crate::geometry::{Element, add};

// A character's flags.
const IS_COMPOSITE: u8 = 1 << 4;
const HAS_ACCENT: u8 = 1 << 5;
const WIDE_CODES: u8 = 1 << 6;
// The flags in the byte that ends a path.
const STROKES_FOLLOW: u8 = 1 << 2;
const INCLUSIONS_FOLLOW: u8 = 1 << 3;
// The file's flags.
const WIDE_SCAFFOLD_CODES: usize = 1 << 0;
const NEVER_SMOOTH: usize = 1 << 1;
const NON_ZERO_WINDING: usize = 1 << 2;

const FIRST_WITH_STROKE_LIMIT: u8 = 5;
/// Characters may include each other, and scaffolds inherit from each other, in circles.
const MOST_VISITS: u32 = 16;
const MOST_ELEMENTS: usize = 2048;

/// An element, and for each axis the scaffold line that its end moves with, or zero.
#[derive(Clone, Copy)]
pub struct Linked {
    pub element: Element,
    pub lines: [u8; 2],
}

#[derive(Clone, Copy)]
pub enum Width {
    Stem(u8),
    /// The left or the bottom of a curve.
    LowTangent,
    HighTangent,
}

/// A hint: a feature that should sit well on the pixels.
#[derive(Clone, Copy)]
pub struct ScaffoldLine {
    pub position: i32,
    pub width: Width,
    /// The line that it moves with, or zero.
    pub parent: u8,
    /// It keeps its proportion between its parent and that line's own.
    pub is_linear: bool,
}

/// For x and for y, lines 1 to 7.
pub type Scaffold = [[Option<ScaffoldLine>; 8]; 2];

/// A character is one of these, or several if it has an accent.
#[derive(Clone, Default)]
pub struct Part {
    pub filled: Vec<Linked>,
    /// Thin lines that keep small letters from breaking up.
    pub strokes: Vec<Linked>,
    pub scaffold: Scaffold,
    pub offset: Point,
}

#[derive(Clone, Copy)]
pub struct OutlineFile<'a> {
    file: Chunked<'a>,
    scaffold_count: usize,
    flags: usize,
}

impl<'a> OutlineFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let file = Chunked::parse(bytes).filter(|file| file.bits_per_pixel == 0 && file.design_size != 0)?;
        if file.version < FIRST_WITH_ANY_CHUNKS {
            return Some(Self { file, scaffold_count: 256, flags: 0 });
        }
        let mut reader = Reader::at(bytes, CHUNK_OFFSETS + 8)?;
        Some(Self { file, scaffold_count: reader.word()?.min(1 << 16), flags: reader.word()? })
    }

    pub fn design_size(&self) -> i32 {
        self.file.design_size.into()
    }

    pub fn bounds(&self) -> Rectangle {
        self.file.bounds
    }

    pub fn is_never_smooth(&self) -> bool {
        self.flags & NEVER_SMOOTH != 0
    }

    pub fn is_non_zero(&self) -> bool {
        self.flags & NON_ZERO_WINDING != 0
    }

    /// The size of an em, in pixels, from which strokes are left out. With zero they never are.
    pub fn stroke_limit(&self) -> u8 {
        let limit = self.file.bytes.get(TABLE + 2 * self.scaffold_count);
        limit.copied().filter(|_| self.file.version >= FIRST_WITH_STROKE_LIMIT).unwrap_or(0)
    }

    /// As much of a character as can be read.
    pub fn parts(&self, glyph: u16) -> Vec<Part> {
        let mut parts = Vec::new();
        let mut wanted = vec![(glyph, Point::default())];
        for _ in 0..MOST_VISITS {
            let Some((glyph, offset)) = wanted.pop() else { break };
            let mut included = Vec::new();
            parts.extend(self.part(glyph, &mut included).map(|part| Part { offset, ..part }));
            wanted.extend(included.into_iter().rev().map(|(glyph, further)| (glyph, add(offset, further))));
        }
        parts
    }

    /// A character's own paths. The characters that it includes go in `included`.
    fn part(&self, glyph: u16, included: &mut Vec<(u16, Point)>) -> Option<Part> {
        let mut reader = self.file.character(glyph)?;
        let flags = reader.byte().filter(|flags| flags & IS_OUTLINE != 0)?;
        let (is_wide, has_wide_codes) = (flags & WIDE_COORDINATES != 0, flags & WIDE_CODES != 0);
        if flags & IS_COMPOSITE != 0 {
            included.push((reader.code(has_wide_codes)?, Point::default()));
        }
        if flags & HAS_ACCENT != 0 {
            included.push((reader.code(has_wide_codes)?, reader.pair(is_wide)?));
        }
        if flags & (IS_COMPOSITE | HAS_ACCENT) != 0 {
            return None;
        }
        let _bounds = (reader.pair(is_wide)?, reader.pair(is_wide)?);
        let mut part = Part { scaffold: self.scaffold(glyph), ..Part::default() };
        let mut ending = read_path(&mut reader, is_wide, Element::Move, &mut part.filled)?;
        if ending & STROKES_FOLLOW != 0 {
            ending = read_path(&mut reader, is_wide, Element::ThinMove, &mut part.strokes)?;
        }
        while ending & INCLUSIONS_FOLLOW != 0
            && included.len() < MOST_VISITS as usize
            && let glyph @ 1.. = reader.code(has_wide_codes)?
        {
            included.push((glyph, reader.pair(is_wide)?));
        }
        Some(part)
    }

    fn scaffold(&self, mut glyph: u16) -> Scaffold {
        let mut scaffold = Scaffold::default();
        let mut wanted = [u8::MAX; 2];
        for _ in 0..MOST_VISITS {
            let Some(base) = self.add_lines(glyph, &mut wanted, &mut scaffold) else { break };
            glyph = base;
        }
        scaffold
    }

    /// Adds those of a character's own lines that are `wanted`, and gives the character that has the rest.
    fn add_lines(&self, glyph: u16, wanted: &mut [u8; 2], scaffold: &mut Scaffold) -> Option<u16> {
        const WIDE_BASE: u16 = 1 << 15;
        if !(1..self.scaffold_count).contains(&glyph.into()) {
            return None;
        }
        let entry = Reader::at(self.file.bytes, TABLE + 2 * usize::from(glyph))?.half().filter(|&entry| entry != 0)?;
        let are_all_wide = self.flags & WIDE_SCAFFOLD_CODES != 0;
        let offset = if are_all_wide { entry } else { entry & !WIDE_BASE };
        let mut reader = Reader::at(self.file.bytes, TABLE + usize::from(offset))?;
        let base = reader.code(are_all_wide || entry & WIDE_BASE != 0)?;
        let (inherited, own): ([u8; 2], [u8; 2]) = (reader.array()?, reader.array()?);
        for axis in 0..2 {
            for number in (0..8).filter(|number| own[axis] >> number & 1 != 0) {
                let line = read_scaffold_line(&mut reader)?;
                if wanted[axis] >> number & 1 != 0 {
                    scaffold[axis][number] = Some(line);
                }
            }
            wanted[axis] &= inherited[axis] & !own[axis];
        }
        Some(base)
    }
}

fn read_scaffold_line(reader: &mut Reader) -> Option<ScaffoldLine> {
    const LOW_TANGENT: u8 = 254;
    const HIGH_TANGENT: u8 = 255;
    let bits = reader.signed_half()?;
    let width = match reader.byte()? {
        LOW_TANGENT => Width::LowTangent,
        HIGH_TANGENT => Width::HighTangent,
        width => Width::Stem(width),
    };
    Some(ScaffoldLine { position: (bits << 4 >> 4).into(), width, parent: (bits >> 12 & 7) as u8, is_linear: bits < 0 })
}

/// Gives the byte that ended the path.
fn read_path(reader: &mut Reader, is_wide: bool, start: fn(Point) -> Element, path: &mut Vec<Linked>) -> Option<u8> {
    const END: u8 = 0;
    const MOVE: u8 = 1;
    const LINE: u8 = 2;
    while path.len() < MOST_ELEMENTS {
        let byte = reader.byte()?;
        let element = match byte & 3 {
            END => return Some(byte),
            MOVE => start(reader.pair(is_wide)?),
            _ if path.is_empty() => return None,
            LINE => Element::Line(reader.pair(is_wide)?),
            _ => Element::Curve([reader.pair(is_wide)?, reader.pair(is_wide)?, reader.pair(is_wide)?]),
        };
        path.push(Linked { element, lines: [byte >> 2 & 7, byte >> 5] });
    }
    None
}
