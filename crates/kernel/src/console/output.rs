//! The output stream, from OS_WriteC and its kin to the VDU drivers or a file.

use serde::{Deserialize, Serialize};
use syracuse_riscos::os_byte::variable;
use syracuse_riscos::{charset, swi, vector};

use super::{line, reading, started};
use crate::input::IsOutputRedirected;
use crate::layout::psr;
use crate::runtime::{CYCLES_IN_A_TURN, Print, SerialByte, TextWidth};
use crate::{Calls, Continuation, Exit, Module, Os, Result, files, interrupts, vdu};

// OS_Byte 3's bits.
const SERIAL_ENABLED: u8 = 1 << 0;
const SPOOL_DISABLED: u8 = 1 << 4;
/// The VDU drivers charge for the bytes that reach them.
const CYCLES_PER_REDIRECTED_BYTE: u32 = 360;
/// Long texts are printed in pieces, so that putting the rest aside stays cheap.
const PIECE: usize = 4096;

/// The hook for each character that reaches the owner of WrchV.
pub struct CharacterWritten(pub u8);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Console {
    /// The files that stand in for the keyboard and the screen; 0 for none.
    pub(super) input: u32,
    pub(super) output: u32,
}

impl Module for Console {
    const TITLE: &str = "console";

    fn register(calls: &mut Calls) {
        calls.swi(swi::OS_WriteC, |os| os.print_bytes(vec![os.reg(0) as u8]));
        calls.swi(swi::OS_WriteS, write_inline);
        calls.swi(swi::OS_Write0, write_string);
        calls.swi(swi::OS_WriteN, |os| os.read_bytes(os.reg(0), os.reg(1)).map(|bytes| os.print_bytes(bytes)));
        calls.swi(swi::OS_NewLine, |os| os.print("\n"));
        calls.swi(swi::OS_PrettyPrint, pretty_print);
        calls.swi(swi::OS_ChangeRedirection, change_redirection);
        for byte in 0..=u8::MAX {
            calls.swi(swi::OS_WriteI + u32::from(byte), move |os| os.print_bytes(vec![byte]));
        }
        calls.vector(vector::WRITE_CHARACTER, |os| write(os, os.reg(0) as u8));
        calls.hook(|os, Print(bytes): &Print| print(os, bytes));
        calls.answer(|os| IsOutputRedirected(Self::of(os).output != 0));
        calls.continuation::<WrittenInline>();
        line::register(calls);
        reading::register(calls);
    }
}

fn zero_terminated(os: &Os, address: u32) -> Result<Vec<u8>> {
    os.read_until(address, |byte| byte == 0).map(|text| charset::bytes(&text))
}

/// The text follows the SWI, which returns to the word after it.
fn write_inline(os: &mut Os) -> Result {
    let start = os.frame.link & psr::PC;
    let text = zero_terminated(os, start)?;
    let after = start + (text.len() as u32 + 1).next_multiple_of(4);
    os.frame.link = os.frame.link & !psr::PC | after & psr::PC;
    os.print_bytes(text);
    if !os.rom.is_first_release() {
        os.then(WrittenInline);
    }
    Ok(())
}

/// OS_WriteS alone returns without looking for callbacks.
#[derive(Clone, Serialize, Deserialize)]
struct WrittenInline;

impl Continuation for WrittenInline {
    const NAME: &str = "written inline";

    fn resume(self, os: &mut Os) -> Result {
        os.frame.exit = Exit::Return;
        Ok(())
    }
}

fn write_string(os: &mut Os) -> Result {
    let text = zero_terminated(os, os.reg(0))?;
    os.set_reg(0, os.reg(0) + text.len() as u32 + 1);
    os.print_bytes(text);
    Ok(())
}

fn pretty_print(os: &mut Os) -> Result {
    let text = expand_tokens(os, &zero_terminated(os, os.reg(0))?)?;
    os.print_bytes(wrap(&text, os.ask::<TextWidth>().0));
    Ok(())
}

/// Exchanges R0 and R1 with the two handles, which -1 only reads.
fn change_redirection(os: &mut Os) {
    let console = os.modules.get_mut::<Console>();
    for (handle, register) in [&mut console.input, &mut console.output].into_iter().zip(&mut os.frame.r) {
        let new = std::mem::replace(register, *handle);
        if new != u32::MAX {
            *handle = new;
        }
    }
}

pub fn redirect_input(os: &mut Os, handle: u8) {
    Console::of_mut(os).input = handle.into();
}

pub fn redirect_output(os: &mut Os, handle: u8) {
    Console::of_mut(os).output = handle.into();
}

/// Writes bytes until one of them needs guest code, or has taken a while; the rest is then scheduled.
pub fn print(os: &mut Os, bytes: &[u8]) -> Result {
    if bytes.len() > PIECE {
        bytes.chunks(PIECE).for_each(|piece| os.print_bytes(piece.to_vec()));
        return Ok(());
    }
    for (index, &byte) in bytes.iter().enumerate() {
        if !os.frame.scheduled.is_empty() || os.frame.cycles > CYCLES_IN_A_TURN {
            os.print_bytes(bytes[index..].to_vec());
            break;
        } else if Console::of(os).output == 0 && interrupts::vector_is_claimed(os, vector::WRITE_CHARACTER) {
            interrupts::call_vector(os, vector::WRITE_CHARACTER, &[byte.into()]);
        } else {
            write(os, byte)?;
        }
    }
    Ok(())
}

/// The owner of WrchV.
pub fn write(os: &mut Os, byte: u8) -> Result {
    os.run_hooks(CharacterWritten(byte))?;
    let (streams, spool) = (os.byte_variable(variable::OUTPUT_STREAMS), os.byte_variable(variable::SPOOL_HANDLE));
    if Console::of(os).output != 0 {
        os.charge(CYCLES_PER_REDIRECTED_BYTE);
        return files::put_byte(os, Console::of(os).output as u8, byte).inspect_err(|_| end_redirection(os));
    } else if spool != 0 && streams & SPOOL_DISABLED == 0 {
        files::put_byte(os, spool, byte).inspect_err(|_| drop(close_stream(os, variable::SPOOL_HANDLE)))?;
    }
    if streams & SERIAL_ENABLED != 0 && !os.rom.is_first_release() {
        os.run_hooks(SerialByte(byte))?;
    }
    started::hear_output(os, byte);
    vdu::write_char(os, byte)
}

pub fn end_redirection(os: &mut Os) {
    let Console { input, output } = std::mem::take(Console::of_mut(os));
    for handle in [input, output].into_iter().filter(|&handle| handle != 0) {
        // This may be on the way to an error handler, which has a better error to report.
        files::close(os, handle as u8).ok();
    }
}

/// Closes the *Exec or *Spool file, whose handle is in `variable`, if there is one.
pub fn close_stream(os: &mut Os, variable: u8) -> Result {
    let handle = os.byte_variable(variable);
    os.set_byte_variable(variable, 0);
    if handle == 0 { Ok(()) } else { files::close(os, handle) }
}

/// OS_PrettyPrint's dictionary: 27 and a number stand for an entry, and number 0 for the text at R2.
fn expand_tokens(os: &Os, text: &[u8]) -> Result<Vec<u8>> {
    let mut expanded = Vec::new();
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        if byte != 27 {
            expanded.push(byte);
            continue;
        }
        let address = match bytes.next() {
            None | Some(0) => os.reg(2),
            Some(_) if os.reg(1) == 0 => 0,
            Some(token) => {
                (1..token).try_fold(os.reg(1), |entry, _| Ok(entry + u32::from(os.read_byte(entry)?)))?.wrapping_add(1)
            }
        };
        if address != 0 {
            expanded.extend(charset::bytes(&os.read_until(address, |byte| byte == 0)?));
        }
    }
    Ok(expanded)
}

/// Breaks lines at spaces. A carriage return starts a line, a tab pads to eight columns, and 31 is a hard space.
pub fn wrap(text: &[u8], width: usize) -> Vec<u8> {
    let mut wrapped = Vec::new();
    let (mut column, mut gap) = (0, 0);
    for piece in text.split_inclusive(|byte| matches!(byte, b' ' | b'\t' | b'\r')) {
        let word =
            piece.strip_suffix(b" ").or(piece.strip_suffix(b"\t")).or(piece.strip_suffix(b"\r")).unwrap_or(piece);
        if !word.is_empty() {
            if column > 0 && column + gap + word.len() > width {
                wrapped.extend(b"\n\r");
                column = 0;
                gap = 0;
            }
            wrapped.extend(std::iter::repeat_n(b' ', gap));
            wrapped.extend(word.iter().map(|&byte| if byte == 31 { b' ' } else { byte }));
            column = column + gap + word.len();
            gap = 0;
        }
        match piece.last() {
            Some(b' ') => gap += 1,
            Some(b'\t') => gap += 8 - (column + gap) % 8,
            Some(b'\r') => {
                wrapped.extend(b"\n\r");
                column = 0;
                gap = 0;
            }
            _ => {}
        }
    }
    wrapped.extend(std::iter::repeat_n(b' ', gap));
    wrapped
}

/// Puts a task's input and output handles in force, and gives those that were.
pub fn swap_redirection(os: &mut Os, [input, output]: [u32; 2]) -> [u32; 2] {
    let before = std::mem::replace(Console::of_mut(os), Console { input, output });
    [before.input, before.output]
}

#[cfg(test)]
mod tests {
    use super::wrap;

    #[test]
    fn lines_break_at_spaces_but_not_at_hard_ones() {
        assert_eq!(wrap(b"one two\x1Fthree\ra\tb", 10), b"one\n\rtwo three\n\ra       b");
    }
}
