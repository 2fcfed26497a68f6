//! States and recordings that release 0.1.0 made in the middle of the built-in system's services.
//!
//! `fixtures/tour/README.md` describes them. Every expected value is what that release gives from the same file.

use std::fs;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::{Bench, Ran, names_in};

/// The states, in the order in which the tour saves them.
const STATES: [&str; 15] = [
    "prompt",
    "module-initialisation",
    "mode-change",
    "nested-obey",
    "module-service",
    "module-swi",
    "vector-claimant",
    "application",
    "heap-sort",
    "callback",
    "inkey",
    "vsync",
    "sound-fill",
    "copy-question",
    "wipe-question",
];
const SCRIPT: &str = include_str!("fixtures/tour/tour.txt");
const LAST_SCREEN: &str = include_str!("fixtures/tour/screen.txt");
const COLUMNS: usize = 80;
/// What the tour writes to each of its two open files. Only the first line is flushed before the end.
const DIARY: &str = "flushed\ninitialised\nbefore the walk\nafter the walk\n";
const LAST_REGISTERS: &str = "\
r0  &00000087  r1  &00000020  r2  &00000000  r3  &00009A00
r4  &00000050  r5  &00000020  r6  &00000000  r7  &00000000
r8  &00000000  r9  &00000000  r10 &00000000  r11 &00000000
r12 &00000000  r13 &00008000  r14 &0380005C  r15 &60008F00
";

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/fixtures/tour").join(name)).unwrap()
}

/// The first 16 hex digits of a file's SHA-256.
fn hash(bench: &Bench, name: &str) -> String {
    let digest = Sha256::digest(fs::read(bench.path(name)).unwrap());
    format!("{digest:x}")[..16].to_owned()
}

/// The text that the tour's last program read from the screen.
fn screen_text(bench: &Bench) -> String {
    let characters = fs::read(bench.path("screen.txt")).unwrap();
    let lines: Vec<_> = characters.chunks(COLUMNS).map(|line| String::from_utf8_lossy(line.trim_ascii_end())).collect();
    lines.join("\n").trim_end().to_owned() + "\n"
}

/// Loads a state, and runs the rest of the tour.
fn run_on(state: &str) -> (Bench, Ran) {
    let name = format!("{state}.systate");
    let (_, rest) = SCRIPT.split_once(&format!("save-state {name}\n")).unwrap();
    let commands: Vec<_> = rest.lines().filter(|line| !line.starts_with("save-state")).collect();
    let bench = Bench::new();
    bench.file("rest.txt", commands.join("\n"));
    bench.file("tour.sym", fixture("tour.sym"));
    bench.file("Work/Diary,ffd", "flushed\n");
    bench.file(&name, fixture(&name));
    let ran = bench.run(&[
        &name,
        "--hostfs",
        "Work",
        "--config-dir",
        "own",
        "-e",
        "symbols tour.sym",
        "--script",
        "rest.txt",
    ]);
    assert_eq!(ran.status, Some(0), "{state}: {ran:?}");
    (bench, ran)
}

#[test]
fn each_state_goes_on_to_print_and_write_the_same() {
    assert_eq!(SCRIPT.matches("\nsave-state ").count(), STATES.len());
    for state in STATES {
        let (bench, _) = run_on(state);
        assert_eq!(screen_text(&bench), LAST_SCREEN, "{state}");
        // `Floppy` is a copy of the diary on the floppy. The others show which answers *Copy and *Wipe acted on.
        assert_eq!(names_in(&bench.path("Work")), ["Diary,ffd", "Floppy,ffd", "Junk2,ffd", "Kept"], "{state}");
        assert_eq!(names_in(&bench.path("Work/Kept")), ["Junk1,ffd", "Junk3,ffd"], "{state}");
        for diary in ["Work/Diary,ffd", "Work/Floppy,ffd"] {
            assert_eq!(fs::read_to_string(bench.path(diary)).unwrap(), DIARY, "{state}: {diary}");
        }
    }
}

/// Unlike the text, these depend on every cycle that the services take.
#[test]
fn each_state_goes_on_to_the_same_registers_memory_and_sound() {
    for state in STATES {
        let (bench, ran) = run_on(state);
        assert!(ran.output.contains(LAST_REGISTERS), "{state}: {}", ran.output);
        assert_eq!(hash(&bench, "ram.bin"), "58e967ada9a47ad2", "{state}");
        let is_after_the_tune = state.ends_with("question");
        if !is_after_the_tune {
            assert_eq!(hash(&bench, "tune.wav"), "9d12e652edd890a5", "{state}");
        }
    }
}

fn replay(recording: &[u8]) -> (Bench, Ran) {
    let bench = Bench::new();
    bench.file("tour.syrec", recording);
    bench.file("replay.txt", "record all.wav\nreplay\ndump &9000 2560 screen.txt\n");
    let ran = bench.run(&["tour.syrec", "--config-dir", "own", "--script", "replay.txt"]);
    (bench, ran)
}

/// A recording of format 1 with another hash of RAM in its ending.
///
/// That hash is the last thing in the file, in hex, and LZ4 leaves a block's last bytes as they are.
fn with_another_ending(mut recording: Vec<u8>) -> Vec<u8> {
    const CHECKSUM: std::ops::Range<usize> = 24..56;
    let last_digit = recording.last_mut().unwrap();
    *last_digit = if *last_digit == b'0' { b'1' } else { b'0' };
    let checksum = Sha256::digest(&recording[CHECKSUM.end..]);
    recording[CHECKSUM].copy_from_slice(&checksum);
    recording
}

fn check_recording(name: &str, sound_hash: &str) {
    let (bench, ran) = replay(&fixture(name));
    assert_eq!(ran.status, Some(0), "{name}: {ran:?}");
    assert_eq!(screen_text(&bench), LAST_SCREEN, "{name}");
    assert_eq!(hash(&bench, "all.wav"), sound_hash, "{name}");

    let (_, ran) = replay(&with_another_ending(fixture(name)));
    assert_eq!(ran.status, Some(1), "{name}: {ran:?}");
    assert!(ran.errors.contains("the replay did not end as the recording did"), "{name}: {ran:?}");
}

#[test]
fn a_recording_from_power_on_ends_as_it_did() {
    check_recording("a3000.syrec", "3745a2bab38f7fd6");
    check_recording("a5000.syrec", "afe8d067134d8f22");
}

#[test]
fn a_recording_with_a_reset_ends_as_it_did() {
    check_recording("a3000-reset.syrec", "022095c59eb67551");
    check_recording("a5000-reset.syrec", "8794ad04fb391359");
}
