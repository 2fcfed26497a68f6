//! Formatting, writing and checking.

use proptest::collection::vec;
use proptest::prelude::*;
use syracuse_media::adfs::{self, Adfs, Format};
use syracuse_media::hard_disc::SparseImage;
use syracuse_media::tree::Tree;
use syracuse_media::volume::{LOCKED, Storage, Volume, VolumeError};
use syracuse_testkit::noise;

use crate::properties::runner;
use crate::samples::disc;
use crate::{path, paths, read, snapshot};

const FORMATS: [Format; 10] = [
    Format::S,
    Format::M,
    Format::L,
    Format::D,
    Format::E,
    Format::F,
    Format::EPlus,
    Format::FPlus,
    Format::Ide { megabytes: 512 },
    Format::St506 { megabytes: 5 },
];

pub fn blank(format: Format) -> Adfs<SparseImage> {
    adfs::format(SparseImage::new(format.size()), format, "Blank").unwrap()
}

#[test]
fn all_of_a_blank_floppy_is_free_but_its_map_and_root() {
    let free = [Format::L, Format::D, Format::E, Format::F].map(|format| blank(format).space().unwrap().0);
    assert_eq!(free, [653_568, 816_128, 815_104, 1_624_064]);
}

#[test]
fn hard_discs_from_the_smallest_to_the_largest_format_soundly() {
    let formats = (5..=512).step_by(13).map(|megabytes| Format::Ide { megabytes });
    for format in formats.chain((5..=64).map(|megabytes| Format::St506 { megabytes })) {
        let mut disc = Adfs::open(blank(format).into_storage()).unwrap();
        assert_eq!(disc.check(), [""; 0], "{format:?}");
        let (free, size) = disc.space().unwrap();
        assert!(size == format.size() && size < 1 << 29 && free > size / 100 * 99, "{format:?}");
    }
}

#[test]
fn the_name_and_the_boot_option_are_kept() {
    for format in FORMATS {
        let mut disc = blank(format);
        disc.set_boot_option(2).unwrap();
        disc.set_name("TenLetters").unwrap();
        assert_eq!(disc.set_name("ElevenChars"), Err(VolumeError::BadName));
        let disc = Adfs::open(disc.into_storage()).unwrap();
        assert_eq!((disc.name().as_str(), disc.boot_option()), ("TenLetters", 2));
    }
}

#[test]
fn discs_of_one_name_with_different_files_have_different_ids() {
    let id = |name: &str| {
        let mut disc = Adfs::open(disc(Format::E)).unwrap();
        disc.save(&path(name), 0, 0, b"x").unwrap();
        disc.into_storage()[24..26].to_vec()
    };
    assert_ne!(id("One"), id("Two"));
}

fn apply(volume: &mut dyn Volume, (action, from, to, size): (u8, usize, usize, u32)) -> Result<(), VolumeError> {
    const PATHS: [&str; 10] = ["a", "B", "c_", "ca", "d", "d.a", "D.b", "d.e", "d.e.a", "a.x"];
    let (from, to) = (path(PATHS[from]), path(PATHS[to]));
    let data = noise(size.into(), size as usize);
    match action {
        0..=3 => volume.save(&from, size, 1, &data),
        4 | 5 => volume.write(&from, size / 3, &data),
        6 | 7 => volume.set_length(&from, size),
        8 | 9 => volume.create_directory(&from),
        10 | 11 => volume.rename(&from, &to),
        12 => volume.set_info(&from, 1, size, if size % 4 == 0 { LOCKED } else { 0 }),
        _ => volume.remove(&from),
    }
}

#[test]
fn any_changes_give_what_a_tree_gives_and_leave_the_disc_sound() {
    let size = prop_oneof![Just(0), 0..1100_u32, 0..9000_u32];
    let changes = vec((0..15_u8, 0..10_usize, 0..10_usize, size), 60);
    let result = runner(30).run(&(0..FORMATS.len(), changes), |(format, changes)| {
        let (mut disc, mut tree) = (blank(FORMATS[format]), Tree::new("Model"));
        let space = disc.space();
        for change in changes {
            prop_assert_eq!(apply(&mut disc, change).is_ok(), apply(&mut tree, change).is_ok(), "{:?}", change);
        }
        let mut disc = Adfs::open(disc.into_storage()).unwrap();
        prop_assert_eq!(disc.check(), [""; 0]);
        // A tree gives a new directory an owner's access, which ADFS does not.
        let as_on_disc = |(name, load, exec, attributes, data): (String, _, _, u8, _)| {
            let is_directory = disc.entry(&path(&name)).is_ok_and(|entry| entry.is_directory);
            (name, load, exec, if is_directory { attributes & LOCKED } else { attributes }, data)
        };
        let expected: Vec<_> = snapshot(&mut tree).into_iter().map(as_on_disc).collect();
        prop_assert!(snapshot(&mut disc) == expected);
        for name in paths(&mut disc).iter().rev() {
            disc.set_info(&path(name), 0, 0, 0).and_then(|()| disc.remove(&path(name))).unwrap();
        }
        prop_assert_eq!(disc.space(), space);
        Ok(())
    });
    result.unwrap();
}

#[test]
fn a_file_may_lie_in_many_fragments_and_zones() {
    let mut disc = blank(Format::F);
    let names: Vec<_> = (0..40).map(|number| path(&format!("F{number}"))).collect();
    names.iter().for_each(|name| disc.save(name, 0, 0, &[1; 39_000]).unwrap());
    names.iter().step_by(2).for_each(|name| disc.remove(name).unwrap());
    let data = noise(1, disc.space().unwrap().0 as usize);
    disc.save(&path("Rest"), 0, 0, &data).unwrap();
    assert_eq!(disc.space().unwrap().0, 0);
    assert!(read(&mut disc, "Rest") == data && read(&mut disc, "F39") == [1; 39_000]);
    disc.set_length(&path("Rest"), 100_000).unwrap();
    assert!(read(&mut disc, "Rest") == data[..100_000]);
    assert_eq!(disc.check(), [""; 0]);
}

#[test]
fn small_files_share_a_fragment() {
    let mut disc = blank(Format::E);
    (0..10).for_each(|number| disc.save(&path(&format!("F{number}")), 0, 0, &[number; 1024]).unwrap());
    assert_eq!(disc.space().unwrap().0, 815_104 - 10 * 1024);
}

#[test]
fn a_refused_change_changes_nothing() {
    for format in [Format::L, Format::D, Format::E] {
        let mut disc = Adfs::open(disc(format)).unwrap();
        disc.save(&path("Big"), 0, 0, &vec![1; 500_000]).unwrap();
        let full = (0..).map(|number| disc.save(&path(&format!("!App.{number}")), 0, 0, &[])).find_map(Result::err);
        assert_eq!(full, Some(VolumeError::DirectoryFull));
        let mut image = disc.into_storage();
        let before = image.clone();
        let mut disc = Adfs::open(&mut image).unwrap();
        assert_eq!(disc.save(&path("Big"), 0, 0, &vec![2; 815_000]), Err(VolumeError::DiscFull));
        assert_eq!(disc.set_length(&path("Big"), u32::MAX), Err(VolumeError::DiscFull));
        assert_eq!(disc.rename(&path("Big"), &path("!App.Big")), Err(VolumeError::DirectoryFull));
        assert_eq!(disc.save(&path("a*"), 0, 0, &[]), Err(VolumeError::BadName));
        assert_eq!(disc.remove(&path("!App")), Err(VolumeError::DirectoryNotEmpty));
        assert!(image == before);

        // The disc cannot hold both the old and the new, and need not.
        let mut disc = Adfs::open(image).unwrap();
        disc.save(&path("Big"), 0, 0, &vec![3; 600_000]).unwrap();
        assert!(read(&mut disc, "Big") == vec![3; 600_000] && disc.check().is_empty());
    }
}

/// Storage that loses power after so many writes.
struct Failing<'a>(&'a mut SparseImage, usize);

impl Storage for Failing<'_> {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        self.0.read_at(offset, buffer)
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> Result<(), VolumeError> {
        self.1 = self.1.checked_sub(1).ok_or(VolumeError::NoDisc)?;
        self.0.write_at(offset, data)
    }
}

#[test]
fn a_save_that_is_cut_off_leaves_the_old_file_or_the_new() {
    let (old, new) = (noise(1, 700_000), noise(2, 900_000));
    let mut disc = blank(Format::St506 { megabytes: 5 });
    disc.save(&path("File"), 0, 0, &old).unwrap();
    let start = disc.into_storage();
    for writes in 0.. {
        let mut image = start.clone();
        let result = Adfs::open(Failing(&mut image, writes)).unwrap().save(&path("File"), 0, 0, &new);
        let found = read(&mut Adfs::open(image).unwrap(), "File");
        assert!(found == new || found == old && result.is_err(), "after {writes} writes");
        if result.is_ok() {
            return assert!(writes > 4);
        }
    }
}

#[test]
fn the_checker_names_each_kind_of_fault() {
    let faults = |format, at: usize, change: u8| {
        let mut image = disc(format);
        image[at] ^= change;
        Adfs::open(image).unwrap().check().join("; ")
    };
    assert_eq!(faults(Format::E, 0x100, 1), "the map's first copy has a wrong check byte");
    assert_eq!(faults(Format::E, 0xFFF, 1), "$: the directory's check byte is wrong");
    assert_eq!(faults(Format::E, 0x1001, 1), "$.!App: broken directory");
    assert_eq!(faults(Format::F, 0xC80, 1), "the boot block's checksum is wrong");
    assert!(faults(Format::E, 0x1005 + 26 + 19, 0x40).contains("$.!App.Code: the map does not hold all of it"));
    assert!(faults(Format::L, 0x705 + 19, 4).contains("$.!App.!Run overlaps $.!App.Code"));
    assert!(faults(Format::L, 0x100, 1).contains("the map's checksum is wrong"));

    let mut image = disc(Format::E);
    let root = image[0x800..0x1000].to_vec();
    Adfs::open(&mut image).unwrap().save(&path("Lost"), 0, 0, &[0; 4096]).unwrap();
    image[0x800..0x1000].copy_from_slice(&root);
    assert_eq!(Adfs::open(image).unwrap().check(), ["4096 bytes are neither free nor in a file"]);
}

#[test]
fn a_disc_with_no_sound_map_is_read_but_not_written() {
    let mut image = disc(Format::E);
    (image[0], image[0x400]) = (!image[0], !image[0]);
    let mut disc = Adfs::open(image).unwrap();
    assert_eq!(read(&mut disc, "!app.!run"), b"Run Code");
    assert!(disc.save(&path("New"), 0, 0, b"x").is_err());
}
