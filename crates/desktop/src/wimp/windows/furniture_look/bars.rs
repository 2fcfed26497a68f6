//! What differs between a bar that runs across and one that runs down.

use crate::wimp::state::geometry::{Point, Rect, point};

/// The names of a scroll bar's sprites. Each pair is for the top or the left, and then the other end.
pub struct ScrollBar {
    pub way: Way,
    pub well_caps: [&'static str; 2],
    pub wells: [&'static str; 2],
    pub slider_caps: [&'static str; 2],
    pub slider: &'static str,
    pub grip: &'static str,
}

pub const VERTICAL: ScrollBar = ScrollBar {
    way: Way::Down,
    well_caps: ["vwelltcap", "vwellbcap"],
    wells: ["vwellt", "vwellb"],
    slider_caps: ["vbart", "vbarb"],
    slider: "vbarmid",
    grip: "vblip",
};

pub const HORIZONTAL: ScrollBar = ScrollBar {
    way: Way::Across,
    well_caps: ["hwelllcap", "hwellrcap"],
    wells: ["hwelll", "hwellr"],
    slider_caps: ["hbarl", "hbarr"],
    slider: "hbarmid",
    grip: "hblip",
};

/// The way that a bar runs.
#[derive(Clone, Copy)]
pub enum Way {
    Across,
    Down,
}

impl Way {
    pub fn length(self, size: Point) -> i32 {
        match self {
            Self::Across => size.x,
            Self::Down => size.y,
        }
    }

    /// A distance at right angles to this way.
    pub fn across(self, distance: i32) -> Point {
        match self {
            Self::Across => point(0, distance),
            Self::Down => point(distance, 0),
        }
    }

    /// Where an area starts and ends, in numbers that grow this way.
    pub fn ends(self, area: Rect) -> [i32; 2] {
        match self {
            Self::Across => [area.x0, area.x1],
            Self::Down => [-area.y1, -area.y0],
        }
    }

    /// A part of a bar, between two such numbers.
    pub fn between(self, bar: Rect, start: i32, end: i32) -> Rect {
        match self {
            Self::Across => Rect { x0: start, x1: end, ..bar },
            Self::Down => Rect { y0: -end, y1: -start, ..bar },
        }
    }
}
