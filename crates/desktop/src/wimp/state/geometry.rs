//! Points and rectangles, in OS units.

use serde::{Deserialize, Deserializer, Serialize, de};

/// Coordinates from programs are held to this, so that sums of a few cannot overflow.
pub const FURTHEST: i32 = 1 << 27;

pub fn coordinate(word: u32) -> i32 {
    word.cast_signed().clamp(-FURTHEST, FURTHEST)
}

/// Whether a value could be such a sum.
pub fn is_in_reach(value: i32) -> bool {
    (-4 * FURTHEST..=4 * FURTHEST).contains(&value)
}

fn read_in_reach<'a, D: Deserializer<'a>>(state: D) -> Result<i32, D::Error> {
    let value = i32::deserialize(state)?;
    if is_in_reach(value) { Ok(value) } else { Err(de::Error::custom("a coordinate is out of range")) }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    #[serde(deserialize_with = "read_in_reach")]
    pub x: i32,
    #[serde(deserialize_with = "read_in_reach")]
    pub y: i32,
}

pub const fn point(x: i32, y: i32) -> Point {
    Point { x, y }
}

impl Point {
    pub fn from_words([x, y]: [u32; 2]) -> Self {
        point(coordinate(x), coordinate(y))
    }

    pub fn words(self) -> [u32; 2] {
        [self.x, self.y].map(i32::cast_unsigned)
    }

    pub fn plus(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }

    pub fn minus(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }

    /// Rounds down to whole pixels of this size.
    pub fn on_grid(self, pixel: Self) -> Self {
        point(self.x & -pixel.x, self.y & -pixel.y)
    }
}

/// The left and bottom edges are inside, and the right and top are not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    #[serde(deserialize_with = "read_in_reach")]
    pub x0: i32,
    #[serde(deserialize_with = "read_in_reach")]
    pub y0: i32,
    #[serde(deserialize_with = "read_in_reach")]
    pub x1: i32,
    #[serde(deserialize_with = "read_in_reach")]
    pub y1: i32,
}

pub const fn rect(x0: i32, y0: i32, x1: i32, y1: i32) -> Rect {
    Rect { x0, y0, x1, y1 }
}

impl Rect {
    pub fn from_words(words: [u32; 4]) -> Self {
        let [x0, y0, x1, y1] = words.map(coordinate);
        Self { x0, y0, x1, y1 }
    }

    pub fn words(self) -> [u32; 4] {
        [self.x0, self.y0, self.x1, self.y1].map(i32::cast_unsigned)
    }

    pub fn width(self) -> i32 {
        self.x1 - self.x0
    }

    pub fn height(self) -> i32 {
        self.y1 - self.y0
    }

    pub fn is_empty(self) -> bool {
        self.x0 >= self.x1 || self.y0 >= self.y1
    }

    pub fn contains(self, p: Point) -> bool {
        (self.x0..self.x1).contains(&p.x) && (self.y0..self.y1).contains(&p.y)
    }

    pub fn encloses(self, other: Self) -> bool {
        self.x0 <= other.x0 && self.y0 <= other.y0 && other.x1 <= self.x1 && other.y1 <= self.y1
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let common = rect(self.x0.max(other.x0), self.y0.max(other.y0), self.x1.min(other.x1), self.y1.min(other.y1));
        (!common.is_empty()).then_some(common)
    }

    pub fn moved(self, by: Point) -> Self {
        rect(self.x0 + by.x, self.y0 + by.y, self.x1 + by.x, self.y1 + by.y)
    }

    /// Moves every edge outwards, or inwards by a negative amount.
    pub fn grown(self, x: i32, y: i32) -> Self {
        rect(self.x0 - x, self.y0 - y, self.x1 + x, self.y1 + y)
    }

    pub fn on_grid(self, pixel: Point) -> Self {
        rect(self.x0 & -pixel.x, self.y0 & -pixel.y, self.x1 & -pixel.x, self.y1 & -pixel.y)
    }

    /// The least rectangle of whole pixels that covers it.
    pub fn covering_pixels(self, pixel: Point) -> Self {
        Self { x1: self.x1 + pixel.x - 1, y1: self.y1 + pixel.y - 1, ..self }.on_grid(pixel)
    }

    /// The four strips, `thickness` thick, that lie just inside its edges: top, left, right and bottom.
    pub fn edges(self, thickness: Point) -> [Self; 4] {
        [
            Self { y0: self.y1 - thickness.y, ..self },
            Self { x1: self.x0 + thickness.x, ..self },
            Self { x0: self.x1 - thickness.x, ..self },
            Self { y1: self.y0 + thickness.y, ..self },
        ]
    }
}
