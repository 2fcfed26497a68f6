//! Slices that span raster lines.
//!
//! Most lines are like the one before and raise no event, so what DMA will take from them can be worked out in advance
//! and they can be drawn late, all together. That gives the same picture because a store to memory that they show has
//! them drawn first.

use syracuse_chips::memc::Burst;

use super::Hardware;
use crate::{Limit, Time};

/// The most lines that are taken together, which keeps their requests countable in a [`Burst`].
pub(super) const STRIDE: u32 = 128;
/// A block transfer is tested by its last word alone, which is less than this far past its first.
const BLOCK_BYTES: u32 = 64;

#[derive(Clone, Default)]
pub(crate) struct LookAhead {
    /// The present slice may go on after an access to a device.
    pub(super) is_on: bool,
    /// The present slice ends no later than the first instruction to reach this.
    pub(super) horizon: Time,
    /// How many of the lines after this one are just like it, and start nothing.
    pub(super) like_lines: u32,
    /// The most video transfers that memory can give such a line.
    pub(super) affordable: u16,
    /// They get all the video transfers that they ask for before they end, and show no cursor.
    pub(super) is_regular: bool,
    /// How many lines a slice may span. It shrinks while the program keeps storing to them.
    reach: u32,
    /// The physical memory that lines within this slice have yet to be drawn from.
    pub undrawn_start: u32,
    pub undrawn_length: u32,
}

impl Hardware {
    /// Call after a change to anything that sets the raster's timing or its DMA.
    pub(super) fn retime_raster(&mut self) {
        self.look_ahead.like_lines = 0;
        self.chips.clock.end_slice();
    }

    /// The like lines before any that the debugger is to stop at.
    #[inline(always)]
    pub(super) fn like_lines(&self) -> u32 {
        let next = self.chips.vidc.beam().line.saturating_add(1);
        let before_stop = self.probes.stops.raster_line.and_then(|line| line.checked_sub(next));
        self.look_ahead.like_lines.min(before_stop.unwrap_or(u32::MAX))
    }

    /// Where a slice that must end by `due` will end, and how long DMA will hold the processor up before that.
    #[inline(always)]
    pub(super) fn find_horizon(&mut self, due: Time, looks_ahead: bool) -> (Time, Time) {
        // The log places each entry by the beam and by the time last settled, which must be the reference's.
        let looks_ahead = looks_ahead && self.probes.log.is_none();
        let line_end = self.chips.vidc.beam().end;
        let (mut horizon, mut dma) = (due.min(line_end), Time::ZERO);
        self.look_ahead.is_on = looks_ahead;
        self.look_ahead.undrawn_length = 0;
        if !self.prices.cached {
            dma = self.chips.memc.arbiter.demand_before(horizon);
            if looks_ahead && due > line_end && self.look_ahead.is_regular {
                let lines = self.choose_lines(due);
                horizon = due.min(line_end + self.chips.vidc.beam().period() * lines.into());
                dma += if lines > 0 { self.demand_of_like_lines(lines, horizon) } else { Time::ZERO };
            }
        }
        self.look_ahead.horizon = horizon;
        (horizon, dma)
    }

    /// How many lines after this one the slice will enter. Sets what is undrawn.
    #[inline(always)]
    fn choose_lines(&mut self, due: Time) -> u32 {
        let (beam, pointers) = (self.chips.vidc.beam(), &self.chips.memc.pointers);
        let lines = (due - beam.end).0.div_ceil(beam.period().0).min(self.like_lines().min(STRIDE).into()) as u32;
        if !self.screen.is_drawing() || beam.words == 0 {
            return lines;
        }
        let (look_ahead, line_bytes) = (&mut self.look_ahead, u32::from(beam.words) * 4);
        let (run, _) = pointers.video_run(pointers.vptr, lines.min(look_ahead.reach) * line_bytes);
        let lines = (run.end - run.start) / line_bytes;
        look_ahead.reach = (look_ahead.reach * 2 + 1).min(STRIDE);
        look_ahead.undrawn_start = run.start;
        look_ahead.undrawn_length = if lines > 0 { lines * line_bytes + BLOCK_BYTES } else { 0 };
        lines
    }

    /// What DMA takes from the next `lines` lines, the last of them only up to `end`.
    #[inline(always)]
    pub(super) fn demand_of_like_lines(&self, lines: u32, end: Time) -> Time {
        let vidc = &self.chips.vidc;
        let [sound, refresh] = self.background_requests(vidc.beam().end, end);
        let last = self.video_burst(lines).before(end);
        let earlier = if self.chips.memc.control().video_dma() { vidc.requests_in_like_lines(lines - 1) } else { 0 };
        let time = |burst: Burst| u64::from(burst.count) * u64::from(burst.length);
        Time(time(sound) + time(refresh) + time(last) + u64::from(earlier) * u64::from(last.length))
    }

    /// Call before the processor stores to an offset in RAM.
    #[inline(always)]
    pub(super) fn before_store(&mut self, offset: usize) {
        if (offset as u32).wrapping_sub(self.look_ahead.undrawn_start) < self.look_ahead.undrawn_length {
            self.draw_passed_lines();
        }
    }

    #[cold]
    fn draw_passed_lines(&mut self) {
        let lines = self.look_ahead.undrawn_length / (u32::from(self.chips.vidc.beam().words) * 4).max(1);
        self.look_ahead.reach = lines / 4;
        self.look_ahead.undrawn_length = 0;
        self.settle_earlier_instructions();
    }

    /// The ticks in which a processor that stores nothing and stays in its cache, if it has one, can see no change.
    pub fn quiet_ticks(&self, limit: &Limit) -> i64 {
        if !self.prices.cached {
            return self.chips.clock.countdown;
        }
        let beam = self.chips.vidc.beam();
        let horizon = self.next_event.min(limit.time).min(beam.end + beam.period() * self.like_lines().into());
        (horizon - self.unsettled_now()).0.min(self.ticks_within(limit)) as i64
    }
}
