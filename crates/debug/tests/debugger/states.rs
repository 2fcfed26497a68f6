//! State files and recordings.

use std::path::Path;

use sha2::{Digest, Sha256};
use syracuse_machine::{Config, Input, Key, Model, Time};
use syracuse_timeline::{Labels, Medium, State, Timeline};

use crate::rig::{Rig, machine_with};

const HEADER: usize = 20;
const BLOCK_HEADER: usize = 36;

fn labels() -> Labels {
    let media = vec![Medium { slot: "ADFS::0".into(), name: "blank.adf".into(), sha256: "0123".into() }];
    Labels { rom_name: "the test ROM".into(), own_rom: true, media, discs: vec![42] }
}

fn first_word(bytes: &[u8]) -> usize {
    u32::from_le_bytes(bytes[..4].try_into().unwrap()) as usize
}

/// Unpacks a block's contents, lets `alter` at them, and packs them with a right checksum.
fn repacked_block(block: &[u8], alter: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut contents = lz4_flex::decompress(&block[BLOCK_HEADER..], first_word(block)).unwrap();
    alter(&mut contents);
    let packed = lz4_flex::compress(&contents);
    [&(contents.len() as u32).to_le_bytes()[..], &Sha256::digest(&packed), &packed].concat()
}

fn repacked(state: &[u8], alter: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    [&state[..HEADER], &repacked_block(&state[HEADER..], alter)].concat()
}

fn repacked_recording(recording: &[u8], alter: impl Fn(&mut Vec<u8>)) -> Vec<u8> {
    let (header, mut rest) = recording.split_at(HEADER);
    let mut file = header.to_vec();
    while !rest.is_empty() {
        let (block, after) = rest[4..].split_at(first_word(rest));
        let block = repacked_block(block, &alter);
        file.extend((block.len() as u32).to_le_bytes());
        file.extend(block);
        rest = after;
    }
    file
}

#[test]
fn a_state_is_small_and_has_a_thumbnail() {
    let mut rig = Rig::new();
    rig.script("run 3f");
    let file = rig.timeline.save_state(labels()).to_bytes();
    assert!(State::is_state(&file) && file.len() < 400_000, "{}", file.len());
    let state = State::from_bytes(&file).unwrap();
    assert_eq!((state.labels(), state.time()), (&labels(), rig.timeline.machine().now()));
    let thumbnail = png::Decoder::new(std::io::Cursor::new(state.thumbnail_png())).read_info().unwrap();
    assert_eq!(thumbnail.info().size(), (160, 128));
}

#[test]
fn only_our_own_rom_goes_into_a_state() {
    let rig = Rig::new();
    let rom = rig.timeline.machine().rom();
    for own_rom in [true, false] {
        let file = rig.timeline.save_state(Labels { own_rom, ..labels() }).to_bytes();
        repacked(&file, |contents| assert_eq!(contents.windows(24).any(|bytes| bytes == &rom[..24]), own_rom));
    }
}

#[test]
fn a_bad_state_says_why_and_changes_nothing() {
    let mut rig = Rig::new();
    rig.script("save-state @good\nrun 5ms");
    let (good, before) = (rig.read("good"), rig.everything());
    let with = |index: usize, byte: u8| [&good[..index], &[byte], &good[index + 1..]].concat();
    let renamed = |name: &'static [u8]| {
        repacked(&good, |contents| {
            let place = contents.windows(name.len()).position(|bytes| bytes == name).unwrap();
            contents[place] ^= 1;
        })
    };
    let other_rom = Timeline::new(machine_with(Config::new(Model::A3000), [1, 2, 3, 4].into()));
    for (file, message) in [
        (Vec::new(), "not a Syracuse save state"),
        (b"PK\x03\x04 some other file".to_vec(), "not a Syracuse save state"),
        (good[..18].to_vec(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        (with(good.len() / 2, !good[good.len() / 2]), "altered"),
        (with(16, 3), "use a newer Syracuse"),
        (with(23, 0xFF), "header is wrong"),
        (with(20, good[20] ^ 1), "does not unpack"),
        (renamed(b"held_keys"), "make no sense"),
        (renamed(b"pipeline"), "cannot be used"),
        (other_rom.save_state(labels()).to_bytes(), "needs another ROM, the test ROM"),
    ] {
        rig.write("bad", file);
        let error = rig.attempt("load-state @bad").unwrap_err();
        assert!(error.to_string().contains(message) && error.exit_status() == 2, "{message}: {error}");
    }
    assert_eq!(rig.everything(), before);
    rig.script("back 4ms");
}

const PERFORMANCE: &str =
    "run 30ms\nkey A down\nmouse move 30 -9\nrun 30ms\npoke Spare 5\nrun 20ms\nkey A up\nrun 20ms";

#[test]
fn a_recording_replays_bit_for_bit_with_no_host() {
    let mut player = Rig::new();
    player.script(&format!("run 5ms\nrecord-input @game\n{PERFORMANCE}\nback 30ms\nkey B\nrecord-input stop"));
    let mut viewer = Rig::on(Model::A5000);
    viewer.write("game", player.read("game"));
    viewer.script("load-state @game\nrun 10ms");
    viewer.timeline.input(Input::Reset);
    viewer.script("run 60ms\nback 50ms\nreplay");
    assert_eq!((viewer.everything(), viewer.host.calls), (player.everything(), 0));
    assert!(!viewer.timeline.is_replaying() && player.value("[Answers]") != 0);
}

#[test]
fn a_replay_that_goes_astray_says_so() {
    let mut rig = Rig::new();
    rig.script("record-input @game\nrun 1ms\npoke Spare &41424344\nrun 1ms\nrecord-input stop");
    let altered = repacked_recording(&rig.read("game"), |contents| {
        if let Some(poked) = contents.windows(4).rposition(|bytes| bytes == b"DCBA") {
            contents[poked] = 0;
        }
    });
    rig.write("game", altered);
    rig.script("load-state @game");
    assert!(rig.attempt("replay").unwrap_err().to_string().contains("did not end as the recording did"));
}

#[test]
fn a_recording_that_is_never_stopped_has_all_but_its_last_second() {
    let mut player = Rig::new();
    player.script("record-input @game\nrun 200ms\npoke Spare 1\nrun 700ms\nback 800ms\npoke Spare+4 2\nrun 1200ms");
    let mut viewer = Rig::new();
    viewer.write("game", player.read("game"));
    viewer.script("load-state @game\nreplay");
    assert_eq!((viewer.value("[Spare]"), viewer.value("[Spare+4]")), (0, 2));
    assert!(player.timeline.machine().now() - viewer.timeline.machine().now() < Time::from_secs(1));
}

#[test]
fn a_recording_cut_anywhere_in_its_journal_plays_as_far_as_it_goes() {
    let mut rig = Rig::new();
    rig.script("record-input @game");
    let start = rig.read("game").len();
    rig.script("poke Spare 7\nrun 600ms\nkey A\nrecord-input stop");
    let whole = rig.read("game");
    assert!(!State::from_bytes(&whole).unwrap().is_unfinished_recording());
    for length in (start..whole.len()).step_by((whole.len() - start) / 20).chain([whole.len() - 1]) {
        assert!(State::from_bytes(&whole[..length]).unwrap().is_unfinished_recording());
    }
    rig.write("cut", &whole[..whole.len() - 1]);
    rig.script("poke Spare 0\nload-state @cut\nreplay\nassert [Spare] == 7");
}

/// A fixture, made if it is missing and `SYRACUSE_NEW_FIXTURES` is set. Once a format has been released, its fixtures are kept.
fn fixture(name: &str, make: impl FnOnce(&mut Rig) -> Vec<u8>) -> Rig {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/debugger/fixtures").join(name);
    let mut rig = Rig::new();
    if std::env::var_os("SYRACUSE_NEW_FIXTURES").is_some() && !path.exists() {
        rig.script("until Loop 9000");
        std::fs::write(&path, make(&mut rig)).unwrap();
    }
    let state = State::from_bytes(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(state.labels(), &labels());
    let template = machine_with(state.config().clone(), state.rom().unwrap().into());
    rig.timeline.load_state_on(&state, &template).unwrap();
    rig.script("assert pc == Loop && r4 == 9000 && [Count] == 9000");
    rig
}

#[test]
fn a_state_of_format_1_opens_and_runs() {
    let mut rig = fixture("format-1.systate", |rig| rig.timeline.save_state(labels()).to_bytes());
    assert_eq!(rig.timeline.machine().frame().display.width, 320);
    let [ticks, bytes_read] = ["[Ticks]", "r11_fiq"].map(|counter| rig.value(counter));
    rig.script(&format!("run 500ms\nassert [Ticks] == {ticks} + 50 && r11_fiq > {bytes_read}"));
}

#[test]
fn a_recording_of_each_format_plays_to_its_recorded_ending() {
    let record = |rig: &mut Rig| {
        rig.start_recording(&rig.path("game"), labels());
        rig.script(&format!("{PERFORMANCE}\nrecord-input stop"));
        rig.read("game")
    };
    for name in ["format-1.syrec", "format-2.syrec"] {
        let mut rig = fixture(name, record);
        rig.script("run 70ms\nassert [Spare] == 5");
        assert_eq!((rig.timeline.held_keys(), rig.timeline.is_replaying()), (vec![Key::A], true));
        rig.script("replay");
        assert_eq!((rig.timeline.held_keys(), rig.timeline.is_replaying()), (vec![], false));
    }
}

#[test]
fn a_recording_of_each_format_fails_if_its_ending_is_altered() {
    let alter_hash = |contents: &mut Vec<u8>| {
        // The key, and the head of a text of 64 characters.
        let before_hash = b"ram_sha256\x78\x40";
        if let Some(place) = contents.windows(before_hash.len()).position(|bytes| bytes == before_hash) {
            contents[place + before_hash.len()] = b'x';
        }
    };
    let first = repacked(include_bytes!("fixtures/format-1.syrec"), alter_hash);
    let second = repacked_recording(include_bytes!("fixtures/format-2.syrec"), alter_hash);
    for altered in [first, second] {
        let state = State::from_bytes(&altered).unwrap();
        let template = machine_with(state.config().clone(), state.rom().unwrap().into());
        let mut rig = Rig::new();
        rig.timeline.load_state_on(&state, &template).unwrap();
        let error = rig.attempt("replay").unwrap_err();
        assert!(error.to_string().contains("did not end as the recording did"), "{error}");
    }
}
