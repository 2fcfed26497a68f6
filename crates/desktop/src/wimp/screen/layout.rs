//! Where an icon's text and sprite go.

use serde::{Deserialize, Serialize};

use crate::wimp::state::geometry::{Point, Rect, point, rect};
use crate::wimp::state::icon::flag;

/// Between text and the border beside it.
const MARGIN: i32 = 6;

/// All that decides it, but the size of the text.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Layout {
    pub bounds: Rect,
    pub flags: u32,
    /// The thickness of the border.
    pub border: Point,
    /// The size of the sprite.
    pub sprite: Point,
    /// Left and right change places.
    pub is_mirrored: bool,
}

#[derive(Clone, Copy)]
enum Side {
    /// The left, or the bottom.
    Low,
    Middle,
    High,
}

/// Where something of this length starts, between two edges.
fn align(side: Side, length: i32, low: i32, high: i32) -> i32 {
    match side {
        Side::Low => low,
        Side::Middle => (low + high - length) >> 1,
        Side::High => high - length,
    }
}

impl Layout {
    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    fn has_both(&self) -> bool {
        self.has(flag::TEXT) && self.has(flag::SPRITE)
    }

    fn alignment(&self) -> [bool; 3] {
        [flag::CENTRED_ACROSS, flag::CENTRED_DOWN, flag::RIGHT_JUSTIFIED].map(|flag| self.has(flag))
    }

    /// The sides that the text and the sprite take, from left to right.
    fn across(&self) -> [Side; 2] {
        let [start, end] = if self.is_mirrored { [Side::High, Side::Low] } else { [Side::Low, Side::High] };
        match self.alignment() {
            [false, true, true] if self.has_both() => [start, end],
            [true, true, true] if self.has_both() => [end, start],
            [true, ..] => [Side::Middle; 2],
            [false, _, true] => [end; 2],
            [false, _, false] => [start; 2],
        }
    }

    /// The same, from bottom to top.
    fn up(&self) -> [Side; 2] {
        match self.alignment() {
            [_, true, _] => [Side::Middle; 2],
            _ if !self.has_both() => [Side::Middle, Side::Low],
            [true, _, true] => [Side::High, Side::Low],
            _ => [Side::Low, Side::High],
        }
    }

    /// Its bottom left corner. A sprite takes no notice of the border.
    pub fn sprite_corner(&self) -> Point {
        let ([_, across], [_, up], Rect { x0, y0, x1, y1 }) = (self.across(), self.up(), self.bounds);
        point(align(across, self.sprite.x, x0, x1), align(up, self.sprite.y, y0, y1))
    }

    /// The part of the icon that text is meant to stay in.
    pub fn room(&self) -> Rect {
        self.bounds.grown(-self.border.x - MARGIN, -self.border.y)
    }

    pub fn text_box(&self, size: Point) -> Rect {
        let ([across, _], [up, _], room) = (self.across(), self.up(), self.room());
        let follows_sprite = self.has_both() && self.alignment() == [false, true, false];
        let past_sprite = if self.is_mirrored { -self.sprite.x } else { self.sprite.x };
        let x = align(across, size.x, room.x0, room.x1) + if follows_sprite { past_sprite } else { 0 };
        let y = align(up, size.y, room.y0, room.y1);
        rect(x, y, x + size.x, y + size.y)
    }

    /// Only text that is too wide is clipped to its icon. It may have one of its margins.
    pub fn must_clip(&self, width: i32) -> bool {
        width > self.room().width() + MARGIN
    }

    /// What is filled behind text that has a sprite with it. From right to left, it is a little wider.
    pub fn backing(&self, text_box: Rect, pixel: Point) -> Rect {
        let text_box = text_box.grown(if self.is_mirrored { pixel.x } else { 0 }, 0);
        let pushed_in = text_box.moved(point((self.bounds.x0 - text_box.x0).max(0), 0));
        pushed_in.overlap(self.bounds).unwrap_or_default().on_grid(pixel)
    }
}
