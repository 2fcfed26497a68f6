//! Views alone, with no app and no machine.

use egui::{Key, Ui};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use syracuse_machine::Model;
use syracuse_session::{Disc, MachineSettings, Options};

use super::dialogs::{Dialog, DialogAnswer, PasswordPrompt};
use super::library::{LibraryRequest, LibraryView, Tile, TileRequest};
use super::menus::{self, ActionStates, Menu, MenuBar, MenuFocus, MenuRequest};
use super::screen::{MouseState, ScreenRequest, ScreenState, ScreenView};
use super::settings::pages;
use crate::window::emulator::{Motion, Status};
use crate::window::prefs::PicturePrefs;

/// Shows a view, and gathers what it asks for as the harness's state.
fn harness<'a, R, I: IntoIterator<Item = R>>(mut view: impl FnMut(&mut Ui) -> I + 'a) -> Harness<'a, Vec<R>> {
    let show = move |ui: &mut Ui, requests: &mut Vec<R>| requests.extend(view(ui));
    Harness::builder().with_size([900.0, 700.0]).build_ui_state(show, Vec::new())
}

#[track_caller]
fn click<R>(harness: &mut Harness<'_, Vec<R>>, labels: &[&str]) {
    for label in labels {
        harness.get_by_label_contains(label).click();
        harness.run_steps(4);
    }
}

#[test]
fn the_discs_menu_asks_for_a_disc_to_go_into_a_drive() {
    let disc = |name: &str, drive| Disc { name: name.to_owned(), drive, write_protected: false };
    let discs = [disc("Program", Some(0)), disc("Levels", None)];
    let mut harness = harness(|ui| {
        let bar = MenuBar { actions: &ActionStates::default(), focus: &mut MenuFocus::Off };
        bar.show(ui, |_, menu| menus::discs::show(menu, &discs, &[], &mut false))
    });
    click(&mut harness, &["Discs", "Drive 1: empty", "Levels"]);
    click(&mut harness, &["Discs", "Drive 0: Program", "Write-protected"]);
    let expected =
        [MenuRequest::Insert { drive: 1, disc: 1 }, MenuRequest::WriteProtect { disc: 0, is_protected: true }];
    assert_eq!(*harness.state(), expected);
}

#[test]
fn the_view_menu_edits_the_settings_that_it_is_lent() {
    let mut picture = PicturePrefs::default();
    let mut harness =
        harness(|ui| Menu::show(ui, &ActionStates::default(), |menu| menus::view::show(menu, &mut picture, &mut true)));
    click(&mut harness, &["Show the border"]);
    assert_eq!(*harness.state(), []);
    drop(harness);
    assert_eq!(picture, PicturePrefs { border: true, ..PicturePrefs::default() });
}

#[test]
fn the_machine_page_takes_away_memory_that_another_model_cannot_hold() {
    let mut machine = MachineSettings { model: Some(Model::A540), ram: Some(16 << 20), ..MachineSettings::default() };
    let mut harness = harness(|ui| {
        pages::machine::show(ui, &mut machine);
        None::<()>
    });
    harness.get_by_value("A540: the workstation").click();
    harness.run_steps(4);
    click(&mut harness, &["A3000: "]);
    drop(harness);
    assert_eq!((machine.model, machine.ram), (Some(Model::A3000), Some(4 << 20)));
}

#[test]
fn a_password_is_answered_with_return() {
    let options = Options { files: vec!["Secret.arc".into()], ..Options::default() };
    let mut dialog = Dialog::Password(PasswordPrompt::new(Box::new(options), true));
    let mut harness = harness(|ui| dialog.show(ui.ctx()));
    harness.get_by_label("That password was wrong.");
    harness.event(egui::Event::Text("sesame".to_owned()));
    harness.key_press(Key::Enter);
    harness.run_steps(2);
    let [DialogAnswer::Open(options)] = harness.state().as_slice() else { panic!("{:?}", harness.state()) };
    assert_eq!((options.password.as_deref(), options.files.len()), (Some("sesame"), 1));
}

#[test]
fn the_library_shows_what_matches_the_search() {
    let tile = |name: &str| Tile::new(name, Some(format!("{name}.adf").into()), None, &egui::Context::default());
    let found = [tile("Elite"), tile("Zarch")];
    let mut search = String::new();
    let mut harness = harness(|ui| {
        let folder = Some("games".as_ref());
        LibraryView { search: &mut search, recent: &[], folder, found: &found, is_scanning: false, has_keyboard: true }
            .show(ui)
    });
    harness.event(egui::Event::Text("ZAR".to_owned()));
    harness.run_steps(2);
    assert!(harness.query_by_label("Elite").is_none());
    click(&mut harness, &["Zarch"]);
    harness.key_press(Key::Escape);
    harness.run_steps(2);
    assert_eq!(*harness.state(), [LibraryRequest::Tile(TileRequest::Open("Zarch.adf".into())), LibraryRequest::Close]);
}

#[test]
fn a_click_on_the_screen_captures_the_mouse_only_while_the_machine_runs() {
    let frame = syracuse_machine::Frame { width: 64, height: 64, pixels: vec![0; 64 * 64], ..Default::default() };
    let mut status = Status { frame: Some((frame.into(), std::time::Instant::now())), ..Status::default() };
    for (motion, captures) in [(Motion::RealTime, true), (Motion::Paused, false)] {
        status.gauges.motion = motion;
        let screen = ScreenView {
            status: &status,
            prefs: &PicturePrefs::default(),
            has_gpu: false,
            refresh: std::time::Duration::from_millis(20),
            mouse: MouseState::Free,
            is_dragging: false,
            is_covered: false,
            is_outlined: false,
        };
        let mut state = ScreenState::default();
        let mut harness = harness(|ui| screen.show(ui, &mut state));
        click(&mut harness, &["The machine's screen"]);
        assert!(harness.state().contains(&ScreenRequest::SetFocus(true)));
        assert_eq!(harness.state().contains(&ScreenRequest::CaptureMouse), captures, "{motion:?}");
    }
}
