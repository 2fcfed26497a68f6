//! TRACE, which shows each line that is come to from the one before, and each routine that is called.

use syracuse_riscos::basic::{expand, token};
use syracuse_riscos::swi;

use crate::expressions::{Compiler, integer, text};
use crate::fault::Result;
use crate::runtime::{Entry, Interpreter, Kind, Mode, Next, Op, Place, workspace};
use crate::statements::io::{files, print};

const EVERY_LINE: u32 = 0x1_0000;
/// OS_Find's reason: a new file, or else an error.
const CREATE_FILE: u32 = 0x8C;

fn store(c: &mut Compiler, cell: u32) {
    c.push(cell);
    c.run(|basic| basic.pop_integers().map(|[value, cell]| basic.set(cell as u32, value as u32)));
}

fn set(c: &mut Compiler, cell: u32, value: u32) {
    c.push(value);
    store(c, cell);
}

fn load(c: &mut Compiler, cell: u32) {
    c.add(Op::Load(Place { address: cell, kind: Kind::Integer }));
}

pub fn trace(c: &mut Compiler) -> Result {
    if c.eat(token::CLOSE) {
        return c.end().map(|()| close_file(c));
    } else if c.eat(token::TO) {
        c.push(CREATE_FILE);
        text(c)?;
        c.end()?;
        close_file(c);
        c.swi(swi::OS_Find, 2);
        c.result(0);
        store(c, workspace::TRACE_FILE);
        return Ok(());
    }
    let waits = c.eat(token::STEP);
    if c.eat(token::PROC) || c.eat(token::FN) {
        set(c, workspace::TRACES_CALLS, 1);
    } else if c.eat(token::OFF) {
        set(c, workspace::TRACES_CALLS, 0);
        set(c, workspace::TRACE_LIMIT, 0);
    } else if c.eat(token::ON) {
        set(c, workspace::TRACE_LIMIT, EVERY_LINE);
    } else {
        integer(c)?;
        c.run(|basic| basic.pop_word().map(|last| basic.set(workspace::TRACE_LIMIT, last.saturating_add(1))));
    }
    set(c, workspace::TRACE_WAITS, waits.into());
    Ok(())
}

fn close_file(c: &mut Compiler) {
    c.step(|basic| {
        let handle = basic.get(workspace::TRACE_FILE);
        basic.set(workspace::TRACE_FILE, 0);
        if handle == 0 { Ok(Next::Continue) } else { basic.call_swi(swi::OS_Find, &[0, handle]) }
    });
}

/// At the start of a line.
pub fn line(c: &mut Compiler, number: u16) {
    c.push(u32::from(number));
    c.step(|basic| {
        let number = basic.pop_word()?;
        if number < basic.get(workspace::TRACE_LIMIT) {
            show(basic, number.to_string().as_bytes())
        } else {
            Ok(Next::Continue)
        }
    });
}

/// The operand, which stays, is a routine's token and name.
pub fn call(basic: &mut Interpreter) -> Result<Next> {
    if basic.get(workspace::TRACES_CALLS) == 0 {
        return Ok(Next::Continue);
    }
    let name = expand(basic.operand(0)?.text()?);
    show(basic, &name)
}

fn show(basic: &mut Interpreter, what: &[u8]) -> Result<Next> {
    let (open, close) = match (basic.get(workspace::TRACE_FILE), basic.get(workspace::TRACE_WAITS)) {
        (1.., _) => ("", "\n"),
        (0, 0) => ("[", "] "),
        (0, 1..) => ("{", "} "),
    };
    basic.push([open.as_bytes(), what, close.as_bytes()].concat());
    basic.ask(Entry::of(Mode::Trace), 1, false)
}

/// Writes the operand to the file or the screen, and waits for a key if that is wanted.
pub fn write(c: &mut Compiler) {
    load(c, workspace::TRACE_FILE);
    let to_screen = c.jump_if_zero();
    c.step(|basic| {
        let text = basic.pop_text()?;
        basic.push(basic.get(workspace::TRACE_FILE));
        files::write(basic, &text)
    });
    c.drop_operand();
    let written = c.jump();
    c.land(to_screen);
    print::counted(c);
    c.land(written);

    load(c, workspace::TRACE_WAITS);
    let goes_on = c.jump_if_zero();
    c.swi(swi::OS_ReadC, 0);
    c.land(goes_on);
    c.step(|basic| basic.answer());
}
