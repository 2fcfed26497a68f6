//! MOUSE, and POINT TO.

use syracuse_riscos::basic::token::{self, statement};
use syracuse_riscos::{os_byte, os_word, swi};

use super::graphics::{self, PALETTE};
use super::print::send;
use crate::expressions::{Compiler, integer, integers, targets};
use crate::fault::{self, Result};
use crate::runtime::{Interpreter, Next, workspace};

// The first byte of OS_Word 21's block.
const SET_BOUNDS: u8 = 1;
const SET_STEP: u8 = 2;
const SET_POSITION: u8 = 3;
const SET_POINTER_POSITION: u8 = 5;
/// VDU 19's second parameter.
const POINTER_COLOUR: u8 = 25;

pub fn mouse(c: &mut Compiler) -> Result {
    if c.eat(token::ON) {
        c.push(os_byte::SELECT_POINTER);
        if c.is_at_end() {
            c.push(1);
        } else {
            integer(c)?;
        }
        c.end().map(|()| c.swi(swi::OS_Byte, 2))
    } else if c.eat(token::OFF) {
        c.push(os_byte::SELECT_POINTER);
        c.end().map(|()| c.swi(swi::OS_Byte, 1))
    } else if c.eat(token::COLOUR) {
        integers(c, 4)?;
        c.end()?;
        c.step(|basic| {
            let [entry, red, green, blue] = basic.pop_integers()?.map(|number| number as u8);
            send(basic, &[PALETTE, entry, POINTER_COLOUR, red, green, blue])
        });
        Ok(())
    } else if c.eat(token::STEP) {
        step(c)
    } else if c.eat(token::TO) {
        integers(c, 2)?;
        c.end()?;
        c.step(|basic| basic.pop_integers::<2>().and_then(|point| set(basic, SET_POSITION, &point)));
        Ok(())
    } else if c.eat_all(&[token::STATEMENT, statement::RECTANGLE]) {
        integers(c, 4)?;
        c.end()?;
        c.step(|basic| graphics::pop_edges(basic).and_then(|edges| set(basic, SET_BOUNDS, &edges)));
        Ok(())
    } else {
        read(c)
    }
}

fn step(c: &mut Compiler) -> Result {
    integer(c)?;
    if c.eat(b',') {
        integer(c)?;
    } else {
        c.copy_operand(0);
    }
    c.end()?;
    c.step(|basic| basic.pop_integers().and_then(|[x, y]| set(basic, SET_STEP, &[x & 0xFF | y << 8])));
    Ok(())
}

pub fn pointer_to(c: &mut Compiler) -> Result {
    integers(c, 2)?;
    c.end()?;
    c.step(|basic| basic.pop_integers::<2>().and_then(|point| set(basic, SET_POINTER_POSITION, &point)));
    Ok(())
}

/// OS_Word 21, with parameters of two bytes each.
fn set(basic: &mut Interpreter, reason: u8, parameters: &[i32]) -> Result<Next> {
    let bytes = parameters.iter().flat_map(|&parameter| (parameter as u16).to_le_bytes());
    basic.write(workspace::CONTROL_BLOCK, &[reason].into_iter().chain(bytes).collect::<Vec<u8>>())?;
    basic.call_swi(swi::OS_Word, &[os_word::POINTER_AND_MOUSE.into(), workspace::CONTROL_BLOCK])
}

/// x, y, the buttons, and perhaps the time.
fn read(c: &mut Compiler) -> Result {
    const READINGS: u32 = 4;
    c.swi(swi::OS_Mouse, 0);
    (0..READINGS).rev().for_each(|register| c.result(register));
    for register in 0..READINGS {
        if register == READINGS - 1 && c.is_at_end() {
            c.drop_operand();
            break;
        } else if register > 0 {
            c.comma()?;
        }
        if !targets::destination(c, fault::BAD_MOUSE_VARIABLE)?.is_number() {
            return Err(fault::BAD_MOUSE_VARIABLE);
        }
        c.swap_operands();
        c.run(targets::assign);
    }
    Ok(())
}
