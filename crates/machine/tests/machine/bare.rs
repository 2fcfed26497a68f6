//! A machine with no operating system: logical memory mapped one to one, and a ROM that shrugs off exceptions.

use syracuse_machine::{Config, Engine, Limit, Machine, Model, NoHost, Time};

pub const VIDC: u32 = 0x340_0000;
pub const IOC: u32 = 0x320_0000;
pub const MEMC_CONTROL: u32 = 0x36E_0000;
pub const PAGES_32K: u32 = 3 << 2;
pub const VIDEO_DMA: u32 = 1 << 10;
pub const SOUND_DMA: u32 = 1 << 11;
pub const ROM: u32 = 0x380_0000;
pub const SPIN: u32 = 0xEAFF_FFFE;

/// Each vector's handler is 32 bytes further on, from &100.
#[rustfmt::skip]
const HANDLERS: [&[u32]; 8] = [
    &[SPIN],
    &[0xE1B0_F00E], // MOVS pc, lr
    &[0xE1B0_F00E],
    &[0xE3A0_F902], // MOV pc, #&8000
    &[0xE25E_F004], // SUBS pc, lr, #4
    &[0xE25E_F004],
    // Clears every latched interrupt, using only banked registers.
    &[0xE3A0_D632, 0xE58D_E070, 0xE38D_D07C, 0xE54D_D068, 0xE25E_F004],
    &[0xE3A0_8632, 0xE5C8_8038, 0xE25E_F004],
];

/// The address to write for a 32K page.
pub fn cam(logical: u32, page: u32, ppl: u32) -> u32 {
    let shuffled = (page & 15) << 3 | page >> 4 & 1 | (page >> 5 & 1) << 2 | (page >> 6 & 1) << 1;
    ROM | logical & 0x7F_8000 | (logical >> 23) << 10 | ppl << 8 | shuffled
}

/// `rom_code` goes at &3801000.
pub fn bare_with(config: Config, rom_code: &[u32]) -> Machine {
    let mut rom = vec![0; 0x800];
    rom[..2].copy_from_slice(&[0xE51F_F004, ROM + 0x100]);
    for (vector, handler) in HANDLERS.iter().enumerate() {
        rom[0x40 + vector * 8..][..handler.len()].copy_from_slice(handler);
    }
    rom[0x400..][..rom_code.len()].copy_from_slice(rom_code);
    let rom: Vec<u8> = rom.into_iter().flat_map(u32::to_le_bytes).collect();
    let mut machine = Machine::new(config, rom.into(), [0; 240]).unwrap();
    machine.set_engine(Engine::Reference);
    machine.run(&mut NoHost, Limit::instructions(2));
    machine.bus_write(MEMC_CONTROL | PAGES_32K, 0);
    (0..32).for_each(|page| machine.bus_write(cam(page << 15, page, if page == 0 { 1 } else { 0 }), 0));
    for vector in 0..8 {
        // LDR pc, [pc, #24]
        machine.poke(vector * 4, 0xE59F_F018);
        machine.poke(32 + vector * 4, ROM + 0x100 + vector * 32);
    }
    machine
}

pub fn bare(model: Model) -> Machine {
    bare_with(Config::new(model), &[])
}

pub fn start(machine: &mut Machine, address: u32, code: &[u32]) {
    code.iter().zip((address..).step_by(4)).for_each(|(word, at)| assert!(machine.poke(at, *word)));
    machine.cpu_mut().set_pc(address);
    machine.run(&mut NoHost, Limit::instructions(0));
}

pub fn run_for(machine: &mut Machine, span: Time) {
    machine.run(&mut NoHost, Limit::time(machine.now() + span));
}

/// 320 by 256 at 50 Hz, with `1 << depth` bits a pixel, from the start of memory.
pub fn television(machine: &mut Machine, depth: u32) {
    let left = (113 - [19, 11, 7, 5][depth as usize]) / 2;
    for (register, count) in [(0x88, 56), (0x8C, left), (0x90, left + 160), (0x94, 216), (0xAC, 34), (0xB0, 290)] {
        machine.bus_write(VIDC, register << 24 | count << 14);
    }
    machine.bus_write(VIDC, 0xE000_0000 | depth << 2);
    (0..16).for_each(|entry| machine.bus_write(VIDC, entry << 26 | (entry * 0x111)));
    machine.bus_write(0x364_0000 | 0x7_FFF0 >> 2, 0);
    machine.bus_write(MEMC_CONTROL | PAGES_32K | VIDEO_DMA, 0);
}

/// Switches an ARM3's cache on for RAM and ROM.
pub fn enable_cache(machine: &mut Machine) {
    machine.cpu_mut().set_reg(0, 0xFC00_7FFF);
    machine.cpu_mut().set_reg(1, 1);
    // MCR p15, 0, r0, c3, c0; MCR p15, 0, r1, c2, c0
    start(machine, 0x7000, &[0xEE03_0F10, 0xEE02_1F10, SPIN]);
    machine.run(&mut NoHost, Limit::instructions(machine.instructions() + 2));
}
