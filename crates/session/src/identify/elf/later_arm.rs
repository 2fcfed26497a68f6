//! Finding instructions that came after the ARM3, which today's compilers use unless they are kept from it.
//!
//! Some of them trap. Others, such as BX, do something else without a word, so they are looked for before the run.

use std::collections::BTreeMap;
use std::ops::Range;

use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};
use syracuse_media::text::printable;

use super::{BASE, File};

const USE_ARMV4: &str = "compile with -march=armv4 -marm, and link with -Wl,--fix-v4bx";
const AVOID_HALFWORDS: &str =
    "avoid short, signed char and bit-fields that span bytes, and compile with -fno-store-merging";
const AVOID_LONG_MULTIPLY: &str = "avoid long long, floating point and division by a constant";

const BX_LR: u32 = 0xE12F_FF1E;
const LONGEST_NAME: usize = 4096;

/// A mask, the bits that it leaves, the name of such instructions, and the remedy.
const LATER: [(u32, u32, &str, &str); 14] = [
    (0x0FFF_FFF0, 0x012F_FF10, "BX", USE_ARMV4),
    (0x0FFF_FFF0, 0x012F_FF30, "BLX", USE_ARMV4),
    (0x0FFF_0FF0, 0x016F_0F10, "CLZ", USE_ARMV4),
    (0x0FF0_0000, 0x0300_0000, "MOVW", USE_ARMV4),
    (0x0FF0_0000, 0x0340_0000, "MOVT", USE_ARMV4),
    (0x0E10_00F0, 0x0000_00D0, "LDRD", USE_ARMV4),
    (0x0E10_00F0, 0x0000_00F0, "STRD", USE_ARMV4),
    (0x0F00_0010, 0x0600_0010, "an ARMv6 instruction", USE_ARMV4),
    (0x0E10_00F0, 0x0010_00B0, "LDRH", AVOID_HALFWORDS),
    (0x0E10_00F0, 0x0000_00B0, "STRH", AVOID_HALFWORDS),
    (0x0E10_00F0, 0x0010_00D0, "LDRSB", AVOID_HALFWORDS),
    (0x0E10_00F0, 0x0010_00F0, "LDRSH", AVOID_HALFWORDS),
    (0x0FC0_00F0, 0x0080_0090, "UMULL or UMLAL", AVOID_LONG_MULTIPLY),
    (0x0FC0_00F0, 0x00C0_0090, "SMULL or SMLAL", AVOID_LONG_MULTIPLY),
];

#[derive(Clone, Copy)]
enum Content {
    Arm,
    Thumb,
    Data,
}

struct Finding {
    address: u32,
    name: &'static str,
    remedy: &'static str,
}

/// `memory` starts at [`BASE`].
pub(super) fn warning(file: &File, memory: &[u8]) -> Option<String> {
    let stretches = stretches(file);
    let mut findings = Vec::new();
    for (place, content) in &stretches {
        match content {
            Content::Arm => findings.extend(words(memory, place).filter_map(examine)),
            Content::Thumb => findings.push(Finding { address: place.start, name: "Thumb code", remedy: USE_ARMV4 }),
            Content::Data => {}
        }
    }
    if stretches.is_empty() {
        // Nothing tells code from data, but this word is seldom data.
        findings.extend(words(memory, &(BASE..u32::MAX)).filter(|(_, word)| *word == BX_LR).filter_map(examine));
    }
    let Finding { address, name, remedy } = findings.first()?;
    let within = function_at(file, *address).map(|name| format!(" in {}", printable(name))).unwrap_or_default();
    let others = match findings.len() - 1 {
        0 => String::new(),
        more => format!(", and {more} more like it"),
    };
    Some(format!(
        "it has {name} at &{address:X}{within}, which needs a later ARM than an Archimedes has{others}; {remedy}"
    ))
}

fn examine((address, word): (u32, u32)) -> Option<Finding> {
    let (_, _, name, remedy) = LATER.iter().find(|(mask, bits, ..)| word & mask == *bits)?;
    Some(Finding { address, name, remedy })
}

/// The words that lie in both `place` and `memory`, with their addresses.
fn words<'a>(memory: &'a [u8], place: &Range<u32>) -> impl Iterator<Item = (u32, u32)> + 'a {
    let offset = |address: u32| (address.saturating_sub(BASE) as usize).next_multiple_of(4).min(memory.len());
    let (start, end) = (offset(place.start), offset(place.end));
    let (words, _) = memory.get(start..end).unwrap_or_default().as_chunks();
    (BASE + start as u32..).step_by(4).zip(words.iter().copied().map(u32::from_le_bytes))
}

/// What the assembler's symbols `$a`, `$t` and `$d` say of each part of the program.
fn stretches(file: &File) -> Vec<(Range<u32>, Content)> {
    let mut marks = BTreeMap::new();
    for symbol in symbols(file) {
        let content = match symbol.name_bytes() {
            Ok(b"$a" | [b'$', b'a', b'.', ..]) => Content::Arm,
            Ok(b"$t" | [b'$', b't', b'.', ..]) => Content::Thumb,
            Ok(b"$d" | [b'$', b'd', b'.', ..]) => Content::Data,
            _ => continue,
        };
        if let Some(section) = symbol.section_index().and_then(|index| file.section_by_index(index).ok()) {
            let section_end = (section.address() as u32).saturating_add(section.size() as u32);
            marks.insert(symbol.address() as u32, (section_end, content));
        }
    }
    let next_marks = marks.keys().skip(1).chain([&u32::MAX]);
    marks.iter().zip(next_marks).map(|((start, (end, content)), next)| (*start..*end.min(next), *content)).collect()
}

/// As far as any that only a damaged file has. Reading many of those would take very long.
fn symbols<'a>(file: &File<'a>) -> impl Iterator<Item = impl ObjectSymbol<'a>> {
    file.symbols().take_while(|symbol| symbol.name_bytes().is_ok_and(|name| name.len() <= LONGEST_NAME))
}

fn function_at<'a>(file: &File<'a>, address: u32) -> Option<&'a str> {
    // A Thumb function's address is odd.
    let holds_it = |start: u64, size: u64| u64::from(address).wrapping_sub(start & !1) < size;
    let mut functions = file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text);
    functions.find(|symbol| holds_it(symbol.address(), symbol.size()))?.name().ok()
}
