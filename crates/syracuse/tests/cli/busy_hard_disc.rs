//! A hard disc that is being written all the time is sound, and its files whole, however each run ends.

use std::io::{BufRead, BufReader};
use std::time::Duration;

use syracuse_testkit::noise;

use super::*;

/// For ever saves files, makes, renames and deletes a directory, and writes a stream.
///
/// A file's words all hold the number of its round, which also sets its length. A run goes on from the last one's number.
const WRITER: &str = r#"
        MOV     r0, #17
        ADR     r1, file
        SWI     OS_File
        CMP     r0, #1
        MOVNE   r2, #0
        MOV     r8, r2
again   ADD     r8, r8, #1
        AND     r0, r8, #7
        ADD     r0, r0, #'0'
        ADR     r1, file
        STRB    r0, [r1, #15]
        MOV     r4, #&9000
        AND     r5, r8, #31
        ADD     r5, r5, #1
        ADD     r5, r4, r5, LSL #10
        MOV     r6, r4
fill    STR     r8, [r6], #4
        CMP     r6, r5
        BLO     fill
        MOV     r0, #0
        MOV     r2, r8
        MOV     r3, #0
        SWI     OS_File
        ADR     r0, make
        SWI     XOS_CLI
        ADR     r0, move
        SWI     XOS_CLI
        ADR     r0, delete
        SWI     XOS_CLI
        MOV     r0, #&8F
        ADR     r1, stream
        SWI     OS_Find
        MOV     r1, r0
        MOV     r0, #2
        MOV     r2, #&9000
        MOV     r3, #3072
        SWI     OS_GBPB
        MOV     r0, #0
        SWI     OS_Find
        B       again
file    DCB     "ADFS::4.$.New.F1", 0
        ALIGN
stream  DCB     "ADFS::4.$.Stream", 0
        ALIGN
make    DCB     "CDir ADFS::4.$.Made", 0
        ALIGN
move    DCB     "Rename ADFS::4.$.Made ADFS::4.$.Old.Moved", 0
        ALIGN
delete  DCB     "Delete ADFS::4.$.Old.Moved", 0
"#;

const OLD_FILES: u64 = 12;
const SIGNALS: [Option<&str>; 3] = [None, Some("-TERM"), Some("-KILL")];

struct Rig {
    bench: Bench,
    /// The arguments that choose the machine.
    machine: Vec<String>,
    /// How long it takes to reach the writer, in milliseconds.
    boot: u64,
}

fn old_file(number: u64) -> (String, Vec<u8>) {
    (format!("Old/File{number},ffd"), noise(number, 700 + 5000 * number as usize))
}

fn acorn_rom() -> String {
    fs::canonicalize(syracuse_testkit::corpus(syracuse_testkit::RISC_OS_ROM)).unwrap().display().to_string()
}

impl Rig {
    fn new(format: &str, model: &str, rom: &str, boot: u64) -> Self {
        let bench = Bench::new();
        bench.file("source/!Boot,ff8", syracuse_asm::assemble(WRITER, 0x8000).unwrap().bytes);
        fs::create_dir(bench.path("source/New")).unwrap();
        for (name, bytes) in (0..OLD_FILES).map(old_file) {
            bench.file(&format!("source/{name}"), bytes);
        }
        assert_eq!(bench.disc(&["create", "disc.hdf", "source", "--format", format]).status, Some(0));
        Self { bench, machine: ["--model", model, "--rom", rom].map(String::from).into(), boot }
    }

    fn machine(&self) -> Command {
        let mut command = self.bench.headless(&["disc.hdf"]);
        command.args(&self.machine);
        command
    }

    /// Lets the writer work, and ends the run `milliseconds` later: the guest's for a last command, else the host's.
    fn run_and_end(&self, signal: Option<&str>, milliseconds: u64) {
        let Some(signal) = signal else {
            let ran = finish(&mut self.machine(), format!("run {}ms\n", self.boot + milliseconds).as_bytes());
            assert_eq!((ran.status, ran.errors.as_str()), (Some(0), ""));
            return;
        };
        let mut child = self.machine().spawn().unwrap();
        write!(child.stdin.take().unwrap(), "run {}ms\nprint 1\nrun 100000s\n", self.boot).unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        output.read_line(&mut String::new()).unwrap();
        std::thread::sleep(Duration::from_millis(milliseconds));
        assert!(Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), None);
    }

    /// Checks the disc and every file, and returns the latest round that it holds.
    fn check(&self, what: &str) -> u32 {
        let checked = self.bench.disc(&["check", "disc.hdf"]);
        assert_eq!(checked.status, Some(0), "{what}: {checked:?}");
        let _ = fs::remove_dir_all(self.bench.path("out"));
        assert_eq!(self.bench.disc(&["extract", "disc.hdf", "out"]).status, Some(0), "{what}");
        let read = |name: &str| fs::read(self.bench.path("out").join(name)).unwrap();
        for (name, bytes) in (0..OLD_FILES).map(old_file) {
            assert!(read(&name) == bytes, "{what}: {name} has changed");
        }
        let round_of = |name: &String| {
            let bytes = read(&format!("New/{name}"));
            let round = bytes.first_chunk().map_or(0, |&word| u32::from_le_bytes(word));
            assert!(bytes == round.to_le_bytes().repeat(256 * (round as usize % 32 + 1)), "{what}: {name} is torn");
            round
        };
        let rounds: Vec<u32> = names_in(&self.bench.path("out/New")).iter().map(round_of).collect();
        let latest = rounds.iter().copied().max().unwrap_or(0);
        assert_eq!(rounds.len() as u32, latest.min(8), "{what}: a file has gone");
        latest
    }

    fn check_under_risc_os(&self, what: &str) {
        self.bench.file("report/Map,ffd", "");
        let script = "run 15s\nkey F12\nrun 500ms\ntype CheckMap 4 { > HostFS::report.$.Map }\\n\nrun 20s\n";
        fs::copy(self.bench.path("disc.hdf"), self.bench.path("sample")).unwrap();
        let mut command = self.bench.headless(&["sample", "--no-autostart", "--rom", &acorn_rom()]);
        command.args(&self.machine[..2]).args(["--hostfs", "report"]);
        assert_eq!(finish(&mut command, script.as_bytes()).status, Some(0));
        let report = fs::read_to_string(self.bench.path("report/Map,ffd")).unwrap();
        assert!(report.contains("Map good"), "{what}: {report}");
    }

    /// Each run goes on with the disc that the last one left.
    fn end_many_runs(&self, count: usize, seed: u64, mut then: impl FnMut(usize, &str)) {
        let (mut round, mut runs_that_wrote) = (0, 0);
        for (number, (signal, moment)) in SIGNALS.iter().cycle().zip(random(seed)).take(count).enumerate() {
            let what = format!("{:?}, ending {number} by {signal:?}", self.machine);
            self.run_and_end(*signal, moment % 1000);
            let before = std::mem::replace(&mut round, self.check(&what));
            runs_that_wrote += usize::from(round != before);
            then(number, &what);
        }
        assert!(runs_that_wrote >= count / 2, "only {runs_that_wrote} runs wrote");
        let is_disc = |name: &String| name.ends_with(".hdf");
        assert_eq!(names_in(self.bench.0.path()).into_iter().filter(is_disc).collect::<Vec<_>>(), ["disc.hdf"]);
    }
}

#[test]
fn every_kind_of_ending_leaves_it_sound() {
    Rig::new("ide:5M", "a5000", "builtin", 200).end_many_runs(6, 1, |_, _| ());
}

#[test]
#[ignore = "needs the corpus"]
fn three_hundred_endings_leave_it_sound() {
    let acorn = acorn_rom();
    for (seed, (format, model)) in (0..).zip([("ide:20M", "a5000"), ("st506:20M", "a440-1")]) {
        for (rom, boot) in [("builtin", 200), (acorn.as_str(), 12_000)] {
            let rig = Rig::new(format, model, rom, boot);
            rig.end_many_runs(75, seed, |number, what| {
                if number % 25 == 0 {
                    rig.check_under_risc_os(what);
                }
            });
        }
    }
}
