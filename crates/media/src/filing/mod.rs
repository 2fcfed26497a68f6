//! Filing systems: how files lie on a disc, whatever image the disc is in.

pub mod adfs;
mod dos;

use crate::volume::{Storage, Volume, VolumeError};

/// The files on a disc: ADFS, or DOS, which is read-only.
pub fn mount<'a>(mut storage: impl Storage + 'a) -> Result<Box<dyn Volume + 'a>, VolumeError> {
    match dos::Parameters::read(&mut storage) {
        Some(parameters) => Ok(Box::new(dos::Dos::open(storage, parameters)?)),
        None => Ok(Box::new(adfs::Adfs::open(storage)?)),
    }
}
