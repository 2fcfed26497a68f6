//! Zip, Spark and ArcFS.

use syracuse_media::adfs::{Adfs, Format};
use syracuse_media::names::tags;
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Volume, VolumeError};
use syracuse_media::{Error, Options, to_zip};

use crate::samples::{ARC, COMPRESSED, GARBLED_ARC, arcfs, disc, gzip, spark, spark_directory, text, zip};
use crate::{files, open, open_with, path, paths, read, snapshot};

#[test]
fn arcs_methods_unpack() {
    let mut tree = files(open(ARC));
    assert_eq!(paths(&mut tree), ["crunched", "packed", "squashed", "squeezed", "stored"]);
    assert!(read(&mut tree, "crunched") == text() && read(&mut tree, "squashed") == text());
    assert!(read(&mut tree, "squeezed") == text()[..2000]);
    assert_eq!(read(&mut tree, "packed"), [&[0x90][..], &[b'-'; 200]].concat());
    assert_eq!(read(&mut tree, "stored"), b"abc");
}

#[test]
fn spark_has_directories_types_and_unix_compress() {
    let inner = spark_directory("Café", &spark("a/txt", 0xFFD, 0x7F, &[&[12], &COMPRESSED[3..]].concat(), &text()));
    let mut tree = files(open(&spark_directory("!App", &inner)));
    assert_eq!(paths(&mut tree), ["!App", "!App.Café", "!App.Café.a/txt"]);
    assert_eq!(tree.entry(&path("!app.CAFÉ.a/txt")).unwrap().file_type(), Some(0xFFD));
    assert!(read(&mut tree, "!App.Café.a/txt") == text());
}

#[test]
fn garbled_archives_ask_for_their_password() {
    for (archive, name, data) in [(GARBLED_ARC.into(), "crunched", &text()), (arcfs(b"secret"), "Text", &text())] {
        assert_eq!(open(&archive).err(), Some(Error::PasswordNeeded));
        assert_eq!(open_with(&archive, Some("other")).err(), Some(Error::WrongPassword));
        assert!(read(&mut files(open_with(&archive, Some("secret"))), name) == *data);
    }
}

#[test]
fn arcfs_lists_its_live_entries_and_ignores_a_needless_password() {
    let mut tree = files(open_with(&arcfs(b""), Some("needless")));
    assert_eq!(paths(&mut tree), ["!App", "!App.Stored", "Text"]);
    assert_eq!(read(&mut tree, "!App.Stored"), b"stored");
}

#[test]
fn zip_takes_addresses_from_suffixes_and_inf_files_and_drops_litter() {
    let mut tree = files(open(&zip(&[
        ("Game/Run,FEB", b"1"),
        ("Game\\Code,8000-a614", b"2"),
        ("Game/Data", b"3"),
        ("Game/DATA.INF", b"$.Data 1900 8023 1 L"),
        ("Game/setup.inf", b"[Version]"),
        ("__MACOSX/Game/._Data", b"x"),
        ("Game/.DS_Store", b"x"),
        ("Game/Thumbs.db", b"x"),
    ])));
    let found = snapshot(&mut tree);
    let found: Vec<_> = found.iter().skip(1).map(|(name, load, ..)| (name.as_str(), load >> 8)).collect();
    assert_eq!(
        found,
        [("Game.Code", 0x80), ("Game.Data", 0x19), ("Game.Run", 0xFF_FFEB), ("Game.setup/inf", 0xFF_FFFF)]
    );
}

#[test]
fn inf_files_name_files_and_directories_and_give_their_access() {
    let mut tree = files(open(&zip(&[
        ("lib.dir.inf", b"Library 0 0 0 19"),
        ("lib.dir/$.MENU", b"1"),
        ("lib.dir/$.MENU.inf", b"$.MENU 008000 008004 000001 L"),
        ("lib.dir/my file.dat", b"2"),
        ("lib.dir/my file.dat.INF", b"\"Caf%E9\" FFFFFD00 00000001 00000001 33 CRC=1234"),
        ("Notes", b"3"),
        ("Notes.inf", b"Add a face"),
    ])));
    assert_eq!(paths(&mut tree), ["Library", "Library.Café", "Library.MENU", "Notes", "Notes/inf"]);
    let found = snapshot(&mut tree);
    assert_eq!(found[0].3, 0x19);
    assert_eq!(found[1], ("Library.Café".into(), 0xFFFF_FD00, 1, 0x33, b"2".into()));
    assert_eq!(found[2], ("Library.MENU".into(), 0x8000, 0x8004, 0x09, b"1".into()));
    assert_eq!(read(&mut tree, "Notes/inf"), b"Add a face");
}

#[test]
fn files_whose_inf_files_give_one_name_are_all_kept() {
    let mut tree = files(open(&zip(&[
        ("$.inf", b"$ 0 0 0 00 TITLE=Games"),
        ("$/B.Menu", b"1"),
        ("$/B.Menu.inf", b"B.Menu 1900 8023"),
        ("$/Root", b"2"),
        ("$/Root.inf", b"$.Menu 1900 8023"),
    ])));
    assert_eq!(paths(&mut tree), ["B/Menu", "Menu"]);
    assert_eq!(read(&mut tree, "Menu"), b"2");
}

#[test]
fn our_zips_keep_everything_in_acorns_field() {
    let mut disc = Adfs::open(disc(Format::E)).unwrap();
    disc.save(&path("é/?,fff"), 1, 2, b"odd name").unwrap();
    assert!(snapshot(&mut files(open(&to_zip(&mut disc).unwrap()))) == snapshot(&mut disc));
}

#[test]
fn an_acorn_field_that_overstates_its_length_is_read() {
    let mut disc = Adfs::open(disc(Format::E)).unwrap();
    let mut archive = to_zip(&mut disc).unwrap();
    let fields: Vec<_> = (0..archive.len()).filter(|&at| archive[at..].starts_with(b"AC\x14\0ARC0")).collect();
    fields.iter().for_each(|at| archive[at + 2] = 24);
    assert!(fields.len() == 8 && snapshot(&mut files(open(&archive))) == snapshot(&mut disc));
}

#[test]
fn hostile_names_stay_inside() {
    let mut tree = files(open(&zip(&[("../../up", b"1"), ("/etc/x", b"2"), ("C:\\^\\\x1B[2J", b"3")])));
    let (drive, escape) = (tags::tagged("C_", b"C:"), tags::tagged("_[2J", b"\x1B[2J"));
    assert_eq!(paths(&mut tree).join(" "), format!("{drive} {drive}.> {drive}.>.{escape} etc etc.x up"));
    let mut tree = files(open(&["^", "$.x", ".."].map(|name| spark(name, 0xFFF, 2, b"x", b"x")).concat()));
    assert_eq!(paths(&mut tree), ["//", "</x", ">"]);
}

#[test]
fn names_are_kept_apart_as_in_a_folder() {
    let members: [(&str, &[u8]); 9] = [
        ("Игры/A", b"1"),
        ("Демо/A", b"2"),
        ("R&D", b"3"),
        ("R_D", b"3"),
        ("src/b", b"4"),
        ("Src/a", b"5"),
        ("Prog", b"6"),
        ("Prog,ff8", b"7"),
        ("./Prog,ff8", b"7"),
    ];
    let mut tree = files(open(&zip(&members)));
    let (games, demos) = (tags::spelled("Игры"), tags::spelled("Демо"));
    for (name, data) in [
        (format!("{games}.A"), b"1"),
        (format!("{demos}.A"), b"2"),
        ("R_D~XPDM".into(), b"3"),
        ("R_D".into(), b"3"),
        (format!("{}.b", tags::tagged("src", b"src")), b"4"),
        ("Src.a".into(), b"5"),
        ("Prog~3D9J".into(), b"6"),
        ("Prog".into(), b"7"),
    ] {
        assert_eq!(read(&mut tree, &name), data);
    }
    assert_eq!(paths(&mut tree).len(), 12);
}

#[test]
fn in_an_acorn_archive_namesakes_are_numbered() {
    let members = [("a", b"1"), ("a", b"1"), ("A", b"1"), ("a", b"2")];
    let mut tree = files(open(&members.map(|(name, data)| spark(name, 0xFFF, 2, data, data)).concat()));
    assert_eq!(paths(&mut tree), ["a", "A~2", "a~3"]);
    assert_eq!(read(&mut tree, "a~3"), b"2");
}

#[test]
fn a_file_given_both_with_a_suffix_and_with_an_inf_is_one_file() {
    let count = |suffixed: &str, data: &[u8], inf: &[u8]| {
        paths(&mut files(open(&zip(&[("Code", b"1234"), ("Code.inf", inf), (suffixed, data)])))).len()
    };
    assert_eq!(count("Code,8000-A614", b"1234", b"$.code 008000 00A614"), 1);
    assert_eq!(count("Code,ffb", b"1234", b"$.Code FFFFFB12 34567890"), 1);
    let empty = zip(&[("Code", b""), ("Code.inf", b"$.Code 008000 00A614"), ("Code,8000-A614", b"")]);
    assert_eq!(paths(&mut files(open(&empty))), ["Code"]);

    assert_eq!(count("Code,8000-A614", b"4321", b"$.Code 008000 00A614"), 2);
    assert_eq!(count("Code,8000-8000", b"1234", b"$.Code 008000 00A614"), 2);
    assert_eq!(count("Code,ffd", b"1234", b"$.Code FFFFFB12 34567890"), 2);
    assert_eq!(count("Code,8000-A614", b"1234", b"$.Other 008000 00A614"), 2);
}

#[test]
fn the_paths_of_version_1_lead_to_the_same_files() {
    let mut tree = files(open(&zip(&[
        ("Игры/A", b"1"),
        ("Демо/A", b"2"),
        ("Демо/B", b"3"),
        ("R&D", b"4"),
        ("R_D", b"5"),
        ("src/b", b"6"),
        ("Src/a", b"7"),
        ("code.bin", b"8"),
        ("code.bin.inf", b"$.Game 1900 8023"),
    ])));
    let former = ["____.A", "____.A~2", "____.B", "R_D", "R_D~2", "SRC.b", "SRC.a", "code/bin"];
    let data = former.map(|name| tree.read(&tree.path_since_version_1(&path(name)), 0, 1).unwrap()[0]);
    assert_eq!(&data, b"12345678");
    assert_eq!(tree.path_since_version_1(&path("SRC.New")), path("Src.New"));
    assert!(tree.path_since_version_1(&path("Game"))[0].starts_with("Game~"), "the guest's own is kept apart");
}

#[test]
fn our_zips_keep_what_looks_like_litter_or_an_inf_file() {
    let mut tree = Tree::new("a");
    for name in ["x", "x/inf", "Thumbs/db", "/_a", "__MACOSX.b", "/Trashes.c"] {
        tree.insert(&path(name), 0xFFFF_FF00, 0, 3, b"x 1900 8023".into()).unwrap();
    }
    assert_eq!(snapshot(&mut files(open(&to_zip(&mut tree).unwrap()))), snapshot(&mut tree));
}

#[test]
fn zip_has_the_methods_of_windows_and_7_zip() {
    let mut tree = files(open_with(include_bytes!("fixtures/methods.zip"), Some("secret")));
    for method in ["AES", "BZip2", "Deflate64", "LZMA"] {
        assert_eq!(read(&mut tree, method), b"Some text. ".repeat(100));
    }
    assert_eq!(open(include_bytes!("fixtures/methods.zip")).err(), Some(Error::PasswordNeeded));
    assert_eq!(open_with(include_bytes!("fixtures/methods.zip"), Some("other")).err(), Some(Error::WrongPassword));
    assert!(
        matches!(open(include_bytes!("fixtures/ppmd.zip")), Err(Error::Unsupported(text)) if text.contains("with PPMd"))
    );
}

#[test]
fn archives_inside_archives_open_unless_a_program_owns_them() {
    let application = spark_directory("!App", &spark("!Run", 0xFEB, 2, b"x", b"x"));
    assert_eq!(paths(&mut files(open(&gzip(&zip(&[("a.zip", &zip(&[("b", &application)]))]))))), ["!App", "!App.!Run"]);
    let with_notes = zip(&[("ReadMe", b"notes"), ("game.arc", &application)]);
    assert_eq!(paths(&mut files(open(&with_notes))), ["game/arc", "game/arc.!App", "game/arc.!App.!Run", "ReadMe"]);
    assert_eq!(read(&mut files(open(&zip(&[("!Game/Levels", &application)]))), "!Game.Levels"), application);
}

#[test]
fn damage_is_refused_or_else_confined_to_its_file() {
    let archive = [spark("Good", 0xFF8, 2, b"x", b"x"), spark("Bad", 0xFF8, 2, b"y", b"z")].concat();
    assert_eq!(open(&archive).unwrap_err().to_string(), "Bad: it fails its check; find another copy");
    for whole in [archive.clone(), arcfs(b""), zip(&[("a", &text())]), gzip(&archive)] {
        assert!(matches!(open(&whole[..whole.len() - 3]), Err(Error::Damaged(_))));
    }
    let options = Options { allow_damage: true, ..Options::default() };
    let mut tree = files(syracuse_media::open("a", std::io::Cursor::new(archive), &options));
    assert_eq!(read(&mut tree, "Good"), b"x");
    assert!(matches!(tree.read(&path("Bad"), 0, 1), Err(VolumeError::Other(_))));
}

#[test]
fn writing_to_an_archives_tree_leaves_its_clones_alone() {
    let mut tree = files(open(&arcfs(b"")));
    let mut clone = tree.clone();
    tree.write(&path("!App.Stored"), 4, b"age").unwrap();
    assert_eq!(
        (read(&mut tree, "!App.Stored"), read(&mut clone, "!App.Stored")),
        (b"storage".into(), b"stored".into())
    );
}
