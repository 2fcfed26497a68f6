//! Jobs that meet trouble on the way.

use syracuse_machine::{FileRequest, Input, Key};
use syracuse_media::volume::Volume;

use super::desk::{BASIC, DATA, Desk, TEXT, noise, parts, put};
use super::jobs::{FLOPPY, TO, desk, desk_with_floppy, drag_with_shift};

/// Drops `Large` in a window, and waits until the job has begun.
fn start_with_large(desk: &mut Desk, title: &str, has_begun: fn(&mut Desk) -> bool) {
    desk.start_drop(Key::SELECT, desk.find_all("Large")[0], desk.inside(title));
    assert!((0..5000).any(|_| {
        desk.wait(1);
        has_begun(desk)
    }));
}

#[test]
fn trying_again_after_any_failure_gives_a_true_copy() {
    let mishaps: [fn(&FileRequest<'_>) -> bool; 4] = [
        |request| matches!(request, FileRequest::Write { .. }),
        |request| matches!(request, FileRequest::Remove { .. }),
        |request| matches!(request, FileRequest::Rename { .. }),
        |request| matches!(request, FileRequest::SetInfo { path, .. } if path.ends_with(&["Large".into()])),
    ];
    for mishap in mishaps {
        let large = noise(70_000);
        let mut desk = desk(&[("From.Large", DATA, &large), ("To.Large", DATA, b"old")]);
        desk.drag(Key::SELECT, desk.find_all("Large")[0], desk.inside(TO));
        desk.discs.mishap = Some(mishap);
        desk.click(Key::SELECT, "Yes to all");
        desk.click(Key::SELECT, "Try again");
        assert!(desk.file("To.Large") == Some(large));
        assert_eq!(desk.names("To"), ["Large", "Other"]);
    }
}

#[test]
fn once_the_old_file_has_gone_the_new_one_is_kept() {
    let mut desk = desk(&[("From.Note", TEXT, b"new"), ("To.Note", TEXT, b"old")]);
    desk.drag(Key::SELECT, desk.find_all("Note")[0], desk.inside(TO));
    desk.discs.mishap = Some(|request| matches!(request, FileRequest::Rename { .. }));
    desk.click(Key::SELECT, "Yes to all");
    desk.click(Key::SELECT, "Stop");
    assert_eq!(desk.file("To.Copying0").unwrap(), b"new");
}

#[test]
fn a_file_that_grows_while_it_is_moved_is_not_deleted() {
    let mut desk = desk_with_floppy(&[("From.Large", DATA, &noise(200_000))], &[]);
    desk.set_key(Key::LEFT_SHIFT, true);
    start_with_large(&mut desk, FLOPPY, |desk| desk.floppy().entry(&parts("Copying0")).is_ok());
    desk.set_key(Key::LEFT_SHIFT, false);
    let longer = noise(210_000);
    put(desk.work(), "From.Large", DATA, &longer);
    desk.wait(3000);
    assert!(desk.file("From.Large").as_ref() == Some(&longer));
    desk.click(Key::SELECT, "Try again");
    desk.wait(3000);
    assert!(desk.floppy().read(&parts("Large"), 0, u32::MAX) == Ok(longer) && desk.names("From").is_empty());
}

#[test]
fn a_file_that_appears_during_a_copy_is_not_replaced() {
    let mut desk = desk(&[("From.Large", DATA, &noise(200_000))]);
    start_with_large(&mut desk, TO, |desk| desk.file("To.Copying0").is_some());
    put(desk.work(), "To.Large", TEXT, b"saved");
    desk.wait(2000);
    assert!(desk.file("To.Large").unwrap() == b"saved");
    desk.click(Key::SELECT, "Skip");
    assert_eq!(desk.names("To"), ["Large", "Other"]);
}

#[test]
fn a_move_to_a_full_directory_keeps_the_rest() {
    let names: Vec<String> = (0..80).map(|number| format!("From.Tree.F{number:02}")).collect();
    let files: Vec<(&str, u32, &[u8])> = names.iter().map(|name| (name.as_str(), TEXT, name.as_bytes())).collect();
    let mut desk = desk_with_floppy(&files, &[]);
    drag_with_shift(&mut desk, "Tree", FLOPPY);
    desk.wait(5000);
    desk.find("full");
    desk.click(Key::SELECT, "Stop");
    assert_eq!(desk.names("From.Tree"), ["F77", "F78", "F79"]);
    assert_eq!(desk.floppy().list(&parts("Tree")).unwrap().len(), 77);
}

#[test]
fn two_floppies_in_one_drive_are_swapped_twice_for_each_file() {
    let large = noise(200_000);
    let mut desk = Desk::new(&[], "");
    desk.insert_floppy("Floppy", &[]);
    desk.click(Key::SELECT, ":0");
    let mut spare = desk.machine.board().floppy(0).unwrap().clone();
    desk.insert_floppy("Source", &[("Tree.Large", DATA, &large), ("Tree.Small", TEXT, b"s")]);
    desk.wait(1000);
    desk.click(Key::SELECT, ":0");
    desk.set_key(Key::LEFT_SHIFT, true);
    desk.drag(Key::SELECT, desk.find("Tree"), desk.find(FLOPPY));
    desk.set_key(Key::LEFT_SHIFT, false);
    // One each way for the directory, and for each of its files.
    for wanted in ["disc 'Floppy'", "disc 'Source'"].repeat(3) {
        desk.find(wanted);
        let removed = desk.machine.board().floppy(0).unwrap().clone();
        desk.machine.input(Input::InsertFloppy { drive: 0, disc: Box::new(std::mem::replace(&mut spare, removed)) });
        desk.wait(4000);
    }
    assert!(!desk.shows("insert"));
    assert_eq!(desk.floppy().list(&[]).unwrap(), [], "see {}", desk.save_picture());
    desk.machine.input(Input::InsertFloppy { drive: 0, disc: Box::new(spare) });
    assert!(desk.floppy().read(&parts("Tree.Large"), 0, u32::MAX) == Ok(large));
    assert_eq!(desk.floppy().read(&parts("Tree.Small"), 0, u32::MAX).unwrap(), b"s");
}

#[test]
fn the_request_for_a_disc_can_be_refused() {
    let mut desk = desk_with_floppy(&[("From.Note", TEXT, b"n")], &[]);
    desk.insert_floppy("Another", &[]);
    drag_with_shift(&mut desk, "Note", FLOPPY);
    desk.find("disc 'Floppy'");
    desk.answer("Escape");
    desk.find("Disc not present");
    desk.click(Key::SELECT, "Stop");
    assert!(desk.file("From.Note").is_some() && desk.floppy().list(&[]).unwrap().is_empty());
}

#[test]
fn an_application_that_needs_a_disc_asks_in_a_box_too() {
    let program =
        b"10 SYS\"Wimp_Initialise\",200,&4B534154,\"L\"\n20 *Copy ADFS::Wanted.$.Note HostFS::Work.$.Note ~C~V\n";
    let mut desk = desk(&[("From.Loader", BASIC, program)]);
    desk.insert_floppy("Another", &[]);
    desk.double_click(Key::SELECT, "Loader");
    desk.find("Disc needed");
    desk.find("disc 'Wanted'");
    desk.insert_floppy("Wanted", &[("Note", TEXT, b"n")]);
    desk.wait(4000);
    assert!(desk.file("Note").is_some() && !desk.shows("insert"));
}

#[test]
fn a_file_that_is_open_is_neither_moved_nor_replaced() {
    for open in ["From", "To"] {
        let program = format!("10 f%=OPENUP\"HostFS::Work.$.{open}.Note\"\n");
        let files: [(&str, u32, &[u8]); 3] =
            [("From.Note", TEXT, b"new"), ("To.Note", TEXT, b"old"), ("From.Opener", BASIC, program.as_bytes())];
        let mut desk = desk(&files);
        desk.double_click(Key::SELECT, "Opener");
        desk.set_key(Key::LEFT_SHIFT, true);
        desk.drag(Key::SELECT, desk.find_all("Note")[0], desk.inside(TO));
        desk.set_key(Key::LEFT_SHIFT, false);
        desk.click(Key::SELECT, "Yes to all");
        desk.click(Key::SELECT, "Skip");
        assert_eq!([desk.file("From.Note").unwrap(), desk.file("To.Note").unwrap()], [b"new", b"old"]);
        assert_eq!(desk.names("To"), ["Note", "Other"]);
    }
}
