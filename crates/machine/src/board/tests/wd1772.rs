use super::*;

pub(super) const COMMAND: u32 = 0x331_0000;
const TRACK: u32 = COMMAND + 4;
pub(super) const SECTOR: u32 = COMMAND + 8;
const DATA: u32 = COMMAND + 12;
const LATCH_A: u32 = 0x335_0040;
const LATCH_B: u32 = 0x335_0018;
/// Drive 0, side 0, motor on.
const DRIVE_0: u8 = 0xDE;

pub(super) fn spinning(mut rig: Rig, disc: Floppy) -> Rig {
    rig.insert(0, disc);
    rig.write(LATCH_A, DRIVE_0);
    rig.run(Time::from_secs(1));
    rig
}

fn rig(disc: Floppy) -> Rig {
    spinning(Rig::new(Model::A3000), disc)
}

/// Serves every request, from `output` if there is any; gives the status bar Motor On, and what was read.
fn command(rig: &mut Rig, command: u8, output: &[u8]) -> (u8, Vec<u8>) {
    rig.write(COMMAND, command);
    let (mut input, mut bytes) = (Vec::new(), output.iter().chain(output.last().into_iter().cycle()));
    loop {
        rig.wait(|lines| lines.fiq != 0);
        match bytes.next() {
            _ if rig.board.lines().fiq & 1 == 0 => return (rig.read(COMMAND) & 0x7F, input),
            Some(&byte) => rig.write(DATA, byte),
            None => input.push(rig.read(DATA)),
        }
    }
}

fn read_sector(rig: &mut Rig, sector: u8) -> (u8, Vec<u8>) {
    rig.write(SECTOR, sector);
    command(rig, 0x88, &[])
}

fn millis(rig: &mut Rig, byte: u8) -> u64 {
    let start = rig.now;
    command(rig, byte, &[]);
    (rig.now - start).as_micros() / 1000
}

#[test]
fn the_head_moves_at_each_of_the_four_step_rates() {
    let mut rig = rig(ordinary_disc(Format::Adfs800));
    for (rate, step) in [6, 12, 2, 3].into_iter().enumerate() {
        rig.write(DATA, 40_u8);
        assert_eq!(millis(&mut rig, 0x18 | rate as u8), 40 * step);
        assert_eq!((rig.read(TRACK), rig.board.activity().cylinders[0], rig.read(COMMAND) & 4), (40, 40, 0));
        assert_eq!(millis(&mut rig, 0x08 | rate as u8), 40 * step);
        assert_eq!((rig.read(TRACK), rig.read(COMMAND) & 4), (0, 4));
    }
}

#[test]
fn steps_keep_their_direction_and_verify_compares_the_track() {
    let mut rig = rig(ordinary_disc(Format::Adfs800));
    for (byte, track, cylinder, not_found) in [(0x5F, 1, 1, 0), (0x3F, 2, 2, 0), (0x2F, 2, 3, 0x10), (0x6F, 2, 2, 0)] {
        let status = command(&mut rig, byte, &[]).0;
        assert_eq!((rig.read(TRACK), rig.board.activity().cylinders[0], status & 0x18), (track, cylinder, not_found));
    }
}

#[test]
fn spinning_up_takes_six_index_pulses_and_the_motor_stops_after_nine_turns() {
    let mut rig = rig(ordinary_disc(Format::Adfs800));
    assert_eq!(millis(&mut rig, 0x00), 1200);
    assert_eq!(rig.read(COMMAND), 0xA6);
    rig.run(Time::from_millis(1790));
    assert_eq!(rig.read(COMMAND), 0xA4);
    rig.run(Time::from_millis(20));
    assert_eq!(rig.read(COMMAND), 0x04);
}

#[test]
fn a_sector_comes_round_every_200_ms_at_a_byte_every_32_microseconds() {
    let mut rig = rig(ordinary_disc(Format::Adfs800));
    rig.write(LATCH_A, DRIVE_0 & !0x10);
    assert_eq!(read_sector(&mut rig, 2), (0, pattern(8192)[7168..].to_vec()));
    assert_eq!(millis(&mut rig, 0x88), 200);
    rig.write(COMMAND, 0x88_u8);
    rig.wait(|lines| lines.fiq == 1);
    rig.read(DATA);
    assert_eq!(rig.wait(|lines| lines.fiq == 1), 32);
    rig.wait(|lines| lines.fiq & 2 != 0);
    assert_eq!(rig.read(COMMAND), 0x86, "lost data");
    assert_eq!(rig.board.lines().fiq, 1);
}

#[test]
fn a_multiple_read_runs_on_until_a_sector_is_missing() {
    let mut rig = rig(ordinary_disc(Format::Adfs800));
    rig.write(SECTOR, 3_u8);
    assert_eq!(command(&mut rig, 0x98, &[]), (0x10, pattern(5120)[3072..].to_vec()));
    assert_eq!(rig.read(SECTOR), 5);
    assert_eq!(millis(&mut rig, 0x88), 1000);
}

#[test]
fn a_write_finds_no_sector_unless_the_image_only_left_it_out() {
    let mut rig = rig(disc_without_its_last_tracks());
    rig.write(DATA, 40_u8);
    command(&mut rig, 0x18, &[]);
    rig.write(LATCH_A, DRIVE_0 & !0x10);
    rig.write(SECTOR, 5_u8);
    assert_eq!(command(&mut rig, 0xA8, &[1]).0, 0x10);
    assert_eq!(read_sector(&mut rig, 2), (0x10, vec![]));
    assert_eq!(command(&mut rig, 0xA8, &[1]).0, 0);
    assert_eq!(read_sector(&mut rig, 2), (0, vec![1; 1024]));
}

#[test]
fn each_oddity_of_a_protected_track_has_its_status() {
    let mut rig = rig(protected_disc());
    assert_eq!(read_sector(&mut rig, 2), (0x20, vec![2; 256]));
    assert_eq!(read_sector(&mut rig, 3), (0x08, vec![3; 256]));
    assert_eq!(read_sector(&mut rig, 4), (0x18, vec![]));
    assert_eq!(read_sector(&mut rig, 5), (0x10, vec![]));
    assert_ne!(read_sector(&mut rig, 6), read_sector(&mut rig, 6));
    assert_eq!(read_sector(&mut rig, 7), (0x10, vec![]));
    assert_eq!(read_sector(&mut rig, 8), (0, vec![8; 128]));
    read_sector(&mut rig, 6);
    let (status, id) = command(&mut rig, 0xC8, &[]);
    assert_eq!((status, &id[..4], id.len(), rig.read(SECTOR)), (0, &[9, 0, 7, 1][..], 6, 9));
}

#[test]
fn a_write_lands_unless_the_disc_is_protected_or_no_data_comes() {
    let mut rig = rig(Floppy::blank(Format::Adfs800));
    rig.write(SECTOR, 1_u8);
    assert_eq!(command(&mut rig, 0xA8, &pattern(1024)).0, 0);
    assert_eq!(rig.board.floppy(0).unwrap().to_image().unwrap()[1024..2048], pattern(1024));
    assert_eq!(command(&mut rig, 0xA9, &[5]).0, 0);
    assert_eq!(read_sector(&mut rig, 1), (0x20, vec![5; 1024]));
    rig.write(COMMAND, 0xA8_u8);
    rig.wait(|lines| lines.fiq & 2 != 0);
    assert_eq!(rig.read(COMMAND), 0x84);
    rig.board.floppy_mut(0).unwrap().set_write_protected(true);
    assert_eq!([0xA8, 0xF8].map(|byte| command(&mut rig, byte, &[1]).0), [0x40; 2]);
    assert_eq!(rig.board.floppy(0).unwrap().writes(), 2);
}

#[test]
fn a_disc_swapped_in_the_middle_of_a_write_is_left_whole() {
    let mut rig = rig(Floppy::blank(Format::Adfs800));
    rig.write(COMMAND, 0xA8_u8);
    rig.wait(|lines| lines.fiq == 1);
    rig.write(DATA, 1_u8);
    rig.run(Time::from_millis(10));
    rig.insert(0, Floppy::blank(Format::Adfs800));
    rig.wait(|lines| lines.fiq & 2 != 0);
    assert_eq!(rig.board.floppy(0).unwrap().writes(), 0);
}

#[test]
fn write_track_formats_in_either_density_and_read_track_shows_the_marks() {
    for (latch_b, gap, syncs, length) in [(8_u8, 0x4E, 3, 6250), (10, 0xFF, 0, 3125)] {
        let mut rig = rig(Floppy::default());
        rig.write(LATCH_B, latch_b);
        let lead = [vec![gap; 11], vec![0; 6], vec![0xF5; syncs]].concat();
        let track = [&lead[..], &[0xFE, 0, 0, 7, 0, 0xF7], &lead, &[0xFB], &[0xE5; 128], &[0xF7, gap]].concat();
        assert_eq!(command(&mut rig, 0xF8, &track).0, 0);
        assert_eq!(rig.now, Time::from_millis(1400), "from index to index");
        assert_eq!(read_sector(&mut rig, 7), (0, vec![0xE5; 128]));
        let bytes = command(&mut rig, 0xE8, &[]).1;
        assert_eq!(bytes.len(), length);
        // As on the real chip, the first of the three is misread: its start looks like the index's sync pattern.
        assert_eq!(bytes[17..][..syncs + 5], [&[0xC2, 0xA1, 0xA1][..syncs], &[0xFE, 0, 0, 7, 0]].concat());
        rig.write(LATCH_B, latch_b ^ 2);
        assert_eq!(read_sector(&mut rig, 7).0, 0x10);
    }
}

#[test]
fn force_interrupt_stops_a_command_and_interrupts_only_as_asked() {
    let mut rig = rig(Floppy::default());
    rig.write(COMMAND, 0x88_u8);
    rig.write(COMMAND, 0xD0_u8);
    rig.run(Time::from_secs(2));
    assert_eq!((rig.board.lines().fiq, rig.read(COMMAND) & 1), (0, 0));
    rig.write(COMMAND, 0xD4_u8);
    for _ in 0..2 {
        assert_eq!(rig.wait(|lines| lines.fiq == 2), 200_000);
        rig.read(COMMAND);
    }
    rig.write(COMMAND, 0xD8_u8);
    rig.read(COMMAND);
    assert_eq!(rig.board.lines().fiq, 2);
    rig.write(COMMAND, 0xD0_u8);
    assert_eq!(rig.board.lines().fiq, 0);
}

#[test]
fn each_drive_is_ready_once_spinning_and_changed_until_it_steps_with_a_disc() {
    let mut rig = Rig::new(Model::A310);
    let is_changed = |rig: &Rig| rig.board.lines().irq_b & 0x10 != 0;
    for drive in 0..4 {
        rig.write(LATCH_A, 0xDF_u8 & !(1 << drive));
        command(&mut rig, 0x4B, &[]);
        assert!(is_changed(&rig) && rig.board.lines().control_pins & 4 == 0);
        for _ in 0..2 {
            rig.insert(drive, Floppy::default());
            assert!(is_changed(&rig));
            assert_eq!(rig.wait(|lines| lines.control_pins & 4 != 0), 300_000);
            command(&mut rig, 0x4B, &[]);
            assert!(!is_changed(&rig));
        }
        assert_eq!(rig.board.activity().lights.iter().position(|&lit| lit), Some(drive.into()));
    }
    assert_eq!(rig.board.activity().steps, [3; 4]);
}

#[test]
fn a_board_restored_at_every_byte_transfers_the_same() {
    let outcomes = [false, true].map(|saves_often| {
        let mut rig = Rig { saves_often, ..rig(protected_disc()) };
        let weak = read_sector(&mut rig, 6);
        command(&mut rig, 0xA8, &pattern(256));
        (weak, read_sector(&mut rig, 6), rig.now, rig.saved())
    });
    assert_eq!(outcomes[0].1, (0, pattern(256)));
    assert!(outcomes[0] == outcomes[1]);
}
