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

#[test]
fn labelled_data_is_told_from_code() {
    let rig = start("kinds.elf");
    let data = rig.debugger.symbols().data();
    let size_of = |name: &str| data.iter().find(|datum| datum.name == name).map(|datum| datum.size);
    assert_eq!(["table", "grid", "tiny", "blocks"].map(size_of), [Some(12), Some(24), Some(1), None]);
}

#[test]
fn an_object_files_labels_are_not_taken_for_addresses() {
    let mut rig = Rig::new();
    let mut elf = std::fs::read(fixture("ship.elf")).unwrap();
    const KIND: usize = 16;
    const OBJECT_FILE: u8 = 1;
    elf[KIND] = OBJECT_FILE;
    rig.write("ship.o", elf);
    rig.script("symbols @ship.o");
    assert!(rig.attempt("break burn").unwrap_err().to_string().contains("has no address"));
}
