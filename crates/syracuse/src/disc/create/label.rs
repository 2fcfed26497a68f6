//! What `disc create`'s sources say of the disc as a whole: by their `.inf` files, or by being a disc.

use std::fs;
use std::path::{Path, PathBuf};

use syracuse_media::inf::Inf;
use syracuse_media::names;

use super::source::FileSource;
use crate::disc::contents::BOOT_FILE;

/// One character would be taken for a drive's number.
const SHORTEST_NAME: usize = 2;
const LONGEST_NAME: usize = 10;

pub(super) struct Label {
    pub name: Option<String>,
    pub boot_option: Option<u8>,
}

impl Label {
    /// The first source to say a thing is believed.
    pub fn of(sources: &mut [FileSource]) -> Label {
        if let [only] = sources
            && let Some(disc) = &only.disc
        {
            // Other formatters allow spaces, which RISC OS could not be given.
            let name = disc.name.replace(' ', "\u{A0}");
            let is_fit = names::is_valid(&name) && (SHORTEST_NAME..=LONGEST_NAME).contains(&name.chars().count());
            return Label { name: is_fit.then_some(name), boot_option: Some(disc.boot_option) };
        }
        let mut label = Label { name: None, boot_option: None };
        for source in sources {
            let root = source.inf(&[]).or_else(|| beside_folder(&source.path).map(|(_, inf)| inf));
            let boot_file = source.inf(&[BOOT_FILE.into()]);
            let title = root.as_ref().and_then(Inf::title).filter(|title| title.chars().count() >= SHORTEST_NAME);
            label.name = label.name.or(title.map(|title| title.chars().take(LONGEST_NAME).collect()));
            label.boot_option = label.boot_option.or(root.iter().chain(&boot_file).find_map(Inf::boot_option));
        }
        label
    }
}

fn is_application(inf: &Inf) -> bool {
    inf.name().is_some_and(|name| name.starts_with('!'))
}

/// An application's folder becomes a directory, so its `.inf` file is not the disc's.
pub(super) fn beside_folder(path: &Path) -> Option<(PathBuf, Inf)> {
    beside(&path.canonicalize().ok().filter(|path| path.is_dir())?).filter(|(_, inf)| !is_application(inf))
}

/// The `.inf` file of a file or a folder on the host, and its path.
pub(super) fn beside(path: &Path) -> Option<(PathBuf, Inf)> {
    let host_name = path.file_name()?.to_string_lossy();
    ["inf", "INF", "Inf"].into_iter().find_map(|extension| {
        let inf_path = path.with_added_extension(extension);
        inf_path.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() <= Inf::MAX_BYTES)?;
        Inf::parse(&fs::read(&inf_path).ok()?, &host_name).map(|inf| (inf_path, inf))
    })
}
