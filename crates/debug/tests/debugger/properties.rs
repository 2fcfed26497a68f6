//! What must hold at any moment, on any model.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use syracuse_debug::{ioc_sections, memc_sections, vidc_sections};
use syracuse_machine::{Engine, Input, Key, Limit, Model, Stops};

use crate::rig::{CountingHost, Rig};

pub fn seeded(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(1987),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    })
}

/// A rig whose floppy is in mid-transfer, and whose sound is playing.
fn busy(model: Model) -> Rig {
    let mut rig = Rig::on(model);
    rig.timeline.set_listening(true);
    rig.script("break exception fiq hit 100\ncontinue within 2s\ndelete 1");
    assert!(rig.timeline.machine().board().activity().floppy_busy, "{model}");
    rig
}

fn sound(rig: &mut Rig) -> Vec<[i16; 2]> {
    let mut samples = Vec::new();
    rig.timeline.take_audio(&mut samples);
    samples
}

#[test]
fn save_load_and_run_equals_run() {
    for model in Model::ALL {
        let checked = seeded(2).run(&(0..40_000, 20_000..60_000), |(before, after)| {
            let (mut first, mut second) = (busy(model), Rig::new());
            first.script(&format!("key Q down\nmouse move 200 9\nrun {before}us\nsave-state @state"));
            second.write("state", first.read("state"));
            second.host.calls = first.host.calls;
            second.timeline.set_listening(true);
            second.timeline.set_engine(if before % 2 == 0 { Engine::Reference } else { Engine::Fast });
            second.script("load-state @state");
            prop_assert_eq!(first.everything(), second.everything());

            let bytes_read = first.value("r11_fiq");
            sound(&mut first);
            first.script(&format!("run {after}us"));
            second.script(&format!("run {after}us"));
            prop_assert_eq!(first.everything(), second.everything());
            let heard = sound(&mut first);
            prop_assert!(heard == sound(&mut second) && heard.iter().any(|sample| sample[0] != 0));
            prop_assert!(first.value("r11_fiq") > bytes_read && second.timeline.held_keys() == [Key::Q]);
            Ok(())
        });
        checked.unwrap_or_else(|failure| panic!("{model}: {failure}"));
    }
}

#[test]
fn step_n_then_back_n_restores_every_byte() {
    let changes = ["", "poke Spare 1", "key B down", "mouse move -70 3", "set r9 5", "set pc pc"];
    let moves = (0..30_000, prop::sample::select(changes.to_vec()), prop_oneof![1..4, 1..200_000]);
    let checked = seeded(8).run(
        &(prop::sample::select(Model::ALL.to_vec()), prop::collection::vec(moves, 4)),
        |(model, moves)| {
            let mut rig = busy(model);
            for (micros, change, count) in moves {
                rig.script(&format!("run {micros}us\n{change}"));
                let before = rig.everything();
                rig.script(&format!("step {count}"));
                let after = rig.everything();
                prop_assert_ne!(&after, &before);
                rig.script(&format!("back {count}"));
                prop_assert_eq!(rig.everything(), before);
                rig.script(&format!("step {count}"));
                prop_assert_eq!(rig.everything(), after);
            }
            Ok(())
        },
    );
    checked.unwrap();
}

#[test]
fn a_watched_run_equals_a_bare_one() {
    const STOPS: &str = "break Seldom\nbreak Inner if r4 % 999 == 0\nbreak SetBorder log {r2}\nwatch Ticks access\n\
        watch &2000100 4096 change hit 40\nbreak swi OS_Word\nbreak exception irq\nbreak vidc\nbreak raster 77";
    let looks = [
        "regs all",
        "dis",
        "stack",
        "mem &3200000 128",
        "mem &3310000 16",
        "who Ticks",
        "back 3",
        "next",
        "profile start",
        "profile stop",
    ];
    let turns = prop::collection::vec(prop::sample::select(looks.to_vec()), 30);
    let checked = seeded(8).run(&(prop::sample::select(Model::ALL.to_vec()), turns), |(model, turns)| {
        let mut rig = busy(model);
        let (mut bare, mut host) =
            (rig.timeline.machine().clone(), CountingHost { calls: rig.host.calls, ..CountingHost::default() });
        bare.set_stops(Stops::default());
        rig.script(STOPS);
        for (turn, look) in turns.into_iter().enumerate() {
            rig.script(&format!("run 9ms\n{look}"));
            let machine = rig.timeline.machine();
            _ = (memc_sections(machine), vidc_sections(machine), ioc_sections(machine), machine.frame_so_far());
            if turn % 10 == 0 {
                rig.timeline.frame_log();
                rig.script("step 50");
                let input = Input::Key { key: Key::Z, down: turn % 20 == 0 };
                bare.run(&mut host, Limit::instructions(rig.timeline.machine().instructions()));
                prop_assert!(bare.save() == rig.timeline.machine().save(), "turn {turn}");
                bare.input(input.clone());
                rig.timeline.input(input);
            }
        }
        rig.script("until Loop 3000");
        bare.run(&mut host, Limit::instructions(rig.timeline.machine().instructions()));
        prop_assert!(rig.debugger.breakpoints().iter().map(|breakpoint| breakpoint.hits).sum::<u64>() > 30);
        prop_assert!(bare.save() == rig.timeline.machine().save());
        prop_assert!(bare.frame() == rig.timeline.machine().frame());
        Ok(())
    });
    checked.unwrap();
}
