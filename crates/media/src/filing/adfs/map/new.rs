//! The new map (E, F and hard discs), in which each bit stands for a piece of the disc.
//!
//! A zone is one sector of the map. It is cut into fragments, each an ID, then zeros, then a set bit. An object is all
//! the fragments with its ID, starting in the zone that the ID belongs to. Free fragments hold the distance to the
//! next free one in place of an ID. The map is kept twice, in the middle of the disc.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::bad_map;
use crate::adfs::record::{BOOT_BLOCK, BOOT_BLOCK_SIZE, DiscRecord, RECORD_SIZE, ROOT, ROOT_SIZE};
use crate::bytes::{number, set_number};
use crate::volume::{Storage, VolumeError};

/// Bad sectors, and map bits past the end of the disc.
pub(crate) const DEFECT_ID: u32 = 1;
/// The boot block, the map and the root directory.
pub(crate) const SYSTEM_ID: u32 = 2;

const FREE_LINK_BIT: u32 = 8;
/// A link has as many bits as an ID, up to this.
const LONGEST_LINK: u32 = 15;
const CROSS_CHECK: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fragment {
    /// In bits from the start of the zone.
    pub start: u32,
    pub bits: u32,
    /// None if it is free.
    pub id: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct NewMap {
    pub record: DiscRecord,
    bytes: Vec<u8>,
    changed_zones: BTreeSet<u32>,
    /// By ID. Empty until something is allocated.
    pub(super) used_ids: Vec<bool>,
}

impl NewMap {
    fn of(record: DiscRecord, bytes: Vec<u8>) -> NewMap {
        NewMap { record, bytes, changed_zones: BTreeSet::new(), used_ids: Vec::new() }
    }

    /// A map with nothing in it but the boot block, itself and room for a root directory.
    pub fn new(record: DiscRecord, root_size: u32) -> NewMap {
        let mut map = NewMap::of(record, vec![0; record.map_size() as usize]);
        map.record_mut().copy_from_slice(&record.to_bytes());
        for zone in 0..record.zones {
            let span = record.zone_span(zone);
            let on_disc = (record.size - record.disc_address(zone, span.start)) >> record.log2_bytes_per_map_bit;
            let end = u64::from(span.end).min(u64::from(span.start) + on_disc) as u32;
            let system_end = span.start
                + match zone {
                    _ if zone == record.zones / 2 => record.fragment_bits(2 * record.map_size() + root_size),
                    0 => record.fragment_bits(BOOT_BLOCK as u32 + BOOT_BLOCK_SIZE as u32),
                    _ => 0,
                };
            let parts =
                [(span.start, system_end, Some(SYSTEM_ID)), (system_end, end, None), (end, span.end, Some(DEFECT_ID))];
            map.set_fragments(zone, &parts.map(|(start, end, id)| Fragment { start, bits: end - start, id }));
        }
        // HForm starts the cross check in the first zone, and *Format in the last.
        map.zone_mut(if record.density == 0 { 0 } else { record.zones - 1 })[CROSS_CHECK] = 0xFF;
        map
    }

    /// `record` leads to the map, whose own copy of it is the one that is kept up to date.
    pub fn load(storage: &mut dyn Storage, record: DiscRecord) -> Result<NewMap, VolumeError> {
        let mut map = NewMap::load_best_copy(storage, record)?;
        if let Some(own) = DiscRecord::parse(map.record_bytes()).filter(|own| own.has_same_map_as(&record)) {
            map.record = own;
        }
        Ok(map)
    }

    /// Reads the first copy of the map, or the second if only that is sound.
    fn load_best_copy(storage: &mut dyn Storage, record: DiscRecord) -> Result<NewMap, VolumeError> {
        let first = NewMap::load_copy(storage, record, 0);
        if !first.as_ref().is_ok_and(NewMap::has_good_checks)
            && let Ok(second) = NewMap::load_copy(storage, record, 1)
            && second.has_good_checks()
        {
            return Ok(NewMap { changed_zones: (0..record.zones).collect(), ..second });
        }
        first
    }

    pub fn load_copy(storage: &mut dyn Storage, record: DiscRecord, copy: u32) -> Result<NewMap, VolumeError> {
        let mut bytes = vec![0; record.map_size() as usize];
        storage.read_at(record.map_address() + u64::from(copy * record.map_size()), &mut bytes)?;
        Ok(NewMap::of(record, bytes))
    }

    /// One copy is finished before the other is begun, so that one is always valid.
    pub fn store(&mut self, storage: &mut dyn Storage) -> Result<(), VolumeError> {
        let changed = std::mem::take(&mut self.changed_zones);
        for &zone in &changed {
            let range = self.zone_range(zone);
            self.bytes[range.start] = zone_check(self.zone(zone));
        }
        for copy in 0..2 {
            for &zone in &changed {
                let offset = copy * self.record.map_size() + zone * self.record.sector_size();
                storage.write_at(self.record.map_address() + u64::from(offset), self.zone(zone))?;
            }
        }
        Ok(())
    }

    pub fn has_good_checks(&self) -> bool {
        let zones = || self.bytes.chunks(self.record.sector_size() as usize);
        zones().all(|zone| zone[0] == zone_check(zone)) && zones().fold(0, |sum, zone| sum ^ zone[CROSS_CHECK]) == 0xFF
    }

    pub fn is_same_as(&self, other: &NewMap) -> bool {
        self.bytes == other.bytes
    }

    /// The copy of the disc record that holds the name, the boot option and the disc ID.
    pub fn record_bytes(&self) -> &[u8] {
        &self.bytes[4..4 + RECORD_SIZE]
    }

    pub fn record_mut(&mut self) -> &mut [u8] {
        &mut self.zone_mut(0)[4..4 + RECORD_SIZE]
    }

    pub fn set_root(&mut self, address: u32, size: u32) {
        self.record.root = address;
        set_number(self.record_mut(), ROOT, 4, address);
        set_number(self.record_mut(), ROOT_SIZE, 4, size);
    }

    fn zone_range(&self, zone: u32) -> Range<usize> {
        (zone * self.record.sector_size()) as usize..((zone + 1) * self.record.sector_size()) as usize
    }

    fn zone(&self, zone: u32) -> &[u8] {
        &self.bytes[self.zone_range(zone)]
    }

    fn zone_mut(&mut self, zone: u32) -> &mut [u8] {
        self.changed_zones.insert(zone);
        let range = self.zone_range(zone);
        &mut self.bytes[range]
    }

    pub fn fragments(&self, zone: u32) -> Result<Vec<Fragment>, VolumeError> {
        let mut fragments = Vec::new();
        self.each_fragment(zone, |fragment| fragments.push(fragment))?;
        Ok(fragments)
    }

    pub(super) fn each_fragment(&self, zone: u32, mut visit: impl FnMut(Fragment)) -> Result<(), VolumeError> {
        self.each_fragment_until(zone, |fragment| {
            visit(fragment);
            false
        })
    }

    fn each_fragment_until(&self, zone: u32, mut is_done: impl FnMut(Fragment) -> bool) -> Result<(), VolumeError> {
        let (bytes, span, id_length) = (self.zone(zone), self.record.zone_span(zone), u32::from(self.record.id_length));
        let (mut start, mut next_free) = (span.start, self.follow_link(bytes, FREE_LINK_BIT));
        while start < span.end {
            let id = (next_free != Some(start)).then(|| field(bytes, start, id_length));
            // Some formatters run the fragment past the disc's end on into the zone's spare bits.
            let fits = |&bit: &u32| bit < span.end || id == Some(DEFECT_ID);
            let last = next_set_bit(bytes, start + id_length).filter(fits).ok_or_else(bad_map)?;
            if is_done(Fragment { start, bits: last + 1 - start, id }) {
                return Ok(());
            }
            if id.is_none() {
                next_free = self.follow_link(bytes, start);
            }
            start = last + 1;
        }
        next_free.map_or(Ok(()), |_| Err(bad_map()))
    }

    /// The free fragment that the link at `bit` leads to.
    fn follow_link(&self, zone: &[u8], bit: u32) -> Option<u32> {
        let link = field(zone, bit, u32::from(self.record.id_length).min(LONGEST_LINK));
        (link != 0).then_some(bit + link)
    }

    /// Of a zone that is known to be whole. The fragments in use are not looked at.
    pub(super) fn free_fragments(&self, zone: u32) -> impl Iterator<Item = Fragment> {
        let bytes = self.zone(zone);
        let first = self.follow_link(bytes, FREE_LINK_BIT);
        std::iter::successors(first, move |&start| self.follow_link(bytes, start)).map_while(move |start| {
            let last = next_set_bit(bytes, start + u32::from(self.record.id_length))?;
            Some(Fragment { start, bits: last + 1 - start, id: None })
        })
    }

    /// Rewrites a zone from fragments that cover it, joining free neighbours and dropping empty ones.
    pub fn set_fragments(&mut self, zone: u32, fragments: &[Fragment]) {
        let mut joined: Vec<Fragment> = Vec::new();
        for fragment in fragments.iter().filter(|fragment| fragment.bits > 0) {
            match joined.last_mut() {
                Some(last) if last.id.is_none() && fragment.id.is_none() => last.bits += fragment.bits,
                _ => joined.push(*fragment),
            }
        }
        let span = self.record.zone_span(zone);
        let bytes = self.zone_mut(zone);
        bytes[span.start as usize / 8..span.end as usize / 8].fill(0);
        if let Some(shared_with_spare) = bytes.get_mut(span.end as usize / 8) {
            *shared_with_spare &= 0xFF << (span.end % 8);
        }
        let mut next_free = None;
        for fragment in joined.iter().rev() {
            let link = || next_free.replace(fragment.start).map_or(0, |next| next - fragment.start);
            merge_bits(bytes, fragment.start, fragment.id.unwrap_or_else(link));
            merge_bits(bytes, fragment.start + fragment.bits - 1, 1);
        }
        set_number(bytes, 1, 2, 0x8000 | next_free.map_or(0, |first| first - FREE_LINK_BIT));
    }

    pub fn extent(&self, zone: u32, fragment: &Fragment) -> Range<u64> {
        self.record.disc_address(zone, fragment.start)..self.record.disc_address(zone, fragment.start + fragment.bits)
    }

    /// The zone in which an object starts.
    pub fn home_zone(&self, id: u32) -> u32 {
        if id == SYSTEM_ID { self.record.zones / 2 } else { id / self.record.ids_per_zone() % self.record.zones }
    }

    /// The zones in the order in which an object's fragments are looked for.
    pub(super) fn zones_of(&self, id: u32) -> impl Iterator<Item = u32> + use<> {
        let (first, zones) = (self.home_zone(id), self.record.zones);
        (0..zones).map(move |step| (first + step) % zones)
    }

    /// An object's fragments in order, as far as is needed to cover `length` bytes.
    pub fn extents(&self, id: u32, length: u64) -> Result<Vec<Range<u64>>, VolumeError> {
        let (mut extents, mut found) = (Vec::new(), 0);
        for zone in self.zones_of(id) {
            self.each_fragment_until(zone, |fragment| {
                if fragment.id == Some(id) {
                    found += u64::from(fragment.bits) << self.record.log2_bytes_per_map_bit;
                    extents.push(self.extent(zone, &fragment));
                }
                found >= length
            })?;
            if found >= length {
                break;
            }
        }
        Ok(extents)
    }

    /// The bytes in the first fragment of each of these objects, going through each zone that they start in once.
    pub fn first_fragment_sizes(&self, mut ids: Vec<u32>) -> Result<HashMap<u32, u64>, VolumeError> {
        ids.sort_unstable();
        let mut sizes = HashMap::new();
        for neighbours in ids.chunk_by(|&a, &b| self.home_zone(a) == self.home_zone(b)) {
            let wanted = neighbours[0]..=neighbours[neighbours.len() - 1];
            self.each_fragment(self.home_zone(neighbours[0]), |fragment| {
                if let Some(id) = fragment.id.filter(|id| wanted.contains(id) && neighbours.binary_search(id).is_ok()) {
                    sizes.entry(id).or_insert(u64::from(fragment.bits) << self.record.log2_bytes_per_map_bit);
                }
            })?;
        }
        Ok(sizes)
    }

    pub fn free_bytes(&self) -> Result<u64, VolumeError> {
        let mut bits = 0;
        for zone in 0..self.record.zones {
            self.each_fragment(zone, |fragment| bits += fragment.id.map_or(u64::from(fragment.bits), |_| 0))?;
        }
        Ok(bits << self.record.log2_bytes_per_map_bit)
    }
}

#[inline(always)]
fn field(bytes: &[u8], bit: u32, width: u32) -> u32 {
    let at = bit as usize / 8;
    let word = match bytes.get(at..at + 4) {
        Some(&[a, b, c, d]) => u32::from_le_bytes([a, b, c, d]),
        _ => number(bytes, at, 4),
    };
    word >> (bit % 8) & ((1 << width) - 1)
}

#[inline(always)]
fn next_set_bit(bytes: &[u8], from: u32) -> Option<u32> {
    let first = bytes.get(from as usize / 8)? >> (from % 8);
    if first != 0 {
        return Some(from + first.trailing_zeros());
    }
    // Long fragments are runs of zeros, which are passed eight bytes at a time.
    let next = from as usize / 8 + 1;
    let rest = next + 8 * bytes[next..].as_chunks().0.iter().take_while(|&&eight| eight == [0; 8]).count();
    let index = rest + bytes[rest..].iter().position(|&byte| byte != 0)?;
    Some(index as u32 * 8 + bytes[index].trailing_zeros())
}

fn merge_bits(bytes: &mut [u8], bit: u32, value: u32) {
    bytes[bit as usize / 8..].iter_mut().zip((value << (bit % 8)).to_le_bytes()).for_each(|(byte, bits)| *byte |= bits);
}

/// The zone's words but for the check byte, added from the top down with carry, and the sum's bytes folded together.
fn zone_check(zone: &[u8]) -> u8 {
    let Some((&first, others)) = zone.as_chunks().0.split_first() else { return 0 };
    // The carries are gathered in the top half and added afterwards, which gives the same sum more quickly.
    let mut wide: u64 = others.iter().map(|&word| u64::from(u32::from_le_bytes(word))).sum();
    while wide >> 32 != 0 {
        wide = (wide >> 32) + u64::from(wide as u32);
    }
    // The last carry is lost.
    let sum = (wide as u32).wrapping_add(u32::from_le_bytes(first) & !0xFF);
    sum.to_le_bytes().iter().fold(0, |a, b| a ^ b)
}

#[cfg(test)]
mod tests {
    use syracuse_testkit::Pick;

    #[test]
    fn a_zones_check_is_that_of_adding_word_by_word_with_carry() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let any = random.u32(..);
            let words: Vec<u32> = (0..random.usize(1..8)).map(|_| random.pick(&[0, 1, !0, !1, any, !any])).collect();
            let (mut sum, mut carry) = (0_u32, false);
            for &word in words[1..].iter().rev().chain([&(words[0] & !0xFF)]) {
                (sum, carry) = sum.carrying_add(word, carry);
            }
            let zone: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
            assert_eq!(super::zone_check(&zone), sum.to_le_bytes().iter().fold(0, |a, b| a ^ b), "{words:X?}");
        }
    }
}
