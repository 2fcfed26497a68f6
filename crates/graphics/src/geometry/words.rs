//! A path's elements as Draw lays them out in memory: a code, then coordinates.

use super::path::Element;

pub mod code {
    pub const END: i32 = 0;
    pub const CONTINUE: i32 = 1;
    pub const MOVE: i32 = 2;
    pub const THIN_MOVE: i32 = 3;
    pub const CLOSE_WITH_GAP: i32 = 4;
    pub const CLOSE_WITH_LINE: i32 = 5;
    pub const CURVE: i32 = 6;
    pub const GAP: i32 = 7;
    pub const LINE: i32 = 8;
}

/// With nothing to mark the end.
pub fn to_words(path: &[Element]) -> Vec<i32> {
    let mut words = Vec::with_capacity(3 * path.len());
    for element in path {
        words.push(match element {
            Element::Move(_) => code::MOVE,
            Element::ThinMove(_) => code::THIN_MOVE,
            Element::CloseWithGap => code::CLOSE_WITH_GAP,
            Element::CloseWithLine => code::CLOSE_WITH_LINE,
            Element::Curve(_) => code::CURVE,
            Element::Gap(_) => code::GAP,
            Element::Line(_) => code::LINE,
        });
        words.extend(element.points().iter().flat_map(|p| [p.x, p.y]));
    }
    words
}
