//! Going back in time never costs a disc what has been written to it since.

use syracuse_session::Slot;

use super::*;

#[test]
fn a_state_older_than_a_disc_leaves_it_as_it_is() {
    for (name, format, drive, copy) in
        [("disc.adf", Format::E, 0, "disc (restored).adf"), ("disc.hdf", HARD_DISC, 4, "disc (restored).hdf")]
    {
        let bench = Bench::new();
        let (disc, state) = (bench.disc(name, format), bench.path("state"));
        let make = |session: &mut Session, name| star(session, &format!("CDir ADFS::{drive}.$.{name}"));
        let mut session = at_prompt(idle(&[&disc]));
        make(&mut session, "Before");
        session.save_state(&state).unwrap();
        make(&mut session, "Since");
        session.load_state(&state).unwrap();
        make(&mut session, "After");
        assert!(says(&close(session), copy));
        assert_eq!(catalogue(&disc), ["Before", "Since"]);
        assert_eq!(catalogue(&bench.path(copy)), ["After", "Before"]);

        let mut later = at_prompt(idle(&[&state, &disc]));
        make(&mut later, "Later");
        close(later);
        assert_eq!(catalogue(&disc), ["Before", "Since"]);
    }
}

#[test]
fn a_state_as_new_as_its_discs_goes_on_writing_to_them() {
    let bench = Bench::new();
    let (floppy, hard_disc, state) =
        (bench.disc("disc.adf", Format::E), bench.disc("disc.hdf", HARD_DISC), bench.path("state"));
    let make = |session: &mut Session, name| [0, 4].map(|drive| star(session, &format!("CDir ADFS::{drive}.$.{name}")));
    let mut session = at_prompt(idle(&[&floppy, &hard_disc]));
    make(&mut session, "Before");
    session.save_state(&state).unwrap();
    close(session);
    let mut session = at_prompt(idle(&[&state, &floppy, &hard_disc]));
    make(&mut session, "Later");
    assert_eq!(close(session), []);
    assert_eq!([catalogue(&floppy), catalogue(&hard_disc)], [["Before", "Later"]; 2]);
}

#[test]
fn rewinding_past_a_write_leaves_the_image_as_it_is() {
    let bench = Bench::new();
    let disc = bench.disc("disc.adf", Format::E);
    let mut session = at_prompt(idle(&[&disc]));
    run(&mut session, "run 2s");
    let before = session.machine().now();
    star(&mut session, "CDir ADFS::0.$.Since");
    let span = session.machine().now() - before;
    assert!(session.rewind(span + Time::from_millis(500)));
    star(&mut session, "CDir ADFS::0.$.After");
    close(session);
    assert_eq!(catalogue(&disc), ["Since"]);
    assert_eq!(catalogue(&bench.path("disc (restored).adf")), ["After"]);
}

#[test]
fn a_title_resumes_and_keeps_its_slots_though_its_disc_has_changed() {
    let bench = Bench::new();
    let disc = bench.disc("disc.adf", Format::E);
    let mut options = idle(&[&disc]);
    options.profile = bench.profile();
    options.resume = true;
    options.keep_resume = true;
    let mut session = at_prompt(options.clone());
    session.save_slot(3).unwrap();
    let at_slot = session.machine().now();
    star(&mut session, "CDir ADFS::0.$.Made");
    let at_close = session.machine().now();
    close(session);
    let recent = bench.profile().unwrap().recent();
    assert!(matches!(&recent[..], [only] if only.can_resume && only.thumbnail.is_some() && only.title.name == "disc"));

    let moved = bench.path("moved.adf");
    fs::rename(disc, &moved).unwrap();
    options.files = vec![moved];
    let mut session = Session::open(options.clone()).unwrap();
    assert_eq!(session.machine().now(), at_close);
    assert!(matches!(&session.slots()[..], [only] if only.number == 3 && only.thumbnail.is_some()));
    assert!(session.load_slot(4).is_err());
    session.load_slot(3).unwrap();
    assert_eq!(session.machine().now(), at_slot);
    close(session);
    assert!(Session::open(options).unwrap().machine().now() < at_slot, "that state's disc is not the image's");
}

#[test]
fn a_state_finds_its_archive_but_is_never_handed_a_folder() {
    let bench = Bench::new();
    let (archive, state) = (bench.file("files.zip", include_bytes!("../fixtures/files.zip")), bench.path("state"));
    bench.file("Private/File", "");
    at_prompt(idle(&[&archive, &bench.path("Private")])).save_state(&state).unwrap();
    let messages = close(Session::open(options(&[&state])).unwrap());
    assert!(matches!(&messages[..], [only] if only.text().contains("was using Private")), "{messages:?}");
}

#[test]
fn a_title_resumes_on_its_own_machine_and_with_its_other_discs() {
    let bench = Bench::new();
    let (first, second) = (bench.disc("first.adf", Format::E), bench.disc("second.adf", Format::D));
    let mut options = resuming(&bench, &[&first, &bench.disc("hard.hdf", HARD_DISC)]);
    options.start = Start::Nothing;
    let mut session = at_prompt(options);
    session.insert_file(1, &second).unwrap();
    let (at_close, model) = (session.machine().now(), session.machine().config().model);
    close(session);
    bench.file("profile/settings.toml", "[machine]\nmodel = 'a4000'\n");

    let mut session = Session::open(resuming(&bench, &[&first])).unwrap();
    assert_eq!((session.machine().now(), session.machine().config().model), (at_close, model));
    assert_eq!(session.options().start, Start::Nothing);
    star(&mut session, "CDir ADFS::1.$.Later");
    close(session);
    assert_eq!(catalogue(&second), ["Later"]);

    let mut options = resuming(&bench, &[&first]);
    options.machine.ram = Some(2 << 20);
    assert!(Session::open(options).unwrap().machine().now() < at_close, "another machine was asked for");
}

#[test]
fn starting_afresh_keeps_the_state_that_was_not_resumed() {
    let bench = Bench::new();
    let mut options = resuming(&bench, &[&bench.disc("disc.adf", Format::E)]);
    options.resume = false;
    let session = at_prompt(options.clone());
    let at_close = session.machine().now();
    close(session);
    let mut session = Session::open(options.clone()).unwrap();
    session.reopen(options).unwrap();
    session.load_slot(Slot::EARLIER[0]).unwrap();
    assert_eq!(session.machine().now(), at_close);
}

#[test]
fn a_crash_is_not_resumed_but_what_is_played_after_one_is() {
    let bench = Bench::new();
    // An undefined instruction.
    let options = resuming(&bench, &[&bench.file("Crash,ff8", 0xE7F0_00F0_u32.to_le_bytes())]);
    let mut session = Session::open(options.clone()).unwrap();
    run(&mut session, "step");
    session.save_slot(1).unwrap();
    let before = session.machine().now();
    run(&mut session, "run 1s");
    assert!(session.take_messages().iter().any(|message| matches!(message, Message::Crash(_))));
    session.load_slot(1).unwrap();
    close(session);
    let mut session = Session::open(options.clone()).unwrap();
    assert_eq!(session.machine().now(), before);
    run(&mut session, "run 1s");
    close(session);
    assert!(!bench.profile().unwrap().recent()[0].can_resume);
    let mut session = Session::open(options).unwrap();
    session.load_slot(Slot::EARLIER[0]).unwrap();
    assert_eq!(session.machine().now(), before);
}

#[test]
fn what_is_written_to_an_older_hard_disc_outlasts_the_next_load() {
    for read_only in [false, true] {
        let bench = Bench::new();
        let (disc, state) = (bench.disc("disc.hdf", HARD_DISC), bench.path("state"));
        let mut options = idle(&[&disc]);
        options.read_only = read_only;
        options.overlays = read_only.then(|| bench.path(""));
        let mut session = at_prompt(options);
        session.save_state(&state).unwrap();
        for name in ["Since", "First", "Second"] {
            star(&mut session, &format!("CDir ADFS::4.$.{name}"));
            session.load_state(&state).unwrap();
        }
        assert_eq!(catalogue(&bench.path("disc (restored).hdf")), ["First"]);
        assert_eq!(catalogue(&bench.path("disc (restored) 2.hdf")), ["Second"]);
        assert_eq!(catalogue(&disc).len(), usize::from(!read_only));
    }
}

#[test]
fn a_title_resumes_with_the_copy_of_its_hard_disc_and_without_a_disc_that_has_gone_bad() {
    for hard_disc_is_title in [false, true] {
        let bench = Bench::new();
        let (floppy, hard_disc) = (bench.disc("game.adf", Format::E), bench.disc("disc.hdf", HARD_DISC));
        let mut options = resuming(&bench, &[&floppy, &hard_disc]);
        options.files.rotate_left(hard_disc_is_title.into());
        options.start = Start::Nothing;
        let mut session = at_prompt(options);
        session.insert_file(1, &bench.disc("spare.adf", Format::D)).unwrap();
        session.eject(1);
        session.save_slot(1).unwrap();
        star(&mut session, "CDir ADFS::4.$.Since");
        session.load_slot(1).unwrap();
        star(&mut session, "CDir ADFS::4.$.After");
        let at_close = session.machine().now();
        close(session);
        bench.file("spare.adf", "");

        let title = bench.profile().unwrap().recent().remove(0).title.path.unwrap();
        let mut session = Session::open(resuming(&bench, &[&title])).unwrap();
        assert_eq!(session.machine().now(), at_close);
        star(&mut session, "CDir ADFS::4.$.Later");
        close(session);
        assert_eq!(catalogue(&bench.path("disc (restored).hdf")), ["After", "Later"]);
    }
}
