//! The time that each access takes, which for an ARM3 depends on its cache and on who has the bus.

use std::hint::select_unpredictable;

use syracuse_arm::{Cache, Cycle};

use super::Hardware;
use crate::Time;

pub(crate) const LINE_BITS: u32 = 4;

impl Hardware {
    #[inline(always)]
    pub fn time_read(&mut self, address: u32, cycle: Cycle) {
        if !self.prices.cached {
            self.spend(self.prices.of(address, cycle));
            return;
        }
        self.spend(if cycle == Cycle::Merged { self.prices.internal } else { 0 });
        if self.memory.is_line_cached(address >> LINE_BITS) {
            self.spend(self.prices.internal);
        } else {
            self.time_miss(address, cycle);
        }
    }

    #[inline(always)]
    pub fn time_write(&mut self, address: u32, cycle: Cycle) {
        if self.prices.cached {
            self.write_out_of_line(address, cycle)
        } else {
            self.spend(self.prices.of(address, cycle))
        }
    }

    #[inline(never)]
    fn write_out_of_line(&mut self, address: u32, cycle: Cycle) {
        self.time_cached_write(address, cycle, 1);
    }

    #[inline(always)]
    pub fn is_cacheable(&self, address: u32) -> bool {
        self.chips.cache.as_ref().is_some_and(|cache| cache.is_cacheable(address))
    }

    /// A read from a line that is not held. The cache is searched only at the start of a run of words or of a line.
    #[inline(never)]
    fn time_miss(&mut self, address: u32, cycle: Cycle) {
        if !self.is_cacheable(address) {
            self.leave_cache(address, cycle, 1);
        } else if cycle == Cycle::NonSequential || address & 0xC == 0 {
            self.fill_line(address);
        } else {
            self.spend(self.prices.internal);
        }
    }

    #[inline(always)]
    fn fill_line(&mut self, address: u32) {
        let Some(cache) = &mut self.chips.cache else { return };
        let evicted = cache.fill(address >> LINE_BITS);
        self.memory.set_line_cached(evicted, false);
        self.memory.set_line_cached(address >> LINE_BITS, true);
        self.leave_cache(address, Cycle::NonSequential, 1);
        self.spend(self.prices.rest_of_line(address));
    }

    /// The words are all at one price.
    #[inline(always)]
    pub fn time_cached_write(&mut self, address: u32, cycle: Cycle, words: u32) {
        let last = address + 4 * (words - 1);
        if self.chips.cache.as_ref().is_some_and(|cache| cache.is_disruptive(address) | cache.is_disruptive(last)) {
            self.flush_cache();
        }
        self.leave_cache(address, cycle, words);
    }

    #[cfg(target_arch = "x86_64")]
    pub fn is_any_ram_disruptive(&self) -> bool {
        let mut regions = (0..super::memory::IO).step_by(1 << super::prices::REGION_BITS);
        self.chips.cache.as_ref().is_some_and(|cache| regions.any(|address| cache.is_disruptive(address)))
    }

    /// A run of `words` on the bus, with the cache on. Each group of four is a memory cycle.
    #[inline(always)]
    fn leave_cache(&mut self, address: u32, cycle: Cycle, words: u32) {
        let [n, s] = [Cycle::NonSequential, Cycle::Sequential].map(|cycle| self.prices.of(address | 4, cycle));
        let (mut left, mut room) = (words, 4 - address / 4 % 4);
        let mut continues =
            cycle == Cycle::Sequential && room < 4 && self.unsettled_now() == self.chips.clock.bus_cycle_end;
        while left > 0 {
            let run = left.min(room);
            if continues {
                self.spend(run * s);
                self.chips.clock.bus_cycle_end = self.unsettled_now();
            } else {
                self.memory_cycle(n + (run - 1) * s);
            }
            left -= run;
            room = 4;
            continues = false;
        }
    }

    /// With the cache on, waits for the memory clock and for DMA, and then holds the bus for `ticks`.
    #[inline(always)]
    pub fn memory_cycle(&mut self, ticks: u32) {
        let (wanted, chips) = (self.unsettled_now(), &mut self.chips);
        let resynchronised = Time(self.prices.last_memory_edge(wanted).0 + u64::from(self.prices.resynchronising()));
        let ready = select_unpredictable(wanted == chips.clock.bus_cycle_end, wanted, resynchronised);
        let granted = chips.memc.arbiter.acquire(ready);
        chips.clock.dma_time += granted - ready;
        chips.clock.bus_cycle_end = granted + Time(ticks.into());
        chips.clock.countdown -= (chips.clock.bus_cycle_end - wanted).0 as i64;
    }

    #[cold]
    pub fn flush_cache(&mut self) {
        self.show_cached_lines(false);
        self.chips.cache.iter_mut().for_each(Cache::flush);
    }

    /// Enters the cache's lines in memory's map of them, or takes them out.
    pub(super) fn show_cached_lines(&mut self, shown: bool) {
        for line in self.chips.cache.iter().flat_map(Cache::lines).filter(|line| **line != Cache::NO_LINE) {
            self.memory.set_line_cached(*line, shown);
        }
    }
}
