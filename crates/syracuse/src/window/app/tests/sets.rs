//! Floppies that are dropped on a title, and the discs of a set.

use std::path::PathBuf;

use syracuse_media::adfs::{self, Format};
use syracuse_media::file_type;
use syracuse_media::volume::Volume;
use syracuse_session::Start;

use super::*;

/// A floppy of programs that loop for ever, each longer than the one before.
fn disc(rig: &Rig, name: &str, format: Format, programs: &[&str]) -> PathBuf {
    let mut disc = adfs::format(vec![0; format.size() as usize], format, "Disc").unwrap();
    for (program, words) in programs.iter().zip(1..) {
        let (load, exec) = file_type::stamp(file_type::ABSOLUTE, 0);
        disc.save(&[program.to_string()], load, exec, &0xEAFF_FFFE_u32.to_le_bytes().repeat(words)).unwrap();
    }
    let path = rig.folder.path().join("games").join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, disc.into_storage()).unwrap();
    path
}

fn in_drive(app: &App) -> &str {
    app.details.discs.iter().find(|disc| disc.drive == Some(0)).map_or("", |disc| &disc.name)
}

fn playing(rig: &mut Rig, file: PathBuf, title: &str) {
    rig.drop_files(&[&file]);
    rig.until(|app| app.details.title.name == title);
    rig.until(|app| app.emulator.shared().session().machine().now() > Time::from_millis(300));
}

#[test]
fn a_floppy_dropped_on_a_title_goes_into_the_drive_and_one_click_starts_it_instead() {
    let mut rig = Rig::new();
    let game = disc(&rig, "Game.adf", Format::E, &["Game"]);
    let other = disc(&rig, "Other.adf", Format::D, &["Other"]);
    playing(&mut rig, game, "Game");
    let before = rig.now();
    let title = rig.app().details.title.clone();
    rig.drop_files(&[&other]);
    rig.until(|app| in_drive(app).starts_with("Other"));
    assert!(rig.app().details.title.name == "Game" && rig.now() >= before);
    rig.click(&["Start it instead"]);
    rig.until(|app| app.details.title.name == "Other");
    rig.app().resume(&title);
    rig.until(|app| app.details.title.name == "Game");
    assert!(in_drive(rig.app()).starts_with("Game") && rig.now() >= before);
}

#[test]
fn a_floppy_that_the_drive_cannot_read_says_so_in_the_windows_words_and_can_still_be_started() {
    let mut rig = Rig::new();
    let game = disc(&rig, "Game.adf", Format::E, &["Game"]);
    let dense = disc(&rig, "Dense.adf", Format::F, &["Big"]);
    playing(&mut rig, game, "Game");
    rig.drop_files(&[&dense]);
    rig.catch_up();
    assert!(rig.shows("high-density") && !rig.shows("--") && !rig.shows("command line") && !rig.shows("✔"));
    rig.click(&["Start it instead"]);
    rig.until(|app| app.details.title.name == "Dense");
}

#[test]
fn the_desktop_takes_a_disc_to_save_on_and_starts_one_with_a_program() {
    let mut rig = Rig::new();
    let rom = rig.own_rom();
    rig.app().restart_with(|options| options.machine.rom = Some(RomChoice::Path(rom)));
    rig.until(|app| app.details.rom.path.is_some());
    rig.drop_files(&[&disc(&rig, "Letters.adf", Format::E, &[])]);
    rig.until(|app| in_drive(app).starts_with("Letters"));
    assert_eq!(rig.app().details.title.name, "Desktop");
    rig.drop_files(&[&disc(&rig, "Game.adf", Format::E, &["Game"])]);
    rig.until(|app| app.details.title.name == "Game");
}

#[test]
fn a_set_is_one_tile_and_the_hotkey_goes_through_its_discs() {
    let mut rig = Rig::new();
    let first = disc(&rig, "Quest (Disc 1 of 2).adf", Format::E, &["Quest"]);
    disc(&rig, "Quest (Disc 2 of 2).adf", Format::E, &[]);
    rig.app().prefs.app.library = first.parent().map(Into::into);
    rig.hotkey(egui::Key::G);
    rig.until(|app| !app.views.library.scan.is_running());
    assert_eq!(rig.harness.query_all_by_label_contains("Quest").count(), 1);
    rig.click(&["Quest"]);
    rig.until(|app| app.details.title.name == "Quest");
    rig.hotkey(egui::Key::E);
    rig.until(|app| in_drive(app).contains("Disc 2"));
}

#[test]
fn the_main_button_starts_the_likeliest_program_and_a_choice_is_remembered() {
    let mut rig = Rig::new();
    let file = disc(&rig, "Zarch.adf", Format::E, &["Alpha", "Zarch", "Editor", "Install"]);
    let started = |app: &mut App, name: &str| app.details.options.start == Start::Program(name.to_owned());
    rig.drop_files(&[&file]);
    rig.until(|app| !app.dialogs.is_empty());
    rig.harness.key_press(egui::Key::Enter);
    rig.until(|app| started(app, "Zarch"));

    for choice in ["Editor", "Install"] {
        rig.click(&["Machine", "Restart with another program…"]);
        rig.until(|app| !app.dialogs.is_empty());
        rig.click(&[&format!(" {choice}")]);
        rig.until(|app| started(app, choice));
    }
    let mut rig = rig.restart();
    playing(&mut rig, file, "Zarch");
    let loop_word = |app: &mut App, word: u32| app.emulator.shared().session().machine().peek(0x8000 + 4 * word);
    rig.until(|app| loop_word(app, 0) == Some(0xEAFF_FFFE));
    // The editor is the one that is three words long.
    assert_eq!([2, 3].map(|word| loop_word(rig.app(), word) == Some(0xEAFF_FFFE)), [true, false]);
}
