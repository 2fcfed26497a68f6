//! The formats of RISC OS 3.6 and 4: share sizes, big maps and big directories.

use syracuse_media::Media;
use syracuse_media::adfs::{Adfs, Format};
use syracuse_media::hard_disc::{SparseImage, partitions};
use syracuse_media::volume::{Entry, Storage, Volume, VolumeError};
use syracuse_testkit::noise;

use crate::adfs::blank;
use crate::adfs_old::set_checksum;
use crate::samples::{disc, gzip, zip};
use crate::{open, path, paths, read};

#[test]
fn a_big_directory_grows_wherever_it_has_to() {
    for format in [Format::EPlus, Format::FPlus] {
        let mut disc = blank(format);
        let name = |number: u32| format!("A_name_of_well_over_ten_letters_{number:03}");
        disc.create_directory(&path("Directory")).unwrap();
        disc.create_directory(&path("Directory.Inner")).unwrap();
        for number in 0..150 {
            // The files with contents hem the directories in.
            let data = if number % 50 < 10 { noise(number.into(), 1500) } else { Vec::new() };
            disc.save(&[name(number)], number, 0, &data).unwrap();
            disc.save(&["Directory".into(), name(number)], number, 0, &data).unwrap();
        }
        let longest = vec!["é".repeat(255)];
        disc.rename(&path("Directory"), &longest).unwrap();
        assert_eq!(disc.save(&["x".repeat(256)], 0, 0, &[]), Err(VolumeError::BadName));

        let mut disc = Adfs::open(disc.into_storage()).unwrap();
        assert_eq!((disc.check(), paths(&mut disc).len()), (vec![], 302));
        assert_eq!(disc.entry(&longest).unwrap().length, 0x3000);
        assert!(read(&mut disc, &format!("{}.{}", longest[0], name(105))) == noise(105, 1500));
    }
}

/// Counts the bytes that are written.
struct Counting(Vec<u8>, usize);

impl Storage for Counting {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        self.0.read_at(offset, buffer)
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> Result<(), VolumeError> {
        self.1 += data.len();
        self.0.write_at(offset, data)
    }
}

#[test]
fn many_objects_are_added_with_one_writing_of_their_directory() {
    let entry = |number: u32| Entry {
        name: format!("Object_{number}"),
        is_directory: number % 300 == 1,
        load: number,
        length: [0, 700, 0, 0, 0, 1][number as usize % 6],
        attributes: 8,
        ..Entry::default()
    };
    let entries: Vec<Entry> = (0..1800).map(entry).collect();
    // On E+ they fit only if the small files share fragments.
    for format in [Format::EPlus, Format::FPlus] {
        let mut disc = Adfs::open(Counting(disc(format), 0)).unwrap();
        disc.reserve_all(&path("!App"), &entries).unwrap();
        let Counting(image, written) = disc.into_storage();
        assert!(written < 1 << 20, "{written}");

        let mut disc = Adfs::open(image).unwrap();
        assert_eq!(disc.check(), [""; 0]);
        assert!(read(&mut disc, "!App.Code") == noise(3, 2500));
        for entry in entries.iter().filter(|entry| !entry.is_directory) {
            assert_eq!(&disc.entry(&path(&format!("!App.{}", entry.name))).unwrap(), entry);
        }

        let too_long = Entry { length: 2 << 20, ..entry(2001) };
        for (last, error) in [(entry(0), VolumeError::AlreadyExists), (too_long, VolumeError::DiscFull)] {
            let fault = (path(&format!("!App.{}", last.name)), error);
            assert_eq!(disc.reserve_all(&path("!App"), &[entry(1), entry(2101), last]), Err(fault));
            assert_eq!((disc.check(), paths(&mut disc).len()), (vec![], 1804));
        }
    }
}

#[test]
fn damage_to_a_big_directory_is_found() {
    let faults = |at: usize| {
        let mut image = disc(Format::EPlus);
        image[at] ^= 0x40;
        Adfs::open(image).unwrap().check()
    };
    assert_eq!(faults(0x820), ["$: the directory's check byte is wrong"]);
    for at in [0x800, 0x804, 0x80F, 0x812, 0x817, 0x836, 0x83A, 0xFF8] {
        assert_eq!(faults(at), ["$: broken directory"], "{at:X}");
    }
}

#[test]
fn a_lone_floppy_with_long_names_opens_as_a_disc_for_no_drive() {
    for format in [Format::EPlus, Format::FPlus] {
        let mut image = disc(format);
        for (file, is_packed) in [(image.clone(), false), (gzip(&image), true)] {
            let Ok(Media::HardDisc(found)) = open(&file) else { panic!("{format:?}") };
            assert!(found.layout.is_floppy() && found.layout.size() == format.size());
            assert_eq!(found.unpacked.is_some(), is_packed);
        }
        assert_eq!(partitions(&mut image).pop(), Some(0..format.size()));
        let set = zip(&[("1.adf", &image), ("2.adf", &image)]);
        assert!(matches!(open(&set), Ok(Media::Floppies(discs)) if discs.len() == 2));
    }
}

#[test]
fn so_does_a_floppy_of_3200k() {
    let mut image = disc(Format::F);
    image.resize(3200 << 10, 0);
    (image[0xDC1], image[0xDC3], image[0xDD2]) = (20, 8, 0x32);
    set_checksum(&mut image[0xC00..0xE00]);
    assert!(matches!(open(&image), Ok(Media::HardDisc(found)) if found.layout.is_floppy()));
}

const SECTOR: u64 = 512;
const SHARE: u64 = 4 * SECTOR;
const ZONE_BITS: u64 = 4096 - 32;

fn set_bits(zone: &mut [u8], bit: u64, value: u64) {
    (0..32).filter(|n| value >> n & 1 != 0).for_each(|n| zone[((bit + n) / 8) as usize] |= 1 << ((bit + n) % 8));
}

/// A blank disc of 4K to the bit and four sectors to the share, made without the formatter. Gives the root's place too.
fn large_disc(zones: u64, id_length: u64) -> (SparseImage, u64) {
    let size = (zones * ZONE_BITS - 480) << 12;
    let map_at = (zones / 2 * ZONE_BITS - 480) << 12;
    let root_share = (2 * zones * SECTOR).div_ceil(SHARE);
    let mut record = [0; 60];
    record[..12].copy_from_slice(&[9, 63, 16, 0, id_length as u8, 12, 0, 0, 1, zones as u8, 32, 0]);
    record[12..16].copy_from_slice(&(0x201 + root_share as u32).to_le_bytes());
    record[16..20].copy_from_slice(&(size as u32).to_le_bytes());
    record[36..43].copy_from_slice(&[(size >> 32) as u8, 0, 0, 0, 2, 1, (zones >> 8) as u8]);

    let mut map = vec![0; (zones * SECTOR) as usize];
    map[4..64].copy_from_slice(&record);
    map[3] = 0xFF;
    for (number, zone) in (0..).zip(map.chunks_mut(SECTOR as usize)) {
        let mut free = if number == 0 { 512 } else { 32 };
        if number == 0 || number == zones / 2 {
            set_bits(zone, free, 2);
            free += (root_share * SHARE).div_ceil(4096) + 8;
            set_bits(zone, free - 1, 1);
        }
        set_bits(zone, 8, 0x8000 | (free - 8));
        set_bits(zone, 4095, 1);
        let words = zone.as_chunks().0.iter().rev().map(|&word| u64::from(u32::from_le_bytes(word)));
        let sum = words.fold(0, |sum, word| (sum & 0xFFFF_FFFF) + (sum >> 32) + word) as u32;
        zone[0] = sum.to_le_bytes().iter().fold(0, |a, b| a ^ b);
    }

    let mut boot_block = [0; 512];
    boot_block[0x1C0..0x1FC].copy_from_slice(&record);
    set_checksum(&mut boot_block);
    let mut root = [0; 2048];
    root[1..5].copy_from_slice(b"Nick");
    root[0x7FB..0x7FF].copy_from_slice(b"Nick");
    root[0x7DA..0x7DD].copy_from_slice(&record[12..15]);

    let (mut image, root_at) = (SparseImage::new(size), map_at + root_share * SHARE);
    for (at, bytes) in [(0xC00, &boot_block[..]), (map_at, &map.repeat(2)), (root_at, &root)] {
        image.write_at(at, bytes).unwrap();
    }
    (image, root_at)
}

#[test]
fn places_in_a_fragment_count_in_shares() {
    for (zones, id_length, feature) in [(30, 14, "RISC OS 3.6's share size"), (300, 16, "more than 512 MB")] {
        let (image, root_at) = large_disc(zones, id_length);
        let mut disc = Adfs::open(image).unwrap();
        assert_eq!(disc.foreign_feature(), Some(feature));
        disc.save(&path("One"), 0, 0, &[1; 100]).unwrap();
        disc.save(&path("Two"), 0, 0, &[2; 2049]).unwrap();
        disc.save(&path("Three"), 0, 0, &[3; 100]).unwrap();
        disc.create_directory(&path("Dir")).unwrap();
        disc.save(&path("Dir.Large"), 0, 0, &noise(1, 200_000)).unwrap();

        let mut image = disc.into_storage();
        let mut shares = vec![0; 5 * SHARE as usize];
        image.read_at(root_at, &mut shares).unwrap();
        assert_eq!([1, 2, 3, 4].map(|share| shares[share * SHARE as usize]), [1, 2, 2, 3]);
        let mut disc = Adfs::open(image).unwrap();
        assert_eq!(disc.check(), [""; 0]);
        assert!(read(&mut disc, "Three") == [3; 100] && read(&mut disc, "Dir.Large") == noise(1, 200_000));
    }
}
