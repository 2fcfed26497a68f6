//! `.inf` files, which hold the Acorn name, addresses and access of the file or directory beside them.
//!
//! They follow Stardot's specification (`stardot/inf_format`): one line of the form
//! `name load exec length access [dates and accounts] [KEY=value]...`, whose numbers are hexadecimal.

mod access;
mod parse;
#[cfg(test)]
mod tests;

use std::fmt;

use crate::files::entry::Entry;
use crate::text::hexadecimal;
use crate::{file_type, names};

/// Our own key. It says that an access byte with no bit for reading means just that, and is not a DFS file's.
const EXACT_ACCESS: &str = "EXACT_ACCESS";
const CHECKSUM_KEYS: [&str; 2] = ["CRC", "CRC32"];
const TAPE_CRC: crc::Crc<u16> = crc::Crc::<u16>::new(&crc::CRC_16_XMODEM);
const BOOT_FILE_OPTION: &str = "OPT4";
const LAST_BOOT_OPTION: u8 = 3;

/// Everything in one `.inf` file. `to_string` writes it again, in the form that the specification asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inf {
    /// What comes before the name, such as `$.`.
    directory: String,
    /// As written. Empty if the host's name is to be used.
    name: String,
    /// For loading, and for execution.
    addresses: Option<(u32, u32)>,
    length: Option<u32>,
    access: Option<u8>,
    /// A file server's dates, times and accounts, for which RISC OS has no place.
    later_numbers: Vec<String>,
    extras: Vec<(String, String)>,
    /// Reserved by the specification.
    later_lines: String,
}

impl Inf {
    /// A longer file is not worth reading to see whether it is one.
    pub const MAX_BYTES: u64 = 1 << 16;

    /// Reads a `.inf` file that lies beside the file or directory whose host name is `subject`.
    ///
    /// None if it is some other text, such as a Windows driver's, which is then a file like any other.
    pub fn parse(bytes: &[u8], subject: &str) -> Option<Inf> {
        parse::parse(bytes, subject)
    }

    /// A new one.
    pub fn of(entry: &Entry) -> Inf {
        let mut inf = Inf::default();
        inf.update(entry);
        inf
    }

    /// The valid RISC OS name that it gives, without any directory.
    pub fn name(&self) -> Option<String> {
        let has_name = !self.name.is_empty() && !self.is_root();
        has_name.then(|| names::from_host(&names::to_host(&self.name)).0)
    }

    /// Whether it describes `$`, the root directory of a disc.
    pub fn is_root(&self) -> bool {
        self.name == "$"
    }

    /// Whether the name is in a directory other than the root, as `B.LOADER` is.
    pub fn is_in_directory(&self) -> bool {
        !self.directory.is_empty() && !self.directory.ends_with("$.")
    }

    /// The load and execution addresses.
    pub fn addresses(&self) -> Option<(u32, u32)> {
        self.addresses
    }

    /// Gives an entry its name, addresses and attributes. What this file does not say is left as it was.
    pub fn apply(&self, entry: &mut Entry) {
        if let Some(name) = self.name() {
            entry.name = name;
        }
        // A directory's addresses are often noughts that only fill the space before its access.
        let addresses = self.addresses.filter(|&addresses| !entry.is_directory || addresses != (0, 0));
        let dated = self.date().map(|date| file_type::stamp(entry.file_type().unwrap_or(file_type::DATA), date));
        let can_take_date = entry.is_directory || entry.date().is_some();
        if let Some((load, exec)) = addresses.or(dated.filter(|_| can_take_date)) {
            entry.load = load;
            entry.exec = exec;
        }
        if let Some(attributes) = self.attributes(entry.is_directory) {
            entry.attributes = attributes;
        }
    }

    /// Takes an entry's name, addresses, length and attributes, and keeps every other field.
    pub fn update(&mut self, entry: &Entry) {
        if self.name().as_ref() != Some(&entry.name) && !self.is_root() {
            self.name.clone_from(&entry.name);
        }
        self.addresses = Some((entry.load, entry.exec));

        let length = if entry.is_directory { 0 } else { entry.length };
        if self.length.is_some_and(|old| old != length) {
            self.forget_checksums();
        }
        self.length = Some(length);

        if self.attributes(entry.is_directory) != Some(entry.attributes) {
            self.access = Some(entry.attributes);
            self.extras.retain(|(key, _)| key != EXACT_ACCESS);
            if !entry.is_directory && access::could_be_dfs(entry.attributes) {
                self.add_extra(EXACT_ACCESS, "1");
            }
        }
    }

    /// For when the file's contents have changed: a wrong checksum is worse than none.
    pub fn forget_checksums(&mut self) {
        self.extras.retain(|(key, _)| !CHECKSUM_KEYS.contains(&key.as_str()));
    }

    /// Drops each checksum that is not that of `data`.
    pub fn forget_wrong_checksums(&mut self, data: &[u8]) {
        self.extras.retain(|(key, value)| match key.as_str() {
            "CRC" => hexadecimal(value) == Some(TAPE_CRC.checksum(data).into()),
            "CRC32" => hexadecimal(value) == Some(crc32fast::hash(data)),
            _ => true,
        });
    }

    /// What Shift-Break does, from 0 to 3. A disc's root has it as `OPT`, and its `!Boot` as `OPT4`.
    pub fn boot_option(&self) -> Option<u8> {
        let value = self.extra("OPT").or_else(|| self.extra(BOOT_FILE_OPTION))?;
        value.parse().ok().filter(|option| *option <= LAST_BOOT_OPTION)
    }

    /// For a disc's `!Boot`.
    pub fn set_boot_option(&mut self, option: u8) {
        self.extras.retain(|(key, _)| key != BOOT_FILE_OPTION);
        self.add_extra(BOOT_FILE_OPTION, &option.to_string());
    }

    /// A disc's or a directory's title, as a valid RISC OS name.
    pub fn title(&self) -> Option<String> {
        let titles = ["TITLE", "DIRTITLE"].into_iter().filter_map(|key| self.extra(key));
        let title = titles.map(|title| title.trim_matches([' ', '\0', '\r'])).find(|title| !title.is_empty())?;
        Some(names::from_host(&names::to_host(title)).0)
    }

    /// The value of a `KEY=value` field.
    pub fn extra(&self, key: &str) -> Option<&str> {
        self.extras.iter().find(|extra| extra.0 == key).map(|extra| extra.1.as_str())
    }

    pub fn add_extra(&mut self, key: &str, value: &str) {
        self.extras.push((key.to_owned(), value.to_owned()));
    }

    fn attributes(&self, is_directory: bool) -> Option<u8> {
        let attributes = access::to_attributes(self.access?);
        let is_exact = is_directory || self.extra(EXACT_ACCESS).is_some();
        Some(if is_exact { attributes } else { access::with_what_dfs_implies(attributes) })
    }

    /// From `DATETIME=YYYYMMDDhhmmss`.
    fn date(&self) -> Option<u64> {
        let digits = self.extra("DATETIME")?;
        let part = |start: usize, end: usize| digits.get(start..end)?.parse::<u64>().ok();
        let midnight = syracuse_riscos::date::midnight(part(0, 4)?, part(4, 6)?, part(6, 8)?);
        let seconds = part(8, 10)? * 3600 + part(10, 12)? * 60 + part(12, 14)?;
        Some(midnight + seconds * 100)
    }
}

impl fmt::Display for Inf {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = format!("{}{}", self.directory, self.name);
        write_string(f, &name, name.is_empty() || name == parse::TAPE)?;
        if let Some((load, exec)) = self.addresses {
            write!(f, " {load:08X} {exec:08X}")?;
        }
        match (self.length, self.access) {
            (Some(length), Some(access)) => write!(f, " {length:08X} {access:02X}")?,
            (Some(length), None) => write!(f, " {length:08X}")?,
            // A number here would be taken for the length.
            (None, Some(access)) => write!(f, " {}", access::to_letters(access))?,
            (None, None) => {}
        }
        for number in &self.later_numbers {
            write!(f, " {number}")?;
        }
        for (key, value) in &self.extras {
            write!(f, " {key}=")?;
            write_string(f, value, value.is_empty())?;
        }
        write!(f, "\n{}", self.later_lines)
    }
}

/// The file is in ASCII, so anything else goes between quotes, as `%XX`.
fn write_string(f: &mut fmt::Formatter, text: &str, must_quote: bool) -> fmt::Result {
    let is_plain = !text.starts_with('"') && text.chars().all(|c| c.is_ascii_graphic());
    if is_plain && !must_quote {
        return f.write_str(text);
    }
    f.write_str("\"")?;
    for c in text.chars() {
        if matches!(c, ' '..='~') && c != '"' && c != '%' {
            write!(f, "{c}")?;
        } else {
            write!(f, "%{:02X}", u8::try_from(c).unwrap_or(b'_'))?;
        }
    }
    f.write_str("\"")
}
