//! What vasm and vlink really write for a program of two objects, in `linked/`.

use syracuse_debug::Datum;

use super::{refusal, stops_of};
use crate::rig::{Rig, as_people_save_it};

const MAIN: &str = include_str!("linked/build/main.lst");
const OLD_STYLE: &str = include_str!("linked/build/old.lst");
const HELPER: &str = include_str!("linked/build/helper.lst");
const MAP: &str = include_str!("linked/build/game.map");

fn with(files: &[&str]) -> Rig {
    let mut rig = Rig::new();
    rig.script("symbols clear");
    for (index, text) in files.iter().enumerate() {
        rig.write(&index.to_string(), text);
        rig.script(&format!("symbols @{index}"));
    }
    rig
}

#[track_caller]
fn check_lines(rig: &Rig) {
    for (file, line, moved_to, addresses) in [
        ("main.s", 1, 7, &[0x8000][..]),
        ("main.s", 8, 8, &[0x8004]),
        ("main.s", 9, 10, &[0x800C]),
        ("src/main.s", 11, 12, &[0x801C, 0x8024, 0x802C]),
        ("main.s", 13, 13, &[0x8020, 0x8028, 0x8030]),
        ("main.s", 16, 18, &[0x8034]),
        ("more.s", 1, 2, &[0x8048]),
        ("macros.s", 2, 3, &[0x800C, 0x8020, 0x8028, 0x8030]),
        ("macros.s", 6, 7, &[0x8004, 0x8048]),
        ("macros.s", 8, 8, &[0x8008, 0x804C]),
        ("macros.s", 13, 13, &[0x800C]),
        ("macros.s", 15, 15, &[0x8010, 0x8014]),
        ("lib\\macros.s", 17, 17, &[0x8018]),
    ] {
        assert_eq!(stops_of(rig, file, line), (moved_to, addresses.to_vec()), "{file}:{line}");
    }
    let symbols = rig.debugger.symbols();
    let containing = |address| symbols.place_containing(address).map(|place| symbols.describe_line(place));
    assert_eq!([0x8008, 0x8014, 0x8028].map(|at| containing(at).unwrap()), ["main.s:8", "main.s:10", "main.s:13"]);
    assert_eq!([0x8004, 0x8008, 0x8044].map(|at| symbols.place_at(at).is_some()), [true, false, false]);
    assert_eq!(containing(0x9000), None);
    assert!(symbols.addresses_of("main.s", 23).unwrap_err().to_string().contains("no code at line 23"));
}

#[test]
fn a_map_places_listings_whichever_comes_first() {
    for files in [[MAIN, HELPER, MAP], [MAP, HELPER, MAIN], [OLD_STYLE, MAP, HELPER]] {
        let mut rig = with(&files);
        check_lines(&rig);
        rig.script("assert Start == &8000 && Helper == &8054 && counter == &80B4 && __end == &80C0 && COUNT == 3");
        assert_eq!(stops_of(&rig, "helper.s", 3), (4, vec![0x8054]));
        assert_eq!(rig.debugger.symbols().describe(0x80BC).unwrap(), "buffer+&4");
        assert!(refusal(&mut rig, "print buffer").contains("2 labels are called buffer (&8074, &80B8)"));
    }
}

#[test]
fn they_read_the_same_however_they_were_saved() {
    let mut rig = with(&[]);
    for (listing, map) in as_people_save_it(MAIN).into_iter().zip(as_people_save_it(MAP)) {
        rig.write("listing", listing);
        rig.write("map", map);
        rig.script("symbols @listing\nsymbols @map");
        check_lines(&rig);
    }
}

#[test]
fn one_shared_label_or_a_sections_name_and_size_is_enough() {
    check_lines(&with(&[MAIN, "00008000 T Start\n"]));
    let mut rig = with(&[MAIN, &MAP[..MAP.find("Symbols of").unwrap()]]);
    check_lines(&rig);
    rig.script("assert counter == &80B4 && table == &8070");
}

#[test]
fn offsets_are_refused_until_their_section_has_an_address() {
    for listing in [MAIN, OLD_STYLE] {
        let mut rig = with(&[listing]);
        for command in ["print counter", "print Start", "break main.s:7", "list &8000", "list &4"] {
            assert!(refusal(&mut rig, command).contains("or write 'symbols section ."), "{command}");
        }
        assert!(rig.script("symbols files").contains("The section .bss has no address"));
        rig.script("symbols section .text &8000\nsymbols section .bss &A000\nassert counter == &A040");
        check_lines(&rig);
        assert!(refusal(&mut rig, "print table").contains("section .data"));
        assert!(refusal(&mut rig, "symbols section .rodata 0").contains("no file has a section '.rodata'"));
    }
    assert!(refusal(&mut with(&[MAIN, HELPER]), "symbols section .text &8000").contains("2 files have a section"));
}

#[test]
fn a_listing_is_not_placed_by_the_map_of_another_build() {
    for map in [MAP.replace("0x00008048 More", "0x0000804c More"), MAP.replace("- 00008054 main", "- 00008050 main")] {
        assert!(refusal(&mut with(&[MAIN, &map]), "break main.s:7").contains("from different builds"));
    }
}

#[test]
fn labelled_data_has_its_size_and_width() {
    let datum = |name: &str, address, size, width| Datum { name: name.into(), address, size, width };
    let expected = [
        datum("counter_p", 0x8044, 4, 4),
        datum("message", 0x805C, 19, 1),
        datum("table", 0x8070, 4, 2),
        datum("buffer", 0x8074, 64, 4),
        datum("counter", 0x80B4, 4, 4),
    ];
    assert_eq!(with(&[MAIN, MAP]).debugger.symbols().data(), expected);
}

#[test]
fn a_damaged_file_is_refused_and_changes_nothing() {
    let mut rig = with(&[MAIN, MAP]);
    let before = rig.debugger.symbols().clone();
    for (text, message) in [
        (MAIN.replace("0000A0E3", "0000A0EG"), "line 37 ("),
        (MAIN.replace("(0-54)", "(0-"), "line 2 ("),
        (MAIN.replace("    18: ", "    18x "), "is not part of a listing"),
        (MAIN.replace("    18: ", "4000000000: "), "jumps to line 4000000000"),
        (MAIN.replace("bl Helper\n", "bl Helper\n   ^-ERROR:0009\n"), "tells of an error"),
        (OLD_STYLE[..1000].to_owned(), "ends before its list of sources"),
        (MAP.replace("0x00008048 More", "0x0000804g More"), "is not part of vlink's map"),
    ] {
        rig.write("0", text);
        assert!(refusal(&mut rig, "symbols @0").contains(message), "{message}");
        assert_eq!(rig.debugger.symbols(), &before);
    }
}

#[test]
fn no_damage_makes_a_reader_panic() {
    let mut rig = with(&[MAP]);
    let ours = rig.program.listing();
    for (seed, text) in (0..400).zip([MAIN, OLD_STYLE, MAP, &ours].into_iter().cycle()) {
        let mut bytes = text.as_bytes().to_vec();
        let mut state: usize = seed;
        for _ in 0..6 {
            state = state.wrapping_mul(1_103_515_245).wrapping_add(12_345) % (1 << 31);
            let at = (state >> 4) % bytes.len();
            bytes[at] = b"0F9\n :MR\xE9*(-\t\"1;"[state % 16];
        }
        rig.write("damaged", bytes);
        let before = rig.debugger.symbols().clone();
        if rig.attempt("symbols @damaged").is_err() {
            assert_eq!(rig.debugger.symbols(), &before);
        }
        rig.debugger.symbols().data();
    }
}
