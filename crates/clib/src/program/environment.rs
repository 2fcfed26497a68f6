//! The library's environment handlers, and those that they replace.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Result, handler};
use syracuse_riscos::swi;

use super::languages::{self, Field};
use crate::client::statics::{self, Static};
use crate::client::{Client, Job, register_job};

/// Each with its label and its buffer.
const HANDLERS: [(usize, Option<&str>, Option<Static>); 7] = [
    (handler::EXCEPTION_REGISTERS, None, None),
    (handler::ERROR, Some("error_handler"), Some(statics::ERROR_ADDRESS)),
    (handler::CALLBACK, Some("callback_handler"), Some(statics::CALLBACK_REGISTERS)),
    (handler::ESCAPE, Some("escape_handler"), None),
    (handler::EVENT, Some("fast_event_handler"), None),
    (handler::EXIT, Some("exit_handler"), None),
    (handler::UPCALL, Some("upcall_handler"), None),
];

pub fn register(calls: &mut Calls) {
    register_job::<Replaced>(calls);
}

/// Whether some language has a routine of its own for events. C's ignore all but Escape, so they are spared the rest.
fn wants_events(client: &Client) -> Result<bool> {
    const BRANCH_OFFSET: u32 = 0x00FF_FFFF;
    let own = [client.label("event_handler")?, client.label("unhandled_event_handler")?];
    let leads_here = |slot: u32| {
        let offset = client.os.read_word(slot).unwrap_or(0) & BRANCH_OFFSET;
        own.contains(&(slot.wrapping_add(8 + offset * 4) & BRANCH_OFFSET << 2))
    };
    let mut routines = Vec::new();
    for field in [Field::Event, Field::UnhandledEvent, Field::FastEvent] {
        routines.extend(languages::routines_for(client, field)?);
    }
    Ok(!routines.into_iter().all(leads_here))
}

fn old_handler(index: usize) -> Static {
    statics::OLD_HANDLERS.word(index as u32 * 3)
}

/// Schedules the installing of the library's handlers.
pub fn install(client: &mut Client) -> Result {
    let statics = client.address_of(Static(0))?;
    for (index, (number, label, buffer)) in HANDLERS.into_iter().enumerate() {
        let [address, r12] = match label {
            // Zeros change nothing.
            Some(_) if number == handler::EVENT && !wants_events(client)? => [0, 0],
            Some(label) => [client.label(label)?, statics],
            None => [client.address_of(statics::TRAP_REGISTERS)?, 0],
        };
        let buffer = buffer.map_or(0, |buffer| statics + buffer.0);
        let kept_at = client.address_of(old_handler(index))?;
        client.swi(swi::OS_ChangeEnvironment, &[number as u32, address, r12, buffer], Replaced { kept_at })?;
    }
    client.store(statics::HAS_HANDLERS, 1)
}

#[derive(Clone, Serialize, Deserialize)]
struct Replaced {
    kept_at: u32,
}

impl Job for Replaced {
    const NAME: &str = "C handler replaced";

    fn run(self, client: &mut Client) -> Result {
        let registers = client.os.returned().r;
        client.os.write_words(self.kept_at, &registers[1..4])
    }
}

fn put_back_old(client: &mut Client) -> Result {
    for (index, (number, ..)) in HANDLERS.into_iter().enumerate() {
        let [address, r12, buffer] = client.os.read_words(client.address_of(old_handler(index))?)?;
        client.os.try_swi(swi::OS_ChangeEnvironment, &[number as u32, address, r12, buffer]);
    }
    Ok(())
}

/// Schedules the putting back of the old handlers, if the library's are in place.
pub fn restore(client: &mut Client) -> Result {
    if client.take(statics::HAS_HANDLERS)? == 0 { Ok(()) } else { put_back_old(client) }
}

/// Schedules the installing of the library's handlers after another program, whose own are not to be kept.
pub fn reinstall(client: &mut Client) -> Result {
    put_back_old(client)?;
    install(client)
}
