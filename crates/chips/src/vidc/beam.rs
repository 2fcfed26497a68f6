//! The raster's counters, a line at a time.

use serde::{Deserialize, Serialize};

use super::Vidc;
use super::register::CR;
use crate::Time;

/// No monitor follows a faster line, and the limit bounds the work that a program can cause.
const SHORTEST_LINE: Time = Time::from_micros(8);
/// A pixel's duration is not a whole number of ticks at every clock, so it carries this many fraction bits.
const PIXEL_FRACTION: u32 = 16;

/// The present line. Its length and its DMA are fixed when it starts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Beam {
    /// Counted from the start of vertical sync.
    pub line: u32,
    pub start: Time,
    pub end: Time,
    pub in_border: bool,
    /// FLYBK is the inverse of this.
    pub in_display: bool,
    pub in_cursor: bool,
    pub odd_field: bool,
    /// The words of video data that this line shows.
    pub words: u16,
    /// Neither the display nor the border starts twice in a frame.
    display_ended: bool,
    border_ended: bool,
    /// Words taken from the video FIFO before this line, modulo 4.
    fifo_phase: u8,
    pixel_time: u32,
}

/// What happened as a line started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineEvents {
    pub frame_starts: bool,
    pub display_starts: bool,
    pub flyback_starts: bool,
}

/// The video FIFO's requests along a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Requests {
    pub first: Time,
    pub interval: u32,
    pub count: u16,
}

impl Beam {
    #[inline(always)]
    pub fn period(&self) -> Time {
        self.end - self.start
    }

    #[inline(always)]
    fn fifo_phase_after(&self, lines: u32) -> u8 {
        ((u32::from(self.fifo_phase) + u32::from(self.words) % 4 * lines) % 4) as u8
    }

    #[inline]
    fn span(&self, pixels: u32) -> Time {
        Time((u64::from(pixels) * u64::from(self.pixel_time) + (1 << (PIXEL_FRACTION - 1))) >> PIXEL_FRACTION)
    }

    /// The beam's place along the line, in pixels from the start of horizontal sync.
    #[inline]
    pub fn pixel_at(&self, now: Time) -> u32 {
        (((now.min(self.end) - self.start).0 << PIXEL_FRACTION) / u64::from(self.pixel_time.max(1))) as u32
    }

    /// Whether [`Self::pixel_at`] is more than `x`, without its division.
    #[inline]
    pub(super) fn has_passed(&self, x: u32, now: Time) -> bool {
        (now.min(self.end) - self.start).0 << PIXEL_FRACTION >= (u64::from(x) + 1) * u64::from(self.pixel_time.max(1))
    }

    #[inline]
    pub(super) fn pixel_time(&self) -> u32 {
        self.pixel_time
    }
}

impl Vidc {
    /// Moves to the line that starts when this one ends.
    ///
    /// The vertical registers are compared with the counter for equality, so one moved behind the beam is missed.
    #[inline]
    pub fn next_line(&mut self) -> LineEvents {
        let vertical = self.vertical();
        // Each interlaced field is half a line longer, which whole lines can only show in every other one.
        let (interlaced, beam) = (self.interlaced(), &mut self.beam);
        let mut events = LineEvents::default();
        beam.fifo_phase = beam.fifo_phase_after(1);
        beam.line = beam.line.saturating_add(1);
        if beam.line >= vertical.total + u32::from(interlaced && beam.odd_field) {
            events = LineEvents { frame_starts: true, display_starts: false, flyback_starts: beam.in_display };
            *beam = Beam { end: beam.end, odd_field: interlaced && !beam.odd_field, ..Beam::default() };
        }
        beam.border_ended |= beam.line == vertical.border_end;
        beam.in_border = (beam.in_border || beam.line == vertical.border_start) && !beam.border_ended;
        beam.in_cursor = (beam.in_cursor || beam.line == vertical.cursor_start) && beam.line != vertical.cursor_end;
        if beam.line == vertical.display_start && !beam.display_ended && !beam.in_display {
            beam.in_display = true;
            events.display_starts = true;
        }
        if beam.line == vertical.display_end && !beam.display_ended {
            beam.in_display = false;
            beam.display_ended = true;
            events.flyback_starts = true;
        }
        self.start_line();
        events
    }

    /// How many lines follow before one that a vertical register names.
    #[inline]
    pub fn like_lines(&self) -> u32 {
        let (axis, next) = (self.vertical(), self.beam.line.saturating_add(1));
        let named = [
            axis.border_start,
            axis.display_start,
            axis.display_end,
            axis.border_end,
            axis.cursor_start,
            axis.cursor_end,
        ];
        named.into_iter().fold(axis.total.saturating_sub(next), |lines, line| lines.min(line.wrapping_sub(next)))
    }

    /// As [`Self::next_line`] `lines` times, for [`Self::like_lines`] when no timing has changed.
    #[inline(always)]
    pub fn pass_like_lines(&mut self, lines: u32) {
        let (fifo_phase, beam) = (self.beam.fifo_phase_after(lines), &mut self.beam);
        let span = beam.period() * u64::from(lines);
        beam.fifo_phase = fifo_phase;
        beam.line += lines;
        beam.start += span;
        beam.end += span;
    }

    /// How many requests the video FIFO makes in the next `lines` like lines.
    #[inline(always)]
    pub fn requests_in_like_lines(&self, lines: u32) -> u32 {
        (lines * u32::from(self.beam.words) + 4 - self.words_to_first_request(1)) / 4
    }

    /// The FIFO asks for four words each time it has sent four, after the word that the control register names.
    #[inline(always)]
    fn words_to_first_request(&self, lines_ahead: u32) -> u32 {
        (self.register(CR) >> 4).wrapping_sub(self.beam.fifo_phase_after(lines_ahead).into()) % 4 + 1
    }

    /// Whether the last word of a line is sent before the line ends.
    #[inline]
    pub fn display_ends_in_good_time(&self) -> bool {
        let horizontal = self.horizontal();
        horizontal.display_start + u32::from(self.beam.words) * 32 / self.bits_per_pixel() < horizontal.total
    }

    #[inline]
    pub(super) fn start_line(&mut self) {
        let horizontal = self.horizontal();
        let shown = horizontal.display_end.min(horizontal.total).saturating_sub(horizontal.display_start);
        let words = (shown * self.bits_per_pixel()).div_ceil(32) as u16;
        let pixel_time = ((Time::TICKS_PER_SECOND << PIXEL_FRACTION) / u64::from(self.pixel_rate_hz())) as u32;
        let beam = &mut self.beam;
        beam.pixel_time = pixel_time;
        beam.words = if beam.in_display { words } else { 0 };
        beam.start = beam.end;
        beam.end = beam.start + beam.span(horizontal.total).max(SHORTEST_LINE);
    }

    /// The video FIFO's requests in this line, or in a like one that is `lines_ahead`.
    #[inline(always)]
    pub fn video_requests(&self, lines_ahead: u32) -> Requests {
        let (beam, pixels_per_word) = (&self.beam, 32 >> self.bits_per_pixel().ilog2());
        let words_to_first = self.words_to_first_request(lines_ahead);
        let start = beam.start + beam.period() * u64::from(lines_ahead);
        Requests {
            first: start + beam.span(self.horizontal().display_start + words_to_first * pixels_per_word),
            interval: beam.span(4 * pixels_per_word).0 as u32,
            count: ((u32::from(beam.words) + 4 - words_to_first) / 4) as u16,
        }
    }
}
