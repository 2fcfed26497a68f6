//! Breakpoints that follow their symbols, the styles of logged values, and what a terminal is told.

use crate::rig::Rig;

fn address_of_first(rig: &Rig) -> Option<u32> {
    rig.debugger.breakpoints()[0].address()
}

#[test]
fn a_breakpoint_follows_its_name_and_waits_while_that_is_gone() {
    let mut rig = Rig::new();
    rig.write("a.sym", "Mark = &9000\nLimit = 1\n");
    rig.script("symbols @a.sym\nbreak Mark+4 if r0 == Limit\nbreak pc+8");
    let pinned = rig.debugger.breakpoints()[1].address();
    rig.write("b.sym", "Mark = &9100\nLimit = 1\n");
    rig.script("step 5\nsymbols @b.sym");
    assert_eq!(address_of_first(&rig), Some(0x9104));
    assert_eq!(rig.debugger.breakpoints()[1].address(), pinned);

    let listed = rig.script("symbols clear\nbreakpoints");
    assert_eq!(address_of_first(&rig), None);
    assert!(listed.contains("stops nothing: there is no symbol"), "{listed}");
    assert_eq!(rig.debugger.take_warnings().len(), 1);
    rig.script("symbols @a.sym");
    assert_eq!(address_of_first(&rig), Some(0x9004));
}

#[test]
fn values_are_shown_in_the_style_that_is_asked_for() {
    let mut rig = Rig::new();
    rig.script("until Outer\npoke &9000 &A36948 0");
    for (value, shown) in [
        ("-5", "&FFFFFFFB"),
        ("-5:d", "-5"),
        ("-5:u", "4294967291"),
        ("255:x", "&FF"),
        ("5:b", "%101"),
        ("65:c", "A"),
        ("&9000:s", "Hi£"),
        ("-&18000:f16", "-1.5"),
        ("&2000000:f24", "2"),
        ("1 ? 2 : 3", "&00000002"),
        ("0 ? 2 : 10:d", "10"),
    ] {
        assert_eq!(rig.script(&format!("print {value}")).trim_end(), shown, "{value}");
    }
    assert!(rig.attempt("print 1:z").unwrap_err().to_string().contains("no style ':z'"));
    let logged = rig.script("break Inner log {&9000:s} at {pc:a}, {7:d} {7}\nuntil Inner");
    assert!(logged.trim_end().ends_with(&format!("Hi£ at &{:08X} Inner, 7 &00000007", rig.value("Inner"))), "{logged}");
}

#[test]
fn a_failed_comparison_gives_its_values() {
    let mut rig = Rig::new();
    rig.script("set r0 700\nset r1 500");
    let failure = rig.attempt("assert r0 <= r1").unwrap_err().to_string();
    assert!(failure.ends_with("(r0 is 700, r1 is 500)"), "{failure}");
}

#[test]
fn someone_at_a_terminal_is_shown_where_each_step_ends() {
    let mut rig = Rig::new();
    assert_eq!(rig.script("until Outer\nstep\nback"), "");
    rig.debugger.set_narrating(true);
    for command in ["step", "next", "back", "until Inner", "finish"] {
        let shown = rig.script(command);
        assert!(shown.starts_with(&format!("&{:08X} ", rig.value("pc"))), "{command}: {shown}");
    }
}

#[test]
fn assembling_an_unpredictable_instruction_in_place_gives_a_warning() {
    let mut rig = Rig::new();
    rig.script("until Outer\nasm &9000 MUL r0,r1,r0");
    assert_eq!(rig.debugger.take_warnings().len(), 0);
    rig.script("asm &9000 MUL r0,r0,r1");
    assert_eq!(rig.debugger.take_warnings().len(), 1);
}

#[test]
fn a_key_that_was_being_typed_comes_up_though_the_past_is_changed() {
    for back in (0..400).step_by(30) {
        let mut rig = Rig::new();
        rig.script(&format!("run 10ms\ntype A:b\nrun 100ms\nback {}ms\npoke &9000 1\nrun 200ms", back + 20));
        assert_eq!(rig.timeline.held_keys(), [], "{back}");
    }
}
