//! The window manager's `*` commands.

use syracuse_kernel::memory::{self, Area};
use syracuse_kernel::{Command, Module, Os, Result, command, text};
use syracuse_riscos::swi;

use super::boxes::mode;
use super::first_release;
use super::screen::sprites;
use super::state::Wimp;
use super::tasks::{slots, starting};

pub const COMMANDS: &[Command] = &[
    command("WimpTask", "<*command>", (1, Command::ANY), "Runs a command as a new task.", wimp_task),
    command("WimpMode", "<number>", (1, 1), "Changes the desktop's screen mode.", wimp_mode),
    command(
        "WimpSlot",
        "[[-min] <size>[K]] [[-max] <size>[K]] [[-next] <size>[K]]",
        (1, 6),
        "Sets the size of application space.",
        slots::wimp_slot,
    ),
    command(
        "ChangeDynamicArea",
        "[-FontSize <n>[K]] [-SpriteSize <n>[K]] [-RamFsSize <n>[K]]",
        (0, 6),
        "Sets the sizes of the font cache, the system sprite area and the RAM disc.",
        change_dynamic_areas,
    ),
    command("IconSprites", "<filename>", (0, Command::ANY), "Adds a file's sprites to the Wimp's pool.", |os, tail| {
        if os.rom.is_first_release() { Ok(()) } else { sprites::icon_sprites(os, tail) }
    }),
    command("ToolSprites", "[<filename>]", (0, Command::ANY), "Draws windows' furniture from a file.", tool_sprites),
    command("WimpWriteDir", "0|1", (1, 1), "Has text in icons run in the usual way, or the other.", write_direction),
];

fn wimp_task(os: &mut Os, command: &str) -> Result {
    if os.rom.is_first_release() {
        os.command(command);
        return Ok(());
    }
    starting::start_from_command(os, command)
}

fn wimp_mode(os: &mut Os, tail: &str) -> Result {
    let number = text::parse_number(tail, 10)?;
    if os.rom.is_first_release() {
        first_release::select_mode(os, number);
        return Ok(());
    }
    mode::set_mode(os, number)
}

fn write_direction(os: &mut Os, tail: &str) -> Result {
    Wimp::of_mut(os).screen.is_right_to_left = text::parse_number(tail, 10)? == 1;
    Ok(())
}

fn tool_sprites(os: &mut Os, tail: &str) -> Result {
    if !os.rom.is_first_release() {
        sprites::tool_sprites(os, tail)?;
        super::windows::redraw::invalidate_screen(os);
    }
    Ok(())
}

fn change_dynamic_areas(os: &mut Os, tail: &str) -> Result {
    let sizes = text::read_keywords("FontSize/K,SpriteSize/K,RamFsSize/K", tail)?;
    for (area, size) in [Area::FontCache, Area::Sprites, Area::RamDisc].into_iter().zip(sizes) {
        let Some(size) = size else { continue };
        let bytes = text::parse_size(size)?;
        // An area grows by whole pages that cover the change, and shrinks by those that the change covers.
        os.call_swi(swi::OS_ChangeDynamicArea, &[area as u32, bytes.wrapping_sub(memory::area_size(os, area))]);
    }
    Ok(())
}
