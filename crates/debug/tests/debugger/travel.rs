//! Going backwards.

use syracuse_machine::{Key, Time};

use crate::rig::{Rig, WRITE_HARD_DISC};

#[test]
fn going_forwards_again_repeats_the_past_without_the_host() {
    let mut rig = Rig::new();
    rig.script("run 30ms\nkey A down\nrun 30ms\npoke Spare 7\nset r7 9\nmouse move 9 9\nrun 30ms");
    let (end, calls, instructions) = (rig.everything(), rig.host.calls, rig.timeline.machine().instructions());
    assert!(calls > 10);
    rig.script("back 80ms\nassert [Spare] == 0 && r7 == 0");
    assert_eq!(rig.timeline.held_keys(), []);
    rig.script(&format!("run {}i", instructions - rig.timeline.machine().instructions()));
    assert_eq!((rig.everything(), rig.host.calls, rig.timeline.held_keys()), (end, calls, vec![Key::A]));
}

#[test]
fn a_change_in_the_past_starts_another_future() {
    let mut rig = Rig::new();
    rig.script("run 10ms\npoke Spare 7\nrun 10ms\nback 15ms\npoke Spare+4 1\nrun 20ms\nassert [Spare] == 0");
    rig.script("back 19ms\nassert [Spare+4] == 1\nback 2ms\nassert [Spare+4] == 0");
}

#[test]
fn reverse_visits_hits_latest_first() {
    let mut rig = Rig::new();
    rig.script("until Loop 20000\nbreak Inner if r4 % 9000 == 0");
    for pass in [18000, 9000] {
        assert!(rig.script("reverse").starts_with("Breakpoint 1 at"));
        assert_eq!([rig.value("pc"), rig.value("r4")], [rig.value("Inner"), pass]);
    }
    let before = rig.everything();
    assert!(rig.script("reverse").starts_with("No breakpoint was hit"));
    assert_eq!(rig.everything(), before);
    rig.script("continue\nassert r4 == 18000");
}

#[test]
fn reverse_stops_before_a_watched_write() {
    let mut rig = Rig::new();
    rig.script(
        "until Loop 5\nwatch Sum\nreverse\nassert pc == StoreSum && r4 == 5\nreverse\nassert pc == StoreSum && r4 == 4",
    );
}

#[test]
fn who_names_the_last_writer_and_leaves_the_machine_alone() {
    let mut rig = Rig::new();
    rig.script("until Loop 3");
    let (before, jumps) = (rig.everything(), rig.timeline.jumps());
    assert!(
        rig.script("who Count")
            .contains("Count was written at &00008004 Loop+&4, &00000002 to &00000003, 21 instructions")
    );
    assert!(rig.script("who Spare").starts_with("No instruction wrote"));
    assert_eq!((rig.everything(), rig.timeline.jumps()), (before, jumps));
    assert!(rig.script("poke Sum 1\nwho Sum").contains("It has since become &00000001"));
    rig.script("who Sum go\nassert pc == StoreSum");
}

#[test]
fn rewind_goes_back_and_forgets() {
    let mut rig = Rig::new();
    rig.script("run 50ms\npoke Spare 7\nrun 50ms");
    let (now, jumps) = (rig.timeline.machine().now(), rig.timeline.jumps());
    assert!(rig.timeline.rewind(Time::from_millis(60)));
    assert!((59_980..=60_000).contains(&(now - rig.timeline.machine().now()).as_micros()));
    assert_ne!(rig.timeline.jumps(), jumps);
    rig.script("run 60ms\nassert [Spare] == 0");
    assert!(rig.timeline.rewind(Time::from_secs(9)) && !rig.timeline.rewind(Time::from_secs(9)));
}

#[test]
fn history_keeps_its_span_within_its_budget() {
    const BUDGET: usize = 8 << 20;
    let mut rig = Rig::new();
    rig.timeline.set_history_budget(BUDGET);
    rig.script("history 3s");
    for _ in 0..8 {
        // A long step back leaves a checkpoint, whatever the host's speed.
        rig.script("run 900ms\nback 1ms");
        assert!(rig.timeline.history().1 <= BUDGET);
    }
    let span = rig.timeline.history().0;
    assert!((Time::from_secs(3)..Time::from_secs(7)).contains(&span), "{span:?}");
    rig.script("back 3s\nhistory off\nrun 1ms");
    assert!(rig.attempt("back").is_err());
}

#[test]
fn going_back_passes_a_write_to_a_hard_disc_and_a_new_line_uses_its_number_again() {
    let mut rig = Rig::new();
    let write = format!("set lr pc\nset pc {WRITE_HARD_DISC}\nstep\nstep 5");
    rig.script(&format!("run 5ms\nuntil Loop\n{write}"));
    let made = rig.host.numbers.clone();
    rig.script("back 7");
    assert!(rig.timeline.is_repeating());
    assert_eq!((rig.timeline.calls_so_far(), rig.timeline.calls_in_line()), (made.len() - 1, made.len()));
    assert!(rig.timeline.take_fork().is_none());

    rig.script(&write);
    assert_eq!(rig.host.numbers, [&made[..], &[made.len() - 1]].concat());
    assert_eq!(rig.timeline.take_fork().map(|floppies| floppies.len()), Some(1));
}

#[test]
fn history_ends_at_a_call_that_the_host_cannot_take_back() {
    let mut rig = Rig::new();
    rig.script("run 5ms\nuntil Loop");
    rig.host.earliest_call = rig.timeline.calls_so_far() + 1;
    rig.script(&format!("set lr pc\nset pc {WRITE_HARD_DISC}\nstep\nstep 5\nback 5"));
    assert!(rig.attempt("back").unwrap_err().to_string().contains("cannot go back"));
}
