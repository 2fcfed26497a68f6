//! Seeded random cases, which must print the same on both systems.
//!
//! Each file in `random` is a [`Grammar`], in which `;` ends a line of assembler.

use std::fs;

use fastrand::Rng;
use sha2::{Digest, Sha256};
use syracuse_asm::Assembler;

use super::bench::{self, Kind};
use super::grammar::Grammar;
use crate::either_system::System;

fn output(system: System, grammar: &str, seed: u64) -> Vec<String> {
    let mut cases = String::from(" ");
    let rules = fs::read_to_string(bench::path(&format!("random/{grammar}.txt"))).unwrap();
    Grammar::new(&rules).expand("{cases}", &mut Rng::with_seed(seed), &mut cases);
    let assembler = Assembler::new().define("Kind", Kind::ApcsR as u32).file("generated.s", cases.replace(';', "\n "));
    let client = assembler.assemble_file(&bench::path("random/client.s")).unwrap_or_else(|errors| panic!("{errors}"));
    bench::printable(&bench::finish(&mut bench::start(system, &client, Kind::ApcsR, "*Client\n")))
}

/// The first seed's output must have the digest in `digests.txt`, which is that of RISC OS's.
fn check_digest(system: System, grammar: &str) {
    let lines = output(system, grammar, 0);
    assert_eq!(lines.last().unwrap(), "Exit 0");
    let digest: String = Sha256::digest(lines.join("\n"))[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    let recorded = fs::read_to_string(bench::path("random/digests.txt")).unwrap();
    let line = format!("{grammar} {digest}");
    assert!(recorded.lines().any(|recorded| recorded == line), "digests.txt does not have: {line}");
}

fn compare(grammar: &str) {
    for seed in 0..std::env::var("SYRACUSE_SEEDS").map_or(4, |seeds| seeds.parse().unwrap()) {
        let (wanted, got) = (output(System::Acorn, grammar, seed), output(System::BuiltIn, grammar, seed));
        bench::assert_same(&format!("{grammar}, from seed {seed},"), &wanted, &got);
    }
}

macro_rules! grammars {
    ($($name:ident)*) => {
        mod built_in {
            $(#[test]
            fn $name() {
                super::check_digest(super::System::BuiltIn, stringify!($name));
            })*
        }

        mod acorn {
            $(#[test]
            #[ignore = "needs the corpus"]
            fn $name() {
                super::check_digest(super::System::Acorn, stringify!($name));
                super::compare(stringify!($name));
            })*
        }
    };
}

grammars! { console formats maths memory scans streams times }
