//! The blocks that describe the languages which a program is written in.

use syracuse_kernel::layout::psr;
use syracuse_kernel::{Calls, Result};

use crate::client::{Client, routines, statics};

const MOST_LANGUAGES: usize = 64;

/// A block's words, after its size. A short block lacks the later ones.
#[derive(Clone, Copy)]
pub enum Field {
    CodeStart = 1,
    CodeEnd = 2,
    Name = 3,
    Finalise = 5,
    Trap = 6,
    UncaughtTrap = 7,
    Event = 8,
    UnhandledEvent = 9,
    FastEvent = 10,
    Unwind = 11,
    ProcedureName = 12,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Language([u32; 13]);

impl Language {
    pub fn get(&self, field: Field) -> u32 {
        self.0[field as usize]
    }

    pub fn routine(&self, field: Field) -> Option<u32> {
        Some(self.get(field)).filter(|&address| address != 0)
    }

    pub fn holds(&self, pc: u32) -> bool {
        (self.get(Field::CodeStart)..=self.get(Field::CodeEnd)).contains(&(pc & psr::PC))
    }
}

pub fn register(calls: &mut Calls) {
    routines! { calls,
        "_kernel_language" => |client| client.answer(of(client, client.reg(0))?.get(Field::Name)),
        "_kernel_procname" => procedure_name,
    }
}

pub fn all(client: &Client) -> Result<Vec<Language>> {
    let (mut block, end) = (client.load(statics::LANGUAGES)?, client.load(statics::LANGUAGES_END)?);
    let mut languages = Vec::new();
    while block < end && languages.len() < MOST_LANGUAGES {
        let (size, mut language) = (client.os.read_word(block)?, Language::default());
        for (offset, word) in (0..size).step_by(4).zip(&mut language.0) {
            *word = client.field(block, offset)?;
        }
        languages.push(language);
        block = block.saturating_add(size);
    }
    Ok(languages)
}

/// The language of the code at `pc`. If it is in none, all of the fields are zero.
pub fn of(client: &Client, pc: u32) -> Result<Language> {
    Ok(all(client)?.into_iter().find(|language| language.holds(pc)).unwrap_or_default())
}

/// The routines of one kind that the languages have.
pub fn routines_for(client: &Client, field: Field) -> Result<Vec<u32>> {
    Ok(all(client)?.iter().filter_map(|language| language.routine(field)).collect())
}

fn procedure_name(client: &mut Client) -> Result {
    match of(client, client.reg(0))?.routine(Field::ProcedureName) {
        Some(routine) => client.branch(routine),
        None => client.answer(0),
    }
}
