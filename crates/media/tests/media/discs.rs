//! Telling disc images, however they are wrapped.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use syracuse_media::adfs::Format;
use syracuse_media::hard_disc::{HardDisc, Interface};
use syracuse_media::volume::VolumeError;
use syracuse_media::{Error, Media, Options, mount, to_hfe};
use syracuse_testkit::noise;

use crate::samples::{DOS, disc, gzip, text, zip};
use crate::{floppy, open, path, paths, read};

#[test]
fn a_floppy_opens_bare_cut_short_padded_gzipped_zipped_and_as_hfe() {
    for format in [Format::S, Format::D, Format::E, Format::F] {
        let image = disc(format);
        let used = image.iter().rposition(|&byte| byte != 0).unwrap() + 1;
        let padded = [&image[..], &[0; 10_240]].concat();
        let hfe = to_hfe(&floppy(&image));
        for bytes in [&image[..], &image[..used], &padded, &gzip(&image), &zip(&[("x", &gzip(&image[..used]))]), &hfe] {
            assert!(read(mount(floppy(bytes)).unwrap().as_mut(), "!App.Code") == noise(3, 2500), "{format:?}");
        }
    }
}

#[test]
fn a_file_past_the_end_of_a_short_image_cannot_be_read() {
    let Ok(Media::Floppies(mut discs)) = open(&disc(Format::E)[..0x2400]) else { panic!("not a floppy") };
    let mut volume = mount(discs.remove(0).into_storage()).unwrap();
    assert_eq!(read(volume.as_mut(), "!App.!Run"), b"Run Code");
    assert_eq!(volume.read(&path("!App.Code"), 0, 2500), Err(VolumeError::Other("the image is cut short".into())));
}

#[test]
fn only_a_bare_sector_image_is_rewritable() {
    let image = disc(Format::E);
    let is_rewritable = |bytes: Vec<u8>| matches!(open(&bytes), Ok(Media::Floppies(discs)) if discs[0].rewritable);
    let wrapped = [gzip(&image), zip(&[("a.adf", &image)]), to_hfe(&floppy(&image)), image];
    assert_eq!(wrapped.map(is_rewritable), [false, false, false, true]);
}

#[test]
fn a_zip_of_discs_is_a_set_in_natural_order() {
    let (image, amiga) = (disc(Format::S), vec![0; 901_120]);
    let set = zip(&[("Disc 10.adf", &image), ("amiga.adf", &amiga), ("notes.txt", b"x"), ("disc 2.adf", &image)]);
    let Ok(Media::Floppies(discs)) = open(&set) else { panic!("not a set") };
    assert_eq!(discs.iter().map(|disc| disc.name.as_str()).collect::<Vec<_>>(), ["disc 2.adf", "Disc 10.adf"]);
}

#[test]
fn strangers_are_refused_as_what_they_are() {
    let amiga = [&b"DOS\0"[..], &vec![0; 901_116]].concat();
    for bytes in [gzip(&amiga), zip(&[("a.adf", &amiga), ("notes", b"x")]), amiga] {
        assert!(matches!(open(&bytes), Err(Error::Foreign(text)) if text.contains("Amiga")));
    }
    assert!(open(b"Rar!\x1A\x07....").unwrap_err().to_string().contains("RAR"));
    assert_eq!(open(b"").err(), Some(Error::Empty));
    assert_eq!(open(&noise(1, 1 << 20)).err(), Some(Error::Unrecognised));
    let program = syracuse_media::open("Code,ff8", Cursor::new(noise(1, 160 << 10)), &Options::default());
    assert_eq!(program.err(), Some(Error::Unrecognised));
}

#[test]
fn a_dos_floppy_lists_and_reads() {
    let mut volume = mount(floppy(DOS)).unwrap();
    assert_eq!(volume.name(), "SAMPLE");
    assert_eq!(paths(volume.as_mut()), ["A\u{A0}long\u{A0}name/text", "SUB", "SUB.Run", "SUB.SHORT/TXT"]);
    assert!(read(volume.as_mut(), "sub.short/txt") == text()[..3000]);
    assert_eq!(volume.read(&path("sub.short/txt"), 2990, 100).unwrap(), text()[2990..3000]);
    assert_eq!(volume.entry(&path("sub.run")).unwrap().file_type(), Some(0xFEB));
    assert_eq!(volume.remove(&path("sub.run")), Err(VolumeError::ReadOnly));
}

/// Counts the bytes that are read.
struct Counting(Cursor<Vec<u8>>, usize);

impl Read for Counting {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|count| self.1 += count)
    }
}

impl Seek for Counting {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn a_hard_disc_gives_its_geometry_without_being_read() {
    let ide = (Format::Ide { megabytes: 5 }, (10, 16, 63, 512, Interface::Ide));
    for (format, shape) in [ide, (Format::St506 { megabytes: 5 }, (160, 4, 32, 256, Interface::St506))] {
        for header in [0, 512] {
            let image = [vec![0; header], disc(format)].concat();
            let Ok(Media::HardDisc(HardDisc { unpacked: Some(unpacked), .. })) = open(&gzip(&image)) else { panic!() };
            assert_eq!(read(mount(unpacked).unwrap().as_mut(), "!App.!Run"), b"Run Code");

            let mut file = Counting(Cursor::new(image), 0);
            let opened = syracuse_media::open("a", &mut file, &Options::default());
            let Ok(Media::HardDisc(HardDisc { layout, unpacked: None, .. })) = opened else { panic!() };
            assert_eq!((layout.cylinders, layout.heads, layout.sectors, layout.sector_size, layout.interface), shape);
            assert_eq!((layout.header, file.1), (header as u64, 4096));
        }
    }
}
