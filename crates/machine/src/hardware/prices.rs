//! What each kind of bus cycle costs, in ticks.

use syracuse_arm::Cycle;

use super::Chips;
use super::memory::{HIGH_ROM, IO, LOW_ROM};
use crate::{MemcKind, Processor, Time};

/// The fastest that the processor can be made to run, as a multiple of its own speed.
pub(super) const TURBO_LIMIT: u32 = 4096;
/// The address space has one price for each 2 MB.
pub(crate) const REGION_BITS: u32 = 21;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Prices {
    /// By region, kind of cycle and word within the four-word group.
    pub table: [[[u16; 4]; 3]; 32],
    pub memory_clock: u32,
    /// An I cycle, and with `cached` a cache hit.
    pub internal: u32,
    /// The ARM3's cache is on, so the processor uses the bus only now and then, and DMA can overlap it.
    pub cached: bool,
    /// Of the processor's ticks, this many pass in one of the machine's.
    pub turbo: u32,
}

impl Prices {
    pub fn new(chips: &Chips) -> Self {
        let config = &chips.config;
        let memory_clock = Time::period_of_mhz(config.model.spec().memory_mhz.into()).0 as u32;
        let memc1 = config.memc() == MemcKind::Memc1;
        let turbo = config.turbo_cpu.clamp(1, TURBO_LIMIT);
        let internal = match config.processor() {
            Processor::Arm3 { mhz } => Time::period_of_mhz(mhz.into()).0 as u32,
            // MEMC1 stretches a run of I cycles to N cycles, which is why its multiplies are slower.
            _ if memc1 => 2 * memory_clock,
            _ => memory_clock,
        };
        let table = std::array::from_fn(|region| {
            // An ARM3 that is sped up does without its cache, and finds all memory as quick.
            if turbo > 1 && chips.cache.is_some() {
                return [1, 1, 2].map(|cycles| [(cycles * internal) as u16; 4]);
            }
            let [n, s] = match (region as u32) << REGION_BITS {
                ..IO => [2, 1],
                IO..LOW_ROM => [2, 2],
                // RISC OS times the processor, and would slow the ROM to suit what it takes for a faster memory clock.
                _ if turbo > 1 => [2, 1],
                address => chips.memc.control().rom_clocks(address >= HIGH_ROM),
            };
            // MEMC starts a new memory cycle at each four-word boundary. An I cycle that shows the next address
            // early serves as the first half of an N, except that MEMC1 misses it when the last word of a group is
            // wanted and then pays for both in full.
            let merged_last = if memc1 { n + 2 } else { n };
            [[n; 4], [n, s, s, s], [n, n, n, merged_last]]
                .map(|clocks| clocks.map(|count| (count * memory_clock) as u16))
        });
        let cached = turbo == 1 && chips.cache.as_ref().is_some_and(|cache| cache.is_on());
        Self { table, memory_clock, internal, cached, turbo }
    }

    /// An access that goes to the bus, before any wait for DMA or for an I/O device.
    #[inline(always)]
    pub fn of(&self, address: u32, cycle: Cycle) -> u32 {
        self.table[(address >> REGION_BITS) as usize % 32][cycle as usize][address as usize / 4 % 4].into()
    }

    #[inline(always)]
    pub fn last_memory_edge(&self, time: Time) -> Time {
        Time(time.0 - time.0 % u64::from(self.memory_clock))
    }

    /// From the last edge of the memory clock until an ARM3 can use the bus. Changing clocks waits for an edge and
    /// then takes a whole cycle; changing back loses half a fast one.
    #[inline(always)]
    pub fn resynchronising(&self) -> u32 {
        2 * self.memory_clock + self.internal / 2
    }

    /// What filling a cache line takes after its first word. The processor runs again once its own word has come, so
    /// the later words, which will each be charged as a hit, cost nothing more.
    #[inline(always)]
    pub fn rest_of_line(&self, address: u32) -> u32 {
        3 * self.of(address | 4, Cycle::Sequential) - (3 - address / 4 % 4) * self.internal
    }

    /// No instruction costs less.
    #[inline]
    pub fn cheapest(&self) -> u32 {
        self.internal.min(self.memory_clock)
    }
}
