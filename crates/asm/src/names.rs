//! Mnemonics and their parts, in encoding order, shared by the assembler and the disassembler.

pub(crate) const CONDITIONS: [&str; 16] =
    ["EQ", "NE", "CS", "CC", "MI", "PL", "VS", "VC", "HI", "LS", "GE", "LT", "GT", "LE", "AL", "NV"];
pub(crate) const ALWAYS: u32 = 14;

pub(crate) const ALU: [&str; 16] =
    ["AND", "EOR", "SUB", "RSB", "ADD", "ADC", "SBC", "RSC", "TST", "TEQ", "CMP", "CMN", "ORR", "MOV", "BIC", "MVN"];
pub(crate) const SHIFTS: [&str; 4] = ["LSL", "LSR", "ASR", "ROR"];
/// Indexed by the P and U bits.
pub(crate) const BLOCK_MODES: [&str; 4] = ["DA", "IA", "DB", "IB"];
/// The same, as STM's stack names. LDM's run backwards.
pub(crate) const STORE_STACK_MODES: [&str; 4] = ["ED", "EA", "FD", "FA"];

pub(crate) const FPA_DYADIC: [&str; 13] =
    ["ADF", "MUF", "SUF", "RSF", "DVF", "RDF", "POW", "RPW", "RMF", "FML", "FDV", "FRD", "POL"];
pub(crate) const FPA_MONADIC: [&str; 16] =
    ["MVF", "MNF", "ABS", "RND", "SQT", "LOG", "LGN", "EXP", "SIN", "COS", "TAN", "ASN", "ACS", "ATN", "URD", "NRM"];
/// Bits 20 to 23 hold 2 plus the index.
pub(crate) const FPA_STATUS: [&str; 4] = ["WFS", "RFS", "WFC", "RFC"];
pub(crate) const FPA_PRECISIONS: [&str; 4] = ["S", "D", "E", "P"];
pub(crate) const FPA_ROUNDINGS: [&str; 4] = ["", "P", "M", "Z"];
pub(crate) const FPA_CONSTANTS: [f64; 8] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 0.5, 10.0];

pub(crate) fn index_of(names: &[&str], name: &str) -> Option<u32> {
    names.iter().position(|known| known.eq_ignore_ascii_case(name)).map(|index| index as u32)
}

pub fn condition(name: &str) -> Option<u32> {
    index_of(&CONDITIONS, name).or_else(|| index_of(&["HS", "LO"], name).map(|index| index + 2))
}

/// The twelve bits that encode `value` as a rotated byte, with the smallest rotation.
pub fn rotated_immediate(value: u32) -> Option<u32> {
    (0..16).find_map(|rotation| {
        let byte = value.rotate_left(rotation * 2);
        (byte < 256).then_some(rotation << 8 | byte)
    })
}
