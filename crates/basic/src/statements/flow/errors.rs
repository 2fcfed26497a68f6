//! Raising errors, catching them, and what happens to one that nobody catches.

use syracuse_riscos::basic::token;
use syracuse_riscos::{os_byte, swi};

use crate::expressions::{Compiler, integer, text};
use crate::fault::{self, Result};
use crate::runtime::{Entry, Frame, Mode, Next, workspace};
use crate::statements::io::print;

pub fn error(c: &mut Compiler) -> Result {
    let is_external = c.eat(token::EXT);
    integer(c)?;
    c.comma()?;
    text(c)?;
    c.end()?;
    c.push(is_external);
    c.step(|basic| {
        let (is_external, message, number) = (basic.pop_integer()? != 0, basic.pop_text()?, basic.pop_word()?);
        if is_external { basic.leave_with_error(number, &message) } else { basic.raise(number, &message) }
    });
    Ok(())
}

/// The handler is the rest of the line.
pub fn on_error(c: &mut Compiler) -> Result {
    if c.eat(token::OFF) {
        c.end()?;
        c.run(|basic| {
            basic.set_handler(0, false);
            Ok(())
        });
        return Ok(());
    }
    let is_local = c.eat(token::LOCAL);
    c.push(c.here());
    c.push(is_local);
    c.run(|basic| basic.pop_integers().map(|[address, is_local]| basic.set_handler(address as u32, is_local != 0)));
    c.skip_to_end_of_line();
    Ok(())
}

/// LOCAL ERROR.
pub fn local_handler(c: &mut Compiler) -> Result {
    c.end()?;
    c.run(|basic| {
        basic.check_room(fault::TOO_NESTED)?;
        let (address, depth) = (basic.get(workspace::HANDLER), basic.get(workspace::HANDLER_DEPTH));
        basic.push_frame(Frame::Handler { address, depth })
    });
    Ok(())
}

/// RESTORE ERROR.
pub fn restore_handler(c: &mut Compiler) -> Result {
    c.end()?;
    c.run(|basic| match basic.pop_frame()? {
        frame @ Frame::Handler { .. } => {
            basic.restore(&frame);
            Ok(())
        }
        _ => Err(fault::NO_SAVED_HANDLER),
    });
    Ok(())
}

pub fn report(c: &mut Compiler) -> Result {
    c.end().map(|()| print_report(c))
}

fn print_report(c: &mut Compiler) {
    print::new_line(c);
    c.run(|basic| basic.report().map(|message| basic.push(message)));
    print::counted(c);
}

/// The default handler. The operand is a warning to print first.
pub fn default_handler(c: &mut Compiler) {
    print::raw(c);
    c.step(|basic| {
        for cell in [workspace::TRACE_LIMIT, workspace::TRACES_CALLS, workspace::TRACE_WAITS, workspace::AUTO_STEP] {
            basic.set(cell, 0);
        }
        if basic.get(workspace::QUITS) == 0 {
            return Ok(Next::Continue);
        }
        let message = basic.report()?;
        basic.leave_with_error(basic.get(workspace::ERR), &message)
    });
    print_report(c);
    c.run(|basic| {
        let line = basic.get(workspace::ERL);
        basic.push(if line == 0 { Vec::new() } else { format!(" at line {line}").into_bytes() });
        Ok(())
    });
    print::counted(c);
    print::new_line(c);
    c.step(|basic| {
        let is_whole = basic.end_of_program(basic.get(workspace::PAGE)).is_ok();
        Ok(Next::to(Entry::of(if is_whole { Mode::Prompt } else { Mode::BadProgram })))
    });
}

pub fn bad_program(c: &mut Compiler) {
    c.push(format!("\r\n{}\n\r", fault::BAD_PROGRAM.message).as_str());
    print::raw(c);
    c.go(0, Mode::Prompt);
}

/// Acknowledges Escape, and makes an error of it.
pub fn escape(c: &mut Compiler) -> Result {
    c.push(os_byte::ACKNOWLEDGE_ESCAPE);
    c.swi(swi::OS_Byte, 1);
    c.run(|basic| basic.write(workspace::ESCAPE, &[0]));
    Err(fault::ESCAPE)
}
