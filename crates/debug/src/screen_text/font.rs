//! The system font, as the machine's system gives it.

use std::collections::HashMap;

use syracuse_machine::Machine;
use syracuse_riscos::{charset, os_byte, swi};

use super::stand_in::StandIn;

/// OS_Word's reason.
const READ_CHARACTER_DEFINITION: u8 = 10;
const SIEVE_BITS: u32 = 16;

/// Eight rows of eight pixels, with the top left in the highest bit.
pub(super) type Shape = u64;

pub(super) struct Font {
    characters: HashMap<Shape, char>,
    /// By [`sieve_index`]: whether a shape could be one of them. It is asked for each place in the picture.
    sieve: Vec<bool>,
}

fn sieve_index(shape: Shape) -> usize {
    const SCRAMBLER: u64 = 0x9E37_79B9_7F4A_7C15;
    (shape.wrapping_mul(SCRAMBLER) >> (Shape::BITS - SIEVE_BITS)) as usize
}

/// The characters that the host has too, as they are defined now.
fn definitions(system: &mut StandIn) -> Option<Vec<(Shape, char)>> {
    let characters = (b'!'..=u8::MAX).filter_map(charset::character_of);
    let mut shapes = Vec::new();
    for (character, code) in characters.filter_map(|character| Some((character, charset::code_of(character)?))) {
        let mut block = [code, 0, 0, 0, 0, 0, 0, 0, 0];
        system.os_word(READ_CHARACTER_DEFINITION, &mut block)?;
        let [_, rows @ ..] = block;
        shapes.push((Shape::from_be_bytes(rows), character));
    }
    Some(shapes)
}

/// Those, and then the usual ones, in which text may have been printed before a program changed them.
fn all_definitions(mut system: StandIn) -> Option<Vec<(Shape, char)>> {
    let mut shapes = definitions(&mut system)?;
    if system.call(swi::OS_Byte, &[os_byte::RESET_FONT_GROUP.into(), 0]).is_some() {
        shapes.extend(definitions(&mut system).unwrap_or_default());
    }
    shapes.retain(|&(shape, _)| shape != 0 && shape != Shape::MAX);
    (!shapes.is_empty()).then_some(shapes)
}

impl Font {
    /// A program that has taken the machine over leaves no system to ask, until it has been switched on again.
    pub(super) fn of(machine: &Machine) -> Option<Self> {
        let shapes =
            all_definitions(StandIn::of(machine)).or_else(|| StandIn::restarted(machine).find_map(all_definitions))?;
        let mut font = Self { characters: HashMap::new(), sieve: vec![false; 1 << SIEVE_BITS] };
        for (shape, character) in shapes {
            font.characters.entry(shape).or_insert(character);
            font.sieve[sieve_index(shape)] = true;
        }
        Some(font)
    }

    /// Of several with this shape, the first.
    pub(super) fn character(&self, shape: Shape) -> Option<char> {
        if self.sieve[sieve_index(shape)] { self.characters.get(&shape).copied() } else { None }
    }
}
