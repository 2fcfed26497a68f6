//! A hard disc as a file that holds only its difference from an image: a restored disc, or an overlay.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use syracuse_media::hard_disc::Layout;

use super::history::Head;
use super::image::Image;
use crate::sectors::{SECTOR, Sectors, Version};
use crate::store::{self, FileId, Stamp};

/// What IDE's 28-bit sector numbers reach.
const LARGEST_DRIVE: u128 = 512 << 28;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Difference {
    pub(super) base: Base,
    pub(super) layout: Layout,
    pub(super) sectors: Sectors,
    /// The rest of the maps and directories, so that the files in `sectors` can be reached without the image.
    pub(super) catalogue: Sectors,
}

/// The image that a difference is from.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Base {
    pub path: String,
    pub id: FileId,
    /// The image's stamp, if it was then at `version`.
    pub stamp: Option<Stamp>,
    /// None if the image was gone before it had been read.
    pub version: Option<Version>,
}

impl Difference {
    pub(super) fn new(image: &mut Image, layout: Layout, sectors: Sectors, mut catalogue: Sectors) -> Self {
        catalogue.retain(|offset, _| !sectors.holds(offset));
        let version = image.version().ok();
        let (path, stamp) = (image.path.to_string_lossy().into_owned(), image.is_up_to_date().then_some(image.stamp));
        Self { base: Base { path, id: image.id, stamp, version }, layout, sectors, catalogue }
    }

    /// Whether a drive could have its shape.
    pub(crate) fn is_possible(&self) -> bool {
        let Layout { header, cylinders, heads, sectors, sector_size, .. } = self.layout;
        let size: u128 = [cylinders, heads, sectors, sector_size].map(u128::from).iter().product();
        (1..=LARGEST_DRIVE).contains(&size) && (sector_size as usize).is_multiple_of(SECTOR) && header <= 512
    }
}

impl Base {
    pub(super) fn head(&self) -> Option<Head> {
        Some(Head { id: self.id, stamp: self.stamp?, version: self.version? })
    }

    /// Where the image may now be, likeliest first, for a difference that is in `folder`.
    pub(super) fn places(&self, folder: &Path, other_folders: &[PathBuf]) -> Vec<PathBuf> {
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
