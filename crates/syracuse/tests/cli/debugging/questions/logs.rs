use super::commands;
use crate::{Bench, finish};

/// What the logs say of `files.s`, without the times or the host folder's name.
fn logged(rom: &str, logs: &[&str]) -> Vec<String> {
    let bench = Bench::new();
    bench.file("files.s", include_str!("files.s"));
    bench.file("Work/Readme", "");
    assert_eq!(
        finish(bench.prepare(crate::program()).args(["asm", "files.s", "-o", "Work/prog,ff8"]), b"").status,
        Some(0)
    );
    let script = [&["until &8000"], logs, &["run 1s"]].concat();
    let ran = commands(&bench, &["--rom", rom, "--hostfs", "Work", "--start", "prog"], &script);
    ran.output.lines().map(|line| line.split_once(' ').unwrap().1.replace("HostFS::Work.$.", "")).collect()
}

#[track_caller]
fn assert_has_in_order(lines: &[String], wanted: &str) {
    let mut rest = lines.iter();
    for wanted in wanted.lines().map(str::trim) {
        assert!(rest.any(|line| line.starts_with(wanted)), "no {wanted} in\n{}", lines.join("\n"));
    }
}

fn check_files(rom: &str) {
    let wanted = r#"file saved "Scores", 100 bytes
        file opened "Scores" (handle 255) for input
        file read 3 bytes from "Scores" (handle 255)
        file read 97 bytes from "Scores" (handle 255)
        file closed "Scores" (handle 255)
        file not found "Nowhere"
        file loaded "Scores", 100 bytes
        file renamed "Scores" as "Best"
        file created directory "Box"
        file failed to
        file deleted "Best"
        file not found "Best"
        file not found "Music"
        file not found "Missing"
        file opened "Out" (handle 255) for output
        file closed "Out" (handle 255)
        file not found "Level9""#;
    let lines = logged(rom, &["log files"]);
    assert_has_in_order(&lines, wanted);
    assert!(lines.windows(2).all(|pair| pair[0] != pair[1]), "{lines:#?}");
}

fn check_swis(rom: &str) {
    let wanted = r#"swi OS_File r0=10 (save typed) r1="Scores" r2=&FFD
        swi OS_Find r0=64 (open for input) r1="Scores" from &00008020
        swi OS_Find returns r0=255
        swi OS_BGet returns r0=10
        swi OS_GBPB returns r2=&9061 r3=103 r4=100 carry
        swi XOS_File r0=255 (load) r1="Nowhere" r2=&9000 r3=&0 from &0000805C
        swi XOS_File fails with error &D6 "File 'Nowhere' not found"
        swi OS_WriteS "Hi\x1B" from &00008060
        swi XOS_CLI r0="RMLoad Music" from &00008070
        swi XOS_CLI fails with error &D6 "File 'Music' not found"
        swi OS_File r0=255 (load) r1="Level9"
        swi OS_File fails with error &D6 "File 'Level9' not found""#;
    let lines = logged(rom, &["log swis"]);
    assert_has_in_order(&lines, wanted);
    let mut until_the_end = lines.iter().take_while(|line| !line.contains("Level9"));
    assert!(until_the_end.all(|line| !line.contains(" from ") || line.contains(" from &00008")), "{lines:#?}");

    let chosen = logged(rom, &["log swis os_f* XOS_GBPB -OS_File"]);
    let names: Vec<_> = chosen.iter().take(5).map(|line| line.split(' ').nth(1).unwrap()).collect();
    assert_eq!(names, ["OS_Find", "OS_Find", "OS_GBPB", "OS_GBPB", "OS_Find"]);
    assert!(logged(rom, &["log swis", "log files", "log stop"]).is_empty());
}

#[test]
fn files_are_logged_on_the_built_in_system() {
    check_files("builtin");
}

#[test]
fn swis_are_logged_on_the_built_in_system() {
    check_swis("builtin");
}

#[test]
#[ignore = "needs the corpus"]
fn both_are_logged_on_risc_os() {
    let rom = syracuse_testkit::corpus("roms/riscos-3.10.rom");
    check_files(rom.to_str().unwrap());
    check_swis(rom.to_str().unwrap());
}

#[test]
fn basics_calls_are_the_programs_own() {
    let bench = Bench::new();
    bench.file(
        "try.bas",
        "SYS \"OS_Byte\",19\nf%=OPENOUT \"Made\":BPUT#f%,\"abc\":CLOSE#f%\nSYS \"XOS_CLI\",\"Delete Made\"\n",
    );
    let ran = commands(&bench, &["try.bas"], &["log swis OS_Byte OS_CLI", "log files", "run 1s"]);
    let lines: Vec<_> =
        ran.output.lines().map(|line| line.split_once(' ').unwrap().1.replace("swi X", "swi ")).collect();
    let wanted = r#"swi OS_Byte r0=19 (await vsync)
        file opened "Made" (handle 255) for output
        file wrote 4 bytes to "Made" (handle 255)
        file closed "Made"
        swi OS_CLI r0="Delete Made"
        file deleted"#;
    assert_has_in_order(&lines, wanted);
}

#[test]
fn the_systems_inner_calls_are_left_out_unless_all_are_asked_for() {
    let bench = Bench::new();
    let count = |log: &str| {
        commands(&bench, &["--no-autostart"], &["run 200ms", log, "type Desktop\\n", "run 1s"]).output.lines().count()
    };
    assert!(count("log swis all") > count("log swis") + 10);
}

#[test]
fn a_logged_run_is_the_same_run() {
    let bench = Bench::new();
    let end = |first: &[&str]| {
        let ran = commands(
            &bench,
            &[],
            &[first, &["run 30f", "print crc(&2000000,&400000)", "print cycles", "regs all"]].concat(),
        );
        assert_eq!(ran.status, Some(0), "{ran:?}");
        ran.output
    };
    assert_eq!(end(&["log swis all to calls.txt", "log files to files.txt", "trace irq.txt mode irq"]), end(&[]));
    let ran = commands(&bench, &[], &["log swis OS_Fiel"]);
    assert!(ran.status == Some(2) && ran.errors.contains("did you mean 'OS_File'"), "{ran:?}");
}
