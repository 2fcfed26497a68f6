//! File types and dates, which RISC OS packs into a file's load and execution addresses.
//!
//! A stamped file has the load address `&FFFtttdd` and the execution address `&dddddddd`: type `ttt`, and forty bits
//! of centiseconds since 1900.

use syracuse_riscos::date;

pub const TEXT: u16 = 0xFFF;
pub const COMMAND: u16 = 0xFFE;
pub const DATA: u16 = 0xFFD;
pub const UTILITY: u16 = 0xFFC;
pub const BASIC: u16 = 0xFFB;
pub const MODULE: u16 = 0xFFA;
pub const SPRITE: u16 = 0xFF9;
pub const ABSOLUTE: u16 = 0xFF8;
pub const OBEY: u16 = 0xFEB;
pub const DESKTOP: u16 = 0xFEA;
pub(crate) const ARCHIVE: u16 = 0xDDC;
pub(crate) const CFS: u16 = 0xD96;

/// The addresses that RISC OS gives a file while it is still copying into it.
pub const INCOMPLETE: (u32, u32) = (0xDEAD_DEAD, 0xDEAD_DEAD);

const NAMES: [(u16, &str); 25] = [
    (TEXT, "Text"),
    (COMMAND, "Command"),
    (DATA, "Data"),
    (UTILITY, "Utility"),
    (BASIC, "BASIC"),
    (MODULE, "Module"),
    (SPRITE, "Sprite"),
    (ABSOLUTE, "Absolute"),
    (0xFF7, "BBC font"),
    (0xFF6, "Font"),
    (0xFF5, "PoScript"),
    (0xFF4, "Printout"),
    (0xFF2, "Config"),
    (0xFED, "Palette"),
    (0xFEC, "Template"),
    (OBEY, "Obey"),
    (DESKTOP, "Desktop"),
    (0xFE4, "DOS"),
    (0xFCA, "Squash"),
    (0xFC8, "DOSDisc"),
    (ARCHIVE, "Archive"),
    (0xCB6, "Tracker"),
    (0xAFF, "DrawFile"),
    (0xA91, "Zip"),
    (0x3FB, "ArcFSArc"),
];

/// The usual name of a well-known type.
pub fn name(file_type: u16) -> Option<&'static str> {
    NAMES.iter().find(|(number, _)| *number == file_type).map(|(_, name)| *name)
}

/// A type by its name or in hexadecimal, with or without `&`.
pub fn parse(text: &str) -> Option<u16> {
    let named = NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
    named.map(|(number, _)| *number).or_else(|| {
        let number = crate::text::hexadecimal(text.strip_prefix('&').unwrap_or(text))?;
        (number <= 0xFFF).then_some(number as u16)
    })
}

/// The load and execution addresses of a file with this type and date.
pub fn stamp(file_type: u16, date: u64) -> (u32, u32) {
    (0xFFF0_0000 | u32::from(file_type & 0xFFF) << 8 | u32::from((date >> 32) as u8), date as u32)
}

/// Years that DOS cannot hold become its first or its last.
pub(crate) fn date_to_dos(date: u64) -> (u16, u16) {
    let moment = date::calendar(date);
    let year = moment.year().clamp(1980, 2107) as u16 - 1980;
    let [month, day, hour, minute, second] =
        [moment.month().into(), moment.day(), moment.hour(), moment.minute(), moment.second()].map(u16::from);
    (year << 9 | month << 5 | day, hour << 11 | minute << 5 | (second / 2))
}

/// From the two words in which DOS, zip and ARC keep a date and a time.
pub(crate) fn date_from_dos(date: u16, time: u16) -> u64 {
    let (date, time) = (u64::from(date), u64::from(time));
    let midnight = date::midnight(1980 + (date >> 9), date >> 5 & 15, date & 31);
    midnight + ((time >> 11) * 3600 + (time >> 5 & 63) * 60 + (time & 31) * 2) * 100
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_unix_epoch_has_its_known_stamp() {
        assert_eq!(stamp(TEXT, date::from_unix(0)), (0xFFFF_FF33, 0x6E99_6A00));
        assert_eq!(date::to_unix(0x33_6E99_6A00), 0);
    }

    #[test]
    fn a_dos_leap_day_keeps_its_date() {
        let date = date_from_dos(20 << 9 | 2 << 5 | 29, 23 << 11 | 59 << 5 | 29);
        assert_eq!(date::to_unix(date), 951_868_798);
        assert_eq!(date::text(date), "2000-02-29T23:59:58");
    }

    #[test]
    fn types_parse_by_name_and_number() {
        assert_eq!(["obey", "&feb", "FEB"].map(parse), [Some(OBEY); 3]);
        assert_eq!(["", "1000", "+1"].map(parse), [None; 3]);
    }
}
