//! Variables of each type, wherever they are kept.

use super::*;

const GLOBALS: [(&str, &str, &str); 20] = [
    ("tiny", "signed char", "-5"),
    ("level", "byte", "200"),
    ("letter", "char", "65 'A'"),
    ("small", "short int", "-300"),
    ("wide", "short unsigned int", "65535"),
    ("large", "unsigned int", "4294967280"),
    ("huge", "long long int", "-5000000000"),
    ("largest", "long long unsigned int", "18446744073709551615"),
    ("ready", "_Bool", "true"),
    ("ratio", "float", "0.1"),
    ("precise", "double", "-2.5e-10"),
    ("paint", "enum colour", "BLUE"),
    ("odd", "enum colour", "3"),
    ("last.next", "node *", "NULL"),
    ("grid", "int [2][3]", "{{1, 2, 3}, {4, 5, 6}}"),
    ("last", "node", "{value = 2, next = NULL}"),
    ("flags", "struct flags", "{low = 5, tilt = -3, across = 2748, on = true, tint = GREEN}"),
    ("box", "struct shape", "{kind = 1, radius = -262141, width = 3, height = -4, label = \"box\"}"),
    ("both", "union {...}", "{word = 287454020, bytes = {68, 51, 34, 17}}"),
    ("table", "const int [3]", "{10, 20, 30}"),
];

#[test]
fn globals_of_every_type_are_shown_as_c_writes_them() {
    for name in UNOPTIMISED.into_iter().chain(OPTIMISED) {
        let rig = start(name);
        for (global, type_name, value) in GLOBALS {
            let found = variable(&rig, global);
            assert_eq!((&found.type_name[..], &found.value[..]), (type_name, value), "{global} in {name}");
        }
        assert!(variable(&rig, "greeting").value.ends_with(r#" "Tab\there \"quoted\"\033[2J""#));
        let action = variable(&rig, "action");
        assert_eq!(action.value, format!("{:#x} <twice>", rig.value("twice")));
        assert_eq!((&action.type_name[..], &variable(&rig, "row").type_name[..]), ("int (*)(int)", "int (*)[3]"));
        // The type is whole only in the other file, and the linker has thrown the variable away.
        check_values(&rig, &[("*secret", "{code = 1234}"), ("unused_variable", "<optimised out>")]);
    }
}

#[test]
fn an_inner_name_hides_an_outer_one() {
    for name in UNOPTIMISED {
        let mut rig = stopped_at(name, "inner");
        let parameters = "mark = 99 'c'; far = 4294967298; calls = 41; shadowed = 80";
        assert_eq!(locals(&rig, 0), format!("{parameters}; depth = 1011; list = {{2022, 2024, 2026}}"), "{name}");
        check_values(&rig, &[("::shadowed", "1"), ("ONLY_HERE", "77"), ("sizeof list", "12")]);
        rig.script("next line");
        assert_eq!(locals(&rig, 0), format!("depth = 3; {parameters}"));
    }
}

#[test]
fn each_file_has_its_own_statics() {
    let rig = stopped_at("kinds.elf", "twice");
    check_values(&rig, &[("count", "22"), ("'kinds.c'::count", "11"), ("shadowed", "1")]);
    let machine = rig.timeline.machine();
    assert_eq!(rig.debugger.variable(machine, 1, "count").unwrap().value, "11");
    assert!(rig.debugger.variable(machine, 0, "ONLY_HERE").is_err());
}

#[test]
fn an_outer_frame_has_its_own_variables() {
    for name in UNOPTIMISED.into_iter().chain(OPTIMISED) {
        let rig = stopped_at(name, "twice");
        let machine = rig.timeline.machine();
        let names: Vec<String> = rig.debugger.frames(machine).into_iter().map(|frame| frame.name).collect();
        assert_eq!(names[..3], ["twice", "blocks", "main"], "{name}");
        let in_caller = |text| rig.debugger.variable(machine, 1, text).unwrap().value;
        assert_eq!([in_caller("shadowed"), in_caller("calls")], ["80", "41"], "{name}");
        // The outer `depth` is still there, but must not stand in for the inner one.
        assert_eq!(in_caller("depth"), if name == "kinds-O2.elf" { "<optimised out>" } else { "1011" }, "{name}");
    }
}

#[test]
fn an_inlined_function_sees_its_own_names_before_its_hosts() {
    for name in UNOPTIMISED.into_iter().chain(OPTIMISED) {
        let rig = stopped_at(name, "inlined");
        let left = if name == "kinds-O2.elf" { "<optimised out>" } else { "80" };
        let all = locals(&rig, 0);
        assert!(all.starts_with(&format!("left = {left}; right = 41; sum = 122; depth = ")), "{name}: {all}");
        check_values(&rig, &[("shadowed", "1"), ("calls", "41")]);
    }
}

#[test]
fn a_parameter_is_right_or_says_that_it_is_missing_at_every_instruction() {
    for name in UNOPTIMISED.into_iter().chain(OPTIMISED) {
        let mut rig = start(name);
        rig.script("until blocks");
        let expected = [("mark", "99 'c'"), ("far", "4294967298")];
        check_values(&rig, &expected);
        // When it optimises, gcc goes on saying that half of `far` is in R3 after it has reused that.
        let expected = &expected[..if OPTIMISED.contains(&name) { 1 } else { 2 }];
        let code = rig.debugger.symbols().extent(rig.value("blocks")).unwrap();
        let main = rig.debugger.symbols().extent(rig.value("main")).unwrap();
        while !main.contains(&rig.value("pc")) {
            for &(text, value) in expected.iter().filter(|_| code.contains(&rig.value("pc"))) {
                let missing = if UNOPTIMISED.contains(&name) { "<not set up yet>" } else { "<optimised out>" };
                let shown = variable(&rig, text).value;
                assert!(shown == value || shown == missing, "{text} is {shown} at &{:X} in {name}", rig.value("pc"));
            }
            rig.script("step");
        }
    }
}

#[test]
fn every_members_path_finds_it_again() {
    let rig = stopped_at("kinds.elf", "inner");
    let machine = rig.timeline.machine();
    let mut level = [rig.debugger.globals(machine), rig.debugger.locals(machine, 0)].concat();
    level.push(variable(&rig, "&first + 0"));
    for _ in 0..3 {
        for found in &level {
            let again = variable(&rig, &found.path);
            assert_eq!((&again.value, again.address), (&found.value, found.address), "{}", found.path);
        }
        level = level.iter().flat_map(|it| rig.debugger.members(machine, 0, &it.path, 0..4).unwrap()).collect();
        assert!(!level.is_empty());
    }
    assert_eq!(listed(&rig.debugger.members(machine, 0, "grid[1]", 1..9).unwrap()), "[1] = 5; [2] = 6");
    assert_eq!(listed(&rig.debugger.members(machine, 0, "first.next", 0..9).unwrap()), "value = 2; next = NULL");
}

#[test]
fn a_long_array_or_text_is_cut_short() {
    let mut rig = start("kinds.elf");
    let many = variable(&rig, "many");
    assert!(many.value.ends_with("0, 0, ...}") && many.value.len() < 400, "{}", many.value);
    assert_eq!((many.members, many.size, many.is_indexed), (20000, 80000, true));
    rig.write("text", [b'x'; 1000]);
    rig.script("load &C000 @text");
    let text = format!("0xc000 \"{}\"...", "x".repeat(200));
    check_values(&rig, &[("(char *)0xC000", &text), ("*(node *)0x1000000", "<no memory at 0x1000000>")]);
}

#[test]
fn an_assignment_converts_its_value_and_leaves_the_neighbours() {
    let mut rig = stopped_at("kinds.elf", "outer");
    rig.script("let flags.across = 0x1FFF\nlet flags.tint = INFRARED\nlet box.width = 70000\nlet ratio = 3");
    rig.script(
        "let huge = negative\nlet ready = 256\nlet nothing = box.label + 1\nlet depth = 2.9\nlet last.next = &ring",
    );
    check_values(
        &rig,
        &[
            ("flags", "{low = 5, tilt = -3, across = 4095, on = true, tint = INFRARED}"),
            ("box.width", "4464"),
            ("box.height", "-4"),
            ("ratio", "3.0"),
            ("huge", "-7"),
            ("ready", "true"),
            ("*nothing", "111 'o'"),
            ("depth", "2"),
            ("first.next->next->value", "9"),
        ],
    );
    for (line, refusal) in [("let box = 1", "one at a time"), ("let depth + 1 = 2", "cannot be set")] {
        assert!(rig.attempt(line).unwrap_err().to_string().contains(refusal), "{line}");
    }
}

#[test]
fn a_variable_in_a_register_can_be_set() {
    let mut rig = start("kinds-O2.elf");
    rig.script("until twice\nlet value = -4");
    assert_eq!(rig.value("r0"), -4i32 as u32);
    assert!(rig.attempt("show &value").unwrap_err().to_string().contains("it is in R0"));
}
