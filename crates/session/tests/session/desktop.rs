//! When the built-in desktop starts by itself, and what the host adds to it.

use super::*;

/// Puts an icon on the icon bar, and notes how far its window has scrolled. `OPEN` stands for a statement.
const APPLICATION: &str = r#"10 SYS "Wimp_ReadSysInfo",0 TO tasks%:IF tasks%=0 OR MODE<>12 THEN ERROR 1,"Not in the desktop"
20 DIM b% 256:SYS "Wimp_Initialise",200,&4B534154,"Clock"
30 !b%=-1:b%!4=0:b%!8=0:b%!12=68:b%!16=68:b%!20=&301A:$(b%+24)="application":SYS "Wimp_CreateIcon",,b%
40 FOR i%=0 TO 87:b%?i%=0:NEXT:!b%=400:b%!4=400:b%!8=900:b%!12=700:b%!24=-1:b%!28=&94000012:b%!32=&01070207
50 b%!44=-2000:b%!48=500:SYS "Wimp_CreateWindow",,b% TO w%:!b%=w%:SYS "Wimp_GetWindowState",,b%:OPEN
60 REPEAT SYS "Wimp_Poll",0,b% TO r%:IF r%=2 THEN SYS "Wimp_OpenWindow",,b%:!&7000=-b%!24
70 UNTIL FALSE
"#;

fn application(bench: &Bench, opens_window: bool) -> Session {
    let statement = if opens_window { "SYS \"Wimp_OpenWindow\",,b%" } else { "REM" };
    let mut session = at_prompt(options(&[&bench.file("Clock.bas", APPLICATION.replace("OPEN", statement))]));
    run(&mut session, "run 1s");
    session
}

/// Whether the screen has the desktop's grey, and whether it has a window's paler one above the icon bar.
fn what_shows(session: &Session) -> [bool; 2] {
    let frame = session.machine().frame();
    let upper = &frame.pixels[..frame.pixels.len() / 2];
    [0x77, 0xDD].map(|grey| upper.iter().filter(|pixel| pixel.to_ne_bytes()[..3] == [grey; 3]).count() > 2000)
}

#[test]
fn a_disc_with_nothing_to_start_is_shown_in_a_window() {
    let bench = Bench::new();
    let disc = bench.disc("Letters.adf", Format::E);
    assert_eq!(what_shows(&at_prompt(options(&[&disc]))), [true, true]);
    assert_eq!(what_shows(&at_prompt(idle(&[&disc]))), [false, false]);
}

#[test]
fn the_desktop_can_be_asked_for_with_or_without_a_disc() {
    let bench = Bench::new();
    let program = bench.file("Crash,ff8", [0xFF; 4]);
    for (files, has_window) in [(&[&*program][..], true), (&[], false)] {
        let session = at_prompt(Options { start: Start::Desktop, ..options(files) });
        assert_eq!(what_shows(&session), [true, has_window]);
    }
}

#[test]
fn a_program_that_only_opens_a_directory_gets_the_desktop() {
    let bench = Bench::new();
    bench.file("!Games/!Run,feb", "Filer_OpenDir <Obey$Dir>\n");
    assert_eq!(what_shows(&at_prompt(options(&[&bench.path("!Games")]))), [true, true]);
}

#[test]
fn the_plain_desktop_is_still_the_desktop_after_a_resume() {
    let bench = Bench::new();
    let mut session = at_prompt(Options { start: Start::Desktop, ..resuming(&bench, &[]) });
    run(&mut session, "key A");
    close(session);
    let mut options = resuming(&bench, &[]);
    options.resume_title(&bench.profile().unwrap().recent()[0].title);
    let mut session = at_prompt(options);
    assert_eq!(session.options().start, Start::Desktop);
    for command in ["reset", "run 1s"] {
        run(&mut session, command);
    }
    assert_eq!(what_shows(&session), [true, false]);
}

#[test]
fn a_program_that_only_calls_on_the_wimp_in_passing_ends_at_the_prompt() {
    let bench = Bench::new();
    let listing = "10 SYS \"Wimp_Initialise\",200,&4B534154,\"Game\"\n20 MODE 13:SYS \"Wimp_CloseDown\"\n";
    bench.file("Game/Game.bas", listing);
    let mut session = at_prompt(options(&[&bench.path("Game")]));
    star(&mut session, "Echo <Wimp$State> { > State }");
    assert_eq!(
        fs::read(bench.path("Game/State,ffd")).or(fs::read(bench.path("Game/State"))).unwrap().trim_ascii(),
        b"commands"
    );
}

#[test]
fn a_desktop_that_has_been_shown_is_not_left_dead() {
    let bench = Bench::new();
    let program = bench.file("Tool.bas", "10 SYS \"Wimp_Initialise\",200,&4B534154,\"Tool\":SYS \"Wimp_CloseDown\"\n");
    let mut session = at_prompt(options(&[&program]));
    run(&mut session, "key F12");
    star(&mut session, "Filer_OpenDir Resources:$.Apps\\n");
    run(&mut session, "run 1s");
    assert_eq!(what_shows(&session), [true, true]);
}

#[test]
fn an_icon_is_pointed_out_only_if_its_program_shows_nothing_else() {
    let bench = Bench::new();
    let hints = |opens_window| {
        let messages = application(&bench, opens_window).take_messages();
        messages.into_iter().filter(|message| matches!(message, Message::OnIconBar { .. })).collect::<Vec<_>>()
    };
    // The third icon from the right, which is 1,060 of 1,280 units across.
    assert_eq!(hints(false), [Message::OnIconBar { name: "Clock".into(), place: [828, 128] }]);
    assert_eq!(hints(true), []);
}

#[test]
fn the_wheel_scrolls_the_window_under_the_pointer() {
    let bench = Bench::new();
    let mut session = application(&bench, true);
    for (command, scrolled) in [("mouse wheel 0 -2", 192), ("mouse wheel 0 1", 96), ("mouse wheel 5 0", 96)] {
        run(&mut session, command);
        run(&mut session, "run 200ms");
        assert_eq!(session.machine().peek(0x7000), Some(scrolled), "{command}");
    }
}

#[test]
fn a_busy_desktop_takes_keys_as_text() {
    let bench = Bench::new();
    assert_eq!(keyboard::answers(&mut application(&bench, true), true), [true]);
}
