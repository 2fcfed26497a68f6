//! An assembler program's labelled data, and the debugger's own expressions.

use std::ops::Range;

use syracuse_machine::Machine;

use super::item::{Item, Radix, Setter};
use crate::adapter::context::Context;
use crate::adapter::state::Container;
use crate::error::{Result, refuse};
use crate::inspect::read_bytes;
use crate::symbols::Datum;

/// How much of an array is shown before it is opened.
const CELLS_IN_SUMMARY: u32 = 8;
const CHARACTERS_IN_SUMMARY: u32 = 80;
const UNMAPPED: &str = "(not mapped)";

pub(super) fn labels(context: &Context, radix: Radix) -> Vec<Item> {
    context.symbols().data().iter().map(|datum| label(context.machine(), datum, radix)).collect()
}

/// The data with this label, if there is any.
pub(super) fn named(context: &Context, text: &str, radix: Radix) -> Option<Item> {
    context.symbols().data().iter().find(|datum| datum.name == text).map(|datum| label(context.machine(), datum, radix))
}

fn type_name(width: u32) -> &'static str {
    match width {
        1 => "byte",
        2 => "half-word",
        _ => "word",
    }
}

fn read(machine: &Machine, address: u32, width: u32) -> Option<u32> {
    let bytes = read_bytes(machine, address, width as usize).ok()?;
    Some(bytes.iter().rfold(0, |value, byte| value << 8 | u32::from(*byte)))
}

fn cell(machine: &Machine, name: String, address: u32, width: u32, radix: Radix) -> Item {
    let value = read(machine, address, width).map_or(UNMAPPED.to_owned(), |value| radix.show(value, width));
    let mut item = Item { setter: Some(Setter::Memory { address, width }), ..Item::plain(name, value) };
    item.variable.type_name = type_name(width).to_owned();
    item.variable.address = Some(address);
    item.variable.size = width;
    item.variable.path = match width {
        1 => format!("byte(&{address:X})"),
        2 => format!("[&{address:X}] & &FFFF"),
        _ => format!("[&{address:X}]"),
    };
    item
}

pub(super) fn cells(machine: &Machine, start: u32, width: u32, range: Range<u32>, radix: Radix) -> Vec<Item> {
    range.map(|index| cell(machine, format!("[{index}]"), start.wrapping_add(index * width), width, radix)).collect()
}

fn label(machine: &Machine, datum: &Datum, radix: Radix) -> Item {
    let address = datum.address;
    let width = if datum.size < datum.width { 1 } else { datum.width };
    let count = datum.size / width;
    let mut item = cell(machine, datum.name.clone(), address, width, radix);
    item.variable.path = datum.name.clone();
    if count > 1 {
        item.variable.value = text(machine, datum).unwrap_or_else(|| summary(machine, address, count, width, radix));
        item.variable.type_name = format!("{}[{count}]", type_name(width));
        item.variable.size = datum.size;
        item.variable.members = count;
        item.variable.is_indexed = true;
        item.inside = Some(Container::Cells { address, count, width });
        item.setter = None;
    }
    item
}

/// Bytes that start with a string, in quotes.
fn text(machine: &Machine, datum: &Datum) -> Option<String> {
    let bytes = read_bytes(machine, datum.address, datum.size.min(CHARACTERS_IN_SUMMARY) as usize).ok()?;
    let text: String = bytes.iter().take_while(|byte| (b' '..=b'~').contains(*byte)).copied().map(char::from).collect();
    let is_ended = bytes.get(text.len()).is_none_or(|byte| b"\0\n\r".contains(byte));
    (datum.width == 1 && text.len() > 1 && is_ended).then(|| format!("\"{text}\""))
}

fn summary(machine: &Machine, address: u32, count: u32, width: u32, radix: Radix) -> String {
    let radix = if radix == Radix::Usual { Radix::Decimal } else { radix };
    let shown = cells(machine, address, width, 0..count.min(CELLS_IN_SUMMARY), radix);
    let values: Vec<_> = shown.into_iter().map(|cell| cell.variable.value).collect();
    format!("{{{}{}}}", values.join(", "), if count > CELLS_IN_SUMMARY { ", ..." } else { "" })
}

/// One that is all in square brackets is a word of memory, which can be set and watched.
pub(super) fn expression(context: &Context, text: &str, radix: Radix) -> Result<Item> {
    let evaluate = |text| context.debugger().evaluate(context.machine(), text);
    let value = evaluate(text)?;
    let inner = |start: &str, end: char| evaluate(text.strip_prefix(start)?.strip_suffix(end)?).ok();
    let in_memory = inner("[", ']').map(|address| (address, 4)).or(inner("byte(", ')').map(|address| (address, 1)));
    Ok(match in_memory {
        Some((address, width)) => cell(context.machine(), text.to_owned(), address, width, radix),
        None => Item { points_at: Some(value), ..Item::plain(text, radix.show(value, 4)) },
    })
}

pub(super) fn set(context: &mut Context, address: u32, width: u32, text: &str) -> Result<()> {
    let value = context.debugger().evaluate(context.machine(), text)?;
    let bits = 8 * width;
    if !(-1 << (bits - 1)..1 << bits).contains(&i64::from(value.cast_signed())) {
        refuse!("{text} does not fit in a {}", type_name(width));
    }
    let (debugger, timeline) = context.target.debugger_and_timeline();
    debugger.poke(timeline, address, value.to_le_bytes()[..width as usize].to_vec())
}
