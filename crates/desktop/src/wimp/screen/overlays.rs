//! The caret, which lies over its window and is taken off by drawing it again.

use super::colours::RED;
use super::paint::Stroke;
use crate::wimp::state::Caret;
use crate::wimp::state::geometry::{Point, rect};

/// Draws or removes the caret, for a work area whose origin is there.
pub fn invert_caret(scene: &mut Vec<Stroke>, caret: &Caret, origin: Point, pixel: Point) {
    const INVISIBLE: u32 = 1 << 25;
    const HAS_COLOUR: u32 = 1 << 26;
    if caret.flags & INVISIBLE != 0 {
        return;
    }
    let colour = if caret.flags & HAS_COLOUR != 0 { (caret.flags >> 16) as u8 } else { RED };
    let foot = caret.at.plus(origin).on_grid(pixel);
    let top = (foot.y + (caret.flags & 0xFFFF) as i32) & -pixel.y;
    scene.push(Stroke::Invert(rect(foot.x, foot.y + pixel.y, foot.x + pixel.x, top - pixel.y), colour));
    for y in [foot.y, top - pixel.y] {
        scene.push(Stroke::Invert(rect(foot.x - 2 * pixel.x, y, foot.x + 3 * pixel.x, y + pixel.y), colour));
    }
}
