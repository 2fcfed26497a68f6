//! Record descriptions.

use crate::rig::{PlainFiles, Rig, as_people_save_it};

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
        ("format 1", "format 3", "line 2: this Syracuse reads formats up to 2"),
        ("4 s8", "8 s8", "line 6: speed passes the end of Ship"),
        ("s8", "float", "line 6: 'float' is no type"),
        ("bits 0 2", "bits 2 0", "line 8: the highest bit must be from 2 to 31"),
        ("until kind", "until sort", "line 10: Ship has no field 'sort'"),
        ("Pair Ship", "Pair Boat", "line 11: there is no record 'Boat'"),
        ("table Pair", "current r0\ntable Pair", "line 11: write 'current r10 from"),
        ("table Fleet", "current r0 from 0 until 4\ntable Fleet", "line 10: 'current' must come after a 'table'"),
        ("table Pair", "stop hit at Loop\ntable Pair", "line 11: a stop's name goes in quotes"),
        ("table Pair", "stop \"hit\" at Lop\ntable Pair", "line 11: "),
        ("table Pair", "stop \"hit\" at Loop if r0 =\ntable Pair", "line 11: "),
    ] {
        rig.write("ships", SHIPS.replace(from, to));
        let error = rig.attempt("records @ships").unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
        assert_eq!(rig.debugger.table_names().count(), 0);
    }
}

#[test]
fn a_row_is_current_only_within_the_given_code() {
    let mut rig = fleet();
    rig.write("ships", SHIPS.replace("table Pair", "current r9 - 4 from Loop until Loop + 4\ntable Pair"));
    rig.script("records @ships\nset r9 Ships+16");
    let current = |rig: &Rig| {
        let rows = rig.debugger.table(rig.timeline.machine(), "Fleet").unwrap().rows;
        rows.iter().map(|row| row.is_current).collect::<Vec<_>>()
    };
    assert_eq!(current(&rig), [false, true]);
    assert!(rig.script("table Fleet").ends_with("< hit  < current"));
    rig.script("step");
    assert_eq!(current(&rig), [false, false]);
}

#[test]
fn a_description_offers_stops_by_name() {
    let mut rig = Rig::new();
    rig.write("stops", "format 2\nstop \"call #1; outer\" at Outer if 1 + 1 == 2 # why\nstop \"b\" at Loop+4");
    assert_eq!(
        rig.script("records @stops\nstops"),
        "\"call #1; outer\"  Outer if 1 + 1 == 2\n\"b\"               Loop+4"
    );
    rig.script("break \"call #1; outer\"\ncontinue within 1s\nassert pc == Outer");
}

#[test]
fn a_table_follows_its_symbol_to_a_new_address() {
    let mut rig = Rig::new();
    rig.write("ships", "record Word 4\nfield n 0 u32\ntable One Word at Spare");
    rig.write("newer", "Spare = &8000");
    rig.script("records @ships\nsymbols @newer");
    assert_eq!(rig.debugger.table(rig.timeline.machine(), "One").unwrap().rows[0].address, 0x8000);
}

#[test]
fn reading_again_replaces_everything_or_nothing() {
    let mut rig = Rig::new();
    rig.write("a.sym", "Base = &9000\nOld = 1");
    rig.write("ships", "Ships = Base+&10\nHead = [Spare]");
    rig.script("poke Spare 5\nsymbols @a.sym\nrecords @ships\nsymbols @a.sym\npoke Spare 6");
    rig.write("a.sym", "Base = &A000");
    rig.debugger.read_symbols_again(&PlainFiles).unwrap();
    let values = |rig: &Rig| ["Ships", "Head", "Old"].map(|name| rig.debugger.symbols().value(name));
    assert_eq!(values(&rig), [Some(0xA010), Some(5), None]);
    rig.write("a.sym", "Base = &B000");
    rig.write("ships", "Ships = Gone");
    assert!(rig.debugger.read_symbols_again(&PlainFiles).is_err());
    assert_eq!((values(&rig), rig.value("Base")), ([Some(0xA010), Some(5), None], 0xA000));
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
fn the_demos_description_has_its_source() {
    let demo = syracuse_asm::Assembler::new().assemble_file("../../assets/demo/demo.s".as_ref()).unwrap();
    let mut rig = Rig::new();
    rig.write("demo", &demo.bytes[..0x8000]);
    rig.script("symbols clear\nload &8000 @demo\nrecords demo\npoke lives 7");
    assert_eq!(
        (rig.debugger.program(), rig.debugger.symbols().value("particles")),
        (Some("Demo"), demo.symbol("particles"))
    );
    assert!(cells(&rig, "Game")[0].ends_with(" 7 None"));
    assert!(rig.script("list RockHitsShip 3").contains("LoseLife"));
}
