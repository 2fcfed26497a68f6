//! The configured filing system, and booting from it.

use syracuse_riscos::cmos;

use super::names::system::SystemId;
use crate::Os;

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
