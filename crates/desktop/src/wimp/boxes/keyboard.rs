//! Taking the keyboard for the desktop, and giving it back to commands.

use syracuse_kernel::{Module, Os};
use syracuse_riscos::os_byte::variable;
use syracuse_riscos::{os_byte, swi};

use crate::wimp::icons::keys::key;
use crate::wimp::state::Wimp;

/// Each OS_Byte variable that the Wimp changes, so that every key reaches it as a code.
fn settings() -> impl Iterator<Item = (u8, u8)> {
    const AS_FUNCTION_KEYS: u8 = 2;
    const AS_ZERO_AND_CODE: u8 = 2;
    const TAB_AS_FUNCTION_KEY: u8 = 0x8A;
    const AS_A_CHARACTER: u8 = 1;
    let function_keys = (0..8).map(|group| (variable::FUNCTION_KEY_BASES + group, AS_ZERO_AND_CODE));
    let others = [
        (variable::CURSOR_KEYS, AS_FUNCTION_KEYS),
        (variable::TAB_CHARACTER, TAB_AS_FUNCTION_KEY),
        (variable::ESCAPE_STATUS, AS_A_CHARACTER),
    ];
    others.into_iter().chain(function_keys)
}

pub fn take(os: &mut Os) {
    if Wimp::of(os).screen.usual_keys.is_none() {
        Wimp::of_mut(os).screen.usual_keys = Some(settings().map(|(number, _)| os.byte_variable(number)).collect());
        settings().for_each(|(number, value)| os.set_byte_variable(number, value));
    }
}

pub fn release(os: &mut Os) {
    let usual = Wimp::of_mut(os).screen.usual_keys.take().unwrap_or_default();
    settings().zip(usual).for_each(|((number, _), value)| os.set_byte_variable(number, value));
}

/// Schedules the forgetting of keys and clicks that were meant for something else.
pub fn flush(os: &mut Os) {
    const KEYBOARD: u32 = 0;
    const MOUSE: u32 = 9;
    for buffer in [KEYBOARD, MOUSE] {
        os.try_swi(swi::OS_Byte, &[os_byte::FLUSH_BUFFER.into(), buffer]);
    }
}

/// Schedules a look for a key, which [`key_found`] then gives.
pub fn look_for_key(os: &mut Os) {
    os.try_swi(swi::OS_Byte, &[os_byte::INKEY.into(), 0, 0]);
}

/// An escape condition is acknowledged, and counts as the key.
pub fn key_found(os: &mut Os) -> Option<u32> {
    const FOUND: u32 = 0;
    let [_, code, status, ..] = os.returned().r;
    if status == key::ESCAPE {
        os.try_swi(swi::OS_Byte, &[os_byte::ACKNOWLEDGE_ESCAPE.into()]);
        return Some(key::ESCAPE);
    }
    (status == FOUND && os.returned().error.is_none()).then_some(code)
}
