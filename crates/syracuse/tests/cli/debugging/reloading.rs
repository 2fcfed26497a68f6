//! Rebuilding a program while Syracuse has it open: `reset`, `reload`, `--watch`, and the symbols beside it.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, SystemTime};

use crate::{Bench, finish, names_in, program};

/// Only against hanging.
const PATIENCE: Duration = Duration::from_secs(60);
/// Well past the time that a watch takes to act.
const A_WHILE: Duration = Duration::from_millis(600);

/// Build number V leaves V in R5, and each has `Mark` somewhere else. With SAVES, it first saves V in a file.
const SOURCE: &str = "
Start   MOV     r5, #V
        [ SAVES = 1
        MOV     r0, #10
        ADR     r1, Name
        MOV     r2, #&FD
        ADR     r4, Start
        ADD     r5, r4, #4
        SWI     OS_File
        MOV     r5, #V
        ]
        B       Loop
Name    DCB     \"Score\", 0, 0, 0
        %       V * 8
Loop    ADD     r4, r4, #1
Mark    MOV     r6, r4
        B       Loop
";

/// Makes the build with this number.
type Build = fn(&Bench, u32);

impl Bench {
    fn make(&self, arguments: &[&str]) {
        let ran = finish(self.prepare(program()).args(arguments), b"");
        assert_eq!(ran.status, Some(0), "{ran:?}");
    }

    fn build_with(&self, number: u32, output: &str, more: &[&str]) {
        self.file("source.s", SOURCE);
        fs::create_dir_all(self.path(output).parent().unwrap()).unwrap();
        self.make(&[&["asm", "source.s", "-D", &format!("V={number}"), "-o", output], more].concat());
    }

    /// Makes `P,ff8`, `P.sym` and `P.lst`.
    fn build_number(&self, number: u32) {
        self.build_with(number, "P,ff8", &["-D", "SAVES=0", "--listing", "P.lst"]);
    }

    /// Makes an image or an archive again, as a Makefile would, with its symbols beside it.
    fn build_into(&self, number: u32, saves: bool, image: &str) {
        let saves = format!("SAVES={}", u8::from(saves));
        self.build_with(number, "files/P,ff8", &["-D", &saves, "--symbols", "game.sym"]);
        // An image that is open cannot be replaced by this tool, except under a watch.
        let aside = format!("new-{image}");
        self.make(&["disc", "create", &aside, "files", "--force", "--name", "Game"]);
        fs::rename(self.path(&aside), self.path(image)).unwrap();
    }

    fn converse(&self, arguments: &[&str]) -> Conversation {
        let mut child = self.headless(arguments).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let pass_on = |stream: Box<dyn Read + Send>, sender: Sender<String>| {
            std::thread::spawn(move || {
                BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
            })
        };
        pass_on(Box::new(child.stdout.take().unwrap()), sender.clone());
        pass_on(Box::new(child.stderr.take().unwrap()), sender);
        let mut conversation = Conversation { input: child.stdin.take(), child, lines, heard: Vec::new() };
        conversation.tell(&[]);
        conversation
    }
}

/// A run whose commands are given one at a time, so that files can change between them.
struct Conversation {
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
    /// Both streams.
    heard: Vec<String>,
}

impl Conversation {
    fn send(&mut self, commands: &[&str]) {
        commands.iter().for_each(|command| writeln!(self.input.as_mut().unwrap(), "{command}").unwrap());
    }

    /// Waits for the next line that holds the text.
    #[track_caller]
    fn hear(&mut self, text: &str) -> String {
        while let Ok(line) = self.lines.recv_timeout(PATIENCE) {
            self.heard.push(line.clone());
            if line.contains(text) {
                return line;
            }
        }
        panic!("no {text:?} in {:#?}", self.heard);
    }

    /// Waits for the commands to be done.
    #[track_caller]
    fn tell(&mut self, commands: &[&str]) {
        self.send(commands);
        self.send(&["echo all done"]);
        self.hear("all done");
    }

    #[track_caller]
    fn value(&mut self, expression: &str) -> u32 {
        self.tell(&[&format!("print {expression}")]);
        let line = self.heard.iter().rfind(|line| line.starts_with('&')).unwrap();
        u32::from_str_radix(&line[1..9], 16).unwrap()
    }

    #[track_caller]
    fn is_at_mark_of(&mut self, number: u32) {
        assert_eq!((self.value("r5"), self.value("pc-Mark")), (number, 0), "{:#?}", self.heard);
    }

    /// The exit status, and all that was said.
    fn end(mut self) -> (Option<i32>, String) {
        self.input = None;
        let status = self.child.wait().unwrap().code();
        self.heard.extend(self.lines.iter());
        (status, self.heard.join("\n"))
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn a_reset_runs_the_new_build_of_every_kind_of_file() {
    let application = |bench: &Bench, number| {
        bench.file("!App/!Run,feb", "Run <Obey$Dir>.!RunImage\n");
        bench.build_with(number, "!App/!RunImage,ff8", &["-D", "SAVES=0"]);
    };
    let kinds: [(&str, Build); 5] = [
        ("P,ff8", |bench, number| bench.build_number(number)),
        ("!App", application),
        ("game.zip", |bench, number| bench.build_into(number, false, "game.zip")),
        ("game.adf", |bench, number| bench.build_into(number, false, "game.adf")),
        ("game.hdf", |bench, number| bench.build_into(number, false, "game.hdf")),
    ];
    for (file, build) in kinds {
        let bench = Bench::new();
        build(&bench, 1);
        let mut run = bench.converse(&[&[file][..], if file == "game.hdf" { &["--start", "P"] } else { &[] }].concat());
        run.tell(&["break Mark", "continue within 20s"]);
        run.is_at_mark_of(1);
        let first_mark = run.value("Mark");
        build(&bench, 2);
        run.tell(&["reset", "continue within 20s"]);
        run.is_at_mark_of(2);
        assert_eq!(run.value("Mark"), first_mark + 8, "{file}");
        assert_eq!(run.end().0, Some(0), "{file}");
    }
}

#[test]
fn a_reset_runs_a_listing_as_it_has_been_edited() {
    for (listing, file) in [("game.bas", "game.bas"), ("work/game.bas", "work")] {
        let bench = Bench::new();
        let write = |number| bench.file(listing, format!("10 !&20000={number}\n20 REPEAT UNTIL FALSE\n"));
        write(1);
        let mut run = bench.converse(&[file, "--start", "game.bas"]);
        run.tell(&["run 1s"]);
        assert_eq!(run.value("[&20000]"), 1);
        write(22);
        run.tell(&["reset", "run 1s"]);
        assert_eq!(run.value("[&20000]"), 22, "{file}");
    }
}

#[test]
fn with_nothing_changed_a_reset_is_only_the_button() {
    for file in ["game.zip", "game.adf", "game.hdf", "files"] {
        let bench = Bench::new();
        bench.build_into(1, true, if file == "files" { "game.zip" } else { file });
        let mut run = bench.converse(&[file, "--start", "P"]);
        run.tell(&["run 6s", "save-state saved.systate"]);
        if file == "game.zip" {
            // Made again, just as it was.
            bench.file(file, fs::read(bench.path(file)).unwrap());
        }
        run.tell(&["reset", "run 1s", "stats"]);
        let (_, said) = run.end();
        assert!(said.contains("\"emulated_seconds\":7.0"), "{file}: {said}");
    }
}

#[test]
fn what_the_guest_saved_in_an_archive_is_there_for_the_next_build() {
    for more in [&[][..], &["--config-dir", "settings"]] {
        let bench = Bench::new();
        bench.build_into(1, true, "game.zip");
        let mut run = bench.converse(&[&["game.zip"], more].concat());
        run.tell(&["until Mark"]);
        bench.file("next/P,feb", "Load Score 20000\n");
        bench.make(&["disc", "create", "game.zip", "next", "--force"]);
        run.tell(&["reset", "run 1s"]);
        assert_eq!(run.value("[&20000]"), 0xE3A0_5001, "the first build's MOV r5,#1");
        let (_, said) = run.end();
        assert!(!said.contains("not in use"), "{said}");
        if !more.is_empty() {
            let later = bench.run(&[&["game.zip", "-e", "run 1s", "-e", "peek &20000"], more].concat());
            assert_eq!(later.output, "&E3A05001\n");
        }
    }
}

#[test]
fn where_both_have_changed_a_file_the_build_wins_and_the_guests_is_kept() {
    let bench = Bench::new();
    let build = |data: &str| {
        bench.file("files/P,feb", "Load Data 20000\nSave Data 20004 +4\n");
        bench.file("files/Data,ffd", data);
        bench.make(&["disc", "create", "game.zip", "files", "--force"]);
    };
    build("1111");
    let mut run = bench.converse(&["game.zip", "--config-dir", "settings"]);
    run.tell(&["run 1s"]);
    build("2222");
    run.tell(&["reset", "run 1s"]);
    assert_eq!(run.value("[&20000]"), 0x3232_3232);
    assert!(run.end().1.contains("its versions are kept in"));
    assert!(bench.disc(&["ls", "settings/overlays/game.zip (replaced).overlay"]).output.contains("Data"));
}

#[test]
fn a_rebuilt_image_is_never_given_the_old_ones_contents() {
    for image in ["game.adf", "game.hdf"] {
        let bench = Bench::new();
        bench.build_into(1, true, image);
        let mut run = bench.converse(&[image, "--start", "P"]);
        run.tell(&["until Start"]);
        bench.build_into(2, false, image);
        let rebuilt = fs::read(bench.path(image)).unwrap();
        // The old build now saves its file, on the old disc.
        run.tell(&["run 5s", "reset", "until Mark"]);
        run.is_at_mark_of(2);
        run.end();
        assert!(fs::read(bench.path(image)).unwrap() == rebuilt, "{image}");
        let copy = image.replace('.', " (restored).");
        assert!(bench.disc(&["ls", &copy]).output.contains("Score"), "{:?}", names_in(&bench.path("")));
    }
}

#[test]
fn a_reload_goes_back_to_the_breakpoint_and_ends_a_recording_whole() {
    let bench = Bench::new();
    bench.build_number(1);
    bench.file("mine.sym", "Mine = &100\n");
    let mut run = bench.converse(&["P,ff8", "--record-input", "old.syrec"]);
    run.tell(&["symbols mine.sym", "break Mark", "continue"]);
    bench.build_number(2);
    bench.file("mine.sym", "Mine = &200\n");
    run.tell(&["reload"]);
    run.is_at_mark_of(2);
    assert_eq!(run.value("Mine"), 0x200);
    assert!(run.end().1.contains("old.syrec ends here"));
    let replay = bench.run(&["old.syrec", "-e", "replay", "-e", "print r5"]);
    assert_eq!((replay.status, replay.output.as_str()), (Some(0), "&00000001\n"), "{replay:?}");
}

#[test]
fn a_reset_reads_changed_symbols_and_outlasts_files_that_have_gone() {
    let bench = Bench::new();
    bench.build_number(1);
    bench.file("mine.sym", "Mine = &100\n");
    let mut run = bench.converse(&["P,ff8"]);
    run.tell(&["symbols mine.sym", "run 1s"]);
    bench.file("mine.sym", "Mine = &200\n");
    run.tell(&["reset"]);
    assert_eq!(run.value("Mine"), 0x200);
    ["mine.sym", "P,ff8"].into_iter().for_each(|name| fs::remove_file(bench.path(name)).unwrap());
    run.tell(&["reset", "until Mark"]);
    run.is_at_mark_of(1);
    let (status, said) = run.end();
    assert!(status == Some(0) && said.contains("P,ff8 has gone") && said.contains("stay as they were"), "{said}");
}

#[test]
fn a_half_written_elf_file_is_refused_and_the_whole_one_is_then_run() {
    let whole = include_bytes!("../../../../debug/tests/debugger/fixtures/c/ship.elf");
    let fuel = whole.windows(12).position(|bytes| bytes == [10, 0, 0, 0, 20, 0, 0, 0, 100, 0, 0, 0]).unwrap() + 8;
    let bench = Bench::new();
    bench.file("ship.elf", whole);
    let mut run = bench.converse(&["ship.elf", "--watch"]);
    run.tell(&["break burn", "continue"]);
    bench.file("ship.elf", &whole[..whole.len() / 2]);
    assert!(run.hear("not reloaded").contains("cut short"));
    assert_eq!((run.value("pc-burn"), run.value("r0")), (0, 100));

    let mut rebuilt = whole.to_vec();
    rebuilt[fuel] = 77;
    bench.file("ship.elf", rebuilt);
    run.hear("Breakpoint 1 at");
    assert_eq!((run.value("pc-burn"), run.value("r0")), (0, 77));
}

#[test]
fn symbols_beside_a_program_are_used_unless_they_are_another_builds() {
    let bench = Bench::new();
    bench.build_number(1);
    bench.file("p.records", "format 1\nrecord Word 4\n  field value 0 hex\ntable First Word at Start\n");
    let ran = bench.run(&["P,ff8", "-e", "until Mark", "-e", "list", "-e", "table First"]);
    assert!(ran.output.contains("MOV     r6, r4") && ran.output.contains("E3A05001"), "{ran:?}");
    assert_eq!(ran.errors, "syracuse: using P.sym, P.lst, p.records from beside the program\n");

    bench.build_with(2, "P,ff8", &["-D", "SAVES=0"]);
    let ran = bench.run(&["P,ff8", "-e", "until Mark", "-e", "print r5"]);
    assert!(ran.output == "&00000002\n" && ran.errors.contains("P.lst is not used"), "{ran:?}");

    let long_ago = SystemTime::now() - Duration::from_secs(3600);
    fs::File::options().write(true).open(bench.path("P.sym")).unwrap().set_modified(long_ago).unwrap();
    bench.file("P.map", [0xFF, 0, 1, 2]);
    let ran = bench.run(&["P,ff8", "-e", "run 1s"]);
    assert!(ran.errors.contains("P.sym is older than") && ran.errors.contains("runs without it"), "{ran:?}");
    assert_eq!(ran.status, Some(0));
}

#[test]
fn a_watch_takes_up_each_build_however_it_is_written_and_outlasts_bad_ones() {
    let bench = Bench::new();
    let build_aside = |number| {
        bench.build_with(number, "aside/P,ff8", &["-D", "SAVES=0", "--listing", "aside/P.lst"]);
        ["P,ff8", "P.sym", "P.lst"]
    };
    bench.build_number(1);
    let mut run = bench.converse(&["P,ff8", "--watch"]);
    run.tell(&["break Mark", "continue"]);

    // By renaming.
    bench.build_number(2);
    run.hear("Mark");
    run.is_at_mark_of(2);

    // Deleted first, then written in place.
    let names = build_aside(3);
    names.iter().for_each(|name| fs::remove_file(bench.path(name)).unwrap());
    std::thread::sleep(A_WHILE);
    names.iter().for_each(|name| bench.file(name, fs::read(bench.path("aside").join(name)).unwrap()));
    run.hear("Mark");
    run.is_at_mark_of(3);

    let names = build_aside(4);
    let copy = |name: &str| _ = fs::copy(bench.path("aside").join(name), bench.path(name)).unwrap();
    bench.file("P.sym", [0xFF, 0, 1, 2]);
    copy("P,ff8");
    assert!(run.hear("not reloaded").contains("P.sym"));
    run.is_at_mark_of(3);
    names.into_iter().for_each(copy);
    run.hear("Mark");
    run.is_at_mark_of(4);
}

#[test]
fn a_watch_gives_the_new_build_the_command_that_was_waiting() {
    let bench = Bench::new();
    bench.build_number(1);
    let mut run = bench.converse(&["P,ff8", "--watch"]);
    run.tell(&["break Mark if r5==2"]);
    run.send(&["continue"]);
    std::thread::sleep(A_WHILE);
    bench.build_number(2);
    run.is_at_mark_of(2);
}

#[test]
fn a_watch_follows_what_a_program_reads_and_not_what_it_or_we_write() {
    let bench = Bench::new();
    bench.file(
        "!App/!Run,feb",
        "Load <Obey$Dir>.Data 20000\nLoad <Obey$Dir>.Score 20004\nSave <Obey$Dir>.Score 20000 +4\n",
    );
    bench.file("!App/Data,ffd", [1, 0, 0, 0]);
    bench.file("!App/Score,ffd", [9, 0, 0, 0]);
    let mut run = bench.converse(&["!App", "--watch"]);
    run.tell(&["run 1s", "screenshot !App/shot.png"]);
    bench.file("!App/notes.txt", "nothing reads this");
    std::thread::sleep(A_WHILE);
    bench.file("!App/Data,ffd", [2, 0, 0, 0]);
    assert!(run.hear("reloaded").contains("Data"));
    run.tell(&["run 1s"]);
    assert_eq!((run.value("[&20000]"), run.value("[&20004]")), (2, 1));
    std::thread::sleep(A_WHILE);
    run.tell(&[]);
    assert_eq!(run.heard.iter().filter(|line| line.contains("reloaded")).count(), 1);

    for image in ["game.adf", "game.hdf"] {
        bench.build_into(1, true, image);
        let mut run = bench.converse(&[image, "--start", "P", "--watch"]);
        run.tell(&["run 6s", "save-state saved.systate"]);
        std::thread::sleep(A_WHILE);
        run.tell(&[]);
        assert!(bench.disc(&["ls", image]).output.contains("Score"));
        bench.build_with(2, "files/P,ff8", &["-D", "SAVES=0", "--symbols", "game.sym"]);
        bench.make(&["disc", "create", image, "files", "--force"]);
        assert!(!run.heard.iter().any(|line| line.contains("reloaded")), "{image}");
        run.hear(&format!("reloaded: {image}"));
        run.tell(&["until Mark"]);
        run.is_at_mark_of(2);
    }
}

#[test]
fn symbols_that_are_of_another_build_than_the_machines_get_a_warning() {
    let bench = Bench::new();
    bench.build_number(1);
    fs::copy(bench.path("P.lst"), bench.path("first.lst")).unwrap();
    let same = bench.run(&["P,ff8", "-e", "symbols first.lst\nuntil Mark\nsave-state a.systate\nload-state a.systate"]);
    assert!(same.status == Some(0) && !same.errors.contains("may"), "{same:?}");
    bench.build_number(2);
    let listing = bench.run(&["P,ff8", "-e", "symbols first.lst"]);
    assert!(listing.errors.contains("first.lst are not those of P,ff8"), "{listing:?}");
    let state = bench.run(&["P,ff8", "-e", "load-state a.systate"]);
    assert!(state.errors.contains("another build of P,ff8"), "{state:?}");
}

#[test]
fn a_build_with_no_labels_is_no_fault() {
    let bench = Bench::new();
    let build_bare = || {
        bench.file("bare.s", " MOV r5, #9\n B .\n");
        bench.make(&["asm", "bare.s", "-o", "P,ff8"]);
    };
    build_bare();
    let mut run = bench.converse(&["P,ff8"]);
    bench.build_with(1, "P,ff8", &["-D", "SAVES=0"]);
    run.tell(&["reset", "until Mark"]);
    run.is_at_mark_of(1);
    build_bare();
    run.tell(&["reset", "run 1s", "symbols list Mark"]);
    assert_eq!(run.value("r5"), 9);
    let (status, said) = run.end();
    assert!(status == Some(0) && said.contains("No symbol matches") && !said.contains("holds no symbols"), "{said}");
}
