//! Members of the archives that a host makes, whose RISC OS details are in suffixes and `.inf` files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use crate::archive::member::leaf;
use crate::archive::{Member, Packed, Usage};
use crate::inf::Inf;
use crate::names::{self, tags};
use crate::volume::{Entry, PUBLIC_READ, READ, WRITE, fold};
use crate::{Error, NoteKind, limits};

const USUAL_ATTRIBUTES: u8 = READ | WRITE | PUBLIC_READ;

/// A file or a directory, as the archive lists it.
#[derive(Default)]
pub(super) struct Item<'a> {
    pub host_path: &'a str,
    pub date: u64,
    /// Where the archive has a field for them.
    pub addresses: Option<(u32, u32)>,
    pub attributes: Option<u8>,
    pub length: u64,
    pub checksum: u32,
    pub is_link: bool,
    /// None for a directory.
    pub data: Option<Arc<dyn Packed>>,
}

#[derive(Default)]
pub(super) struct Listing {
    members: Vec<Member>,
    /// Each member's, with one `/` between the same number of parts as its path has.
    host_paths: Vec<String>,
}

/// The parts of a path that name something. None can lead out of the archive.
pub(super) fn parts(host_path: &str) -> impl DoubleEndedIterator<Item = &str> {
    host_path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."))
}

impl Listing {
    /// Counts an item, and keeps it unless it is a link or litter.
    pub fn add(&mut self, item: Item, usage: &mut Usage) -> Result<(), Error> {
        let parts: Vec<_> = parts(item.host_path).take(limits::DEPTH + 1).collect();
        let Some(leaf) = parts.last() else { return usage.count(&[], item.length) };
        let path: Vec<_> = parts.iter().map(|part| own_name(part)).collect();
        usage.count(&path, item.length)?;
        usage.count_name(item.host_path)?;
        if item.is_link || parts.iter().any(|part| names::is_litter(part)) {
            // Git's note on a whole tar archive is no file.
            if *leaf != "pax_global_header" {
                usage.note(parts.join("/"), NoteKind::Dropped);
            }
            return Ok(());
        }
        let (load, exec) = match (item.addresses, names::from_host(leaf).1) {
            (Some(addresses), suffix) if addresses != (0, 0) || suffix.is_none() => addresses,
            _ => names::addressing(leaf).addresses(item.date),
        };
        let attributes = item.attributes.unwrap_or(USUAL_ATTRIBUTES);
        let entry = Entry { is_directory: item.data.is_none(), load, exec, attributes, ..Entry::default() };
        self.members.push(Member {
            length: item.length,
            checksum: item.checksum,
            data: item.data,
            ..Member::directory(path, entry)
        });
        self.host_paths.push(parts.join("/"));
        Ok(())
    }

    /// Of the members that have the very same path on the host, keeps only the last.
    pub fn keep_latest(&mut self) {
        let latest: HashMap<&String, usize> = self.host_paths.iter().zip(0..).collect();
        let kept: HashSet<usize> = latest.into_values().collect();
        let all = std::mem::take(&mut self.members).into_iter().zip(std::mem::take(&mut self.host_paths));
        (self.members, self.host_paths) =
            all.zip(0..).filter(|(_, index)| kept.contains(index)).map(|(member, _)| member).unzip();
    }

    /// A `.inf` file that describes another member gives it its name, addresses and access, and is itself dropped.
    pub fn finish(mut self, usage: &mut Usage) -> Result<Vec<Member>, Error> {
        let mut used = HashSet::new();
        let mut wishes = Vec::new();
        let candidates = self.inf_candidates();
        for (index, _) in &candidates {
            usage.count_inf(self.members[*index].length)?;
        }
        for (index, subject) in candidates {
            let read = self.inf_reader(index, &subject);
            let Some(inf) = read()? else { continue };
            let subject = self.member_for(subject);
            self.members[subject].inf = Some(Arc::new(move || read().ok().flatten()));
            let entry = &mut self.members[subject].entry;
            inf.apply(entry);
            let name = std::mem::take(&mut entry.name);
            let is_root = inf.is_root() && entry.is_directory && leaf(&self.host_paths[subject]) == "$";
            if is_root || !name.is_empty() {
                wishes.push(InfName { gives_way: inf.is_in_directory(), subject, name });
            }
            used.insert(index);
        }
        used.extend(self.second_notations(&wishes));
        self.rename(&wishes, &used, usage)?;
        let all = self.members.into_iter().zip(self.host_paths).zip(0..);
        let kept = all.filter(|(_, index)| !used.contains(index));
        Ok(kept.map(|((member, host_path), _)| Member { host_path: Some(host_path.into()), ..member }).collect())
    }

    /// Each file that is named as a `.inf` file is, and what it lies beside. Letter case counts only to break a tie.
    fn inf_candidates(&self) -> Vec<(usize, InfSubject)> {
        let exact: HashMap<&str, usize> = self.host_paths.iter().map(String::as_str).zip(0..).collect();
        let folded: BTreeMap<String, usize> = self.host_paths.iter().map(|path| path.to_lowercase()).zip(0..).collect();
        let subject_of = |host_path: &str| {
            let subject = names::inf_subject(host_path)?;
            if let Some(&index) = exact.get(subject).or_else(|| folded.get(&subject.to_lowercase())) {
                return Some(InfSubject { index, depth: self.members[index].path.len() });
            }
            let prefix = subject.to_lowercase() + "/";
            let (next, &index) = folded.range(prefix.clone()..).next()?;
            next.starts_with(&prefix).then(|| InfSubject { index, depth: subject.split('/').count() })
        };
        let is_short_file = |member: &Member| member.data.is_some() && member.length <= Inf::MAX_BYTES;
        let paths = self.host_paths.iter().enumerate().filter(|(index, _)| is_short_file(&self.members[*index]));
        paths.filter_map(|(index, host_path)| Some((index, subject_of(host_path)?))).collect()
    }

    /// It is read again when it is wanted, so that its fields take no memory meanwhile.
    fn inf_reader(&self, index: usize, subject: &InfSubject) -> impl Fn() -> Result<Option<Inf>, Error> + use<> {
        let member = Member { path: Vec::new(), inf: None, ..self.members[index].clone() };
        let host_name = self.host_paths[subject.index].split('/').nth(subject.depth - 1).unwrap_or_default().to_owned();
        move || match member.bytes() {
            Ok(bytes) => Ok(Inf::parse(&bytes, &host_name)),
            Err(error @ (Error::PasswordNeeded | Error::WrongPassword)) => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// An archive need not list its directories, so one may have to be added.
    fn member_for(&mut self, InfSubject { index, depth }: InfSubject) -> usize {
        if depth == self.members[index].path.len() {
            return index;
        }
        let path = self.members[index].path[..depth].to_vec();
        let entry = Entry { is_directory: true, attributes: USUAL_ATTRIBUTES, ..Entry::default() };
        let host_parts: Vec<_> = self.host_paths[index].split('/').take(depth).collect();
        self.host_paths.push(host_parts.join("/"));
        self.members.push(Member::directory(path, entry));
        self.members.len() - 1
    }

    /// Some archives give a file twice, for the sake of different tools: beside a `.inf` file, and with a suffix.
    /// These are the ones with the suffix.
    fn second_notations(&self, wishes: &[InfName]) -> Vec<usize> {
        let described: HashMap<&str, &InfName> =
            wishes.iter().map(|wish| (self.host_paths[wish.subject].as_str(), wish)).collect();
        let is_second = |&index: &usize| {
            let (member, host_path) = (&self.members[index], &self.host_paths[index]);
            let Some(wish) = described.get(names::split_suffix(host_path).0) else { return false };
            let first = &self.members[wish.subject];
            // The files of an AES zip have no checksum to tell them apart.
            let can_be_compared =
                member.data.is_some() && first.data.is_some() && (member.checksum != 0 || member.length == 0);
            let has_same_data = can_be_compared && (member.checksum, member.length) == (first.checksum, first.length);
            let has_same_name = member.path.last().is_some_and(|name| fold(name) == fold(&wish.name));
            member.inf.is_none() && has_same_data && has_same_name && member.entry.is_run_like(&first.entry)
        };
        (0..self.members.len()).filter(is_second).collect()
    }

    /// Gives each file and directory a name of its own, as a folder does. Where two `.inf` files wish for one name, as
    /// DFS's `$.Menu` and `B.Menu` do, the second keeps the name that the host gave it. Any other gets a tag.
    fn rename(&mut self, wishes: &[InfName], dropped: &HashSet<usize>, usage: &mut Usage) -> Result<(), Error> {
        let wishes: HashMap<&str, &InfName> =
            wishes.iter().map(|wish| (self.host_paths[wish.subject].as_str(), wish)).collect();
        let mut own_names: HashMap<&str, &str> = HashMap::new();
        for index in (0..self.members.len()).filter(|index| !dropped.contains(index)) {
            let own = self.members[index].path.iter().map(String::as_str);
            own_names.extend(prefixes(&self.host_paths[index]).zip(own));
        }
        let mut objects: Vec<(&str, &str)> = own_names.into_iter().collect();
        objects.sort_by_cached_key(|&(host_path, own_name)| {
            let wish = wishes.get(host_path);
            let is_renamed = wish.is_some_and(|wish| fold(&wish.name) != fold(own_name));
            let is_bare = names::split_suffix(leaf(host_path)).1.is_none();
            (wish.is_some_and(|wish| wish.gives_way), is_renamed, is_bare, host_path)
        });

        let (mut taken, mut new_names) = (HashSet::new(), HashMap::new());
        let mut losers = Vec::new();
        for (host_path, own_name) in objects {
            let name = wishes.get(host_path).map_or(own_name, |wish| &wish.name);
            if !name.is_empty() && !taken.insert((parent(host_path), fold(name))) {
                losers.push((host_path, own_name, name));
            } else if name != own_name {
                new_names.insert(host_path, name.to_owned());
            }
        }
        for (host_path, own_name, wanted) in losers {
            let (mut name, mut seed) = (own_name.to_owned(), leaf(host_path).to_owned());
            while !taken.insert((parent(host_path), fold(&name))) {
                name = tags::tagged(wanted, seed.as_bytes());
                seed.push('/');
            }
            if name != own_name {
                usage.note(host_path, NoteKind::Namesake(name.clone()));
                new_names.insert(host_path, name);
            }
        }

        for (member, host_path) in self.members.iter_mut().zip(&self.host_paths) {
            for (name, prefix) in member.path.iter_mut().zip(prefixes(host_path)) {
                if let Some(new_name) = new_names.get(prefix) {
                    // A directory's new name is repeated in the path of everything inside it.
                    usage.count_name(new_name)?;
                    name.clone_from(new_name);
                }
            }
            member.path.retain(|name| !name.is_empty());
        }
        Ok(())
    }
}

/// What a `.inf` file lies beside: the first `depth` names of a member's path.
struct InfSubject {
    index: usize,
    depth: usize,
}

/// The name that a `.inf` file gives a member.
struct InfName {
    subject: usize,
    /// Empty for `$`, whose files belong in the directory that holds it.
    name: String,
    gives_way: bool,
}

/// The name that a member has unless a neighbour has it first.
fn own_name(host_name: &str) -> String {
    tags::spelled(host_name).chars().take(255).collect()
}

/// The paths of the directories above a member, and then its own.
fn prefixes(host_path: &str) -> impl Iterator<Item = &str> {
    host_path.match_indices('/').map(|(at, _)| &host_path[..at]).chain([host_path])
}

fn parent(host_path: &str) -> &str {
    host_path.rsplit_once('/').map_or("", |(parent, _)| parent)
}
