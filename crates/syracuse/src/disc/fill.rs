//! Putting sources' files on a new disc or in a zip. Whatever can be refused is refused before a file is read.

use syracuse_media::adfs::Adfs;
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Entry, Fault, Storage, Volume, VolumeError, walk_by};

use super::source::{LeftOut, Source};

/// How much of a file is in memory at once. An archive's member is no longer, so it is unpacked only once.
const CHUNK: u32 = Tree::LARGEST_FILE as u32;

/// All that is to be stored, in the order in which `*Copy` would store it.
pub(super) struct Plan {
    sources: Vec<(Source, Objects)>,
}

type Objects = Vec<(Vec<String>, Entry)>;

/// What a target has left.
struct Room<'a> {
    bytes: u64,
    directory_capacity: Option<usize>,
    /// No more than an object really takes. None if it could never be stored.
    space_for: &'a dyn Fn(&Entry) -> Option<u64>,
}

impl Room<'_> {
    /// A directory of a later source may be one that is there already, and so take no more room.
    fn take(&mut self, directory: &[String], entries: &[Entry], is_first_source: bool) -> Result<(), Fault> {
        let fault = |entry: &Entry, error| ([directory, std::slice::from_ref(&entry.name)].concat(), error);
        if let Some(extra) = self.directory_capacity.and_then(|capacity| entries.get(capacity)) {
            return Err(fault(extra, VolumeError::DirectoryFull));
        }
        for entry in entries.iter().filter(|entry| is_first_source || !entry.is_directory) {
            let left = (self.space_for)(entry).and_then(|space| self.bytes.checked_sub(space));
            self.bytes = left.ok_or_else(|| fault(entry, VolumeError::DiscFull))?;
        }
        Ok(())
    }

    /// Lists a source, but no further than the room lasts.
    fn list(&mut self, source: &mut Source, is_first_source: bool) -> Result<Objects, Fault> {
        let mut refusal = None;
        let (objects, faults) = walk_by(|path| {
            if refusal.is_some() {
                return Ok(Vec::new());
            }
            let entries = source.list(path)?;
            refusal = self.take(path, &entries, is_first_source).err();
            Ok(if refusal.is_none() { entries } else { Vec::new() })
        });
        refusal.or(faults.into_iter().next()).map_or(Ok(objects), Err)
    }

    fn plan(mut self, sources: Vec<Source>) -> Result<Plan, Fault> {
        let listed = |(index, mut source)| self.list(&mut source, index == 0).map(|objects| (source, objects));
        Ok(Plan { sources: sources.into_iter().enumerate().map(listed).collect::<Result<_, _>>()? })
    }
}

impl Plan {
    pub fn for_disc(disc: &mut Adfs<impl Storage>, sources: Vec<Source>) -> Result<Plan, Fault> {
        let (bytes, _) = disc.space().map_err(|error| (Vec::new(), error))?;
        let space_for = |entry: &Entry| Some(disc.space_for(entry, 0));
        Room { bytes, directory_capacity: disc.directory_capacity(), space_for: &space_for }.plan(sources)
    }

    pub fn for_tree(tree: &mut Tree, sources: Vec<Source>) -> Result<Plan, Fault> {
        let (bytes, _) = tree.space().map_err(|error| (Vec::new(), error))?;
        let space_for = |entry: &Entry| {
            let length = if entry.is_directory { 0 } else { entry.length.into() };
            (length <= Tree::LARGEST_FILE).then_some(length)
        };
        Room { bytes, directory_capacity: None, space_for: &space_for }.plan(sources)
    }

    pub fn files(&self) -> usize {
        self.objects().filter(|(_, entry)| !entry.is_directory).count()
    }

    pub fn left_out(&mut self) -> Result<Vec<LeftOut>, String> {
        let lists = self.sources.iter_mut().map(|(source, _)| source.left_out());
        Ok(lists.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    fn objects(&self) -> impl Iterator<Item = &(Vec<String>, Entry)> {
        self.sources.iter().flat_map(|(_, objects)| objects)
    }

    /// Makes the whole catalogue, with `make_file` for each file, and only then copies the contents.
    pub fn carry_out<V: Volume>(
        mut self,
        target: &mut V,
        make_file: impl Fn(&mut V, &[String], &Entry) -> Result<(), VolumeError>,
    ) -> Result<(), Fault> {
        for (path, entry) in self.objects() {
            let made = match target.entry(path) {
                _ if entry.is_directory => target.create_directory(path),
                // No source may replace another's file.
                Ok(_) => Err(VolumeError::AlreadyExists),
                Err(_) => make_file(target, path, entry),
            };
            let described = made.and_then(|()| target.set_info(path, entry.load, entry.exec, entry.attributes));
            described.map_err(|error| (path.clone(), error))?;
        }
        for (source, objects) in &mut self.sources {
            for (path, entry) in objects.iter().filter(|(_, entry)| !entry.is_directory) {
                copy_contents(source, target, path, entry.length).map_err(|error| (path.clone(), error))?;
            }
        }
        Ok(())
    }
}

fn copy_contents(
    source: &mut Source,
    target: &mut dyn Volume,
    path: &[String],
    length: u32,
) -> Result<(), VolumeError> {
    for offset in (0..length.max(1)).step_by(CHUNK as usize) {
        let data = source.read(path, offset, CHUNK)?;
        if data.len() != (length - offset).min(CHUNK) as usize {
            return Err(VolumeError::Other("its length changed while it was being copied; try again".into()));
        }
        target.write(path, offset, &data)?;
    }
    Ok(())
}
