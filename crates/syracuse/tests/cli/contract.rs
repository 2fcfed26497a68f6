//! Arguments, exit statuses, the two output streams, and repeatability.

use syracuse_media::adfs::Format;

use syracuse_testkit::noise;

use super::*;

#[test]
fn commands_run_in_the_order_given() {
    let bench = Bench::new();
    bench.file("script", "print 2 # a comment\n\nprint 3\n");
    let ran = bench.run(&["-e", "print 1", "--script", "script", "-e", "print 4", "-e", "quit", "-e", "print 5"]);
    let output = "&00000001\n&00000002\n&00000003\n&00000004\n".into();
    assert_eq!(ran, Ran { status: Some(0), output, errors: String::new() });
}

#[test]
fn the_exit_status_says_what_went_wrong() {
    let bench = Bench::new();
    let cases: [(&[&str], i32); 10] = [
        (&["--model", "A440-1", "--ram", "8m", "--engine", "reference", "-e", "assert 1"], 0),
        (&["-e", "assert 1 == 2"], 1),
        (&["-e", "until &4444 within 20ms"], 1),
        (&["-e", "frobnicate"], 2),
        (&["--model", "a9000"], 2),
        (&["--ram", "3M"], 2),
        (&["--ram", "16M"], 2),
        (&["--script", "missing"], 2),
        (&["--hostfs", "missing"], 2),
        (&["-e", "insert 0 missing"], 2),
    ];
    for (arguments, status) in cases {
        let ran = bench.run(arguments);
        assert_eq!((ran.status, &*ran.output, ran.errors.is_empty()), (Some(status), "", status == 0), "{arguments:?}");
    }
}

#[test]
fn a_script_in_utf_16_with_no_mark_is_refused_with_the_cause() {
    let bench = Bench::new();
    let script: Vec<u8> = "print 1\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    bench.file("script", &script);
    for ran in [bench.run(&["--script", "script"]), finish(&mut bench.headless(&[]), &script)] {
        assert!(ran.status == Some(2) && ran.errors.contains("UTF-16 with no byte-order mark"), "{ran:?}");
    }
}

#[test]
fn a_script_reads_alike_however_it_was_saved() {
    let bench = Bench::new();
    let script = "print 1\nrun 1ms\nprint &2A\n";
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{FEFF}{script}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let variants = [
        script.into(),
        script.trim_end().replace('\n', "\r\n").into(),
        script.replace('\n', "\r").into(),
        format!("\u{FEFF}{script}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        script.replace(' ', "\t").replace('\n', " \n\n  ").into(),
        script.to_uppercase().into(),
    ];
    for (number, variant) in variants.iter().enumerate() {
        let expected = Ran { status: Some(0), output: "&00000001\n&0000002A\n".into(), errors: String::new() };
        bench.file("script", variant);
        assert_eq!(bench.run(&["--script", "script"]), expected, "variant {number}");
        assert_eq!(finish(&mut bench.headless(&[]), variant), expected, "variant {number} on standard input");
    }
}

#[test]
fn a_file_that_cannot_be_used_gets_one_line() {
    let bench = Bench::new();
    syracuse_session::create_disc(&bench.path("whole.adf"), Format::E, "Disc").unwrap();
    bench.file("empty.adf", "");
    bench.file("truncated.adf", &fs::read(bench.path("whole.adf")).unwrap()[..1500]);
    bench.file("letter.txt", "Dear Sir\n");
    bench.file("noise.zip", noise(1, 30_001));
    bench.file("amiga.adf", [&b"DOS\0"[..], &[0; 901_116]].concat());
    bench.file("Code,8000-A614", [0; 100]);
    for name in ["missing.adf", "empty.adf", "truncated.adf", "letter.txt", "noise.zip", "amiga.adf", "Code,8000-A614"]
    {
        for arguments in [&[name][..], &["--rom", name]] {
            let Ran { status, output, errors } = bench.run(arguments);
            assert_eq!((status, &*output, errors.lines().count()), (Some(2), "", 1), "{arguments:?}: {errors}");
            assert!(errors.contains(name), "{errors}");
        }
    }
    bench.file("noise.adf", noise(2, 819_200));
    assert_eq!(bench.run(&["noise.adf"]).status, Some(2));
    assert_eq!(bench.run(&["noise.adf", "--no-autostart"]).status, Some(0));
    assert!(bench.run(&["amiga.adf"]).errors.contains("Amiga"));
    assert!(!bench.run(&["\u{1B}[2Jmissing"]).errors.contains('\u{1B}'));
}

#[test]
fn several_programs_are_listed() {
    let bench = Bench::new();
    bench.file("Games/!One/!Run,feb", "Echo\n");
    bench.file("Games/!Two/!Run,feb", "Echo\n");
    let ran = bench.run(&["Games"]);
    assert!(ran.status == Some(2) && ran.errors.ends_with("--no-autostart for none)\n  !One\n  !Two\n"), "{ran:?}");
    assert_eq!(bench.run(&["Games", "--start", "!Two"]).status, Some(0));
    assert_eq!(bench.run(&["Games", "--no-autostart"]).status, Some(0));
}

#[test]
fn what_the_built_in_system_lacks_ends_the_run() {
    let bench = Bench::new();
    bench.file("Hello,feb", b"Run Resources:$.Apps.!Draw");
    let ran = bench.run(&["Hello,feb", "-e", "run 2s", "-e", "print 1"]);
    assert!(ran.status == Some(2) && ran.output.is_empty() && ran.errors.contains("Acorn's Draw"), "{ran:?}");
    assert!(ran.errors.ends_with("; give an Acorn ROM with --rom\n"), "{ran:?}");
}

#[test]
fn random_bytes_as_a_program_or_a_rom_never_panic() {
    let bench = Bench::new();
    for seed in 0..4 {
        bench.file("Noise,ff8", noise(seed, 20_000));
        bench.file("noise.rom", noise(seed, 512 << 10));
        for arguments in [&["Noise,ff8"][..], &["--rom", "noise.rom"]] {
            let ran = finish(&mut bench.headless(arguments), b"run 1s");
            assert!(matches!(ran.status, Some(0 | 2)) && !ran.errors.contains("panic"), "seed {seed}: {ran:?}");
        }
    }
}

#[test]
fn two_runs_give_the_same_bytes_whatever_the_settings() {
    let run = |settings: &str| {
        let bench = Bench::new();
        bench.file(".config/syracuse/settings.toml", settings);
        let script =
            "record sound.wav\nrun 1s\nmouse move 30 -20\nrun 500ms\nscreenshot picture.png\nsave-state state\n";
        assert_eq!(finish(&mut bench.headless(&[]), script.as_bytes()).status, Some(0));
        assert_eq!(names_in(&bench.path(".config/syracuse")), ["settings.toml"]);
        ["sound.wav", "picture.png", "state"].map(|name| fs::read(bench.path(name)).unwrap())
    };
    let first = run("");
    assert!(first[1].len() > 2000, "the demo is not in the picture");
    assert!(first == run("[machine]\nmodel = 'a5000'\n"));
}

#[test]
fn a_state_or_a_recording_replaces_only_its_own_kind() {
    let bench = Bench::new();
    bench.file("game", "precious");
    for arguments in [["--record-input", "game"], ["-e", "record-input game"], ["-e", "save-state game"]] {
        let ran = bench.run(&arguments);
        assert!(ran.status == Some(2) && ran.errors.contains("game: it is a file of another kind"), "{ran:?}");
        assert_eq!(fs::read(bench.path("game")).unwrap(), b"precious");
    }
    bench.file("state", "");
    let ran = bench.run(&["-e", "save-state state", "-e", "save-state state"]);
    assert_eq!(ran.status, Some(0), "{ran:?}");
    let ran = bench.run(&["-e", "record-input state"]);
    assert!(ran.status == Some(2) && ran.errors.contains("state: it is a save state"), "{ran:?}");
}

#[test]
fn no_command_replaces_a_file_that_is_open() {
    let bench = Bench::new();
    syracuse_session::create_disc(&bench.path("my game.adf"), Format::E, "Disc").unwrap();
    let before = fs::read(bench.path("my game.adf")).unwrap();
    for command in [
        "screenshot my game.adf",
        "SCREENSHOT \"./my game.adf\" full # a comment",
        "dump (&8000 + 4) 4 my game.adf",
        "record my game.adf",
        "trace my game.adf",
        "profile save my game.adf",
    ] {
        for opening in ["my game.adf", "-einsert 0 my game.adf"] {
            let ran = bench.run(&["--no-autostart", opening, "-eprofile start", "-erun 1ms", "-e", command]);
            assert!(ran.status == Some(2) && ran.errors.contains("it is open"), "{ran:?}");
        }
    }
    assert!(fs::read(bench.path("my game.adf")).unwrap() == before);
    assert_eq!(bench.run(&["my game.adf", "-e", "dump &2000000 4 word", "-e", "dump &2000000 4 word"]).status, Some(0));
}

#[test]
fn no_port_adds_to_a_file_that_is_open() {
    let bench = Bench::new();
    syracuse_session::create_disc(&bench.path("game.adf"), Format::E, "Disc").unwrap();
    for port in ["--printer", "--serial"] {
        let ran = bench.run(&["game.adf", port, "./game.adf", "-e", "run 1ms"]);
        assert!(ran.status == Some(2) && ran.errors.contains("it is open"), "{ran:?}");
        assert_eq!(bench.run(&["game.adf", port, "output", "-e", "run 1ms"]).status, Some(0));
    }
}

#[test]
fn an_empty_folder_is_refused_but_a_blank_disc_is_not() {
    let bench = Bench::new();
    fs::create_dir(bench.path("Empty")).unwrap();
    let Ran { status, errors, .. } = bench.run(&["Empty"]);
    assert_eq!((status, errors.lines().count()), (Some(2), 1), "{errors}");
    assert!(["Empty", "--no-autostart", "--hostfs"].iter().all(|word| errors.contains(word)), "{errors}");
    assert_eq!(bench.run(&["Empty", "--no-autostart"]).status, Some(0));
    assert_eq!(bench.run(&["--hostfs", "Empty"]).status, Some(0));
    syracuse_session::create_disc(&bench.path("blank.adf"), Format::E, "Disc").unwrap();
    let ran = bench.run(&["blank.adf"]);
    assert!(ran.status == Some(0) && ran.errors.contains("holds nothing to start"), "{ran:?}");
}

#[test]
fn a_crash_outranks_the_check_that_fails_after_it() {
    let bench = Bench::new();
    bench.file("Crash,ff8", syracuse_asm::assemble(" MOV r0, #&1000000\n LDR r0, [r0]\n", 0x8000).unwrap().bytes);
    for check in ["until &4444 within 20ms", "assert 0"] {
        let ran = bench.run(&["Crash,ff8", "-e", "run 1s", "-e", check]);
        assert!(ran.status == Some(2) && ran.errors.contains(check), "{ran:?}");
    }
    assert_eq!(bench.run(&["Crash,ff8", "-e", "until &4444 within 1s"]).status, Some(2));
}

#[test]
fn a_missing_script_is_named_in_plain_words() {
    let ran = Bench::new().run(&["--script", "nope"]);
    assert_eq!(ran.errors, "syracuse: nope: there is no such script; check the name\n");
}

/// The file is never remade: it holds the built-in system's ROM and its services' state as version 1 saved them.
#[test]
fn a_version_1_state_of_the_built_in_system_runs_on() {
    let bench = Bench::new();
    bench.file("demo.systate", include_bytes!("fixtures/demo-1.systate"));
    // The demo's frame counter and the top of its main loop, where they were then.
    let ran = bench.run(&["demo.systate", "-e", "peek &BC60", "-e", "until &8028 25", "-e", "peek &BC60"]);
    assert_eq!(ran, Ran { status: Some(0), output: "&00000031\n&0000004A\n".into(), errors: String::new() });
}
