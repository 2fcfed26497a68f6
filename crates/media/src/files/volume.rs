//! A tree of RISC OS files, whatever holds it: a disc, an archive or a host folder.
//!
//! Calls name their object by path and keep no handles, so a snapshot has nothing of the host's to hold.

use serde::{Deserialize, Serialize};

pub use super::entry::{Entry, LOCKED, PUBLIC_READ, PUBLIC_WRITE, READ, WRITE, access_text, compare, fold, fold_path};
use crate::inf::Inf;
use crate::limits;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum VolumeError {
    #[error("not found")]
    NotFound,
    #[error("already exists")]
    AlreadyExists,
    #[error("is a directory")]
    IsDirectory,
    #[error("directory not empty")]
    DirectoryNotEmpty,
    #[error("directory full")]
    DirectoryFull,
    #[error("bad name")]
    BadName,
    #[error("locked")]
    Locked,
    #[error("the disc is read-only")]
    ReadOnly,
    #[error("disc full")]
    DiscFull,
    #[error("no such disc")]
    NoDisc,
    #[error("{0}")]
    Other(String),
}

/// A path is a list of names from the root, matched without regard to letter case; the root's is empty.
pub trait Volume {
    /// The disc's name.
    fn name(&self) -> String;
    fn entry(&mut self, path: &[String]) -> Result<Entry, VolumeError>;
    /// A directory's entries, sorted by name without regard to letter case.
    fn list(&mut self, path: &[String]) -> Result<Vec<Entry>, VolumeError>;
    /// Up to `length` bytes: fewer at the end of the file.
    fn read(&mut self, path: &[String], offset: u32, length: u32) -> Result<Vec<u8>, VolumeError>;
    /// Writes into an existing file, which grows as needed.
    fn write(&mut self, path: &[String], offset: u32, data: &[u8]) -> Result<(), VolumeError>;
    /// Makes a file, or replaces one, in one step.
    fn save(&mut self, path: &[String], load: u32, exec: u32, data: &[u8]) -> Result<(), VolumeError>;
    fn set_length(&mut self, path: &[String], length: u32) -> Result<(), VolumeError>;
    fn set_info(&mut self, path: &[String], load: u32, exec: u32, attributes: u8) -> Result<(), VolumeError>;
    fn create_directory(&mut self, path: &[String]) -> Result<(), VolumeError>;
    fn remove(&mut self, path: &[String]) -> Result<(), VolumeError>;
    fn rename(&mut self, from: &[String], to: &[String]) -> Result<(), VolumeError>;
    /// The `.inf` file that came with an object, for the fields that RISC OS has no place for.
    fn inf(&mut self, _path: &[String]) -> Option<Inf> {
        None
    }
    /// Free and total bytes.
    fn space(&mut self) -> Result<(u64, u64), VolumeError>;
}

/// A disc as a run of bytes in the filing system's own order: what ADFS is read from and written to.
pub trait Storage {
    fn size(&self) -> u64;
    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError>;
    fn write_at(&mut self, offset: u64, data: &[u8]) -> Result<(), VolumeError>;
}

impl Storage for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        buffer.copy_from_slice(&self[span(offset, buffer.len(), self.size())?]);
        Ok(())
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> Result<(), VolumeError> {
        let span = span(offset, data.len(), self.size())?;
        self[span].copy_from_slice(data);
        Ok(())
    }
}

/// The bytes that a transfer covers, if they lie on a disc of `size` bytes.
pub(crate) fn span(offset: u64, length: usize, size: u64) -> Result<std::ops::Range<usize>, VolumeError> {
    let end = offset.checked_add(length as u64).filter(|&end| end <= size).and_then(|end| usize::try_from(end).ok());
    end.map(|end| end - length..end)
        .ok_or_else(|| VolumeError::Other(format!("address &{offset:X} is past the end of the disc")))
}

macro_rules! forward_storage {
    ($pointer:ty) => {
        impl<S: Storage + ?Sized> Storage for $pointer {
            fn size(&self) -> u64 {
                (**self).size()
            }

            fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
                (**self).read_at(offset, buffer)
            }

            fn write_at(&mut self, offset: u64, data: &[u8]) -> Result<(), VolumeError> {
                (**self).write_at(offset, data)
            }
        }
    };
}
forward_storage!(&mut S);
forward_storage!(Box<S>);

/// Every object with its path, each directory just before its contents. A disc whose directories loop is an error.
pub fn walk(volume: &mut dyn Volume) -> Result<Vec<(Vec<String>, Entry)>, VolumeError> {
    let (found, mut faults) = walk_past_damage(volume);
    faults.pop().map_or(Ok(found), |(_, error)| Err(error))
}

/// Something that went wrong, and the path of the object at which it did.
pub type Fault = (Vec<String>, VolumeError);

/// As [`walk`], but a directory that cannot be listed is noted and passed over.
pub fn walk_past_damage(volume: &mut dyn Volume) -> (Vec<(Vec<String>, Entry)>, Vec<Fault>) {
    walk_by(|path| volume.list(path))
}

/// As [`walk_past_damage`], of whatever `list` gives for each directory.
pub fn walk_by(
    mut list: impl FnMut(&[String]) -> Result<Vec<Entry>, VolumeError>,
) -> (Vec<(Vec<String>, Entry)>, Vec<Fault>) {
    let (mut found, mut faults) = (Vec::new(), Vec::new());
    let mut waiting = vec![(Vec::new(), Entry { is_directory: true, ..Entry::default() })];
    let mut path_bytes = 0;
    while let Some((path, entry)) = waiting.pop() {
        if entry.is_directory {
            match list(&path) {
                Ok(children) => {
                    let parent_bytes = path.iter().map(|name: &String| size_of::<String>() + name.len()).sum::<usize>();
                    path_bytes += parent_bytes * children.len();
                    let too_deep = !children.is_empty() && path.len() >= limits::DEPTH;
                    let count = found.len() + waiting.len() + children.len();
                    if too_deep || count > limits::ENTRIES || path_bytes > limits::PATH_BYTES {
                        faults.push((path, VolumeError::Other("directories loop, or are too deep or too many".into())));
                        break;
                    }
                    let with_path = |child: Entry| ([&path[..], std::slice::from_ref(&child.name)].concat(), child);
                    waiting.extend(children.into_iter().rev().map(with_path));
                }
                Err(error) => faults.push((path.clone(), error)),
            }
        }
        if !path.is_empty() {
            found.push((path, entry));
        }
    }
    (found, faults)
}

/// Copies everything, with its addresses and attributes.
pub fn copy_all(from: &mut dyn Volume, to: &mut dyn Volume) -> Result<(), Fault> {
    for (path, entry) in walk(from).map_err(|error| (Vec::new(), error))? {
        let made = if entry.is_directory {
            to.create_directory(&path)
        } else {
            from.read(&path, 0, u32::MAX).and_then(|data| to.save(&path, entry.load, entry.exec, &data))
        };
        made.and_then(|()| to.set_info(&path, entry.load, entry.exec, entry.attributes))
            .map_err(|error| (path, error))?;
    }
    Ok(())
}
