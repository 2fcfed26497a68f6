//! A file that is written afresh, piece by piece, keeps its old contents on a disc or in an archive until it is closed.

use super::acorn::{booted, on_acorn};
use super::overlays::keeping;
use super::*;

const OLD: &str = "the old text";
const LINE: &str = "a line of text\n";
const LINES: usize = 200;

type Files = BTreeMap<String, Vec<u8>>;

fn stars(session: &mut Session, root: &str, commands: &[&str]) {
    for command in commands {
        star(session, &command.replace('$', root).replace("Host.", "HostFS::Host.$."));
        run(session, "run 2s");
    }
}

fn with_host(bench: &Bench, file: &Path) -> Options {
    bench.file("Host/Old", OLD);
    bench.file("Host/Long", LINE.repeat(LINES));
    let mut options = keeping(bench, file);
    options.hostfs.push(bench.path("Host"));
    options
}

fn lines_in(bytes: &[u8]) -> usize {
    String::from_utf8_lossy(bytes).matches(LINE.trim_end()).count()
}

/// Leaves a save unfinished in each way, and finishes it from a state. `saved` gives the files that the host holds.
fn check(system: fn(Options) -> Session, mut options: Options, root: &str, draft: &str, saved: impl Fn() -> Files) {
    let state = options.hostfs[0].with_file_name("state");
    let mut session = system(options.clone());
    stars(&mut session, root, &["Copy Host.Old $.Doc ~C~V", "Spool $.Doc", "Type Host.Long"]);
    session.save_state(&state).unwrap();
    // This is what a kill would leave.
    session.flush().unwrap();
    let files = saved();
    assert_eq!(files["Doc"], OLD.as_bytes());
    assert!(lines_in(&files[draft]) > LINES / 2);
    close(session);
    assert_eq!(saved(), files);

    options.files.push(state);
    let mut session = Session::open(options).unwrap();
    stars(&mut session, root, &["Spool"]);
    assert_eq!(close(session), []);
    let files = saved();
    assert_eq!((lines_in(&files["Doc"]), files.get(draft)), (LINES, None));
}

fn check_archive(system: fn(Options) -> Session, choose: fn(Options) -> Options) {
    let bench = Bench::new();
    let archive = bench.file("disc.zip", include_bytes!("../fixtures/files.zip"));
    let overlay = || fs::read_dir(bench.path("overlays")).unwrap().next().unwrap().unwrap().path();
    check(system, choose(with_host(&bench, &archive)), "HostFS::disc.$", "Doc~unfinished", || files_in(&overlay()));
}

#[test]
fn an_archive_keeps_the_old_file() {
    check_archive(at_prompt, |options| options);
}

#[test]
#[ignore = "needs the corpus"]
fn an_archive_keeps_the_old_file_under_risc_os() {
    check_archive(booted, on_acorn);
}

#[test]
fn a_disc_keeps_the_old_file() {
    let discs =
        [("d.adf", Format::D, "ADFS::0.$"), ("e.adf", Format::E, "ADFS::0.$"), ("h.hdf", HARD_DISC, "ADFS::4.$")];
    for (name, format, root) in discs {
        let bench = Bench::new();
        let disc = bench.disc(name, format);
        check(at_prompt, with_host(&bench, &disc), root, "Doc~part", || files_in(&disc));
    }
}

#[test]
fn programs_see_only_the_new_file_until_a_reset() {
    let bench = Bench::new();
    let disc = bench.disc("disc.adf", Format::E);
    let mut session = at_prompt(with_host(&bench, &disc));
    let commands = ["Copy Host.Old $.Document ~C~V", "Spool $.Document", "EnumDir $ Host.Open"];
    stars(&mut session, "ADFS::0.$", &commands);
    run(&mut session, "reset");
    run(&mut session, "run 1s");
    stars(&mut session, "ADFS::0.$", &["Spool $.Document", "Access $.Document LR", "Spool", "EnumDir $ Host.After"]);
    close(session);
    let listed = |name| fs::read_to_string(bench.path("Host").join(name)).unwrap();
    assert_eq!([listed("Open"), listed("After")], ["Document\n", "Document\nDocum~part\n"]);
    assert!(String::from_utf8_lossy(&contents(&disc, "Document")).contains("Access"));
}

#[test]
fn the_old_file_gives_way_when_its_room_or_the_spare_name_is_needed() {
    let cases: [(&[&str], &[&str]); 3] = [
        (&["Create $.Doc 90000", "Spool $.Doc", "Create $.Big 90000"], &["Big", "Doc"]),
        (&["Create $.Doc C7000", "Spool $.Doc"], &["Doc"]),
        (&["Create $.Doc 10", "Spool $.Doc", "CDir $.Doc~part"], &["Doc", "Doc~part"]),
    ];
    for (commands, names) in cases {
        let bench = Bench::new();
        let disc = bench.disc("disc.adf", Format::E);
        let mut session = at_prompt(with_host(&bench, &disc));
        stars(&mut session, "ADFS::0.$", &[commands, &["Type Host.Long", "Spool"]].concat());
        close(session);
        assert_eq!(catalogue(&disc), names);
        assert_eq!(lines_in(&contents(&disc, "Doc")), LINES, "{commands:?}");
    }
}

#[test]
fn a_draft_takes_no_place_in_a_directory_from_a_program() {
    const PLACES: usize = 77;
    for made_before in [PLACES - 1, PLACES] {
        let bench = Bench::new();
        let disc = bench.disc("disc.adf", Format::E);
        let creates = |numbers: std::ops::Range<usize>| numbers.map(|it| format!("Create ADFS::0.$.F{it} 10\n"));
        bench.file("Host/Before,feb", creates(0..made_before).collect::<String>());
        bench.file("Host/During,feb", creates(made_before..PLACES).collect::<String>());
        let mut session = at_prompt(with_host(&bench, &disc));
        let commands = ["Obey Host.Before", "Spool $.F0", "Obey Host.During", "Type Host.Long", "Spool"];
        stars(&mut session, "ADFS::0.$", &commands);
        close(session);
        assert_eq!((catalogue(&disc).len(), lines_in(&contents(&disc, "F0"))), (PLACES, LINES));
    }
}
