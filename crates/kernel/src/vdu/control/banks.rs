//! Screen banks, and the screen memory that a mode leaves spare.

use syracuse_riscos::os_byte::variable;
use syracuse_riscos::{os_byte, os_word, swi};

use super::modes::reserve;
use crate::vdu::canvas::screen::Screen;
use crate::vdu::canvas::state::Vdu;
use crate::{Calls, Module, Os, Result};

pub fn register(calls: &mut Calls) {
    calls.swi(swi::OS_ClaimScreenMemory, claim_spare_memory);
    calls.os_byte(os_byte::SELECT_DRIVER_BANK, |os| select_bank(os, variable::DRIVER_BANK));
    calls.os_byte(os_byte::SELECT_DISPLAY_BANK, |os| select_bank(os, variable::DISPLAY_BANK));
    calls.os_word(os_word::SET_SCREEN_BASE, set_base);
}

/// OS_Byte 112 and 113: R1 is the new bank, or 0 for the mode's own, and comes back as the old.
fn select_bank(os: &mut Os, variable: u8) {
    let default = 1 + u32::from(Vdu::of(os).display.is_in_shadow);
    let or_default = |bank: u8| if bank == 0 { default } else { bank.into() };
    let (asked, size) = (os.reg(1) as u8, Vdu::of(os).display.mode.screen_size);
    os.set_reg(1, os.byte_variable(variable).into());
    if !reserve(os, or_default(asked) * size) {
        return;
    }
    os.set_byte_variable(variable, or_default(asked) as u8);
    Vdu::of_mut(os).display.is_spare_in_use |= or_default(asked) > 1;
    let offset = (or_default(asked) - 1) * size + Vdu::of(os).display.scroll_offset;
    if variable == variable::DRIVER_BANK {
        Screen::of(os).hide_cursor();
        Vdu::of_mut(os).draw_from(offset);
    } else {
        os.modules.get_mut::<Vdu>().display.show_from(os.machine, offset);
    }
}

/// OS_Word 22: sets where the drivers write, or what is shown, to any offset in screen memory.
fn set_base(os: &mut Os) -> Result {
    let (kind, offset) = (os.read_byte(os.reg(1))?, os.read_word(os.reg(1).wrapping_add(1))?);
    if kind & 1 != 0 {
        Screen::of(os).hide_cursor();
        Vdu::of_mut(os).draw_from(offset);
    }
    if kind & 2 != 0 {
        os.modules.get_mut::<Vdu>().display.show_from(os.machine, offset);
    }
    Ok(())
}

/// OS_ClaimScreenMemory: lends what follows the first bank, if no other is in use; or, with 0 in R0, takes it back.
fn claim_spare_memory(os: &mut Os) {
    let (is_claim, wanted) = (os.reg(0) != 0, os.reg(1));
    let display = &mut Vdu::of_mut(os).display;
    if !is_claim {
        display.is_spare_in_use = false;
        return os.set_carry(false);
    }
    let is_free = !display.is_spare_in_use;
    let spare = if is_free { display.total_size.saturating_sub(display.mode.screen_size) } else { 0 };
    let start = display.base() + display.scroll_offset + display.mode.screen_size;
    let is_granted = is_free && wanted <= spare;
    display.is_spare_in_use |= is_granted;
    os.set_reg(1, spare);
    os.set_carry(!is_granted);
    if is_granted {
        os.set_reg(2, start);
    }
}
