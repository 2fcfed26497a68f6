//! The ARM2's instructions. The operand that is on top throughout is the word so far.

use syracuse_asm::encoding::{self, Form, Mnemonic};
use syracuse_riscos::basic::token;

use super::operands::{self, register_at};
use super::output;
use crate::cost;
use crate::expressions::{Compiler, expression, integer};
use crate::fault::{self, Result};
use crate::statements::io::system;

const MOVES: [&str; 2] = ["MOV", "MVN"];
const TESTS: [&str; 4] = ["CMN", "CMP", "TEQ", "TST"];
const SUMS: [&str; 10] = ["ADC", "ADD", "AND", "BIC", "EOR", "ORR", "RSB", "RSC", "SBC", "SUB"];
const MULTIPLIES: [&str; 2] = ["MLA", "MUL"];
const TRANSFERS: [&str; 2] = ["LDR", "STR"];
const BLOCK_TRANSFERS: [&str; 2] = ["LDM", "STM"];
const OTHERS: [&str; 2] = ["ADR", "SWI"];

/// The tokeniser finds keywords in some instructions' names.
const TOKENISED: [(&[u8], &str, &str); 5] = [
    (&[token::AND], "AND", ""),
    (&[token::EOR], "EOR", ""),
    (&[token::OR, b'R'], "ORR", ""),
    (&[token::OR, b'r'], "ORR", ""),
    (&[token::MOVE, b'Q'], "MOV", "EQ"),
];

/// The next letters in capitals, without passing them.
fn letters(c: &Compiler, skip: usize, count: usize) -> String {
    (skip..skip + count).map(|distance| char::from(c.ahead(distance).to_ascii_uppercase())).collect()
}

fn is_condition(letters: &str) -> bool {
    encoding::condition(letters).is_some()
}

fn take_condition(c: &mut Compiler) -> String {
    let condition = Some(letters(c, 0, 2)).filter(|letters| is_condition(letters)).unwrap_or_default();
    c.at += condition.len();
    condition
}

/// Nothing need come between a name and its operands, so it is read a part at a time.
fn stem_and_condition(c: &mut Compiler) -> Result<(String, String)> {
    if let Some((_, stem, condition)) = TOKENISED.into_iter().find(|(bytes, ..)| c.eat_adjoining(bytes)) {
        return Ok((stem.into(), if condition.is_empty() { take_condition(c) } else { condition.into() }));
    }
    let three = letters(c, 0, 3);
    let known = [&MOVES[..], &TESTS, &SUMS, &MULTIPLIES, &TRANSFERS, &BLOCK_TRANSFERS, &OTHERS].concat();
    let stem = if known.contains(&three.as_str()) {
        three
    } else if three.starts_with("BL") && (is_condition(&letters(c, 2, 2)) || !is_condition(&letters(c, 1, 2))) {
        "BL".into()
    } else if three.starts_with('B') {
        "B".into()
    } else {
        return Err(fault::NO_SUCH_MNEMONIC);
    };
    c.at += stem.len();
    Ok((stem, take_condition(c)))
}

fn take_suffix(c: &mut Compiler, stem: &str) -> String {
    let choices: &[&str] = match stem {
        _ if BLOCK_TRANSFERS.contains(&stem) => &["IA", "IB", "DA", "DB", "FD", "FA", "ED", "EA"],
        _ if TRANSFERS.contains(&stem) => &["BT", "B", "T"],
        _ if TESTS.contains(&stem) => &["S", "P"],
        _ if MOVES.contains(&stem) || SUMS.contains(&stem) || MULTIPLIES.contains(&stem) => &["S"],
        _ => &[],
    };
    let suffix = choices.iter().find(|suffix| letters(c, 0, suffix.len()) == **suffix).unwrap_or(&"");
    c.at += suffix.len();
    (*suffix).into()
}

pub fn instruction(c: &mut Compiler) -> Result {
    c.charge(cost::INSTRUCTION);
    let (stem, condition) = stem_and_condition(c)?;
    let suffix = take_suffix(c, &stem);
    let Mnemonic { form, bits } = Mnemonic::of(&stem, &condition, &suffix).ok_or(fault::SYNTAX)?;
    c.run(output::align);
    c.push(bits);
    match form {
        Form::Alu => data_processing(c, &stem)?,
        Form::Multiply => multiply(c, stem == "MLA")?,
        Form::Transfer => {
            register_and_comma(c, 12)?;
            operands::address(c)?;
        }
        Form::Block => {
            register_at(c, 16)?;
            operands::flag(c, b'!', encoding::WRITE_BACK);
            c.comma()?;
            operands::register_list(c)?;
        }
        Form::Adr => {
            register_and_comma(c, 12)?;
            integer(c)?;
            c.run(operands::relative_immediate);
        }
        Form::Branch => {
            integer(c)?;
            c.run(|basic| operands::pop_distance(basic).map(|distance| basic.push(distance.wrapping_add(3) >> 2)));
            operands::low_24_bits(c);
        }
        _ => {
            expression(c)?;
            system::swi_number(c);
            operands::low_24_bits(c);
        }
    }
    output::number(c, 4);
    Ok(())
}

fn register_and_comma(c: &mut Compiler, bit: u32) -> Result {
    register_at(c, bit)?;
    c.comma()
}

fn data_processing(c: &mut Compiler, stem: &str) -> Result {
    if !TESTS.contains(&stem) {
        register_and_comma(c, 12)?;
    }
    if !MOVES.contains(&stem) {
        register_and_comma(c, 16)?;
    }
    operands::second_operand(c)
}

fn multiply(c: &mut Compiler, accumulates: bool) -> Result {
    register_and_comma(c, 16)?;
    register_and_comma(c, 0)?;
    c.run(|basic| {
        let word = basic.pop_word()?;
        basic.push(word);
        if word >> 16 & 15 == word & 15 { Err(fault::DUPLICATE_REGISTER) } else { Ok(()) }
    });
    register_at(c, 8)?;
    if accumulates {
        c.comma()?;
        register_at(c, 12)?;
    }
    Ok(())
}
