//! The Filer as a module, and its commands.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Command, Error, Module, Os, Result, command, files, first_word, program, text};
use syracuse_riscos::error;

use super::browser::Browser;
use super::inbox::{Inbox, Request};
use super::protocol::{FILER, OpenAt, Sort, Style};
use crate::apps::runtime::kit::Point;
use crate::apps::runtime::{self, Apps};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Filer;

impl Module for Filer {
    const TITLE: &str = "Filer";
    const VERSION: Option<&str> = Some("1.64");

    fn register(calls: &mut Calls) {
        runtime::register::<Browser>(calls);
        runtime::start_with_desktop::<Browser>(calls);
        calls.commands(COMMANDS);
    }

    fn finalise(os: &mut Os) -> Result {
        Apps::of(os).task_of(FILER).map_or(Ok(()), |task| program::kill_task(os, task))
    }
}

const CLOSE_SYNTAX: &str = "<directory>";
const OPEN_SYNTAX: &str = "<directory> [<x> <y> [<width> <height>]] [<switches>]";

#[rustfmt::skip]
const COMMANDS: &[Command] = &[
    command("Filer_Run", "<filename>", (1, Command::ANY), "Opens or runs a file, as a double click does.", run),
    command("Filer_Boot", "<application>", (1, 1), "Runs an application's !Boot file, or else loads its sprites.", boot),
    command("Filer_CloseDir", CLOSE_SYNTAX, (0, Command::ANY),
        "Closes a directory's window, and those of the directories in it.", close_dir),
    command("Filer_OpenDir", OPEN_SYNTAX, (0, Command::ANY),
        "Opens a directory's window, now or when the desktop starts. The switches are -LargeIcons, -SmallIcons, \
        -FullInfo, -SortByName, -SortByType, -SortBySize and -SortByDate.", open_dir),
    command("Desktop_Filer", "", (0, 0), "Is how the desktop starts the Filer.", runtime::run_if_offered::<Browser>),
];

fn run(os: &mut Os, tail: &str) -> Result {
    if !Inbox::is_read(os) {
        os.command(&format!("Run {tail}"));
        return Ok(());
    }
    // The name's variables and directory may have changed by the time that the Filer has its turn.
    let (name, arguments) = first_word(tail);
    let found = files::find(os, name, "Run$Path")?.ok_or_else(|| files::not_found(name))?;
    Inbox::post(os, Request::Run { path: found.path, arguments: arguments.into() });
    Ok(())
}

/// This is done in place, since what comes next in an Obey file may need the application's variables.
fn boot(os: &mut Os, tail: &str) -> Result {
    let application = first_word(tail).0;
    let (found, verb) = match files::find(os, &format!("{application}.!Boot"), "File$Path")? {
        None if Inbox::is_read(os) => {
            (files::find(os, &format!("{application}.!Sprites"), "File$Path")?, "IconSprites")
        }
        found => (found, "Run"),
    };
    let Some(found) = found else { return Ok(()) };
    Inbox::of_mut(os).note_booted(super::files::path::parent(&found.path).unwrap_or_default());
    os.command(&format!("{verb} {}", found.path));
    Ok(())
}

fn close_dir(os: &mut Os, tail: &str) -> Result {
    require_name(os, tail, "Filer_CloseDir", CLOSE_SYNTAX)?;
    ask(os, tail, closing)
}

fn open_dir(os: &mut Os, tail: &str) -> Result {
    require_name(os, tail, "Filer_OpenDir", OPEN_SYNTAX)?;
    ask(os, tail, opening)
}

/// The table of commands cannot do this, since the first release's states must go on without the error.
fn require_name(os: &Os, tail: &str, command: &str, syntax: &str) -> Result {
    if tail.trim().is_empty() && !os.rom.is_first_release() {
        return Err(Error::new(error::SYNTAX, format!("Syntax: *{command} {syntax}")));
    }
    Ok(())
}

fn ask(os: &mut Os, tail: &str, parse: fn(&Os, &str) -> Result<Request>) -> Result {
    match parse(os, tail) {
        _ if os.rom.is_first_release() => {}
        Ok(request) => Inbox::post(os, request),
        // A game that is started without the desktop must not be stopped by what only the desktop would have shown.
        Err(_) if !Inbox::is_read(os) => {}
        Err(error) => return Err(error),
    }
    Ok(())
}

fn directory_named(os: &Os, name: Option<&str>) -> Result<String> {
    text::gs_trans(os, name.filter(|name| !name.is_empty()).ok_or_else(Error::bad_parameters)?)
}

fn closing(os: &Os, tail: &str) -> Result<Request> {
    directory_named(os, Some(first_word(tail).0)).map(Request::Close)
}

fn opening(os: &Os, tail: &str) -> Result<Request> {
    const KEYWORDS: &str = "Directory=Dir,X0=TopLeftX,Y1=TopLeftY,Width,Height,\
        LargeIcons=LI/S,SmallIcons=SI/S,FullInfo=FI/S,SortByName=SN/S,SortByType=ST/S,SortBySize=SS/S,SortByDate=SD/S";
    let values = text::read_keywords(KEYWORDS, tail)?;
    let (place, switches) = values.split_at(5);
    let (styles, sorts) = switches.split_at(Style::ALL.len());
    let number = |index: usize| place[index].map_or(Ok(0), |it| text::parse_number(it, 10).map(|n| n as i32));
    Ok(Request::Open(OpenAt {
        path: directory_named(os, place[0])?,
        top_left: Point::new(number(1)?, number(2)?),
        size: Point::new(number(3)?, number(4)?),
        style: styles.iter().position(Option::is_some).map(|index| Style::ALL[index]),
        sort: sorts.iter().position(Option::is_some).map(|index| Sort::ALL[index]),
    }))
}
