//! Names that stand for something other than their own file.

use syracuse_machine::Key;
use syracuse_media::volume::Volume;

use super::desk::{DATA, Desk, TEXT, parts};
use super::jobs::{FLOPPY, OPEN_BOTH, TO, desk, desk_with_floppy, drag_with_shift};
use crate::bare_rig::OBEY;

fn on_floppy(desk: &Desk, path: &str) -> Vec<u8> {
    desk.floppy().read(&parts(path), 0, u32::MAX).unwrap()
}

fn desk_with_odd_name(name: &'static str, files: &[(&str, u32, &[u8])]) -> Desk {
    let mut desk = Desk::switched_on(&[files, &[("To.Other", TEXT, b"")]].concat(), &format!("{OPEN_BOTH}\nDesktop"));
    desk.discs.odd_name = Some(name);
    desk.wait(1000);
    desk.find_pointer();
    desk
}

/// Says yes to every question, and skips every error.
fn insist(desk: &mut Desk) {
    while let Some(button) = ["Yes to all", "Skip"].into_iter().find(|button| desk.shows(button)) {
        desk.click(Key::SELECT, button);
        desk.wait(1000);
    }
}

#[test]
fn names_that_are_cut_to_the_same_do_not_replace_each_other() {
    for [first, second] in
        [["LongFileName1", "LongFileName2"], ["LongFileNa", "LongFileName"], ["LongDirName1.A", "LongDirName2.A"]]
    {
        let [first, second] = [first, second].map(|name| format!("From.Tree.{name}"));
        let mut desk = desk_with_floppy(&[(&first, TEXT, b"1"), (&second, TEXT, b"2")], &[]);
        drag_with_shift(&mut desk, "Tree", FLOPPY);
        insist(&mut desk);
        assert_eq!((desk.file(&first), desk.file(&second)), (None, Some(b"2".into())));
        assert_eq!(on_floppy(&desk, if first.ends_with(".A") { "Tree.LongDirNam.A" } else { "Tree.LongFileNa" }), b"1");
    }
}

#[test]
fn a_name_that_is_cut_to_an_old_files_has_a_question_of_its_own() {
    let old: [(&str, u32, &[u8]); 2] = [("Tree.A", TEXT, b"old"), ("Tree.LongFileNa", TEXT, b"old")];
    let mut desk = desk_with_floppy(&[("From.Tree.A", TEXT, b"new"), ("From.Tree.LongFileName", TEXT, b"new")], &old);
    desk.drag(Key::SELECT, desk.find_all("Tree")[0], desk.inside(FLOPPY));
    desk.click(Key::SELECT, "Yes to all");
    assert_eq!(on_floppy(&desk, "Tree.LongFileNa"), b"old");
    desk.find("cut short");
    insist(&mut desk);
    assert_eq!(on_floppy(&desk, "Tree.LongFileNa"), b"new");
}

#[test]
fn a_name_that_means_another_file_is_not_acted_on() {
    for name in ["Keep<Odd>", "Keep Odd"] {
        let mut desk = desk_with_odd_name(name, &[("From.Keep", TEXT, b"k"), ("From.Odd", TEXT, b"o")]);
        desk.choose(desk.find("Odd"), &["File '", "Delete"]);
        desk.answer("Return");
        assert_eq!(desk.file("From.Keep").unwrap(), b"k", "{name}");
        desk.find("cannot be used");
    }
}

#[test]
fn a_job_goes_round_such_names() {
    for name in ["Keep<Odd>", "Keep Odd", "Keep\rOdd", "K*", "^"] {
        let mut desk = desk_with_odd_name(name, &[("From.Tree.Keep", TEXT, b"k"), ("From.Tree.Odd", TEXT, b"o")]);
        desk.drag(Key::SELECT, desk.find("Tree"), desk.inside(TO));
        desk.find("cannot be used");
        insist(&mut desk);
        assert_eq!((desk.names("To.Tree"), desk.file("To.Tree.Keep")), (vec!["Keep".into()], Some(b"k".into())));
    }
}

#[test]
fn a_name_never_becomes_part_of_a_command() {
    let script = b"Create HostFS::Work.$.Ran";
    for name in ["Go Odd", "Go<Odd>", "!Go Odd"] {
        let mut desk = desk_with_odd_name(
            name,
            &[("From.Go", OBEY, script), ("From.!Go", OBEY, script), ("From.Odd.!Boot", OBEY, b"")],
        );
        desk.double_click(Key::SELECT, "Odd");
        assert_eq!(desk.file("Ran"), None, "{name}");
        desk.find("cannot be used");
    }
}

#[test]
fn a_directory_that_is_moved_up_does_not_replace_its_own_files() {
    let files: [(&str, u32, &[u8]); 2] = [("To.Nest.Nest.Nest.Z", TEXT, b"inner"), ("To.Nest.Nest.Z", TEXT, b"outer")];
    let mut desk = Desk::new(&files, &OPEN_BOTH.replace("$.From", "$.To.Nest"));
    desk.set_key(Key::LEFT_SHIFT, true);
    desk.drag(Key::SELECT, desk.find_all("Nest")[1], desk.inside(TO));
    desk.set_key(Key::LEFT_SHIFT, false);
    insist(&mut desk);
    assert_eq!(desk.file("To.Nest.Z").unwrap(), b"outer");
    assert_eq!(desk.file("To.Nest.Nest.Nest.Z").unwrap(), b"inner");
}

#[test]
fn a_real_file_with_a_drafts_name_is_left_alone() {
    let large = vec![1; 70_000];
    let mut desk = desk(&[("From.Large", DATA, &large), ("To.Copying0", TEXT, b"mine")]);
    drag_with_shift(&mut desk, "Large", TO);
    assert_eq!([desk.file("To.Large"), desk.file("To.Copying0")], [Some(large), Some(b"mine".into())]);
}
