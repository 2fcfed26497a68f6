//! Every kind of stop.

use syracuse_machine::{Chip, Exception, Logged};

use crate::rig::Rig;

/// Sets a stop, runs, and returns the last line printed.
#[track_caller]
fn stop_at(rig: &mut Rig, command: &str) -> String {
    rig.script(&format!("delete all\n{command}"));
    rig.script("run 60ms").lines().last().unwrap_or_default().to_owned()
}

#[test]
fn a_breakpoint_stops_a_run_and_lets_the_next_go_on() {
    let mut rig = Rig::new();
    assert_eq!(stop_at(&mut rig, "break Outer"), "Breakpoint 1 at &0000801C Outer");
    assert_eq!(rig.debugger.take_hit().as_deref(), Some("Breakpoint 1 at &0000801C Outer"));
    rig.script("assert r4 == 1\nrun 1s\nassert pc == Outer && r4 == 2");
    assert_eq!(rig.script("disable 1\nrun 1ms"), "");
    assert_eq!(rig.script("enable 1\ncontinue\nbreakpoints").lines().last(), Some("  1 on       3 hits  break Outer"));
    assert_eq!(rig.script("delete 1\nrun 1ms"), "");
}

#[test]
fn conditions_and_hit_counts_choose_the_pass() {
    let mut rig = Rig::new();
    stop_at(&mut rig, "break Inner if r4 == 1000 && [Count] > 5");
    assert_eq!(rig.value("r4"), 1000);
    stop_at(&mut rig, "break Inner hit 3 if r4 % 10 == 0");
    assert_eq!(rig.value("r4"), 1030);
    assert!(stop_at(&mut rig, "break Inner if [&20000]").contains("its condition failed: nothing is mapped"));
}

#[test]
fn a_log_point_prints_and_carries_on() {
    let mut rig = Rig::new();
    rig.script("break Inner if r4 < 3 log pass {r4} of {[Count]+1}.");
    assert_eq!(rig.script("run 1ms"), "pass &00000001 of &00000002.\npass &00000002 of &00000003.");
    assert!(rig.value("r4") > 10);
}

#[test]
fn watchpoints_tell_reads_writes_and_changes_apart() {
    let mut rig = Rig::new();
    let sum = rig.value("Sum");
    assert_eq!(
        stop_at(&mut rig, "watch Sum"),
        format!("Watchpoint 1: &{sum:08X} Sum written at &0000802C StoreSum, &00000000 to &9E3779B1")
    );
    assert!(stop_at(&mut rig, "watch Sum+3 1 read").ends_with("read at &00008024 CallInner+&4, &9E3779B1"));
    assert!(stop_at(&mut rig, "watch Sum access").contains("written"));
    assert!(stop_at(&mut rig, "watch Constant").ends_with("&02000000 to &02000000"));
    assert_eq!(stop_at(&mut rig, "watch Constant change"), "");
    rig.script("until Loop\npoke Constant 5");
    assert!(rig.script("run 1ms").ends_with("&00000005 to &02000000"));
}

#[test]
fn a_change_anywhere_in_a_block_store_is_seen() {
    let mut rig = Rig::new();
    rig.script("until Loop 2\nasm Spare STMIA r0,{r3,r4}\nasm Spare+4 B Loop\nset r0 Spare+16\nset r3 0\nset pc Spare");
    assert!(stop_at(&mut rig, "watch Spare+16 8 change").starts_with("Watchpoint 1"));
}

#[test]
fn swis_and_exceptions_stop_at_their_vectors() {
    let mut rig = Rig::new();
    assert_eq!(stop_at(&mut rig, "break swi XOS_Byte"), "Breakpoint 1: SWI OS_Byte from &0000800C AfterOuter");
    assert_eq!(stop_at(&mut rig, "break swi OS_Word"), "");
    assert!(stop_at(&mut rig, "break exception irq").contains("irq exception"));
    assert_eq!(rig.value("pc"), 0x18);
    assert_eq!(stop_at(&mut rig, "break exception"), "");
    rig.script("asm StoreSum LDR r1,[sp,sp,LSL #4]");
    assert!(rig.script("run 1ms").contains("data exception"));
}

#[test]
fn chip_registers_and_raster_lines_stop() {
    let mut rig = Rig::new();
    assert!(stop_at(&mut rig, "break vidc border").contains("VIDC Border set to"));
    assert_eq!(rig.value("pc"), rig.value("SetBorder+4"));
    assert_eq!(stop_at(&mut rig, "break vidc HCR"), "");
    assert!(stop_at(&mut rig, "break ioc IrqClear").contains("IOC IrqClear"));
    rig.script("delete all\nstep frame\nbreak raster 200\nbreak raster 50");
    for line in [50, 200, 50] {
        assert!(rig.script("run 1s").contains(&format!("raster line {line}")));
        assert_eq!(rig.timeline.machine().beam().1, line);
    }
}

#[test]
fn the_timeline_places_the_last_frames_events() {
    let mut rig = Rig::new();
    rig.script("run 3f");
    let timeline = rig.timeline.frame_log();
    let is_border = |what| matches!(what, Logged::Write(write) if (write.chip, write.register) == (Chip::Vidc, 0x40));
    let borders: Vec<_> =
        timeline.iter().filter(|entry| is_border(entry.what)).map(|entry| (entry.line, entry.pc)).collect();
    assert_eq!(borders, [(295, rig.value("SetBorder"))]);
    assert!(timeline.iter().filter(|entry| entry.what == Logged::Exception(Exception::Irq)).count() >= 3);
}
