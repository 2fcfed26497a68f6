//! OS_Byte and OS_Word, but for the reasons that the VDU drivers and the filing system answer.

use crate::input::buffers::{self, KEYBOARD};
use crate::input::{self, keyboard, mouse};
use crate::layout::{BYTE_VARIABLES, psr};
use crate::service::{self, Target, registers};
use crate::{Error, Os, Result, files, interrupts, sound, swi, time, vdu, vectors};

/// The variables, by the OS_Byte that reads and writes each.
pub mod variable {
    pub const FIRST: u8 = 166;
    pub const VSYNC_COUNT: u8 = 176;
    pub const INPUT_SOURCE: u8 = 177;
    pub const REPEAT_DELAY: u8 = 196;
    pub const REPEAT_RATE: u8 = 197;
    pub const EXEC_HANDLE: u8 = 198;
    pub const SPOOL_HANDLE: u8 = 199;
    pub const BREAK_AND_ESCAPE: u8 = 200;
    pub const KEYBOARD_DISABLED: u8 = 201;
    pub const KEYBOARD_STATUS: u8 = 202;
    pub const SOUND_SUPPRESSED: u8 = 210;
    pub const BELL_CHANNEL: u8 = 211;
    pub const BELL_VOLUME: u8 = 212;
    pub const BELL_PITCH: u8 = 213;
    pub const BELL_DURATION: u8 = 214;
    pub const TAB_CHARACTER: u8 = 219;
    pub const ESCAPE_CHARACTER: u8 = 220;
    /// Eight of them: for codes &C0 to &FF, and then &80 to &BF.
    pub const FUNCTION_KEY_BASES: u8 = 221;
    pub const ESCAPE_STATUS: u8 = 229;
    pub const ESCAPE_EFFECTS: u8 = 230;
    pub const OUTPUT_STREAMS: u8 = 236;
    pub const CURSOR_KEYS: u8 = 237;
    pub const USER_FLAG: u8 = 241;
    pub const PRINTER_TYPE: u8 = 245;
    pub const PRINTER_IGNORE: u8 = 246;
}

const CMOS_REPEAT_DELAY: usize = 12;
const CMOS_REPEAT_RATE: usize = 13;
const CMOS_CHECKSUM: usize = 239;
const SERVICE_UNKNOWN_BYTE: u32 = 0x07;
const SERVICE_UNKNOWN_WORD: u32 = 0x08;

impl Os<'_> {
    /// One of the variables of OS_Byte 166 to 255.
    pub fn byte_variable(&self, number: u8) -> u8 {
        self.system_byte(variable_address(number))
    }

    pub fn set_byte_variable(&mut self, number: u8, value: u8) {
        self.set_system_byte(variable_address(number), value);
    }
}

fn variable_address(number: u8) -> u32 {
    BYTE_VARIABLES + u32::from(number) - u32::from(variable::FIRST)
}

pub(crate) fn start(os: &mut Os) {
    let [table_low, table_high, ..] = variable_address(0).to_le_bytes();
    let runs: [(u8, &[u8]); 9] = [
        (variable::FIRST, &[table_low, table_high]),
        (178, &[0xFF]),
        (194, &[25, 25]),
        (variable::KEYBOARD_STATUS, &[0x30, 9]),
        (variable::BELL_CHANNEL, &[1, 0xD0, 100, 6]),
        (variable::TAB_CHARACTER, &[9, 27, 1, 0xD0, 0xE0, 0xF0, 1, 0x80, 0x90, 0]),
        (238, &[b'0', 1, 0x50, 0, 9]),
        (variable::PRINTER_TYPE, &[1, 0, 1]),
        (252, &[0xFF, 1, 15]),
    ];
    for (first, values) in runs {
        os.machine.poke_bytes(variable_address(first), values);
    }
    configure_repeat(os);
}

fn configure_repeat(os: &mut Os) {
    let cmos = os.machine.cmos();
    os.set_byte_variable(variable::REPEAT_DELAY, cmos[CMOS_REPEAT_DELAY]);
    os.set_byte_variable(variable::REPEAT_RATE, cmos[CMOS_REPEAT_RATE]);
}

pub(crate) fn swi(os: &mut Os, number: u32) -> Option<Result> {
    match number {
        swi::OS_BYTE => {
            os.charge(230);
            Some(vdu::os_byte(os).or_else(|| files::os_byte(os)).unwrap_or_else(|| os_byte(os)))
        }
        0x07 => {
            os.charge(280);
            Some(vdu::os_word(os).or_else(|| time::os_word(os)).unwrap_or_else(|| os_word(os)))
        }
        _ => None,
    }
}

/// Writes R1 to a variable, and gives back what it was.
fn exchange(os: &mut Os, number: u8) {
    let before = os.byte_variable(number);
    os.set_byte_variable(number, os.reg(1) as u8);
    os.set_reg(1, before.into());
}

fn os_byte(os: &mut Os) -> Result {
    let [reason, x, y] = [0, 1, 2].map(|n| os.reg(n) as u8);
    match reason {
        0 if x == 0 => return Err(Error::new(0xF7, "Syracuse built-in OS, for programs of RISC OS 3.10")),
        0 => os.set_reg(1, 6),
        1 => exchange(os, variable::USER_FLAG),
        2 => exchange(os, variable::INPUT_SOURCE),
        3 => exchange(os, variable::OUTPUT_STREAMS),
        4 => exchange(os, variable::CURSOR_KEYS),
        5 => exchange(os, variable::PRINTER_TYPE),
        6 => exchange(os, variable::PRINTER_IGNORE),
        11 => exchange(os, variable::REPEAT_DELAY),
        12 => {
            exchange(os, variable::REPEAT_RATE);
            if x == 0 {
                configure_repeat(os);
            }
        }
        13 | 14 => {
            let before = vectors::enable_event(os, x, reason == 14);
            os.frame.r[1..3].fill(before.into());
        }
        15 if x == 0 => buffers::flush_all(os),
        15 => buffers::flush(os, KEYBOARD),
        18 => (0..16).for_each(|key| os.unset_variable(&format!("Key${key}"))),
        19 => interrupts::await_vsync(os),
        21 => buffers::flush(os, x.into()),
        118 => keyboard::update_lights(os),
        121 if x >= 0x80 => os.set_reg(1, if keyboard::is_down(os, x & 0x7F) { 0xFF } else { 0 }),
        121 => os.set_reg(1, keyboard::scan(os, x).into()),
        122 => os.set_reg(1, keyboard::scan(os, 16).into()),
        124 | 125 => os.set_escape(reason == 125),
        126 => input::acknowledge_escape(os),
        128 if matches!(x, 7 | 8) => {
            let [low, high] = mouse::coordinate(os, usize::from(x - 7)).to_le_bytes();
            os.set_regs(&[128, low.into(), high.into()]);
        }
        128 if x >= 246 => {
            // Input buffers tell how much is in them, and output buffers how much room they have.
            let flags = if matches!(!x, 0 | 1 | 9) { 0 } else { psr::C };
            buffers::byte_call(os, vectors::COUNT_OR_PURGE, &[0, (!x).into()], flags);
        }
        128 => os.set_regs(&[128, 0, 0]),
        129 => return input::inkey(os),
        138 => buffers::byte_call(os, vectors::INSERT, &[y.into(), x.into()], 0),
        143 => {
            os.service_call(&[0, x.into(), os.reg(2)]);
            os.then(service::Resume::Input(input::Resume::BufferResults { vector: 0 }));
        }
        145 => buffers::byte_call(os, vectors::REMOVE, &[0, x.into()], 0),
        152 => buffers::byte_call(os, vectors::REMOVE, &[0, x.into()], psr::V),
        153 => {
            input::insert_checking_escape(os, x.into(), y);
            os.set_carry(false);
        }
        161 => os.set_reg(2, os.machine.cmos().get(usize::from(x)).copied().unwrap_or(0).into()),
        162 => write_cmos(os, x.into(), y),
        // Serial speeds, the BBC Micro's converter and tape motor, the last keys pressed, and the country.
        7 | 8 | 16 | 17 | 70 | 71 | 120 | 137 | 156 => {}
        variable::FIRST.. => {
            let before = os.byte_variable(reason);
            os.set_byte_variable(reason, before & y ^ x);
            os.set_regs(&[reason.into(), before.into(), os.system_byte(variable_address(reason) + 1).into()]);
        }
        _ => offer(os, SERVICE_UNKNOWN_BYTE),
    }
    Ok(())
}

pub(crate) fn write_cmos(os: &mut Os, address: usize, value: u8) {
    let cmos = os.machine.cmos();
    if (1..CMOS_CHECKSUM).contains(&address) {
        os.machine.set_cmos_byte(address as u8, value);
        os.machine
            .set_cmos_byte(CMOS_CHECKSUM as u8, cmos[CMOS_CHECKSUM].wrapping_sub(cmos[address]).wrapping_add(value));
    }
}

fn os_word(os: &mut Os) -> Result {
    let block = os.reg(1);
    match os.reg(0) {
        0 => {
            let [low, high, longest, lowest, highest] = os.read_time(block)?.to_le_bytes()[..5] else { return Ok(()) };
            let buffer = u16::from_le_bytes([low, high]).into();
            os.call_swi(swi::OS_READ_LINE, &[buffer, longest.into(), lowest.into(), highest.into()]);
            os.then(service::Resume::Swi(swi::Resume::LineLength));
        }
        7 => sound::channels::control_packed(os, os.read_words(block)?),
        8 => {}
        21 => mouse::os_word(os)?,
        _ => offer(os, SERVICE_UNKNOWN_WORD),
    }
    Ok(())
}

/// Offers an unknown reason to the modules.
fn offer(os: &mut Os, service: u32) {
    os.try_call(Target::Modules, registers(&[0, service, os.reg(0), os.reg(1), os.reg(2)]));
    os.then(service::Resume::Swi(swi::Resume::ReasonOffered { is_byte: service == SERVICE_UNKNOWN_BYTE }));
}
