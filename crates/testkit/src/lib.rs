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
    let folder = std::env::var_os("SYRACUSE_CORPUS").unwrap_or_else(|| "../corpus".into());
    checkout().join(folder).join(name)
}

/// The contents of a file of the corpus.
pub fn read_corpus(name: &str) -> Vec<u8> {
    let path = corpus(name);
    std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The seeds of a random test: `usual` of them, unless `SYRACUSE_SEEDS` asks for another number.
pub fn seeds(usual: u64) -> Range<u64> {
    let count = std::env::var("SYRACUSE_SEEDS").map(|count| count.parse().expect("SYRACUSE_SEEDS is a number"));
    0..count.unwrap_or(usual)
}

/// A random choice among things of which there is always one.
pub trait Pick {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T;
}

impl Pick for fastrand::Rng {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.usize(..choices.len())]
    }
}

/// Random bytes, which are the same for the same seed.
pub fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    std::iter::repeat_with(|| random.u8(..)).take(length).collect()
}
