use syracuse_machine::Time;

use super::refusal;
use crate::rig::Rig;

#[test]
fn cycles_agree_with_the_profiler_and_the_clock() {
    let mut rig = Rig::new();
    rig.script("run 3f\ndefine start cycles\ndefine then microseconds\ndefine first frame\nprofile start\nrun 2f\nprofile stop");
    let cycles = u64::from(rig.value("cycles-start"));
    assert!(cycles.abs_diff(rig.debugger.profiler().total().time.0 / Time::period_of_mhz(8).0) <= 1);
    assert!(u64::from(rig.value("microseconds-then")).abs_diff(cycles / 8) <= 1);
    assert_eq!([rig.value("frame-first"), rig.value("frame_cycles")], [2, 312 * 512]);
    rig.script("break raster 100\ncontinue\nassert beam_line == 100 && beam_pixel < 100");
    assert_eq!(u64::from(rig.value("instructions")), rig.timeline.machine().instructions());
}

#[test]
fn a_programs_symbol_hides_a_reading_but_brackets_reach_it() {
    let mut rig = Rig::new();
    rig.write("more", "Frame = &9000\ncycles = &9004\n");
    rig.script("run 3f\nsymbols @more\nassert frame == &9000 && cycles == &9004");
    assert_eq!(u64::from(rig.value("frame()")), rig.timeline.machine().frames());
    assert!(rig.value("cycles()") > 300_000);
}

#[test]
fn spellings_that_read_two_ways_get_a_message_with_both() {
    let mut rig = Rig::new();
    rig.write("more", "C0 = 5\n");
    rig.script("set r7 &20FF\nsymbols @more");
    for (text, one, other) in [
        ("r7&&1000", "&0x1000", "&&(1000)"),
        ("r7 &&10", "&0x10", "&&(10)"),
        ("r0==r0&&r7&&80", "&0x80", "&&(80)"),
        ("r7&&10|r1", "&0x10", "&&(10|r1)"),
        ("r7&&0100", "&0x0100", "&&(0100)"),
        ("r7&&C0", "&0xC0", "&&(C0)"),
        ("r7&10", "&0x10", "&(10)"),
        ("r7 &8000", "&0x8000", "&(8000)"),
    ] {
        rig.script(&format!("print {text}"));
        let message = rig.debugger.take_warnings().concat();
        assert!(message.contains(one) && message.contains(other), "{text}: {message}");
    }
    assert_eq!(rig.value("r7&&1000"), 1);
    for (text, one, other) in [
        ("008000", "&8000", "8000 for decimal"),
        ("[0010]", "&10", "10 for decimal"),
        ("r7&FF", "0xFF", "AND"),
        ("r7&0100", "0x0100", "AND"),
    ] {
        let message = refusal(&mut rig, &format!("print {text}"));
        assert!(message.contains(one) && message.contains(other), "{text}: {message}");
    }
    for (text, value) in [
        ("r7&0x1000", 0),
        ("r7&&(1000)", 1),
        ("r7 && 1000", 1),
        ("r7 & &2000", 0x2000),
        ("r7&&F0", 0xF0),
        ("r7>1&&5<r7", 1),
        ("r7&&2", 1),
        ("r7&&0", 0),
        ("r7&&C0==5", 1),
        ("r7&15", 15),
        ("r7&255", 255),
        ("r7&12", 12),
        ("r7 & 10", 10),
        ("r7&(10)", 10),
        ("r7&1==1", 1),
        ("(r7&4)==4", 1),
        ("007", 7),
        ("&008000", 0x8000),
    ] {
        assert_eq!(rig.value(text), value, "{text}");
    }
}

#[test]
fn variables_keep_their_sign_and_conditions_follow_them() {
    let mut rig = Rig::new();
    let listed = rig.script("define low = -2\ndefine start 7\nassert low < 0 && start == 7 && Start != 7\ndefine");
    assert_eq!(listed, "low    &FFFFFFFE  -2\nstart  &00000007   7");
    rig.script("break CallOuter if r4 == start\ndefine start start+2\ncontinue within 1s\nassert r4 == 9");
    for name in ["Loop", "r3", "cycles", "2nd", "a.b"] {
        assert!(refusal(&mut rig, &format!("define {name} 1")).contains(&format!("'{name}'")));
    }
    rig.write("more", "start = 3\n");
    rig.script("symbols @more");
    assert!(refusal(&mut rig, "print start").contains("both"));
}

#[test]
fn a_crc_of_memory_is_the_usual_one() {
    let mut rig = Rig::new();
    rig.script("poke Spare &34333231 &38373635 &39");
    assert_eq!([rig.value("crc(Spare, 9)"), rig.value("half(Spare+3)")], [0xCBF4_3926, 0x3534]);
    assert!(refusal(&mut rig, "print crc(&1000000, 4)").contains("nothing is mapped"));
}
