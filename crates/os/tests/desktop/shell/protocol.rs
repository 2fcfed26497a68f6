//! TaskWindow's messages, as a parent sees them on the built-in system and on RISC OS 3.10.
//!
//! With `SYRACUSE_RECORD` set, the test on Acorn's ROM writes what it finds into `task_window.steps`.

use std::path::PathBuf;
use std::sync::Arc;

use syracuse_machine::{Config, Input, Limit, Machine, Model, NoHost, OsVersion, Time, default_cmos};
use syracuse_media::adfs::{self, Format};
use syracuse_media::floppy::Floppy;
use syracuse_media::volume::Volume;
use syracuse_os::Boot;
use syracuse_riscos::cmos;

use super::user::{LISTING, OBEY, TEXT};
use crate::rig::{acorn_rom, case};

/// Where `parent.bas` leaves the log's length and then the log, and where it marks its end.
const LOG: u32 = 0x18000;
const MARK: u32 = 0x1FFFC;
const BOOT_BY_RUNNING: u8 = 2;

const START: &str = "Mount 0\nChangeDynamicArea -RamFsSize 64K\nDesktop Run ADFS::0.$.Start\n";
const KEYS: &str = r#"1 SYS "TaskWindow_TaskInfo",0 TO A%:SYS "OS_Byte",229,0,255 TO ,B%:PRINT ;A%<>0;" ";B%
2 T%=TIME:PRINT ;INKEY(25);" ";TIME-T%>12;" ";INKEY(-1);" ";INKEY(-256)
3 FOR I%=1 TO 7:PRINT ;GET;" ";:NEXT
4 *FX 229,1
5 FOR I%=1 TO 4:PRINT ;GET;" ";:NEXT
6 *FX 229,0
7 *FX 225,200
8 PRINT ;GET
9 *FX 225,1
"#;
const BUSY: &str = "1 ON ERROR PRINT REPORT$:END\n2 PRINT \"busy\":REPEAT UNTIL FALSE\n";
const SLEEP: &str = r#"1 SYS "OS_Module",6,,,4 TO ,,W%:!W%=0:OSCLI "Set Word "+STR$W%
2 REPEAT SYS "OS_UpCall",6,W% TO A%:UNTIL !W%:PRINT "woke ";A%
"#;
const TASK: &str = r#"1 ON ERROR PRINT ;ERR;" ";REPORT$:END
2 SYS "Wimp_Initialise",200,&4B534154,"Inner"
"#;

fn steps_path() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/desktop/shell/task_window.steps")
}

fn floppy(steps: &str) -> Box<Floppy> {
    let files = [
        ("!Boot", OBEY, START),
        ("Start", OBEY, "WimpSlot -min 96K -max 96K\nBASIC -quit Parent\n"),
        ("Parent", LISTING, include_str!("parent.bas")),
        ("Steps", TEXT, steps),
        ("Script", OBEY, "Echo one\nBASIC -quit Short\nEcho three\nError 1 Four\nEcho five\n"),
        ("Typed", TEXT, "Echo one\rEcho two\r"),
        ("Short", LISTING, "1 PRINT \"two\"\n"),
        ("Get", LISTING, "1 ON ERROR PRINT REPORT$:END\n2 A%=GET\n"),
        ("Memory", LISTING, "1 PRINT ;~HIMEM\n"),
        ("Keys", LISTING, KEYS),
        ("Busy", LISTING, BUSY),
        ("Sleep", LISTING, SLEEP),
        ("Task", LISTING, TASK),
    ];
    let mut disc = adfs::format(vec![0; Format::E.size() as usize], Format::E, "Test").unwrap();
    for (name, file_type, text) in files {
        // BASIC says so if it has had to number a listing's lines.
        let numbered = |(index, line)| format!("{} {line}\n", index + 1);
        let text: String =
            if name == "Parent" { text.lines().enumerate().map(numbered).collect() } else { text.into() };
        disc.save(&[name.into()], 0xFFF0_0040 | file_type << 8, 0, text.as_bytes()).unwrap();
    }
    disc.set_boot_option(BOOT_BY_RUNNING).unwrap();
    Box::new(Floppy::from_image(&disc.into_storage()).unwrap())
}

/// The parent's line for each case.
fn results(cases: &[case::Case], acorn_rom: Option<Arc<[u8]>>) -> Vec<String> {
    let config = Config { ram: 4 << 20, ..Config::new(Model::A3000) };
    let mut settings = default_cmos(&config, OsVersion::RiscOs3);
    settings[cmos::BELL_BOOT_AND_DATA] |= cmos::BOOT;
    settings[cmos::CHECKSUM] = cmos::checksum(&settings);
    let (own_rom, firmware) = syracuse_os::builtin(Boot::command("ADFS:Run ADFS::0.$.!Boot"));
    let mut machine = Machine::new(config, acorn_rom.clone().unwrap_or(own_rom), settings).unwrap();
    if acorn_rom.is_none() {
        machine.install_firmware(firmware);
    }
    machine.set_drawing(false);
    let steps: String = cases.iter().flat_map(|case| [case.calls, "\n"]).collect();
    machine.input(Input::InsertFloppy { drive: 0, disc: floppy(&steps) });
    while machine.peek(MARK) != Some(u32::from_le_bytes(*b"DONE")) {
        assert!(machine.now() < Time::from_secs(150), "the parent never finished: {:?}", machine.take_notices());
        machine.run(&mut NoHost, Limit::time(machine.now() + Time::from_millis(500)));
    }
    let mut log = vec![0; machine.peek(LOG).unwrap() as usize];
    machine.peek_bytes(LOG + 4, &mut log);
    let lines: Vec<String> = String::from_utf8(log).unwrap().lines().map(|line| line.trim_end().into()).collect();
    assert_eq!(lines.len(), cases.len(), "{lines:#?}");
    lines
}

fn check(acorn_rom: Option<Arc<[u8]>>) {
    let (text, is_risc_os) = (std::fs::read_to_string(steps_path()).unwrap(), acorn_rom.is_some());
    let cases = case::parse(&text);
    let results = results(&cases, acorn_rom);
    if is_risc_os && std::env::var_os("SYRACUSE_RECORD").is_some() {
        let mut lines: Vec<String> = text.lines().map(String::from).collect();
        for (case, found) in cases.iter().zip(&results) {
            let arrow = if found.is_empty() { "" } else { " => " };
            lines[case.line_number - 1] = format!("{}{arrow}{found}", case.calls);
        }
        return std::fs::write(steps_path(), lines.join("\n") + "\n").unwrap();
    }
    let difference = |(case, found): (&case::Case, &String)| {
        let fault = if is_risc_os { case.fault_on_risc_os(found) } else { case.fault_on_built_in(found) }?;
        Some(format!("line {}: {}\n    gave {found}\n    {fault}\n", case.line_number, case.calls))
    };
    let differences: String = cases.iter().zip(&results).filter_map(difference).collect();
    assert!(differences.is_empty(), "\n{differences}");
}

#[test]
fn task_windows_keep_to_the_protocol() {
    check(None);
}

#[test]
#[ignore = "needs the corpus"]
fn risc_os_keeps_to_the_recorded_protocol() {
    check(Some(acorn_rom()));
}
