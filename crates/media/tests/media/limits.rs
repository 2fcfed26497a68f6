//! Files that ask for too much.

use syracuse_media::Error;
use syracuse_media::adfs::{Adfs, Format};
use syracuse_media::volume::walk;

use crate::samples::{disc, gzip, spark, spark_directory, words, zip};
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
