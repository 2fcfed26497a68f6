//! The same Wimp calls, clicks and keys on the built-in system and on RISC OS 3.10, which must both give the results
//! in the `.calls` files under `cases`. `rig/script.rs` describes their language.
//!
//! `SYRACUSE_CASES` picks the files whose paths hold its text. With `SYRACUSE_RECORD` set, the test on Acorn's ROM
//! writes what it finds into them.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use syracuse_machine::Monitor;

use crate::rig::case::{self, Case};
use crate::rig::{Player, acorn_rom, cases_folder};

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

fn with_result(Case { calls, looks, .. }: &Case, result: &str) -> String {
    let marked = |mark: &str, text: &str| if text.is_empty() { String::new() } else { format!(" {mark} {text}") };
    format!("{calls}{}{}", marked("|", looks), marked("=>", result))
}

/// Plays one file, and describes each case that gives another result than it should.
fn differences_in(mut player: Player, name: &str, text: &str, is_risc_os: bool) -> String {
    let mut differences = String::new();
    for case in case::parse(text) {
        let found = player.play(case.calls, case.looks);
        let fault = if is_risc_os { case.fault_on_risc_os(&found) } else { case.fault_on_built_in(&found) };
        if let Some(fault) = fault {
            let line = text.lines().nth(case.line_number - 1).unwrap().replace(" => ", "\n    wants ");
            writeln!(differences, "{name}:{}: {line}\n    gave  {found}\n    {fault}", case.line_number).unwrap();
        }
        if player.is_stuck() {
            break;
        }
    }
    differences
}

fn recorded(mut player: Player, text: &str) -> String {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    for case in case::parse(text) {
        lines[case.line_number - 1] = with_result(&case, &player.play(case.calls, case.looks));
        if player.is_stuck() {
            break;
        }
    }
    lines.join("\n") + "\n"
}

fn check(acorn_rom: Option<Arc<[u8]>>) {
    let wanted = std::env::var("SYRACUSE_CASES").unwrap_or_default();
    let is_recording = acorn_rom.is_some() && std::env::var_os("SYRACUSE_RECORD").is_some();
    let [mut standard, mut multisync] = [None, None];
    let mut differences = String::new();
    for path in files_in(&cases_folder()) {
        let name = path.strip_prefix(cases_folder()).unwrap().to_string_lossy().replace('\\', "/");
        if !name.ends_with(".calls") || !name.contains(&wanted) {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let chooses_mode = text.lines().any(|line| line.starts_with("Mode "));
        let (booted, monitor) =
            if chooses_mode { (&mut multisync, Monitor::Multisync) } else { (&mut standard, Monitor::Standard) };
        let player = booted.get_or_insert_with(|| Player::boot(monitor, acorn_rom.clone())).clone();
        if is_recording {
            std::fs::write(&path, recorded(player, &text)).unwrap();
        } else {
            differences += &differences_in(player, &name, &text, acorn_rom.is_some());
        }
    }
    assert!(standard.is_some() || multisync.is_some(), "no file's path holds {wanted:?}");
    assert!(differences.is_empty(), "\n{differences}");
}

#[test]
fn the_built_in_wimp_conforms() {
    check(None);
}

#[test]
#[ignore = "needs the corpus"]
fn risc_os_gives_the_recorded_results() {
    check(Some(acorn_rom()));
}
