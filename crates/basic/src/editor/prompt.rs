//! The `>` prompt, and what becomes of a line that is typed there.

use syracuse_riscos::basic::{self, Context, LAST_LINE_NUMBER, Program, Typed, read_typed, tokenise};

use crate::cost;
use crate::expressions::Compiler;
use crate::fault::Result;
use crate::runtime::lines::END_MARK;
use crate::runtime::{Entry, Interpreter, Mode, Next, workspace};
use crate::statements::flow::loading;
use crate::statements::io::{input, print};

/// The buffer also holds the two bytes that end a program.
const LONGEST_TYPED: usize = 254;

pub fn prompt(c: &mut Compiler) {
    c.step(|basic| {
        if basic.get(workspace::QUITS) != 0 {
            return Ok(Next::Leave("basic_quit", 0));
        }
        basic.position = 0;
        basic.operands.clear();
        basic.leave_assembler();
        basic.set(workspace::HANDLER, 0);
        basic.set(workspace::DATA, basic.get(workspace::PAGE));
        basic.reset_stack()?;
        match automatic_number(basic) {
            Some(number) => print::send(basic, format!("{number:5}").as_bytes()),
            None => print::send(basic, b">"),
        }
    });
    input::read_line(c);
    c.step(accept);
    c.go(0, Mode::Prompt);
}

/// The number that AUTO gives the next line, while it is on.
fn automatic_number(basic: &Interpreter) -> Option<u16> {
    let number = u16::try_from(basic.get(workspace::AUTO_LINE)).ok();
    number.filter(|&number| number <= LAST_LINE_NUMBER && basic.get(workspace::AUTO_STEP) != 0)
}

fn accept(basic: &mut Interpreter) -> Result<Next> {
    let text = basic.pop_text()?;
    basic.charge(text.len() as u32 * cost::TOKENISE_BYTE);
    let Typed { number, line } = match automatic_number(basic) {
        Some(number) => {
            basic.set(workspace::AUTO_LINE, u32::from(number).saturating_add(basic.get(workspace::AUTO_STEP)));
            Typed { number: Some(number), line: tokenise(&text, Context::STATEMENT) }
        }
        None => read_typed(&text),
    };
    let Some(number) = number else {
        if line.bytes.len() > LONGEST_TYPED {
            return fail(basic, basic::Fault::LineTooLong);
        }
        basic.write(workspace::TYPED_LINE, &[&line.bytes[..], &[b'\r', END_MARK]].concat())?;
        return Ok(Next::to(Entry { address: workspace::TYPED_LINE, mode: Mode::Typed }));
    };
    // LISTO indents for itself.
    let keeps_spaces = basic.get(workspace::LIST_OPTION) == 0;
    let tokens = if keeps_spaces { &line.bytes[..] } else { line.bytes.trim_ascii_start() };
    let warnings = line.warnings().into_iter().map(String::from).collect();
    edit(basic, |program| program.enter(number, tokens).map(|()| warnings))
}

pub fn fail(basic: &mut Interpreter, fault: basic::Fault) -> Result<Next> {
    if let basic::Fault::LineNumberReference { line } = fault {
        basic.position = basic.find_line(line.into())?.text();
    }
    basic.raise(0, fault.message().as_bytes())
}

/// Changes the program, and prints what the change has to say.
pub fn edit(
    basic: &mut Interpreter,
    change: impl FnOnce(&mut Program) -> std::result::Result<Vec<String>, basic::Fault>,
) -> Result<Next> {
    let mut program = loading::program_at(basic, basic.get(workspace::PAGE))?;
    match change(&mut program) {
        Ok(remarks) => {
            loading::replace_program(basic, &program)?;
            print::send(basic, &print::rows(remarks))
        }
        Err(fault) => fail(basic, fault),
    }
}
