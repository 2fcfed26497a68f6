//! Makes one volume of an archive's members.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Member;
use super::usage::{file_too_large, too_deep, too_many_entries};
use crate::tree::{FormerPaths, Tree};
use crate::volume::{Volume, VolumeError, fold};
use crate::{Error, Note, NoteKind};

/// A file that is listed twice is kept once. Others that still share a name are all kept, the later as `name~2`.
pub(crate) fn into_tree(name: &str, mut members: Vec<Member>, notes: &mut Vec<Note>) -> Result<Tree, Error> {
    let refusal = |error| match error {
        VolumeError::DiscFull => file_too_large(),
        VolumeError::BadName => too_deep(),
        _ => too_many_entries(),
    };
    let mut tree = Tree::new(name);
    for Member { path, entry, data, inf, .. } in &members {
        tree.insert_directory(&path[..path.len() - usize::from(data.is_some())]).map_err(refusal)?;
        if data.is_none() {
            tree.set_info(path, entry.load, entry.exec, entry.attributes).map_err(refusal)?;
            tree.set_inf(path, inf.clone()).map_err(refusal)?;
        }
    }
    let (mut seen, mut numbers) = (HashSet::new(), NamesakeNumbers::default());
    for member in &mut members {
        let Some(data) = member.data.clone() else { continue };
        let host_path = member.host_path();
        if !seen.insert((host_path.clone(), identity(member))) {
            continue;
        }
        if numbers.make_unique(&mut member.path, |path| tree.entry(path).is_ok()) {
            notes.push(Note::new(host_path, NoteKind::Namesake(member.path.last().cloned().unwrap_or_default())));
        }
        let unpack = move || {
            let mut bytes = Vec::new();
            data.unpack_to(&mut bytes, u64::MAX).map(|()| bytes).map_err(|error| VolumeError::Other(error.to_string()))
        };
        let mut entry = member.entry.clone();
        entry.length = u32::try_from(member.length).unwrap_or(u32::MAX);
        tree.insert_packed(&member.path, entry, Arc::new(unpack)).map_err(refusal)?;
        tree.set_inf(&member.path, member.inf.clone()).map_err(refusal)?;
    }
    if members.iter().any(|member| member.plain_path() != member.path) || !numbers.0.is_empty() {
        tree.former_paths = Arc::new(former_paths(&members));
    }
    Ok(tree)
}

fn identity(member: &Member) -> (u64, u32, Option<u16>) {
    (member.length, member.checksum, member.entry.file_type())
}

fn key(path: &[String]) -> String {
    fold(&path.join("."))
}

/// The last number that each path has been given.
#[derive(Default)]
struct NamesakeNumbers(HashMap<String, usize>);

impl NamesakeNumbers {
    /// Says whether the path was taken.
    fn make_unique(&mut self, path: &mut [String], mut is_taken: impl FnMut(&[String]) -> bool) -> bool {
        if !is_taken(path) {
            return false;
        }
        let (number, leaf) = (self.0.entry(key(path)).or_insert(1), path.len() - 1);
        let stem: String = path[leaf].chars().take(240).collect();
        while is_taken(path) {
            *number += 1;
            path[leaf] = format!("{stem}~{number}");
        }
        true
    }
}

/// Version 1 had no tags and took no names from `.inf` files. It merged directories, and dropped a file that equalled
/// the first of its name.
fn former_paths(members: &[Member]) -> FormerPaths {
    let mut paths = FormerPaths::default();
    for member in members {
        let (former, is_file) = (member.plain_path(), member.data.is_some());
        for depth in (1..=former.len() - usize::from(is_file)).filter(|_| former.len() == member.path.len()) {
            paths.add(&former[..depth], &member.path[..depth]);
        }
    }
    let (mut firsts, mut numbers) = (HashMap::new(), NamesakeNumbers::default());
    for member in members.iter().filter(|member| member.data.is_some()) {
        let mut former = member.plain_path();
        if firsts.get(&key(&former)) != Some(&identity(member)) {
            firsts.entry(key(&former)).or_insert(identity(member));
            numbers.make_unique(&mut former, |path| paths.get(path).is_some());
            paths.add(&former, &member.path);
        }
    }
    paths
}
