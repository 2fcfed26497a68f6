//! OS_ReadLine.

use serde::{Deserialize, Serialize};
use syracuse_console::Reading;
use syracuse_riscos::{os_word, swi};

use super::standard_input;
use super::started::with_program;
use crate::{Calls, Continuation, Os, Result};

// The flags in R0.
const ECHO_ONLY_ACCEPTED: u32 = 1 << 31;
const ECHO_R4: u32 = 1 << 30;

const BELL: u8 = 7;
const BACKSPACE: u8 = 8;
const CTRL_U: u8 = 21;
const DELETE: u8 = 127;

pub fn register(calls: &mut Calls) {
    calls.swi(swi::OS_ReadLine, read_line);
    calls.os_word(os_word::READ_LINE, read_line_to_block);
    calls.continuation::<LineInput>();
}

#[derive(Clone, Serialize, Deserialize)]
enum LineInput {
    /// A character has come, and the line has this many so far.
    Character(u32),
    /// OS_Word 0 has its line.
    Finished,
    /// The host has had its turn to give a line.
    FromHost,
}

impl Continuation for LineInput {
    const NAME: &str = "line input";

    fn resume(self, os: &mut Os) -> Result {
        match self {
            Self::Character(length) => character(os, length),
            Self::FromHost => line_from_host(os),
            Self::Finished => {
                os.set_reg(2, os.returned().r[1]);
                os.set_carry(os.returned().carry);
                Ok(())
            }
        }
    }
}

fn read_line_to_block(os: &mut Os) -> Result {
    let mut block = [0; 5];
    os.read_into(os.reg(1), &mut block)?;
    let [low, high, longest, lowest, highest] = block.map(u32::from);
    os.call_swi(swi::OS_ReadLine, &[high << 8 | low, longest, lowest, highest]);
    os.then(LineInput::Finished);
    Ok(())
}

fn read_line(os: &mut Os) {
    if standard_input::is_next(os) {
        standard_input::prepare(os, Reading::Line(os.reg(1)));
        os.then(LineInput::FromHost);
    } else {
        ask(os, 0);
    }
}

fn line_from_host(os: &mut Os) -> Result {
    let [flags, room, lowest, highest, ..] = os.frame.r;
    let Some(line) = with_program(os, |program, machine| program.read_line(machine, room, lowest..=highest)) else {
        ask(os, 0);
        return Ok(());
    };
    os.write_bytes(flags & !(ECHO_ONLY_ACCEPTED | ECHO_R4), &[&line[..], b"\r"].concat())?;
    os.set_regs(&[0, line.len() as u32]);
    os.set_carry(false);
    Ok(())
}

fn ask(os: &mut Os, length: u32) {
    os.call_swi(swi::OS_ReadC, &[]);
    os.then(LineInput::Character(length));
}

fn character(os: &mut Os, mut length: u32) -> Result {
    let [flags, longest, lowest, highest, substitute, ..] = os.frame.r;
    let end = (flags & !(ECHO_ONLY_ACCEPTED | ECHO_R4)).wrapping_add(length);
    let (byte, escaped) = (os.returned().r[0] as u8, os.returned().carry);
    if escaped || matches!(byte, b'\r' | b'\n') {
        if !escaped || os.rom.is_first_release() {
            os.write_byte(end, b'\r')?;
        }
        os.set_regs(&[0, length]);
        os.set_carry(escaped);
        if !escaped {
            os.print("\n");
        }
        return Ok(());
    }
    match byte {
        BACKSPACE | DELETE | CTRL_U => {
            let count = if byte == CTRL_U { length } else { length.min(1) };
            os.print_bytes(vec![DELETE; count.min(1 << 16) as usize]);
            length -= count;
        }
        _ if length >= longest => os.print_bytes(vec![BELL]),
        _ => {
            let accepted = (lowest..=highest).contains(&byte.into());
            if accepted {
                os.write_byte(end, byte)?;
                length += 1;
            }
            if accepted || flags & ECHO_ONLY_ACCEPTED == 0 {
                os.print_bytes(vec![if flags & ECHO_R4 == 0 { byte } else { substitute as u8 }]);
            }
        }
    }
    ask(os, length);
    Ok(())
}
