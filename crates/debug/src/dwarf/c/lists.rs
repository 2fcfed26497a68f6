//! Variables and their members, as a list or a tree shows them.

use std::ops::Range;

use super::evaluate::Evaluator;
use super::tokens::is_name_character;
use super::value::Value;
use crate::dwarf::frame::Place;
use crate::dwarf::model::{Field, Meaning, Shape, Type};
use crate::error::Result;
use crate::variable::Variable;

/// Listed at one time. An array may be as large as memory.
const MOST_MEMBERS: u32 = 10_000;

/// What a value opens out into.
enum Members<'a> {
    None,
    Elements {
        element: Type,
        size: u32,
        length: u32,
    },
    /// Its own, or those of the struct that it points to.
    Fields {
        record: Value,
        sign: &'static str,
        fields: &'a [Field],
    },
    Target(Value),
}

impl Members<'_> {
    fn count(&self) -> u32 {
        match self {
            Self::None => 0,
            Self::Elements { length, .. } => *length,
            Self::Fields { fields, .. } => fields.len() as u32,
            Self::Target(_) => 1,
        }
    }
}

impl Evaluator<'_> {
    pub fn variable(&self, text: &str) -> Result<Variable> {
        let text = text.trim();
        Ok(self.describe(text.into(), text.into(), &self.value_of_text(text)?))
    }

    pub fn locals(&self) -> Vec<Variable> {
        let describe = |index: usize| {
            let name = &self.program.variables[index].name;
            self.describe(name.clone(), name.clone(), &self.value_of_variable(index))
        };
        self.visible.locals().into_iter().map(describe).collect()
    }

    pub fn globals(&self) -> Vec<Variable> {
        let mut globals = Vec::new();
        for unit in &self.program.units {
            for &index in &unit.names.variables {
                let name = &self.program.variables[index].name;
                let this = Ok(Some(Meaning::Variable(index)));
                let (name, path) = if self.visible.meaning(name) == this {
                    (name.clone(), name.clone())
                } else if self.visible.global(name) == this {
                    (name.clone(), format!("::{name}"))
                } else {
                    let path = format!("'{}'::{name}", unit.name);
                    (path.clone(), path)
                };
                globals.push(self.describe(name, path, &self.value_of_variable(index)));
            }
        }
        globals
    }

    pub fn members(&self, text: &str, range: Range<u32>) -> Result<Vec<Variable>> {
        let value = self.value_of_text(text)?;
        let (members, whole) = (self.members_of(&value), operand(text.trim()));
        let wanted = range.start..range.end.min(members.count());
        let member = |index: u32| match &members {
            Members::None => None,
            Members::Elements { element, size, .. } => {
                let element = value.part(index.wrapping_mul(*size), *element, self.scope);
                Some(self.describe(format!("[{index}]"), format!("{whole}[{index}]"), &element))
            }
            Members::Fields { record, sign, fields } => {
                let field = &fields[index as usize];
                let path = format!("{whole}{sign}{}", field.name);
                Some(self.describe(field.name.clone(), path, &record.field(field, self.scope)))
            }
            Members::Target(target) => Some(self.describe(format!("*{whole}"), format!("*{whole}"), target)),
        };
        let mut listed: Vec<Variable> = wanted.clone().take(MOST_MEMBERS as usize).filter_map(member).collect();
        if let more @ 1.. = wanted.len() - listed.len() {
            listed.push(Variable { name: "...".into(), value: format!("{more} more"), ..Variable::default() });
        }
        Ok(listed)
    }

    fn describe(&self, name: String, path: String, value: &Value) -> Variable {
        let members = self.members_of(value);
        let size = self.types.size(value.of_type).unwrap_or(0);
        Variable {
            name,
            path,
            value: self.show(value),
            type_name: self.types.name(value.of_type),
            address: value.address(),
            size: value.storage_size(size) as u32,
            members: members.count(),
            is_indexed: matches!(members, Members::Elements { .. }),
        }
    }

    fn members_of(&self, value: &Value) -> Members<'_> {
        match self.types.shape(value.of_type) {
            _ if self.wholly_missing(value).is_some() => Members::None,
            Shape::Array { element, length } => match (self.types.size(element), length) {
                (Some(size), Some(length)) => Members::Elements { element, size, length },
                _ => Members::None,
            },
            Shape::Record { fields, .. } => Members::Fields { record: value.clone(), sign: ".", fields },
            Shape::Pointer(target) => {
                let Ok(address @ 1..) = value.read_address(self.scope) else { return Members::None };
                let pointed_to = Value::new(target, Place::Memory(address));
                match self.types.shape(target) {
                    Shape::Void | Shape::Function => Members::None,
                    Shape::Record { fields, .. } => Members::Fields { record: pointed_to, sign: "->", fields },
                    _ => Members::Target(pointed_to),
                }
            }
            _ => Members::None,
        }
    }
}

/// An expression in the brackets that it needs before `.`, `->` or `[`.
fn operand(text: &str) -> String {
    let is_plain = text.replace("->", ".").chars().all(|it| is_name_character(it) || ".[]".contains(it));
    if is_plain { text.to_owned() } else { format!("({text})") }
}
