mod drafts;
mod inf;
mod names;
mod unseen;

use std::fs;
use std::time::Duration;

use syracuse_media::file_type;
use tempfile::TempDir;

use super::*;

const OBEY: (u32, u32) = (0xFFFF_EB44, 0x1234_5678);

fn path(text: &str) -> Vec<String> {
    text.split('.').filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// A folder called `given`, with a `secret` beside it that no guest may touch.
fn folder(files: &[(&str, &str)]) -> (TempDir, HostFolder) {
    let top = tempfile::tempdir().unwrap();
    fs::write(top.path().join("secret"), "secret").unwrap();
    fs::create_dir(top.path().join("given")).unwrap();
    for (name, text) in files {
        let path = top.path().join("given").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let folder = HostFolder::open(&top.path().join("given"), "Test").unwrap().configured(false, 0);
    (top, folder)
}

fn host_names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| text_of(&entry.unwrap().file_name())).collect();
    names.sort();
    names
}

fn guest_names(folder: &mut HostFolder, directory: &str) -> Vec<String> {
    folder.list(&path(directory)).unwrap().into_iter().map(|entry| entry.name).collect()
}

fn text(folder: &mut HostFolder, name: &str) -> String {
    String::from_utf8(folder.read(&path(name), 0, u32::MAX).unwrap()).unwrap()
}

fn on_host(top: &TempDir, name: &str) -> PathBuf {
    top.path().join("given").join(name)
}

fn host_text(top: &TempDir, name: &str) -> String {
    fs::read_to_string(on_host(top, name)).unwrap()
}

/// The same folder, as a later run sees it.
fn reopened(top: &TempDir) -> HostFolder {
    HostFolder::open(&on_host(top, ""), "Test").unwrap().configured(false, 0)
}

fn save_text(folder: &mut HostFolder, name: &str, text: &str) {
    let (load, exec) = file_type::stamp(file_type::TEXT, syracuse_riscos::date::from_unix(1 << 30));
    folder.save(&path(name), load, exec, text.as_bytes()).unwrap();
}

fn set_type(folder: &mut HostFolder, name: &str, number: u16) {
    let (load, exec) = file_type::stamp(number, syracuse_riscos::date::from_unix(1 << 30));
    folder.set_info(&path(name), load, exec, USUAL_ATTRIBUTES).unwrap();
}

#[test]
fn extensions_give_types_and_a_suffix_overrides_them() {
    let (top, mut folder) = folder(&[("a.PNG", ""), ("b.zip", ""), ("c.png,ffd", ""), ("d.unknown", ""), (".png", "")]);
    let types =
        ["a/png", "b/zip", "c/png", "d/unknown", "/png"].map(|name| folder.entry(&path(name)).unwrap().file_type());
    assert_eq!(types, [0xB60, 0xA91, 0xFFD, 0xFFF, 0xFFF].map(Some));
    set_type(&mut folder, "a/png", file_type::TEXT);
    set_type(&mut folder, "c/png", 0xB60);
    folder.rename(&path("b/zip"), &path("b")).unwrap();
    assert_eq!(host_names(&on_host(&top, "")), [".png", "a.PNG,fff", "b,a91", "c.png", "d.unknown"]);
}

#[test]
fn the_fingerprint_follows_the_catalogue() {
    let (top, mut folder) = folder(&[("File", "1"), ("Dir/Inner", "")]);
    let mut seen = vec![folder.fingerprint(&[]).unwrap()];
    fs::write(on_host(&top, "Dir/Another"), "").unwrap();
    fs::write(on_host(&top, ".DS_Store"), "").unwrap();
    assert_eq!(folder.fingerprint(&[]), Ok(seen[0]));
    assert_eq!(reopened(&top).fingerprint(&[]), Ok(seen[0]));
    for (name, text) in [("File", "longer"), ("New", ""), ("File.inf", "File 8000 8000")] {
        fs::write(on_host(&top, name), text).unwrap();
        let fingerprint = folder.fingerprint(&[]).unwrap();
        assert!(!seen.contains(&fingerprint), "{name}");
        seen.push(fingerprint);
    }
}

#[test]
fn a_change_within_any_file_of_a_large_directory_is_noticed() {
    let names: Vec<String> = (0..OBJECTS_IN_A_LOOK + 10).map(|number| format!("{number:03}")).collect();
    let (top, mut folder) = folder(&names.iter().map(|name| (name.as_str(), "")).collect::<Vec<_>>());
    let mut before = folder.fingerprint(&[]).unwrap();
    for name in [&names[names.len() - 1], &names[0], &names[OBJECTS_IN_A_LOOK]] {
        fs::write(on_host(&top, name), "longer").unwrap();
        folder.fingerprint(&[]).unwrap();
        let after = folder.fingerprint(&[]).unwrap();
        assert_ne!(after, before, "{name}");
        before = after;
    }
}

/// Reading it after each change would make a copy take time by the square of its size.
#[test]
fn our_own_changes_do_not_have_a_large_directory_read_again() {
    let (top, mut folder) = folder(&[("Witness", "")]);
    save_text(&mut folder, "First", "");
    // As if it were so large that it had taken an hour to read.
    folder.directories.get_mut(Path::new(".")).unwrap().freshness.rest(Duration::from_secs(3600), usize::MAX);
    // Only another reading would find this out.
    fs::write(on_host(&top, "Witness"), "longer").unwrap();

    for number in 0..20 {
        let name = format!("File{number}");
        assert_eq!(folder.entry(&path(&name)), Err(VolumeError::NotFound));
        save_text(&mut folder, &name, "");
        folder.write(&path(&name), 0, b"text").unwrap();
        set_type(&mut folder, &name, file_type::DATA);
        folder.rename(&path(&name), &path(&format!("Moved{number}"))).unwrap();
    }
    folder.remove(&path("First")).unwrap();
    let index = &folder.directories[Path::new(".")].index;
    assert_eq!((index.items().len(), index.get("Witness").unwrap().entry().length), (21, 0));
    assert_eq!(folder.entry(&path("Witness")).unwrap().length, 6);
}

#[test]
fn reads_types_and_addresses() {
    let files = [
        ("Run,FEB", "x"),
        ("Code,8000-A614", "xy"),
        ("a.txt", ""),
        ("Old", "z"),
        ("old.INF", "$.Old 1900 8023\r\n"),
        (".DS_Store", ""),
    ];
    let (_top, mut folder) = folder(&files);
    assert_eq!(guest_names(&mut folder, ""), ["a/txt", "Code", "Old", "Run"]);
    assert_eq!(folder.entry(&path("RUN")).unwrap().file_type(), Some(0xFEB));
    assert_eq!(folder.entry(&path("A/TXT")).unwrap().file_type(), Some(0xFFF));
    let addresses = |entry: Entry| (entry.load, entry.exec, entry.length);
    assert_eq!(addresses(folder.entry(&path("code")).unwrap()), (0x8000, 0xA614, 2));
    assert_eq!(addresses(folder.entry(&path("Old")).unwrap()), (0x1900, 0x8023, 1));
}

#[test]
fn a_saved_file_keeps_its_name_type_and_date() {
    let (top, mut folder) = folder(&[]);
    let name = path("Caf\u{e9}/menu_with_a_long_name");
    folder.save(&name, OBEY.0, OBEY.1, b"hello").unwrap();
    assert_eq!(host_names(&top.path().join("given")), ["Caf\u{e9}.menu_with_a_long_name,feb"]);
    let entry = folder.entry(&name).unwrap();
    assert_eq!((entry.load, entry.exec), OBEY);
    folder.write(&name, 3, b"p me").unwrap();
    assert_eq!(folder.read(&name, 1, 100).unwrap(), b"elp me");
}

#[test]
fn retyping_and_renaming_leave_one_file() {
    let (top, mut folder) = folder(&[("File,ffd", "data"), ("Old", "z"), ("Old.inf", "Old 1900 8023")]);
    folder.save(&path("FILE"), 0x8000, 0x8004, b"code").unwrap();
    folder.rename(&path("File"), &path("fILE")).unwrap();
    folder.set_info(&path("Old"), 0x3000, 0x3004, 3).unwrap();
    folder.create_directory(&path("Dir")).unwrap();
    folder.rename(&path("Old"), &path("Dir.New")).unwrap();
    // Wine 8 leaves a name as it is when only its case is changed.
    fs::write(top.path().join("probe"), "").unwrap();
    fs::rename(top.path().join("probe"), top.path().join("PROBE")).unwrap();
    let file = if host_names(top.path()).contains(&"PROBE".into()) { "fILE,8000-8004" } else { "File,8000-8004" };
    assert_eq!(host_names(&top.path().join("given")), ["Dir", file]);
    assert_eq!(host_names(&top.path().join("given/Dir")), ["New", "New.inf"]);
    assert_eq!(folder.entry(&path("dir.new")).unwrap().exec, 0x3004);
    assert_eq!(folder.rename(&path("Dir.New"), &path("File")), Err(VolumeError::AlreadyExists));
    assert_eq!(folder.remove(&path("Dir")), Err(VolumeError::DirectoryNotEmpty));
    folder.remove(&path("Dir.New")).unwrap();
    folder.remove(&path("Dir")).unwrap();
}

#[test]
fn a_locked_file_cannot_be_changed() {
    let (_top, mut folder) = folder(&[("File", "data")]);
    let file = path("File");
    folder.set_info(&file, OBEY.0, OBEY.1, 1 | LOCKED).unwrap();
    assert_eq!(folder.remove(&file), Err(VolumeError::Locked));
    assert_eq!(folder.save(&file, 0, 0, b""), Err(VolumeError::Locked));
    assert_eq!(folder.write(&file, 0, b"x"), Err(VolumeError::Locked));
    folder.set_info(&file, OBEY.0, OBEY.1, 3).unwrap();
    folder.remove(&file).unwrap();
}

#[test]
fn host_changes_are_seen_at_once() {
    let (top, mut folder) = folder(&[]);
    for number in 0..50 {
        if number % 25 == 0 {
            // Long enough for the directory's names to be remembered.
            std::thread::sleep(Duration::from_millis(40));
        }
        let name = format!("File{number}");
        assert_eq!(folder.entry(&path(&name)), Err(VolumeError::NotFound));
        fs::write(top.path().join("given").join(&name), "new").unwrap();
        assert_eq!(folder.read(&path(&name), 0, 9).unwrap(), b"new");
    }
}

#[test]
fn no_name_leads_out() {
    let (top, mut folder) = folder(&[]);
    let secret = top.path().join("secret").to_string_lossy().into_owned();
    let names = [
        "..",
        "//",
        "../secret",
        "//.secret",
        "^",
        "..\\secret",
        &secret,
        "C:",
        "CON",
        "nul/txt",
        "a\u{1b}[2J",
        "\0",
        "",
    ];
    for name in names {
        for path in [vec![name.to_owned()], vec![name.to_owned(), "secret".to_owned()]] {
            assert!(folder.read(&path, 0, 99).is_err(), "{path:?}");
            let _ = (folder.save(&path, 0, 0, b"gone"), folder.remove(&path), folder.create_directory(&path));
        }
    }
    assert_eq!(host_names(top.path()), ["given", "secret"]);
    assert_eq!(fs::read(secret).unwrap(), b"secret");
    for name in host_names(&top.path().join("given")) {
        assert!(!name.contains(char::is_control) && !["con", "nul.txt"].contains(&&*name.to_lowercase()), "{name:?}");
    }
}

#[cfg(unix)]
#[test]
fn no_link_leads_out() {
    let (top, mut folder) = folder(&[("Inside", "inside")]);
    let link = |target: &Path, name| std::os::unix::fs::symlink(target, top.path().join("given").join(name)).unwrap();
    link(Path::new("../secret"), "Relative");
    link(&top.path().join("secret"), "Absolute");
    link(Path::new(".."), "Up");
    link(Path::new("../new"), "Dangling");
    link(Path::new("Inside"), "Fair");
    assert_eq!(guest_names(&mut folder, ""), ["Fair", "Inside"]);
    let (load, exec) = file_type::stamp(file_type::TEXT, 0);
    for name in ["Relative", "Absolute", "Up.secret", "Dangling"] {
        assert!(folder.read(&path(name), 0, 99).is_err(), "{name}");
        assert!(folder.write(&path(name), 0, b"gone").is_err(), "{name}");
    }
    assert_eq!(folder.save(&path("Up.secret"), load, exec, b"gone"), Err(VolumeError::NotFound));
    for name in ["Relative", "Absolute", "Dangling"] {
        folder.save(&path(name), load, exec, b"new").unwrap();
        assert!(top.path().join("given").join(name).is_symlink(), "{name}");
    }
    assert_eq!(host_names(top.path()), ["given", "secret"]);
    assert_eq!(fs::read(top.path().join("secret")).unwrap(), b"secret");
}

#[test]
fn an_application_is_shown_alone_on_its_disc() {
    let (top, _) = folder(&[("!App/!Run,feb", "Run"), ("Beside", "")]);
    let mut folder = HostFolder::open(&top.path().join("given/!App"), "App").unwrap();
    assert_eq!(guest_names(&mut folder, ""), ["!App"]);
    assert_eq!(folder.read(&path("!app.!run"), 0, 9).unwrap(), b"Run");
    assert_eq!(folder.entry(&path("Beside")), Err(VolumeError::NotFound));
    assert_eq!(folder.save(&path("New"), 0, 0, b""), Err(VolumeError::ReadOnly));
    assert!(folder.remove(&path("!App")).is_err());
    folder.save(&path("!App.Scores"), OBEY.0, OBEY.1, b"1").unwrap();
    assert_eq!(host_names(&top.path().join("given/!App")), ["!Run,feb", "Scores,feb"]);
}
