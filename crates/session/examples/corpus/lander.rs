//! Lander's pictures, physics and speed. The expected figures were measured on Arculator 2.2 with RISC OS 3.10.

use std::fmt::Debug;
use std::path::Path;

use sha2::{Digest, Sha256};
use syracuse_machine::Model;
use syracuse_testkit::lander::{
    CURRENT_SCORE, ENTRY, FRAMES, LOSE_LIFE_FROM_PARTICLE_LOOP, MAIN_LOOP, MAIN_LOOP_COUNT, PARTICLE_COUNT,
    PARTICLE_DATA, PARTICLE_END, PLAY_AREA_BYTES, PLAY_AREAS, PLAYING_GAME, REMAINING_LIVES, ROCKS_FROM,
    SCORE_WITH_ROCKS, SWITCH_SCREEN_BANK,
};

use super::driver::{Corpus, Driver, System};
use super::{Check, Result};

const SHIP: [i32; 3] = [0x400_0000, 0x2EC_0000, 0x400_0000];
const TILE: i32 = 0x100_0000;

const BUILDS: [(&str, &str); 3] = [
    ("rebuilt", "lander/rebuilt/!Lander"),
    ("original", "lander/original/!Lander"),
    ("arthur", "lander/arthur/GameCode,8000-A614"),
];

/// Milliseconds to draw a frame with no rocks, and seconds from arrival 10 to 200 with them.
const TIMINGS: [(Model, f64, f64); 5] = [
    (Model::A310, 64.5, 23.46),
    (Model::A3000, 62.9, 23.20),
    (Model::A3020, 39.4, 15.40),
    (Model::A5000, 19.6, 8.15),
    (Model::A540, 19.0, 8.02),
];
/// The README's claim.
const PERCENT_FROM_ARCULATOR: f64 = 1.5;
/// The claim in `docs/accuracy.md`.
const PERCENT_BETWEEN_SYSTEMS: f64 = 0.8;

fn expect<T: PartialEq + Debug>(what: &str, found: T, expected: T) -> Result<()> {
    if found == expected { Ok(()) } else { Err(format!("{what} is {found:x?}, not {expected:x?}").into()) }
}

struct Lander {
    driver: Driver,
    arrivals: u32,
}

impl Lander {
    fn start(corpus: &Corpus, file: &Path, model: Model, system: System) -> Result<Self> {
        let mut driver = corpus.open(file, model, system)?;
        driver.run(&format!("until {ENTRY}"))?;
        Ok(Self { driver, arrivals: 0 })
    }

    fn arrive(&mut self, arrival: u32) -> Result<()> {
        let count = arrival - std::mem::replace(&mut self.arrivals, arrival);
        self.driver.run(&format!("until {SWITCH_SCREEN_BANK} {count}"))
    }

    fn let_rocks_fall(&mut self) -> Result<()> {
        self.driver.run(&format!("poke {CURRENT_SCORE} {SCORE_WITH_ROCKS}"))
    }

    fn hash(&self) -> String {
        let (mut hasher, mut area) = (Sha256::new(), vec![0; PLAY_AREA_BYTES]);
        for address in PLAY_AREAS {
            self.driver.machine().peek_bytes(address, &mut area);
            hasher.update(&area);
        }
        format!("{:x}", hasher.finalize())[..16].to_owned()
    }

    /// Makes a particle the only one.
    fn plant(&mut self, particle: [u32; 8]) -> Result<()> {
        let words = particle.iter().chain(&[0; 8]).map(|word| format!(" &{word:X}")).collect::<String>();
        self.driver.run(&format!("poke {PARTICLE_DATA}{words}"))?;
        self.driver.run(&format!("poke {PARTICLE_END} {} 1", PARTICLE_DATA + 32))
    }

    fn check_frames(&mut self) -> Result<()> {
        for (arrival, hash, particles) in FRAMES {
            self.arrive(arrival)?;
            expect(&format!("the hash at arrival {arrival}"), self.hash().as_str(), hash)?;
            expect(&format!("particleCount at arrival {arrival}"), self.driver.word(PARTICLE_COUNT)?, particles)?;
            if arrival == ROCKS_FROM {
                self.let_rocks_fall()?;
            }
        }
        Ok(())
    }
}

/// Checks that a file starts Lander, and that it draws the right frames.
pub(super) fn frames(corpus: &Corpus, file: &Path, model: Model, system: System) -> Result<String> {
    let mut lander = Lander::start(corpus, file, model, system)?;
    let entered = lander.driver.now().as_secs_f64();
    lander.check_frames().map(|()| format!("entered after {entered:.2} s"))
}

fn play(corpus: &Corpus, file: &Path, system: System) -> Result<String> {
    let mut lander = Lander::start(corpus, file, Model::A3000, system)?;
    let entered = lander.driver.now().as_secs_f64();
    lander.check_frames()?;
    lander.driver.run(&format!("until {LOSE_LIFE_FROM_PARTICLE_LOOP}"))?;
    // The game never clears the count, and the original's decrypter leaves &1F000 there.
    expect("mainLoopCount when a rock hits", lander.driver.word(MAIN_LOOP_COUNT)? & 0xFFF, 315)?;
    Ok(format!("entered after {entered:.2} s"))
}

fn physics(corpus: &Corpus, file: &Path, system: System) -> Result<String> {
    let mut lander = Lander::start(corpus, file, Model::A3000, system)?;
    lander.arrive(10)?;
    let on_the_pad = lander.driver.machine().clone();
    let start_again = |lander: &mut Lander| {
        lander.driver.0.timeline_mut().replace_machine(on_the_pad.clone());
        lander.arrivals = 10;
    };

    lander.plant([0x400_0000, 0, 0x400_0000, 0x1_0000, 0x2_0000, 0xFFFD_0000, 5, 0x10_00FF])?;
    lander.arrive(13)?;
    let particle = (0..8).map(|word| lander.driver.word(PARTICLE_DATA + word * 4)).collect::<Result<Vec<_>>>()?;
    expect(
        "the particle",
        &particle[..],
        &[0x403_0000, 0xF_0000, 0x3F7_0000, 0x1_0000, 0xB_0000, 0xFFFD_0000, 2, 0x10_00FF],
    )?;
    lander.arrive(15)?;
    expect("particleCount once its life is over", lander.driver.word(PARTICLE_COUNT)?, 0)?;

    let near = TILE - 1;
    let hits = [[near, -near, near], [-near, -near, -near]];
    let misses = [[TILE, 0, 0], [-TILE, 0, 0], [0, -TILE, 0], [0, 0, TILE], [0, 0, -TILE]];
    for offset in hits.into_iter().chain(misses) {
        start_again(&mut lander);
        let [x, y, z] = std::array::from_fn(|axis| (SHIP[axis] + offset[axis]) as u32);
        lander.plant([x, y, z, 0, 0, 0, 100, 0x2_0000])?;
        lander.arrive(11)?;
        let is_hit = hits.contains(&offset);
        expect(&format!("a hit by a rock at {offset:x?}"), lander.driver.word(PLAYING_GAME)? == 0, is_hit)?;
        lander.arrive(51)?;
        expect(
            &format!("lives after a rock at {offset:x?}"),
            lander.driver.word(REMAINING_LIVES)?,
            3 - u32::from(is_hit),
        )?;
    }
    Ok("one particle and seven rocks".into())
}

fn measure(corpus: &Corpus, model: Model, system: System) -> Result<[f64; 2]> {
    let mut lander = Lander::start(corpus, &corpus.file(BUILDS[0].1), model, system)?;
    lander.arrive(10)?;
    let on_the_pad = lander.driver.machine().clone();
    lander.let_rocks_fall()?;
    lander.arrive(200)?;
    let with_rocks = lander.driver.now() - on_the_pad.now();

    lander.driver.0.timeline_mut().replace_machine(on_the_pad);
    lander.driver.run(&format!("until {MAIN_LOOP}"))?;
    let start = lander.driver.now();
    lander.driver.run(&format!("until {SWITCH_SCREEN_BANK}"))?;
    Ok([(lander.driver.now() - start).as_secs_f64() * 1000.0, with_rocks.as_secs_f64()])
}

/// Says how far the two timings are from those of `source`, and fails if either is out by more than `percent`.
fn compare(found: [f64; 2], source: &str, expected: [f64; 2], percent: f64) -> Result<String> {
    let [busy_off, run_off] = [0, 1].map(|n| (found[n] / expected[n] - 1.0) * 100.0);
    let offsets = format!("{busy_off:+.2}% and {run_off:+.2}% from {source}");
    if busy_off.abs() <= percent && run_off.abs() <= percent {
        Ok(offsets)
    } else {
        Err(format!("{found:.2?} are {offsets}: over {percent}%").into())
    }
}

/// Both systems are held to Arculator's figures, and the built-in one also to our own on Acorn's ROM.
fn timing(corpus: &Corpus, model: Model, arculator: [f64; 2], system: System) -> Result<String> {
    let found = measure(corpus, model, system)?;
    let mut offsets = vec![compare(found, "Arculator", arculator, PERCENT_FROM_ARCULATOR)?];
    if system == System::Builtin {
        let on_risc_os = measure(corpus, model, System::RiscOs)?;
        offsets.push(compare(found, "RISC OS", on_risc_os, PERCENT_BETWEEN_SYSTEMS)?);
    }
    let [busy, run] = found;
    Ok(format!("busy {busy:.1} ms, with rocks {run:.2} s: {}", offsets.join(", ")))
}

pub(super) fn checks() -> Vec<Check> {
    let mut checks = Vec::new();
    for system in System::BOTH {
        let os = system.name();
        for (build, file) in BUILDS {
            checks.push(Check::new(format!("lander/frames/{build}/{os}"), move |corpus| {
                play(corpus, &corpus.file(file), system)
            }));
            checks.push(Check::new(format!("lander/physics/{build}/{os}"), move |corpus| {
                physics(corpus, &corpus.file(file), system)
            }));
        }
        for model in [Model::A310, Model::A3020, Model::A5000] {
            let check = move |corpus: &Corpus| frames(corpus, &corpus.file(BUILDS[0].1), model, system);
            checks.push(Check::new(format!("lander/frames/{}/{os}", model.name()), check));
        }
        for (model, busy, run) in TIMINGS {
            let check = move |corpus: &Corpus| timing(corpus, model, [busy, run], system);
            checks.push(Check::new(format!("lander/timing/{}/{os}", model.name()), check));
        }
    }
    checks
}
