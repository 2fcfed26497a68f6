//! Keys and joysticks reach whatever the user meant them for, and none sticks.

use syracuse_machine::{Input, JoystickInterface};
use syracuse_session::Message;

use super::*;
use crate::window::emulator::EmulatorReport;

fn held_keys(app: &mut App) -> Vec<Key> {
    app.emulator.shared().session().timeline().held_keys()
}

#[test]
fn no_key_stays_down_when_the_focus_is_lost() {
    let mut rig = Rig::new();
    rig.press(KeyCode::KeyZ, egui::Key::Z, ModifiersState::empty());
    rig.app().mouse_button(egui::PointerButton::Primary, true, false);
    rig.until(|app| held_keys(app) == [Key::Z, Key::SELECT]);
    rig.app().set_focused(false);
    rig.until(|app| held_keys(app).is_empty());
}

#[test]
fn a_state_comes_back_without_the_keys_that_were_down() {
    let mut rig = Rig::new();
    rig.press(KeyCode::KeyZ, egui::Key::Z, ModifiersState::empty());
    rig.until(|app| held_keys(app) == [Key::Z]);
    rig.app().perform(AppAction::SaveState);
    rig.until(|app| !app.details.slots.is_empty());
    rig.hotkey(egui::Key::L);
    rig.until(|app| app.emulator.shared().session().timeline().jumps() > 0 && held_keys(app).is_empty());
}

#[test]
fn a_hotkey_can_be_rebound() {
    let mut rig = Rig::new();
    rig.click(&["Input", "Hotkeys…", &Chord::usual(egui::Key::P).to_string()]);
    rig.press(KeyCode::F9, egui::Key::F9, ModifiersState::ALT);
    rig.click(&["Close"]);
    assert_eq!(Prefs::load(&rig.profile(), None).hotkeys.bindings()["pause"], "Alt+F9");
    rig.press(KeyCode::F9, egui::Key::F9, ModifiersState::ALT);
    rig.until(|app| app.status.gauges.motion == Motion::Paused);
}

fn lit_pixels(app: &mut App) -> usize {
    let frame = app.emulator.shared().session().machine().frame().clone();
    frame.pixels.iter().filter(|&&pixel| pixel != frame.pixels[0]).count()
}

#[test]
fn a_state_comes_back_without_its_joystick_held() {
    const JOYSTICK_0: u32 = 0x335_0078;
    let mut rig = Rig::new();
    rig.app().restart_with(|options| options.machine.model = Some(Model::A3010));
    rig.until(|app| app.details.config.joystick == JoystickInterface::A3010);
    let switches = |app: &mut App| app.emulator.shared().session().machine().peek(JOYSTICK_0);
    let centred = switches(rig.app());
    rig.app().emulator.job("", move |session| {
        session.input(Input::Joystick { port: 0, state: 1 });
        assert_ne!(session.machine().peek(JOYSTICK_0), centred);
        session.save_slot(1).and_then(|()| session.load_slot(1)).map(|()| None)
    });
    rig.settle();
    rig.until(|app| switches(app) == centred);
    assert!(rig.app().dialogs.is_empty());
}

#[test]
fn a_paused_machine_gets_the_keys_that_are_held_but_not_those_that_were_tapped() {
    let mut rig = Rig::new();
    rig.hotkey(egui::Key::P);
    rig.until(|app| app.status.gauges.motion == Motion::Paused);
    rig.app().emulator.tap(Key::A);
    rig.press(KeyCode::KeyZ, egui::Key::Z, ModifiersState::empty());
    rig.settle();
    rig.hotkey(egui::Key::N);
    rig.until(|app| !held_keys(app).is_empty());
    assert_eq!(held_keys(rig.app()), [Key::Z]);
}

#[test]
fn escape_stops_a_paste() {
    let mut rig = Rig::new();
    rig.app().prefs.speed.fast_loading = false;
    rig.open_idle(Vec::new());
    rig.app().emulator.act(|session| session.timeline_mut().type_text(&"#".repeat(5000)).unwrap());
    rig.until(|app| held_keys(app).contains(&Key::LEFT_SHIFT));
    rig.app().emulator.tap(Key::ESCAPE);
    rig.settle();
    rig.app().emulator.act(|session| session.run(session.machine().now() + Time::from_secs(60)).unwrap());
    rig.until(|app| app.emulator.shared().session().machine().now() > Time::from_secs(60));
    rig.until(|app| held_keys(app).is_empty());
    // A minute's typing would light over 10,000.
    assert!(lit_pixels(rig.app()) < 5000, "{}", lit_pixels(rig.app()));
}

#[test]
fn a_key_that_was_meant_for_the_game_does_not_answer_a_dialog() {
    let mut rig = Rig::new();
    rig.app().hear(EmulatorReport::Message(Message::Crash("It broke".into())));
    let code = KeyCode::Space;
    let legend = Some(egui::Key::Space);
    let modifiers = ModifiersState::empty();
    let space = |repeat| HostKey { code, legend, text: None, pressed: true, repeat, modifiers };
    // A moment to come stays recent, however slow the host.
    assert!(rig.app().keyboard.interrupted.replace(Instant::now() + Duration::from_secs(600)).is_some());
    assert!(rig.app().key(&space(false)));
    rig.app().keyboard.interrupted = None;
    assert!(rig.app().key(&space(true)) && !rig.app().key(&space(false)));
}

#[test]
fn the_menu_presses_break_with_shift_held() {
    let mut rig = Rig::new();
    rig.hotkey(egui::Key::P);
    rig.click(&["Input", "Press another key", "Shift+Break"]);
    rig.settle();
    let shared = rig.app().emulator.shared();
    let mut session = shared.session();
    session.debugger_mut().resume();
    for (millis, held) in [(150, &[Key::BREAK, Key::LEFT_SHIFT][..]), (2000, &[Key::LEFT_SHIFT]), (2000, &[])] {
        let until = session.machine().now() + Time::from_millis(millis);
        session.run(until).unwrap();
        assert_eq!(session.timeline().held_keys(), held);
    }
}
