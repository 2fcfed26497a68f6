//! Protected discs, and what their images say about starting them.

use syracuse_machine::{Frame, Model};
use syracuse_media::adfs;
use syracuse_testkit::corpus;

use super::acorn::{booted, on_acorn};
use super::*;

const TRACK: usize = 5120;
const OBEY: u32 = 0xFFFF_EB00;
const BOTH_BOARDS: [Model; 2] = [Model::A3000, Model::A5000];

/// Each sector's header word and data.
type JfdTrack = Vec<(u32, Vec<u8>)>;

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn jfd(tracks: &[JfdTrack], flags: u32, script: &str) -> Vec<u8> {
    let (mut table, mut lists, mut data) = (Vec::new(), Vec::new(), Vec::new());
    for track in tracks {
        table.push(4 * lists.len() as u32);
        for (header, bytes) in track {
            lists.extend([*header, data.len() as u32]);
            data.extend(bytes);
        }
        lists.push(u32::MAX);
    }
    let offsets = [0, table.len(), table.len() + lists.len()].map(|words| 316 + 4 * words as u32);
    let rest = words(&[flags, 0, script.len() as u32]);
    let header = [&b"JFDI"[..], &[0; 20], &words(&offsets), &[0; 268], &rest].concat();
    [header, words(&table), words(&lists), data, script.into()].concat()
}

fn tracks(image: &[u8]) -> Vec<JfdTrack> {
    let sectors =
        |track: &[u8]| (0..).zip(track.chunks(1024)).map(|(n, data)| (0xFF02_0003 | n << 8, data.into())).collect();
    image.chunks(TRACK).map(sectors).collect()
}

fn blank() -> Adfs<Vec<u8>> {
    adfs::format(vec![0; 160 * TRACK], Format::E, "Original").unwrap()
}

fn in_drive(session: &Session) -> Adfs<Floppy> {
    Adfs::open(session.machine().board().floppy(0).unwrap().clone()).unwrap()
}

/// Two applications, each of which leaves a directory of its name, and the tracks that they need.
fn two_applications() -> Vec<JfdTrack> {
    let mut disc = blank();
    for name in ["Editor", "Game"] {
        let path = [format!("!{name}"), "!Run".into()];
        disc.create_directory(&path[..1]).unwrap();
        disc.save(&path, OBEY, 0, format!("CDir ADFS::0.$.{name}\nFX 162,30,77\n").as_bytes()).unwrap();
    }
    tracks(&disc.into_storage()[..3 * TRACK])
}

#[test]
fn a_jfds_script_chooses_the_program_and_its_flags_keep_the_cmos_and_warn() {
    const PROTECT_CMOS_AND_ARM250_ONLY: u32 = 0x204;
    for (flags, kept) in [(0, true), (PROTECT_CMOS_AND_ARM250_ONLY, false)] {
        let bench = Bench::new();
        let script = "ADFS\nDir ADFS::0.$\nRun !Game.Loader\nADFEject\n";
        let mut options = options(&[&bench.file("game.jfd", jfd(&two_applications(), flags, script))]);
        options.profile = bench.profile();
        options.machine.model = Some(Model::A5000);
        let mut session = Session::open(options.clone()).unwrap();
        run(&mut session, "run 1s");
        let names: Vec<_> = in_drive(&session).list(&[]).unwrap().into_iter().map(|entry| entry.name).collect();
        assert_eq!(names, ["!Editor", "!Game", "Game"]);
        assert_eq!(session.machine().cmos()[30], 77);
        assert_eq!(says(&close(session), "not marked as running on an ARM3"), !kept);

        options.start = Start::Nothing;
        assert_eq!(says(&close(at_prompt(options.clone())), "CMOS changes are not kept"), !kept);
        options.files.clear();
        assert_eq!(Session::open(options).unwrap().machine().cmos()[30] == 77, kept);
    }
}

#[test]
fn a_jfd_that_needs_shift_break_boots_whatever_its_boot_file_looks_like() {
    const SHIFT_BREAK: u32 = 1 << 5;
    const IN_THE_SCREEN: u32 = 0x1FF_F000;
    let bench = Bench::new();
    let mut disc = blank();
    let loop_for_ever = words(&[0xEAFF_FFFE]);
    disc.save(&["!Boot".into()], IN_THE_SCREEN, IN_THE_SCREEN, &loop_for_ever).unwrap();
    disc.set_boot_option(2).unwrap();
    let tracks = tracks(&disc.into_storage()[..2 * TRACK]);
    for (flags, boots) in [(0, false), (SHIFT_BREAK, true)] {
        let session = at_prompt(options(&[&bench.file("game.jfd", jfd(&tracks, flags, ""))]));
        assert_eq!(session.machine().peek(IN_THE_SCREEN) == Some(0xEAFF_FFFE), boots);
    }
}

#[test]
fn a_state_with_zeros_for_a_missing_track_goes_on_writing_to_its_image() {
    let bench = Bench::new();
    let (mut whole, state) = (blank().into_storage(), bench.path("state"));
    whole[159 * TRACK..].fill(0);
    let image = bench.file("short.adf", &whole);
    // The first release made this same disc of the short image.
    at_prompt(idle(&[&image])).save_state(&state).unwrap();
    bench.file("short.adf", &whole[..159 * TRACK]);

    let mut session = at_prompt(idle(&[&state, &image]));
    star(&mut session, "CDir ADFS::0.$.Later");
    assert_eq!(close(session), []);
    assert_eq!(catalogue(&image), ["Later"]);
    assert_eq!(fs::read(&image).unwrap().len(), 159 * TRACK);
}

#[test]
fn a_save_on_sectors_that_a_jfd_leaves_out_is_there_in_the_next_run() {
    let bench = Bench::new();
    let mut options = idle(&[&bench.file("game.jfd", jfd(&tracks(&blank().into_storage()[..4096]), 0, ""))]);
    options.profile = bench.profile();
    for name in ["First", "Second"] {
        let mut session = at_prompt(options.clone());
        star(&mut session, &format!("Save ADFS::0.$.{name} 3800000 +2000"));
        close(session);
    }
    let session = at_prompt(options);
    for name in ["First", "Second"] {
        assert!(in_drive(&session).read(&[name.into()], 0, u32::MAX).unwrap() == session.machine().rom()[..0x2000]);
    }
}

/// Runs BASIC on RISC OS with `image` in the drive, and gives what it puts to the file `F`.
fn basic(bench: &Bench, image: &Path, model: Model, program: &str) -> (Session, String) {
    bench.file("Host/Test", format!("F=OPENOUT\"HostFS:$.Result\"\n{program}\nCLOSE#F\n"));
    let mut options = idle(&[image]);
    options.machine.model = Some(model);
    options.hostfs.push(bench.path("Host"));
    let mut session = booted(options);
    for command in ["Mount 0", "BASIC -quit HostFS:$.Test"] {
        star(&mut session, command);
        run(&mut session, "run 5s");
    }
    run(&mut session, "run 40s");
    (session, fs::read_to_string(bench.path("Host/Result,ffd")).unwrap())
}

#[test]
#[ignore = "needs the corpus"]
fn adfs_reads_a_sector_of_128_bytes_whether_sound_or_not() {
    let mut tracks = tracks(&blank().into_storage());
    let key = |text: &str| format!("{text:.<127}\r").into_bytes();
    tracks[159] = vec![(0xFF02_0500, key("sound")), (0xFF02_0920, key("spoilt"))];
    let program = "DIM R 64,B 256:FOR I=0 TO 63:R?I=0:NEXT:R?0=7:R?1=10:R?2=2:R?3=2:R!16=1600*128
        FOR K=5 TO 9 STEP 4:$B=\"\":SYS \"XADFS_DiscOp\",,1+(R<<6),(1590+K)*128,B,128 TO ;V
        BPUT#F,STR$(V AND 1)+$B:NEXT";
    for model in [Model::A3000, Model::A3010, Model::A5000] {
        let bench = Bench::new();
        let result = basic(&bench, &bench.file("key.jfd", jfd(&tracks, 0, "")), model, program).1;
        assert_eq!(result, format!("0{:.<127}\n1{:.<127}\n", "sound", "spoilt"), "on the {model}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_missing_last_track_fails_to_verify_even_after_a_save() {
    let program = "OSCLI \"Save :0.Scores 3800000 +100\"
        FOR T=158 TO 159:SYS \"XADFS_DiscOp\",,0,T*5120,0,1024 TO ;V:BPUT#F,STR$(V AND 1):NEXT";
    for model in BOTH_BOARDS {
        let bench = Bench::new();
        let image = bench.file("short.adf", &blank().into_storage()[..159 * TRACK]);
        let (session, result) = basic(&bench, &image, model, program);
        assert_eq!(result, "0\n1\n", "on the {model}");
        close(session);
        assert_eq!(catalogue(&image), ["Scores"]);
        assert_eq!(fs::read(&image).unwrap().len(), 159 * TRACK);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn adfs_saves_on_sectors_and_tracks_that_an_image_leaves_out() {
    let (whole, rom) = (blank().into_storage(), fs::read(corpus("roms/riscos-3.10.rom")).unwrap());
    for model in BOTH_BOARDS {
        for image in [&whole[..4096], &whole[..3 * TRACK], &jfd(&tracks(&whole[..TRACK + 2048]), 0, "")] {
            let bench = Bench::new();
            let program = "OSCLI \"Save :0.Rom 3800000 +8000\":BPUT#F,\"saved\"";
            let (session, result) = basic(&bench, &bench.file("disc", image), model, program);
            assert_eq!(result, "saved\n", "{} bytes on the {model}", image.len());
            assert!(in_drive(&session).read(&["Rom".into()], 0, u32::MAX).unwrap() == rom[..0x8000]);
        }
    }
}

/// Of Drifter's pictures, only a race has both sky and grass.
fn shows_race(frame: &Frame) -> bool {
    let percent = |is_wanted: fn([u8; 4]) -> bool| {
        100 * frame.pixels.iter().filter(|pixel| is_wanted(pixel.to_ne_bytes())).count() / frame.pixels.len()
    };
    let sky = percent(|[red, green, blue, _]| red == 0 && green == 0 && blue > 0);
    let grass = percent(|[red, green, blue, _]| red == 0 && green > 0 && blue == 0);
    sky >= 15 && grass >= 1
}

/// Its key is two 128-byte sectors with bad CRCs. The race follows the credits and the menu, if no key is pressed.
fn drifter_reaches_its_demo_race(model: Model, on_system: fn(Options) -> Options) {
    const ENOUGH_SECONDS: usize = 10;
    let mut options = on_system(options(&[&corpus("titles/drifter-1.jfd")]));
    options.machine.model = Some(model);
    let mut session = Session::open(options).unwrap();
    session.timeline_mut().set_history_budget(0);
    let insert = format!("insert 0 \"{}\"", corpus("titles/drifter-2.jfd").display());
    for command in ["run 100s", &insert, "run 1s", "key Space"] {
        run(&mut session, command);
    }
    let mut before = Vec::new();
    let is_racing = |_: &u32| {
        run(&mut session, "run 1s");
        let frame = session.machine().frame();
        std::mem::replace(&mut before, frame.pixels.clone()) != frame.pixels && shows_race(frame)
    };
    assert_eq!((0..360).filter(is_racing).take(ENOUGH_SECONDS).count(), ENOUGH_SECONDS);
}

#[test]
#[ignore = "needs the corpus"]
fn drifter_races_on_an_a3000() {
    drifter_reaches_its_demo_race(Model::A3000, on_acorn);
}

#[test]
#[ignore = "needs the corpus"]
fn drifter_races_on_an_a3010() {
    drifter_reaches_its_demo_race(Model::A3010, on_acorn);
}

#[test]
#[ignore = "needs the corpus"]
fn drifter_races_on_an_a5000() {
    drifter_reaches_its_demo_race(Model::A5000, on_acorn);
}

#[test]
#[ignore = "needs the corpus"]
fn drifter_races_on_the_built_in_system_on_an_a3000() {
    drifter_reaches_its_demo_race(Model::A3000, |options| options);
}

#[test]
#[ignore = "needs the corpus"]
fn drifter_races_on_the_built_in_system_on_an_a5000() {
    drifter_reaches_its_demo_race(Model::A5000, |options| options);
}
