//! VIDC and MEMC together: each raster line's picture, and the DMA that feeds it.

use syracuse_chips::ioc::irq_a;
use syracuse_chips::memc::{Burst, DMA_MEMORY};
use syracuse_chips::vidc::{LineData, Requests, Screen, Vidc};

use super::Hardware;
use super::look_ahead::STRIDE;
use crate::{Stop, Time};

/// A DMA transfer is four words: an N cycle and three S.
const TRANSFER_CLOCKS: u32 = 5;
const REFRESH_CLOCKS: u32 = 2;
const CLOCKS_BETWEEN_REFRESHES: u32 = 32;
const CURSOR_LINE_BYTES: u32 = 8;

impl Hardware {
    /// Brings the raster up to `now`, which has reached the end of the present line.
    #[inline(never)]
    pub(super) fn pass_lines(&mut self) {
        while self.now() >= self.chips.vidc.beam().end {
            let passed = if self.prices.cached { 0 } else { self.wait_for_passed_lines() };
            self.finish_lines(passed + 1);
            self.look_ahead.like_lines -= passed;
            self.chips.vidc.pass_like_lines(passed);
            if self.like_lines() > 0 {
                self.look_ahead.like_lines -= 1;
                self.chips.vidc.pass_like_lines(1);
                self.plan_dma(false);
            } else {
                self.start_unlike_line();
            }
            if self.prices.cached {
                self.chips.memc.arbiter.foresee(self.chips.clock.now);
            } else {
                self.chips.clock.now = self.stall(self.now());
            }
        }
    }

    /// Charges the DMA of the like lines that have wholly passed, and returns how many they are.
    #[inline(always)]
    fn wait_for_passed_lines(&mut self) -> u32 {
        let (beam, pointers) = (self.chips.vidc.beam(), &self.chips.memc.pointers);
        let (late, period) = (self.now() - beam.end, beam.period());
        if late < period || !self.look_ahead.is_regular {
            return 0;
        }
        let mut lines = (late.0 / period.0).min(self.like_lines().min(STRIDE).into()) as u32;
        // Lines are drawn together only from an unbroken run of memory.
        let line_bytes = u32::from(beam.words) * 4;
        let (run, _) = pointers.video_run(pointers.vptr, (lines + 1) * line_bytes);
        if run.end - run.start < (lines + 1) * line_bytes {
            lines = ((run.end - run.start) / line_bytes).saturating_sub(1);
        }
        if lines > 0 {
            self.wait_for_dma(self.demand_of_like_lines(lines, beam.end + period * lines.into()));
        }
        lines
    }

    /// Draws the present line and those after it, `lines` in all, and moves MEMC's pointers past them.
    #[inline(always)]
    fn finish_lines(&mut self, lines: u32) {
        if self.screen.is_drawing() {
            self.draw(lines, |screen, vidc, data| screen.end_lines(vidc, data, lines));
        }
        let (vidc, pointers) = (&mut self.chips.vidc, &mut self.chips.memc.pointers);
        let beam = vidc.beam();
        pointers.advance_video(u32::from(beam.words) * 4 * lines);
        if beam.in_cursor && beam.in_display {
            pointers.cptr = (pointers.cptr % DMA_MEMORY + CURSOR_LINE_BYTES) % DMA_MEMORY;
            self.screen.show_cursor(vidc);
        }
    }

    #[inline(never)]
    fn start_unlike_line(&mut self) {
        let (vidc, pointers) = (&mut self.chips.vidc, &mut self.chips.memc.pointers);
        let lines = vidc.beam().line.saturating_add(1);
        let events = vidc.next_line();
        if events.display_starts {
            pointers.vptr = pointers.vinit;
            pointers.cptr = pointers.cinit;
        }
        if events.frame_starts {
            self.chips.frames += 1;
            self.screen.set_greys(self.chips.board.lcd_greys());
            self.screen.start_frame(vidc, lines, self.drawing);
        }
        if self.probes.stops.raster_line == Some(vidc.beam().line) {
            self.stop(Stop::RasterLine);
        }
        if events.flyback_starts {
            self.chips.ioc.latch(irq_a::FLYBACK);
        }
        if events.flyback_starts || events.display_starts {
            self.update_interrupts();
        }
        let (vidc, look_ahead) = (&self.chips.vidc, &mut self.look_ahead);
        let beam = vidc.beam();
        // A mode that wants more than the memory has would starve VIDC; here it just cannot stop the processor.
        let affordable = beam.period().0 as u32 / 8 * 7 / (TRANSFER_CLOCKS * self.prices.memory_clock);
        look_ahead.affordable = affordable.saturating_sub(1) as u16;
        look_ahead.like_lines = vidc.like_lines();
        look_ahead.is_regular = !beam.in_display
            || !beam.in_cursor
                && vidc.video_requests(0).count < look_ahead.affordable
                && vidc.display_ends_in_good_time();
        self.plan_dma(events.display_starts);
    }

    /// Video's requests in this line, or in a like one that is `lines_ahead`.
    #[inline(always)]
    pub(super) fn video_burst(&self, lines_ahead: u32) -> Burst {
        if !(self.chips.vidc.beam().in_display && self.chips.memc.control().video_dma()) {
            return Burst::default();
        }
        let Requests { first, interval, count } = self.chips.vidc.video_requests(lines_ahead);
        let length = (TRANSFER_CLOCKS * self.prices.memory_clock) as u16;
        Burst { first, interval, count: count.min(self.look_ahead.affordable), length }
    }

    /// Sound's and refresh's requests, in a span of lines like this one.
    #[inline(always)]
    pub(super) fn background_requests(&self, start: Time, end: Time) -> [Burst; 2] {
        let (vidc, control, clock) = (&self.chips.vidc, self.chips.memc.control(), self.prices.memory_clock);
        let [mut sound, mut refresh] = [Burst::default(); 2];
        if control.sound_dma() {
            let (interval, length) = (vidc.sound_fetch_interval().0 as u32, (TRANSFER_CLOCKS * clock) as u16);
            sound = Burst::within(vidc.next_sound_fetch(), interval, length, start, end);
        }
        if control.refreshes(!vidc.beam().in_display) {
            let (interval, length) = (CLOCKS_BETWEEN_REFRESHES * clock, (REFRESH_CLOCKS * clock) as u16);
            refresh = Burst::within(Time::ZERO, interval, length, start, end);
        }
        [sound, refresh]
    }

    /// Paints what the beam has passed, before a register changes how the rest will look.
    #[inline(never)]
    pub(super) fn draw_to_beam(&mut self) {
        let x = self.chips.vidc.beam().pixel_at(self.now());
        self.draw(1, |screen, vidc, data| screen.draw_to(vidc, data, x));
    }

    /// Gathers the data of `lines` lines, from the present one, for `paint`.
    #[inline(always)]
    fn draw(&mut self, lines: u32, paint: impl FnOnce(&mut Screen, &Vidc, &LineData<'_>)) {
        let (vidc, memc) = (&self.chips.vidc, &self.chips.memc);
        let (beam, pointers, ram) = (vidc.beam(), &memc.pointers, self.memory.ram());
        let mut data = LineData { video: &[], cursor: 0 };
        if beam.in_display && memc.control().video_dma() {
            let length = u32::from(beam.words) * 4 * lines;
            let (mut run, mut vptr) = pointers.video_run(pointers.vptr, length);
            data.video = ram.get(run.start as usize..run.end as usize).unwrap_or_default();
            if run.end - run.start < length {
                data.video.clone_into(&mut self.wrapped_line);
                let mut left = length - (run.end - run.start);
                while left > 0 {
                    (run, vptr) = pointers.video_run(vptr, left);
                    self.wrapped_line.extend(ram.get(run.start as usize..run.end as usize).unwrap_or_default());
                    left -= run.end - run.start;
                }
                data.video = &self.wrapped_line;
            }
            if beam.in_cursor {
                data.cursor = u64::from_le_bytes(ram.as_chunks().0[(pointers.cptr % DMA_MEMORY / 8) as usize]);
            }
        }
        paint(&mut self.screen, vidc, &data);
    }

    /// Tells the arbiter of the new line's requests.
    #[inline(always)]
    fn plan_dma(&mut self, first_display_line: bool) {
        let (beam, memc) = (self.chips.vidc.beam(), &self.chips.memc);
        let [sound, refresh] = self.background_requests(beam.start, beam.end);
        let (video, mut at_sync) = (self.video_burst(0).before(beam.end), Burst::default());
        if beam.in_display && memc.control().video_dma() {
            // During sync the cursor is fetched, two lines at a time, and the empty video FIFO is filled.
            let cursor = beam.in_cursor && memc.pointers.cptr.is_multiple_of(2 * CURSOR_LINE_BYTES);
            let count = u16::from(cursor) + 2 * u16::from(first_display_line);
            at_sync = Burst { first: beam.start, interval: video.length.into(), count, length: video.length };
        }
        self.chips.memc.arbiter.plan([video, at_sync, sound, refresh]);
    }
}
