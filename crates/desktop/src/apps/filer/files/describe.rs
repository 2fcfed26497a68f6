//! An object's details in words.

use syracuse_kernel::Result;
use syracuse_riscos::reason::fs_control;
use syracuse_riscos::swi;

use super::entry::{Entry, attribute};
use crate::apps::runtime::kit::file_type;
use crate::apps::runtime::{Block, Buffer, System};

/// In five characters at most.
pub fn size(bytes: u64) -> String {
    const LARGEST_NUMBER: u64 = 4095;
    match (bytes, bytes.div_ceil(1 << 10)) {
        (..=LARGEST_NUMBER, _) => bytes.to_string(),
        (_, kilobytes @ ..=LARGEST_NUMBER) => format!("{kilobytes}K"),
        _ => format!("{}M", bytes.div_ceil(1 << 20)),
    }
}

/// Such as "1 file" or "1,024 bytes".
pub fn count(number: u64, one: &str, many: &str) -> String {
    let mut digits = number.to_string();
    for place in (1..digits.len().saturating_sub(2)).rev().step_by(3) {
        digits.insert(place, ',');
    }
    format!("{digits} {}", if number == 1 { one } else { many })
}

pub fn bytes(number: u64) -> String {
    count(number, "byte", "bytes")
}

/// Such as `LWR/r`.
pub fn access(entry: &Entry) -> String {
    let letters = |bits: &[(u32, char)]| -> String {
        bits.iter().filter(|(bit, _)| entry.attributes & bit != 0).map(|(_, letter)| letter).collect()
    };
    let owner = letters(&[(attribute::LOCKED, 'L'), (attribute::WRITE, 'W'), (attribute::READ, 'R')]);
    format!("{owner}/{}", letters(&[(attribute::PUBLIC_WRITE, 'w'), (attribute::PUBLIC_READ, 'r')]))
}

pub async fn type_name(system: &System, entry: &Entry) -> Result<String> {
    Ok(match entry.file_type() {
        file_type::APPLICATION => "Application".into(),
        file_type::DIRECTORY => "Directory".into(),
        Entry::UNTYPED => "Untyped".into(),
        number => {
            let [_, _, first, second, ..] =
                system.swi(swi::OS_FSControl, (fs_control::TYPE_TO_NAME, 0, number)).await?.r;
            Block::from([first, second]).text_at(0).trim_end().into()
        }
    })
}

/// Or else its addresses. Either is 17 characters.
pub async fn date(system: &System, entry: &Entry) -> Result<String> {
    const FORMAT: &str = "%DY %M3 %CE%YR %24:%MI";
    const ROOM: u32 = 40;
    let Some(date) = entry.date() else {
        return Ok(if entry.is_directory() { String::new() } else { format!("{:08X} {:08X}", entry.load, entry.exec) });
    };
    let call = (Block::new().bytes(&date.to_le_bytes()), Buffer::of(ROOM as usize), ROOM, FORMAT);
    Ok(system.swi(swi::OS_ConvertDateAndTime, call).await?.buffer.text_at(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_short_and_counts_are_exact() {
        assert_eq!([4095, 4097, 5 << 20].map(size), ["4095", "5K", "5M"]);
        assert_eq!([1, 999, 1000, 1_234_567].map(bytes), ["1 byte", "999 bytes", "1,000 bytes", "1,234,567 bytes"]);
    }
}
