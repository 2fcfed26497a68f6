//! Random register writes, and snapshots with any value in any field.

use ciborium::Value;
use fastrand::Rng;
use syracuse_media::floppy::Cells;
use syracuse_testkit::Pick;

use super::*;

/// Runs of registers, by first address and count. The busiest ones come twice.
const REGISTERS: [(u32, usize); 12] = [
    (0x331_0000, 4),
    (0x33B_0000, 4),
    (0x335_0000, 32),
    (0x335_0000, 2),
    (pc(0x1F0), 8),
    (pc(0x278), 3),
    (pc(0x3F0), 16),
    (pc(0x3F5), 1),
    (0x301_2000, 1),
    (0x302_A000, 1),
    (0x302_C000, 32),
    (0x300_0000, 0x10_0000),
];

fn abuse(rig: &mut Rig, random: &mut Rng, steps: usize) {
    for _ in 0..steps {
        let (first, count) = random.pick(&REGISTERS);
        let address = first + 4 * random.usize(..count) as u32;
        let any = random.usize(..0x10000) as u16;
        let value = random.pick(&[any, any, 0, 1, 0x100, 0xFF]);
        match random.usize(..16) {
            0..7 => rig.write(address, value),
            7 => (0..300).for_each(|_| rig.write(address, value)),
            8..11 => drop(rig.read(address)),
            11 => rig.board.set_control_pins(any as u8, rig.now),
            12 => rig.board.receive_serial(any as u8, rig.now),
            13 => rig.board.set_joystick(value as u8, any as u8),
            _ => rig.run(Time::from_micros(random.pick(&[16, 32, 500, 50_000]))),
        }
        let _ = (rig.board.lines(), rig.board.activity(), rig.board.lcd_greys(), rig.board.vidc_clock_hz());
    }
}

/// Boards caught in the middle of each kind of transfer.
fn busy_rigs() -> Vec<Rig> {
    // Two sectors' worth of cells: every restored board scans them afresh.
    let mut disc = protected_disc();
    let bits = disc.track(0, 0).unwrap().cells(Density::Double).unwrap().bits().to_vec();
    disc.set_track(0, 0, Track::from_cells(Density::Double, Cells::new(bits, 14_400)));
    disc.set_track(0, 1, ordinary_disc(Format::AdfsS).track(0, 0).unwrap().clone());
    let mut rigs = Vec::new();
    for command in [0x98_u8, 0xB8, 0xE8, 0xF8] {
        let mut rig = wd1772::spinning(hard_discs::specified_hdc(), disc.clone());
        rig.write(wd1772::SECTOR, 1_u8);
        rig.write(wd1772::COMMAND, command);
        rig.wait(|lines| lines.fiq == 1);
        rig.write(wd1772::COMMAND + 12, 0_u8);
        hard_discs::hdc(&mut rig, if command == 0x98 { 0x40 } else { 0x87 }, &[1, 0, 0, 0, 0, 0, 0, 8]);
        rigs.push(rig);
    }
    for command in [0x46_u8, 0x45, 0x4D] {
        let mut rig = fdc765::spinning(Rig::with_hard_disc(Model::A4, 512), disc.clone());
        let bytes = if command == 0x4D { &[0, 1, 9, 27, 0][..] } else { &[0, 0, 0, 1, 1, 9, 27, 255] };
        [command].iter().chain(bytes).for_each(|&byte| rig.write(fdc765::DATA, byte));
        rig.wait(|lines| lines.fiq == 1);
        rig.write(0x301_2000, 0_u8);
        hard_discs::ide(&mut rig, [8, 1, 0, 0, 0, [0x20, 0x30, 0xEC][usize::from(command % 3)]]);
        rigs.push(rig);
    }
    rigs
}

#[test]
fn random_accesses_never_panic_hang_or_hoard() {
    let mut random = Rng::with_seed(1);
    for rig in busy_rigs() {
        for _ in 0..10 {
            let mut rig = rig.clone();
            abuse(&mut rig, &mut random, 2000);
            assert!(rig.board.next_event() >= rig.now);
            rig.board.reset(rig.now);
            rig.board.change_disc(0, None, rig.now);
            assert!(rig.saved().len() < 10_000);
        }
    }
}

fn leaves<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| leaves(item, found)),
        Value::Map(fields) => fields.iter_mut().for_each(|(_, field)| leaves(field, found)),
        Value::Integer(_) | Value::Bytes(_) => found.push(value),
        _ => {}
    }
}

#[test]
fn no_value_in_a_snapshot_makes_the_board_panic_or_hang() {
    let (mut random, mut accepted) = (Rng::with_seed(2), 0);
    for rig in busy_rigs() {
        let saved = Value::serialized(&rig.board).unwrap();
        for index in 0.. {
            let mut damaged = saved.clone();
            let mut found = Vec::new();
            leaves(&mut damaged, &mut found);
            if index >= found.len() {
                break;
            }
            for extreme in [0, 0xFF, 0xFFFF, 0xFFFF_FFFF, u64::MAX] {
                let mut found = Vec::new();
                leaves(&mut damaged, &mut found);
                *found[index] = match found[index] {
                    Value::Bytes(_) => Value::Bytes(vec![0x55; extreme as usize % 70_001]),
                    _ => extreme.into(),
                };
                let Ok(board) = damaged.deserialized() else { break };
                let mut rig = Rig { board, ..rig.clone() };
                rig.run(Time::from_millis(30));
                abuse(&mut rig, &mut random, 20);
                rig.board.floppy(0).map(Floppy::format);
                accepted += 1;
            }
        }
    }
    assert!(accepted > 1000);
}
