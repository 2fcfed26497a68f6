//! Every question has a way on, and every message says what it means.

use syracuse_session::Message;

use super::*;
use crate::window::debugger::DebuggerFile;
use crate::window::emulator::EmulatorReport;
use crate::window::picture::{self, Crop};
use crate::window::ui::common::purpose::FilePurpose;

#[test]
fn the_game_waits_behind_the_settings_and_behind_a_dialog() {
    let mut rig = Rig::new();
    for (open, close) in [(["File", "Settings…"], "Close"), (["Help", "About Syracuse"], "OK")] {
        rig.click(&open);
        rig.catch_up();
        assert_eq!(rig.app().status.gauges.motion, Motion::Paused);
        rig.click(&[close]);
        rig.until(|app| app.status.gauges.motion == Motion::RealTime);
    }
}

#[test]
fn a_wrong_rom_or_none_asks_again_and_the_right_one_runs_the_program() {
    let mut rig = Rig::new();
    rig.drop_files(&[&rig.program("Zap")]);
    rig.until(|app| app.details.title.name == "Zap");
    let wrong = rig.folder.path().join("notes.txt");
    let right = rig.own_rom();
    std::fs::write(&wrong, "Not a ROM").unwrap();
    let answer = |rig: &mut Rig, button: &str, files: Vec<std::path::PathBuf>| {
        rig.click(&[button]);
        assert!(rig.app().file_dialog.is_open());
        rig.app().file_dialog = crate::window::host::file_dialog::FileDialog::new(false);
        rig.app().picked(FilePurpose::InstallRom, files);
        rig.harness.run_steps(3);
    };

    rig.app().hear(EmulatorReport::Message(Message::Unsupported("it needs the desktop".into())));
    rig.harness.run_steps(3);
    rig.harness.get_by_label_contains("ArcLibre").click();
    let link = (0..4).find_map(|_| {
        rig.harness.step();
        rig.harness.output().platform_output.commands.first().cloned()
    });
    assert!(matches!(link, Some(egui::OutputCommand::OpenUrl(link)) if link.url.ends_with("arclibre/releases")));
    answer(&mut rig, "Choose a ROM…", Vec::new());
    answer(&mut rig, "Choose a ROM…", vec![wrong.clone()]);
    assert!(rig.shows("notes.txt") && rig.shows("It needs the desktop") && rig.shows("ArcLibre"));
    let dropped = wrong.with_file_name("dropped.txt");
    std::fs::rename(wrong, &dropped).unwrap();
    rig.drop_files(&[&dropped]);
    rig.harness.run_steps(3);
    assert!(rig.shows("dropped.txt") && rig.app().dialogs.len() == 1);
    answer(&mut rig, "Choose another…", vec![right]);
    rig.click(&["Install it anyway"]);
    rig.until(|app| app.details.rom.path.is_some());
    assert_eq!(rig.app().details.title.name, "Zap");
}

fn console_has_focus(rig: &Rig) -> bool {
    rig.harness.ctx.memory(|memory| memory.has_focus(egui::Id::new("console")))
}

#[test]
fn the_console_has_the_keyboard_however_the_debugger_is_entered() {
    let mut rig = Rig::new();
    let ways: [fn(&mut Rig); 4] = [
        |rig| rig.hotkey(egui::Key::D),
        |rig| rig.hotkey(egui::Key::D),
        |rig| rig.click(&["Debug", "Debugger"]),
        |rig| {
            rig.app().hear(EmulatorReport::Message(Message::Crash("It broke".into())));
            rig.harness.run_steps(3);
            rig.click(&["Open the debugger"]);
        },
    ];
    for (number, enter) in ways.into_iter().enumerate() {
        enter(&mut rig);
        rig.harness.run_steps(4);
        assert!(console_has_focus(&rig), "the {number}th time");
        rig.hotkey(egui::Key::D);
        assert!(!rig.app().debugger.is_open);
    }
}

#[test]
fn the_debugger_loads_a_file_that_is_chosen_in_a_dialog() {
    let mut rig = Rig::new();
    let symbols = rig.folder.path().join("my game.sym");
    std::fs::write(&symbols, "Somewhere = &9000\n").unwrap();
    rig.hotkey(egui::Key::D);
    rig.click(&["Load…"]);
    assert!(rig.app().file_dialog.is_open() && rig.harness.query_all_by_value("Descriptions").next().is_some());
    rig.app().picked(FilePurpose::Debugger(DebuggerFile::Symbols), vec![symbols]);
    rig.harness.run_steps(3);
    assert_eq!(rig.app().emulator.shared().session().evaluate("Somewhere"), Ok(0x9000));
}

fn pretend_to_have_a_rom(rig: &mut Rig) {
    rig.app().details.rom.path = Some("riscos.rom".into());
    rig.harness.run_steps(2);
}

#[test]
fn a_refusal_has_no_tick_and_keeps_off_the_icon_bar() {
    let mut rig = Rig::new();
    rig.until(|app| app.status.frame.as_ref().is_some_and(|(frame, _)| frame.display.width == 320));
    rig.app().views.invited = false;
    let stage = rig.harness.get_by_label("The machine's screen").rect();
    let icon_bar = stage.bottom() - stage.height() * 132.0 / 1024.0;
    for (key, words) in [(egui::Key::L, "is empty"), (egui::Key::E, "no other disc"), (egui::Key::Z, "nothing to undo")]
    {
        rig.hotkey(key);
        rig.catch_up();
        pretend_to_have_a_rom(&mut rig);
        assert!(rig.harness.get_by_label_contains(words).rect().bottom() < icon_bar);
        assert!(!rig.shows("✔"));
    }
    rig.pause();
    pretend_to_have_a_rom(&mut rig);
    assert!(rig.harness.get_by_label("⏸ Paused").rect().bottom() < icon_bar);
}

#[test]
fn a_path_typed_in_the_file_dialog_replaces_the_old_one_and_stays_out_of_the_librarys_search() {
    let mut rig = Rig::new();
    let program = rig.program("Zap");
    rig.hotkey(egui::Key::G);
    rig.hotkey(egui::Key::O);
    rig.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::L);
    rig.harness.run_steps(4);
    rig.harness.event(egui::Event::Text(program.display().to_string()));
    rig.harness.key_press(egui::Key::Enter);
    rig.harness.run_steps(4);
    assert!(!rig.app().file_dialog.is_open());
    rig.until(|app| app.details.title.name == "Zap");
}

#[test]
fn a_failure_says_what_failed() {
    let mut rig = Rig::new();
    let junk = rig.folder.path().join("junk");
    std::fs::write(&junk, "junk").unwrap();
    for (purpose, heading) in [
        (FilePurpose::LoadState, "The state could not be loaded"),
        (FilePurpose::SaveState, "The state could not be saved"),
        (FilePurpose::Insert(0), "The disc could not be inserted"),
        (FilePurpose::Open, "junk could not be opened"),
    ] {
        rig.app().picked(purpose, vec![junk.clone()]);
        rig.catch_up();
        assert!(rig.shows(heading), "{heading}");
        rig.click(&["OK"]);
    }
}

#[test]
fn a_hotkey_that_is_taken_says_so_and_moves_only_when_it_is_pressed_again() {
    let mut rig = Rig::new();
    let chord = Chord::usual(egui::Key::O);
    let owner = |rig: &mut Rig| rig.app().prefs.hotkeys.action(chord);
    rig.click(&["Input", "Hotkeys…", &Chord::usual(egui::Key::P).to_string()]);
    rig.hotkey(egui::Key::O);
    assert!(rig.shows("is taken by “Open”") && owner(&mut rig) == Some(AppAction::Open));
    rig.hotkey(egui::Key::O);
    assert!(!rig.shows("is taken") && owner(&mut rig) == Some(AppAction::Pause));
    rig.click(&[&chord.to_string()]);
    rig.press(KeyCode::KeyA, egui::Key::A, ModifiersState::empty());
    assert!(rig.shows("A is taken by the machine's keyboard"));

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("settings.toml"), "[hotkeys]\npause = 'F9'\nturbo = 'f9'").unwrap();
    assert!(Rig::in_folder(folder).shows("F9 is taken by “Pause”, so “Turbo” has no hotkey"));
}

#[test]
fn the_pointer_goes_to_the_pixel_that_the_crt_look_shows_under_it() {
    let mut rig = Rig::new();
    // The blank picture at power-on is as wide as the demo's, but has no border. A wider mode comes between them.
    let is_the_demos = |frame: &syracuse_machine::Frame| frame.display.width == 320 && frame.display.x > 0;
    rig.until(|app| app.status.frame.as_ref().is_some_and(|(frame, _)| is_the_demos(frame)));
    rig.pause();
    let app = rig.app();
    app.prefs.picture.filter = Filter::Crt;
    app.display.has_gpu = true;
    app.prefs.input.mouse = crate::window::prefs::MouseMode::Follow;
    app.views.invited = false;
    let crop = Crop::of(&app.status.frame.as_ref().unwrap().0, false).unwrap();
    let area = rig.harness.get_by_label("The machine's screen").rect();
    let shown = picture::place(crop.size(), 1.0, Default::default(), area);
    // The curve draws the bottom left corner in by about this much.
    rig.harness.hover_at(shown.left_bottom() + shown.size() / 2.0 * egui::vec2(0.017, -0.0245));
    rig.harness.run_steps(3);
    assert_eq!(rig.app().views.screen.followed_to, Some(egui::pos2(crop.x as f32, (crop.y + crop.height - 1) as f32)));
}
