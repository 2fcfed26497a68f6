//! Asking questions of a run: repeats, the logs, and the files that they write.

mod logs;
mod repeats;

use crate::{Bench, Ran};

fn commands(bench: &Bench, options: &[&str], commands: &[&str]) -> Ran {
    let commands = commands.iter().flat_map(|command| ["-e", command]);
    bench.run(&options.iter().copied().chain(commands).collect::<Vec<_>>())
}

#[test]
fn a_video_and_a_log_replace_only_their_own_kinds() {
    let bench = Bench::new();
    bench.file("notes.txt", "my own notes\n");
    bench.file("notes.avi", "my own notes\n");
    for _ in 0..2 {
        let ran = commands(&bench, &[], &["log swis to calls.txt", "log files to calls.txt", "record a.avi", "run 5f"]);
        assert_eq!((ran.status, &*ran.errors), (Some(0), ""));
    }
    assert_eq!(&std::fs::read(bench.path("a.avi")).unwrap()[8..12], b"AVI ");
    let log = std::fs::read_to_string(bench.path("calls.txt")).unwrap();
    assert!(log.contains(" swi ") && log.contains(" file loaded "), "{log}");
    for (command, reason) in [
        ("log swis to notes.txt", "it is a text file"),
        ("record notes.avi", "it is a text file"),
        ("trace calls.txt", "it is a log of SWIs or files"),
        ("log files to a.avi", "the name of an AVI video"),
        ("record a.mp4", ".avi for video"),
    ] {
        let ran = commands(&bench, &[], &[command]);
        assert!(ran.status == Some(2) && ran.errors.contains(reason), "{command}: {ran:?}");
    }
}

#[test]
fn a_difference_of_cycles_is_right_across_their_wrap() {
    let script = [
        "history off",
        "run 536s",
        "define start cycles",
        "run 1s",
        "assert cycles < start && (cycles-start)/100 == 80000",
    ];
    let ran = commands(&Bench::new(), &["--no-autostart"], &script);
    assert_eq!(ran.status, Some(0), "{ran:?}");
}

#[test]
fn a_freeze_holds_against_the_built_in_systems_own_stores() {
    let bench = Bench::new();
    bench.file("count.bas", "REPEAT\n!&20000+=1\n!&20004+=1\nUNTIL FALSE\n");
    let script =
        ["run 500ms", "freeze &20000 5", "define other [&20004]", "run 100ms", "assert [&20000]==5 && [&20004]>other"];
    let ran = commands(&bench, &["count.bas"], &script);
    assert_eq!(ran.status, Some(0), "{ran:?}");
}

#[test]
#[ignore = "needs the corpus"]
fn landers_fuel_is_found_and_frozen() {
    let lander = syracuse_testkit::corpus("lander/!Lander.zip");
    let script = [
        "until MainLoop 5",
        "search start",
        "repeat 4 mouse select down; run 10f; search fell; mouse select up; run 10f; search below 10000; run 10f; search same",
        "assert search.count == 1 && search.first == fuelLevel",
        "freeze search.first 4000",
        "mouse select down",
        "repeat 20 run 5f; assert [fuelLevel] == 4000",
    ];
    let ran = commands(&Bench::new(), &[lander.to_str().unwrap(), "--read-only"], &script);
    assert_eq!(ran.status, Some(0), "{ran:?}");
}
