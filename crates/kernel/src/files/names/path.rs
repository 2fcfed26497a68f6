//! From a name as a program gives it to a place on a disc: variables, paths, special directories and wildcards.

use std::fmt;

use serde::{Deserialize, Serialize};
use syracuse_machine::FileEvent;
use syracuse_media::volume::{Entry, VolumeError};
use syracuse_riscos::error;

use super::disc::Disc;
use super::errors;
use super::state::{Names, directories_of, implied_system};
use super::system::SystemId;
use super::wildcard::{is_wild, matches, same_name};
use crate::{Error, Module, Os, Result, first_word, text};

/// Path variables may refer to each other, and so to themselves.
const DEEPEST_PATH_VARIABLE: u32 = 10;
const MOST_ALTERNATIVES: usize = 256;
const LONGEST_NAME: usize = 1024;

/// Where an object is, or would be.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub disc: Disc,
    pub path: Vec<String>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.$", self.disc)?;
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
        self.disc.with(os, |volume| match volume.entry(&self.path) {
            Ok(entry) => Ok(Some(entry)),
            Err(VolumeError::NotFound | VolumeError::BadName) => Ok(None),
            Err(error) => Err(error),
        })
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
    fn settle_wildcards(&mut self, os: &mut Os, count: usize) {
        for depth in 0..count.min(self.path.len()) {
            if is_wild(&self.path[depth]) {
                let is_leaf = depth + 1 == self.path.len();
                let entries = self.disc.with(os, |volume| volume.list(&self.path[..depth])).unwrap_or_default();
                let fits = |entry: &Entry| (is_leaf || entry.is_directory) && matches(&self.path[depth], &entry.name);
                match entries.into_iter().find(fits) {
                    Some(entry) => self.path[depth] = entry.name,
                    None => return,
                }
            }
        }
    }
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

/// Reads a file name from guest memory: it ends at a space or a control character.
pub fn read_name(os: &Os, address: u32) -> Result<String> {
    Ok(first_word(&os.read_string(address)?).0.to_owned())
}

/// Splits off `name:`, `name#special:` or `-name-`.
pub fn split_prefix<'a>(os: &Os, name: &'a str) -> Option<(&'a str, &'a str)> {
    let (prefix, rest) = match name.strip_prefix('-').and_then(|rest| rest.split_once('-')) {
        Some((prefix, rest)) if SystemId::named(os, prefix).is_some() => (prefix, rest),
        _ => name.split_once(':')?,
    };
    let prefix = prefix.split('#').next().unwrap_or(prefix);
    (!prefix.is_empty() && !prefix.contains('.')).then_some((prefix, rest))
}

/// Every full name that `name` may stand for, in the order to try them.
fn alternatives(os: &Os, name: &str, prefixes: &str) -> Result<Vec<String>> {
    if name.contains('|') {
        return Err(errors::bad_name(name));
    }
    let name = text::gs_trans(os, name)?;
    let name = name.trim_matches(' ');
    let is_absolute = name.starts_with(['$', '&', '%', '@', '\\', ':']) || split_prefix(os, name).is_some();
    let mut names = Vec::new();
    expand(os, name, if is_absolute { "" } else { prefixes }, 0, &mut names)?;
    Ok(names)
}

fn expand(os: &Os, name: &str, prefixes: &str, depth: u32, names: &mut Vec<String>) -> Result {
    for prefix in prefixes.split(',') {
        let name = format!("{}{name}", prefix.trim_matches(' '));
        if names.len() >= MOST_ALTERNATIVES || name.len() > LONGEST_NAME {
            return Err(Error::new(error::PATH_TOO_LONG, "Path is too long"));
        }
        match split_prefix(os, &name) {
            Some((prefix, rest)) => match text::variable(os, &format!("{prefix}$Path")) {
                Some(_) if depth == DEEPEST_PATH_VARIABLE => {
                    return Err(Error::new(
                        error::PATH_REFERS_TO_ITSELF,
                        format!("Path variable '{prefix}$Path' refers to itself"),
                    ));
                }
                Some(prefixes) => expand(os, rest, &text::gs_trans(os, &prefixes)?, depth + 1, names)?,
                None => names.push(name),
            },
            None => names.push(name),
        }
        // `Foo:` alone names the directory that its prefix ends in.
        if let Some(last) = names.last_mut().filter(|last| depth > 0 && last.ends_with('.') && *last == prefix.trim()) {
            last.pop();
        }
    }
    Ok(())
}

/// The disc that names without one refer to.
pub fn current_disc(os: &mut Os, system: &SystemId) -> Result<Disc> {
    let directories = directories_of(os, system);
    match (directories.current.clone(), directories.drive) {
        (Some(place), _) => Ok(place.disc),
        (None, drive) => Disc::in_drive(os, system, drive),
    }
}

/// Parses one full name. Wildcards are left in, and the object need not exist.
fn parse(os: &mut Os, name: &str) -> Result<Location> {
    let (system, rest) = match split_prefix(os, name) {
        Some((prefix, rest)) => {
            let absent =
                || Error::new(error::NO_SUCH_FILING_SYSTEM, format!("Filing system or path {prefix}: not present"));
            (SystemId::named(os, prefix).ok_or_else(absent)?, rest)
        }
        None => (implied_system(os), name),
    };
    let mut parts = rest.split('.').peekable();
    if rest.is_empty() {
        parts.next();
    }
    let directories = directories_of(os, &system).clone();
    let usual_drive = directories.current.as_ref().map_or(directories.drive, |place| place.disc.drive);
    let named_disc = match parts.next_if(|part| part.starts_with(':')) {
        Some(part) => Some(Disc::called(os, &system, &part[1..], usual_drive)?),
        None => None,
    };
    let start = match parts.next_if(|part| ["$", "&", "%", "@", "\\"].contains(part)) {
        Some("$") => None,
        Some("&") => directories.user_root,
        Some("%") => directories.library,
        Some("\\") => directories.previous,
        None if named_disc.is_some() => None,
        _ => directories.current,
    };
    let mut place = match (start, named_disc) {
        (Some(start), None) => start,
        (Some(start), Some(disc)) if start.disc == disc => start,
        (_, Some(disc)) => Location { disc, path: Vec::new() },
        (None, None) => Location { disc: current_disc(os, &system)?, path: Vec::new() },
    };
    for part in parts {
        let is_reserved = |c: char| c <= ' ' || "\"$%&:@\\^|\x7F".contains(c);
        match part {
            "^" => drop(place.path.pop()),
            _ if part.is_empty() || part.contains(is_reserved) => return Err(errors::bad_name(name)),
            _ => {
                let longest = system.driver(os)?.longest_name();
                let is_too_long = part.chars().count() > longest && !is_wild(part);
                let is_cut = is_too_long && place.child(part).entry(os)?.is_none();
                place.path.push(part.chars().take(if is_cut { longest } else { usize::MAX }).collect());
            }
        }
    }
    Ok(place)
}

/// The prefixes that a path variable holds.
pub fn prefixes(os: &Os, path_variable: &str) -> Result<String> {
    text::gs_trans(os, &text::variable(os, path_variable).unwrap_or_default())
}

/// The first object that `name` matches with any of the comma-separated `prefixes`.
pub fn search(os: &mut Os, name: &str, prefixes: &str) -> Result<Option<Found>> {
    let names = alternatives(os, name, prefixes)?;
    for (index, name) in names.iter().enumerate() {
        let mut place = match parse(os, name) {
            Ok(place) => place,
            // ResourceFS is as if it were empty.
            Err(_) if split_prefix(os, name).is_some_and(|(prefix, _)| same_name(prefix, "Resources")) => continue,
            // A later choice, such as the library on an empty drive, may be out of reach without that being news.
            Err(_) if index > 0 => continue,
            Err(error) => return Err(error),
        };
        place.settle_wildcards(os, usize::MAX);
        if !place.path.iter().any(|name| is_wild(name))
            && let Some(entry) = place.entry(os)?
        {
            return Ok(Some(Found::new(place, entry)));
        }
    }
    Ok(None)
}

/// An existing directory; the empty name is the current one.
pub fn directory(os: &mut Os, name: &str) -> Result<Location> {
    match search(os, name, "")? {
        Some(found) if found.entry.is_directory => Ok(found.place),
        Some(_) => Err(errors::is_a_file(name)),
        None => Err(errors::directory_not_found(name)),
    }
}

/// The one place that `name` stands for, whose last part may still hold wildcards.
pub fn pattern(os: &mut Os, name: &str) -> Result<Location> {
    let [name] = &alternatives(os, name, "")?[..] else {
        return Err(Error::new(
            error::PATH_HAS_ALTERNATIVES,
            "Path variable had multiple entries and was used for a write operation",
        ));
    };
    let mut place = parse(os, name)?;
    place.settle_wildcards(os, place.path.len().saturating_sub(1));
    Ok(place)
}

/// The place for something to be written or deleted.
pub fn target(os: &mut Os, name: &str) -> Result<Location> {
    require_name(os, name)?;
    let place = pattern(os, name)?;
    if place.path.iter().any(|name| is_wild(name)) { Err(errors::wild_cards(name)) } else { Ok(place) }
}

pub fn require_name(os: &Os, name: &str) -> Result {
    if name.is_empty() {
        let system = Names::of(os).current.name();
        return Err(Error::new(error::BAD_FILE_NAME, format!("Filing system {system}: must be given a filename")));
    }
    Ok(())
}

/// Every object that the last part of `name` matches.
pub fn all_matching(os: &mut Os, name: &str) -> Result<Vec<Found>> {
    if !is_wild(name.rsplit(['.', ':']).next().unwrap_or(name)) {
        return Ok(search(os, name, "")?.into_iter().collect());
    }
    let place = pattern(os, name)?;
    let parent = place.parent();
    if parent.path.iter().any(|name| is_wild(name)) || !parent.entry(os)?.is_some_and(|entry| entry.is_directory) {
        return Ok(Vec::new());
    }
    let entries = parent.list(os)?.into_iter().filter(|entry| matches(place.leaf(), &entry.name));
    Ok(entries.map(|entry| Found::new(parent.child(&entry.name), entry)).collect())
}

/// The full name of what `name` finds, or else of where it would first look.
pub fn canonical(os: &mut Os, name: &str, prefixes: &str) -> Result<String> {
    if let Some(found) = search(os, name, prefixes)? {
        return Ok(found.path);
    }
    let first = alternatives(os, name, prefixes)?.into_iter().next().unwrap_or_default();
    Ok(parse(os, &first)?.to_string())
}
