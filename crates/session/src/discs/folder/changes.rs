//! Changing a file's contents, addresses and attributes.

use std::io::{self, Seek, SeekFrom, Write};

use cap_std::fs::File;
use syracuse_media::volume::{Entry, LOCKED, VolumeError};

use super::host_side::naming::{gives_addresses, has_false_suffix};
use super::host_side::root::{LONGEST_FILE, USUAL_ATTRIBUTES};
use super::{Found, HostFolder, Result};
use crate::report::volume_error;

impl HostFolder {
    pub(super) fn save_file(&mut self, path: &[String], load: u32, exec: u32, data: &[u8]) -> Result<()> {
        let (directory, name) = self.place(path)?;
        let length = u32::try_from(data.len()).map_err(|_| VolumeError::DiscFull)?;
        let mut found = match self.find(path) {
            Ok(found) => found.file()?.unlocked()?,
            Err(VolumeError::NotFound) => {
                let entry = Entry { name, is_directory: false, load, exec, length, attributes: USUAL_ATTRIBUTES };
                let host_name = self.choose_host_name(&directory, &entry, None)?;
                self.root.put(&directory.join(&host_name), data, entry.date()).map_err(volume_error)?;
                self.record_new(directory, host_name, entry);
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        let entry = Entry { load, exec, length, ..found.item.entry() };
        if let Some(draft) = found.item.draft.as_mut().filter(|draft| draft.is_new) {
            draft.entry = entry;
            return self.change_contents(found, length, |file| file.write_all(data));
        }
        self.root.put(&found.path(), data, entry.date()).map_err(volume_error)?;
        self.discard_draft(&mut found)?;
        self.note_new_contents(&mut found, length)?;
        self.amend(found, &entry)
    }

    pub(super) fn write_at(&mut self, path: &[String], offset: u32, data: &[u8]) -> Result<()> {
        let end = u64::from(offset) + data.len() as u64;
        if end > LONGEST_FILE {
            return Err(VolumeError::DiscFull);
        }
        let found = self.find_to_change(path)?.file()?.unlocked()?;
        let length = found.item.entry().length.max(end as u32);
        self.change_contents(found, length, |file| {
            file.seek(SeekFrom::Start(offset.into()))?;
            file.write_all(data)
        })
    }

    pub(super) fn resize(&mut self, path: &[String], length: u32) -> Result<()> {
        if u64::from(length) > LONGEST_FILE {
            return Err(VolumeError::DiscFull);
        }
        let found = self.find_to_change(path)?.file()?.unlocked()?;
        self.change_contents(found, length, |file| {
            // The host would date the file by its own clock, where the guest has given it one.
            let file = file.try_clone()?.into_std();
            let date = file.metadata()?.modified()?;
            file.set_len(length.into())?;
            let _ = file.set_modified(date);
            Ok(())
        })
    }

    /// Works on a file in place, or on its draft, and leaves it `length` bytes long.
    fn change_contents(
        &mut self,
        mut found: Found,
        length: u32,
        change: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<()> {
        let mut file = self.root.open_to_write(&found.data_path()).map_err(volume_error)?;
        if found.item.draft.is_none() {
            self.forget_checksums(&found)?;
        }
        let result = change(&mut file);
        if let Some(draft) = &mut found.item.draft {
            draft.is_new = false;
            draft.has_failed |= result.is_err();
            draft.entry.length = length;
        }
        self.refresh(&found.directory, found.item);
        result.map_err(volume_error)
    }

    pub(super) fn change_info(&mut self, path: &[String], load: u32, exec: u32, attributes: u8) -> Result<()> {
        let mut found = match self.find_to_change(path) {
            // The root, or the folder itself as an application.
            Err(VolumeError::IsDirectory) => return Ok(()),
            found => found?,
        };
        let entry = Entry { load, exec, attributes, ..found.item.entry() };
        let Some(draft) = &mut found.item.draft else { return self.amend(found, &entry) };
        let was_incomplete = draft.is_incomplete_copy();
        draft.entry = entry;
        if was_incomplete && !draft.is_incomplete_copy() {
            return self.finish_draft(found);
        }
        self.refresh(&found.directory, found.item);
        Ok(())
    }

    /// Gives an object the addresses and attributes of `entry`: in its `.inf` file, or in its name, date and permissions.
    pub(super) fn amend(&mut self, mut found: Found, entry: &Entry) -> Result<()> {
        let old = found.item.object.entry.clone();
        let entry = Entry { name: old.name.clone(), length: old.length, ..entry.clone() };
        let has_inf = found.item.object.inf.is_some();
        if has_inf {
            found.item.object.entry = entry.clone();
            self.update_inf(&found)?;
        }
        let host_name = &found.item.object.host_name;
        let is_misnamed =
            if has_inf { has_false_suffix(host_name, &entry) } else { !gives_addresses(host_name, &entry) };
        if is_misnamed && !entry.is_directory {
            let (directory, name) = (found.directory.clone(), found.item.name.clone());
            found = self.rehouse(found, directory, Entry { name, ..entry.clone() })?;
        }
        // Without a `.inf` file, a host directory has nowhere to keep these.
        if !entry.is_directory {
            self.root.set_date(&found.path(), entry.date());
            let is_locked = entry.attributes & LOCKED != 0;
            if !(has_inf && is_locked) {
                self.root.set_read_only(&found.path(), is_locked).map_err(volume_error)?;
            }
        }
        let shown = self.refresh(&found.directory, found.item.clone());
        if !has_inf && shown.is_some_and(|item| item.object.entry.attributes != entry.attributes) {
            self.add_inf(found, &entry)?;
        }
        Ok(())
    }

    /// For when we have replaced a file.
    pub(super) fn note_new_contents(&mut self, found: &mut Found, length: u32) -> Result<()> {
        self.note_rewriting(&found.path(), found.item.object.entry.length == length);
        found.item.object.entry.length = length;
        self.forget_checksums(found)?;
        self.record(found);
        Ok(())
    }
}
