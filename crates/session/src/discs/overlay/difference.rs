//! A hard disc as a file that holds only its difference from an image: a restored disc, or an overlay.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use syracuse_media::hard_disc::Layout;

use crate::discs::write_back::{SECTOR, Sectors, Version};
use crate::store::{self, FileId, Stamp};

/// What IDE's 28-bit sector numbers reach.
const LARGEST_DRIVE: u128 = 512 << 28;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Difference {
    pub base: Base,
    pub layout: Layout,
    pub sectors: Sectors,
    /// The rest of the maps and directories, so that the files in `sectors` can be reached without the image.
    pub catalogue: Sectors,
}

/// The image that a difference is from.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Base {
    pub path: String,
    pub id: FileId,
    /// The image's stamp, if it was then at `version`.
    pub stamp: Option<Stamp>,
    /// None if the image was gone before it had been read.
    pub version: Option<Version>,
}

impl Difference {
    /// Whether a drive could have its shape.
    pub(crate) fn is_possible(&self) -> bool {
        let Layout { header, cylinders, heads, sectors, sector_size, .. } = self.layout;
        let size: u128 = [cylinders, heads, sectors, sector_size].map(u128::from).iter().product();
        (1..=LARGEST_DRIVE).contains(&size) && (sector_size as usize).is_multiple_of(SECTOR) && header <= 512
    }
}

impl Base {
    /// Where the image may now be, likeliest first, for a difference that is in `folder`.
    pub(crate) fn places(&self, folder: &Path, other_folders: &[PathBuf]) -> Vec<PathBuf> {
        let then = Path::new(&self.path);
        let folders = [folder, store::folder_of(then)].into_iter().chain(other_folders.iter().map(PathBuf::as_path));
        let mut places: Vec<PathBuf> = folders.filter_map(|folder| self.id.find_in(folder)).take(1).collect();
        places.extend(then.file_name().map(|name| folder.join(name)));
        places.push(then.to_owned());
        places.retain(|place| place.is_file());
        places.dedup();
        places
    }
}
