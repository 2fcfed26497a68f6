//! Every result here is what BASIC 1.05 gave on RISC OS 3.10.

use super::*;

fn typed(lines: &[&str]) -> Program {
    let (program, printed) = Program::from_text(lines.join("\n").as_bytes()).unwrap();
    assert_eq!(printed, [""; 0]);
    program
}

fn listed(program: &Program, pattern: Option<&[u8]>, option: u8) -> Vec<String> {
    let (rows, fault) = program.list(0, LAST_LINE_NUMBER, pattern, option);
    let rows = rows.into_iter().map(|row| String::from_utf8(row).unwrap());
    rows.chain(fault.map(|fault| format!("{fault:?}"))).collect()
}

#[test]
fn typed_lines_are_stored_with_their_warnings() {
    const BRACKETS: &str = "Warning: unmatched ()";
    const TOO_BIG: &str = "Warning: line number too big";
    const QUOTES: &str = "Warning: unmatched \"";
    let cases: &[(&[u8], &[u8], &[&str])] = &[
        (b"P.\"PRINT\";TI.", b"\xF1\"PRINT\";\x91", &[]),
        (b"E.:EN.:END.", b"\xE1:\xE1:\xE1", &[]),
        (b"TIM.A", b"TIM.A", &[]),
        (b"PRINT.", b"\xF1.", &[]),
        (b"TIME=TIME:TIMER=1", b"\xD1=\x91:TIMER=1", &[]),
        (b"A=PTR:LET PTR", b"A=\x8F:\xE9 \xCF", &[]),
        (b",PTR", b",\xCF", &[]),
        (b"\"a\"PTR", b"\"a\"\x8F", &[]),
        (b"IF A THEN PAGE=1 ELSE 10", b"\xE7 A \x8C \xD0=1 \x8B \x8DTJ@", &[]),
        (b" ELSE:ELSE", b" \xCC:\x8B", &[]),
        (b"ON A GOTO 10,&A,300 , 65279:40", b"\xEE A \xE5 \x8DTJ@,&A,\x8DTlA , \x8Dh\x7F~:40", &[]),
        (b"GOTO 65280,1", b"\xE5 65280,1", &[TOO_BIG]),
        (b"GOTO 1.5", b"\xE5 \x8DTA@.5", &[]),
        (b"GOTO \"a\",20", b"\xE5 \"a\",20", &[]),
        (b"10", b"\x8DTJ@", &[]),
        (b"&DEF &defAND", b"&DEF &defAND", &[]),
        (b"A=1E3AND 1AND", b"A=1E3AND 1\x80", &[]),
        (b"aPRINT _OR `OR @OR A%OR", b"aPRINT _OR `OR @\x84 A%\x84", &[]),
        (b"*PRINT", b"*PRINT", &[]),
        (b"A*PRINT:*PRINT", b"A*\xF1:*PRINT", &[]),
        (b"THEN*PRINT", b"\x8C*PRINT", &[]),
        (b"PROCPRINT FNOR FN OR", b"\xF2PRINT \xA4OR \xA4 \x84", &[]),
        (b"ORR MOVEQ TOP", b"\x84R \xECQ \xB8P", &[]),
        (b"REM PRINT", b"\xF4 PRINT", &[]),
        (b"A DATA PRINT", b"A \xDC PRINT", &[]),
        (b"LEFT$ (TAB(1)", b"LEFT$ (\x8A1)", &[BRACKETS]),
        (b"SUM BEAT BEATS AUTO 1", b"\xC6\x8E \xC6\x8F \xC8\x9E \xC7\x8F \x8DTA@", &[]),
        (b"COLOR POINT(POINT", b"\xFB \xB0\xC8\x92", &[BRACKETS]),
        (b"ENDPROC1 RND(1)", b"ENDPROC1 \xB3(1)", &[]),
        (b"A(:A)", b"A(:A)", &[]),
        (b"A)(", b"A)(", &[BRACKETS]),
        (b")TAB(", b")\x8A", &[]),
        (b"GOTO 99999(\"", b"\xE5 99999(\"", &[BRACKETS, TOO_BIG, QUOTES]),
        (b"REM (", b"\xF4 (", &[]),
        (b"A=1   ", b"A=1", &[]),
    ];
    for (text, tokens, warnings) in cases {
        let Typed { number, line } = read_typed(&[b"  7 ", *text].concat());
        assert_eq!((number, &line.bytes[1..]), (Some(7), *tokens), "{}", text.escape_ascii());
        assert_eq!(line.warnings(), *warnings, "{}", text.escape_ascii());
    }
    assert_eq!(read_typed(b"65280 A").number, None);
}

#[test]
fn every_keyword_and_line_number_comes_back() {
    for keyword in KEYWORDS {
        assert_eq!(tokenise(format!("={}", keyword.name).as_bytes(), Context::EXPRESSION).bytes[1..], *keyword.bytes);
        let tokens = tokenise(keyword.name.as_bytes(), Context::STATEMENT).bytes;
        assert_eq!(expand(&tokens), keyword.name.replace("COLOR", "COLOUR").as_bytes());
    }
    assert!((0..=u16::MAX).all(|number| decode_line_number(encode_line_number(number)) == number));
}

#[test]
fn lists_with_each_option() {
    let program = typed(&[
        "1FOR I=1 TO 2:P.\":\"",
        "2IF A THEN",
        "3NEXT:NEXT:NEXT",
        "4WHILE A:REM :FOR",
        "5GOTO 2:END",
        "6ENDWHILE",
    ]);
    assert_eq!(
        listed(&program, None, 0),
        [
            "    1FOR I=1 TO 2:PRINT\":\"",
            "    2IF A THEN",
            "    3NEXT:NEXT:NEXT",
            "    4WHILE A:REM :FOR",
            "    5GOTO 2:END",
            "    6ENDWHILE"
        ]
    );
    assert_eq!(
        listed(&program, None, 3),
        [
            "    1 FOR I=1 TO 2:PRINT\":\"",
            "    2   IF A THEN",
            "    3     NEXT:NEXT:NEXT",
            "    4 WHILE A:REM :FOR",
            "    5   GOTO 2:END",
            "    6 ENDWHILE"
        ]
    );
    assert_eq!(
        listed(&program, None, 22),
        [
            "    1for I=1 to 2:",
            "     print\":\"",
            "    2  if A then",
            "    3    next:",
            "         next:",
            "         next",
            "    4while A:",
            "     rem :FOR",
            "    5  goto 2:",
            "       end",
            "    6endwhile"
        ]
    );
    assert_eq!(listed(&program, None, 8)[4..], ["GOTO 2", "LineNumberReference { line: 5 }"]);
    assert_eq!(listed(&program, Some(b" A"), 2), ["    2  IF A THEN", "    4WHILE A:REM :FOR"]);
    assert_eq!(listed(&program, Some(&[token::ACS]), 0), [""; 0]);
}

#[test]
fn crunches_with_each_flag() {
    let crunched = |flags| {
        let mut program = typed(&[
            "1 REM a b",
            "2 A = B C :: P. \"a b\" \"c\" A% !1 A$ (1) RND (1) : REM d",
            "3 ",
            "4 IF A AND B OR C : THEN  * FX 1 :",
            "5 DATA a , b:",
        ]);
        program.crunch(flags);
        listed(&program, None, 8)
    };
    assert_eq!(
        crunched(1),
        [
            "REM a b",
            "A = B C ::PRINT \"a b\" \"c\" A% !1 A$ (1) RND (1) :REM d",
            "",
            "IF A AND B OR C :THEN* FX 1 :",
            "DATA a , b:"
        ]
    );
    assert_eq!(
        crunched(2),
        [
            " REM a b",
            " A=B C:: PRINT\"a b\" \"c\"A% !1 A$ (1)RND (1): REM d",
            " ",
            " IFAAND BORC: THEN  * FX 1 :",
            " DATA a , b:"
        ]
    );
    assert_eq!(
        crunched(4),
        [
            " REM a b",
            " A = B C :: PRINT \"a b\" \"c\" A% !1 A$ (1) RND (1) : ",
            " ",
            " IF A AND B OR C : THEN  * FX 1 :",
            " DATA a , b:"
        ]
    );
    assert_eq!(
        crunched(8),
        [
            " REM a b",
            " A = B C : PRINT \"a b\" \"c\" A% !1 A$ (1) RND (1) : REM d",
            " ",
            " IF A AND B OR C : THEN  * FX 1 :",
            " DATA a , b:"
        ]
    );
    assert_eq!(
        crunched(31),
        ["REM a b", "A=B C:PRINT\"a b\" \"c\"A% !1 A$ (1)RND (1)", "IFAAND BORCTHEN* FX 1 :", "DATA a , b:"]
    );
}

#[test]
fn crunching_takes_the_colon_from_before_else() {
    let mut program = typed(&["1IF A B=1:ELSE"]);
    program.crunch(8);
    assert_eq!(listed(&program, None, 8), ["IF A B=1ELSE"]);
}

#[test]
fn renumbers_and_appends() {
    let mut program = typed(&["1GOTO 3,2", "3RESTORE 1"]);
    assert_eq!(program.renumber(1, 0), Err(Fault::Silly));
    assert_eq!(program.renumber(65270, 10), Err(Fault::NumbersTooLarge));
    assert_eq!(program.renumber(95, 5).unwrap(), ["Failed with 2 on line 95"]);
    assert_eq!(program.append(typed(&["5GOTO 5"])), Ok(vec![]));
    assert_eq!(listed(&program, None, 0), ["   95GOTO 100,2", "  100RESTORE 95", "  200GOTO 200"]);
}

#[test]
fn lines_are_entered_and_deleted() {
    let mut program = typed(&["1A", "2B", "3C", "4D", "5E"]);
    program.enter(1, b"Z").unwrap();
    program.enter(2, b"").unwrap();
    program.delete(5, 1);
    program.delete(3, 4);
    assert_eq!(program.to_bytes(), b"\r\0\x01\x05Z\r\0\x05\x05E\r\xFF");
    assert_eq!(program.enter(5, &[b'A'; 252]), Err(Fault::LineTooLong));
    assert_eq!(program.lines.len(), 1, "the old line goes all the same");
}

#[test]
fn text_is_loaded_numbered_or_not() {
    let (program, printed) = Program::from_text(b"5 A\r\n3 B\n3 C\n7 D\n7\n  GOTO 5  \nGOTO 6\n").unwrap();
    assert_eq!(listed(&program, None, 0), ["   10 C", "   20 A", "   30", "   40  GOTO 20", "   50GOTO 6"]);
    assert_eq!(printed, ["Failed with 6 on line 50", "Program renumbered"]);
    assert_eq!(Program::from_text(&program.to_bytes()), Ok((program, vec![])));
    assert!(Program::from_text(&[b'A'; 251]).is_ok());
    assert_eq!(Program::from_text(&[b'A'; 252]), Err(Fault::LineTooLong));
    assert_eq!(Program::from_text(&[b'\n'; 7000]), Err(Fault::NumbersTooLarge));
}

#[test]
fn a_program_ends_at_its_mark_or_is_bad() {
    assert_eq!(Program::length(b"\r\x80\x01\x05A\r\xFFcode"), Some(7));
    for bad in [&b""[..], b"\r\xFE", b"\r\0\x01\x03\r\xFF", b"\r\0\x01\0\r\xFF", b"X\0\x01\x05A\r\xFF"] {
        assert_eq!(Program::parse(bad), None);
    }
}

#[test]
fn lines_that_stop_in_mid_token_are_kept_whole() {
    const AWKWARD: [u8; 9] =
        [b'"', b' ', b':', b'&', b'1', token::LINE_NUMBER, token::STATEMENT, token::REM, token::NEXT];
    for choice in 0..AWKWARD.len().pow(4) {
        let tokens: Vec<u8> = (0..4).map(|place| AWKWARD[choice / AWKWARD.len().pow(place) % AWKWARD.len()]).collect();
        assert!(!tokenise(&tokens, Context::LINE).bytes.is_empty());
        let mut program = Program { lines: vec![Line { number: 1, tokens }] };
        assert_eq!(Program::parse(&program.to_bytes()).as_ref(), Some(&program));
        assert!(!program.list(0, 1, None, u8::MAX).0.is_empty());
        program.renumber(1, 1).unwrap();
        program.crunch(u32::MAX);
        assert!(program.to_bytes().len() <= 10);
    }
}
