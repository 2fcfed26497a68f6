//! The bundled demo, played.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use syracuse_asm::{Assembler, Program};
use syracuse_machine::{Config, Input, Key, Model, Time};

use crate::either_system::System;
use crate::rig::Rig;

static DEMO: LazyLock<Program> = LazyLock::new(|| {
    Assembler::new().assemble_file(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/demo/demo.s")).unwrap()
});

fn symbol(name: &str) -> u32 {
    DEMO.symbol(name).unwrap_or_else(|| panic!("the demo has no `{name}`"))
}

fn start(system: System, model: Model) -> Rig {
    system.start(Config::new(model), &DEMO, "MainLoop")
}

fn frames(rig: &mut Rig, count: u32) {
    rig.run_to(symbol("MainLoop"), count);
}

fn read(rig: &Rig, name: &str) -> i32 {
    rig.word(symbol(name)) as i32
}

fn hold(rig: &mut Rig, key: Key, down: bool) {
    rig.machine.input(Input::Key { key, down });
}

/// A game whose ship is at rest, with its shield gone and no rocks on the way.
fn playing() -> Rig {
    let mut rig = start(System::BuiltIn, Model::A3000);
    rig.machine.set_drawing(false);
    for down in [true, false] {
        hold(&mut rig, Key::MENU, down);
        frames(&mut rig, 2);
    }
    assert_eq!(read(&rig, "gameState"), symbol("State_Playing") as i32);
    rig.poke(symbol("rockTimer"), &[10_000]);
    frames(&mut rig, symbol("ShieldFrames"));
    rig
}

#[test]
fn the_build_holds_this_source() {
    assert!(syracuse_demo::PROGRAM == DEMO.bytes);
    assert_eq!(syracuse_demo::SYMBOLS, DEMO.symbol_file());
}

#[test]
fn attract_mode_runs_at_25_frames_a_second_with_sound_until_a_rock_hits() {
    let mut rig = start(System::BuiltIn, Model::A3000);
    rig.machine.set_listening(true);
    frames(&mut rig, 1);
    let (began, mut most_particles) = (rig.machine.now(), 0);
    for _ in 0..250 {
        frames(&mut rig, 1);
        most_particles = most_particles.max(read(&rig, "particleCount"));
    }
    assert!((Time::from_millis(9_950)..Time::from_millis(10_200)).contains(&(rig.machine.now() - began)));
    assert!(most_particles > 200);
    let mut samples = Vec::new();
    rig.machine.take_audio(&mut samples);
    assert!(samples.len() >= 9 * 48_000, "only {} samples", samples.len());
    assert!(samples.chunks_exact(48_000).all(|second| second.iter().any(|[left, _]| *left > 1000)));
    rig.run_to(symbol("RockHitsShip"), 1);
    assert_eq!(read(&rig, "frameCount"), 328);
}

#[test]
fn a_bank_never_shows_parts_of_two_captions() {
    let mut rig = start(System::BuiltIn, Model::A3000);
    rig.machine.set_drawing(false);
    let columns = symbol("Columns") as usize;
    let captions = rig.bytes(symbol("messages"), columns * 4);
    let mut seen = Vec::new();
    frames(&mut rig, 2);
    for _ in 0..150 {
        frames(&mut rig, 1);
        for shown in rig.bytes(symbol("statusText"), columns * 3).chunks(columns).skip(1) {
            let caption = captions.chunks(columns).position(|caption| caption == shown);
            seen.push(caption.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(shown))));
        }
    }
    assert_ne!(seen.first(), seen.last());
}

#[test]
fn the_mouse_flies_the_ship() {
    let mut rig = playing();
    let before = ["shipX", "shipY", "shipZ"].map(|name| read(&rig, name));
    hold(&mut rig, Key::SELECT, true);
    rig.machine.input(Input::MouseMove { dx: 60, dy: -60 });
    frames(&mut rig, 40);
    let tile = symbol("Tile") as i32;
    assert!(read(&rig, "shipX") > before[0] + tile / 2 && read(&rig, "shipZ") < before[2] - tile / 2);
    assert!(read(&rig, "shipY") > before[1] + tile);
}

#[test]
fn a_rock_costs_a_life_only_within_reach_on_every_axis() {
    let resting = playing();
    let reach = symbol("RockReach") as i32;
    let near = reach * 7 / 8;
    for (offset, lives) in
        [([near, near, -near], 2), ([reach, near, 0], 3), ([0, reach * 9 / 8, 0], 3), ([0, near, -reach], 3)]
    {
        let mut rig = Rig { machine: resting.machine.clone(), disc: Default::default() };
        let [x, y, z] =
            [0, 1, 2].map(|axis| rig.word(symbol("ship") + axis * 4).wrapping_add_signed(offset[axis as usize]));
        let table = symbol("particles");
        rig.poke(table, &[x, y, z, 0, 0, 0, 50, symbol("Flag_Live") | symbol("Flag_Rock")]);
        rig.poke(table + 32, &[0; 8]);
        rig.poke(symbol("particleCount"), &[1, table + 32]);
        frames(&mut rig, 2);
        assert_eq!(read(&rig, "lives"), lives, "{offset:?}");
    }
}

#[test]
fn wild_flying_ends_in_game_over_and_escape_leaves() {
    let mut rig = playing();
    rig.poke(symbol("rockTimer"), &[0]);
    let mut random = fastrand::Rng::with_seed(1987);
    let game_ended = (0..300).any(|_| {
        rig.machine.input(Input::MouseMove { dx: random.i32(-128..128), dy: random.i32(-128..128) });
        hold(&mut rig, Key::SELECT, random.bool());
        hold(&mut rig, Key::ADJUST, random.bool());
        frames(&mut rig, 12);
        read(&rig, "gameState") == symbol("State_Over") as i32
    });
    assert!(game_ended);
    hold(&mut rig, Key::ESCAPE, true);
    rig.run_to(symbol("CloseSound"), 1);
    hold(&mut rig, Key::ESCAPE, false);
    rig.run_to(symbol("CloseScreen"), 1);
    rig.run_millis(200);
    assert!(rig.notices().is_empty());
}

fn picture(system: System, model: Model) -> Vec<u32> {
    let mut rig = start(system, model);
    frames(&mut rig, 120);
    // The bank that was last drawn is on the screen for the whole of the next field.
    rig.run_millis(25);
    let pixels = rig.machine.frame().pixels.clone();
    let colours: HashSet<_> = pixels.iter().collect();
    assert!(colours.len() > 16, "a picture of {} colours is not the landscape", colours.len());
    pixels
}

#[test]
fn every_machine_draws_the_same_frames() {
    assert!(picture(System::BuiltIn, Model::A3000) == picture(System::BuiltIn, Model::A3020));
}

#[test]
#[ignore = "needs the corpus"]
fn risc_os_draws_the_same_frames() {
    assert!(picture(System::BuiltIn, Model::A3000) == picture(System::Acorn, Model::A3000));
}
