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
            self.miss_out_of_line(address, cycle);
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
    fn miss_out_of_line(&mut self, address: u32, cycle: Cycle) {
        self.time_miss(address, cycle);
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
    #[inline(always)]
    pub fn time_miss(&mut self, address: u32, cycle: Cycle) {
        if !self.is_cacheable(address) {
            self.leave_cache(address, cycle, 1);
        } else if cycle == Cycle::NonSequential || address & 0xC == 0 {
            self.fill_line(address);
        } else {
            self.spend(self.prices.internal);
        }
    }

    /// The processor runs again once its word has come, so the line's later words, which will each be charged as a
    /// hit, cost nothing more.
    #[inline(always)]
    pub fn fill_line(&mut self, address: u32) {
        let Some(cache) = &mut self.chips.cache else { return };
        let evicted = cache.fill(address >> LINE_BITS);
        self.memory.set_line_cached(evicted, false);
        self.memory.set_line_cached(address >> LINE_BITS, true);
        self.leave_cache(address, Cycle::NonSequential, 1);
        let later_hits = (3 - address / 4 % 4) * self.prices.internal;
        self.spend(3 * self.prices.of(address | 4, Cycle::Sequential) - later_hits);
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

    /// A run of `words` on the bus, with the cache on. DMA can come in at each new memory cycle.
    #[inline(always)]
    pub fn leave_cache(&mut self, address: u32, cycle: Cycle, words: u32) {
        let (wanted, prices, chips) = (self.unsettled_now(), &self.prices, &mut self.chips);
        let [n, s] = [Cycle::NonSequential, Cycle::Sequential].map(|cycle| u64::from(prices.of(address | 4, cycle)));
        let synchronised = wanted == chips.clock.bus_cycle_end;
        let mut memory_cycle = |time: u64| {
            let granted = chips.memc.arbiter.acquire(Time(time)).0;
            chips.clock.dma_time.0 = chips.clock.dma_time.0.wrapping_add(granted - time);
            granted + n
        };
        let mut time = if cycle == Cycle::Sequential && address & 0xC != 0 && synchronised {
            wanted.0 + s
        } else {
            // Changing clocks waits for an edge and then takes a whole cycle; changing back loses half a fast one.
            let resynchronised =
                prices.last_memory_edge(wanted).0 + u64::from(2 * prices.memory_clock + prices.internal / 2);
            memory_cycle(select_unpredictable(synchronised, wanted.0, resynchronised))
        };
        let (mut left, mut room) = (words - 1, 3 - address / 4 % 4);
        while left > room {
            time = memory_cycle(time + u64::from(room) * s);
            (left, room) = (left - room - 1, 3);
        }
        time += u64::from(left) * s;
        chips.clock.bus_cycle_end = Time(time);
        chips.clock.countdown -= (time - wanted.0) as i64;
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
