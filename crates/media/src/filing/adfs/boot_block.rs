//! What can be believed of a boot block whose checksum is wrong.

use super::defects::Defects;
use super::record::{BOOT_BLOCK_SIZE, DiscRecord, RECORD_OFFSET, RECORD_SIZE, checksum, has_good_checksum};
use crate::bytes::number;

/// How much of the start of a disc states an old map's size.
pub(super) const OLD_MAP_HEAD: usize = 0x100;

/// The records that a boot block may stand for, the likeliest first. `start` is the start of its disc.
///
/// With a wrong checksum, they are those that make sense of the record as it is and of the record with one byte put
/// right. Only the map can tell which it was.
pub(crate) fn likely_records(block: &[u8], start: &[u8]) -> Vec<DiscRecord> {
    let Some(block) = block.get(..BOOT_BLOCK_SIZE) else { return Vec::new() };
    let as_it_is = DiscRecord::parse(&block[RECORD_OFFSET..]);
    if has_good_checksum(block) {
        return as_it_is.into_iter().collect();
    }
    let old_map_size = u64::from(number(start, 0xFC, 3)) * 256;
    let makes_sense = |record: &DiscRecord| {
        if record.has_new_map() { record.has_map_of_its_size() } else { record.size == old_map_size }
    };
    // If the fault is in the record, then the list of defects is whole.
    let repairs = Defects::has_list(block).then(|| repairs(block));
    as_it_is.into_iter().chain(repairs.into_iter().flatten()).filter(makes_sense).collect()
}

/// Each record that differs by one byte and gives the right checksum.
fn repairs(block: &[u8]) -> impl Iterator<Item = DiscRecord> {
    let shortfall = block[BOOT_BLOCK_SIZE - 1].wrapping_sub(checksum(block));
    // A carry may come or go with the change.
    let changes = (0..RECORD_SIZE).flat_map(|place| [0, 1, -1].map(|carry| (place, carry)));
    changes.filter_map(move |(place, carry)| {
        let mut block = block.to_vec();
        let byte = &mut block[RECORD_OFFSET + place];
        *byte = byte.wrapping_add(shortfall).wrapping_add_signed(carry);
        DiscRecord::in_boot_block(&block)
    })
}
