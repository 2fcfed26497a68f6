//! However the process ends, its discs open.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::time::Instant;

use syracuse_media::adfs::{Adfs, Format};
use syracuse_media::floppy::Floppy;
use syracuse_media::volume::{Storage, Volume, walk};
use syracuse_session::create_disc;

use super::*;

/// Saves files of many lengths to a floppy and a hard disc, for ever.
const WRITER: &str = r#"
        MOV     r8, #1
again   ADR     r1, floppy
        BL      save
        ADR     r1, hard_disc
        BL      save
        ADD     r8, r8, #1
        B       again
save    AND     r0, r8, #7
        ADD     r0, r0, #'0'
        STRB    r0, [r1, #11]
        MOV     r0, #0
        MOV     r2, #0
        MOV     r3, #0
        MOV     r4, #&8000
        AND     r5, r8, #31
        ADD     r5, r4, r5, LSL #9
        SWI     OS_File
        MOV     pc, lr
floppy  DCB     "ADFS::0.$.Fn", 0
        ALIGN
hard_disc
        DCB     "ADFS::4.$.Fn", 0
"#;

fn bench_with_discs() -> Bench {
    let bench = Bench::new();
    create_disc(&bench.path("disc.adf"), Format::E, "Floppy").unwrap();
    create_disc(&bench.path("disc.hdf"), Format::Ide { megabytes: 4 }, "Hard").unwrap();
    bench.file("Writer,ff8", syracuse_asm::assemble(WRITER, 0x8000).unwrap().bytes);
    bench
}

/// Reads every file, and returns how many there are and what is wrong with the map.
fn read_all(storage: impl Storage) -> (usize, Vec<String>) {
    let mut disc = Adfs::open(storage).unwrap();
    let files = walk(&mut disc).unwrap();
    let unreadable =
        files.iter().filter(|(path, entry)| !entry.is_directory && disc.read(path, 0, u32::MAX).is_err()).count();
    let mut faults = disc.check();
    faults.extend((unreadable > 0).then(|| format!("{unreadable} files cannot be read")));
    (files.len(), faults)
}

fn read_floppy(path: &Path) -> (usize, Vec<String>) {
    read_all(Floppy::from_image(&fs::read(path).unwrap()).unwrap())
}

fn kill_at_random(kills: usize) {
    let bench = bench_with_discs();
    let arguments = ["Writer,ff8", "disc.adf", "disc.hdf", "-e", "run 250ms"];
    let start = Instant::now();
    assert_eq!(bench.run(&arguments).status, Some(0));
    let whole_run = start.elapsed();
    assert_eq!(read_floppy(&bench.path("disc.adf")), (8, Vec::new()));

    let (mut landed, mut moments) = (0, random(1992));
    while landed < kills {
        let mut child = bench.headless(&arguments).spawn().unwrap();
        std::thread::sleep(whole_run * (moments.next().unwrap() % 1000) as u32 / 1000);
        child.kill().unwrap();
        landed += usize::from(child.wait().unwrap().signal().is_some());
        assert_eq!(read_floppy(&bench.path("disc.adf")), (8, Vec::new()), "after kill {landed}");
        let checked = bench.disc(&["check", "disc.hdf"]);
        assert!(checked.status == Some(0) && checked.output.contains("8 files"), "after kill {landed}: {checked:?}");
    }
}

#[test]
fn a_kill_leaves_images_that_open() {
    kill_at_random(20);
}

#[test]
#[ignore = "slow, so it runs with the corpus"]
fn a_thousand_kills_leave_images_that_open() {
    kill_at_random(1000);
}

#[test]
fn a_signal_flushes_the_discs_first() {
    for (name, number) in [("-INT", 2), ("-TERM", 15), ("-HUP", 1)] {
        let bench = bench_with_discs();
        let mut child = bench.headless(&["disc.adf", "--no-autostart"]).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        input.write_all(b"run 500ms\ntype CDir ADFS::0.$.Made\\n\nrun 100ms\nprint 1\n").unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        assert!(Command::new("sh").args(["-c", &format!("kill {name} {}", child.id())]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!(read_floppy(&bench.path("disc.adf")), (1, Vec::new()));
    }
}

#[test]
fn a_full_host_disc_is_reported_and_the_image_left_whole() {
    let bench = bench_with_discs();
    let mut shell = bench.prepare("sh");
    shell.env("TMPDIR", bench.0.path());
    shell.args(["-c", "ulimit -f 100 && exec \"$0\" disc.adf --no-autostart --headless", program()]);
    let ran = finish(&mut shell, b"run 500ms\ntype CDir ADFS::0.$.Made\\n\nrun 100ms\n");
    assert!(ran.status == Some(2) && ran.errors.contains("the changes to disc.adf cannot be saved"), "{ran:?}");
    assert_eq!(read_floppy(&bench.path("disc.adf")), (0, Vec::new()));
    assert_eq!(names_in(bench.0.path()), ["Writer,ff8", "disc.adf", "disc.hdf"]);
}

#[test]
fn a_hard_disc_that_the_host_has_no_room_for_is_left_sound() {
    let bench = bench_with_discs();
    let before = fs::read(bench.path("disc.hdf")).unwrap();
    let mut shell = bench.prepare("sh");
    shell.env("TMPDIR", bench.0.path());
    // In blocks of 512 bytes: the sectors are within the limit, but the journal after them is not.
    let script = format!("ulimit -f {} && exec \"$0\" disc.hdf --no-autostart --headless", before.len() / 512);
    shell.args(["-c", &script, program()]);
    let ran = finish(&mut shell, b"run 500ms\ntype CDir ADFS::4.$.Made\\n\nrun 100ms\n");
    assert!(ran.errors.contains("the changes to disc.hdf cannot be saved"), "{ran:?}");
    assert!(fs::read(bench.path("disc.hdf")).unwrap() == before);
    let rescued = bench.disc(&["ls", "disc (restored).hdf"]);
    assert!(rescued.output.contains("Made"), "{rescued:?}");
    assert!(ran.errors.trim_end().ends_with("disc (restored).hdf"), "the last word is where they are: {ran:?}");
}
