//! A file that is being replaced is whole on the host at every moment.

use syracuse_machine::FileEvent;

use super::*;

/// What OPENOUT and a first buffer do.
fn start_replacing(folder: &mut HostFolder, name: &str, start: &str) {
    folder.notify(FileEvent::Replacing { path: &path(name) });
    folder.save(&path(name), OBEY.0, OBEY.1, b"").unwrap();
    folder.write(&path(name), 0, start.as_bytes()).unwrap();
}

#[test]
fn the_old_file_stays_until_the_new_one_is_closed() {
    let (top, mut folder) = folder(&[("Doc", "the old text")]);
    start_replacing(&mut folder, "Doc", "new");
    assert_eq!(host_text(&top, "Doc"), "the old text");
    assert_eq!((guest_names(&mut folder, ""), text(&mut folder, "Doc")), (vec!["Doc".into()], "new".into()));
    folder.notify(FileEvent::Closed { path: &path("Doc") });
    assert_eq!(host_names(&on_host(&top, "")), ["Doc,feb"]);
    let entry = folder.entry(&path("Doc")).unwrap();
    assert_eq!((entry.load, entry.exec, entry.length), (OBEY.0, OBEY.1, 3));
}

#[test]
fn a_file_that_is_written_over_stays_too() {
    let (top, mut folder) = folder(&[("Doc", "the old text")]);
    folder.notify(FileEvent::WritingOver { path: &path("Doc") });
    folder.write(&path("Doc"), 0, b"THE").unwrap();
    assert_eq!([text(&mut folder, "Doc"), host_text(&top, "Doc")], ["THE old text", "the old text"]);
    folder.set_length(&path("Doc"), 3).unwrap();
    folder.notify(FileEvent::Closed { path: &path("Doc") });
    assert_eq!((host_names(&on_host(&top, "")), host_text(&top, "Doc")), (vec!["Doc".into()], "THE".into()));
}

#[test]
fn after_a_kill_both_are_seen_and_a_state_can_finish_the_save() {
    let (top, mut folder) = folder(&[("Doc", "the old text")]);
    start_replacing(&mut folder, "Doc", "new");
    let mut later = reopened(&top);
    assert_eq!([text(&mut later, "Doc"), text(&mut later, "Doc~unfinished")], ["the old text", "new"]);
    later.notify(FileEvent::StillReplacing { path: &path("Doc") });
    later.write(&path("Doc"), 3, b" text").unwrap();
    later.notify(FileEvent::Closed { path: &path("Doc") });
    assert_eq!((guest_names(&mut later, ""), text(&mut later, "Doc")), (vec!["Doc".into()], "new text".into()));
}

#[test]
fn an_unfinished_file_outlasts_a_reset_and_the_next_save() {
    let (_top, mut folder) = folder(&[("Doc", "old")]);
    start_replacing(&mut folder, "Doc", "first try");
    folder.notify(FileEvent::Reset);
    assert_eq!(text(&mut folder, "Doc"), "old");
    start_replacing(&mut folder, "Doc", "second try");
    folder.notify(FileEvent::Closed { path: &path("Doc") });
    assert_eq!([text(&mut folder, "Doc"), text(&mut folder, "Doc~unfinished2")], ["second try", "first try"]);
}

#[test]
fn a_whole_save_is_not_held_back_by_a_file_that_was_never_closed() {
    let (top, mut folder) = folder(&[("Doc", "old")]);
    start_replacing(&mut folder, "Doc", "rewound");
    save_text(&mut folder, "Doc", "whole");
    assert_eq!((host_names(&on_host(&top, "")), host_text(&top, "Doc")), (vec!["Doc".into()], "whole".into()));
}

#[test]
fn a_copy_that_is_given_up_leaves_the_old_file() {
    let (top, mut folder) = folder(&[("Doc", "old")]);
    let (load, exec) = file_type::INCOMPLETE;
    folder.notify(FileEvent::Replacing { path: &path("Doc") });
    folder.save(&path("Doc"), load, exec, b"").unwrap();
    folder.notify(FileEvent::Closed { path: &path("Doc") });
    folder.remove(&path("Doc")).unwrap();
    assert_eq!((host_names(&on_host(&top, "")), host_text(&top, "Doc")), (vec!["Doc".into()], "old".into()));
}

#[test]
fn going_back_to_before_a_save_shows_the_old_file() {
    let (_top, mut folder) = folder(&[("Doc", "old")]);
    start_replacing(&mut folder, "Doc", "half");
    folder.leave_drafts();
    assert_eq!([text(&mut folder, "Doc"), text(&mut folder, "Doc~unfinished")], ["old", "half"]);
    folder.notify(FileEvent::Reset);
    let [message] = &folder.messages[..] else { panic!("{:?}", folder.messages) };
    assert!(message.text().contains("Doc~unfinished"), "{message:?}");
}

#[test]
fn going_back_within_a_save_lets_it_finish_with_no_warning() {
    let (top, mut folder) = folder(&[("Doc", "old")]);
    start_replacing(&mut folder, "Doc", "half");
    folder.leave_drafts();
    folder.notify(FileEvent::StillReplacing { path: &path("Doc") });
    folder.write(&path("Doc"), 0, b"whole").unwrap();
    assert_eq!(host_text(&top, "Doc"), "old");
    folder.notify(FileEvent::Closed { path: &path("Doc") });
    folder.notify(FileEvent::Reset);
    assert_eq!((guest_names(&mut folder, ""), text(&mut folder, "Doc")), (vec!["Doc".into()], "whole".into()));
    assert_eq!(folder.messages, []);
}

#[test]
fn a_new_file_does_not_take_up_an_earlier_draft() {
    let (_top, mut folder) = folder(&[("Doc~unfinished,feb", "the first try")]);
    start_replacing(&mut folder, "Doc", "new");
    folder.notify(FileEvent::StillReplacing { path: &path("Doc") });
    folder.notify(FileEvent::Closed { path: &path("Doc") });
    assert_eq!([text(&mut folder, "Doc"), text(&mut folder, "Doc~unfinished")], ["new", "the first try"]);
}
