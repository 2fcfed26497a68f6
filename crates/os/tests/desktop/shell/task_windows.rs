//! Task windows in the viewer, by mouse and keys.

use syracuse_machine::{Limit, Time};

use super::user::{ABSOLUTE, Disc, LISTING, OBEY, SWITCHER, TEXT, User, assemble};

const COUNT: &str = "1 REPEAT N%+=1:IF N% MOD 500=0 PRINT \"Count \";N%\n2 UNTIL FALSE\n";

#[test]
fn ctrl_f12_gives_a_prompt_to_type_at() {
    let mut user = User::new(Disc::default(), "Desktop");
    user.press("Ctrl F12");
    user.sees("Task window");
    user.types("BASIC\nPRINT 6*8");
    user.press("Backspace");
    user.types("7\n");
    user.sees(" 42");
    user.types("QUIT\nWibble\n");
    user.sees("not found");
    user.press("Ctrl F2");
    user.sees("running");
    user.press("Return");
    user.sees_no("Task window");
    user.click_at(SWITCHER, "Select");
    user.sees("Task Manager");
    user.sees_no("Viewer");
}

#[test]
fn a_task_window_starts_the_desktop_on_a_small_machine() {
    let disc = Disc::default().with("Ask", LISTING, "1 INPUT \"Name\";N$:PRINT \"Length \";LEN N$\n");
    let mut user = User::with_memory(1 << 20, disc, "TaskWindow \"Run Ask\" -wimpslot 128k -name Asker -display -quit");
    user.sees("Name?");
    user.types("Fred\n");
    user.sees("Length 4");
    user.sees("Asker (finished)");
}

#[test]
fn a_program_that_never_calls_the_system_leaves_the_desktop_alive() {
    let spin = assemble("SWI OS_WriteI+\"!\" / loop: B loop", 0x8000).bytes;
    let mut user = User::new(Disc::default().with("Spin", ABSOLUTE, spin), "Desktop TaskWindow Spin -name Spinner");
    user.sees("Spinner");
    user.click_at([600, 700], "Menu");
    user.click_on("Kill");
    user.sees("Spinner (finished)");
}

#[test]
fn a_busy_program_is_suspended_resumed_and_escaped_from() {
    let mut user = User::new(Disc::default().with("Count", LISTING, COUNT), "Desktop TaskWindow \"Run Count\"");
    user.sees("Count 1000");
    user.click_at([600, 700], "Menu");
    user.click_on("Suspend");
    user.sees("(suspended)");
    user.press("Escape");
    user.wait(500);
    assert_eq!(user.look().find("Escape"), None);
    user.click_at([600, 700], "Menu");
    user.click_on("Resume");
    user.sees("Escape");
}

#[test]
fn a_crash_is_shown_in_its_window() {
    let crash = assemble("MOV r0, #&1000000 / LDR r0, [r0]", 0x8000).bytes;
    let mut user = User::new(Disc::default().with("Crash", ABSOLUTE, crash), "Desktop TaskWindow Crash -display");
    user.sees("abort on data transfer");
    user.types("Echo <49><50>\n");
    user.sees("12");
    assert_eq!(user.rig.notices(), []);
}

#[test]
fn an_error_before_any_output_goes_to_a_box() {
    let mut user = User::new(Disc::default(), "Desktop TaskWindow Wibble -name Job");
    user.sees("from Job");
    user.sees("not found");
}

#[test]
fn a_killed_obey_file_goes_no_further() {
    let disc = Disc::default().with("Count", LISTING, COUNT).with("Job", 0xFD7, "Run Count\nSet Job$Went On\n");
    let mut user = User::new(disc, "Desktop Run Job");
    user.sees("Count 500");
    user.click_at([600, 700], "Menu");
    user.click_on("Kill");
    user.sees("Task Obey (finished)");
    user.press("F12");
    user.types("Echo [<Job$Went>]\n");
    user.sees("[]");
}

#[test]
fn a_state_saved_in_two_busy_task_windows_runs_on_exactly() {
    let start = "WimpTask TaskWindow \"Run Count\" 64K\nWimpTask TaskWindow \"Run Count\" 64K\n";
    let mut user = User::new(Disc::default().with("Count", LISTING, COUNT).with("Both", OBEY, start), "Desktop Both");
    let mut random = fastrand::Rng::with_seed(17);
    for _ in 0..12 {
        let mut restored = user.rig.machine.restore(&user.rig.machine.save()).unwrap();
        let end = Limit::time(restored.now() + Time::from_micros(random.u64(20_000..150_000)));
        restored.run(&mut user.rig.disc, end);
        user.rig.machine.run(&mut user.rig.disc, end);
        assert!(restored.save() == user.rig.machine.save());
    }
    user.sees("Count ");
}

#[test]
fn a_small_machine_has_room_for_a_task_window_with_no_size_given() {
    for command in ["TaskWindow -display", "Desktop TaskWindow -display"] {
        let mut user = User::with_memory(1 << 20, Disc::default().with("Notes", TEXT, "Apples"), command);
        user.sees("Task window");
        user.types("Notes\n");
        user.sees("Apples");
    }
}

#[test]
fn a_task_that_is_started_from_a_task_window_has_the_real_screen() {
    let mut user = User::new(Disc::default(), "Desktop TaskWindow -display");
    user.sees("Task window");
    user.types("WimpTask Echo <49><50>\n");
    user.sees("12");
    user.sees("SPACE");
    user.press("Space");
    user.sees_no("SPACE");
    user.types("Echo <51><52>\n");
    user.sees("34");
}

#[test]
fn a_programs_error_box_has_the_real_keyboard() {
    let program = "1 DIM e% 20:$(e%+4)=\"Boxed\"+CHR$0:SYS \"Wimp_ReportError\",e%,1,\"It\":PRINT \"After\"\n";
    let mut user = User::new(Disc::default().with("Box", LISTING, program), "Desktop TaskWindow Box -display");
    user.sees("Boxed");
    user.press("Return");
    user.sees("After");
}

#[test]
fn long_output_keeps_its_end_in_view() {
    let program = "1 FOR I%=1 TO 5000:PRINT \"Row \";I%;STRING$(50,\".\"):NEXT\n";
    let mut user = User::new(Disc::default().with("Rows", LISTING, program), "Desktop TaskWindow Rows -quit");
    // That is more than a window keeps.
    user.wait(25_000);
    user.sees("Row 5000.");
}

#[test]
fn a_file_that_is_dragged_in_has_its_name_typed() {
    let disc = Disc::default().with("Apples", TEXT, "").with("Start", OBEY, "WimpTask TaskWindow -display\n");
    let mut user = User::new(disc, "Desktop Start");
    user.sees("Task window");
    user.types("Filer_OpenDir $ 800 280 300 120\n");
    let from = user.sees("Apples");
    user.drag(from, [300, 800]);
    user.sees("*HostFS::Work.$.Apples");
}

#[test]
fn a_running_task_window_is_asked_about_before_the_desktop_ends() {
    let mut user = User::new(Disc::default(), "Desktop TaskWindow -display");
    for (answer, afterwards) in [("Escape", "Task window"), ("Return", "safe to switch off")] {
        user.click_at(SWITCHER, "Menu");
        user.click_on("Shutdown");
        user.sees("running");
        user.press(answer);
        user.sees_no("running");
        user.loses_pointer();
        user.sees(afterwards);
    }
}

#[test]
fn an_error_is_shown_even_if_its_program_has_put_the_default_handler_back() {
    let source = r#"MOV r0, #6 / SWI OS_ReadDefaultHandler / SWI OS_ChangeEnvironment
                    ADR r0, error / SWI OS_GenerateError / error: DCD 1 / DCB "Careless", 0"#;
    let disc = Disc::default().with("Fail", ABSOLUTE, assemble(source, 0x8000).bytes);
    let mut user = User::new(disc, "Desktop TaskWindow Fail -display");
    user.sees("Careless");
    user.types("Echo <49><50>\n");
    user.sees("12");
}

#[test]
fn the_task_manager_kills_a_task_window_and_its_files_are_closed() {
    let mut user = User::new(Disc::default(), "Desktop TaskWindow -display -name Spooler");
    user.sees("Spooler");
    user.types("Spool Log\nEcho kept\n");
    user.press("Ctrl F12");
    user.sees("Task window");
    user.click_at(SWITCHER, "Select");
    let [x, y] = user.sees("TaskWindow");
    user.click_at([x, y + 40], "Menu");
    user.click_on("Kill Spooler");
    user.press("Return");
    user.sees("Spooler (finished)");
    user.press("F12");
    user.types("Rename Log Old\n");
    assert!(user.rig.text_of("Old").contains("kept\n"));
}
