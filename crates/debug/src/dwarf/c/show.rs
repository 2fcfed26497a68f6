//! A value on one line, as C would write it.

use super::evaluate::Evaluator;
use super::literals::quoted;
use super::value::Value;
use crate::dwarf::frame::{Missing, Place};
use crate::dwarf::model::{Shape, Style, Type};

/// Once a line is this long, the rest of each array and struct is left out.
const LONG_LINE: usize = 300;
const LONGEST_TEXT: u32 = 200;
const DEEPEST: usize = 16;

impl Evaluator<'_> {
    pub(super) fn show(&self, value: &Value) -> String {
        let mut line = String::new();
        self.write(value, 0, &mut line);
        line
    }

    fn write(&self, value: &Value, depth: usize, line: &mut String) {
        let text = match self.types.shape(value.of_type) {
            _ if let Some(missing) = self.wholly_missing(value) => Err(missing),
            Shape::Integer { size, is_signed, style } => {
                value.read_integer(size, is_signed, self.scope).map(|integer| integer_text(integer, style))
            }
            Shape::Float { size: 4 } => value.read_float(4, self.scope).map(|float| format!("{:?}", float as f32)),
            Shape::Float { size } => value.read_float(size, self.scope).map(|float| format!("{float:?}")),
            Shape::Pointer(target) => value.read_address(self.scope).map(|address| self.pointer_text(address, target)),
            Shape::Function => Ok(self.pointer_text(value.address().unwrap_or(0), value.of_type)),
            Shape::Array { element, length: Some(length) } if self.is_character(element) => {
                self.array_text(value, length)
            }
            Shape::Array { element, length } => match (length, self.types.size(element), value.address()) {
                (Some(length), Some(size), _) => {
                    let element = |index: u32| (None, value.part(index.wrapping_mul(size), element, self.scope));
                    return self.write_list((0..length).map(element), depth, line);
                }
                // With no length, it is as good as a pointer.
                (.., Some(address)) => Ok(self.pointer_text(address, element)),
                _ => Err(Missing::OptimisedOut),
            },
            Shape::Record { size: Some(_), fields } => {
                let fields = fields.iter().map(|field| (Some(&field.name[..]), value.field(field, self.scope)));
                return self.write_list(fields, depth, line);
            }
            Shape::Record { size: None, .. } => Ok("<incomplete type>".into()),
            Shape::Void | Shape::Unknown { .. } => Ok("<a type that cannot be shown>".into()),
        };
        *line += &text.unwrap_or_else(|missing| missing.to_string());
    }

    /// So that a struct says so once, and not for each of its fields.
    pub(super) fn wholly_missing(&self, value: &Value) -> Option<Missing> {
        match value.place {
            Place::Missing(missing) => Some(missing),
            Place::Memory(_) => value.bytes(1, self.scope).err(),
            _ => None,
        }
    }

    fn write_list<'n>(&self, items: impl Iterator<Item = (Option<&'n str>, Value)>, depth: usize, line: &mut String) {
        line.push('{');
        for (index, (name, item)) in items.enumerate() {
            if index > 0 {
                *line += ", ";
            }
            if line.len() >= LONG_LINE || depth == DEEPEST {
                *line += "...";
                break;
            }
            line.extend(name.map(|name| format!("{name} = ")));
            self.write(&item, depth + 1, line);
        }
        line.push('}');
    }

    fn is_character(&self, of: Type) -> bool {
        matches!(self.types.shape(of), Shape::Integer { size: 1, style: Style::Character, .. })
    }

    /// An array of `char`, without the zeros at its end.
    fn array_text(&self, array: &Value, length: u32) -> Result<String, Missing> {
        let bytes = array.bytes(length.min(LONGEST_TEXT) as usize, self.scope)?;
        let used = bytes.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
        let is_cut = length > LONGEST_TEXT && used == bytes.len();
        Ok(quoted(&bytes[..used], '"') + if is_cut { "..." } else { "" })
    }

    fn pointer_text(&self, address: u32, target: Type) -> String {
        let function = self.program.function_at(address).filter(|function| function.entry == address);
        match (self.types.shape(target), function) {
            _ if address == 0 => "NULL".into(),
            _ if self.is_character(target) => format!("{address:#x} {}", self.text_at(address)),
            (Shape::Function, Some(function)) => format!("{address:#x} <{}>", function.name),
            _ => format!("{address:#x}"),
        }
    }

    fn text_at(&self, start: u32) -> String {
        let mut bytes = Vec::new();
        for address in (0..LONGEST_TEXT).map(|offset| start.wrapping_add(offset)) {
            let mut byte = [0];
            match (self.scope.machine.peek_bytes(address, &mut byte), byte) {
                (true, [0]) => return quoted(&bytes, '"'),
                (true, [byte]) => bytes.push(byte),
                (false, _) if bytes.is_empty() => return Missing::Unreadable(address).to_string(),
                (false, _) => break,
            }
        }
        quoted(&bytes, '"') + "..."
    }
}

fn integer_text(integer: i128, style: &Style) -> String {
    match style {
        Style::Character => format!("{integer} {}", quoted(&[integer as u8], '\'')),
        Style::Boolean if integer == 0 || integer == 1 => (integer == 1).to_string(),
        Style::Enum(constants) => match constants.iter().find(|(_, value)| *value == integer as i64) {
            Some((name, _)) => name.clone(),
            None => integer.to_string(),
        },
        _ => integer.to_string(),
    }
}
