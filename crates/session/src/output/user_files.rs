//! The files that a user names for output. Every command, port and tool writes through here, under one rule: it
//! replaces only its own kind of file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use same_file::Handle;
use syracuse_debug::{Files, Output, Stream};

use super::rule::Writer;
use crate::discs::Discs;
use crate::report::cause;
use crate::settings::{Options, RomChoice};
use crate::store;

/// The most symbolic links that are followed, as on Linux.
const MOST_LINKS: usize = 40;

/// The text of an error gives the cause and the remedy, to go after the file's name.
#[derive(Default)]
pub struct UserFiles {
    /// What is being read, and so is not replaced even by its own kind.
    open: Vec<PathBuf>,
}

/// What a name leads to.
enum Destination {
    /// A file, which may not exist yet, with its links followed.
    File(PathBuf),
    /// A terminal, a pipe or the like, which holds nothing to lose.
    Device,
    /// The file that our standard output or error has been sent to.
    Redirected(File),
}

impl UserFiles {
    pub fn protecting(open: Vec<PathBuf>) -> Self {
        Self { open }
    }

    /// Protects every `FILE`, floppy and ROM of a session.
    pub(crate) fn of(options: &Options, discs: &Discs) -> Self {
        let mut open = options.files.clone();
        open.extend(discs.floppies.slots.iter().map(|slot| slot.source.clone()));
        if let Some(RomChoice::Path(rom)) = &options.machine.rom {
            open.push(rom.clone());
        }
        Self { open }
    }

    /// Whether `writer` may put `bytes` there. They may be left empty unless it writes raw bytes.
    pub fn check(&self, path: &Path, writer: Writer, bytes: &[u8]) -> io::Result<()> {
        self.destination(path, writer, bytes).map(drop)
    }

    /// As `check`, for a file that is made under another name and then renamed. Gives the name, past any links.
    pub fn place(&self, path: &Path, writer: Writer, bytes: &[u8]) -> io::Result<PathBuf> {
        match self.destination(path, writer, bytes)? {
            Destination::File(target) => Ok(target),
            Destination::Device => Err(writer.refusal("it is a device or a pipe")),
            Destination::Redirected(_) => Err(writer.refusal("this command's output is being sent to it")),
        }
    }

    /// Creates or replaces a file in one step.
    pub fn replace(&self, path: &Path, writer: Writer, bytes: &[u8]) -> io::Result<()> {
        let written = match self.destination(path, writer, bytes)? {
            Destination::File(target) => store::write_atomically(&target, bytes),
            Destination::Device => fs::write(path, bytes),
            Destination::Redirected(mut file) => file.write_all(bytes),
        };
        written.map_err(with_remedy)
    }

    /// Opens a file for a port to add to.
    pub(crate) fn append_to(&self, path: &Path) -> io::Result<File> {
        match self.destination(path, Writer::Port, &[])? {
            Destination::Redirected(file) => Ok(file),
            _ => File::options().create(true).append(true).open(path).map_err(with_remedy),
        }
    }

    fn destination(&self, path: &Path, writer: Writer, bytes: &[u8]) -> io::Result<Destination> {
        let existing = fs::metadata(path).ok();
        if let Some(metadata) = &existing {
            if metadata.is_dir() {
                return Err(io::Error::other("it is a folder; give a name for the file"));
            } else if is_drive(metadata) {
                return Err(io::Error::other("it is one of the host's discs; give the name of a file"));
            } else if !metadata.is_file() {
                return Ok(Destination::Device);
            } else if let Some(file) = redirected_output(path) {
                return Ok(Destination::Redirected(file));
            } else if self.is_open(path) && !writer.may_replace_what_is_open() {
                return Err(io::Error::other(format!("it is open, so it is left as it is; {}", writer.way_round())));
            }
        }
        let target = follow_links(path);
        writer.check_name(path, bytes)?;
        writer.check_name(&target, bytes)?;
        if existing.is_some() {
            writer.check_existing(&target, bytes)?;
        }
        Ok(Destination::File(target))
    }

    fn is_open(&self, path: &Path) -> bool {
        // Comparing two files opens them, which on a pipe would wait.
        let mut files = self.open.iter().filter(|open| open.is_file());
        files.any(|open| same_file::is_same_file(open, path).unwrap_or(false))
    }
}

impl Files for UserFiles {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        fs::metadata(path).ok().filter(fs::Metadata::is_file)?.modified().ok()
    }

    fn write(&self, path: &Path, output: Output, bytes: &[u8]) -> io::Result<()> {
        self.replace(path, output.into(), bytes)
    }

    fn create(&self, path: &Path, output: Output) -> io::Result<Box<dyn Stream>> {
        let file = match self.destination(path, output.into(), &[])? {
            Destination::Redirected(file) => file,
            Destination::Device => File::create(path).map_err(with_remedy)?,
            Destination::File(target) => {
                let file = File::create(target).map_err(with_remedy)?;
                // The lock keeps other writers off while the file grows.
                let _ = store::lock_until_closed(&file);
                file
            }
        };
        Ok(Box::new(file))
    }
}

fn with_remedy(error: io::Error) -> io::Error {
    io::Error::other(format!("{}; make room, or choose another place", cause(&error)))
}

/// Unlike `canonicalize`, this also follows a link to a file that is not there yet.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = store::folder_of(&path).join(target);
    }
    path
}

/// `/dev/stdout` is an ordinary file when the shell has sent it to one, and what it holds so far is ours.
fn redirected_output(path: &Path) -> Option<File> {
    let named = Handle::from_path(path).ok()?;
    let stream = [Handle::stdout(), Handle::stderr()].into_iter().flatten().find(|stream| *stream == named)?;
    stream.as_file().try_clone().ok()
}

#[cfg(unix)]
fn is_drive(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::FileTypeExt::is_block_device(&metadata.file_type())
}

#[cfg(not(unix))]
fn is_drive(_: &fs::Metadata) -> bool {
    false
}
