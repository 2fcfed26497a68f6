//! What the guest cannot see is neither harmed nor in the way.

use super::*;

fn make_huge(top: &TempDir, name: &str) {
    fs::File::create(on_host(top, name)).unwrap().set_len(1 << 31).unwrap();
}

#[test]
fn a_directory_goes_with_its_housekeeping() {
    let files =
        [("Dir/.DS_Store", "x"), ("Dir/Thumbs.db", "x"), ("Dir/._Gone", "\0\x05\x16\x07"), ("Dir/.syracuse-9", "")];
    let (top, mut folder) = folder(&files);
    folder.remove(&path("Dir")).unwrap();
    assert_eq!(host_names(&on_host(&top, "")), [""; 0]);
}

#[test]
fn a_directory_that_holds_more_goes_for_the_guest_alone() {
    let (top, mut folder) = folder(&[("Outer/Inner/._mine", "my notes"), ("Outer/File", "")]);
    make_huge(&top, "Outer/Film");
    assert_eq!(folder.remove(&path("Outer")), Err(VolumeError::DirectoryNotEmpty));
    for name in ["Outer.Inner", "Outer.File", "Outer"] {
        folder.remove(&path(name)).unwrap();
    }
    assert_eq!(folder.entry(&path("Outer")), Err(VolumeError::NotFound));
    assert_eq!(guest_names(&mut reopened(&top), ""), [""; 0]);
    assert_eq!(host_text(&top, "Outer/Inner/._mine"), "my notes");

    folder.create_directory(&path("Outer")).unwrap();
    assert_eq!(guest_names(&mut folder, "Outer"), [""; 0]);
    assert_eq!(host_names(&on_host(&top, "Outer")), ["Film", "Inner"]);

    fs::write(on_host(&top, "Outer/Inner/New"), "").unwrap();
    assert_eq!(guest_names(&mut folder, "Outer"), ["Inner"]);
    folder.remove(&path("Outer.Inner.New")).unwrap();
    assert_eq!(guest_names(&mut folder, "Outer"), ["Inner"]);
}

#[test]
fn a_name_that_something_unseen_has_can_still_be_used() {
    let (top, mut folder) = folder(&[("Thumbs.db", "theirs"), ("._x", "theirs"), ("Old", "moved")]);
    for name in ["Saved", "Made", "Moved", "Moved,fff"] {
        make_huge(&top, name);
    }
    for name in ["Saved", "Thumbs/db", "/_x"] {
        save_text(&mut folder, name, "ours");
    }
    folder.create_directory(&path("Made")).unwrap();
    folder.rename(&path("Old"), &path("Moved")).unwrap();
    let mut later = reopened(&top);
    assert_eq!(guest_names(&mut later, ""), ["/_x", "Made", "Moved", "Saved", "Thumbs/db"]);
    assert_eq!([text(&mut later, "Saved"), text(&mut later, "Moved")], ["ours", "moved"]);
    assert_eq!([host_text(&top, "Thumbs.db"), host_text(&top, "._x")], ["theirs"; 2]);
    assert_eq!(later.unshown().iter().filter(|(_, reason)| *reason == Unshown::TooLarge).count(), 4);
}

#[cfg(unix)]
#[test]
fn all_that_is_not_shown_is_listed_with_its_reason() {
    let (top, mut folder) = folder(&[("Dir/.DS_Store", ""), ("File", ""), ("File.inf", "File 8000 8000")]);
    make_huge(&top, "Film");
    std::os::unix::fs::symlink("..", on_host(&top, "Dir/Loop")).unwrap();
    std::os::unix::fs::symlink("../secret", on_host(&top, "Out")).unwrap();
    let _socket = std::os::unix::net::UnixListener::bind(on_host(&top, "Socket")).unwrap();
    let expected = [
        ("Dir/.DS_Store", Unshown::Litter),
        ("Dir/Loop", Unshown::Loop),
        ("Film", Unshown::TooLarge),
        ("Out", Unshown::StrayLink),
        ("Socket", Unshown::NotAFile),
    ];
    assert_eq!(folder.unshown(), expected.map(|(name, reason)| (PathBuf::from(name), reason)));
}

#[cfg(unix)]
#[test]
fn a_link_stands_for_its_file_and_a_move_onto_it_loses_nothing() {
    let (top, mut folder) = folder(&[("File", "old")]);
    std::os::unix::fs::symlink("File", on_host(&top, "Link")).unwrap();
    save_text(&mut folder, "Link", "new");
    assert!(folder.remove(&path("File")).is_err());
    assert_eq!(host_text(&top, "File"), "new");
    folder.remove(&path("Link")).unwrap();
    assert_eq!(host_names(&on_host(&top, "")), ["File"]);
}

#[cfg(unix)]
#[test]
fn a_move_that_copies_several_files_onto_themselves_first_loses_none() {
    let (top, mut folder) = folder(&[("Dir/A", "a"), ("Dir/B", "b"), ("Dir/C", "c"), ("Dir/D", "d")]);
    std::os::unix::fs::symlink("Dir", on_host(&top, "Link")).unwrap();
    for (name, text) in [("Link.A", "a"), ("Link.B", "b"), ("Link.C", "another"), ("Dir.D", "d")] {
        save_text(&mut folder, name, text);
    }
    assert_eq!(["Dir.A", "Dir.B", "Dir.C"].map(|name| folder.remove(&path(name)).is_ok()), [false, false, true]);
    folder.rename(&path("Dir"), &path("Renamed")).unwrap();
    folder.remove(&path("Renamed.D")).unwrap();
    assert_eq!(host_names(&on_host(&top, "Renamed")), ["A", "B"]);
}

#[cfg(unix)]
#[test]
fn a_link_that_is_moved_leads_where_it_did() {
    let (top, mut folder) = folder(&[("A/File", "a"), ("B/File", "b"), ("B/Deep/Other", ""), ("C/File", "c")]);
    for (target, link) in [("File", "A/Link"), ("../A/File", "C/Out"), ("./File", "C/In"), ("B", "ToB")] {
        std::os::unix::fs::symlink(target, on_host(&top, link)).unwrap();
    }
    for (from, to) in [("A.Link", "B.Link"), ("C", "ToB.Deep.C"), ("ToB", "A.ToB")] {
        folder.rename(&path(from), &path(to)).unwrap();
    }
    assert!(folder.rename(&path("A.ToB"), &path("B.Deep.Loop")).is_err());
    let mut later = reopened(&top);
    let texts = ["B.Link", "B.Deep.C.Out", "B.Deep.C.In", "A.ToB.File"].map(|name| text(&mut later, name));
    assert_eq!(texts, ["a", "a", "c", "b"]);
    let targets = ["B/Link", "B/Deep/C/In"].map(|link| fs::read_link(on_host(&top, link)).unwrap().into_os_string());
    assert_eq!(targets, ["../A/File", "./File"]);
}
