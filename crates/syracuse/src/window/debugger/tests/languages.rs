//! Source, frames and variables, for programs in assembler, C and BASIC.

use std::path::Path;

use egui::{Key, Modifiers};

use super::User;
use crate::window::debugger::tab::Tab;

const C_PROGRAM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../debug/tests/debugger/fixtures/c/ship.elf");
const BASIC_PROGRAM: &str = "\
100 DIM score%(150):name$=\"Zarch\"
110 FOR turn%=1 TO 3
120 PROCaward(turn%*10)
130 NEXT
140 END
200 DEF PROCaward(points%)
210 score%(turn%)=points%
220 total%=score%(1)+points%
230 ENDPROC
";

impl User {
    fn line(&self) -> u32 {
        self.0.state().panels.state.line_of_frame().unwrap().number
    }

    fn variable(&self, text: &str) -> String {
        let super::Debugged { session, panels, .. } = self.0.state();
        session.debugger().variable(session.machine(), panels.state.frame, text).unwrap().value
    }

    #[track_caller]
    fn steps_through(&mut self, steps: &[(Modifiers, Key, u32)]) {
        for &(modifiers, key, line) in steps {
            self.press(modifiers, key);
            assert_eq!(self.line(), line, "after {modifiers:?} {key:?}");
        }
    }
}

fn line_in_c(text: &str) -> u32 {
    let source = std::fs::read_to_string(Path::new(C_PROGRAM).with_extension("c")).unwrap();
    source.lines().position(|line| line.contains(text)).unwrap() as u32 + 1
}

#[test]
fn basic_is_stepped_by_its_lines_both_ways_and_its_variables_are_edited() {
    let folder = tempfile::tempdir().unwrap();
    let listing = folder.path().join("my game.bas");
    std::fs::write(&listing, BASIC_PROGRAM).unwrap();
    let mut user = User::of(vec![listing]);
    user.open(Tab::Source);
    user.click("Break at line 3.");
    user.click("Continue");
    assert_eq!(user.line(), 3);
    assert!(user.sees("PROCaward(turn%*10)") && user.sees("\"Zarch\""));
    user.click("Break at line 3.");
    assert!(user.0.state().session.debugger().breakpoints().is_empty());

    user.press(Modifiers::NONE, Key::F10);
    assert_eq!((user.line(), user.variable("total%").as_str()), (4, "20"));
    user.steps_through(&[(Modifiers::CTRL, Key::F11, 9), (Modifiers::CTRL, Key::F11, 8)]);
    user.click_exactly("10");
    user.enter("7");
    assert_eq!(user.variable("points%"), "7");
    user.steps_through(&[(Modifiers::NONE, Key::F11, 9)]);
    assert_eq!(user.variable("total%"), "17");

    user.fill_in("Filter the variables", "score");
    user.click("+ score%");
    assert!(user.sees("51 more"));
    user.open(Tab::Watches);
    user.fill_in("Add an", "total%");
    assert!(user.sees("17"));
    user.open(Tab::Stack);
    assert!(user.sees("PROCaward"));
}

#[test]
fn a_frame_of_c_is_chosen_and_shows_its_line_and_its_variables() {
    let mut user = User::of(vec![C_PROGRAM.into()]);
    user.enter("break burn");
    user.click("Continue");
    assert!(user.sees("int left = fuel - amount") && user.sees("+ player"), "Source and Variables come to the front");
    user.click("+ player");
    assert!(user.sees("  fuel"));

    user.open(Tab::Stack);
    user.click_exactly("fly");
    assert_eq!(user.line(), line_in_c("        move("));
    user.open(Tab::Watches);
    user.fill_in("Add an", "player.fuel*1000+1");
    let fuel: u32 = user.variable("player.fuel").parse().unwrap();
    assert!(user.sees(&(fuel * 1000 + 1).to_string()));
}

#[test]
fn the_step_keys_go_by_lines_only_while_the_source_is_in_front() {
    let mut user = User::new();
    user.open(Tab::Source);
    let first = user.line();
    user.press(Modifiers::NONE, Key::F10);
    assert!(user.sees("> next line") && user.line() > first);
    user.steps_through(&[(Modifiers::SHIFT, Key::F10, first)]);
    user.click(&format!("Break at line {}.", first + 2));
    user.click("Continue");
    assert_eq!(user.line(), first + 2);

    user.open(Tab::Disassembly);
    assert!(!user.sees("Back over"));
    user.click(&format!("Break at &{:X}", user.value("pc")));
    assert!(user.0.state().session.debugger().breakpoints().is_empty(), "both margins show the one breakpoint");
}
