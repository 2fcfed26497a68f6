//! The moments at which a disc is saved, while a guest with its own filing system is at work on it.

use tempfile::TempDir;

use super::*;

const FILE_LENGTH: usize = 0x2000;
const TICK: Time = Time::from_millis(100);

struct Rig {
    folder: TempDir,
    disc: HardDisc,
    guest: Guest,
}

impl Rig {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("disc.hdf"), disc_before()).unwrap();
        let disc = open(&folder.path().join("disc.hdf"), Access::Write);
        let mut rig = Self { folder, disc, guest: Guest { has_own_filing_system: true, ..Guest::default() } };
        rig.tick();
        rig
    }

    fn tick(&mut self) {
        self.guest.now += TICK;
        self.disc.follow(self.guest);
    }

    fn adfs(&mut self) -> Adfs<&mut HardDisc> {
        Adfs::open(&mut self.disc).unwrap()
    }

    /// Saves a file that is full of `byte`, and returns where on the disc it is.
    fn save(&mut self, byte: u8) -> u64 {
        self.adfs().save(&["File".into()], 0, 0, &[byte; FILE_LENGTH]).unwrap();
        self.tick();
        self.place_of(&[byte; 512])
    }

    fn place_of(&mut self, pattern: &[u8]) -> u64 {
        let mut bytes = vec![0; self.disc.size() as usize];
        self.disc.read_at(0, &mut bytes).unwrap();
        bytes.chunks(512).position(|sector| sector.starts_with(pattern)).unwrap() as u64 * 512
    }

    /// Writes with no change to the catalogue, as RISC OS does at the start of saving over a file.
    fn overwrite(&mut self, place: u64, byte: u8, length: usize) {
        self.disc.write_at(place, &vec![byte; length]).unwrap();
        self.tick();
    }

    /// The different bytes that the file has in the image, were the process to be killed after its next save.
    fn bytes_after_a_kill(&mut self) -> Vec<u8> {
        self.disc.write_back(true);
        let mut image = Adfs::open(fs::read(self.folder.path().join("disc.hdf")).unwrap()).unwrap();
        let mut bytes = image.read(&["File".into()], 0, FILE_LENGTH as u32).unwrap();
        bytes.dedup();
        bytes
    }
}

#[test]
fn a_file_is_not_torn_when_a_minute_passes_between_two_saves() {
    let mut rig = Rig::new();
    for _ in 0..700 {
        rig.adfs().save(&["Other".into()], 0, 0, &[3; 10]).unwrap();
        rig.tick();
    }
    let place = rig.save(7);
    rig.overwrite(place, 8, FILE_LENGTH / 2);
    assert_eq!(rig.bytes_after_a_kill(), [7]);
}

#[test]
fn a_pause_that_has_passed_is_still_a_moment_to_save_at() {
    let mut rig = Rig::new();
    let place = rig.save(7);
    assert_eq!(rig.bytes_after_a_kill(), [7]);
    rig.overwrite(place, 8, FILE_LENGTH);
    (0..700).for_each(|_| rig.tick());
    rig.overwrite(place, 9, FILE_LENGTH / 2);
    assert_eq!(rig.bytes_after_a_kill(), [8]);
    assert_eq!(rig.bytes_after_a_kill(), [8]);
}

#[test]
fn a_write_to_where_a_directory_used_to_be_ends_no_change() {
    let mut rig = Rig::new();
    rig.adfs().create_directory(&["Gone".into()]).unwrap();
    rig.tick();
    let catalogue_before = rig.disc.survey.catalogue.clone();
    rig.disc.write_back(true);
    let directory = rig.disc.survey.catalogue.offsets().find(|&offset| !catalogue_before.holds(offset)).unwrap();
    rig.adfs().remove(&["Gone".into()]).unwrap();
    let place = rig.save(7);
    assert!((place..place + FILE_LENGTH as u64 / 2).contains(&directory));
    rig.overwrite(place, 8, FILE_LENGTH / 2);
    assert_eq!(rig.bytes_after_a_kill(), [7]);
}

#[test]
fn a_write_to_the_map_ends_a_change_only_after_one_to_a_directory() {
    let mut rig = Rig::new();
    let place = rig.save(7);
    rig.adfs().set_boot_option(1).unwrap();
    // When a file grows, RISC OS writes its contents, then the map, and then its new length.
    rig.overwrite(place, 8, FILE_LENGTH);
    rig.adfs().set_boot_option(2).unwrap();
    rig.tick();
    assert_eq!(rig.bytes_after_a_kill(), [7]);
    assert_eq!(Adfs::open(fs::read(rig.folder.path().join("disc.hdf")).unwrap()).unwrap().boot_option(), 1);
}

#[test]
fn a_guest_that_never_pauses_is_saved_after_a_minute() {
    let mut rig = Rig::new();
    let place = rig.save(7);
    assert_eq!(rig.bytes_after_a_kill(), [7]);
    for round in 0..700 {
        rig.overwrite(place, 8 + (round % 2) as u8, FILE_LENGTH);
    }
    assert_eq!(rig.bytes_after_a_kill(), [9]);
}

#[test]
fn a_pause_counts_although_a_save_was_tried_just_before_it() {
    let mut rig = Rig::new();
    let place = rig.save(7);
    rig.overwrite(place, 8, FILE_LENGTH);
    assert_eq!(rig.bytes_after_a_kill(), [7]);
    assert_eq!(rig.bytes_after_a_kill(), [7]);
    (0..3).for_each(|_| rig.tick());
    rig.overwrite(place, 9, FILE_LENGTH / 2);
    assert_eq!(rig.bytes_after_a_kill(), [8]);
}

#[test]
fn a_reset_drops_a_half_overwritten_file() {
    let mut rig = Rig::new();
    let place = rig.save(7);
    rig.overwrite(place, 8, FILE_LENGTH / 2);
    rig.guest.power_cycles += 1;
    (0..20).for_each(|_| rig.tick());
    assert_eq!(rig.bytes_after_a_kill(), [7]);
    assert!(rig.adfs().read(&["File".into()], 0, FILE_LENGTH as u32).unwrap() == [7; FILE_LENGTH]);
}

#[test]
fn an_unsound_disc_that_is_never_quiet_is_kept_aside_after_a_minute() {
    let mut rig = Rig::new();
    let place = rig.save(7);
    assert_eq!(rig.bytes_after_a_kill(), [7]);
    let root = rig.disc.survey.directories.offsets().next().unwrap();
    rig.overwrite(root, 0, 512);
    for round in 0..130 {
        (0..4).for_each(|_| rig.tick());
        rig.overwrite(place, 8 + (round % 2) as u8, 512);
    }
    assert_eq!(rig.bytes_after_a_kill(), [7]);
    assert!(rig.folder.path().join("disc (unfinished).hdf").exists());
}

#[test]
fn a_write_that_changes_nothing_makes_no_later_one_overdue() {
    let mut rig = Rig::new();
    let place = rig.save(7);
    assert_eq!(rig.bytes_after_a_kill(), [7]);
    rig.overwrite(place, 7, 512);
    (0..700).for_each(|_| rig.tick());
    rig.overwrite(place, 8, FILE_LENGTH / 2);
    assert_eq!(rig.bytes_after_a_kill(), [7]);
    assert!(!rig.folder.path().join("disc (unfinished).hdf").exists());
}
