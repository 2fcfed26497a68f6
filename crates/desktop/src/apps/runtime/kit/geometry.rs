//! Points and rectangles in OS units. Their sums wrap, since other tasks supply some of the numbers.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;
use syracuse_riscos::swi;

use crate::apps::runtime::system::{Block, Buffer, System};

pub const CHARACTER_WIDTH: i32 = 16;
pub const CHARACTER_HEIGHT: i32 = 32;

pub fn text_width(text: &str) -> i32 {
    text.chars().count() as i32 * CHARACTER_WIDTH
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn read(block: &Block, offset: usize) -> Self {
        Self::new(block.number_at(offset), block.number_at(offset + 4))
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x.wrapping_add(other.x), self.y.wrapping_add(other.y))
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x.wrapping_sub(other.x), self.y.wrapping_sub(other.y))
    }
}

/// It includes its left and bottom edges, but not the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub x0: i32,
    pub y0: i32,
    pub x1: i32,
    pub y1: i32,
}

impl Rect {
    pub const fn new(x0: i32, y0: i32, x1: i32, y1: i32) -> Self {
        Self { x0, y0, x1, y1 }
    }

    /// From its top left corner.
    pub const fn sized(left: i32, top: i32, width: i32, height: i32) -> Self {
        Self::new(left, top.wrapping_sub(height), left.wrapping_add(width), top)
    }

    pub fn read(block: &Block, offset: usize) -> Self {
        let [x0, y0, x1, y1] = block.words_at(offset).map(|word| word as i32);
        Self::new(x0, y0, x1, y1)
    }

    pub fn numbers(self) -> [i32; 4] {
        [self.x0, self.y0, self.x1, self.y1]
    }

    pub fn width(self) -> i32 {
        self.x1.wrapping_sub(self.x0)
    }

    pub fn height(self) -> i32 {
        self.y1.wrapping_sub(self.y0)
    }

    pub fn top_left(self) -> Point {
        Point::new(self.x0, self.y1)
    }

    #[must_use]
    pub fn moved(self, by: Point) -> Self {
        let corner = self.top_left() + by;
        Self::sized(corner.x, corner.y, self.width(), self.height())
    }

    pub fn contains(self, point: Point) -> bool {
        (self.x0..self.x1).contains(&point.x) && (self.y0..self.y1).contains(&point.y)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x0 < other.x1 && other.x0 < self.x1 && self.y0 < other.y1 && other.y0 < self.y1
    }

    /// The least that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.x0.min(other.x0), self.y0.min(other.y0), self.x1.max(other.x1), self.y1.max(other.y1))
    }

    /// With its corners in order, as a rubber band may not leave them.
    #[must_use]
    pub fn ordered(self) -> Self {
        Self::new(self.x0.min(self.x1), self.y0.min(self.y1), self.x0.max(self.x1), self.y0.max(self.y1))
    }
}

pub async fn screen_size(system: &System) -> Result<Point> {
    // XEigFactor, YEigFactor, XWindLimit and YWindLimit.
    const VARIABLES: [u32; 5] = [4, 5, 11, 12, u32::MAX];
    let reply = system.swi(swi::OS_ReadVduVariables, (VARIABLES, Buffer::of(16))).await?;
    let [x_shift, y_shift, last_x, last_y] = reply.buffer.words_at(0);
    let units = |last: u32, shift| last.wrapping_add(1).wrapping_shl(shift) as i32;
    Ok(Point::new(units(last_x, x_shift), units(last_y, y_shift)))
}
