//! The examples in the debugger's pages of the manual, run in order in a folder for each page.
//!
//! | A block marked | Is |
//! |---|---|
//! | `sh` | Commands for a shell, which must succeed |
//! | `demo`, `lander` | A script for the bundled demo or for Lander, which must succeed with no warning |
//! | `output` | All that the block before prints |
//! | `asm`, `basic`, `records`, `script` | A file, which its first line names |
//! | `window`, `gdb`, `text` | Not run here |

#![cfg(unix)]

use std::path::Path;

use crate::{Bench, Ran, finish, program};

const PAGES: [&str; 6] = ["tutorial", "debugger", "debugging-basic", "your-program", "measuring", "gdb"];

fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../docs/{name}.md"))).unwrap()
}

/// Each block's mark and text.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect()
}

fn shell(bench: &Bench, commands: &str) -> Ran {
    let script = format!("set -e\nsyracuse() {{ \"$PROGRAM\" \"$@\"; }}\n{commands}");
    finish(bench.prepare("sh").env("PROGRAM", program()).args(["-c", &script]), b"")
}

/// Runs a page's examples, or only those for Lander, and returns their folder and how many there were.
fn follow(name: &str, lander: Option<&Path>) -> (Bench, usize) {
    let (bench, page) = (Bench::new(), page(name));
    let (mut printed, mut count) = (None, 0);
    for (mark, text) in blocks(&page) {
        let ran = match (mark, lander) {
            ("lander", Some(game)) => bench.run(&[game.to_str().unwrap(), "--read-only", "-e", text]),
            ("sh", None) => shell(&bench, text),
            ("demo", None) => bench.run(&["-e", text]),
            ("output", None) => {
                assert_eq!(printed.take().as_deref(), Some(text), "{name}");
                continue;
            }
            ("asm" | "basic" | "records" | "script", _) => {
                bench.file(text.lines().next().unwrap().rsplit([' ', '>']).next().unwrap(), text);
                continue;
            }
            ("lander" | "sh" | "demo" | "output" | "window" | "gdb" | "text", _) => continue,
            _ => panic!("{name} has a block marked '{mark}'"),
        };
        assert_eq!(ran.status, Some(0), "{name}: {text}{ran:?}");
        assert!(mark == "sh" || ran.errors.is_empty(), "{name}: {text}{ran:?}");
        if mark == "lander" {
            assert!(ran.output.lines().count() > 3, "{name}: {text}{ran:?}");
        }
        (printed, count) = (Some(ran.output), count + 1);
    }
    (bench, count)
}

#[test]
fn the_examples_work() {
    let counts = PAGES[1..].iter().map(|name| follow(name, None).1);
    assert!(counts.sum::<usize>() >= 7);
}

#[test]
fn no_example_is_left_out_by_being_indented() {
    for name in PAGES {
        let page = page(name);
        let prose = page.split("```").step_by(2).flat_map(str::lines);
        assert_eq!(prose.filter(|line| line.starts_with("    ")).collect::<Vec<_>>(), [""; 0], "{name}");
    }
}

#[test]
fn the_tutorials_check_passes_and_can_fail_for_its_picture_and_its_budget() {
    let (bench, _) = follow("tutorial", None);
    let page = page("tutorial");
    let blocks = blocks(&page);
    let (_, job) = blocks.last().unwrap();
    let first = |file: &str| blocks.iter().find(|(_, text)| text.starts_with(&format!("; {file}"))).unwrap().1;

    bench.file("bars.s", first("bars.s").replace("AND     r0, r0, #255", "AND     r0, r0, #254"));
    let other_picture = shell(&bench, job);
    assert!(other_picture.status == Some(1) && other_picture.errors.contains("pixels"), "{other_picture:?}");

    bench.file("bars.s", first("bars.s"));
    bench.file("fill.s", first("fill.s"));
    bench.file("check.txt", std::fs::read_to_string(bench.path("check.txt")).unwrap().replace("assert-screen", "#"));
    let too_slow = shell(&bench, job);
    assert!(too_slow.status == Some(1) && too_slow.errors.contains("draw.worst is"), "{too_slow:?}");
}

#[test]
#[ignore = "needs the corpus"]
fn the_examples_for_lander_work() {
    let game = syracuse_testkit::corpus("lander/!Lander.zip").canonicalize().unwrap();
    assert_eq!(PAGES.iter().map(|name| follow(name, Some(&game)).1).sum::<usize>(), 3);
}
