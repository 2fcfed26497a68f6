//! The hard discs and HostFS volumes that a machine was given, and the answers to its calls on them.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use syracuse_machine::{FileEvent, FileRequest, Host, Reply, Request};
use syracuse_media::adfs::Adfs;
use syracuse_media::hard_disc::Window;
use syracuse_media::names;
use syracuse_media::volume::{Entry, Storage, Volume, VolumeError, fold};
use syracuse_timeline::Rewindable;

use super::archive::Archive;
use super::folder::{FilesInUse, HostFolder, Rewritten};
use super::hard_disc::HardDisc;
use super::write_back::Guest;
use crate::report::Message;
use crate::store::LockedFile;

/// The most that one request reads: all the memory that a machine can have.
const LONGEST_READ: u32 = 16 << 20;
const LONGEST_DISC_NAME: usize = 10;

pub(crate) enum VolumeKind {
    Folder(Box<HostFolder>),
    Archive(Box<Archive>),
    /// A partition that the machine cannot have as a drive: its hard disc's place in the list, and its bytes in that.
    HardDisc(usize, Range<u64>),
}

/// One of the discs that HostFS shows.
pub(crate) struct Mounted {
    pub name: String,
    pub contents: VolumeKind,
    /// The name and hash of the file that it came from; a folder has no hash.
    pub source: (String, String),
}

/// The directory that is being read in batches.
struct Listing {
    volume: u8,
    path: Vec<String>,
    entries: Vec<Entry>,
}

#[derive(Default)]
pub(crate) struct HostFiles {
    pub volumes: Vec<Mounted>,
    pub hard_discs: Vec<HardDisc>,
    /// Which of `hard_discs` the machine's own controller has, by drive.
    pub drives: Vec<usize>,
    /// Innermost last: a walk of a tree comes back to each directory after reading those within it.
    listings: Vec<Listing>,
    /// The number of the machine's next call.
    next_call: usize,
    rewritten: Rewritten,
    pub files_in_use: FilesInUse,
}

fn serve(volume: &mut dyn Volume, request: &FileRequest<'_>) -> Result<Reply, VolumeError> {
    let done = |result: Result<(), VolumeError>| result.map(|()| Reply::Done);
    match *request {
        FileRequest::Name => Ok(Reply::Name(volume.name())),
        FileRequest::Entry { path } => volume.entry(path).map(Reply::Entry),
        FileRequest::List { path, .. } => volume.list(path).map(Reply::Entries),
        FileRequest::Read { path, offset, length } => {
            volume.read(path, offset, length.min(LONGEST_READ)).map(Reply::Data)
        }
        FileRequest::Write { path, offset, data } => done(volume.write(path, offset, data)),
        FileRequest::Save { path, load, exec, data } => done(volume.save(path, load, exec, data)),
        FileRequest::SetLength { path, length } => done(volume.set_length(path, length)),
        FileRequest::SetInfo { path, load, exec, attributes } => done(volume.set_info(path, load, exec, attributes)),
        FileRequest::CreateDirectory { path } => done(volume.create_directory(path)),
        FileRequest::Remove { path } => done(volume.remove(path)),
        FileRequest::Rename { from, to } => done(volume.rename(from, to)),
        FileRequest::Space => volume.space().map(|(free, total)| Reply::Space { free, total }),
        // Only a folder changes behind the machine's back.
        FileRequest::Fingerprint { .. } => Err(VolumeError::NotFound),
    }
}

impl HostFiles {
    /// The name that the next disc would get from `label`.
    pub(super) fn free_name(&self, label: &str) -> String {
        let letters = names::from_host(label).0;
        let letters = letters.split('/').find(|part| !part.is_empty()).unwrap_or_default().chars();
        let mut stem: String =
            letters.filter(|letter| letter.is_ascii_alphanumeric() || "-_".contains(*letter)).collect();
        // One character, or digits alone, would read as a drive number.
        if stem.len() < 2 || !stem.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
            stem.insert_str(0, "Disc");
        }
        stem.truncate(LONGEST_DISC_NAME);
        let numbered = (2..).map(|number| format!("{}{number}", &stem[..stem.len().min(LONGEST_DISC_NAME - 2)]));
        let is_free = |name: &String| self.volumes.iter().all(|volume| fold(&volume.name) != fold(name));
        std::iter::once(stem.clone()).chain(numbered).find(is_free).unwrap_or_default()
    }

    /// Adds a disc to HostFS under a name made from `label`, and returns its number.
    pub(crate) fn mount(&mut self, label: &str, mut contents: VolumeKind, source: (String, String)) -> usize {
        let name = self.free_name(label);
        if let VolumeKind::Folder(folder) = &mut contents {
            folder.join(self.volumes.len(), &self.rewritten, &self.files_in_use);
        }
        self.volumes.push(Mounted { name, contents, source });
        self.volumes.len() - 1
    }

    pub(crate) fn with_volume<R>(
        &mut self,
        number: usize,
        act: impl FnOnce(&mut dyn Volume) -> R,
    ) -> Result<R, VolumeError> {
        Ok(match &mut self.volumes.get_mut(number).ok_or(VolumeError::NoDisc)?.contents {
            VolumeKind::Folder(folder) => act(folder.as_mut()),
            VolumeKind::Archive(archive) => act(archive.tree()),
            VolumeKind::HardDisc(index, range) => {
                act(&mut Adfs::open(Window::new(&mut self.hard_discs[*index], range.clone()))?)
            }
        })
    }

    /// Where an object is on the host, if its volume is a folder.
    pub(crate) fn real_path(&mut self, number: usize, path: &[String]) -> Option<PathBuf> {
        self.volumes.get_mut(number)?.folder_mut()?.real_path_of(path)
    }

    /// A directory is read afresh for its first batch only, so that listing it takes time linear in its size.
    fn list(&mut self, volume: u8, path: &[String], start: u32, count: u32) -> Result<Reply, VolumeError> {
        let known = self.listings.iter().position(|listing| listing.volume == volume && listing.path == path);
        let listing = match known.map(|index| self.listings.remove(index)).filter(|_| start > 0) {
            Some(listing) => listing,
            None => {
                let entries = self.with_volume(volume.into(), |volume| volume.list(path))??;
                Listing { volume, path: path.to_vec(), entries }
            }
        };
        let batch = listing.entries.iter().skip(start as usize).take(count as usize).cloned().collect();
        self.listings.drain(..self.listings.len().saturating_sub(15));
        self.listings.push(listing);
        Ok(Reply::Entries(batch))
    }

    fn file(&mut self, volume: u8, request: &FileRequest<'_>) -> Result<Reply, VolumeError> {
        let number = usize::from(volume);
        if let Some(answer) = self.folder(volume).and_then(|folder| folder.serve(request)) {
            return answer;
        }
        match *request {
            FileRequest::Name => Ok(Reply::Name(self.volumes.get(number).ok_or(VolumeError::NoDisc)?.name.clone())),
            FileRequest::List { path, start, count } => self.list(volume, path, start, count),
            _ => {
                if matches!(request, FileRequest::Remove { .. } | FileRequest::Rename { .. }) {
                    // Programs that empty a directory expect its later entries to move up.
                    self.listings.clear();
                }
                let call = self.next_call;
                if let Some(answer) = self.archive(volume).and_then(|archive| archive.serve(call, request)) {
                    return answer;
                }
                self.with_volume(number, |volume| serve(volume, request))?
            }
        }
    }

    fn drive(&mut self, drive: u8) -> Result<&mut HardDisc, VolumeError> {
        Ok(&mut self.hard_discs[*self.drives.get(usize::from(drive)).ok_or(VolumeError::NoDisc)?])
    }

    fn folder(&mut self, volume: u8) -> Option<&mut HostFolder> {
        self.volumes.get_mut(usize::from(volume))?.folder_mut()
    }

    fn folders_mut(&mut self) -> impl Iterator<Item = &mut HostFolder> {
        self.volumes.iter_mut().filter_map(Mounted::folder_mut)
    }

    fn archive(&mut self, volume: u8) -> Option<&mut Archive> {
        self.volumes.get_mut(usize::from(volume))?.archive_mut()
    }

    fn archives(&self) -> impl Iterator<Item = &Archive> {
        self.volumes.iter().filter_map(Mounted::archive)
    }

    fn archives_mut(&mut self) -> impl Iterator<Item = &mut Archive> {
        self.volumes.iter_mut().filter_map(Mounted::archive_mut)
    }

    /// The guest as one of the hard discs meets it.
    pub(crate) fn guest_of(&self, index: usize, guest: Guest) -> Guest {
        Guest { has_own_filing_system: guest.has_own_filing_system && self.drives.contains(&index), ..guest }
    }

    pub(crate) fn follow(&mut self, guest: Guest) {
        for index in 0..self.hard_discs.len() {
            let guest = self.guest_of(index, guest);
            self.hard_discs[index].follow(guest);
        }
    }

    /// Takes back, from the machine's view, its call number `call` and all that came after.
    pub(crate) fn take_back_from(&mut self, call: usize) {
        if call < self.next_call {
            self.hard_discs.iter_mut().for_each(|disc| disc.take_back_from(call));
            self.archives_mut().for_each(|archive| archive.take_back_from(call));
            self.folders_mut().for_each(HostFolder::leave_drafts);
            self.listings.clear();
            self.next_call = call;
        }
    }

    /// For a machine that has been loaded from a state.
    pub(crate) fn start_new_line(&mut self) {
        self.folders_mut().for_each(HostFolder::leave_drafts);
        self.listings.clear();
        self.next_call = 0;
    }

    pub(crate) fn write_back(&mut self, at_once: bool) {
        self.archives_mut().for_each(|archive| archive.write_back(at_once));
        self.hard_discs.iter_mut().for_each(|disc| disc.write_back(at_once));
    }

    pub(crate) fn pass_on_messages(&mut self, messages: &mut Vec<Message>) {
        self.folders_mut().for_each(|folder| messages.append(&mut folder.messages));
        self.archives_mut().for_each(|archive| messages.append(&mut archive.messages));
        self.hard_discs.iter_mut().for_each(|disc| messages.append(&mut disc.messages));
    }

    pub(crate) fn is_about_to_write(&self) -> bool {
        self.hard_discs.iter().any(HardDisc::is_about_to_write) || self.archives().any(Archive::is_about_to_write)
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.hard_discs.iter().any(HardDisc::is_unsaved) || self.archives().any(Archive::is_unsaved)
    }

    /// Saves in `folder` whatever could not be saved where it belongs, adding each new path to `saved`.
    pub(crate) fn save_in(&mut self, folder: &Path, saved: &mut Vec<PathBuf>) -> io::Result<()> {
        for archive in self.archives_mut().filter(|archive| archive.is_unsaved()) {
            archive.save_in(folder, saved)?;
        }
        self.hard_discs.iter_mut().try_for_each(|disc| disc.save_in(folder, saved))
    }

    pub(crate) fn locked_files(&self) -> impl Iterator<Item = &LockedFile> {
        let archives = self.archives().filter_map(Archive::locked_file);
        archives.chain(self.hard_discs.iter().flat_map(HardDisc::locked_files))
    }

    fn answer(&mut self, request: Request<'_>) -> Result<Reply, VolumeError> {
        match request {
            Request::File { volume, request } => self.file(volume, &request),
            Request::ReadHardDisc { drive, offset, length } => {
                let mut data = vec![0; length.min(LONGEST_READ) as usize];
                self.drive(drive)?.read_at(offset, &mut data).map(|()| Reply::Data(data))
            }
            Request::WriteHardDisc { drive, offset, data } => {
                self.drive(drive)?.write_at(offset, data).map(|()| Reply::Done)
            }
        }
    }
}

impl Mounted {
    fn folder_mut(&mut self) -> Option<&mut HostFolder> {
        if let VolumeKind::Folder(folder) = &mut self.contents { Some(folder) } else { None }
    }

    pub(crate) fn archive(&self) -> Option<&Archive> {
        if let VolumeKind::Archive(archive) = &self.contents { Some(archive) } else { None }
    }

    pub(crate) fn archive_mut(&mut self) -> Option<&mut Archive> {
        if let VolumeKind::Archive(archive) = &mut self.contents { Some(archive) } else { None }
    }
}

impl Rewindable for HostFiles {
    fn expect_call(&mut self, number: usize) {
        self.take_back_from(number);
        self.next_call = number;
    }

    fn repeat(&mut self, number: usize, request: &Request<'_>) {
        if number < self.next_call {
            return;
        }
        self.next_call = number + 1;
        match *request {
            Request::WriteHardDisc { drive, offset, data } => {
                let Ok(disc) = self.drive(drive) else { return };
                disc.serve_call(number);
                disc.repeat_write(offset, data);
            }
            Request::File { volume, ref request } => {
                self.archive(volume).into_iter().for_each(|archive| archive.repeat(number, request));
            }
            Request::ReadHardDisc { .. } => {}
        }
    }

    fn earliest_call(&self) -> usize {
        let archives = self.archives().map(Archive::earliest_call);
        archives.chain(self.hard_discs.iter().map(HardDisc::earliest_call)).max().unwrap_or(0)
    }
}

impl Host for HostFiles {
    fn call(&mut self, request: Request<'_>) -> Result<Reply, VolumeError> {
        self.hard_discs.iter_mut().for_each(|disc| disc.serve_call(self.next_call));
        let answer = self.answer(request);
        self.next_call += 1;
        answer
    }

    fn notify(&mut self, volume: Option<u8>, event: FileEvent<'_>) {
        let is_meant = |(number, _): &(usize, _)| volume.is_none_or(|volume| usize::from(volume) == *number);
        for (_, mounted) in self.volumes.iter_mut().enumerate().filter(is_meant) {
            match &mut mounted.contents {
                VolumeKind::Folder(folder) => folder.notify(event),
                VolumeKind::Archive(archive) => archive.notify(self.next_call, event),
                VolumeKind::HardDisc(..) => {}
            }
        }
    }
}
