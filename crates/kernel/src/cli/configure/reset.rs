//! The options that are taken up at the end of a reset. The others are read by the parts that they are for.

use syracuse_riscos::reason::os_module;
use syracuse_riscos::{cmos, swi};

use crate::{Os, modules};

pub const NO_SCROLL: u8 = 1 << 3;

pub fn apply_scrolling(os: &mut Os) {
    /// VDU 23,16, setting only the bit that holds a character in the last column back from scrolling.
    const PROTECT: [u8; 10] = [23, 16, 1, 0xFE, 0, 0, 0, 0, 0, 0];
    if os.machine.cmos()[cmos::BELL_BOOT_AND_DATA] & NO_SCROLL != 0 && !os.rom.is_first_release() {
        os.print_bytes(PROTECT.into());
    }
}

/// `*Configure Language`. The desktop is left until something needs it, so that is the `*` prompt.
pub fn enter_language(os: &mut Os) {
    let title = modules::title_at_place(os.machine.cmos()[cmos::LANGUAGE].into());
    let can_start = |title: &&str| *title != "Desktop" && os.registry.module(title).is_some() && !os.is_dormant(title);
    if let Some(title) = title.filter(can_start).filter(|_| !os.rom.is_first_release()) {
        let r = [os_module::ENTER, os.scratch_string(title), os.scratch_string("")];
        os.call_swi(swi::OS_Module, &r);
    }
}
