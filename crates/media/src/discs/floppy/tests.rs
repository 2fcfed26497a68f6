use super::*;

/// Bytes that differ from sector to sector.
fn pattern(length: usize) -> Vec<u8> {
    (0..length).map(|at| (at ^ (at >> 8).wrapping_mul(37) ^ at >> 16) as u8 | 0x80).collect()
}

/// An image with just the marks that its format is told by.
fn image_of(format: Format) -> Vec<u8> {
    let mut image = pattern(format.size());
    let geometry = format.geometry();
    let mut put = |offset: usize, bytes: &[u8]| image[offset..][..bytes.len()].copy_from_slice(bytes);
    match format {
        Format::Adfs800 => put(4, &[10, 5, 2, 2]),
        Format::AdfsF => put(0xDC0, &[10, 10, 2, 4]),
        Format::AdfsS | Format::AdfsM | Format::AdfsL => {
            put(0, &[0; 0x700]);
            put(0xFC, &(format.size() / 256).to_le_bytes()[..3]);
            put(0x201, b"Hugo");
        }
        _ => {
            put(11, &[0, 2]);
            put(19, &(format.size() / 512).to_le_bytes()[..2]);
            put(24, &[geometry.sectors, 0, 2, 0]);
        }
    }
    image
}

fn read(disc: &mut Floppy, offset: usize, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    disc.read_at(offset as u64, &mut bytes).unwrap();
    bytes
}

fn track_of(density: Density, write: impl FnOnce(&mut TrackWriter)) -> Track {
    let mut writer = TrackWriter::new(density);
    writer.gap(40);
    write(&mut writer);
    Track::from_cells(density, writer.finish())
}

/// The first track of an 800K disc, with `odd` writing its third sector's data field.
fn disc_with(odd: impl Fn(&mut TrackWriter)) -> Floppy {
    let mut disc = Floppy::blank(Format::Adfs800);
    let track = track_of(Density::Double, |writer| {
        for sector in 0..5 {
            writer.id_field([0, 0, sector, 3], true);
            if sector == 2 {
                odd(writer)
            } else {
                writer.data_field(&[0; 1024], false, true)
            }
            writer.gap(60);
        }
    });
    disc.set_track(0, 0, track);
    disc
}

#[test]
fn every_format_is_told_whole_cut_short_or_padded_and_comes_back_the_same() {
    for format in Format::ALL {
        let image = image_of(format);
        let padded = [&image[..], &[0xE5; 30_720]].concat();
        for image in [&image, &padded] {
            let disc = Floppy::from_image(image).unwrap();
            assert_eq!(disc.format(), Some(format));
            assert!(disc.to_image().unwrap() == *image, "{format:?}");
            assert_eq!(disc.is_high_density(), matches!(format, Format::AdfsF | Format::Dos1440));
        }
        let mut whole = Floppy::from_image(&image[..5000]).unwrap().to_image().unwrap();
        assert_eq!(whole.len(), format.size());
        assert!(whole.drain(..5000).eq(image[..5000].iter().copied()) && whole.iter().all(|&byte| byte == 0));
    }
}

#[test]
fn other_files_are_refused_as_what_they_are() {
    assert_eq!(Format::of_image(&vec![0; 901_120]), Err(ImageError::Amiga));
    assert_eq!(Format::of_image(&[b"DOS\x01", &[0; 1020][..]].concat()), Err(ImageError::Amiga));
    assert_eq!(Format::of_image(&[]), Err(ImageError::NotFloppy));
    assert_eq!(Format::of_image(&pattern(100_000)), Err(ImageError::NotFloppy));
    let mut old_map_hard_disc = image_of(Format::AdfsL);
    old_map_hard_disc[0xFE] = 1;
    assert_eq!(Format::of_image(&old_map_hard_disc[..8192]), Err(ImageError::NotFloppy));
}

#[test]
fn an_l_disc_reads_the_same_with_its_sides_interleaved_or_in_turn() {
    let mut by_directory = image_of(Format::AdfsL);
    by_directory[0x205..0x209].copy_from_slice(b"Dir\x8D");
    by_directory[0x205 + 22] = 35;
    by_directory[35 * 256 + 1..][..4].copy_from_slice(b"Hugo");
    // With no directory to go by, the free space tells.
    let mut by_free_space = image_of(Format::AdfsL);
    by_free_space[100 * 256..].fill(0x5A);
    (by_free_space[0], by_free_space[0x100], by_free_space[0x101], by_free_space[0x1FE]) = (100, 0x9C, 9, 3);
    for in_turn in [by_directory, by_free_space] {
        let interleaved = Floppy::from_sectors(Format::AdfsL, &in_turn).to_image().unwrap();
        assert!(interleaved[4096..8192] == in_turn[80 * 4096..81 * 4096]);
        for image in [&in_turn, &interleaved] {
            let mut disc = Floppy::from_image(image).unwrap();
            assert!(read(&mut disc, 0, in_turn.len()) == in_turn);
            assert!(disc.to_image().unwrap() == *image);
        }
    }
}

#[test]
fn a_standard_track_fits_a_revolution_and_reads_back_from_its_cells() {
    for format in Format::ALL {
        let (geometry, image) = (format.geometry(), image_of(format));
        let mut disc = Floppy::from_image(&image).unwrap();
        let cells = disc.track(1, 0).unwrap().cells(geometry.density).unwrap().clone();
        assert_eq!(cells.count(), geometry.density.bytes_per_track() * 16);
        disc.set_track(1, 0, Track::from_cells(geometry.density, cells));
        assert!(disc.to_image().unwrap() == image, "{format:?}");
    }
}

#[test]
fn an_id_has_the_crc_and_the_cells_that_the_standard_gives() {
    let track = track_of(Density::Double, |writer| writer.id_field([0, 0, 1, 2], true));
    let sector = track.sectors(Density::Double)[0];
    assert_eq!((sector.id, sector.id_is_good, sector.data), ([0, 0, 1, 2, 0xCA, 0x6F], true, None));
    let bits = track.cells(Density::Double).unwrap().bits();
    assert_eq!(bits[2..4], [0x92, 0x54]);
    assert_eq!(bits[102..112], [0xAA, 0xAA, 0x44, 0x89, 0x44, 0x89, 0x44, 0x89, 0x55, 0x54]);

    let track = track_of(Density::Single, |writer| writer.id_field([0, 0, 1, 0], true));
    assert_eq!(track.sectors(Density::Single)[0].id, [0, 0, 1, 0, 0xD2, 0xC3]);
    assert_eq!(track.cells(Density::Single).unwrap().bits()[92..94], [0xF5, 0x7E]);
}

#[test]
fn fm_sampled_at_the_mfm_rate_reads_as_fm() {
    let fm = track_of(Density::Single, |writer| {
        writer.id_field([3, 0, 7, 1], true);
        writer.data_field(&pattern(256), false, true);
    });
    for phase in [0, 1] {
        let bits = fm.cells(Density::Single).unwrap().bits().iter();
        let doubled = bits.flat_map(|&byte| (cells::interleave(0, byte) << phase).to_be_bytes()).collect();
        let track = Track::from_cells(Density::Double, Cells::new(doubled, 100_000));
        let data = track.read_sector(&track.sectors(Density::Single)[0], 256, 0).unwrap();
        assert_eq!((data.bytes, data.is_good), (pattern(256), true));
        assert_eq!([Density::Single, Density::Double].map(|density| track.sectors(density).len()), [1, 0]);
    }
}

#[test]
fn a_sector_may_lie_across_the_index() {
    let track = track_of(Density::Double, |writer| {
        writer.id_field([0, 0, 0, 2], true);
        writer.data_field(&pattern(512), false, true);
    });
    // Through the ID's sync bytes, the gap, and the data.
    for bytes in [54, 70, 300] {
        let mut bits = track.cells(Density::Double).unwrap().bits().to_vec();
        bits.rotate_left(bytes * 2);
        let track = Track::from_cells(Density::Double, Cells::new(bits, 100_000));
        let data = track.read_sector(&track.sectors(Density::Double)[0], 512, 0).unwrap();
        assert_eq!((data.bytes, data.is_good), (pattern(512), true));
    }
}

fn weak_field(writer: &mut TrackWriter) {
    writer.mark(0xFB);
    writer.bytes(&[7; 1000]);
    writer.weak_bytes(&[7; 24]);
    writer.crc(true);
}

#[test]
fn weak_bits_differ_from_read_to_read_until_they_are_written() {
    let mut disc = disc_with(weak_field);
    let sector = disc.track(0, 0).unwrap().sectors(Density::Double)[2];
    let read = |disc: &Floppy, noise| disc.track(0, 0).unwrap().read_sector(&sector, 1024, noise).unwrap();
    let (first, second) = (read(&disc, 1), read(&disc, 2));
    assert_eq!(first.bytes[..1000], [7; 1000]);
    assert!(first.bytes != second.bytes && !first.is_good && first == read(&disc, 1));
    disc.write_sector(0, 0, &sector, &pattern(1024), false);
    assert_eq!(read(&disc, 3), SectorData { bytes: pattern(1024), is_good: true });
    assert!(disc.to_image().is_some());
}

#[test]
fn a_disc_has_no_sector_image_when_that_would_lose_something() {
    assert!(disc_with(|writer| writer.data_field(&[1; 1024], false, true)).to_image().is_some());
    assert!(disc_with(|writer| writer.data_field(&[1; 1024], false, false)).to_image().is_none());
    assert!(disc_with(|writer| writer.data_field(&[1; 1024], true, true)).to_image().is_none());
    assert!(disc_with(|writer| writer.gap(1000)).to_image().is_none());
    assert!(disc_with(weak_field).to_image().is_none());

    let mut extra_track = Floppy::blank(Format::Adfs800);
    extra_track.set_track(80, 0, track_of(Density::Double, |writer| writer.id_field([80, 0, 0, 3], true)));
    assert!(extra_track.to_image().is_none());

    let mut half_formatted = Floppy::blank(Format::Adfs800);
    half_formatted.write_track(0, 0, Floppy::blank(Format::Dos720).track(0, 0).unwrap().clone());
    assert!(half_formatted.to_image().is_none());
}

#[test]
fn storage_counts_writes_heeds_the_tab_and_leaves_clones_alone() {
    let mut disc = disc_with(|writer| writer.data_field(&[1; 1024], false, false));
    let mut before = disc.clone();
    disc.write_at(5000, &pattern(300)).unwrap();
    assert_eq!((read(&mut disc, 5000, 300), disc.writes()), (pattern(300), 2));
    assert_eq!(read(&mut before, 5000, 300), [0; 300]);
    assert!(disc.read_at(2048, &mut [0]).is_err() && disc.read_at(819_200, &mut [0]).is_err());
    assert!(disc.write_at(u64::MAX, &[0]).is_err());
    disc.set_write_protected(true);
    assert_eq!(disc.write_at(0, &[1]), Err(VolumeError::ReadOnly));
    disc.write_track(0, 0, Track::default());
    assert_eq!((disc.writes(), disc.format()), (2, Some(Format::Adfs800)));
}

#[test]
fn any_cells_can_be_scanned_read_and_written() {
    let mut generator = fastrand::Rng::with_seed(1);
    let mut random = move || generator.usize(..1 << 24);
    let mut found = 0;
    for count in [0, 1, 63, 6_250, 12_501, 100_003] {
        let words = [[0x44, 0x89], [0x44, 0x89], [0x55, 0x54], [0x55, 0x45], [0xF5, 0x7E], [0xF5, 0x6F]];
        let bits = (0..count / 16 + 1).flat_map(|_| words[random() % words.len()]).collect();
        let track = Track::from_cells(Density::Double, Cells::new(bits, count).with_weak(pattern(count / 20)));
        for density in [Density::Single, Density::Double, Density::High] {
            assert!(!track.read_track(density, 1).is_empty());
            for sector in track.sectors(density).iter().take(3) {
                found += usize::from(track.read_sector(sector, 20_000, 1).is_some());
                track.with_data(sector, &[0; 20_000], true);
            }
        }
    }
    assert!(found > 0);
}
