//! ADFS as a [`Volume`].

use super::Adfs;
use super::directory::{Directory, DirectoryKind, Object};
use super::map::Map;
use crate::volume::{Entry, LOCKED, READ, Storage, Volume, VolumeError, WRITE, compare};

impl<S: Storage> Adfs<S> {
    pub(super) fn object(&mut self, path: &[String]) -> Result<&Object, VolumeError> {
        let (name, parent) = path.split_last().ok_or(VolumeError::IsDirectory)?;
        let directory = self.look_in(parent)?;
        Ok(&directory.objects[directory.find(name).ok_or(VolumeError::NotFound)?])
    }

    /// A file's address and length.
    fn file(&mut self, path: &[String]) -> Result<(u32, u32), VolumeError> {
        let Object { entry, address, .. } = self.object(path)?;
        if entry.is_directory { Err(VolumeError::IsDirectory) } else { Ok((*address, entry.length)) }
    }

    /// An object, and its directory without it.
    pub(super) fn take(&mut self, path: &[String]) -> Result<(Directory, Object), VolumeError> {
        let (name, parent) = path.split_last().ok_or(VolumeError::IsDirectory)?;
        let mut directory = self.look_in(parent)?.clone();
        let object = directory.objects.remove(directory.find(name).ok_or(VolumeError::NotFound)?);
        Ok((directory, object))
    }

    fn take_file(&mut self, path: &[String]) -> Result<(Directory, Object), VolumeError> {
        let (directory, object) = self.take(path)?;
        if object.entry.is_directory { Err(VolumeError::IsDirectory) } else { Ok((directory, object)) }
    }

    pub(super) fn put(&mut self, mut directory: Directory, object: Object) -> Result<(), VolumeError> {
        directory.insert(object)?;
        self.write_directory(&mut directory)
    }

    /// The name for a new object, and the path of its directory.
    fn split_new<'a>(&self, path: &'a [String]) -> Result<(&'a String, &'a [String]), VolumeError> {
        path.split_last().filter(|(name, _)| self.holds_name(name)).ok_or(VolumeError::BadName)
    }

    /// The directory for a new object, with room for it, and the object's name.
    fn place_for<'a>(&mut self, path: &'a [String]) -> Result<(Directory, &'a str), VolumeError> {
        let (name, parent) = self.split_new(path)?;
        if self.look_in(parent)?.find(name).is_none() {
            self.make_room(parent, &[name])?;
        }
        Ok((self.look_in(parent)?.clone(), name))
    }

    /// Stores a file of `entry.length` bytes in new space, of which `data` is the start. What it replaces is freed only
    /// afterwards, unless the disc cannot hold both.
    fn store(
        &mut self,
        mut directory: Directory,
        mut old: Option<Object>,
        entry: Entry,
        data: &[u8],
    ) -> Result<(), VolumeError> {
        let (length, count) = (entry.length, directory.objects.len());
        directory.objects.extend(old.clone());
        let beside_old = self.map.allocate_file(length, &directory);
        directory.objects.truncate(count);
        let address = beside_old.or_else(|error| {
            self.map.release(&old.take().filter(|old| old.entry.length > 0).ok_or(error)?, &directory)?;
            self.map.allocate_file(length, &directory)
        })?;
        self.write_object(address, 0, data)?;
        self.fill_last_sector(address, length);
        directory.insert(Object::new(entry, address))?;
        match old {
            Some(old) => self.write_directory_without(directory, &old),
            None => self.write_directory(&mut directory),
        }
    }

    /// RISC OS writes whole sectors. A disc's last may be missing from an image that was trimmed.
    pub(super) fn fill_last_sector(&mut self, address: u32, length: u32) {
        let rest = length.wrapping_neg() % self.map.sector_size();
        let _ = self.write_object(address, length, &vec![0; rest as usize]);
    }

    /// An empty directory that has its space, and is yet to be written.
    pub(super) fn new_directory(&mut self, name: &str, parent: u32) -> Result<Directory, VolumeError> {
        let address = self.map.allocate_directory(self.kind.size())?;
        // RISC OS 3.10 goes by the map, even on a D disc, whose root is marked Nick.
        let mark = if matches!(self.map, Map::Old(_)) { b"Hugo" } else { b"Nick" };
        Ok(Directory::new(self.kind, address, name, parent, mark))
    }

    /// Writes a directory that an object has left, and then frees the object.
    fn write_directory_without(&mut self, mut directory: Directory, object: &Object) -> Result<(), VolumeError> {
        // Find out now whether the space can be freed, while the directory still names it.
        self.map.clone().release(object, &directory)?;
        let reserved = if object.entry.length == 0 { self.space_kept_for(object) } else { None };
        self.write_directory(&mut directory)?;
        self.map.release(reserved.as_ref().unwrap_or(object), &directory)
    }

    /// Makes a file, and leaves its contents to be written: until they are, they are whatever the disc held there.
    pub fn reserve(&mut self, path: &[String], load: u32, exec: u32, length: u32) -> Result<(), VolumeError> {
        self.make_file(path, Entry { load, exec, length, ..Entry::default() }, &[])
    }

    fn make_file(&mut self, path: &[String], entry: Entry, data: &[u8]) -> Result<(), VolumeError> {
        self.change(|disc| {
            let (mut directory, name) = disc.place_for(path)?;
            let old = directory.find(name).map(|index| directory.objects.remove(index));
            let attributes = match &old {
                Some(old) if old.entry.is_directory => return Err(VolumeError::IsDirectory),
                Some(old) if old.entry.attributes & LOCKED != 0 => return Err(VolumeError::Locked),
                Some(old) => old.entry.attributes,
                None => READ | WRITE,
            };
            disc.store(directory, old, Entry { name: name.into(), attributes, ..entry }, data)
        })
    }

    /// Gives a file a new length; what is added is zeros.
    fn resize(&mut self, path: &[String], length: u32) -> Result<(), VolumeError> {
        let (mut directory, mut object) = self.take_file(path)?;
        let old_length = object.entry.length;
        if u64::from(length) > self.map.size().min(self.storage.size()) {
            return Err(VolumeError::DiscFull);
        }
        let mut map = self.map.clone();
        if length == 0 || !map.resize(&object, length, &directory)? {
            let mut data = self.read_object(object.address, 0, old_length.min(length))?;
            data.resize(length as usize, 0);
            return self.store(directory, Some(object.clone()), Entry { length, ..object.entry }, &data);
        }
        if length > old_length {
            self.map = map.clone();
            self.write_object(object.address, old_length, &vec![0; (length - old_length) as usize])?;
        }
        object.entry.length = length;
        directory.insert(object)?;
        self.write_directory(&mut directory)?;
        if length < old_length {
            // Space is given up only once the directory no longer claims it.
            self.map = map;
            self.map.stir_disc_id(&length.to_le_bytes());
        }
        Ok(())
    }

    fn move_object(&mut self, from: &[String], to: &[String]) -> Result<(), VolumeError> {
        let is_directory = self.object(from)?.entry.is_directory;
        let (name, parent) = self.split_new(to)?;
        if self.kind == DirectoryKind::Big {
            self.make_room(parent, &[name])?;
            if is_directory {
                // It holds its own name too.
                self.make_room(from, &[name])?;
            }
        }
        let (mut source, mut object) = self.take(from)?;
        let mut target = self.look_in(parent)?.clone();
        let stays = source.address == target.address;
        if stays {
            target = source.clone();
        }
        if object.entry.attributes & LOCKED != 0 {
            return Err(VolumeError::Locked);
        } else if to.len() > from.len() && from.iter().zip(to).all(|(a, b)| compare(a, b).is_eq()) {
            return Err(VolumeError::BadName);
        } else if target.find(name).is_some() {
            return Err(VolumeError::AlreadyExists);
        } else if !target.has_room_for(name) {
            return Err(VolumeError::DirectoryFull);
        }
        object.entry.name = name.into();
        if is_directory {
            let mut moved = self.read_directory(object.address)?;
            (moved.name, moved.parent) = (name.into(), target.address);
            self.write_directory(&mut moved)?;
        }
        if !stays && !object.entry.is_directory && self.map.is_shared(&object, &source) {
            let data = self.read_object(object.address, 0, object.entry.length)?;
            self.store(target, None, object.entry, &data)?;
        } else {
            self.put(target, object)?;
        }
        if stays { Ok(()) } else { self.write_directory(&mut source) }
    }
}

impl<S: Storage> Volume for Adfs<S> {
    fn name(&self) -> String {
        self.map.name()
    }

    fn entry(&mut self, path: &[String]) -> Result<Entry, VolumeError> {
        if path.is_empty() {
            let length = self.kind.size();
            return Ok(Entry { name: "$".into(), is_directory: true, length, attributes: LOCKED, ..Entry::default() });
        }
        Ok(self.object(path)?.entry.clone())
    }

    fn list(&mut self, path: &[String]) -> Result<Vec<Entry>, VolumeError> {
        let mut entries: Vec<_> = self.look_in(path)?.objects.iter().map(|object| object.entry.clone()).collect();
        entries.sort_by(|a, b| compare(&a.name, &b.name));
        Ok(entries)
    }

    fn read(&mut self, path: &[String], offset: u32, length: u32) -> Result<Vec<u8>, VolumeError> {
        let (address, whole) = self.file(path)?;
        self.read_object(address, offset, length.min(whole.saturating_sub(offset)))
    }

    fn write(&mut self, path: &[String], offset: u32, data: &[u8]) -> Result<(), VolumeError> {
        let end = u32::try_from(u64::from(offset) + data.len() as u64).map_err(|_| VolumeError::DiscFull)?;
        if end > self.file(path)?.1 {
            self.set_length(path, end)?;
        }
        let (address, _) = self.file(path)?;
        self.write_object(address, offset, data)
    }

    fn save(&mut self, path: &[String], load: u32, exec: u32, data: &[u8]) -> Result<(), VolumeError> {
        let length = u32::try_from(data.len()).map_err(|_| VolumeError::DiscFull)?;
        self.make_file(path, Entry { load, exec, length, ..Entry::default() }, data)
    }

    fn set_length(&mut self, path: &[String], length: u32) -> Result<(), VolumeError> {
        self.change(|disc| disc.resize(path, length))
    }

    fn set_info(&mut self, path: &[String], load: u32, exec: u32, attributes: u8) -> Result<(), VolumeError> {
        self.change(|disc| {
            let (directory, mut object) = disc.take(path)?;
            let attributes = disc.kind.kept_attributes(attributes, object.entry.is_directory);
            object.entry = Entry { load, exec, attributes, ..object.entry };
            disc.put(directory, object)
        })
    }

    fn create_directory(&mut self, path: &[String]) -> Result<(), VolumeError> {
        self.change(|disc| {
            let (parent, name) = disc.place_for(path)?;
            if let Some(index) = parent.find(name) {
                return parent.objects[index].entry.is_directory.then_some(()).ok_or(VolumeError::AlreadyExists);
            }
            let mut new = disc.new_directory(name, parent.address)?;
            disc.write_directory(&mut new)?;
            let entry = Entry { name: name.into(), is_directory: true, length: new.size, ..Entry::default() };
            disc.put(parent, Object::new(entry, new.address))
        })
    }

    fn remove(&mut self, path: &[String]) -> Result<(), VolumeError> {
        self.change(|disc| {
            let (directory, mut object) = disc.take(path)?;
            if object.entry.is_directory {
                let doomed = disc.read_directory(object.address)?;
                if !doomed.objects.is_empty() {
                    return Err(VolumeError::DirectoryNotEmpty);
                }
                object.entry.length = doomed.size;
            }
            if object.entry.attributes & LOCKED != 0 {
                return Err(VolumeError::Locked);
            }
            disc.write_directory_without(directory, &object)
        })
    }

    fn rename(&mut self, from: &[String], to: &[String]) -> Result<(), VolumeError> {
        self.change(|disc| disc.move_object(from, to))
    }

    fn space(&mut self) -> Result<(u64, u64), VolumeError> {
        Ok((self.map.free_bytes()?, self.map.size()))
    }
}
