//! Whole sessions on real files. They run the built-in system, but for those in `acorn`, which need the corpus.

mod acorn;
mod arclibre;
mod clock;
mod desktop;
mod disc_sets;
mod foreign_discs;
mod going_back;
mod hard_discs;
mod hostfs;
mod keyboard;
mod leaving;
mod listings;
mod mixed;
mod older_rom;
mod opening;
mod originals;
mod overlays;
mod replacing;
mod setup;
mod states;
mod stored;
mod tools;
mod wording;
mod writing;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use syracuse_machine::Time;
use syracuse_media::adfs::{Adfs, Format};
use syracuse_media::floppy::Floppy;
use syracuse_media::volume::{Storage, Volume, walk};
use syracuse_session::{Message, Options, OwnFile, Profile, SavedChanges, Session, Start, create_disc};
use tempfile::TempDir;

const HARD_DISC: Format = Format::Ide { megabytes: 4 };

/// A folder for one test's files.
struct Bench(TempDir);

impl Bench {
    fn new() -> Self {
        Self(tempfile::Builder::new().prefix("Répertoire d'essai ").tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn file(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    fn disc(&self, name: &str, format: Format) -> PathBuf {
        create_disc(&self.path(name), format, "Same").unwrap();
        self.path(name)
    }

    fn profile(&self) -> Option<Profile> {
        Some(Profile::open(Some(&self.path("profile"))))
    }
}

fn options(files: &[&Path]) -> Options {
    Options { files: files.iter().map(PathBuf::from).collect(), ..Default::default() }
}

/// Options that lead to the `*` prompt.
fn idle(files: &[&Path]) -> Options {
    let mut options = options(files);
    options.start = Start::Nothing;
    options
}

fn resuming(bench: &Bench, files: &[&Path]) -> Options {
    let mut options = options(files);
    options.profile = bench.profile();
    options.resume = true;
    options.keep_resume = true;
    options
}

fn at_prompt(options: Options) -> Session {
    let mut session = Session::open(options).unwrap();
    run(&mut session, "run 500ms");
    session
}

fn run(session: &mut Session, command: &str) {
    session.command(command).unwrap();
    while session.debugger().is_busy() {
        session.run(session.machine().now() + Time::from_millis(40)).unwrap();
    }
}

/// Types a `*` command, and gives it a moment.
fn star(session: &mut Session, command: &str) {
    run(session, &format!("type {command}\\n"));
    run(session, "run 300ms");
}

/// Closes a session, and returns all that it had to say.
fn close(session: Session) -> Vec<Message> {
    let mut messages = Vec::new();
    session.close_and(|message| messages.push(message)).unwrap();
    messages
}

fn says(messages: &[Message], words: &str) -> bool {
    messages.iter().any(|message| message.text().contains(words))
}

fn own_file(path: &Path) -> Option<OwnFile> {
    SavedChanges::new(None, None).own_file(path, &fs::File::open(path).unwrap()).unwrap()
}

fn open_image(path: &Path) -> Adfs<Box<dyn Storage>> {
    let bytes = fs::read(path).unwrap();
    let storage: Box<dyn Storage> = match own_file(path) {
        Some(OwnFile::HardDisc(_, storage)) => storage,
        Some(OwnFile::Floppy(floppy)) => Box::new(floppy),
        _ if bytes.len() > 2 << 20 => Box::new(bytes),
        _ => Box::new(Floppy::from_image(&bytes).unwrap()),
    };
    Adfs::open(storage).unwrap()
}

/// The files in the root of an image or an overlay, which must be sound.
fn files_in(path: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut volume: Box<dyn Volume> = match own_file(path) {
        Some(OwnFile::Files(tree)) => Box::new(tree),
        _ => {
            catalogue(path);
            Box::new(open_image(path))
        }
    };
    let files = volume.list(&[]).unwrap().into_iter().filter(|entry| !entry.is_directory);
    files.map(|file| (file.name.clone(), volume.read(&[file.name], 0, u32::MAX).unwrap())).collect()
}

/// Whether another program got to move, replace or delete a file that is in use. Windows must refuse it.
#[track_caller]
fn is_allowed(attempt: std::io::Result<()>) -> bool {
    assert_eq!(attempt.is_ok(), !cfg!(windows), "{attempt:?}");
    attempt.is_ok()
}

fn set_date(path: &Path, date: std::time::SystemTime) {
    let was_read_only = fs::metadata(path).unwrap().permissions().readonly();
    set_read_only(path, false);
    fs::File::options().write(true).open(path).unwrap().set_modified(date).unwrap();
    set_read_only(path, was_read_only);
}

fn set_read_only(path: &Path, read_only: bool) {
    let mut permissions = fs::metadata(path).unwrap().permissions();
    permissions.set_readonly(read_only);
    fs::set_permissions(path, permissions).unwrap();
}

/// The paths on an image, which must be sound.
fn catalogue(path: &Path) -> Vec<String> {
    let mut disc = open_image(path);
    assert_eq!(disc.check(), [""; 0], "{}", path.display());
    walk(&mut disc).unwrap().into_iter().map(|(path, _)| path.join(".")).collect()
}

fn contents(image: &Path, name: &str) -> Vec<u8> {
    open_image(image).read(&[name.to_owned()], 0, u32::MAX).unwrap()
}

/// Has the guest copy a file to a host folder, to see what it holds.
fn fetched(bench: &Bench, mut options: Options, name: &str) -> Option<Vec<u8>> {
    // It goes through memory, since the options may forbid every write.
    const BUFFER: u32 = 0x20000;
    let source = format!(
        "
        MOV r0, #255
        MOV r2, #{BUFFER}
        MOV r3, #0
        SWI XOS_File
        MVNVS r4, #0
        MOV r2, #{BUFFER}
        STR r4, [r2, #-4]
        MOVS pc, lr"
    );
    bench.file("tools/Fetch,ffc", syracuse_asm::assemble(&source, 0).unwrap().bytes);
    options.hostfs.push(bench.path("tools"));
    let mut session = at_prompt(options);
    run(&mut session, &format!("poke {} &FFFFFFFF", BUFFER - 4));
    star(&mut session, &format!("Run HostFS::tools.$.Fetch {name}"));
    let length = session.machine().peek(BUFFER - 4).filter(|&length| length != u32::MAX)?;
    let mut bytes = vec![0; length as usize];
    assert!(session.machine().peek_bytes(BUFFER, &mut bytes));
    Some(bytes)
}
