//! `screen-text`.

use super::*;

on_both_systems! {
    every_character_is_read_in_each_kind_of_mode,
    colours_scrolling_and_banks_make_no_difference,
    text_is_found_off_the_grid_and_drawings_are_not_text,
    teletext_shows_only_its_text,
    redefined_characters_are_known,
    a_window_on_the_desktop_is_read,
    the_font_is_found_when_the_system_has_gone,
}

fn screen_after(system: &System, listing: &str) -> String {
    system.bench.file("prog.bas", listing);
    let ran =
        system.run(&["prog.bas", "--monitor", "multisync", "-e", "until exit", "-e", "echo ==", "-e", "screen-text"]);
    assert_eq!(ran.status, Some(0), "{ran:?}");
    ran.output.split_once("==\n").unwrap().1.to_owned()
}

fn every_character_is_read_in_each_kind_of_mode(system: &System) {
    let all: Vec<char> = ('!'..='~').chain("£é".chars()).collect();
    let lines: String = all.chunks(16).map(|line| String::from_iter(line) + "\n").collect();
    for mode in [0, 2, 3, 4, 6, 10, 13, 14, 20, 27] {
        let listing = format!(
            "MODE {mode}:FOR C%=33 TO 126:VDU C%:IF C% MOD 16=0 PRINT\nNEXT:PRINT \"£é\"''\"  ___\"'\"- .  \";\n"
        );
        assert_eq!(screen_after(system, &listing), format!("{lines}\n  ___\n- .\n"), "mode {mode}");
    }
}

fn colours_scrolling_and_banks_make_no_difference(system: &System) {
    let scrolled = "MODE 12:FOR I%=1 TO 50:COLOUR I% MOD 8:COLOUR 128+(I%+3) MOD 8:PRINT;\"Row \";I%:NEXT:VDU 11\n";
    assert_eq!(screen_after(system, scrolled), (20..=50).map(|row| format!("Row {row}\n")).collect::<String>());
    let banks = "MODE 9:PRINT \"first\":SYS \"OS_Byte\",112,2:CLS:PRINT \"second\"\n";
    assert_eq!(screen_after(system, banks), "first\n");
    assert_eq!(screen_after(system, &format!("{banks}SYS \"OS_Byte\",113,2\n")), "second\n");
}

fn text_is_found_off_the_grid_and_drawings_are_not_text(system: &System) {
    let listing = "MODE 13:FOR I%=0 TO 40:GCOL I%:CIRCLE FILL I%*30,300+I%*4,I%*5:LINE 5,I%*4,1200,I%*4:NEXT\n\
        GCOL 3:RECTANGLE FILL 100,700,300,400:GCOL 63:VDU 5:MOVE 68,987:PRINT \"Score: 'p', o.\"\n";
    assert_eq!(screen_after(system, listing), "\n  Score: 'p', o.\n");
}

fn teletext_shows_only_its_text(system: &System) {
    let listing = "MODE 7:PRINT CHR$129;\"Red #_£\":FOR I%=1 TO 2:PRINT CHR$141;\"Tall\":NEXT\n\
        PRINT CHR$146;\"abCD\";CHR$131;\"on\";CHR$152;\"hidden\"\n";
    assert_eq!(screen_after(system, listing), " Red #_£\n Tall\n\n   CD on\n");
}

fn redefined_characters_are_known(system: &System) {
    assert_eq!(screen_after(system, "MODE 12:PRINT \"A\";:VDU 23,65,1,3,7,15,9,9,5,0:PRINT \"AB\"\n"), "AAB\n");
}

fn a_window_on_the_desktop_is_read(system: &System) {
    system.bench.file("Work/Letters,ffd", "");
    for monitor in ["standard", "vga"] {
        let ran = system.run(&["Work", "--desktop", "--monitor", monitor, "-e", "run 25s", "-e", "screen-text"]);
        assert!(ran.output.contains("Letters") && ran.output.contains("Work"), "{ran:?}");
    }
}

fn the_font_is_found_when_the_system_has_gone(system: &System) {
    let source = " SWI OS_WriteS\n DCB 22, 12, \"Mine now\", 0\n ALIGN\n SWI OS_RemoveCursors\n SWI OS_EnterOS\n TEQP pc, #&C000003\n\
        \x20MOV r0, #0\n LDR r1, stay\n STR r1, [r0, #8]\nstay B stay\n";
    system.assemble("P,ff8", source);
    assert_eq!(system.run(&["P,ff8", "-e", "run 25s", "-e", "screen-text"]), ended(0, "Mine now\n"));
}

#[test]
fn looking_does_not_change_the_run() {
    let system = System::built_in();
    system.bench.file("prog.bas", "MODE 12:REPEAT:PRINT TIME:UNTIL FALSE\n");
    let after = |look| {
        let commands = format!("run 1s\n{look}\nrun 1s\necho ==\nregs\nprint cycles\nscreen-text");
        system.run(&["prog.bas", "-e", &commands]).output.split_once("==\n").unwrap().1.to_owned()
    };
    assert_eq!(after("screen-text"), after("print 0"));
}
