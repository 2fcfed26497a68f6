//! Images that hold several discs, or none yet.

use std::io::Cursor;

use syracuse_media::adfs::{self, Adfs, Format};
use syracuse_media::hard_disc::{HardDisc, Interface, Window, partitions};
use syracuse_media::volume::{Storage, Volume};
use syracuse_media::{Error, Media, Options};
use syracuse_testkit::noise;

use crate::samples::{disc, gzip, words, zip};
use crate::{open, path, read};

const FORMAT: Format = Format::Ide { megabytes: 5 };

fn named(name: &str) -> Vec<u8> {
    adfs::format(vec![0; FORMAT.size() as usize], FORMAT, name).unwrap().into_storage()
}

fn names(mut image: impl Storage) -> Vec<String> {
    let ranges = partitions(&mut image);
    ranges.into_iter().map(|range| Adfs::open(Window::new(&mut image, range)).unwrap().name()).collect()
}

fn hard_disc(media: Result<Media, Error>) -> HardDisc {
    match media {
        Ok(Media::HardDisc(disc)) => disc,
        other => panic!("not a hard disc: {other:?}"),
    }
}

#[test]
fn discs_that_follow_one_another_are_found_packed_or_not() {
    let to_megabyte = FORMAT.size().next_multiple_of(1 << 20) - FORMAT.size();
    for gap in [0, 512, to_megabyte as usize] {
        let image = [named("One"), vec![0; gap], named("Two"), named("Three")].concat();
        assert!(hard_disc(open(&image)).layout.size() >= image.len() as u64);
        assert_eq!(names(hard_disc(open(&gzip(&image))).unpacked.unwrap()), ["One", "Two", "Three"]);
        assert_eq!(names(image), ["One", "Two", "Three"]);
    }
}

#[test]
fn an_interfaces_table_leads_to_discs_wherever_they_lie() {
    let sectors = (FORMAT.size() / 512) as u32;
    let table_at = |offset: usize, table: &[u8]| {
        let mut image = [named("One"), vec![0; 77 * 512], named("Two")].concat();
        image[offset..][..table.len()].copy_from_slice(table);
        image
    };
    let sum = |bytes: &[u8]| bytes.iter().map(|&byte| u32::from(byte)).sum::<u32>();
    let ics = |entries: &[u32]| {
        let mut table = words(entries);
        table.resize(508, 0);
        [table.clone(), words(&[0x5061_7274 + sum(&table)])].concat()
    };
    assert_eq!(names(table_at(0, &[])), ["One"]);
    assert_eq!(names(table_at(0, &ics(&[0, sectors, sectors + 77, sectors]))), ["One", "Two"]);

    let mut powertec = words(&[0, 0, 0, sectors, 0, 0, 0, 0, 0, sectors + 77, sectors]);
    powertec.resize(511, 0);
    powertec.push((0x2A + sum(&powertec)) as u8);
    assert_eq!(names(table_at(0, &powertec)), ["One", "Two"]);

    let entry = |start| [&b"Eesox\0Partition\0"[..], &words(&[start, 0, 0, 0])].concat();
    let eesox = [entry(0), entry(sectors + 77)].concat();
    let eesox: Vec<u8> = eesox.iter().zip(b"Neil Critchell  ".iter().cycle()).map(|(byte, key)| byte ^ key).collect();
    assert_eq!(names(table_at(7 * 512, &eesox)), ["One", "Two"]);

    let late = [ics(&[100, sectors]), vec![0; 99 * 512], named("Late")].concat();
    assert!(hard_disc(open(&late)).layout.size() >= late.len() as u64);
    assert_eq!(names(late), ["Late"]);
}

#[test]
fn a_window_cannot_reach_its_neighbour() {
    let mut image = [named("One"), named("Two")].concat();
    let mut first = Window::new(&mut image, 0..FORMAT.size());
    assert!(first.write_at(FORMAT.size() - 1, &[1, 1]).is_err());
    Adfs::open(first).unwrap().save(&path("File"), 0, 0, &vec![1; 4 << 20]).unwrap();
    assert!(image[FORMAT.size() as usize..] == named("Two"));
}

#[test]
fn a_blank_hdf_is_a_drive_of_either_kind_with_no_partitions() {
    let opened = |name, image: &[u8]| syracuse_media::open(name, Cursor::new(image), &Options::default());
    let mut image = vec![0; 20 * 16 * 63 * 512];
    let layout = hard_disc(opened("New.HDF", &image)).layout;
    assert_eq!((layout.cylinders, layout.heads, layout.sectors, layout.is_blank), (20, 16, 63, true));
    let layout = layout.for_interface(Interface::St506);
    assert_eq!((layout.cylinders, layout.heads, layout.sectors, layout.sector_size), (157, 8, 32, 256));
    assert_eq!(partitions(&mut image), []);

    assert!(opened("zeros.bin", &image).is_err());
    image[100] = 1;
    assert!(opened("other.hdf", &image).is_err());
}

#[test]
fn a_packed_image_that_is_cut_short_is_no_longer_for_being_packed() {
    let mut disc = Adfs::open(disc(FORMAT)).unwrap();
    disc.save(&path("Long"), 0, 0, &noise(1, 300_000)).unwrap();
    let end = disc.end_of_contents() as usize;
    let whole = disc.into_storage();
    for (header, lost) in [(0, 0), (0, 1), (512, 0), (512, 1), (0, 200_000)] {
        let image = [&vec![0; header], &whole[..end - lost]].concat();
        for packed in [gzip(&image), zip(&[("a.hdf", &image)])] {
            let found = hard_disc(open(&packed));
            assert_eq!(found.layout.size(), FORMAT.size());
            let mut disc = Adfs::open(found.unpacked.unwrap()).unwrap();
            assert_eq!(disc.read(&path("Long"), 0, u32::MAX).is_ok(), lost == 0, "{header} and {lost}");
        }
    }
}

#[test]
fn one_wrong_byte_in_a_boot_block_hides_no_disc() {
    let (sound, size) = (disc(FORMAT), FORMAT.size());
    let mut image = [&sound[..], &sound].concat();
    for at in [0xC03, 0xC50, 0xDFD, 0xDFF].into_iter().chain(0xDC0..0xDFC) {
        for change in [0x01, 0x55, 0x80] {
            [at, at + sound.len()].into_iter().for_each(|at| image[at] ^= change);
            let opened = syracuse_media::open("a", Cursor::new(&image), &Options::default());
            assert!(hard_disc(opened).layout.size() >= 2 * size, "{change:X} at {at:X}");
            let ranges = partitions(&mut image);
            assert_eq!(ranges, [0..size, size..2 * size], "{change:X} at {at:X}");
            let mut second = Adfs::open(Window::new(&mut image, size..2 * size)).unwrap();
            assert_eq!(second.check(), ["the boot block's checksum is wrong"], "{change:X} at {at:X}");
            assert_eq!(read(&mut second, "!App.!Run"), b"Run Code");
            [at, at + sound.len()].into_iter().for_each(|at| image[at] ^= change);
        }
    }
}
