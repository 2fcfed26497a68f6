//! Wild messages, damaged states and a lack of memory.

use syracuse_machine::{Input, Key, Limit, Time};

use super::desk::{BASIC, DATA, Desk, TEXT, noise};

const OPEN_BOTH: &str = "Filer_OpenDir HostFS::Work.$.From 100 940\nFiler_OpenDir HostFS::Work.$.To 100 400";

/// In the middle of a copy.
fn copying(large: &[u8]) -> Desk {
    let mut desk = Desk::new(&[("From.Large", DATA, large), ("To.Other", TEXT, b"")], OPEN_BOTH);
    desk.start_drop(Key::SELECT, desk.find("Large"), desk.inside("Work.$.To"));
    while desk.file("To.Copying0").is_none() {
        assert!(desk.machine.now() < Time::from_millis(10_000));
        desk.wait(1);
    }
    desk
}

#[test]
fn damaged_journals_are_refused_or_run() {
    let mut desk = copying(&noise(100_000));
    let saved = desk.machine.save();
    let find = |key: &[u8]| saved.windows(key.len()).position(|window| window == key).unwrap();
    let tasks = find(b"dcore")..find(b"lscratch_used");
    let original = desk.machine.clone();
    let mut accepted = 0;
    for seed in syracuse_testkit::seeds(20) {
        let (mut random, mut damaged) = (fastrand::Rng::with_seed(seed), saved.clone());
        // Only numbers are changed, and for others of the same size, so that most of these states still parse.
        for _ in 0..300 {
            let at = random.usize(tasks.clone());
            match saved[at] {
                0..=0x17 if saved[at - 1].is_ascii_lowercase() => damaged[at] = random.u8(..0x18),
                head @ 0x18..=0x1A if saved[at - 1].is_ascii_lowercase() => {
                    damaged[at + 1..][..1 << (head - 0x18)].fill([0, 0x7F, 0xFF][random.usize(..3)]);
                }
                _ => {}
            }
        }
        if let Ok(mut machine) = original.restore(&damaged) {
            machine.input(Input::Key { key: Key::MENU, down: true });
            machine.run(&mut desk.discs, Limit::time(machine.now() + Time::from_millis(400)));
            accepted += 1;
        }
    }
    assert!(accepted > 0);
}

#[test]
fn wild_messages_leave_the_filer_working() {
    // Each number is an extreme or anything, and the name is a real one so that no error box stops the rest.
    let program = "10 DIM b% 256:SYS \"Wimp_Initialise\",200,&4B534154,\"Wild\":r%=RND(-1)
20 FOR n%=1 TO 120:FOR i%=20 TO 252 STEP 4:b%!i%=FNnumber:NEXT:!b%=256:b%!12=0
30 CASE RND(4) OF
40 WHEN 1:b%!16=&401:$(b%+28)=\"HostFS::Work.$\"
50 WHEN 2:b%!16=RND(5):IF RND(2)=1 THEN b%!16=&502
60 OTHERWISE:b%!16=&402:$(b%+45)=\"HostFS::Work.$.From\"
70 ENDCASE:SYS \"Wimp_SendMessage\",17,b%,0:REPEAT SYS \"Wimp_Poll\",0,b% TO r%:UNTIL r%=0
80 NEXT:*Filer_CloseDir HostFS::Work.$
90 *Filer_OpenDir HostFS::Work.$.To
100 END
110 DEF FNnumber:CASE RND(4) OF
120 WHEN 1:=&7FFFFFFF
130 WHEN 2:=&80000000
140 WHEN 3:=RND(1000)
150 ENDCASE:=RND\n";
    let files: [(&str, u32, &[u8]); 3] =
        [("Wild", BASIC, program.as_bytes()), ("From.A", TEXT, b""), ("To.Last", TEXT, b"")];
    let mut desk = Desk::new(&files, "Filer_OpenDir HostFS::Work.$");
    desk.double_click(Key::SELECT, "Wild");
    desk.wait(20_000);
    desk.find("Last");
}

#[test]
fn files_are_copied_with_no_memory_free() {
    let program = "10 DIM b% 256:SYS \"Wimp_Initialise\",200,&4B534154,\"Greedy\":SYS \"OS_Module\",6,,,8000 TO ,,room%
20 SYS \"Wimp_SlotSize\",-1,-1 TO own%,,free%:SYS \"Wimp_SlotSize\",own%+free%,-1:SYS \"OS_Module\",7,,room%
25 SYS \"Wimp_SlotSize\",-1,-1 TO ,,free%
30 OSCLI \"Create HostFS::Work.$.Free\"+STR$free%:REPEAT SYS \"Wimp_Poll\",1,b%:UNTIL FALSE\n";
    let large = noise(20_000);
    let files: [(&str, u32, &[u8]); 3] =
        [("From.Greedy", BASIC, program.as_bytes()), ("From.Large", DATA, &large), ("To.Other", TEXT, b"")];
    let mut desk = Desk::new(&files, OPEN_BOTH);
    desk.double_click(Key::SELECT, "Greedy");
    desk.drag(Key::SELECT, desk.find("Large"), desk.inside("Work.$.To"));
    assert!(desk.file("Free0").is_some());
    assert_eq!(desk.file("To.Large"), Some(large));
}

#[test]
fn windows_menus_and_jobs_give_their_memory_back() {
    let program = "10 SYS \"OS_Module\",5 TO ,,,free%:SYS \"OS_ReadDynamicArea\",1 TO ,size%
20 f%=OPENOUT\"HostFS::Work.$.Used\":BPUT#f%,STR$(size%-free%):CLOSE#f%\n";
    let files: [(&str, u32, &[u8]); 2] = [("Measure", BASIC, program.as_bytes()), ("Inner.File", TEXT, b"")];
    let mut desk = Desk::new(&files, "Filer_OpenDir HostFS::Work.$ 100 940 600 140");
    let used = [(); 2].map(|()| {
        desk.double_click(Key::SELECT, "Inner");
        desk.choose(desk.find("File"), &["File 'File'", "Count"]);
        desk.click(Key::SELECT, "Close");
        desk.click_at(Key::SELECT, (200, desk.find("Work.$.Inner").1));
        assert!(!desk.shows("File"));
        desk.double_click(Key::SELECT, "Measure");
        String::from_utf8(desk.file("Used").unwrap()).unwrap()
    });
    assert_eq!(used[0], used[1]);
}
