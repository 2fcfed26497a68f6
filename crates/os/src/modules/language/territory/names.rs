//! The names of territories and alphabets. These lists are shorter than International's, and are not extended by modules.

use syracuse_kernel::{Os, Result};

use super::interface::error;

const TERRITORIES: [&str; 23] = [
    "UK",
    "Master",
    "Compact",
    "Italy",
    "Spain",
    "France",
    "Germany",
    "Portugal",
    "Esperanto",
    "Greece",
    "Sweden",
    "Finland",
    "Unused",
    "Denmark",
    "Norway",
    "Iceland",
    "Canada1",
    "Canada2",
    "Canada",
    "Turkey",
    "Arabic",
    "Ireland",
    "Hong Kong",
];

const ALPHABETS: [(u32, &str); 7] = [
    (100, "BFont"),
    (101, "Latin1"),
    (102, "Latin2"),
    (103, "Latin3"),
    (104, "Latin4"),
    (107, "Greek"),
    (108, "Hebrew"),
];

pub fn name_of(territory: u32) -> Option<&'static str> {
    TERRITORIES.get(territory.wrapping_sub(1) as usize).copied()
}

/// The way back knows some other names than these, and lacks some.
pub fn number_of(name: &str) -> Option<u32> {
    const EXTRA: [(u32, &str); 4] = [(23, "HongKong"), (24, "Russia"), (24, "Russia2"), (26, "Israel")];
    const LACKING: [&str; 3] = ["Unused", "Canada", "Hong Kong"];
    let mut known = (1..).zip(TERRITORIES).filter(|(_, name)| !LACKING.contains(name)).chain(EXTRA);
    known.find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|(number, _)| number)
}

pub fn territory_name(os: &mut Os) -> Result {
    give(os, name_of(os.reg(0)), "Unknown territory number")
}

pub fn alphabet_name(os: &mut Os) -> Result {
    let name = ALPHABETS.iter().find(|(number, _)| *number == os.reg(0)).map(|(_, name)| *name);
    // The spelling is RISC OS's.
    give(os, name, "Unknown alpahbet number")
}

/// A name is cut to fit the buffer, which must at least have room for the number in decimal.
fn give(os: &mut Os, name: Option<&str>, complaint: &str) -> Result {
    let [number, buffer, size, ..] = os.frame.r;
    let name = name.filter(|_| number.to_string().len() < size as usize).ok_or_else(|| error(complaint))?;
    os.write_string(buffer, size, &name[..name.len().min(size as usize - 1)])?;
    Ok(())
}
