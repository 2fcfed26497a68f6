//! A hard disc goes from one sound state to the next, and goes back at the cost of what has changed.

use std::time::{Duration, SystemTime};

use super::*;

fn make(session: &mut Session, name: &str) {
    star(session, &format!("CDir ADFS::4.$.{name}"));
}

/// A disc that holds `Since`, and a state from before that was made.
fn disc_and_older_state(bench: &Bench) -> (PathBuf, PathBuf) {
    let (disc, state) = (bench.disc("disc.hdf", HARD_DISC), bench.path("state"));
    let mut session = at_prompt(idle(&[&disc]));
    star(&mut session, "Save ADFS::4.$.Before 3800000 +8000");
    session.save_state(&state).unwrap();
    close(session);
    let mut session = at_prompt(idle(&[&disc]));
    star(&mut session, "Save ADFS::4.$.Before 8000 +8000");
    make(&mut session, "Since");
    close(session);
    (disc, state)
}

fn rom_start(session: &Session) -> Vec<u8> {
    session.machine().rom()[..0x8000].to_vec()
}

#[test]
fn a_state_from_an_earlier_run_gets_its_own_disc_at_the_cost_of_the_changes() {
    let bench = Bench::new();
    let (disc, state) = disc_and_older_state(&bench);
    let newer = fs::read(&disc).unwrap();
    let mut session = at_prompt(idle(&[&state, &disc]));
    make(&mut session, "After");
    let before = rom_start(&session);
    assert!(says(&close(session), "disc (restored).hdf"));
    assert!(fs::read(&disc).unwrap() == newer);
    let restored = bench.path("disc (restored).hdf");
    assert_eq!(catalogue(&restored), ["After", "Before"]);
    assert!(fs::metadata(&restored).unwrap().len() < 64 << 10);

    // Each goes on without harm to the other, even side by side.
    let mut session = at_prompt(idle(&[&disc, &restored]));
    star(&mut session, "Save ADFS::4.$.Before 3801000 +8000");
    session.flush().unwrap();
    star(&mut session, "Copy ADFS::5.$.Before ADFS::4.$.Copy ~C~V");
    star(&mut session, "CDir ADFS::5.$.Later");
    assert_eq!(close(session), []);
    assert_eq!(catalogue(&restored), ["After", "Before", "Later"]);
    assert!(contents(&restored, "Before") == before && contents(&disc, "Copy") == before);
}

#[test]
fn the_history_follows_an_image_that_is_moved() {
    for place in ["renamed.hdf", "elsewhere/disc.hdf"] {
        let bench = Bench::new();
        let (disc, state) = disc_and_older_state(&bench);
        let moved = bench.file(place, "");
        fs::rename(disc, &moved).unwrap();
        let mut session = at_prompt(idle(&[&state, &moved]));
        make(&mut session, "After");
        session.flush().unwrap();
        let restored = session.options().files[1].clone();
        close(session);
        assert_eq!(catalogue(&restored), ["After", "Before"]);
        assert!(moved.with_added_extension("history").exists() && !bench.path("disc.hdf.history").exists());
    }
}

#[test]
fn a_restored_disc_gives_up_its_own_files_without_its_image() {
    let bench = Bench::new();
    let (disc, state) = (bench.disc("disc.hdf", HARD_DISC), bench.path("state"));
    let mut session = at_prompt(idle(&[&disc]));
    star(&mut session, "Save ADFS::4.$.Before 3800000 +8000");
    session.save_state(&state).unwrap();
    make(&mut session, "Since");
    session.load_state(&state).unwrap();
    star(&mut session, "Save ADFS::4.$.After 3800000 +8000");
    let expected = rom_start(&session);
    close(session);
    fs::remove_file(disc).unwrap();
    let restored = bench.path("disc (restored).hdf");
    assert!(contents(&restored, "After") == expected);
    assert!(open_image(&restored).read(&["Before".into()], 0, 100).is_err());
    assert!(says(&close(at_prompt(idle(&[&restored]))), "cannot be found"));
}

#[test]
fn rewind_and_back_pass_a_write() {
    for is_rewind in [true, false] {
        let bench = Bench::new();
        let disc = bench.disc("disc.hdf", HARD_DISC);
        let mut session = at_prompt(idle(&[&disc]));
        make(&mut session, "Before");
        let before = session.machine().now();
        make(&mut session, "Since");
        let span = session.machine().now() - before;
        if is_rewind {
            session.rewind(span);
        } else {
            run(&mut session, &format!("back {}s", span.as_secs_f64()));
        }
        assert!(session.machine().now() < before + Time::from_millis(1));
        make(&mut session, "After");
        close(session);
        assert_eq!(catalogue(&disc), ["Before", "Since"]);
        assert_eq!(catalogue(&bench.path("disc (restored).hdf")), ["After", "Before"]);
    }
}

#[test]
fn going_over_the_past_again_parts_from_nothing() {
    let bench = Bench::new();
    let (floppy, disc) = (bench.disc("disc.adf", Format::E), bench.disc("disc.hdf", HARD_DISC));
    let mut session = at_prompt(idle(&[&floppy, &disc]));
    let make = |session: &mut Session, name| [0, 4].map(|drive| star(session, &format!("CDir ADFS::{drive}.$.{name}")));
    let start = session.machine().now();
    make(&mut session, "First");
    make(&mut session, "Second");
    let steps = (session.machine().now() - start).as_secs_f64() * 10.0;
    run(&mut session, &format!("back {}s", steps / 10.0));
    for _ in 0..=steps as u32 {
        run(&mut session, "run 100ms");
        session.flush().unwrap();
    }
    make(&mut session, "Third");
    assert_eq!(close(session), []);
    assert_eq!([catalogue(&floppy), catalogue(&disc)], [["First", "Second", "Third"]; 2]);
}

#[test]
fn a_recording_writes_to_no_disc_but_can_be_taken_over() {
    let bench = Bench::new();
    let (floppy, disc) = (bench.disc("disc.adf", Format::E), bench.disc("disc.hdf", HARD_DISC));
    let (blank, recording) = ([&floppy, &disc].map(|path| fs::read(path).unwrap()), bench.path("play.syrec"));
    let make = |session: &mut Session, name| [0, 4].map(|drive| star(session, &format!("CDir ADFS::{drive}.$.{name}")));
    let mut session = at_prompt(idle(&[&floppy, &disc]));
    session.record_input(&recording).unwrap();
    make(&mut session, "Recorded");
    session.insert_file(1, &bench.disc("theirs.adf", Format::D)).unwrap();
    star(&mut session, "CDir ADFS::1.$.Theirs");
    close(session);
    [&floppy, &disc].iter().zip(&blank).for_each(|(path, bytes)| fs::write(path, bytes).unwrap());

    let mine = bench.disc("mine.adf", Format::E);
    let mut session = Session::open(idle(&[&recording, &floppy, &mine, &disc])).unwrap();
    run(&mut session, "replay");
    session.flush().unwrap();
    assert!([&floppy, &disc].map(|path| fs::read(path).unwrap()) == blank);
    make(&mut session, "Mine");
    close(session);
    assert_eq!([catalogue(&floppy), catalogue(&disc)], [["Mine", "Recorded"]; 2]);
    assert_eq!(catalogue(&mine), [""; 0]);
}

#[test]
fn an_image_overwritten_in_place_is_left_alone() {
    for (extension, format, drive) in [("adf", Format::E, 0), ("hdf", HARD_DISC, 4)] {
        let bench = Bench::new();
        let disc = bench.disc(&format!("disc.{extension}"), format);
        let mut new = Adfs::open(fs::read(&disc).unwrap()).unwrap();
        new.save(&["Theirs".into()], 0, 0, &[7; 40_000]).unwrap();
        let new = new.into_storage();
        let mut session = at_prompt(idle(&[&disc]));
        fs::write(&disc, &new).unwrap();
        star(&mut session, &format!("Save ADFS::{drive}.$.Ours 3800000 +8000"));
        let expected = rom_start(&session);
        assert!(says(&close(session), "by another program"));
        assert!(fs::read(&disc).unwrap() == new);
        assert!(contents(&bench.path(&format!("disc (restored).{extension}")), "Ours") == expected);
    }
}

#[test]
fn changes_follow_an_image_that_is_touched_or_moved_while_in_use() {
    for (extension, format, drive) in [("adf", Format::E, 0), ("hdf", HARD_DISC, 4)] {
        let bench = Bench::new();
        let disc = bench.disc(&format!("disc.{extension}"), format);
        let mut session = at_prompt(idle(&[&disc]));
        set_date(&disc, SystemTime::now() + Duration::from_secs(60));
        star(&mut session, &format!("CDir ADFS::{drive}.$.Touched"));
        session.flush().unwrap();
        let moved = bench.file(&format!("elsewhere/moved.{extension}"), "");
        let has_moved = is_allowed(fs::rename(&disc, &moved));
        star(&mut session, &format!("CDir ADFS::{drive}.$.Moved"));
        assert_eq!(close(session), []);
        assert_eq!(catalogue(if has_moved { &moved } else { &disc }), ["Moved", "Touched"]);
        assert_eq!(disc.exists(), !has_moved);
    }
}

#[test]
fn a_deleted_image_is_made_again_whole() {
    let bench = Bench::new();
    let disc = bench.disc("disc.hdf", HARD_DISC);
    let mut session = at_prompt(idle(&[&disc]));
    make(&mut session, "Before");
    session.flush().unwrap();
    let place = if is_allowed(fs::remove_file(&disc)) { bench.path("disc (restored).hdf") } else { disc };
    make(&mut session, "After");
    close(session);
    let mut copy = Adfs::open(fs::read(place).unwrap()).unwrap();
    assert_eq!(copy.list(&[]).unwrap().len(), 2);
}

#[test]
fn a_second_instance_keeps_its_disc_while_the_first_writes() {
    let bench = Bench::new();
    let disc = bench.disc("disc.hdf", HARD_DISC);
    let mut first = at_prompt(idle(&[&disc]));
    star(&mut first, "Save ADFS::4.$.File 3800000 +8000");
    first.flush().unwrap();
    let mut options = idle(&[&disc]);
    options.overlays = Some(bench.path("kept"));
    let mut second = at_prompt(options);
    star(&mut first, "Save ADFS::4.$.File 8000 +8000");
    make(&mut first, "First");
    close(first);
    make(&mut second, "Second");
    let expected = rom_start(&second);
    close(second);
    assert_eq!(catalogue(&bench.path("kept/disc (restored).hdf")), ["File", "Second"]);
    assert!(contents(&bench.path("kept/disc (restored).hdf"), "File") == expected);
    assert_eq!(catalogue(&disc), ["File", "First"]);
}

/// A disc and a restored one, which has `After` and needs the other's history for `Before`.
fn parted_discs(bench: &Bench) -> (PathBuf, PathBuf) {
    let (disc, state) = (bench.disc("disc.hdf", HARD_DISC), bench.path("state"));
    let mut session = at_prompt(idle(&[&disc]));
    star(&mut session, "Save ADFS::4.$.Before 3800000 +8000");
    session.save_state(&state).unwrap();
    make(&mut session, "Since");
    session.load_state(&state).unwrap();
    make(&mut session, "After");
    close(session);
    (disc, bench.path("disc (restored).hdf"))
}

#[test]
#[cfg(target_os = "linux")]
fn a_restored_disc_outlasts_a_write_to_its_image_under_another_name() {
    for (name, is_link) in [("link.hdf", true), ("elsewhere/link.hdf", true), ("elsewhere/moved.hdf", false)] {
        let bench = Bench::new();
        let (disc, restored) = parted_discs(&bench);
        let (before, other) = (contents(&restored, "Before"), bench.path(name));
        fs::create_dir(bench.path("elsewhere")).unwrap();
        fs::hard_link(&disc, &other).unwrap();
        if !is_link {
            fs::remove_file(&disc).unwrap();
        }
        let mut session = at_prompt(idle(&[&other]));
        star(&mut session, "Save ADFS::4.$.Before 8000 +8000");
        close(session);
        if !is_link {
            fs::rename(other, disc).unwrap();
        }
        assert!(contents(&restored, "Before") == before, "{name}");
        assert_eq!(bench.path("disc.hdf.history").exists(), is_link);
    }
}

#[test]
fn a_restored_disc_outlasts_its_image_being_made_writable() {
    let bench = Bench::new();
    let (disc, state) = (bench.disc("disc.hdf", HARD_DISC), bench.path("state"));
    let mut session = at_prompt(idle(&[&disc]));
    star(&mut session, "Save ADFS::4.$.Before 3800000 +8000");
    let before = rom_start(&session);
    close(session);
    set_read_only(&disc, true);
    let mut session = at_prompt(overlays::keeping(&bench, &disc));
    session.save_state(&state).unwrap();
    make(&mut session, "Since");
    session.load_state(&state).unwrap();
    make(&mut session, "After");
    close(session);
    set_read_only(&disc, false);
    close(at_prompt(overlays::keeping(&bench, &disc)));
    assert_eq!(catalogue(&disc), ["Before", "Since"]);
    assert!(contents(&bench.path("overlays/disc (restored).hdf"), "Before") == before);
}

#[test]
fn a_restored_disc_that_another_program_replaces_is_left_alone() {
    for is_in_place in [true, false] {
        let bench = Bench::new();
        let (_, restored) = parted_discs(&bench);
        let theirs = bench.file("theirs.hdf", fs::read(&restored).unwrap());
        let mut session = at_prompt(idle(&[&theirs]));
        make(&mut session, "Theirs");
        close(session);

        let mut session = at_prompt(idle(&[&restored]));
        set_date(&restored, SystemTime::now() + Duration::from_secs(60));
        make(&mut session, "Touched");
        session.flush().unwrap();
        assert_eq!(session.take_messages(), []);
        if is_in_place {
            fs::copy(&theirs, &restored).unwrap();
        } else if !is_allowed(fs::rename(&theirs, &restored)) {
            continue;
        }
        make(&mut session, "Ours");
        assert!(says(&close(session), "by another program"));
        assert_eq!(catalogue(&restored), ["After", "Before", "Theirs"]);
        assert_eq!(catalogue(&bench.path("disc (restored) (restored).hdf")), ["After", "Before", "Ours", "Touched"]);
    }
}

#[test]
fn a_restored_disc_under_read_only_goes_on_in_another() {
    let bench = Bench::new();
    let (_, restored) = parted_discs(&bench);
    let mut options = overlays::keeping(&bench, &restored);
    options.read_only = true;
    let mut session = at_prompt(options);
    make(&mut session, "Tried");
    close(session);
    assert_eq!(catalogue(&restored), ["After", "Before"]);
    assert_eq!(catalogue(&bench.path("overlays/disc (restored) (restored).hdf")), ["After", "Before", "Tried"]);
}

#[test]
fn an_image_with_the_longest_name_can_still_be_parted_from() {
    for (extension, format, drive) in [("adf", Format::E, 0), ("hdf", HARD_DISC, 4)] {
        let bench = Bench::new();
        let disc = bench.path(&format!("{}.{extension}", "\u{436}".repeat(125)));
        fs::rename(bench.disc(&format!("disc.{extension}"), format), &disc).unwrap();
        let mut session = at_prompt(idle(&[&disc]));
        let start = session.machine().now();
        star(&mut session, &format!("CDir ADFS::{drive}.$.Since"));
        session.flush().unwrap();
        let span = session.machine().now() - start;
        session.rewind(span);
        star(&mut session, &format!("CDir ADFS::{drive}.$.After"));
        close(session);
        let paths = fs::read_dir(bench.0.path()).unwrap().map(|entry| entry.unwrap().path());
        let restored = paths.filter(|path| path.to_string_lossy().ends_with(&format!("(restored).{extension}")));
        assert_eq!(restored.map(|path| catalogue(&path)).collect::<Vec<_>>(), [["After"]]);
    }
}
