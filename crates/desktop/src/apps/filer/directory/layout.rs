//! Where each item of a directory goes in its window.

use std::ops::Range;

use crate::apps::filer::protocol::Style;
use crate::apps::runtime::kit::{CHARACTER_WIDTH, Rect};

/// Every column has room for this many characters. Longer names than the other are cut short.
const SHORTEST_NAME: usize = 10;
const LONGEST_NAME: usize = 24;
/// The access, size, type and date.
pub const DETAILS_LENGTH: i32 = 44;
const MOST_COLUMNS: i32 = 64;

const MARGIN: i32 = 8;
const LARGE_SPRITE: i32 = 68;
const SMALL_SPRITE: i32 = 44;
const NAME_HEIGHT: i32 = 40;
const NAME_PADDING: i32 = 12;
const GAP: i32 = 16;

#[derive(Clone, Copy)]
pub struct Layout {
    style: Style,
    /// In characters.
    pub name_length: usize,
    columns: i32,
    count: i32,
}

/// One item's parts, in the work area.
pub struct Parts {
    pub sprite: Rect,
    pub name: Rect,
    pub details: Option<Rect>,
}

impl Layout {
    /// For `count` items, in as many columns as fit a width.
    pub fn new(style: Style, longest_name: usize, count: usize, width: i32) -> Self {
        let name_length = longest_name.clamp(SHORTEST_NAME, LONGEST_NAME);
        let layout = Self { style, name_length, columns: 1, count: count as i32 };
        let fitting = width.saturating_sub(MARGIN) / layout.cell_width();
        Self { columns: fitting.clamp(1, layout.most_columns()), ..layout }
    }

    pub fn columns(self) -> i32 {
        self.columns
    }

    fn most_columns(self) -> i32 {
        if self.style == Style::FullInfo { 1 } else { self.count.clamp(1, MOST_COLUMNS) }
    }

    fn name_width(self) -> i32 {
        self.name_length as i32 * CHARACTER_WIDTH + NAME_PADDING
    }

    pub fn cell_width(self) -> i32 {
        match self.style {
            Style::LargeIcons => self.name_width() + GAP,
            Style::SmallIcons => SMALL_SPRITE + self.name_width() + GAP,
            Style::FullInfo => SMALL_SPRITE + self.name_width() + DETAILS_LENGTH * CHARACTER_WIDTH + GAP,
        }
    }

    pub fn cell_height(self) -> i32 {
        if self.style == Style::LargeIcons { LARGE_SPRITE + NAME_HEIGHT + GAP } else { SMALL_SPRITE }
    }

    /// The width that shows up to so many columns.
    pub fn width_for(self, columns: i32) -> i32 {
        columns.clamp(1, self.most_columns()) * self.cell_width() + MARGIN
    }

    /// Of all its rows.
    pub fn height(self) -> i32 {
        let rows = (self.count + self.columns - 1) / self.columns;
        rows * self.cell_height() + 2 * MARGIN
    }

    /// An item's column and row.
    pub fn place(self, index: usize) -> (i32, i32) {
        (index as i32 % self.columns, index as i32 / self.columns)
    }

    pub fn cell(self, index: usize) -> Rect {
        let ((column, row), width, height) = (self.place(index), self.cell_width(), self.cell_height());
        Rect::sized(MARGIN + column * width, -MARGIN - row * height, width, height)
    }

    /// The items in the rows that an area touches.
    pub fn items_near(self, area: Rect) -> Range<usize> {
        let row_at = |y: i32| (-MARGIN).saturating_sub(y).max(0) / self.cell_height();
        let first_of = |row: i32| row.saturating_mul(self.columns).min(self.count) as usize;
        first_of(row_at(area.y1))..first_of(row_at(area.y0) + 1)
    }

    pub fn parts(self, index: usize, name: &str) -> Parts {
        let cell = self.cell(index);
        let name_width = name.chars().count().min(self.name_length) as i32 * CHARACTER_WIDTH + NAME_PADDING;
        if self.style == Style::LargeIcons {
            let middle = cell.x0 + (cell.width() - GAP / 2) / 2;
            // Some applications' sprites are wider than they are high.
            let sprite = Rect::sized(middle - LARGE_SPRITE * 3 / 4, cell.y1 - 4, LARGE_SPRITE * 3 / 2, LARGE_SPRITE);
            let name = Rect::sized(middle - name_width / 2, sprite.y0 - 4, name_width, NAME_HEIGHT);
            return Parts { sprite, name, details: None };
        }
        let sprite = Rect::sized(cell.x0, cell.y1, SMALL_SPRITE, SMALL_SPRITE);
        let details = Rect::new(sprite.x1 + self.name_width(), cell.y0, cell.x1, cell.y1 - 4);
        Parts {
            sprite,
            name: Rect::sized(sprite.x1, cell.y1 - 4, name_width, NAME_HEIGHT),
            details: (self.style == Style::FullInfo).then_some(details),
        }
    }
}

impl Parts {
    /// Whether an area touches what can be clicked.
    pub fn are_touched_by(&self, area: Rect) -> bool {
        self.sprite.overlaps(area) || self.name.overlaps(area)
    }
}
