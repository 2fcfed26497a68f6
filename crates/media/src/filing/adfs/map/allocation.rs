//! Giving space to objects, and taking it back.
//!
//! The choice of place is the one that RISC OS 3.10 is seen to make as it fills a blank disc.

use std::ops::Range;

use super::new::{Fragment, NewMap, SYSTEM_ID};
use crate::volume::VolumeError;

impl NewMap {
    /// Whether an object leaves at least a share of the smallest fragment unused.
    pub fn is_small(&self, length: u32) -> bool {
        let smallest = u64::from(self.record.fragment_bits(0)) << self.record.log2_bytes_per_map_bit;
        u64::from(length).next_multiple_of(self.record.share_size().into()) < smallest
    }

    /// `home`, and then the zones on each side of it by turns, the lower first.
    fn zones_around(&self, home: u32) -> impl Iterator<Item = u32> + use<> {
        let zones = self.record.zones;
        let pairs = (1..zones).flat_map(move |distance| [home.checked_sub(distance), Some(home + distance)]);
        std::iter::once(home).chain(pairs.flatten()).filter(move |&zone| zone < zones)
    }

    /// Other tools need not have started each object in the zone of its ID, so the whole map is looked at, once.
    fn find_used_ids(&mut self) -> Result<(), VolumeError> {
        if self.used_ids.is_empty() {
            let mut used = vec![false; 1 << self.record.id_length];
            for zone in 0..self.record.zones {
                self.each_fragment(zone, |fragment| fragment.id.into_iter().for_each(|id| used[id as usize] = true))?;
            }
            self.used_ids = used;
        }
        Ok(())
    }

    fn unused_id(&self, zone: u32) -> Option<u32> {
        let ids = self.record.ids_per_zone();
        (zone * ids..(zone + 1) * ids).find(|&id| id > SYSTEM_ID && self.used_ids.get(id as usize) == Some(&false))
    }

    /// The fewest neighbouring zones that have `bits` free between them: the tightest such, and then the nearest.
    fn zones_for(&self, bits: u32, home: u32) -> Option<Range<u32>> {
        let mut free_before = vec![0];
        for zone in 0..self.record.zones {
            let free: u32 = self.free_fragments(zone).map(|fragment| fragment.bits).sum();
            free_before.push(free_before[zone as usize] + free);
        }
        let runs = self.zones_around(home).filter_map(|first| {
            let before = free_before[first as usize];
            let end = free_before.partition_point(|&free| free - before.min(free) < bits);
            let free = free_before.get(end)? - before;
            let can_start = free_before[first as usize + 1] > before && self.unused_id(first).is_some();
            can_start.then_some((first..end as u32, free))
        });
        runs.min_by_key(|(zones, free)| (zones.len(), *free)).map(|(zones, _)| zones)
    }

    /// Makes an object of at least `length` bytes: in one piece, as near to zone `home` as can be, if any free fragment
    /// is large enough. If there is no room, nothing has changed.
    pub fn allocate(&mut self, length: u32, home: u32) -> Result<u32, VolumeError> {
        self.find_used_ids()?;
        let mut wanted = self.record.fragment_bits(length);
        let in_one_piece = |fits: &dyn Fn(u32) -> bool| {
            self.zones_around(home).find_map(|zone| {
                let free = self.free_fragments(zone).find(|free| free.bits >= wanted && fits(free.bits - wanted))?;
                self.unused_id(zone).map(|_| (zone..zone + 1, free.start))
            })
        };
        // What is too little to stay free goes with the object, and is wasted unless others can share it.
        let wastes_nothing = |spare| spare == 0 || spare >= self.record.fragment_bits(0) || self.is_small(length);
        let place = in_one_piece(&wastes_nothing).or_else(|| in_one_piece(&|_| true));
        let in_pieces = || self.zones_for(wanted, home).map(|zones| (zones, 0));
        let (zones, first_bit) = place.or_else(in_pieces).ok_or(VolumeError::DiscFull)?;
        let id = self.unused_id(zones.start).ok_or(VolumeError::DiscFull)?;
        for zone in zones {
            let mut fragments = self.fragments(zone)?;
            while wanted > 0
                && let Some(index) = fragments.iter().position(|free| free.id.is_none() && free.start >= first_bit)
            {
                let bits = wanted.max(self.record.fragment_bits(0));
                wanted = wanted.saturating_sub(self.claim(&mut fragments, index, bits, id));
            }
            self.set_fragments(zone, &fragments);
        }
        self.used_ids[id as usize] = true;
        Ok(id)
    }

    /// Gives a fragment's first `bits` to an object and frees the rest, unless too little would be left to be a
    /// fragment. Says how many bits the object got.
    fn claim(&self, fragments: &mut Vec<Fragment>, index: usize, bits: u32, id: u32) -> u32 {
        let whole = fragments[index];
        let bits = if whole.bits >= bits + self.record.fragment_bits(0) { bits } else { whole.bits };
        fragments[index] = Fragment { start: whole.start, bits, id: Some(id) };
        if bits < whole.bits {
            fragments.insert(index + 1, Fragment { start: whole.start + bits, bits: whole.bits - bits, id: None });
        }
        bits
    }

    /// Cuts an object to `length` bytes, or lengthens its last fragment into free space. Zero frees it.
    /// False if it has to move, in which case nothing has changed.
    pub fn resize(&mut self, id: u32, length: u32) -> Result<bool, VolumeError> {
        let mut pieces = Vec::new();
        for zone in self.zones_of(id) {
            self.each_fragment(zone, |piece| pieces.extend((piece.id == Some(id)).then_some((zone, piece))))?;
        }
        let wanted = if length == 0 { 0 } else { self.record.fragment_bits(length) };
        let mut before: u32 = pieces.iter().map(|(_, piece)| piece.bits).sum();
        for (zone, piece) in pieces.into_iter().rev() {
            let mut fragments = self.fragments(zone)?;
            let index = fragments.partition_point(|fragment| fragment.start < piece.start);
            before -= piece.bits;
            if before >= wanted {
                fragments[index].id = None;
                self.set_fragments(zone, &fragments);
                continue;
            }
            if fragments.get(index + 1).is_some_and(|next| next.id.is_none()) {
                fragments[index].bits += fragments.remove(index + 1).bits;
            }
            if before + fragments[index].bits < wanted {
                return Ok(false);
            }
            self.claim(&mut fragments, index, (wanted - before).max(self.record.fragment_bits(0)), id);
            self.set_fragments(zone, &fragments);
            return Ok(true);
        }
        if let Some(is_used) = self.used_ids.get_mut(id as usize) {
            *is_used = false;
        }
        Ok(wanted == 0)
    }
}
