//! Reading and searching logical memory.

use syracuse_machine::Machine;

use crate::error::{Error, Result, refuse};

pub(crate) const ADDRESS_SPACE: u64 = 1 << 26;

pub(crate) fn unmapped(address: u32) -> Error {
    Error::refused(format_args!("nothing is mapped at &{address:08X}; 'memc' shows what is"))
}

/// The four bytes at any address, aligned or not.
pub(crate) fn word_at(machine: &Machine, address: u32) -> Result<u32> {
    let aligned = |address: u32| if address < 1 << 26 { machine.peek(address & !3) } else { None };
    let low = aligned(address).ok_or_else(|| unmapped(address))?;
    match address % 4 * 8 {
        0 => Ok(low),
        shift => Ok(low >> shift | aligned(address + 4).ok_or_else(|| unmapped((address + 4) & !3))? << (32 - shift)),
    }
}

pub(crate) fn read_bytes(machine: &Machine, address: u32, length: usize) -> Result<Vec<u8>> {
    if u64::from(address) + length as u64 > ADDRESS_SPACE {
        refuse!("{length} bytes at &{address:08X} pass the end of the address space, &{ADDRESS_SPACE:X}");
    }
    let mut bytes = vec![0; length];
    if !machine.peek_bytes(address, &mut bytes) {
        let hole = (address..address + length as u32).find(|address| machine.peek(address & !3).is_none());
        return Err(unmapped(hole.unwrap_or(address)));
    }
    Ok(bytes)
}

/// The addresses from `start` at which the bytes occur, passing over unmapped memory. At most `most` are found.
pub fn find_bytes(machine: &Machine, pattern: &[u8], start: u32, length: u32, most: usize) -> Vec<u32> {
    const PAGE: u32 = 4096;
    let end = u64::from(start.saturating_add(length)).min(ADDRESS_SPACE) as u32;
    let mut found: Vec<u32> = Vec::new();
    // The page being searched, after enough of the one before for a match to straddle them.
    let mut run: Vec<u8> = Vec::new();
    let mut address = start;
    while address < end && found.len() < most && !pattern.is_empty() {
        let next = (address + 1).next_multiple_of(PAGE).min(end);
        run.drain(..run.len().saturating_sub(pattern.len() - 1));
        let kept = run.len();
        run.resize(kept + (next - address) as usize, 0);
        if !machine.peek_bytes(address, &mut run[kept..]) {
            run.clear();
        }
        let places = (address - kept as u32..).zip(run.windows(pattern.len()));
        found.extend(places.filter(|(_, bytes)| bytes[0] == pattern[0] && *bytes == pattern).map(|place| place.0));
        address = next;
    }
    found.truncate(most);
    found
}
