use syracuse_machine::Engine;

use super::refusal;
use crate::rig::Rig;

#[test]
fn a_frozen_value_holds_under_every_engine_and_costs_no_history() {
    let mut runs = Vec::new();
    for engine in [Engine::Reference, Engine::Portable, Engine::Fast] {
        let mut rig = Rig::new();
        rig.timeline.set_engine(engine);
        rig.script("run 2f\nfreeze Count 77\nfreeze Sum+1 -2 byte\nrun 1ms");
        let (_, bytes_before) = rig.timeline.history();
        rig.script(
            "define sum [Sum]\nrun 20ms\nuntil CallOuter\nassert [Count] == 77 && byte(Sum+1) == 254 && [Sum] != sum",
        );
        // The host has given a few answers, while the program has made thousands of stores.
        assert!(rig.timeline.history().1 - bytes_before < 1000);
        runs.push(rig.everything());
    }
    assert!(runs.iter().all(|run| *run == runs[0]));
}

#[test]
fn the_past_states_and_recordings_have_it_just_when_it_was_frozen() {
    let mut rig = Rig::new();
    rig.script("record-input @recording\nrun 1000i\nfreeze Count\ndefine held [Count]\nrun 1000i\nsave-state @state\nunfreeze Count\nrun 1000i");
    rig.script("assert [Count] > held\nrecord-input stop");
    let end = rig.everything();
    assert!(rig.script("back 1500\nassert [Count] == held\nfreeze").contains(" Count  word  &"));
    assert_eq!(rig.script("back 1000\nfreeze"), "Nothing is frozen");
    rig.script("run 2500i");
    assert_eq!(rig.everything(), end);
    rig.script("load-state @state\nrun 1f\nassert [Count] == held\nload-state @recording\nreplay");
    assert_eq!(rig.everything(), end);
}

#[test]
fn what_cannot_be_frozen_or_poked_is_refused() {
    let mut rig = Rig::new();
    rig.script("freeze Count 1\nfreeze Count 2\nassert [Count] == 2");
    for (line, part) in [
        ("poke Count 5", "is frozen"),
        ("freeze Count+2 0 byte", "overlaps"),
        ("freeze Sum 256 byte", "does not fit"),
        ("freeze &3800000", "not RAM"),
        ("freeze &1000000 1", "nothing is mapped"),
        ("freeze &8FFE", "two pages"),
        ("unfreeze Sum", "not frozen"),
    ] {
        assert!(refusal(&mut rig, line).contains(part), "{line}");
    }
    assert_eq!(rig.script("reset\nfreeze"), "Nothing is frozen");
}
