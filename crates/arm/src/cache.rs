//! The ARM3's cache: 4 KB in four sets of 64 four-word lines, tagged by logical address, write-through.
//!
//! Only the tags are kept. Data always comes from memory, so a stale line is timed but never seen.

use serde::{Deserialize, Serialize};

const SETS: usize = 4;
const WAYS: usize = 64;

/// As a snapshot holds it.
#[derive(Serialize, Deserialize)]
struct Stored {
    registers: [u32; 4],
    tags: Vec<Option<u32>>,
    victim: u8,
}

/// A line's number is its address divided by sixteen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Cache {
    /// Registers 2 to 5: control, then the cacheable, updateable and disruptive areas, a bit for each 2 MB.
    registers: [u32; 4],
    /// Line numbers, by set and way.
    tags: [u32; SETS * WAYS],
    /// The shift register that picks the way to replace. The real generator is not documented.
    victim: u8,
}

impl From<Stored> for Cache {
    fn from(Stored { registers, tags, victim }: Stored) -> Self {
        let tag = |slot: usize| tags.get(slot).copied().flatten().map_or(Self::NO_LINE, |line| line % Self::NO_LINE);
        Self { registers, tags: std::array::from_fn(tag), victim: victim % 128 }
    }
}

impl From<Cache> for Stored {
    fn from(Cache { registers, tags, victim }: Cache) -> Self {
        Self { registers, tags: tags.map(|line| (line != Cache::NO_LINE).then_some(line)).into(), victim }
    }
}

impl Default for Cache {
    fn default() -> Self {
        Self { registers: [0; 4], tags: [Self::NO_LINE; SETS * WAYS], victim: 1 }
    }
}

impl Cache {
    const IDENTITY: u32 = 0x4156_0300;
    /// The register that empties the cache when it is written.
    pub const FLUSH: u8 = 1;
    /// The register that says which areas may be cached.
    pub const CACHEABLE: u8 = 3;
    /// For an engine that does [`Self::fill`] in generated code.
    #[doc(hidden)]
    pub const TAGS_OFFSET: usize = std::mem::offset_of!(Self, tags);
    #[doc(hidden)]
    pub const VICTIM_OFFSET: usize = std::mem::offset_of!(Self, victim);
    /// What an empty slot holds: the first line number past the address space.
    pub const NO_LINE: u32 = 1 << 22;

    pub fn read_register(&self, register: u8) -> u32 {
        match register {
            0 => Self::IDENTITY,
            2..=5 => self.registers[usize::from(register) - 2],
            _ => 0,
        }
    }

    pub fn write_register(&mut self, register: u8, value: u32) {
        match register {
            Self::FLUSH => self.flush(),
            2 => self.registers[0] = value & 7,
            3..=5 => self.registers[usize::from(register) - 2] = value,
            _ => {}
        }
    }

    pub fn is_on(&self) -> bool {
        self.registers[0] & 1 != 0
    }

    #[inline]
    pub fn is_cacheable(&self, address: u32) -> bool {
        self.registers[1] >> (address >> 21 & 31) & 1 != 0
    }

    /// A write to such an address must be followed by [`Self::flush`].
    #[inline]
    pub fn is_disruptive(&self, address: u32) -> bool {
        self.registers[3] >> (address >> 21 & 31) & 1 != 0
    }

    /// Lines stay when their area stops being cacheable.
    pub fn holds_uncacheable_line(&self) -> bool {
        self.tags.iter().any(|line| *line != Self::NO_LINE && !self.is_cacheable(line << 4))
    }

    /// What each slot holds.
    pub fn lines(&self) -> &[u32] {
        &self.tags
    }

    /// Brings in a line that is not held, and returns the one that it replaces.
    #[inline]
    pub fn fill(&mut self, line: u32) -> u32 {
        let victim = self.victim;
        self.victim = victim >> 1 | ((victim ^ victim >> 1) & 1) << 6;
        std::mem::replace(&mut self.tags[line as usize % SETS * WAYS + usize::from(victim) % WAYS], line)
    }

    pub fn flush(&mut self) {
        self.tags.fill(Self::NO_LINE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holds_at_most_four_kilobytes() {
        let mut cache = Cache::default();
        let evicted = (0..0x800).filter(|line| cache.fill(*line) != Cache::NO_LINE).count();
        assert_eq!(evicted, 0x800 - 256);
        assert!(cache.lines().contains(&0x7FF));
    }

    #[test]
    fn each_bit_of_the_disruptive_register_is_two_megabytes() {
        let mut cache = Cache::default();
        cache.write_register(5, 0xF000_0000);
        assert_eq!([0x37F_FFFC, 0x380_0000].map(|address| cache.is_disruptive(address)), [false, true]);
    }
}
