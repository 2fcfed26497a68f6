//! From a font's design units to millipoints and pixels.

use syracuse_kernel::vdu::{Point, point};

use crate::geometry::{Matrix, add, clamped};

/// Outlines are placed in units of which this many make a pixel.
pub const FINE: i32 = 2048;
/// The size of a design unit is held in these parts of a pixel, with sixteen bits of fraction.
const PARTS: i32 = 512;
const POINTS_IN_INCH: i128 = 72;
const MILLIPOINTS_IN_INCH: i64 = 72_000;

#[derive(Clone, Copy)]
pub struct Scale {
    /// The units in an em.
    pub design_size: i32,
    /// In sixteenths of a point.
    pub size: [u32; 2],
    /// Its translation is in millipoints.
    pub matrix: Matrix,
    pub dpi: [u32; 2],
}

impl Scale {
    /// How far a design unit along one axis goes along another. Rounding this settles ties as RISC OS does.
    fn step(&self, from: usize, to: usize) -> i128 {
        let factors =
            [self.matrix.0[2 * from + to].into(), self.size[from].into(), self.dpi[to].into(), i128::from(PARTS)];
        let numerator: i128 = factors.iter().product();
        // The size is in sixteenths of a point.
        let denominator = 16 * POINTS_IN_INCH * i128::from(self.design_size.max(1));
        (numerator + denominator / 2).div_euclid(denominator)
    }

    /// Without the matrix's translation.
    pub fn vector(&self, p: Point) -> Point {
        let along = |axis: usize| {
            let parts = i128::from(p.x) * self.step(0, axis) + i128::from(p.y) * self.step(1, axis);
            ((parts * i128::from(FINE / PARTS)) >> 16).clamp(i32::MIN.into(), i32::MAX.into()) as i32
        };
        point(along(0), along(1))
    }

    pub fn place(&self, p: Point) -> Point {
        add(self.vector(p), self.millipoints_to_fine(self.matrix.translation()))
    }

    pub fn millipoints_to_fine(&self, p: Point) -> Point {
        let convert = |value: i32, dpi: u32| {
            clamped((i64::from(value) * i64::from(dpi) * i64::from(FINE)).div_euclid(MILLIPOINTS_IN_INCH))
        };
        point(convert(p.x, self.dpi[0]), convert(p.y, self.dpi[1]))
    }

    /// The width and height, in pixels, of the box round an em square.
    pub fn em_pixels(&self) -> [u32; 2] {
        let [across, up] = [point(self.design_size, 0), point(0, self.design_size)].map(|side| self.vector(side));
        [(across.x, up.x), (across.y, up.y)].map(|(a, b)| a.unsigned_abs().max(b.unsigned_abs()) / FINE as u32)
    }
}
