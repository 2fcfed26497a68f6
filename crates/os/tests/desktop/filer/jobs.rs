//! Copying, moving, deleting and the other jobs.

use syracuse_machine::Key;
use syracuse_media::volume::Volume;

use super::desk::{DATA, Desk, TEXT, noise, parts};

pub const FROM: &str = "Work.$.From";
pub const TO: &str = "Work.$.To";
pub const OPEN_BOTH: &str = "Filer_OpenDir HostFS::Work.$.From 100 940\nFiler_OpenDir HostFS::Work.$.To 100 280";
pub const FLOPPY: &str = "ADFS::Floppy.$";
const LOCKED: u8 = 8;

pub fn desk(files: &[(&str, u32, &[u8])]) -> Desk {
    Desk::new(&[files, &[("To.Other", TEXT, b"other")]].concat(), OPEN_BOTH)
}

/// With the floppy's window in place of `To`.
pub fn desk_with_floppy(files: &[(&str, u32, &[u8])], on_floppy: &[(&str, u32, &[u8])]) -> Desk {
    let mut desk =
        Desk::switched_on(files, &format!("{}\nDesktop", OPEN_BOTH.replace("HostFS::Work.$.To", "ADFS::0.$")));
    desk.insert_floppy("Floppy", on_floppy);
    desk.wait(1000);
    desk.find_pointer();
    desk
}

pub fn lock(desk: &mut Desk, path: &str) {
    let entry = desk.entry(path);
    desk.work().set_info(&parts(path), entry.load, entry.exec, entry.attributes | LOCKED).unwrap();
}

pub fn drag_with_shift(desk: &mut Desk, item: &str, title: &str) {
    desk.set_key(Key::LEFT_SHIFT, true);
    desk.drag(Key::SELECT, desk.find(item), desk.inside(title));
    desk.set_key(Key::LEFT_SHIFT, false);
}

#[test]
fn a_drag_copies_a_tree_with_its_types_and_dates() {
    let large = noise(100_000);
    let mut desk =
        desk(&[("From.Tree.Large", DATA, &large), ("From.Tree.Deep.Empty", TEXT, b""), ("From.Note", TEXT, b"n")]);
    desk.click(Key::SELECT, "Note");
    desk.click(Key::ADJUST, "Tree");
    desk.drag(Key::SELECT, desk.find("Tree"), desk.inside(TO));
    for name in ["Tree.Large", "Tree.Deep.Empty", "Note"] {
        let [from, to] = ["From", "To"].map(|directory| format!("{directory}.{name}"));
        assert_eq!((desk.entry(&to), desk.file(&to)), (desk.entry(&from), desk.file(&from)));
    }
    assert_eq!(desk.names("To.Tree"), ["Deep", "Large"]);
    assert_eq!(desk.find_all("Tree").len(), 2, "see {}", desk.save_picture());
    assert!(!desk.shows("Stop"));
}

#[test]
fn shift_moves_within_a_disc_and_between_discs() {
    let mut desk = desk(&[("From.Note", TEXT, b"n")]);
    lock(&mut desk, "From.Note");
    drag_with_shift(&mut desk, "Note", TO);
    assert!(desk.names("From").is_empty() && desk.entry("To.Note").attributes & LOCKED != 0);

    let large = noise(70_000);
    let mut desk = desk_with_floppy(&[("From.Tree.Large", DATA, &large)], &[]);
    drag_with_shift(&mut desk, "Tree", FLOPPY);
    desk.wait(3000);
    assert_eq!(desk.floppy().read(&parts("Tree.Large"), 0, u32::MAX).unwrap(), large);
    assert!(desk.names("From").is_empty());
}

#[test]
fn nothing_is_replaced_or_moved_without_a_yes() {
    let mut desk = desk(&[
        ("From.Both.A", TEXT, b"new"),
        ("From.Both.B", TEXT, b"new"),
        ("To.Both.A", TEXT, b"old"),
        ("To.Both.B", TEXT, b"old"),
    ]);
    desk.set_key(Key::LEFT_SHIFT, true);
    desk.drag(Key::SELECT, desk.find_all("Both")[0], desk.inside(TO));
    desk.set_key(Key::LEFT_SHIFT, false);
    desk.find("'A' is there already");
    desk.click(Key::SELECT, " No ");
    desk.find("'B' is there already");
    desk.click(Key::SELECT, "Yes to all");
    let contents = ["From.Both.A", "From.Both.B", "To.Both.A", "To.Both.B"].map(|path| desk.file(path));
    assert_eq!(contents, [Some(b"new".into()), None, Some(b"old".into()), Some(b"new".into())]);
    assert_eq!(desk.names("To.Both"), ["A", "B"]);
}

#[test]
fn a_move_to_a_full_disc_loses_neither_file() {
    let (new, old) = (noise(500_000), vec![1; 500_000]);
    let mut desk = desk_with_floppy(&[("From.Big", DATA, &new)], &[("Big", DATA, &old)]);
    desk.set_key(Key::LEFT_SHIFT, true);
    desk.drag(Key::SELECT, desk.find_all("Big")[0], desk.inside(FLOPPY));
    desk.set_key(Key::LEFT_SHIFT, false);
    desk.click(Key::SELECT, "Yes to all");
    desk.find("Disc full");
    desk.click(Key::SELECT, "Skip");
    assert_eq!(desk.file("From.Big"), Some(new));
    assert_eq!(desk.floppy().read(&parts("Big"), 0, u32::MAX).unwrap(), old);
    assert_eq!(desk.floppy().list(&[]).unwrap().len(), 1);
}

#[test]
fn a_directory_cannot_go_into_itself() {
    let mut desk = Desk::new(&[("From.Inner.File", TEXT, b"f")], &OPEN_BOTH.replace("$.To", "$.From.Inner"));
    desk.set_key(Key::LEFT_SHIFT, true);
    desk.drag(Key::SELECT, desk.find_all("Inner")[0], desk.inside("From.Inner"));
    desk.find("cannot be put in or on itself");
    assert_eq!(desk.names("From.Inner"), ["File"]);
}

#[test]
fn a_copy_that_is_stopped_leaves_nothing() {
    let mut desk = desk(&[("From.Huge", DATA, &vec![7; 12 << 20])]);
    desk.start_drop(Key::SELECT, desk.find("Huge"), desk.inside(TO));
    desk.wait(600);
    desk.click(Key::SELECT, "Pause");
    assert_eq!(desk.names("To").len(), 2);
    desk.click(Key::SELECT, "Stop");
    assert_eq!(desk.names("To"), ["Other"]);
}

#[test]
fn states_saved_all_through_a_copy_run_on_exactly() {
    let large = noise(70_000);
    let [plain, restored] = [false, true].map(|is_restored| {
        let mut desk = desk(&[("From.Tree.Large", DATA, &large), ("From.Tree.Small", TEXT, b"s")]);
        desk.start_drop(Key::SELECT, desk.find("Tree"), desk.inside(TO));
        let mut saves_in_a_file = 0;
        for _ in 0..150 {
            desk.wait(2);
            saves_in_a_file += u32::from(desk.file("To.Tree.Copying0").is_some());
            if is_restored {
                desk.machine = desk.machine.restore(&desk.machine.save()).unwrap();
            }
        }
        assert!(saves_in_a_file > 2);
        assert_eq!(desk.file("To.Tree.Large").unwrap(), large);
        desk.machine.save()
    });
    assert!(plain == restored);
}

#[test]
fn deleting_asks_first_and_keeps_locked_files() {
    let mut desk = desk(&[("From.Tree.Kept", TEXT, b"k"), ("From.Tree.Sub.Gone", TEXT, b"g")]);
    lock(&mut desk, "From.Tree.Kept");
    desk.choose(desk.find("Tree"), &["Dir. 'Tree'", "Delete"]);
    desk.answer("Escape");
    assert_eq!(desk.names("From.Tree"), ["Kept", "Sub"]);
    desk.choose(desk.find("Tree"), &["Dir. 'Tree'", "Delete"]);
    desk.answer("Return");
    assert_eq!(desk.names("From.Tree"), ["Kept"]);
    desk.find("1 locked file was kept");
    desk.click(Key::SELECT, "Close");
    desk.choose(desk.inside(FROM), &["Options", "Force"]);
    desk.choose(desk.find("Tree"), &["Dir. 'Tree'", "Delete"]);
    desk.answer("Return");
    assert!(desk.names("From").is_empty() && !desk.shows("Tree"));
}

#[test]
fn the_menu_copies_stamps_and_sets_types_and_access() {
    let mut desk = desk(&[("From.Note", TEXT, b"n")]);
    let (note, before) = (desk.find("Note"), desk.entry("From.Note"));
    desk.enter_in_menu(note, &["File 'Note'", "Copy"], "second");
    assert_eq!(desk.file("From.second").unwrap(), b"n");
    desk.enter_in_menu(note, &["File 'Note'", "Set type"], "obey");
    assert_eq!(desk.entry("From.Note").file_type(), Some(0xFEB));
    desk.choose(note, &["File 'Note'", "Stamp"]);
    assert_ne!(desk.entry("From.Note").exec, before.exec);
    desk.choose(note, &["File 'Note'", "Access", "Protected"]);
    assert_eq!(desk.entry("From.Note").attributes & 0xF, LOCKED | 1);
    desk.point_in_menu(note, &["File 'Note'", "Access", "Details"]);
    desk.open_submenu();
    desk.click(Key::SELECT, "Locked");
    desk.click(Key::SELECT, "  Set  ");
    assert_eq!(desk.entry("From.Note").attributes & 0xF, 1);
}

#[test]
fn counting_and_finding_go_through_a_tree() {
    let mut desk = desk(&[("From.Tree.A", TEXT, &[0; 1000]), ("From.Tree.Sub.Needle", TEXT, &[0; 234])]);
    desk.choose(desk.find("Tree"), &["Dir. 'Tree'", "Count"]);
    desk.find("2 files, 2 directories, 1,234 bytes");
    desk.click(Key::SELECT, "Close");
    desk.enter_in_menu(desk.find("Tree"), &["Dir. 'Tree'", "Find"], "needle");
    desk.find("Found 'Needle'");
    desk.click(Key::SELECT, "Show");
    assert!(desk.shows("From.Tree.Sub") && !desk.shows("Found"));
}

#[test]
fn confirm_asks_about_each_object_and_newer_keeps_a_later_file() {
    let mut desk = desk(&[("From.Note", TEXT, b"early"), ("To.Note", TEXT, b"late")]);
    let late = desk.entry("To.Note");
    desk.work().set_info(&parts("To.Note"), late.load, late.exec + 1, late.attributes).unwrap();
    for option in ["Confirm", "Newer"] {
        desk.choose(desk.inside(FROM), &["Options", option]);
    }
    desk.set_key(Key::LEFT_SHIFT, true);
    desk.drag(Key::SELECT, desk.find_all("Note")[0], desk.inside(TO));
    desk.set_key(Key::LEFT_SHIFT, false);
    desk.find("Move 'Note'?");
    desk.click(Key::SELECT, "Yes to all");
    assert!(!desk.shows("Stop") && desk.file("From.Note").is_some());
    assert_eq!(desk.file("To.Note").unwrap(), b"late");
}
