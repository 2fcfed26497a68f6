//! CASE, whose WHEN, OTHERWISE and ENDCASE count only at the start of a line.

use syracuse_riscos::basic::token;

use super::branches::{comes_after, ends_with, skip_until};
use crate::cost;
use crate::expressions::{Compiler, expression, operators};
use crate::fault::{self, Result};
use crate::runtime::{Entry, Interpreter, Mode, Next};

pub fn case(c: &mut Compiler) -> Result {
    c.charge(cost::CASE);
    expression(c)?;
    c.expect(token::OF, fault::MISSING_OF)?;
    if c.peek() != b'\r' {
        return Err(fault::OF_NOT_LAST);
    }
    c.push(c.end_of_line());
    c.step(|basic| try_later_lines(basic, 0));
    c.is_finished = true;
    Ok(())
}

/// The operand under the line end is the value that is being looked for.
fn try_later_lines(basic: &mut Interpreter, depth: u32) -> Result<Next> {
    let (token, after) = next_part(basic, &[token::WHEN, token::OTHERWISE], depth)?;
    if token == token::WHEN {
        return Ok(Next::to(Entry { address: after, mode: Mode::When }));
    }
    basic.pop().map(|_| Next::statement(after))
}

/// 1 if the line of a WHEN or an OTHERWISE, whose end is the operand, opens an inner CASE.
fn depth_after_line(basic: &mut Interpreter) -> Result<u32> {
    let end = basic.pop_word()?;
    basic.push(end);
    Ok(u32::from(comes_after(basic, end, token::OF)))
}

/// Goes from the line end that is the operand to this CASE's next line that starts with one of these, or to its ENDCASE.
fn next_part(basic: &mut Interpreter, wanted: &[u8], mut depth: u32) -> Result<(u8, u32)> {
    let mut address = basic.pop_word()?;
    while let Some(line) = basic.line_at(address) {
        basic.charge(cost::LINE_SKIPPED);
        match basic.first_token(line)? {
            (token, after) if depth == 0 && (token == token::ENDCASE || wanted.contains(&token)) => {
                return Ok((token, after));
            }
            (token::ENDCASE, _) => depth -= 1,
            _ => {}
        }
        depth += u32::from(ends_with(basic, line, token::OF));
        address = line.end;
    }
    Err(fault::MISSING_ENDCASE)
}

/// The values after a WHEN.
pub fn when(c: &mut Compiler) -> Result {
    c.note_position();
    loop {
        c.charge(cost::COMPARISON);
        c.copy_operand(0);
        expression(c)?;
        c.run(|basic| operators::compare(basic).map(|order| basic.push(order.is_eq())));
        let differs = c.jump_if_zero();
        c.drop_operand();
        let after_value = c.at;
        c.attempt(|c| {
            if c.peek() == b',' {
                skip_until(c, |_| false);
            }
            c.end().map(|()| c.go_on())
        });
        c.land(differs);
        c.at = after_value;
        if !c.eat(b',') {
            c.push(c.end_of_line());
            c.step(|basic| depth_after_line(basic).and_then(|depth| try_later_lines(basic, depth)));
            c.is_finished = true;
            return Ok(());
        }
    }
}

/// A WHEN or an OTHERWISE that is come to from above ends the part that was chosen.
pub fn end_of_choice(c: &mut Compiler) {
    c.push(c.end_of_line());
    c.step(|basic| {
        let depth = depth_after_line(basic)?;
        next_part(basic, &[], depth).map(|(_, after)| Next::statement(after))
    });
    c.is_finished = true;
}
