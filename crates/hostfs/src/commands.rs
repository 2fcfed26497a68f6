//! Booting, and `*Free`.

use syracuse_machine::{FileRequest, Reply};

use super::desktop::command;
use super::request::{Call, Failure, HostPath};
use syracuse_media::file_type;
use syracuse_riscos::wording::{self, BOOT_FILE};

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
