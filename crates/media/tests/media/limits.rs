//! Files that ask for too much.

use std::io::Cursor;

use syracuse_media::adfs::{Adfs, Format};
use syracuse_media::volume::walk;
use syracuse_media::{Error, Media, Options};

use crate::samples::{disc, gzip, spark, spark_directory, words, zip};
use crate::samples_packed::{TAR_XZ, cfs, packdir, packdir_directory, seven_zip, squash, tar, tar_header};
use crate::{files, open, paths};

fn refusal(bytes: &[u8]) -> String {
    match open(bytes) {
        Err(Error::TooLarge(text)) => text,
        other => panic!("not refused as too large: {other:?}"),
    }
}

fn claiming(length: u32) -> Vec<u8> {
    let mut member = spark("Big", 0xFF8, 3, b"x", b"x");
    member[25..29].copy_from_slice(&words(&[length]));
    member
}

#[test]
fn sizes_are_refused_by_what_is_claimed() {
    assert!(refusal(&claiming(65 << 20)).contains("64 MB"));
    assert!(refusal(&claiming(60 << 20).repeat(18)).contains("1024 MB"));
}

#[test]
fn the_other_packers_are_refused_by_what_they_claim() {
    let mut squash = squash();
    squash[4..8].copy_from_slice(&words(&[65 << 20]));
    assert!(refusal(&squash).contains("64 MB"));
    assert!(refusal(&cfs(65 << 20, &words(&[0xFFFF_FF04; 5]))).contains("64 MB"));
    assert!(refusal(&tar_header("a", b'0', 1 << 40)).contains("64 MB"));
    assert!(refusal(&seven_zip(&[("a", b"a")], 1 << 40)).contains("64 MB"));
    assert!(refusal(&seven_zip(&[("a", &b"a"[..]); 18], 60 << 20)).contains("1024 MB"));
    let deep = (0..64).fold(Vec::new(), |inner, _| vec![packdir_directory("d", &inner)]);
    assert!(refusal(&packdir("d", &deep)).contains("deeper"));
}

#[test]
fn a_compressed_tar_stops_at_its_limits() {
    let member = |kind, megabytes: usize, fill: &[u8; 2]| {
        [gzip(&tar_header("a", kind, (megabytes as u64) << 20)), gzip(&fill.repeat(1 << 19)).repeat(megabytes)].concat()
    };
    assert!(refusal(&member(b'L', 2000, b"aa")).contains("very long"));
    assert!(refusal(&member(b'0', 60, b"ab").repeat(5)).contains("256 MB"));
    assert_eq!(paths(&mut files(open(&member(b'0', 60, b"aa").repeat(5)))), ["a"], "blank stretches take no memory");
    assert!(refusal(&member(b'0', 500, b"\0\0").repeat(3)).contains("1024 MB"));
    assert!(refusal(&gzip(&tar_header("a", b'0', 0).repeat(256)).repeat(256)).contains("65535"));
}

#[test]
fn what_cannot_fit_its_room_is_refused_by_what_it_claims() {
    let options = Options { room: Some(800 << 10), ..Options::default() };
    let open = |bytes: &[u8]| syracuse_media::open("a", Cursor::new(bytes), &options);
    let (claim, big, image) =
        ([tar_header("a", b'0', 40 << 20), vec![0; 8192]].concat(), vec![0; 33 << 20], disc(Format::S));
    for archive in [gzip(&claim), claim, zip(&[("a", &big)]), seven_zip(&[("a", b"a")], 40 << 20)] {
        assert_eq!(open(&archive).err(), Some(Error::NoRoom(800 << 10)));
    }
    let manual = &big[..2_000_000];
    for archive in [zip(&[("a.pdf", &big), ("b", &image)]), tar(&[("a.pdf", manual), ("b", &image), ("c.pdf", &big)])] {
        assert!(matches!(open(&archive), Ok(Media::Floppies(_))), "only the disc's files need fit");
    }
    assert!(matches!(open(&tar(&[("a", &disc(Format::Ide { megabytes: 40 }))])), Ok(Media::HardDisc(_))));
}

#[test]
fn inf_files_are_refused_before_they_are_read() {
    let inf = vec![b' '; 60_000];
    let names: Vec<_> = (0..150).map(|number| (number.to_string(), format!("{number}.inf"))).collect();
    let members: Vec<_> =
        names.iter().flat_map(|(name, inf_name)| [(name.as_str(), &b"x"[..]), (inf_name.as_str(), &inf[..])]).collect();
    assert!(refusal(&zip(&members)).contains(".inf files come to"));
}

#[test]
fn a_huge_dictionary_is_refused() {
    // In the first block's header, the size of the dictionary follows the number of the LZMA2 filter.
    let mut archive = TAR_XZ.to_vec();
    let header = 12..12 + 4 * usize::from(archive[12]);
    let filter = archive.windows(2).position(|bytes| bytes == b"\x21\x01").unwrap();
    archive[filter + 2] = 40;
    let check = crc32fast::hash(&archive[header.clone()]);
    archive[header.end..][..4].copy_from_slice(&check.to_le_bytes());
    assert!(refusal(&archive).contains("dictionary"));
}

#[test]
fn a_zip_member_cannot_outgrow_its_claim() {
    let mut archive = zip(&[("a,ff8", &vec![0; 1 << 20])]);
    let central = archive.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    archive[central + 24..central + 28].copy_from_slice(&words(&[10]));
    assert!(matches!(open(&archive), Err(Error::Damaged(_))));
}

#[test]
fn gzip_stops_at_the_limit() {
    let bomb = [gzip(b"PK\x03\x04"), gzip(&vec![0; 1 << 20]).repeat(2000)].concat();
    assert!(refusal(&bomb).contains("64 MB"));
    let endless_disc = [gzip(&disc(Format::Ide { megabytes: 5 })), gzip(&vec![0; 1 << 20]).repeat(2000)].concat();
    assert!(refusal(&endless_disc).contains("520 MB"));
}

#[test]
fn small_images_count_as_the_discs_that_they_become() {
    let (image, names) = (disc(Format::F), (0..30).map(|number| number.to_string()).collect::<Vec<_>>());
    let members: Vec<_> = names.iter().map(|name| (name.as_str(), &image[..0x1000])).collect();
    assert!(refusal(&zip(&members)).contains("64 MB"));
    let zipped = zip(&[("a.adf", &image[..0x1000])]);
    let members: Vec<_> = names.iter().map(|name| (name.as_str(), &zipped[..])).collect();
    assert!(refusal(&zip(&members)).contains("64 MB"), "a part of a set is not given for the whole");
}

#[test]
fn entries_depth_and_nesting_are_bounded() {
    assert!(refusal(&spark("a", 0xFFF, 2, b"", b"").repeat(65_536)).contains("65535"));
    let deep = |depth| (1..depth).fold(spark("a", 0xFFF, 2, b"", b""), |inner, _| spark_directory("d", &inner));
    assert_eq!(paths(&mut files(open(&deep(64)))).len(), 64);
    assert!(refusal(&deep(65)).contains("deeper"));
    let nested = |depth| (0..depth).fold(zip(&[("a", b"a")]), |inner, _| zip(&[("a.zip", &inner)]));
    assert_eq!(paths(&mut files(open(&nested(8)))), ["a"]);
    assert!(refusal(&nested(9)).contains("nest"));
}

#[test]
fn names_from_inf_files_count_towards_the_limit() {
    let inf = format!("{} 00000000 00000000", "é".repeat(255));
    let infs = (1..=60).map(|depth| format!("{}d.inf", "d/".repeat(depth - 1)));
    let names: Vec<_> = infs.chain((0..900).map(|number| format!("{}{number}", "d/".repeat(60)))).collect();
    let members: Vec<_> = names.iter().map(|name| (name.as_str(), inf.as_bytes())).collect();
    assert!(refusal(&zip(&members)).contains("very long"));
}

#[test]
fn a_directory_that_holds_itself_ends_the_walk() {
    let mut image = disc(Format::E);
    image[0x805 + 22..][..3].copy_from_slice(&[3, 2, 0]);
    let mut disc = Adfs::open(image).unwrap();
    assert!(walk(&mut disc).is_err());
    assert!(disc.check().contains(&"$.!App: the same directory has another name".into()));
}
