//! No machine is lost by being left.

use syracuse_session::Start;

use super::*;
use crate::window::shell::Life;

const MARK: (u32, u32) = (0x20000, 0x1234_5678);

/// Types at the bare machine's prompt, and leaves a mark in its memory.
fn work_on_the_bare_machine(rig: &mut Rig) {
    rig.open_idle(Vec::new());
    rig.until(|app| app.emulator.shared().session().machine().now() > Time::from_millis(200));
    rig.app().emulator.tap(Key::W);
    rig.until(|app| app.emulator.shared().session().timeline().has_been_used());
    mark(rig);
}

fn mark(rig: &mut Rig) {
    rig.app().emulator.act(|session| _ = session.command(&format!("poke {} {}", MARK.0, MARK.1)).unwrap());
    rig.catch_up();
}

fn is_marked(app: &mut App) -> bool {
    app.emulator.shared().session().machine().peek(MARK.0) == Some(MARK.1)
}

#[test]
fn the_bare_machine_is_offered_at_every_later_start() {
    let mut rig = Rig::new();
    work_on_the_bare_machine(&mut rig);
    // The demo comes up in between, and is quitted by its hotkey.
    let mut rig = rig.restart();
    rig.press(KeyCode::ControlLeft, egui::Key::F35, ModifiersState::empty());
    rig.until(|app| !app.emulator.shared().session().timeline().held_keys().is_empty());
    let mut rig = rig.restart();
    rig.click(&["Resume Command line"]);
    rig.until(is_marked);
}

#[test]
fn the_bare_machine_comes_back_after_a_file_has_been_dropped_on_it() {
    let mut rig = Rig::new();
    work_on_the_bare_machine(&mut rig);
    rig.drop_files(&[&rig.program("Zap")]);
    rig.until(|app| app.details.title.name == "Zap");
    rig.catch_up();
    rig.click(&["Go back to it"]);
    rig.until(is_marked);

    rig.drop_files(&[&rig.program("Zap")]);
    rig.until(|app| app.details.title.name == "Zap");
    rig.click(&["File", "Open recent", " Command line"]);
    rig.until(is_marked);
}

#[test]
fn the_bare_machine_comes_back_after_it_has_been_switched_off() {
    let mut rig = Rig::new();
    work_on_the_bare_machine(&mut rig);
    rig.click(&["Machine", "Switch off and on"]);
    rig.until(|app| !is_marked(app) && app.details.options.start == Start::Nothing);
    rig.catch_up();
    rig.click(&["States", "Go back to a machine that you left", "Left just now"]);
    rig.until(is_marked);
}

#[test]
fn a_load_is_undone_by_its_hotkey_and_by_its_button() {
    let mut rig = Rig::new();
    rig.open_idle(Vec::new());
    rig.until(|app| app.emulator.shared().session().machine().now() > Time::from_millis(200));
    rig.hotkey(egui::Key::S);
    rig.until(|app| !app.details.slots.is_empty());
    mark(&mut rig);
    for by_hotkey in [true, false] {
        rig.hotkey(egui::Key::L);
        rig.until(|app| !is_marked(app));
        rig.catch_up();
        if by_hotkey {
            rig.hotkey(egui::Key::Z)
        } else {
            rig.click(&["Undo"])
        }
        rig.until(is_marked);
    }
}

#[test]
fn a_reset_can_be_undone() {
    let mut rig = Rig::new();
    work_on_the_bare_machine(&mut rig);
    rig.click(&["Machine", "Press the reset button"]);
    rig.app().emulator.act(|session| {
        session.run(session.machine().now() + Time::from_millis(200)).unwrap();
        session.command(&format!("poke {} 0", MARK.0)).unwrap();
    });
    rig.catch_up();
    assert!(!is_marked(rig.app()));
    rig.click(&["Undo"]);
    rig.until(is_marked);
}

#[test]
fn closing_saves_at_once_and_only_once() {
    let mut rig = Rig::new();
    work_on_the_bare_machine(&mut rig);
    let mut life = Life::Open(Box::new(rig.harness.state_mut().take().unwrap()));
    life.app().unwrap().quit(3);
    assert_eq!(life.close(), Ok(3));
    assert!(rig.profile().recent()[0].can_resume && life.app().is_none());
    assert_eq!(life.close(), Ok(3));
}
