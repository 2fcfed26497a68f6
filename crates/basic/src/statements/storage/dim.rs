//! DIM, for arrays and for blocks of memory.

use crate::cost;
use crate::expressions::targets::{self, Target};
use crate::expressions::{Compiler, integer};
use crate::fault::{self, Result};
use crate::runtime::{Interpreter, Name, arrays};

/// No dimension can be as large as this.
const IMPOSSIBLE: u32 = 1 << 24;

pub fn dim(c: &mut Compiler) -> Result {
    loop {
        c.charge(cost::DIM);
        let start = c.at;
        let name = targets::name(c).ok_or(fault::BAD_DIM)?;
        if name.kind().is_number() && matches!(c.ahead(0), b'!' | b'?') {
            block_with_indirection(c, start, name);
        } else {
            item(c, Target::Named(name))?;
        }
        if !c.eat(b',') {
            return Ok(());
        }
    }
}

fn item(c: &mut Compiler, target: Target) -> Result {
    let kind = target.create(c);
    if kind.is_array() {
        array(c)
    } else if kind.is_number() {
        integer(c).map(|()| c.run(block))
    } else {
        Err(fault::NUMERIC_VARIABLE_NEEDED)
    }
}

/// In `DIM a!b ...`, the `!b` is an offset from `a` if that exists, and otherwise the start of the size.
fn block_with_indirection(c: &mut Compiler, start: usize, name: Name) {
    let after_name = c.at;
    c.named(name.clone(), |basic, name| {
        let exists = name.resident().is_some() || basic.find(name)?.is_some();
        basic.push(exists);
        Ok(())
    });
    let is_new = c.jump_if_zero();
    let mut end: Option<usize> = None;
    c.at = start;
    c.attempt(|c| {
        let target = targets::target(c)?.ok_or(fault::BAD_DIM)?;
        item(c, target).map(|()| end = Some(c.at))
    });
    let done = c.jump();

    c.land(is_new);
    c.at = after_name;
    c.attempt(|c| {
        item(c, Target::Named(name))?;
        if *end.get_or_insert(c.at) == c.at { Ok(()) } else { Err(fault::SYNTAX) }
    });
    c.land(done);
    c.at = end.unwrap_or(c.at);
}

fn array(c: &mut Compiler) -> Result {
    c.run(|basic| {
        let is_new = basic.word(basic.operand(0)?.place()?.address)? <= arrays::LOCAL;
        if is_new { Ok(()) } else { Err(fault::REDIMENSIONED) }
    });
    let mut count: u32 = 0;
    while count == 0 || c.eat(b',') {
        integer(c)?;
        c.run(|basic| match basic.pop_word()? {
            IMPOSSIBLE.. => Err(fault::IMPOSSIBLE_DIMENSION),
            last => {
                basic.push(last + 1);
                Ok(())
            }
        });
        count += 1;
    }
    c.expect(b')', fault::UNENDED_DIMENSIONS)?;
    c.push(count);
    c.run(|basic| {
        let count = basic.pop_word()?;
        let mut sizes = (0..count).map(|_| basic.pop_word()).collect::<Result<Vec<u32>>>()?;
        sizes.reverse();
        let variable = basic.pop_place()?;
        basic.make_array(variable, &sizes)
    });
    Ok(())
}

/// The number is that of the last byte, so -1 reserves nothing.
fn block(basic: &mut Interpreter) -> Result {
    let size = u32::try_from(basic.pop_integer()?.wrapping_add(1)).map_err(|_| fault::NEGATIVE_DIM)?;
    let address = basic.allocate(size, fault::NO_ROOM_FOR_DIM)?;
    basic.push(address);
    targets::assign(basic)
}
