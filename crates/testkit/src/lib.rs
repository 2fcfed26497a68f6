//! What the tests of several crates share. It uses no other crate of the workspace, so any of them may test with it.

pub mod lander;

use std::ops::Range;
use std::path::{Path, PathBuf};

/// Acorn's ROM, in the corpus.
pub const RISC_OS_ROM: &str = "roms/riscos-3.10.rom";

/// The top of the checkout.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is two folders down")
}

/// A file of the corpus: real software and ROMs, which are kept in `SYRACUSE_CORPUS` or beside the checkout.
pub fn corpus(name: &str) -> PathBuf {
    let folder = std::env::var_os("SYRACUSE_CORPUS").map_or_else(|| checkout().join("../corpus"), PathBuf::from);
    folder.join(name)
}

/// The seeds of a random test: `usual` of them, unless `SYRACUSE_SEEDS` asks for another number.
pub fn seeds(usual: u64) -> Range<u64> {
    let count = std::env::var("SYRACUSE_SEEDS").map(|count| count.parse().expect("SYRACUSE_SEEDS is a number"));
    0..count.unwrap_or(usual)
}

/// Random bytes, which are the same for the same seed.
pub fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    std::iter::repeat_with(|| random.u8(..)).take(length).collect()
}
