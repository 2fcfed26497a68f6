//! What a child takes over while its program runs, and gives back while the other tasks do.

use syracuse_kernel::layout::ESCAPE_FLAG;
use syracuse_kernel::{Os, Result, input};
use syracuse_riscos::os_byte::variable;
use syracuse_riscos::{swi, vector};

use super::child::{Child, Phase};

const WHILE_RUNNING: [(u32, &str); 3] =
    [(vector::WRITE_CHARACTER, "window_write"), (vector::READ_CHARACTER, "window_read"), (vector::BYTE, "window_byte")];
const STREAMS: [u8; 2] = [variable::EXEC_HANDLE, variable::SPOOL_HANDLE];

/// UpCallV is needed for as long as there is any child, running or not.
pub fn claim_upcalls(os: &mut Os) -> Result {
    change_upcall_claim(os, swi::OS_Claim)
}

/// For when the last child has gone, which may not have had the chance to step aside.
pub fn release_all(os: &mut Os) -> Result {
    change_upcall_claim(os, swi::OS_Release)?;
    change_claims(os, swi::OS_Release)
}

fn change_upcall_claim(os: &mut Os, claim_or_release: u32) -> Result {
    os.try_swi(claim_or_release, &[vector::UPCALL, os.rom.entry("window_upcall")?, 0]);
    Ok(())
}

fn change_claims(os: &mut Os, claim_or_release: u32) -> Result {
    for (vector, entry) in WHILE_RUNNING {
        os.try_swi(claim_or_release, &[vector, os.rom.entry(entry)?, 0]);
    }
    Ok(())
}

/// Puts these `*Exec` and `*Spool` handles in force, and gives those that were.
pub fn swap_streams(os: &mut Os, handles: [u8; 2]) -> [u8; 2] {
    let before = STREAMS.map(|stream| os.byte_variable(stream));
    for (stream, handle) in STREAMS.into_iter().zip(handles) {
        os.set_byte_variable(stream, handle);
    }
    before
}

/// Readies the machine for the present child's program.
pub fn step_in(os: &mut Os) -> Result {
    let child = Child::present_mut(os)?;
    child.phase = Phase::Running;
    child.ticks = 0;
    let (streams, escape_flag) = (child.other_streams, child.escape_flag);
    let has_escape = std::mem::take(&mut child.keyboard.has_escape);
    Child::present_mut(os)?.other_streams = swap_streams(os, streams);
    os.set_system_byte(ESCAPE_FLAG, escape_flag);
    change_claims(os, swi::OS_Claim)?;
    if has_escape {
        input::set_escape(os, true);
    }
    Ok(())
}

/// Readies the machine for the other tasks, unless it is ready.
pub fn step_aside(os: &mut Os) -> Result {
    let escape_flag = os.system_byte(ESCAPE_FLAG);
    let child = Child::present_mut(os)?;
    if std::mem::replace(&mut child.phase, Phase::Paused) == Phase::Paused {
        return Ok(());
    }
    child.escape_flag = escape_flag;
    let streams = child.other_streams;
    Child::present_mut(os)?.other_streams = swap_streams(os, streams);
    os.set_system_byte(ESCAPE_FLAG, 0);
    change_claims(os, swi::OS_Release)
}
