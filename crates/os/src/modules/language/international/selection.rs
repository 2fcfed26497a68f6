//! Choosing the country, the alphabet or the keyboard.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Continuation, Module, Os, Result};
use syracuse_riscos::{cmos, os_byte};

use super::service::{ALPHABET_OF_COUNTRY, DEFINE_CHARACTERS, NEW_KEYBOARD, ask, was_claimed};
use super::{COUNTRY, International, UK};

/// In place of a number, to read the present one.
const READ: u32 = 127;
/// Added to a number for OS_Byte 71, to mean the keyboard.
const FOR_KEYBOARD: u32 = 128;

pub fn register(calls: &mut Calls) {
    calls.os_byte(os_byte::COUNTRY, |os| read_or_select(os, Choice::Country, os.reg(1)));
    calls.os_byte(os_byte::ALPHABET, |os| {
        let choice = if os.reg(1) & FOR_KEYBOARD != 0 { Choice::Keyboard } else { Choice::Alphabet };
        read_or_select(os, choice, os.reg(1) & !FOR_KEYBOARD);
    });
    calls.continuation::<Selecting>();
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    /// With its alphabet and its keyboard.
    Country,
    Alphabet,
    Keyboard,
}

impl Choice {
    pub fn current(self, os: &Os) -> u8 {
        match self {
            Self::Country => os.byte_variable(COUNTRY),
            Self::Alphabet => International::of(os).alphabet,
            Self::Keyboard => International::of(os).keyboard,
        }
    }
}

/// Schedules a choice by a country's number, or by an alphabet's. 0 is the configured country. What is then returned
/// in R1 is the number that it replaced, or 0 if nobody knew the new one.
pub fn select(os: &mut Os, choice: Choice, number: u32) {
    let number = if number == 0 { os.machine.cmos()[cmos::COUNTRY].max(UK).into() } else { number };
    ask(os, ALPHABET_OF_COUNTRY, &[number]);
    os.then(Selecting::CountrySought { choice, number });
}

fn read_or_select(os: &mut Os, choice: Choice, number: u32) {
    if number == READ {
        os.set_reg(1, choice.current(os).into());
    } else {
        select(os, choice, number);
        os.then(Selecting::ByteDone);
    }
}

#[derive(Clone, Serialize, Deserialize)]
enum Selecting {
    CountrySought { choice: Choice, number: u32 },
    CharactersAskedFor { alphabet: u8 },
    Done { before: u8 },
    ByteDone,
}

impl Continuation for Selecting {
    const NAME: &str = "selecting a country";

    fn resume(self, os: &mut Os) -> Result {
        match self {
            Self::CountrySought { choice, number } => country_sought(os, choice, number),
            Self::CharactersAskedFor { alphabet } if was_claimed(os) => {
                let before = std::mem::replace(&mut International::of_mut(os).alphabet, alphabet);
                os.then(Self::Done { before });
            }
            Self::CharactersAskedFor { .. } => os.then(Self::Done { before: 0 }),
            Self::Done { before } => os.frame.returned.r[1] = before.into(),
            Self::ByteDone => os.set_reg(1, os.returned().r[1]),
        }
        Ok(())
    }
}

fn country_sought(os: &mut Os, choice: Choice, number: u32) {
    let its_alphabet = was_claimed(os).then(|| os.returned().r[4]);
    match (choice, its_alphabet) {
        (Choice::Alphabet, _) => define_characters(os, its_alphabet.unwrap_or(number)),
        (_, None) => os.then(Selecting::Done { before: 0 }),
        (_, Some(alphabet)) => {
            let before = choice.current(os);
            International::of_mut(os).keyboard = number as u8;
            ask(os, NEW_KEYBOARD, &[number, alphabet]);
            if choice == Choice::Country {
                os.set_byte_variable(COUNTRY, number as u8);
                define_characters(os, alphabet);
            }
            os.then(Selecting::Done { before });
        }
    }
}

fn define_characters(os: &mut Os, alphabet: u32) {
    ask(os, DEFINE_CHARACTERS, &[alphabet, b' '.into(), u8::MAX.into()]);
    os.then(Selecting::CharactersAskedFor { alphabet: alphabet as u8 });
}
