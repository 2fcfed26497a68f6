//! The volumes that a file holds.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use syracuse_media::adfs::{Adfs, Format};
use syracuse_media::floppy::Floppy;
use syracuse_media::hard_disc::{Interface, Layout};
use syracuse_media::rom::Rom;
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Entry, Storage, Volume, VolumeError, walk_past_damage};
use syracuse_media::{Disc, Error, Media, Note, Options, mount, names};
use syracuse_session::{OwnFile, SavedChanges};

use super::findings::about;
use super::input::InputArgs;
use super::partitions;

pub(super) const BOOT_FILE: &str = "!Boot";

pub(super) enum InputContents {
    Volumes(Vec<UnmountedVolume>),
    Rom(Rom),
}

/// A disc or an archive, not yet mounted.
pub(super) struct UnmountedVolume {
    /// The name of the image, which tells the discs of a set apart.
    pub label: String,
    holder: Holder,
}

enum Holder {
    Disc { storage: Box<dyn Storage>, medium: &'static str },
    Archive(Box<Tree>),
}

pub(super) struct MountedVolume {
    pub volume: Box<dyn Volume>,
    /// `floppy`, `IDE hard disc`, `ST506 hard disc` or `archive`.
    pub medium: &'static str,
    /// The filing system; an archive has none.
    pub format: Option<&'static str>,
    pub boot_option: Option<u8>,
    /// What `create` would make an ADFS disc like this one in.
    pub nearest_format: Option<Format>,
    /// What a check of the map and the directories found, if one was asked for and the format has one.
    pub faults: Option<Vec<String>>,
}

pub(super) fn open(input: &InputArgs) -> Result<(InputContents, Vec<Note>), String> {
    let options =
        Options { password: input.password.clone(), outer_only: input.outer, allow_damage: true, ..Options::default() };
    let contents = input.changes.with(&options, |changes| open_with(&input.file, &options, changes));
    contents.map_err(|error| about(&input.file, error))
}

pub(super) fn open_with(
    path: &Path,
    options: &Options,
    changes: &mut SavedChanges,
) -> Result<(InputContents, Vec<Note>), Error> {
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => Error::Io("there is no such file or folder; check the name".into()),
        io::ErrorKind::PermissionDenied => Error::Io("you may not read it; check its permissions".into()),
        _ => error.into(),
    };
    if !path.metadata().map_err(unreadable)?.is_file() {
        return Err(Error::Unsupported("it is not an ordinary file; give a disc image or an archive".into()));
    }
    let file = File::open(path).map_err(unreadable)?;
    let label = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if let Some(own) = changes.own_file(path, &file).map_err(unusable)? {
        let sources = match own {
            OwnFile::Floppy(floppy) => vec![UnmountedVolume::floppy(label, Box::new(floppy))],
            OwnFile::HardDisc(layout, storage) => UnmountedVolume::partitions(&label, layout, storage),
            OwnFile::Files(tree) => vec![UnmountedVolume::archive(label, tree)],
        };
        return Ok((InputContents::Volumes(sources), Vec::new()));
    }
    let (media, notes) = syracuse_media::open_with_notes(&label, &file, options)?;
    let sources = match media {
        Media::Floppies(set) => {
            let changed = changes.floppies(path, &set);
            let source = |(disc, changed): (Disc, Option<Floppy>)| match changed {
                Some(floppy) => UnmountedVolume::floppy(disc.name, Box::new(floppy)),
                None => UnmountedVolume::floppy(disc.name.clone(), Box::new(disc.into_storage())),
            };
            set.into_iter().zip(changed).map(source).collect()
        }
        Media::HardDisc(hard_disc) => {
            let layout = hard_disc.layout;
            let changed = changes.hard_disc(path, &hard_disc).map_err(unusable)?;
            if layout.is_blank && changed.is_none() {
                return Err(Error::Unsupported("it is blank; format it with HForm, or use `disc create`".into()));
            }
            let storage: Box<dyn Storage> = match (changed, hard_disc.unpacked) {
                (Some(changed), _) => changed,
                (None, Some(image)) => Box::new(image),
                (None, None) => {
                    let size = file.metadata()?.len().saturating_sub(layout.header);
                    Box::new(FileStorage { file, start: layout.header, size })
                }
            };
            UnmountedVolume::partitions(&label, layout, storage)
        }
        Media::Files(tree) => vec![UnmountedVolume::archive(label, changes.files(path, tree))],
        Media::Rom(rom) => return Ok((InputContents::Rom(rom), notes)),
    };
    Ok((InputContents::Volumes(sources), notes))
}

/// The cause alone, since the caller names the file.
fn unusable(error: syracuse_session::Error) -> Error {
    match error {
        syracuse_session::Error::File { problem, .. } => Error::Unsupported(problem),
        other => Error::Unsupported(other.to_string()),
    }
}

impl UnmountedVolume {
    fn floppy(label: String, storage: Box<dyn Storage>) -> UnmountedVolume {
        UnmountedVolume { label, holder: Holder::Disc { storage, medium: "floppy" } }
    }

    fn partitions(label: &str, layout: Layout, image: Box<dyn Storage>) -> Vec<UnmountedVolume> {
        let medium = match layout.interface {
            _ if layout.is_floppy() => "floppy",
            Interface::Ide => "IDE hard disc",
            Interface::St506 => "ST506 hard disc",
        };
        let parts = partitions::split(image);
        let is_lone = parts.len() == 1;
        let source = |(number, storage)| {
            let label = if is_lone { label.to_owned() } else { format!("{label} partition {number}") };
            UnmountedVolume { label, holder: Holder::Disc { storage, medium } }
        };
        (1..).zip(parts).map(source).collect()
    }

    fn archive(label: String, tree: Tree) -> UnmountedVolume {
        UnmountedVolume { label, holder: Holder::Archive(Box::new(tree)) }
    }

    pub fn mount(self, with_check: bool) -> Result<MountedVolume, VolumeError> {
        let plain = |volume: Box<dyn Volume>, medium, format| MountedVolume {
            volume,
            medium,
            format,
            boot_option: None,
            nearest_format: None,
            faults: None,
        };
        match self.holder {
            Holder::Archive(tree) => Ok(plain(tree, "archive", None)),
            Holder::Disc { mut storage, medium } => {
                if Adfs::open(&mut storage).is_err() {
                    return Ok(plain(mount(storage)?, medium, Some("DOS")));
                }
                let mut disc = Adfs::open(storage)?;
                let format = Some(disc.description());
                let boot_option = Some(disc.boot_option());
                let faults = with_check.then(|| disc.check());
                let nearest_format = Some(disc.nearest_format());
                Ok(MountedVolume { volume: Box::new(disc), medium, format, boot_option, nearest_format, faults })
            }
        }
    }
}

pub(super) type Objects = Vec<(Vec<String>, Entry)>;

impl MountedVolume {
    /// All that can be reached, and a line for each directory that cannot.
    pub fn objects(&mut self) -> (Objects, Vec<String>) {
        let (objects, faults) = walk_past_damage(self.volume.as_mut());
        (objects, faults.iter().map(|(path, error)| format!("{}: {error}", path_text(path))).collect())
    }

    /// Refuses a catalogue in which the same sectors pose as many files.
    pub fn check_total(&mut self, objects: &Objects) -> Result<(), String> {
        let files = objects.iter().filter(|(_, entry)| !entry.is_directory);
        let size = self.volume.space().map_or(1 << 30, |(_, size)| size);
        // One file with a wild length is only that file's fault.
        let total: u64 = files.map(|(_, entry)| u64::from(entry.length)).filter(|&length| length <= size).sum();
        (total <= 4 * size).then_some(()).ok_or_else(|| "its files add up to far more than the disc can hold".into())
    }
}

pub(super) fn path_text(path: &[String]) -> String {
    path.iter().fold("$".into(), |text, name| text + "." + &names::display(name))
}

/// A hard disc image, used where it lies.
pub(super) struct FileStorage {
    pub file: File,
    pub start: u64,
    pub size: u64,
}

impl FileStorage {
    fn at(&mut self, offset: u64, transfer: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), VolumeError> {
        let done = self.file.seek(SeekFrom::Start(self.start + offset)).and_then(|_| transfer(&mut self.file));
        done.map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => VolumeError::Other("the image is cut short".into()),
            _ => VolumeError::Other(error.to_string()),
        })
    }
}

impl Storage for FileStorage {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        self.at(offset, |file| file.read_exact(buffer))
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> Result<(), VolumeError> {
        self.at(offset, |file| file.write_all(data))
    }
}
