//! Old-map hard discs, and what the checker makes of old and new maps that RISC OS is in the middle of using.

use syracuse_media::adfs::{Adfs, Format};
use syracuse_media::volume::Volume;
use syracuse_testkit::noise;

use crate::samples::{disc, words};
use crate::{path, read};

const UNITS: u32 = 20_480;

pub fn set_checksum(block: &mut [u8]) {
    let (last, rest) = block.split_last_mut().unwrap();
    *last = rest.iter().rev().fold(0, |sum: u32, &byte| (sum & 0xFF) + (sum >> 8) + u32::from(byte)) as u8;
}

fn set_free_space(image: &mut [u8], start: u32, end: u32) {
    image[..3].copy_from_slice(&start.to_le_bytes()[..3]);
    image[0x100..0x103].copy_from_slice(&(end - start).to_le_bytes()[..3]);
    image[..0x200].chunks_mut(0x100).for_each(set_checksum);
}

fn blank_floppy(format: Format) -> Vec<u8> {
    syracuse_media::adfs::format(vec![0; format.size() as usize], format, "Old").unwrap().into_storage()
}

/// As Arthur's were: a D disc's map and root, and then a boot block.
fn hard_disc(defects: &[u32]) -> Vec<u8> {
    let mut image = blank_floppy(Format::D)[..0xC00].to_vec();
    image.resize(UNITS as usize * 256, 0);
    image[0xFC..0xFF].copy_from_slice(&UNITS.to_le_bytes()[..3]);
    set_free_space(&mut image, 14, UNITS - defects.len() as u32);
    let list = words(&[defects, &[0x2000_0000]].concat());
    image[0xC00..][..list.len()].copy_from_slice(&list);
    image[0xDC0..0xDD4].copy_from_slice(&words(&[0x04_20_08, 0, 0, 0x400, UNITS * 256]));
    set_checksum(&mut image[0xC00..0xE00]);
    image
}

fn faults(image: &[u8]) -> Vec<String> {
    Adfs::open(image.to_vec()).unwrap().check()
}

#[test]
fn lost_space_is_found_on_an_old_map_hard_disc() {
    let mut image = hard_disc(&[]);
    assert_eq!(faults(&image), [""; 0]);
    Adfs::open(&mut image).unwrap().save(&path("Kept"), 0, 0, &[1; 512]).unwrap();
    let root_with_kept = image[0x400..0xC00].to_vec();
    Adfs::open(&mut image).unwrap().save(&path("Lost"), 0, 0, &[1; 4000]).unwrap();
    assert_eq!(faults(&image), [""; 0]);
    image[0x400..0xC00].copy_from_slice(&root_with_kept);
    assert_eq!(faults(&image), ["4096 bytes are neither free nor in a file"]);

    // A formatter may leave the rest of the first 4K unused, but may not give away the boot block.
    let mut image = hard_disc(&[]);
    set_free_space(&mut image, 16, UNITS);
    assert_eq!(faults(&image), [""; 0]);
    set_free_space(&mut image, 12, UNITS);
    assert_eq!(faults(&image), ["free space overlaps the boot block"]);
}

#[test]
fn addresses_pass_over_an_old_map_discs_defects() {
    let (mut image, data) = (hard_disc(&[0x1000, 0x1100, 0x1400]), noise(1, 0x800));
    let mut disc = Adfs::open(&mut image).unwrap();
    disc.save(&path("File"), 0, 0, &data).unwrap();
    assert!(read(&mut disc, "File") == data && disc.check().is_empty());
    assert!([&image[0xE00..0x1000], &image[0x1200..0x1400], &image[0x1500..0x1900]].concat() == data);
    assert_eq!(image[0x1000..0x1200], [0; 0x200]);
}

#[test]
fn a_bbc_micros_hard_disc_is_known_for_what_it_is() {
    let mut image = blank_floppy(Format::M);
    image.resize(UNITS as usize * 256, 0);
    image[0xFC..0xFF].copy_from_slice(&UNITS.to_le_bytes()[..3]);
    set_free_space(&mut image, 7, UNITS);
    let mut disc = Adfs::open(image).unwrap();
    assert_eq!((disc.foreign_feature(), disc.check()), (Some("a BBC Micro's layout"), vec![]));
    assert_eq!(Adfs::open(hard_disc(&[])).unwrap().foreign_feature(), None);
}

#[test]
fn an_empty_file_may_have_space_set_aside_which_goes_when_it_does() {
    for (image, entry) in [(blank_floppy(Format::E), 0x805), (blank_floppy(Format::D), 0x405), (hard_disc(&[]), 0x405)]
    {
        let mut disc = Adfs::open(image).unwrap();
        disc.save(&path("Open"), 0, 0, &[1; 8192]).unwrap();
        disc.save(&path("Other"), 0, 0, &[2; 8192]).unwrap();
        let (free, mut image) = (disc.space().unwrap().0, disc.into_storage());
        image[entry + 18..entry + 22].fill(0);

        // Writing the directory mends its check byte.
        let mut disc = Adfs::open(image).unwrap();
        disc.set_info(&path("Open"), 0, 0, 3).unwrap();
        assert_eq!(disc.check(), [""; 0]);
        disc.remove(&path("Open")).unwrap();
        assert_eq!((disc.check(), disc.space().unwrap().0), (vec![], free + 8192));
    }
}

/// The faults after a change to the entry for `$.!App.!Run`, whose directory is then written properly.
fn faults_after(format: Format, entry: usize, change: impl FnOnce(&mut [u8])) -> Vec<String> {
    let mut image = disc(format);
    change(&mut image[entry..]);
    let mut disc = Adfs::open(image).unwrap();
    disc.set_info(&path("!App.Code"), 0, 0, 3).unwrap();
    disc.check()
}

#[test]
fn the_checker_names_files_that_risc_os_cannot_load() {
    let off_boundary = "$.!App.!Run: it does not start on a sector boundary, so RISC OS cannot load it";
    assert_eq!(faults_after(Format::D, 0xC05, |entry| entry[22] += 1), [off_boundary]);
    let misspelt = "$.!App.!R.n: RISC OS cannot spell this name, so it cannot load it";
    assert_eq!(faults_after(Format::E, 0x1005, |entry| entry[2] = b'.'), [misspelt]);
    assert_eq!(faults_after(Format::E, 0x1005, |entry| entry[2] = b'#'), [""; 0]);
    let repeated = "$.!App: names are repeated or out of order";
    assert_eq!(faults_after(Format::E, 0x1005, |entry| entry[..4].copy_from_slice(b"CODE")), [repeated]);
    // Another territory may put this before C.
    assert_eq!(faults_after(Format::E, 0x1005, |entry| entry[0] = 0xC5), [""; 0]);
}

#[test]
fn an_old_map_hard_disc_opens_with_a_wrong_byte_in_its_boot_block() {
    let (mut sound, data) = (hard_disc(&[0x1000]), noise(1, 0x800));
    Adfs::open(&mut sound).unwrap().save(&path("File"), 0, 0, &data).unwrap();
    for at in [0xC50, 0xDC0, 0xDD2, 0xDFF] {
        let mut image = sound.clone();
        image[at] ^= 0x55;
        assert!(matches!(crate::open(&image), Ok(syracuse_media::Media::HardDisc(_))), "{at:X}");
        assert_eq!(faults(&image), ["the boot block's checksum is wrong"]);
        let mut disc = Adfs::open(image).unwrap();
        assert!(read(&mut disc, "File") == data);
        assert_eq!(disc.foreign_feature(), Some("a boot block with a wrong checksum"));
    }
}
