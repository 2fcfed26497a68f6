//! A script's names for values, and how values are shown. Handles differ between the systems, so their names stand in.

use std::ops::Range;

use sha2::{Digest, Sha256};

const ICON_BAR: u32 = -2i32 as u32;
const SMALL: Range<i32> = -4096..4096;
/// The RMA and the ROM, where each system has its own addresses.
const SYSTEM_AREAS: [Range<u32>; 2] = [0x180_0000..0x1C0_0000, 0x380_0000..0x400_0000];
const UNNAMED: &str = "?";

/// Small numbers are shown by name only where they are known to be of the name's kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A value of the script's own, which is always shown as a number.
    Constant,
    Handle,
    Reference,
    BarIcon,
}

#[derive(Clone, Default)]
pub struct Names(Vec<(String, Kind, u32)>);

pub fn number(value: u32) -> String {
    if SMALL.contains(&(value as i32)) { (value as i32).to_string() } else { format!("&{value:X}") }
}

/// Coordinates, which are decimal however large.
pub fn signed(values: &[u32]) -> String {
    values.iter().map(|&value| (value as i32).to_string()).collect::<Vec<_>>().join(",")
}

pub fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", bytes.escape_ascii()).replace("\\'", "'")
}

pub fn hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..4].iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Names {
    pub fn set(&mut self, name: &str, kind: Kind, value: u32) {
        self.0.retain(|(other, ..)| other != name);
        self.0.push((name.into(), kind, value));
    }

    pub fn get(&self, name: &str) -> Option<u32> {
        self.0.iter().find(|(other, ..)| other == name).map(|&(.., value)| value)
    }

    /// The latest, since a system may use a handle again.
    pub fn of(&self, kind: Kind, value: u32) -> Option<&str> {
        self.0.iter().rfind(|it| (it.1, it.2) == (kind, value)).map(|(name, ..)| name.as_str())
    }

    /// A word that may be anything.
    pub fn word(&self, value: u32) -> String {
        match self.of(Kind::Handle, value) {
            Some(name) if !SMALL.contains(&(value as i32)) => name.into(),
            _ if SYSTEM_AREAS.iter().any(|area| area.contains(&value)) => UNNAMED.into(),
            _ => number(value),
        }
    }

    pub fn words(&self, values: &[u32]) -> String {
        values.iter().map(|&value| self.word(value)).collect::<Vec<_>>().join(",")
    }

    fn named(&self, kind: Kind, value: u32) -> String {
        self.of(kind, value).unwrap_or(UNNAMED).into()
    }

    /// A window's handle or a task's.
    pub fn handle(&self, value: u32) -> String {
        if value as i32 <= 0 { number(value) } else { self.named(Kind::Handle, value) }
    }

    pub fn reference(&self, value: u32) -> String {
        if value == 0 { number(value) } else { self.named(Kind::Reference, value) }
    }

    pub fn window_and_icon(&self, window: u32, icon: u32) -> String {
        let is_on_bar = window == ICON_BAR && icon as i32 >= 0;
        format!("{} {}", self.handle(window), if is_on_bar { self.named(Kind::BarIcon, icon) } else { number(icon) })
    }
}
