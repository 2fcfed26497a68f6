//! No member of an archive goes missing without a note.

use std::io::Cursor;

use syracuse_media::adfs::Format;
use syracuse_media::{Error, Media, NoteKind, Options, open_with_notes};
use syracuse_testkit::noise;

use crate::samples::{disc, gzip, jfd, rom, zip};
use crate::samples_packed::tar;
use crate::{files, open, paths};

/// With the member and the kind of each note.
fn noted(bytes: &[u8], allow_damage: bool) -> (Media, Vec<String>) {
    let options = Options { allow_damage, ..Options::default() };
    let (media, notes) = open_with_notes("sample", Cursor::new(bytes), &options).unwrap();
    let kind = |kind: &NoteKind| format!("{kind:?}").split('(').next().unwrap().to_owned();
    (media, notes.iter().map(|note| format!("{} {}", kind(&note.kind), note.member)).collect())
}

#[test]
fn a_damaged_disc_of_a_set_is_named() {
    let (image, second) = (disc(Format::S), noise(1, 160 << 10));
    let members: [(&str, &[u8]); 2] = [("D1.adf", &image), ("D2.adf", &second)];
    let mut changed = zip(&members);
    let late = changed.len() - 5000;
    changed[late] ^= 1;
    let inner = zip(&members[1..]);
    let cases: [(Vec<u8>, &[&str]); 5] = [
        (changed.clone(), &["Damaged D2.adf"]),
        (zip(&[("set.zip", &changed)]), &["Damaged set.zip/D2.adf"]),
        (tar(&members)[..200_000].into(), &["Damaged ", "Damaged D2.adf"]),
        (zip(&[members[0], ("D2.jfd", &jfd()[..40])]), &["Damaged D2.jfd"]),
        (zip(&[members[0], ("D2.zip", &inner[..5000])]), &["Damaged D2.zip"]),
    ];
    for (archive, expected) in cases {
        for allow_damage in [false, true] {
            let (media, notes) = noted(&archive, allow_damage);
            assert!(matches!(media, Media::Floppies(discs) if discs.len() == 1));
            assert_eq!(notes, expected);
        }
    }
    let alone = zip(&[("D2.jfd", &jfd()[..40]), ("ReadMe", b"x")]);
    assert!(matches!(open(&alone), Err(Error::Damaged(text)) if text.starts_with("D2.jfd")));
    assert_eq!(noted(&alone, true).1, ["Damaged D2.jfd"]);
}

#[test]
fn what_lies_beside_a_disc_or_a_rom_is_named() {
    let (image, hard_disc, rom) = (disc(Format::S), disc(Format::Ide { megabytes: 5 }), rom("2.00", 512 << 10));
    let inner = zip(&[("Doc", b"x")]);
    let notes = |members: &[(&str, &[u8])]| noted(&zip(members), false).1;
    assert_eq!(notes(&[("g.adf", &image), ("Docs/Manual", b"x")]), ["PassedOver Docs/Manual"]);
    assert_eq!(notes(&[("g.adf", &image), ("h.hdf", &hard_disc), ("r", &rom)]), ["PassedOver h.hdf", "PassedOver r"]);
    let beside_rom = notes(&[("a.zip", &inner), ("rom", &rom), ("Screen", &noise(1, 128 << 10))]);
    assert_eq!(beside_rom, ["PassedOver a.zip/Doc", "PassedOver Screen"]);

    let lane = |lane: usize| rom.iter().skip(lane).step_by(4).copied().collect::<Vec<u8>>();
    assert_eq!(notes(&[("0", &lane(0)), ("1", &lane(1)), ("2", &lane(2)), ("3", &lane(3))]), [""; 0]);
}

#[test]
fn a_tar_that_is_cut_anywhere_gives_what_it_has() {
    let whole = tar(&[("A", b"a"), ("B", b"b")]);
    for length in [600, 1024, 1100] {
        for archive in [whole[..length].into(), gzip(&whole[..length])] {
            let (media, notes) = noted(&archive, true);
            assert_eq!((paths(&mut files(Ok(media))), notes), (vec!["A".into()], vec!["Damaged ".into()]), "{length}");
        }
    }
    assert_eq!(noted(&whole, true).1, [""; 0]);
    assert_eq!(noted(&whole.repeat(2), true).1, ["Damaged "], "two that are joined");
}

#[test]
fn a_file_that_cannot_be_unpacked_is_not_taken_for_an_archive() {
    assert_eq!(noted(include_bytes!("fixtures/ppmd.zip"), true).1, ["Unreadable PPMd"]);
}
