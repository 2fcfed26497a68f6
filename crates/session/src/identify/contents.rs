//! Telling what a file is, by its content before its name.

use std::fs::{self, File};
use std::io::{BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use syracuse_media::inf::Inf;
use syracuse_media::names::{self, Suffix};
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Entry, READ, Storage, WRITE, walk_past_damage};
use syracuse_media::{Disc, Media, Note, NoteKind, file_type, hard_disc};
use syracuse_riscos::basic::Program;
use syracuse_timeline::State;

use crate::discs::overlay::{self, Contents, Difference, read_overlay};
use crate::discs::{FloppyImage, HostFolder};
use crate::identify::{autostart, elf, listing};
use crate::report::{Error, Message, Result, shown};
use crate::settings::{AcornRom, rom};
use crate::states::read_state;
use crate::store::{self, leaf, read_limited};

/// No program is larger than the largest machine's memory.
const LARGEST_PROGRAM: u64 = 16 << 20;
/// The date given to a lone program, which must not differ from one copy of it to the next: 1 July 1992.
const PROGRAM_DATE: i64 = 709_992_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Floppy,
    HardDisc,
    Archive,
    Folder,
    Program,
    Rom,
    State,
    Recording,
}

pub(crate) enum FileContents {
    Floppies(Vec<FloppyImage>),
    HardDisc(hard_disc::HardDisc, File),
    Difference(Box<Difference>),
    Archive(Tree),
    /// Which may not be the path that was given.
    Folder(PathBuf),
    /// Alone on a disc.
    Program(Tree),
    Rom(AcornRom),
    State(Box<State>),
}

/// Says what a path holds, or why it cannot be opened.
pub fn identify(path: &Path) -> Result<FileKind> {
    Ok(match read(path, None, &mut Vec::new()) {
        Err(Error::Password { .. }) => FileKind::Archive,
        Err(error) => return Err(error),
        Ok(FileContents::Floppies(_)) => FileKind::Floppy,
        Ok(FileContents::HardDisc(..) | FileContents::Difference(_)) => FileKind::HardDisc,
        Ok(FileContents::Archive(_)) => FileKind::Archive,
        Ok(FileContents::Folder(_)) => FileKind::Folder,
        Ok(FileContents::Program(_)) => FileKind::Program,
        Ok(FileContents::Rom(_)) => FileKind::Rom,
        Ok(FileContents::State(state)) if state.is_recording() => FileKind::Recording,
        Ok(FileContents::State(_)) => FileKind::State,
    })
}

/// The file in the same folder as `path` whose name `matches`.
fn neighbour(path: &Path, matches: impl Fn(&str) -> bool) -> Option<PathBuf> {
    let entries = fs::read_dir(store::folder_of(path)).ok()?.flatten();
    entries.map(|entry| entry.path()).filter(|other| matches(&leaf(other)) && other.is_file()).min()
}

/// The type of a program whose name says nothing, where its first bytes leave no doubt.
fn type_by_content(bytes: &[u8]) -> Option<u16> {
    const SWI_OS_EXIT: [u8; 4] = 0xEF00_0011u32.to_le_bytes();
    if bytes.get(16..20) == Some(&SWI_OS_EXIT) {
        return Some(file_type::ABSOLUTE);
    }
    Program::parse(bytes).filter(|program| !program.lines.is_empty()).map(|_| file_type::BASIC)
}

/// None if it is some other text.
fn read_inf(path: &Path, subject: &Path) -> Result<Option<Inf>> {
    let text = read_limited(path, Inf::MAX_BYTES).map_err(|error| Error::reading(path, &error))?;
    Ok(text.and_then(|text| Inf::parse(&text, &leaf(subject))))
}

/// A single program, typed by an `.inf` beside it, its suffix, or its contents.
fn program(path: &Path) -> Result<Option<Tree>> {
    let Some(bytes) = read_limited(path, LARGEST_PROGRAM).map_err(|error| Error::reading(path, &error))? else {
        return Ok(None);
    };
    let host_name = leaf(path);
    let (name, suffix) = names::from_host(&host_name);
    let is_named_for_it =
        |other: &str| names::inf_subject(other).is_some_and(|it| it.to_lowercase() == host_name.to_lowercase());
    let inf_path = neighbour(path, |other| names::inf_subject(other) == Some(&host_name))
        .or_else(|| neighbour(path, is_named_for_it));
    let inf = inf_path.as_ref().map_or(Ok(None), |inf_path| read_inf(inf_path, path))?.unwrap_or_default();
    let suffix = suffix.or(type_by_content(&bytes).map(Suffix::Type));
    // As in a folder, a file is Text if nothing says otherwise.
    let suffix = suffix.or(inf_path.is_none().then_some(Suffix::Type(file_type::TEXT)));
    let addresses = suffix.map(|suffix| suffix.addresses(syracuse_riscos::date::from_unix(PROGRAM_DATE)));
    let Some((load, exec)) = inf.addresses().or(addresses) else {
        let problem = "it gives no addresses; it should hold a name, then the load and execution addresses in hex";
        return inf_path.map_or(Ok(None), |inf_path| Err(Error::file(&inf_path, problem)));
    };
    let length = bytes.len() as u32;
    let mut entry = Entry { name, load, exec, length, attributes: READ | WRITE, is_directory: false };
    inf.apply(&mut entry);
    match entry.file_type() {
        _ if listing::form_of(&entry, &bytes).is_some() => {}
        Some(_) if autostart::rank(&entry).is_none() => return Ok(None),
        None if exec.wrapping_sub(load) >= entry.length => {
            let problem =
                format!("it starts at &{exec:X}, which is not within its {} bytes at &{load:X}", entry.length);
            return Err(Error::file(path, problem + "; it may be cut short, so use another copy"));
        }
        _ => {}
    }
    let mut tree = Tree::new("Program");
    tree.insert(&[entry.name], entry.load, entry.exec, entry.attributes, bytes)
        .map_err(|error| Error::file(path, error))?;
    Ok(Some(tree))
}

/// An ELF executable, as the plain code that RISC OS can run.
fn elf_program(path: &Path, messages: &mut Vec<Message>) -> Result<Tree> {
    let bytes = read_limited(path, elf::LARGEST_FILE.into()).map_err(|error| Error::reading(path, &error))?;
    let bytes = bytes.ok_or_else(|| Error::file(path, elf::too_large()))?;
    let image = elf::Image::of(&bytes).map_err(|problem| Error::file(path, problem))?;
    messages.extend(image.warning.map(|warning| Message::Warning(format!("{}: {warning}", shown(path)))));
    let (name, _) = names::from_host(&leaf(path));
    let mut tree = Tree::new("Program");
    tree.insert(&[name], image.load, image.exec, READ | WRITE, image.bytes)
        .map_err(|error| Error::file(path, error))?;
    Ok(tree)
}

/// Whether an image stops before the last byte that its disc uses: one that can be read only if the rest is made up.
fn lacks_used_bytes(disc: &Disc) -> bool {
    fn faults(storage: impl Storage) -> usize {
        let Ok(mut volume) = syracuse_media::mount(storage) else { return usize::MAX };
        let (objects, faults) = walk_past_damage(&mut *volume);
        let files = objects.iter().filter(|(_, entry)| !entry.is_directory);
        faults.len() + files.filter(|(path, _)| volume.read(path, 0, u32::MAX).is_err()).count()
    }
    disc.filled_out().is_some_and(|whole| faults(disc.clone().into_storage()) > faults(whole))
}

fn disc_in_overlay(path: &Path, file: &File) -> Result<FileContents> {
    match read_overlay(path, file)? {
        Contents::Floppy(floppy) => Ok(FileContents::Floppies(vec![FloppyImage {
            name: leaf(path),
            floppy,
            rewritable: true,
            is_overlay: true,
            lookalikes_before: 0,
        }])),
        Contents::HardDisc(difference) => Ok(FileContents::Difference(difference)),
        Contents::Files(_) | Contents::Blocks(_) => Err(Error::file(
            path,
            "this holds only the changes to another file; open that file (on the command line: \
             `syracuse disc extract` gets them out)",
        )),
    }
}

/// One message for the members of an archive that could not be had.
fn warning(path: &Path, notes: &[Note]) -> Option<Message> {
    let is_fault =
        |note: &&Note| matches!(note.kind, NoteKind::Damaged(_) | NoteKind::Unreadable(_) | NoteKind::LeftPacked(_));
    let mut faults = notes.iter().filter(is_fault);
    let mut text = format!("{}: {}", shown(path), faults.next()?);
    if let more @ 1.. = faults.count() {
        text += &format!(", and {more} more (on the command line: `syracuse disc ls` names them)");
    }
    Some(Message::Warning(text))
}

pub(crate) fn read(path: &Path, password: Option<&str>, messages: &mut Vec<Message>) -> Result<FileContents> {
    let failed = |error| Error::reading(path, &error);
    let metadata = fs::metadata(path).map_err(failed)?;
    if metadata.is_dir() {
        let has_program = |mut folder: HostFolder| !autostart::candidates(&mut folder).is_empty();
        let rom = rom::load_folder(path).ok().filter(|rom| rom.info.recognised);
        let rom = rom.filter(|_| !HostFolder::open(path, "").is_ok_and(has_program));
        return Ok(rom.map_or_else(|| FileContents::Folder(path.to_owned()), FileContents::Rom));
    } else if !metadata.is_file() {
        return Err(Error::file(path, "this is a device or a pipe; copy it to a file first"));
    }

    let name = leaf(path);
    let mut file = File::open(path).map_err(failed)?;
    let mut start = Vec::new();
    (&mut file)
        .take(listing::SAMPLE_BYTES as u64)
        .read_to_end(&mut start)
        .and_then(|_| file.rewind())
        .map_err(failed)?;
    if State::is_state(&start) {
        return read_state(path).map(|state| FileContents::State(Box::new(state)));
    } else if overlay::is_overlay(&start) {
        return disc_in_overlay(path, &file);
    } else if elf::is_elf(&start) {
        return elf_program(path, messages).map(FileContents::Program);
    }

    let options = syracuse_media::Options { password: password.map(str::to_owned), ..Default::default() };
    let opened = syracuse_media::open_with_notes(&name, BufReader::new(&file), &options).map(|(media, notes)| {
        messages.extend(warning(path, &notes));
        media
    });
    let error = match opened {
        Ok(Media::Floppies(discs)) => {
            if discs.first().is_some_and(lacks_used_bytes) {
                return Err(Error::file(path, "the disc image is cut short within its files; find another copy"));
            }
            // A disc with no filing system was told by its size alone, which a program may happen to share.
            let is_blank = discs.first().is_some_and(|disc| syracuse_media::mount(disc.floppy.clone()).is_err());
            let program = if is_blank { program(path).ok().flatten() } else { None };
            let discs = discs.into_iter().map(|disc| FloppyImage {
                name: disc.name,
                floppy: disc.floppy,
                rewritable: disc.rewritable,
                is_overlay: false,
                lookalikes_before: disc.lookalikes_before,
            });
            return Ok(program.map_or(FileContents::Floppies(discs.collect()), FileContents::Program));
        }
        Ok(Media::HardDisc(disc)) => return Ok(FileContents::HardDisc(disc, file)),
        Ok(Media::Files(tree)) => return Ok(FileContents::Archive(tree)),
        Ok(Media::Rom(rom)) => return Ok(FileContents::Rom(AcornRom::new(rom, path))),
        Err(error) => error,
    };
    match error {
        syracuse_media::Error::PasswordNeeded => return Err(Error::Password { file: path.to_owned(), wrong: false }),
        syracuse_media::Error::WrongPassword => return Err(Error::Password { file: path.to_owned(), wrong: true }),
        syracuse_media::Error::Empty => return Err(Error::file(path, error)),
        _ => {}
    }

    // A file dialog cannot pick a folder, so an application is opened by its !Run, and a program by its .inf too.
    let folder = dunce::canonicalize(path).ok().and_then(|path| path.parent().map(Path::to_owned));
    if let Some(folder) = folder.filter(|folder| leaf(folder).starts_with('!'))
        && names::from_host(&name).0.eq_ignore_ascii_case("!Run")
    {
        return Ok(FileContents::Folder(folder));
    }
    let subject =
        names::inf_subject(&name).and_then(|it| neighbour(path, |other| other.to_lowercase() == it.to_lowercase()));
    if let Some(tree) = program(subject.as_deref().unwrap_or(path))? {
        return Ok(FileContents::Program(tree));
    }
    let as_listing = listing::refusal(&names::from_host(&name).0, &start);
    let as_listing = as_listing.filter(|_| error == syracuse_media::Error::Unrecognised);
    Err(Error::file(path, as_listing.unwrap_or_else(|| error.to_string())))
}
