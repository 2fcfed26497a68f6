//! Adding many objects to a directory at once. A big directory can hold thousands, and to write it out for each would
//! take time by the square of their number.

use std::collections::HashMap;

use super::Adfs;
use super::directory::{Directory, Object};
use super::map::fragment_id;
use crate::volume::{Entry, Fault, Storage, VolumeError, fold};

impl<S: Storage> Adfs<S> {
    /// Makes directories, and files as [`reserve`](Self::reserve) does, each with its entry's addresses and access. A
    /// directory that is there already stays as it is, but no file is replaced. If any cannot be made, none is.
    pub fn reserve_all(&mut self, parent: &[String], entries: &[Entry]) -> Result<(), Fault> {
        let mut culprit = None;
        let result = self.change(|disc| disc.add_all(parent, entries, &mut culprit));
        result.map_err(|error| (parent.iter().chain(culprit).cloned().collect(), error))
    }

    /// Keeps `in_hand` at the name of the entry that it is working on.
    fn add_all<'a>(
        &mut self,
        parent: &[String],
        entries: &'a [Entry],
        in_hand: &mut Option<&'a String>,
    ) -> Result<(), VolumeError> {
        let present = self.look_in(parent)?.objects.iter().map(|object| &object.entry);
        let mut is_directory: HashMap<_, _> = present.map(|entry| (fold(&entry.name), entry.is_directory)).collect();
        let mut newcomers = Vec::new();
        for entry in entries {
            *in_hand = Some(&entry.name);
            match is_directory.insert(fold(&entry.name), entry.is_directory) {
                Some(true) if entry.is_directory => {}
                Some(_) => return Err(VolumeError::AlreadyExists),
                None if self.holds_name(&entry.name) => newcomers.push(entry),
                None => return Err(VolumeError::BadName),
            }
        }
        *in_hand = None;
        let names: Vec<&str> = newcomers.iter().map(|entry| entry.name.as_str()).collect();
        self.make_room(parent, &names)?;

        let mut directory = self.look_in(parent)?.clone();
        let mut sharers = directory.clone();
        let (mut objects, mut children) = (Vec::new(), Vec::new());
        for entry in newcomers {
            *in_hand = Some(&entry.name);
            let attributes = self.kind.kept_attributes(entry.attributes, entry.is_directory);
            let mut object = Object::new(Entry { attributes, ..entry.clone() }, 0);
            if entry.is_directory {
                let child = self.new_directory(&entry.name, directory.address)?;
                (object.address, object.entry.length) = (child.address, child.size);
                children.push(child);
            } else {
                object.address = self.map.allocate_file(entry.length, &sharers)?;
                self.fill_last_sector(object.address, entry.length);
                share_with(&mut sharers, &object);
            }
            objects.push(object);
        }
        *in_hand = None;
        children.iter_mut().try_for_each(|child| self.write_directory(child))?;
        directory.insert_all(objects);
        self.write_directory(&mut directory)
    }
}

/// Leaves in `sharers` only the users of the directory's own fragment and of the latest small file's, so that the next
/// one has no more than those two to look through.
fn share_with(sharers: &mut Directory, file: &Object) {
    if file.entry.length > 0 && file.address & 0xFF != 0 {
        let open = [sharers.address, file.address].map(fragment_id);
        sharers.objects.retain(|object| open.contains(&fragment_id(object.address)));
        sharers.objects.push(file.clone());
    }
}
