//! Opening the user's files, and telling from them which title this is.

use std::path::{Path, PathBuf};

use syracuse_media::file_type;
use syracuse_media::tree::Tree;
use syracuse_media::volume::READ;
use syracuse_timeline::State;

use crate::error::{Error, Result};
use crate::floppies::DRIVES;
use crate::identify::{self, Held, leaf};
use crate::launch::{Place, Source};
use crate::media::{Media, hash_of_file};
use crate::power_on::DEMO;
use crate::rom::AcornRom;
use crate::{DiscSet, Options, Profile, Title, store};

/// What has been learnt from the files so far.
#[derive(Default)]
pub(crate) struct Opened {
    pub sources: Vec<Source>,
    pub software: Vec<PathBuf>,
    /// The disc for each floppy drive.
    pub drives: Vec<usize>,
    /// The first file that holds software, its content's hash, and whether the guest can change that.
    pub title: Option<(PathBuf, String, bool)>,
    pub rom: Option<AcornRom>,
    pub state: Option<(PathBuf, Box<State>)>,
    /// The set that the first file is a disc of.
    set: Option<DiscSet>,
    stands_alone: bool,
}

impl Opened {
    /// Opens the user's files. With a profile, the discs that are named as the first one's fellows come too.
    pub(crate) fn add_files(&mut self, media: &mut Media, options: &Options) -> Result<()> {
        let Some(first) = options.files.first() else { return Ok(()) };
        let set = options.profile.as_ref().and_then(|_| DiscSet::around(first));
        self.set = set.and_then(|set| attach(set, first, media, options));
        self.stands_alone = self.set.as_ref().is_some_and(|set| set.stands_alone(first));
        for path in &options.files {
            self.add(media, path, options)?;
        }
        self.add_fellows(media, options);
        Ok(())
    }

    /// The discs of the set that the user did not name. They wait outside the drives.
    pub(crate) fn fellows(&self, options: &Options) -> Vec<PathBuf> {
        let given: Vec<PathBuf> = options.files.iter().map(|file| store::full(file)).collect();
        let files = self.set.iter().flat_map(|set| &set.files);
        files.map(|file| store::full(file)).filter(|file| !given.contains(file)).collect()
    }

    /// The set, unless the disc that was opened is a title in itself.
    fn set_as_title(&self) -> Option<&DiscSet> {
        self.set.as_ref().filter(|_| !self.stands_alone)
    }

    /// A set starts from its first disc.
    fn add_fellows(&mut self, media: &mut Media, options: &Options) {
        let first = self.set_as_title().map(|set| store::full(&set.files[0]));
        for file in self.fellows(options) {
            let Some(&index) = media.floppies_from(&file).first() else { continue };
            let leads = Some(&file) == first.as_ref();
            let position = if leads { 0 } else { self.sources.len() };
            self.sources
                .insert(position, Source { file, place: Place::Floppy { index, drive: 0 }, is_passive: !leads });
        }
    }

    pub(crate) fn add(&mut self, media: &mut Media, path: &Path, options: &Options) -> Result<()> {
        let held = identify::read(path, options.password.as_deref(), &mut media.messages)?;
        let mut source = |place| self.sources.push(Source { file: path.to_owned(), place, is_passive: false });
        let (path, hash, is_writable) = match held {
            Held::Floppies(discs) => {
                let (hash, is_writable) = (hash_of_file(path)?, discs.iter().any(|disc| disc.rewritable));
                let indexes = media.add_floppies(path, discs, &hash);
                let drive = self.drives.len() as u8;
                // The discs of one file take turns in one drive.
                if let Some(&first) = indexes.first().filter(|first| drive < DRIVES && !self.drives.contains(first)) {
                    indexes.into_iter().for_each(|index| source(Place::Floppy { index, drive }));
                    self.drives.push(first);
                }
                (path.to_owned(), hash, is_writable)
            }
            Held::HardDisc(disc, file) => {
                let (index, hash) = media.add_image(path, disc, file, options)?;
                source(Place::HardDisc { index, drive: 0 });
                (path.to_owned(), hash, true)
            }
            Held::Difference(difference) => {
                let (index, hash) = media.add_difference(path, *difference, options);
                source(Place::HardDisc { index, drive: 0 });
                (path.to_owned(), hash, true)
            }
            Held::Archive(tree) | Held::Program(tree) => {
                let hash = hash_of_file(path)?;
                source(Place::Volume(media.add_files(path, tree, &hash)));
                (path.to_owned(), hash, false)
            }
            Held::Folder(folder) => {
                let (number, hash) = media.add_folder(&folder, true)?;
                source(Place::Volume(number));
                (folder, hash, true)
            }
            Held::Rom(rom) => {
                self.rom = Some(rom);
                return Ok(());
            }
            Held::State(_) if self.state.is_some() => {
                return Err(Error::file(path, "only one save state can be opened at a time; leave one out"));
            }
            Held::State(state) => {
                self.state = Some((path.to_owned(), state));
                return Ok(());
            }
        };
        self.software.push(path.clone());
        self.title.get_or_insert((path, hash, is_writable));
        Ok(())
    }

    pub(crate) fn add_demo(&mut self, media: &mut Media) {
        let (mut tree, program) = (Tree::new("Demo"), syracuse_demo::PROGRAM.to_vec());
        let (load, exec) = file_type::stamp(file_type::ABSOLUTE, 0);
        tree.insert(&["Demo".to_owned()], load, exec, READ, program).expect("an empty disc has room for the demo");
        let place = Place::Volume(media.add_demo(tree, DEMO));
        self.sources.insert(0, Source { file: "the demo".into(), place, is_passive: false });
    }

    /// The title, and the hash of what its file now holds.
    pub(crate) fn title(&self, options: &Options) -> (Title, String) {
        let Some((path, hash, is_writable)) = self.title.as_ref().filter(|_| options.bare_title.is_none()) else {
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

/// Adds a set's discs in their order, if `opened` and another of its files hold floppies. Returns the set of those.
fn attach(mut set: DiscSet, opened: &Path, media: &mut Media, options: &Options) -> Option<DiscSet> {
    let read = |file: &Path| match identify::read(file, options.password.as_deref(), &mut Vec::new()) {
        Ok(Held::Floppies(discs)) => Some((file.to_owned(), discs, hash_of_file(file).ok()?)),
        _ => None,
    };
    let mut own = Some(read(opened)?);
    let members: Vec<_> =
        set.files.iter().filter_map(|file| if file == opened { own.take() } else { read(file) }).collect();
    if members.len() < 2 {
        return None;
    }
    set.files.clear();
    for (file, discs, hash) in members {
        media.add_floppies(&file, discs, &hash);
        set.files.push(file);
    }
    Some(set)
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
