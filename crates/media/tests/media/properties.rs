//! A quick, seeded run of what the fuzzers do at length.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::{exercise, samples};

pub fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(1987), failure_persistence: None, ..Config::default() })
}

#[test]
fn no_parser_panics_on_a_damaged_file() {
    for (name, exercise) in exercise::TARGETS {
        let seeds = samples::seeds(name);
        seeds.iter().for_each(|seed| exercise(seed));
        let byte = prop_oneof![any::<u8>(), Just(0), Just(0xFF), Just(0x80)];
        // Most changes go near the start, where the headers are.
        let changes = vec((any::<usize>(), 4..18_u32, byte), 1..8);
        let cases = match name {
            "rom" | "scp" => 8,
            "hfe" | "apd" | "jfd" | "gzip" | "sectors" => 30,
            _ => 100,
        };
        let result = runner(cases).run(&(0..seeds.len(), changes, any::<Option<usize>>()), |(seed, changes, cut)| {
            let mut bytes = seeds[seed].clone();
            let length = bytes.len();
            changes.into_iter().for_each(|(at, reach, byte)| bytes[at % length.min(1 << reach)] = byte);
            bytes.truncate(cut.map_or(length, |cut| cut % (2 * length)));
            exercise(&bytes);
            Ok(())
        });
        assert!(result.is_ok(), "{name}: {result:?}");
    }
}
