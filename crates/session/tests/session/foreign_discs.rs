//! Discs that RISC OS 3.1 cannot have as drives, and one that it has yet to format.

use syracuse_media::adfs;
use syracuse_media::hard_disc::{Window, partitions};
use syracuse_testkit::corpus;

use super::acorn::booted;
use super::*;

fn holding(format: Format, disc_name: &str, name: &str) -> Vec<u8> {
    let mut disc = adfs::format(vec![0; format.size() as usize], format, disc_name).unwrap();
    disc.save(&[name.into()], 0xFFFF_FF00, 0, name.as_bytes()).unwrap();
    disc.into_storage()
}

/// An M floppy's map and root, stretched to 10 MB, and cut off after its file.
fn bbc_hard_disc() -> Vec<u8> {
    let (mut image, sectors) = (holding(Format::M, "Old", "Letter")[..0x4000].to_vec(), 40_000_u32);
    image[0xFC..0xFF].copy_from_slice(&sectors.to_le_bytes()[..3]);
    image[0x100..0x103].copy_from_slice(&(sectors - 8).to_le_bytes()[..3]);
    for sector in image[..0x200].chunks_mut(0x100) {
        let sum = sector[..0xFF].iter().rev().fold(0, |sum: u32, &byte| sum % 256 + sum / 256 + u32::from(byte));
        sector[0xFF] = sum as u8;
    }
    image
}

#[test]
fn a_floppy_with_long_names_is_a_hostfs_disc_that_takes_writes() {
    for format in [Format::EPlus, Format::FPlus] {
        let bench = Bench::new();
        let disc = bench.file("later.adf", holding(format, "Later", "A_long_name_indeed"));
        let mut session = at_prompt(idle(&[&disc]));
        star(&mut session, "Copy HostFS::later.$.A_long_name_indeed HostFS::later.$.And_a_longer_one_still ~C~V");
        assert!(session.insert_file(0, &disc).unwrap_err().to_string().contains("as a HostFS disc"));
        assert!(says(&close(session), "so it is HostFS::later"));
        assert_eq!(catalogue(&disc), ["And_a_longer_one_still", "A_long_name_indeed"]);
        assert_eq!(contents(&disc, "And_a_longer_one_still"), b"A_long_name_indeed");
        assert_eq!(fs::metadata(&disc).unwrap().len(), format.size());
    }
}

#[test]
fn later_partitions_are_hostfs_discs_beside_the_drive() {
    let bench = Bench::new();
    let image = [holding(HARD_DISC, "First", "InFirst"), holding(HARD_DISC, "Other", "InSecond")].concat();
    let drive = bench.file("drive.hdf", image);
    let mut session = at_prompt(idle(&[&drive]));
    star(&mut session, "Copy HostFS::Other.$.InSecond ADFS::4.$.* ~C~V");
    star(&mut session, "Copy ADFS::4.$.InFirst HostFS::Other.$.Back ~C~V");
    assert!(says(&close(session), "partition 2 of"));

    let mut image = fs::read(&drive).unwrap();
    let found = partitions(&mut image).into_iter().map(|range| {
        let mut disc = Adfs::open(Window::new(&mut image, range)).unwrap();
        assert_eq!(disc.check(), [""; 0]);
        disc.list(&[]).unwrap().into_iter().map(|entry| entry.name).collect::<Vec<_>>()
    });
    assert_eq!(found.collect::<Vec<_>>(), [["InFirst", "InSecond"], ["Back", "InSecond"]]);
}

#[test]
fn the_built_in_system_has_a_bbc_micros_hard_disc_as_a_drive() {
    let bench = Bench::new();
    let disc = bench.file("old.dat", bbc_hard_disc());
    assert_eq!(fetched(&bench, idle(&[&disc]), "ADFS::4.$.Letter").unwrap(), b"Letter");
}

#[test]
#[ignore = "needs the corpus"]
fn risc_os_reaches_through_hostfs_the_discs_that_it_cannot_read() {
    let bench = Bench::new();
    let (old, work) = (bench.file("old.dat", bbc_hard_disc()), bench.disc("work.hdf", Format::St506 { megabytes: 5 }));
    let later = bench.file("later.adf", fs::read(corpus("media/ADFS-E+-800K.adl")).unwrap());
    let mut session = booted(idle(&[&old, &later, &work]));
    for command in ["HostFS::old.$.Letter ADFS::4.$.*", "HostFS::later.$.Test1 HostFS::old.$.*"] {
        star(&mut session, &format!("Copy {command} ~C~V"));
        run(&mut session, "run 3s");
    }
    assert!(says(&close(session), "a BBC Micro's layout"));
    assert_eq!(contents(&work, "Letter"), b"Letter");
    let mut old = Adfs::open(fs::read(&old).unwrap()).unwrap();
    assert_eq!(old.read(&["Test1".into()], 0, u32::MAX).unwrap(), contents(&later, "Test1"));
}
