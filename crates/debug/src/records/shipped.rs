//! The descriptions that come with Syracuse.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use syracuse_demo::{LISTING, PROGRAM};
use syracuse_machine::Machine;
use syracuse_timeline::sha256;

use super::description::{Description, Readings, Stretch};
use crate::error::Result;
use crate::symbols::{Symbols, parse_symbols};

const DEMO_ORIGIN: u32 = 0x8000;
/// The demo's listing is not read unless memory starts with this much of it.
const DEMO_SAMPLE: usize = 64;

static LANDER: LazyLock<Description> = LazyLock::new(|| {
    let text = include_str!("../../descriptions/lander.records");
    Description::parse(text, Symbols::default(), Readings::Nowhere).expect("the shipped descriptions are valid")
});
static DEMO: LazyLock<Description> = LazyLock::new(|| demo().expect("the shipped descriptions are valid"));

pub(super) fn named(name: &str) -> Option<&'static Description> {
    match name.to_ascii_lowercase().as_str() {
        "lander" => Some(&LANDER),
        "demo" => Some(&DEMO),
        _ => None,
    }
}

/// That of the program which a file holds.
pub(super) fn of_file(file: &[u8]) -> Option<&'static Description> {
    if file == PROGRAM { Some(&DEMO) } else { LANDER.files.contains(&sha256(file)).then_some(&LANDER) }
}

/// Those whose programs might be in memory.
pub(super) fn candidates_in(machine: &Machine) -> impl Iterator<Item = &'static Description> {
    let mut sample = [0; DEMO_SAMPLE];
    let starts_as_the_demo = machine.peek_bytes(DEMO_ORIGIN, &mut sample) && PROGRAM.starts_with(&sample);
    starts_as_the_demo.then(|| &*DEMO).into_iter().chain([&*LANDER])
}

fn demo() -> Result<Description> {
    let symbols = parse_symbols(Path::new("demo.lst"), LISTING.as_bytes())?;
    let mut description =
        Description::parse(include_str!("../../descriptions/demo.records"), symbols.clone(), Readings::Nowhere)?;
    let stretch = |range: Range<u32>| {
        let bytes = &PROGRAM[(range.start - DEMO_ORIGIN) as usize..][..range.len()];
        Stretch { address: range.start, length: bytes.len() as u32, hash: sha256(bytes) }
    };
    description.stretches = between_variables(&symbols).into_iter().map(stretch).collect();
    description.symbols = symbols;
    Ok(description)
}

/// The whole words of the demo that are not labelled data, which it may change.
fn between_variables(symbols: &Symbols) -> Vec<Range<u32>> {
    let data = symbols.data();
    let starts = [DEMO_ORIGIN].into_iter().chain(data.iter().map(|datum| datum.address + datum.size));
    let ends = data.iter().map(|datum| datum.address).chain([DEMO_ORIGIN + PROGRAM.len() as u32]);
    starts.zip(ends).map(|(start, end)| start.next_multiple_of(4)..end & !3).filter(|range| !range.is_empty()).collect()
}
