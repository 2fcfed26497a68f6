//! The processor's registers as variables.

use syracuse_arm::psr::PC as PC_MASK;
use syracuse_machine::Machine;
use syracuse_timeline::Register;

use super::item::{Item, Radix, Setter};
use crate::adapter::context::Context;
use crate::adapter::state::Container;
use crate::error::{Error, Result, refuse};
use crate::inspect::{call_frames, describe_psr};
use crate::syntax::is_name_character;

/// From the top bit of R15 down.
const FLAGS: [&str; 6] = ["N", "Z", "C", "V", "I", "F"];
const MODE_BITS: u32 = 3;

/// Its value is also offered as an address, so that the memory that it points at can be opened.
fn item(name: &str, value: u32, setter: Option<Register>, radix: Radix) -> Item {
    let mut item = Item::plain(name, radix.show(value, 4));
    item.variable.path = name.to_owned();
    item.points_at = Some(value & (PC_MASK | MODE_BITS));
    item.setter = setter.map(Setter::Register);
    item
}

fn live(machine: &Machine, name: &str, register: Register, radix: Radix) -> Item {
    item(name, register.read(machine.cpu()), Some(register), radix)
}

/// R0 to R14 and PC of a routine that is waiting for a call to return, where they are known.
fn saved(context: &Context, frame: usize) -> Option<[Option<u32>; 16]> {
    if frame == 0 || context.debugger().is_in_basic(context.machine()) {
        return None;
    }
    let frame = call_frames(context.machine(), context.symbols()).into_iter().nth(frame)?;
    let mut registers = frame.registers;
    registers[15] = Some(frame.pc);
    Some(registers)
}

fn name_of(number: usize) -> String {
    if number == 15 { "pc".to_owned() } else { format!("r{number}") }
}

pub(super) fn of_frame(context: &Context, frame: usize, radix: Radix) -> Vec<Item> {
    if let Some(saved) = saved(context, frame) {
        return (0..16).filter_map(|number| Some(item(&name_of(number), saved[number]?, None, radix))).collect();
    }
    let machine = context.machine();
    let register = |number: u8| if number == 15 { Register::Pc } else { Register::Current(number) };
    let mut items: Vec<_> =
        (0..16).map(|number| live(machine, &name_of(number.into()), register(number), radix)).collect();
    items.push(Item { inside: Some(Container::Flags), ..Item::plain("flags", describe_psr(machine.cpu().psr())) });
    for (mode, name) in (0..).zip(Register::MODES) {
        let summary = format!("r{} to r14", first_banked(mode));
        items.push(Item { inside: Some(Container::Banked { mode }), ..Item::plain(name, summary) });
    }
    items
}

/// FIQ mode has its own from R8, which so has two banks.
fn first_banked(mode: u8) -> u8 {
    if mode < 2 { 8 } else { 13 }
}

pub(super) fn banked(machine: &Machine, mode: u8, radix: Radix) -> Vec<Item> {
    let name = |number| format!("r{number}_{}", Register::MODES[usize::from(mode)]);
    (first_banked(mode)..15)
        .map(|number| live(machine, &name(number), Register::Banked { mode, number }, radix))
        .collect()
}

pub(super) fn flags(machine: &Machine) -> Vec<Item> {
    let psr = machine.cpu().psr();
    let flag = |(name, bit): (&str, u32)| Item {
        setter: Some(Setter::Flag { bit }),
        ..Item::plain(name, (psr >> bit & 1).to_string())
    };
    let mode = Item { setter: Some(Setter::Mode), ..Item::plain("mode", Register::MODES[(psr & MODE_BITS) as usize]) };
    FLAGS.into_iter().zip((0..32).rev()).map(flag).chain([mode]).collect()
}

/// What a caller's register will hold when it goes on.
fn saved_value(saved: &[Option<u32>; 16], register: Register, name: &str) -> Result<u32> {
    let value = match register {
        Register::Current(number) => saved[usize::from(number)],
        Register::Pc => saved[15],
        Register::Banked { .. } | Register::Psr | Register::R15 => None,
    };
    value.ok_or_else(|| Error::refused(format_args!("{name} is known only in the innermost frame")))
}

/// The register that the text names, if it does, as the frame has it.
pub(super) fn named(context: &Context, frame: usize, text: &str, radix: Radix) -> Option<Result<Item>> {
    let register = Register::named(text)?;
    Some(match saved(context, frame) {
        Some(saved) => saved_value(&saved, register, text).map(|value| item(text, value, None, radix)),
        None => Ok(live(context.machine(), text, register, radix)),
    })
}

/// An expression with a caller's registers replaced by their values, since the debugger would read the processor's.
pub(super) fn filled_in(context: &Context, frame: usize, text: &str) -> Result<String> {
    let Some(saved) = saved(context, frame) else { return Ok(text.to_owned()) };
    let fill_in = |piece: &str| {
        let name = piece.trim_end_matches(|character| !is_name_character(character));
        let Some(register) = Register::named(name) else { return Ok(piece.to_owned()) };
        // The mask makes it unsigned, as a register is.
        Ok(format!("(0xFFFFFFFF & {}){}", saved_value(&saved, register, name)?, &piece[name.len()..]))
    };
    text.split_inclusive(|character| !is_name_character(character)).map(fill_in).collect()
}

pub(super) fn set(context: &mut Context, register: Register, value: &str) -> Result<()> {
    let value = context.debugger().evaluate(context.machine(), value)?;
    if register == Register::Pc && value & !PC_MASK != 0 {
        refuse!("no instruction can be at &{value:X}: give a multiple of 4 below &4000000");
    }
    context.target.debugger_and_timeline().1.set_register(register, value);
    Ok(())
}

fn set_psr_bits(context: &mut Context, mask: u32, bits: u32) {
    let psr = context.machine().cpu().psr() & !mask | bits;
    context.target.debugger_and_timeline().1.set_register(Register::Psr, psr);
}

pub(super) fn set_flag(context: &mut Context, bit: u32, value: &str) -> Result<()> {
    let value @ (0 | 1) = context.debugger().evaluate(context.machine(), value)? else { refuse!("a flag is 0 or 1") };
    set_psr_bits(context, 1 << bit, value << bit);
    Ok(())
}

pub(super) fn set_mode(context: &mut Context, mode: u32) {
    set_psr_bits(context, MODE_BITS, mode);
}
