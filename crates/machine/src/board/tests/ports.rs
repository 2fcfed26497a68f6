use super::*;
use crate::JoystickInterface;

const ACIA: u32 = 0x33B_0000;
const PRINTER_DATA: u32 = 0x335_0010;
const LATCH_B: u32 = 0x335_0018;

fn is_interrupting(lines: Lines) -> bool {
    lines.irq_b & 4 != 0
}

#[test]
fn the_6551_sends_and_receives_at_its_baud_rate() {
    let mut rig = Rig::new(Model::A3000);
    rig.write(ACIA + 12, 0x3E_u8); // seven bits at 9600 baud
    rig.write(ACIA + 8, 0x05_u8);
    assert_eq!([rig.read(ACIA + 4), rig.read(ACIA + 4)], [0x90, 0x10]);
    rig.write(ACIA, 0xC1_u8);
    rig.write(ACIA, b'B');
    assert_eq!([rig.read(ACIA + 4), rig.read(ACIA + 4)], [0x80, 0]);
    assert_eq!(rig.wait(is_interrupting), 937);
    rig.read(ACIA + 4);
    rig.run(Time::from_millis(1));
    assert_eq!(rig.notices(), [Notice::Serial(b"AB".to_vec())]);
    b"xy".iter().for_each(|&byte| rig.board.receive_serial(byte, rig.now));
    for byte in *b"xy" {
        assert_eq!((rig.wait(is_interrupting), rig.read(ACIA + 4), rig.read(ACIA)), (937, 0x98, byte));
    }
    rig.write(ACIA + 4, 0_u8);
    assert_eq!([rig.read(ACIA + 8), rig.read(ACIA + 12)], [0, 0x3E]);
}

#[test]
fn the_16450_ranks_its_interrupts_and_loops_back() {
    let mut rig = Rig::new(Model::A5000);
    for (port, value) in [(0x3FB, 0x80_u8), (0x3F8, 12), (0x3F9, 0), (0x3FB, 3), (0x3FC, 0x0B), (0x3F9, 3)] {
        rig.write(pc(port), value);
    }
    assert_eq!([0x3FA, 0x3FA, 0x3FD, 0x3FE].map(|port| rig.read(pc(port))), [2, 1, 0x60, 0xB0]);
    rig.board.receive_serial(b'x', rig.now);
    assert_eq!(rig.wait(is_interrupting), 1041);
    rig.write(pc(0x3F8), b'A');
    assert_eq!([0x3FD, 0x3FA, 0x3F8, 0x3FA, 0x3FA].map(|port| rig.read(pc(port))), [0x21, 4, b'x', 2, 1]);
    rig.run(Time::from_millis(2));
    assert_eq!(rig.notices(), [Notice::Serial(b"A".to_vec())]);
    rig.write(pc(0x3FC), 0x12_u8);
    rig.write(pc(0x3F8), b'B');
    rig.run(Time::from_millis(2));
    assert_eq!([0x3FE, 0x3FE, 0x3F8].map(|port| rig.read(pc(port))), [0x1A, 0x10, b'B']);
    assert_eq!(rig.notices(), []);
}

#[test]
fn the_printer_takes_a_byte_at_each_strobe_and_acknowledges_it() {
    let mut rig = Rig::new(Model::A310);
    let idle = rig.board.lines().irq_a_levels;
    for (address, value) in [(PRINTER_DATA, b'P'), (LATCH_B, 0x18), (LATCH_B, 0x08)] {
        rig.write(address, value);
    }
    assert_eq!((rig.board.lines().irq_a_levels, rig.board.take_irq_a_edges()), (idle ^ 1, 0));
    rig.run(Time::from_millis(1));
    assert_eq!((rig.board.lines().irq_a_levels, rig.board.take_irq_a_edges()), (idle, 4));
    assert_eq!(rig.notices(), [Notice::Printer(b"P".to_vec())]);

    let mut rig = Rig::new(Model::A4000);
    for (port, value) in [(0x278, b'Q'), (0x27A, 0x1D), (0x27A, 0x1C)] {
        rig.write(pc(port), value);
    }
    assert_eq!(rig.read(pc(0x279)), 0x5F);
    rig.run(Time::from_millis(1));
    assert_eq!((rig.read(pc(0x279)), rig.board.lines().irq_a_levels), (0xDF, 1));
    rig.write(0x335_0058, 0_u8);
    assert_eq!((rig.board.lines().irq_a_levels, rig.notices()), (0, vec![Notice::Printer(b"Q".to_vec())]));
}

/// The first stick is up and firing, and the second is right.
fn with_joysticks(model: Model, joystick: JoystickInterface) -> Rig {
    let mut rig = Rig::with(&Config { joystick, ..Config::new(model) });
    rig.board.set_joystick(0, 0x11);
    rig.board.set_joystick(1, 0x08);
    rig
}

#[test]
fn the_a3010_and_rtfm_joysticks_are_read_from_registers() {
    let ports = [0x335_0078, 0x335_007C, 0x33A_0004, 0x33A_0008];
    let read = |model, interface| ports.map(|address| with_joysticks(model, interface).read(address));
    assert_eq!(read(Model::A3010, JoystickInterface::A3010), [0x6E, 0x77, 0xFF, 0xFF]);
    assert_eq!(read(Model::A3010, JoystickInterface::None), [0x7F, 0x7F, 0xFF, 0xFF]);
    assert_eq!(read(Model::A3000, JoystickInterface::Rtfm), [0xFF, 0xFF, 0x18, 0x08]);
    assert_eq!(read(Model::A5000, JoystickInterface::Rtfm), [0xFF, 0xFF, 0x18, 0x08]);
}

#[test]
fn the_printer_port_adaptors_answer_on_busy_and_acknowledge() {
    let mut rig = with_joysticks(Model::A5000, JoystickInterface::SerialPort);
    let answers = [0, 1, 2, 3, 4, 5].map(|line| {
        rig.write(pc(0x278), !(1_u8 << line));
        rig.read(pc(0x279)) >> 6
    });
    assert_eq!(answers, [3, 1, 1, 0, 3, 2]);

    let mut rig = with_joysticks(Model::A3000, JoystickInterface::GamesPad);
    rig.write(PRINTER_DATA, 6_u8);
    let mut pads = [0, 0];
    for bit in 0..12 {
        rig.write(PRINTER_DATA, 4_u8);
        rig.write(PRINTER_DATA, 0_u8);
        let lines = rig.board.lines();
        pads[0] |= u16::from(!lines.irq_a_levels & 1) << bit;
        pads[1] |= u16::from(lines.control_pins >> 6) << bit;
    }
    assert_eq!(pads, [0x110, 0x080]);
}
