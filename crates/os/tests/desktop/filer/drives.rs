//! The icons on the icon bar.

use syracuse_machine::Key;
use syracuse_media::volume::Volume;

use super::desk::{BASIC, Desk, TEXT};

#[test]
fn a_click_opens_each_kind_of_disc() {
    let mut desk = Desk::new(&[("OnHost", TEXT, b"")], "");
    desk.click(Key::SELECT, ":0");
    desk.find("Drive empty");
    desk.answer("Return");
    desk.insert_floppy("Floppy", &[("OnFloppy", TEXT, b"")]);
    for (icon, shown) in [(":0", "OnFloppy"), ("Work", "OnHost"), ("RAM", "RAM::RamDisc0.$")] {
        desk.click(Key::SELECT, icon);
        desk.find(shown);
    }
    for (icon, shown) in [("Work", "OnHost"), ("RAM", "RAM::RamDisc0.$")] {
        desk.choose(desk.find(icon), &["Dismount"]);
        assert!(!desk.shows(shown) && !desk.shows("Error") && !desk.shows("OK"));
    }
}

#[test]
fn a_floppy_is_named_measured_dismounted_and_formatted() {
    let mut desk = Desk::new(&[], "");
    desk.insert_floppy("Floppy", &[("File", TEXT, &[0; 100 << 10])]);
    let drive = desk.find(":0");
    desk.enter_in_menu(drive, &["Name disc"], "mine");
    assert_eq!(desk.floppy().name(), "mine");
    desk.click_at(Key::SELECT, drive);
    desk.find("ADFS::mine.$");
    desk.choose(drive, &["Dismount"]);
    assert!(!desk.shows("mine"));
    desk.choose(drive, &["Free"]);
    for text in ["ADFS::mine", "696K", "104K", "800K"] {
        desk.find(text);
    }
    desk.choose(drive, &["Format", "800K (E)"]);
    desk.answer("Return");
    desk.wait(3000);
    assert_eq!(desk.floppy().list(&[]).unwrap(), []);
}

#[test]
fn a_registered_routine_gives_the_free_space() {
    let program = "10 SYS \"OS_Module\",6,,,200 TO ,,code%:FOR pass%=0 TO 2 STEP 2:P%=code%:[OPT pass%
20 CMP R0,#1:MOVEQ R0,#ASC\"Z\":STREQ R0,[R2]:MOVEQ R0,#2:LDMEQFD R13!,{PC}
30 MOV R0,#900:STR R0,[R2]:STR R12,[R2,#4]:SUB R0,R0,R12:STR R0,[R2,#8]:LDMFD R13!,{PC}:]:NEXT
40 SYS \"Free_Register\",153,code%,111:SYS \"Free_Register\",153,code%,222:SYS \"Free_DeRegister\",153,code%,222\n";
    let mut desk = Desk::new(&[("Register", BASIC, program.as_bytes())], "Run HostFS::Work.$.Register");
    desk.choose(desk.find("Work"), &["Free"]);
    for text in ["HostFS::Z", "900", "111", "789"] {
        desk.find(text);
    }
}
