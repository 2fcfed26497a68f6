//! Random Wimp calls, clicks and keys, which must neither panic nor leave the desktop unable to go on.

#[path = "../../os/clib/grammar.rs"]
mod grammar;
mod states;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use syracuse_machine::Monitor;

use self::grammar::Grammar;
use crate::rig::{Player, cases_folder};

const LINES_BETWEEN_STATES: usize = 8;

/// Plays a script, and describes it as far as the line at which it went wrong, if it did.
fn fault_in(mut player: Player, script: &str) -> Option<String> {
    let mut transcript = String::new();
    for (number, line) in script.split(';').map(str::trim).enumerate() {
        transcript += line;
        let Ok(result) = catch_unwind(AssertUnwindSafe(|| player.play(line, ""))) else {
            return Some(transcript + " => a panic");
        };
        transcript += &format!(" => {result}\n");
        if number % LINES_BETWEEN_STATES == 0
            && let Err(error) = player.load_state(&player.saved_state())
        {
            return Some(format!("{transcript}and then its state was refused: {error}"));
        } else if player.is_stuck() {
            return Some(transcript);
        }
    }
    let result = player.play("C Wimp_SendMessage 17 [20,0,0,0,&777] C : Until message Poll", "");
    (!result.contains("C message &777")).then(|| format!("{transcript}and then the desktop gave: {result}"))
}

#[test]
fn random_calls_leave_the_desktop_working() {
    let rules = std::fs::read_to_string(cases_folder().with_file_name("robustness/calls.txt")).unwrap();
    let (grammar, booted) = (Grammar::new(&rules), Player::boot(Monitor::Multisync, None));
    let mut failures = Vec::new();
    for seed in syracuse_testkit::seeds(4) {
        let mut script = String::new();
        grammar.expand("{script}", &mut Rng::with_seed(seed), &mut script);
        if let Some(transcript) = fault_in(booted.clone(), &script) {
            let path = format!("{}/random-wimp-{seed}.txt", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, &transcript).unwrap();
            failures.push(format!("{path} ends: {}", transcript.lines().last().unwrap()));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}
