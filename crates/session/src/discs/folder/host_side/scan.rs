//! Reads a host directory, and sorts what it holds into objects, their `.inf` files, and what cannot be shown.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io;
use std::path::Path;

use syracuse_media::names;
use syracuse_media::volume::Entry;

use super::root::{Root, Unshown, is_litter};
use crate::store::text_of;

/// A host file or directory that can be shown.
#[derive(Clone)]
pub(crate) struct Object {
    pub host_name: OsString,
    /// The host name of the `.inf` file that describes it.
    pub inf: Option<OsString>,
    /// Its `.inf` file puts it in a directory, as `B.Menu` does, so it has less right to its name than `$.Menu` has.
    pub gives_way: bool,
    /// Under its own name, which a neighbour may have too.
    pub entry: Entry,
}

#[derive(Default)]
pub(crate) struct Scanned {
    pub objects: Vec<Object>,
    pub unshown: Vec<(OsString, Unshown)>,
}

pub(crate) fn scan(root: &Root, directory: &Path) -> io::Result<Scanned> {
    let host_names = root.dir.read_dir(directory)?.map(|entry| Ok(entry?.file_name()));
    let mut host_names = host_names.collect::<io::Result<Vec<_>>>()?;
    // The host's order differs from one machine to the next. In this one, a file comes before its `.inf`.
    host_names.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    let present: HashSet<String> = host_names.iter().map(|host_name| text_of(host_name)).collect();

    let mut contents = Scanned::default();
    let mut by_lower_case: HashMap<String, Vec<usize>> = HashMap::new();
    for host_name in host_names {
        let text = text_of(&host_name);
        if is_litter(&text) {
            contents.unshown.push((host_name, Unshown::Litter));
            continue;
        }
        if let Some(subject) = names::inf_subject(&text)
            && let Some(alike) = by_lower_case.get(&subject.to_lowercase())
        {
            // `GAME.INF` describes `Game`, unless there is a `GAME` or a `Game.inf`.
            let fits = |object: &Object| {
                let name = text_of(&object.host_name);
                let has_its_own = present.contains(&format!("{name}.inf")) || present.contains(&format!("{name}.INF"));
                object.inf.is_none() && (name == subject || !present.contains(subject) && !has_its_own)
            };
            if let Some(&index) = alike.iter().find(|&&index| fits(&contents.objects[index]))
                && attach(root, directory, &mut contents.objects[index], &host_name)
            {
                continue;
            }
        }
        match root.describe(directory, &host_name, None) {
            Ok(entry) => {
                by_lower_case.entry(text.to_lowercase()).or_default().push(contents.objects.len());
                contents.objects.push(Object { host_name, inf: None, gives_way: false, entry });
            }
            Err(reason) => contents.unshown.push((host_name, reason)),
        }
    }
    Ok(contents)
}

/// Gives an object its `.inf` file. False if the file is some other text.
fn attach(root: &Root, directory: &Path, object: &mut Object, inf_name: &OsString) -> bool {
    let Some(inf) = root.read_inf(directory, inf_name, &object.host_name) else { return false };
    let Ok(entry) = root.describe(directory, &object.host_name, Some(&inf)) else { return false };
    object.entry = entry;
    object.inf = Some(inf_name.clone());
    object.gives_way = inf.is_in_directory();
    true
}
