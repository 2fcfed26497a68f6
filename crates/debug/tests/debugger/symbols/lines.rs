//! Source lines from our own assembler's listings.

use syracuse_asm::Assembler;

use super::{refusal, stops_of};
use crate::rig::Rig;

const MACROS: &str = " MACRO
 Bump $r
 ADD $r, $r, #1
 MEND
 MACRO
 Say
 DCB 1, 2, 3, 4
 Bump r1
 MOV r1, r1
 MEND
";
const MAIN: &str = " GET lib/macros.s
Start Bump r0
 GBLA n
 WHILE n < 2
 SUB r0, r0, #1
n SETA n + 1
 WEND
 [ 0
 NOP
 ]
 Say
 ADRL r0, text
 GET other/macros.s
text DCB \"Hi\", 0
 ALIGN
space % 16
";

fn listing(main: &str) -> String {
    let assembler = Assembler::new().file("lib/macros.s", MACROS).file("other/macros.s", "Done MOV pc, lr");
    assembler.assemble("main.s", main).unwrap().listing()
}

fn loaded() -> Rig {
    let mut rig = Rig::new();
    rig.write("main.lst", listing(MAIN));
    rig.script("symbols clear\nsymbols @main.lst");
    rig
}

#[test]
fn a_line_has_the_address_of_each_copy_of_its_code() {
    let rig = loaded();
    assert_eq!(stops_of(&rig, "main.s", 1), (2, vec![0x8000]));
    assert_eq!(stops_of(&rig, "main.s", 4), (5, vec![0x8004, 0x8008]));
    assert_eq!(stops_of(&rig, "main.s", 9), (11, vec![0x8010]));
    assert_eq!(stops_of(&rig, "lib/macros.s", 1), (3, vec![0x8000, 0x8010]));
    assert_eq!(stops_of(&rig, "lib/macros.s", 7), (8, vec![0x8010]));
    assert_eq!(stops_of(&rig, "other/macros.s", 1), (1, vec![0x8020]));
    let symbols = rig.debugger.symbols();
    assert_eq!(symbols.statement_addresses(), [0x8000, 0x8004, 0x8008, 0x8010, 0x8018, 0x8020]);
    assert_eq!(symbols.describe_line(symbols.place_containing(0x801C).unwrap()), "main.s:12");
    assert_eq!(symbols.describe_line(symbols.macro_line_containing(0x8010).unwrap()), "lib/macros.s:3");
    assert_eq!([0x8037, 0x8038].map(|address| symbols.place_containing(address).is_some()), [true, false]);
    let data: Vec<_> = symbols.data().into_iter().map(|datum| (datum.name, datum.size, datum.width)).collect();
    assert_eq!(data, [("text".to_owned(), 3, 1), ("space".to_owned(), 16, 4)]);
}

#[test]
fn list_takes_a_file_and_a_line() {
    let mut rig = loaded();
    let expected =
        "main.s:\n                4  WHILE n < 2\n> &00008004     5  SUB r0, r0, #1\n                6 n SETA n + 1";
    for place in ["main.s:5", "\"main.s\":5", "\"MAIN.S:5\"", "&8008", "1?&8004:0"] {
        assert_eq!(rig.script(&format!("list {place} 3")), expected, "{place}");
    }
    for (place, message) in [
        ("macros.s:3", "could be lib/macros.s or other/macros.s"),
        ("ain.s:3", "no source file 'ain.s'"),
        ("main.s:17", "its lines are 1 to 16"),
        ("&9000", "no source for &00009000"),
    ] {
        assert!(refusal(&mut rig, &format!("list {place}")).contains(message), "{place}");
    }
}

#[test]
fn a_listing_with_no_notes_still_gives_its_labels() {
    let mut rig = Rig::new();
    let new = listing(MAIN);
    rig.write("old.lst", &new[..new.find("; end").unwrap()]);
    rig.script("symbols clear\nsymbols @old.lst\nassert Start == &8000 && Done == &8020 && space == &8028");
    assert_eq!(stops_of(&rig, "main.s", 4), (5, vec![0x8004, 0x8008]));
}

#[test]
fn a_new_build_leaves_nothing_of_the_old() {
    let mut rig = loaded();
    rig.write("main.lst", listing("\n\n NOP\nMoved NOP"));
    rig.script("symbols @main.lst\nassert Moved == &8004");
    assert!(refusal(&mut rig, "print Start").contains("Start"));
    assert_eq!(rig.debugger.symbols().files().len(), 1);
    // Under another name it adds up, but lines that it lies over are gone.
    rig.write("newer.lst", listing(" NOP"));
    rig.script("symbols @newer.lst");
    assert_eq!(rig.debugger.symbols().statement_addresses(), [0x8000]);
}

#[test]
fn symbols_are_listed_by_a_pattern() {
    let mut rig = loaded();
    rig.write("more", "Stop = 7 ; constant");
    rig.script("symbols @more");
    assert_eq!(rig.script("symbols list s*"), "&00008000 Start\n&00008028 space\n&00000007 Stop (constant)");
    assert_eq!(rig.script("symbols list ?o*e"), "&00008020 Done");
    assert_eq!(rig.script("symbols list ex"), "&00008024 text");
    assert_eq!(rig.script("symbols list *q"), "No symbol matches *q");
    let all = rig.script("symbols");
    assert!(all.starts_with("&00008000 Start\n") && all.contains("main.lst: 4 symbols, 3 source files"), "{all}");
}

#[test]
fn a_listing_knows_its_own_program() {
    let rig = Rig::new();
    let program = syracuse_asm::assemble(" MOV r0, #1\n DCB 1\n B .", 0x8000).unwrap();
    rig.write("a.lst", program.listing());
    rig.write("a.sym", "A = 1");
    let fits = |name, code: &[u8]| syracuse_debug::describes_code(&crate::rig::PlainFiles, &rig.path(name), code);
    assert_eq!(fits("a.lst", &[&program.bytes[..], b"more"].concat()), Some(true));
    assert_eq!(fits("a.lst", &program.bytes[..8]), Some(false));
    assert_eq!(fits("a.lst", &[&[2], &program.bytes[1..]].concat()), Some(false));
    assert_eq!(fits("a.sym", &program.bytes), None);
}
