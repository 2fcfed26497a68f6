//! A `.inf` file's access: a byte, or its letters.

use crate::files::entry::{LOCKED, PUBLIC_READ, PUBLIC_WRITE, READ, WRITE};

/// The letter for each bit, from bit 0. Capitals are the owner's.
const LETTERS: &str = "RWELrwel";
const EXECUTE: u8 = 1 << 2;
const PUBLIC_EXECUTE: u8 = 1 << 6;

/// Reads `Locked`, the specification's `LWRr`, or `LWR/r` as `*Cat` shows it.
pub(super) fn from_letters(field: &str) -> Option<u8> {
    if field.eq_ignore_ascii_case("Locked") {
        return Some(LOCKED);
    }
    let letters = match field.split_once('/') {
        Some((owner, public)) => owner.to_ascii_uppercase() + &public.to_ascii_lowercase(),
        None => field.to_owned(),
    };
    let mut access = 0;
    // D marks a directory, and has no bit.
    for letter in letters.chars().filter(|letter| !letter.eq_ignore_ascii_case(&'D')) {
        let bit = 1 << LETTERS.find(letter)?;
        if access & bit != 0 {
            return None;
        }
        access |= bit;
    }
    Some(access)
}

pub(super) fn to_letters(access: u8) -> String {
    let set = LETTERS.char_indices().filter(|(bit, _)| access & 1 << bit != 0);
    let letters: String = set.map(|(_, letter)| letter).collect();
    // D is the only letter that sets no bit.
    if letters.is_empty() { "D".into() } else { letters }
}

/// RISC OS has no bits for execution: a file that can be run is one that can be read.
pub(super) fn to_attributes(access: u8) -> u8 {
    let mut attributes = access & (READ | WRITE | LOCKED | PUBLIC_READ | PUBLIC_WRITE);
    if access & EXECUTE != 0 {
        attributes |= READ;
    }
    if access & PUBLIC_EXECUTE != 0 {
        attributes |= PUBLIC_READ;
    }
    attributes
}

/// DFS knows only the lock, so its tools leave the owner's other bits clear.
pub(super) fn could_be_dfs(attributes: u8) -> bool {
    attributes & (READ | WRITE) == 0
}

/// A DFS file can always be read, and can be written unless it is locked.
pub(super) fn with_what_dfs_implies(attributes: u8) -> u8 {
    if !could_be_dfs(attributes) {
        attributes
    } else if attributes & LOCKED != 0 {
        attributes | READ
    } else {
        attributes | READ | WRITE
    }
}
