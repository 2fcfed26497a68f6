//! What is drawn besides characters: underlines and the caret.

use syracuse_kernel::vdu::{self, Point, Rectangle, Surface, point};
use syracuse_kernel::{Module, Os};

use crate::fonts::files::FULL;
use crate::fonts::state::FontManager;
use crate::fonts::state::colours::{LEVELS, Table};
use crate::geometry::{add, clamped};

/// No pixel that matters is further from the corner of the screen, and sums of these cannot overflow.
const FURTHEST: i64 = 1 << 26;

/// The millipoints along each side of a pixel, where painting goes now.
#[derive(Clone, Copy)]
pub struct Grid([i64; 2]);

impl Grid {
    pub fn of(os: &Os) -> Self {
        let (mode, [across, up]) = (vdu::drawing_mode(os), FontManager::of(os).unit);
        Self([(across, mode.x_eig), (up, mode.y_eig)].map(|(unit, eig)| i64::from(unit.max(1)) << eig))
    }

    /// A point in `parts`ths of a pixel, rounded down.
    pub fn divide(&self, p: Point, parts: i64) -> Point {
        let along =
            |value: i32, side: i64| (i64::from(value) * parts).div_euclid(side).clamp(-FURTHEST, FURTHEST) as i32;
        point(along(p.x, self.0[0]), along(p.y, self.0[1]))
    }

    /// The pixel whose bottom left corner is nearest to a point.
    pub fn nearest(&self, p: Point) -> Point {
        let halves = self.divide(p, 2);
        point((halves.x + 1) >> 1, (halves.y + 1) >> 1)
    }

    /// A pixel's bottom left corner, in millipoints.
    pub fn corner(&self, pixel: Point) -> Point {
        point(clamped(i64::from(pixel.x) * self.0[0]), clamped(i64::from(pixel.y) * self.0[1]))
    }
}

/// Fills a box that is given in millipoints, shading the rows that it only partly covers.
pub fn underline(os: &mut Os, area: Rectangle, table: &Table) {
    const PARTS: i32 = LEVELS as i32;
    let grid = Grid::of(os);
    let [left, right] = [area.min, area.max].map(|p| grid.divide(p, 1).x);
    let top = grid.divide(area.max, PARTS.into()).y;
    // Rounded up.
    let bottom = grid.divide(add(area.min, point(0, -1)), PARTS.into()).y + 1;
    let mut surface = Surface::of(os);
    let rows = Rectangle { min: point(left, bottom.div_euclid(PARTS)), max: point(right - 1, top.div_euclid(PARTS)) };
    let Some(Rectangle { min, max }) = surface.window().overlap(&rows).filter(|_| surface.has_graphics()) else {
        return;
    };
    for y in min.y..=max.y {
        let level = (top.min((y + 1) * PARTS) - bottom.max(y * PARTS)).clamp(0, FULL.into()) as usize;
        if level > 0 {
            surface.fill(Rectangle { min: point(min.x, y), max: point(max.x, y) }, table.pixels[level]);
        }
    }
}

/// Font_Caret. A tall one has curled ends.
pub fn caret(os: &mut Os) {
    const IN_OS_UNITS: u32 = 1 << 4;
    /// The height that each kind takes, in widths of a pixel, and how far from the stem the pixels of its rows are.
    const CURLS: [(i32, &[&[i32]]); 2] = [(24, &[&[-3, -2, 2, 3], &[-1, 1]]), (16, &[&[-1, 1]])];
    let [colour, height, flags, x, y, ..] = os.frame.r.map(u32::cast_signed);
    let at = point(x, y);
    let at = if flags as u32 & IN_OS_UNITS == 0 { at } else { FontManager::of(os).to_millipoints(at) };
    let foot = Grid::of(os).divide(at, 1);
    let mut surface = Surface::of(os);
    let mode = surface.mode();
    let rows = height >> mode.y_eig;
    if !surface.has_graphics() || rows <= 0 {
        return;
    }
    let curl = CURLS.iter().find(|(least, _)| height >> mode.x_eig >= *least).map_or(&[][..], |(_, curl)| curl);
    let mut invert = |x: i32, bottom: i32, top: i32| {
        surface.invert(Rectangle { min: add(foot, point(x, bottom)), max: add(foot, point(x, top)) }, colour as u8);
    };
    invert(0, curl.len() as i32, rows - 1 - curl.len() as i32);
    for (row, columns) in (0..).zip(curl) {
        for &x in *columns {
            invert(x, row, row);
            invert(x, rows - 1 - row, rows - 1 - row);
        }
    }
}
