//! Whatever can be assigned to: variables, elements, whole arrays, and memory by `?`, `!`, `|` and `$`.

use super::{Compiler, integer, integer_factor};
use crate::cost;
use crate::fault::{self, Fault, Result};
use crate::runtime::{Interpreter, Kind, Name, Op, Place, Run, workspace};

/// The bit of OPT that makes the assembler report errors. Without it, an unknown variable is worth `P%`.
pub const REPORTS_ERRORS: u32 = 2;

/// Pushes the place of a variable.
type Find = fn(&mut Interpreter, &Name) -> Result;

pub enum Target {
    /// Nothing has been compiled for it yet.
    Named(Name),
    /// Its place is the top operand.
    Found(Kind),
}

pub fn is_name_character(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'`')
}

/// A name with its suffix, and its opening bracket if it has one.
pub fn name(c: &mut Compiler) -> Option<Name> {
    let initial = c.peek();
    if c.rest().starts_with(b"@%(") {
        return None;
    } else if c.eat_adjoining(b"@%") {
        return Some(Name::new(b'@', b"%"));
    } else if initial.is_ascii_digit() || !is_name_character(initial) {
        return None;
    }
    let start = c.at;
    c.take_while(is_name_character);
    if !c.eat_adjoining(b"%") {
        c.eat_adjoining(b"$");
    }
    c.eat_adjoining(b"(");
    Some(Name::new(initial, c.text_from(start + 1)))
}

/// A name and empty brackets. If there is none, nothing is read.
pub fn whole_array(c: &mut Compiler) -> Option<Name> {
    let start = c.at;
    let name = name(c).filter(|name| name.kind().is_array() && c.eat_adjoining(b")"));
    if name.is_none() {
        c.at = start;
    }
    name
}

/// If there is none, nothing is read.
pub fn target(c: &mut Compiler) -> Result<Option<Target>> {
    target_with_base(c, |basic, name| existing(basic, name, unknown_with_more(basic)))
}

/// The error for an unknown variable that has an offset or a bracket after it. An assembler's pass that forgives the
/// variable does not expect those.
fn unknown_with_more(basic: &Interpreter) -> Fault {
    if basic.get(workspace::OPTION) & REPORTS_ERRORS == 0 { fault::SYNTAX } else { fault::UNKNOWN_VARIABLE }
}

/// The same at the start of a statement.
pub fn assigned(c: &mut Compiler) -> Result<Option<Target>> {
    target_with_base(c, |basic, name| existing(basic, name, fault::MISTAKE))
}

/// `find_base` pushes the place of the variable before a `?` or a `!`.
fn target_with_base(c: &mut Compiler, find_base: Find) -> Result<Option<Target>> {
    const INDIRECTIONS: [(u8, Kind, Run); 4] = [
        (b'?', Kind::Byte, |basic| at_address(basic, Kind::Byte)),
        (b'!', Kind::Integer, |basic| at_address(basic, Kind::Integer)),
        (b'|', Kind::Real, |basic| at_address(basic, Kind::Real)),
        (b'$', Kind::TextInPlace, |basic| at_address(basic, Kind::TextInPlace)),
    ];
    if let Some((_, kind, run)) = INDIRECTIONS.into_iter().find(|&(symbol, ..)| c.eat(symbol)) {
        c.charge(cost::INDIRECTION);
        integer_factor(c)?;
        c.run(run);
        return Ok(Some(Target::Found(kind)));
    }

    let Some(name) = name(c) else { return Ok(None) };
    c.charge(cost::VARIABLE);
    let base = match name.kind() {
        Kind::Array(_) if c.eat_adjoining(b")") => return Ok(Some(Target::Named(name))),
        Kind::Array(scalar) => {
            element(c, name)?;
            Target::Found(scalar.kind())
        }
        _ => Target::Named(name),
    };
    let Some((_, kind, run)) = INDIRECTIONS[..2].iter().find(|(symbol, ..)| c.eat_adjoining(&[*symbol])) else {
        return Ok(Some(base));
    };
    c.charge(cost::INDIRECTION + cost::OFFSET);
    match base {
        Target::Named(ref name) if name.resident().is_none() => Target::Found(base.locate(c, find_base)).load(c)?,
        _ => base.load(c)?,
    }
    c.make_integer();
    integer_factor(c)?;
    c.run(super::operators::add);
    c.run(*run);
    Ok(Some(Target::Found(*kind)))
}

fn at_address(basic: &mut Interpreter, kind: Kind) -> Result {
    let address = basic.pop_word()?;
    let place = basic.place_at(address, kind)?;
    basic.push(place);
    Ok(())
}

fn element(c: &mut Compiler, name: Name) -> Result {
    c.charge(cost::ELEMENT);
    c.named(name, |basic, name| existing(basic, name, fault::UNKNOWN_ARRAY));
    let mut subscripts: u32 = 0;
    while subscripts == 0 || c.eat(b',') {
        c.charge(cost::SUBSCRIPT);
        integer(c)?;
        subscripts += 1;
    }
    c.closing_bracket()?;
    c.push(subscripts);
    c.run(|basic| {
        let subscripts = basic.pop_word()?;
        basic.pop_element(subscripts as usize).map(|place| basic.push(place))
    });
    Ok(())
}

/// Pushes the place of a variable that must exist.
pub fn existing(basic: &mut Interpreter, name: &Name, otherwise: Fault) -> Result {
    let place = basic.find(name)?.ok_or(otherwise)?;
    basic.push(place);
    Ok(())
}

/// What a variable that does not exist is worth.
pub fn unknown(basic: &mut Interpreter) -> Result {
    if basic.get(workspace::OPTION) & REPORTS_ERRORS != 0 || basic.machine.is_only_looking() {
        return Err(fault::UNKNOWN_VARIABLE);
    }
    basic.push(basic.get(workspace::resident(b'P')));
    Ok(())
}

pub fn load_named(basic: &mut Interpreter, name: &Name) -> Result {
    match basic.find(name)? {
        Some(place) => push_value(basic, place),
        None if name.kind().is_array() => Err(unknown_with_more(basic)),
        None => unknown(basic),
    }
}

pub fn load_operand(basic: &mut Interpreter) -> Result {
    let place = basic.pop_place()?;
    push_value(basic, place)
}

pub fn push_value(basic: &mut Interpreter, place: Place) -> Result {
    if place.kind.is_array() {
        return Err(fault::ARRAY_NOT_ALLOWED);
    }
    basic.load(place).map(|value| basic.push(value))
}

/// Takes a place and a value.
pub fn assign(basic: &mut Interpreter) -> Result {
    let (value, place) = (basic.pop()?, basic.pop_place()?);
    basic.store(place, &value)
}

impl Target {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Named(name) => name.kind(),
            Self::Found(kind) => *kind,
        }
    }

    /// Pushes its value.
    pub fn load(self, c: &mut Compiler) -> Result {
        let is_integer = matches!(self.kind(), Kind::Byte | Kind::Integer);
        match self {
            Self::Named(name) => match name.resident() {
                Some(place) => c.add(Op::Load(place)),
                None => c.named(name, load_named),
            },
            Self::Found(_) => c.run(load_operand),
        }
        if is_integer {
            c.note_integer();
        }
        Ok(())
    }

    /// Pushes its place, with `find` for a variable that has to be looked for.
    pub fn locate(self, c: &mut Compiler, find: Find) -> Kind {
        let kind = self.kind();
        if let Self::Named(name) = self {
            match name.resident() {
                Some(place) => c.push(place),
                None => c.named(name, find),
            }
        }
        kind
    }

    /// Pushes its place, making the variable if need be.
    pub fn create(self, c: &mut Compiler) -> Kind {
        self.locate(c, |basic, name| basic.find_or_create(name).map(|place| basic.push(place)))
    }

    pub fn must_exist(self, c: &mut Compiler) -> Kind {
        self.locate(c, |basic, name| existing(basic, name, fault::UNKNOWN_VARIABLE))
    }
}

/// Pushes the place of a variable that is to be given a single value.
pub fn destination(c: &mut Compiler, otherwise: Fault) -> Result<Kind> {
    let kind = target(c)?.ok_or(otherwise)?.create(c);
    if kind.is_array() { Err(fault::ARRAY_NOT_ALLOWED) } else { Ok(kind) }
}
