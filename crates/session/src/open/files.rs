//! Opening the user's files, and telling from them which title this is.

use std::path::{Path, PathBuf};

use syracuse_timeline::State;

use super::launch::{DiscLocation, ProgramSource};
use crate::discs::{DRIVES, Discs, FloppyImage};
use crate::identify::{self, DiscSet, FileContents};
use crate::report::{Error, Message, Result};
use crate::settings::{AcornRom, Options, Profile, Title};
use crate::store::{self, hash_of_file, leaf};

/// What has been learnt from the files so far.
#[derive(Default)]
pub(super) struct GivenFiles {
    pub sources: Vec<ProgramSource>,
    pub software: Vec<PathBuf>,
    /// The disc for each floppy drive.
    pub drives: Vec<usize>,
    /// The first file that holds software.
    title: Option<SoftwareFile>,
    pub rom: Option<AcornRom>,
    pub state: Option<(PathBuf, Box<State>)>,
    /// The set that the first file is a disc of.
    set: Option<DiscSet>,
    /// That disc is a title in itself.
    stands_alone: bool,
}

struct SoftwareFile {
    path: PathBuf,
    /// Of its contents.
    hash: String,
    /// The guest can change those.
    is_writable: bool,
}

/// A file whose discs have joined the set of floppies.
struct AddedFloppies {
    file: SoftwareFile,
    /// Their places in the set.
    indexes: Vec<usize>,
}

impl AddedFloppies {
    fn new(discs: &mut Discs, path: &Path, images: Vec<FloppyImage>, hash: String) -> Self {
        let is_writable = images.iter().any(|image| image.rewritable);
        let indexes = discs.add_floppies(path, images, &hash);
        Self { file: SoftwareFile { path: path.to_owned(), hash, is_writable }, indexes }
    }
}

impl GivenFiles {
    /// Opens the user's files. With a profile, the rest of the first one's set of discs comes too.
    pub(super) fn add_files(&mut self, discs: &mut Discs, options: &Options) -> Result<()> {
        let Some((first, others)) = options.files.split_first() else { return Ok(()) };
        let set = options.profile.as_ref().and_then(|_| DiscSet::around(first));
        match set.and_then(|set| attach(set, first, discs, options)) {
            Some((set, added)) => {
                self.stands_alone = set.stands_alone(first);
                self.set = Some(set);
                self.give_drive(first, added);
            }
            None => self.add(discs, first, options)?,
        }
        for path in others {
            self.add(discs, path, options)?;
        }
        self.add_rest_of_set(discs, options);
        Ok(())
    }

    /// The discs of the set that the user did not name. They wait outside the drives.
    pub(super) fn rest_of_set(&self, options: &Options) -> Vec<PathBuf> {
        let given: Vec<PathBuf> = options.files.iter().map(|file| store::full(file)).collect();
        let files = self.set.iter().flat_map(|set| &set.files);
        files.map(|file| store::full(file)).filter(|file| !given.contains(file)).collect()
    }

    /// The set, unless the disc that was opened is a title in itself.
    fn set_as_title(&self) -> Option<&DiscSet> {
        self.set.as_ref().filter(|_| !self.stands_alone)
    }

    /// A set starts from its first disc.
    fn add_rest_of_set(&mut self, discs: &mut Discs, options: &Options) {
        let first = self.set_as_title().map(|set| store::full(&set.files[0]));
        for file in self.rest_of_set(options) {
            let Some(&index) = discs.floppies_from(&file).first() else { continue };
            let leads = Some(&file) == first.as_ref();
            let position = if leads { 0 } else { self.sources.len() };
            self.sources.insert(
                position,
                ProgramSource { file, place: DiscLocation::Floppy { index, drive: 0 }, is_passive: !leads },
            );
        }
    }

    pub(super) fn add(&mut self, discs: &mut Discs, path: &Path, options: &Options) -> Result<()> {
        match identify::read(path, options.password.as_deref(), &mut discs.messages)? {
            FileContents::Floppies(images) => {
                self.give_drive(path, AddedFloppies::new(discs, path, images, hash_of_file(path)?))
            }
            FileContents::HardDisc(disc, file) => {
                let (index, hash) = discs.add_image(path, disc, file, options)?;
                self.search(path, DiscLocation::HardDisc { index, drive: 0 });
                self.note(SoftwareFile { path: path.to_owned(), hash, is_writable: true });
            }
            FileContents::Difference(difference) => {
                let (index, hash) = discs.add_difference(path, *difference, options);
                self.search(path, DiscLocation::HardDisc { index, drive: 0 });
                self.note(SoftwareFile { path: path.to_owned(), hash, is_writable: true });
            }
            FileContents::Archive(tree) | FileContents::Program(tree) => {
                let hash = hash_of_file(path)?;
                self.search(path, DiscLocation::Volume(discs.add_files(path, tree, &hash)));
                self.note(SoftwareFile { path: path.to_owned(), hash, is_writable: false });
            }
            FileContents::Folder(folder) => {
                let (number, hash) = discs.add_folder(&folder, true)?;
                self.search(path, DiscLocation::Volume(number));
                self.note(SoftwareFile { path: folder, hash, is_writable: true });
            }
            FileContents::Rom(rom) => self.rom = Some(rom),
            FileContents::State(_) if self.state.is_some() => {
                return Err(Error::file(path, "only one save state can be opened at a time; leave one out"));
            }
            FileContents::State(state) => self.state = Some((path.to_owned(), state)),
        }
        Ok(())
    }

    /// The discs of one file take turns in one drive, if one is free.
    fn give_drive(&mut self, path: &Path, added: AddedFloppies) {
        let drive = self.drives.len() as u8;
        if let Some(&first) = added.indexes.first().filter(|first| drive < DRIVES && !self.drives.contains(first)) {
            for &index in &added.indexes {
                self.search(path, DiscLocation::Floppy { index, drive });
            }
            self.drives.push(first);
        }
        self.note(added.file);
    }

    /// Makes a disc one of those in which a program is looked for.
    fn search(&mut self, file: &Path, place: DiscLocation) {
        self.sources.push(ProgramSource { file: file.to_owned(), place, is_passive: false });
    }

    fn note(&mut self, file: SoftwareFile) {
        self.software.push(file.path.clone());
        self.title.get_or_insert(file);
    }

    /// The title, and the hash of what its file now holds.
    pub(super) fn title(&self, options: &Options) -> (Title, String) {
        let Some(SoftwareFile { path, hash, is_writable }) =
            self.title.as_ref().filter(|_| options.bare_title.is_none())
        else {
            return (options.bare_title.clone().unwrap_or_default(), String::new());
        };
        let (path, content) = (store::full(path), hash[..16].to_owned());
        let known = options.profile.as_ref().and_then(|profile| {
            profile.first_hash(&content, &path, *is_writable).or_else(|| hash_of_set(self.set_as_title()?, profile))
        });
        let file_name = leaf(&path);
        let stem = file_name.split([',', '.']).find(|part| !part.is_empty()).unwrap_or(&file_name);
        let name = self.set_as_title().map_or(stem, |set| &set.name).to_owned();
        (Title { name, hash: known.unwrap_or_else(|| content.clone()), path: Some(path) }, content)
    }
}

/// Adds a set's discs in their order, if `opened` and another of its files hold floppies. Returns the set of those,
/// and what was learnt of `opened`.
fn attach(mut set: DiscSet, opened: &Path, discs: &mut Discs, options: &Options) -> Option<(DiscSet, AddedFloppies)> {
    let read =
        |file: &Path, messages: &mut Vec<Message>| match identify::read(file, options.password.as_deref(), messages) {
            Ok(FileContents::Floppies(images)) => Some((file.to_owned(), images, hash_of_file(file).ok()?)),
            _ => None,
        };
    let mut warnings: Vec<Message> = Vec::new();
    let mut own = Some(read(opened, &mut warnings)?);
    let members: Vec<_> = set
        .files
        .iter()
        .filter_map(|file| if file == opened { own.take() } else { read(file, &mut Vec::new()) })
        .collect();
    if members.len() < 2 {
        return None;
    }
    set.files.clear();
    let mut own = None;
    for (file, images, hash) in members {
        let added = AddedFloppies::new(discs, &file, images, hash);
        if file == opened {
            own = Some(added);
        }
        set.files.push(file);
    }
    discs.messages.append(&mut warnings);
    Some((set, own?))
}

/// A set is the title that any of its discs has been, or else is known by its first.
fn hash_of_set(set: &DiscSet, profile: &Profile) -> Option<String> {
    let content = |file: &Path| hash_of_file(file).ok().map(|hash| hash[..16].to_owned());
    let known = set
        .files
        .iter()
        .filter(|file| !set.stands_alone(file))
        .find_map(|file| profile.first_hash(&content(file)?, &store::full(file), true));
    known.or_else(|| content(&set.files[0]))
}
