//! A SWI's registers as text. Each item has a space before it.

use std::fmt::Write;

use syracuse_arm::psr::C;
use syracuse_machine::Machine;
use syracuse_riscos::{charset, swi};

use super::calls::Call;
use super::guest_text::{GuestError, LONGEST, quoted, string_at, text_at};
use super::signatures::{reason_name, signature};

/// Calls take 0 or -1 for "no string", and page zero is mapped.
const LOWEST_STRING: u32 = 0x100;

pub(super) fn describe_arguments(call: &Call, machine: &Machine) -> String {
    let zero_ended = |address| text_at(machine, address, LONGEST, |byte| byte == 0).unwrap_or_default();
    match call.swi() {
        swi::OS_WriteS => return format!(" {}", quoted(&charset::text(&zero_ended(call.site + 4)))),
        swi::OS_GenerateError => return format!(" {}", GuestError::at(machine, call.registers[0])),
        _ => {}
    }
    let (letters, _) = signature(call.swi(), call.registers[0]);
    let mut text = String::new();
    for (index, letter) in letters.chars().enumerate().filter(|(_, letter)| *letter != '-') {
        _ = write!(text, " r{index}={}", describe(letter, &call.registers[index..], call.swi(), machine));
    }
    text
}

/// The registers that it is known to return, and any others that it has changed.
pub(super) fn describe_results(call: &Call, machine: &Machine) -> String {
    let (_, letters) = signature(call.swi(), call.registers[0]);
    let registers: [u32; 10] = std::array::from_fn(|index| machine.cpu().reg(index));
    let mut text = String::new();
    for index in 0..registers.len() {
        let has_changed = registers[index] != call.registers[index];
        let letter = letters.chars().nth(index).filter(char::is_ascii_lowercase).or(has_changed.then_some('x'));
        if let Some(letter) = letter {
            _ = write!(text, " r{index}={}", describe(letter, &registers[index..], call.swi(), machine));
        }
    }
    if letters.ends_with('C') && machine.cpu().psr() & C != 0 {
        text.push_str(" carry");
    }
    text
}

/// The first of `registers`, as a signature's letter says.
fn describe(letter: char, registers: &[u32], swi: u32, machine: &Machine) -> String {
    let value = registers[0];
    let bytes_as_text = |bytes: Vec<u8>| charset::text(&bytes);
    let text = match letter {
        'd' => return value.cast_signed().to_string(),
        'r' => return reason_name(swi, value).map_or(value.to_string(), |name| format!("{value} ({name})")),
        'c' => Some(charset::text(&[value as u8])),
        _ if value < LOWEST_STRING => None,
        's' => string_at(machine, value),
        'z' => text_at(machine, value, LONGEST, |byte| byte == 0).map(bytes_as_text),
        'n' => text_at(machine, value, LONGEST.min(registers[1] as usize), |_| false).map(bytes_as_text),
        _ => None,
    };
    text.map_or_else(|| format!("&{value:X}"), |text| quoted(&text))
}
