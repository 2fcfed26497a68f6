//! HFE, APD, JFD and SCP.

use syracuse_media::floppy::{Cells, Density, Floppy, Track};
use syracuse_media::{Error, to_hfe};
use syracuse_testkit::noise;

use crate::samples::{HFE_V3, SCP, apd, gunzip, gzip, jfd, protected_track, scp, text, words};
use crate::{floppy, open};

/// Each sector's number, with `!` for a bad ID, `?` for bad data, `-` for none and `d` for a deleted mark.
fn summary(disc: &Floppy, head: u8, density: Density) -> String {
    let track = disc.track(0, head).unwrap();
    let sectors = track.sectors(density).iter().map(|sector| {
        let state = match track.read_sector(sector, 128 << (sector.id[3] & 3), 0) {
            _ if !sector.id_is_good => "!",
            None => "-",
            Some(data) if !data.is_good => "?",
            Some(_) if sector.data.unwrap().is_deleted() => "d",
            Some(_) => "",
        };
        format!("{}{state}", sector.id[2])
    });
    sectors.collect::<Vec<_>>().join(" ")
}

fn data(disc: &Floppy, head: u8, index: usize, noise: u32) -> Vec<u8> {
    let track = disc.track(0, head).unwrap();
    let sector = &track.sectors(Density::Double)[index];
    track.read_sector(sector, 128 << sector.id[3], noise).unwrap().bytes
}

#[test]
fn another_tools_hfe_and_scp_hold_their_sectors() {
    for image in [HFE_V3, SCP] {
        let disc = floppy(image);
        let sectors: Vec<u8> = (0..5).flat_map(|index| data(&disc, 0, index, 0)).collect();
        assert_eq!(summary(&disc, 0, Density::Double), "0 1 2 3 4");
        assert!(sectors == text()[..5120]);
    }
}

#[test]
fn hfe_keeps_faults() {
    for density in [Density::Double, Density::High] {
        let mut disc = Floppy::default();
        disc.set_track(0, 0, Track::from_cells(density, protected_track(density, 0, true)));
        assert_eq!(summary(&floppy(&to_hfe(&disc)), 0, density), "0 1? 2d 9");
    }
}

fn hfe(signature: &[u8], stream: &[u8]) -> Vec<u8> {
    let mut image = [signature, &[0, 1, 1, 0, 250, 0, 0, 0, 7, 0, 1, 0, 0xFF]].concat();
    image.resize(512, 0);
    image.extend(words(&[(stream.len() as u32 * 2) << 16 | 2]));
    for (index, half) in stream.chunks(256).enumerate() {
        image.resize(1024 + index * 512, 0);
        image.extend(half.iter().map(|byte| byte.reverse_bits()));
    }
    image
}

#[test]
fn hfe_3_obeys_its_opcodes() {
    let cells = protected_track(Density::Double, 0, true);
    let (bits, weak_at) = (cells.bits(), 2 * 200);
    let split = [0xF3, 4, bits[0] >> 4, 0xF3, 4, bits[0] & 15];
    let (body, before_index) = bits[weak_at + 4..].split_at(9000);
    let stream = [before_index, &[0xF1, 0xF2, 72, 0xF0], &split, &bits[1..weak_at], &[0xF4; 4], body].concat();
    let disc = floppy(&hfe(b"HXCHFEV3", &stream));
    let found = disc.track(0, 0).unwrap().cells(Density::Double).unwrap();
    assert!(found.count() == cells.count() && found.bits()[..weak_at] == bits[..weak_at]);
    assert_ne!(data(&disc, 0, 0, 1), data(&disc, 0, 0, 2));
    assert_eq!(data(&disc, 0, 2, 1), noise(2, 256));
}

#[test]
fn hfe_may_hold_double_density_at_the_high_rate() {
    let cells = protected_track(Density::Double, 0, true);
    let spread = |nibble: u8| (0..4).map(|bit| (nibble >> bit & 1) << (2 * bit + 1)).sum::<u8>();
    let stream: Vec<u8> = cells.bits().iter().flat_map(|byte| [spread(byte >> 4), spread(byte & 15)]).collect();
    assert_eq!(summary(&floppy(&hfe(b"HXCPICFE", &stream)), 0, Density::Double), "0 1? 2d 9");
}

#[test]
fn apd_has_a_layer_for_each_density() {
    let densities = [Density::Single, Density::Double, Density::High];
    let disc = floppy(&gzip(&apd(&densities)));
    assert_eq!(densities.map(|density| summary(&disc, 1, density)), ["0 1? 2d 9"; 3]);
    assert!(disc.track(0, 0).is_none());
}

#[test]
fn jfd_keeps_faults_densities_and_times() {
    let disc = floppy(&gzip(&jfd()));
    assert_eq!([Density::Double, Density::Single].map(|density| summary(&disc, 1, density)), ["0 1? 2!", "7"]);
    assert_eq!(data(&disc, 1, 0, 0), noise(0, 256));
    assert!(disc.track(0, 1).unwrap().sectors(Density::Double)[1].position.abs_diff(50_000) < 500);
    assert!(disc.is_write_protected());
}

#[test]
fn scp_locks_on_at_every_density() {
    for density in [Density::Single, Density::Double, Density::High] {
        assert_eq!(summary(&floppy(&scp(&[protected_track(density, 0, true)])), 0, density), "0 1? 2d 9");
    }
}

#[test]
fn scp_takes_the_best_revolution() {
    let revolutions = [false, true, false].map(|is_good| protected_track(Density::Double, 0, is_good));
    assert_eq!(summary(&floppy(&scp(&revolutions)), 0, Density::Double), "0 1? 2d 9");
}

#[test]
fn scp_finds_weak_bytes_where_revolutions_differ() {
    let revolutions: [Cells; 2] = [0x00, 0xA5].map(|tail| protected_track(Density::Double, tail, false));
    let disc = floppy(&scp(&revolutions));
    let [one, two] = [1, 2].map(|noise| data(&disc, 0, 3, noise));
    assert!(one[..64] == [0x55; 64] && two[..64] == [0x55; 64] && one[64..] != two[64..]);
    assert_eq!(data(&disc, 0, 1, 1), noise(1, 256));
}

#[test]
fn images_that_are_cut_short_are_refused() {
    for image in [gunzip(HFE_V3), gunzip(SCP), apd(&[Density::Double]), jfd()] {
        assert!(matches!(open(&image[..image.len() / 2]), Err(Error::Damaged(_))));
    }
}
