//! A picture of a desktop in mode 12. The two systems draw in their own ways, so only shapes are compared.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use syracuse_machine::Frame;

use super::super::Result;

const WIDTH: usize = 640;
const HEIGHT: usize = 256;
const ICON_BAR_LINES: usize = 34;
/// More than a pointer has, in two places.
const POINTERS_PIXELS: usize = 250;
const BACKDROP: [u8; 3] = [0x77; 3];
const ICON_BAR: [u8; 3] = [0xDD; 3];
/// The corner in which scripts open a directory, whose window each system sizes for itself.
const FILER_CORNER: (usize, usize) = (260, 72);

pub(super) type Shape = BTreeSet<usize>;

/// The share of what is in either shape that is in both.
pub(super) fn overlap(a: &Shape, b: &Shape) -> f64 {
    a.intersection(b).count() as f64 / a.union(b).count().max(1) as f64
}

pub(super) struct Picture(Vec<[u8; 3]>);

impl Picture {
    pub(super) fn of(frame: &Frame) -> Self {
        let area = &frame.display;
        let pixel = |index: usize| {
            let x = area.x as usize + index % WIDTH * area.width as usize / WIDTH;
            let y = area.y as usize + index / WIDTH * area.height as usize / HEIGHT;
            let [red, green, blue, _] = frame.pixels[y * frame.width as usize + x].to_ne_bytes();
            [red, green, blue]
        };
        Self((0..WIDTH * HEIGHT).map(pixel).collect())
    }

    /// The pixels above the icon bar and outside the Filer's corner.
    fn compared() -> impl Iterator<Item = usize> {
        let is_outside_corner = |index: &usize| index % WIDTH >= FILER_CORNER.0 || index / WIDTH >= FILER_CORNER.1;
        (0..WIDTH * (HEIGHT - ICON_BAR_LINES)).filter(is_outside_corner)
    }

    /// The pixels that windows cover.
    pub(super) fn covered(&self) -> Shape {
        Self::compared().filter(|&index| self.0[index] != BACKDROP).collect()
    }

    /// The cells of a coarse grid in which something has changed.
    pub(super) fn changes_since(&self, before: &Self) -> Shape {
        const CELL: (usize, usize) = (32, 16);
        let changed = Self::compared().filter(|&index| self.0[index] != before.0[index]);
        changed.map(|index| index / WIDTH / CELL.1 * WIDTH + index % WIDTH / CELL.0).collect()
    }

    /// Whether more has changed than the pointer would account for.
    pub(super) fn differs_from(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).filter(|(own, other)| own != other).count() > POINTERS_PIXELS
    }

    /// Turns the picture round so that what was `x` OS units across is in the middle.
    pub(super) fn centred_on(mut self, x: i32) -> Self {
        let shift = (x / 2 - WIDTH as i32 / 2).rem_euclid(WIDTH as i32) as usize;
        self.0.chunks_mut(WIDTH).for_each(|line| line.rotate_left(shift));
        self
    }

    pub(super) fn has_windows(&self) -> bool {
        self.covered().len() > POINTERS_PIXELS
    }

    /// How many of the icon bar's columns have something in them.
    pub(super) fn icon_bar_width(&self) -> usize {
        let lines = HEIGHT - ICON_BAR_LINES + 4..HEIGHT - 2;
        (4..WIDTH - 4).filter(|x| lines.clone().any(|y| self.0[y * WIDTH + x] != ICON_BAR)).count()
    }

    pub(super) fn save(&self, path: &Path) -> Result {
        let lines = self.0.chunks(WIDTH).flat_map(|line| [line, line]);
        let mut encoder = png::Encoder::new(BufWriter::new(File::create(path)?), WIDTH as u32, 2 * HEIGHT as u32);
        encoder.set_color(png::ColorType::Rgb);
        Ok(encoder.write_header()?.write_image_data(&lines.flatten().flatten().copied().collect::<Vec<u8>>())?)
    }
}
