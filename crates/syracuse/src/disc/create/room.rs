//! What the target of `disc create` can hold, so that a source that cannot fit is refused before it is read.

use std::path::Path;

use syracuse_media::adfs::{self, Adfs, Format};
use syracuse_media::hard_disc::SparseImage;
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Entry, Volume, VolumeError};
use syracuse_session::HostFolder;

use super::target::OldImage;

pub(super) struct Room {
    /// A disc like the target. None for a zip.
    blank: Option<Adfs<SparseImage>>,
    bytes: u64,
    objects: usize,
}

impl Room {
    /// Of a disc, or with no format of a zip.
    pub fn of(format: Option<Format>) -> Result<Room, VolumeError> {
        let blank = format.map(|format| adfs::format(SparseImage::new(format.size()), format, "Blank"));
        let mut blank = blank.transpose()?;
        let (bytes, _) = blank.as_mut().map_or_else(|| Tree::new("zip").space(), Adfs::space)?;
        Ok(Room { blank, bytes, objects: Tree::MOST_OBJECTS })
    }

    pub fn holds_name(&self, name: &str) -> bool {
        self.blank.as_ref().is_none_or(|disc| disc.holds_name(name))
    }

    /// Takes no more than an object really needs, when its directory holds so many `others`.
    pub fn take(&mut self, entry: &Entry, others: usize) -> Result<(), VolumeError> {
        let space = match &self.blank {
            Some(disc) if disc.directory_capacity().is_some_and(|capacity| others >= capacity) => {
                return Err(VolumeError::DirectoryFull);
            }
            Some(disc) => disc.space_for(entry, others),
            None if entry.is_directory => 0,
            None if u64::from(entry.length) > Tree::LARGEST_FILE => return Err(VolumeError::DiscFull),
            None => entry.length.into(),
        };
        self.bytes = self.bytes.checked_sub(space).ok_or(VolumeError::DiscFull)?;
        let too_many = || VolumeError::Other(format!("there are more than {} objects; split them", Tree::MOST_OBJECTS));
        self.objects = self.objects.checked_sub(1).ok_or_else(too_many)?;
        Ok(())
    }

    /// Finds at little cost that a folder cannot fit, and gives the host's name for the first object that does not.
    pub fn try_folder(mut self, folder: &Path, old_target: &OldImage) -> Result<(), (String, VolumeError)> {
        let mut passed_over = 0;
        HostFolder::glance(folder, |path, entry, others| {
            if others == 0 {
                passed_over = 0;
            }
            if old_target.is(entry, || Some(path.to_owned())) {
                passed_over += 1;
                return Ok(());
            }
            self.take(entry, others - passed_over).map_err(|error| (path.display().to_string(), error))
        })
    }
}
