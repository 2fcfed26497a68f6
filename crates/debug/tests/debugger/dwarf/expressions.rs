//! C's operators and conversions.

use super::*;

#[test]
fn operators_bind_and_convert_as_in_c() {
    let expected = [
        ("1 + 2 * 3 - 8 / 4 % 3", "5"),
        ("1 << 2 + 1 | 1 ^ 3 & 2", "11"),
        ("10 - 3 - 2", "5"),
        ("negative / 2", "-3"),
        ("negative % 2", "-1"),
        ("negative >> 1", "-4"),
        ("large >> 28", "15"),
        ("negative < 1", "1"),
        ("negative < 1u", "0"),
        ("negative < large + 0ll", "1"),
        ("level + level", "400"),
        ("-wide", "-65535"),
        ("~level", "-201"),
        ("large + 32", "16"),
        ("2147483647 + 1", "-2147483648"),
        ("-2147483648", "-2147483648"),
        ("-0x80000000", "2147483648"),
        ("largest * largest", "1"),
        ("huge / 1000", "-5000000"),
        ("flags.low - 6", "-1"),
        ("010 + 0b11 + '\\n' + 'a'", "118"),
        ("ratio == 0.1f", "1"),
        ("ratio == 0.1", "0"),
        ("1 / 2 + 1 / 2.0 + 1e-1", "0.6"),
        ("!precise", "0"),
        ("(byte)small", "212"),
        ("(signed char)level", "-56"),
        ("(unsigned long long)negative", "18446744073709551609"),
        ("(int)-2.9", "-2"),
        ("(enum colour)5", "GREEN"),
        ("paint == BLUE && INFRARED < RED", "1"),
        ("nothing && *nothing", "0"),
        ("ready || 1 / 0", "1"),
        ("ready ? 1 : 2.0", "1.0"),
        ("nothing ? *nothing : negative ? 4 : 5", "4"),
    ];
    check_values(&start("kinds.elf"), &expected);
}

#[test]
fn pointers_and_arrays_are_followed() {
    let expected = [
        ("grid[1][2]", "6"),
        ("**(grid + 1)", "4"),
        ("(*row)[1]", "5"),
        ("row[-1][0]", "1"),
        ("1[table]", "20"),
        ("&grid[1][1] - &grid[0][0]", "4"),
        ("first.next == &last", "1"),
        ("(*first.next).value + ring.next->next->value", "11"),
        ("((struct node *)&first)->value", "1"),
        ("*(const unsigned char *)&both", "68"),
        ("last.next == NULL", "1"),
        ("action == twice", "1"),
        ("sizeof grid + sizeof grid[0] + sizeof(node) + sizeof(char *)", "48"),
        ("sizeof *last.next + sizeof(1 / 0) + sizeof(tiny + tiny)", "16"),
    ];
    check_values(&start("kinds.elf"), &expected);
}

#[test]
fn registers_labels_and_ampersand_numbers_serve_too() {
    let mut rig = start("kinds.elf");
    rig.script("set r3 &1234");
    let expected = [("r3 + $r3", "9320"), ("r3 & &FF", "52"), ("r3 == &1234", "1"), ("pc == (int)main", "1")];
    check_values(&rig, &expected);
    check_values(&rig, &[("(int)_end > (int)&many[19999]", "1")]);
}

#[test]
fn a_bad_expression_is_refused_with_its_cause() {
    let mut rig = start("kinds.elf");
    let nested = format!("{}tiny{}", "(".repeat(100), ")".repeat(100));
    let long = "tiny+".repeat(100_000) + "1";
    for (text, cause) in [
        ("levl", "did you mean 'level'?"),
        ("box.labl", "did you mean 'label'?"),
        ("box + 1", "not a number or a pointer"),
        ("tiny.x", "has no fields"),
        ("*tiny", "not a pointer"),
        ("*nothing", "NULL"),
        ("&flags.low", "a bit-field has no address"),
        ("unused_variable + 1", "optimised out"),
        ("tiny / 0", "division by zero"),
        ("tiny << 32", "shift"),
        ("ratio % 2", "needs integers"),
        ("tiny = 1", "compare with =="),
        ("twice(1)", "cannot call"),
        ("(struct nod *)row", "no type 'struct nod'"),
        ("grid[1", "a ']' is missing"),
        ("tiny + 99999999999999999999", "not a number"),
        ("tiny + 'é'x", "not expected"),
        (&nested, "nested"),
        (&long, "shorten it"),
    ] {
        let said = rig.attempt(&format!("show {text}")).expect_err(text).to_string();
        assert!(said.contains(cause), "{text}: {said}");
    }
}

#[test]
fn a_condition_is_in_c() {
    for name in UNOPTIMISED.into_iter().chain(OPTIMISED) {
        let mut rig = start(name);
        rig.script(&format!("break {} if lap == 300 && negative < 0\ncontinue within 1s", marked("lap")));
        check_values(&rig, &[("lap", "300")]);
    }
}

#[test]
fn no_text_upsets_the_evaluator() {
    const PARTS: &str = "( ) [ ] * & - + / % << ? : . -> :: ' \\ sizeof int void struct node unsigned é 0 1e 0x \
                         9223372036854775807 1.5 grid row largest huge ratio flags across nothing twice r15";
    let parts: Vec<&str> = PARTS.split_whitespace().collect();
    let rig = start("kinds.elf");
    let mut random = fastrand::Rng::with_seed(1);
    let mut sound = 0;
    for _ in 0..5000 {
        let text: Vec<&str> = (0..random.usize(1..6)).map(|_| parts[random.usize(..parts.len())]).collect();
        let text = text.join(if random.bool() { " " } else { "" });
        sound += usize::from(rig.debugger.variable(rig.timeline.machine(), 0, &text).is_ok());
    }
    assert!(sound > 100, "only {sound} were expressions");
}
