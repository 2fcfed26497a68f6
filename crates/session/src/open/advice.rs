//! Telling the user what a disc's image says about the machine that its title needs.

use syracuse_machine::{Config, OsVersion, Processor};
use syracuse_media::floppy::Advice;
use syracuse_media::text::printable;

use crate::report::Message;

/// `os` is `None` for the built-in system, of which an image knows nothing.
pub(crate) fn messages(advice: &Advice, title: &str, config: &Config, os: Option<OsVersion>) -> Vec<Message> {
    let title = printable(title);
    let processor = match config.processor() {
        Processor::Arm3 { .. } if advice.fails_on_arm3 => Some(("an ARM3", "an A3000 with its ARM2")),
        Processor::Arm250 if advice.fails_on_arm250 => Some(("an ARM250", "an A3000")),
        _ => None,
    };
    let system = match os {
        Some(OsVersion::RiscOs2) if advice.fails_on_risc_os_2 => Some(("RISC OS 2", "RISC OS 3.1")),
        Some(OsVersion::RiscOs3) if advice.fails_on_risc_os_3 && !advice.fails_on_risc_os_2 => {
            Some(("RISC OS 3", "RISC OS 2"))
        }
        Some(OsVersion::RiscOs3) if advice.fails_on_risc_os_3 => Some(("RISC OS 3.1", "an emulator of the Risc PC")),
        _ => None,
    };
    let warnings = processor.into_iter().chain(system).map(|(ours, better)| {
        Message::Warning(format!("{title} is not marked as running on {ours}; if it fails, use {better}"))
    });
    let note = || Message::Info(format!("{title} reconfigures the machine, so this run's CMOS changes are not kept"));
    warnings.chain(advice.changes_cmos.then(note)).collect()
}
