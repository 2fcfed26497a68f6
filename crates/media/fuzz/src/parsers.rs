//! Fuzzes the parser that the `PARSER` variable names, starting from sound samples that it puts in the corpus folder.

#![no_main]

#[path = "../../tests/media/exercise.rs"]
mod exercise;
#[allow(dead_code, reason = "some samples are only the tests'")]
#[path = "../../tests/media/samples.rs"]
mod samples;
#[allow(dead_code, reason = "some samples are only the tests'")]
#[path = "../../tests/media/samples_packed.rs"]
mod samples_packed;

use std::path::PathBuf;
use std::sync::LazyLock;

static TARGET: LazyLock<exercise::Target> = LazyLock::new(|| {
    let wanted = std::env::var("PARSER").unwrap_or_default();
    exercise::TARGETS.into_iter().find(|(name, _)| *name == wanted).unwrap_or_else(|| {
        eprintln!("Set PARSER to one of: {}", exercise::TARGETS.map(|(name, _)| name).join(" "));
        std::process::exit(2)
    })
});

fn sow_seeds() {
    let (name, _) = *TARGET;
    let Some(corpus) = std::env::args_os().skip(1).map(PathBuf::from).find(|path| path.is_dir()) else { return };
    for (index, seed) in samples::seeds(name).iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{name}-{index}")), seed).expect("the corpus folder is writable");
    }
}

libfuzzer_sys::fuzz_target!(init: sow_seeds(), |data: &[u8]| TARGET.1(data));
