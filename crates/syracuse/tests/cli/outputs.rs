//! What the commands that write a file may replace.

use std::fs::{self, File};

use syracuse_media::adfs::Format;

use syracuse_testkit::noise;

use crate::{Bench, Ran, finish, program};

/// Each command that writes a file, and a usual name for it.
const WRITERS: [(&str, &str); 7] = [
    ("screenshot", "out.png"),
    ("dump &2000000 64", "out.bin"),
    ("trace", "trace.txt"),
    ("record", "out.wav"),
    ("profile save", "profile.txt"),
    ("save-state", "out.systate"),
    ("record-input", "out.syrec"),
];

impl Bench {
    fn write_with(&self, command: &str, name: &str) -> Ran {
        self.run(&["-e", "profile start", "-e", "run 1ms", "-e", &format!("{command} {name}"), "-e", "run 1ms"])
    }

    fn tool(&self, arguments: &[&str]) -> Ran {
        finish(self.prepare(program()).args(arguments), b"")
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    fn assert_kept(&self, name: &str, attempt: impl FnOnce() -> Ran) {
        let before = self.read(name);
        let ran = attempt();
        assert!(ran.status == Some(2) && ran.errors.contains(name), "{name}: {ran:?}");
        assert!(self.read(name) == before, "{name} was changed");
    }

    /// Files worth keeping, whose names do not say what they are.
    fn valuables(&self) -> [&'static str; 6] {
        syracuse_session::create_disc(&self.path("floppy"), Format::E, "Disc").unwrap();
        syracuse_session::create_disc(&self.path("hard"), Format::Ide { megabytes: 4 }, "Disc").unwrap();
        self.file("letter", "Dear Acorn,\nMy mouse has three buttons.\n");
        for (made, name) in [("made.hfe", "tracks"), ("made.zip", "archive")] {
            assert_eq!(self.tool(&["disc", "create", made, "letter"]).status, Some(0));
            fs::rename(self.path(made), self.path(name)).unwrap();
        }
        assert_eq!(self.write_with("record-input", "recording").status, Some(0));
        assert_eq!(self.write_with("save-state", "state").status, Some(0));
        ["floppy", "hard", "tracks", "archive", "recording", "state"]
    }
}

#[test]
fn a_command_replaces_its_own_kind_of_file_and_no_other() {
    let bench = Bench::new();
    for (command, name) in WRITERS {
        assert_eq!(bench.write_with(command, name).status, Some(0), "{command}");
    }
    for (command, own) in WRITERS {
        for (_, name) in WRITERS {
            fs::copy(bench.path(name), bench.path("unnamed")).unwrap();
            if name == own {
                let ran = bench.write_with(command, "unnamed");
                assert_eq!(ran.status, Some(0), "{command}: {ran:?}");
            } else {
                bench.assert_kept("unnamed", || bench.write_with(command, "unnamed"));
            }
        }
    }
}

#[test]
fn nothing_writes_over_an_image_an_archive_or_a_state() {
    let bench = Bench::new();
    bench.file("code.s", " MOV r0,#1\n");
    for name in bench.valuables() {
        for (command, _) in &WRITERS[..5] {
            bench.assert_kept(name, || bench.write_with(command, name));
        }
        for port in ["--printer", "--serial"] {
            bench.assert_kept(name, || bench.run(&[port, name, "-e", "run 1ms"]));
        }
        bench.assert_kept(name, || bench.tool(&["asm", "code.s", "-o", name]));
        for option in ["--symbols", "--listing"] {
            bench.assert_kept(name, || bench.tool(&["asm", "code.s", "-o", "code", option, name]));
        }
    }
    assert!(!bench.path("code").exists());
}

#[test]
fn a_file_known_only_by_its_name_is_kept() {
    let bench = Bench::new();
    bench.file("homemade.rom", noise(1, 4096));
    bench.file("no catalogue.adf", noise(2, 819_200));
    bench.file("letter.txt", "Dear Acorn,\nMy mouse has three buttons.\n");
    for name in ["homemade.rom", "no catalogue.adf", "letter.txt"] {
        for (command, _) in WRITERS {
            bench.assert_kept(name, || bench.write_with(command, name));
        }
    }
}

#[test]
fn a_dump_of_text_does_not_replace_another_text() {
    let bench = Bench::new();
    bench.file("letter.txt", "Dear Acorn,\nMy mouse has three buttons.\n");
    let dump = |name: &str| bench.run(&["-e", "poke &2000000 &41414141", "-e", &format!("dump &2000000 4 {name}")]);
    bench.assert_kept("letter.txt", || dump("letter.txt"));
    bench.file("earlier.txt", "BBBB");
    assert_eq!(dump("earlier.txt").status, Some(0));
    assert_eq!(bench.read("earlier.txt"), b"AAAA");
    assert_eq!(dump("disc.hdf.history").status, Some(2));
}

#[test]
fn a_dump_does_not_replace_utf_16_that_has_no_mark() {
    let bench = Bench::new();
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        bench.file("letter", "Dear Acorn, £5\r\n".encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>());
        bench.assert_kept("letter", || bench.write_with("dump &2000000 64", "letter"));
    }
}

#[test]
fn a_files_name_written_as_a_folders_replaces_nothing() {
    let bench = Bench::new();
    bench.file("notes", "Dear Acorn,\n");
    for name in ["notes/", "notes/.", "notes//"] {
        for (command, _) in WRITERS {
            bench.assert_kept("notes", || bench.write_with(command, name));
        }
        bench.assert_kept("notes", || bench.tool(&["disc", "create", "--force", name]));
    }
}

#[test]
fn a_name_that_says_another_format_is_refused() {
    let bench = Bench::new();
    for (command, own) in WRITERS {
        for name in ["new.adf", "NEW.HDF", "new.zip", "new,ddc", "new.rom", "new.jpg", "out.png", "out.wav"] {
            if name != own {
                let ran = bench.write_with(command, name);
                assert!(ran.status == Some(2) && ran.errors.contains("end it with"), "{command} {name}: {ran:?}");
                assert!(!bench.path(name).exists());
            }
        }
    }
    assert_eq!(bench.run(&["--serial", "readings.csv", "-e", "run 1ms"]).status, Some(0));
}

#[test]
fn a_read_only_or_locked_file_is_kept() {
    let bench = Bench::new();
    for (command, name) in WRITERS {
        bench.write_with(command, name);
        let file = File::open(bench.path(name)).unwrap();
        // Windows would keep the test from reading a locked file.
        if cfg!(unix) {
            file.lock().unwrap();
            bench.assert_kept(name, || bench.write_with(command, name));
            file.unlock().unwrap();
        }
        let mut permissions = file.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(bench.path(name), permissions).unwrap();
        bench.assert_kept(name, || bench.write_with(command, name));
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_judged_by_what_it_leads_to() {
    let bench = Bench::new();
    syracuse_session::create_disc(&bench.path("game.adf"), Format::E, "Disc").unwrap();
    for (command, name) in WRITERS {
        std::os::unix::fs::symlink("game.adf", bench.path(name)).unwrap();
        bench.assert_kept(name, || bench.write_with(command, name));
    }
}

#[test]
fn disc_create_replaces_only_what_it_makes() {
    let bench = Bench::new();
    let create = |name: &str| bench.tool(&["disc", "create", name, "--force"]);
    let [floppy, hard, tracks, archive, recording, state] = bench.valuables();
    bench.file("torn", &bench.read(archive)[..40]);
    bench.file("rar", b"Rar!\x1A\x07\0");
    bench.file("noise", noise(1, 5000));
    for name in [archive, recording, state, "letter", "torn", "rar", "noise"] {
        bench.assert_kept(name, || create(name));
    }
    for name in [archive, state, "letter", "rar"] {
        bench.file("misnamed.adf", bench.read(name));
        bench.assert_kept("misnamed.adf", || create("misnamed.adf"));
    }
    for name in [floppy, hard, tracks, state, "letter"] {
        bench.file("misnamed.zip", bench.read(name));
        bench.assert_kept("misnamed.zip", || create("misnamed.zip"));
    }
    bench.file("own.zip", bench.read(archive));
    for name in [floppy, hard, tracks, "own.zip"] {
        assert_eq!(create(name).status, Some(0), "{name}");
    }
}

#[test]
fn disc_create_refuses_a_name_that_says_another_format() {
    let bench = Bench::new();
    for (name, format) in [
        ("a.png", "E"),
        ("a.rom", "E"),
        ("a.systate", "E"),
        ("a,ddc", "E"),
        ("a.ssd", "E"),
        ("a.hdf", "E"),
        ("a.ADF", "ide:5M"),
        ("a.hfe", "ide:5M"),
    ] {
        let ran = bench.tool(&["disc", "create", name, "--format", format]);
        assert!(ran.status == Some(2) && ran.errors.contains(name) && !bench.path(name).exists(), "{ran:?}");
    }
}

#[test]
fn disc_extract_replaces_an_image_only_with_an_image() {
    let bench = Bench::new();
    let valuables = bench.valuables();
    bench.file("torn", &bench.read("archive")[..40]);
    for name in valuables.into_iter().chain(["torn"]) {
        bench.file(&format!("{name}-in/{name}"), "Only a note.\n");
        assert_eq!(bench.tool(&["disc", "create", "a.zip", &format!("{name}-in"), "--force"]).status, Some(0));
        bench.assert_kept(name, || bench.tool(&["disc", "extract", "a.zip", "--force"]));
    }

    fs::create_dir(bench.path("in")).unwrap();
    syracuse_session::create_disc(&bench.path("in/floppy"), Format::D, "Newer").unwrap();
    bench.tool(&["disc", "create", "b.zip", "in"]);
    assert_eq!(bench.tool(&["disc", "extract", "b.zip", "--outer", "--force"]).status, Some(0));
    assert!(bench.read("floppy") == bench.read("in/floppy"));
}

#[test]
fn disc_extract_keeps_the_archive_that_it_is_reading() {
    let bench = Bench::new();
    bench.valuables();
    bench.file("in/outer", bench.read("archive"));
    bench.tool(&["disc", "create", "a.zip", "in"]);
    fs::rename(bench.path("a.zip"), bench.path("outer")).unwrap();
    bench.assert_kept("outer", || bench.tool(&["disc", "extract", "outer", "--outer", "--force"]));
}

#[test]
fn syracuse_disc_keeps_a_read_only_or_locked_file() {
    let bench = Bench::new();
    bench.file("Note", "The first draft.\n");
    bench.tool(&["disc", "create", "first.zip", "Note"]);
    bench.file("Note", "The second draft.\n");
    for (name, arguments) in [
        ("a.adf", ["disc", "create", "a.adf", "--force"]),
        ("a.zip", ["disc", "create", "a.zip", "--force"]),
        ("Note", ["disc", "extract", "first.zip", "--force"]),
    ] {
        bench.tool(&["disc", "create", name, "Note"]);
        let file = File::open(bench.path(name)).unwrap();
        if cfg!(unix) {
            file.lock().unwrap();
            bench.assert_kept(name, || bench.tool(&arguments));
            file.unlock().unwrap();
        }
        let mut permissions = file.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(bench.path(name), permissions).unwrap();
        bench.assert_kept(name, || bench.tool(&arguments));
    }
}

#[cfg(unix)]
#[test]
fn disc_create_keeps_links_permissions_and_sockets() {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt};

    let bench = Bench::new();
    bench.tool(&["disc", "create", "real.adf"]);
    fs::set_permissions(bench.path("real.adf"), fs::Permissions::from_mode(0o600)).unwrap();
    std::os::unix::fs::symlink("real.adf", bench.path("link.adf")).unwrap();
    assert_eq!(bench.tool(&["disc", "create", "link.adf", "--format", "F", "--force"]).status, Some(0));
    let real = fs::metadata(bench.path("real.adf")).unwrap();
    assert_eq!((real.len(), real.permissions().mode() & 0o777), (Format::F.size(), 0o600));
    assert!(bench.path("link.adf").is_symlink());

    let _listener = std::os::unix::net::UnixListener::bind(bench.path("socket")).unwrap();
    assert_eq!(bench.tool(&["disc", "create", "socket", "--force"]).status, Some(2));
    assert!(fs::metadata(bench.path("socket")).unwrap().file_type().is_socket());
}

#[test]
fn a_killed_recording_replays() {
    use std::io::{BufRead, BufReader, Write};

    let bench = Bench::new();
    let mut child = bench.headless(&["--record-input", "game.syrec"]).spawn().unwrap();
    let script = "run 100ms\npoke &2070000 &C0FFEE\nrun 1s\nprint 1\n";
    child.stdin.as_mut().unwrap().write_all(script.as_bytes()).unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    let ran = bench.run(&["game.syrec", "-e", "replay", "-e", "assert [&2070000] == &C0FFEE"]);
    assert!(ran.status == Some(0) && ran.errors.contains("cut short"), "{ran:?}");
}

#[test]
fn a_recording_from_the_first_release_replays() {
    let bench = Bench::new();
    bench.file("old.syrec", include_bytes!("../fixtures/input-1.syrec"));
    let ran = bench.run(&["old.syrec", "-e", "replay", "-e", "assert [&2070000] == &C0FFEE"]);
    assert_eq!((ran.status, &ran.errors[..]), (Some(0), ""));
}
