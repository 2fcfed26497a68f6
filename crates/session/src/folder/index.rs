//! One host directory's names, as RISC OS sees them.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use cap_std::fs::Dir;
use syracuse_media::names::{self, Inf, Suffix};
use syracuse_media::volume::fold;

/// The start of the names under which files are written before they replace others.
pub(super) const TEMPORARY_PREFIX: &str = ".syracuse-";
const LONGEST_INF: u64 = 4096;

#[derive(Clone)]
pub(super) struct Item {
    pub host_name: OsString,
    pub name: String,
    pub suffix: Option<Suffix>,
    /// The host name of the `.inf` file that describes it.
    pub inf: Option<OsString>,
}

pub(super) struct Index {
    /// By folded name.
    pub items: HashMap<String, Item>,
    /// The host names that lost their RISC OS name to another.
    pub hidden: Vec<OsString>,
    /// When the directory last changed, unless that was so lately that another change might get the same stamp.
    settled_at: Option<SystemTime>,
}

/// A host name as text. One that is not UTF-8 was probably copied byte for byte from a RISC OS disc.
pub(crate) fn text_of(host_name: &OsStr) -> String {
    match host_name.to_str() {
        Some(text) => text.to_owned(),
        None => host_name.as_encoded_bytes().iter().map(|&byte| char::from(byte)).collect(),
    }
}

pub(super) fn read_inf(root: &Dir, path: &Path) -> Option<Inf> {
    root.metadata(path).ok().filter(|metadata| metadata.is_file() && metadata.len() <= LONGEST_INF)?;
    let mut bytes = Vec::new();
    root.open(path).ok()?.take(LONGEST_INF).read_to_end(&mut bytes).ok()?;
    Inf::parse(&bytes, &text_of(path.file_stem()?))
}

fn changed_at(root: &Dir, directory: &Path) -> io::Result<SystemTime> {
    Ok(root.metadata(directory)?.modified()?.into_std())
}

impl Index {
    pub(super) fn scan(root: &Dir, directory: &Path) -> io::Result<Self> {
        let changed = changed_at(root, directory)?;
        // Stamps in whole seconds are FAT's or an old file system's, good to two seconds; others follow the host's tick.
        let is_coarse = changed.duration_since(UNIX_EPOCH).is_ok_and(|since| since.subsec_nanos() == 0);
        let granularity = Duration::from_millis(if is_coarse { 2100 } else { 30 });
        let distance = changed.elapsed().unwrap_or_else(|ahead| ahead.duration());
        let settled_at = (distance > granularity).then_some(changed);

        let mut found: Vec<(String, OsString)> = root
            .read_dir(directory)?
            .filter_map(|entry| entry.ok().map(|entry| entry.file_name()))
            .map(|host_name| (text_of(&host_name), host_name))
            .filter(|(text, _)| !names::is_litter(text) && !text.starts_with(TEMPORARY_PREFIX))
            .collect();
        // The host's order differs from one machine to the next, and must not decide which of two like names is seen.
        found.sort_unstable();

        let present: HashSet<String> = found.iter().map(|(text, _)| text.to_lowercase()).collect();
        let mut infs = HashMap::new();
        found.retain(|(text, host_name)| {
            let subject = names::inf_subject(text).map(str::to_lowercase).filter(|subject| present.contains(subject));
            let subject = subject.filter(|_| read_inf(root, &directory.join(host_name)).is_some());
            subject.map(|subject| infs.insert(subject, host_name.clone())).is_none()
        });

        let mut items: HashMap<String, Item> = HashMap::with_capacity(found.len());
        let mut hidden = Vec::new();
        for (text, host_name) in found {
            let (name, suffix) = names::from_host(&text);
            let key = fold(&name);
            // Of two files with one RISC OS name, the one whose host name says what it is wins.
            if items.get(&key).is_none_or(|earlier| earlier.suffix.is_none() && suffix.is_some()) {
                let inf = infs.get(&text.to_lowercase()).cloned();
                hidden.extend(items.insert(key, Item { host_name, name, suffix, inf }).map(|loser| loser.host_name));
            } else {
                hidden.push(host_name);
            }
        }
        Ok(Self { items, hidden, settled_at })
    }

    pub(super) fn is_current(&self, root: &Dir, directory: &Path) -> bool {
        self.settled_at.is_some() && self.settled_at == changed_at(root, directory).ok()
    }
}
