//! Several applications at once on a 1 MB machine, and what becomes of the rest when one goes wrong.

use syracuse_machine::{Key, Limit, Time};

use crate::bare_rig::{ABSOLUTE, OBEY, assemble};
use crate::filer::desk::{BASIC, Desk};

const NAMES: [&str; 5] = ["Ant", "Bee", "Cat", "Dog", "Elk"];
const START: &str = "WimpSlot -min 32K -max 32K\nRun HostFS::Work.$.Counter =%0%1";

/// A task that counts null events, and shows in its title whether it has had another thirty since it was last clicked.
/// Select also puts the free memory in a file, Adjust starts a game, and Menu has the bee crash and the others hang.
const COUNTER: &str = r#"10 SYS "OS_GetEnv" TO e$:e$=MID$(e$,INSTR(e$,"=")+1):n$=LEFT$(e$,3):y%=120+140*VAL MID$(e$,4)
15 DIM b% 256,t% 32:$t%=n$:c%=0
20 SYS "Wimp_Initialise",200,&4B534154,n$
30 FOR i%=0 TO 87:b%?i%=0:NEXT:!b%=100:b%!4=y%:b%!8=500:b%!12=y%+80:b%!24=-1:b%!28=&84000012:b%!32=&01070207
40 b%!44=-80:b%!48=400:b%!56=&119:b%!60=&3000:b%!72=t%:b%!76=-1:b%!80=32
50 SYS "Wimp_CreateWindow",,b% TO w%:!b%=w%:SYS "Wimp_GetWindowState",,b%:SYS "Wimp_OpenWindow",,b%
60 REPEAT SYS "Wimp_Poll",0,b% TO r%
70 IF r%=0 THEN c%+=1:IF c%=30 THEN PROCtitle(n$+" runs")
80 IF r%=6 AND b%!8=4 THEN c%=0:PROCtitle(n$+" waits"):PROCnote
90 IF r%=6 AND b%!8=1 THEN SYS "Wimp_StartTask","Run HostFS::Work.$.Game"
100 IF r%=6 AND b%!8=2 AND n$="Bee" THEN !b%=&E5900000:A%=&1000000:CALL b%
105 IF r%=6 AND b%!8=2 THEN REPEAT UNTIL FALSE
110 UNTIL r%>=17 AND b%!16=0:END
120 DEF PROCtitle(t$):$t%=t$:SYS "Wimp_ForceRedraw",-1,100,y%+80,500,y%+124:ENDPROC
130 DEF PROCnote:SYS "Wimp_SlotSize",-1,-1 TO ,,f%:h%=OPENOUT "HostFS::Work.$.Free":BPUT#h%,STR$f%;:CLOSE#h%:ENDPROC
"#;

/// Takes the screen and the ticker's vector, and then does this.
fn game(ending: &str) -> Vec<u8> {
    let source = format!(
        "SWI OS_WriteI + 22 / SWI OS_WriteI + 13
         MOV r0, #&1C / ADR r1, ticker / MOV r2, #0 / SWI OS_Claim
         MOV r0, #2 / ADR r1, ticker / MOV r2, #0 / SWI OS_CallEvery
         {ending}
         ticker: MOVS pc, lr"
    );
    assemble(&source, 0x8000).bytes
}

fn five_counters(game: &[u8]) -> Desk {
    let files = [("Counter", BASIC, COUNTER.as_bytes()), ("Start", OBEY, START.as_bytes()), ("Game", ABSOLUTE, game)];
    let starts = (1..).zip(NAMES).map(|(place, name)| format!("WimpTask HostFS::Work.$.Start {name} {place}\n"));
    let mut desk = Desk::new(&files, &starts.collect::<String>());
    desk.wait(2000);
    assert_eq!(running(&desk), NAMES, "{}", desk.save_picture());
    desk
}

fn running(desk: &Desk) -> Vec<&'static str> {
    NAMES.into_iter().filter(|name| desk.shows(&format!("{name} runs"))).collect()
}

fn click_in(desk: &mut Desk, button: Key, name: &str) {
    desk.click_at(button, desk.inside(&format!("{name} runs")));
}

/// Has the first task start its count again, and finish it.
fn free_memory(desk: &mut Desk) -> u32 {
    click_in(desk, Key::SELECT, "Ant");
    desk.wait(2000);
    String::from_utf8(desk.file("Free").unwrap()).unwrap().parse().unwrap()
}

fn press_alt_and_break(desk: &mut Desk) {
    let alt = Key::named("Alt").unwrap();
    desk.set_key(alt, true);
    desk.press(Key::named("Break").unwrap());
    desk.set_key(alt, false);
    desk.wait(300);
}

#[test]
fn the_desktop_is_up_within_half_a_second() {
    let mut desk = Desk::switched_on(&[("Letter", 0xFFF, b"Dear")], "Filer_OpenDir HostFS::Work.$\nDesktop");
    desk.wait(500);
    assert!(desk.shows("Letter") && desk.shows("Apps"));
}

#[test]
fn one_that_crashes_leaves_the_others_running_and_gives_back_its_memory() {
    let mut desk = five_counters(&[]);
    let before = free_memory(&mut desk);
    click_in(&mut desk, Key::MENU, "Bee");
    assert!(desk.shows("abort on data"), "{}", desk.save_picture());
    desk.answer("Return");
    assert_eq!(free_memory(&mut desk), before + (32 << 10));
    assert_eq!(running(&desk), ["Ant", "Cat", "Dog", "Elk"]);
}

#[test]
fn one_that_hangs_is_stopped_by_alt_and_break_if_the_user_agrees() {
    let mut desk = five_counters(&[]);
    let before = free_memory(&mut desk);
    click_in(&mut desk, Key::MENU, "Dog");
    for answer in ["Escape", "Return"] {
        press_alt_and_break(&mut desk);
        assert!(desk.shows("Stop Dog?"), "{}", desk.save_picture());
        desk.answer(answer);
    }
    assert_eq!(free_memory(&mut desk), before + (32 << 10));
    assert_eq!(running(&desk), ["Ant", "Bee", "Cat", "Elk"]);
}

#[test]
fn a_game_gives_the_desktop_back_however_it_ends() {
    const HANG: &str = "again: B again";
    for ending in ["SWI OS_Exit", "MOV r0, #&1000000 / LDR r0, [r0]", HANG] {
        let mut desk = five_counters(&game(ending));
        let before = free_memory(&mut desk);
        click_in(&mut desk, Key::ADJUST, "Cat");
        if ending == HANG {
            press_alt_and_break(&mut desk);
        }
        for key in ["Space", "Return"] {
            desk.answer(key);
        }
        assert_eq!(free_memory(&mut desk), before, "{ending}");
        assert_eq!(running(&desk), NAMES, "{ending}");
    }
}

#[test]
fn a_state_saved_at_any_moment_runs_on_exactly() {
    let mut desk = five_counters(&[]);
    desk.move_to(desk.find("Cat runs"));
    desk.set_key(Key::SELECT, true);
    for step in 0..60 {
        desk.machine.input(syracuse_machine::Input::MouseMove { dx: 3, dy: 2 });
        let mut restored = desk.machine.restore(&desk.machine.save()).unwrap();
        let limit = Limit::time(desk.machine.now() + Time::from_micros(1500 + 137 * step));
        desk.machine.run(&mut desk.discs, limit);
        restored.run(&mut desk.discs, limit);
        assert!(restored.save() == desk.machine.save(), "at step {step}");
    }
}
