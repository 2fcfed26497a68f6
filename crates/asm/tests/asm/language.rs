//! Expressions, directives, macros and files.

use syracuse_asm::{Assembler, assemble};

use crate::words;

#[test]
fn expressions_follow_objasm() {
    for (expression, value) in [
        ("1 + 2 * 3", 7),
        ("1 :SHL: 4 + 1", 17),
        ("1<<4 | 3", 19),
        ("&FF & ~15", 0xF0),
        ("-100 / 8", -12_i32 as u32),
        ("&F0000000 / 16", 0x0F00_0000),
        ("-1 = &FFFFFFFF", 1),
        ("-1 < 0 :LAND: &80000000 > 0", 1),
        ("-16 >> 28", 15),
        ("1 :ROR: 1", 0x8000_0000),
        ("2_101 + %11 + 0x10 + 17 % 5", 26),
        ("'A' + \"B\" + '\\n'", 141),
        (":LEN: (\"abc\" :CC: :STR: 1 :RIGHT: 2)", 2),
        (":DEF: nothing", 0),
        ("{PC} + .", 0x1_0000),
    ] {
        assert_eq!(words(&format!(" DCD {expression}")), [value], "{expression}");
    }
}

#[test]
fn data_is_aligned_as_each_directive_says() {
    let program =
        assemble(" = \"a\"\"£\\n\", 1\nhalf DCW -2\n EQUD 3\nword DCD 4\n % 1\n ALIGN 8\n DCFD 1.0", 0).unwrap();
    assert_eq!(program.bytes[..12], *b"a\"\xA3\n\x01\0\xFE\xFF\x03\0\0\0");
    assert_eq!((program.symbol("half"), program.symbol("word")), (Some(6), Some(12)));
    assert_eq!(program.words()[3..], [4, 0, 0, 0x3FF0_0000, 0]);
}

#[test]
fn labels_take_all_three_styles_and_look_ahead() {
    assert_eq!(words("size * end - a\na DCD size\n .b DCD c\n  c: DCD b\nend"), [12, 0x8008, 0x8004]);
}

#[test]
fn org_and_entry_place_the_program() {
    let program = assemble(" ORG &100\n DCD 1\n ORG &10C\n ENTRY\n DCD 2", 0).unwrap();
    assert_eq!((program.origin, program.entry, program.words()), (0x100, 0x10C, vec![1, 0, 0, 2]));
}

#[test]
fn storage_maps_address_through_their_register() {
    let source = "wp RN 12\n ^ 0, wp\nx # 4\ny # 8\nsize * :INDEX: @\n LDR r0, y\n ADR r1, y+4\n MOV r2, #size";
    assert_eq!(words(source), words(" LDR r0, [r12, #4]\n ADD r1, r12, #8\n MOV r2, #12"));
}

#[test]
fn literals_share_a_pool() {
    let source = " LDR r0, =&12345\n LDR r1, =&12345\n LDR r2, =later\n LTORG\nlater LDR r3, =&54321";
    assert_eq!(words(source), [0xE59F_0004, 0xE59F_1000, 0xE59F_2000, 0x12345, 0x8014, 0xE51F_3004, 0x54321]);
}

#[test]
fn local_labels_are_scoped_by_routine_and_macro() {
    let source = " MACRO\n Spin\n10 B %10\n MEND\na ROUT\n10 B %F10\n Spin\n B %BT10\n10 NOP\nb ROUT\n B %10\n10";
    assert_eq!(words(source), words(" B &800C\n B &8004\n B &8000\n NOP\n B &8014"));
}

#[test]
fn a_local_label_on_a_macro_call_is_the_callers() {
    assert_eq!(words(" MACRO\n$l Wait\n$l NOP\n MEND\n10 Wait\n B %10"), words(" NOP\n B &8000"));
}

#[test]
fn macros_take_labels_conditions_and_defaults() {
    let source = " MACRO\n$l Push$c $list, $base=sp\n$l STM$c.FD $base!, {$list}\n MEND\ngo PushNE \"r0,r1\"\n Push lr, r1\n B go";
    assert_eq!(words(source), words(" STMNEFD sp!, {r0, r1}\n STMFD r1!, {lr}\n B &8000"));
}

#[test]
fn conditions_and_loops_nest() {
    let source = " GBLA n\n WHILE n < 4\n [ n = 0\n DCD 10\n ELIF n = 1\n [ {FALSE}\n DCD 0\n ]\n |\nl$n DCD n\n ]\nn SETA n + 1\n WEND\n DCD l00000003";
    assert_eq!(words(source), [10, 2, 3, 0x8008]);
}

#[test]
fn a_macro_can_recurse_and_leave_early() {
    let source = " MACRO\n Count $n\n LCLA m\nm SETA $n\n [ m = 0\n MEXIT\n ]\n Count &$m - 1\n DCD m\n MEND\n Count 3";
    assert_eq!(words(source), [1, 2, 3]);
}

#[test]
fn source_is_read_however_it_was_saved() {
    let text = "a\tDCB \"é\", 1, 2, 3\r\n\r\n\tDCD a\r\n";
    let utf16: Vec<u8> = [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let latin1 = text.chars().map(|c| c as u8).collect();
    for saved in [text.into(), format!("\u{FEFF}{text}").into(), text.replace('\n', "").into(), utf16, latin1] {
        let program = Assembler::new().file("saved", saved).assemble("main", " GET saved").unwrap();
        assert_eq!(program.words(), [0x0302_01E9, 0x8000]);
    }
}

#[test]
fn strings_keep_acorns_own_characters() {
    let source = Assembler::new().file("saved", *b" DCB \"\x80\x8C\x9D\xA3\"");
    assert_eq!(source.assemble("main", " GET saved").unwrap().bytes, [0x80, 0x8C, 0x9D, 0xA3]);
}

#[test]
fn files_are_found_beside_their_includer_and_listed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("parts")).unwrap();
    for (name, text) in
        [("main.s", " GET parts/a.s\nend NOP\n"), ("parts/a.s", "n * 5\n INCBIN b\n"), ("parts/b", "ab")]
    {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let program = Assembler::new().assemble_file(&folder.path().join("main.s")).unwrap();
    assert_eq!(program.inputs.len(), 3);
    assert_eq!(program.symbol_file(), "n = &00000005 ; constant\nend = &00008004\n");
    let listing = [
        "; file main.s",
        "                      1  GET parts/a.s",
        "; file parts/a.s",
        "                      1 n * 5",
        "00008000 00006261     2  INCBIN b",
        "; file main.s",
        "00008004 E1A00000     2 end NOP",
        "; end 00008008",
        "; symbol n = &00000005 ; constant",
        "; symbol end = &00008004",
    ];
    assert_eq!(program.listing().lines().collect::<Vec<_>>(), listing);
}

#[test]
fn a_listing_has_every_line_and_tells_where_macros_went() {
    let source = " MACRO\n Twice\n NOP\n NOP\n MEND\n DCB 1\n Twice\n [ 0\n B .\n ]";
    let listing = [
        "; file source",
        "                      1  MACRO",
        "                      2  Twice",
        "                      3  NOP",
        "                      4  NOP",
        "                      5  MEND",
        "00008000 00000001     6  DCB 1",
        "00008004 E1A00000     7  Twice",
        "                      8  [ 0",
        "                      9  B .",
        "                     10  ]",
        "; end 0000800C",
        "; macro 00008004 4 3 source",
        "; macro 00008008 4 4 source",
    ];
    assert_eq!(syracuse_asm::assemble(source, 0x8000).unwrap().listing().lines().collect::<Vec<_>>(), listing);
}
