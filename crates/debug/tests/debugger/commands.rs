//! The command language's contract.

use proptest::prelude::*;
use syracuse_debug::{Action, NoFiles};
use syracuse_machine::{Key, Time};

use crate::properties::seeded;
use crate::rig::Rig;

#[test]
fn expressions_follow_c() {
    let mut rig = Rig::new();
    rig.script("set r0 &1234\npoke Spare &80000001 &11223344");
    for (expression, value) in [
        ("10", 10),
        ("&ff+0x10+0X1", 0x110),
        ("1+2*3<<1", 14),
        ("(1 + 2) * 3", 9),
        ("10-3-2", 5),
        ("1|2^3&6==6", 3),
        ("-7/2", -3i32 as u32),
        ("-7%2", u32::MAX),
        ("-8>>1", -4i32 as u32),
        ("&80000000>>31", 1),
        ("1<<32", 0),
        ("-1<0", 1),
        ("&FFFFFFFF>0", 1),
        ("[Spare]<0", 0),
        ("signed([Spare])<0", 1),
        ("abs(-5)", 5),
        ("[Spare+4]", 0x1122_3344),
        ("[Spare+3]", 0x2233_4480),
        ("byte(Spare+5)", 0x33),
        ("R0&&FF", 0x34),
        ("r0&&2", 1),
        ("r0&255", 0x34),
        ("r0&0xF00", 0x200),
        ("!r0||~0==-1", 1),
        ("0&&1/0", 0),
        ("r0>1?7:1/0", 7),
        ("pc==Loop&&pc==loop", 1),
        ("r15==(pc|psr)&&sp==r13_svc&&r13_irq==&2000", 1),
    ] {
        assert_eq!(rig.script(&format!("print {expression}")), format!("&{value:08X}"), "{expression}");
    }
}

#[test]
fn durations_are_emulated() {
    let mut rig = Rig::new();
    let totals = |rig: &Rig| {
        (rig.timeline.machine().now(), rig.timeline.machine().frames(), rig.timeline.machine().instructions())
    };
    for (duration, micros) in [("20ms", 20_000), ("0.05s", 50_000), ("(2 * 50)us", 100), ("&10MS", 16_000)] {
        let start = totals(&rig).0;
        rig.script(&format!("run {duration}"));
        assert!((micros..micros + 20).contains(&(totals(&rig).0 - start).as_micros()), "{duration}");
    }
    let before = totals(&rig);
    rig.script("run 1000i\nstep\nstep 9");
    assert_eq!(totals(&rig).2, before.2 + 1010);
    let before = totals(&rig);
    rig.script("run 3f\nstep frame");
    assert_eq!(totals(&rig).1, before.1 + 4);
    let line = rig.timeline.machine().beam().1;
    rig.script("step raster");
    assert_eq!(rig.timeline.machine().beam().1, line + 1);
}

#[test]
fn until_counts_arrivals_from_now() {
    let mut rig = Rig::new();
    assert_eq!(rig.script("until Loop\nprint r4"), "&00000001");
    assert_eq!(rig.script("until Loop 3000 within 1s\nprint r4"), "&00000BB9");
    // The BLEQ's condition fails here.
    rig.script("until AfterSwi+4\nassert r4 == 3002");
    assert_eq!(rig.script("break Inner\nuntil Loop 5\nprint r4"), "Breakpoint 1 set: break Inner\n&00000BBE");
}

#[test]
fn unmet_expectations_have_status_1() {
    let mut rig = Rig::new();
    let start = rig.timeline.machine().now();
    let error = rig.attempt("until Spare within 5ms").unwrap_err();
    assert!(error.to_string().contains("Spare was not reached within 5ms"), "{error}");
    assert_eq!((error.exit_status(), (rig.timeline.machine().now() - start).as_micros() / 100), (1, 50));
    let error = rig.attempt("assert [Spare] == 2 # a comment").unwrap_err();
    assert_eq!(
        (error.exit_status(), &*error.to_string()),
        (1, "assertion failed: [Spare] == 2 ([Spare] is &00000000)")
    );
}

#[test]
fn next_and_finish_pass_over_calls_and_interrupts() {
    let mut rig = Rig::new();
    rig.script("run 30ms");
    let ticks = rig.value("[Ticks]");
    // Enough passes for interrupts to land on every kind of step.
    while rig.value("[Ticks]") < ticks + 5 {
        rig.script("until CallOuter\nnext\nassert pc == AfterOuter\nnext\nassert pc == AfterSwi");
        rig.script("until Outer\nnext\nfinish\nassert pc == AfterOuter");
        rig.script("until Inner\nfinish\nassert pc == CallInner+4");
    }
}

#[test]
fn next_passes_over_the_text_after_os_writes() {
    let mut rig = Rig::new();
    rig.script("asm Swi B Spare+32\nasm Spare+32 ADD lr,lr,#8\nasm Spare+36 MOVS pc,lr # skips the text");
    rig.script("asm Spare SWI OS_WriteS\npoke Spare+4 &6C6C6548 &6F\nset pc Spare\nnext\nassert pc == Spare+12");
}

#[test]
fn the_stack_shows_open_calls_only() {
    let mut rig = Rig::new();
    let sites =
        |rig: &Rig| rig.debugger.frames(rig.timeline.machine())[1..].iter().map(|frame| frame.pc).collect::<Vec<_>>();
    let [outer, inner] = ["CallOuter", "CallInner"].map(|name| rig.value(name));
    for (place, expected) in [
        ("Outer", &[outer][..]),
        ("CallInner", &[outer]),
        ("InnerEnd", &[inner, outer]),
        ("StoreSum", &[outer]),
        ("AfterOuter", &[]),
    ] {
        rig.script(&format!("until {place}"));
        assert_eq!(sites(&rig), expected, "at {place}");
    }
}

#[test]
fn memory_goes_out_and_comes_back() {
    let mut rig = Rig::new();
    rig.script("poke Spare &64636261 (1 + 1) -1\ndump Spare+1 8 @some bytes.bin\nload Spare+16 \"@some bytes.bin\"");
    assert_eq!(rig.read("some bytes.bin"), b"bcd\x02\0\0\0\xFF");
    assert_eq!(rig.script("peek Spare+16#no space"), "&02646362");
    assert!(rig.script("mem Spare 4").ends_with("64636261                             abcd"));
    assert_eq!(rig.script("find 0 &4000000 \"bcd\"").lines().filter(|line| line.contains("Spare+")).count(), 2);
    rig.script("poke &8FFC &11110000 &2222");
    assert_eq!(rig.script("find &8000 &2000 &22221111").split(' ').next(), Some("&00008FFE"));
}

#[test]
fn a_patch_reaches_the_instruction_about_to_execute() {
    let mut rig = Rig::new();
    assert_eq!(rig.script("asm pc ADD r4,r4,#16\nstep\nprint r4"), "&00000010");
    let listing = rig.script("dis CallOuter 1");
    assert_eq!(listing.split_whitespace().collect::<Vec<_>>(), ["CallOuter:", "&00008008", "EB000003", "BL", "Outer"]);
}

/// What the keyboard has sent since `from`, as keys going down and up.
fn keys_heard(rig: &Rig, from: u32) -> Vec<(Key, bool)> {
    let bytes: Vec<u8> =
        (from..rig.value("[Heard]")).map(|index| rig.value(&format!("byte(Bytes+{index})")) as u8).collect();
    bytes.chunks(2).map(|pair| (Key(pair[0] << 4 | pair[1] & 15), pair[0] >> 4 == 0xC)).collect()
}

#[test]
fn typing_goes_through_the_keyboard() {
    let mut rig = Rig::new();
    rig.script("run 50ms");
    let from = rig.value("[Heard]");
    rig.script("type a #1\\n # a comment\nkey f12\nmouse adjust down\nrun 10ms");
    let press = |key| vec![(key, true), (key, false)];
    let hash = [vec![(Key::LEFT_SHIFT, true)], press(Key::DIGIT_3), vec![(Key::LEFT_SHIFT, false)]].concat();
    let typed = [press(Key::A), press(Key::SPACE), hash, press(Key::DIGIT_1), press(Key::RETURN), press(Key::F12)];
    assert_eq!(keys_heard(&rig, from), [typed.concat(), vec![(Key::ADJUST, true)]].concat());
    assert_eq!(rig.timeline.held_keys(), [Key::ADJUST]);

    let from = rig.value("[Heard]");
    rig.script(&format!(
        "mouse move 5 -3\nrun 50ms\nassert byte(Bytes+{from}) == 5 && byte(Bytes+{from}+1) == (-3&127)"
    ));
}

#[test]
fn typing_leaves_a_running_machine_running() {
    let mut rig = Rig::new();
    rig.debugger.resume();
    rig.script("key A");
    assert!(rig.debugger.is_running());
}

#[test]
fn screenshots_and_sound_have_the_right_size() {
    let mut rig = Rig::new();
    rig.script("run 3f\nscreenshot @a.png\nscreenshot @a b.png full\nrecord @a.wav\nrun 100ms\nrecord stop");
    let size = |name| png::Decoder::new(std::io::Cursor::new(rig.read(name))).read_info().unwrap().info().size();
    assert_eq!([size("a.png"), size("a b.png")], [(320, 256), (360, 288)]);
    let mut sound = hound::WavReader::open(rig.path("a.wav")).unwrap();
    assert!((4700..=4800).contains(&sound.duration()), "{}", sound.duration());
    assert!(sound.samples::<i16>().any(|sample| sample.unwrap().abs() > 100));
}

#[test]
fn a_trace_has_a_line_an_instruction() {
    let mut rig = Rig::new();
    rig.script("trace @trace.txt\nstep 12\ntrace stop\nstep");
    let trace = String::from_utf8(rig.read("trace.txt")).unwrap();
    assert_eq!(trace.lines().filter(|line| !line.ends_with(':')).count(), 12);
    assert!(trace.starts_with("Loop:\n") && trace.lines().nth(1).unwrap().contains(" r4=00000001"), "{trace}");
}

#[test]
fn a_profile_accounts_for_every_tick() {
    let mut rig = Rig::new();
    rig.script("run 25ms\nuntil Loop");
    let totals = |rig: &Rig| (rig.timeline.machine().now(), rig.timeline.machine().dma_time());
    let before = totals(&rig);
    rig.script("profile start\nuntil Loop 2000\nprofile stop\nprofile save @folded.txt");
    let (after, profile) = (totals(&rig), rig.debugger.profiler());
    assert_eq!((profile.total().time, profile.total().dma), (after.0 - before.0, after.1 - before.1));
    assert!(profile.total().dma > Time::from_millis(1));
    assert_eq!(profile.instruction(rig.value("StoreSum")).unwrap().instructions, 2000);

    let routine =
        |name| profile.routines().into_iter().find(|routine| routine.address == Some(rig.value(name))).unwrap();
    let (outer, inner) = (routine("Outer"), routine("Inner"));
    assert_eq!([outer.calls, outer.own.instructions, inner.calls, inner.own.instructions], [2000, 20_000, 2000, 6000]);
    assert!(outer.total.time >= outer.own.time + inner.own.time);

    let folded = String::from_utf8(rig.read("folded.txt")).unwrap();
    assert!(folded.contains("(outermost);Outer;Inner;(DMA) ") && folded.contains("(IRQ) "), "{folded}");
    let cycles: u64 = folded.lines().map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum();
    assert!(
        cycles.abs_diff(profile.total().time.0 / syracuse_debug::memory_cycle(rig.timeline.machine()).0)
            <= folded.lines().count() as u64
    );
    assert!(rig.script("profile routines 1").ends_with("Outer"));
}

#[test]
fn the_chips_are_shown_as_programmed() {
    let mut rig = Rig::new();
    let shown = rig.script("run 1f\nvidc\nmemc\nioc").split_whitespace().collect::<Vec<_>>().join(" ");
    for fact in [
        "320 x 256, 8 bits a pixel",
        "50.08 Hz",
        "Vend &02013FF0",
        "&00000000 64K &02080000 0 read, write",
        "0 19999",
        "Timer 0 enabled",
    ] {
        assert!(shown.contains(fact), "{fact} is not in {shown}");
    }
}

#[test]
fn what_needs_the_host_is_handed_back() {
    let mut rig = Rig::new();
    for (line, action) in [
        ("insert 1 my disc.adf", Action::Insert { drive: 1, path: "my disc.adf".into() }),
        ("  EJECT\t0 ", Action::Eject { drive: 0 }),
        ("save-state \"a#1\" # why", Action::SaveState("a#1".into())),
        ("stats", Action::Stats),
        ("quit", Action::Quit),
        ("# quit", Action::None),
        ("", Action::None),
    ] {
        assert_eq!(syracuse_debug::execute(line, &mut rig.debugger, &mut rig.timeline, &NoFiles), Ok(action));
    }
}

#[test]
fn a_bad_command_says_why_and_changes_nothing() {
    let mut rig = Rig::new();
    let before = rig.everything();
    let deep = format!("print {}1", "(".repeat(100_000));
    let long = format!("print 1{}", "+1".repeat(100_000));
    for (line, message) in [
        ("peeek 0", "did you mean 'peek'"),
        ("run", "the duration is missing: write 'run DURATION'"),
        ("run 5", "is not a duration"),
        ("run -1s", "cannot be negative"),
        ("run 1s 2s", "'2s' was not expected"),
        ("until 2", "multiple of 4"),
        ("until Loop 0", "starts from 1"),
        ("until Lopp", "did you mean 'Loop'"),
        ("print 1/0", "division by zero"),
        ("print 1+", "a value is missing"),
        ("print (1", "')' is missing"),
        ("print r0=1", "write =="),
        ("print 4294967296", "not a 32-bit number"),
        ("print 9D3C", "write &9D3C"),
        ("print \x1B[2J", "\\x1B"),
        (&deep, "more than 200 parts"),
        (&long, "more than 200 parts"),
        ("peek &20000", "nothing is mapped at &00020000"),
        ("poke Spare 1 2 oops", "no symbol or register 'oops'"),
        ("poke &FFFC 1 2", "nothing is mapped at &00010000"),
        ("poke &3800000 1", "is not RAM"),
        ("set r16 0", "no register 'r16'"),
        ("dump 0 &FFFFFFFF @x", "pass the end"),
        ("dump 0 4 @nowhere/x", "cannot write"),
        ("load 0 @nothing", "cannot read"),
        ("asm pc FROB r0", "cannot assemble"),
        ("type ab\u{263A}", "no key for"),
        ("key Retrun", "did you mean 'Return'"),
        ("key A sideways", "'sideways' was not expected"),
        ("mouse move 1", "DY is missing"),
        ("break Loop if", "the condition is missing"),
        ("break vidc HXR", "choose Palette0"),
        ("watch 0 0", "at least one byte"),
        ("delete 1", "no breakpoint 1"),
        ("back 1000000", "cannot go back that far"),
        ("eject 4", "choose 0 to 3"),
        ("step line", "load a listing"),
        ("replay", "no recording is playing"),
    ] {
        let error = rig.attempt(line).unwrap_err();
        assert!(error.to_string().contains(message), "{line:.40}: {error}");
        assert_eq!(error.exit_status(), 2);
        assert!(!rig.debugger.is_running() && rig.debugger.breakpoints().is_empty());
    }
    assert_eq!(rig.everything(), before);
}

#[test]
fn no_line_panics() {
    let writes_files = ["dump", "screenshot", "record", "trace", "profile", "log", "save-picture"];
    let commands: Vec<_> = syracuse_debug::command_names().filter(|name| !writes_files.contains(name)).collect();
    let pieces = "0 -1 4 &3FFFFFC &7FFFFFFF &FFFFFFFF &3200000 Loop pc r15 psr [ ] ( ) \" £ # { } \\ 1s 9999999999999999999f 1.5i if log hit within change raster swi go all << / % ?";
    let word = prop::collection::vec(prop::sample::select(pieces.split(' ').collect::<Vec<_>>()), 1..3)
        .prop_map(|parts| parts.concat());
    let line = (prop::sample::select(commands), prop::collection::vec(word, 0..4))
        .prop_map(|(name, words)| format!("{name} {}", words.join(" ")));
    let checked = seeded(4).run(&prop::collection::vec(line, 600), |lines| {
        let mut rig = Rig::new();
        for line in lines {
            let outcome = syracuse_debug::execute(&line, &mut rig.debugger, &mut rig.timeline, &NoFiles)
                .and_then(|_| rig.run_for(Time::from_micros(50)));
            prop_assert!(outcome.err().is_none_or(|error| !error.to_string().contains(char::is_control)));
        }
        Ok(())
    });
    checked.unwrap();
}
