//! The two serial chips, a 6551 on the earlier boards and a 16450 on the later, behind the same few calls.

use syracuse_machine::IoKind;

use crate::Os;

/// The later boards' combined chip, whose ports are a word apart.
pub const fn combo_port(number: u32) -> u32 {
    0x0301_0000 + number * 4
}

pub fn has_combo_chip(os: &Os) -> bool {
    os.machine.config().model.spec().io == IoKind::Ioeb
}

mod acia {
    pub const DATA: u32 = 0x033B_0000;
    pub const STATUS: u32 = DATA + 4;
    pub const COMMAND: u32 = DATA + 8;
    pub const CONTROL: u32 = DATA + 12;

    pub const RECEIVED: u32 = 1 << 3;
    pub const CAN_SEND: u32 = 1 << 4;

    pub const DTR: u8 = 1 << 0;
    pub const NO_RECEIVE_INTERRUPT: u8 = 1 << 1;
    pub const SEND_WITH_INTERRUPT: u8 = 1 << 2;
    pub const SEND_QUIETLY: u8 = 2 << 2;
    pub const SEND_BREAK: u8 = 3 << 2;

    pub const INTERNAL_CLOCK: u8 = 1 << 4;
    /// By RISC OS's codes for the rates.
    pub const RATES: [u8; 16] = [14, 2, 5, 6, 8, 10, 12, 14, 15, 1, 3, 4, 7, 9, 11, 13];
}

mod uart {
    use super::combo_port;

    pub const DATA: u32 = combo_port(0x3F8);
    pub const INTERRUPTS: u32 = combo_port(0x3F9);
    pub const CAUSE: u32 = combo_port(0x3FA);
    pub const LINE_CONTROL: u32 = combo_port(0x3FB);
    pub const MODEM_CONTROL: u32 = combo_port(0x3FC);
    pub const LINE_STATUS: u32 = combo_port(0x3FD);

    pub const RECEIVED: u32 = 1 << 0;
    pub const CAN_SEND: u32 = 1 << 5;

    pub const SEND_BREAK: u8 = 1 << 6;
    pub const DIVISOR_LATCH: u8 = 1 << 7;
    /// RTS, and the output that lets interrupts through.
    pub const RTS_AND_OUT_2: u8 = 0x0A;
    /// Of 115,200 baud, by RISC OS's codes for the rates.
    pub const DIVISORS: [u16; 16] = [12, 1536, 768, 384, 96, 48, 24, 12, 6, 2304, 1047, 857, 192, 64, 32, 16];
}

pub struct Settings {
    /// As OS_SerialOp 1 has it.
    pub format: u8,
    /// Both chips have one clock for both directions.
    pub rate: u8,
    pub has_dtr: bool,
    pub is_receiving: bool,
    pub is_sending: bool,
    pub is_breaking: bool,
}

pub fn program(os: &mut Os, settings: &Settings) {
    let writes = if has_combo_chip(os) { uart_writes(settings) } else { acia_writes(settings) };
    for (address, value) in writes {
        os.machine.bus_write_byte(address, value);
    }
}

fn acia_writes(settings: &Settings) -> Vec<(u32, u8)> {
    let (length_and_stop_bits, parity) = (settings.format & 7, settings.format >> 3);
    let control = length_and_stop_bits << 5 | acia::INTERNAL_CLOCK | acia::RATES[usize::from(settings.rate % 16)];
    let sending = match (settings.is_breaking, settings.is_sending) {
        (true, _) => acia::SEND_BREAK,
        (false, true) => acia::SEND_WITH_INTERRUPT,
        (false, false) => acia::SEND_QUIETLY,
    };
    let receiving = if settings.is_receiving { 0 } else { acia::NO_RECEIVE_INTERRUPT };
    let dtr = if settings.has_dtr { acia::DTR } else { 0 };
    vec![(acia::CONTROL, control), (acia::COMMAND, parity << 5 | sending | receiving | dtr)]
}

fn uart_writes(settings: &Settings) -> Vec<(u32, u8)> {
    let [low, high] = uart::DIVISORS[usize::from(settings.rate % 16)].to_le_bytes();
    // The chip counts word lengths up from five, and RISC OS down from eight.
    let line = settings.format & 0x3F ^ 3 | if settings.is_breaking { uart::SEND_BREAK } else { 0 };
    vec![
        (uart::LINE_CONTROL, uart::DIVISOR_LATCH | line),
        (uart::DATA, low),
        (uart::INTERRUPTS, high),
        (uart::LINE_CONTROL, line),
        (uart::MODEM_CONTROL, uart::RTS_AND_OUT_2 | u8::from(settings.has_dtr)),
        (uart::INTERRUPTS, u8::from(settings.is_receiving) | u8::from(settings.is_sending) << 1),
    ]
}

pub struct Status {
    pub has_received: bool,
    pub can_send: bool,
}

/// This acknowledges an interrupt too.
pub fn status(os: &mut Os) -> Status {
    if has_combo_chip(os) {
        os.machine.bus_read(uart::CAUSE);
        let status = os.machine.bus_read(uart::LINE_STATUS);
        Status { has_received: status & uart::RECEIVED != 0, can_send: status & uart::CAN_SEND != 0 }
    } else {
        let status = os.machine.bus_read(acia::STATUS);
        Status { has_received: status & acia::RECEIVED != 0, can_send: status & acia::CAN_SEND != 0 }
    }
}

fn data_register(os: &Os) -> u32 {
    if has_combo_chip(os) { uart::DATA } else { acia::DATA }
}

pub fn receive(os: &mut Os) -> u8 {
    os.machine.bus_read(data_register(os)) as u8
}

pub fn send(os: &mut Os, byte: u8) {
    os.machine.bus_write_byte(data_register(os), byte);
}
