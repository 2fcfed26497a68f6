//! Task windows in the viewer, by mouse and keys.

use syracuse_machine::{Limit, Time};

use super::user::{ABSOLUTE, Disc, LISTING, OBEY, SWITCHER, User, assemble};

const COUNT: &str = "1 REPEAT N%+=1:IF N% MOD 500=0 PRINT \"Count \";N%\n2 UNTIL FALSE\n";

#[test]
#[ignore = "the Wimp is not ready for it yet"]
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
    user.sees("still running");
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
#[ignore = "the Wimp is not ready for it yet"]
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
