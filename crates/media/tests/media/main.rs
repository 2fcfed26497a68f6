//! The crate through its public interface.

mod adfs;
mod adfs_later;
mod adfs_layout;
mod adfs_old;
mod archives;
mod corpus;
mod discs;
mod exercise;
mod limits;
mod lookalikes;
mod notes;
mod omitted;
mod packers;
mod partitions;
mod properties;
mod roms;
mod samples;
mod samples_packed;
mod sprites;
mod tracks;

use std::io::Cursor;

use syracuse_media::floppy::Floppy;
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Volume, walk};
use syracuse_media::{Error, Media, Options};

fn path(text: &str) -> Vec<String> {
    text.split('.').map(Into::into).collect()
}

fn open(bytes: &[u8]) -> Result<Media, Error> {
    open_with(bytes, None)
}

fn open_with(bytes: &[u8], password: Option<&str>) -> Result<Media, Error> {
    let options = Options { password: password.map(Into::into), ..Options::default() };
    syracuse_media::open("sample", Cursor::new(bytes), &options)
}

fn files(media: Result<Media, Error>) -> Tree {
    match media {
        Ok(Media::Files(tree)) => tree,
        other => panic!("not files: {other:?}"),
    }
}

fn floppy(bytes: &[u8]) -> Floppy {
    match open(bytes) {
        Ok(Media::Floppies(mut discs)) if discs.len() == 1 => discs.remove(0).floppy,
        other => panic!("not a floppy: {:?}", other.err()),
    }
}

fn paths(volume: &mut dyn Volume) -> Vec<String> {
    walk(volume).unwrap().iter().map(|(path, _)| path.join(".")).collect()
}

fn read(volume: &mut dyn Volume, name: &str) -> Vec<u8> {
    volume.read(&path(name), 0, u32::MAX).unwrap()
}

/// Each file's path, addresses, attributes and data.
fn snapshot(volume: &mut dyn Volume) -> Vec<(String, u32, u32, u8, Vec<u8>)> {
    let objects = walk(volume).unwrap().into_iter();
    objects
        .map(|(path, entry)| {
            let data = if entry.is_directory { Vec::new() } else { volume.read(&path, 0, u32::MAX).unwrap() };
            (path.join("."), entry.load, entry.exec, entry.attributes, data)
        })
        .collect()
}
