//! Mode 7, whose control characters colour the rest of their row. Its screen memory holds two pictures, with and
//! without what flashes, which are shown in turn.

use super::cost;
use super::screen::Screen;
use crate::vdu::geometry::font::{FIRST, GLYPHS};
use crate::vdu::geometry::points::{Point, Rectangle, point};
use crate::vdu::video::mode::TELETEXT;

const DOUBLE_HEIGHT: u8 = 13;
/// Flashing text is shown for the first 48 frames of every 64.
const FLASH_CYCLE: u8 = 64;
const FLASH_SHOWN: u8 = 48;

/// What the control characters so far in a row have set.
#[derive(Clone, Copy, Default)]
struct Attributes {
    ink: u8,
    paper: u8,
    is_graphics: bool,
    is_separated: bool,
    is_double: bool,
    is_concealed: bool,
    is_holding: bool,
    is_flashing: bool,
}

/// How a cell looks.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Cell {
    lines: [u8; 10],
    ink: u8,
    paper: u8,
    is_flashing: bool,
}

/// The cells of a row, which shows the lower halves of tall characters if it `is_lower`.
fn cells(row: &[u8], is_lower: bool) -> impl Iterator<Item = Cell> {
    let (mut attributes, mut held) = (Attributes { ink: 7, ..Attributes::default() }, [0; 10]);
    row.iter().map(|code| code & 0x7F).map(move |code| {
        attributes.set_at(code);
        let shape = match code {
            ..FIRST if attributes.is_holding && attributes.is_graphics => held,
            ..FIRST => [0; 10],
            _ => attributes.shape(code),
        };
        if attributes.is_graphics && code & 0x20 != 0 {
            held = shape;
        }
        let Attributes { ink, paper, is_flashing, is_double, is_concealed, .. } = attributes;
        let lines = match is_double {
            _ if is_concealed || is_lower && !is_double => [0; 10],
            true => std::array::from_fn(|line| shape[line / 2 + 5 * usize::from(is_lower)]),
            false => shape,
        };
        attributes.set_after(code);
        Cell { lines, ink, paper, is_flashing }
    })
}

impl Attributes {
    /// The codes that take effect in their own cell.
    fn set_at(&mut self, code: u8) {
        match code {
            9 => self.is_flashing = false,
            12 => self.is_double = false,
            24 => self.is_concealed = true,
            25 | 26 => self.is_separated = code == 26,
            28 => self.paper = 0,
            29 => self.paper = self.ink,
            30 => self.is_holding = true,
            _ => {}
        }
    }

    fn set_after(&mut self, code: u8) {
        match code {
            1..=7 | 17..=23 => {
                self.ink = code & 7;
                self.is_graphics = code > 16;
                self.is_concealed = false;
            }
            8 => self.is_flashing = true,
            DOUBLE_HEIGHT => self.is_double = true,
            31 => self.is_holding = false,
            _ => {}
        }
    }

    fn shape(&self, code: u8) -> [u8; 10] {
        std::array::from_fn(|line| {
            if !self.is_graphics || code & 0x20 == 0 {
                return GLYPHS[usize::from(code - FIRST)].get(line.wrapping_sub(1)).copied().unwrap_or(0);
            }
            let (left, right) = [(1, 2), (4, 8), (16, 64)][[0, 0, 0, 1, 1, 1, 1, 2, 2, 2][line]];
            let blocks = if code & left != 0 { 0xF0 } else { 0 } | if code & right != 0 { 0x0F } else { 0 };
            match (self.is_separated, line) {
                (false, _) => blocks,
                (true, 2 | 6 | 9) => 0,
                (true, _) => blocks & 0x77,
            }
        })
    }
}

impl Screen<'_> {
    /// The page, and the width of its rows.
    fn page(&mut self) -> (&mut Vec<u8>, usize) {
        let context = &mut self.vdu.context;
        let width = context.mode.last_column as usize + 1;
        context.teletext.resize(width * (context.mode.last_row as usize + 1), b' ');
        (&mut context.teletext, width)
    }

    /// Changes the page, and draws the cells that differ for it.
    fn edit_page(&mut self, is_forced: bool, edit: impl FnOnce(&mut [u8], usize)) {
        let (page, width) = self.page();
        let before = page.clone();
        edit(page, width);
        let after = page.clone();
        let (mut was_lower, mut is_lower) = (false, false);
        for (y, (old, new)) in (0..).zip(before.chunks(width).zip(after.chunks(width))) {
            if is_forced || old != new || was_lower != is_lower {
                for (x, (old, new)) in (0..).zip(cells(old, was_lower).zip(cells(new, is_lower))) {
                    if is_forced || old != new {
                        self.draw_teletext(point(x, y), new);
                    }
                }
            }
            // The row after one with double height in it shows the lower halves.
            let has_double = |row: &[u8]| row.iter().any(|code| code & 0x7F == DOUBLE_HEIGHT);
            was_lower = !was_lower && has_double(old);
            is_lower = !is_lower && has_double(new);
        }
    }

    fn draw_teletext(&mut self, at: Point, cell: Cell) {
        let mode = self.vdu.context.mode;
        let [ink, paper] = [cell.ink, cell.paper].map(|colour| mode.solid(colour.into()));
        for (offset, ink) in [(0, ink), (mode.screen_size / 2, if cell.is_flashing { paper } else { ink })] {
            self.draw_cell(at, offset, |line| (cell.lines.get(line as usize).copied().unwrap_or(0), ink, paper));
        }
    }

    /// Once a frame.
    pub fn flash_teletext(&mut self) {
        let display = &mut self.vdu.display;
        if !display.mode.has(TELETEXT) {
            return;
        }
        display.teletext_frames = display.teletext_frames.wrapping_add(1) % FLASH_CYCLE;
        match display.teletext_frames {
            0 => display.show_further_on(self.machine, 0),
            FLASH_SHOWN => display.show_further_on(self.machine, display.mode.screen_size / 2),
            _ => {}
        }
    }

    pub fn put_teletext(&mut self, cell: Point, character: u8) {
        self.spend(cost::TELETEXT_CHARACTER, 1);
        self.edit_page(false, |page, width| page[cell.y as usize * width + cell.x as usize] = character);
    }

    pub fn read_teletext(&mut self, cell: Point) -> u8 {
        let (page, width) = self.page();
        page[cell.y as usize * width + cell.x as usize]
    }

    pub fn clear_teletext(&mut self, cells: Rectangle) {
        self.spend(cost::TELETEXT_CLEARED, cells.width() * cells.height());
        self.edit_page(true, |page, width| {
            for row in page.chunks_mut(width).take(cells.max.y as usize + 1).skip(cells.min.y as usize) {
                row[cells.min.x as usize..=cells.max.x as usize].fill(b' ');
            }
        });
    }

    pub fn scroll_teletext(&mut self, cells: Rectangle, by: Point) {
        self.spend(cost::TELETEXT_SCROLLED, cells.width() * cells.height());
        self.edit_page(false, |page, width| {
            let (old, index) = (page.to_vec(), |p: Point| p.y as usize * width + p.x as usize);
            for to in (cells.min.y..=cells.max.y).flat_map(|y| (cells.min.x..=cells.max.x).map(move |x| point(x, y))) {
                let from = point(to.x - by.x, to.y - by.y);
                page[index(to)] = if cells.contains(from) { old[index(from)] } else { b' ' };
            }
        });
    }
}
