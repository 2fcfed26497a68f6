//! Slices that span raster lines and accesses to devices, on loops that stay hot for whole frames.

use ciborium::Value;
use fastrand::Rng;
use syracuse_machine::{Config, Engine, Limit, Machine, Model, NoHost, Stop, Stops, Time, Watch, lockstep};
use syracuse_testkit::Pick;

use crate::bare::*;

const CODE: u32 = 0x4_0000;
const SCREEN: u32 = 0x2_0000;
/// The page after this is not the next in physical memory.
const SEAM: u32 = 0x5_8000;

/// A branch at index `from` to index `to`.
fn branch(from: usize, to: usize) -> u32 {
    0xEA00_0000 | (to as u32).wrapping_sub(from as u32 + 2) & 0xFF_FFFF
}

/// R0 to R4 are scratch, R5 and R7 are words for VIDC, and R8 to R12 point to IOC, VIDC, the screen, the seam and MEMC.
fn phrase(random: &mut Rng) -> Vec<u32> {
    let (a, b, condition) = (random.u32(..4), random.u32(..4), random.u32(..14) << 28);
    let sometimes = random.pick(&[0xE << 28, condition]);
    // ADD r10, r10, #n; BIC r10, r10, #&10000
    let along_screen = [0xE28A_AF00 | random.u32(..256), 0xE3CA_A801];
    match random.u32(..16) {
        // MOV r4, #n; SUBS r4, r4, #1; BNE
        0..3 => vec![0xE3A0_4001 | random.u32(..256), 0xE254_4001, 0x1AFF_FFFD],
        // STR, STRB or STMIA to the screen.
        3..6 => [&along_screen[..], &[random.pick(&[0xE58A_0000, 0xE5CA_1001, 0xE88A_00FF])]].concat(),
        // MOV r4, Ra, LSR #2; STR r4, [r9], which is a palette entry.
        6 => vec![0xE1A0_4120 | a, sometimes | 0x0589_4000],
        // STR r5, STR r7 or STMIA {r5, r7} to VIDC.
        7 => vec![sometimes | random.pick(&[0x0589_5000, 0x0589_7000, 0x0889_00A0])],
        // STRB Ra to a mask, a timer or the keyboard.
        8 | 9 => vec![sometimes | 0x05C8_0000 | a << 12 | random.pick(&[0x18, 0x18, 0x38, 0x14, 0x48, 0x4C, 0x40, 4])],
        // LDRB r4 from IOC; ADD Ra, Ra, r4
        10 => vec![sometimes | 0x05D8_4000 | random.pick(&[0, 4, 0x10, 0x20, 0x40]), 0xE080_0004 | a << 16 | a << 12],
        // STMIA r11, {r0-r3}; LDMIB r11, {r1-r3}
        11 => vec![0xE88B_000F, 0xE99B_000E],
        // CMP or CMN Ra, Rb; the other, if a condition holds; ADDCS r6, r6, #1
        12 => {
            let [first, second] = random.pick(&[[0x0150_0000, 0x0170_0000], [0x0170_0000, 0x0150_0000]]);
            vec![0xE << 28 | first | a << 16 | b, condition | second | b << 16 | a, 0x2286_6001]
        }
        // TEQP pc, #3 or #&0C000003; SWI 0; STR r0, [r12]
        13 => vec![random.pick(&[0xE33F_F003, 0xE33F_F3C3, 0xEF00_0000, sometimes | 0x058C_0000])],
        // ADDS Ra, Ra, Rb, ROR #7
        _ => vec![0xE090_03E0 | a << 16 | a << 12 | b],
    }
}

fn busy_machine(seed: u64) -> Machine {
    let random = &mut Rng::with_seed(seed);
    let mut config = Config::new([Model::A3000, Model::A5000, Model::A310, Model::A540][seed as usize % 4]);
    config.turbo_cpu = random.pick(&[1, 1, 1, 1, 2]);
    let mut machine = bare_with(config, &[]);
    television(&mut machine, random.pick(&[2, 3]));
    for (register, address) in
        [(0, SCREEN), (1, SCREEN), (2, SCREEN + 0xFFF0), (4, SCREEN), (5, SCREEN + 0x100), (6, 0)]
    {
        machine.bus_write(0x360_0000 | register << 17 | address >> 2, 0);
    }
    machine.bus_write(MEMC_CONTROL | PAGES_32K | VIDEO_DMA | SOUND_DMA | random.u32(..) & 0x3C0, 0);
    machine.bus_write(cam(0x10_0000, SEAM >> 15, 0), 0);
    machine.bus_write(cam(SEAM, 20, 0), 0);
    for (register, value) in [(0x40, random.u32(..) as u8), (0x44, random.pick(&[1, 9])), (0x48, 0), (0x18, 0x28)] {
        machine.bus_write_byte(IOC + register, value);
    }
    if random.u32(..4) != 0 {
        enable_cache(&mut machine);
    }
    // Notes in R6 where the interrupt came, clears it and puts the mask back.
    start(&mut machine, 0x9000, &[0xE08E_60E6, 0xE3A0_D028, 0xE5C8_D014, 0xE5C8_D018, 0xE25E_F004]);
    machine.poke(32 + 6 * 4, 0x9000);
    // ADD r0, r0, r6; ADD r1, r1, r0, ROR #7
    let mut code = vec![0xE080_0006, 0xE081_13E0];
    (0..2 + random.u32(..12)).for_each(|_| code.extend(phrase(random)));
    code.push(branch(code.len(), 0));
    start(&mut machine, CODE, &code);
    // The border's colour, a stereo position, the sound's rate, and the ends of the display and of the line.
    let (register, values) = random.pick(&[
        (0x40, [0x123, 0x456]),
        (0x60, [1, 7]),
        (0xC0, [0x108, 0x120]),
        (0x90, [200 << 14, 180 << 14]),
        (0x80, [255 << 14, 240 << 14]),
    ]);
    let (cpu, vend) = (machine.cpu_mut(), 0x364_0000 | (SCREEN + 0x7FF0) >> 2);
    cpu.set_psr(3);
    (0..5).for_each(|n| cpu.set_reg(n, random.u32(..)));
    let fixed = [register << 24 | values[0], 1, register << 24 | values[1], IOC, VIDC, SCREEN, SEAM - 8, vend];
    fixed.into_iter().zip(5..).for_each(|(value, n)| cpu.set_reg(n, value));
    machine
}

fn seeds() -> std::ops::Range<u64> {
    syracuse_testkit::seeds(24)
}

#[test]
fn loops_that_drive_the_chips_run_alike() {
    for seed in seeds() {
        for engine in [Engine::Fast, Engine::Portable] {
            let mut machine = busy_machine(seed);
            machine.set_engine(engine);
            assert_eq!(lockstep(&mut machine, &mut NoHost, Limit::frames(3)), Ok(Stop::Limit), "{seed} {engine:?}");
        }
    }
}

#[test]
fn stops_set_on_hot_code_and_reverting_change_nothing() {
    for seed in seeds() {
        let [expected, found] = [Engine::Reference, Engine::Fast].map(|engine| {
            let (mut machine, mut random, mut met) = (busy_machine(seed), Rng::with_seed(seed), Vec::new());
            machine.set_engine(engine);
            machine.run(&mut NoHost, Limit::frames(1));
            let checkpoint = machine.checkpoint(None);
            run_for(&mut machine, Time::from_millis(3));
            machine.revert(&checkpoint);
            while machine.frames() < 2 {
                let mut stops = Stops::default();
                match random.u32(..5) {
                    0 => stops.breakpoints = vec![CODE + 4 * random.u32(..16)],
                    1 => stops.watches = vec![Watch { start: IOC, length: 0x80, read: true, write: true }],
                    2 => stops.chip_writes = true,
                    _ => stops.raster_line = Some(machine.vidc().beam().line + random.u32(..20)),
                }
                machine.set_stops(stops);
                let stop = machine.run(&mut NoHost, Limit::time(machine.now() + Time::from_millis(1)));
                met.push((stop, machine.now(), machine.instructions()));
            }
            (met, machine.save(), machine.frame().clone())
        });
        assert!(found == expected, "seed {seed}");
    }
}

#[test]
fn an_exception_just_after_a_device_is_logged_at_the_same_time() {
    let [expected, portable, fast] = [Engine::Reference, Engine::Portable, Engine::Fast].map(|engine| {
        let mut machine = bare(Model::A3000);
        television(&mut machine, 3);
        machine.set_engine(engine);
        machine.set_logging(true);
        machine.cpu_mut().set_reg(8, IOC);
        // LDRB r0, [r8]; SWI 0
        start(&mut machine, CODE, &[0xE5D8_0000, 0xEF00_0000, branch(2, 0)]);
        machine.run(&mut NoHost, Limit::frames(2));
        machine.take_log()
    });
    assert!(expected.len() > 1000);
    assert!(portable == expected && fast == expected);
}

#[test]
fn a_watch_sees_a_literal_that_hot_code_loads() {
    let mut machine = bare(Model::A3000);
    machine.set_engine(Engine::Fast);
    // LDR r0, [pc, #8]; ADD r1, r1, r0
    start(&mut machine, CODE, &[0xE59F_0008, 0xE081_1000, branch(2, 0), 0, 1]);
    run_for(&mut machine, Time::from_millis(1));
    let (mut stops, mut reference) = (Stops::default(), machine.clone());
    stops.watches = vec![Watch { start: CODE + 16, length: 4, read: true, write: false }];
    reference.set_engine(Engine::Reference);
    let [expected, found] = [reference, machine].map(|mut machine| {
        machine.set_stops(stops.clone());
        [(); 50].map(|()| (machine.run(&mut NoHost, Limit::frames(1)), machine.now()))
    });
    assert_eq!(found, expected);
}

#[test]
fn stores_across_a_line_and_past_a_moving_end_of_buffer_show_alike() {
    // Twice over, with another Vend each time: STR r0, [Rn]; MOV r4, r5; ADD r0, r0, #1; STMIA r10, {r0-r3};
    // SUBS r4, r4, #1; BNE
    let half = |n: u32| [0xE580_0000 | n << 16, 0xE1A0_4005, 0xE280_0001, 0xE88A_000F, 0xE254_4001, 0x1AFF_FFFB];
    let vend = |offset: u32| 0x364_0000 | (SCREEN + offset) >> 2;
    for (laps, offset) in [(300, 0), (700, 0), (500, 320 * 40 - 8), (500, 320 * 77 - 8)] {
        let mut machine = bare(Model::A3000);
        television(&mut machine, 3);
        [0x360_0000, 0x362_0000].into_iter().for_each(|register| machine.bus_write(register | SCREEN >> 2, 0));
        for (n, value) in [(5, laps), (10, SCREEN + offset), (11, vend(0x1_FFF0)), (12, vend(0x7FF0))] {
            machine.cpu_mut().set_reg(n, value);
        }
        start(&mut machine, CODE, &[&half(11)[..], &half(12), &[branch(12, 0)]].concat());
        machine.set_engine(Engine::Fast);
        assert_eq!(lockstep(&mut machine, &mut NoHost, Limit::frames(10)), Ok(Stop::Limit), "{laps} {offset}");
    }
}

#[test]
fn a_new_line_length_holds_from_the_next_line() {
    let mut machine = bare(Model::A3000);
    television(&mut machine, 3);
    start(&mut machine, CODE, &[SPIN]);
    run_for(&mut machine, Time::from_millis(5));
    let period = machine.vidc().beam().period();
    machine.bus_write(VIDC, 0x80 << 24 | 511 << 14);
    run_for(&mut machine, period);
    assert_eq!(machine.vidc().beam().period(), period * 2);
}

#[test]
fn reverting_brings_back_lines_that_are_no_longer_cacheable() {
    let [expected, found] = [Engine::Reference, Engine::Fast].map(|engine| {
        let mut machine = bare(Model::A5000);
        enable_cache(&mut machine);
        machine.set_engine(engine);
        // MCR p15, 0, r2, c3, c0, so that nothing is cacheable; then a loop of ADD r0, r0, #1.
        start(&mut machine, CODE, &[0xEE03_2F10, 0xE280_0001, branch(2, 1)]);
        machine.run(&mut NoHost, Limit::instructions(machine.instructions() + 1));
        let checkpoint = machine.checkpoint(None);
        // MCR p15, 0, r2, c1, c0, which flushes.
        start(&mut machine, CODE - 8, &[0xEE01_2F10, branch(1, 3)]);
        run_for(&mut machine, Time::from_millis(1));
        machine.revert(&checkpoint);
        run_for(&mut machine, Time::from_millis(1));
        machine.save()
    });
    assert!(found == expected);
}

fn field<'a>(value: &'a mut Value, path: &str) -> &'a mut Value {
    path.split('.').fold(value, |value, name| {
        &mut value.as_map_mut().unwrap().iter_mut().find(|(key, _)| key.as_text() == Some(name)).unwrap().1
    })
}

#[test]
fn a_snapshot_whose_line_lasts_most_of_a_second_runs_alike() {
    let mut machine = bare(Model::A5000);
    enable_cache(&mut machine);
    machine.cpu_mut().set_reg(1, SCREEN);
    // STR r0, [r1]; MUL r2, r3, r1
    start(&mut machine, CODE, &[0xE581_0000, 0xE002_0193, branch(2, 0)]);
    // Both timers have then run out, and set no deadline.
    run_for(&mut machine, Time::from_millis(40));
    let (saved, late) = (machine.save(), machine.now() + Time::from_millis(700));
    let mut ram = &saved[4..];
    let mut state: Value = ciborium::from_reader(&mut ram).unwrap();
    for path in ["chips.vidc.beam.end", "chips.sound_due"] {
        *field(&mut state, path) = late.0.into();
    }
    let mut damaged = saved[..4].to_vec();
    ciborium::into_writer(&state, &mut damaged).unwrap();
    damaged.extend(ram);
    let [expected, found] = [Engine::Reference, Engine::Fast].map(|engine| {
        let mut machine = machine.restore(&damaged).unwrap();
        machine.set_engine(engine);
        machine.run(&mut NoHost, Limit::time(late));
        machine.save()
    });
    assert!(found == expected);
}
