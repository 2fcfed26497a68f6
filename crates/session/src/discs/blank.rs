//! Making the image of an empty disc.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;

use syracuse_media::adfs::{self, Format};
use syracuse_media::volume::{Storage, VolumeError};

use crate::report::{Error, Result, volume_error};

struct NewImage<'a>(&'a File, u64);

impl Storage for NewImage<'_> {
    fn size(&self) -> u64 {
        self.1
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        self.0.seek(SeekFrom::Start(offset)).and_then(|_| self.0.read_exact(buffer)).map_err(volume_error)
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> Result<(), VolumeError> {
        self.0.seek(SeekFrom::Start(offset)).and_then(|_| self.0.write_all(data)).map_err(volume_error)
    }
}

/// Makes the image of a blank, formatted floppy or hard disc. It never replaces a file.
pub fn create_disc(path: &Path, format: Format, name: &str) -> Result<()> {
    let file =
        File::options().read(true).write(true).create_new(true).open(path).map_err(|error| match error.kind() {
            std::io::ErrorKind::AlreadyExists => {
                Error::file(path, "there is already a file of that name; choose another")
            }
            _ => Error::writing(path, &error),
        })?;
    let write = || {
        let size = format.size();
        file.set_len(size).map_err(|error| Error::writing(path, &error))?;
        adfs::format(NewImage(&file, size), format, name).map_err(|error| Error::file(path, error))?;
        file.sync_all().map_err(|error| Error::writing(path, &error))
    };
    write().inspect_err(|_| drop(std::fs::remove_file(path)))
}
