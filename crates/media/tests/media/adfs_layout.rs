//! Discs are laid out as RISC OS 3.10 lays them out. The figures are from discs that it formatted and filled.

use syracuse_media::adfs::{self, Adfs, Format};
use syracuse_media::volume::{LOCKED, Volume, access_text, compare};

use crate::path;

fn fresh(format: Format) -> Adfs<Vec<u8>> {
    adfs::format(vec![0; format.size() as usize], format, "Fresh").unwrap()
}

/// Where a file's bytes start, in sectors.
fn sector_of(image: &[u8], byte: u8, sector_size: usize) -> usize {
    image.chunks(sector_size).position(|sector| sector.starts_with(&[byte; 10])).unwrap()
}

#[test]
fn a_blank_floppy_is_named_and_filled_as_by_format() {
    let mut l = fresh(Format::L).into_storage();
    assert_eq!(l[0xF7..0x100], *b"Feh\0\0\0\x0A\0\x25");
    assert_eq!(l[0x6CC..0x6DF], *b"Fresh\r\0\0\0\0\x02\0\0Fresh\r");
    // RISC OS's own check byte is one that it would never write again.
    assert_eq!(l[0x6FA..0x701], *b"\0Hugo\x0D\xA5");
    l[0x6FF] = 0x36;
    assert_eq!(Adfs::open(l).unwrap().check(), [""; 0]);
    assert_eq!(fresh(Format::D).into_storage()[0xBF0..0xC01], *b"Fresh\r\0\0\0\0\0Nick\xD1\xA5");
    assert_eq!(fresh(Format::E).into_storage()[0xFF0..0x1001], *b"Fresh\r\0\0\0\0\0Nick\xD4\xA5");
}

#[test]
fn a_blank_hard_disc_is_as_hform_leaves_it() {
    let image = fresh(Format::St506 { megabytes: 5 }).into_storage();
    assert_eq!(
        image[0xDB0..0xDCE],
        *b"\0\0\0\0\x0A\x20\x0C\x0D\x9F\0\x9F\0\0\x80\x4F\0\x08\x20\x04\0\x0B\x08\0\0\0\x0B\x20\0\x17\x02"
    );
    assert_eq!(image[0xDFF], 0x46);
    assert_eq!((&image[0x258001..0x258004], &image[0x258040..0x258042]), (&b"\x06\x82\xFF"[..], &b"\x02\x20"[..]));
    assert_eq!(image[0x259DF0..0x259E00], *b"$\0\0\0\0\0\0\0\0\0\0Hugo\x3D");
}

#[test]
fn a_large_file_passes_over_a_gap_that_it_would_all_but_fill() {
    // The first file leaves 100 sectors of the map's zone, and no fragment is shorter than 13.
    for (sectors, start) in [(100, 7548), (87, 7548), (95, 13)] {
        let mut disc = fresh(Format::Ide { megabytes: 5 });
        disc.save(&path("b"), 0, 0, &vec![b'b'; 3951 * 512]).unwrap();
        disc.save(&path("a"), 0, 0, &vec![b'a'; sectors * 512]).unwrap();
        assert_eq!(sector_of(&disc.into_storage(), b'a', 512), start);
    }
}

#[test]
fn a_d_discs_subdirectory_is_marked_hugo() {
    let mut disc = fresh(Format::D);
    disc.create_directory(&path("Dir")).unwrap();
    let image = disc.into_storage();
    assert_eq!(image[0x13F0..0x1400], *b"Dir\r\0\0\0\0\0\0\0Hugo\xEA");
    // The entry has no access, and is repeated at the end of the root.
    assert_eq!(image[0x41B..0x41F], [0x0C, 0, 0, 8]);
    assert_eq!(image[0x405..0x41F], image[0xBBD..0xBD7]);
}

#[test]
fn only_the_access_that_risc_os_keeps_is_kept() {
    for (format, expected) in [(Format::L, ["L/", "LWR/"]), (Format::E, ["L/wr", "LWR/wr"])] {
        let mut disc = fresh(format);
        disc.create_directory(&path("Dir")).unwrap();
        disc.save(&path("File"), 0, 0, b"x").unwrap();
        let found = ["Dir", "File"].map(|name| {
            disc.set_info(&path(name), 0, 0, 0x33 | LOCKED).unwrap();
            access_text(disc.entry(&path(name)).unwrap().attributes)
        });
        assert_eq!(found, expected);
    }
}

#[test]
fn large_files_go_to_the_nearest_zone_or_the_tightest_run_of_zones() {
    let mut disc = fresh(Format::F);
    let lengths = [100_000, 500_000, 300_000, 200_000, 430_000, 70_000];
    for (byte, length) in (b'a'..).zip(lengths) {
        disc.save(&[char::from(byte).into()], 0, 0, &vec![byte; length]).unwrap();
    }
    let image = disc.into_storage();
    assert_eq!(b"abcdef".map(|byte| sector_of(&image, byte, 1024)), [804, 902, 382, 1391, 4, 717]);
}

#[test]
fn small_files_lodge_with_their_directory() {
    let mut disc = fresh(Format::Ide { megabytes: 5 });
    for (name, length) in [("a", 10), ("b", 600), ("c", 5000)] {
        disc.save(&path(name), 0, 0, &vec![name.as_bytes()[0]; length]).unwrap();
    }
    disc.create_directory(&path("D")).unwrap();
    disc.save(&path("D.e"), 0, 0, &[b'e'; 500]).unwrap();
    assert_eq!(disc.check(), [""; 0]);
    let image = disc.into_storage();
    assert_eq!(b"abce".map(|byte| sector_of(&image, byte, 512)), [3594, 3595, 3597, 3614]);
}

#[test]
fn names_are_ordered_by_risc_os_capitals() {
    let in_order = ["xy4", "xÿ5", "xy6", "x_", "x\u{82}1", "x\u{81}2", "x\u{9B}1", "x\u{9A}2", "xà1", "xÀ2", "x÷"];
    assert!(in_order.is_sorted_by(|a, b| compare(a, b).is_lt()));
}
