//! `syracuse disc`.

use std::fs;
use std::io::{Read, Write};

use serde_json::{Value, json};

use crate::{Bench, names_in};

impl Bench {
    fn with_application() -> Self {
        let bench = Bench::new();
        bench.file("!App/!Run,feb", "Run Code");
        bench.file("!App/Code,8000-8004", [7; 3000]);
        bench.file("!App/a.txt", "notes");
        bench
    }
}

/// A Spark archive of empty files, each with a CRC of zero.
fn spark(names: &[&str]) -> Vec<u8> {
    let member = |name: &&str| format!("\x1A\x02{name:\0<27}").into_bytes();
    names.iter().flat_map(member).collect()
}

#[test]
fn what_is_created_checks_lists_and_extracts() {
    let bench = Bench::with_application();
    for image in ["a.adf", "a.adl", "a.hfe", "a.hdf", "a.zip"] {
        assert_eq!(bench.disc(&["create", image, "!App"]).status, Some(0), "{image}");
        assert_eq!(bench.disc(&["check", image]).output, format!("{image}: no faults in 3 files\n"));

        let listing: Value = serde_json::from_str(&bench.disc(&["ls", image, "--json"]).output).unwrap();
        let code = &listing["volumes"][0]["entries"][3];
        assert_eq!(json!([code["path"], code["load"], code["length"]]), json!(["$.!App.Code", 0x8000, 3000]));

        assert_eq!(bench.disc(&["extract", image, "out"]).status, Some(0));
        assert_eq!(names_in(&bench.path("out/!App")), names_in(&bench.path("!App")));
        assert_eq!(fs::read(bench.path("out/!App/Code,8000-8004")).unwrap(), [7; 3000]);
        fs::remove_dir_all(bench.path("out")).unwrap();
    }
}

#[test]
fn inf_files_are_written_as_specified_and_give_the_same_files_back() {
    let bench = Bench::new();
    bench.file("a.bin", "abc");
    bench.file("a.bin.inf", "\"$.Caf%E9\" 008000 008004 000003 LRr\r\n");
    assert_eq!(bench.disc(&["create", "a.adf", "a.bin"]).status, Some(0));
    assert_eq!(bench.disc(&["extract", "a.adf", "out", "--inf"]).status, Some(0));
    assert_eq!(fs::read(bench.path("out/Café.inf")).unwrap(), b"\"Caf%E9\" 00008000 00008004 00000003 19\n");

    assert_eq!(bench.disc(&["create", "b.adf", "out/Café"]).status, Some(0));
    let listing: Value = serde_json::from_str(&bench.disc(&["ls", "b.adf", "--json"]).output).unwrap();
    let file = &listing["volumes"][0]["entries"][0];
    assert_eq!(json!([file["path"], file["exec"], file["access"]]), json!(["$.Café", 0x8004, "LR/r"]));
}

/// A tar archive, since `disc create` would put what the `.inf` files say into a zip's own fields.
fn tar(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = Vec::new();
    for (name, data) in files {
        let header = |check: &str| format!("{name:\0<124}{:011o}{:\0<13}{check:\0<364}", data.len(), "");
        let sum: u32 = header("        ").bytes().map(u32::from).sum();
        archive.extend(header(&format!("{sum:06o}")).bytes().chain(data.bytes()));
        archive.resize(archive.len().next_multiple_of(512), 0);
    }
    [archive, vec![0; 1024]].concat()
}

#[test]
fn extract_keeps_every_field_of_an_archives_inf_files_but_a_wrong_checksum() {
    let bench = Bench::new();
    let menu = "$.Menu 00001900 00008023 00000009 47 7A21 101500 CRC=31C3 CRC32=CBF43926 OWNER=\"A B\"\n";
    let other = "B.Menu 00001900 00008023 00000009 08";
    let with_wrong_checksums = format!("{other} CRC=FFFFFFFF CRC32=0");
    let data = "123456789";
    bench.file("a.tar", tar(&[("1", data), ("1.inf", menu), ("B.Menu", data), ("B.Menu.INF", &with_wrong_checksums)]));
    assert_eq!(bench.disc(&["extract", "a.tar", "out", "--inf"]).status, Some(0));
    assert_eq!(names_in(&bench.path("out")), ["B.Menu", "B.Menu.inf", "Menu", "Menu.inf"]);
    assert_eq!(fs::read_to_string(bench.path("out/Menu.inf")).unwrap(), menu);
    assert_eq!(fs::read_to_string(bench.path("out/B.Menu.inf")).unwrap(), format!("{other}\n"));
}

#[test]
fn extract_leaves_a_text_that_merely_ends_in_inf() {
    let bench = Bench::new();
    bench.file("Mouse", "code");
    bench.disc(&["create", "a.adf", "Mouse"]);
    for _ in 0..2 {
        assert_eq!(bench.disc(&["extract", "a.adf", "out", "--inf", "--force"]).status, Some(0));
    }
    let driver = "[Version]\r\nSignature=\"$Windows NT$\"\r\n";
    bench.file("out/Mouse.inf", driver);
    let ran = bench.disc(&["extract", "a.adf", "out", "--inf", "--force"]);
    assert!(ran.status == Some(2) && ran.errors.contains("Mouse.inf"), "{ran:?}");
    assert_eq!(fs::read_to_string(bench.path("out/Mouse.inf")).unwrap(), driver);
}

#[test]
fn inf_files_give_a_disc_its_name_and_boot_option() {
    let bench = Bench::new();
    let label_from = |arguments: &[&str]| {
        let ran = bench.disc(&[&["create", "new.adf", "--force"], arguments].concat());
        assert_eq!(ran.status, Some(0), "{ran:?}");
        let listing: Value = serde_json::from_str(&bench.disc(&["ls", "new.adf", "--json"]).output).unwrap();
        let disc = &listing["volumes"][0];
        json!([disc["name"], disc["boot_option"], disc["entries"][0]["path"]])
    };
    let files = [("$/!Boot,feb", "Run"), ("$.inf", "$ 0 0 0 08 OPT=1 TITLE=\"GamesOf1989\"")];
    bench.file("a.tar", tar(&files));
    files.iter().for_each(|(name, text)| bench.file(&format!("in/{name}"), text));
    for source in ["a.tar", "in", "in/$"] {
        assert_eq!(label_from(&[source]), json!(["GamesOf198", "load", "$.!Boot"]), "{source}");
    }
    assert_eq!(label_from(&["a.tar", "--name", "Mine", "--boot", "exec"]), json!(["Mine", "exec", "$.!Boot"]));

    bench.disc(&["extract", "new.adf", "out", "--inf"]);
    let inf = fs::read_to_string(bench.path("out/!Boot.inf")).unwrap();
    assert!(inf.ends_with(" OPT4=3\n"), "{inf}");
    bench.file("b.tar", tar(&[("!Boot", "Run"), ("!Boot.inf", &inf)]));
    for source in ["b.tar", "out"] {
        assert_eq!(label_from(&[source]), json!(["new", "exec", "$.!Boot"]), "{source}");
    }
}

#[test]
fn tar_and_7z_archives_check_extract_and_fill_a_disc() {
    let bench = Bench::new();
    bench.file("a.tar.xz", include_bytes!("../../../media/tests/media/fixtures/app.tar.xz"));
    bench.file("a.7z", include_bytes!("../../../media/tests/media/fixtures/app.7z"));
    for archive in ["a.tar.xz", "a.7z"] {
        assert_eq!(bench.disc(&["check", archive]).output, format!("{archive}: no faults in 5 files\n"));
        assert_eq!(bench.disc(&["create", "a.zip", archive, "--force"]).status, Some(0));
        assert_eq!(bench.disc(&["extract", "a.zip", "out"]).status, Some(0));
        assert_eq!(fs::read(bench.path("out/!App/Code,8000-8004")).unwrap(), b"code");
        fs::remove_dir_all(bench.path("out")).unwrap();
    }
    for name in ["b.tar", "b.tgz", "b.tar.xz", "b.7z"] {
        assert!(bench.disc(&["create", name]).errors.contains("read but not made"), "{name}");
    }
}

#[test]
fn a_member_that_does_not_open_is_named_and_kept() {
    let bench = Bench::new();
    bench.file("Files/broken.zip", "PK\x03\x04 and no more");
    bench.file("level,ffd", "\x1A\x09Level\0 of a game, and no archive");
    assert_eq!(bench.disc(&["create", "a.zip", "Files", "level,ffd"]).status, Some(0));
    let ran = bench.disc(&["extract", "a.zip", "out"]);
    assert_eq!(ran.status, Some(2));
    assert!(
        ran.errors.contains("broken.zip: the zip file is cut short") && !ran.errors.contains("level"),
        "{}",
        ran.errors
    );
    assert_eq!(fs::read(bench.path("out/level,ffd")).unwrap(), fs::read(bench.path("level,ffd")).unwrap());
}

#[test]
fn nothing_is_replaced_without_force_and_a_failure_leaves_nothing() {
    let bench = Bench::with_application();
    bench.file("a.adf", "precious");
    assert_eq!(bench.disc(&["create", "a.adf"]).status, Some(2));
    bench.file("Big,ffd", vec![1; 900_000]);
    assert!(bench.disc(&["create", "a.adf", "Big,ffd", "--force"]).errors.contains("$.Big: disc full"));
    assert_eq!(fs::read(bench.path("a.adf")).unwrap(), b"precious");
    assert_eq!(names_in(&bench.path("")), ["!App", "Big,ffd", "a.adf"]);

    bench.disc(&["create", "a.adf", "!App", "--force"]);
    bench.file("!App/a.txt", "changed");
    assert_eq!(bench.disc(&["extract", "a.adf"]).status, Some(2));
    assert_eq!(fs::read(bench.path("!App/a.txt")).unwrap(), b"changed");
    assert_eq!(bench.disc(&["extract", "a.adf", "--force"]).status, Some(0));
    assert_eq!(fs::read(bench.path("!App/a.txt")).unwrap(), b"notes");
}

#[test]
fn faults_give_status_1_and_unusable_files_2() {
    let bench = Bench::with_application();
    bench.disc(&["create", "a.adf", "!App"]);
    let mut image = fs::read(bench.path("a.adf")).unwrap();
    image[0xFFF] ^= 1;
    bench.file("a.adf", image);
    let ran = bench.disc(&["check", "a.adf"]);
    assert_eq!((ran.status, ran.output.as_str()), (Some(1), "a.adf: $: the directory's check byte is wrong\n"));
    for file in ["missing", "!App", "!App/a.txt"] {
        let ran = bench.disc(&["ls", file]);
        assert!(ran.status == Some(2) && ran.errors.lines().count() == 1 && ran.errors.contains(file), "{ran:?}");
    }
}

#[test]
fn hostile_names_stay_in_the_folder() {
    let bench = Bench::new();
    bench.file("a.arc", spark(&["../up", "..", "/root", "nul"]));
    assert_eq!(bench.disc(&["extract", "a.arc", "out"]).status, Some(0));
    assert_eq!(names_in(&bench.path("")), ["a.arc", "out"]);
    assert_eq!(names_in(&bench.path("out")), ["%6Eul", ".%2E", "...up", ".root"]);
}

#[cfg(unix)]
#[test]
fn links_in_the_folder_are_not_followed() {
    let bench = Bench::with_application();
    bench.file("Note", "new");
    bench.disc(&["create", "a.zip", "!App", "Note"]);
    bench.file("outside/Note", "old");
    fs::create_dir(bench.path("out")).unwrap();
    std::os::unix::fs::symlink("../outside", bench.path("out/!App")).unwrap();
    std::os::unix::fs::symlink("../outside/Note", bench.path("out/Note")).unwrap();
    assert_eq!(bench.disc(&["extract", "a.zip", "out", "--force"]).status, Some(2));
    assert_eq!(names_in(&bench.path("outside")), ["Note"]);
    assert_eq!(fs::read(bench.path("outside/Note")).unwrap(), b"old");
}

#[test]
fn names_that_clash_in_a_folder_are_reported() {
    let bench = Bench::with_application();
    for name in ["Files/Foo", "Files/foo", "Files/bar", "Files/bar,ffd", "!App/In/x,ffb", "!App/In/x,ffd"] {
        bench.file(name, name);
    }
    let host_tells_case = names_in(&bench.path("Files")).len() == 4;
    let in_files = if host_tells_case { ": bar, foo; rename" } else { ": bar; rename" };
    for (source, hidden) in [("Files", in_files), ("!App", "x,ffd; rename")] {
        let ran = bench.disc(&["create", "a.adf", source]);
        assert!(ran.status == Some(2) && ran.errors.contains(hidden), "{ran:?}");
        assert!(!bench.path("a.adf").exists());
    }
}

#[cfg(unix)]
#[test]
fn what_a_folder_cannot_show_is_named() {
    let bench = Bench::new();
    bench.file("outside", "secret");
    bench.file("Files/In/Small", "x");
    fs::File::create(bench.path("Files/Film")).unwrap().set_len(1 << 31).unwrap();
    std::os::unix::fs::symlink("../../outside", bench.path("Files/In/Link")).unwrap();
    let ran = bench.disc(&["create", "a.zip", "Files"]);
    let said: Vec<_> = ran.errors.lines().collect();
    assert_eq!((ran.status, said.len()), (Some(2), 2), "{ran:?}");
    assert!(said[0].starts_with("syracuse: Files/Film: left out") && said[0].contains("2 GB"), "{ran:?}");
    assert!(
        said[1].starts_with("syracuse: Files/In/Link: left out") && said[1].contains("out of the folder"),
        "{ran:?}"
    );
    assert!(bench.disc(&["ls", "a.zip"]).output.contains("$.In.Small"));
}

#[test]
fn a_file_in_a_folder_has_the_name_in_its_inf() {
    let bench = Bench::new();
    bench.file("in/$.MENU", "abc");
    bench.file("in/$.MENU.inf", "$.MENU 008000 008004 000003 19\r\n");
    assert_eq!(bench.disc(&["create", "a.adf", "in"]).errors, "");
    let listing: Value = serde_json::from_str(&bench.disc(&["ls", "a.adf", "--json"]).output).unwrap();
    let [file] = &listing["volumes"][0]["entries"].as_array().unwrap()[..] else { panic!("{listing}") };
    assert_eq!(json!([file["path"], file["exec"], file["access"]]), json!(["$.MENU", 0x8004, "LR/r"]));
}

#[test]
fn force_leaves_an_image_that_is_in_use() {
    let bench = Bench::with_application();
    bench.disc(&["create", "a.adf"]);
    let before = fs::read(bench.path("a.adf")).unwrap();
    let mut running = bench.headless(&["a.adf", "--no-autostart"]).spawn().unwrap();
    running.stdin.as_mut().unwrap().write_all(b"print 1\n").unwrap();
    running.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let ran = bench.disc(&["create", "a.adf", "!App", "--force"]);
    assert!(running.wait().unwrap().success());
    assert!(ran.status == Some(2) && ran.errors.contains("in use"), "{ran:?}");
    assert!(fs::read(bench.path("a.adf")).unwrap() == before);
    assert_eq!(bench.disc(&["create", "a.adf", "!App", "--force"]).status, Some(0));
}

#[test]
fn a_missing_file_is_named_in_plain_words() {
    let bench = Bench::new();
    for arguments in [&["ls", "nope"][..], &["check", "nope"], &["extract", "nope"], &["create", "a.adf", "nope"]] {
        assert_eq!(bench.disc(arguments).errors, "syracuse: nope: there is no such file or folder; check the name\n");
    }
}

#[test]
fn every_partition_is_listed_checked_and_extracted() {
    let bench = Bench::new();
    for (folder, file) in [("a", "a/InFirst"), ("b", "b/InSecond")] {
        bench.file(file, file);
        bench.disc(&["create", &format!("{folder}.hdf"), folder, "--format", "ide:5M"]);
    }
    bench.file("drive.hdf", ["a.hdf", "b.hdf"].map(|name| fs::read(bench.path(name)).unwrap()).concat());
    let listing = bench.disc(&["ls", "drive.hdf"]).output;
    assert!(listing.contains("$.InFirst") && listing.contains("$.InSecond"), "{listing}");
    let verdict = "drive.hdf partition 1: no faults in 1 file\ndrive.hdf partition 2: no faults in 1 file\n";
    assert_eq!(bench.disc(&["check", "drive.hdf"]).output, verdict);
    assert_eq!(bench.disc(&["extract", "drive.hdf", "out"]).status, Some(0));
    assert_eq!(fs::read(bench.path("out/drive~2/InSecond")).unwrap(), b"b/InSecond");

    bench.file("blank.hdf", vec![0; 4 << 20]);
    assert!(bench.disc(&["ls", "blank.hdf"]).errors.contains("it is blank"));
}

#[test]
fn long_names_go_on_a_disc_that_has_room_for_them() {
    let bench = Bench::new();
    bench.file("in/A rather long name.txt", "text");
    assert!(bench.disc(&["create", "a.adf", "in"]).errors.contains("at most ten characters"));
    assert_eq!(bench.disc(&["create", "a.adf", "in", "--format", "E+"]).output, "Made a.adf: ADFS E+, 1 file\n");
    assert!(bench.disc(&["ls", "a.adf"]).output.starts_with("a.adf: ADFS E+ floppy"));
    assert_eq!(bench.disc(&["extract", "a.adf", "out"]).status, Some(0));
    assert_eq!(fs::read(bench.path("out/A rather long name.txt")).unwrap(), b"text");
}
