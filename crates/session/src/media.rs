//! Attaching what the user's files hold, with the locks and overlays that writing to each needs.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use syracuse_media::adfs::{self, Format};
use syracuse_media::hard_disc;
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Storage, Volume, VolumeError};

use crate::archive::Archive;
use crate::error::{Error, Result, shown};
use crate::floppies::{Floppies, Slot, overlay_key};
use crate::folder::volume_error;
use crate::hard_disc::{HardDisc, Image};
use crate::host::{self, HostFiles};
use crate::identify::{FloppyImage, leaf};
use crate::overlay::{self, Contents, Overlay};
use crate::store::{self, LockedFile, Unwritable, full};
use crate::{HostFolder, Message, Options};

/// Enough of a hard disc image to hold its boot block, and so its name and size.
const HARD_DISC_SAMPLE: u64 = 4096;

/// Everything of the host's that a machine can reach.
#[derive(Default)]
pub(crate) struct Media {
    pub floppies: Floppies,
    pub host: HostFiles,
    pub messages: Vec<Message>,
    /// The file that each of the host's hard discs is in, in full.
    pub hard_disc_files: Vec<PathBuf>,
    overlays: Option<PathBuf>,
    read_only: bool,
    utc_offset: i64,
}

pub(crate) fn hash_of_file(path: &Path) -> Result<String> {
    File::open(path).and_then(store::sha256_of).map_err(|error| Error::reading(path, &error))
}

/// A folder is known by the names and lengths in its top two levels, which takes no time however much it holds.
fn hash_of_folder(folder: &mut HostFolder) -> String {
    let mut text = String::new();
    for entry in folder.list(&[]).unwrap_or_default().into_iter().take(64) {
        let inner = folder.list(std::slice::from_ref(&entry.name)).unwrap_or_default();
        text.extend(inner.iter().take(64).chain([&entry]).map(|entry| format!("{} {}\n", entry.name, entry.length)));
    }
    store::sha256(text.as_bytes())
}

impl Media {
    pub(crate) fn new(options: &Options, utc_offset: i64) -> Self {
        let in_profile = options.profile.as_ref().map(|profile| profile.folder().join("overlays"));
        Self {
            overlays: in_profile.or(options.overlays.clone()),
            read_only: options.read_only,
            utc_offset,
            ..Self::default()
        }
    }

    fn overlay(&mut self, key: &str) -> Option<(Overlay, Option<Contents>)> {
        self.overlays.as_ref().map(|folder| Overlay::open(folder, key, &mut self.messages))
    }

    /// Changed blocks make sense only over the very image that they were made on, so each version of an image has
    /// its own overlay. Their names start alike, by which those of other versions are found and reported.
    fn hard_disc_overlay(&mut self, path: &Path, file: &File, hash: &str) -> Option<(Overlay, Option<Contents>)> {
        let folder = self.overlays.as_ref()?;
        let place = store::sha256(full(path).as_os_str().as_encoded_bytes());
        let version = store::sha256(format!("{hash} {:?}", store::modified(file)).as_bytes());
        let (overlay, contents) = Overlay::open(folder, &format!("{place:.16}{version:.16}"), &mut self.messages);
        let is_of_another_version = |other: &PathBuf| {
            leaf(other).starts_with(&place[..16])
                && other.extension() == overlay.path().extension()
                && other != overlay.path()
        };
        let all = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        for other in all.filter(is_of_another_version) {
            self.messages.push(Message::Warning(format!(
                "{} has been modified, so the changes made over an earlier version of it are not in use; \
                 give it back its contents and date to have them again, or delete {}",
                shown(path),
                shown(&other)
            )));
        }
        Some((overlay, contents))
    }

    /// Takes an image for writing, if it may be written.
    fn lock(&mut self, path: &Path, otherwise: &str) -> Result<LockedFile, Unwritable> {
        let locked = if self.read_only { Err(Unwritable::ReadOnly) } else { LockedFile::open(path) };
        if matches!(locked, Err(Unwritable::InUse)) {
            let text = format!("{} is in use by another Syracuse, so {otherwise}", shown(path));
            self.messages.push(Message::Warning(text));
        }
        locked
    }

    /// The places in the set of the discs that came from a file.
    pub(crate) fn floppies_from(&self, path: &Path) -> Vec<usize> {
        let (source, slots) = (full(path), self.floppies.slots.iter().enumerate());
        slots.filter(|(_, slot)| slot.source == source).map(|(index, _)| index).collect()
    }

    /// Adds a file's discs to the set, unless they are there already, and returns their places in it.
    pub(crate) fn add_floppies(&mut self, path: &Path, discs: Vec<FloppyImage>, hash: &str) -> Vec<usize> {
        let (source, present) = (full(path), self.floppies_from(path));
        if !present.is_empty() {
            return present;
        }
        let mut add = |(number, FloppyImage { name, mut floppy, rewritable }): (usize, FloppyImage)| {
            let image = if rewritable { self.lock(path, "it is write-protected here").ok() } else { None };
            let must_stay_protected = rewritable && image.is_none();
            let place = if rewritable { &source } else { Path::new("") };
            let (overlay, contents) = self.overlay(&overlay_key(hash, number, place)).unzip();
            if let Some(Some(Contents::Floppy(changed))) = contents {
                floppy = changed;
            }
            floppy.set_write_protected(must_stay_protected || floppy.is_write_protected());
            let mut slot = Slot::new(name, source.clone(), floppy);
            slot.source_hash = image.is_none().then(|| hash.to_owned());
            (slot.image, slot.overlay, slot.must_stay_protected) = (image, overlay, must_stay_protected);
            self.floppies.add(slot)
        };
        discs.into_iter().enumerate().map(&mut add).collect()
    }

    /// Returns the disc's place in the list, and a hash that names it.
    pub(crate) fn add_hard_disc(
        &mut self,
        path: &Path,
        disc: hard_disc::HardDisc,
        mut file: File,
    ) -> Result<(usize, String)> {
        self.hard_disc_files.push(full(path));
        let (image, hash, overlay) = match disc.unpacked {
            Some(unpacked) => {
                let hash = hash_of_file(path)?;
                (Image::Unpacked(unpacked), hash.clone(), self.overlay(&overlay::key(&hash)))
            }
            None => {
                let hash = file.rewind().and_then(|()| store::sha256_of((&file).take(HARD_DISC_SAMPLE)));
                let hash = hash.map_err(|error| Error::reading(path, &error))?;
                match self.lock(path, "changes made here do not go into it") {
                    Ok(locked) => (Image::Writable(locked), hash, None),
                    // An overlay would be out of date as soon as the image's holder wrote to it.
                    Err(Unwritable::InUse) => {
                        self.host.hard_discs.push(HardDisc::in_use(leaf(path), disc.layout, file));
                        return Ok((self.host.hard_discs.len() - 1, hash));
                    }
                    Err(Unwritable::ReadOnly) => {
                        let overlay = self.hard_disc_overlay(path, &file, &hash);
                        (Image::ReadOnly(file), hash, overlay)
                    }
                }
            }
        };
        self.host.hard_discs.push(HardDisc::new(leaf(path), disc.layout, image, overlay));
        Ok((self.host.hard_discs.len() - 1, hash))
    }

    /// Returns the volume's number.
    pub(crate) fn add_files(&mut self, name: &str, tree: Tree, hash: &str) -> usize {
        let overlay = self.overlay(&overlay::key(hash));
        let archive = Archive::open(tree, name, overlay);
        self.host.mount(name, host::Contents::Archive(archive), (name.to_owned(), hash.to_owned()))
    }

    /// Returns the volume's number, and a hash that names it. `is_file` tells a `FILE` from a `--hostfs` folder.
    pub(crate) fn add_folder(&mut self, path: &Path, is_file: bool) -> Result<(usize, String)> {
        if path.is_file() {
            return Err(Error::file(path, "this is a file, not a folder; open it without --hostfs"));
        }
        let name = leaf(&full(path));
        let folder = HostFolder::open(path, &name).map_err(|error| Error::reading(path, &error))?;
        let mut folder = folder.configured(self.read_only && is_file, self.utc_offset);
        let hash = if is_file { hash_of_folder(&mut folder) } else { String::new() };
        Ok((self.host.mount(&name, host::Contents::Folder(folder), (name.clone(), String::new())), hash))
    }

    pub(crate) fn locked_files(&self) -> impl Iterator<Item = &LockedFile> {
        self.floppies.locked_files().chain(self.host.locked_files())
    }
}

struct NewImage<'a>(&'a File, u64);

impl Storage for NewImage<'_> {
    fn size(&self) -> u64 {
        self.1
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        self.0.seek(SeekFrom::Start(offset)).and_then(|_| self.0.read_exact(buffer)).map_err(volume_error)
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> Result<(), VolumeError> {
        self.0.seek(SeekFrom::Start(offset)).and_then(|_| self.0.write_all(data)).map_err(volume_error)
    }
}

/// Makes the image of a blank, formatted floppy or hard disc. It never replaces a file.
pub fn create_disc(path: &Path, format: Format, name: &str) -> Result<()> {
    let file =
        File::options().read(true).write(true).create_new(true).open(path).map_err(|error| match error.kind() {
            std::io::ErrorKind::AlreadyExists => {
                Error::file(path, "there is already a file of that name; choose another")
            }
            _ => Error::writing(path, &error),
        })?;
    let write = || {
        let size = format.size();
        file.set_len(size).map_err(|error| Error::writing(path, &error))?;
        adfs::format(NewImage(&file, size), format, name).map_err(|error| Error::file(path, error))?;
        file.sync_all().map_err(|error| Error::writing(path, &error))
    };
    write().inspect_err(|_| drop(std::fs::remove_file(path)))
}
