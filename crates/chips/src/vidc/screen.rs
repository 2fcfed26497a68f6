//! The monitor: it follows the beam and gathers lines into frames.

use serde::{Deserialize, Serialize};

use super::frame::{BLACK, pixel_aspect};
use super::paint::Palette;
use super::register::{BORDER_COLOUR, HCSR, STEREO_IMAGE, VCER, VCSR};
use super::{Axis, Frame, Rect, Vidc};
use crate::Time;

const WHITE: u32 = u32::MAX;
/// The most pixels that the horizontal counter can count.
const LONGEST_LINE: u32 = 2048;

/// What DMA brings for a line, or for several.
pub struct LineData<'a> {
    pub video: &'a [u8],
    /// Thirty-two pixels of two bits; zero is transparent.
    pub cursor: u64,
}

/// The part of the raster that a frame holds, fixed when the frame starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Window {
    left: u16,
    top: u16,
    pixel_time: u32,
    /// Each field of an interlaced frame has every other row.
    rows_per_line: u8,
}

/// What a row was last painted from, so that it need not be painted again.
#[derive(Clone, Debug, Default)]
struct Source {
    /// Zero where the row is not known.
    style: u64,
    cursor: u64,
    video: Vec<u8>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Canvas {
    frame: Frame,
    window: Window,
    #[serde(skip)]
    sources: Vec<Source>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Screen {
    finished: Canvas,
    current: Canvas,
    /// When the current frame started, if every line of it has been drawn.
    started: Option<Time>,
    /// The high-resolution monitor shows the four bits of red as four pixels.
    mono: bool,
    /// An LCD shows them as one of these greys.
    greys: Option<[u8; 16]>,
    /// How far along the present line has been painted.
    painted: u32,
    /// A line that does not map straight onto a row.
    scratch: Vec<u32>,
    #[serde(skip)]
    palette: Palette,
    /// Counts changes to anything but the data that affects how a line looks.
    #[serde(skip)]
    style: u64,
}

/// The border's extent, and within it the display area's. Neither is empty.
fn extents(axis: Axis, limit: u32) -> ((u32, u32), (u32, u32)) {
    let clip = |start: u32, end: u32| end.min(axis.total).checked_sub(start).filter(|n| *n > 0).map(|n| (start, n));
    let border = clip(axis.border_start, axis.border_end).or(clip(axis.display_start, axis.display_end));
    let (start, length) = border.map_or((0, 1), |(start, length)| (start, length.min(limit)));
    let display = clip(axis.display_start.max(start), axis.display_end.min(start + length));
    ((start, length), display.map_or((0, length), |(from, length)| (from - start, length)))
}

impl Screen {
    /// A screen that will draw from the next frame on.
    pub fn new(vidc: &Vidc, mono: bool) -> Self {
        let mut screen = Self { mono, ..Self::default() };
        screen.attach(vidc);
        screen
    }

    /// Readies a deserialised screen; false if it is damaged.
    pub fn attach(&mut self, vidc: &Vidc) -> bool {
        (0..16).for_each(|index| self.palette.set(index, vidc.register(index)));
        self.scratch.resize(LONGEST_LINE as usize, BLACK);
        self.style += 1;
        self.finished.frame.is_consistent() && self.current.frame.is_consistent()
    }

    /// Makes the screen an LCD, with a brightness for each value of red.
    pub fn set_greys(&mut self, greys: Option<[u8; 16]>) {
        self.greys = greys;
    }

    /// The last whole frame.
    pub fn frame(&self) -> &Frame {
        &self.finished.frame
    }

    /// Whether the current frame is being drawn.
    #[inline]
    pub fn is_drawing(&self) -> bool {
        self.started.is_some()
    }

    /// The lines drawn so far, over the last whole frame.
    pub fn frame_so_far(&self, vidc: &Vidc) -> Frame {
        let mut frame = self.current.frame.clone();
        let window = self.current.window;
        let lines = vidc.beam().line.saturating_sub(window.top.into()) as usize;
        let done = lines * usize::from(window.rows_per_line) * frame.width as usize + self.painted_in_row(&frame);
        let done = if self.is_drawing() { done.min(frame.pixels.len()) } else { 0 };
        match self.finished.frame.pixels.get(done..) {
            Some(rest) if self.finished.frame.pixels.len() == frame.pixels.len() => {
                frame.pixels[done..].copy_from_slice(rest);
            }
            _ => frame.pixels[done..].fill(BLACK),
        }
        frame
    }

    fn painted_in_row(&self, frame: &Frame) -> usize {
        self.painted.saturating_sub(self.current.window.left.into()).min(frame.width) as usize
    }

    /// Whether a write to this register can show part-way along a line.
    #[inline]
    pub fn is_affected_by(register: usize) -> bool {
        !(STEREO_IMAGE..STEREO_IMAGE + 8).contains(&register) && ![VCSR, VCER, super::register::SFR].contains(&register)
    }

    /// Call after a register's value has changed.
    #[inline]
    pub fn register_changed(&mut self, vidc: &Vidc, register: usize) {
        if register < BORDER_COLOUR {
            self.palette.set(register, vidc.register(register));
        }
        // A row's source records where the cursor is, so moving the pointer repaints only its own rows.
        self.style += u64::from(register != HCSR && Self::is_affected_by(register));
    }

    /// Ends one frame at vertical sync and, if `draw`, begins the next.
    pub fn start_frame(&mut self, vidc: &Vidc, lines_in_last: u32, draw: bool) {
        let now = vidc.beam().start;
        if let Some(started) = self.started.take() {
            self.current.blank_from(lines_in_last);
            self.current.frame.period = now - started;
            std::mem::swap(&mut self.current, &mut self.finished);
        }
        if draw {
            self.started = Some(now);
            self.painted = 0;
            self.current.prepare(vidc, self.mono, &self.finished.frame);
        }
    }

    /// Gives up the current frame.
    pub fn stop_drawing(&mut self) {
        self.started = None;
    }

    /// Whether the beam has passed anything that is still to be painted.
    #[inline]
    pub fn is_behind(&self, vidc: &Vidc, now: Time) -> bool {
        self.is_drawing() && vidc.beam().has_passed(self.painted.max(self.current.window.left.into()), now)
    }

    /// Paints the present line up to pixel `x`.
    pub fn draw_to(&mut self, vidc: &Vidc, data: &LineData<'_>, x: u32) {
        if let Some(row) = self.current.row_of(vidc, 0) {
            self.draw_row_to(vidc, data, row, x);
        }
    }

    /// Whether a line's pixels map straight onto a row's.
    #[inline(always)]
    fn is_direct(&self, vidc: &Vidc) -> bool {
        !self.mono && self.greys.is_none() && self.current.window.pixel_time == vidc.beam().pixel_time()
    }

    fn draw_row_to(&mut self, vidc: &Vidc, data: &LineData<'_>, row: usize, x: u32) {
        let (span, direct) = (std::mem::replace(&mut self.painted, x)..x, self.is_direct(vidc));
        let Canvas { frame, window, sources } = &mut self.current;
        if let Some(source) = sources.get_mut(row) {
            source.style = 0;
        }
        if direct {
            self.palette.paint(vidc, data, row_pixels(frame, row), window.left.into(), span);
        } else {
            self.palette.paint(vidc, data, &mut self.scratch, 0, span);
        }
    }

    /// Paints the rest of the present line, and the like lines after it: `lines` in all, which share `data` equally.
    #[inline]
    pub fn end_lines(&mut self, vidc: &Vidc, data: &LineData<'_>, lines: u32) {
        let (beam, direct) = (vidc.beam(), self.is_direct(vidc));
        let cursor_x = if data.cursor == 0 { 0 } else { vidc.horizontal().cursor_start };
        let style =
            self.style << 16 | u64::from(cursor_x << 2 | u32::from(beam.in_border) << 1 | u32::from(beam.in_display));
        let line_bytes = if lines == 1 { data.video.len() } else { data.video.len() / lines as usize };
        for line in 0..lines {
            let data = LineData { video: &data.video[line as usize * line_bytes..][..line_bytes], ..*data };
            match self.current.row_of(vidc, line) {
                Some(row) if !direct || self.painted != 0 => self.finish_row(vidc, &data, row),
                Some(row) if !self.current.shows(row, style, &data) => self.replace_row(vidc, &data, row, style),
                _ => {}
            }
            self.painted = 0;
        }
    }

    #[inline(never)]
    fn finish_row(&mut self, vidc: &Vidc, data: &LineData<'_>, row: usize) {
        self.draw_row_to(vidc, data, row, u32::MAX);
        if !self.is_direct(vidc) {
            self.stretch_scratch(vidc.beam().pixel_time(), row);
        }
    }

    #[inline(never)]
    fn replace_row(&mut self, vidc: &Vidc, data: &LineData<'_>, row: usize, style: u64) {
        self.draw_row_to(vidc, data, row, u32::MAX);
        if let Some(source) = self.current.sources.get_mut(row) {
            source.style = style;
            source.cursor = data.cursor;
            data.video.clone_into(&mut source.video);
        }
    }

    /// Places a line by time, for the mono monitor or where the pixel rate has changed since the frame began.
    fn stretch_scratch(&mut self, pixel_time: u32, row: usize) {
        let (window, scale) = (self.current.window, if self.mono { 4 } else { 1 });
        let step = (u64::from(window.pixel_time) << 16) / u64::from(pixel_time.max(1));
        for (pixels, x) in row_pixels(&mut self.current.frame, row).chunks_mut(scale).zip(u64::from(window.left)..) {
            let colour = self.scratch.get((x.saturating_mul(step) >> 16) as usize).copied().unwrap_or(BLACK);
            let grey = self.greys.map(|greys| greys[usize::from(colour.to_ne_bytes()[0] & 15)]);
            let colour = grey.map_or(colour, |grey| u32::from_ne_bytes([grey, grey, grey, 255]));
            for (bit, pixel) in pixels.iter_mut().enumerate() {
                *pixel = match colour.to_ne_bytes()[0] >> bit & 1 {
                    _ if !self.mono => colour,
                    0 => BLACK,
                    _ => WHITE,
                };
            }
        }
    }

    /// Notes where the cursor's first line fell.
    pub fn show_cursor(&mut self, vidc: &Vidc) {
        let window = self.current.window;
        let x = (vidc.horizontal().cursor_start as i32 - i32::from(window.left)) * if self.mono { 4 } else { 1 };
        let y = ((vidc.beam().line % 2048) as i32 - i32::from(window.top)) * i32::from(window.rows_per_line);
        self.current.frame.cursor.get_or_insert((x, y));
    }
}

fn row_pixels(frame: &mut Frame, row: usize) -> &mut [u32] {
    &mut frame.pixels[row * frame.width as usize..][..frame.width as usize]
}

impl Canvas {
    #[inline(always)]
    fn row_of(&self, vidc: &Vidc, lines_ahead: u32) -> Option<usize> {
        let (beam, rows) = (vidc.beam(), usize::from(self.window.rows_per_line));
        let line = beam.line.wrapping_add(lines_ahead).checked_sub(self.window.top.into())?;
        let row = line as usize * rows + usize::from(rows == 2 && beam.odd_field);
        (row < self.frame.height as usize).then_some(row)
    }

    #[inline(always)]
    fn shows(&self, row: usize, style: u64, data: &LineData<'_>) -> bool {
        self.sources
            .get(row)
            .is_some_and(|source| (source.style, source.cursor) == (style, data.cursor) && source.video == data.video)
    }

    fn prepare(&mut self, vidc: &Vidc, mono: bool, previous: &Frame) {
        let (horizontal, vertical) = (vidc.horizontal(), vidc.vertical());
        let (x_scale, y_scale) = (if mono { 4 } else { 1 }, if vidc.interlaced() { 2 } else { 1 });
        let ((left, width), (x, display_width)) = extents(horizontal, LONGEST_LINE / x_scale);
        let ((top, height), (y, display_height)) = extents(vertical, u32::MAX);
        let pixel_time = vidc.beam().pixel_time();
        let window = Window { left: left as u16, top: top as u16, pixel_time, rows_per_line: y_scale as u8 };
        let (width, height, frame) = (width * x_scale, height * y_scale, &mut self.frame);
        if (window, width, height) != (self.window, frame.width, frame.height) || vidc.interlaced() {
            self.window = window;
            frame.width = width;
            frame.height = height;
            frame.pixels.clear();
            // The other field's lines stay from the frame before.
            if (previous.width, previous.height) == (width, height) {
                frame.pixels.extend_from_slice(&previous.pixels);
            }
            frame.pixels.resize((width * height) as usize, BLACK);
            self.sources.iter_mut().for_each(|source| source.style = 0);
        }
        self.sources.resize_with(height as usize, Source::default);
        frame.display =
            Rect { x: x * x_scale, y: y * y_scale, width: display_width * x_scale, height: display_height * y_scale };
        frame.pixel_aspect = pixel_aspect(horizontal.total * x_scale, vertical.total * y_scale);
        frame.cursor = None;
    }

    /// Blanks what a frame that was cut short at `line` did not reach.
    fn blank_from(&mut self, line: u32) {
        let row = line.saturating_sub(self.window.top.into()) as usize * usize::from(self.window.rows_per_line);
        self.frame.pixels.iter_mut().skip(row * self.frame.width as usize).for_each(|pixel| *pixel = BLACK);
        self.sources.iter_mut().skip(row).for_each(|source| source.style = 0);
    }
}
