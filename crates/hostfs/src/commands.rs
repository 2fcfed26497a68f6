//! Setting up, booting, and `*Free`.

use syracuse_machine::{FileRequest, Reply};

use super::Surroundings;
use super::desktop::command;
use super::request::{Call, Failure, HostPath};
use syracuse_media::file_type;
use syracuse_riscos::wording::{self, BOOT_FILE};

/// R0 to R4 become OS_SetVarVal's for the variable whose number is in R5, or R0 zero after the last. R6 becomes whether
/// the screen is to grow.
pub(super) fn variable(call: &mut Call<'_>, surroundings: &Surroundings) -> Result<(), Failure> {
    call.r[..5].fill(0);
    if let Some((name, value)) = surroundings.variables.get(call.r[5] as usize) {
        call.r[0] = command(call, 0, name)?;
        call.r[1] = command(call, 1, value)?;
        call.r[2] = value.chars().count() as u32;
    }
    call.r[6] = surroundings.grows_screen.into();
    Ok(())
}

/// R0 becomes the command that runs the first disc's `!Boot`, or zero if it has none.
pub(super) fn boot(call: &mut Call<'_>) -> Result<(), Failure> {
    call.r[0] = 0;
    let Some(disc) = call.disc_name(0) else { return Ok(()) };
    if let Some(entry) = call.entry(&HostPath { volume: 0, path: vec![BOOT_FILE.into()] })? {
        let is_text = entry.file_type() == Some(file_type::TEXT);
        call.r[0] = command(call, 0, &wording::boot_command(&format!("HostFS::{disc}.$.{BOOT_FILE}"), is_text))?;
    }
    Ok(())
}

/// R0 points at `*Free`'s parameters and R1 at the current directory's full name. R0 becomes the text to print.
pub(super) fn free(call: &mut Call<'_>) -> Result<(), Failure> {
    let given = call.text(call.r[0])?;
    let path = if given.trim().is_empty() { call.text(call.r[1])? } else { given };
    let disc = path.trim().rsplit(':').next().and_then(|path| path.split('.').next()).unwrap_or_default();
    let volume = if disc.is_empty() { 0 } else { call.disc_named(disc)? };
    let Reply::Space { free, total } = call.ask(volume, FileRequest::Space)? else {
        return Err(Failure::unsupported());
    };
    call.r[0] = command(call, 0, &wording::free_space(free, total).replace('\n', "\n\r"))?;
    Ok(())
}
