//! The descriptions that come with Syracuse.

use std::path::Path;
use std::sync::LazyLock;

use syracuse_timeline::sha256;

use super::Description;
use crate::error::Result;
use crate::symbols::Symbols;

/// The demo is known by this much of its code, in two places so that patching one does not hide it.
const DEMO_SAMPLE: usize = 128;

pub(super) fn all() -> &'static [Description] {
    static ALL: LazyLock<[Description; 2]> = LazyLock::new(|| {
        let lander = Description::parse(include_str!("../../descriptions/lander.records"), Symbols::default(), None);
        [lander, demo()].map(|parsed| parsed.expect("the shipped descriptions are valid"))
    });
    &*ALL
}

fn demo() -> Result<Description> {
    let program: &[u8] = syracuse_demo::PROGRAM;
    let mut symbols = Symbols::parse(Path::new("demo.sym"), syracuse_demo::SYMBOLS.as_bytes())?;
    symbols.merge(Symbols::parse(Path::new("demo.lst"), syracuse_demo::LISTING.as_bytes())?);
    let mut text = format!("{}file {}\n", include_str!("../../descriptions/demo.records"), sha256(program));
    for offset in [0, 1024] {
        let hash = sha256(&program[offset..][..DEMO_SAMPLE]);
        text += &format!("match {} {DEMO_SAMPLE} {hash}\n", 0x8000 + offset);
    }
    let mut description = Description::parse(&text, symbols.clone(), None)?;
    description.symbols = symbols;
    Ok(description)
}
