//! `=`, `+=`, `-=`, SWAP, and overwriting part of a string.

use syracuse_riscos::basic::token;

use super::arrays;
use crate::cost;
use crate::expressions::targets::{self, Target};
use crate::expressions::{Compiler, expression, integer, operators, text};
use crate::fault::{self, Result};
use crate::number::Format;
use crate::runtime::{Interpreter, Kind, LONGEST_STRING, Run, Value, workspace};

pub fn assignment(c: &mut Compiler, target: Target) -> Result {
    if target.kind().is_array() {
        return arrays::assignment(c, target);
    }
    c.charge(cost::STORE);
    let is_format = matches!(&target, Target::Named(name) if name.initial() == b'@');
    let run: Run = if c.eat(b'=') {
        target.create(c);
        if is_format { assign_format } else { targets::assign }
    } else {
        let run: Run = if c.eat_all(b"+=") {
            |basic| update(basic, operators::add)
        } else if c.eat_all(b"-=") {
            |basic| update(basic, operators::subtract)
        } else {
            return Err(fault::MISTAKE);
        };
        c.charge(cost::COMPARISON);
        target.locate(c, |basic, name| targets::existing(basic, name, fault::MISTAKE));
        run
    };
    expression(c)?;
    c.end()?;
    c.run(run);
    Ok(())
}

/// `@%` also takes a description of itself.
fn assign_format(basic: &mut Interpreter) -> Result {
    if let Value::Text(description) = basic.operand(0)? {
        let Format(format) = Format(basic.get(workspace::FORMAT)).changed_by(description);
        basic.pop()?;
        basic.push(format);
    }
    targets::assign(basic)
}

/// An integer changes only by a whole number.
fn update(basic: &mut Interpreter, operator: Run) -> Result {
    let (mut change, place) = (basic.pop()?, basic.operand(0)?.place()?);
    if matches!(place.kind, Kind::Byte | Kind::Integer) {
        change = basic.integer_of(&change)?.into();
    }
    targets::push_value(basic, place)?;
    basic.push(change);
    operator(basic)?;
    targets::assign(basic)
}

pub fn swap(c: &mut Compiler) -> Result {
    c.charge(cost::SWAP);
    let first = targets::target(c)?.ok_or(fault::UNKNOWN_VARIABLE)?.must_exist(c);
    c.comma()?;
    let second = targets::target(c)?.ok_or(fault::UNKNOWN_VARIABLE)?.must_exist(c);
    match (first.is_array(), second.is_array()) {
        (true, true) if first != second => return Err(fault::ARRAY_SWAP_TYPES),
        (true, false) | (false, true) => return Err(fault::ARRAY_NOT_ALLOWED),
        _ => {}
    }
    c.run(|basic| {
        let (second, first) = (basic.pop_place()?, basic.pop_place()?);
        if (first.kind, second.kind) == (Kind::Text, Kind::Text) {
            let (a, b) = (basic.read::<5>(first.address)?, basic.read::<5>(second.address)?);
            basic.write(first.address, &b)?;
            return basic.write(second.address, &a);
        }
        let (a, b) = (basic.load(first)?, basic.load(second)?);
        basic.store(second, &a)?;
        basic.store(first, &b)
    });
    Ok(())
}

/// `LEFT$(`, `MID$(` or `RIGHT$(` on the left of `=`. The string keeps its length.
pub fn overwrite(c: &mut Compiler, keyword: u8) -> Result {
    const ALL: i32 = 255;
    c.charge(cost::TEXT_FUNCTION);
    if targets::target(c)?.ok_or(fault::UNKNOWN_VARIABLE)?.must_exist(c) != Kind::Text {
        return Err(fault::STRING_VARIABLE_NEEDED);
    }
    if keyword == token::MID_STRING {
        c.comma()?;
        integer(c)?;
    } else {
        c.push(1);
    }
    if c.eat(b',') {
        integer(c)?;
    } else {
        c.push(ALL);
    }
    c.closing_bracket()?;
    c.expect(b'=', fault::MISSING_EQUALS)?;
    text(c)?;
    c.end()?;
    c.run(if keyword == token::RIGHT_STRING { |basic| replace(basic, true) } else { |basic| replace(basic, false) });
    Ok(())
}

/// A start that no string could have is taken as 1, and so is a count of 0 from the left.
fn replace(basic: &mut Interpreter, is_at_right: bool) -> Result {
    let (mut new, count, start, place) = (basic.pop_text()?, basic.pop_word()?, basic.pop_word()?, basic.pop_place()?);
    let (address, length) = basic.string_at(place.address)?;
    let length = usize::from(length);
    new.truncate(if is_at_right { count } else { count.max(1) } as usize);
    let from_left = if (1..=LONGEST_STRING).contains(&(start as usize)) { start as usize - 1 } else { 0 };
    let start = if is_at_right { length.checked_sub(new.len()) } else { Some(from_left) };
    let Some(start) = start.filter(|&start| start < length) else { return Ok(()) };
    new.truncate(length - start);
    basic.charge_writing(new.len(), cost::each::MOVED);
    basic.write(address.wrapping_add(start as u32), &new)?;
    // The variable's own bytes stay as they are, but a watchpoint on it has to see a write.
    basic.set_word(place.address, address)
}
