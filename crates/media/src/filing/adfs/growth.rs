//! Making a big directory larger. Each growth is a change of its own, which leaves the disc sound.

use super::Adfs;
use super::directory::Directory;
use super::map::new::SYSTEM_ID;
use super::map::{Map, bad_map, fragment_id};
use crate::volume::{Storage, VolumeError};

impl<S: Storage> Adfs<S> {
    /// Sees that the directory at `path` can take these names. It may move, so any copy of it, of its parent or of
    /// its children must be read again.
    pub(super) fn make_room(&mut self, path: &[String], names: &[&str]) -> Result<(), VolumeError> {
        let directory = self.look_in(path)?;
        match directory.size_with(names) {
            None => Err(VolumeError::DirectoryFull),
            Some(size) if size == directory.size => Ok(()),
            Some(size) => {
                let directory = directory.clone();
                self.grow(path, directory, size)
            }
        }
    }

    fn grow(&mut self, path: &[String], mut directory: Directory, size: u32) -> Result<(), VolumeError> {
        let old_id = fragment_id(directory.address);
        let has_lodgers = directory.objects.iter().any(|object| fragment_id(object.address) == old_id);
        let is_alone = old_id > SYSTEM_ID && directory.address & 0xFF <= 1 && !has_lodgers;
        let Map::New(map) = &mut self.map else { return Err(bad_map()) };
        let must_move = !(is_alone && map.resize(old_id, size)?);

        // Read first, so that a broken one stops the move before anything is written.
        let mut children = Vec::new();
        if must_move {
            for object in directory.objects.iter().filter(|object| object.entry.is_directory) {
                children.push(self.read_directory(object.address)?);
            }
            directory.address = self.map.allocate_directory(size)?;
        }
        directory.size = size;
        if path.is_empty() {
            directory.parent = directory.address;
        }
        self.write_directory(&mut directory)?;
        self.point_to(path, &directory)?;
        for mut child in children {
            child.parent = directory.address;
            self.write_directory(&mut child)?;
        }
        if must_move
            && is_alone
            && let Map::New(map) = &mut self.map
        {
            map.resize(old_id, 0)?;
        }
        self.trail.clear();
        self.map.store(&mut self.storage)
    }

    /// Tells a directory's parent, or for the root the disc record, where it now is and how large.
    fn point_to(&mut self, path: &[String], directory: &Directory) -> Result<(), VolumeError> {
        let Some((name, above)) = path.split_last() else {
            if let Map::New(map) = &mut self.map {
                map.set_root(directory.address, directory.size);
            }
            self.root = directory.address;
            return self.map.store(&mut self.storage);
        };
        let mut parent = self.look_in(above)?.clone();
        let index = parent.find(name).ok_or(VolumeError::NotFound)?;
        parent.objects[index].address = directory.address;
        parent.objects[index].entry.length = directory.size;
        self.write_directory(&mut parent)
    }
}
