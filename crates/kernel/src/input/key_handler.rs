//! Key handlers: tables and code in guest memory that say what the keys do.
//!
//! Until a program asks for one there is none, and `typing.rs` serves every key. After that the keys go by the
//! tables, because programs alter the standard handler's where they lie.

use serde::{Deserialize, Serialize};
use syracuse_riscos::os_byte::variable;

use super::characters::Input;
use super::keymap;
use super::typing::{self, ALT_PENDING, Action, CTRL_DOWN, SHIFT_DOWN};
use crate::{Calls, Continuation, Module, Os, Result, Routine, memory, registers};

// A handler begins with these words. All but the second are offsets from its start.
const CHARACTERS: u32 = 0;
const KEY_COUNT: u32 = 4;
const INKEY_TABLE: u32 = 8;
const SHIFTING_KEYS: u32 = 12;
const SPECIAL_KEYS: u32 = 16;
const SPECIAL_CODE: u32 = 20;
const INITIALISE: u32 = 24;
const PENDING_ALT_CODE: u32 = 28;
const HEADER_SIZE: u32 = 32;

/// In the table of characters: the key has code of its own. In the INKEY table: no key.
const SPECIAL: u8 = 0xFF;
/// Handlers find it at R12. Its last byte stays zero, as an empty list of characters.
const WORKSPACE_SIZE: u32 = 256;
pub const KEYBOARD_ID: u32 = 1;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Handler {
    address: u32,
    workspace: u32,
    /// A byte that the handler's code is given in R7, and may change.
    pending_alt: u8,
}

pub fn register(calls: &mut Calls) {
    calls.trap("trap_special_key", special_key);
    calls.continuation::<HandlerReturned>();
}

/// OS_InstallKeyHandler.
pub fn install_key_handler(os: &mut Os) -> Result {
    const READ_HANDLER: u32 = 0;
    const READ_KEYBOARD_ID: u32 = 1;
    let address = os.reg(0);
    if address == READ_KEYBOARD_ID {
        os.set_reg(0, KEYBOARD_ID);
        return Ok(());
    }
    let old = Input::of(os).handler.map_or_else(|| make_standard(os), Ok)?;
    let new = if address == READ_HANDLER { old } else { Handler { address, ..old } };
    if address != READ_HANDLER {
        let code = new.part(os, INITIALISE)?;
        new.call(os, code, [KEYBOARD_ID, 0, 0, 0]);
    }
    Input::of_mut(os).handler = Some(new);
    os.set_reg(0, old.address);
    Ok(())
}

/// Lays out the standard keyboard as a handler, in the RMA.
fn make_standard(os: &mut Os) -> Result<Handler> {
    let (special_code, nothing) = (os.rom.entry("special_key")?, os.rom.entry("ignore_key")?);
    let keys = || 0..keymap::KEY_COUNT;
    let list = |keys: Vec<u8>| [vec![keys.len() as u8], keys].concat();
    let special: Vec<u8> = keys().filter(|&key| keymap::is_special(key)).collect();
    let parts = [
        (CHARACTERS, keys().flat_map(table_entry).collect()),
        (INKEY_TABLE, (0..128).rev().flat_map(inkey_entry).collect()),
        (SHIFTING_KEYS, list(keys().filter(|&key| keymap::is_shifting(key)).collect())),
        (SPECIAL_KEYS, list(special.clone())),
    ];
    let tables_size: usize = parts.iter().map(|(_, bytes)| bytes.len().next_multiple_of(4)).sum();
    let workspace = memory::claim_rma(os, WORKSPACE_SIZE + HEADER_SIZE + (tables_size + 4 * special.len()) as u32)?;
    os.write_bytes(workspace, &[0; WORKSPACE_SIZE as usize])?;
    let address = workspace + WORKSPACE_SIZE;
    let mut offset = HEADER_SIZE;
    for (field, bytes) in parts {
        os.write_word(address + field, offset)?;
        os.write_bytes(address + offset, &bytes)?;
        offset += bytes.len().next_multiple_of(4) as u32;
    }
    os.write_word(address + KEY_COUNT, keymap::KEY_COUNT.into())?;
    os.write_words(address + SPECIAL_CODE, &[offset, nothing - address, nothing - address])?;
    os.write_words(address + offset, &vec![special_code - (address + offset); special.len()])?;
    Ok(Handler { address, workspace, pending_alt: 0 })
}

/// A key's characters: plain, with Shift, with Ctrl and with both.
fn table_entry(key: u8) -> [u8; 4] {
    let character = |(shift, ctrl)| keymap::character(key, shift, ctrl).filter(|_| !keymap::is_special(key));
    [(false, false), (true, false), (false, true), (true, true)].map(|held| character(held).unwrap_or(SPECIAL))
}

/// The keys that answer to an internal key number.
fn inkey_entry(number: u8) -> [u8; 4] {
    let mut keys = (0..128).filter(|&key| keymap::answers_to(key, number));
    [(); 4].map(|()| keys.next().unwrap_or(SPECIAL))
}

/// The standard handler's code for all of its special keys.
fn special_key(os: &mut Os) {
    let actions = [Action::Released, Action::Held, Action::Typed, Action::Repeated];
    os.set_byte_variable(variable::KEYBOARD_STATUS, os.reg(5) as u8);
    typing::act(os, os.reg(2) as u8, actions[os.reg(1) as usize % actions.len()]);
    os.set_reg(5, os.byte_variable(variable::KEYBOARD_STATUS).into());
}

impl Handler {
    fn part(&self, os: &Os, field: u32) -> Result<u32> {
        Ok(self.address.wrapping_add(os.read_word(self.address.wrapping_add(field))?))
    }

    fn position_in(&self, os: &Os, field: u32, key: u8) -> Result<Option<usize>> {
        Ok(read_list(os, self.part(os, field)?)?.iter().position(|&listed| listed == key))
    }

    /// Whether it wants to hear when the key is released, and not to have it repeat.
    pub fn is_shifting(&self, os: &Os, key: u8) -> bool {
        self.position_in(os, SHIFTING_KEYS, key).is_ok_and(|position| position.is_some())
    }

    pub fn answers_to(&self, os: &Os, key: u8, number: u8) -> bool {
        let offset = 4 * u32::from(!number & 0x7F);
        let keys = self.part(os, INKEY_TABLE).and_then(|table| os.read_word(table.wrapping_add(offset)));
        keys.is_ok_and(|keys| keys.to_le_bytes().contains(&key))
    }

    pub fn act(&self, os: &mut Os, key: u8, action: Action) -> Result {
        let status = os.byte_variable(variable::KEYBOARD_STATUS);
        let column = u32::from(status & SHIFT_DOWN != 0) + 2 * u32::from(status & CTRL_DOWN != 0);
        let is_typed = matches!(action, Action::Typed | Action::Repeated);
        let character = if is_typed && u32::from(key) < os.read_word(self.address.wrapping_add(KEY_COUNT))? {
            os.read_byte(self.part(os, CHARACTERS)?.wrapping_add(4 * u32::from(key) + column))?
        } else {
            SPECIAL
        };
        if character == SPECIAL {
            let Some(index) = self.position_in(os, SPECIAL_KEYS, key)? else { return Ok(()) };
            let table = self.part(os, SPECIAL_CODE)?;
            let code = table.wrapping_add(os.read_word(table.wrapping_add(4 * index as u32))?);
            self.call(os, code, [action as u32, key.into(), os.rom.entry("key_services")?, index as u32 + 1]);
        } else if status & ALT_PENDING != 0 {
            let code = self.part(os, PENDING_ALT_CODE)?;
            self.call(os, code, [action as u32, key.into(), character.into(), 0]);
        } else {
            typing::enter_with_caps_lock(os, character);
        }
        Ok(())
    }

    /// Schedules some of its code, with these in R1 to R4.
    fn call(&self, os: &mut Os, address: u32, [r1, r2, r3, r4]: [u32; 4]) {
        let status = os.byte_variable(variable::KEYBOARD_STATUS);
        let no_characters = self.workspace.wrapping_add(WORKSPACE_SIZE - 1);
        let r = registers(&[self.address, r1, r2, r3, r4, status.into(), no_characters, self.pending_alt.into()]);
        os.enter(os.gate(Routine { address, r12: self.workspace }, r));
        os.then(HandlerReturned);
    }
}

/// A count, and that many bytes.
fn read_list(os: &Os, address: u32) -> Result<Vec<u8>> {
    os.read_bytes(address.wrapping_add(1), os.read_byte(address)?.into())
}

/// A handler's code has given back the status in R5, a list of characters to type in R6, and its own byte in R7.
#[derive(Clone, Serialize, Deserialize)]
struct HandlerReturned;

impl Continuation for HandlerReturned {
    const NAME: &str = "key handler";

    fn resume(self, os: &mut Os) -> Result {
        let [.., status, characters, pending_alt, _, _] = os.returned().r;
        os.set_byte_variable(variable::KEYBOARD_STATUS, status as u8);
        if let Some(handler) = &mut Input::of_mut(os).handler {
            handler.pending_alt = pending_alt as u8;
        }
        read_list(os, characters)?.into_iter().for_each(|byte| typing::enter(os, byte));
        Ok(())
    }
}
