use super::*;

const OUTPUT: u32 = pc(0x3F2);
const STATUS: u32 = pc(0x3F4);
pub(super) const DATA: u32 = pc(0x3F5);
const RATE: u32 = pc(0x3F7);
const DACK: u32 = 0x301_2000;
const DACK_AND_TC: u32 = 0x302_A000;

fn is_interrupting(lines: Lines) -> bool {
    lines.irq_b & 0x10 != 0
}

fn send(rig: &mut Rig, bytes: &[u8]) {
    for &byte in bytes {
        assert_eq!(rig.read(STATUS) & 0xC0, 0x80);
        rig.write(DATA, byte);
    }
}

fn result(rig: &mut Rig) -> Vec<u8> {
    std::iter::from_fn(|| (rig.read(STATUS) & 0xC0 == 0xC0).then(|| rig.read(DATA))).collect()
}

fn ask(rig: &mut Rig, bytes: &[u8]) -> Vec<u8> {
    send(rig, bytes);
    result(rig)
}

pub(super) fn spinning(mut rig: Rig, disc: Floppy) -> Rig {
    rig.write(RATE, if disc.is_high_density() { 0_u8 } else { 2 });
    rig.insert(0, disc);
    rig.write(OUTPUT, 0x1C_u8);
    for drive in 0..4 {
        assert!(is_interrupting(rig.board.lines()));
        assert_eq!(ask(&mut rig, &[8]), [0xC0 | drive, 0]);
    }
    assert_eq!(ask(&mut rig, &[8]), [0x80]);
    send(&mut rig, &[3, 0xD0, 2]);
    rig.run(Time::from_secs(1));
    rig
}

fn rig(disc: Floppy) -> Rig {
    spinning(Rig::new(Model::A5000), disc)
}

/// Serves DMA, from `output` if there is any, with TC on the `count`th byte; gives the result and what was read.
fn transfer(rig: &mut Rig, command: &[u8], count: usize, output: &[u8]) -> (Vec<u8>, Vec<u8>) {
    send(rig, command);
    let mut input = Vec::new();
    for index in 0.. {
        rig.wait(|lines| lines.fiq & 1 != 0 || is_interrupting(lines));
        let address = if index + 1 == count { DACK_AND_TC } else { DACK };
        match output.get(index) {
            _ if is_interrupting(rig.board.lines()) => break,
            Some(&byte) => rig.write(address, byte),
            None => input.push(rig.read(address)),
        }
    }
    (result(rig), input)
}

fn seek(rig: &mut Rig, command: &[u8]) -> (u64, Vec<u8>) {
    send(rig, command);
    assert_eq!(rig.read(STATUS), 0x81);
    (rig.wait(is_interrupting) / 1000, ask(rig, &[8]))
}

#[test]
fn seeks_take_the_step_rate_and_recalibrate_gives_up_after_77_steps() {
    let mut rig = rig(ordinary_disc(Format::AdfsF));
    assert_eq!((ask(&mut rig, &[4, 0]), rig.read(RATE) & 0x80), (vec![0x38], 0x80));
    assert_eq!(seek(&mut rig, &[15, 0, 79]), (237, vec![0x20, 79]));
    assert_eq!((ask(&mut rig, &[4, 4]), rig.read(RATE) & 0x80), (vec![0x2C], 0));
    assert_eq!(seek(&mut rig, &[7, 0]).1, [0x70, 0]);
    rig.write(RATE, 2_u8);
    assert_eq!(seek(&mut rig, &[7, 0]), (12, vec![0x20, 0]));
    assert_eq!(ask(&mut rig, &[0x1F]), [0x80]);
}

#[test]
fn a_read_ends_at_terminal_count_or_the_end_of_the_cylinder() {
    let mut rig = rig(ordinary_disc(Format::Dos1440));
    let disc = pattern(36 * 512);
    let read = [0x46, 0, 0, 0, 17, 2, 18, 27, 255];
    assert_eq!(transfer(&mut rig, &read, 10, &[]), (vec![0, 0, 0, 0, 0, 18, 2], disc[8192..8202].to_vec()));
    assert_eq!(transfer(&mut rig, &read, 1024, &[]), (vec![0, 0, 0, 1, 0, 1, 2], disc[8192..9216].to_vec()));
    assert_eq!(transfer(&mut rig, &read, 0, &[]).0, [0x40, 0x80, 0, 1, 0, 1, 2]);
    let both_sides = [0xC6, 0, 0, 0, 17, 2, 18, 27, 255];
    assert_eq!(transfer(&mut rig, &both_sides, 1536, &[]), (vec![4, 0, 0, 0, 1, 2, 2], disc[8192..9728].to_vec()));
}

#[test]
fn a_byte_must_be_taken_within_16_microseconds_at_high_density() {
    let mut rig = rig(ordinary_disc(Format::AdfsF));
    send(&mut rig, &[0x46, 0, 0, 0, 0, 3, 9, 27, 255]);
    rig.wait(|lines| lines.fiq == 1);
    assert_eq!(rig.wait(is_interrupting), 16);
    assert_eq!(result(&mut rig)[..3], [0x40, 0x10, 0]);
}

#[test]
fn ids_are_found_only_at_the_right_rate_and_the_index_interrupts() {
    let mut rig = rig(ordinary_disc(Format::AdfsF));
    assert_eq!(transfer(&mut rig, &[0x4A, 4], 0, &[]).0, [4, 0, 0, 0, 1, 0, 3]);
    assert_eq!(transfer(&mut rig, &[0x4A, 4], 0, &[]).0, [4, 0, 0, 0, 1, 1, 3]);
    rig.board.take_irq_a_edges();
    rig.write(RATE, 2_u8);
    assert_eq!(transfer(&mut rig, &[0x4A, 0], 0, &[]).0[..3], [0x40, 1, 0]);
    assert_eq!((rig.now, rig.board.take_irq_a_edges()), (Time::from_millis(1400), 4));
    rig.board.change_disc(0, None, rig.now);
    assert_eq!(rig.board.next_event(), Time::NEVER);
}

#[test]
fn each_oddity_of_a_protected_track_has_its_status() {
    let mut rig = rig(protected_disc());
    let mut read = |command, sector, count| {
        let (result, data) = transfer(&mut rig, &[command, 0, 0, 0, sector, 1, 9, 27, 255], count, &[]);
        ([result[0], result[1], result[2]], data)
    };
    assert_eq!(read(0x46, 2, 0), ([0, 0, 0x40], vec![2; 256]));
    assert_eq!(read(0x4C, 2, 256), ([0, 0, 0], vec![2; 256]));
    assert_eq!(read(0x66, 2, 0), ([0x40, 0x20, 0x60], vec![3; 256]));
    assert_eq!(read(0x46, 4, 0), ([0x40, 0x20, 0], vec![]));
    assert_eq!(read(0x46, 5, 0), ([0x40, 1, 1], vec![]));
    assert_ne!(read(0x46, 6, 0), read(0x46, 6, 0));
    assert_eq!(read(0x46, 7, 0), ([0x40, 4, 0x10], vec![]));
    assert_eq!(read(0x42, 1, 768), ([0x40, 0x20, 0x20], [[1; 256], [2; 256], [3; 256]].concat()));
    assert_eq!(transfer(&mut rig, &[0x46, 0, 0, 0, 8, 0, 8, 27, 20], 0, &[]).1, [8; 20]);
}

#[test]
fn a_data_length_of_zero_moves_the_whole_of_a_128_byte_sector() {
    let mut rig = rig(protected_disc());
    assert_eq!(transfer(&mut rig, &[0x46, 0, 0, 0, 8, 0, 8, 27, 0], 128, &[]).1, [8; 128]);
    assert_eq!(transfer(&mut rig, &[0x45, 0, 0, 0, 8, 0, 8, 27, 0], 128, &pattern(128)).0[..3], [0; 3]);
    assert_eq!(transfer(&mut rig, &[0x46, 0, 0, 0, 8, 0, 8, 27, 0], 128, &[]).1, pattern(128));
}

#[test]
fn a_write_finds_no_sector_unless_the_image_only_left_it_out() {
    let mut rig = rig(disc_without_its_last_tracks());
    seek(&mut rig, &[15, 0, 40]);
    let command = |code, head: u8, sector| [code, head << 2, 40, head, sector, 3, 9, 27, 255];
    assert_eq!(transfer(&mut rig, &command(0x45, 0, 5), 1024, &[1; 1024]).0[..3], [0x40, 4, 0]);
    assert_eq!(transfer(&mut rig, &command(0x45, 1, 5), 1024, &[1; 1024]).0[..3], [0x44, 1, 0]);
    assert_eq!(transfer(&mut rig, &command(0x46, 1, 2), 1024, &[]).0[..3], [0x44, 1, 0]);
    assert_eq!(transfer(&mut rig, &command(0x45, 1, 2), 1024, &[1; 1024]).0[..3], [4, 0, 0]);
    assert_eq!(transfer(&mut rig, &command(0x46, 1, 2), 1024, &[]).1, [1; 1024]);
}

#[test]
fn scans_compare_the_disc_with_what_the_host_sends() {
    let mut rig = rig(protected_disc());
    for (command, byte, st2) in [(0x51, 1, 8), (0x51, 2, 4), (0x59, 2, 0), (0x5D, 2, 4), (0x51, 0xFF, 8)] {
        assert_eq!(transfer(&mut rig, &[command, 0, 0, 0, 1, 1, 1, 27, 1], 0, &[byte; 256]).0[2], st2);
    }
}

#[test]
fn a_track_is_formatted_written_and_read_the_same_if_restored_at_every_byte() {
    let outcomes = [false, true].map(|saves_often| {
        let mut rig = Rig { saves_often, ..rig(Floppy::default()) };
        let ids = [0, 0, 2, 1, 0, 0, 1, 1];
        assert_eq!(transfer(&mut rig, &[0x4D, 0, 1, 2, 50, 0xE5], 8, &ids).0[..3], [0; 3]);
        assert_eq!(rig.now, Time::from_millis(1400), "from index to index");
        assert_eq!(transfer(&mut rig, &[0x45, 0, 0, 0, 1, 1, 2, 27, 255], 3, &[7, 8, 9]).0[..3], [0; 3]);
        let data = transfer(&mut rig, &[0x46, 0, 0, 0, 1, 1, 2, 27, 255], 512, &[]).1;
        assert_eq!(data, [&[7, 8, 9][..], &[0; 253], &[0xE5; 256]].concat());
        rig.board.floppy_mut(0).unwrap().set_write_protected(true);
        assert_eq!(transfer(&mut rig, &[0x45, 0, 0, 0, 1, 1, 2, 27, 255], 1, &[1]).0[..3], [0x40, 2, 0]);
        (rig.now, rig.saved())
    });
    assert!(outcomes[0] == outcomes[1]);
}

#[test]
fn without_dma_each_byte_interrupts_and_comes_through_the_data_register() {
    let mut rig = rig(protected_disc());
    send(&mut rig, &[3, 0xD0, 3, 0x46, 0, 0, 0, 1, 1, 1, 27, 255]);
    for _ in 0..256 {
        rig.wait(is_interrupting);
        assert_eq!((rig.read(STATUS), rig.board.lines().fiq, rig.read(DATA)), (0xF0, 0, 1));
    }
    rig.wait(is_interrupting);
    assert_eq!(result(&mut rig)[..2], [0x40, 0x80]);
}
