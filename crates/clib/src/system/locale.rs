//! locale.h. There are two locales: "C", and that of the one territory in RISC OS 3.10's ROM.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Result};
use syracuse_riscos::{charset, swi};

use crate::client::{Client, Job, register_job, routines, statics};
use crate::text::characters;

// The categories.
const COLLATE: u32 = 1;
const CTYPE: u32 = 2;
const MONETARY: u32 = 4;
const NUMERIC: u32 = 8;
pub const TIME: u32 = 16;
const CATEGORIES: [u32; 5] = [COLLATE, CTYPE, MONETARY, NUMERIC, TIME];

const UK_TERRITORY: u32 = 1;

pub fn register(calls: &mut Calls) {
    routines! { calls,
        "setlocale" => setlocale,
        "localeconv" => localeconv,
        "strcoll" => strcoll,
        "strxfrm" => strxfrm,
    }
    register_job::<TerritoryAnswered>(calls);
}

pub fn is_british(client: &Client, category: u32) -> Result<bool> {
    Ok(client.load(statics::LOCALE)? & category != 0)
}

/// The name of the present settings: the number of each category's territory.
fn describe(british: u32) -> String {
    format!("={}", CATEGORIES.map(|category| if british & category == 0 { "0" } else { "1" }).join(","))
}

fn setlocale(client: &mut Client) -> Result {
    let [categories, name] = client.args();
    let (old, all) = (client.load(statics::LOCALE)?, CATEGORIES.iter().sum());
    if name == 0 {
        return client.answer_text(statics::LOCALE_NAME, &describe(old));
    }
    let name = client.text(name)?;
    let (british, name) = match name.as_str() {
        "C" => (0, "C"),
        "" | "ISO8859-1" => (all, "UK"),
        name if name.eq_ignore_ascii_case("UK") => (all, "UK"),
        name => match (0..=all).find(|&british| describe(british) == name) {
            Some(british) => (british, name),
            None => return client.answer(0),
        },
    };
    let new = old & !categories | british & categories;
    client.store(statics::LOCALE, new)?;
    characters::write_classes(client, new & CTYPE != 0)?;
    client.answer_text(statics::LOCALE_NAME, name)
}

/// A `struct lconv` is ten strings and eight small numbers. The strings are kept after it.
fn localeconv(client: &mut Client) -> Result {
    const UNKNOWN: u8 = u8::MAX;
    const SIZE: u32 = 48;
    let numeric = if is_british(client, NUMERIC)? { [".", ",", "\x03"] } else { [".", "", ""] };
    let (monetary, numbers) = if is_british(client, MONETARY)? {
        (["GBL ", "£", ".", " ", "\x03", "", "-"], [2, 2, 1, 0, 1, 0, 1, 1])
    } else {
        ([""; 7], [UNKNOWN; 8])
    };
    let conventions = client.address_of(statics::CONVENTIONS)?;
    let (mut field, mut next) = (conventions, conventions + SIZE);
    for text in numeric.into_iter().chain(monetary).map(charset::bytes) {
        client.os.write_word(field, next)?;
        client.write_string(next, &text)?;
        (field, next) = (field + 4, next + text.len() as u32 + 1);
    }
    client.os.write_bytes(field, &numbers)?;
    client.answer(conventions)
}

fn strcoll(client: &mut Client) -> Result {
    let [first, second] = client.args();
    if !is_british(client, COLLATE)? {
        return client.branch_to("strcmp");
    }
    client.swi(swi::Territory_Collate, &[UK_TERRITORY, first, second], TerritoryAnswered)
}

fn strxfrm(client: &mut Client) -> Result {
    let [buffer, string, size] = client.args();
    if is_british(client, COLLATE)? {
        return client.swi(swi::Territory_TransformString, &[UK_TERRITORY, buffer, string, size], TerritoryAnswered);
    }
    let length = client.string(string)?.len() as u32;
    client.copy(buffer, string, size.min(length + 1))?;
    client.answer(length)
}

#[derive(Clone, Serialize, Deserialize)]
struct TerritoryAnswered;

impl Job for TerritoryAnswered {
    const NAME: &str = "C territory answered";

    fn run(self, client: &mut Client) -> Result {
        let has_failed = client.swi_failed()?;
        client.answer(if has_failed { 0 } else { client.os.returned().r[0] })
    }
}
