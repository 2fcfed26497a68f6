//! One host directory's objects, each under a RISC OS name of its own.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ffi::{OsStr, OsString};
use std::hash::{DefaultHasher, Hash, Hasher};

use syracuse_media::volume::{Entry, compare, fold};

use super::draft::Draft;
use super::host_side::naming::{fitted, own_name, start_of_tagged, suffix_of, tagged};
use super::host_side::root::Unshown;
use super::host_side::scan::{Object, Scanned};

#[derive(Clone)]
pub(super) struct Item {
    /// What the guest knows it by.
    pub name: String,
    pub object: Object,
    pub draft: Option<Draft>,
}

impl Item {
    /// What the guest sees.
    pub(super) fn entry(&self) -> Entry {
        let entry = self.draft.as_ref().map_or(&self.object.entry, |draft| &draft.entry);
        Entry { name: self.name.clone(), ..entry.clone() }
    }

    /// Whether it needed a tag to tell it from a neighbour.
    pub(super) fn is_namesake(&self) -> bool {
        self.name != self.object.entry.name && self.name != own_name(&self.object.host_name)
    }

    fn infs(&self) -> usize {
        self.object.inf.is_some().into()
    }

    fn fingerprint(&self) -> u64 {
        let entry = self.entry();
        let mut hasher = DefaultHasher::new();
        (&entry.name, entry.is_directory, entry.attributes).hash(&mut hasher);
        // A directory's date follows its contents, by the host's clock, and must not make one run differ from the next.
        if !entry.is_directory {
            (entry.load, entry.exec, entry.length).hash(&mut hasher);
        }
        hasher.finish()
    }
}

/// Of objects that ask for one name, the lowest has it: first one whose host name is that name, then one with a suffix.
fn rank<'a>(host_name: &'a OsStr, name: &str) -> (bool, bool, &'a OsStr) {
    (fold(&own_name(host_name)) != fold(name), suffix_of(host_name).is_none(), host_name)
}

/// The names to give an object whose own is taken, the best first.
fn other_names(host_name: &OsStr, name: &str) -> impl Iterator<Item = String> {
    // DFS's `$.Menu` and `B.Menu` both have `.inf` files that say `Menu`.
    let from_host = Some(own_name(host_name)).filter(|from_host| fold(from_host) != fold(name));
    let seeds =
        std::iter::successors(Some(host_name.as_encoded_bytes().to_vec()), |seed| Some([seed, &b"/"[..]].concat()));
    from_host.into_iter().chain(seeds.map(move |seed| tagged(name, &seed)))
}

#[derive(Default)]
pub(super) struct Index {
    /// In a catalogue's order. Copying adds at the back and deleting takes from the front, and both are then quick.
    items: VecDeque<Item>,
    pub unshown: Vec<(OsString, Unshown)>,
    /// The sum of the items' fingerprints.
    fingerprint: u64,
    /// How many of the items have a `.inf` file.
    infs: usize,
}

impl Index {
    /// Takes what the directory now holds. Whatever was there before keeps its name.
    pub(super) fn update(&mut self, contents: Scanned) {
        let mut before: HashMap<OsString, Item> =
            self.items.drain(..).map(|item| (item.object.host_name.clone(), item)).collect();
        let draft_of = |object: &Object| Some(before.get(&object.host_name)?.draft.as_ref()?.host_name.clone());
        let drafts: HashSet<OsString> = contents.objects.iter().filter_map(draft_of).collect();

        let mut items = Vec::with_capacity(contents.objects.len());
        let mut newcomers = Vec::new();
        for object in contents.objects.into_iter().filter(|object| !drafts.contains(&object.host_name)) {
            match before.remove(&object.host_name).filter(|item| item.object.entry.name == object.entry.name) {
                Some(item) => items.push(Item { object, ..item }),
                None => newcomers.push(object),
            }
        }

        newcomers.sort_by_cached_key(|object| {
            let (is_renamed, is_bare, host_name) = rank(&object.host_name, &object.entry.name);
            (object.gives_way, is_renamed, is_bare, host_name.to_owned())
        });
        let mut taken: HashSet<String> = items.iter().map(|item| fold(&item.name)).collect();
        let (winners, losers): (Vec<_>, Vec<_>) =
            newcomers.into_iter().partition(|object| taken.insert(fold(&object.entry.name)));
        for object in winners {
            items.push(Item { name: object.entry.name.clone(), object, draft: None });
        }
        for object in losers {
            let name = other_names(&object.host_name, &object.entry.name).find(|name| taken.insert(fold(name)));
            items.push(Item { name: name.unwrap_or_default(), object, draft: None });
        }

        items.sort_unstable_by(|a, b| compare(&a.name, &b.name));
        self.fingerprint = items.iter().map(Item::fingerprint).fold(0, u64::wrapping_add);
        self.infs = items.iter().map(Item::infs).sum();
        self.items = items.into();
        self.unshown = contents.unshown;
    }

    pub(super) fn items(&self) -> &VecDeque<Item> {
        &self.items
    }

    /// Changes whenever a catalogue of the directory would.
    pub(super) fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub(super) fn has_inf_files(&self) -> bool {
        self.infs > 0
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.items.binary_search_by(|item| compare(&item.name, name))
    }

    pub(super) fn get(&self, name: &str) -> Option<&Item> {
        self.items.get(self.position(&fitted(name)).ok()?)
    }

    /// Adds an item, or replaces the one that has its name.
    pub(super) fn insert(&mut self, item: Item) {
        self.fingerprint = self.fingerprint.wrapping_add(item.fingerprint());
        self.infs += item.infs();
        match self.position(&item.name) {
            Ok(position) => {
                let old = std::mem::replace(&mut self.items[position], item);
                self.take_from_totals(&old);
            }
            Err(position) => self.items.insert(position, item),
        }
    }

    pub(super) fn remove(&mut self, name: &str) {
        if let Some(old) = self.position(name).ok().and_then(|position| self.items.remove(position)) {
            self.take_from_totals(&old);
        }
    }

    fn take_from_totals(&mut self, old: &Item) {
        self.fingerprint = self.fingerprint.wrapping_sub(old.fingerprint());
        self.infs -= old.infs();
    }

    /// The name that a later run would give to a new host file, were `leaving` to go.
    pub(super) fn name_in_a_later_run(&self, host_name: &OsStr, leaving: Option<&OsStr>) -> String {
        let name = own_name(host_name);
        let start = fold(&start_of_tagged(&name));
        let first_tagged = self.position(&start).unwrap_or_else(|position| position);
        let tagged = self.items.range(first_tagged..).take_while(|item| fold(&item.name).starts_with(&start));
        let is_rival = |other: &&Object| fold(&other.entry.name) == fold(&name) && leaving != Some(&other.host_name);
        let mut rivals = tagged.chain(self.get(&name)).map(|item| &item.object).filter(is_rival);
        if rivals.any(|rival| rank(&rival.host_name, &name) < rank(host_name, &name)) {
            other_names(host_name, &name).next().unwrap_or_default()
        } else {
            name
        }
    }
}
