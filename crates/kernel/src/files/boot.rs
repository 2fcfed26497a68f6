//! The configured filing system, and booting from it.

use syracuse_riscos::cmos;

use super::names::system::SystemId;
use super::names::wildcard::same_name;
use crate::{Os, Result, first_word, text};

/// `*Configure`. Of all that it can set, only `FileSystem`, `Boot` and `NoBoot` mean anything here.
pub fn configure(os: &mut Os, tail: &str) -> Result {
    let (keyword, rest) = first_word(tail);
    let is = |name: &str| match keyword.strip_suffix('.') {
        Some(start) => !start.is_empty() && name.get(..start.len()).is_some_and(|it| same_name(it, start)),
        None => same_name(name, keyword),
    };
    let flags = os.machine.cmos()[cmos::BELL_BOOT_AND_DATA];
    if is("Boot") {
        os.write_cmos(cmos::BELL_BOOT_AND_DATA, flags | cmos::BOOT);
    } else if is("NoBoot") {
        os.write_cmos(cmos::BELL_BOOT_AND_DATA, flags & !cmos::BOOT);
    } else if is("FileSystem") {
        let name = first_word(rest).0;
        let numbered = || SystemId::numbered(os, text::parse_number(name, 10).ok()?);
        if let Some(system) = SystemId::named(os, name).or_else(numbered) {
            os.write_cmos(cmos::FILING_SYSTEM, system.number() as u8);
        }
    }
    Ok(())
}

pub fn configured_system(os: &Os) -> Option<SystemId> {
    SystemId::numbered(os, os.machine.cmos()[cmos::FILING_SYSTEM].into())
}

/// The command to run at a reset, if the machine is configured to boot and its filing system has one.
pub fn configured_boot(os: &mut Os) -> Option<String> {
    if os.machine.cmos()[cmos::BELL_BOOT_AND_DATA] & cmos::BOOT == 0 {
        return None;
    }
    configured_system(os)?.driver(os).ok()?.boot_command(os)
}
