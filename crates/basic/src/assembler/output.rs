//! Where assembled code goes, and its listing. Each statement leaves two operands for that: a number, and its size.

use crate::expressions::Compiler;
use crate::fault::{self, Result};
use crate::runtime::{Interpreter, Value, workspace};
use crate::statements::io::print;

// The bits of OPT.
const LISTS: u32 = 1;
const IS_OFFSET: u32 = 4;
const HAS_LIMIT: u32 = 8;

const COUNTER: u32 = workspace::resident(b'P');
/// Where the code goes when that is not where it will run.
const DESTINATION: u32 = workspace::resident(b'O');
const LIMIT: u32 = workspace::resident(b'L');

fn has(basic: &Interpreter, bit: u32) -> bool {
    basic.get(workspace::OPTION) & bit != 0
}

pub fn counter(basic: &Interpreter) -> u32 {
    basic.get(COUNTER)
}

fn move_counters(basic: &mut Interpreter, change: impl Fn(u32) -> u32) {
    basic.set(COUNTER, change(basic.get(COUNTER)));
    if has(basic, IS_OFFSET) {
        basic.set(DESTINATION, change(basic.get(DESTINATION)));
    }
}

pub fn align(basic: &mut Interpreter) -> Result {
    move_counters(basic, |address| address.wrapping_add(3) & !3);
    Ok(())
}

fn emit(basic: &mut Interpreter, bytes: &[u8]) -> Result {
    let address = basic.get(if has(basic, IS_OFFSET) { DESTINATION } else { COUNTER });
    if has(basic, HAS_LIMIT) && address.wrapping_add(bytes.len() as u32) > basic.get(LIMIT) {
        return Err(fault::ASSEMBLER_LIMIT);
    }
    basic.write(address, bytes)?;
    move_counters(basic, |address| address.wrapping_add(bytes.len() as u32));
    basic.push(bytes.len() as u32);
    Ok(())
}

pub fn nothing(c: &mut Compiler) {
    c.push("");
    c.push(0);
}

/// The low bytes of the operand.
pub fn number(c: &mut Compiler, size: u32) {
    c.push(size);
    c.run(|basic| {
        let (size, number) = (basic.pop_word()?, basic.pop_word()?);
        basic.push(number);
        emit(basic, &number.to_le_bytes()[..size.min(4) as usize])
    });
}

pub fn byte_or_text(basic: &mut Interpreter) -> Result {
    if let Value::Text(text) = basic.operand(0)?.clone() {
        return emit(basic, &text);
    }
    let number = basic.pop_integer()?;
    basic.push(number);
    emit(basic, &[number as u8])
}

pub fn text(c: &mut Compiler) {
    c.run(|basic| {
        let text = basic.operand(0)?.text()?.to_vec();
        emit(basic, &text)
    });
}

/// The address and the code, and then this text.
pub fn list(c: &mut Compiler, text: Vec<u8>) {
    c.run(|basic| {
        let (size, value) = (basic.pop_word()?, basic.pop()?);
        let lists = has(basic, LISTS);
        if lists {
            let digits = size.min(4) as usize * 2;
            let code = if let Value::Integer(code) = value { format!("{code:08X}") } else { String::new() };
            let code = &code[code.len().saturating_sub(digits)..];
            basic.push(format!("{:08X} {code:8} ", counter(basic).wrapping_sub(size)).into_bytes());
        }
        basic.push(lists);
        Ok(())
    });
    let is_quiet = c.jump_if_zero();
    print::counted(c);
    c.push(text);
    print::counted(c);
    print::new_line(c);
    c.land(is_quiet);
}
