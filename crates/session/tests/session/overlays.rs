//! Changes that cannot go into their file are kept for that file, and no other.

use std::time::{Duration, SystemTime};

use super::*;

/// Each kind of file that has an overlay, and the path of its root.
fn originals(bench: &Bench) -> [(PathBuf, &'static str); 4] {
    let blank = Floppy::from_image(&fs::read(bench.disc("blank.adf", Format::E)).unwrap()).unwrap();
    let protected = bench.disc("disc.1.hdf", HARD_DISC);
    set_read_only(&protected, true);
    [
        (bench.file("disc.1.hfe", syracuse_media::to_hfe(&blank)), "ADFS::0.$"),
        (bench.file("disc.1.zip", include_bytes!("../fixtures/files.zip")), "HostFS::disc.$"),
        (bench.file("disc.1.gz", include_bytes!("../fixtures/hard.hdf.gz")), "ADFS::4.$"),
        (protected, "ADFS::4.$"),
    ]
}

fn sibling(path: &Path, number: u32) -> PathBuf {
    path.with_file_name(format!("disc.{number}")).with_added_extension(path.extension().unwrap())
}

pub(crate) fn keeping(bench: &Bench, file: &Path) -> Options {
    let mut options = idle(&[file]);
    options.overlays = Some(bench.path("overlays"));
    options
}

fn save(bench: &Bench, file: &Path, root: &str, length: usize) -> Vec<Message> {
    let mut session = at_prompt(keeping(bench, file));
    star(&mut session, &format!("Create {root}.Saved {length:X}"));
    close(session)
}

pub(crate) fn saved(bench: &Bench, file: &Path, root: &str) -> Option<usize> {
    fetched(bench, keeping(bench, file), &format!("{root}.Saved")).map(|bytes| bytes.len())
}

fn overlays(bench: &Bench) -> Vec<PathBuf> {
    fs::read_dir(bench.path("overlays")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn two_equal_files_are_two_discs() {
    let bench = Bench::new();
    for (first, root) in originals(&bench) {
        let (second, third) = (sibling(&first, 2), sibling(&first, 3));
        fs::copy(&first, &second).unwrap();
        assert_eq!(save(&bench, &first, root, 256), []);
        assert_eq!(saved(&bench, &second, root), None);
        assert_eq!(save(&bench, &second, root, 16), []);
        assert_eq!([saved(&bench, &first, root), saved(&bench, &second, root)], [Some(256), Some(16)]);

        for (from, to) in [(&first, &third), (&second, &first), (&third, &second)] {
            fs::rename(from, to).unwrap();
        }
        assert_eq!([saved(&bench, &first, root), saved(&bench, &second, root)], [Some(16), Some(256)]);
    }
}

#[test]
fn changes_follow_their_file() {
    let bench = Bench::new();
    for (file, root) in originals(&bench) {
        save(&bench, &file, root, 256);
        set_date(&file, SystemTime::now() - Duration::from_secs(600));
        assert_eq!(saved(&bench, &file, root), Some(256), "{file:?} touched");

        let moved = bench.path("elsewhere").join(file.file_name().unwrap());
        fs::create_dir_all(bench.path("elsewhere")).unwrap();
        fs::rename(&file, &moved).unwrap();
        fs::copy(&moved, &file).unwrap();
        assert_eq!(saved(&bench, &moved, root), Some(256), "{file:?} moved");
        assert_eq!(saved(&bench, &file, root), None, "a copy in the place of {file:?}");

        // As a move to another volume does it.
        let far = sibling(&file, 4);
        fs::write(&far, fs::read(&moved).unwrap()).unwrap();
        set_read_only(&moved, false);
        fs::remove_file(&moved).unwrap();
        assert_eq!(saved(&bench, &far, root), Some(256), "{file:?} copied and deleted");

        let backup = fs::read(&far).unwrap();
        fs::remove_file(&far).unwrap();
        fs::write(&far, backup).unwrap();
        set_read_only(&far, true);
        assert_eq!(saved(&bench, &far, root), Some(256), "{file:?} put back from a backup");
        set_read_only(&far, false);
        assert_eq!(saved(&bench, &far, root), Some(256), "{file:?} made writable");
    }
    assert_eq!(catalogue(&bench.path("disc.4.hdf")), ["Saved"]);
}

#[test]
fn changes_made_under_read_only_never_reach_the_image() {
    let bench = Bench::new();
    let disc = bench.disc("disc.hdf", HARD_DISC);
    let mut trial = keeping(&bench, &disc);
    trial.read_only = true;
    let mut session = at_prompt(trial.clone());
    star(&mut session, "Create ADFS::4.$.Tried 100");
    assert_eq!(close(session), []);
    set_date(&disc, SystemTime::now() - Duration::from_secs(600));
    assert_eq!(fetched(&bench, trial.clone(), "ADFS::4.$.Tried").map(|bytes| bytes.len()), Some(0x100));

    assert!(says(&save(&bench, &disc, "ADFS::4.$", 16), "while it was not to be written are not in use"));
    assert_eq!(catalogue(&disc), ["Saved"]);
    assert!(says(&close(at_prompt(trial)), "an earlier version of it are not in use"));
    assert_eq!(catalogue(&overlays(&bench)[0]), ["Tried"]);
}

#[test]
fn the_changes_to_a_file_that_has_been_rebuilt_are_reported() {
    let bench = Bench::new();
    let [(file, root), ..] = originals(&bench);
    save(&bench, &file, root, 256);
    let other = Floppy::from_image(&fs::read(bench.disc("other.adf", Format::D)).unwrap()).unwrap();
    fs::write(&file, syracuse_media::to_hfe(&other)).unwrap();
    assert!(says(&close(at_prompt(keeping(&bench, &file))), "an earlier version of it are not in use"));
    assert_eq!(catalogue(&overlays(&bench)[0]), ["Saved"]);
}

#[test]
fn a_changed_byte_anywhere_in_an_overlay_is_noticed() {
    let bench = Bench::new();
    let [_, (file, root), ..] = originals(&bench);
    save(&bench, &file, root, 16);
    let path = overlays(&bench).remove(0);
    let whole = fs::read(&path).unwrap();
    for index in (0..whole.len()).step_by(13) {
        let mut bytes = whole.clone();
        bytes[index] ^= 0x10;
        fs::write(&path, &bytes).unwrap();
        let messages = close(Session::open(keeping(&bench, &file)).unwrap());
        assert!(says(&messages, "saved changes are not in use"), "byte {index}");
        let aside = path.with_added_extension("damaged");
        assert!(fs::read(&aside).unwrap() == bytes);
        fs::remove_file(aside).unwrap();
    }
}

#[test]
fn an_archive_takes_only_so_many_changes() {
    let bench = Bench::new();
    let [_, (file, root), ..] = originals(&bench);
    let mut session = at_prompt(keeping(&bench, &file));
    for command in ["Create {}.A 3FFFFB0", "CDir {}.B", "Delete {}.A", "Create {}.Saved 10"] {
        star(&mut session, &command.replace("{}", root));
    }
    assert!(says(&close(session), "no more than 64 MB"));
    assert_eq!(saved(&bench, &file, root), Some(16));
    assert!(!files_in(&overlays(&bench)[0]).contains_key("A"));
}

#[test]
fn an_older_machine_sees_its_own_archive_and_costs_the_newer_nothing() {
    let bench = Bench::new();
    let [_, (file, root), ..] = originals(&bench);
    let state = bench.path("state");
    let mut session = at_prompt(keeping(&bench, &file));
    star(&mut session, &format!("Create {root}.Saved 10"));
    session.save_state(&state).unwrap();
    star(&mut session, &format!("Create {root}.Saved 20"));
    star(&mut session, &format!("Create {root}.Newer 30"));
    close(session);

    let mut older = keeping(&bench, &file);
    older.files.push(state);
    let mut session = at_prompt(older);
    star(&mut session, &format!("Copy {root}.Saved {root}.Seen ~C~V"));
    assert!(says(&close(session), "disc.1.zip (replaced).overlay"));
    let length = |name| fetched(&bench, keeping(&bench, &file), &format!("{root}.{name}")).map(|bytes| bytes.len());
    assert_eq!(["Seen", "Newer", "Saved"].map(length), [Some(0x10), None, Some(0x10)]);
    let replaced = files_in(&bench.path("overlays/disc.1.zip (replaced).overlay"));
    assert_eq!(replaced["Newer"].len(), 0x30);
    assert_eq!(replaced["Saved"].len(), 0x20);
}

#[test]
fn a_file_that_takes_a_moved_ones_place_never_costs_it_its_changes() {
    let bench = Bench::new();
    for (file, root) in originals(&bench) {
        save(&bench, &file, root, 256);
        let moved = bench.file("elsewhere/unused", "").with_file_name(file.file_name().unwrap());
        fs::rename(&file, &moved).unwrap();
        fs::copy(&moved, &file).unwrap();
        assert!(says(&save(&bench, &file, root, 16), "starts with the saved changes of an equal file"));
        assert_eq!([saved(&bench, &moved, root), saved(&bench, &file, root)], [Some(256), Some(16)], "{file:?}");
    }
}

#[test]
fn a_second_instance_saves_at_once_in_a_file_of_its_own() {
    for index in 0..4 {
        let bench = Bench::new();
        let (file, root) = originals(&bench).into_iter().nth(index).unwrap();
        let [mut first, mut second] = [(); 2].map(|()| at_prompt(keeping(&bench, &file)));
        for (session, length) in [(&mut first, 10), (&mut second, 20)] {
            star(session, &format!("Create {root}.Saved {length}"));
            session.flush().unwrap();
        }
        let own = bench.path("overlays").join(format!("{} (restored).overlay", file.file_name().unwrap().display()));
        assert_eq!(files_in(&own)["Saved"].len(), 0x20, "{file:?}");
        assert!(says(&close(second), "another Syracuse"));
        close(first);
        assert_eq!(saved(&bench, &file, root), Some(0x10));
    }
}
