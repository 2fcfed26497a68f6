//! Moving the limits of BASIC's memory. A value that is out of range gets a message, and is no error.

use syracuse_kernel::handler;
use syracuse_kernel::layout::APPLICATION;
use syracuse_riscos::swi;

use crate::expressions::{Compiler, integer};
use crate::fault::{self, Result};
use crate::runtime::{Interpreter, Next, Step, workspace};
use crate::statements::io::print;

/// The least that may lie between the variables and HIMEM.
const LEAST_STACK: u32 = 1024;

fn assign(c: &mut Compiler, step: Step) -> Result {
    c.expect(b'=', fault::MISSING_EQUALS)?;
    integer(c)?;
    c.end().map(|()| c.step(step))
}

fn refuse(basic: &mut Interpreter, name: &str) -> Result<Next> {
    print::send(basic, &print::rows([format!("Out of range value assigned to {name}")]))
}

fn pop_rounded_up(basic: &mut Interpreter) -> Result<u32> {
    Ok(basic.pop_word()?.wrapping_add(3) & !3)
}

pub fn page(c: &mut Compiler) -> Result {
    assign(c, |basic| {
        let page = pop_rounded_up(basic)?;
        if !(workspace::END..basic.get(workspace::MEMORY_LIMIT)).contains(&page) {
            return refuse(basic, "PAGE");
        }
        basic.set(workspace::PAGE, page);
        basic.fill_with_zeros(workspace::LINE_CACHE, workspace::LINE_CACHE_SIZE)?;
        Ok(Next::Continue)
    })
}

pub fn lomem(c: &mut Compiler) -> Result {
    assign(c, |basic| {
        let lomem = pop_rounded_up(basic)?;
        if !(workspace::END..basic.get(workspace::MEMORY_LIMIT)).contains(&lomem) {
            return refuse(basic, "LOMEM");
        }
        basic.clear_from(lomem).map(|()| Next::Continue)
    })
}

pub fn himem(c: &mut Compiler) -> Result {
    assign(c, |basic| {
        let himem = basic.pop_word()? & !3;
        if !(basic.get(workspace::HEAP_END)..=basic.get(workspace::MEMORY_LIMIT)).contains(&himem) {
            return refuse(basic, "HIMEM");
        }
        basic.set(workspace::HIMEM, himem);
        basic.reset_stack().map(|()| Next::Continue)
    })
}

/// `END=`, which resizes the task's slot. The stack moves down before it shrinks, and up after it grows.
pub fn end(c: &mut Compiler) -> Result {
    integer(c)?;
    c.end()?;
    c.step(|basic| {
        let end = basic.pop_word()? & !3;
        if end < basic.get(workspace::HEAP_END).saturating_add(basic.depth()).saturating_add(LEAST_STACK) {
            return Err(fault::TOO_LITTLE_MEMORY);
        }
        move_stack(basic, end.min(basic.get(workspace::HIMEM)))?;
        basic.call_swi(swi::Wimp_SlotSize, &[end.wrapping_sub(APPLICATION), u32::MAX])
    });
    c.push(handler::MEMORY_LIMIT as u32);
    c.swi(swi::OS_ChangeEnvironment, 1);
    c.run(|basic| {
        let limit = basic.returned.r[1];
        basic.set(workspace::MEMORY_LIMIT, limit);
        basic.set(workspace::INSTALLED, 0);
        move_stack(basic, limit)
    });
    Ok(())
}

fn move_stack(basic: &mut Interpreter, himem: u32) -> Result {
    let stack = basic.read_bytes(basic.sp, basic.depth())?;
    basic.sp = himem.wrapping_sub(basic.depth());
    basic.set(workspace::HIMEM, himem);
    basic.write(basic.sp, &stack)
}
