//! `.inf` files.

use super::*;

#[test]
fn a_file_or_directory_has_the_name_and_access_in_its_inf() {
    let files = [
        ("$.MENU", "abc"),
        ("$.MENU.inf", "$.MENU FF1900 FF8023 000003 19\r\n"),
        ("B.MENU", "b"),
        ("B.MENU.INF", "B.MENU 1900 1900"),
        ("lib/x", ""),
        ("lib.inf", "Library 00000000 00000000 00000000 09"),
    ];
    let (_top, mut folder) = folder(&files);
    assert_eq!(guest_names(&mut folder, ""), ["B/MENU", "Library", "MENU"]);
    let menu = folder.entry(&path("Menu")).unwrap();
    assert_eq!((menu.load, menu.exec, menu.length, menu.attributes), (0xFFFF_1900, 0xFFFF_8023, 3, 0x19));
    assert_eq!(folder.remove(&path("Menu")), Err(VolumeError::Locked));
    assert_eq!(folder.entry(&path("Library")).unwrap().attributes, 0x09);
    assert_eq!(guest_names(&mut folder, "Library"), ["x"]);
}

#[test]
fn changes_go_into_the_inf_and_its_other_fields_stay() {
    let (top, mut folder) =
        folder(&[("Game", "abc"), ("Game.inf", "$.Game 8000 8004 3 03 1234 5678 CRC=9DD6 OPT4=2\n")]);
    folder.set_info(&path("Game"), 0x9000, 0x9004, 0x33).unwrap();
    assert_eq!(host_text(&top, "Game.inf"), "$.Game 00009000 00009004 00000003 33 1234 5678 CRC=9DD6 OPT4=2\n");
    folder.write(&path("Game"), 2, b"xyz").unwrap();
    assert!(!host_text(&top, "Game.inf").contains("CRC"));
    folder.notify(syracuse_machine::FileEvent::Closed { path: &path("Game") });
    folder.rename(&path("Game"), &path("Caf\u{e9}")).unwrap();
    assert_eq!(host_names(&on_host(&top, "")), ["Caf\u{e9}", "Caf\u{e9}.inf"]);
    assert_eq!(host_text(&top, "Caf\u{e9}.inf"), "\"$.Caf%E9\" 00009000 00009004 00000005 33 1234 5678 OPT4=2\n");
    folder.save(&path("Caf\u{e9}"), 1, 2, b"z").unwrap();
    assert_eq!(host_text(&top, "Caf\u{e9}.inf"), "\"$.Caf%E9\" 00000001 00000002 00000001 33 1234 5678 OPT4=2\n");
}

#[test]
fn a_text_file_that_ends_in_inf_is_left_alone() {
    let (top, mut folder) =
        folder(&[("setup", "x"), ("setup.inf", "[Version]\r\nSignature=x"), ("a", ""), ("a.inf", "Add a face")]);
    assert_eq!(guest_names(&mut folder, ""), ["a", "a/inf", "setup", "setup/inf"]);
    folder.rename(&path("setup"), &path("other")).unwrap();
    folder.remove(&path("a")).unwrap();
    assert_eq!(host_names(&on_host(&top, "")), ["a.inf", "other", "setup.inf"]);
}

#[test]
fn a_stray_inf_is_not_taken_over() {
    let (top, mut folder) = folder(&[("Game.inf", "Game 8000 8004"), ("Old", "x"), ("Old.inf", "Old 1900 1900")]);
    save_text(&mut folder, "Game", "text");
    assert_eq!(reopened(&top).entry(&path("Game")).unwrap().file_type(), Some(file_type::TEXT));
    folder.remove(&path("Game")).unwrap();
    folder.rename(&path("Old"), &path("Game")).unwrap();
    assert_eq!(host_text(&top, "Game.inf"), "Game 8000 8004");
    assert_eq!(reopened(&top).entry(&path("Game")).unwrap().load, 0x1900);

    save_text(&mut folder, "Notes", "");
    save_text(&mut folder, "Notes/inf", "Notes 8000 8004");
    assert_eq!(guest_names(&mut reopened(&top), ""), ["Game", "Game/inf", "Notes", "Notes/inf"]);
}

#[test]
fn an_inf_describes_one_file() {
    let (top, mut folder) = folder(&[("Game", "1"), ("Game,ffd", "2"), ("Game.inf", "Game 8000 8004")]);
    assert_eq!(text(&mut folder, "Game"), "2");
    folder.remove(&path("Game")).unwrap();
    assert_eq!(host_names(&on_host(&top, "")), ["Game", "Game.inf"]);
}

#[test]
fn a_file_in_the_root_has_a_name_before_one_in_a_dfs_directory() {
    let files = [("Menu", "b"), ("Menu.inf", "B.Menu 1900 1900"), ("Menu1", "root"), ("Menu1.inf", "$.Menu 1900 1900")];
    let (_top, mut folder) = folder(&files);
    assert_eq!((guest_names(&mut folder, "").len(), text(&mut folder, "Menu")), (2, "root".into()));
}

#[test]
fn a_lone_directory_that_is_described_as_the_root_is_the_root() {
    let (top, mut folder) = folder(&[("$/Game", "abc"), ("$.inf", "$ 00000000 00000000 00000000 09 OPT4=2")]);
    save_text(&mut folder, "New", "");
    assert_eq!(guest_names(&mut folder, ""), ["Game", "New"]);
    assert_eq!(host_names(&on_host(&top, "$")), ["Game", "New"]);
}

#[test]
fn access_gets_a_new_inf_only_among_others() {
    let (top, mut folder) = folder(&[("Kept/Old", ""), ("Kept/Old.inf", "Old 1900 1900"), ("Plain/Old", "")]);
    folder.create_directory(&path("Kept.Dir")).unwrap();
    for (name, attributes) in [("Kept.Dir.New", 0x0B), ("Kept.Usual", USUAL_ATTRIBUTES), ("Plain.New", 0x33)] {
        save_text(&mut folder, name, "abc");
        folder.set_info(&path(name), 0x8000, 0x8004, attributes).unwrap();
    }
    assert_eq!(host_text(&top, "Kept/Dir/New,8000-8004.inf"), "New 00008000 00008004 00000003 0B\n");
    assert_eq!(reopened(&top).entry(&path("Kept.Dir.New")).unwrap().attributes, 0x0B);
    assert_eq!(host_names(&on_host(&top, "Kept")), ["Dir", "Old", "Old.inf", "Usual,8000-8004"]);
    assert_eq!(host_names(&on_host(&top, "Plain")), ["New,8000-8004", "Old"]);

    // The suffix must not go on saying what is no longer so.
    set_type(&mut folder, "Kept.Dir.New", 0xFFB);
    assert_eq!(host_names(&on_host(&top, "Kept/Dir")), ["New", "New.inf"]);
    assert_eq!(reopened(&top).entry(&path("Kept.Dir.New")).unwrap().file_type(), Some(0xFFB));
}
