use syracuse_debug::{Figures, memory_cycle};
use syracuse_machine::Time;

use super::refusal;
use crate::rig::Rig;

fn figures(rig: &Rig) -> Vec<Figures> {
    rig.debugger.instruments().stopwatches().iter().map(|stopwatch| *stopwatch.figures()).collect()
}

const TWO: &str = "stopwatch outer Outer AfterOuter\nstopwatch period Loop";

#[test]
fn laps_are_those_that_stopping_at_each_label_finds() {
    let mut by_hand = Rig::new();
    let mut laps = Vec::new();
    for _ in 0..1000 {
        by_hand.script("until Outer");
        let (start, frame) = (by_hand.timeline.machine().now(), by_hand.timeline.machine().frames());
        by_hand.script("until AfterOuter");
        laps.push((by_hand.timeline.machine().now() - start, start, frame));
    }
    let mut rig = Rig::new();
    let began = rig.timeline.machine().now();
    rig.script(&format!("{TWO}\nuntil AfterOuter 1000"));
    assert_eq!(rig.everything(), by_hand.everything());

    let cycles = |time: Time| (time.0 / memory_cycle(rig.timeline.machine()).0) as u32;
    let worst = *laps.iter().rev().max_by_key(|lap| lap.0).unwrap();
    let least = laps.iter().min().unwrap().0;
    let mean = Time(laps.iter().map(|lap| lap.0.0).sum::<u64>() / 1000);
    let found = ["laps", "least", "mean", "worst", "worst_frame"].map(|figure| rig.value(&format!("outer.{figure}")));
    assert_eq!(found, [1000, cycles(least), cycles(mean), cycles(worst.0), worst.2 as u32]);
    assert!(least < worst.0);
    let row = rig.script("stopwatch outer");
    assert!(row.contains(&format!("{} ({:.3} ms, 0.", found[3], worst.0.as_secs_f64() * 1000.0)), "{row}");

    rig.script("until Loop");
    assert_eq!((figures(&rig)[1].laps, figures(&rig)[1].total), (1000, rig.timeline.machine().now() - began));
    rig.script("stopwatch go outer\nassert pc == Outer");
    assert_eq!(rig.timeline.machine().now(), worst.1);
}

#[test]
fn going_back_counts_nothing_twice() {
    let mut straight = Rig::new();
    straight.script(&format!("{TWO}\nrun 20000i"));
    for detour in [
        "back 5003\nrun 5003i",
        "back 1\nstep",
        "back 20000\nrun 20000i",
        "back 777\npoke Spare 1\nrun 777i",
        "who Sum",
    ] {
        let mut rig = Rig::new();
        rig.script(&format!("{TWO}\nrun 20000i\n{detour}"));
        assert_eq!(figures(&rig), figures(&straight), "{detour}");
    }
}

#[test]
fn a_stopwatch_with_no_laps_meets_no_budget() {
    let mut rig = Rig::new();
    rig.script("stopwatch never Start Loop\nrun 1f\nassert never.laps == 0");
    assert!(refusal(&mut rig, "assert never.worst < 1000").contains("no laps"));
    assert!(refusal(&mut rig, "break Loop if never.laps").contains("'define'"));
    assert!(refusal(&mut rig, "stopwatch reset other").contains("no stopwatch 'other'"));
    assert!(
        rig.script("stopwatch seldom Loop Seldom\nuntil Seldom 2\nstopwatch")
            .contains("passed Loop again before Seldom in 2 laps")
    );
}

#[test]
fn it_starts_afresh_with_another_machine_or_where_its_label_has_moved() {
    let mut rig = Rig::new();
    rig.write("first", "Mark = &8000\n");
    rig.write("second", "Mark = &8008\n");
    rig.script("symbols @first\nstopwatch lap Mark AfterOuter\nrun 1f\nsave-state @state\nrun 1f\nload-state @state\nassert lap.laps == 0");
    rig.script("run 1f\ndefine long lap.least\nsymbols @second\nuntil Loop\nuntil Loop 5\nassert lap.laps <= 6 && lap.least < long");
}
