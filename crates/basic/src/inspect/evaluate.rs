//! Working out a debugger's expression with BASIC's own operators and functions.

use syracuse_riscos::basic::{Context, tokenise};
use syracuse_riscos::charset;

use crate::expressions::targets::{self, Target};
use crate::expressions::{Compiler, expression};
use crate::fault::{self, Result};
use crate::runtime::{Entry, Interpreter, Mode, Op, Unit, Value};

/// No line of a program is longer, and the compiler's recursion is bounded by that.
const LONGEST: usize = 255;

fn compile(text: &str, read: impl FnOnce(&mut Compiler) -> Result) -> Result<Unit> {
    let tokens = tokenise(&charset::bytes(text), Context::EXPRESSION).bytes;
    if tokens.len() > LONGEST {
        return Err(fault::STRING_TOO_LONG);
    }
    let mut compiler = Compiler::new(Entry::of(Mode::Expression), tokens);
    read(&mut compiler)?;
    if compiler.peek() != b'\r' {
        return Err(fault::SYNTAX);
    }
    let unit = compiler.finish();
    if unit.ops.iter().any(|op| matches!(op, Op::Step(..))) { Err(fault::NEEDS_RUNNING) } else { Ok(unit) }
}

/// Says what is wrong with the way that an expression is written, if anything is.
pub fn check_expression(text: &str) -> std::result::Result<(), &'static str> {
    compile(text, expression).map(drop).map_err(|fault| fault.message)
}

fn obey(basic: &mut Interpreter, unit: &Unit) -> Result<Value> {
    basic.operands.clear();
    let mut index = 0;
    while let Some(op) = unit.ops.get(index) {
        index += 1;
        match op {
            Op::Push(value) => basic.push(value.clone()),
            Op::Load(place) => basic.load(*place).map(|value| basic.push(value))?,
            Op::Run(run) => run(basic)?,
            Op::Named(name, run) => run(basic, name)?,
            Op::Jump(target) => index = *target,
            Op::JumpIfZero(target) if basic.pop_integer()? == 0 => index = *target,
            Op::JumpIfZero(_) => {}
            Op::Fail(fault) => return Err(fault),
            Op::Step(..) | Op::Go(_) => return Err(fault::NEEDS_RUNNING),
        }
    }
    basic.pop()
}

pub(super) fn value(basic: &mut Interpreter, text: &str) -> Result<Value> {
    obey(basic, &compile(text, expression)?)
}

/// The place of a variable, an element, a whole array or an indirection. Any other expression gives its value.
pub(super) fn place_or_value(basic: &mut Interpreter, text: &str) -> Result<Value> {
    let place = |c: &mut Compiler| {
        let target: Target = targets::target(c)?.ok_or(fault::SYNTAX)?;
        target.must_exist(c);
        Ok(())
    };
    match compile(text, place) {
        Ok(unit) => obey(basic, &unit),
        Err(_) => value(basic, text),
    }
}
