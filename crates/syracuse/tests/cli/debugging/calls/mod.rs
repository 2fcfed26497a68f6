//! `stack`, `finish`, `next` and the profile, across SWIs and interrupts.

mod c;

use std::collections::HashMap;

use syracuse_testkit::corpus;

use crate::{Bench, finish, program};

/// A program from this folder, built, and the system to run it on.
struct Subject {
    bench: Bench,
    rom: String,
}

impl Subject {
    fn new(name: &str, rom: String) -> Self {
        let bench = Bench::new();
        let source = format!("{}/tests/cli/debugging/calls/{name}.s", env!("CARGO_MANIFEST_DIR"));
        let built = finish(bench.prepare(program()).args(["asm", &source, "-o", "P,ff8", "--listing", "p.lst"]), b"");
        assert_eq!(built.status, Some(0), "{}", built.errors);
        Self { bench, rom }
    }

    /// What commands print, from the main loop's fifth pass on. They must succeed.
    #[track_caller]
    fn run(&self, commands: &str) -> String {
        self.bench.file("script", format!("symbols p.lst\nuntil Loop 5\n{commands}"));
        let ran = self.bench.run(&["P,ff8", "--rom", &self.rom, "--script", "script"]);
        assert_eq!(ran.status, Some(0), "{}{}", ran.output, ran.errors);
        ran.output
    }

    /// The names in each `stack` that the commands print.
    #[track_caller]
    fn stacks(&self, commands: &str) -> Vec<Vec<String>> {
        let output = self.run(&commands.replace("stack", "stack\necho -"));
        let name = |line: &str| line["&00000000 ".len()..].split("  ").next().unwrap().to_owned();
        output.split_terminator("-\n").map(|stack| stack.lines().map(name).collect()).collect()
    }
}

/// Makes each test for the built-in system, and for RISC OS.
macro_rules! on_both_systems {
    ($($test:ident($program:ident)),* $(,)?) => {
        mod built_in {
            $(#[test] fn $test() { super::$test(&super::Subject::new(stringify!($program), "builtin".to_owned())) })*
        }
        mod risc_os {
            $(#[test] #[ignore = "needs the corpus"] fn $test() { super::$test(&super::on_risc_os(stringify!($program))) })*
        }
    };
}

fn on_risc_os(name: &str) -> Subject {
    Subject::new(name, corpus("roms/riscos-3.10.rom").display().to_string())
}

on_both_systems! {
    finish_leaves_a_waiting_swi(handlers),
    the_stack_leads_from_each_handler_to_the_program(handlers),
    the_stack_reaches_the_main_loop_from_anywhere(handlers),
    next_passes_over_every_kind_of_swi(handlers),
    a_step_ends_at_the_error_handler(handlers),
    the_profile_names_handlers_and_swis(handlers),
    lines_are_stepped_back_as_they_were_stepped(handlers),
    the_c_library_and_its_stack_are_seen_through(library),
}

fn finish_leaves_a_waiting_swi(handlers: &Subject) {
    let into_system = "until Waits\nrun 2ms\n";
    let stacks = handlers.stacks(&format!("{into_system}stack"));
    assert!(stacks[0].ends_with(&["SWI OS_Byte", "Waits", "CallWait", "Loop"].map(String::from)), "{stacks:?}");
    for delay in ["1i", "2i", "5i", "9i", "2ms"] {
        let out = "finish\nassert pc == Back\nfinish\nassert pc == Waited\nfinish\nassert pc == Looped";
        handlers.run(&format!("until Waits\nrun {delay}\n{out}"));
    }
    handlers.run("until SwiWorks\nstep 3\nfinish\nassert pc == SwiWorks+4\nfinish\nfinish\nassert pc == ModuleDone");
    handlers.run("until CallbackWorks\nfinish\nfinish\nassert pc == Added");
}

fn the_stack_leads_from_each_handler_to_the_program(handlers: &Subject) {
    for (handler, ending) in [
        ("EventWorks", "SWI OS_Byte, Waits, CallWait, Loop"),
        ("WriteWorks", "SWI OS_WriteI+120, Writes, Loop"),
        ("SwiWorks", "SWI &C0000, CallModule, Loop"),
        ("CallbackWorks", "SWI OS_AddCallBack, Adds, Loop"),
        ("TimerWorks", "Loop"),
        ("FillWorks", "Loop"),
        ("IrqWorks", "Loop"),
    ] {
        let stack = handlers.stacks(&format!("until {handler}\nstep 2\nstack"))[0].join(", ");
        assert!(stack.starts_with(&format!("Working, {handler}, ")) && stack.ends_with(ending), "{stack}");
    }
}

fn the_stack_reaches_the_main_loop_from_anywhere(handlers: &Subject) {
    let samples = ["step 1\nstack\n".repeat(400), "step 97\nstack\n".repeat(600)].concat();
    for stack in handlers.stacks(&format!("until OnEvent\n{samples}")) {
        assert!(stack.last().unwrap().starts_with("Loop"), "{stack:?}");
        assert_eq!(stack.iter().filter(|name| name.starts_with("Loop")).count(), 1, "{stack:?}");
    }
}

fn next_passes_over_every_kind_of_swi(handlers: &Subject) {
    let swis = [
        ("Waits", "Back"),
        ("Writes", "Written"),
        ("Written", "CallModule"),
        ("CallModule", "ModuleDone"),
        ("Adds", "Added"),
        ("Refused", "Survived"),
        ("Loop", "Looped"),
        ("EventWorks", "EventWorks+4"),
    ];
    let steps = swis.map(|(from, to)| format!("until {from}\nnext\nassert pc == {to}\n"));
    handlers.run(&steps.concat().repeat(3));
}

fn a_step_ends_at_the_error_handler(handlers: &Subject) {
    for (place, step) in [("Fails", "next"), ("Fail+4", "finish"), ("Loop", "next line"), ("Fail+12", "next")] {
        handlers.run(&format!("poke IsFatal 1\nuntil {place}\n{step} within 1s\nassert pc == OnError"));
    }
}

fn the_profile_names_handlers_and_swis(handlers: &Subject) {
    let report = handlers.run("profile start\nuntil Loop 10\nprofile stop\nprofile routines 100\nprofile save folded");
    let folded = std::fs::read_to_string(handlers.bench.path("folded")).unwrap();
    for chain in [
        "Frame;Wait;SWI OS_Byte;(IRQ);OnIrq;Work ",
        "(IRQ);OnEvent;Work ",
        "(IRQ);OnTimer;Work ",
        "(IRQ);OnFill;Work ",
        "Frame;SWI OS_WriteS;",
        ";OnWrite;Work ",
        "Frame;SWI &C0000;OnSwi;Work ",
        "Frame;SWI OS_AddCallBack;OnCallback;Work ",
    ] {
        assert!(folded.contains(chain), "no {chain} in\n{folded}");
    }

    let mut lines = report.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let total: u64 = lines.next().unwrap()[3].parse().unwrap();
    let figures = |row: Vec<&str>| (row[5..].join(" "), [row[0], row[3]].map(|figure| figure.parse::<u64>().unwrap()));
    let rows: HashMap<_, _> = lines.skip(1).map(figures).collect();
    assert!(total - rows.values().map(|[cycles, _]| cycles).sum::<u64>() <= rows.len() as u64, "{report}");
    for once_a_frame in ["Frame", "Wait", "OnEvent", "OnSwi", "OnCallback"] {
        assert_eq!(rows[once_a_frame][1], 10, "{once_a_frame} in\n{report}");
    }
    let handlers = ["OnEvent", "OnWrite", "OnCallback", "OnTimer", "OnIrq", "OnFill", "OnSwi"];
    assert_eq!(handlers.map(|name| rows[name][1]).iter().sum::<u64>(), rows["Work"][1], "{report}");
}

fn lines_are_stepped_back_as_they_were_stepped(handlers: &Subject) {
    for (forwards, backwards, start, count) in
        [("step line", "back line", "Loop", 50), ("next line", "back line over", "Frame", 14)]
    {
        let steps = |step: &str| format!("print pc\n{step}\n").repeat(count);
        let output = handlers.run(&format!("until {start}\n{}{}print pc", steps(forwards), steps(backwards)));
        let places: Vec<_> = output.lines().collect();
        assert!(places.iter().eq(places.iter().rev()), "{places:?}");
    }
    handlers.run("until Waited\nback line over\nassert pc == CallWait");
    handlers.run("until Waits\nrun 2ms\nback line\nassert pc == Waits");
    handlers.run("until Waits\nrun 9i\nstep line\nassert pc == Back");
}

fn the_c_library_and_its_stack_are_seen_through(library: &Subject) {
    for stack in library.stacks("until compare\nstack\nuntil Prints\nstep 60\nstack") {
        assert_eq!(stack.iter().filter(|name| *name == "Deeper").count(), 39, "{stack:?}");
        assert!(stack.contains(&"Descends".to_owned()), "{stack:?}");
    }
    let unwinding = "finish\nassert pc == Unwinds\n".repeat(39);
    library
        .run(&format!("until Prints\nstep 60\nfinish\nassert pc == Printed\n{unwinding}finish\nassert pc == Looped"));
    library.run("until compare\nfinish\nfinish\nassert pc == Sorted\nback line over\nassert pc == Sorts");
    library.run("until Deeper 2\nnext\nassert pc == Unwinds\nfinish\nfinish\nassert pc == Looped");
    library.run("until Sorted\nnext within 1ms\nassert pc > Sorted && pc <= Added");
}
