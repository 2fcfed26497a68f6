//! Every file has a name of its own, and keeps it.

use std::collections::BTreeMap;

use super::super::host_side::naming::LONGEST_NAME;
use super::*;

/// Each file's RISC OS name, by its contents.
fn catalogue(folder: &mut HostFolder) -> BTreeMap<String, String> {
    guest_names(folder, "").into_iter().map(|name| (text(folder, &name), name)).collect()
}

/// Files that each hold their own host name.
fn labelled(names: &[&str]) -> (TempDir, HostFolder) {
    folder(&names.iter().map(|name| (*name, *name)).collect::<Vec<_>>())
}

#[test]
fn a_foreign_name_is_spelled_in_latin_letters_whatever_is_beside_it() {
    let (_top, mut alone) = labelled(&["Привет.txt"]);
    assert_eq!(guest_names(&mut alone, ""), ["Privet~7KXZ/txt"]);
    let (_top, mut together) = labelled(&["Привет.txt", "Прощай.txt", "Privet.txt", "日本語"]);
    assert_eq!(guest_names(&mut together, ""), ["Privet/txt", "Privet~7KXZ/txt", "Proshchay~QT2Z/txt", "RiBenYu~QHAD"]);
}

#[cfg(target_os = "linux")]
#[test]
fn awkward_names_are_all_shown_and_all_different() {
    use std::os::unix::ffi::OsStrExt;
    let long = "x".repeat(254);
    let (long_a, long_b) = (format!("{long}a"), format!("{long}b"));
    let names = [
        "readme",
        "README",
        "ReadMe,fff",
        "ReadMe,ffd",
        "ReadMe,8000-8000",
        "a b",
        "a\u{A0}b",
        "a#",
        "a?",
        "a:b",
        "a*b",
        "a_b",
        "caf\u{e9}",
        "cafe\u{301}",
        "%41",
        "A",
        "x<y>",
        "x",
        "\n",
        "\u{1F600}",
        &long_a,
        &long_b,
    ];
    let (top, mut folder) = labelled(&names);
    fs::write(on_host(&top, "").join(std::ffi::OsStr::from_bytes(b"caf\xE9")), "not UTF-8").unwrap();
    let shown = catalogue(&mut folder);
    assert_eq!(shown.len(), names.len() + 1);
    for name in shown.values() {
        let is_usable = syracuse_media::names::is_valid(name) && name.chars().count() <= LONGEST_NAME;
        assert!(is_usable && !name.contains('<'), "{name}");
    }
    assert_eq!(catalogue(&mut reopened(&top)), shown);
    assert_eq!(folder.unshown(), []);

    for (contents, name) in &shown {
        assert_eq!(text(&mut folder, name), *contents);
        set_type(&mut folder, name, 0x123);
    }
    assert_eq!(catalogue(&mut folder), shown);
    assert_eq!(catalogue(&mut reopened(&top)), shown);
}

#[test]
fn a_long_name_is_shown_short_and_answers_to_both() {
    let (top, mut folder) = folder(&[]);
    let long = "Long".repeat(20);
    save_text(&mut folder, &format!("{long}/txt"), "first");
    let [short] = &guest_names(&mut folder, "")[..] else { panic!() };
    assert!(short.len() == LONGEST_NAME && short.starts_with("LongLong") && short.ends_with("/txt"), "{short}");
    save_text(&mut folder, short, "second");
    assert_eq!(text(&mut folder, &format!("{long}/txt").to_uppercase()), "second");
    assert_eq!(host_names(&on_host(&top, "")), [format!("{long}.txt")]);
    let mut for_an_archive = HostFolder::open(&on_host(&top, ""), "Test").unwrap();
    assert_eq!(guest_names(&mut for_an_archive, ""), [format!("{long}/txt")]);
}

#[test]
fn a_name_stays_with_its_file_as_neighbours_come_and_go() {
    let (top, mut folder) = labelled(&["Prog"]);
    assert_eq!(guest_names(&mut folder, ""), ["Prog"]);
    fs::write(on_host(&top, "Prog,ff8"), "Prog,ff8").unwrap();
    let both = catalogue(&mut folder);
    assert_eq!(both["Prog"], "Prog");
    folder.remove(&path("Prog")).unwrap();
    assert_eq!(guest_names(&mut folder, ""), [both["Prog,ff8"].as_str()]);
    assert_eq!(folder.entry(&path("Prog")), Err(VolumeError::NotFound));
}

#[test]
fn of_two_that_start_together_the_one_with_a_suffix_has_the_plain_name() {
    let (_top, mut folder) = labelled(&["Prog", "Prog,ff8"]);
    assert_eq!(text(&mut folder, "Prog"), "Prog,ff8");
}

#[test]
fn copies_and_moves_keep_their_host_names() {
    let names = ["Prog", "Prog,fff", "Привет.txt"];
    let (top, mut folder) = labelled(&names);
    let shown = catalogue(&mut folder);
    for directory in ["Copied", "Moved"] {
        folder.create_directory(&path(directory)).unwrap();
    }
    let mut in_order: Vec<_> = shown.iter().collect();
    in_order.sort_by_key(|(_, name)| *name);
    for (contents, name) in in_order {
        save_text(&mut folder, &format!("Copied.{name}"), contents);
        folder.rename(&path(name), &path(&format!("Moved.{name}"))).unwrap();
    }
    assert_eq!(host_names(&on_host(&top, "Moved")), names);
    assert_eq!(host_text(&top, "Copied/Привет.txt"), "Привет.txt");
    let mut later = reopened(&top);
    assert_eq!(guest_names(&mut later, "Copied"), guest_names(&mut later, "Moved"));
}

#[test]
fn a_copy_keeps_a_suffix_that_it_could_do_without() {
    let (top, mut folder) = folder(&[("a.png,b60", ""), ("b.png", ""), ("Copies/Other", "")]);
    for name in guest_names(&mut folder, "").iter().filter(|name| name.ends_with("png")) {
        let copy = format!("Copies.{name}");
        folder.save(&path(&copy), file_type::INCOMPLETE.0, file_type::INCOMPLETE.1, b"").unwrap();
        set_type(&mut folder, &copy, 0xB60);
    }
    assert_eq!(host_names(&on_host(&top, "Copies")), ["Other", "a.png,b60", "b.png"]);
}

#[test]
fn names_within_a_directory_outlast_its_renaming() {
    let (top, mut folder) = folder(&[("Old/Prog", "first")]);
    assert_eq!(text(&mut folder, "Old.Prog"), "first");
    fs::write(on_host(&top, "Old/Prog,ff8"), "second").unwrap();
    folder.rename(&path("Old"), &path("New")).unwrap();
    assert_eq!(text(&mut folder, "New.Prog"), "first");
}

/// The guest and the host both change a large directory, and a plain map says what it must hold.
#[test]
fn random_changes_agree_with_a_model() {
    let (top, mut folder) = folder(&[]);
    let mut random = fastrand::Rng::with_seed(13);
    let mut below = |limit: usize| random.usize(..limit);
    let mut model: BTreeMap<String, String> = BTreeMap::new();
    for step in 0..600 {
        let contents = format!("step {step}");
        let name = format!("{}{}", ["f", "F", "g/png"][below(3)], below(20));
        let some = model.keys().nth(below(model.len().max(1))).cloned();
        match (below(6), some) {
            (0, Some(old)) => {
                folder.remove(&path(&old)).unwrap();
                model.remove(&old);
            }
            (1, Some(old)) => set_type(&mut folder, &old, [0xFFF, 0xFFD, 0xB60][below(3)]),
            (2, Some(old)) if !model.contains_key(&fold(&name)) => {
                folder.rename(&path(&old), &path(&name)).unwrap();
                let moved = model.remove(&old).unwrap();
                model.insert(fold(&name), moved);
            }
            (3, _) => {
                let host_name = format!("f{}{}", below(20), ["", ",ffd", ",fff"][below(3)]);
                if !on_host(&top, &host_name).exists() {
                    fs::write(on_host(&top, &host_name), &contents).unwrap();
                    let given = fold(&catalogue(&mut folder)[&contents]);
                    assert_eq!(model.insert(given, contents), None);
                }
            }
            _ => {
                save_text(&mut folder, &name, &contents);
                model.insert(fold(&name), contents);
            }
        }
        if step % 20 == 0 {
            let shown = catalogue(&mut folder).into_iter().map(|(contents, name)| (fold(&name), contents));
            assert_eq!(shown.collect::<BTreeMap<_, _>>(), model, "at step {step}");
            assert_eq!(host_names(&on_host(&top, "")).len(), model.len());
        }
    }
}
