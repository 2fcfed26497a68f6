//! Each fault is named at its place, and no source runs away.

use syracuse_asm::assemble;

#[track_caller]
fn check(source: &str, expected: &str) {
    let errors = assemble(source, 0x8000).unwrap_err().to_string();
    assert!(errors.starts_with(expected), "{errors}");
}

#[test]
fn faults_have_a_line_and_a_column() {
    check("\n MOV r0, #&101", "source:2:10: &101 is not a byte rotated");
    check(" B nowhere", "source:1:4: `nowhere` is not defined");
    check(" MOVE r0, r1", "source:1:2: `MOVE` is not an instruction");
    check("MOV r0, r1", "source:1:1: `MOV` in the first column is a label");
    check(" ADD r0, r1, r16", "source:1:14: expected a register");
    check(" MOV r0, r1 r2", "source:1:13: expected the end of the line, found `r2`");
    check("a\na", "source:2:1: `a` is already defined");
    check(" \0N\0O\0P\0", "source:1:1: it has zero bytes, so it is not text, or is UTF-16");
    check(" DCB 256", "source:1:6: 256 does not fit in 8 bits");
    check(" DCD 1/0", "source:1:7: division by zero");
    check(" LDR r0, far\n % 5000\nfar", "source:1:10: an offset of 4996 is out of reach");
    check(" LDR r0, =&12345\n % 5000", "source:1:10: the literal pool is out of reach");
    check(" [ 1\n NOP", "source:1:2: this has no `]`");
    check(" ASSERT 1 = 2 ; why", "source:1:9: the assertion `1 = 2` is false");
    check(" MACRO\n M\n B x\n MEND\n M", "source:3:4: `x` is not defined (in the macro called at source:5)");
    check(" \u{1B}[2J", "source:1:2: `?` is not");
}

#[test]
fn an_operation_in_the_first_column_is_not_taken_for_a_label() {
    let bare = "NOP nop NOPEQ ALIGN align LTORG ROUT ENTRY NOFP KEEP END MACRO MEND MEXIT ELSE ENDIF WEND";
    for word in bare.split(' ') {
        let expected = format!("source:2:1: `{word}` in the first column is a label: indent it");
        check(&format!(" MOV r0, #1\n{word}\n MOV r1, #1"), &expected);
        check(&format!(" MOV r0, #1\n{word} ; why\n{word}"), &expected);
    }
    check("ALIGN 16", "source:1:1: `ALIGN` in the first column");
    check("DCD 5", "source:1:1: `DCD` in the first column");
    check(" MACRO\n Wait\n NOP\n MEND\nWait", "source:5:1: `Wait` in the first column");
    check(" IF 0\n NOP\nELSE\n NOP\n ENDIF", "source:3:1: `ELSE` in the first column");
    check(" MACRO\n Wait\n NOP\nMEND", "source:4:1: `MEND` in the first column");
}

#[test]
fn nor_is_its_operand_taken_for_an_operation() {
    for line in ["SWI &11", "DCD &11", "ORG &9000", "ALIGN &10", "DCB %101", "B %10", "bne %B10", "Wait &1"]
        .into_iter()
        .chain(["BNE end", "bne end", "B END", "BL align", "DCD End", "BL Wait", "BEQ nop", "Wait entry", "BL rout"])
    {
        let word = line.split(' ').next().unwrap();
        let source = format!(" MACRO\n Wait $n\n NOP\n MEND\n10 NOP\n{line} ; why\n NOP");
        check(&source, &format!("source:6:1: `{word}` in the first column is a label: indent it"));
    }
    for source in ["b % 4", "b & 5", "b #1", "b: &5", " B b\nb &5", "fill ROUT", "space ALIGN", "mul rout", "b SWI 1"] {
        assert!(assemble(source, 0x8000).is_ok(), "{source}");
    }
}

#[test]
fn a_label_that_is_marked_or_used_may_have_any_name() {
    for source in ["NOP:", ".ALIGN", "|LTORG|", " DCD END\nEND", "align\n B align", "Entry\nend", "NOP NOP", "add"] {
        assert!(!assemble(source, 0x8000).unwrap().symbols.is_empty(), "{source}");
    }
}

#[test]
fn every_faulty_line_is_reported() {
    assert_eq!(assemble(" B a\n NOP\n B b", 0).unwrap_err().0.len(), 2);
}

#[test]
fn runaway_sources_stop() {
    check(" WHILE {TRUE}\n WEND", "source:1:1: the source expands past the limit");
    check(" MACRO\n M\n M\n M\n MEND\n M", "source:3:1: macros, conditions or included files are nested too deeply");
    check(" % &1000000\n % 1", "source:2:1: the program is larger");
    check(&format!(" DCD {}1", "(".repeat(10_000)), "source:1:54: the expression is nested too deeply");
    check("a * b\nb * a", "source:1:5: `b` is not defined");
    check("a % b - a + 1\nb", "source: `b` changes on every pass");
}
