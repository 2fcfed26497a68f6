//! A state carries the built-in ROM that it ran on, and a reset brings in today's.

use syracuse_machine::Input;

use super::*;

/// A state at the prompt, whose ROM differs from today's by some padding. Returns it with today's ROM and its own.
fn older_state(bench: &Bench) -> (PathBuf, Vec<u8>, Vec<u8>) {
    let mut session = Session::open(idle(&[])).unwrap();
    let todays = session.machine().rom().to_vec();
    let older = [&todays[..], &[0xFF; 4]].concat();
    session.input(Input::ReplaceRom(older.clone().into()));
    session.input(Input::Reset);
    run(&mut session, "run 500ms");
    session.save_state(&bench.path("older.systate")).unwrap();
    (bench.path("older.systate"), todays, older)
}

#[test]
fn a_reset_brings_in_todays_rom_and_a_rewind_takes_it_out() {
    let bench = Bench::new();
    let (state, todays, older) = older_state(&bench);
    let resets: [fn(&mut Session); 3] = [
        |session| run(session, "reset"),
        |session| session.input(Input::Reset),
        |session| session.input(Input::PowerCycle),
    ];
    for reset in resets {
        let mut session = at_prompt(options(&[&state]));
        assert!(session.machine().rom()[..] == older);
        reset(&mut session);
        run(&mut session, "run 200ms");
        assert!(session.machine().rom()[..] == todays);

        let (end, instructions) = (session.machine().save(), session.machine().instructions());
        run(&mut session, "back 300ms");
        assert!(session.machine().rom()[..] == older);
        let forwards = format!("run {}i", instructions - session.machine().instructions());
        run(&mut session, &forwards);
        assert!(session.machine().rom()[..] == todays && session.machine().save() == end);
    }
}

#[test]
fn a_state_saved_after_the_reset_has_todays_rom_and_runs_on() {
    let bench = Bench::new();
    let (state, todays, _) = older_state(&bench);
    let mut session = at_prompt(idle(&[]));
    session.load_state(&state).unwrap();
    run(&mut session, "reset");
    run(&mut session, "run 200ms");
    session.save_state(&bench.path("after.systate")).unwrap();
    run(&mut session, "run 500ms");

    let loaded = at_prompt(options(&[&bench.path("after.systate")]));
    assert!(loaded.machine().rom()[..] == todays && loaded.machine().save() == session.machine().save());
}

#[test]
fn a_recording_replays_its_resets_with_or_without_the_change_of_rom() {
    let bench = Bench::new();
    let (state, todays, older) = older_state(&bench);
    // With the older ROM taken for today's, this records as the version that had it did.
    for rom in [older, todays] {
        let mut session = at_prompt(options(&[&state]));
        session.timeline_mut().set_rom_after_reset(rom.clone().into());
        session.record_input(&bench.path("reset.syrec")).unwrap();
        for command in ["run 50ms", "reset", "run 200ms", "record-input stop"] {
            run(&mut session, command);
        }

        let mut viewer = Session::open(options(&[&bench.path("reset.syrec")])).unwrap();
        viewer.input(Input::Reset);
        run(&mut viewer, "replay");
        assert!(viewer.machine().rom()[..] == rom && viewer.machine().save() == session.machine().save());
    }
}

#[test]
fn a_machine_left_on_an_older_rom_is_resumed_when_its_model_is_asked_for() {
    let bench = Bench::new();
    let (state, _, older) = older_state(&bench);
    let disc = bench.disc("disc.adf", Format::E);
    let mut options = resuming(&bench, &[&disc]);
    let mut session = at_prompt(options.clone());
    session.load_state(&state).unwrap();
    options.machine.model = Some(session.machine().config().model);
    close(session);

    let mut session = Session::open(options).unwrap();
    assert!(says(&session.take_messages(), "carrying on") && session.machine().rom()[..] == older);
}
