//! The bad sectors of an old-map hard disc, which its addresses pass over as if they were not there.
//!
//! Seen with RISC OS 3.10: with one defect listed, all that is written beyond it lies one sector further on.

use std::ops::Range;

use super::record::RECORD_OFFSET;

/// Marks the end of the boot block's list. Its low byte is a check on the list.
pub(super) const END_OF_DEFECTS: u32 = 0x2000_0000;

#[derive(Clone, Debug, Default)]
pub(super) struct Defects(Vec<Range<u64>>);

impl Defects {
    /// Whether a list comes to its end, and in order.
    pub fn has_list(block: &[u8]) -> bool {
        listed_addresses(block).is_some()
    }

    /// A list that has no end, or is out of order, is taken to be something else.
    pub fn in_boot_block(block: &[u8], sector_size: u32) -> Defects {
        let addresses = listed_addresses(block).unwrap_or_default();
        let is_list = addresses.iter().all(|address| address.is_multiple_of(sector_size));
        let sectors = addresses.into_iter().map(|address| address.into()..u64::from(address + sector_size));
        Defects(if is_list { sectors.collect() } else { Vec::new() })
    }

    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|sector| sector.end - sector.start).sum()
    }

    /// Where a run of the filing system's addresses lies on the drive.
    pub fn on_drive(&self, mut run: Range<u64>) -> Vec<Range<u64>> {
        let mut pieces = Vec::new();
        for defect in &self.0 {
            if defect.start >= run.end {
                break;
            }
            if defect.start > run.start {
                pieces.push(run.start..defect.start);
                run.start = defect.start;
            }
            let skipped = defect.end - defect.start;
            run = run.start + skipped..run.end + skipped;
        }
        pieces.push(run);
        pieces
    }
}

fn listed_addresses(block: &[u8]) -> Option<Vec<u32>> {
    let mut words = block[..RECORD_OFFSET].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
    let addresses: Vec<u32> = words.clone().take_while(|&word| word < END_OF_DEFECTS).collect();
    let has_end = words.nth(addresses.len()).is_some_and(|word| word & !0xFF == END_OF_DEFECTS);
    (has_end && addresses.is_sorted_by(|a, b| a < b)).then_some(addresses)
}
