//! The function names that Acorn's C compiler and GCC leave in their code.
//!
//! A name, ended by a zero and padded to a whole word, is followed by &FF000000 plus its length, then by the function.

use syracuse_machine::Machine;

use super::Symbols;
use crate::syntax::is_name_character;

/// Searches all of logical memory.
pub(crate) fn find_apcs_names(machine: &Machine) -> Symbols {
    const PAGE: usize = 4096;
    let mut symbols = Symbols::default();
    let mut page = [0; PAGE];
    for base in (0..0x0200_0000).step_by(PAGE) {
        if !machine.peek_bytes(base, &mut page) {
            continue;
        }
        for (marker, word) in (base..).step_by(4).zip(page.as_chunks::<4>().0) {
            if let [length @ 4..=255, 0, 0, 0xFF] = *word
                && let Some(name) = name_before(machine, marker, length)
            {
                symbols.add_label(&name, marker + 4);
            }
        }
    }
    symbols
}

fn name_before(machine: &Machine, marker: u32, length: u8) -> Option<String> {
    let mut bytes = vec![0; length.into()];
    machine.peek_bytes(marker.checked_sub(length.into())?, &mut bytes).then_some(())?;
    let end = bytes.iter().position(|byte| *byte == 0)?;
    let name = std::str::from_utf8(&bytes[..end]).ok()?;
    let is_valid = (end + 1).next_multiple_of(4) == bytes.len()
        && name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(is_name_character);
    is_valid.then(|| name.to_owned())
}
