//! An instruction's name: the bits that it gives, and the form of the operands that follow.

use crate::names::{self, ALWAYS, index_of};

pub const PC: u32 = 15;
pub const IMMEDIATE: u32 = 1 << 25;
pub const PRE: u32 = 1 << 24;
pub const UP: u32 = 1 << 23;
pub(crate) const BYTE: u32 = 1 << 22;
pub const WRITE_BACK: u32 = 1 << 21;
pub(crate) const LOAD: u32 = 1 << 20;
const SET_FLAGS: u32 = 1 << 20;
/// The FPA answers as coprocessor 1, and as 2 for LFM and SFM.
const FPA: u32 = 1 << 8;

/// How an instruction's operands are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Alu,
    Adr,
    AdrLong,
    Multiply,
    Swap,
    Transfer,
    Block,
    Stack,
    Branch,
    Swi,
    Bare,
    CoprocessorOperation,
    CoprocessorRegister,
    CoprocessorTransfer,
    FpaDyadic,
    FpaMonadic,
    FpaCompare,
    FpaFloat,
    FpaFix,
    FpaStatus,
    FpaTransfer,
    FpaMultiple,
    FpaStack,
}

/// All that an instruction's name says.
#[derive(Clone, Copy)]
pub struct Mnemonic {
    pub form: Form,
    pub bits: u32,
}

impl Mnemonic {
    /// The parts are in capitals, and the last two may be empty.
    pub fn of(stem: &str, condition: &str, suffix: &str) -> Option<Self> {
        let condition = if condition.is_empty() { ALWAYS } else { names::condition(condition)? };
        unconditional(stem, suffix).map(|(form, bits)| Self { form, bits: bits | condition << 28 })
    }

    /// `name` is in capitals. Its condition may come before its suffix, as Acorn wrote it, or after.
    pub fn parse(name: &str) -> Option<Self> {
        [3, 4, 2, 1].into_iter().find_map(|length| {
            let (stem, rest) = name.split_at_checked(length)?;
            let before = || rest.split_at_checked(2).and_then(|(condition, suffix)| Self::of(stem, condition, suffix));
            let after = || {
                let (suffix, condition) = rest.split_at_checked(rest.len().checked_sub(2)?)?;
                Self::of(stem, condition, suffix)
            };
            Self::of(stem, "", rest).or_else(before).or_else(after)
        })
    }
}

fn unconditional(stem: &str, suffix: &str) -> Option<(Form, u32)> {
    let optional = |letter: &str, bits: u32| index_of(&["", letter], suffix).map(|index| index * bits);
    let load = if stem.starts_with('L') { LOAD } else { 0 };
    Some(match (stem, suffix) {
        ("B", "") => (Form::Branch, 0x0A00_0000),
        ("BL", "") => (Form::Branch, 0x0B00_0000),
        ("SWI" | "SVC", "") => (Form::Swi, 0x0F00_0000),
        ("NOP", "") => (Form::Bare, 0x01A0_0000),
        ("ADR", "") => (Form::Adr, 0),
        ("ADR", "L") => (Form::AdrLong, 0),
        ("PUSH", "") => (Form::Stack, 0x092D_0000),
        ("POP", "") => (Form::Stack, 0x08BD_0000),
        ("MUL", _) => (Form::Multiply, 0x0000_0090 | optional("S", SET_FLAGS)?),
        ("MLA", _) => (Form::Multiply, 0x0020_0090 | optional("S", SET_FLAGS)?),
        ("SWP", _) => (Form::Swap, 0x0100_0090 | optional("B", BYTE)?),
        ("LDR" | "STR", _) => (Form::Transfer, 0x0400_0000 | load | index_of(&["", "T", "B", "BT"], suffix)? << 21),
        ("LDM" | "STM", _) => {
            let stack = index_of(&names::STORE_STACK_MODES, suffix).map(|mode| if load == 0 { mode } else { 3 - mode });
            (Form::Block, 0x0800_0000 | load | index_of(&names::BLOCK_MODES, suffix).or(stack)? << 23)
        }
        ("CDP", "") => (Form::CoprocessorOperation, 0x0E00_0000),
        ("MCR", "") => (Form::CoprocessorRegister, 0x0E00_0010),
        ("MRC", "") => (Form::CoprocessorRegister, 0x0E10_0010),
        ("LDC" | "STC", _) => (Form::CoprocessorTransfer, 0x0C00_0000 | load | optional("L", BYTE)?),
        ("TST" | "TEQ" | "CMP" | "CMN", _) => {
            let psr = if suffix == "S" { 0 } else { optional("P", PC << 12)? };
            (Form::Alu, index_of(&names::ALU, stem)? << 21 | SET_FLAGS | psr)
        }
        _ => match index_of(&names::ALU, stem) {
            Some(op) => (Form::Alu, op << 21 | optional("S", SET_FLAGS)?),
            None => floating_point(stem, suffix, load)?,
        },
    })
}

fn floating_point(stem: &str, suffix: &str, load: u32) -> Option<(Form, u32)> {
    let rounding = |letter: &str| index_of(&names::FPA_ROUNDINGS, letter).map(|mode| mode << 5);
    let format = || {
        let (precision, letter) = suffix.split_at_checked(1)?;
        let precision = index_of(&names::FPA_PRECISIONS[..3], precision)?;
        Some((precision >> 1) << 19 | (precision & 1) << 7 | rounding(letter)?)
    };
    Some(match (stem, suffix) {
        ("LDF" | "STF", _) => {
            let length = length_bits(index_of(&names::FPA_PRECISIONS, suffix)?);
            (Form::FpaTransfer, 0x0C00_0000 | FPA | load | length)
        }
        ("LFM" | "SFM", "") => (Form::FpaMultiple, 0x0C00_0200 | load),
        ("LFM", "FD") | ("SFM", "EA") => (Form::FpaStack, 0x0C00_0200 | load | UP),
        ("LFM", "EA") | ("SFM", "FD") => (Form::FpaStack, 0x0C00_0200 | load | PRE),
        ("FLT", _) => (Form::FpaFloat, 0x0E00_0010 | FPA | format()?),
        ("FIX", _) => (Form::FpaFix, 0x0E10_0010 | FPA | rounding(suffix)?),
        ("CMF", _) => (Form::FpaCompare, 0x0E90_F010 | FPA | index_of(&["", "E"], suffix)? << 22),
        ("CNF", _) => (Form::FpaCompare, 0x0EB0_F010 | FPA | index_of(&["", "E"], suffix)? << 22),
        (_, "") => (Form::FpaStatus, 0x0E00_0010 | FPA | (index_of(&names::FPA_STATUS, stem)? + 2) << 20),
        _ => match index_of(&names::FPA_DYADIC, stem) {
            Some(op) => (Form::FpaDyadic, 0x0E00_0000 | FPA | op << 20 | format()?),
            None => (Form::FpaMonadic, 0x0E00_8000 | FPA | index_of(&names::FPA_MONADIC, stem)? << 20 | format()?),
        },
    })
}

/// An FPA transfer splits its precision, or its count of registers, between bits 22 and 15.
pub(crate) fn length_bits(length: u32) -> u32 {
    (length >> 1 & 1) << 22 | (length & 1) << 15
}
