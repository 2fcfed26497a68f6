//! Places on discs, and the objects that are found there.

use std::fmt;

use serde::{Deserialize, Serialize};
use syracuse_machine::FileEvent;
use syracuse_media::volume::{Entry, VolumeError};

use super::disc::{Disc, VolumeResult};
use super::images;
use super::system::SystemId;
use super::wildcard::{is_wild, matches, same_name};
use crate::{Os, Result};

/// Where an object is, or would be.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub disc: Disc,
    pub path: Vec<String>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.disc)?;
        self.path.iter().try_for_each(|name| write!(f, ".{name}"))
    }
}

impl Location {
    pub fn system(&self) -> &SystemId {
        &self.disc.system
    }

    pub fn child(&self, name: &str) -> Self {
        Self { disc: self.disc.clone(), path: [&self.path[..], &[name.to_owned()]].concat() }
    }

    /// The root is its own parent.
    pub fn parent(&self) -> Self {
        Self { disc: self.disc.clone(), path: self.path[..self.path.len().saturating_sub(1)].to_vec() }
    }

    pub fn leaf(&self) -> &str {
        self.path.last().map_or("$", String::as_str)
    }

    /// Whether `other` is this object or inside it.
    pub fn contains(&self, other: &Self) -> bool {
        self.disc == other.disc
            && self.path.len() <= other.path.len()
            && self.path.iter().zip(&other.path).all(|(a, b)| same_name(a, b))
    }

    pub fn is(&self, other: &Self) -> bool {
        self.path.len() == other.path.len() && self.contains(other)
    }

    pub fn entry(&self, os: &mut Os) -> Result<Option<Entry>> {
        self.disc.with(os, |volume| optional(volume.entry(&self.path)))
    }

    pub fn list(&self, os: &mut Os) -> Result<Vec<Entry>> {
        self.disc.with(os, |volume| volume.list(&self.path))
    }

    /// Tells the filing system of something that is done to one of its files.
    pub fn notify(&self, os: &mut Os, event: fn(&[String]) -> FileEvent<'_>) {
        if let Ok(driver) = self.system().driver(os) {
            driver.notify(os, self.disc.drive, event(&self.path));
        }
    }

    /// Puts the first match in place of each wildcarded name among the first `count`, where there is one.
    pub(super) fn settle_wildcards(&mut self, os: &mut Os, count: usize) {
        for depth in 0..count.min(self.path.len()) {
            if is_wild(&self.path[depth]) {
                let is_leaf = depth + 1 == self.path.len();
                let entries = self.disc.with(os, |volume| volume.list(&self.path[..depth])).unwrap_or_default();
                let fits =
                    |entry: &Entry| (is_leaf || is_container(os, entry)) && matches(&self.path[depth], &entry.name);
                match entries.into_iter().find(fits) {
                    Some(entry) => self.path[depth] = entry.name,
                    None => return,
                }
            }
        }
    }
}

/// An entry, if there is one.
pub fn optional(entry: VolumeResult<Entry>) -> VolumeResult<Option<Entry>> {
    match entry {
        Err(VolumeError::NotFound | VolumeError::BadName) => Ok(None),
        entry => entry.map(Some),
    }
}

/// Whether an object has others inside it.
pub fn is_container(os: &Os, entry: &Entry) -> bool {
    entry.is_directory || images::is_image(os, entry)
}

/// An object that a name led to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Found {
    /// In full, such as `HostFS::Work.$.!App.!Run`.
    pub path: String,
    pub entry: Entry,
    pub(crate) place: Location,
}

impl Found {
    pub fn new(place: Location, entry: Entry) -> Self {
        Self { path: place.to_string(), entry, place }
    }
}

/// A filing system's special directories; one that is unset stands for the root.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Directories {
    pub drive: u8,
    pub current: Option<Location>,
    pub previous: Option<Location>,
    pub user_root: Option<Location>,
    pub library: Option<Location>,
}

impl Directories {
    /// In the order of OS_FSControl 53.
    pub fn each(&mut self) -> [&mut Option<Location>; 4] {
        [&mut self.current, &mut self.previous, &mut self.user_root, &mut self.library]
    }
}
