//! Images that leave out tracks or sectors, and JFD's changes and flags.

use syracuse_media::adfs::{self, Adfs, Format};
use syracuse_media::floppy::{self, Density, Floppy};
use syracuse_media::volume::{Storage, Volume};
use syracuse_media::{Media, mount, to_hfe};
use syracuse_testkit::noise;

use crate::samples::words;
use crate::{floppy, open, path, read};

const TRACK: usize = 5120;
const SIZE: usize = 160 * TRACK;

/// An E disc's sectors, with a file of `length` bytes and then zeros.
fn holding(length: usize) -> Vec<u8> {
    let mut disc = adfs::format(vec![0; SIZE], Format::E, "Original").unwrap();
    disc.save(&path("Game"), 0, 0, &noise(1, length)).unwrap();
    let mut sectors = disc.into_storage();
    sectors[4096 + length..].fill(0);
    sectors
}

/// The sectors that cannot be read, in units of 1K.
fn unreadable(disc: &Floppy) -> Vec<usize> {
    let mut disc = disc.clone();
    (0..disc.size() as usize / 1024).filter(|sector| disc.read_at(*sector as u64 * 1024, &mut [0]).is_err()).collect()
}

fn saved(disc: Floppy, name: &str, data: &[u8]) -> Floppy {
    let mut disc = Adfs::open(disc).unwrap();
    disc.save(&path(name), 0, 0, data).unwrap();
    assert_eq!(disc.check(), [""; 0]);
    disc.into_storage()
}

#[test]
fn the_tracks_that_an_image_lacks_are_unformatted_and_stay_so_when_it_is_saved() {
    // The second is full up to its gap.
    for (length, tracks) in [(2000, 159), (158 * TRACK - 4096, 158), (2000, 140)] {
        let image = &holding(length)[..tracks * TRACK];
        let disc = floppy(image);
        assert!(unreadable(&disc).into_iter().eq(tracks * 5..800), "{tracks} tracks");
        assert!(disc.to_image().unwrap() == image);
        let mut disc = Adfs::open(disc).unwrap();
        disc.set_info(&path("Game"), 1, 2, 3).unwrap();
        assert_eq!(disc.into_storage().to_image().unwrap().len(), image.len());
    }
}

#[test]
fn an_l_disc_that_lacks_its_later_tracks_is_not_taken_for_a_smaller_one() {
    let whole = crate::samples::disc(Format::L);
    assert_eq!(floppy(&whole[..40 * 4096]).size(), whole.len() as u64);
    let tracks = whole.chunks(4096).take(2).flat_map(|track| [sectors(track, 1), Vec::new()]);
    assert_eq!(floppy(&jfd(&tracks.collect::<Vec<_>>())).size(), whole.len() as u64);
}

#[test]
fn an_image_that_is_trimmed_after_its_last_file_is_a_whole_disc() {
    // At the file's last byte, at its last sector, and at its last track.
    for (length, end) in [(2000, 6096), (2000, 6144), (2000, 2 * TRACK), (40 * TRACK - 4096, 40 * TRACK)] {
        let whole = holding(length);
        let disc = floppy(&whole[..end]);
        assert_eq!(unreadable(&disc), [0; 0], "{end} bytes");
        assert!(disc.to_image().unwrap() == whole);
    }
}

#[test]
fn a_file_that_an_image_is_cut_within_fails_to_read_even_after_a_save() {
    for end in [20 * TRACK, 20 * TRACK - 1000] {
        let mut disc = Adfs::open(floppy(&holding(40 * TRACK)[..end])).unwrap();
        assert!(disc.read(&path("Game"), 0, u32::MAX).is_err(), "{end} bytes");
        disc.set_info(&path("Game"), 1, 2, 3).unwrap();
        let image = disc.into_storage().to_image().unwrap();
        assert!(unreadable(&floppy(&image)).into_iter().eq(end / 1024..800), "{end} bytes");
    }
}

#[test]
fn an_image_that_lacks_only_the_end_of_its_last_file_has_lost_that_file() {
    for format in [Format::S, Format::L, Format::D, Format::E, Format::F] {
        let data = noise(1, 30_200);
        let mut disc = adfs::format(Floppy::blank(floppy::Format::of_adfs(format).unwrap()), format, "Cut").unwrap();
        disc.save(&path("First"), 0, 0, b"whole").unwrap();
        disc.save(&path("Last"), 0, 0, &data).unwrap();
        let whole = disc.into_storage().to_image().unwrap();
        let end = 16 + whole.windows(16).rposition(|bytes| bytes == &data[data.len() - 16..]).unwrap();

        for lost in [0, 1, 150, 1100] {
            let image = &whole[..end - lost];
            let Ok(Media::Floppies(mut discs)) = open(image) else { panic!("not a floppy") };
            let mut in_machine = Adfs::open(discs[0].floppy.clone()).unwrap();
            in_machine.set_info(&path("First"), 1, 2, 3).unwrap();
            let saved = in_machine.into_storage().to_image().unwrap();
            assert_eq!(saved.len(), if lost == 0 { whole.len() } else { image.len() }, "{format:?} less {lost}");

            for mut volume in [mount(discs.remove(0).into_storage()).unwrap(), mount(floppy(&saved)).unwrap()] {
                assert_eq!(read(volume.as_mut(), "First"), b"whole");
                let last = volume.read(&path("Last"), 0, u32::MAX).ok();
                assert!(last.as_ref() == (lost == 0).then_some(&data), "{format:?} less {lost}");
            }
        }
    }
}

#[test]
fn a_controller_cannot_read_the_sector_that_an_image_is_cut_within() {
    let disc = floppy(&holding(4000)[..TRACK + 2500]);
    let track = disc.track(0, 1).unwrap();
    let is_good = |sector| track.read_sector(sector, 1024, 0).unwrap().is_good;
    assert_eq!(track.sectors(Density::Double).iter().map(is_good).collect::<Vec<_>>(), [true, true, false]);
}

#[test]
fn a_file_can_be_saved_on_tracks_that_the_image_lacks() {
    // The last may have been trimmed after its file, though it lacks just one track.
    for (length, tracks) in [(2000, 140), (2000, 3), (2000, 2), (158 * TRACK, 159)] {
        let data = noise(2, SIZE - length - 6144);
        let image = saved(floppy(&holding(length)[..tracks * TRACK]), "Big", &data).to_image().unwrap();
        assert!(read(&mut Adfs::open(floppy(&image)).unwrap(), "Big") == data, "{tracks} tracks");
    }
}

#[test]
fn a_save_cannot_fill_the_gap_that_an_original_has_after_its_free_space() {
    let image = &holding(2000)[..159 * TRACK];
    let mut disc = Adfs::open(floppy(image)).unwrap();
    assert!(disc.save(&path("Big"), 0, 0, &noise(2, 792 << 10)).is_err());
    assert_eq!(disc.check(), [""; 0]);
    assert_eq!(disc.into_storage().to_image().unwrap().len(), image.len());
}

#[test]
fn an_image_grows_to_hold_a_file_that_was_given_space_and_never_written() {
    let mut disc = floppy(&holding(2000)[..40 * TRACK]);
    disc.write_at(0, &holding(60 * TRACK)[..4096]).unwrap();
    assert_eq!(disc.to_image().unwrap().len(), SIZE);
}

#[test]
fn a_disc_that_the_first_release_stored_gets_back_its_gap_but_keeps_what_was_written_there() {
    let whole = holding(2000);
    let mut stored = floppy(&whole);
    stored.write_at(158 * TRACK as u64, b"kept").unwrap();
    let stored = stored.informed_by(&floppy(&whole[..158 * TRACK]));
    assert!(unreadable(&stored).into_iter().eq(795..800));
    assert_eq!(&stored.to_image().unwrap()[158 * TRACK..][..4], b"kept");

    let full_of_zeros = saved(floppy(&whole), "Zeros", &[0; 792 << 10]);
    let full_of_zeros = full_of_zeros.informed_by(&floppy(&whole[..159 * TRACK]));
    assert_eq!(unreadable(&full_of_zeros), [0; 0]);
}

/// Each sector's header word and data.
type JfdTrack = Vec<(u32, Vec<u8>)>;

fn sector(number: u32, data: &[u8]) -> (u32, Vec<u8>) {
    (0xFF02_0000 | number << 8 | (data.len() / 128).ilog2(), data.to_vec())
}

fn sectors(track: &[u8], size_code: u32) -> JfdTrack {
    (0..).zip(track.chunks(128 << size_code)).map(|(number, data)| sector(number, data)).collect()
}

/// Adds a set of tables to `image`, with their offsets at `field`. An empty track is left out.
fn add_tables(image: &mut Vec<u8>, field: usize, tracks: &[JfdTrack]) {
    let (mut table, mut lists, mut data) = (Vec::new(), Vec::new(), Vec::new());
    for track in tracks {
        table.push(if track.is_empty() { u32::MAX } else { 4 * lists.len() as u32 });
        for (header, bytes) in track {
            lists.extend([*header, data.len() as u32]);
            data.extend(bytes);
        }
        lists.push(u32::MAX);
    }
    for (index, part) in [words(&table), words(&lists), data].into_iter().enumerate() {
        let offset = words(&[image.len() as u32]);
        image[field + 4 * index..][..4].copy_from_slice(&offset);
        image.extend(part);
    }
}

fn jfd(tracks: &[JfdTrack]) -> Vec<u8> {
    let mut image = [&b"JFDI"[..], &[0; 312]].concat();
    add_tables(&mut image, 24, tracks);
    image
}

/// The first seven sectors of a disc, and then a track with a key on it.
fn recorded() -> Vec<JfdTrack> {
    let image = holding(2000);
    vec![sectors(&image[..TRACK], 3), sectors(&image[TRACK..7168], 3), Vec::new(), vec![sector(53, &[7; 128])]]
}

#[test]
fn a_sector_that_a_jfd_leaves_out_cannot_be_read_until_it_is_written() {
    let mut disc = floppy(&jfd(&recorded()));
    assert!(unreadable(&disc).into_iter().eq(7..800));
    disc.write_at(6 * 1024, &[1]).unwrap();
    assert!(unreadable(&disc).into_iter().eq(7..800), "a write to its neighbour does not bring it");

    let disc = saved(disc, "Scores", &noise(2, 8000));
    assert!(unreadable(&disc).into_iter().eq(15..800));
    let mut volume = Adfs::open(disc).unwrap();
    assert!(read(&mut volume, "Scores") == noise(2, 8000) && read(&mut volume, "Game") == noise(1, 2000));
}

#[test]
fn no_sector_is_supplied_on_a_key_track_a_protected_disc_or_an_image_of_the_whole_surface() {
    let mut disc = floppy(&jfd(&recorded()));
    assert!(disc.write_at(3 * TRACK as u64, &[1]).is_err());
    assert!(floppy(&to_hfe(&disc)).write_at(7168, &[1]).is_err());
    disc.set_write_protected(true);
    disc.supply_sector(1, 0, Density::Double, |_| true);
    assert!(disc.writes() == 0 && unreadable(&disc).into_iter().eq(7..800));
}

#[test]
fn a_jfds_changes_are_applied() {
    let filled = |number, byte| sector(number, &[byte; 256]);
    let mut image = jfd(&[0, 1, 2, 3].map(|_| vec![filled(0, 1), filled(1, 2)]));
    let reformatted = vec![sector(0, &[8; 128])];
    let changes = [vec![], vec![filled(1, 3), filled(0, 4)], vec![filled(0, 5), filled(2, 6)], reformatted];
    add_tables(&mut image, 36, &[&changes[..], &[vec![filled(0, 9)]]].concat());
    let disc = floppy(&image);
    let found = |index: u8| -> Vec<_> {
        let track = disc.track(index / 2, index % 2).unwrap();
        let ids = track.sectors(Density::Double).iter();
        ids.map(|id| (id.id[2], track.read_sector(id, 1, 0).unwrap().bytes[0])).collect()
    };
    let expected = [&[(0, 1), (1, 2)][..], &[(1, 3), (0, 4)], &[(0, 5), (1, 2), (2, 6)], &[(0, 8)], &[(0, 9)]];
    assert_eq!([0, 1, 2, 3, 4].map(found), expected);
    assert!(crate::open(&image[..image.len() - 1]).is_err());
}

#[test]
fn changes_with_no_data_of_their_own_point_into_the_released_data() {
    let mut image = jfd(&[vec![sector(0, &[1; 256])]]);
    add_tables(&mut image, 36, &[vec![], vec![sector(3, &[2; 256])]]);
    image.truncate(image.len() - 256);
    image[44..48].fill(0);
    let disc = floppy(&image);
    let track = disc.track(0, 1).unwrap();
    assert_eq!(track.read_sector(&track.sectors(Density::Double)[0], 256, 0).unwrap().bytes, [1; 256]);
}

#[test]
fn a_jfds_flags_and_script_are_read_with_changes_before_or_after() {
    let script = b"| Run Remark\nDIR ADFS::0.$.Games\r\n*Desktop -file !One\n/^.Two 1 2\nRun :0.$.Three";
    for script_is_last in [false, true] {
        let mut image = jfd(&recorded());
        image[304..316].copy_from_slice(&words(&[0x1_0228, 0, script.len() as u32]));
        image.extend(script.iter().filter(|_| !script_is_last));
        add_tables(&mut image, 36, &[vec![], vec![sector(4, &[0; 1024])]]);
        image.extend(script.iter().filter(|_| script_is_last));
        let advice = floppy(&image).advice;
        assert_eq!(advice.programs, ["Games.!One", "Two", "Three"].map(path));
        assert!(advice.needs_shift_break && advice.changes_cmos && advice.fails_on_arm3 && advice.fails_on_risc_os_3);
        assert!(!advice.fails_on_arm250 && !advice.fails_on_risc_os_2);
    }
    assert_eq!(floppy(&jfd(&recorded())).advice, Default::default());
}
