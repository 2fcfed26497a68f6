//! The routines that machine code finds in the table at R14, under their published names.
//!
//! A value is in R0 for an integer, and in R0 to R3 for a real; a string is in the string buffer, and ends at R2. R9 says
//! which.

use syracuse_kernel::Calls;
use syracuse_kernel::layout::psr;
use syracuse_riscos::basic::{Context, KEYWORDS, keyword_at, tokenise};

use crate::expressions::targets::{self, Target};
use crate::expressions::{self, Compiler};
use crate::fault::{self, Result};
use crate::number::{self, Real};
use crate::runtime::{Entry, Interpreter, Kind, Mode, Next, Place, Value, workspace};
use crate::{cost, run};

const IS_TEXT: u32 = 0;
const IS_INTEGER: u32 = 1 << 30;
const IS_REAL: u32 = 1 << 31;

type Routine = fn(&mut Interpreter) -> Result<Next>;

const ROUTINES: [(&str, Routine); 17] = [
    ("trap_basic_varind", load),
    ("trap_basic_storea", store),
    ("trap_basic_ststore", store_string),
    ("trap_basic_lvblnk", |basic| read_text(basic, 11, Mode::CodeVariable)),
    ("trap_basic_create", |basic| read_text(basic, 4, Mode::CodeNewVariable)),
    ("trap_basic_expr", |basic| read_text(basic, 11, Mode::CodeExpression)),
    ("trap_basic_match", tokenise_line),
    ("trap_basic_tokenaddr", find_keyword),
    ("trap_basic_fsta", |basic| basic.write(reg(basic, 9), &accumulator(basic).to_bytes()).map(|()| back(basic))),
    ("trap_basic_flda", |basic| calculate(basic, 0, |stored, _| Ok(stored))),
    ("trap_basic_fadd", |basic| calculate(basic, cost::REAL_ADD, Real::plus)),
    ("trap_basic_fsub", |basic| calculate(basic, cost::REAL_ADD, Real::minus)),
    ("trap_basic_fmul", |basic| calculate(basic, cost::REAL_MULTIPLY, Real::times)),
    ("trap_basic_fdiv", |basic| calculate(basic, cost::REAL_DIVIDE, Real::divided_by)),
    ("trap_basic_float", |basic| give(basic, &Real::from(reg(basic, 0) as i32).into())),
    ("trap_basic_fix", |basic| give(basic, &accumulator(basic).truncate()?.into())),
    ("trap_basic_fsqrt", |basic| {
        basic.charge(cost::SQUARE_ROOT);
        set_accumulator(basic, accumulator(basic).sqrt()?);
        Ok(back(basic))
    }),
];

pub fn register(calls: &mut Calls) {
    for (name, routine) in ROUTINES {
        calls.trap(name, move |os| run::turn(os, routine));
    }
}

fn reg(basic: &Interpreter, register: usize) -> u32 {
    basic.machine.cpu().reg(register)
}

fn set_reg(basic: &mut Interpreter, register: usize, value: u32) {
    if let Some(machine) = basic.machine.changeable() {
        machine.cpu_mut().set_reg(register, value);
    }
}

fn back(basic: &Interpreter) -> Next {
    Next::Return(reg(basic, 14))
}

fn accumulator(basic: &Interpreter) -> Real {
    Real::from_registers([0, 1, 2, 3].map(|register| reg(basic, register)))
}

fn set_accumulator(basic: &mut Interpreter, real: Real) {
    for (register, value) in real.to_registers().into_iter().enumerate() {
        set_reg(basic, register, value);
    }
}

/// The real at R9 is on the left.
fn calculate(basic: &mut Interpreter, cost: u32, operator: fn(Real, Real) -> number::Result<Real>) -> Result<Next> {
    basic.charge(cost::REAL_LOAD + cost);
    let result = operator(Real::from_bytes(basic.read(reg(basic, 9))?), accumulator(basic))?;
    set_accumulator(basic, result);
    Ok(back(basic))
}

/// Returns with a value, and with the flags that comparing R9 with zero would give.
fn give(basic: &mut Interpreter, value: &Value) -> Result<Next> {
    let (code, flags) = match value {
        Value::Integer(integer) => {
            set_reg(basic, 0, *integer as u32);
            (IS_INTEGER, 0)
        }
        Value::Real(real) => {
            set_accumulator(basic, *real);
            (IS_REAL, IS_REAL)
        }
        text => {
            let end = basic.hand_over(text.text()?)? + text.text()?.len() as u32;
            set_reg(basic, 2, end);
            (IS_TEXT, psr::Z)
        }
    };
    set_reg(basic, 9, code);
    Ok(Next::Return(reg(basic, 14) & !psr::FLAGS | flags))
}

fn place_in(basic: &Interpreter, address: usize, kind: usize) -> Result<Place> {
    Ok(Place { address: reg(basic, address), kind: Kind::from_code(reg(basic, kind))? })
}

fn load(basic: &mut Interpreter) -> Result<Next> {
    targets::push_value(basic, place_in(basic, 0, 9)?)?;
    let value = basic.pop()?;
    give(basic, &value)
}

fn text_between(basic: &Interpreter, start: u32, end: u32) -> Result<Vec<u8>> {
    let length = u8::try_from(end.wrapping_sub(start)).map_err(|_| fault::STRING_TOO_LONG)?;
    basic.read_bytes(start, length.into())
}

/// To the place in R4 and R5.
fn store(basic: &mut Interpreter) -> Result<Next> {
    let value = match reg(basic, 9) {
        IS_TEXT => text_between(basic, workspace::STRING_BUFFER, reg(basic, 2))?.into(),
        IS_REAL.. => accumulator(basic).into(),
        _ => reg(basic, 0).into(),
    };
    basic.store(place_in(basic, 4, 5)?, &value).map(|()| back(basic))
}

/// The characters from R3 to R2, to the string variable at R4.
fn store_string(basic: &mut Interpreter) -> Result<Next> {
    let text = text_between(basic, reg(basic, 3), reg(basic, 2))?;
    basic.store_string(reg(basic, 4), &text).map(|()| back(basic))
}

/// Reads the text that a register points to, on the caller's stack. That may call functions and SWIs, so what must be
/// given back to the caller is kept as operands.
fn read_text(basic: &mut Interpreter, pointer: usize, mode: Mode) -> Result<Next> {
    let kept = [basic.sp, reg(basic, 12), reg(basic, 14)];
    basic.operands.extend(kept.map(Value::from));
    basic.sp = reg(basic, 13);
    basic.position = reg(basic, 12);
    Ok(Next::to(Entry { address: reg(basic, pointer), mode }))
}

fn restore_caller(basic: &mut Interpreter) -> Result {
    let [stack, line, link] = basic.pop_integers()?.map(|word| word as u32);
    for (register, value) in [(8, workspace::BASE), (12, line), (13, basic.sp), (14, link)] {
        set_reg(basic, register, value);
    }
    basic.sp = stack;
    Ok(())
}

/// EXPR. It leaves the character after the expression in R10, and R11 beyond that.
pub fn expression(c: &mut Compiler) -> Result {
    expressions::expression(c)?;
    let next = c.take();
    c.push(next);
    c.push(c.here());
    c.step(|basic| {
        let (after, next, value) = (basic.pop_word()?, basic.pop_word()?, basic.pop()?);
        restore_caller(basic)?;
        set_reg(basic, 10, next);
        set_reg(basic, 11, after);
        give(basic, &value)
    });
    Ok(())
}

/// LVBLNK and CREATE. Z says that there is no such variable, and C that there cannot be.
pub fn variable(c: &mut Compiler, creates: bool) -> Result {
    let start = c.here();
    match targets::target(c)? {
        Some(target) if creates => drop(target.create(c)),
        Some(target) => drop(Target::locate(target, c, |basic, name| {
            let found = basic.find(name)?;
            basic.push(found.map_or(psr::Z.into(), Value::from));
            Ok(())
        })),
        None => c.push(psr::Z | psr::C),
    }
    c.push(start);
    c.push(c.here());
    c.step(|basic| {
        let (after, start, found) = (basic.pop_word()?, basic.pop_word()?, basic.pop()?);
        restore_caller(basic)?;
        // For CREATE, which may come next.
        set_reg(basic, 4, start);
        set_reg(basic, 11, after);
        let flags = match found {
            Value::Place(Place { address, kind }) => {
                set_reg(basic, 0, address);
                set_reg(basic, 9, kind.code());
                0
            }
            flags => basic.integer_of(&flags)? as u32,
        };
        Ok(Next::Return(reg(basic, 14) & !psr::FLAGS | flags & psr::FLAGS))
    });
    Ok(())
}

/// MATCH: from R1 to R2, each left beyond its carriage return. R3 and R4 are the tokeniser's modes, and R5 its warnings.
fn tokenise_line(basic: &mut Interpreter) -> Result<Next> {
    let [source, destination, is_expression, line_numbers] = [1, 2, 3, 4].map(|register| reg(basic, register));
    let text = basic.read_until(source, |byte| byte == b'\r')?;
    basic.charge(text.len() as u32 * cost::TOKENISE_BYTE);
    let line = tokenise(&text, Context { starts_statement: is_expression == 0, line_numbers: line_numbers != 0 });
    basic.write(destination, &[&line.bytes[..], b"\r"].concat())?;
    set_reg(basic, 1, source + text.len() as u32 + 1);
    set_reg(basic, 2, destination + line.bytes.len() as u32 + 1);
    let warnings = [(line.unmatched_quotes, 1), (line.line_number_too_big, 0x100), (line.unmatched_brackets, 0x1000)];
    set_reg(basic, 5, warnings.into_iter().filter(|&(applies, _)| applies).map(|(_, bit)| bit).sum());
    Ok(back(basic))
}

/// TOKENADDR: R1 leads to the name of the token in R0, whose second byte is at R12 if it has one. R0 becomes the table
/// of all names, each followed by its token's last byte and by flags. That lasts until BASIC next prints.
fn find_keyword(basic: &mut Interpreter) -> Result<Next> {
    let bytes = [reg(basic, 0) as u8, basic.byte(reg(basic, 12)).unwrap_or(0)];
    let wanted = keyword_at(&bytes);
    let mut table = Vec::new();
    let mut found = None;
    for keyword in KEYWORDS {
        if wanted.is_some_and(|wanted| wanted.name == keyword.name) {
            found = found.or(Some(table.len() as u32));
        }
        table.extend(keyword.name.bytes().chain(keyword.bytes.last().copied()).chain([0]));
    }
    basic.write(workspace::OUTPUT, &table)?;
    set_reg(basic, 0, workspace::OUTPUT);
    set_reg(basic, 1, workspace::OUTPUT + found.unwrap_or(table.len() as u32 - 2));
    set_reg(basic, 12, reg(basic, 12).wrapping_add(wanted.map_or(0, |keyword| keyword.bytes.len() as u32 - 1)));
    Ok(back(basic))
}
