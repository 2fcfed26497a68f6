//! Archimedes discs, archives, ROM sets and file types, to and from bytes.
//!
//! [`open`] tells any file by its content. Nothing here touches the host's files.

pub mod adfs;
mod archive;
mod budget;
mod bytes;
mod classify;
mod disc;
mod dos;
mod error;
pub mod file_type;
pub mod floppy;
pub mod hard_disc;
mod limits;
pub mod names;
mod note;
mod open;
pub mod rom;
mod room;
pub mod sprite;
pub mod text;
mod track_image;
pub mod tree;
pub mod volume;

pub use archive::lzw::decompress_unix;
pub use archive::zip::to_zip;
pub use disc::Disc;
pub use error::Error;
pub use note::{Note, NoteKind};
pub use open::{Media, Options, open, open_with_notes};
pub use track_image::to_hfe;

use volume::{Storage, Volume, VolumeError};

/// The files on a disc: ADFS, or DOS, which is read-only.
pub fn mount<'a>(mut storage: impl Storage + 'a) -> Result<Box<dyn Volume + 'a>, VolumeError> {
    match dos::Parameters::read(&mut storage) {
        Some(parameters) => Ok(Box::new(dos::Dos::open(storage, parameters)?)),
        None => Ok(Box::new(adfs::Adfs::open(storage)?)),
    }
}
