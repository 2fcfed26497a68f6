//! Where the guest's writes end up.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use syracuse_media::floppy;

use super::*;

const SAVE: &str = "Create ADFS::0.$.Saved 100";

fn zip_with_a_directory() -> &'static [u8] {
    include_bytes!("../fixtures/files.zip")
}

#[test]
fn a_session_gives_notice_of_each_write_to_the_host() {
    let bench = Bench::new();
    let mut options = idle(&[&bench.disc("disc.adf", Format::E)]);
    options.profile = bench.profile();
    let mut session = at_prompt(options);
    for command in [SAVE, "FX 162,30,77"] {
        assert!(!session.is_about_to_write());
        session.command(&format!("type {command}\\n")).unwrap();
        let started = std::time::Instant::now();
        while !session.is_about_to_write() {
            assert!(started.elapsed() < Duration::from_secs(60), "there was no notice of {command}");
            session.run(session.machine().now() + Time::from_millis(10)).unwrap();
        }
        run(&mut session, "run 300ms");
        session.flush().unwrap();
    }
}

#[test]
fn writes_reach_the_images_while_the_session_goes_on() {
    let bench = Bench::new();
    let (floppy, hard_disc) = (bench.disc("disc.adf", Format::E), bench.disc("disc.hdf", HARD_DISC));
    let mut session = at_prompt(idle(&[&floppy, &hard_disc]));
    star(&mut session, SAVE);
    star(&mut session, "CDir ADFS::4.$.Made");
    std::thread::sleep(Duration::from_millis(500));
    session.tick();
    assert_eq!(catalogue(&floppy), ["Saved"]);
    assert_eq!(catalogue(&hard_disc), ["Made"]);
}

#[test]
fn a_panic_flushes_the_disc_and_the_cmos() {
    let bench = Bench::new();
    let disc = bench.disc("disc.adf", Format::E);
    let mut options = idle(&[&disc]);
    options.profile = bench.profile();
    let mut session = at_prompt(options.clone());
    star(&mut session, "FX 162,30,77");
    star(&mut session, SAVE);
    let work = AssertUnwindSafe(move || {
        let _held = session;
        std::panic::resume_unwind(Box::new("a fault"))
    });
    assert!(catch_unwind::<_, ()>(work).is_err());
    assert_eq!(catalogue(&disc), ["Saved"]);
    assert_eq!(Session::open(options.clone()).unwrap().machine().cmos()[30], 77);
    options.machine.model = Some(syracuse_machine::Model::A310);
    assert_eq!(Session::open(options).unwrap().machine().cmos()[30], 0);
}

#[test]
fn cmos_of_version_1_is_read() {
    let bench = Bench::new();
    bench.file("profile/cmos/a3000-builtin.toml", include_str!("../fixtures/cmos-1.toml"));
    let mut options = idle(&[]);
    options.profile = bench.profile();
    let cmos = Session::open(options).unwrap().machine().cmos();
    assert_eq!((cmos[12], cmos[30]), (20, 77));
}

#[test]
fn read_only_changes_no_file() {
    let bench = Bench::new();
    let (floppy, hard_disc) = (bench.disc("disc.adf", Format::E), bench.disc("disc.hdf", HARD_DISC));
    bench.file("Folder/File", "");
    let before = [&floppy, &hard_disc].map(|path| fs::read(path).unwrap());
    let mut options = idle(&[&floppy, &hard_disc, &bench.path("Folder")]);
    options.read_only = true;
    let mut session = at_prompt(options);
    for disc in ["ADFS::0", "ADFS::4", "HostFS::Folder"] {
        star(&mut session, &format!("CDir {disc}.$.Made"));
    }
    assert!(says(&close(session), "disc.hdf is never written"));
    assert!(before == [&floppy, &hard_disc].map(|path| fs::read(path).unwrap()));
    assert_eq!(fs::read_dir(bench.path("Folder")).unwrap().count(), 1);
}

#[test]
fn a_second_instance_cannot_write() {
    let bench = Bench::new();
    let (floppy, hard_disc) = (bench.disc("disc.adf", Format::E), bench.disc("disc.hdf", HARD_DISC));
    let mut first = at_prompt(idle(&[&floppy, &hard_disc]));
    star(&mut first, SAVE);
    first.flush().unwrap();
    let mut options = idle(&[&floppy, &hard_disc]);
    options.overlays = Some(bench.path("kept"));
    let mut second = at_prompt(options);
    second.set_write_protected(0, false);
    star(&mut second, "CDir ADFS::0.$.Second");
    star(&mut second, "CDir ADFS::4.$.Second");
    let messages = close(second);
    assert!(says(&messages, "in use by another Syracuse") && says(&messages, "disc (restored).hdf"), "{messages:?}");
    assert_eq!(catalogue(&bench.path("kept/disc (restored).hdf")), ["Second"]);
    assert_eq!(fs::read_dir(bench.path("kept")).unwrap().count(), 1);
    close(first);
    assert_eq!(catalogue(&floppy), ["Saved"]);
    assert_eq!(catalogue(&hard_disc), [""; 0]);
}

#[test]
fn swapped_discs_with_one_name_each_keep_their_own() {
    let bench = Bench::new();
    let (a, b) = (bench.disc("a.adf", Format::E), bench.disc("b.adf", Format::E));
    let mut session = at_prompt(idle(&[&a]));
    for (disc, name) in [(&a, "A1"), (&b, "B1"), (&a, "A2")] {
        session.insert_file(0, disc).unwrap();
        star(&mut session, &format!("CDir ADFS::0.$.{name}"));
    }
    assert_eq!(session.discs().iter().map(|disc| disc.drive).collect::<Vec<_>>(), [Some(0), None]);
    close(session);
    assert_eq!(catalogue(&a), ["A1", "A2"]);
    assert_eq!(catalogue(&b), ["B1"]);
}

#[test]
#[cfg_attr(windows, ignore = "Windows lets nobody remove the folder of an image that is in use")]
fn changes_that_cannot_be_saved_are_kept_until_they_can() {
    let bench = Bench::new();
    fs::create_dir(bench.path("stick")).unwrap();
    let mut session = at_prompt(idle(&[&bench.disc("stick/disc.adf", Format::E)]));
    fs::remove_dir_all(bench.path("stick")).unwrap();
    star(&mut session, SAVE);
    assert!(session.flush().is_err());
    assert!(matches!(session.take_messages()[..], [Message::Unsaved(_)]));
    let saved = session.save_changes_in(&bench.path("elsewhere")).unwrap();
    star(&mut session, "CDir ADFS::0.$.Later");
    close(session);
    assert_eq!(catalogue(&saved[0]), ["Later", "Saved"]);
}

#[test]
fn an_image_that_another_program_has_replaced_is_left_alone() {
    for (extension, format, drive) in [("adf", Format::E, 0), ("hdf", HARD_DISC, 4)] {
        let bench = Bench::new();
        let disc = bench.disc(&format!("disc.{extension}"), format);
        let mut session = at_prompt(idle(&[&disc]));
        if !is_allowed(fs::rename(bench.file("new", "rebuilt"), &disc)) {
            fs::write(&disc, "rebuilt").unwrap();
        }
        star(&mut session, &format!("Create ADFS::{drive}.$.Saved 100"));
        assert!(says(&close(session), "by another program"));
        assert_eq!(fs::read(&disc).unwrap(), b"rebuilt");
        assert_eq!(catalogue(&bench.path(&format!("disc (restored).{extension}"))), ["Saved"]);
    }
}

#[test]
fn a_rebuilt_file_that_is_never_written_is_read_afresh_when_inserted() {
    let bench = Bench::new();
    let mut session = at_prompt(idle(&[]));
    for (name, format) in [("e.adf", Format::E), ("d.adf", Format::D)] {
        let image = fs::read(bench.disc(name, format)).unwrap();
        let hfe = bench.file("disc.hfe", syracuse_media::to_hfe(&Floppy::from_image(&image).unwrap()));
        session.insert_file(0, &hfe).unwrap();
        assert!(session.machine().board().floppy(0).unwrap().to_image() == Some(image));
    }
}

fn check_changed_archive(bench: &Bench, options: &Options) {
    let fetch = |name: &str| fetched(bench, options.clone(), &format!("HostFS::files.$.{name}"));
    assert_eq!(fetch("Moved.Inner").as_deref(), Some(&b"inner\n"[..]));
    assert_eq!(fetch("Scores").map(|bytes| bytes.len()), Some(16));
    assert_eq!(fetch("Kept").as_deref(), Some(&b"kept\n"[..]));
    assert_eq!([fetch("Dir.Inner"), fetch("Doomed")], [None, None]);
}

#[test]
fn changes_to_an_archive_survive_in_an_overlay() {
    let bench = Bench::new();
    let mut options = idle(&[&bench.file("files.zip", zip_with_a_directory())]);
    options.overlays = Some(bench.path("overlays"));
    let mut session = at_prompt(options.clone());
    for command in ["Dir HostFS::files.$", "Create Scores 10", "Rename Dir Moved", "Delete Doomed"] {
        star(&mut session, command);
    }
    assert_eq!(close(session), []);
    assert_eq!(fs::read(bench.path("files.zip")).unwrap(), zip_with_a_directory());
    check_changed_archive(&bench, &options);
}

#[test]
fn an_overlay_of_version_1_is_read_and_a_damaged_one_kept_aside() {
    let bench = Bench::new();
    let mut options = idle(&[&bench.file("files.zip", zip_with_a_directory())]);
    options.overlays = Some(bench.path("overlays"));
    let overlay = include_bytes!("../fixtures/files-1.overlay");
    let path = bench.file("overlays/f8f8e0d5ff7a8e69374e0e8da8f45cc0.overlay", overlay);
    check_changed_archive(&bench, &options);

    fs::write(&path, &overlay[..overlay.len() - 9]).unwrap();
    assert!(says(&close(at_prompt(options)), "is damaged"));
    assert!(path.with_extension("overlay.damaged").exists());
}

#[test]
fn changes_to_a_track_image_survive_in_an_overlay() {
    let bench = Bench::new();
    let blank = floppy::Floppy::from_image(&fs::read(bench.disc("disc.adf", Format::E)).unwrap()).unwrap();
    let hfe = syracuse_media::to_hfe(&blank);
    let mut options = idle(&[&bench.file("disc.hfe", &hfe)]);
    options.profile = bench.profile();
    let mut session = at_prompt(options.clone());
    star(&mut session, SAVE);
    assert_eq!(close(session), []);
    assert!(fs::read(bench.path("disc.hfe")).unwrap() == hfe);
    assert_eq!(fetched(&bench, options, "ADFS::0.$.Saved").map(|bytes| bytes.len()), Some(0x100));
}
