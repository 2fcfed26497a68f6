//! Spellings that the grammar reads one way and people often mean another, since `&` is both AND and hexadecimal.
//!
//! A message comes only where the grammar's reading is unlikely to be meant, and gives both spellings.

use super::Expression;
use super::operators::Binary;
use crate::error::{Result, refuse};

/// The right-hand side of an operator.
pub(super) struct RightSide<'a> {
    pub expression: &'a Expression,
    /// As written, from just after the operator.
    pub text: &'a str,
    /// The name or number that `text` starts with, which is empty if anything else comes first.
    pub first_word: &'a str,
    /// It has no names in it, and reads no memory.
    pub is_literal: bool,
}

/// A word's values as decimal and as hexadecimal, if it has both.
fn both_readings(word: &str) -> Option<(u32, u32)> {
    Some((word.parse().ok()?, u32::from_str_radix(word, 16).ok()?))
}

/// `008000` has come from a column of addresses.
pub(super) fn check_number(word: &str) -> Result<()> {
    match both_readings(word) {
        Some((decimal, hex)) if word.starts_with('0') && decimal != hex => {
            refuse!("'{word}' could be read two ways: write &{hex:X} for hexadecimal, or {decimal} for decimal")
        }
        _ => Ok(()),
    }
}

/// A warning about an operation, which keeps the meaning that it has in C.
pub(super) fn doubt(whole: &str, operator: Binary, right: &RightSide) -> Option<String> {
    match operator {
        Binary::And => doubt_logical_and(whole, right),
        Binary::BitAnd => doubt_decimal_mask(whole, right),
        _ => None,
    }
}

/// In `r7&&1000` a logical AND with a constant would be pointless. In `r7&&1000<r6` it is not.
fn doubt_logical_and(whole: &str, right: &RightSide) -> Option<String> {
    let word = right.first_word;
    // A mask of one digit needs no second &.
    if u32::from_str_radix(word, 16).is_err() || word.len() == 1 {
        return None;
    }
    let is_lone_symbol = word == right.text.trim_end() && right.expression.is_constant();
    let sets_more_bits = matches!(right.expression, Expression::Binary(Binary::BitOr | Binary::BitXor, _))
        && right.text[word.len()..].trim_start().starts_with(['|', '^']);
    let operand = right.text.trim_end();
    (right.is_literal || is_lone_symbol || sets_more_bits)
        .then(|| format!("in '{whole}': '&&{word}' is a logical AND, like &&({operand}); write &0x{word} to mask"))
}

/// `r0&80` looks like a mask only as hexadecimal. `r0&15` and `r0&12` do as decimal.
fn doubt_decimal_mask(whole: &str, right: &RightSide) -> Option<String> {
    let is_run_of_bits =
        |mask: u32| mask != 0 && mask.leading_zeros() + mask.count_ones() + mask.trailing_zeros() == 32;
    let word = right.first_word;
    let (decimal, hex) = both_readings(word)?;
    (is_run_of_bits(hex) && !is_run_of_bits(decimal))
        .then(|| format!("in '{whole}': '&{word}' is a decimal mask, like &({word}); write &0x{word} for hexadecimal"))
}
