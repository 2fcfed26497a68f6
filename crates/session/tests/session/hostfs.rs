//! Host folders as a guest uses them. Each check is made on the built-in system, and on Acorn's where there is a corpus.

use super::acorn::{booted, on_acorn};
use super::*;

/// Starts a machine, and leaves it at a `*` prompt.
type System = fn(Options) -> Session;

macro_rules! on_both_systems {
    ($($check:ident),* $(,)?) => {
        mod builtin {
            $(#[test] fn $check() { super::$check(super::at_prompt) })*
        }
        mod acorn {
            $(#[test] #[ignore = "needs the corpus"] fn $check() { super::$check(super::booted) })*
        }
    };
}

on_both_systems!(
    a_move_keeps_every_file,
    a_move_between_two_views_of_a_folder_keeps_the_file,
    a_wipe_works_and_spares_what_is_unseen,
    read_only_covers_a_shared_folder,
    a_configured_machine_boots_from_hostfs,
    free_space_is_shown,
    a_half_saved_file_costs_nothing_and_a_state_finishes_it,
    a_large_copy_replaces_a_file_in_one_step,
    going_back_over_a_save_repeats_nothing_and_costs_nothing,
    an_inf_follows_its_file,
);

fn sharing(bench: &Bench) -> Options {
    fs::create_dir_all(bench.path("Work")).unwrap();
    let mut options = idle(&[]);
    options.hostfs.push(bench.path("Work"));
    options
}

fn stars(session: &mut Session, commands: &[&str]) {
    for command in commands {
        star(session, command);
        run(session, "run 1s");
    }
}

fn names_in(bench: &Bench, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(bench.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

fn text(bench: &Bench, name: &str) -> String {
    String::from_utf8_lossy(&fs::read(bench.path(name)).unwrap_or_else(|_| panic!("there is no {name}"))).into_owned()
}

fn a_move_keeps_every_file(system: System) {
    let bench = Bench::new();
    let (long_a, long_b) = ("x".repeat(240) + "a", "x".repeat(240) + "b");
    let odd = if cfg!(windows) { "a^b$" } else { "a<b>" };
    let names = ["Prog", "Prog,ff8", odd, "picture.png", &long_a, &long_b, "Привет.txt", "Прощай.txt"];
    for name in names {
        bench.file(&format!("Work/src/{name}"), name);
    }
    let mut session = system(sharing(&bench));
    stars(&mut session, &["HostFS", "CDir dst", "Copy src.* dst.* ~C~VDF"]);
    assert_eq!(names_in(&bench, "Work/src"), [""; 0]);
    let mut moved: Vec<_> =
        names_in(&bench, "Work/dst").iter().map(|it| text(&bench, &format!("Work/dst/{it}"))).collect();
    moved.sort();
    assert_eq!(moved, names);
    for name in &names[1..] {
        assert_eq!(text(&bench, &format!("Work/dst/{name}")), *name);
    }
}

fn a_move_between_two_views_of_a_folder_keeps_the_file(system: System) {
    for (second, to) in [("Work/Game", "Game.$"), ("Work", "Work2.$.Game")] {
        let bench = Bench::new();
        let files = [("Empty", ""), ("Text", "precious"), ("Typed,ffb", "too")];
        for (name, text) in files {
            bench.file(&format!("Work/Game/{name}"), text);
        }
        bench.file("Work/Moved", "moved");
        let mut options = sharing(&bench);
        options.hostfs.push(bench.path(second));
        let mut session = system(options);
        for name in ["Empty", "Text", "Typed", "*", "^.Moved"] {
            let leaf = name.trim_start_matches("^.");
            stars(&mut session, &[&format!("Copy HostFS::Work.$.Game.{name} HostFS::{to}.{leaf} ~CFD~V")]);
        }
        assert_eq!(names_in(&bench, "Work"), ["Game"]);
        assert_eq!(names_in(&bench, "Work/Game"), ["Empty", "Moved", "Text", "Typed,ffb"]);
        assert_eq!(files.map(|(name, _)| text(&bench, &format!("Work/Game/{name}"))), files.map(|(_, text)| text));
    }
}

fn a_wipe_works_and_spares_what_is_unseen(system: System) {
    let bench = Bench::new();
    for name in ["Mac/File", "Mac/.DS_Store", "Films/File"] {
        bench.file(&format!("Work/{name}"), "x");
    }
    fs::File::create(bench.path("Work/Films/Long")).unwrap().set_len(1 << 31).unwrap();
    let mut session = system(sharing(&bench));
    stars(&mut session, &["HostFS", "Wipe * ~C~VR", "EnumDir $ Left"]);
    assert_eq!(names_in(&bench, "Work/Films"), [".syracuse-deleted", "Long"]);
    let names = names_in(&bench, "Work");
    assert!(names.len() == 2 && names[1].starts_with("Left"), "{names:?}");
    assert!(!text(&bench, &format!("Work/{}", names[1])).contains("Films"));
}

fn read_only_covers_a_shared_folder(system: System) {
    let bench = Bench::new();
    bench.file("Work/Doc", "mine");
    let mut options = sharing(&bench);
    options.read_only = true;
    let mut session = system(options);
    stars(
        &mut session,
        &["HostFS", "Delete Doc", "Rename Doc Other", "SetType Doc Data", "Echo x { > Doc }", "CDir New"],
    );
    close(session);
    assert_eq!((names_in(&bench, "Work"), text(&bench, "Work/Doc")), (vec!["Doc".into()], "mine".into()));
}

fn a_configured_machine_boots_from_hostfs(system: System) {
    for boot in ["!Boot,feb", "!Boot/!Run,feb", "!Boot"] {
        let bench = Bench::new();
        bench.file(&format!("Work/{boot}"), "CDir Booted\r");
        let mut options = sharing(&bench);
        options.profile = bench.profile();
        let mut session = system(options.clone());
        stars(&mut session, &["Configure FileSystem HostFS", "Configure Boot"]);
        assert!(!bench.path("Work/Booted").exists());
        close(session);
        system(options);
        assert!(bench.path("Work/Booted").is_dir(), "from {boot}");
    }
}

fn free_space_is_shown(system: System) {
    let bench = Bench::new();
    let mut session = system(sharing(&bench));
    stars(&mut session, &["HostFS", "Free { > Current }", "Free :Work { > Named }"]);
    for name in ["Work/Current,ffd", "Work/Named,ffd"] {
        let said = text(&bench, name);
        assert!(said.contains("Bytes free &20000000 = 536870912") && said.contains("Bytes used"), "{said}");
    }
}

fn a_half_saved_file_costs_nothing_and_a_state_finishes_it(system: System) {
    let bench = Bench::new();
    bench.file("Work/Log,ffd", "the old log");
    bench.file("Work/Long", "a line of text\n".repeat(100));
    let mut session = system(sharing(&bench));
    stars(&mut session, &["HostFS", "Spool Log", "Type Long"]);
    assert_eq!(text(&bench, "Work/Log,ffd"), "the old log");
    session.save_state(&bench.path("state")).unwrap();
    let mut options = session.options().clone();
    close(session);
    assert_eq!(text(&bench, "Work/Log,ffd"), "the old log");
    assert!(text(&bench, "Work/Log~unfinished,ffd").contains("a line of text"));

    options.files.push(bench.path("state"));
    stars(&mut Session::open(options).unwrap(), &["Spool"]);
    let names = names_in(&bench, "Work");
    assert_eq!(names.len(), 2, "{names:?}");
    assert_eq!(text(&bench, &format!("Work/{}", names[0])).matches("a line of text").count(), 100);
}

fn going_back_over_a_save_repeats_nothing_and_costs_nothing(system: System) {
    let bench = Bench::new();
    bench.file("Work/Log,ffd", "the old log");
    bench.file("Work/Long", "a line of text\n".repeat(100));
    let mut session = system(sharing(&bench));
    stars(&mut session, &["HostFS"]);
    let (before, start) = (session.machine().instructions(), session.machine().now());
    stars(&mut session, &["Spool Log", "Type Long"]);
    let (end, half) = (session.machine().now(), text(&bench, "Work/Log~unfinished,ffd"));
    let back = format!("back {}", session.machine().instructions() - before);

    // Running through the same past again tells the host nothing.
    run(&mut session, &back);
    assert!(session.machine().now() <= start + Time::from_millis(100));
    while session.machine().now() < end {
        run(&mut session, "run 500ms");
    }
    assert_eq!(names_in(&bench, "Work"), ["Log,ffd", "Log~unfinished,ffd", "Long"]);
    assert_eq!(text(&bench, "Work/Log~unfinished,ffd"), half);

    // In another future, the save never started.
    let back = format!("back {}", session.machine().instructions() - before);
    run(&mut session, &back);
    stars(&mut session, &["Copy Log Seen ~C~V", "Spool Log", "Echo second try"]);
    assert_eq!([text(&bench, "Work/Seen,ffd"), text(&bench, "Work/Log,ffd")], ["the old log"; 2]);
    stars(&mut session, &["Spool"]);
    let saved = names_in(&bench, "Work").into_iter().find(|name| name == "Log" || name == "Log,ffd").unwrap();
    assert!(text(&bench, &format!("Work/{saved}")).contains("second try"));
    assert_eq!(text(&bench, "Work/Log~unfinished2,ffd"), half);
}

fn a_large_copy_replaces_a_file_in_one_step(system: System) {
    let bench = Bench::new();
    let new = "new ".repeat(600_000);
    bench.file("Work/New", &new);
    bench.file("Work/Old", "old");
    let mut session = system(sharing(&bench));
    star(&mut session, "HostFS");
    run(&mut session, "type Copy New Old ~C~VF");
    run(&mut session, "key Return down");
    for _ in 0..400 {
        run(&mut session, "run 5ms");
        let held = text(&bench, "Work/Old");
        assert!(held == "old" || held == new, "it holds {} bytes", held.len());
    }
    assert!(text(&bench, "Work/Old") == new);
    assert_eq!(names_in(&bench, "Work"), ["New", "Old"]);
}

fn an_inf_follows_its_file(system: System) {
    let bench = Bench::new();
    bench.file("Work/$.MENU", "abc");
    bench.file("Work/$.MENU.inf", "$.MENU 008000 008004 000003 L OPT4=2\r\n");
    let mut session = system(sharing(&bench));
    stars(&mut session, &["HostFS", "Delete Menu", "Access Menu WR/r", "Rename Menu Start"]);
    assert_eq!(names_in(&bench, "Work"), ["Start", "Start.inf"]);
    assert_eq!(text(&bench, "Work/Start.inf"), "$.Start 00008000 00008004 00000003 13 OPT4=2\n");
}

#[test]
#[ignore = "needs the corpus"]
fn a_filer_window_follows_the_host_and_a_recording_has_it_all() {
    let bench = Bench::new();
    let picture = |session: &mut Session, after: &str| {
        run(session, &format!("run {after}"));
        let file = bench.path("screen.png");
        run(session, &format!("screenshot \"{}\"", file.display()));
        fs::read(file).unwrap()
    };
    bench.file("Work/Dir/First", "");
    let mut session = booted(sharing(&bench));
    stars(&mut session, &["Filer_OpenDir HostFS::Work.$.Dir", ""]);
    session.record_input(&bench.path("recording")).unwrap();
    let one_file = picture(&mut session, "2s");
    assert!(picture(&mut session, "2s") == one_file);
    bench.file("Work/Dir/Second,ffb", "");
    let two_files = picture(&mut session, "2s");
    assert!(two_files != one_file);
    session.save_state(&bench.path("state")).unwrap();
    close(session);

    fs::remove_file(bench.path("Work/Dir/Second,ffb")).unwrap();
    let mut played = Session::open(on_acorn(idle(&[&bench.path("recording")]))).unwrap();
    run(&mut played, "replay");
    assert!(picture(&mut played, "0ms") == two_files);
    let mut options = on_acorn(sharing(&bench));
    options.files.push(bench.path("state"));
    assert!(picture(&mut Session::open(options).unwrap(), "2s") == one_file);
}
