//! Stepping through C by its lines.

use crate::Bench;

const SHIP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../debug/tests/debugger/fixtures/c/ship.elf");
const LOOPS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/debugging/calls/loops.elf");
const INLINED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/debugging/calls/inlined.elf");

/// The line that each step ends on, after the commands of `start`.
fn lines(program: &str, start: &str, steps: &[&str]) -> Vec<u32> {
    let bench = Bench::new();
    let script: String = steps.iter().map(|step| format!("{step}\necho -\nstack\n")).collect();
    bench.file("script", format!("symbols {program}\n{start}\n{script}"));
    let ran = bench.run(&[program, "--read-only", "--script", "script"]);
    assert_eq!(ran.status, Some(0), "{}", ran.errors);
    let line = |stack: &str| stack.lines().next().unwrap().rsplit(':').next().unwrap().parse().unwrap();
    ran.output.split("-\n").skip(1).map(line).collect()
}

#[test]
fn step_line_enters_a_function_after_its_prologue_and_back_line_retraces_it() {
    let forwards = [33, 34, 25, 26, 27, 28, 19, 20, 21, 29, 35, 33, 34, 25];
    assert_eq!(lines(SHIP, "until ship.c:42", &["step line"; 14]), forwards);
    let backwards: Vec<_> = forwards.into_iter().rev().skip(1).chain([42]).collect();
    assert_eq!(lines(SHIP, &format!("until ship.c:42{}", "\nstep line".repeat(14)), &["back line"; 14]), backwards);
}

#[test]
fn next_line_goes_round_a_loop_and_out() {
    assert_eq!(lines(SHIP, "until ship.c:34", &["next line"; 11]), [35, 33, 34, 35, 33, 34, 35, 33, 37, 38, 43]);
    assert_eq!(lines(SHIP, "until ship.c:37", &["back line over"; 4]), [33, 35, 34, 33]);
}

#[test]
fn finish_comes_out_a_frame_at_a_time() {
    assert_eq!(lines(SHIP, "until ship.c:20", &["finish"; 3]), [28, 35, 42]);
}

#[test]
fn a_step_from_power_on_finds_the_first_line() {
    assert_eq!(lines(SHIP, "", &["step line"; 4]), [5, 6, 7, 42]);
}

#[test]
fn a_loop_on_one_line_and_a_macro_are_each_one_step() {
    let there_and_back = ["next line", "next line", "back line over", "back line over", "assert [total] == 0"];
    assert_eq!(lines(LOOPS, "until loops.c:19", &there_and_back), [20, 21, 20, 19, 19]);
}

#[test]
fn a_function_on_one_line_is_entered_at_each_call() {
    let steps = lines(LOOPS, "until loops.c:20", &["step line"; 5]);
    assert_eq!(steps.iter().filter(|line| **line == 8).count(), 2, "{steps:?}");
}

#[test]
fn recursion_is_stepped_into_and_over() {
    assert_eq!(lines(LOOPS, "until loops.c:21", &["step line"; 7]), [12, 14, 12, 14, 12, 13, 15]);
    let over = ["next line", "assert r3 == 6", "back line over", "step line", "finish", "assert r0 == 2"];
    assert_eq!(lines(LOOPS, "until loops.c:14", &over), [15, 15, 14, 12, 14, 14]);
}

#[test]
fn an_inlined_function_is_stepped_over_as_a_call_is() {
    assert_eq!(lines(INLINED, "until inlined.c:24", &["next line"; 3]), [25, 26, 27]);
    assert_eq!(lines(INLINED, "until inlined.c:27", &["back line over"; 3]), [26, 25, 24]);
    assert_eq!(lines(INLINED, "until inlined.c:25", &["step line", "next line", "next line"]), [17, 19, 26]);
    assert_eq!(lines(INLINED, "until inlined.c:19", &["back line over"; 3]), [17, 25, 24]);
    // A return into inlined code goes on among that code's lines.
    assert_eq!(lines(INLINED, "until inlined.c:7", &["next line"]), [12]);
    assert_eq!(lines(INLINED, "until inlined.c:7", &["back line over"]), [11]);
}
