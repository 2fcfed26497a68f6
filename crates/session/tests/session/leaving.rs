//! Every machine that is left can be had again.

use syracuse_machine::Model;
use syracuse_session::{RomChoice, Slot};

use super::*;

fn resume_last(bench: &Bench) -> Session {
    let mut options = resuming(bench, &[]);
    options.resume_title(&bench.profile().unwrap().recent()[0].title);
    Session::open(options).unwrap()
}

#[test]
fn the_bare_machine_resumes_with_its_discs_and_folders_which_go_no_further() {
    let bench = Bench::new();
    bench.file("Shared/File", "");
    let disc = bench.disc("letters.adf", Format::E);
    let mut options = resuming(&bench, &[]);
    options.start = Start::Nothing;
    options.hostfs = vec![bench.path("Shared")];
    let mut session = at_prompt(options);
    session.insert_file(0, &disc).unwrap();
    run(&mut session, "type CDir ADFS::0.$.Half");
    close(session);

    for name in ["way", "HostFS::Shared.$.Again"] {
        let mut session = resume_last(&bench);
        assert!(session.title().path.is_none() && session.options().hostfs.is_empty());
        star(&mut session, name);
        session.timeline_mut().type_text("CDir ").unwrap();
        run(&mut session, "run 600ms");
        close(session);
    }
    assert_eq!(catalogue(&disc), ["Halfway"]);
    assert!(bench.path("Shared/Again").is_dir());
}

#[test]
fn a_machine_that_nobody_has_touched_is_not_kept() {
    let bench = Bench::new();
    close(at_prompt(resuming(&bench, &[])));
    assert!(bench.profile().unwrap().recent().is_empty());
}

#[test]
fn a_title_resumes_though_the_settings_now_name_a_machine_that_cannot_read_it() {
    let bench = Bench::new();
    let options = resuming(&bench, &[&bench.disc("dense.adf", Format::F), &bench.disc("hard.hdf", HARD_DISC)]);
    let session = at_prompt(options);
    let at_close = session.machine().now();
    close(session);
    bench.file("profile/settings.toml", "[machine]\nmodel = 'a3000'\n");
    let session = resume_last(&bench);
    assert_eq!((session.machine().now(), session.machine().config().model), (at_close, Model::A5000));
}

#[test]
fn a_title_resumes_on_a_rom_that_was_never_installed() {
    let bench = Bench::new();
    let mut rom = syracuse_asm::assemble("again ADD r0, r0, #1\n B again", 0).unwrap().bytes;
    rom.resize(512 << 10, 0);
    let mut options = resuming(&bench, &[&bench.disc("disc.adf", Format::E)]);
    options.machine.rom = Some(RomChoice::Path(bench.file("own.rom", rom)));
    let session = at_prompt(options);
    let at_close = session.machine().now();
    close(session);
    assert_eq!(resume_last(&bench).machine().now(), at_close);
}

#[test]
fn a_machine_whose_disc_has_moved_on_starts_afresh_but_can_still_be_had() {
    let bench = Bench::new();
    let disc = bench.disc("disc.adf", Format::E);
    let session = at_prompt(resuming(&bench, &[&disc]));
    let at_close = session.machine().now();
    close(session);
    star(&mut at_prompt(idle(&[&disc])), "CDir ADFS::0.$.Since");
    let mut session = resume_last(&bench);
    assert!(session.machine().now() < at_close);
    session.load_slot(session.unresumed_slot().unwrap()).unwrap();
    assert_eq!(session.machine().now(), at_close);
}

#[test]
fn several_fresh_starts_lose_none_of_the_machines_and_a_long_run_outlasts_many() {
    let bench = Bench::new();
    let mut options = resuming(&bench, &[&bench.disc("disc.adf", Format::E)]);
    options.resume = false;
    options.start = Start::Nothing;
    let mut left = Vec::new();
    for millis in [125_000].into_iter().chain(1..=10) {
        let mut session = Session::open(options.clone()).unwrap();
        run(&mut session, &format!("run {millis}ms"));
        left.push(session.machine().now());
        close(session);
    }
    let mut session = Session::open(options).unwrap();
    let mut kept = Slot::EARLIER.map(|number| {
        session.load_slot(number).unwrap();
        session.machine().now()
    });
    kept.sort();
    assert_eq!(kept[..], [&left[4..], &left[..1]].concat());
}

#[test]
fn a_load_is_undone_with_its_discs_even_after_a_second_slip_or_a_restart() {
    let bench = Bench::new();
    let (floppy, hard_disc) = (bench.disc("disc.adf", Format::E), bench.disc("disc.hdf", HARD_DISC));
    let make = |session: &mut Session, name| [0, 4].map(|drive| star(session, &format!("CDir ADFS::{drive}.$.{name}")));
    let mut options = resuming(&bench, &[&floppy, &hard_disc]);
    options.start = Start::Nothing;
    let mut session = at_prompt(options.clone());
    session.save_slot(1).unwrap();
    make(&mut session, "Since");
    let before = session.machine().now();
    for _ in 0..2 {
        session.load_slot(1).unwrap();
        run(&mut session, "run 100ms");
    }
    session.undo_load().unwrap();
    assert_eq!(session.machine().now(), before);
    make(&mut session, "After");
    session.flush().unwrap();
    assert_eq!([catalogue(&floppy), catalogue(&hard_disc)], [["After", "Since"]; 2]);

    let before = session.machine().now();
    session.load_slot(1).unwrap();
    close(session);
    let mut session = Session::open(options).unwrap();
    session.load_slot(Slot::EARLIER[0]).unwrap();
    assert_eq!(session.machine().now(), before);
}

/// The bare machine's prompt, with something typed at it for `millis`.
fn worked_on(bench: &Bench, millis: u32) -> Session {
    let mut options = resuming(bench, &[]);
    options.resume = false;
    options.start = Start::Nothing;
    let mut session = at_prompt(options);
    run(&mut session, "type precious");
    run(&mut session, &format!("run {millis}ms"));
    session
}

/// Whether the bare machine that was left at `time` can be had.
fn is_kept(bench: &Bench, time: Time) -> bool {
    // This keeps the last of them in a slot, and the other looks without disturbing any.
    drop(worked_on(bench, 1));
    let mut options = idle(&[]);
    options.profile = bench.profile();
    let mut session = Session::open(options).unwrap();
    let slots = session.slots();
    slots.iter().any(|slot| session.load_slot(slot.number).is_ok() && session.machine().now() == time)
}

#[test]
fn two_instances_each_keep_their_machine() {
    let bench = Bench::new();
    let sessions = [10, 20].map(|millis| worked_on(&bench, millis));
    let times = sessions.each_ref().map(|session| session.machine().now());
    sessions.into_iter().for_each(|session| _ = close(session));
    assert_eq!(times.map(|time| is_kept(&bench, time)), [true; 2]);
}

#[test]
fn a_state_that_is_opened_as_a_file_does_not_push_out_the_machine_that_was_left() {
    let bench = Bench::new();
    at_prompt(idle(&[])).save_state(&bench.path("other.systate")).unwrap();
    let mut session = worked_on(&bench, 10);
    let left = session.machine().now();
    session.reopen(resuming(&bench, &[&bench.path("other.systate")])).unwrap();
    assert!(session.unresumed_slot().is_some());
    close(session);
    assert!(is_kept(&bench, left));
}

#[test]
fn trying_one_state_after_another_keeps_the_machine_from_before_them_and_the_last_tries() {
    let bench = Bench::new();
    at_prompt(idle(&[])).save_state(&bench.path("other.systate")).unwrap();
    let mut session = worked_on(&bench, 10);
    let left = session.machine().now();
    let mut tries = Vec::new();
    for millis in 4000..4012 {
        session.load_state(&bench.path("other.systate")).unwrap();
        run(&mut session, &format!("run {millis}ms"));
        tries.push(session.machine().now());
    }
    close(session);
    assert_eq!([left, tries[8], tries[7]].map(|time| is_kept(&bench, time)), [true, true, false]);
}
