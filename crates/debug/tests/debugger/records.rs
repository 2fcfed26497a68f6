//! Record descriptions.

use crate::rig::{Rig, as_people_save_it};

const SHIPS: &str = "# Two words a ship.
format 1
Ships = Spare+&10
record Ship 8
  field x     0 fixed 16
  field speed 4 s8
  field name  5 text 2
  field kind  7 bits 0 2
  field hit   7 bit 7 mark
table Fleet Ship at Ships until kind 0
table Pair Ship at Ships count [Spare]
";

fn fleet() -> Rig {
    let mut rig = Rig::new();
    rig.write("ships", SHIPS);
    rig.script("records @ships\npoke Spare 1\npoke Ships &18000 &014241FE -&4000 &83001B05");
    rig
}

fn cells(rig: &Rig, name: &str) -> Vec<String> {
    rig.debugger
        .table(rig.timeline.machine(), name)
        .unwrap()
        .rows
        .iter()
        .map(|row| format!("{} {:?}", row.cells.join(" "), row.mark))
        .collect()
}

#[test]
fn a_table_ends_at_its_terminator_or_count() {
    let rig = fleet();
    assert_eq!(cells(&rig, "fleet"), ["1.5000 -2 AB 1 0 None", "-0.2500 5  3 1 Some(\"hit\")"]);
    assert_eq!(cells(&rig, "Pair").len(), 1);
}

#[test]
fn put_changes_one_field() {
    let mut rig = fleet();
    rig.script("put Fleet 1 x -2.5\nput Fleet 1 kind 4\nput Fleet 0 x &30000");
    assert_eq!(
        ["[Ships]", "[Ships+8]", "[Ships+12]"].map(|word| rig.value(word)),
        [0x3_0000, 0xFFFD_8000, 0x8400_1B05]
    );
    for (line, message) in
        [("put Fleet 1 kind 8", "does not fit"), ("put Fleet 2 x 0", "no row 2"), ("put Fleet 0 y 0", "no field")]
    {
        assert!(rig.attempt(line).unwrap_err().to_string().contains(message), "{line}");
    }
}

#[test]
fn a_description_as_people_save_it_gives_the_same_table() {
    let mut rig = fleet();
    let clean = rig.script("table Fleet");
    let retyped =
        [SHIPS.replace(' ', "\t"), SHIPS.replace('&', "0x"), SHIPS.replace("field", "FIELD").replace("fixed", "Fixed")];
    for file in as_people_save_it(SHIPS).into_iter().chain(retyped.map(String::into_bytes)) {
        rig.write("ships", file);
        assert_eq!(rig.script("symbols clear\nsymbols @rig.sym\nrecords @ships\ntable Fleet"), clean);
    }
}

#[test]
fn a_bad_description_names_its_line_and_loads_nothing() {
    let mut rig = Rig::new();
    for (from, to, message) in [
        ("format 1", "format 2", "line 2: this Syracuse reads format 1"),
        ("4 s8", "8 s8", "line 6: speed passes the end of Ship"),
        ("s8", "float", "line 6: 'float' is no type"),
        ("bits 0 2", "bits 2 0", "line 8: the highest bit must be from 2 to 31"),
        ("until kind", "until sort", "line 10: Ship has no field 'sort'"),
        ("Pair Ship", "Pair Boat", "line 11: there is no record 'Boat'"),
    ] {
        rig.write("ships", SHIPS.replace(from, to));
        let error = rig.attempt("records @ships").unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
        assert_eq!(rig.debugger.table_names().count(), 0);
    }
}

#[test]
fn the_users_symbols_win_over_shipped_ones() {
    let mut rig = Rig::new();
    assert_eq!(rig.debugger.program(), None);
    rig.write("mine", "particleCount = &10C");
    rig.script("symbols @mine\nrecords lander\nassert particleCount == &10C && MoveAndDrawParticles == &87F4");
    assert_eq!(rig.debugger.table_names().collect::<Vec<_>>(), ["Particles", "Player"]);
}

#[test]
fn the_demo_is_recognised_in_memory_with_its_source() {
    let demo = syracuse_asm::Assembler::new().assemble_file("../../assets/demo/demo.s".as_ref()).unwrap();
    let mut rig = Rig::new();
    rig.write("demo", &demo.bytes[..0x8000.min(demo.bytes.len())]);
    rig.script("symbols clear\nload &8000 @demo\npoke Start 0\npoke lives 7");
    assert_eq!(
        (rig.debugger.program(), rig.debugger.symbols().value("particles")),
        (Some("Demo"), demo.symbol("particles"))
    );
    assert!(cells(&rig, "Game")[0].ends_with(" 7 None"));
    assert!(rig.script("list RockHitsShip 3").contains("LoseLife"));
}
