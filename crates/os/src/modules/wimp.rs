//! As much of the desktop as a program needs in order to leave it: its memory and its messages.

use serde::{Deserialize, Serialize};
use syracuse_kernel::memory::{Area, NEXT_SLOT};
use syracuse_kernel::{Calls, Command, Error, Module, Os, Result, command, files, first_word, memory, text, words};
use syracuse_riscos::{error, swi};

const VERSION: u32 = 310;
/// The VDU code.
const SELECT_MODE: u8 = 22;
const TASK_HANDLE: u32 = 0x0001_0000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Wimp;

impl Module for Wimp {
    const TITLE: &str = "WindowManager";
    const VERSION: Option<&str> = Some("3.16");

    fn register(calls: &mut Calls) {
        calls.swi(swi::Wimp_Initialise, |os| os.set_regs(&[VERSION, TASK_HANDLE]));
        calls.swi(swi::Wimp_StartTask, |os| task(os, &os.read_string(os.reg(0))?));
        calls.swi(swi::Wimp_ReportError, report_error);
        calls.swi(swi::Wimp_SetMode, |os| os.print_bytes(vec![SELECT_MODE, os.reg(0) as u8]));
        calls.swi(swi::Wimp_SlotSize, slot_size);
        calls.swi(swi::Wimp_ReadSysInfo, read_information);
        calls.swi(swi::Wimp_CloseDown, |_| {});
        calls.swi(swi::Wimp_CommandWindow, |_| {});
        calls.commands(COMMANDS);
    }
}

/// What only the desktop would show needs nothing done.
const fn ignored(name: &'static str, syntax: &'static str) -> Command {
    command(name, syntax, (0, Command::ANY), "Accepted, for the sake of applications; there is no desktop.", |_, _| {
        Ok(())
    })
}

const COMMANDS: &[Command] = &[
    command(
        "Desktop",
        "[<command>]",
        (0, Command::ANY),
        "The desktop is in Acorn's ROM only; a command given for it is run without it.",
        desktop,
    ),
    command("Filer_Run", "<filename>", (1, Command::ANY), "Runs a file.", run),
    command("WimpTask", "<command>", (1, Command::ANY), "Runs a command.", task),
    command("Filer_Boot", "<application>", (1, 1), "Runs an application's !Boot file.", |os, tail| {
        let boot = files::find(os, &format!("{}.!Boot", first_word(tail).0), "File$Path")?;
        boot.map_or(Ok(()), |boot| run(os, &boot.path))
    }),
    command("WimpMode", "<mode>", (1, 1), "Changes the screen mode.", |os, tail| {
        os.print_bytes(vec![SELECT_MODE, text::parse_number(tail, 10)? as u8]);
        Ok(())
    }),
    command(
        "WimpSlot",
        "[[-min] <size>[K]] [[-max] <size>[K]] [[-next] <size>[K]]",
        (1, 6),
        "Sets the size of application space.",
        wimp_slot,
    ),
    command(
        "ChangeDynamicArea",
        "[-FontSize <n>[K]] [-SpriteSize <n>[K]] [-RamFsSize <n>[K]]",
        (0, 6),
        "Sets the sizes of the font cache, the system sprite area and the RAM disc.",
        change_dynamic_areas,
    ),
    ignored("Filer_CloseDir", "<directory>"),
    ignored("Filer_OpenDir", "<directory>"),
    ignored("IconSprites", "<filename>"),
    ignored("ToolSprites", "<filename>"),
    ignored("WimpWriteDir", "0|1"),
];

fn task(os: &mut Os, command: &str) -> Result {
    os.command(command);
    Ok(())
}

fn run(os: &mut Os, file: &str) -> Result {
    task(os, &format!("Run {file}"))
}

fn desktop(os: &mut Os, tail: &str) -> Result {
    match first_word(tail) {
        ("", _) => Err(Error::unsupported("the desktop")),
        (option, file) if option.to_ascii_lowercase().starts_with("-f") => task(os, &format!("Obey {file}")),
        _ => task(os, tail),
    }
}

fn wimp_slot(os: &mut Os, tail: &str) -> Result {
    let mut sizes = [None; 3];
    let mut named = None;
    for word in words(tail).into_iter().map(str::to_ascii_lowercase) {
        if let Some(index) = ["-min", "-max", "-next"].iter().position(|&keyword| keyword == word) {
            named = Some(index);
            continue;
        }
        let index = named.take().or(sizes.iter().position(Option::is_none)).ok_or_else(Error::bad_parameters)?;
        let scale = if word.ends_with('k') {
            1 << 10
        } else if word.ends_with('m') {
            1 << 20
        } else {
            1
        };
        sizes[index] = Some(text::parse_number(word.trim_end_matches(['k', 'm']), 10)?.saturating_mul(scale));
    }
    let least = sizes[0].unwrap_or(0);
    if sizes[..2] == [None; 2] || memory::limit_slot(os, least, sizes[1].unwrap_or(u32::MAX)) {
        return Ok(());
    }
    Err(Error::new(
        error::CANNOT_MOVE_MEMORY,
        format!("Application needs at least {}K to start up", least.div_ceil(1024)),
    ))
}

fn change_dynamic_areas(os: &mut Os, tail: &str) -> Result {
    let sizes = text::read_keywords("FontSize/K,SpriteSize/K,RamFsSize/K", tail)?;
    for (area, size) in [Area::FontCache, Area::Sprites, Area::RamDisc].into_iter().zip(sizes) {
        let Some(size) = size else { continue };
        let (number, scale) = size.strip_suffix(['k', 'K']).map_or((size, 1), |number| (number, 1024));
        let bytes = text::parse_number(number, 10)?.saturating_mul(scale).min(i32::MAX as u32);
        // An area grows by whole pages that cover the change, and shrinks by those that the change covers.
        os.call_swi(swi::OS_ChangeDynamicArea, &[area as u32, bytes.wrapping_sub(memory::area_size(os, area))]);
    }
    Ok(())
}

fn report_error(os: &mut Os) {
    const OK: u32 = 1;
    os.print(&format!("{}\n", os.read_error(os.reg(0)).message));
    os.set_reg(1, OK);
}

fn slot_size(os: &mut Os) {
    if os.reg(0) as i32 >= 0 {
        memory::choose_slot(os, Some(os.reg(0)));
    }
    os.set_regs(&[memory::area_size(os, Area::Application), NEXT_SLOT, memory::free_memory(os)]);
}

/// All else is zero: there are no tasks, and so this is the command line.
fn read_information(os: &mut Os) {
    const READ_MODE: u32 = 1;
    const READ_VERSION: u32 = 7;
    const USUAL_MODE: u32 = 12;
    os.frame.r[0] = match os.reg(0) {
        READ_MODE => USUAL_MODE,
        READ_VERSION => VERSION,
        _ => 0,
    };
}
