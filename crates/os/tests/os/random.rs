//! No call, however wrong, and no saved state, however damaged, may panic or hang the emulator.

use syracuse_machine::{Config, Limit, Machine, Model, NoHost, Time};

use crate::rig::{ABSOLUTE, Disc, OBEY, Rig, assemble};

const DATA: u32 = 0x9000;
const OVERFLOW: u32 = 1 << 28;
const WORDS: [&str; 24] = [
    "$",
    "^",
    "*",
    "#",
    ".",
    " ",
    "Script",
    "Program",
    "<",
    ">",
    "|",
    "\"",
    "%",
    "{ > ",
    " }",
    "Set",
    "Run ",
    "If ",
    " Then ",
    "-1",
    "&FFFFFFFF",
    "ADFS::0",
    "Alias$",
    "\u{A3}",
];
/// The first of each run of SWIs that is provided, and how many.
const SWIS: [(u32, u32); 17] = [
    (0, 0x70),
    (0, 0x70),
    (0, 0x70),
    (6, 2),
    (0xC0, 0x30),
    (0x100, 0x20),
    (0x40140, 4),
    (0x40180, 13),
    (0x401C0, 8),
    (0x400DD, 0x16),
    (0x40740, 0x28),
    (0x42700, 2),
    (0x240, 2),
    (0x40280, 14),
    (0x40380, 1),
    (0x42940, 10),
    (0x42940, 10),
];

struct Random(fastrand::Rng);

impl Random {
    fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    fn below(&mut self, limit: u32) -> u32 {
        self.0.u32(..limit)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *self.0.choice(choices).unwrap()
    }

    /// Mostly the kinds of value that get past a call's first checks.
    fn register(&mut self) -> u32 {
        match self.below(8) {
            0 | 1 => self.below(24),
            2 => self.below(600),
            3..=5 => DATA + self.below(16) * 64,
            6 => self.pick(&[u32::MAX, u32::MAX - 3, 1 << 31, i32::MAX as u32, 0x3FF_FFFC, 0x180_0000, 0x1FF_FFFC]),
            _ => self.below(u32::MAX),
        }
    }

    fn block(&mut self) -> Vec<u8> {
        if self.below(2) == 0 {
            return (0..16).flat_map(|_| self.register().to_le_bytes()).collect();
        }
        let text: String = (0..self.below(7)).map(|_| self.pick(&WORDS)).collect();
        text.chars().map(|c| c as u8).chain([0]).collect()
    }
}

/// `SYRACUSE_SEEDS` asks for a longer run.
fn seeds() -> std::ops::Range<u64> {
    syracuse_testkit::seeds(40)
}

/// Goes back to &8000 in user mode, whatever was going on.
fn restart(rig: &mut Rig) {
    let cpu = rig.machine.cpu_mut();
    cpu.set_psr(3);
    cpu.set_reg(13, 0x1C0_2000);
    cpu.set_psr(0);
    cpu.set_pc(0x8000);
}

#[test]
fn random_swis_with_random_registers() {
    let mut config = Config::new(Model::A3000);
    config.ram = 1 << 20;
    let program = assemble("done: B done", 0x8000).bytes;
    let disc = Disc::default().with("Program", ABSOLUTE, program).with("Script", OBEY, "Echo %*0\nScript");
    let mut rig = Rig::with_config(config, disc, "Program");
    rig.run_to(0x8000, 1);
    let fresh = rig.machine.clone();
    let mut returned = 0;
    for seed in seeds() {
        let mut random = Random::new(seed);
        rig.machine = fresh.clone();
        for _ in 0..100 {
            for address in (DATA..).step_by(64).take(16) {
                rig.machine.poke_bytes(address, &random.block());
            }
            let (first, count) = random.pick(&SWIS);
            let swi = first + random.below(count) + if random.below(16) == 0 { 0 } else { 0x20000 };
            rig.machine.poke(0x8000, 0xEF00_0000 | swi);
            rig.machine.poke(0x8004, 0xEAFF_FFFE);
            restart(&mut rig);
            (0..10).for_each(|n| rig.machine.cpu_mut().set_reg(n, random.register()));
            rig.run_millis(2);
            returned += u32::from(rig.machine.cpu().pc() == 0x8004);
            rig.notices();
        }
    }
    assert!(returned > 1000, "only {returned} calls came back, so little was tried");
}

#[test]
fn random_command_lines() {
    let help = Rig::output_of(Disc::default(), "Help");
    let commands: Vec<&str> =
        help.lines().skip(1).flat_map(str::split_whitespace).filter(|word| *word != "\x0F").collect();
    assert!(commands.len() > 50);
    let program = assemble("MOV r0, #&9000 / SWI XOS_CLI\ndone: B done", 0x8000).bytes;
    let mut config = Config::new(Model::A3000);
    config.ram = 1 << 20;
    let mut succeeded = 0;
    for seed in seeds() {
        let disc = Disc::default().with("Program", ABSOLUTE, &program).with("Script", OBEY, "Echo %*0");
        let (mut rig, mut random) = (Rig::with_config(config.clone(), disc, "Program"), Random::new(seed));
        rig.run_to(0x8000, 1);
        for _ in 0..45 {
            let mut line = String::from(random.pick(&commands));
            for _ in 0..random.below(6) {
                line += random.pick(&[" ", " ", ""]);
                line += &if random.below(3) == 0 { random.register().to_string() } else { random.pick(&WORDS).into() };
            }
            rig.machine.poke_bytes(DATA, &line.chars().map(|c| c as u8).chain([0]).collect::<Vec<_>>());
            rig.machine.poke_bytes(0x8000, &program);
            restart(&mut rig);
            rig.run_millis(10);
            let cpu = rig.machine.cpu();
            succeeded += u32::from(cpu.pc() == 0x8008 && cpu.psr() & OVERFLOW == 0);
            rig.notices();
        }
    }
    assert!(succeeded > 100, "only {succeeded} commands succeeded, so little was tried");
}

/// A machine in the middle of nested calls: an Obey file, printing through a claimed vector, with a note playing.
fn busy_machine() -> Rig {
    let program = assemble(
        r#"MOV r0, #3 / ADR r1, pass / SWI OS_Claim
           again: ADR r0, line / SWI OS_CLI / B again
           pass: MOV pc, lr
           line: DCB "Script", 0"#,
        0x8000,
    );
    let again = program.symbol("again").unwrap();
    let disc =
        Disc::default().with("Program", ABSOLUTE, program.bytes).with("Script", OBEY, "Echo |G<Sys$Time>\nModules");
    let mut config = Config::new(Model::A3000);
    config.ram = 1 << 20;
    let mut rig = Rig::with_config(config, disc, "Program");
    rig.run_millis(200);
    // The program is still going round its loop.
    rig.run_to(again, 2);
    rig.run_millis(1);
    rig
}

#[test]
fn a_restored_state_carries_on_as_the_original_does() {
    let (mut rig, mut random) = (busy_machine(), Random::new(1));
    for _ in 0..10 {
        let moment = rig.machine.now() + Time::from_micros(random.below(20_000).into());
        rig.machine.run(&mut rig.disc, Limit::time(moment));
        let mut restored = rig.machine.restore(&rig.machine.save()).unwrap();
        rig.run_millis(30);
        restored.run(&mut rig.disc, Limit::time(rig.machine.now()));
        assert!(restored.save() == rig.machine.save());
    }
}

#[test]
fn damaged_states_are_refused_or_run() {
    let rig = busy_machine();
    let saved = rig.machine.save();
    let find = |key: &[u8]| saved.windows(key.len()).position(|window| window == key).unwrap();
    let system = find(b"dboot")..find(b"gpodules");
    let mut accepted = 0;
    for seed in seeds() {
        let (mut random, mut damaged) = (Random::new(seed), saved.clone());
        // Only numbers are changed, and for others of the same size, so that most of these states still parse.
        for _ in 0..400 {
            let at = system.start + random.below(system.len() as u32) as usize;
            match saved[at] {
                0..=0x17 if saved[at - 1].is_ascii_lowercase() => damaged[at] = random.below(0x18) as u8,
                head @ 0x18..=0x1A if saved[at - 1].is_ascii_lowercase() => {
                    damaged[at + 1..][..1 << (head - 0x18)].fill(random.pick(&[0, 0xFF]));
                }
                _ => {}
            }
        }
        if let Ok(mut machine) = Machine::restore(&rig.machine, &damaged) {
            machine.run(&mut NoHost, Limit::time(machine.now() + Time::from_millis(50)));
            accepted += 1;
        }
    }
    assert!(accepted > 0);
}
