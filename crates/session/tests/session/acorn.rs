//! HostFS, autostart and the discs as RISC OS 3.10 itself uses them.

use std::ops::Range;

use syracuse_machine::Model;
use syracuse_session::RomChoice;
use syracuse_testkit::corpus;

use super::*;

pub(crate) fn on_acorn(mut options: Options) -> Options {
    options.machine.rom = Some(RomChoice::Path(corpus("roms/riscos-3.10.rom")));
    options
}

fn boot_to_prompt(session: &mut Session) {
    for command in ["run 20s", "key F12", "run 500ms"] {
        run(session, command);
    }
}

pub(crate) fn booted(options: Options) -> Session {
    let mut session = Session::open(on_acorn(options)).unwrap();
    boot_to_prompt(&mut session);
    session
}

/// Gives a command the time that a floppy takes.
fn slowly(session: &mut Session, command: &str) {
    star(session, command);
    run(session, "run 4s");
}

#[test]
#[ignore = "needs the corpus"]
fn hostfs_does_what_a_filing_system_should() {
    let bench = Bench::new();
    let data: Vec<u8> = (0..70_001u32).map(|number| (number * 7 % 251) as u8).collect();
    bench.file("Work/Caf\u{e9} data.bin,ffd", &data);
    bench.file("Work/Old", "code");
    bench.file("Work/Old.inf", "Old 8000 8004");
    bench.file("secret", "secret");
    let program = [
        "F=OPENOUT\"Stream\":FOR I=1 TO 3000:BPUT#F,I:NEXT:CLOSE#F",
        "F=OPENUP\"STREAM\":PTR#F=1500:B=BGET#F:EXT#F=2500:PTR#F=2499:BPUT#F,B:EXT#F=5000:CLOSE#F",
        "*CDir Dir",
        "*Copy Caf* Dir.* ~C~V",
        "*Rename Old Dir.New",
        "*Save Gone 8000 +10",
        "*Delete gone",
        "*Create Typed 10",
        "*SetType Typed Obey",
        "*Copy ^.secret Stolen ~C~V",
        "*Save $.^.^.Escaped 8000 +10",
        "*Ex Dir { > Listing }",
    ];
    let mut options = idle(&[]);
    options.hostfs.push(bench.path("Work"));
    let mut session = booted(options);
    for line in ["HostFS", "BASIC"].iter().chain(&program) {
        star(&mut session, line);
        run(&mut session, "run 1s");
    }
    let read = |name: &str| fs::read(bench.path("Work").join(name)).unwrap_or_else(|_| panic!("there is no {name}"));
    let mut stream: Vec<u8> = (1..=2499).map(|number: u32| number as u8).chain([1501u32 as u8]).collect();
    stream.resize(5000, 0);
    assert!(read("Stream,ffd") == stream);
    assert!(read("Dir/Caf\u{e9} data.bin,ffd") == data);
    assert_eq!(read("Dir/New"), b"code");
    assert_eq!(read("Typed,feb").len(), 16);
    let listing = String::from_utf8_lossy(&read("Listing,ffd")).into_owned();
    assert!(listing.contains("HostFS::Work.$.Dir") && listing.contains("00008000 00008004"), "{listing}");
    for entry in fs::read_dir(bench.path("Work")).unwrap() {
        let name = entry.unwrap().file_name().to_string_lossy().into_owned();
        assert!(!name.starts_with("Gone") && !name.starts_with("Stolen"), "{name}");
    }
    assert_eq!(fs::read_dir(bench.0.path()).unwrap().count(), 2);
}

#[test]
#[ignore = "needs the corpus"]
fn a_formatted_floppy_gives_its_bytes_back_after_a_restart() {
    let bench = Bench::new();
    let disc = bench.file("blank.adf", vec![0; 819_200]);
    let mut session = booted(idle(&[&disc]));
    star(&mut session, "Format 0 E Fresh Y");
    run(&mut session, "run 100s");
    slowly(&mut session, "Save :0.Rom 3800000 +3000");
    assert_eq!(close(session), []);
    assert!(contents(&disc, "Rom") == fs::read(corpus("roms/riscos-3.10.rom")).unwrap()[..0x3000]);

    let mut session = booted(idle(&[&disc]));
    slowly(&mut session, "Load :0.Rom 1FF8000");
    assert_eq!(session.machine().peek(0x1FF_A000), session.machine().peek(0x380_2000));
}

#[test]
#[ignore = "needs the corpus"]
fn swapped_discs_with_one_name_are_both_left_whole() {
    for model in [Model::A3000, Model::A5000] {
        let bench = Bench::new();
        let (a, b) = (bench.disc("a.adf", Format::E), bench.disc("b.adf", Format::E));
        let mut options = idle(&[&a]);
        options.machine.model = Some(model);
        let mut session = booted(options);
        for (disc, name) in [(&a, "A1"), (&b, "B1"), (&a, "A2"), (&b, "B2")] {
            session.insert_file(0, disc).unwrap();
            run(&mut session, "run 1s");
            slowly(&mut session, &format!("Save :0.{name} 3800000 +1000"));
        }
        close(session);
        assert_eq!([catalogue(&a), catalogue(&b)], [["A1", "A2"], ["B1", "B2"]], "on the {model}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_hard_disc_takes_files_on_any_model() {
    let cases = [
        (Model::A5000, HARD_DISC, "ADFS::4"),
        (Model::A440_1, Format::St506 { megabytes: 20 }, "ADFS::4"),
        (Model::A3000, HARD_DISC, "HostFS:"),
    ];
    for (model, format, root) in cases {
        let bench = Bench::new();
        let disc = bench.disc("disc.hdf", format);
        let mut options = idle(&[&disc]);
        options.machine.model = Some(model);
        let mut session = booted(options);
        slowly(
            &mut session,
            &format!("Save {}$.Rom 3800000 +20000", if root.ends_with(':') { root.into() } else { format!("{root}.") }),
        );
        close(session);
        assert_eq!(catalogue(&disc), ["Rom"], "on the {model}");
        assert!(contents(&disc, "Rom") == fs::read(corpus("roms/riscos-3.10.rom")).unwrap()[..0x2_0000]);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_disc_boots_itself_and_configure_is_remembered_but_autostart_is_not() {
    let bench = Bench::new();
    let mut disc = syracuse_media::adfs::format(vec![0; 819_200], Format::E, "Boots").unwrap();
    disc.save(&["!Boot".into()], 0xFFFF_EB00, 0, b"Configure Delay 21\nCDir Booted\n").unwrap();
    disc.set_boot_option(2).unwrap();
    let disc = bench.file("boots.adf", disc.into_storage());
    let mut options = on_acorn(options(&[&disc]));
    options.profile = bench.profile();
    let mut session = Session::open(options.clone()).unwrap();
    run(&mut session, "run 20s");
    close(session);
    assert_eq!(catalogue(&disc), ["!Boot", "Booted"]);

    options.files.clear();
    let cmos = Session::open(options).unwrap().machine().cmos();
    assert_eq!((cmos[12], cmos[16] & 0x10), (21, 0));
}

#[test]
#[ignore = "needs the corpus"]
fn an_installed_rom_becomes_the_default() {
    let bench = Bench::new();
    let mut options = idle(&[]);
    options.profile = bench.profile();
    let installed = bench.profile().unwrap().install_rom(&corpus("roms/riscos-3.10.rom")).unwrap();
    assert!(installed.recognised && installed.name.contains("3.10"));
    assert_eq!(Session::open(options).unwrap().rom(), &installed);
    assert_eq!(bench.profile().unwrap().roms(), [installed]);
}

#[test]
#[ignore = "needs the corpus"]
fn a_floppy_image_is_sound_at_every_moment_of_a_run_of_saves() {
    let bench = Bench::new();
    let disc = bench.disc("disc.adf", Format::E);
    let mut session = booted(idle(&[&disc]));
    star(&mut session, "BASIC");
    star(&mut session, "FOR I=1 TO 70:OSCLI \"Save :0.F\"+STR$I+\" 3800000 +800\":NEXT");
    let mut counts = std::collections::BTreeSet::new();
    for _ in 0..300 {
        run(&mut session, "run 70ms");
        std::thread::sleep(std::time::Duration::from_millis(15));
        counts.insert(catalogue(&disc).len());
    }
    assert!(counts.len() >= 5, "the image was seldom written: {counts:?}");
}

/// Each model, with a disc for it and the path of that disc's root.
const DRIVES: [(Model, Format, &str); 3] = [
    (Model::A5000, HARD_DISC, "ADFS::4.$"),
    (Model::A440_1, Format::St506 { megabytes: 20 }, "ADFS::4.$"),
    (Model::A3000, Format::E, "ADFS::0.$"),
];

fn booted_as(model: Model, files: &[&Path]) -> Session {
    let mut options = idle(files);
    options.machine.model = Some(model);
    booted(options)
}

#[test]
#[ignore = "needs the corpus"]
fn a_file_is_never_saved_half_overwritten() {
    let rom = fs::read(corpus("roms/riscos-3.10.rom")).unwrap();
    // The file grows where it is, stays the same length, and shrinks.
    let parts = [0..0x3000, 0x1_0000..0x1_5000, 0x2_0000..0x2_5000, 0x3_0000..0x3_2000];
    // A D disc's first file lies where a boot block would.
    for (model, format, root) in DRIVES.into_iter().chain([(Model::A3000, Format::D, "ADFS::0.$")]) {
        let bench = Bench::new();
        let disc = bench.disc("disc", format);
        let mut session = booted_as(model, &[&disc]);
        let save = |part: &Range<usize>| format!("Save {root}.File {:X} +{:X}", 0x380_0000 + part.start, part.len());
        let (step, steps_held) = if root.contains('4') { ("run 2ms", 20) } else { ("run 20ms", 2) };
        slowly(&mut session, &save(&parts[0]));
        let (mut image, mut seen) = (Vec::new(), Vec::new());
        for part in &parts[1..] {
            run(&mut session, &format!("type {}", save(part)));
            run(&mut session, "key Return down");
            for count in 0..200 {
                run(&mut session, if count == steps_held { "key Return up" } else { step });
                session.flush().unwrap();
                let now = fs::read(&disc).unwrap();
                if now != image {
                    let file = files_in(&disc).remove("File").unwrap();
                    seen.push(parts.iter().position(|part| rom[part.clone()] == file));
                    image = now;
                }
            }
        }
        seen.dedup();
        assert_eq!(seen, [Some(0), Some(1), Some(2), Some(3)], "{format:?} on the {model}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_change_that_is_under_way_is_finished_or_dropped_whole() {
    for (model, format, root) in DRIVES.into_iter().take(2) {
        let bench = Bench::new();
        let (disc, state) = (bench.disc("disc.hdf", format), bench.path("state"));
        let mut session = booted_as(model, &[&disc]);
        slowly(&mut session, &format!("CDir {root}.Old"));
        run(&mut session, &format!("type CDir {root}.New"));
        session.save_state(&state).unwrap();
        close(session);
        let (before, mut outcomes) = (fs::read(&disc).unwrap(), std::collections::BTreeSet::new());
        for (step, is_reset) in (0..60).flat_map(|step| [(step, false), (step, true)]) {
            fs::write(&disc, &before).unwrap();
            let mut session = Session::open(on_acorn(idle(&[&state, &disc]))).unwrap();
            run(&mut session, "key Return down");
            run(&mut session, &format!("run {}ms", 1 + step * 3));
            if is_reset {
                run(&mut session, "reset");
                run(&mut session, "run 1500ms");
            }
            assert_eq!(close(session), [], "on the {model} at step {step}");
            outcomes.insert(catalogue(&disc));
        }
        assert_eq!(Vec::from_iter(outcomes), [&["New", "Old"][..], &["Old"]], "on the {model}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_machine_whose_disc_cannot_be_shown_writes_to_it_only_after_a_reset() {
    let bench = Bench::new();
    let (disc, state) = (bench.disc("disc.hdf", HARD_DISC), bench.path("state"));
    let mut session = booted_as(Model::A5000, &[&disc]);
    slowly(&mut session, "CDir ADFS::4.$.Dir");
    session.save_state(&state).unwrap();
    slowly(&mut session, "Save ADFS::4.$.Dir.Since 3800000 +8000");
    // The state's machine holds the root in memory.
    slowly(&mut session, "Save ADFS::4.$.Since 3808000 +8000");
    close(session);
    fs::remove_file(bench.path("disc.hdf.history")).unwrap();

    let mut session = Session::open(on_acorn(idle(&[&state, &disc]))).unwrap();
    slowly(&mut session, "Save ADFS::4.$.Stale 3800000 +8000");
    run(&mut session, "reset");
    boot_to_prompt(&mut session);
    slowly(&mut session, "Save ADFS::4.$.Fresh 3800000 +8000");
    assert!(says(&close(session), "until it has been reset"));
    assert_eq!(catalogue(&disc), ["Dir", "Dir.Since", "Fresh", "Since"]);
    let rom = fs::read(corpus("roms/riscos-3.10.rom")).unwrap();
    assert!(contents(&disc, "Since") == rom[0x8000..0x10000]);
}

#[test]
#[ignore = "needs the corpus"]
fn a_state_never_writes_to_a_disc_of_another_shape() {
    let bench = Bench::new();
    let (small, large) = (bench.disc("small.hdf", HARD_DISC), bench.disc("large.hdf", Format::Ide { megabytes: 40 }));
    let mut session = booted_as(Model::A5000, &[&small, &large]);
    session.save_state(&bench.path("state")).unwrap();
    close(session);
    let before = [&small, &large].map(|path| fs::read(path).unwrap());

    let mut session = Session::open(on_acorn(idle(&[&bench.path("state"), &large, &small]))).unwrap();
    run(&mut session, "reset");
    boot_to_prompt(&mut session);
    slowly(&mut session, "Save ADFS::4.$.File 3800000 +8000");
    assert!(says(&close(session), "in the order in which it had them"));
    assert!([&small, &large].map(|path| fs::read(path).unwrap()) == before);
}

#[test]
#[ignore = "needs the corpus"]
fn a_machine_that_is_reset_in_the_middle_of_a_change_can_save_again() {
    const IDE_DATA: &str = "&30107C0";
    for sector in [2, 12, 21] {
        let bench = Bench::new();
        let disc = bench.disc("disc.hdf", Format::Ide { megabytes: 20 });
        let mut session = booted_as(Model::A5000, &[&disc]);
        let watch = format!("watch {IDE_DATA} 4 write hit {}", sector * 256 + 100);
        for command in ["type CDir ADFS::4.$.New", &watch, "key Return down", "run 2s", "delete all", "key Return up"] {
            run(&mut session, command);
        }
        run(&mut session, "reset");
        boot_to_prompt(&mut session);
        slowly(&mut session, "Save ADFS::4.$.After 3800000 +100");
        assert_eq!(close(session), []);
        assert!(catalogue(&disc).contains(&"After".into()), "after sector {sector}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn an_open_file_does_not_hold_up_other_saves() {
    for (model, format, root) in DRIVES {
        let bench = Bench::new();
        let disc = bench.disc("disc", format);
        let mut session = booted_as(model, &[&disc]);
        for line in ["BASIC".into(), format!("F=OPENOUT\"{root}.Open\""), format!("*CDir {root}.First")] {
            slowly(&mut session, &line);
        }
        session.flush().unwrap();
        assert_eq!(catalogue(&disc), ["First", "Open"], "on the {model}");
        slowly(&mut session, &format!("EXT#F=100000:BPUT#F,1:*CDir {root}.Second"));
        run(&mut session, "run 10s");
        assert_eq!(close(session), [], "on the {model}");
        assert_eq!(catalogue(&disc), ["First", "Open", "Second"], "on the {model}");
    }
}
