//! The input stream: from the keyboard, the serial port or a file, to OS_ReadC, INKEY and OS_Confirm.

use serde::{Deserialize, Serialize};
use syracuse_console::Reading as HostReading;
use syracuse_riscos::os_byte::variable;
use syracuse_riscos::{os_byte, swi, vector};

use super::output::{Console, close_stream};
use super::standard_input;
use super::started::{self, with_program};
use crate::input::{KEYBOARD, SERIAL_INPUT};
use crate::interrupts::RunCallbacks;
use crate::layout::MONOTONIC_TIME;
use crate::runtime::Returned;
use crate::{Calls, Continuation, Module, Os, Result, files, input, interrupts, registers};

const ESCAPE: u32 = 27;

pub fn register(calls: &mut Calls) {
    calls.swi(swi::OS_ReadC, read_character);
    calls.swi(swi::OS_Confirm, confirm);
    calls.os_byte(os_byte::INKEY, inkey);
    calls.os_byte(os_byte::ACKNOWLEDGE_ESCAPE, acknowledge_escape);
    calls.continuation::<Reading>();
}

/// A call that is waiting for a character.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Reader {
    ReadC,
    /// With the monotonic time at which it gives up.
    Inkey(u32),
}

#[derive(Clone, Serialize, Deserialize)]
enum Reading {
    Poll(Reader),
    /// RemV has been asked for a byte.
    FromBuffer(Reader),
    /// A character has come for OS_Confirm.
    Confirm,
    /// The host has had its turn to give a character.
    FromHost(Reader, HostReading),
    /// A file has run out, and the host is next.
    AfterFile(Reader),
}

impl Continuation for Reading {
    const NAME: &str = "reading";

    fn resume(self, os: &mut Os) -> Result {
        let Returned { r, carry, .. } = *os.returned();
        match self {
            Self::Poll(reader) => return poll(os, reader),
            Self::FromBuffer(reader) => interpret(os, reader, (!carry).then_some(r[2] as u8)),
            Self::FromHost(reader, reading) => {
                match with_program(os, |program, machine| program.read_key(machine, reading)) {
                    Some(key) => deliver(os, reader, key),
                    None => return poll(os, reader),
                }
            }
            Self::AfterFile(reader @ Reader::ReadC) => return read(os, reader, HostReading::Key),
            Self::AfterFile(reader) => return read(os, reader, HostReading::KeyWithin(0)),
            Self::Confirm => {
                let answer = (r[0] as u8).to_ascii_lowercase();
                os.set_reg(0, answer.into());
                os.set_carry(carry);
                os.set_zero_flag(answer == b'y');
            }
        }
        Ok(())
    }
}

fn read_character(os: &mut Os) -> Result {
    let reading = standard_input::kind_of_key(os);
    read(os, Reader::ReadC, reading)
}

/// Starts a read, from the host if that is the program's keyboard.
fn read(os: &mut Os, reader: Reader, reading: HostReading) -> Result {
    if let Some(key) = with_program(os, |program, _| program.key_for_wimp()) {
        deliver(os, reader, key);
    } else if standard_input::is_next(os) {
        standard_input::prepare(os, reading);
        os.then(Reading::FromHost(reader, reading));
    } else {
        return poll(os, reader);
    }
    Ok(())
}

fn confirm(os: &mut Os) {
    os.call_swi(swi::OS_ReadC, &[]);
    os.then(Reading::Confirm);
}

/// OS_Byte 126.
fn acknowledge_escape(os: &mut Os) {
    let was_pending = os.escape_pending();
    if was_pending && os.byte_variable(variable::ESCAPE_EFFECTS) == 0 {
        input::flush_all(os);
        close_stream(os, variable::EXEC_HANDLE).ok();
    }
    input::set_escape(os, false);
    os.set_reg(1, if was_pending { 0xFF } else { 0 });
}

/// OS_Byte 129.
fn inkey(os: &mut Os) -> Result {
    /// What RISC OS 3.1 answers to "which system is this?".
    const SYSTEM_ID: u32 = 0xA4;
    let (low, high) = (os.reg(1) as u8, os.reg(2) as u8);
    match (low, high) {
        (_, ..0x80) => {
            let limit = u32::from(u16::from_le_bytes([low, high]));
            let reader = Reader::Inkey(os.system_word(MONOTONIC_TIME).wrapping_add(limit));
            return read(os, reader, HostReading::KeyWithin(limit));
        }
        (0, _) => os.set_regs(&[os_byte::INKEY.into(), SYSTEM_ID, 0]),
        (..0x80, _) => os.set_regs(&[os_byte::INKEY.into(), input::scan(os, low ^ 0x7F).into(), 0]),
        _ => {
            if started::is_at_console(os) {
                with_program(os, |program, machine| program.hear_key_scan(machine));
            }
            let down = if input::is_down(os, !low) { 0xFF } else { 0 };
            os.set_regs(&[os_byte::INKEY.into(), down, down]);
        }
    }
    Ok(())
}

fn poll(os: &mut Os, reader: Reader) -> Result {
    files::guest::attempt(os, Reading::Poll(reader), |os, _| poll_once(os, reader)).map(drop)
}

fn poll_once(os: &mut Os, reader: Reader) -> Result {
    let redirected = Console::of(os).input;
    let file = if redirected != 0 { redirected } else { os.byte_variable(variable::EXEC_HANDLE).into() };
    if os.escape_pending() {
        match reader {
            Reader::ReadC => os.set_reg(0, ESCAPE),
            Reader::Inkey(_) => os.set_reg(2, ESCAPE),
        }
        os.set_carry(true);
    } else if file != 0 {
        if let Ok(Some(byte)) = files::get_byte(os, file as u8) {
            deliver(os, reader, byte);
            return Ok(());
        } else if files::guest::is_postponed(os) {
            return Ok(());
        }
        if redirected == 0 {
            started::hear_end_of_command_file(os);
        }
        os.then(if started::is_at_console(os) { Reading::AfterFile(reader) } else { Reading::Poll(reader) });
        Console::of_mut(os).input = 0;
        return if redirected == 0 { close_stream(os, variable::EXEC_HANDLE) } else { files::close(os, file as u8) };
    } else if let Some(byte) = input::next_of_expansion(os) {
        deliver(os, reader, byte);
    } else if is_from_serial_port(os) {
        interrupts::try_vector(os, vector::REMOVE, &[0, SERIAL_INPUT]);
        os.then(Reading::FromBuffer(reader));
    } else if interrupts::vector_is_claimed(os, vector::REMOVE) {
        interrupts::call_vector_with_flags(os, vector::REMOVE, registers(&[0, KEYBOARD]), 0);
        os.then(Reading::FromBuffer(reader));
    } else {
        let byte = input::next_from_keyboard(os);
        interpret(os, reader, byte);
    }
    Ok(())
}

fn is_from_serial_port(os: &Os) -> bool {
    os.byte_variable(variable::INPUT_SOURCE) != 0 && !os.rom.is_first_release()
}

fn deliver(os: &mut Os, reader: Reader, byte: u8) {
    match reader {
        Reader::ReadC => os.set_reg(0, byte.into()),
        Reader::Inkey(_) => os.set_regs(&[os_byte::INKEY.into(), byte.into(), 0]),
    }
    os.set_carry(false);
}

/// Acts on what the buffer gave.
fn interpret(os: &mut Os, reader: Reader, byte: Option<u8>) {
    let Some(byte) = byte else { return await_key(os, reader) };
    if is_from_serial_port(os) && input::is_serial_input_raw(os) {
        return deliver(os, reader, byte);
    }
    match input::character_of(os, byte) {
        Some(character) => deliver(os, reader, character),
        None => os.then(Reading::Poll(reader)),
    }
}

fn await_key(os: &mut Os, reader: Reader) {
    let now = os.system_word(MONOTONIC_TIME);
    if matches!(reader, Reader::Inkey(deadline) if now.wrapping_sub(deadline) as i32 >= 0) {
        os.set_regs(&[os_byte::INKEY.into(), 0xFF, 0xFF]);
        os.set_carry(true);
    } else {
        os.wait();
        os.then(RunCallbacks);
        os.then(Reading::Poll(reader));
    }
}
