//! Symbols, listings and descriptions.

use std::fs;

use syracuse_testkit::{corpus, read_corpus};

use crate::{Bench, Ran, finish, program};

impl Bench {
    fn assemble_with(&self, arguments: &[&str]) -> Ran {
        finish(self.prepare(program()).arg("asm").args(arguments), b"")
    }

    /// Runs commands, which are parted by `;`.
    fn debug_file(&self, file: &str, commands: &str) -> Ran {
        let arguments = commands.split(';').flat_map(|command| ["-e", command]);
        self.run(
            &["--read-only", file].into_iter().filter(|word| !word.is_empty()).chain(arguments).collect::<Vec<_>>(),
        )
    }
}

#[track_caller]
fn output(ran: Ran) -> String {
    assert_eq!(ran.status, Some(0), "{ran:?}");
    ran.output
}

fn lander(name: &str) -> String {
    corpus("lander").join(name).display().to_string()
}

#[test]
fn the_assembler_names_file_and_line_as_editors_expect() {
    let bench = Bench::new();
    bench.file("a.s", " MOV r0,#1\n MUL r0,r0,r1\n");
    let ran = bench.assemble_with(&["a.s", "-o", "a.bin"]);
    assert!(ran.status == Some(0) && ran.errors.starts_with("a.s:2:2: warning: R0 is both"), "{ran:?}");
    assert_eq!(fs::read(bench.path("a.bin")).unwrap().len(), 8);
    bench.file("a.s", " MOV r0,#1\nNOP\n MOV r1,#1\n");
    let ran = bench.assemble_with(&["a.s", "-o", "a.bin"]);
    assert!(ran.status == Some(2) && ran.errors.starts_with("a.s:2:1: `NOP` in the first column"), "{ran:?}");
}

#[test]
fn a_source_is_found_from_its_listing_and_checked_against_it() {
    let bench = Bench::new();
    bench.file("my src/main.s", "Start NOP\n GET lib/end.s\n LDR r0, =&12345\n");
    bench.file("my src/lib/end.s", " SWI OS_Exit\n END\nNotes after the end.\n");
    bench.file("out/list/keep", "");
    output(bench.assemble_with(&["my src/main.s", "-o", "out/Game,ff8", "--listing", "out/list/game.lst"]));
    let ran = bench.debug_file("", "symbols out/list/game.lst;symbols files;list end.s:3 1");
    let real = bench.path("my src/lib/end.s").canonicalize().unwrap();
    let is_real = |line: &str| fs::canonicalize(line.trim()).is_ok_and(|path| path == real);
    assert!(ran.errors.is_empty() && ran.output.lines().any(is_real), "{ran:?}");
    assert!(ran.output.ends_with("3 Notes after the end.\n"), "{ran:?}");

    bench.file("my src/main.s", "; Edited.\nStart NOP\n GET lib/end.s\n LDR r0, =&12345\n");
    let ran = bench.debug_file("", "symbols out/list/game.lst;list Start 1");
    assert!(ran.errors.contains("main.s has changed since out/list/game.lst was made"), "{ran:?}");
    assert_eq!(ran.output, "main.s:\n> &00008000     1 Start NOP\n");
}

#[test]
fn a_file_may_have_the_name_of_a_subcommand() {
    let bench = Bench::new();
    bench.file("list", "Mine = &9000");
    assert_eq!(output(bench.debug_file("", "symbols list;print Mine")), "&00009000\n");
}

#[test]
fn a_changed_demo_does_not_get_the_demos_symbols() {
    let bench = Bench::new();
    let source = syracuse_testkit::checkout().join("assets/demo/demo.s");
    output(bench.assemble_with(&[source.to_str().unwrap(), "-o", "demo", "--symbols", "elsewhere"]));
    let demo = fs::read(bench.path("demo")).unwrap();
    let moved = [&demo[..0x3000], &[0, 0, 0xA0, 0xE1], &demo[0x3000..]].concat();
    for (name, code, is_known) in [("Longer,ff8", [&demo[..], b"more"].concat(), true), ("Moved,ff8", moved, false)] {
        bench.file(name, code);
        let ran = bench.debug_file(name, "until &8000;print MainLoop");
        assert_eq!(ran.status == Some(0), is_known, "{ran:?}");
    }
}

#[test]
fn the_demos_description_outlasts_patches_but_not_another_program() {
    let bench = Bench::new();
    let many_words = " 0".repeat(40);
    let patch =
        format!("until MainLoop;poke DrawDots{many_words};asm MainLoop NOP;print MainLoop;reset;until MainLoop");
    output(bench.debug_file("", &patch));
    bench.file("other", [0xFE, 0xFF, 0xFF, 0xEA].repeat(0x400));
    let ran = bench.debug_file("", "until MainLoop;load &8000 other;table;print MainLoop");
    assert!(ran.output.is_empty() && ran.errors.contains("MainLoop"), "{ran:?}");
    // Its variables may have any values when it is first seen.
    output(bench.debug_file("", "run 3s;mouse select;run 2s;save-state later.systate"));
    output(bench.debug_file("later.systate", "until MainLoop"));
}

#[test]
fn the_description_goes_when_the_guest_runs_another_program() {
    let bench = Bench::new();
    bench.file("other.s", " B .\n % &4000");
    bench.file("host/keep", "");
    output(bench.assemble_with(&["other.s", "-o", "host/Other,ff8", "--symbols", "other.txt"]));
    let commands =
        ["run 1s", "key Escape", "run 1s", "type HostFS::host.$.Other\\n", "run 1s", "assert pc == &8000", "echo Ran"];
    let mut arguments = vec!["--hostfs", "host"];
    arguments.extend(commands.into_iter().chain(["print MainLoop"]).flat_map(|command| ["-e", command]));
    let ran = bench.run(&arguments);
    assert!(ran.output == "Ran\n" && ran.errors.contains("MainLoop"), "{ran:?}");
}

/// The address of the row that is marked as current, at `count` moments a few instructions apart.
fn current_rows(bench: &Bench, file: &str, start: &str, count: usize) -> Vec<Option<u32>> {
    let steps = "echo ----;table Particles;step 7;".repeat(count);
    let text = output(bench.debug_file(file, &format!("{start};{steps}echo")));
    let address = |row: &str| u32::from_str_radix(&row.split_once('&').unwrap().1[..8], 16).unwrap();
    text.split("----").skip(1).map(|table| table.lines().find(|row| row.ends_with("< current")).map(address)).collect()
}

/// Each record is marked in its turn, and none out of turn.
#[track_caller]
fn check_order(rows: &[Option<u32>], first: u32) {
    let mut marked: Vec<u32> = rows.iter().flatten().copied().collect();
    marked.dedup();
    assert!(marked.len() >= 3, "{marked:X?}");
    assert_eq!(marked, (first..).step_by(32).take(marked.len()).collect::<Vec<_>>());
    assert_eq!(rows[0], None);
}

fn value(ran: Ran) -> u32 {
    u32::from_str_radix(output(ran).trim().rsplit('&').next().unwrap(), 16).unwrap()
}

#[test]
fn the_demo_marks_its_current_particle() {
    let bench = Bench::new();
    let first = value(bench.debug_file("", "print particles"));
    check_order(&current_rows(&bench, "", "until MoveParticles 60", 100), first);
}

#[test]
fn each_of_the_demos_stops_is_where_it_says() {
    let bench = Bench::new();
    let stop =
        |name: &str, then: &str| output(bench.debug_file("", &format!("break \"{name}\";continue within 60s;{then}")));
    let hit = stop("a rock hits the ship", "assert pc == RockHitsShip;table Particles");
    assert_eq!(hit.lines().filter(|row| row.contains("< rock") && row.ends_with("< current")).count(), 1, "{hit}");
    stop("a particle bounces", "assert signed(r4) < 0;step 2;assert signed(r4) > 0");
    stop("a rock lands", "assert [r11+Particle_Flags] & Flag_Rock");
    stop("a life is lost", "assert pc == LoseLife");
    stop("a frame is finished", "assert [frameCount] == 0");
    assert_eq!(output(bench.debug_file("", "stops")).lines().count(), 5);
    // The rock's pointer is loaded by the instruction before its range starts.
    assert!(output(bench.debug_file("", "until Start;dis NextRock+20 1")).contains("LDR     r11"));
}

#[test]
#[ignore = "needs the corpus"]
fn a_changed_lander_does_not_get_the_originals_symbols() {
    let bench = Bench::new();
    let game = read_corpus("lander/arthur/GameCode,8000-A614");
    for at in [0x2720, 0x2940, 0x5000] {
        bench.file("Game,8000-A614", [&game[..at], &[0, 0, 0xA0, 0xE1], &game[at..]].concat());
        let ran = bench.debug_file("Game,8000-A614", "until &A614;print MainLoop");
        assert!(ran.status == Some(2) && ran.output.is_empty(), "{ran:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_build_of_lander_is_known_before_and_after_it_starts() {
    let bench = Bench::new();
    for build in ["arthur/GameCode,8000-A614", "rebuilt/!Lander", "original/!Lander"] {
        let commands = "until Entry;until MainLoop 20;save-state s.systate;asm MainLoop+4 NOP;run 1s;print MainLoop";
        assert!(output(bench.debug_file(&lander(build), commands)).ends_with("&0000A850\n"));
        assert_eq!(output(bench.debug_file("s.systate", "print MainLoop")), "&0000A850\n");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn landers_listing_leaves_its_variables_their_addresses() {
    let commands = format!("until MainLoop 3;symbols {};print currentScore;print TILES_X;list", lander("listing.txt"));
    let text = output(Bench::new().debug_file(&lander("!Lander.zip"), &commands));
    assert!(text.starts_with("&00012324\n&0000000D\nLander.arm:\n") && text.contains("> &0000A850"), "{text}");
}

#[test]
#[ignore = "needs the corpus"]
fn each_of_landers_stops_is_where_it_says() {
    let (bench, game) = (Bench::new(), lander("!Lander.zip"));
    let start = "until Entry;until SwitchScreenBank 10";
    let rocks = "poke currentScore 4000";
    let planted = |position: &str, flags: &str| {
        let end = " 0".repeat(8);
        format!("poke particleData {position} 0 &400000 0 100 {flags}{end};poke particleEnd particleData+32 1")
    };
    let over_the_sea = planted("&C000000 &5400000 &C000000", "&40000");
    let rock_on_the_ship = planted("&4000000 &2800000 &4000000", "&20000");
    let last_life = format!("{rock_on_the_ship};poke remainingLives 1");
    for (name, before, after) in [
        ("a rock hits the ship", rocks, "assert [mainLoopCount] == 315 && [r10-4] & 1 << 17"),
        ("a rock starts to fall", rocks, "next;assert [[particleEnd]-4] & 1 << 17"),
        ("a particle bounces", "mouse select down", "assert signed(r4) > 0;step 4;assert signed(r4) < 0"),
        ("a particle splashes in the sea", &over_the_sea, "assert r9 == &5500000"),
        ("an object is destroyed", rocks, "assert byte(r14) < 12;step 2;assert byte(r14) >= 12"),
        ("the ship fires", "mouse adjust down", "assert r7 & 1 << 21"),
        (
            "a life is lost",
            &rock_on_the_ship,
            "assert [remainingLives] == 3;until PlacePlayerOnLaunchpad;assert [remainingLives] == 2",
        ),
        ("the game is over", &last_life, "assert [remainingLives] == 0"),
        ("a frame is finished", "echo", "assert pc == &9D3C"),
    ] {
        let commands = format!("{start};{before};break \"{name}\";continue within 60s;{after}");
        let ran = bench.debug_file(&game, &commands);
        assert_eq!(ran.status, Some(0), "{name}: {ran:?}");
    }
    let hit =
        output(bench.debug_file(&game, &format!("{start};{rocks};until LoseLifeFromParticleLoop;table Particles")));
    assert_eq!(hit.lines().filter(|row| row.contains("< rock") && row.ends_with("< current")).count(), 1, "{hit}");
    let busy = format!("{start};mouse select down;until MoveAndDrawParticles 5");
    check_order(&current_rows(&bench, &game, &busy, 300), 0x12900);
}
