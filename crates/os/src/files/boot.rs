//! The configured filing system, and booting from HostFS.

use syracuse_media::file_type;
use syracuse_media::volume::Entry;

use super::disc::FilingSystem;
use super::path;
use super::wildcard::same_name;
use crate::command::first_word;
use crate::os_byte::write_cmos;
use crate::{Os, Result};

pub(crate) const BOOT_FILE: &str = "!Boot";
/// Where Acorn's RISC OS keeps these.
const CMOS_FILING_SYSTEM: usize = 5;
const CMOS_BOOT_FLAGS: usize = 16;
const BOOT: u8 = 1 << 4;

/// The command that starts a `!Boot`. One with no type on the host is text, and holds lines to type.
pub(crate) fn boot_command(path: &str, entry: &Entry) -> String {
    let verb = if entry.file_type() == Some(file_type::TEXT) { "Exec" } else { "Run" };
    format!("{verb} {path}")
}

/// `*Configure`. Of all that it can set, only `FileSystem`, `Boot` and `NoBoot` mean anything here.
pub(crate) fn configure(os: &mut Os, tail: &str) -> Result {
    let (keyword, rest) = first_word(tail);
    let is = |name: &str| match keyword.strip_suffix('.') {
        Some(start) => !start.is_empty() && name.get(..start.len()).is_some_and(|it| same_name(it, start)),
        None => same_name(name, keyword),
    };
    let flags = os.machine.cmos()[CMOS_BOOT_FLAGS];
    if is("Boot") {
        write_cmos(os, CMOS_BOOT_FLAGS, flags | BOOT);
    } else if is("NoBoot") {
        write_cmos(os, CMOS_BOOT_FLAGS, flags & !BOOT);
    } else if is("FileSystem") {
        let name = first_word(rest).0;
        let numbered = || FilingSystem::numbered(os.parse_number(name, 10).ok()?);
        if let Some(system) = FilingSystem::named(name).or_else(numbered) {
            write_cmos(os, CMOS_FILING_SYSTEM, system.number() as u8);
        }
    }
    Ok(())
}

pub(super) fn is_host_configured(os: &Os) -> bool {
    u32::from(os.machine.cmos()[CMOS_FILING_SYSTEM]) == FilingSystem::HostFs.number()
}

/// The command to run at a reset, if the machine is configured to boot from HostFS and its first disc has a `!Boot`.
pub(crate) fn configured_boot(os: &mut Os) -> Option<String> {
    if !is_host_configured(os) || os.machine.cmos()[CMOS_BOOT_FLAGS] & BOOT == 0 {
        return None;
    }
    let found = path::search(os, &format!("HostFS:$.{BOOT_FILE}"), "").ok()??;
    Some(boot_command(&found.path, &found.entry))
}
