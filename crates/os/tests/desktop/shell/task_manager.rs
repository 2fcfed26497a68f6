//! The task manager, the palette's menu and F12, by mouse and keys.

use syracuse_machine::{Limit, Stop, Stops, Time};
use syracuse_os::Boot;
use syracuse_riscos::swi;

use super::user::{Disc, LISTING, OBEY, PALETTE, SWITCHER, User};

/// It takes any slot that it is offered. A stubborn one objects to Message_PreQuit.
fn application(name: &str, is_stubborn: bool) -> String {
    format!(
        r#"1 DIM b% 256:SYS "Wimp_Initialise",200,&4B534154,"{name}"
2 REPEAT SYS "Wimp_Poll",1,b% TO e%:a%=b%!16:IF e%<17 OR e%>18 a%=-1
3 IF a%=&400C5 OR a%=8 AND {stubborn} b%!12=b%!8:SYS "Wimp_SendMessage",19,b%,b%!4
4 IF a%=&400C5 AND b%!20>65535 SYS "Wimp_SlotSize",b%!20,-1
5 UNTIL a%=0
"#,
        stubborn = if is_stubborn { "TRUE" } else { "FALSE" }
    )
}

fn user_with(name: &str, is_stubborn: bool) -> User {
    let disc = Disc::default().with("Program", LISTING, application(name, is_stubborn));
    User::new(disc.with("Start", OBEY, "WimpSlot -min 64K -max 64K\nRun Program\n"), "Desktop Run Start")
}

fn choose(user: &mut User, item: &str) {
    user.click_at(SWITCHER, "Menu");
    user.click_on(item);
}

/// Whether a size is shown in the row of this label.
#[track_caller]
fn sees_size(user: &mut User, label: &str, size: &str) {
    let ([_, row], [_, y]) = (user.sees(label), user.sees(size));
    assert_eq!(row, y, "{size} is not beside {label}");
}

#[test]
fn the_display_lists_tasks_and_quits_one() {
    let mut user = user_with("Meek", false);
    user.click_at(SWITCHER, "Select");
    sees_size(&mut user, "Meek", " 64K");
    user.sees("Palette Utility");
    user.menu_on("Meek");
    user.click_on("Quit Meek");
    user.sees_no("Meek");
}

#[test]
fn a_task_that_will_not_quit_can_be_killed_and_gives_its_memory_back() {
    let mut user = user_with("Mule", true);
    choose(&mut user, "Exit");
    choose(&mut user, "Task display");
    user.menu_on("Mule");
    user.click_on("Quit Mule");
    user.wait(500);
    let picture = user.look();
    let before = (2048..4096).step_by(32).find(|size| picture.find(&format!("{size}K")).is_some()).unwrap();
    user.menu_on("Mule");
    user.click_on("Kill Mule");
    user.sees("killed");
    user.press("Return");
    user.sees_no("Mule");
    user.sees(&format!("{}K", before + 64));
}

#[test]
fn bars_are_dragged() {
    let mut user = user_with("Meek", false);
    user.click_at(SWITCHER, "Select");
    let [left, _] = user.sees("Applications");
    // A bar is 8 units long for 1K, and goes with the square root.
    let bar = |kilobytes: i32| left + 482 + 8 * kilobytes.isqrt();
    for (label, kilobytes) in [("Meek", 256), ("Next", 1024)] {
        let [_, y] = user.sees(label);
        user.drag([bar(16), y], [bar(kilobytes), y]);
        user.point_at([100, 500]);
        sees_size(&mut user, label, &format!("{kilobytes}K"));
    }
    user.starts("Run Program");
    user.wait(500);
    assert_eq!(user.sees("1024K")[1], user.sees("Meek")[1] - 40);
}

#[test]
fn exit_leaves_the_prompt_and_the_desktop_can_start_again() {
    let mut user = user_with("Meek", false);
    choose(&mut user, "Exit");
    user.wait(500);
    user.types("Echo <Wimp$State>\n");
    user.sees("commands");
    user.types("Desktop\n");
    user.wait(500);
    user.loses_pointer();
    user.click_at(SWITCHER, "Select");
    user.sees("Task Manager");
    user.sees_no("Meek");
}

#[test]
fn shutdown_offers_a_restart() {
    let mut user = user_with("Meek", false);
    user.press("Ctrl Shift F12");
    user.sees("safe to switch off");
    user.click_on("Restart");
    user.wait(800);
    user.loses_pointer();
    user.click_at(SWITCHER, "Select");
    user.sees("Meek");
}

#[test]
fn f12_gives_a_command_line_that_outlasts_programs_and_errors() {
    let mut user = user_with("Meek", false);
    user.click_at(SWITCHER, "Select");
    user.press("F12");
    user.types("BASIC\nPRINT 6*7\nQUIT\nWibble\nRun Program\nEcho <Wimp$State>\n");
    for text in ["42", "not found", "Wimp is currently active", "commands", "RAM disc"] {
        user.sees(text);
    }
    user.types("\n");
    user.sees_no("not found");
    user.sees("Applications");
}

#[test]
fn a_new_task_is_typed_into_the_menu() {
    let mut user = User::new(Disc::default().with("Program", LISTING, application("Typed", false)), "Desktop");
    user.click_at(SWITCHER, "Menu");
    let [x, y] = user.follow("New task", " command ");
    user.point_at([x + 40, y - 44]);
    user.types("Program\n");
    user.click_at(SWITCHER, "Select");
    user.sees("Typed");
}

#[test]
fn shift_f12_brings_the_icon_bar_forward_and_back() {
    let cover = r#"1 DIM b% 256:SYS "Wimp_Initialise",200,&4B534154,"Cover":FOR i%=4 TO 88 STEP 4:READ b%!i%:NEXT
2 SYS "Wimp_CreateWindow",,b%+4 TO !b%:SYS "Wimp_OpenWindow",,b%:REPEAT SYS "Wimp_Poll",1,b%:UNTIL FALSE
3 DATA 400,8,800,400,0,0,-1,&80000012,&0B070207,&0C0103,0,-400,400,0,0,0,1,0,0,0,0,0
"#;
    const RED: u32 = 0xDD0000;
    let mut user = User::new(Disc::default().with("Cover", LISTING, cover), "Desktop Run Cover");
    for is_covered in [true, false, true] {
        user.wait(300);
        assert_eq!(user.look().colour_at([700, 60]) == RED, is_covered);
        user.press("Shift F12");
    }
}

#[test]
fn the_palette_changes_mode() {
    let mut user = User::with_multisync(Disc::default(), "Desktop");
    user.click_at(PALETTE, "Menu");
    user.follow("16 colours", "(mode 20)");
    user.click_on("(mode 20)");
    user.wait(500);
    assert_eq!(user.look().height(), 512);
    user.loses_pointer();
    user.click_at(SWITCHER, "Select");
    user.sees("Task Manager");
}

#[test]
fn f12_keeps_the_screen_and_escape_after_starting_a_task() {
    let mut user = user_with("Meek", false);
    user.press("F12");
    user.types("WimpTask Program\nEcho <Wimp$State>\n");
    user.sees("commands");
    user.press("Escape");
    user.sees("Escape");
    user.types("\n");
    user.sees_no("commands");
}

#[test]
fn the_idle_desktop_is_up_at_once_and_then_only_waits() {
    let mut user = User::with_memory(1 << 20, Disc::default(), "Desktop");
    assert_ne!(user.look().colour_at(SWITCHER), user.look().colour_at([1000, 60]));
    user.press("Ctrl F12");
    user.click_at(SWITCHER, "Select");
    user.sees("TaskWindow");
    user.wait(500);
    // The desktop's own tasks call their SWIs here, with the number in R10.
    let (rom, _) = syracuse_os::builtin(Boot::default());
    let name = rom.windows(14).position(|bytes| bytes == b"\x03numbered_swi\0").unwrap() + 1;
    let address = u32::from_le_bytes(*rom[..name].last_chunk().unwrap());
    user.rig.machine.set_stops(Stops { breakpoints: vec![address], ..Stops::default() });
    let end = Limit::time(user.rig.machine.now() + Time::from_secs(2));
    while matches!(user.rig.machine.run(&mut user.rig.disc, end), Stop::Breakpoint) {
        assert!(![swi::Wimp_Poll, swi::Wimp_PollIdle].contains(&user.rig.machine.cpu().reg(10)));
    }
}

#[test]
fn a_ram_disc_is_made_by_its_bar() {
    let mut user = User::new(Disc::default(), "Desktop");
    user.click_at(SWITCHER, "Select");
    let [left, _] = user.sees("Applications");
    let [_, top] = user.sees("Tasks");
    // A page down.
    user.click_at([1250, top - 650], "Select");
    let [_, y] = user.sees("RAM disc");
    user.drag([left + 490, y], [left + 482 + 8 * 24, y]);
    sees_size(&mut user, "RAM disc", "576K");
    user.press("F12");
    user.types("Create RAM:Big 80000\nInfo RAM:Big\n");
    user.sees("512");
}
