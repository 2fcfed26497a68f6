//! What the bus costs, against the cycle counts in docs/accuracy.md, and what no program can do to it.

use fastrand::Rng;
use syracuse_machine::{
    Config, Exception, Input, Limit, Machine, Model, NoHost, SnapshotError, Stop, Stops, Time, psr,
};
use syracuse_testkit::Pick;

use crate::bare::*;

const NOP: u32 = 0xE1A0_0000;

/// In cycles of `mhz`, the time that a group of four instructions takes, on a four-word boundary.
fn clocks(machine: &mut Machine, group: [u32; 4], mhz: u64) -> u64 {
    machine.cpu_mut().set_reg(8, 0x2_0000);
    machine.cpu_mut().set_reg(9, 0xFF);
    let code = [group, group, [0xEAFF_FFF6, 0, 0, 0]].concat();
    start(machine, 0x8000, &code);
    machine.run(&mut NoHost, Limit::instructions(machine.instructions() + 9));
    let before = machine.now();
    machine.run(&mut NoHost, Limit::instructions(machine.instructions() + 4));
    (machine.now() - before).0 / Time::period_of_mhz(mhz).0
}

#[test]
fn an_arm2_pays_for_n_cycles_and_four_word_boundaries() {
    // The instruction before the second of a group is followed by the fetch on the boundary.
    for (instruction, expected) in [
        (NOP, 5),
        (0xE1A0_0110, 6),  // MOV r0, r0, LSL r1
        (0xE598_0000, 8),  // LDR r0, [r8]
        (0xE588_0000, 8),  // STR r0, [r8]
        (0xE898_00FF, 16), // LDMIA r8, {r0-r7}: two N and six S
        (0xE000_0991, 10), // MUL r0, r1, r9: five I
    ] {
        assert_eq!(clocks(&mut bare(Model::A3000), [instruction, NOP, NOP, NOP], 8), expected, "{instruction:08X}");
        assert_eq!(clocks(&mut bare(Model::A3010), [instruction, NOP, NOP, NOP], 12), expected, "{instruction:08X}");
    }
}

#[test]
fn turbo_is_at_least_its_multiple_of_the_best_speed() {
    for model in [Model::A310, Model::A3000, Model::A5000] {
        let speed = |multiple: u32, address: u32| {
            let code = [NOP, 0xE598_0000, NOP, 0xEAFF_FFFB];
            let mut machine = bare_with(Config::new(model), &code);
            enable_cache(&mut machine);
            machine.input(Input::TurboCpu(multiple));
            machine.cpu_mut().set_reg(8, 0x2_0000);
            start(&mut machine, 0x8000, &code);
            machine.cpu_mut().set_pc(address);
            let before = machine.instructions();
            run_for(&mut machine, Time::from_millis(5));
            machine.instructions() - before
        };
        // ROM is at its slowest setting.
        for address in [0x8000, ROM + 0x1000] {
            assert!(speed(2, address) * 100 >= 2 * speed(1, 0x8000) * 99, "{model:?} at {address:X}");
        }
    }
}

#[test]
fn an_arm3_takes_one_fast_cycle_for_each_hit() {
    let mut machine = bare(Model::A5000);
    assert_eq!(clocks(&mut machine, [NOP; 4], 12), 5);
    enable_cache(&mut machine);
    assert_eq!(clocks(&mut machine, [NOP; 4], 25), 4);
    assert_eq!(clocks(&mut machine, [0xE598_0000, NOP, NOP, NOP], 25), 6);
    assert!((11..=13).contains(&clocks(&mut machine, [0xE588_0000, NOP, NOP, NOP], 25)), "a write goes to the bus");
}

#[test]
fn rom_takes_the_clocks_that_memc_is_told() {
    for (setting, expected) in [(0, 12), (1, 9), (2, 6), (3, 4)] {
        let mut machine = bare(Model::A3000);
        machine.bus_write(MEMC_CONTROL | PAGES_32K | setting << 6, 0);
        let before = machine.now();
        machine.run(&mut NoHost, Limit::instructions(machine.instructions() + 1));
        assert_eq!(machine.now() - before, Time::period_of_mhz(8) * expected);
    }
}

#[test]
fn dma_takes_five_clocks_for_every_four_words() {
    let transfers = |depth: u32, control: u32| {
        let mut machine = bare(Model::A3000);
        television(&mut machine, depth);
        machine.bus_write(MEMC_CONTROL | PAGES_32K | control, 0);
        machine.run(&mut NoHost, Limit::frames(1));
        let before = machine.dma_time();
        machine.run(&mut NoHost, Limit::frames(2));
        (machine.dma_time() - before).0 / Time::period_of_mhz(8).0
    };
    // Two more fill the FIFO before the first line.
    assert_eq!(transfers(3, VIDEO_DMA), (81_920 / 16 + 2) * 5);
    assert_eq!(transfers(1, VIDEO_DMA), (20_480 / 16 + 2) * 5);
    assert_eq!(transfers(3, SOUND_DMA), 312 * 64 / 96 * 5);
    assert!(transfers(3, 1 << 8).abs_diff(56 * 16 * 2) <= 2, "refresh every 4 µs of flyback");
    assert_eq!(transfers(3, 0), 0);
}

#[test]
fn user_mode_is_kept_from_protected_pages_and_devices() {
    let (load, store) = (0xE598_0000, 0xE588_0000);
    for (instruction, address, aborts) in [
        (load, 0x100, false),
        (store, 0x100, true),
        (load, 0x10_0000, true),
        (load, 0x200_0000, true),
        (load, IOC, true),
        (load, ROM, false),
        (store, VIDC, true),
        (store, ROM, true),
    ] {
        let (mut machine, mut stops) = (bare(Model::A3000), Stops::default());
        stops.exceptions = u8::MAX;
        machine.set_stops(stops);
        machine.cpu_mut().set_psr(0);
        machine.cpu_mut().set_reg(8, address);
        start(&mut machine, 0x8000, &[instruction, SPIN]);
        let stop = machine.run(&mut NoHost, Limit::instructions(machine.instructions() + 1));
        assert_eq!(stop == Stop::Exception(Exception::DataAbort), aborts, "{instruction:08X} at {address:X}");
    }
}

#[test]
fn an_interrupt_comes_one_instruction_late() {
    let mut machine = bare(Model::A3000);
    machine.cpu_mut().set_psr(3);
    machine.cpu_mut().set_reg(8, IOC);
    machine.cpu_mut().set_reg(0, 0x80);
    // STRB r0, [r8, #&18] unmasks the forced interrupt.
    start(&mut machine, 0x8000, &[0xE5C8_0018, NOP, NOP, SPIN]);
    machine.run(&mut NoHost, Limit::instructions(machine.instructions() + 2));
    assert_eq!((machine.cpu().pc(), machine.cpu().reg(14) & psr::PC), (0x18, 0x800C));
}

#[test]
fn reset_brings_the_rom_back_to_address_0_and_keeps_memory() {
    let mut machine = bare(Model::A3000);
    machine.poke(0x8000, 42);
    machine.input(Input::Reset);
    assert_eq!(machine.peek(0), machine.peek(ROM));
    run_for(&mut machine, Time::from_millis(1));
    assert_eq!((machine.cpu().pc(), machine.peek(0x200_8000)), (ROM + 0x100, Some(42)));
}

#[test]
fn random_register_writes_leave_a_machine_that_runs_and_restores() {
    for (seed, model) in (0..).zip(Model::ALL) {
        let (mut random, mut machine) = (Rng::with_seed(seed), bare(model));
        machine.set_listening(true);
        for _ in 0..1500 {
            let word = random.u32(..);
            let extreme = random.pick(&[word, word & 0xFC00_0000, word | 0xFF_FFFF, word & 0xFC01_FFFF]);
            let address = random.pick(&[VIDC, VIDC, VIDC, IOC | word & 0x7C, 0x360_0000 | word >> 11, ROM | word >> 9]);
            machine.bus_write(address, extreme);
            machine.bus_write(0x300_0000 | random.u32(..) >> 10, random.u32(..));
            run_for(&mut machine, Time::from_micros(random.u32(..300).into()));
            let frame = machine.frame();
            assert!(frame.pixels.len() == (frame.width * frame.height) as usize && frame.pixels.len() <= 2048 * 2048);
        }
        machine.restore(&machine.save()).unwrap().restore_output(&machine.save_output()).unwrap();
    }
}

#[test]
fn random_roms_keep_time() {
    for (seed, model) in (0..).zip(Model::ALL) {
        let mut random = Rng::with_seed(seed);
        let rom: Vec<u8> = (0..1 << 16).map(|_| random.u32(..) as u8).collect();
        let mut machine = Machine::new(Config::new(model), rom.into(), [0; 240]).unwrap();
        run_for(&mut machine, Time::from_millis(100));
        assert!(machine.now() < Time::from_millis(101) && machine.instructions() > 10_000);
    }
}

#[test]
fn damaged_snapshots_are_refused_or_harmless() {
    let mut machine = bare(Model::A540);
    television(&mut machine, 3);
    run_for(&mut machine, Time::from_millis(30));
    let (saved, mut random) = (machine.save(), Rng::with_seed(1));
    assert!(matches!(machine.restore(&saved[..saved.len() - 1]), Err(SnapshotError::Damaged(_))));
    assert_eq!(machine.restore(&[&[9, 0, 0, 0], &saved[4..]].concat()).err(), Some(SnapshotError::Newer(9)));
    for _ in 0..150 {
        let mut damaged = saved.clone();
        damaged[random.u32(..(saved.len() - machine.ram().len()) as u32) as usize] ^= 1 << random.u32(..8);
        if let Ok(mut restored) = machine.restore(&damaged) {
            run_for(&mut restored, Time::from_millis(2));
        }
    }
}
