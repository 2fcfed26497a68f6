//! Texts that are opened from the Filer, and saved again.

use syracuse_machine::Key;
use syracuse_media::volume::Volume;

use super::desk::{DATA, Desk, TEXT, parts};
use super::jobs::{desk, desk_with_floppy};

fn save_as(desk: &mut Desk, path: &str) {
    desk.press(Key::named("F3").unwrap());
    desk.wait(400);
    let control = Key::named("Ctrl").unwrap();
    desk.set_key(control, true);
    desk.type_text("u");
    desk.set_key(control, false);
    desk.type_text(&format!("{path}\n"));
    desk.wait(800);
}

#[test]
fn the_help_item_opens_an_applications_help() {
    let mut desk = desk(&[("From.!App.!Help", TEXT, b"Press any key")]);
    desk.choose(desk.find("!App"), &["App. '!App'", "Help"]);
    desk.find("Press any key");
}

#[test]
fn the_viewer_asks_before_it_replaces() {
    let mut desk = desk(&[("From.ReadMe", TEXT, b"words")]);
    desk.double_click(Key::SELECT, "ReadMe");
    for (key, contents) in [("Escape", b"other"), ("Return", b"words")] {
        save_as(&mut desk, "hostfs::work.$.To.Other");
        desk.answer(key);
        assert_eq!(desk.file("To.Other").unwrap(), contents);
    }
    assert_eq!(desk.names("To"), ["Other"]);
}

#[test]
fn a_save_that_does_not_fit_leaves_the_disc_as_it_was() {
    let (text, filler) = (b"A line of text\n".repeat(8000), vec![0; 700 << 10]);
    let mut desk =
        desk_with_floppy(&[("From.ReadMe", TEXT, &text)], &[("Old", TEXT, b"old"), ("Filler", DATA, &filler)]);
    desk.double_click(Key::SELECT, "ReadMe");
    desk.wait(1000);
    for name in ["Old", "New"] {
        save_as(&mut desk, &format!("adfs::0.$.{name}"));
        if name == "Old" {
            desk.answer("Return");
        }
        desk.wait(2000);
        assert!(desk.floppy().read(&parts("Old"), 0, u32::MAX).unwrap() == b"old");
        desk.find("Disc full");
        desk.answer("Return");
        assert_eq!(desk.floppy().list(&[]).unwrap().len(), 2);
    }
}
