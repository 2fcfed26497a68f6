//! Jan Vibe's 869 graphics programs, on an A5000 with a multisync monitor.

use std::io::Cursor;

use syracuse_machine::{Config, Limit, Model, Monitor, NoHost, Time};
use syracuse_media::volume::Volume;
use syracuse_media::{Media, Options};
use syracuse_riscos::basic::Program;
use syracuse_testkit::read_corpus;

use super::terminal::{System, Terminal};

const PAGE: u32 = 0x8F00;
/// Both systems keep ERR here.
const ERR: u32 = 0x868C;

/// Those of the sample whose pictures are known to differ.
const KNOWN_DIFFERENCES: [&str; 3] = [
    "programs.BAS01.ramtrace", // It shows the memory map.
    "programs.BAS02.shellsor", // It shows how long it took.
    "programs.BAS10.vortex",   // It turns sprites.
];

fn programs() -> Vec<(String, Vec<u8>)> {
    let zip = Cursor::new(read_corpus("titles/janvibe.zip"));
    let Ok(Media::Files(mut tree)) = syracuse_media::open("janvibe.zip", zip, &Options::default()) else { panic!() };
    let (mut folders, mut programs) = (vec![Vec::new()], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in tree.list(&folder).unwrap() {
            let path = [&folder[..], std::slice::from_ref(&entry.name)].concat();
            if entry.is_directory {
                folders.push(path);
            } else if entry.load >> 8 == 0xFF_FFFB {
                programs.push((path.join("."), tree.read(&path, 0, entry.length).unwrap()));
            }
        }
    }
    assert_eq!(programs.len(), 869);
    programs
}

/// Some are damaged.
fn is_whole(program: &[u8]) -> bool {
    Program::length(program).is_some()
}

/// The systems' fonts differ, so both get the same one. Colours do not flash, and output is not copied.
fn prepared(system: System) -> Terminal {
    let config = Config { monitor: Monitor::Multisync, ..Config::new(Model::A5000) };
    let mut terminal = Terminal::with(config, system, &[]);
    terminal.type_line("FOR C%=32 TO 255:VDU 23,C%,0,C%-32,(C%-32)*3,(C%-32)*5,(C%-32)*7,C%-32,0,0:NEXT:C%=0");
    terminal.type_line("*FX 9,0");
    terminal.stop_copying_output();
    terminal
}

/// Starts a program, and gives it this long to finish or to wait for a key.
fn run(fresh: &Terminal, program: &[u8], seconds: u64, pause: u32) -> (Terminal, bool) {
    let mut terminal = fresh.clone();
    assert!(terminal.machine.poke_bytes(PAGE, program));
    terminal.type_line("END");
    terminal.patience = Time::from_secs(seconds);
    terminal.give(&format!("MODE 27:TIME={pause}:RUN"));
    let has_finished = terminal.wait().is_ok();
    (terminal, has_finished)
}

/// The error that it has met, whether or not it caught it.
fn trouble(terminal: &mut Terminal) -> Option<String> {
    let (error, notices) = (terminal.machine.peek(ERR).unwrap_or(0), terminal.machine.take_notices());
    let mut report = [0; 60];
    terminal.machine.peek_bytes(0x8000, &mut report);
    let report = String::from_utf8_lossy(report.split(|&byte| byte == 0).next().unwrap()).into_owned();
    (error != 0 || !notices.is_empty()).then(|| format!("error &{error:X} {report} {notices:?}"))
}

#[test]
#[ignore = "needs the corpus"]
fn those_that_run_on_risc_os_run_here() {
    const SECONDS: u64 = 3;
    let [risc_os, built_in] = [System::RiscOs, System::BuiltIn].map(prepared);
    let (mut running, mut failures) = (0, Vec::new());
    for (name, program) in programs() {
        if is_whole(&program) && trouble(&mut run(&risc_os, &program, SECONDS, 0).0).is_none() {
            running += 1;
            failures.extend(trouble(&mut run(&built_in, &program, SECONDS, 0).0).map(|it| format!("{name}: {it}")));
        }
    }
    println!("{running} run on RISC OS, of which {} fail here: {failures:#?}", failures.len());
    assert!(running > 700 && failures.len() * 50 <= running);
}

/// With the cursor in each of its phases.
fn pictures(mut terminal: Terminal) -> Vec<Vec<u32>> {
    terminal.machine.set_stops(Default::default());
    terminal.machine.set_drawing(true);
    let mut after = |millis| {
        terminal.machine.run(&mut NoHost, Limit::time(terminal.machine.now() + Time::from_millis(millis)));
        terminal.machine.frame().pixels.clone()
    };
    [60, 130, 130, 130].map(&mut after).into()
}

fn are_alike(a: &[Vec<u32>], b: &[Vec<u32>]) -> bool {
    a.iter().any(|picture| b.contains(picture))
}

#[test]
#[ignore = "needs the corpus"]
fn a_sample_of_those_that_finish_draws_the_same_pictures() {
    const SECONDS: u64 = 15;
    let [risc_os, built_in] = [System::RiscOs, System::BuiltIn].map(prepared);
    let mut programs = programs();
    fastrand::Rng::with_seed(1).shuffle(&mut programs);
    programs.retain(|(_, bytes)| is_whole(bytes));
    let (mut compared, mut different) = (0, Vec::new());
    for (name, program) in programs.iter().take(syracuse_testkit::seeds(115).count()) {
        let (mut first, has_finished) = run(&risc_os, program, SECONDS, 0);
        if !has_finished || trouble(&mut first).is_some() {
            continue;
        }
        // Many seed RND from the clock, and never draw the same thing twice.
        let wanted = pictures(first);
        if are_alike(&wanted, &pictures(run(&risc_os, program, SECONDS, 12_345).0)) {
            compared += 1;
            let found = pictures(run(&built_in, program, SECONDS * 4, 0).0);
            different.extend((!are_alike(&wanted, &found)).then_some(name));
        }
    }
    println!("{compared} were compared");
    different.retain(|name| !KNOWN_DIFFERENCES.contains(&name.as_str()));
    assert!(compared > 20 && different.is_empty(), "{different:?} differ, of {compared}");
}
