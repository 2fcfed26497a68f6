//! Symbol files and listings.

mod lines;
mod linked;
mod lists;

use crate::rig::{Rig, as_people_save_it};

/// The line that a breakpoint moves down to, and its addresses.
#[track_caller]
fn stops_of(rig: &Rig, file: &str, line: u32) -> (u32, Vec<u32>) {
    let (place, addresses) = rig.debugger.symbols().addresses_of(file, line).unwrap();
    (place.line, addresses)
}

#[track_caller]
fn refusal(rig: &mut Rig, command: &str) -> String {
    rig.attempt(command).expect_err(command).to_string()
}

const VASM_LISTING: &str = "Sections:
00: \"seg9000\" (9000-900C)


Source: \"game.s\"
                            \t     1: .set LIVES, 36872
                            \t     2: Begin:
00:00009000 0000A0E3        \t     3:  MOV R0, #0
00:00009004 01              \t     1R .byte 1, 2
00:00009005 02
                            \t     5: Draw:
00:00009008 0EF0A0E1        \t     6:  MOV PC, R14


Symbols by name:
Begin                            A:00009000
Draw                            00:00009008
LIVES                            S:00009004

Symbols by value:
00009000 Begin
00009004 LIVES
00009008 Draw
";

#[track_caller]
fn check(rig: &mut Rig, file: &[u8]) {
    rig.write("symbols", file);
    rig.script("symbols clear\nsymbols @symbols\nassert Begin == &9000 && Draw == &9008 && LIVES == &9004");
    assert_eq!(rig.debugger.symbols().describe(0x900C).unwrap(), "Draw+&4");
}

#[test]
fn lists_of_every_style_give_the_same_symbols() {
    let mut rig = Rig::new();
    for list in [
        "Begin = &9000\nDraw = &9008\nLIVES = &9004 ; constant\n",
        "# Mine\nBegin=0x9000\n\tDraw\t=\t36872\t# decimal\nLIVES = $9004\n",
        "Begin = 0x00009000;\nDraw = 00009008; // hexadecimal\nLIVES = 0X9004;\n",
        "Begin EQU &9000\nDraw: equ &9008\n.set LIVES, 0x9004\n",
        "name,address\n\"Begin\",0x9000\nDraw,0x9008\nLIVES,0x9004\n",
        "00009000 Begin\n00009008 Draw\n&9004 LIVES\n",
        "00009000 T Begin\n00009008 t Draw\n00009008 t $a\n         U Other\n00009004 A LIVES\n",
        "Begin A:00009000\nDraw 00:00009008\nLIVES E:00009004\n",
    ] {
        check(&mut rig, list.as_bytes());
        as_people_save_it(list).iter().for_each(|file| check(&mut rig, file));
    }
}

#[test]
fn a_vasm_listing_gives_labels_constants_and_source() {
    let mut rig = Rig::new();
    check(&mut rig, VASM_LISTING.as_bytes());
    let clean = rig.debugger.symbols().clone();
    assert_eq!(clean.describe(0x9004).unwrap(), "Begin+&4");
    let place = clean.place_at(0x9008).unwrap();
    assert_eq!((place.line, clean.text_of(place)), (6, Some(" MOV PC, R14")));
    for file in as_people_save_it(VASM_LISTING).into_iter().chain([VASM_LISTING.replace('\t', "    ").into_bytes()]) {
        check(&mut rig, &file);
        assert_eq!(rig.debugger.symbols(), &clean);
    }
}

#[test]
fn a_constant_never_takes_the_place_of_an_address() {
    let mut rig = Rig::new();
    rig.write("listing", VASM_LISTING);
    rig.write("addresses", "LIVES = &12334");
    for order in ["symbols @addresses\nsymbols @listing", "symbols @listing\nsymbols @addresses"] {
        rig.script(&format!("symbols clear\n{order}\nassert LIVES == &12334"));
    }
}

#[test]
fn a_section_with_an_origin_has_addresses_while_its_neighbour_has_none() {
    let mut rig = Rig::new();
    let listing = VASM_LISTING.replace("900C)\n", "900C)\n01: \".bss\" (0-C)\n");
    check(&mut rig, listing.replace("by name:\n", "by name:\ncounter   01:00000008\n").as_bytes());
    assert!(refusal(&mut rig, "print counter").contains("counter is in the section .bss, which has no address"));
    assert_eq!(stops_of(&rig, "game.s", 5), (6, vec![0x9008]));
}

#[test]
fn our_own_listing_steps_by_source_line() {
    let mut rig = Rig::new();
    rig.write("rig.lst", rig.program.listing());
    rig.script("symbols clear\nsymbols @rig.lst\nassert AfterOuter == &800C && Loop == &8000");
    rig.script("step line\nstep line\nstep line\nassert pc == Outer");
    assert!(
        rig.script("list").lines().any(|line| line.starts_with("> &0000801C") && line.ends_with("STMFD sp!,{r4,lr}"))
    );
    // The ROM has no source, so a call to it is one step.
    rig.script("until Seldom+8\nstep line\nassert pc == Seldom+12");
}

#[test]
fn an_elf_file_gives_its_symbol_table() {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let names = b"\0Begin\0Draw\0LIVES\0$a\0\0\0\0";
    // Name, value, size; then kind and section together.
    let symbols = words(&[
        0,
        0,
        0,
        0,
        18,
        0x9008,
        0,
        1 << 16,
        1,
        0x9000,
        8,
        0x1_0012,
        7,
        0x9008,
        8,
        0x1_0012,
        12,
        0x9004,
        0,
        0xFFF1_0010,
    ]);
    let header =
        words(&[0x464C_457F, 0x0001_0101, 0, 0, 0x0028_0002, 1, 0x9000, 0, 52 + 80 + 24, 0, 52, 40 << 16, 0x0003_0004]);
    let sections = [
        [0; 10],
        [0, 8, 6, 0x9000, 0, 12, 0, 0, 4, 0],
        [0, 2, 0, 0, 52, 80, 3, 2, 4, 16],
        [0, 3, 0, 0, 132, 24, 0, 0, 1, 0],
    ];
    let file = [header, symbols, names.to_vec(), words(sections.as_flattened())].concat();
    let mut rig = Rig::new();
    check(&mut rig, &file);
    assert_eq!(rig.debugger.symbols().describe(0x9004).unwrap(), "Begin+&4");
    rig.write("symbols", &file[..100]);
    assert!(rig.attempt("symbols @symbols").unwrap_err().to_string().contains("not a sound 32-bit ELF"));
}

#[test]
fn apcs_names_are_found_in_memory() {
    let mut rig = Rig::new();
    rig.write("code", b"main\0\0\0\0\x08\0\0\xFF\x0D\xC0\xA0\xE1no name\0\x08\0\0\xFF");
    assert_eq!(rig.script("load &9FF8 @code\nsymbols apcs\nprint main"), "Found 1 function names\n&0000A004");
}

#[test]
fn a_bad_file_names_its_line_and_loads_nothing() {
    let mut rig = Rig::new();
    for (file, message) in
        [("One = 1\nTwo = &2G\n", "line 2 ('Two = &2G')"), ("One = 9D3C\n", "line 1"), ("\n\n", "holds no symbols")]
    {
        rig.write("symbols", file);
        assert!(rig.attempt("symbols @symbols").unwrap_err().to_string().contains(message), "{file}");
        assert_eq!(rig.debugger.symbols().value("One"), None);
    }
}
