//! The operands of instructions. Each adds its bits to the word so far.

use syracuse_asm::encoding::{self, IMMEDIATE, PC, PRE, UP, WRITE_BACK};

use super::output;
use crate::cost;
use crate::expressions::targets::REPORTS_ERRORS;
use crate::expressions::{Compiler, integer, integer_factor};
use crate::fault::{self, Fault, Result};
use crate::runtime::{Interpreter, workspace};

/// In a transfer the I bit has the opposite sense.
const REGISTER_OFFSET: u32 = IMMEDIATE;
const BY_REGISTER: u32 = 1 << 4;
const PSR_OR_USER: u32 = 1 << 22;
const ADD: u32 = 4 << 21;
const SUBTRACT: u32 = 2 << 21;

// The kinds of shift.
const LEFT: u32 = 0;
const RIGHT: u32 = 1;
const ARITHMETIC: u32 = 2;
const ROTATE: u32 = 3;

fn merge(basic: &mut Interpreter, bits: u32) -> Result {
    let word = basic.pop_word()?;
    basic.push(word | bits);
    Ok(())
}

fn merge_operand(c: &mut Compiler) {
    c.run(|basic| basic.pop_word().and_then(|bits| merge(basic, bits)));
}

fn set(c: &mut Compiler, bits: u32) {
    c.push(bits);
    merge_operand(c);
}

pub fn flag(c: &mut Compiler, symbol: u8, bits: u32) {
    if c.eat(symbol) {
        set(c, bits);
    }
}

pub fn low_24_bits(c: &mut Compiler) {
    c.run(|basic| basic.pop_word().and_then(|bits| merge(basic, bits & 0xFF_FFFF)));
}

/// A value that does not fit may only be a label that is still to come, so OPT says whether it is an error.
fn forgive(basic: &Interpreter, fault: Fault) -> Result {
    if basic.get(workspace::OPTION) & REPORTS_ERRORS == 0 { Ok(()) } else { Err(fault) }
}

/// Pushes a register's number: R0 to R15, PC, or any factor.
fn register(c: &mut Compiler) -> Result {
    c.charge(cost::ASSEMBLER_REGISTER);
    c.peek();
    let named = match [0, 1, 2].map(|distance| c.ahead(distance).to_ascii_uppercase()) {
        [b'P', b'C', _] => Some((PC, 2)),
        [b'R', b'1', digit @ b'0'..=b'5'] => Some((10 + u32::from(digit - b'0'), 3)),
        [b'R', b'1', b'6'..=b'9'] => None,
        [b'R', digit @ b'0'..=b'9', _] => Some((u32::from(digit - b'0'), 2)),
        _ => None,
    };
    if let Some((number, length)) = named {
        c.at += length;
        c.push(number);
        return Ok(());
    }
    integer_factor(c)?;
    c.run(|basic| match basic.pop_word()? {
        number @ 0..=PC => {
            basic.push(number);
            Ok(())
        }
        _ => Err(fault::BAD_REGISTER),
    });
    Ok(())
}

pub fn register_at(c: &mut Compiler, bit: u32) -> Result {
    register(c)?;
    c.push(bit);
    c.run(|basic| {
        basic.pop_integers().and_then(|[number, bit]| merge(basic, (number as u32).wrapping_shl(bit as u32)))
    });
    Ok(())
}

pub fn second_operand(c: &mut Compiler) -> Result {
    if !c.eat(b'#') {
        return shifted_register(c, true);
    }
    integer(c)?;
    c.run(|basic| basic.pop_word().and_then(|value| merge_immediate(basic, value)));
    Ok(())
}

fn merge_immediate(basic: &mut Interpreter, value: u32) -> Result {
    /// What trying all sixteen rotations leaves.
    const NO_ROTATION: u32 = 16 << 8;
    let field = match encoding::rotated_immediate(value) {
        Some(field) => field,
        None => forgive(basic, fault::BAD_IMMEDIATE).map(|()| value | NO_ROTATION)?,
    };
    merge(basic, IMMEDIATE | field)
}

fn shifted_register(c: &mut Compiler, may_shift_by_register: bool) -> Result {
    const SHIFTS: [(&str, u32); 5] =
        [("LSL", LEFT), ("ASL", LEFT), ("LSR", RIGHT), ("ASR", ARITHMETIC), ("ROR", ROTATE)];
    register_at(c, 0)?;
    if !c.eat(b',') {
        return Ok(());
    }
    c.peek();
    if super::eat_word(c, "RRX") {
        set(c, ROTATE << 5);
        return Ok(());
    }
    let (_, kind) = SHIFTS.into_iter().find(|(name, _)| super::eat_word(c, name)).ok_or(fault::SYNTAX)?;
    set(c, kind << 5);
    if c.eat(b'#') {
        integer(c)?;
        c.push(kind);
        c.run(|basic| match basic.pop_integers()?.map(|number| number as u32) {
            [amount @ 1..32, _] | [amount @ 0, LEFT] | [amount @ 32, RIGHT | ARITHMETIC] => {
                merge(basic, (amount % 32) << 7)
            }
            _ => Err(fault::BAD_SHIFT),
        });
        Ok(())
    } else if may_shift_by_register {
        set(c, BY_REGISTER);
        register_at(c, 8)
    } else {
        Err(fault::BAD_SHIFT)
    }
}

/// How far an address is from R15, which reads two instructions ahead.
pub fn pop_distance(basic: &mut Interpreter) -> Result<i32> {
    Ok(basic.pop_word()?.wrapping_sub(output::counter(basic)).wrapping_sub(8) as i32)
}

/// ADR.
pub fn relative_immediate(basic: &mut Interpreter) -> Result {
    let distance = pop_distance(basic)?;
    merge(basic, PC << 16 | if distance < 0 { SUBTRACT } else { ADD })?;
    merge_immediate(basic, distance.unsigned_abs())
}

fn merge_offset(basic: &mut Interpreter, offset: i32) -> Result {
    let size = match offset.unsigned_abs() {
        size @ ..4096 => size,
        _ => forgive(basic, fault::BAD_OFFSET).map(|()| 0)?,
    };
    merge(basic, size | if offset < 0 { 0 } else { UP })
}

pub fn address(c: &mut Compiler) -> Result {
    if !c.eat(b'[') {
        set(c, PRE | PC << 16);
        integer(c)?;
        c.run(|basic| pop_distance(basic).and_then(|distance| merge_offset(basic, distance)));
        return Ok(());
    }
    register_at(c, 16)?;
    if !c.eat(b']') {
        c.comma()?;
        set(c, PRE);
        offset(c)?;
        c.expect(b']', fault::MISSING_SQUARE_BRACKET)?;
        flag(c, b'!', WRITE_BACK);
    } else if c.eat(b',') {
        offset(c)?;
    } else {
        set(c, PRE | UP);
    }
    Ok(())
}

fn offset(c: &mut Compiler) -> Result {
    if c.eat(b'#') {
        integer(c)?;
        c.run(|basic| basic.pop_integer().and_then(|offset| merge_offset(basic, offset)));
        return Ok(());
    }
    let direction = if c.eat(b'-') { 0 } else { UP };
    set(c, REGISTER_OFFSET | direction);
    shifted_register(c, false)
}

/// A range may run either way.
pub fn register_list(c: &mut Compiler) -> Result {
    c.expect(b'{', fault::MISSING_OPENING_BRACE)?;
    loop {
        register(c)?;
        if c.eat(b'-') {
            register(c)?;
        } else {
            c.copy_operand(0);
        }
        c.run(|basic| {
            let [a, b] = basic.pop_integers()?.map(|number| number as u32 & PC);
            merge(basic, (2 << a.max(b)) - (1 << a.min(b)))
        });
        if !c.eat(b',') {
            break;
        }
    }
    c.expect(b'}', fault::MISSING_CLOSING_BRACE)?;
    flag(c, b'^', PSR_OR_USER);
    Ok(())
}
