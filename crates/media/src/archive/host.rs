//! Members of the archives that a host makes, whose RISC OS details are in suffixes and `.inf` files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::{Census, Member, Packed};
use crate::names::{self, Inf};
use crate::volume::{Entry, PUBLIC_READ, READ, WRITE, fold};
use crate::{Error, limits};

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
    pub fn add(&mut self, item: Item, census: &mut Census) -> Result<(), Error> {
        let parts: Vec<_> = parts(item.host_path).take(limits::DEPTH + 1).collect();
        let Some(leaf) = parts.last() else { return census.count(&[], item.length) };
        let path: Vec<_> = parts.iter().map(|part| names::from_host(part).0).collect();
        census.count(&path, item.length)?;
        census.count_name(item.host_path)?;
        if item.is_link || parts.iter().any(|part| names::is_litter(part)) {
            // Git's note on a whole tar archive is no file.
            Arc::make_mut(&mut census.dropped).extend((*leaf != "pax_global_header").then(|| parts.join("/")));
            return Ok(());
        }
        let (load, exec) = match (item.addresses, names::from_host(leaf).1) {
            (Some(addresses), suffix) if addresses != (0, 0) || suffix.is_none() => addresses,
            _ => names::addressing(leaf).addresses(item.date),
        };
        let attributes = item.attributes.unwrap_or(USUAL_ATTRIBUTES);
        let entry = Entry { is_directory: item.data.is_none(), load, exec, attributes, ..Entry::default() };
        self.members.push(Member {
            path,
            entry,
            length: item.length,
            checksum: item.checksum,
            data: item.data,
            inf: None,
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
    pub fn finish(mut self, census: &mut Census) -> Result<Vec<Member>, Error> {
        let mut used = HashSet::new();
        let mut wishes = Vec::new();
        let candidates = self.inf_candidates();
        for (index, _) in &candidates {
            census.count_inf(self.members[*index].length)?;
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
                wishes.push(Wish { gives_way: inf.is_in_directory(), subject, name });
            }
            used.insert(index);
        }
        self.rename(wishes, census)?;
        let kept = self.members.into_iter().zip(0..).filter(|(_, index)| !used.contains(index));
        Ok(kept.map(|(member, _)| member).collect())
    }

    /// Each file that is named as a `.inf` file is, and what it lies beside. Letter case counts only to break a tie.
    fn inf_candidates(&self) -> Vec<(usize, Subject)> {
        let exact: HashMap<&str, usize> = self.host_paths.iter().map(String::as_str).zip(0..).collect();
        let folded: BTreeMap<String, usize> = self.host_paths.iter().map(|path| path.to_lowercase()).zip(0..).collect();
        let subject_of = |host_path: &str| {
            let subject = names::inf_subject(host_path)?;
            if let Some(&index) = exact.get(subject).or_else(|| folded.get(&subject.to_lowercase())) {
                return Some(Subject { index, depth: self.members[index].path.len() });
            }
            let prefix = subject.to_lowercase() + "/";
            let (next, &index) = folded.range(prefix.clone()..).next()?;
            next.starts_with(&prefix).then(|| Subject { index, depth: subject.split('/').count() })
        };
        let is_short_file = |member: &Member| member.data.is_some() && member.length <= Inf::MAX_BYTES;
        let paths = self.host_paths.iter().enumerate().filter(|(index, _)| is_short_file(&self.members[*index]));
        paths.filter_map(|(index, host_path)| Some((index, subject_of(host_path)?))).collect()
    }

    /// It is read again when it is wanted, so that its fields take no memory meanwhile.
    fn inf_reader(&self, index: usize, subject: &Subject) -> impl Fn() -> Result<Option<Inf>, Error> + use<> {
        let member = Member { path: Vec::new(), inf: None, ..self.members[index].clone() };
        let host_name = self.host_paths[subject.index].split('/').nth(subject.depth - 1).unwrap_or_default().to_owned();
        move || match member.bytes() {
            Ok(bytes) => Ok(Inf::parse(&bytes, &host_name)),
            Err(error @ (Error::PasswordNeeded | Error::WrongPassword)) => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// An archive need not list its directories, so one may have to be added.
    fn member_for(&mut self, Subject { index, depth }: Subject) -> usize {
        if depth == self.members[index].path.len() {
            return index;
        }
        let path = self.members[index].path[..depth].to_vec();
        let entry = Entry { is_directory: true, attributes: USUAL_ATTRIBUTES, ..Entry::default() };
        let host_parts: Vec<_> = self.host_paths[index].split('/').take(depth).collect();
        self.host_paths.push(host_parts.join("/"));
        self.members.push(Member { path, entry, length: 0, checksum: 0, data: None, inf: None });
        self.members.len() - 1
    }

    /// Where two wish for one name, as DFS's `$.Menu` and `B.Menu` do, the second keeps the name that the host gave it.
    fn rename(&mut self, mut wishes: Vec<Wish>, census: &mut Census) -> Result<(), Error> {
        let place = |index: usize, name: &str| (parent(&self.host_paths[index]), fold(name));
        let wishers: HashSet<usize> = wishes.iter().map(|wish| wish.subject).collect();
        let others = self.members.iter().enumerate().filter(|(index, _)| !wishers.contains(index));
        let mut taken: HashSet<_> =
            others.filter_map(|(index, member)| Some(place(index, member.path.last()?))).collect();

        wishes.sort_by_key(|wish| wish.gives_way);
        wishes.retain(|wish| taken.insert(place(wish.subject, &wish.name)));
        let new_names: HashMap<&str, &str> =
            wishes.iter().map(|wish| (self.host_paths[wish.subject].as_str(), wish.name.as_str())).collect();

        for (member, host_path) in self.members.iter_mut().zip(&self.host_paths) {
            let ends = host_path.match_indices('/').map(|(at, _)| at).chain([host_path.len()]);
            for (name, end) in member.path.iter_mut().zip(ends) {
                if let Some(&new_name) = new_names.get(&host_path[..end]) {
                    // A directory's new name is repeated in the path of everything inside it.
                    census.count_name(new_name)?;
                    new_name.clone_into(name);
                }
            }
            member.path.retain(|name| !name.is_empty());
        }
        Ok(())
    }
}

/// What a `.inf` file lies beside: the first `depth` names of a member's path.
struct Subject {
    index: usize,
    depth: usize,
}

/// The name that a `.inf` file gives a member.
struct Wish {
    subject: usize,
    /// Empty for `$`, whose files belong in the directory that holds it.
    name: String,
    gives_way: bool,
}

fn parent(host_path: &str) -> &str {
    host_path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

fn leaf(host_path: &str) -> &str {
    host_path.rsplit_once('/').map_or(host_path, |(_, leaf)| leaf)
}
