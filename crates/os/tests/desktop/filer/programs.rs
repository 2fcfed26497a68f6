//! The Filer with applications and other tasks.

use syracuse_machine::Key;

use super::desk::{BASIC, DATA, Desk, TEXT};
use crate::bare_rig::OBEY;

const OPEN_ROOT: &str = "Filer_OpenDir HostFS::Work.$ 100 940";
const OPEN_FILES: &str = "Filer_OpenDir HostFS::Work.$.Files 100 600";
const SAVE_AT_POINTER: &str = "T%=TIME:REPEAT SYS \"Wimp_Poll\",0,b%:UNTIL TIME>T%+100:SYS \"Wimp_GetPointerInfo\",,b%+8:!b%=52:b%!12=0:b%!16=1:\
        b%!40=&FFF:$(b%+44)=\"Fresh\"+CHR$0:SYS \"Wimp_SendMessage\",18,b%,b%!20";

/// A task with a window called `Spy`, which logs the messages that it is sent and takes files of type Data.
/// It runs the given line at a click in its window.
fn spy(at_click: &str) -> Vec<u8> {
    let listing = format!(
        "10 DIM b% 256:SYS \"Wimp_Initialise\",200,&4B534154,\"Spy\":SYS \"OS_File\",11,\"HostFS::Work.$.Log\",&FFF
20 FOR i%=0 TO 87:b%?i%=0:NEXT:!b%=900:b%!4=200:b%!8=1200:b%!12=400:b%!24=-1:b%!28=&84000012:b%!32=&01070207
30 b%!44=-200:b%!48=300:b%!56=&19:b%!60=&3000:$(b%+72)=\"Spy\"
40 SYS \"Wimp_CreateWindow\",,b% TO w%:!b%=w%:SYS \"Wimp_GetWindowState\",,b%:SYS \"Wimp_OpenWindow\",,b%
50 REPEAT SYS \"Wimp_Poll\",1,b% TO r%
60 IF r%=6 THEN {at_click}
70 IF r%>=17 AND b%!16>=2 AND b%!16<=5 THEN PROCmessage
80 UNTIL FALSE
90 DEF PROCmessage:SYS \"XOS_GenerateError\",b%+44 TO n$
100 f%=OPENUP\"HostFS::Work.$.Log\":PTR#f%=EXT#f%:BPUT#f%,STR$(b%!16)+\" \"+STR$~(b%!40)+\" \"+n$:CLOSE#f%
110 IF b%!16=2 THEN f%=OPENOUT n$:BPUT#f%,\"saved\":CLOSE#f%
120 IF b%!16=2 OR (b%!16=5 AND b%!40=&FFD) THEN b%!12=b%!8:b%!16=3-(b%!16=5):SYS \"Wimp_SendMessage\",17,b%,b%!4
130 ENDPROC\n"
    );
    listing.into()
}

fn desk_with_spy(files: &[(&str, u32, &[u8])], at_click: &str) -> Desk {
    let (program, run) = (spy(at_click), b"WimpSlot -min 32K -max 32K\nRun <Obey$Dir>.Image");
    let application: [(&str, u32, &[u8]); 2] = [("!Watch.Image", BASIC, &program), ("!Watch.!Run", OBEY, run)];
    let mut desk = Desk::new(&[files, &application].concat(), &format!("{OPEN_ROOT}\n{OPEN_FILES}"));
    desk.double_click(Key::SELECT, "!Watch");
    desk
}

fn log(desk: &mut Desk) -> Vec<String> {
    String::from_utf8(desk.file("Log").unwrap())
        .unwrap()
        .lines()
        .map(|line| line.replace("HostFS::Work.$.", ""))
        .collect()
}

#[test]
fn applications_are_booted_once_as_they_are_seen() {
    let boot = b"Set Boots <Boots>x\nCreate HostFS::Work.$.Log<Boots>";
    let mut desk = Desk::new(&[("Games.!Game.!Boot", OBEY, boot), ("Games.!Game.Inside", TEXT, b"")], OPEN_ROOT);
    assert_eq!(desk.names(""), ["Games"]);
    for _ in 0..2 {
        desk.double_click(Key::ADJUST, "Games");
        desk.choose(desk.inside("Work.$.Games"), &["Open parent"]);
    }
    assert_eq!(desk.names(""), ["Games", "Logx"]);
    desk.double_click(Key::ADJUST, "Games");
    desk.set_key(Key::LEFT_SHIFT, true);
    desk.double_click(Key::SELECT, "!Game");
    desk.find("Inside");
}

#[test]
fn a_double_click_is_offered_to_tasks_before_it_is_run() {
    let script = b"Create HostFS::Work.$.Ran";
    let mut desk = desk_with_spy(&[("Files.Taken", DATA, b""), ("Files.Script", OBEY, script)], "END");
    desk.double_click(Key::SELECT, "Taken");
    desk.double_click(Key::SELECT, "Script");
    assert_eq!(log(&mut desk), ["5 FFD Files.Taken", "5 FEB Files.Script"]);
    assert!(desk.file("Ran").is_some());
}

#[test]
fn shift_opens_any_file_as_text() {
    let alias = "Set Alias$@RunType_FFF Copy %%0 HostFS::Work.$.Shown ~C~V";
    let mut desk = Desk::new(&[("Script", OBEY, b"Error Ran")], &format!("{alias}\n{OPEN_ROOT}"));
    desk.set_key(Key::LEFT_SHIFT, true);
    desk.double_click(Key::SELECT, "Script");
    assert_eq!(desk.file("Shown").unwrap(), b"Error Ran");
}

#[test]
fn a_selection_is_dragged_to_another_task() {
    let mut desk = desk_with_spy(&[("Files.One", DATA, b""), ("Files.Two.Inner", TEXT, b"")], "END");
    desk.click(Key::SELECT, "One");
    desk.click(Key::ADJUST, "Two");
    desk.drag(Key::SELECT, desk.find("One"), desk.inside("Spy"));
    assert_eq!(log(&mut desk), ["3 FFD Files.One", "3 1000 Files.Two"]);
    assert!(!desk.is_selected("One"));
}

#[test]
fn another_task_saves_into_a_window() {
    let mut desk = desk_with_spy(&[("Files.One", DATA, b"")], SAVE_AT_POINTER);
    desk.click_at(Key::SELECT, desk.inside("Spy"));
    desk.move_to(desk.inside("Work.$.Files"));
    desk.wait(1500);
    assert_eq!(log(&mut desk), ["2 FFF Files.Fresh", "4 FFF Files.Fresh"]);
    desk.find("Fresh");
}

#[test]
fn with_confirm_a_save_asks_before_it_replaces() {
    let mut desk = desk_with_spy(&[("Files.Fresh", DATA, b"old")], SAVE_AT_POINTER);
    desk.choose(desk.inside("Work.$.Files"), &["Options", "Confirm"]);
    for (key, contents) in [("Escape", "old"), ("Return", "saved\n")] {
        desk.click_at(Key::SELECT, desk.inside("Spy"));
        desk.move_to(desk.inside("Work.$.Files"));
        desk.wait(1500);
        desk.find("there already");
        desk.answer(key);
        assert_eq!(desk.file("Files.Fresh").unwrap(), contents.as_bytes());
    }
}

#[test]
fn a_boot_file_that_fails_or_loops_does_not_stop_the_rest() {
    let files: [(&str, u32, &[u8]); 3] = [
        ("Games.!A.!Boot", OBEY, b"Error Broken"),
        ("Games.!B.!Boot", BASIC, b"10 REPEAT UNTIL FALSE\n"),
        ("Games.!C.!Boot", OBEY, b"Create HostFS::Work.$.Booted"),
    ];
    let mut desk = Desk::new(&files, OPEN_ROOT);
    desk.double_click(Key::SELECT, "Games");
    desk.find("Broken");
    desk.answer("Return");
    desk.set_key(Key::named("Alt").unwrap(), true);
    desk.answer("Break");
    assert!(desk.file("Booted").is_some(), "see {}", desk.save_picture());
}

#[test]
fn opening_or_closing_needs_a_name() {
    for command in ["Filer_OpenDir", "Filer_CloseDir"] {
        let mut desk = Desk::new(&[("Script", OBEY, command.as_bytes())], OPEN_ROOT);
        desk.double_click(Key::SELECT, "Script");
        desk.find(&format!("Syntax: *{command}"));
    }
}

#[test]
fn a_program_has_a_job_done_and_is_not_asked_about_replacing() {
    let copy = "SYS \"Wimp_StartTask\",\"Filer_Action\" TO t%:SYS &40F80,t%,\"HostFS::Work.$.Files\":\
        FOR i%=1 TO 99:SYS &40F81,t%,\"One\":NEXT:SYS &40F81,t%,\"Two One\":SYS &40F82,t%,0,0,\"HostFS::Work.$\",15";
    let mut desk = desk_with_spy(&[("Files.One", DATA, b"1"), ("Files.Two", DATA, b"2"), ("Two", DATA, b"old")], copy);
    desk.click_at(Key::SELECT, desk.inside("Spy"));
    desk.wait(2000);
    assert_eq!([desk.file("One").unwrap(), desk.file("Two").unwrap()], [b"1", b"2"]);
}

#[test]
fn the_commands_work_in_the_desktop() {
    let script = b"Filer_Boot <Obey$Dir>.Deep.!App\nFiler_CloseDir HostFS::Work.$.Files\nFiler_Run <App$Dir>";
    let files: [(&str, u32, &[u8]); 4] = [
        ("Script", OBEY, script),
        ("Files.Sub.One", DATA, b""),
        ("Deep.!App.!Boot", OBEY, b"Set App$Dir <Obey$Dir>"),
        ("Deep.!App.!Run", OBEY, b"Filer_OpenDir <Obey$Dir> -SmallIcons"),
    ];
    let mut desk =
        Desk::new(&files, &format!("{OPEN_ROOT}\n{OPEN_FILES}\nFiler_OpenDir HostFS::Work.$.Files.Sub 700 400"));
    desk.double_click(Key::SELECT, "Script");
    assert!(desk.shows("Deep.!App") && !desk.shows("$.Files"));
}

#[test]
fn without_the_desktop_files_are_run_in_place() {
    let files: [(&str, u32, &[u8]); 2] =
        [("!App.!Boot", OBEY, b"Set Order b"), ("!App.!Run", OBEY, b"Set Order <Order>r%0")];
    let script = "Dir HostFS::Work.$\nFiler_Boot !App\nFiler_Boot Nope\nFiler_OpenDir <Unset$Dir>\nFiler_CloseDir X\n\
        Filer_Run !App 1\nEcho <Order> { > Log }";
    let mut desk = Desk::switched_on(&files, script);
    desk.wait(300);
    assert_eq!(desk.file("Log").unwrap(), b"br1 \n\r");
}

#[test]
fn killing_the_filer_takes_its_windows_and_the_drives() {
    let script = b"RMKill Filer\nCreate HostFS::Work.$.After";
    let mut desk = Desk::new(&[("Kill", OBEY, script)], OPEN_ROOT);
    desk.double_click(Key::SELECT, "Kill");
    assert!(desk.file("After").is_some() && !desk.shows("Work") && !desk.shows("RAM"));
}

#[test]
fn other_filing_systems_filers_are_started() {
    let source = "
        DCD 0, 0, 0, service, title, title, 0
title:  DCB \"Other\", 0
start:  DCB \"Create HostFS::Work.$.Started\", 0
        ALIGN
service: TEQ r1, #&4B
        MOVNE pc, lr
        LDR r1, [r12]
        STR r0, [r12]
        TEQ r1, #0
        MOVNE r1, #&4B
        ADREQ r0, start
        MOV pc, lr";
    let module = crate::bare_rig::assemble(source, 0).bytes;
    let mut desk = Desk::new(&[("Other", crate::bare_rig::MODULE, &module)], "RMLoad HostFS::Work.$.Other");
    assert!(desk.file("Started").is_some() && desk.shows("RAM"));
}
