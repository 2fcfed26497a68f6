//! In the window, the guest's time of day is the host's.

use std::time::{Duration, SystemTime};

use super::*;

/// Runs for `seconds` of the machine's time, in which the host's clock stands at `now`.
fn attend(session: &mut Session, seconds: u64, now: SystemTime) {
    session.debugger_mut().resume();
    for _ in 0..seconds * 100 {
        session.follow_host_clock(now);
        session.run(session.machine().now() + Time::from_millis(10)).unwrap();
    }
}

/// How many seconds ahead of `now` the guest dates a new file.
fn lead(bench: &Bench, session: &mut Session, now: SystemTime) -> i64 {
    session.timeline_mut().type_text("Create HostFS::Host.$.Made\n").unwrap();
    attend(session, 4, now);
    let file = bench.path("Host/Made,ffd");
    let made = fs::metadata(&file).unwrap().modified().unwrap();
    fs::remove_file(file).unwrap();
    made.duration_since(now).map_or_else(|behind| -(behind.duration().as_secs() as i64), |ahead| ahead.as_secs() as i64)
}

fn sharing(bench: &Bench) -> Options {
    fs::create_dir_all(bench.path("Host")).unwrap();
    let mut options = resuming(bench, &[]);
    options.start = Start::Nothing;
    options.hostfs = vec![bench.path("Host")];
    options
}

fn keeps_time(bench: &Bench, mut session: Session) {
    const DAY: Duration = Duration::from_secs(86_400);
    let now = SystemTime::now();
    attend(&mut session, 8, now);
    assert!(lead(bench, &mut session, now).abs() <= 1, "after turbo");
    assert!(lead(bench, &mut session, now + DAY / 7).abs() <= 1, "after a pause");
    let options = session.options().clone();
    close(session);
    let mut session = Session::open(options).unwrap();
    assert!(lead(bench, &mut session, now + DAY * 900).abs() <= 1, "after a resume");
}

#[test]
fn the_built_in_system_keeps_the_hosts_time() {
    let bench = Bench::new();
    keeps_time(&bench, at_prompt(sharing(&bench)));
}

#[test]
#[ignore = "needs the corpus"]
fn risc_os_keeps_the_hosts_time() {
    let bench = Bench::new();
    keeps_time(&bench, acorn::booted(sharing(&bench)));
}

#[test]
#[ignore = "needs the corpus"]
fn a_clock_that_the_guest_has_set_keeps_its_distance() {
    let (bench, now) = (Bench::new(), SystemTime::now());
    let mut session = acorn::booted(sharing(&bench));
    attend(&mut session, 1, now);
    session.timeline_mut().type_text("Set Sys$Year 1993\n").unwrap();
    attend(&mut session, 3, now);
    let (first, later) = (lead(&bench, &mut session, now), lead(&bench, &mut session, now + Duration::from_secs(600)));
    assert!(first < -30 * 365 * 86_400 && (first - later).abs() <= 2, "{first} {later}");
}

#[test]
#[ignore = "needs the corpus"]
fn memory_that_is_no_longer_the_systems_clock_is_left_alone() {
    let takes_over = "
        MOV r4, #150
wait    MOV r0, #19
        SWI OS_Byte
        SUBS r4, r4, #1
        BNE wait
        SWI OS_EnterOS
        MOV r0, #&3200000
        MOV r1, #0
        STRB r1, [r0, #&18]
        STRB r1, [r0, #&28]
        MOV r0, #&100
        MOV r1, #&55
fill    STRB r1, [r0], #1
        CMP r0, #&4000
        BLO fill
        TEQP pc, #3
end     B end";
    let (bench, now) = (Bench::new(), SystemTime::now());
    let program = bench.file("Demo,ff8", syracuse_asm::assemble(takes_over, 0x8000).unwrap().bytes);
    let mut session = Session::open(acorn::on_acorn(resuming(&bench, &[&program]))).unwrap();
    attend(&mut session, 22, now);
    let mut memory = [0; 0x3F00];
    assert!(session.machine().peek_bytes(0x100, &mut memory) && memory == [0x55; 0x3F00]);
}

#[test]
fn a_recording_of_it_plays_back_exactly_at_another_time() {
    let (bench, now) = (Bench::new(), SystemTime::now());
    let mut session = at_prompt(sharing(&bench));
    session.record_input(&bench.path("run.systate")).unwrap();
    lead(&bench, &mut session, now + Duration::from_secs(5000));
    let (end, state) = (session.machine().now(), session.machine().save());
    close(session);

    let mut session = Session::open(sharing(&bench)).unwrap();
    session.load_state(&bench.path("run.systate")).unwrap();
    session.debugger_mut().resume();
    while session.machine().now() < end {
        session.follow_host_clock(now);
        session.run((session.machine().now() + Time::from_millis(7)).min(end)).unwrap();
    }
    assert!(session.machine().save() == state);
}

#[test]
fn the_future_that_was_stepped_back_from_is_not_wiped_out() {
    let (bench, now) = (Bench::new(), SystemTime::now());
    let mut session = at_prompt(sharing(&bench));
    attend(&mut session, 4, now);
    let furthest = session.timeline().furthest();
    run(&mut session, "back 3s");
    attend(&mut session, 1, now + Duration::from_secs(60));
    assert_eq!(session.timeline().furthest(), furthest);
}
