//! What applications take for granted of the desktop that they are started in.

use crate::bare_rig::{Disc, OBEY, assemble};
use crate::filer::desk::{BASIC, Desk};
use crate::shell::user::User;

const MODULE: u32 = 0xFFA;
const START_WIMP: u32 = 0x49;
const START_FILER: u32 = 0x4B;
const INITIALISE: &str = r#"10 DIM b% 256:SYS "Wimp_Initialise",200,&4B534154,"App":SYS "Wimp_Poll",0,b%"#;

/// A module that answers this service call once, with a command that makes the file `Started`.
fn module_started_by(service: u32) -> Vec<u8> {
    let source = format!(
        r#"DCD 0, 0, 0, serve, title, title, 0
         title: DCB "Keen", 0 / ALIGN
         serve: TEQ r1, #{service} / MOVNES pc, lr
         STMFD sp!, {{lr}} / LDR lr, [r12] / TEQ lr, #0
         STREQ r1, [r12] / ADREQ r0, command / MOVEQ r1, #0 / LDMFD sp!, {{pc}}^
         command: DCB "Create HostFS::Work.$.Started", 0 / ALIGN"#
    );
    assemble(&source, 0).bytes
}

/// Whether the module is asked for its task, when it is loaded and then a task does this.
fn is_module_asked(service: u32, script: &str, statement: &str) -> bool {
    let program = format!("{INITIALISE}\n20 {statement}\n30 REPEAT SYS \"Wimp_Poll\",1,b%:UNTIL FALSE\n");
    let module = module_started_by(service);
    let files = [("Keen", MODULE, &module[..]), ("App", BASIC, program.as_bytes())];
    let mut desk = Desk::switched_on(&files, &format!("RMLoad HostFS::Work.$.Keen\n{script}"));
    desk.wait(2000);
    assert!(desk.shows("Apps"), "{}", desk.save_picture());
    desk.file("Started").is_some()
}

const RUN_APP: &str = "WimpSlot -min 32K -max 32K\nRun HostFS::Work.$.App";

/// On RISC OS the desktop was there first, so `!Run` starts the module's task itself, and must not get two.
#[test]
fn a_module_that_an_application_loads_is_not_asked_for_a_task() {
    for service in [START_WIMP, START_FILER] {
        assert!(!is_module_asked(service, RUN_APP, "REM"), "{service:X}");
        assert!(is_module_asked(service, "Desktop", "REM"), "{service:X}");
    }
}

#[test]
fn the_desktop_command_asks_for_tasks_even_in_the_desktop() {
    assert!(is_module_asked(START_WIMP, RUN_APP, r#"SYS "Wimp_StartTask","Desktop""#));
}

#[test]
fn basic_says_when_there_is_no_memory_to_start_in() {
    let program = format!("{INITIALISE}\n20 SYS \"Wimp_SlotSize\",&400000,-1:SYS \"Wimp_StartTask\",\"BASIC\"\n");
    let mut desk = Desk::switched_on(&[("App", BASIC, program.as_bytes())], RUN_APP);
    desk.wait(2000);
    assert!(desk.shows("Not enough application"), "{}", desk.save_picture());
}

/// Programs that animate at each null event take their pace from this. RISC OS 3.10 gives a lone task 840 a second.
#[test]
fn null_events_come_at_about_the_pace_of_risc_os() {
    let program = format!(
        r#"{INITIALISE}
20 DIM c% 64:P%=c%:[OPT 2:MOV r5,#0:SWI "OS_ReadMonotonicTime":ADD r6,r0,#100
30 .again MOV r0,#0:SWI "Wimp_Poll":ADD r5,r5,#1:SWI "OS_ReadMonotonicTime":CMP r0,r6:BLT again:MOV r0,r5:MOV pc,r14:]
40 B%=b%:n%=USR c%:h%=OPENOUT "HostFS::Work.$.Count":BPUT#h%,STR$n%;:CLOSE#h%
"#
    );
    let mut desk = Desk::switched_on(&[("App", BASIC, program.as_bytes())], RUN_APP);
    desk.wait(2500);
    let count: u32 = String::from_utf8(desk.file("Count").unwrap()).unwrap().parse().unwrap();
    assert!((700..1000).contains(&count), "{count}");
}

#[test]
fn a_game_on_the_icon_bar_finds_the_screen_memory_that_the_machine_started_with() {
    let program = format!(
        "{INITIALISE}\n20 SYS \"OS_ReadDynamicArea\",2 TO ,s%:$(b%+4)=STR$s%:SYS \"Wimp_ReportError\",b%,1,0\n"
    );
    User::new(Disc::default().with("App", BASIC, program), "Run App").sees("163840");
}

#[test]
fn a_question_before_the_desktop_has_started_can_be_answered_either_way() {
    let program = r#"10 MODE 12:DIM b% 64:$(b%+4)="Music?":SYS "Wimp_ReportError",b%,3,"App" TO ,r%
20 PRINT "Answer ";r%
"#;
    let disc = Disc::default().with("App", BASIC, program).with("Go", OBEY, "Set Wimp$State desktop\nRun App");
    let mut user = User::new(disc, "Run Go");
    user.sees("Cancel");
    user.press("Escape");
    user.sees("Answer 2");
    user.sees_no("Cancel");
}
