//! Directories' windows.

use syracuse_machine::Key;

use super::desk::{DATA, Desk, TEXT};
use crate::bare_rig::OBEY;

const ROOT: &str = "HostFS::Work.$";
const OPEN_ROOT: &str = "Filer_OpenDir HostFS::Work.$ 200 900";
const THREE: &[(&str, u32, &[u8])] = &[("Alpha", TEXT, b"a"), ("Beta", DATA, &[0; 5000]), ("Gamma.Delta", TEXT, b"d")];

fn order(desk: &Desk) -> Vec<&'static str> {
    let mut names = vec!["Alpha", "Beta", "Gamma"];
    names.sort_by_key(|name| (-desk.find(name).1, desk.find(name).0));
    names
}

#[test]
fn a_directory_that_was_asked_for_is_shown_within_half_a_second() {
    let mut desk = Desk::switched_on(THREE, &format!("{OPEN_ROOT}\nDesktop"));
    desk.wait(500);
    for text in [ROOT, "Alpha", "Beta", "Gamma", ":0", "RAM"] {
        desk.find(text);
    }
    assert!(!desk.shows("Scrap"));
}

#[test]
fn adjust_goes_down_and_up_in_one_window() {
    let mut desk = Desk::new(THREE, OPEN_ROOT);
    desk.double_click(Key::ADJUST, "Gamma");
    assert!(desk.shows("Delta") && !desk.shows("Alpha"));
    let close_icon = (200 + 60, desk.find(ROOT).1);
    desk.click_at(Key::ADJUST, close_icon);
    assert!(desk.shows("Alpha") && !desk.shows("Delta"));
    desk.double_click(Key::SELECT, "Gamma");
    assert_eq!(desk.find_all(ROOT).len(), 2);
}

#[test]
fn items_are_selected_by_click_adjust_and_rubber_band() {
    let mut desk = Desk::new(THREE, OPEN_ROOT);
    let selected = |desk: &Desk| ["Alpha", "Beta", "Gamma"].map(|name| desk.is_selected(name));
    desk.click(Key::SELECT, "Alpha");
    desk.click(Key::ADJUST, "Gamma");
    assert_eq!(selected(&desk), [true, false, true]);
    desk.click(Key::ADJUST, "Alpha");
    assert_eq!(selected(&desk), [false, false, true]);
    desk.drag(Key::SELECT, (206, 890), desk.find("Beta"));
    assert_eq!(selected(&desk), [true, true, false]);
    desk.drag(Key::ADJUST, (206, 890), desk.find("Gamma"));
    assert_eq!(selected(&desk), [false, false, true]);
    desk.choose(desk.inside(ROOT), &["Select all"]);
    assert_eq!(selected(&desk), [true; 3]);
    desk.choose(desk.inside(ROOT), &["Clear selection"]);
    assert_eq!(selected(&desk), [false; 3]);
}

#[test]
fn the_menu_changes_the_style_and_the_order() {
    let mut desk = Desk::new(THREE, OPEN_ROOT);
    assert_eq!(order(&desk), ["Alpha", "Beta", "Gamma"]);
    desk.choose(desk.inside(ROOT), &["Display", "Full info"]);
    for text in ["5K  Data", "1  Text", "Directory"] {
        desk.find(text);
    }
    desk.choose(desk.inside(ROOT), &["Display", "Sort by size"]);
    assert_eq!(order(&desk), ["Beta", "Alpha", "Gamma"]);
    desk.choose(desk.inside(ROOT), &["Display", "Small icons"]);
    assert!(!desk.shows("Directory") && desk.find("Beta").1 == desk.find("Gamma").1);
}

#[test]
fn items_flow_to_fit_the_window() {
    let mut desk = Desk::new(THREE, "Filer_OpenDir HostFS::Work.$ 200 900 400 264");
    assert!(desk.find("Gamma").1 < desk.find("Beta").1);
    desk.drag(Key::SELECT, (620, 656), (900, 656));
    assert_eq!(desk.find("Gamma").1, desk.find("Beta").1);
}

#[test]
fn windows_follow_what_programs_do() {
    let script = b"Rename <Obey$Dir>.Alpha <Obey$Dir>.Omega\nWipe <Obey$Dir>.Gamma R~C~V\nCreate <Obey$Dir>.New 4";
    let files = [THREE, &[("Change", OBEY, script)]].concat();
    let mut desk = Desk::new(&files, &format!("{OPEN_ROOT} -FullInfo\nFiler_OpenDir HostFS::Work.$.Gamma 200 400"));
    assert!(desk.shows("Delta"));
    desk.double_click(Key::SELECT, "Change");
    assert_eq!(
        ["Alpha", "Omega", "Gamma", "New", "4  Data"].map(|it| desk.shows(it)),
        [false, true, false, true, true]
    );
}

#[test]
fn the_menu_renames_makes_directories_and_gives_information() {
    let mut desk = Desk::new(THREE, OPEN_ROOT);
    desk.enter_in_menu(desk.find("Alpha"), &["File 'Alpha'", "Rename"], "first");
    desk.enter_in_menu(desk.inside(ROOT), &["New directory"], "made");
    assert_eq!(desk.names(""), ["Beta", "first", "Gamma", "made"]);
    desk.point_in_menu(desk.find("Beta"), &["File 'Beta'", "Info"]);
    desk.open_submenu();
    desk.find("5,000 bytes");
    desk.find("Data (FFD)");
}

#[test]
fn a_directory_that_is_not_there_is_reported() {
    let mut desk = Desk::new(THREE, &format!("Filer_OpenDir HostFS::Work.$.Nope\n{OPEN_ROOT}"));
    desk.find("Nope");
    desk.answer("Return");
    assert!(desk.shows("Alpha") && !desk.shows("Nope"));
}
