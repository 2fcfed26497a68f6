//! ARM instructions as text, in the very form that RISC OS 3.10 gives, which programs take apart.
//!
//! That form loses bits and does not assemble, so the assembler's own disassembler cannot serve.

use syracuse_kernel::layout::psr;
use syracuse_kernel::{Os, swi_name};

use super::coprocessor;
use super::line::{Line, PC, Word, register};

const OPERATIONS: [&str; 16] =
    ["AND", "EOR", "SUB", "RSB", "ADD", "ADC", "SBC", "RSC", "TST", "TEQ", "CMP", "CMN", "ORR", "MOV", "BIC", "MVN"];
const SHIFTS: [&str; 4] = ["LSL", "LSR", "ASR", "ROR"];
const BLOCK_MODES: [&str; 4] = ["DA", "IA", "DB", "IB"];
/// Larger constants are given in hexadecimal alone.
const LARGEST_IN_DECIMAL: u32 = 0x1FFF;

// Bits 25 to 27.
const REGISTER_OPERATION: u32 = 0;
const IMMEDIATE_OPERATION: u32 = 1;
const IMMEDIATE_TRANSFER: u32 = 2;
const REGISTER_TRANSFER: u32 = 3;
const BLOCK_TRANSFER: u32 = 4;
const BRANCH: u32 = 5;
const COPROCESSOR_TRANSFER: u32 = 6;

pub fn disassemble(os: &Os, bits: u32, address: u32) -> String {
    let word = Word { bits, address };
    let line = match word.field(25, 3) {
        REGISTER_OPERATION if word.has(4) && word.has(7) => multiply(word).or_else(|| swap(word)),
        REGISTER_OPERATION | IMMEDIATE_OPERATION => Some(operation(word)),
        REGISTER_TRANSFER if word.has(4) => None,
        IMMEDIATE_TRANSFER | REGISTER_TRANSFER => Some(transfer(word)),
        BLOCK_TRANSFER => Some(block_transfer(word)),
        BRANCH => Some(branch(word)),
        COPROCESSOR_TRANSFER => Some(coprocessor::transfer(word)),
        _ if word.has(24) => Some(Line::new("SWI", "", swi_name(os, word.field(0, 24)))),
        _ => coprocessor::operation(word),
    };
    line.map_or_else(|| "Undefined instruction".into(), |line| line.text(word))
}

fn multiply(word: Word) -> Option<Line> {
    const MASK: u32 = 0x0FC0_0090;
    const PATTERN: u32 = 0x0000_0090;
    if word.bits & MASK != PATTERN {
        return None;
    }
    let operands = format!("{},{},{}", word.register(16), word.register(0), word.register(8));
    let (stem, operands) = match word.has(21) {
        true => ("MLA", format!("{operands},{}", word.register(12))),
        false => ("MUL", operands),
    };
    let is_unsafe = [word.field(0, 4), PC].contains(&word.field(16, 4));
    Some(Line { warning: is_unsafe.then_some("Rd=Rm or Rd=R15"), ..Line::new(stem, word.letter(20, "S"), operands) })
}

fn swap(word: Word) -> Option<Line> {
    const MASK: u32 = 0x0F80_0F90;
    const PATTERN: u32 = 0x0100_0090;
    let operands = format!("{},{},[{}]", word.register(12), word.register(0), word.register(16));
    let line = Line { remark: Some("ARM3 or later".into()), ..Line::new("SWP", word.letter(22, "B"), operands) };
    (word.bits & MASK == PATTERN).then_some(line)
}

fn operation(word: Word) -> Line {
    let stem = OPERATIONS[word.field(21, 4) as usize];
    let (rd, rn) = (word.register(12), word.register(16));
    let constant = word.field(0, 8).rotate_right(word.field(8, 4) * 2);
    if word.has(25) && word.has_pc_as_base() && matches!(stem, "ADD" | "SUB") {
        let offset = if stem == "ADD" { constant } else { constant.wrapping_neg() };
        return Line::new("ADR", "", format!("{rd},&{:08X}", word.pc().wrapping_add(offset)));
    }
    let (operand, remark) = if word.has(25) { immediate(word, constant) } else { (shifted_register(word), None) };
    let line = match stem {
        "TST" | "TEQ" | "CMP" | "CMN" => {
            Line::new(stem, if word.field(12, 4) == PC { "P" } else { "" }, format!("{rn},{operand}"))
        }
        "MOV" | "MVN" => Line::new(stem, word.letter(20, "S"), format!("{rd},{operand}")),
        _ => Line::new(stem, word.letter(20, "S"), format!("{rd},{rn},{operand}")),
    };
    Line { remark, ..line }
}

/// The operand, and a remark that gives it in another form.
fn immediate(word: Word, value: u32) -> (String, Option<String>) {
    let rotation = word.field(8, 4) * 2;
    if rotation != 0 && value <= u8::MAX.into() {
        let byte = word.field(0, 8);
        let byte = if byte == 0 { "0".into() } else { format!("&{byte:02X}") };
        return (format!("#{byte},ROR #{rotation}"), None);
    }
    let operand = match value {
        ..10 => return (format!("#{value}"), None),
        10..0x100 => format!("#&{value:02X}"),
        0x100..0x1_0000 => format!("#&{value:04X}"),
        _ => format!("#&{value:08X}"),
    };
    let remark = match u8::try_from(value) {
        Ok(byte) if !byte.is_ascii_control() => Some(format!("=\"{}\"", char::from(byte))),
        _ => (value <= LARGEST_IN_DECIMAL).then(|| format!("={value}")),
    };
    (operand, remark)
}

fn shifted_register(word: Word) -> String {
    let rm = word.register(0);
    match (SHIFTS[word.field(5, 2) as usize], word.field(7, 5)) {
        (shift, _) if word.has(4) => format!("{rm},{shift} {}", word.register(8)),
        ("LSL", 0) => rm,
        ("ROR", 0) => format!("{rm},RRX"),
        (shift, 0) => format!("{rm},{shift} #32"),
        (shift, amount) => format!("{rm},{shift} #{amount}"),
    }
}

fn transfer(word: Word) -> Line {
    let offset = word.field(0, 12);
    let address = if word.has(25) {
        word.indexed("", &shifted_register(word))
    } else if word.has_pc_as_base() {
        word.relative_address(offset)
    } else {
        word.indexed("#", &offset.to_string())
    };
    let translated = if word.has(24) { "" } else { word.letter(21, "T") };
    let suffix = format!("{}{translated}", word.letter(22, "B"));
    Line::new(if word.has(20) { "LDR" } else { "STR" }, suffix, format!("{},{address}", word.register(12)))
}

fn block_transfer(word: Word) -> Line {
    let list = register_list(word.field(0, 16));
    let operands = format!("{}{},{{{list}}}{}", word.register(16), word.letter(21, "!"), word.letter(22, "^"));
    let stem = if word.has(20) { "LDM" } else { "STM" };
    let writes_back_to_user_bank = word.has(21) && word.has(22) && !word.has(PC);
    let line = Line::new(stem, BLOCK_MODES[word.field(23, 2) as usize], operands);
    Line { warning: writes_back_to_user_bank.then_some("! and ^"), ..line }
}

fn register_list(mut registers: u32) -> String {
    let mut parts = Vec::new();
    while registers != 0 {
        let first = registers.trailing_zeros();
        let run = (registers >> first).trailing_ones();
        let last = if run > 2 { first + run - 1 } else { first };
        parts.push(if last == first { register(first) } else { format!("{}-{}", register(first), register(last)) });
        registers &= u32::MAX << (last + 1);
    }
    parts.join(",")
}

fn branch(word: Word) -> Line {
    let target = word.pc().wrapping_add(word.field(0, 24) * 4) & psr::PC;
    Line::new(if word.has(24) { "BL" } else { "B" }, "", format!("&{target:08X}"))
}
