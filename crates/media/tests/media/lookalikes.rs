//! Members that look like archives, and do not open.

use std::io::Cursor;

use syracuse_media::adfs::Format;
use syracuse_media::{Error, Media, Options};
use syracuse_testkit::noise;

use crate::samples::{GARBLED_ARC, disc, gzip, spark, spark_directory, text, words, zip};
use crate::samples_packed::{SEVEN_ZIP, cfs, packdir, packdir_file, seven_zip, squash, tar, tar_header};
use crate::{files, floppy, open, open_with, paths, read};

fn like_spark() -> Vec<u8> {
    [&b"\x1A\x09\xAB\xD8\xF2\x48\x59\x0A"[..], &noise(1, 900)].concat()
}

/// One for each way in which a member can fail to open, but for a password.
fn failures() -> Vec<Vec<u8>> {
    let half = |bytes: &[u8]| bytes[..bytes.len() / 2].to_vec();
    vec![
        like_spark(),
        spark("Old", 0xFFD, 6, b"x", b"x"),
        b"Archive\0of my letters, which are all kept here".into(),
        b"PK\x03\x04 is how a zip file starts".into(),
        b"\x1F\x8B\x08 and so on".into(),
        b"JFDI, he said".into(),
        half(&squash()),
        half(SEVEN_ZIP),
        half(&tar(&[("a", &text())])),
        half(&packdir("A", &[packdir_file("a", &text())])),
        cfs(u32::MAX as usize, &words(&[0xFFFF_FF04])),
        tar_header("Huge", b'0', 1 << 40),
        seven_zip(&[("a", b"a"), ("b", b"b"), ("c", b"c")], 500 << 20),
        (0..10).fold(b"a".to_vec(), |inner, _| zip(&[("a.zip", &inner)])),
    ]
}

#[test]
fn the_disc_beside_one_opens() {
    let image = disc(Format::S);
    for data in failures().into_iter().chain([GARBLED_ARC.into()]) {
        let archive = zip(&[("before,ffd", &data), ("game.adf", &image), ("later.arc", &data)]);
        assert!(floppy(&archive).to_image().unwrap() == image);
    }
}

#[test]
fn it_stays_a_file_among_the_others() {
    let inner = spark_directory("Data", &spark("a", 0xFFD, 2, b"x", b"x"));
    for data in failures() {
        let mut tree = files(open(&zip(&[("level,ffd", &data), ("more.arc", &inner)])));
        assert_eq!(paths(&mut tree), ["level", "more/arc", "more/arc.Data", "more/arc.Data.a"]);
        assert!(read(&mut tree, "level") == data);
    }
}

#[test]
fn a_bomb_leaves_the_limits_whole_for_the_rest() {
    let bomb = [gzip(b"PK\x03\x04"), gzip(&vec![0; 1 << 20]).repeat(100)].concat();
    let game = zip(&[("game.adf", &disc(Format::S))]);
    assert!(matches!(open(&zip(&[("a.gz", &bomb), ("game.zip", &game)])), Ok(Media::Floppies(_))));

    // After several, no more archives are tried, but a disc still is.
    let bombs = ["a", "b", "c", "d"].map(|name| (name, &bomb[..]));
    let mut tree = files(open(&zip(&[&bombs[..], &[("game.zip", &game)]].concat())));
    assert!(read(&mut tree, "game/zip") == game);
    floppy(&zip(&[&bombs[..], &[("game.adf", &disc(Format::S))]].concat()));
}

#[test]
fn alone_it_is_a_file_unless_it_is_named_as_an_archive() {
    assert_eq!(paths(&mut files(open(&zip(&[("level,ffd", &like_spark())])))), ["level"]);
    let error = open(&zip(&[("game.arc", &like_spark())])).unwrap_err().to_string();
    assert!(error.starts_with("game.arc: the Spark archive is cut short"), "{error}");

    let open_as = |name| syracuse_media::open(name, Cursor::new(like_spark()), &Options::default()).unwrap_err();
    assert_eq!(["level,ffd", "level,8000-8000"].map(open_as), [Error::Unrecognised, Error::Unrecognised]);
    assert!(matches!(["game,ddc", "game"].map(open_as), [Error::Damaged(_), Error::Damaged(_)]));
}

#[test]
fn in_a_spark_archive_it_is_not_taken_for_a_directory() {
    let data = like_spark();
    let archive = [spark("Broken", 0xDDC, 2, &data, &data), spark("Run", 0xFEB, 2, b"x", b"x")].concat();
    assert_eq!(read(&mut files(open(&archive)), "Broken"), data);
}

#[test]
fn a_size_alone_makes_no_disc() {
    let (screen, blank, image) = (noise(1, 160 << 10), vec![0; 901_120], disc(Format::E));
    let members: [(&str, &[u8]); 4] = [("m,ffd", &blank), ("Pic1,ffd", &screen), ("Pic2", &screen), ("ReadMe", b"x")];
    assert_eq!(paths(&mut files(open(&zip(&members)))), ["m", "Pic1", "Pic2", "ReadMe"]);
    let open_as = |name, bytes: &[u8]| syracuse_media::open(name, Cursor::new(bytes), &Options::default());
    assert_eq!(open_as("Screen,ff9", &screen).err(), Some(Error::Unrecognised));
    assert_eq!(open_as("m,ffd", &blank).err(), Some(Error::Unrecognised));
    for name in ["a.ads", "a,fce", "a.ADF,ffd"] {
        assert!(matches!(open_as(name, &screen), Ok(Media::Floppies(_))), "{name}");
    }

    let set = zip(&[("A,ffd", &screen), ("Disc1", &image), ("Disc2", &noise(2, image.len())), ("Title", &screen)]);
    let Ok(Media::Floppies(discs)) = open(&set) else { panic!("not a set") };
    let found: Vec<_> = discs.iter().map(|disc| (disc.name.as_str(), disc.lookalikes_before)).collect();
    assert_eq!(found, [("Disc1", 1), ("Disc2", 1)]);
}

#[test]
fn another_computers_disc_speaks_only_beside_text() {
    let beeb = noise(1, 2048);
    assert!(matches!(open(&tar(&[("beeb.ssd", &beeb), ("ReadMe", b"x")])), Err(Error::Foreign(_))));
    assert_eq!(paths(&mut files(open(&tar(&[("beeb.ssd", b"junk\n"), ("ReadMe", b"x")])))).len(), 2);
    for other in [("Sprites,ff9", &b"x"[..]), ("Code", b"\0\0"), ("good.zip", &zip(&[("a", b"x")]))] {
        assert!(read(&mut files(open(&tar(&[("beeb.ssd", &beeb), other]))), "beeb/ssd") == beeb);
    }
}

#[test]
fn a_password_is_asked_for_when_there_is_nothing_else_to_start() {
    let archive = zip(&[("ReadMe", b"notes"), ("game.arc", GARBLED_ARC)]);
    assert_eq!(open(&archive).err(), Some(Error::PasswordNeeded));
    assert!(read(&mut files(open_with(&archive, Some("secret"))), "game/arc.crunched") == text());
}
