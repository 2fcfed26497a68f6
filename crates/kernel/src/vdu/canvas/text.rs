//! Text at the text cursor: characters, cursor movement, windows and scrolling.

use super::colour::{BACKGROUND, Effect, FOREGROUND};
use super::context::Context;
use super::cost;
use super::screen::Screen;
use crate::vdu::geometry::font::Glyph;
use crate::vdu::geometry::points::{Point, Rectangle, point};
use crate::vdu::video::mode::{BBC_GAP, DOUBLE_VERTICAL, NO_HARDWARE_SCROLL, TELETEXT};

// The flags of VDU 23,16.
pub const SCROLL_PROTECT: u8 = 1 << 0;
const RIGHT_TO_LEFT: u8 = 1 << 1;
const BOTTOM_TO_TOP: u8 = 1 << 2;
const IN_COLUMNS: u8 = 1 << 3;
const WRAP: u8 = 1 << 4;
pub const STAY_PUT: u8 = 1 << 5;
pub const IGNORE_EDGES: u8 = 1 << 6;

/// The pixel value of the lines between rows in modes 3 and 6.
const GAP_COLOUR: u32 = 2;
const GLYPH_HEIGHT: i32 = 8;
/// A word that is multiplied by this fills the widest line of a cell.
const IN_EACH_WORD: u128 = u128::MAX / u32::MAX as u128;

/// A direction as the program sees it, which VDU 23,16 may have turned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Back,
    Forward,
    NextLine,
    PreviousLine,
}

impl Context {
    /// A step on the screen, with y downwards.
    pub fn direction(&self, step: Move) -> Point {
        let (along, down) = match step {
            Move::Back => (-1, 0),
            Move::Forward => (1, 0),
            Move::NextLine => (0, 1),
            Move::PreviousLine => (0, -1),
        };
        let (x, y) = if self.movement & IN_COLUMNS == 0 { (along, down) } else { (down, along) };
        let sign = |flag| if self.movement & flag == 0 { 1 } else { -1 };
        point(x * sign(RIGHT_TO_LEFT), y * sign(BOTTOM_TO_TOP))
    }

    /// The cell at a position in the window, as the program counts them.
    fn cell_at(&self, p: Point) -> Point {
        let (x, y) = if self.movement & IN_COLUMNS == 0 { (p.x, p.y) } else { (p.y, p.x) };
        let Rectangle { min, max } = self.text_window;
        point(
            if self.movement & RIGHT_TO_LEFT == 0 { min.x + x } else { max.x - x },
            if self.movement & BOTTOM_TO_TOP == 0 { min.y + y } else { max.y - y },
        )
    }

    /// The text cursor's position, as the program counts it.
    pub fn text_position(&self) -> Point {
        self.position_of(self.text_cursor)
    }

    /// A cell's position in the window, as the program counts it.
    pub fn position_of(&self, cell: Point) -> Point {
        let home = self.cell_at(point(0, 0));
        let (x, y) = ((cell.x - home.x).abs(), (cell.y - home.y).abs());
        if self.movement & IN_COLUMNS == 0 { point(x, y) } else { point(y, x) }
    }

    /// The last position in the window, as the program counts it.
    pub fn text_limit(&self) -> Point {
        let (x, y) = (self.text_window.width() - 1, self.text_window.height() - 1);
        if self.movement & IN_COLUMNS == 0 { point(x, y) } else { point(y, x) }
    }

    /// VDU 31: a position outside the window is ignored.
    pub fn move_text_cursor(&mut self, p: Point) {
        let limit = self.text_limit();
        let is_pending = self.movement & SCROLL_PROTECT != 0 && p.x == limit.x + 1;
        let cell = self.cell_at(point(p.x - i32::from(is_pending), p.y));
        if self.text_window.contains(cell) {
            self.text_cursor = cell;
            self.has_pending_newline = is_pending;
        }
    }

    /// VDU 28.
    pub fn set_text_window(&mut self, window: Rectangle) {
        let Rectangle { min, max } = window;
        if min.x <= max.x && min.y <= max.y && max.x <= self.mode.last_column && max.y <= self.mode.last_row {
            self.text_window = window;
            self.has_text_window = true;
            if !window.contains(self.text_cursor) {
                self.move_text_cursor(point(0, 0));
            }
            let home = self.cell_at(point(0, 0));
            self.input_cursor = self.input_cursor.map(|cell| if window.contains(cell) { cell } else { home });
        }
    }

    fn all_cells(&self) -> Rectangle {
        Rectangle { min: point(0, 0), max: point(self.mode.last_column, self.mode.last_row) }
    }

    /// The pixels of a block of cells.
    fn cell_pixels(&self, cells: Rectangle) -> Rectangle {
        let (height, top) = (self.mode.row_height(), self.mode.last_y);
        Rectangle {
            min: point(8 * cells.min.x, top + 1 - height * (cells.max.y + 1)),
            max: point(8 * cells.max.x + 7, top - height * cells.min.y),
        }
    }
}

impl Screen<'_> {
    fn text_colour(&self, which: usize) -> u32 {
        let context = &self.vdu.context;
        context.mode.solid(context.text_inks[which].pixel(&context.mode))
    }

    /// The background of a line of pixels, counted from the top of its row.
    fn paper(&self, line: i32) -> u32 {
        let mode = &self.vdu.context.mode;
        if mode.has(BBC_GAP) && line >= GLYPH_HEIGHT { mode.solid(GAP_COLOUR) } else { self.text_colour(BACKGROUND) }
    }

    /// Draws a cell from its lines of pixels and their two colours, `offset` bytes further on in screen memory.
    pub fn draw_cell(&mut self, cell: Point, offset: u32, line_of: impl Fn(i32) -> (u8, u32, u32)) {
        let context = &self.vdu.context;
        let (area, log2_bpc) = (context.cell_pixels(Rectangle { min: cell, max: cell }), context.mode.log2_bpc);
        let bits = 1_u32 << log2_bpc;
        for line in 0..area.height() {
            let (shape, ink, paper) = line_of(line);
            let (mut lit, mut rest) = (0_u128, shape);
            while rest != 0 {
                lit |= ((1 << bits) - 1) << ((7 - rest.trailing_zeros()) * bits);
                rest &= rest - 1;
            }
            let (ink, paper) = (u128::from(ink) * IN_EACH_WORD, u128::from(paper) * IN_EACH_WORD);
            let address = self.vdu.context.line_address(area.max.y - line).wrapping_add(offset + cell.x as u32 * bits);
            self.write(address, &(ink & lit | paper & !lit).to_le_bytes()[..bits as usize]);
        }
        self.touch(area);
    }

    fn put_character(&mut self, character: u8) {
        let cell = self.vdu.context.text_cursor;
        if self.vdu.context.mode.has(TELETEXT) {
            return self.put_teletext(cell, character);
        }
        let glyph = self.vdu.glyph(character);
        let shift = i32::from(self.vdu.context.mode.has(DOUBLE_VERTICAL));
        let ink = self.text_colour(FOREGROUND);
        let [paper, gap] = [0, GLYPH_HEIGHT].map(|line| self.paper(line));
        let columns = 1 << self.vdu.context.mode.log2_bpc;
        self.spend(cost::CHARACTER, 1);
        self.spend(cost::CHARACTER_COLUMN, columns);
        if self.vdu.context.printed_colours.replace([ink, paper]).is_some_and(|before| before != [ink, paper]) {
            self.spend(cost::TEXT_COLOURS, columns);
        }
        self.draw_cell(cell, 0, |line| match glyph.get((line >> shift) as usize) {
            Some(&shape) => (shape, ink, paper),
            None => (0, ink, gap),
        });
    }

    pub fn print_character(&mut self, character: u8) {
        self.settle_newline();
        self.put_character(character);
        let context = &mut self.vdu.context;
        if context.movement & SCROLL_PROTECT != 0 && context.text_position().x == context.text_limit().x {
            context.has_pending_newline = context.movement & STAY_PUT == 0;
        } else if context.movement & STAY_PUT == 0 {
            self.step_text(Move::Forward);
        }
    }

    /// VDU 127.
    pub fn delete_character(&mut self) {
        if self.vdu.context.movement & STAY_PUT == 0 {
            self.step_text(Move::Back);
        }
        self.put_character(b' ');
    }

    fn settle_newline(&mut self) {
        if std::mem::take(&mut self.vdu.context.has_pending_newline) {
            self.step_text(Move::Forward);
        }
    }

    /// VDU 8 to 11.
    pub fn step_text(&mut self, step: Move) {
        match step {
            Move::Back if std::mem::take(&mut self.vdu.context.has_pending_newline) => return,
            Move::Forward => self.settle_newline(),
            Move::Back | Move::NextLine | Move::PreviousLine => {}
        }
        let context = &mut self.vdu.context;
        let (direction, position, limit) = (context.direction(step), context.text_position(), context.text_limit());
        let next = point(context.text_cursor.x + direction.x, context.text_cursor.y + direction.y);
        if context.text_window.contains(next) {
            context.text_cursor = next;
        } else if matches!(step, Move::Back | Move::Forward) {
            context.text_cursor = context.cell_at(point(limit.x - position.x, position.y));
            self.step_text(if step == Move::Back { Move::PreviousLine } else { Move::NextLine });
        } else if context.movement & WRAP != 0 {
            context.text_cursor = context.cell_at(point(position.x, limit.y - position.y));
        } else {
            let by = point(-direction.x, -direction.y);
            context.carry_input_cursor(by);
            self.scroll(false, by, false);
        }
    }

    /// VDU 12.
    pub fn clear_text(&mut self) {
        let context = &mut self.vdu.context;
        context.move_text_cursor(point(0, 0));
        let (window, whole) = (context.text_window, context.whole());
        let below_text = context.cell_pixels(window).min.y;
        let is_whole = !context.has_text_window;
        self.clear_cells(window);
        if is_whole && !self.vdu.context.mode.has(TELETEXT) {
            // A sprite or a module's mode need not be a whole number of cells.
            let (paper, beside_text) = (Effect::new(0, self.text_colour(BACKGROUND)), 8 * window.width());
            for y in 0..=whole.max.y {
                let left = if y < below_text { 0 } else { beside_text };
                if left <= whole.max.x {
                    self.clear_line(y, left, whole.max.x, paper);
                }
            }
        }
    }

    fn clear_line(&mut self, y: i32, left: i32, right: i32, paper: Effect) {
        self.apply(y, left, right, paper);
        self.spend_on_pixels(cost::CLEARED, right - left + 1);
    }

    fn clear_cells(&mut self, cells: Rectangle) {
        if self.vdu.context.mode.has(TELETEXT) {
            return self.clear_teletext(cells);
        }
        let area = self.vdu.context.cell_pixels(cells);
        for y in area.min.y.max(0)..=area.max.y {
            let paper = self.paper((area.max.y - y) % self.vdu.context.mode.row_height());
            self.clear_line(y, area.min.x, area.max.x, Effect::new(0, paper));
        }
    }

    /// VDU 23,8: clears from one position up to another, in the order of printing.
    pub fn clear_block(&mut self, [from_base, to_base, x1, y1, x2, y2]: [u8; 6]) {
        let (cursor, limit) = (self.vdu.context.text_position(), self.vdu.context.text_limit());
        let cursor_x = cursor.x + i32::from(self.vdu.context.has_pending_newline);
        let place = |base: u8, x: u8, y: u8| {
            let x = [0, cursor_x, limit.x + 1, limit.x + 1][usize::from(base & 3)] + i32::from(x as i8);
            let y = [0, cursor.y, limit.y, limit.y][usize::from(base >> 2 & 3)] + i32::from(y as i8);
            point(x.clamp(0, limit.x + 1), y.clamp(0, limit.y))
        };
        let (from, to) = (place(from_base, x1, y1), place(to_base, x2, y2));
        for y in from.y..=to.y {
            let (first, end) = (if y == from.y { from.x } else { 0 }, if y == to.y { to.x } else { limit.x + 1 });
            if first < end {
                let [a, b] = [first, end - 1].map(|x| self.vdu.context.cell_at(point(x, y)));
                self.clear_cells(Rectangle::between(a, b));
            }
        }
    }

    /// Moves the text window's contents, or the whole screen's, by one cell or sideways by one byte.
    pub fn scroll(&mut self, is_whole_screen: bool, by: Point, is_by_byte: bool) {
        let context = &self.vdu.context;
        let (mode, cells) = (context.mode, if is_whole_screen { context.all_cells() } else { context.text_window });
        if mode.has(TELETEXT) {
            return self.scroll_teletext(cells, by);
        }
        let area = context.cell_pixels(cells);
        let row_bytes = mode.row_height() as u32 * mode.line_length;
        let can_move_start =
            self.vdu.output.is_screen() && !mode.has(NO_HARDWARE_SCROLL) && row_bytes.is_multiple_of(16);
        if by.y != 0 && can_move_start && (is_whole_screen || !context.has_text_window) {
            let display = &mut self.vdu.display;
            let total = display.total_size.max(1);
            let distance = if by.y < 0 { row_bytes % total } else { total - row_bytes % total };
            display.scroll_offset = (display.scroll_offset + distance) % total;
            display.show_from(self.machine, display.display_offset + distance);
            self.vdu.draw_from(self.vdu.display.driver_offset + distance);
            self.spend(cost::HARDWARE_SCROLL, 1);
            self.spend_on_pixels(cost::UNCOVERED, area.width() * mode.row_height());
        } else {
            let (left, width) = ((cells.min.x as u32) << mode.log2_bpc, (cells.width() as usize) << mode.log2_bpc);
            let sideways = if is_by_byte { 1 } else { 1 << mode.log2_bpc };
            let address = |screen: &Self, y| screen.vdu.context.line_address(y).wrapping_add(left);
            let lines: Vec<_> = (area.min.y..=area.max.y).map(|y| self.read(address(self, y), width)).collect();
            for (y, mut bytes) in (area.min.y - by.y * mode.row_height()..).zip(lines) {
                let paper = self.paper((area.max.y - y).rem_euclid(mode.row_height())) as u8;
                if by.x > 0 {
                    bytes.rotate_right(sideways);
                    bytes[..sideways].fill(paper);
                } else if by.x < 0 {
                    bytes[..sideways].fill(paper);
                    bytes.rotate_left(sideways);
                }
                if (area.min.y..=area.max.y).contains(&y) {
                    self.write(address(self, y), &bytes);
                    self.spend_on_pixels(cost::SCROLLED, area.width());
                }
            }
        }
        self.touch(area);
        if by.y != 0 {
            let y = if by.y < 0 { cells.max.y } else { cells.min.y };
            self.clear_cells(Rectangle { min: point(cells.min.x, y), max: point(cells.max.x, y) });
        }
    }

    /// OS_Byte 135: recognises the character at the text cursor by its shape; 0 if there is none like it.
    pub fn read_character(&mut self) -> u8 {
        self.hide_cursor();
        let context = &self.vdu.context;
        let cell = context.input_cursor.unwrap_or(context.text_cursor);
        if context.mode.has(TELETEXT) {
            return self.read_teletext(cell);
        }
        let area = context.cell_pixels(Rectangle { min: cell, max: cell });
        let paper = context.text_inks[BACKGROUND].pixel(&context.mode) as u8;
        let shape: Glyph = std::array::from_fn(|line| {
            let y = area.max.y - ((line as i32) << u8::from(context.mode.has(DOUBLE_VERTICAL)));
            self.pixels(y, area.min.x, area.max.x).iter().fold(0, |bits, &pixel| bits << 1 | u8::from(pixel != paper))
        });
        (b' '..=u8::MAX).find(|&character| character != 127 && self.vdu.glyph(character) == shape).unwrap_or(0)
    }
}
