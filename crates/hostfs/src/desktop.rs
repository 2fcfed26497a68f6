//! What the module's desktop task asks for: icon blocks and command lines, built in its workspace.

use super::Autostart;
use super::request::{Call, Failure, terminated};

/// Offsets in the workspace.
const WIMP_BLOCK: u32 = 0x100;
const COMMANDS: [u32; 2] = [0x300, 0x400];
const VALIDATION: u32 = 0x500;
const LABELS: u32 = 0x520;

const LONGEST_COMMAND: usize = 255;
const LONGEST_LABEL: usize = 12;

/// Puts a command line in the workspace, and returns its address.
pub(super) fn command(call: &mut Call<'_>, number: usize, text: &str) -> Result<u32, Failure> {
    let address = call.workspace(COMMANDS[number]);
    call.write(address, &terminated(&text.chars().take(LONGEST_COMMAND).collect::<String>()))?;
    Ok(address)
}

/// R1 becomes a Wimp_CreateIcon block for disc R0, or zero if there is no such disc to show.
pub(super) fn icon(call: &mut Call<'_>, hidden_disc: Option<u8>) -> Result<(), Failure> {
    const ICON_BAR_LEFT: u32 = -2i32 as u32;
    /// Indirected text under a sprite, centred, black on the icon bar's grey, reporting clicks.
    const FLAGS: u32 = 0x1700_310B;

    let volume = call.r[0] as u8;
    call.r[1] = 0;
    let Some(name) = call.disc_name(volume).filter(|_| Some(volume) != hidden_disc) else { return Ok(()) };
    let label = terminated(&name.chars().take(LONGEST_LABEL).collect::<String>());
    let (text, validation) = (call.workspace(LABELS + u32::from(volume) * 16), call.workspace(VALIDATION));
    call.write(text, &label)?;
    call.write(validation, b"Sharddisc\0")?;
    let width = (label.len() as u32 - 1).max(5) * 16;
    let words = [ICON_BAR_LEFT, 0, -16i32 as u32, width, 60, FLAGS, text, validation, label.len() as u32];
    let block = call.workspace(WIMP_BLOCK);
    call.write(block, words.map(u32::to_le_bytes).as_flattened())?;
    call.r[1] = block;
    Ok(())
}

/// R0 becomes the command that shows disc R0's root, or zero.
pub(super) fn open_disc(call: &mut Call<'_>) -> Result<(), Failure> {
    call.r[0] = match call.disc_name(call.r[0] as u8) {
        Some(name) => command(call, 0, &format!("Filer_OpenDir HostFS::{name}.$"))?,
        None => 0,
    };
    Ok(())
}

/// R3 to R6 become the commands and sizes that start the program, and R2 whether it is followed; R4 is zero if there is none.
pub(super) fn autostart(call: &mut Call<'_>, program: Option<&Autostart>) -> Result<(), Failure> {
    call.r[4] = 0;
    if let Some(program) = program {
        call.r[2] = program.is_followed.into();
        call.r[3] = command(call, 0, &format!("Dir {}", program.directory))?;
        call.r[4] = command(call, 1, &program.command)?;
        call.r[5] = program.screen;
        call.r[6] = program.memory;
    }
    Ok(())
}
