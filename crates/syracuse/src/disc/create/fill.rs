//! Putting sources' files on a new disc or in a zip. Whatever can be refused is refused before a file is read.

use std::collections::BTreeMap;

use syracuse_media::adfs::Adfs;
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Entry, Fault, Storage, Volume, VolumeError, walk_by};

use super::room::Room;
use super::source::FileSource;

/// How much of a file is in memory at once. An archive's member is no longer, so it is unpacked only once.
const CHUNK: u32 = Tree::LARGEST_FILE as u32;

/// All that is to be stored from each source, in the order in which `*Copy` would store it.
pub(super) struct FillPlan(Vec<Objects>);

type Objects = Vec<(Vec<String>, Entry)>;

/// Lists a source, but no further than the room lasts.
fn list(source: &mut FileSource, room: &mut Room, is_first_source: bool) -> Result<Objects, Fault> {
    let mut refusal = None;
    let (objects, faults) = walk_by(|path| {
        if refusal.is_some() {
            return Ok(Vec::new());
        }
        let entries = source.list(path, room)?;
        refusal = entries.iter().enumerate().find_map(|(others, entry)| {
            let error = match room.holds_name(&entry.name) {
                false => VolumeError::BadName,
                // It may be one that is there already, and so take no more room.
                true if entry.is_directory && !is_first_source => return None,
                true => room.take(entry, others).err()?,
            };
            Some(([path, std::slice::from_ref(&entry.name)].concat(), error))
        });
        Ok(if refusal.is_none() { entries } else { Vec::new() })
    });
    refusal.or(faults.into_iter().next()).map_or(Ok(objects), Err)
}

impl FillPlan {
    pub fn new(sources: &mut [FileSource], mut room: Room) -> Result<FillPlan, Fault> {
        let lists = sources.iter_mut().enumerate().map(|(index, source)| list(source, &mut room, index == 0));
        lists.collect::<Result<_, _>>().map(FillPlan)
    }

    pub fn files(&self) -> usize {
        self.0.iter().flatten().filter(|(_, entry)| !entry.is_directory).count()
    }

    /// Makes the whole catalogue, and only then copies the contents.
    pub fn fill_disc(&self, disc: &mut Adfs<impl Storage>, sources: &mut [FileSource]) -> Result<(), Fault> {
        if disc.has_long_names() {
            self.make_by_directories(disc)?;
        } else {
            self.make_one_by_one(disc, |disc, path, entry| disc.reserve(path, entry.load, entry.exec, entry.length))?;
        }
        self.copy(sources, disc)
    }

    pub fn fill_tree(&self, tree: &mut Tree, sources: &mut [FileSource]) -> Result<(), Fault> {
        self.make_one_by_one(tree, |tree, path, entry| tree.save(path, entry.load, entry.exec, &[]))?;
        self.copy(sources, tree)
    }

    fn make_one_by_one<V: Volume>(
        &self,
        target: &mut V,
        make_file: impl Fn(&mut V, &[String], &Entry) -> Result<(), VolumeError>,
    ) -> Result<(), Fault> {
        for (path, entry) in self.0.iter().flatten() {
            let made = match target.entry(path) {
                _ if entry.is_directory => target.create_directory(path),
                // No source may replace another's file.
                Ok(_) => Err(VolumeError::AlreadyExists),
                Err(_) => make_file(target, path, entry),
            };
            let described = made.and_then(|()| target.set_info(path, entry.load, entry.exec, entry.attributes));
            described.map_err(|error| (path.clone(), error))?;
        }
        Ok(())
    }

    fn make_by_directories(&self, disc: &mut Adfs<impl Storage>) -> Result<(), Fault> {
        // A directory sorts before those inside it.
        let mut directories: BTreeMap<&[String], Vec<Entry>> = BTreeMap::new();
        for (path, entry) in self.0.iter().flatten() {
            directories.entry(&path[..path.len() - 1]).or_default().push(entry.clone());
        }
        directories.into_iter().try_for_each(|(path, entries)| disc.reserve_all(path, &entries))
    }

    fn copy(&self, sources: &mut [FileSource], target: &mut dyn Volume) -> Result<(), Fault> {
        for (source, objects) in sources.iter_mut().zip(&self.0) {
            for (path, entry) in objects.iter().filter(|(_, entry)| !entry.is_directory) {
                copy_contents(source, target, path, entry.length).map_err(|error| (path.clone(), error))?;
            }
        }
        Ok(())
    }
}

fn copy_contents(
    source: &mut FileSource,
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
