//! What earlier builds stored of discs still opens, and no damage to it does harm.

use std::io::Read;
use std::time::{Duration, SystemTime};

use super::overlays::{keeping, saved};
use super::*;

fn unpacked(packed: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(packed).read_to_end(&mut bytes).unwrap();
    bytes
}

/// A disc that once held only `File`, and has since been given `Other` and `Last` in its place.
fn written_disc(bench: &Bench) -> PathBuf {
    bench.file("hard.hdf.history", include_bytes!("../fixtures/written-1.history"));
    bench.file("hard.hdf", unpacked(include_bytes!("../fixtures/written.hdf.gz")))
}

#[test]
fn a_state_of_version_1_goes_on_with_its_disc() {
    let bench = Bench::new();
    let disc = bench.file("hard.hdf", unpacked(include_bytes!("../fixtures/hard.hdf.gz")));
    set_date(&disc, SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000));
    let state = bench.file("state", include_bytes!("../fixtures/hard-disc-1.systate"));
    for name in ["First", "Second"] {
        let mut session = at_prompt(idle(&[&state, &disc]));
        star(&mut session, &format!("CDir ADFS::4.$.{name}"));
        assert_eq!(close(session).is_empty(), name == "First");
    }
    assert_eq!(catalogue(&disc), ["First"]);
    assert_eq!(catalogue(&bench.path("hard (restored).hdf")), ["First", "Second"]);
}

#[test]
fn a_state_finds_its_disc_in_a_history_of_version_1() {
    let bench = Bench::new();
    let (disc, state) =
        (written_disc(&bench), bench.file("state", include_bytes!("../fixtures/written-discs-1.systate")));
    let mut session = at_prompt(idle(&[&state, &disc]));
    star(&mut session, "CDir ADFS::4.$.New");
    close(session);
    assert_eq!(catalogue(&disc), ["Last", "Other"]);
    assert_eq!(catalogue(&bench.path("hard (restored).hdf")), ["File", "New"]);
}

#[test]
fn a_restored_disc_of_version_2_opens_over_its_image() {
    let bench = Bench::new();
    written_disc(&bench);
    let restored = bench.file("hard (restored).hdf", include_bytes!("../fixtures/restored-2.overlay"));
    assert_eq!(close(at_prompt(idle(&[&restored]))), []);
    assert_eq!(catalogue(&restored), ["File", "Restored"]);
    assert_eq!(contents(&restored, "File"), [0; 0x300]);
}

#[test]
fn a_journal_of_version_1_is_undone() {
    let bench = Bench::new();
    let disc = bench.file("hard.hdf", unpacked(include_bytes!("../fixtures/journal-1.hdf.gz")));
    assert_eq!(close(at_prompt(idle(&[&disc]))), []);
    assert!(fs::read(disc).unwrap() == unpacked(include_bytes!("../fixtures/hard.hdf.gz")));
}

#[test]
fn overlays_of_version_2_go_to_their_files() {
    let cases: [(_, &[u8], &[u8], _); 2] = [
        (
            "floppy.adf.gz",
            include_bytes!("../fixtures/floppy.adf.gz"),
            include_bytes!("../fixtures/floppy-2.overlay"),
            "ADFS::0.$",
        ),
        (
            "files.zip",
            include_bytes!("../fixtures/files.zip"),
            include_bytes!("../fixtures/files-2.overlay"),
            "HostFS::files.$",
        ),
    ];
    for (name, original, overlay, root) in cases {
        // As when a whole home folder is copied to a new computer.
        let bench = Bench::new();
        let overlay = bench.file(&format!("overlays/{name}-0123456789abcdef.overlay"), overlay);
        set_date(&overlay, SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000));
        let file = bench.file(name, original);
        assert_eq!(saved(&bench, &file, root), Some(0x100), "{name}");
        assert_eq!(close(at_prompt(keeping(&bench, &file))), []);
    }
}

#[test]
fn a_damaged_history_never_shows_a_wrong_disc() {
    let bench = Bench::new();
    written_disc(&bench);
    let restored = bench.file("hard (restored).hdf", include_bytes!("../fixtures/restored-2.overlay"));
    let history = include_bytes!("../fixtures/written-1.history");
    let (mut right, mut refused) = (0, 0);
    for index in (0..history.len()).step_by(29) {
        let mut damaged = history.to_vec();
        damaged[index] ^= 0x80;
        bench.file("hard.hdf.history", damaged);
        // The image has another file's data in this sector, and the history has the zeros that belong there.
        match open_image(&restored).read(&["File".into()], 0, u32::MAX) {
            Ok(bytes) if bytes == [0; 0x300] => right += 1,
            Ok(_) => panic!("byte {index} gave the wrong contents"),
            Err(_) => refused += 1,
        }
        assert_eq!(catalogue(&restored), ["File", "Restored"]);
    }
    assert!(right > 0, "{right} were right and {refused} refused");
}

#[test]
fn overlays_of_version_1_are_read_and_become_the_first_writers() {
    let cases: [(&[u8], &[u8], _, _, _); 2] = [
        (
            include_bytes!("../fixtures/floppy.adf.gz"),
            include_bytes!("../fixtures/floppy-1.overlay"),
            "a1bf4413fbe58e67eff3d7deaab7ca7a",
            "ADFS::0.$",
            0x100,
        ),
        (
            include_bytes!("../fixtures/hard.hdf.gz"),
            include_bytes!("../fixtures/blocks-1.overlay"),
            "d1a51a7267d849e2c664a942123c8feb",
            "ADFS::4.$",
            0x200,
        ),
    ];
    for (original, overlay, key, root, length) in cases {
        let bench = Bench::new();
        let (first, second) = (bench.file("first.gz", original), bench.file("second.gz", original));
        bench.file(&format!("overlays/{key}.overlay"), overlay);
        assert_eq!([saved(&bench, &first, root), saved(&bench, &second, root)], [Some(length); 2]);
        let mut session = at_prompt(keeping(&bench, &second));
        star(&mut session, &format!("CDir {root}.Made"));
        assert_eq!(close(session), []);
        assert_eq!([saved(&bench, &first, root), saved(&bench, &second, root)], [None, Some(length)]);
    }
}
