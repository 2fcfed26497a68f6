//! What is typed arrives as it was typed, and a game gets its keys by their places.

use super::*;

/// A key of the host's: where it is, whether Shift is held, and what it then types.
type Press = (KeyCode, bool, &'static str);

fn change(rig: &mut Rig, code: KeyCode, text: Option<&str>, pressed: bool, modifiers: ModifiersState) {
    let text = text.map(str::to_owned);
    rig.app().key(&HostKey { code, legend: None, text, pressed, repeat: false, modifiers });
}

/// As fast as a burst of events can be, with each key still down when the next is pressed.
fn hammer(rig: &mut Rig, presses: &[Press]) {
    let mut last = None;
    for &(code, shifted, text) in presses {
        let modifiers = if shifted { ModifiersState::SHIFT } else { ModifiersState::empty() };
        change(rig, KeyCode::ShiftLeft, None, shifted, modifiers);
        change(rig, code, Some(text).filter(|text| !matches!(*text, " " | "\n")), true, modifiers);
        last.replace(code).into_iter().for_each(|last| change(rig, last, None, false, modifiers));
    }
    last.into_iter()
        .chain([KeyCode::ShiftLeft])
        .for_each(|code| change(rig, code, None, false, ModifiersState::empty()));
}

/// Runs a program, and waits until the window knows how it reads the keyboard.
fn running(source: &str, takes_text: bool) -> Rig {
    let mut rig = Rig::new();
    let program = rig.program("Reader");
    let code = syracuse_asm::assemble(&format!(" MOV r7, #&20000\n STR r7, [r7, #-4]\n{source}"), 0x8000).unwrap();
    std::fs::write(&program, code.bytes).unwrap();
    rig.drop_files(&[&program]);
    rig.until(|app| app.emulator.shared().session().machine().peek(0x1FFFC) == Some(0x20000));
    let started = rig.now();
    rig.until(|app| app.emulator.shared().session().machine().now() > started + Time::from_millis(600));
    assert_eq!(rig.app().status.gauges.takes_text, takes_text);
    rig
}

const READS_CHARACTERS: &str = "again SWI OS_ReadC\n STRB r0, [r7], #1\n B again";

/// What the program has read, up to its first Return.
fn line(rig: &mut Rig) -> String {
    let read = |app: &mut App| {
        let mut bytes = [0; 64];
        app.emulator.shared().session().machine().peek_bytes(0x20000, &mut bytes);
        bytes
            .iter()
            .position(|&byte| byte == b'\r')
            .map(|end| bytes[..end].iter().map(|&byte| char::from(byte)).collect())
    };
    rig.until(|app| read(app).is_some());
    read(rig.app()).unwrap()
}

#[test]
fn a_british_keyboard_types_its_own_symbols_by_default() {
    use KeyCode::*;
    let mut rig = running(READS_CHARACTERS, true);
    #[rustfmt::skip]
    hammer(&mut rig, &[
        (Digit2, true, "\""), (KeyI, false, "i"), (KeyT, true, "T"), (Space, false, " "), (Digit3, true, "£"),
        (Digit5, false, "5"), (Quote, false, "'"), (Digit2, true, "\""), (Backslash, false, "#"), (Quote, true, "@"),
        (Enter, false, "\n"),
    ]);
    assert_eq!(line(&mut rig), "\"iT £5'\"#@");
}

#[test]
fn accented_letters_arrive_from_keys_and_from_accents_and_the_rest_is_reported() {
    use KeyCode::*;
    let mut rig = running(READS_CHARACTERS, true);
    #[rustfmt::skip]
    hammer(&mut rig, &[
        (KeyY, false, "z"), (Semicolon, false, "ö"), (Quote, true, "Ä"), (KeyB, true, "B"), (Minus, false, "ß"),
        (Equal, false, ""), (KeyE, false, "é"), (KeyZ, false, "я"), (Backquote, false, ""), (KeyX, false, "^x"),
        (Enter, false, "\n"),
    ]);
    rig.harness.run_steps(2);
    assert!(rig.shows("no such character: я"));
    assert_eq!(line(&mut rig), "zöÄBßé^x");
}

#[test]
fn a_paste_brings_its_accents_and_names_what_it_leaves_out() {
    let mut rig = running(READS_CHARACTERS, true);
    rig.app().paste("Cafe\u{301} 5€ ñ\r\n");
    rig.harness.run_steps(2);
    assert!(rig.shows("no such character: €"));
    assert_eq!(line(&mut rig), "Café 5 ñ");
}

#[test]
fn a_key_does_not_land_in_the_middle_of_a_paste() {
    let mut rig = running(READS_CHARACTERS, true);
    // Held still, so that the paste cannot be over before the key comes.
    rig.pause();
    rig.app().paste("one two\n");
    change(&mut rig, KeyCode::KeyX, Some("x"), true, ModifiersState::empty());
    rig.catch_up();
    assert!(rig.shows("Escape stops it"));
    rig.hotkey(egui::Key::N);
    rig.catch_up();
    rig.app().emulator.act(|session| session.debugger_mut().resume());
    assert_eq!(line(&mut rig), "one two");
}

#[test]
fn a_game_gets_the_key_in_that_place() {
    let scans = "again MOV r0, #129\n MOV r1, #256 - 98\n MOV r2, #255\n SWI OS_Byte\n B again";
    let mut rig = running(scans, false);
    // Where Z is on a French keyboard.
    change(&mut rig, KeyCode::KeyZ, Some("w"), true, ModifiersState::empty());
    rig.until(|app| !app.emulator.shared().session().timeline().held_keys().is_empty());
    assert_eq!(rig.app().emulator.shared().session().timeline().held_keys(), [Key::Z]);
}

#[test]
fn a_caps_lock_that_was_never_reported_reaches_the_machine() {
    let mut rig = running(READS_CHARACTERS, true);
    hammer(&mut rig, &[(KeyCode::KeyA, false, "a"), (KeyCode::KeyB, false, "B"), (KeyCode::Enter, false, "\n")]);
    assert_eq!(line(&mut rig), "aB");
}
