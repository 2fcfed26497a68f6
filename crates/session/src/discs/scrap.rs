//! The Scrap disc: a HostFS disc that is in no file. It lasts for one run, and in the states that are saved from it.

use syracuse_media::file_type;
use syracuse_media::volume::{Entry, READ, WRITE};

use super::archive::Archive;
use super::attached::Discs;
use super::host::VolumeKind;
use super::overlay::Change;

/// What a state knows it by, in place of a hash.
pub(crate) const SCRAP: &str = "scrap";
const LABEL: &str = "Scrap";

/// The files that the disc is to start with.
pub(crate) struct ScrapDisc {
    root: String,
    contents: Vec<Change>,
}

impl ScrapDisc {
    /// An empty disc, to be the next of HostFS's.
    pub(crate) fn next_of(discs: &Discs) -> Self {
        Self { root: format!("HostFS::{}.$", discs.host.free_name(LABEL)), contents: Vec::new() }
    }

    /// Returns its full name.
    pub(crate) fn add_directory(&mut self, path: &[&str]) -> String {
        self.add(path, file_type::stamp(file_type::DATA, 0), None)
    }

    /// Returns its full name.
    pub(crate) fn add_file(&mut self, path: &[&str], file_type: u16, data: Vec<u8>) -> String {
        let (load, exec) = file_type::stamp(file_type, 0);
        self.add_code(path, load, exec, data)
    }

    /// As [`add_file`](Self::add_file), with load and execution addresses in place of a type.
    pub(crate) fn add_code(&mut self, path: &[&str], load: u32, exec: u32, data: Vec<u8>) -> String {
        self.add(path, (load, exec), Some(data))
    }

    /// A directory has no data.
    fn add(&mut self, names: &[&str], (load, exec): (u32, u32), data: Option<Vec<u8>>) -> String {
        let path: Vec<String> = names.iter().map(|&name| name.to_owned()).collect();
        let (is_directory, data) = (data.is_none(), data.unwrap_or_default());
        let entry = Entry {
            name: path.last().cloned().unwrap_or_default(),
            load,
            exec,
            length: data.len() as u32,
            attributes: READ | WRITE,
            is_directory,
        };
        self.contents.push(Change { path, entry: Some(entry), data: data.into(), is_from_version_1: false });
        format!("{}.{}", self.root, names.join("."))
    }

    /// Returns the volume's number.
    pub(crate) fn mount(self, discs: &mut Discs) -> usize {
        let archive = Box::new(Archive::never_saved(LABEL, self.contents));
        discs.host.mount(LABEL, VolumeKind::Archive(archive), (LABEL.into(), SCRAP.into()))
    }
}
