//! Attaching what the user's files hold, with the locks and overlays that writing to each needs.

use std::collections::BTreeSet;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use syracuse_machine::{FileEvent, Host, Input, IoKind, Machine, Model};
use syracuse_media::floppy::Floppy;
use syracuse_media::hard_disc;
use syracuse_media::tree::Tree;
use syracuse_media::volume::Volume;

use super::archive::Archive;
use super::floppies::{Floppies, FloppyHome, FloppyImage, HostFloppy};
use super::folder::HostFolder;
use super::hard_disc::{Access, HardDisc, Opener};
use super::host::{HostFiles, Mounted, VolumeKind};
use super::overlay::{Contents, Difference, Original, Overlay, Part, Shelf};
use crate::discs::overlay;
use crate::report::{Error, Message, Result, shown};
use crate::settings::{Options, model_list, models_with};
use crate::store::{self, FileId, LockedFile, Unwritable, full, leaf};

/// Everything of the host's that a machine can reach.
pub(crate) struct Discs {
    pub floppies: Floppies,
    pub host: HostFiles,
    pub messages: Vec<Message>,
    /// The file that each of the host's hard discs is in, in full.
    pub hard_disc_files: Vec<PathBuf>,
    pub shelf: Shelf,
    read_only: bool,
    /// In seconds. It stays as it was at the start, so that the guest and its folders agree.
    pub utc_offset: i64,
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

/// The folders of the files that are being opened, and of those that were lately.
fn known_folders(options: &Options) -> Vec<PathBuf> {
    let recent = options.profile.iter().flat_map(|profile| profile.known_files());
    let files = options.files.iter().map(|file| full(file)).chain(recent);
    let folders: BTreeSet<PathBuf> = files.map(|file| store::folder_of(&file).to_owned()).collect();
    folders.into_iter().collect()
}

/// The overlay of a file's `number`th floppy, and the disc that it holds so far.
pub(crate) fn saved_floppy(
    shelf: &Shelf,
    path: &Path,
    number: usize,
    is_rewritable: bool,
    hash: &str,
    messages: &mut Vec<Message>,
) -> (Option<Overlay>, Option<Floppy>) {
    let place = if is_rewritable { full(path) } else { PathBuf::new() };
    let key_1 = overlay::key_1(&format!("{hash} {number} {}", place.to_string_lossy()));
    match shelf.open(Original::new(path, hash, Part::Floppy(number)), &key_1, messages) {
        (overlay, Some(Contents::Floppy(floppy))) => (overlay, Some(floppy)),
        (overlay, _) => (overlay, None),
    }
}

impl Discs {
    pub(crate) fn new(options: &Options, utc_offset: i64) -> Self {
        let shelf = Shelf::new(options);
        Self {
            floppies: Floppies::new(shelf.spare_folder()),
            host: HostFiles::default(),
            messages: Vec::new(),
            hard_disc_files: Vec::new(),
            shelf,
            read_only: options.read_only,
            utc_offset,
        }
    }

    /// Passes on what the discs have to say, after anything that was said before.
    pub(crate) fn take_messages(&mut self) -> Vec<Message> {
        self.host.pass_on_messages(&mut self.messages);
        std::mem::take(&mut self.messages)
    }

    /// Takes a floppy's file for writing, if it may be written.
    fn lock<T>(&mut self, path: &Path, open: impl FnOnce(&Path) -> Result<T, Unwritable>) -> Option<T> {
        let locked = if self.read_only { Err(Unwritable::ReadOnly) } else { open(path) };
        if matches!(locked, Err(Unwritable::InUse)) {
            let text = format!("{} is in use by another Syracuse, so it is write-protected here", shown(path));
            self.messages.push(Message::Warning(text));
        }
        locked.ok()
    }

    /// The places in the set of the discs that came from a file.
    pub(crate) fn floppies_from(&self, path: &Path) -> Vec<usize> {
        let (source, slots) = (full(path), self.floppies.slots.iter().enumerate());
        slots.filter(|(_, slot)| slot.source == source).map(|(index, _)| index).collect()
    }

    /// Adds a file's discs to the set, unless they are there already, and returns their places in it.
    pub(crate) fn add_floppies(&mut self, path: &Path, discs: Vec<FloppyImage>, hash: &str) -> Vec<usize> {
        let present = self.floppies_from(path);
        if !present.is_empty() {
            return present;
        }
        let add = |(number, disc)| self.add_floppy(path, number, disc, hash);
        discs.into_iter().enumerate().map(add).collect()
    }

    fn add_floppy(&mut self, path: &Path, number: usize, disc: FloppyImage, hash: &str) -> usize {
        let FloppyImage { name, mut floppy, rewritable, is_overlay, lookalikes_before } = disc;
        let number = number + lookalikes_before;
        let mut home = FloppyHome::default();
        if is_overlay {
            home.overlay = self.lock(path, |path| Overlay::at(path, true));
        } else {
            let image = if rewritable { self.lock(path, LockedFile::open) } else { None };
            home.image = image.map(|image| (image, hash.to_owned()));
            let (overlay, saved) = saved_floppy(&self.shelf, path, number, rewritable, hash, &mut self.messages);
            home.overlay = overlay;
            floppy = saved.map(|saved| saved.informed_by(&floppy)).unwrap_or(floppy);
        }
        let is_writable = if is_overlay { home.overlay.is_some() } else { home.image.is_some() };
        let must_stay_protected = rewritable && !is_writable;
        floppy.set_write_protected(must_stay_protected || floppy.is_write_protected());
        let mut slot = HostFloppy::new(name, full(path), floppy);
        slot.source_hash = (!is_writable).then(|| hash.to_owned());
        slot.home = home;
        slot.must_stay_protected = must_stay_protected;
        self.floppies.add(slot)
    }

    fn opener<'a>(&'a self, options: &'a Options, known_folders: &'a [PathBuf]) -> Opener<'a> {
        let access = if self.read_only { Access::Try } else { Access::Write };
        Opener { access, shelf: &self.shelf, known_folders, password: options.password.as_deref() }
    }

    fn add_hard_disc(&mut self, path: &Path, disc: HardDisc) -> usize {
        self.hard_disc_files.push(full(path));
        self.host.hard_discs.push(disc);
        self.host.hard_discs.len() - 1
    }

    /// Returns the disc's place in the list, and a hash that names it.
    pub(crate) fn add_image(
        &mut self,
        path: &Path,
        disc: hard_disc::HardDisc,
        file: File,
        options: &Options,
    ) -> Result<(usize, String)> {
        let (disc, hash) = self.opener(options, &known_folders(options)).image(path, disc, file)?;
        Ok((self.add_hard_disc(path, disc), hash))
    }

    /// As [`add_image`](Self::add_image), for a file that holds only a disc's difference from one.
    pub(crate) fn add_difference(&mut self, path: &Path, difference: Difference, options: &Options) -> (usize, String) {
        let mut disc = self.opener(options, &known_folders(options)).difference(path, difference);
        let hash = disc.hash_of_start();
        (self.add_hard_disc(path, disc), hash)
    }

    /// Returns the volume's number.
    pub(crate) fn add_files(&mut self, path: &Path, tree: Tree, hash: &str) -> usize {
        self.add_archive(leaf(path), tree, Original::new(path, hash, Part::Files))
    }

    /// As [`add_files`](Self::add_files), for the one disc that is in no file.
    pub(crate) fn add_demo(&mut self, tree: Tree, hash: &str) -> usize {
        let name = "Demo".to_owned();
        let original = Original { path: name.clone(), id: FileId::default(), hash: hash.into(), part: Part::Files };
        self.add_archive(name, tree, original)
    }

    fn add_archive(&mut self, name: String, tree: Tree, original: Original) -> usize {
        let hash = original.hash.clone();
        let (overlay, saved) = self.shelf.open(original, &overlay::key_1(&hash), &mut self.messages);
        let archive = Box::new(Archive::open(tree, &name, overlay, saved));
        self.host.mount(&name, VolumeKind::Archive(archive), (name.clone(), hash))
    }

    /// Returns the volume's number, and a hash that names it. `is_file` tells a `FILE` from a `--hostfs` folder.
    pub(crate) fn add_folder(&mut self, path: &Path, is_file: bool) -> Result<(usize, String)> {
        if path.is_file() {
            return Err(Error::file(
                path,
                "this is a file, not a folder; open it instead (on the command line: without --hostfs)",
            ));
        }
        let name = leaf(&full(path));
        let folder = HostFolder::open(path, &name).map_err(|error| Error::reading(path, &error))?;
        let mut folder = folder.configured(self.read_only, self.utc_offset);
        let hash = if is_file { hash_of_folder(&mut folder) } else { String::new() };
        Ok((self.host.mount(&name, VolumeKind::Folder(Box::new(folder)), (name.clone(), String::new())), hash))
    }

    /// Shows one of a hard disc's partitions through HostFS. Gives the volume's number, and its name in full.
    pub(crate) fn mount_partition(
        &mut self,
        label: &str,
        file: &Path,
        index: usize,
        range: Range<u64>,
    ) -> (usize, String) {
        let number = self.host.mount(label, VolumeKind::HardDisc(index, range), (leaf(file), String::new()));
        (number, format!("HostFS::{}", self.host.volumes[number].name))
    }

    /// Refuses a high-density disc on a machine whose controller cannot read one.
    pub(crate) fn check_density(&self, index: usize, model: Model) -> Result<()> {
        let (slot, can_read) = (&self.floppies.slots[index], |model: Model| model.spec().io == IoKind::Ioeb);
        if slot.floppy.is_high_density() && !can_read(model) {
            let models = model_list(&models_with(can_read));
            let problem = format!("this is a high-density disc, which the {model} cannot read; choose {models}");
            return Err(Error::file(&slot.source, problem));
        }
        Ok(())
    }

    /// Whether a file, named in full, is a disc's and has been changed by nobody but us.
    pub(crate) fn is_as_we_left(&self, path: &Path) -> bool {
        self.floppies.slots.iter().any(|slot| slot.is_as_we_left(path))
            || self.host.hard_discs.iter().any(|disc| disc.is_as_we_left(path))
    }

    /// Takes on what the guest has saved in an earlier opening of the same files, and what that has yet to say.
    /// `machine` is the new one, which has yet to run.
    pub(crate) fn take_over(&mut self, old: &mut Self, machine: &mut Machine) {
        old.host.notify(None, FileEvent::Reset);
        for volume in &mut self.host.volumes {
            let earlier = old.host.volumes.iter_mut().find(|earlier| earlier.name == volume.name);
            if let Some((archive, earlier)) = volume.archive_mut().zip(earlier.and_then(Mounted::archive_mut))
                && let Some(overlay) = archive.take_over(earlier)
            {
                // The opening has said that this overlay is another version's, which it no longer is.
                self.messages.retain(|message| !message.text().contains(&shown(&overlay)));
            }
        }
        self.messages.splice(..0, old.take_messages());
        for index in self.floppies.take_over(&mut old.floppies) {
            if let Some(drive) = self.floppies.drive_of(index, machine) {
                machine.input(Input::InsertFloppy { drive, disc: Box::new(self.floppies.slots[index].floppy.clone()) });
            }
        }
    }

    /// Lets a build replace the images, which Syracuse's own tools will not do to a locked file. Each is locked again,
    /// and checked for changes, when it is next written.
    pub(crate) fn unlock_images(&self) {
        let floppies = self.floppies.slots.iter().filter_map(|slot| slot.home.image.as_ref().map(|(image, _)| image));
        floppies.chain(self.host.hard_discs.iter().filter_map(HardDisc::locked_image)).for_each(LockedFile::unlock);
    }

    pub(crate) fn locked_files(&self) -> impl Iterator<Item = &LockedFile> {
        self.floppies.locked_files().chain(self.host.locked_files())
    }
}
