//! Every question has a way on, and every message says what it means.

use syracuse_session::Message;

use super::*;
use crate::window::app::Purpose;
use crate::window::debugger::DebuggerFile;
use crate::window::emulator::Report;
use crate::window::picture::{self, Crop};

#[test]
fn the_game_waits_behind_the_settings_and_behind_a_dialog() {
    let mut desk = Desk::new();
    for (open, close) in [(["File", "Settings…"], "Close"), (["Help", "About Syracuse"], "OK")] {
        desk.click(&open);
        desk.catch_up();
        assert_eq!(desk.app().status.gauges.motion, Motion::Paused);
        desk.click(&[close]);
        desk.until(|app| app.status.gauges.motion == Motion::RealTime);
    }
}

#[test]
fn a_wrong_rom_or_none_asks_again_and_the_right_one_runs_the_program() {
    let mut desk = Desk::new();
    desk.drop_files(&[&desk.program("Zap")]);
    desk.until(|app| app.details.title.name == "Zap");
    let (wrong, right) = (desk.folder.path().join("notes.txt"), desk.own_rom());
    std::fs::write(&wrong, "Not a ROM").unwrap();
    let answer = |desk: &mut Desk, button: &str, files: Vec<std::path::PathBuf>| {
        desk.click(&[button]);
        assert!(desk.app().file_dialog.is_open());
        desk.app().file_dialog = crate::window::host::file_dialog::FileDialog::new(false);
        desk.app().picked(Purpose::InstallRom, files);
        desk.harness.run_steps(3);
    };

    desk.app().hear(Report::Message(Message::Unsupported("it needs BASIC".into())));
    desk.harness.run_steps(3);
    desk.harness.get_by_label_contains("ArcLibre").click();
    let link = (0..4).find_map(|_| {
        desk.harness.step();
        desk.harness.output().platform_output.commands.first().cloned()
    });
    assert!(matches!(link, Some(egui::OutputCommand::OpenUrl(link)) if link.url.ends_with("arclibre/releases")));
    answer(&mut desk, "Choose a ROM…", Vec::new());
    answer(&mut desk, "Choose a ROM…", vec![wrong.clone()]);
    assert!(desk.shows("notes.txt") && desk.shows("It needs BASIC") && desk.shows("ArcLibre"));
    let dropped = wrong.with_file_name("dropped.txt");
    std::fs::rename(wrong, &dropped).unwrap();
    desk.drop_files(&[&dropped]);
    desk.harness.run_steps(3);
    assert!(desk.shows("dropped.txt") && desk.app().dialogs.len() == 1);
    answer(&mut desk, "Choose another…", vec![right]);
    desk.click(&["Install it anyway"]);
    desk.until(|app| app.details.rom.path.is_some());
    assert_eq!(desk.app().details.title.name, "Zap");
}

fn console_has_focus(desk: &Desk) -> bool {
    desk.harness.ctx.memory(|memory| memory.has_focus(egui::Id::new("console")))
}

#[test]
fn the_console_has_the_keyboard_however_the_debugger_is_entered() {
    let mut desk = Desk::new();
    let ways: [fn(&mut Desk); 4] = [
        |desk| desk.hotkey(egui::Key::D),
        |desk| desk.hotkey(egui::Key::D),
        |desk| desk.click(&["Debug", "Debugger"]),
        |desk| {
            desk.app().hear(Report::Message(Message::Crash("It broke".into())));
            desk.harness.run_steps(3);
            desk.click(&["Open the debugger"]);
        },
    ];
    for (number, enter) in ways.into_iter().enumerate() {
        enter(&mut desk);
        desk.harness.run_steps(4);
        assert!(console_has_focus(&desk), "the {number}th time");
        desk.hotkey(egui::Key::D);
        assert!(!desk.app().debugger_is_open());
    }
}

#[test]
fn the_debugger_loads_a_file_that_is_chosen_in_a_dialog() {
    let mut desk = Desk::new();
    let symbols = desk.folder.path().join("my game.sym");
    std::fs::write(&symbols, "Somewhere = &9000\n").unwrap();
    desk.hotkey(egui::Key::D);
    desk.click(&["Load…"]);
    assert!(desk.app().file_dialog.is_open() && desk.harness.query_all_by_value("Descriptions").next().is_some());
    desk.app().picked(Purpose::Debugger(DebuggerFile::Symbols), vec![symbols]);
    desk.harness.run_steps(3);
    assert_eq!(desk.app().emulator.shared().session().debugger().evaluate("Somewhere"), Ok(0x9000));
}

fn pretend_to_have_a_rom(desk: &mut Desk) {
    desk.app().details.rom.path = Some("riscos.rom".into());
    desk.harness.run_steps(2);
}

#[test]
fn a_refusal_has_no_tick_and_keeps_off_the_icon_bar() {
    let mut desk = Desk::new();
    desk.until(|app| app.status.frame.as_ref().is_some_and(|(frame, _)| frame.display.width == 320));
    desk.app().views.invited = false;
    let stage = desk.harness.get_by_label("The machine's screen").rect();
    let icon_bar = stage.bottom() - stage.height() * 132.0 / 1024.0;
    for (key, words) in [(egui::Key::L, "is empty"), (egui::Key::E, "no other disc"), (egui::Key::Z, "nothing to undo")]
    {
        desk.hotkey(key);
        desk.catch_up();
        pretend_to_have_a_rom(&mut desk);
        assert!(desk.harness.get_by_label_contains(words).rect().bottom() < icon_bar);
        assert!(!desk.shows("✔"));
    }
    desk.pause();
    pretend_to_have_a_rom(&mut desk);
    assert!(desk.harness.get_by_label("⏸ Paused").rect().bottom() < icon_bar);
}

#[test]
fn a_path_typed_in_the_file_dialog_replaces_the_old_one_and_stays_out_of_the_librarys_search() {
    let mut desk = Desk::new();
    let program = desk.program("Zap");
    desk.hotkey(egui::Key::G);
    desk.hotkey(egui::Key::O);
    desk.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::L);
    desk.harness.run_steps(4);
    desk.harness.event(egui::Event::Text(program.display().to_string()));
    desk.harness.key_press(egui::Key::Enter);
    desk.harness.run_steps(4);
    assert!(!desk.app().file_dialog.is_open());
    desk.until(|app| app.details.title.name == "Zap");
}

#[test]
fn a_failure_says_what_failed() {
    let mut desk = Desk::new();
    let junk = desk.folder.path().join("junk");
    std::fs::write(&junk, "junk").unwrap();
    for (purpose, heading) in [
        (Purpose::LoadState, "The state could not be loaded"),
        (Purpose::SaveState, "The state could not be saved"),
        (Purpose::Insert(0), "The disc could not be inserted"),
        (Purpose::Open, "junk could not be opened"),
    ] {
        desk.app().picked(purpose, vec![junk.clone()]);
        desk.catch_up();
        assert!(desk.shows(heading), "{heading}");
        desk.click(&["OK"]);
    }
}

#[test]
fn a_hotkey_that_is_taken_says_so_and_moves_only_when_it_is_pressed_again() {
    let mut desk = Desk::new();
    let chord = Chord::usual(egui::Key::O);
    let owner = |desk: &mut Desk| Action::for_chord(chord, &desk.app().prefs.hotkeys);
    desk.click(&["Input", "Hotkeys…", &Chord::usual(egui::Key::P).to_string()]);
    desk.hotkey(egui::Key::O);
    assert!(desk.shows("is taken by “Open”") && owner(&mut desk) == Some(Action::Open));
    desk.hotkey(egui::Key::O);
    assert!(!desk.shows("is taken") && owner(&mut desk) == Some(Action::Pause));
    desk.click(&[&chord.to_string()]);
    desk.press(KeyCode::KeyA, egui::Key::A, ModifiersState::empty());
    assert!(desk.shows("A is taken by the machine's keyboard"));

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("settings.toml"), "[hotkeys]\npause = 'F9'\nturbo = 'f9'").unwrap();
    assert!(Desk::in_folder(folder).shows("F9 is taken by “Pause”, so “Turbo” has no hotkey"));
}

#[test]
fn the_pointer_goes_to_the_pixel_that_the_crt_look_shows_under_it() {
    let mut desk = Desk::new();
    // The blank picture at power-on is as wide as the demo's, but has no border. A wider mode comes between them.
    let is_the_demos = |frame: &syracuse_machine::Frame| frame.display.width == 320 && frame.display.x > 0;
    desk.until(|app| app.status.frame.as_ref().is_some_and(|(frame, _)| is_the_demos(frame)));
    desk.pause();
    let app = desk.app();
    app.prefs.picture.filter = Filter::Crt;
    app.display.has_gpu = true;
    app.prefs.input.mouse = crate::window::prefs::MouseMode::Follow;
    app.views.invited = false;
    let crop = Crop::of(&app.status.frame.as_ref().unwrap().0, false).unwrap();
    let area = desk.harness.get_by_label("The machine's screen").rect();
    let shown = picture::place(crop.size(), 1.0, Default::default(), area);
    // The curve draws the bottom left corner in by about this much.
    desk.harness.hover_at(shown.left_bottom() + shown.size() / 2.0 * egui::vec2(0.017, -0.0245));
    desk.harness.run_steps(3);
    assert_eq!(desk.app().mouse.followed_to, Some(egui::pos2(crop.x as f32, (crop.y + crop.height - 1) as f32)));
}
