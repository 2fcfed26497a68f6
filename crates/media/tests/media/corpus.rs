//! Real software and ROMs.

use syracuse_media::Media;
use syracuse_media::adfs::{self, Adfs, Format};
use syracuse_media::volume::{Storage, Volume, copy_all};
use syracuse_media::{open_rom, rom_from_parts};
use syracuse_testkit::corpus;

use crate::roms::{chips, unnamed};
use crate::{open_with, read, snapshot};

#[test]
#[ignore = "needs the corpus"]
fn every_sample_opens_and_reads_without_fault() {
    fn checked(storage: impl Storage) -> usize {
        let mut disc = Adfs::open(storage).unwrap();
        assert_eq!(disc.check(), [""; 0]);
        snapshot(&mut disc).len()
    }
    for file in ["demos", "media"].into_iter().flat_map(|folder| corpus(folder).read_dir().unwrap()) {
        let path = file.unwrap().path();
        println!("{}", path.display());
        if path.ends_with("unpacked.txt") {
            continue;
        }
        let bytes = std::fs::read(path).unwrap();
        let objects = match open_with(&bytes, Some("james")).unwrap() {
            Media::Floppies(mut discs) => checked(discs.remove(0).floppy),
            Media::HardDisc(disc) => disc.unpacked.map_or_else(|| checked(bytes), checked),
            Media::Files(mut tree) => snapshot(&mut tree).len(),
            other => panic!("{other:?}"),
        };
        assert!(objects > 0);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_packdir_squash_and_cfs_files_unpack() {
    let text = std::fs::read(corpus("media/unpacked.txt")).unwrap();
    for (name, path, load, exec) in [
        ("packdir-12,68e", "archive.19337/txt", 0xFFFF_FF33, 0x7FD7_89A0),
        ("packdir-16,68e", "archive.19337/txt", 0xFFFF_FF33, 0x7FD7_89A0),
        ("squashed,fca", "squashed", 0xFFFF_FF33, 0x7FD7_89A0),
        ("cfs,d96", "cfs", 0xFFFF_FD33, 0x8DBF_1BA0),
    ] {
        let file = std::fs::File::open(corpus("media").join(name)).unwrap();
        let found = snapshot(&mut crate::files(syracuse_media::open(name, file, &Default::default()))).pop().unwrap();
        assert_eq!((found.0.as_str(), found.1, found.2), (path, load, exec));
        assert!(found.4 == text, "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_discs_with_long_names_are_read_and_made_alike() {
    for (name, format, root) in [("E+-800K", Format::EPlus, 0x800), ("F+-1600K", Format::FPlus, 0xC8800)] {
        let image = std::fs::read(corpus(&format!("media/ADFS-{name}.adl"))).unwrap();
        let mut real = Adfs::open(image.clone()).unwrap();
        assert!(read(&mut real, "Test1").starts_with(b"\r\0\n\x13\xF1\"Hello World!\""));
        let mut ours = adfs::format(vec![0; image.len()], format, &real.name()).unwrap();
        copy_all(&mut real, &mut ours).unwrap();
        assert!(snapshot(&mut ours) == snapshot(&mut real));
        // From the root's mark to its first entry's attributes.
        assert_eq!(ours.into_storage()[root + 1..root + 0x31], image[root + 1..root + 0x31], "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn acorns_roms_are_known_in_every_form() {
    let open = |name| open_rom(name, std::fs::read(corpus(name)).unwrap()).unwrap();
    let (risc_os, arthur) = (open("roms/riscos-3.10.rom"), open("roms/arthur-a500-parts.zip"));
    assert_eq!((risc_os.name.as_str(), risc_os.crc32), ("RISC OS 3.10", 0xECAC_4EA6));
    assert_eq!((arthur.known, arthur.crc32, open("roms/arthur-a500.zip").crc32), (true, 0xF30C_1520, 0xF30C_1520));
    for width in [1, 2, 4] {
        let doubled = chips(&risc_os.bytes, width).into_iter().rev().map(|chip| chip.repeat(2));
        assert_eq!(rom_from_parts(unnamed(doubled.chain(chips(&arthur.bytes, 1)))).unwrap().crc32, risc_os.crc32);
    }
    let refusal = |bytes: &[u8]| open_rom("a", bytes.to_vec()).unwrap_err().to_string();
    assert!(refusal(&chips(&risc_os.bytes, 1)[2]).contains("only a part of RISC OS 3.10"));
    assert!([1 << 20, 1 << 16, 12_345].iter().all(|&length| refusal(&risc_os.bytes[..length]).contains("cut short")));
}
