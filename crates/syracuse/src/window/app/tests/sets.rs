//! Floppies that are dropped on a title, and the discs of a set.

use std::path::PathBuf;

use syracuse_media::adfs::{self, Format};
use syracuse_media::file_type;
use syracuse_media::volume::Volume;
use syracuse_session::Start;

use super::*;

/// A floppy of programs that loop for ever, each longer than the one before.
fn disc(desk: &Desk, name: &str, format: Format, programs: &[&str]) -> PathBuf {
    let mut disc = adfs::format(vec![0; format.size() as usize], format, "Disc").unwrap();
    for (program, words) in programs.iter().zip(1..) {
        let (load, exec) = file_type::stamp(file_type::ABSOLUTE, 0);
        disc.save(&[program.to_string()], load, exec, &0xEAFF_FFFE_u32.to_le_bytes().repeat(words)).unwrap();
    }
    let path = desk.folder.path().join("games").join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, disc.into_storage()).unwrap();
    path
}

fn in_drive(app: &App) -> &str {
    app.details.discs.iter().find(|disc| disc.drive == Some(0)).map_or("", |disc| &disc.name)
}

fn playing(desk: &mut Desk, file: PathBuf, title: &str) {
    desk.drop_files(&[&file]);
    desk.until(|app| app.details.title.name == title);
    desk.until(|app| app.emulator.shared().session().machine().now() > Time::from_millis(300));
}

#[test]
fn a_floppy_dropped_on_a_title_goes_into_the_drive_and_one_click_starts_it_instead() {
    let mut desk = Desk::new();
    let (game, other) =
        (disc(&desk, "Game.adf", Format::E, &["Game"]), disc(&desk, "Other.adf", Format::D, &["Other"]));
    playing(&mut desk, game, "Game");
    let (before, title) = (desk.now(), desk.app().details.title.clone());
    desk.drop_files(&[&other]);
    desk.until(|app| in_drive(app).starts_with("Other"));
    assert!(desk.app().details.title.name == "Game" && desk.now() >= before);
    desk.click(&["Start it instead"]);
    desk.until(|app| app.details.title.name == "Other");
    desk.app().resume(&title);
    desk.until(|app| app.details.title.name == "Game");
    assert!(in_drive(desk.app()).starts_with("Game") && desk.now() >= before);
}

#[test]
fn a_floppy_that_the_drive_cannot_read_says_so_in_the_windows_words_and_can_still_be_started() {
    let mut desk = Desk::new();
    let (game, dense) = (disc(&desk, "Game.adf", Format::E, &["Game"]), disc(&desk, "Dense.adf", Format::F, &["Big"]));
    playing(&mut desk, game, "Game");
    desk.drop_files(&[&dense]);
    desk.catch_up();
    assert!(desk.shows("high-density") && !desk.shows("--") && !desk.shows("command line") && !desk.shows("✔"));
    desk.click(&["Start it instead"]);
    desk.until(|app| app.details.title.name == "Dense");
}

#[test]
fn the_desktop_takes_a_disc_to_save_on_and_starts_one_with_a_program() {
    let mut desk = Desk::new();
    let rom = desk.own_rom();
    desk.app().restart_with(|options| options.machine.rom = Some(RomChoice::Path(rom)));
    desk.until(|app| app.details.rom.path.is_some());
    desk.drop_files(&[&disc(&desk, "Letters.adf", Format::E, &[])]);
    desk.until(|app| in_drive(app).starts_with("Letters"));
    assert_eq!(desk.app().details.title.name, "Desktop");
    desk.drop_files(&[&disc(&desk, "Game.adf", Format::E, &["Game"])]);
    desk.until(|app| app.details.title.name == "Game");
}

#[test]
fn a_set_is_one_tile_and_the_hotkey_goes_through_its_discs() {
    let mut desk = Desk::new();
    let first = disc(&desk, "Quest (Disc 1 of 2).adf", Format::E, &["Quest"]);
    disc(&desk, "Quest (Disc 2 of 2).adf", Format::E, &[]);
    desk.app().prefs.app.library = first.parent().map(Into::into);
    desk.hotkey(egui::Key::G);
    desk.until(|app| !app.views.library.is_scanning());
    assert_eq!(desk.harness.query_all_by_label_contains("Quest").count(), 1);
    desk.click(&["Quest"]);
    desk.until(|app| app.details.title.name == "Quest");
    desk.hotkey(egui::Key::E);
    desk.until(|app| in_drive(app).contains("Disc 2"));
}

#[test]
fn the_main_button_starts_the_likeliest_program_and_a_choice_is_remembered() {
    let mut desk = Desk::new();
    let file = disc(&desk, "Zarch.adf", Format::E, &["Alpha", "Zarch", "Editor", "Install"]);
    let started = |app: &mut App, name: &str| app.details.options.start == Start::Program(name.to_owned());
    desk.drop_files(&[&file]);
    desk.until(|app| !app.dialogs.is_empty());
    desk.harness.key_press(egui::Key::Enter);
    desk.until(|app| started(app, "Zarch"));

    for choice in ["Editor", "Install"] {
        desk.click(&["Machine", "Restart with another program…"]);
        desk.until(|app| !app.dialogs.is_empty());
        desk.click(&[&format!(" {choice}")]);
        desk.until(|app| started(app, choice));
    }
    let mut desk = desk.restart();
    playing(&mut desk, file, "Zarch");
    let loop_word = |app: &mut App, word: u32| app.emulator.shared().session().machine().peek(0x8000 + 4 * word);
    desk.until(|app| loop_word(app, 0) == Some(0xEAFF_FFFE));
    // The editor is the one that is three words long.
    assert_eq!([2, 3].map(|word| loop_word(desk.app(), word) == Some(0xEAFF_FFFE)), [true, false]);
}
