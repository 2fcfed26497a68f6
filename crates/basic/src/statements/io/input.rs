//! INPUT from the keyboard.

use syracuse_riscos::swi;

use super::print;
use crate::expressions::{Compiler, string_constant, targets};
use crate::fault::{self, Result};
use crate::number;
use crate::runtime::{Entry, Interpreter, Mode, Next, Value, workspace};

const LONGEST_LINE: u32 = 238;

/// Pushes a line from the keyboard.
pub fn read_line(c: &mut Compiler) {
    c.step(|basic| basic.call_swi(swi::OS_ReadLine, &[workspace::STRING_BUFFER, LONGEST_LINE, 32, 255]));
    c.step(|basic| {
        basic.set(workspace::COUNT, 0);
        if basic.returned.carry() {
            return Ok(Next::to(Entry::of(Mode::Escape)));
        }
        let line = basic.read_until(workspace::STRING_BUFFER, |byte| byte == b'\r')?;
        basic.push(line);
        Ok(Next::Continue)
    });
}

/// Throughout, there is one operand: what is left of the line that was typed, or 0 if another is needed.
pub fn input(c: &mut Compiler, is_whole_line: bool) -> Result {
    c.push(0);
    let mut asks = true;
    while !c.is_at_end() {
        if c.eat(b',') || c.eat(b';') {
            asks = true;
        } else if prompt(c)? {
            asks = false;
            c.drop_operand();
            c.push(0);
        } else {
            targets::destination(c, fault::SYNTAX)?;
            c.swap_operands();
            c.run(|basic| basic.operand(0).map(|rest| rest.text().is_err()).map(|is_used_up| basic.push(is_used_up)));
            let has_text = c.jump_if_zero();
            c.drop_operand();
            if asks {
                c.push("?");
                print::counted(c);
            }
            read_line(c);
            c.land(has_text);
            c.run(if is_whole_line { store_line } else { store_item });
            asks = true;
        }
    }
    c.drop_operand();
    Ok(())
}

fn prompt(c: &mut Compiler) -> Result<bool> {
    if !c.eat(b'"') {
        return print::layout(c);
    }
    let (text, length) = string_constant(c.rest())?;
    c.at += length;
    c.push(text);
    print::counted(c);
    Ok(true)
}

fn store(basic: &mut Interpreter, text: Vec<u8>) -> Result {
    let place = basic.pop_place()?;
    let value = if place.kind.is_text() { Value::Text(text) } else { number::val(&text)?.into() };
    basic.store(place, &value)
}

fn store_line(basic: &mut Interpreter) -> Result {
    let line = basic.pop_text()?;
    store(basic, line)?;
    basic.push(0);
    Ok(())
}

fn store_item(basic: &mut Interpreter) -> Result {
    let line = basic.pop_text()?;
    let (item, length) = first_item(&line)?;
    store(basic, item)?;
    match line.get(length + 1..) {
        Some(rest) => basic.push(rest.to_vec()),
        None => basic.push(0),
    }
    Ok(())
}

/// The first item of a list, as INPUT and READ take it, and the offset of the comma or the end that follows it.
pub fn first_item(line: &[u8]) -> Result<(Vec<u8>, usize)> {
    let start = line.iter().take_while(|&&byte| byte == b' ').count();
    let end_from = |from: usize| from + line[from..].iter().take_while(|&&byte| byte != b',').count();
    if line.get(start) == Some(&b'"') {
        let (item, length) = string_constant(&line[start + 1..])?;
        Ok((item, end_from(start + 1 + length)))
    } else {
        Ok((line[start..end_from(start)].to_vec(), end_from(start)))
    }
}
