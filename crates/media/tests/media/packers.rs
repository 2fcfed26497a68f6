//! PackDir, Squash, CFS, tar and 7-Zip.

use std::io::Cursor;

use syracuse_media::adfs::{Adfs, Format};
use syracuse_media::volume::Volume;
use syracuse_media::{Error, Media, Options, file_type};
use syracuse_testkit::noise;

use crate::samples::{disc, gunzip, gzip, rom, text, zip};
use crate::samples_packed::*;
use crate::{files, floppy, open, open_with, path, paths, read, snapshot};

fn open_damaged(bytes: &[u8]) -> Result<Media, Error> {
    let options = Options { allow_damage: true, ..Options::default() };
    syracuse_media::open("sample", Cursor::new(bytes), &options)
}

/// What the fixtures were made from.
#[track_caller]
fn assert_is_the_application(media: Result<Media, Error>) {
    let noon = syracuse_riscos::date::from_unix(704_635_200);
    let file = |name: &str, file_type, data: &[u8]| {
        let (load, exec) = file_type::stamp(file_type, noon);
        (format!("!App.{name}"), load, exec, 0x13, data.to_vec())
    };
    let expected = [
        file("!Run", 0xFEB, b"Run Code"),
        file("Again", 0xFEB, b"Run Code"),
        file(&format!("Café\u{A0}{}/txt", "long".repeat(30)), 0xFFF, &b"Some text. ".repeat(100)),
        ("!App.Code".into(), 0x8000, 0x8004, 0x09, b"code".into()),
        file("Empty", 0xFFF, b""),
        file("Nothing", 0xFFD, b""),
    ];
    let mut tree = files(media);
    assert_eq!(snapshot(&mut tree)[1..], expected);
    assert!(tree.entry(&path("!App.Empty")).unwrap().is_directory);
}

#[test]
fn packdir_has_directories_addresses_and_access() {
    let inner = packdir_directory("Sub", &[packdir_directory("None", &[]), packdir_file("Text", &text())]);
    let objects = [inner, packdir_file("a/txt", b"stored")];
    let mut tree = files(open(&packdir("ADFS::Disc.$.Games.!App", &objects)));
    assert_eq!(paths(&mut tree), ["!App", "!App.a/txt", "!App.Sub", "!App.Sub.None", "!App.Sub.Text"]);
    assert_eq!(snapshot(&mut tree)[1], ("!App.a/txt".into(), LOAD, EXEC, 0x19, b"stored".into()));
    assert_eq!(tree.entry(&path("!App.Sub")).unwrap().attributes, 0x0B);
    assert!(read(&mut tree, "!App.Sub.Text") == text());

    assert_eq!(paths(&mut files(open(&packdir("RAM:$", &objects)))), ["a/txt", "Sub", "Sub.None", "Sub.Text"]);
}

#[test]
fn squash_and_cfs_give_one_file_of_their_own_name() {
    let cfs = cfs(text().len(), &cfs_compressed(&text()));
    for (name, packed) in [("Notes.txt,fca", squash()), ("Notes.txt,d96", cfs), ("Notes.txt", squash())] {
        let mut tree = files(syracuse_media::open(name, Cursor::new(&packed), &Options::default()));
        assert!(snapshot(&mut tree) == [("Notes/txt".into(), LOAD, EXEC, 0x03, text())], "{name}");

        let mut tree = files(open(&zip(&[(&format!("Docs/{name}"), &packed), ("ReadMe", b"x")])));
        assert_eq!(paths(&mut tree), ["Docs", "Docs.Notes/txt", "ReadMe"]);
        assert!(read(&mut tree, "Docs.Notes/txt") == text());

        let mut tree = files(open(&zip(&[(&format!("!App/{name}"), &packed)])));
        assert!(read(&mut tree, "!App.Notes/txt") == packed, "an application unpacks its own files");
    }
}

#[test]
fn cfs_blocks_may_be_stored_or_blank() {
    let blocks = [cfs_block(2, 5, b"first"), cfs_block(4, 3, b""), cfs_compressed(b"abababab"), cfs_block(2, 1, b"!")];
    assert_eq!(read(&mut files(open(&cfs(17, &blocks.concat()))), "sample"), b"first\0\0\0abababab!");
    assert_eq!(read(&mut files(open(&cfs(0, &[]))), "sample"), b"");
}

#[test]
fn tar_opens_however_it_is_compressed() {
    for archive in [&gunzip(PAX_GZIP), PAX_GZIP, TAR_BZIP2, TAR_XZ, TAR_ZSTANDARD, TAR_COMPRESS] {
        assert_is_the_application(open(archive));
    }
}

#[test]
fn a_compressed_file_may_be_in_parts_and_be_padded() {
    let plain = gunzip(PAX_GZIP);
    assert_is_the_application(open(&plain.chunks(300).flat_map(gzip).collect::<Vec<_>>()));
    assert_is_the_application(open(&[b"\x50\x2A\x4D\x18\x04\0\0\0note", TAR_ZSTANDARD].concat()));
    for archive in [PAX_GZIP, TAR_BZIP2, TAR_XZ, TAR_ZSTANDARD, SEVEN_ZIP] {
        assert_is_the_application(open(&[archive, &[0x1A; 77]].concat()));
    }
    for archive in [PAX_GZIP, TAR_BZIP2, TAR_XZ, TAR_ZSTANDARD] {
        let second_is_cut = [archive, &archive[..archive.len() - 2]].concat();
        assert!(matches!(open(&second_is_cut), Err(Error::Damaged(_))));
    }
}

#[test]
fn tar_fills_in_the_holes_of_a_sparse_file() {
    let mut expected = vec![0; 300_000];
    expected[70_000..][..3].copy_from_slice(b"one");
    expected[200_000..][..3].copy_from_slice(b"two");
    for archive in [SPARSE_BSD, SPARSE_GNU] {
        let mut tree = files(open(archive));
        assert_eq!(paths(&mut tree), ["Holes"]);
        assert!(read(&mut tree, "Holes") == expected);
    }
}

#[test]
fn tar_keeps_the_latest_of_a_file_whatever_the_first_is_called() {
    let mut tree = files(open(&tar(&[("Archive", b"old"), ("../up", b"1"), ("./Archive", b"new"), ("/etc/x", b"2")])));
    assert_eq!(paths(&mut tree), ["Archive", "etc", "etc.x", "up"]);
    assert_eq!(read(&mut tree, "Archive"), b"new");
}

#[test]
fn seven_zip_has_several_methods_and_a_password() {
    assert_is_the_application(open(SEVEN_ZIP));
    assert_is_the_application(open_with(SEVEN_ZIP, Some("needless")));
    let mut tree = files(open(SEVEN_ZIP_METHODS));
    for method in ["BZip2", "Copy", "Deflate", "LZMA", "PPMd"] {
        assert_eq!(read(&mut tree, method), b"Some text. ".repeat(100));
    }
    for archive in [SEVEN_ZIP_SECRET, SEVEN_ZIP_HIDDEN] {
        assert_eq!(open(archive).err(), Some(Error::PasswordNeeded));
    }
    for archive in [SEVEN_ZIP_SECRET, SEVEN_ZIP_HIDDEN] {
        assert_is_the_application(open_with(archive, Some("secret")));
    }
    for archive in [SEVEN_ZIP_SECRET, SEVEN_ZIP_HIDDEN] {
        assert_eq!(open_with(archive, Some("other")).err(), Some(Error::WrongPassword));
    }
}

#[test]
fn each_stands_for_the_disc_or_the_rom_in_it() {
    type Wrapping = fn(&[u8]) -> Vec<u8>;
    let wrappings: [Wrapping; 5] = [
        |data| tar(&[("image", data), ("ReadMe", b"x")]),
        |data| gzip(&tar(&[("image", data)])),
        |data| seven_zip(&[("ReadMe", b"x"), ("image", data)], 0),
        |data| packdir("Discs", &[packdir_file("image", data)]),
        |data| cfs(data.len(), &cfs_block(2, data.len(), data)),
    ];
    let (image, hard_disc) = (disc(Format::S), disc(Format::Ide { megabytes: 5 }));
    let expected = snapshot(&mut Adfs::open(hard_disc.clone()).unwrap());
    for wrap in wrappings {
        assert!(floppy(&wrap(&image)).to_image().unwrap() == image);
        assert!(matches!(open(&wrap(&rom("2.00", 512 << 10))), Ok(Media::Rom(_))));
    }
    for wrap in &wrappings[..3] {
        let Ok(Media::HardDisc(disc)) = open(&wrap(&hard_disc)) else { panic!("not a hard disc") };
        assert!(snapshot(&mut Adfs::open(disc.unpacked.unwrap()).unwrap()) == expected);
    }
}

#[test]
fn one_that_is_cut_short_is_refused_by_name() {
    for (name, whole) in [
        ("PackDir", packdir("A", &[packdir_file("Text", &text())])),
        ("Squash", squash()),
        ("CFS", cfs(text().len(), &cfs_compressed(&text()))),
        ("tar", tar(&[("Text", &text())])),
        ("tar", gzip(&tar(&[("Noise", &noise(1, 100_000))]))),
        ("7-Zip", SEVEN_ZIP.into()),
    ] {
        let error = open(&whole[..whole.len() / 2]).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains("cut short"), "{error}");
    }
}

#[test]
fn a_compressors_closing_check_is_made() {
    for (archive, from_end) in [(PAX_GZIP, 6), (TAR_BZIP2, 2), (TAR_XZ, 26), (TAR_ZSTANDARD, 1)] {
        let mut changed = archive.to_vec();
        changed[archive.len() - from_end] ^= 1;
        assert!(matches!(open(&changed), Err(Error::Damaged(_))));
    }
}

#[test]
fn what_comes_before_the_damage_can_still_be_had() {
    let members: [(&str, &[u8]); 2] = [("Good", b"good"), ("Bad", &noise(1, 100_000))];
    let mut seven_zip = seven_zip(&members, 0);
    seven_zip[1000] ^= 1;
    for archive in [&tar(&members)[..50_000], &gzip(&tar(&members))[..50_000], &seven_zip] {
        assert!(matches!(open(archive), Err(Error::Damaged(_))));
        let mut tree = files(open_damaged(archive));
        assert_eq!(read(&mut tree, "Good"), b"good");
        assert!(tree.entry(&path("Bad")).is_ok() && tree.read(&path("Bad"), 0, 1).is_err());
    }
}
