//! Every engine gives the reference's run, on random programs that modify themselves, abort, remap pages and are
//! interrupted.

use fastrand::Rng;
use syracuse_machine::{
    Chip, ChipWrite, Config, Engine, Limit, Machine, Model, NoHost, Stop, Stops, Time, Watch, lockstep, psr,
};
use syracuse_testkit::{Pick, seeds};

use crate::bare::*;

/// Runs across a page boundary, with a second page of code that can be mapped in its place.
const CODE: u32 = 0xFF00;
const WORDS: u32 = 192;
const SPARE_PAGE: u32 = 20;

/// R0 to R6, R13 and R14 are scratch, R7 holds an instruction, R8 and R9 point to data, R10 to ROM or a chip, R11 and R12 to the CAM.
fn instruction(random: &mut Rng, index: u32, condition: u32) -> u32 {
    let (rd, any) = (random.pick(&[0, 1, 2, 3, 4, 5, 6, 13, 14]) << 12, random.u32(..));
    let source = |random: &mut Rng| if random.u32(..4) == 0 { 13 + random.u32(..3) } else { random.u32(..10) };
    let (rn, rm, base) = (source(random) << 16, source(random), random.pick(&[8, 8, 9, 9, 10]) << 16);
    condition
        | match random.u32(..100) {
            0..18 => 0x0200_0000 | any & 0x01F0_0FFF | rn | rd,
            18..36 => any & 0x01F0_0FE0 | rn | rd | rm,
            36..44 => any & 0x01F0_0060 | rn | rd | source(random) << 8 | 0x10 | rm,
            44..49 => any & 0x0030_7707 | rd << 4 | 0x90,
            49..62 => 0x0400_0000 | any & 0x01F0_003F | base | rd,
            62..65 => 0x0700_0000 | any & 0x00D0_0000 | base | rd | random.pick(&[0xC20, 0xB40, 0x060, 0x020]) | rm,
            65..74 => 0x0800_0000 | any & 0x01B0_007F | base | random.pick(&[0, 0, 0, 1 << 22, 0x4000, 0x100]),
            74..76 => 0x0880_0000 | any & 0x0100_FFFF | base,
            76..78 => 0x059F_0000 | any & 0x0040_00FF | rd,
            78..84 => random.pick(&[0x0A00_0000, 0x0A00_0000, 0x0B00_0000]) | random.u32(..6),
            84 if index > 8 => 0x0AFF_FFF8,
            94 if index > 8 => 0x0AFF_FFFB + random.u32(..4),
            85 => 0x0F00_0000,
            // STR r7 over this instruction or one of the next few.
            86 => random.pick(&[0x050F_7008, 0x050F_7004, 0x058F_7000, 0x058F_7004, 0x058F_7010]),
            87 => 0x0227_7001,
            88 => random.pick(&[0x058B_0000, 0x058C_0000]),
            89 => 0x0330_F000 | rn & 0x7_0000 | random.pick(&[0, 3, 0x303, 0x3C3]),
            90 => 0x033F_F000 | random.pick(&[0x302, 0x301, 0x20F, 3]),
            91 => random.pick(&[0x028F_F004, 0x029F_F000, 0x01B0_F00F, 0x08D8_8001, 0x0598_F000]),
            92 => 0x0100_0090 | any & 1 << 22 | base | rd | rm,
            // An FPA operation, or a transfer between it and R0 to R6 or memory.
            95 => random.pick(&[
                0x0E00_0100 | any & 0x00F7_F0EF,
                0x0E00_0110 | any & 0x0017_0087 | rd,
                0x0D88_0100 | any & 0x0010_F003,
            ]),
            93 => any & 0x0FFF_FFFF,
            _ => 0x0350_0000 | any & 0x7_0003,
        }
}

fn program(random: &mut Rng) -> Vec<u32> {
    let (mut words, mut condition) = (Vec::new(), 14);
    for index in 0..WORDS {
        // As in real code, a condition is often the last one or its inverse.
        let (any, inverse) = (random.u32(..16), if condition < 14 { condition ^ 1 } else { 14 });
        condition = random.pick(&[14, 14, 14, any, any, condition, condition, condition, inverse]);
        words.push(instruction(random, index, condition << 28));
    }
    // Everything from here branches back to the start.
    words.extend((WORDS..WORDS + 8).map(|index| 0xEA00_0000 | (!index - 1) & 0xFF_FFFF));
    words
}

fn busy_machine(config: Config, random: &mut Rng) -> Machine {
    let mut machine = bare_with(config, &program(random));
    television(&mut machine, random.u32(..4));
    machine.bus_write(0x36A_0000 | 0x2_0100 >> 2, 0);
    machine.bus_write(0x368_0000 | 0x2_0000 >> 2, 0);
    machine.bus_write(0x36C_0000, 0);
    (0..8).for_each(|channel| machine.bus_write(VIDC, (0x18 + channel) << 26 | channel));
    machine.bus_write(MEMC_CONTROL | PAGES_32K | VIDEO_DMA | SOUND_DMA | random.u32(..) & 0x3C0, 0);
    for (register, value) in [(0x40, random.u32(..) as u8), (0x44, 1), (0x48, 0), (0x18, 0x28)] {
        machine.bus_write_byte(IOC + register, value);
    }
    if random.u32(..8) != 0 {
        enable_cache(&mut machine);
        // MCR p15, 0, r0, CRn, c0: some areas stop being cacheable, with their lines still held, or become disruptive.
        let (register, areas) =
            random.pick(&[(4, 0), (4, 0), (3, 0xFC00_0000), (3, 1), (5, 1 << 16), (5, 0xF000_0000)]);
        machine.cpu_mut().set_reg(0, areas);
        start(&mut machine, CODE + 0x40, &[0xEE00_0F10 | register << 16, SPIN]);
        machine.run(&mut NoHost, Limit::instructions(machine.instructions() + 1));
    }
    start(&mut machine, (SPARE_PAGE << 15) - 0x100, &program(random));
    start(&mut machine, CODE, &program(random));
    machine
}

/// Puts a program that may have wandered off back on its feet.
fn restart(machine: &mut Machine, random: &mut Rng) {
    let cpu = machine.cpu_mut();
    cpu.set_psr(random.u32(..) & (psr::FLAGS | psr::F) | random.pick(&[0, 3, 3, 2, 1]));
    for n in 0..7 {
        let word = random.u32(..);
        cpu.set_reg(n, random.pick(&[word, word >> 24, word >> 27, 0, 1 << 31, u32::MAX]));
    }
    let (rom, pages) = (ROM + 0x1000, [cam(0x1_0000, SPARE_PAGE, random.u32(..3)), cam(0x1_0000, 2, 0)]);
    let data = [0x2_0000, 0x2_0FF0, 0x2_0081, 0xF_FFF0, 0x202_0000, 0x4000, 0x3FF_FFF0];
    // The last two are the screen, and MEMC's Vend.
    let other = [rom, rom, 0x2_0400, IOC + 0x10, IOC + 0x40, VIDC, 0x200_0000 + random.u32(..0x4000), 0x364_0400];
    let pointers = [0xE280_0001, 0x2_0100, random.pick(&data), random.pick(&other), pages[0], pages[1]];
    pointers.into_iter().zip(7..).for_each(|(value, n)| cpu.set_reg(n, value));
    let start = random.pick(&[CODE, CODE, CODE, CODE + 0x200_0000, rom]);
    cpu.set_pc(start + 4 * random.u32(..WORDS));
    machine.poke(0x2_0100, CODE + 4 * random.u32(..WORDS));
    machine.poke(0x2_0104, random.u32(..) & !psr::PC | CODE);
    // B CODE, for the prefetch abort handler.
    machine.poke(0x8000, 0xEA00_0000 | ((CODE - 0x8008) / 4));
    machine.bus_write_byte(IOC + 0x38, random.pick(&[0, 0, 0, 0x80]));
}

fn configuration(seed: u64) -> Config {
    let mut config =
        Config::new([Model::A3000, Model::A540, Model::A310, Model::A5000, Model::A3010][seed as usize % 5]);
    config.fpa = config.model == Model::A5000;
    config.turbo_cpu = if seed % 7 == 6 { 3 } else { 1 };
    config
}

/// The same restarts and the same cuts, whatever the engine.
fn random_run(seed: u64, engine: Engine, rounds: u32) -> Machine {
    let mut random = Rng::with_seed(seed);
    let mut machine = busy_machine(configuration(seed), &mut random);
    machine.set_engine(engine);
    machine.set_listening(true);
    for _ in 0..rounds {
        restart(&mut machine, &mut random);
        run_for(&mut machine, Time::from_micros(random.u32(..1500).into()));
    }
    machine
}

#[test]
fn random_programs_run_alike() {
    for seed in seeds(70) {
        let state = |engine, rounds| {
            let mut machine = random_run(seed, engine, rounds);
            let mut sound = Vec::new();
            machine.take_audio(&mut sound);
            (machine.cpu().clone(), machine.now(), machine.save(), machine.frame().clone(), sound)
        };
        let expected = state(Engine::Reference, 80);
        for engine in [Engine::Fast, Engine::Portable] {
            if state(engine, 80) != expected {
                let round =
                    (1..=80).find(|rounds| state(engine, *rounds) != state(Engine::Reference, *rounds)).unwrap();
                let [wrong, right] = [engine, Engine::Reference].map(|engine| state(engine, round));
                panic!(
                    "seed {seed}, round {round}: {engine:?} has\n{:X?}, not\n{:X?}",
                    (wrong.0, wrong.1),
                    (right.0, right.1)
                );
            }
        }
    }
}

#[test]
fn random_programs_pass_lockstep() {
    for seed in 100..110 {
        let mut machine = random_run(seed, Engine::Fast, 3);
        let limit = Limit::frames(machine.frames() + 3);
        assert_eq!(lockstep(&mut machine, &mut NoHost, limit), Ok(Stop::Limit), "seed {seed}");
    }
}

#[test]
fn a_run_in_pieces_and_through_snapshots_is_the_same_run() {
    for seed in 200..210 {
        let mut whole = random_run(seed, Engine::Fast, 2);
        let (mut pieces, mut random, end) = (whole.clone(), Rng::with_seed(seed), whole.now() + Time::from_millis(25));
        whole.run(&mut NoHost, Limit::time(end));
        pieces.set_drawing(false);
        pieces.set_listening(false);
        while pieces.now() < end {
            let instructions = pieces.instructions() + u64::from(random.u32(..400));
            let time = end.min(pieces.now() + Time(random.u32(..1_000_000).into()));
            pieces.run(&mut NoHost, Limit { time, instructions, ..Limit::NONE });
            assert!(pieces.instructions() <= instructions);
            if random.u32(..200) == 0 {
                pieces = pieces.restore(&pieces.save()).unwrap();
                pieces.set_engine(random.pick(&[Engine::Reference, Engine::Fast]));
            }
        }
        assert!(pieces.save() == whole.save(), "seed {seed}");
    }
}

#[test]
fn stops_are_the_same_and_change_nothing() {
    for seed in 300..310 {
        let stops_met = |engine: Engine, stopping: bool| {
            let mut machine = random_run(seed, engine, 20);
            let mut stops = Stops::default();
            if stopping {
                stops.breakpoints = vec![CODE + 0x40, CODE + 0x180, ROM + 0x1020];
                stops.watches = vec![Watch { start: 0x2_0108, length: 8, read: true, write: true }];
                stops.exceptions = 0b100_0100;
                stops.chip_writes = true;
                stops.raster_line = Some(100);
            }
            machine.set_stops(stops);
            let limit = Limit::time(machine.now() + Time::from_millis(21));
            let mut met = Vec::new();
            while machine.now() < limit.time {
                met.push((machine.run(&mut NoHost, limit), machine.instructions()));
            }
            (met, machine.save())
        };
        let (expected, state) = stops_met(Engine::Reference, true);
        assert!(expected.len() > 1);
        assert!(stops_met(Engine::Fast, true) == (expected, state.clone()), "seed {seed}");
        assert!(stops_met(Engine::Fast, false).1 == state, "seed {seed}");
    }
}

#[test]
fn a_hot_loop_sees_its_own_changes_only_past_the_prefetch() {
    for engine in [Engine::Reference, Engine::Portable, Engine::Fast] {
        let mut machine = bare(Model::A3000);
        machine.set_engine(engine);
        let add = |n: u32, amount: u32| 0xE280_0000 | n << 16 | n << 12 | amount;
        // Each pass turns two ADD #1 into ADD #2 just ahead of itself, and puts them back afterwards.
        #[rustfmt::skip]
        let code = [
            0xE58F_4000, 0xE1A0_0000, add(0, 1), // STR r4, [pc]: two ahead, already fetched
            0xE58F_5004, 0xE1A0_0000, 0xE1A0_0000, add(1, 1), // STR r5, [pc, #4]: three ahead
            0xE50F_601C, 0xE50F_7010, 0xE252_2001, 0x1AFF_FFF4, SPIN,
        ];
        for (n, value) in [(2, 1000), (4, add(0, 2)), (5, add(1, 2)), (6, add(0, 1)), (7, add(1, 1))] {
            machine.cpu_mut().set_reg(n, value);
        }
        start(&mut machine, 0x8000, &code);
        run_for(&mut machine, Time::from_millis(10));
        assert_eq!([0, 1, 2].map(|n| machine.cpu().reg(n)), [1000, 2000, 0], "{engine:?}");
    }
}

#[test]
fn stores_that_race_the_beam_show_alike() {
    // After a pause of R3 laps, stores a count every R4 bytes through the screen, which is mapped at 0.
    #[rustfmt::skip]
    let code = [
        0xE1A0_2003, 0xE252_2001, 0x1AFF_FFFD, // MOV r2, r3; SUBS r2, r2, #1; BNE
        0xE280_0001, 0xE881_0061, 0xE091_1004, // ADD r0, r0, #1; STMIA r1, {r0, r5, r6}; ADDS r1, r1, r4
        0xE351_0905, 0x2241_1905, 0xEAFF_FFF6, // CMP r1, #&14000; SUBHS r1, r1, #&14000; B
    ];
    for (pause, stride) in [(1, 12), (40, 316), (900, 5124), (5000, 30_004)] {
        let mut machine = bare(Model::A3000);
        television(&mut machine, 3);
        machine.bus_write(0x360_0000 | 0x2_0000 >> 2, 0);
        machine.bus_write(cam(0x10_0000, 0, 0), 0);
        for (page, logical) in [(4, 0), (5, 0x8000), (6, 0x1_0000), (1, 0x2_0000), (2, 0x2_8000)] {
            machine.bus_write(cam(logical, page, 0), 0);
        }
        machine.cpu_mut().set_reg(3, pause);
        machine.cpu_mut().set_reg(4, stride);
        start(&mut machine, 0x4_0000, &code);
        for engine in [Engine::Fast, Engine::Portable] {
            let mut machine = machine.clone();
            machine.set_engine(engine);
            assert_eq!(lockstep(&mut machine, &mut NoHost, Limit::frames(12)), Ok(Stop::Limit), "{pause} {engine:?}");
            assert!(machine.frame().pixels.windows(2).any(|pair| pair[0] != pair[1]), "{pause}");
        }
    }
}

#[test]
fn a_loop_that_waits_sees_the_change_at_the_same_tick() {
    // Each waits for the word at R1 to change, counts that in R3 and waits again.
    #[rustfmt::skip]
    let code = [
        0xE591_2000, 0xE591_0000, 0xE130_0002, // LDR r2, [r1]; LDR r0, [r1]; TEQ r0, r2
        0x0AFF_FFFC, 0xE283_3001, 0xEAFF_FFF9, // BEQ; ADD r3, r3, #1; B
    ];
    // The timer's handler counts in the first; the second is IOC's control register, with FLYBK.
    for (model, watched) in [Model::A3000, Model::A5000].into_iter().flat_map(|m| [(m, 0x2_0000), (m, IOC)]) {
        for engine in [Engine::Fast, Engine::Portable] {
            let mut machine = bare(model);
            television(&mut machine, 2);
            enable_cache(&mut machine);
            // ADD r6, r6, #1; STR r6, [r5]; STRB r7, [r4, #&14]; SUBS pc, lr, #4
            start(&mut machine, 0x9000, &[0xE286_6001, 0xE585_6000, 0xE5C4_7014, 0xE25E_F004]);
            machine.poke(32 + 6 * 4, 0x9000);
            for (register, value) in [(0x40, 0x35), (0x44, 0x17), (0x48, 0), (0x18, 0x20)] {
                machine.bus_write_byte(IOC + register, value);
            }
            for (n, value) in [(1, watched), (3, 0), (4, IOC), (5, 0x2_0000), (7, 0x20)] {
                machine.cpu_mut().set_reg(n, value);
            }
            start(&mut machine, 0x8000, &code);
            machine.cpu_mut().set_psr(3);
            machine.set_engine(engine);
            assert_eq!(lockstep(&mut machine, &mut NoHost, Limit::frames(5)), Ok(Stop::Limit), "{model:?} {engine:?}");
            assert!(machine.cpu().reg(3) >= 6, "{model:?} {watched:X}");
        }
    }
}

#[test]
fn a_display_that_overruns_its_line_costs_the_same_in_every_engine() {
    for depth in 0..4 {
        let mut machine = bare(Model::A3000);
        television(&mut machine, depth);
        machine.bus_write(VIDC, 0x90FF_C000);
        machine.bus_write(VIDC, 0xE000_0030 | depth << 2);
        start(&mut machine, 0x4_0000, &[0xE282_2001, 0xEAFF_FFFD]);
        machine.set_engine(Engine::Fast);
        assert_eq!(lockstep(&mut machine, &mut NoHost, Limit::frames(4)), Ok(Stop::Limit), "depth {depth}");
    }
}

#[test]
fn the_log_has_the_same_raster_positions_in_every_engine() {
    let [expected, found] = [Engine::Reference, Engine::Fast].map(|engine| {
        let mut machine = bare(Model::A3000);
        machine.set_engine(engine);
        machine.set_logging(true);
        // MOV r2, #1024; SUBS r2, r2, #1; BNE; SWI 0; B
        start(&mut machine, 0x8000, &[0xE3A0_2B01, 0xE252_2001, 0x1AFF_FFFD, 0xEF00_0000, 0xEAFF_FFFA]);
        machine.run(&mut NoHost, Limit::frames(2));
        machine.take_log()
    });
    assert!(expected.len() > 20);
    assert_eq!(found, expected);
}

#[test]
fn every_stop_of_one_instruction_is_reported() {
    let (mut machine, mut stops) = (bare(Model::A3000), Stops::default());
    stops.chip_writes = true;
    machine.set_stops(stops);
    [VIDC, 0x111, 0x400_0222].into_iter().zip(0..).for_each(|(value, n)| machine.cpu_mut().set_reg(n, value));
    // STMIA r0, {r1, r2}
    start(&mut machine, 0x8000, &[0xE880_0006, SPIN]);
    let write = |register, value| Stop::ChipWrite(ChipWrite { chip: Chip::Vidc, register, value });
    assert_eq!(machine.run(&mut NoHost, Limit::frames(1)), write(0, 0x111));
    assert_eq!(machine.further_stops(), [write(4, 0x222)]);
}
