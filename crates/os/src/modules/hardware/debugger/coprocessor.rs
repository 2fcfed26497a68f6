//! The text of coprocessor instructions, with the floating-point unit's by their own names.

use super::line::{Line, PC, Word};

const FLOATING_POINT: u32 = 1;
const FLOATING_POINT_MULTIPLE: u32 = 2;
const ARM3: u32 = 15;

const DYADIC: [&str; 16] =
    ["ADF", "MUF", "SUF", "RSF", "DVF", "RDF", "POW", "RPW", "RMF", "FML", "FDV", "FRD", "POL", "F0D", "F0E", "F0F"];
const MONADIC: [&str; 16] =
    ["MVF", "MNF", "ABS", "RND", "SQT", "LOG", "LGN", "EXP", "SIN", "COS", "TAN", "ASN", "ACS", "ATN", "URD", "NRM"];
const REGISTER_TRANSFERS: [&str; 16] =
    ["FLT", "FIX", "WFS", "RFS", "WFC", "RFC", "FT6", "FT7", "FT8", "FT9", "FTA", "FTB", "FTC", "FTD", "FTE", "FTF"];
const COMPARISONS: [&str; 4] = ["CMF", "CNF", "CMFE", "CNFE"];
const CONSTANTS: [&str; 8] = ["0.0", "1.0", "2.0", "3.0", "4.0", "5.0", "0.5", "10.0"];
const LENGTHS: [&str; 4] = ["S", "D", "E", "P"];
const PRECISIONS: [&str; 4] = ["S", "D", "E", "?"];
const ROUNDINGS: [&str; 4] = ["", "P", "M", "Z"];
const ARM3_REGISTERS: [&str; 6] = ["ID", "Flush", "Control", "Cacheable", "Updateable", "Disruptive"];

pub fn transfer(word: Word) -> Line {
    let (coprocessor, words, is_load) = (word.field(8, 4), word.field(0, 8), word.has(20));
    let (length, fd) = (word.field(22, 1) * 2 + word.field(15, 1), word.field(12, 3));
    let indexed = word.indexed("#", &(words * 4).to_string());
    if coprocessor == FLOATING_POINT_MULTIPLE {
        let count = if length == 0 { 4 } else { length };
        let line = Line::new(if is_load { "LFM" } else { "SFM" }, "", format!("F{fd},{count},{indexed}"));
        let is_relative = word.has_pc_as_base() && word.has(24);
        return Line { remark: is_relative.then(|| word.relative_address(words * 4)), ..line };
    }
    // RISC OS 3.10 takes an offset from R15 to be in bytes here.
    let address = if word.has_pc_as_base() { word.relative_address(words) } else { indexed };
    if coprocessor == FLOATING_POINT {
        return Line::new(if is_load { "LDF" } else { "STF" }, LENGTHS[length as usize], format!("F{fd},{address}"));
    }
    let operands = format!("CP{coprocessor},C{},{address}", word.field(12, 4));
    Line::new(if is_load { "LDC" } else { "STC" }, word.letter(22, "L"), operands)
}

/// An operation within the coprocessor, or a transfer between it and one of the ARM's registers.
pub fn operation(word: Word) -> Option<Line> {
    match (word.field(8, 4), word.has(4)) {
        (FLOATING_POINT, false) => Some(floating_point_operation(word)),
        (FLOATING_POINT, true) => Some(floating_point_register(word)),
        (FLOATING_POINT_MULTIPLE, _) => None,
        (coprocessor, _) => Some(general_operation(word, coprocessor)),
    }
}

fn general_operation(word: Word, coprocessor: u32) -> Line {
    let (opcode, crn, information) = (word.field(20, 4), word.field(16, 4), word.field(5, 3));
    let information = if information == 0 { String::new() } else { format!(",{information}") };
    let rest = format!("C{crn},C{}{information}", word.field(0, 4));
    if !word.has(4) {
        return Line::new("CDP", "", format!("CP{coprocessor},{opcode},C{},{rest}", word.field(12, 4)));
    }
    // RISC OS 3.10 shows twice the opcode.
    let operands = format!("CP{coprocessor},{},{},{rest}", opcode & !1, word.register(12));
    let remark = format!("ARM3 {}", ARM3_REGISTERS.get(crn as usize).unwrap_or(&"- Bad reg"));
    let line = Line::new(if word.has(20) { "MRC" } else { "MCR" }, "", operands);
    Line { remark: (coprocessor == ARM3).then_some(remark), ..line }
}

fn last_operand(word: Word) -> String {
    let number = word.field(0, 3);
    if word.has(3) { format!("#{}", CONSTANTS[number as usize]) } else { format!("F{number}") }
}

fn precision_and_rounding(word: Word) -> String {
    let precision = PRECISIONS[(word.field(19, 1) * 2 + word.field(7, 1)) as usize];
    format!("{precision}{}", ROUNDINGS[word.field(5, 2) as usize])
}

fn floating_point_operation(word: Word) -> Line {
    let (opcode, fd, operand) = (word.field(20, 4) as usize, word.field(12, 3), last_operand(word));
    let suffix = precision_and_rounding(word);
    match word.has(15) {
        true => Line::new(MONADIC[opcode], suffix, format!("F{fd},{operand}")),
        false => Line::new(DYADIC[opcode], suffix, format!("F{fd},F{},{operand}", word.field(16, 3))),
    }
}

fn floating_point_register(word: Word) -> Line {
    let (rd, operand) = (word.register(12), last_operand(word));
    if word.field(12, 4) == PC && word.has(20) && word.has(23) && !word.has(19) {
        return Line::new(COMPARISONS[word.field(21, 2) as usize], "", format!("F{},{operand}", word.field(16, 3)));
    }
    let stem = REGISTER_TRANSFERS[word.field(20, 4) as usize];
    let operands = if matches!(stem, "FLT" | "FIX") { format!("{rd},{operand}") } else { rd };
    Line::new(stem, precision_and_rounding(word), operands)
}
