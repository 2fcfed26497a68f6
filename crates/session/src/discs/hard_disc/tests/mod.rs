//! A process that dies at any point of a write to an image.

mod moments;

use std::fs::{self, File};
use std::path::Path;

use syracuse_media::adfs::{self, Adfs, Format};
use syracuse_media::volume::Volume;

use super::image::journal::tests::PIECES_LEFT;
use super::*;
use crate::discs::overlay::Shelf;

fn open(path: &Path, access: Access) -> HardDisc {
    let file = File::open(path).unwrap();
    let Ok(syracuse_media::Media::HardDisc(disc)) = syracuse_media::open("disc.hdf", &file, &Default::default()) else {
        panic!("it is no longer a hard disc");
    };
    let opener = Opener { access, shelf: &Shelf::default(), known_folders: &[], password: None };
    opener.image(path, disc, file).unwrap().0
}

fn all_of(mut disc: HardDisc) -> Vec<u8> {
    let mut bytes = vec![0; disc.size() as usize];
    disc.read_at(0, &mut bytes).unwrap();
    bytes
}

fn change(storage: impl Storage) {
    let mut disc = Adfs::open(storage).unwrap();
    disc.save(&["Old".into()], 1, 1, &[2; 1500]).unwrap();
    disc.create_directory(&["New".into()]).unwrap();
}

/// Returns whether the process lived to finish.
fn change_and_die_after(pieces: usize, path: &Path) -> bool {
    let mut disc = open(path, Access::Write);
    change(&mut disc);
    PIECES_LEFT.set(pieces);
    disc.write_back(true);
    PIECES_LEFT.set(usize::MAX);
    !disc.is_unsaved()
}

fn disc_before() -> Vec<u8> {
    let format = Format::Ide { megabytes: 4 };
    let mut disc = adfs::format(vec![0; format.size() as usize], format, "Disc").unwrap();
    disc.save(&["Old".into()], 0, 0, &[1; 1000]).unwrap();
    disc.into_storage()
}

#[test]
fn an_interrupted_write_leaves_the_disc_as_before_or_after() {
    let before = disc_before();
    let mut after = before.clone();
    change(&mut after);
    let used = before.iter().rposition(|&byte| byte != 0).unwrap().next_multiple_of(512);
    for (header, length) in [(0, before.len()), (512, used)] {
        let folder = tempfile::tempdir().unwrap();
        let (path, original) = (folder.path().join("disc.hdf"), [&vec![0; header][..], &before[..length]].concat());
        let (mut torn, mut finished) = (0, 0);
        for pieces in 0.. {
            fs::write(&path, &original).unwrap();
            if change_and_die_after(pieces, &path) {
                break;
            }
            let left = fs::read(&path).unwrap();
            assert_eq!(left.len() % 512, 0, "other programs refuse an image that ends within a sector");
            let seen = all_of(open(&path, Access::Look));
            assert!(seen == before || seen == after, "after {pieces} pieces");
            assert!(fs::read(&path).unwrap() == left, "looking changed the file");
            assert!(all_of(open(&path, Access::Write)) == seen);
            let mended = fs::read(&path).unwrap();
            assert!(if seen == before { mended == original } else { after.starts_with(&mended[header..]) });
            torn += usize::from(seen == before && !left.starts_with(&original));
            finished += usize::from(seen == after);
        }
        assert!(torn > 5 && finished > 0, "{torn} were torn and {finished} finished");
    }
}

#[test]
fn a_journal_is_not_undone_over_another_programs_work() {
    let folder = tempfile::tempdir().unwrap();
    let (path, before) = (folder.path().join("disc.hdf"), disc_before());
    let dies = |pieces: &usize| {
        fs::write(&path, &before).unwrap();
        !change_and_die_after(*pieces, &path)
    };
    let last = (0..).take_while(dies).last().unwrap();
    assert!(dies(&last));
    let mut other = Adfs::open(fs::read(&path).unwrap()).unwrap();
    other.create_directory(&["Theirs".into()]).unwrap();
    fs::write(&path, other.into_storage()).unwrap();

    let mut disc = Adfs::open(open(&path, Access::Write)).unwrap();
    assert_eq!(disc.list(&[]).unwrap().iter().map(|entry| &entry.name).collect::<Vec<_>>(), ["New", "Old", "Theirs"]);
    assert_eq!(fs::metadata(&path).unwrap().len(), before.len() as u64);
}

#[test]
fn the_end_of_an_interrupted_image_is_only_data_on_another_disc() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut disc) = (folder.path().join("disc.hdf"), disc_before());
    let used = disc.iter().rposition(|&byte| byte != 0).unwrap().next_multiple_of(512);
    fs::write(&path, &disc[..used]).unwrap();
    assert!(!change_and_die_after(1, &path));
    let interrupted = fs::read(&path).unwrap();
    let last_sector = disc.len() - 512;
    disc[last_sector..].copy_from_slice(&interrupted[interrupted.len() - 512..]);
    fs::write(&path, &disc).unwrap();

    assert!(all_of(open(&path, Access::Write)) == disc);
    assert!(fs::read(&path).unwrap() == disc);
}

#[test]
fn a_write_that_failed_is_tried_again() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut expected) = (folder.path().join("disc.hdf"), disc_before());
    fs::write(&path, &expected).unwrap();
    let mut disc = open(&path, Access::Write);
    change(&mut disc);
    change(&mut expected);
    for pieces in 0.. {
        PIECES_LEFT.set(pieces);
        disc.write_back(true);
        if !disc.is_unsaved() {
            assert!(pieces > 10);
            break;
        }
    }
    assert!(fs::read(&path).unwrap() == expected);
}
