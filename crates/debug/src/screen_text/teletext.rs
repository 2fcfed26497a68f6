//! Mode 7, which has a font of its own, and whose system keeps the page as characters.

use syracuse_machine::Machine;
use syracuse_riscos::{os_byte, swi};

use super::stand_in::StandIn;

const COLUMNS: u8 = 40;
const ROWS: u8 = 25;
/// OS_ReadModeVariable's number for the mode's flags, and the one of those.
const MODE_FLAGS: u32 = 0;
const IS_TELETEXT: u32 = 1 << 1;
/// In OS_Byte 3's streams.
const SPOOL_DISABLED: u32 = 1 << 4;

// VDU codes.
const ENABLE: u8 = 6;
const PRINTER_OFF: u8 = 3;
const DEFAULT_WINDOWS: u8 = 26;
const MOVE_CURSOR: u8 = 31;

// Teletext's control codes, without their top bit.
const TEXT_COLOURS: std::ops::RangeInclusive<u8> = 1..=7;
const DOUBLE_HEIGHT: u8 = 13;
const GRAPHICS_COLOURS: std::ops::RangeInclusive<u8> = 17..=23;
const CONCEAL: u8 = 24;
const POUND: u8 = 0xA3;
/// After a graphics colour, a character with this bit is a block of pixels.
const MOSAIC: u8 = 1 << 5;

/// The page's text, if the screen is in such a mode.
pub(super) fn lines(machine: &Machine) -> Option<Vec<String>> {
    let mut system = StandIn::of(machine);
    let [_, _, flags] = system.call(swi::OS_ReadModeVariable, &[u32::MAX, MODE_FLAGS])?;
    if flags & IS_TELETEXT == 0 {
        return None;
    }
    let mut is_lower_half = false;
    let text_of = |row: Vec<u8>| {
        // The row under a tall one shows only its lower half, which is no more text.
        let text = if is_lower_half { String::new() } else { visible_text(&row) };
        is_lower_half = !is_lower_half && row.iter().any(|code| code & 0x7F == DOUBLE_HEIGHT);
        text
    };
    Some(page(&mut system)?.into_iter().map(text_of).collect())
}

fn page(system: &mut StandIn) -> Option<Vec<Vec<u8>>> {
    // The program may be half way through a VDU code, or have sent its output elsewhere.
    system.call(swi::OS_Byte, &[os_byte::variable::VDU_QUEUE_LENGTH.into(), 0, 0])?;
    system.call(swi::OS_Byte, &[os_byte::SELECT_OUTPUT.into(), SPOOL_DISABLED])?;
    system.call(swi::OS_ChangeRedirection, &[0, 0])?;
    send(system, &[ENABLE, PRINTER_OFF, DEFAULT_WINDOWS])?;
    let mut read = |column, row| {
        send(system, &[MOVE_CURSOR, column, row])?;
        system.call(swi::OS_Byte, &[os_byte::READ_CHARACTER_AND_MODE.into()]).map(|[_, code, _]| code as u8)
    };
    (0..ROWS).map(|row| (0..COLUMNS).map(|column| read(column, row)).collect()).collect()
}

fn send(system: &mut StandIn, bytes: &[u8]) -> Option<()> {
    bytes.iter().try_for_each(|&byte| system.call(swi::OS_WriteC, &[byte.into()]).map(drop))
}

/// Control codes, graphics and concealed text are blank.
fn visible_text(row: &[u8]) -> String {
    let (mut is_graphics, mut is_concealed) = (false, false);
    let character_of = |&byte: &u8| {
        let code = byte & 0x7F;
        if TEXT_COLOURS.contains(&code) || GRAPHICS_COLOURS.contains(&code) {
            is_graphics = GRAPHICS_COLOURS.contains(&code);
            is_concealed = false;
        }
        is_concealed |= code == CONCEAL;
        match code {
            _ if is_concealed || is_graphics && code & MOSAIC != 0 => ' ',
            _ if byte == POUND => '£',
            b'!'..=b'~' => code.into(),
            _ => ' ',
        }
    };
    row.iter().map(character_of).collect()
}
