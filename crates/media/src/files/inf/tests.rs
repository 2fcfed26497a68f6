use super::*;

const UNTOUCHED: u8 = 0x13;

/// A text file called `Host` on the host, as this `.inf` leaves it.
fn described(text: impl AsRef<[u8]>) -> Entry {
    let text = text.as_ref();
    let mut entry = Entry { name: "Host".into(), load: 0xFFFF_FF00, attributes: UNTOUCHED, ..Entry::default() };
    Inf::parse(text, "Host").unwrap_or_else(|| panic!("{}", text.escape_ascii())).apply(&mut entry);
    entry
}

#[test]
fn untidy_files_read_like_clean_ones() {
    let clean = Entry { name: "Game".into(), load: 0x8000, exec: 0xA614, attributes: UNTOUCHED, ..Entry::default() };
    let utf16: Vec<u8> = "\u{FEFF}Game 8000 A614\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        &b"$.Game        008000 00A614 009A10"[..],
        b"\xEF\xBB\xBF\r\n\r\n\t$.Game\t8000\ta614\r\n",
        b"\"Game\" &8000 0xA614 CRC=1234 NEXT L",
        b"TAPE Game 8000 A614 NEXT Part2",
        b":0.$.Game 0000000000008000 A614 CRC= 1234\n\r",
        b"Game 8000 A614\rA line that is reserved",
        b"Game 00008000 0000A614 ; a remark\0\0",
        &utf16,
        &[&b"Game 8000 A614\r"[..], &[0; 241]].concat(),
        &[&utf16[2..], &[0; 200]].concat(),
    ] {
        assert_eq!(described(bytes), clean);
    }
}

#[test]
fn names_are_unquoted_and_lose_their_directory() {
    for (written, name) in [
        ("$.MENU", "MENU"),
        ("B.LOADER", "LOADER"),
        ("$.Games.Elite", "Elite"),
        ("Games.host", "host"),
        ("Elite.bas", "Elite/bas"),
        ("\"My game\"", "My\u{A0}game"),
        ("\"caf%E9%2fx\"", "café/x"),
        ("café™", "café\u{8D}"),
        ("A%41", "A_41"),
        ("\"TAPE\"", "TAPE"),
        ("TAPE TAPE", "TAPE"),
        ("TAPE V.2", "V/2"),
        ("\"$./%00\"", "/_"),
        ("\"\"", "Host"),
    ] {
        assert_eq!(described(format!("{written} 1900 8023")).name, name, "{written}");
    }
}

#[test]
fn access_is_a_byte_or_letters() {
    for (fields, attributes) in [
        ("1900 8023 Locked", 0x09),
        ("1900 8023 L", 0x09),
        ("0 0 100 LOCKED", 0x09),
        ("0 0 100 00", 0x03),
        ("0 0 100 08", 0x09),
        ("0 0 100 33", 0x33),
        ("0 0 100 WRw", 0x23),
        ("0 0 100 RWl", 0x03),
        ("0 0 100 E", 0x01),
        ("0 0 100 0E", 0x0B),
        ("0 0 E", UNTOUCHED),
        ("0 0 100 lwr/r", 0x1B),
        ("DLR", 0x09),
    ] {
        assert_eq!(described(format!("A {fields}")).attributes, attributes, "{fields}");
    }
}

#[test]
fn addresses_may_be_short_or_missing() {
    let addresses = |text| Inf::parse(str::as_bytes(text), "Host").unwrap().addresses();
    assert_eq!(["Host 1234 1230", "$.A 1234 1230\nmore", "A 1234 1230 L"].map(addresses), [Some((0x1234, 0x1230)); 3]);
    assert_eq!(addresses("A FF1900"), Some((0xFFFF_1900, 0xFFFF_1900)));
    assert_eq!(addresses("A 00FF1900 E00"), Some((0xFF_1900, 0xE00)));
    assert_eq!(["$.A", "host", "A D", "A OPT=3"].map(addresses), [None; 4]);
    let dated = described("A DATETIME=19920430120159");
    assert_eq!(dated.file_type(), Some(file_type::TEXT));
    assert_eq!(syracuse_riscos::date::text(dated.date().unwrap()), "1992-04-30T12:01:59");
}

#[test]
fn other_text_is_not_taken_for_one() {
    for text in [
        "",
        "[Version]\r\nSignature=\"$CHICAGO$\"",
        "[autorun]",
        "[AutoRun]\nopen=setup.exe",
        "; 1998\n[Version]",
        "Hello",
        "Add a face",
        "All red",
        "Chapter 1",
        "Host 2\nis better than the first.",
        "Host is a game for 2 players",
        "Windows 95 98\nare supported.",
        "Copyright 1994 1995 Acorn Computers",
        "Size 640 480\nColours 256\nDrawn by me\n",
        "Size 640 480",
        "Size 800 600 256",
        "Released 1992 1993\nby somebody",
        "Host 1992 1993\nby somebody",
        "Years 2000 2001\nwere good.",
        "Scores 100000 250000 to beat",
        "Tel 01223 254254\nfor help",
        "Game 1994",
        "Host 2000",
        "\"Zarch\" 1987",
        "set path=c:",
        "\"Unfinished 1900 8023",
    ] {
        assert_eq!(Inf::parse(text.as_bytes(), "Host"), None, "{text}");
    }
}

#[test]
fn what_version_one_wrote_is_read() {
    let renamed = described("Old\tFFFFFD4A 12345678 LWR/r\n");
    assert_eq!((renamed.name.as_str(), renamed.load, renamed.attributes), ("Host", 0xFFFF_FD4A, 0x1B));
    assert_eq!(described("TAPE\t00001900 00008023 /\n").attributes, 0);
    assert_eq!(described("TAPE\t00001900 00008023\n").load, 0x1900);
    assert_eq!(described("$.\t00001900 00008023\n").name, "Host");
    assert_eq!(described("\u{A0}\t00001900 00008023\n").name, "\u{A0}");
}

#[test]
fn new_ones_are_as_specified_and_read_back() {
    for (name, attributes, text) in [
        ("Game", 0x1B, "Game 00FF1900 00000001 00000000 1B\n"),
        ("TAPE", 0x03, "\"TAPE\" 00FF1900 00000001 00000000 03\n"),
        ("a\u{A0}é", 0x08, "\"a%A0%E9\" 00FF1900 00000001 00000000 08 EXACT_ACCESS=1\n"),
    ] {
        let entry = Entry { name: name.into(), load: 0xFF_1900, exec: 1, attributes, ..Entry::default() };
        assert_eq!(Inf::of(&entry).to_string(), text);
        assert_eq!(described(text), entry);
    }
}

#[test]
fn rubbish_after_the_line_is_not_written_again() {
    let bytes = [&b"Game 8000 A614\rA\tnote\r"[..], &[0; 12], b"\x1B."].concat();
    assert_eq!(Inf::parse(&bytes, "Host").unwrap().to_string(), "Game 00008000 0000A614\nA\tnote\n.\n");
}

#[test]
fn rewriting_keeps_the_other_fields() {
    let old = "TAPE Old 1900 8023 3 47 7A21 101500 CRC=9DD6 TITLE=\"50%25 off\" EMPTY= NEXT Part2\r\nreserved\r\n";
    let mut inf = Inf::parse(old.as_bytes(), "Host").unwrap();
    let mut entry = Entry { name: "New".into(), length: 3, ..described(old) };
    inf.update(&entry);
    let kept = "TITLE=\"50%25 off\" EMPTY=\"\"\nreserved\n";
    assert_eq!(inf.to_string(), format!("New 00001900 00008023 00000003 47 7A21 101500 CRC=9DD6 {kept}"));

    entry.length = 4;
    entry.attributes = 0x09;
    inf.update(&entry);
    assert_eq!(inf.to_string(), format!("New 00001900 00008023 00000004 09 7A21 101500 {kept}"));

    let mut inf = Inf::parse(b"B.Old 1900 8023 L", "Host").unwrap();
    inf.update(&entry);
    assert_eq!(inf.to_string(), "B.New 00001900 00008023 00000004 08\n");
}
