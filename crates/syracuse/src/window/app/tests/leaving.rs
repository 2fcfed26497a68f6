//! No machine is lost by being left.

use syracuse_session::Start;

use super::*;
use crate::window::shell::Life;

const MARK: (u32, u32) = (0x20000, 0x1234_5678);

/// Types at the bare machine's prompt, and leaves a mark in its memory.
fn work_on_the_bare_machine(desk: &mut Desk) {
    desk.open_idle(Vec::new());
    desk.until(|app| app.emulator.shared().session().machine().now() > Time::from_millis(200));
    desk.app().tap(Key::W);
    desk.until(|app| app.emulator.shared().session().debugger().has_been_used());
    mark(desk);
}

fn mark(desk: &mut Desk) {
    desk.app().emulator.act(|session| _ = session.command(&format!("poke {} {}", MARK.0, MARK.1)).unwrap());
    desk.catch_up();
}

fn is_marked(app: &mut App) -> bool {
    app.emulator.shared().session().machine().peek(MARK.0) == Some(MARK.1)
}

#[test]
fn the_bare_machine_is_offered_at_every_later_start() {
    let mut desk = Desk::new();
    work_on_the_bare_machine(&mut desk);
    // The demo comes up in between, and is quitted by its hotkey.
    let mut desk = desk.restart();
    desk.press(KeyCode::ControlLeft, egui::Key::F35, ModifiersState::empty());
    desk.until(|app| !app.emulator.shared().session().debugger().held_keys().is_empty());
    let mut desk = desk.restart();
    desk.click(&["Resume Command line"]);
    desk.until(is_marked);
}

#[test]
fn the_bare_machine_comes_back_after_a_file_has_been_dropped_on_it() {
    let mut desk = Desk::new();
    work_on_the_bare_machine(&mut desk);
    desk.drop_files(&[&desk.program("Zap")]);
    desk.until(|app| app.details.title.name == "Zap");
    desk.click(&["Go back to it"]);
    desk.until(is_marked);

    desk.drop_files(&[&desk.program("Zap")]);
    desk.until(|app| app.details.title.name == "Zap");
    desk.click(&["File", "Open recent", " Command line"]);
    desk.until(is_marked);
}

#[test]
fn the_bare_machine_comes_back_after_it_has_been_switched_off() {
    let mut desk = Desk::new();
    work_on_the_bare_machine(&mut desk);
    desk.click(&["Machine", "Switch off and on"]);
    desk.until(|app| !is_marked(app) && app.details.options.start == Start::Nothing);
    desk.catch_up();
    desk.click(&["States", "Go back to a machine that you left", "Left just now"]);
    desk.until(is_marked);
}

#[test]
fn a_load_is_undone_by_its_hotkey_and_by_its_button() {
    let mut desk = Desk::new();
    desk.open_idle(Vec::new());
    desk.until(|app| app.emulator.shared().session().machine().now() > Time::from_millis(200));
    desk.hotkey(egui::Key::S);
    desk.until(|app| !app.details.slots.is_empty());
    mark(&mut desk);
    for by_hotkey in [true, false] {
        desk.hotkey(egui::Key::L);
        desk.until(|app| !is_marked(app));
        desk.catch_up();
        if by_hotkey {
            desk.hotkey(egui::Key::Z)
        } else {
            desk.click(&["Undo"])
        }
        desk.until(is_marked);
    }
}

#[test]
fn a_reset_can_be_undone() {
    let mut desk = Desk::new();
    work_on_the_bare_machine(&mut desk);
    desk.click(&["Machine", "Press the reset button"]);
    desk.app().emulator.act(|session| {
        session.run(session.machine().now() + Time::from_millis(200)).unwrap();
        session.command(&format!("poke {} 0", MARK.0)).unwrap();
    });
    desk.catch_up();
    assert!(!is_marked(desk.app()));
    desk.click(&["Undo"]);
    desk.until(is_marked);
}

#[test]
fn closing_saves_at_once_and_only_once() {
    let mut desk = Desk::new();
    work_on_the_bare_machine(&mut desk);
    let mut life = Life::Open(Box::new(desk.harness.state_mut().take().unwrap()));
    life.app().unwrap().quit(3);
    assert_eq!(life.close(), Ok(3));
    assert!(desk.profile().recent()[0].can_resume && life.app().is_none());
    assert_eq!(life.close(), Ok(3));
}
