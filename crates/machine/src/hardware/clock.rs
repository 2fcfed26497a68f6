//! Time. The processor spends one countdown; what DMA took meanwhile is settled when the countdown ends.

use serde::{Deserialize, Serialize};

use super::prices::TURBO_LIMIT;
use super::{Hardware, Prices};
use crate::{Limit, Time};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Clock {
    /// As of the last settling.
    pub now: Time,
    pub instructions: u64,
    /// How long the processor has waited for DMA and refresh.
    pub dma_time: Time,
    /// When the ARM3's last bus cycle ended: if that is now, it is still running from the memory clock.
    pub bus_cycle_end: Time,
    /// Processor ticks that have not yet made a whole one of the machine's.
    turbo_remainder: u32,
    /// The processor's ticks until the slice ends. Instructions start only while it is positive.
    #[serde(skip)]
    pub countdown: i64,
    /// What `countdown` was at `now`.
    #[serde(skip)]
    pub slice: i64,
    /// Ticks of the slice that are left out of the two above for the moment.
    #[serde(skip)]
    held_back: i64,
    /// For generated code: an edge of the memory clock, shortly before it was entered.
    #[serde(skip)]
    #[cfg(target_arch = "x86_64")]
    pub memory_edge: Time,
    /// What had been spent since `now` when the instruction being interpreted began.
    #[serde(skip)]
    spent_earlier: u64,
}

impl Clock {
    #[inline(always)]
    fn spent(&self) -> u64 {
        (self.slice - self.countdown) as u64
    }

    /// The machine's ticks in `spent` of a processor that runs `turbo` times its own speed.
    #[inline(never)]
    fn slow_down(&mut self, spent: u64, turbo: u32) -> u64 {
        let total = spent + u64::from(self.turbo_remainder);
        self.turbo_remainder = (total % u64::from(turbo)) as u32;
        total / u64::from(turbo)
    }

    /// Whether a restored clock can belong to a processor running `turbo` times its own speed.
    pub fn suits(&self, turbo: u32) -> bool {
        self.turbo_remainder < turbo.clamp(1, TURBO_LIMIT)
    }

    #[inline(always)]
    pub fn begin_instruction(&mut self) {
        self.spent_earlier = self.spent();
    }

    #[inline(always)]
    fn extend_slice(&mut self, ticks: i64) {
        self.slice += ticks;
        self.countdown += ticks;
    }

    /// Limits the countdown until [`Self::release`].
    #[inline(always)]
    #[cfg(target_arch = "x86_64")]
    pub fn hold_back_beyond(&mut self, most: i64) {
        self.held_back = (self.countdown - most).max(0);
        self.extend_slice(-self.held_back);
    }

    /// Whether the countdown has grown.
    #[inline(always)]
    #[cfg(target_arch = "x86_64")]
    pub fn release(&mut self) -> bool {
        let ticks = std::mem::take(&mut self.held_back);
        self.extend_slice(ticks);
        ticks > 0
    }

    /// Makes the present instruction the last of its slice.
    #[inline]
    pub fn end_slice(&mut self) {
        self.extend_slice(-self.countdown);
        self.held_back = 0;
    }
}

impl Hardware {
    #[inline(always)]
    pub fn spend(&mut self, ticks: u32) {
        self.chips.clock.countdown -= i64::from(ticks);
    }

    /// Sets the countdown so that it ends no later than the first instruction to reach a deadline.
    ///
    /// The end of the raster line is one, and so is any access to a device, unless the engine `looks_ahead`.
    #[inline]
    pub fn begin_slice(&mut self, limit: &Limit, looks_ahead: bool) {
        let mut due = self.next_event.min(limit.time);
        if self.interrupts != 0 {
            // Clearing a timer's interrupt brings its deadline back, which would end a slice that had not foreseen it.
            let reload = self.chips.ioc.next_enabled_reload();
            due = if reload > self.now() { due.min(reload) } else { due };
        }
        let (horizon, dma) = self.find_horizon(due, looks_ahead);
        let ticks = ((horizon - self.now() - dma).0 * u64::from(self.prices.turbo))
            .saturating_sub(self.chips.clock.turbo_remainder.into());
        let slice = ticks.min(self.ticks_within(limit)).max(1) as i64;
        self.chips.clock.slice = slice;
        self.chips.clock.countdown = slice;
    }

    /// A time in which the processor cannot overstep the limit's count of instructions.
    #[inline(always)]
    pub(super) fn ticks_within(&self, limit: &Limit) -> u64 {
        (limit.instructions - self.chips.clock.instructions).min(1 << 40) * u64::from(self.prices.cheapest())
    }

    /// Ends the slice, and brings `now` and the raster up to date.
    #[inline(always)]
    pub fn settle(&mut self) {
        if self.chips.clock.slice != 0 || self.chips.clock.countdown != 0 {
            self.settle_spending();
        }
    }

    #[inline(never)]
    fn settle_spending(&mut self) {
        self.keep_up();
        self.chips.clock.end_slice();
    }

    /// Ends the slice, and brings `now` and the raster up to where the instruction being interpreted began.
    pub(super) fn settle_earlier_instructions(&mut self) {
        let clock = &mut self.chips.clock;
        let own = (clock.spent() - clock.spent_earlier) as i64;
        clock.countdown += own;
        self.settle();
        self.chips.clock.countdown -= own;
    }

    /// Brings `now` and the raster up to date, and returns it. The countdown has allowed for DMA, so it still holds.
    #[inline(always)]
    pub(super) fn keep_up(&mut self) -> Time {
        let clock = &mut self.chips.clock;
        let mut spent = clock.spent();
        clock.slice = clock.countdown;
        clock.spent_earlier = 0;
        if self.prices.turbo > 1 {
            spent = clock.slow_down(spent, self.prices.turbo);
        }
        self.work_until(Time(self.now().0 + spent))
    }

    /// Spends `ticks` of the machine's, and keeps up again. `now` is what [`Self::keep_up`] gave.
    #[inline(always)]
    pub(super) fn wait(&mut self, now: Time, ticks: u64) -> Time {
        self.chips.clock.extend_slice(-((ticks * u64::from(self.prices.turbo)) as i64));
        self.work_until(Time(now.0 + ticks))
    }

    /// The time goes from step to step as a value, since polling a device is as quick as that chain is short.
    #[inline(always)]
    fn work_until(&mut self, mut now: Time) -> Time {
        if !self.prices.cached && self.chips.memc.arbiter.has_request_before(now) {
            now = self.stall(now);
        }
        self.chips.clock.now = now;
        if now >= self.chips.vidc.beam().end {
            self.pass_lines();
            now = self.now();
        }
        now
    }

    /// Without a cache, the processor waits for every request that is made while it works. Returns when work that
    /// would have ended at `end` really does.
    #[inline(never)]
    pub(super) fn stall(&mut self, end: Time) -> Time {
        let stalled = self.chips.memc.arbiter.stall(end);
        self.chips.clock.dma_time += stalled - end;
        stalled
    }

    #[inline(always)]
    pub(super) fn wait_for_dma(&mut self, span: Time) {
        self.chips.clock.now += span;
        self.chips.clock.dma_time += span;
    }

    /// The time as the processor sees it, which is early by any DMA not yet settled.
    #[inline(always)]
    pub fn unsettled_now(&self) -> Time {
        Time(self.now().0 + self.chips.clock.spent())
    }

    /// Call, settled, after a change to the ROM's speed, the cache's switch or the turbo.
    pub fn reprice(&mut self) {
        let prices = Prices::new(&self.chips);
        if prices != self.prices {
            self.chips.memc.arbiter.catch_up();
            self.chips.clock.turbo_remainder %= prices.turbo;
            self.prices = prices;
            self.memory.changes.setup = true;
        }
    }
}
