//! The countries and alphabets that are built in, as Service_International offers them.

use serde::{Deserialize, Serialize};
use syracuse_kernel::modules::service_call;
use syracuse_kernel::{Calls, Continuation, Os, Registers, Result};
use syracuse_riscos::service;

use super::LATIN_1;
use super::alphabets::ALPHABETS;
use super::glyphs::glyph;

// The reasons of Service_International.
pub const COUNTRY_NUMBER: u32 = 0;
pub const ALPHABET_NUMBER: u32 = 1;
pub const COUNTRY_NAME: u32 = 2;
pub const ALPHABET_NAME: u32 = 3;
pub const ALPHABET_OF_COUNTRY: u32 = 4;
pub const DEFINE_CHARACTERS: u32 = 5;
pub const NEW_KEYBOARD: u32 = 6;

/// The VDU code that defines a character.
const DEFINE: u8 = 23;

/// Each one's number, name and alphabet.
const COUNTRIES: [(u8, &str, u8); 24] = [
    (1, "UK", LATIN_1),
    (2, "Master", 100),
    (3, "Compact", 100),
    (4, "Italy", LATIN_1),
    (5, "Spain", LATIN_1),
    (6, "France", LATIN_1),
    (7, "Germany", LATIN_1),
    (8, "Portugal", LATIN_1),
    (9, "Esperanto", 103),
    (10, "Greece", 107),
    (11, "Sweden", LATIN_1),
    (12, "Finland", LATIN_1),
    (14, "Denmark", LATIN_1),
    (15, "Norway", LATIN_1),
    (16, "Iceland", LATIN_1),
    (17, "Canada1", LATIN_1),
    (18, "Canada2", LATIN_1),
    (19, "Canada", LATIN_1),
    (24, "Russia", 105),
    (25, "Russia2", 120),
    (26, "Israel", 108),
    (27, "Mexico", LATIN_1),
    (28, "LatinAm", LATIN_1),
    (80, "ISO1", LATIN_1),
];

pub fn register(calls: &mut Calls) {
    calls.service_call(service::INTERNATIONAL, answer);
    calls.continuation::<Claim>();
}

/// Schedules the service call, with R3 upwards.
pub fn ask(os: &mut Os, reason: u32, values: &[u32]) {
    service_call(os, &[&[0, service::INTERNATIONAL, reason], values].concat());
}

pub fn was_claimed(os: &Os) -> bool {
    os.returned().r[1] == service::CLAIMED
}

fn names(reason: u32) -> Vec<(u8, &'static str)> {
    if matches!(reason, COUNTRY_NUMBER | COUNTRY_NAME) {
        [(0, "Default")].into_iter().chain(COUNTRIES.map(|(number, name, _)| (number, name))).collect()
    } else {
        ALPHABETS.iter().map(|alphabet| (alphabet.number, alphabet.name)).collect()
    }
}

/// A full stop stands for at least one more letter.
fn is_called(name: &str, given: &str) -> bool {
    match given.split_once('.') {
        Some((start, _)) => start.len() < name.len() && name[..start.len()].eq_ignore_ascii_case(start),
        None => name.eq_ignore_ascii_case(given),
    }
}

fn answer(os: &mut Os) -> Result {
    let mut r = os.returned().r;
    let [_, _, reason, subject, ..] = r;
    let is_subject = |number: u8| u32::from(number) == subject;
    match reason {
        COUNTRY_NUMBER | ALPHABET_NUMBER => {
            let given = os.read_until(subject, |byte| byte <= b' ')?;
            let Some((number, _)) = names(reason).into_iter().find(|it| is_called(it.1, &given)) else { return Ok(()) };
            r[4] = number.into();
        }
        COUNTRY_NAME | ALPHABET_NAME => {
            let Some((_, name)) = names(reason).into_iter().find(|it| is_subject(it.0)) else { return Ok(()) };
            r[5] = r[5].min(name.len() as u32);
            os.write_bytes(r[4], &name.as_bytes()[..r[5] as usize])?;
        }
        ALPHABET_OF_COUNTRY => {
            let Some((.., alphabet)) = COUNTRIES.into_iter().find(|it| is_subject(it.0)) else { return Ok(()) };
            r[4] = alphabet.into();
        }
        DEFINE_CHARACTERS => {
            let Some(alphabet) = ALPHABETS.iter().find(|it| is_subject(it.number)) else { return Ok(()) };
            let wanted = alphabet.characters().filter(|&(code, _)| (r[4]..=r[5]).contains(&code.into()));
            let definition = |(code, character)| [DEFINE, code].into_iter().chain(glyph(character).unwrap_or_default());
            os.print_bytes(wanted.flat_map(definition).collect());
        }
        _ => return Ok(()),
    }
    r[1] = service::CLAIMED;
    os.then(Claim(r));
    Ok(())
}

/// Gives the service call its results, once any printing is over.
#[derive(Clone, Serialize, Deserialize)]
struct Claim(Registers);

impl Continuation for Claim {
    const NAME: &str = "international service claimed";

    fn resume(self, os: &mut Os) -> Result {
        os.frame.returned.r = self.0;
        Ok(())
    }
}
