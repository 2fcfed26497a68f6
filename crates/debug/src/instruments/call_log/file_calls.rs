//! What the filing SWIs do to files.
//!
//! On RISC OS every use of a file is a SWI, whoever makes it. The built-in system's commands make none, so it reports
//! each [`FileUse`] itself, and its SWIs add only transfers and errors.

use syracuse_arm::psr::C;
use syracuse_machine::{FileUse, Machine};
use syracuse_riscos::reason::{fs_control, os_file, os_gbpb};
use syracuse_riscos::{error, swi};

use super::calls::{Call, Event};
use super::file_lines::{Direction, FileLines};
use super::guest_text::{GuestError, quoted, string_at};
use super::signatures::reason_name;

fn reason(call: &Call) -> u32 {
    call.registers[0] & 0xFF
}

fn is_close(call: &Call) -> bool {
    call.swi() == swi::OS_Find && reason(call) & 0xC0 == 0
}

fn takes_handle(call: &Call) -> bool {
    match call.swi() {
        swi::OS_BGet | swi::OS_BPut => true,
        swi::OS_GBPB => (os_gbpb::WRITE_AT..=os_gbpb::READ).contains(&reason(call)),
        _ => is_close(call),
    }
}

fn takes_name(call: &Call) -> bool {
    match call.swi() {
        swi::OS_File => reason(call) != os_file::MAKE_ERROR,
        swi::OS_Find => !is_close(call),
        swi::OS_FSControl => matches!(reason(call), fs_control::RUN | fs_control::RENAME..=fs_control::WIPE),
        _ => false,
    }
}

pub(super) fn is_filing_call(call: &Call) -> bool {
    takes_handle(call) || takes_name(call)
}

/// A name ends at a space.
fn name_at(machine: &Machine, address: u32) -> String {
    string_at(machine, address)
        .unwrap_or_default()
        .split(' ')
        .find(|word| !word.is_empty())
        .unwrap_or_default()
        .to_owned()
}

/// It must be read as the call is made, since a file may be loaded over its own name.
pub(super) fn with_file_name(mut call: Call, machine: &Machine) -> Call {
    if takes_name(&call) {
        call.file_name = name_at(machine, call.registers[1]);
    }
    call
}

pub(super) fn follow(event: &Event, machine: &Machine, lines: &mut FileLines) {
    if !is_filing_call(event.call()) {
        return;
    }
    let is_built_in = machine.inner_swi_entry().is_some();
    match event {
        Event::Made(call) if !is_built_in => add_start(call, machine, lines),
        Event::Made(_) => {}
        Event::Returned(call) => {
            add_transfer(call, machine, lines);
            let is_reported = is_built_in && !is_enquiry(call);
            if let Some(file_use) = file_use(call, machine).filter(|_| !is_reported) {
                lines.add_use(&file_use, machine.now());
            }
        }
        Event::Failed(_, error) if is_built_in && is_absence(error) => {}
        Event::Failed(call, error) => add_failure(call, error, machine, lines),
    }
}

/// A program that is run does not come back, and the others use many files.
fn add_start(call: &Call, machine: &Machine, lines: &mut FileLines) {
    let name = quoted(&call.file_name);
    let text = match (call.swi(), reason(call)) {
        (swi::OS_FSControl, fs_control::RUN) => format!("running {name}"),
        (swi::OS_FSControl, fs_control::WIPE) => format!("wiping {name}"),
        (swi::OS_FSControl, fs_control::COPY) => {
            format!("copying {name} to {}", quoted(&name_at(machine, call.registers[2])))
        }
        _ => return,
    };
    lines.add(text, machine.now());
}

fn add_transfer(call: &Call, machine: &Machine, lines: &mut FileLines) {
    let handle = call.registers[1];
    let now = machine.now();
    match call.swi() {
        swi::OS_BGet if machine.cpu().psr() & C == 0 => lines.add_single_byte(handle, Direction::Read, now),
        swi::OS_BPut => lines.add_single_byte(handle, Direction::Write, now),
        swi::OS_GBPB if reason(call) <= os_gbpb::WRITE => {
            lines.add_transfer(handle, Direction::Write, call.registers[3], now)
        }
        swi::OS_GBPB => {
            let count = call.registers[3].saturating_sub(machine.cpu().reg(3));
            lines.add_transfer(handle, Direction::Read, count, now);
        }
        _ => {}
    }
}

/// It only asks about an object.
fn is_enquiry(call: &Call) -> bool {
    use os_file::*;
    call.swi() == swi::OS_File
        && matches!(
            reason(call),
            READ_INFO | READ_INFO_ON_PATH | READ_INFO_ON_VARIABLE | READ_INFO_EXACTLY | READ_TYPE..=READ_TYPE_EXACTLY
        )
}

/// What a call that has returned with no error did.
fn file_use(call: &Call, machine: &Machine) -> Option<FileUse> {
    use os_file::*;
    let name = call.file_name.clone();
    let [_, r1, r2, _, r4, r5, ..] = call.registers;
    let result = machine.cpu().reg(0);
    Some(match (call.swi(), reason(call)) {
        _ if is_close(call) => FileUse::Closed { handle: r1 },
        _ if is_enquiry(call) && result == 0 => FileUse::NotFound { name },
        (swi::OS_Find, _) | (swi::OS_File, DELETE) if result == 0 => FileUse::NotFound { name },
        (swi::OS_Find, reason) => FileUse::Opened { name, handle: result, reason },
        (swi::OS_File, DELETE) => FileUse::Deleted { name },
        (swi::OS_File, SAVE | SAVE_TYPED) => FileUse::Saved { name, length: r5.wrapping_sub(r4) },
        (swi::OS_File, CREATE | CREATE_TYPED) => FileUse::Created { name },
        (swi::OS_File, CREATE_DIRECTORY) => FileUse::CreatedDirectory { name },
        (swi::OS_File, LOAD | LOAD_ON_PATH | LOAD_ON_VARIABLE | LOAD_EXACTLY) => {
            FileUse::Loaded { name, length: machine.cpu().reg(4) }
        }
        (swi::OS_FSControl, fs_control::RENAME) => FileUse::Renamed { from: name, to: name_at(machine, r2) },
        _ => return None,
    })
}

/// Each filing system has its own number in the higher bytes.
fn is_absence(error: &GuestError) -> bool {
    error.number & 0xFF == error::NOT_FOUND
}

fn add_failure(call: &Call, error: &GuestError, machine: &Machine, lines: &mut FileLines) {
    if is_absence(error) && takes_name(call) {
        return lines.add_use(&FileUse::NotFound { name: call.file_name.clone() }, machine.now());
    }
    let action = match call.swi() {
        swi::OS_BGet => "read".to_owned(),
        swi::OS_BPut => "write".to_owned(),
        number => reason_name(number, reason(call)).unwrap_or_else(|| "use".to_owned()),
    };
    let file = if takes_name(call) { quoted(&call.file_name) } else { lines.describe_handle(call.registers[1]) };
    lines.add(format!("failed to {action} {file}: {error}"), machine.now());
}
