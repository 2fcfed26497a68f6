//! The panels that ask questions of a run.

use egui_kittest::kittest::Queryable;

use super::User;
use crate::window::debugger::tab::Tab;
use crate::window::debugger::{DebuggerFile, DebuggerRequest};

#[test]
fn a_counter_is_found_by_how_it_changes_and_frozen() {
    let mut user = User::new();
    user.open(Tab::Search);
    user.click("New search");
    user.fill_in("Command", "until MainLoop");
    user.click("Rose");
    let count = user.value("[frameCount]");
    user.fill_in("Value, or by", &count.to_string());
    assert!(user.sees("frameCount"));
    let session = &user.0.state().session;
    let mut candidates = session.debugger().instruments().search().unwrap().candidates();
    let row = candidates.position(|candidate| candidate.address == user.value("frameCount")).unwrap();
    drop(candidates);
    user.0.get_all_by_label("Freeze").nth(row).unwrap().click();
    user.settle();
    user.fill_in("Command", "until MainLoop 5");
    assert_eq!(user.value("[frameCount]"), count);
    user.click("Thaw");
    user.fill_in("Command", "until MainLoop 5");
    assert_eq!(user.value("[frameCount]"), count + 5);
}

#[test]
fn a_stopwatch_is_added_and_counts_laps() {
    let mut user = User::new();
    user.open(Tab::Stopwatches);
    user.fill_in("From", "RunGame");
    user.fill_in("Command", "until MainLoop 8");
    assert!(user.sees("lap1"));
    assert_eq!(user.0.state().session.debugger().instruments().stopwatches()[0].figures().laps, 7);
    user.click_exactly("×");
    assert!(user.sees("Times the code"));
}

#[test]
fn symbols_are_filtered_and_lead_to_their_code() {
    let mut user = User::new();
    user.open(Tab::Symbols);
    user.fill_in("Filter the symbols", "rockhits");
    assert!(user.sees("Symbols: 1"));
    user.click_exactly("RockHitsShip");
    assert!(user.sees("RockHitsShip:"));
}

#[test]
fn the_picture_is_saved_as_it_is_shown() {
    let (mut user, folder) = (User::new(), tempfile::tempdir().unwrap());
    user.open(Tab::Picture);
    user.click("Save…");
    let Some(DebuggerRequest::PickFile(file @ DebuggerFile::Picture(_))) = user.0.state_mut().asked.pop() else {
        panic!("no file was asked for");
    };
    let path = folder.path().join("hidden bank.png");
    user.0.state_mut().panels.load(file, &path);
    user.settle();
    let png = std::fs::read(path).unwrap();
    assert_eq!((&png[1..4], &png[16..24]), (&b"PNG"[..], &[0, 0, 1, 64, 0, 0, 1, 0][..]), "320 by 256");
}

#[test]
fn a_named_stop_is_one_click_and_the_table_shows_the_row_in_hand() {
    let mut user = User::new();
    user.click("a particle bounces");
    user.click("Continue");
    assert!(!user.0.state().session.debugger().is_running());
    assert!(user.sees("< now"));
    user.click("a particle bounces");
    assert!(user.0.state().session.debugger().breakpoints().is_empty());
}
