//! From addresses to source lines, and back.

use super::*;

fn line_of_pc(rig: &Rig) -> String {
    let symbols = rig.debugger.symbols();
    symbols.describe_line(symbols.place_containing(rig.value("pc")).unwrap())
}

#[test]
fn lines_of_c_and_of_assembler_have_their_files() {
    for name in UNOPTIMISED {
        let rig = stopped_at(name, "twice");
        assert_eq!(line_of_pc(&rig), marked("twice"));
        let symbols = rig.debugger.symbols();
        assert_eq!(symbols.describe_line(symbols.place_at(rig.value("_start")).unwrap()), "start.s:5");
    }
}

#[test]
fn each_inlined_copy_takes_the_breakpoint() {
    let mut rig = start("kinds.elf");
    rig.script(&format!("break {}\ncontinue within 1s", marked("inlined")));
    check_values(&rig, &[("sum", "122")]);
    rig.script("continue within 1s");
    check_values(&rig, &[("sum", "6")]);
}

#[test]
fn a_breakpoint_on_a_functions_first_line_is_after_its_prologue() {
    let mut rig = start("ship.elf");
    rig.script("break ship.c:17\ncontinue within 1s");
    assert_eq!(line_of_pc(&rig), "ship.c:19");
    check_values(&rig, &[("fuel", "100"), ("amount", "1")]);
}

#[test]
fn code_that_the_linker_threw_away_has_no_lines() {
    for name in UNOPTIMISED.into_iter().chain(OPTIMISED) {
        let mut rig = start(name);
        let refusal = rig.attempt(&format!("break {}", marked("discarded"))).unwrap_err().to_string();
        assert!(refusal.contains("no code"), "{refusal}");
        let symbols = rig.debugger.symbols();
        assert_eq!(symbols.place_containing(0), None);
        for address in symbols.extent(rig.value("blocks")).unwrap() {
            assert_eq!(symbols.file_name(symbols.place_containing(address).unwrap().file), "kinds.c");
        }
    }
}

#[test]
fn a_variable_describes_its_address_before_the_linkers_names_do() {
    let rig = start("ship.elf");
    assert_eq!(rig.debugger.symbols().describe(rig.value("player") + 4).unwrap(), "player+&4");
    assert_eq!(rig.debugger.symbols().describe(rig.value("turns")).unwrap(), "turns");
}
