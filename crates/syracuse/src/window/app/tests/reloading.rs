//! Working on a program with the window open.

use std::path::Path;

use egui_kittest::kittest::Queryable;

use super::Rig;

/// Build `number` leaves that in R5, and has `Mark` that many words further on.
fn build(program: &Path, number: u32) {
    let source = format!("Start MOV r5,#{number}\n B Mark\n % {number}*4\nMark B Mark\n");
    let path = program.with_file_name("source.s");
    std::fs::write(&path, source).unwrap();
    let built = syracuse_asm::Assembler::new().origin(0x8000).assemble_file(&path).unwrap();
    std::fs::write(program, &built.bytes).unwrap();
    std::fs::write(program.with_file_name("P.sym"), built.symbol_file()).unwrap();
}

impl Rig {
    fn enter(&mut self, line: &str) {
        self.harness.event(egui::Event::Text(line.to_owned()));
        self.harness.step();
        self.harness.key_press(egui::Key::Enter);
        self.harness.run_steps(3);
    }

    #[track_caller]
    fn until_stopped_with(&mut self, expression: &str) {
        self.until(|app| {
            let shared = app.emulator.shared();
            let session = shared.session();
            !session.debugger().is_running() && session.evaluate(expression).is_ok_and(|value| value != 0)
        });
    }
}

#[test]
fn each_way_of_reloading_comes_back_to_the_breakpoint_and_keeps_the_panels() {
    let mut rig = Rig::new();
    let program = rig.folder.path().join("P,ff8");
    build(&program, 1);
    rig.app().open_files(vec![program.clone()]);
    rig.until(|app| app.details.own_title().is_some());
    let title = rig.app().details.title.clone();
    rig.hotkey(egui::Key::D);
    rig.enter("break Mark");
    rig.enter("continue");
    rig.until_stopped_with("r5==1 && pc==Mark");

    build(&program, 2);
    rig.hotkey(egui::Key::F5);
    rig.until_stopped_with("r5==2 && pc==Mark");

    build(&program, 3);
    rig.click(&["Machine", "Press the reset button"]);
    rig.until_stopped_with("r5==3 && pc==Mark");

    rig.click(&["Debug", "Watch for changes"]);
    rig.until(|app| app.details.options.watch);
    // The editor is in front.
    rig.app().prefs.app.pause_in_background = true;
    rig.app().display.focused = false;
    build(&program, 4);
    rig.until_stopped_with("r5==4 && pc==Mark");
    assert!(rig.harness.query_by_label("> break Mark").is_some() && rig.app().debugger.is_open);
    assert_eq!(rig.app().details.title, title);
}

#[test]
fn a_repeat_is_typed_over_several_lines_and_an_endless_one_can_be_stopped() {
    let mut rig = Rig::new();
    rig.until(|app| app.emulator.shared().session().machine().frames() > 5);
    rig.hotkey(egui::Key::D);
    rig.until_stopped_with("1");
    for line in ["poke &40000 0", "repeat 3", "run 1f", "poke &40000 [&40000]+5", "end"] {
        rig.enter(line);
    }
    rig.until_stopped_with("[&40000]==15");

    for line in ["repeat 4000000000", "poke &40000 [&40000]+1", "end"] {
        rig.enter(line);
    }
    rig.until_stopped_with("[&40000]>100");
    rig.harness.key_press(egui::Key::F5);
    rig.harness.run_steps(3);
    rig.settle();
    let count = |rig: &mut Rig| rig.app().emulator.shared().session().evaluate("[&40000]").unwrap();
    let stopped_at = count(&mut rig);
    rig.settle();
    assert_eq!(count(&mut rig), stopped_at);
}
