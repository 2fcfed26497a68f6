//! The variables of C and BASIC.

use super::item::{Item, Radix, Setter};
use crate::adapter::context::Context;
use crate::adapter::state::Container;
use crate::source::Language;
use crate::variable::Variable;

/// Whether a frame is in C or BASIC.
pub(super) fn is_high_level(context: &Context, frame: usize) -> bool {
    let (debugger, machine) = (context.debugger(), context.machine());
    debugger.frames(machine).get(frame).is_some_and(|frame| frame.language != Language::Machine)
}

pub(super) fn items(variables: Vec<Variable>, frame: usize, radix: Radix) -> Vec<Item> {
    variables.into_iter().map(|variable| item(variable, frame, radix)).collect()
}

pub(super) fn item(mut variable: Variable, frame: usize, radix: Radix) -> Item {
    if radix == Radix::Hexadecimal
        && let Some(shown) = in_hexadecimal(&variable)
    {
        variable.value = shown;
    }
    let inside = (variable.members > 0).then(|| Container::Members { frame, path: variable.path.clone() });
    Item { variable, inside, points_at: None, setter: Some(Setter::Language { frame }) }
}

/// For an integer, which may be followed by the character that it stands for.
fn in_hexadecimal(Variable { value, type_name, size, .. }: &Variable) -> Option<String> {
    let number = value.split(' ').next()?;
    let integer: i128 = number.parse().ok()?;
    let is_real = ["float", "double", "real"].iter().any(|name| type_name.split(' ').any(|word| word == *name));
    let bits = 8 * if (1..=8).contains(size) { *size } else { 4 };
    // BASIC's own name for the type; C has none such.
    let prefix = if type_name == "integer" { "&" } else { "0x" };
    (!is_real).then(|| format!("{prefix}{:X}{}", integer & ((1 << bits) - 1), &value[number.len()..]))
}
