//! One disc of a set brings the others.

use syracuse_media::{adfs, file_type};

use super::*;

fn disc(bench: &Bench, name: &str, programs: &[&str]) -> PathBuf {
    let mut disc = adfs::format(vec![0; Format::E.size() as usize], Format::E, "Disc").unwrap();
    disc.create_directory(&["Data".to_owned()]).unwrap();
    disc.save(&["Label".to_owned()], 0, 0, name.as_bytes()).unwrap();
    for program in programs {
        let (path, (load, exec)): (Vec<_>, _) =
            (program.split('.').map(String::from).collect(), file_type::stamp(file_type::ABSOLUTE, 0));
        disc.save(&path, load, exec, &0xEAFF_FFFE_u32.to_le_bytes()).unwrap();
    }
    bench.file(name, disc.into_storage())
}

fn drives(session: &Session) -> Vec<Option<u8>> {
    session.discs().iter().map(|disc| disc.drive).collect()
}

fn fresh(bench: &Bench, file: &Path) -> Session {
    let mut options = resuming(bench, &[file]);
    options.resume = false;
    Session::open(options).unwrap()
}

#[test]
fn any_disc_opens_the_same_title_from_its_first_disc() {
    let bench = Bench::new();
    let programs: [&[&str]; 3] = [&["Game"], &["Data.Ending"], &[]];
    let files: Vec<_> =
        (1..).zip(programs).map(|(n, programs)| disc(&bench, &format!("Quest-{n}.adf"), programs)).collect();
    for file in files.iter().rev() {
        let session = fresh(&bench, file);
        assert_eq!((session.title().name.as_str(), drives(&session)), ("Quest", vec![Some(0), None, None]));
        close(session);
    }
    assert_eq!(bench.profile().unwrap().recent().len(), 1);
    assert_eq!(drives(&Session::open(options(&[&files[1]])).unwrap()), [Some(0)], "a headless run gets only its own");
}

#[test]
fn a_set_resumes_with_the_disc_that_was_in_the_drive() {
    let bench = Bench::new();
    let first = disc(&bench, "Quest_A.adf", &[]);
    let second = disc(&bench, "Quest_B.adf", &[]);
    let mut session = at_prompt(resuming(&bench, &[&first]));
    run(&mut session, "key F12");
    session.insert(0, 1).unwrap();
    star(&mut session, "CDir ADFS::0.$.Saved");
    let at_close = session.machine().now();
    close(session);
    for file in [&first, &second] {
        let session = Session::open(resuming(&bench, &[file])).unwrap();
        assert_eq!((session.machine().now(), drives(&session)), (at_close, vec![None, Some(0)]));
        close(session);
    }
    assert!(catalogue(&second).contains(&"Saved".to_owned()));
}

#[test]
fn a_later_disc_with_its_own_program_starts_that_unless_the_names_count_the_discs() {
    for (names, drives_then) in
        [(["Demos-1.adf", "Demos-2.adf"], [None, Some(0)]), (["G (1 of 2).adf", "G (2 of 2).adf"], [Some(0), None])]
    {
        let bench = Bench::new();
        disc(&bench, names[0], &["One"]);
        assert_eq!(drives(&fresh(&bench, &disc(&bench, names[1], &["Two"]))), drives_then);
    }
}

#[test]
fn a_later_disc_with_its_own_program_has_its_own_choice_and_states() {
    let bench = Bench::new();
    let (first, second) = (disc(&bench, "Games-1.adf", &["Alpha"]), disc(&bench, "Games-2.adf", &["Gamma"]));
    close(fresh(&bench, &second));
    let mut session = fresh(&bench, &first);
    session.save_slot(1).unwrap();
    bench.profile().unwrap().set_chosen_program(session.title(), "Alpha").unwrap();
    close(session);
    let session = fresh(&bench, &second);
    assert_eq!((session.title().name.as_str(), drives(&session)), ("Games-2", vec![None, Some(0)]));
    assert!(session.slots().iter().all(|slot| slot.number != 1));
}

#[test]
fn a_disc_that_was_a_title_by_itself_keeps_its_states_and_a_bad_fellow_is_passed_over() {
    let bench = Bench::new();
    let second = disc(&bench, "Quest-2.adf", &[]);
    fresh(&bench, &second).save_slot(1).unwrap();
    let first = disc(&bench, "Quest-1.adf", &["Game"]);
    bench.file("Quest-3.adf", "Not a disc");
    for file in [second, first] {
        let session = fresh(&bench, &file);
        assert_eq!((session.discs().len(), session.slots().iter().any(|slot| slot.number == 1)), (2, true));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn drifter_starts_from_either_disc_without_a_question() {
    let bench = Bench::new();
    let copy = |name: &str| bench.file(name, fs::read(syracuse_testkit::corpus("titles").join(name)).unwrap());
    for file in ["drifter-1.jfd", "drifter-2.jfd"].map(copy) {
        let session = fresh(&bench, &file);
        assert_eq!((session.title().name.as_str(), drives(&session)), ("drifter", vec![Some(0), None]));
    }
}
