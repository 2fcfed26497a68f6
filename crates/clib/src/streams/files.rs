//! Whole files, and the names of temporary ones.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Result, interrupts, text};
use syracuse_riscos::reason::{fs_control, os_file};
use syracuse_riscos::{charset, swi};

use crate::client::{Client, Job, register_job, routines, statics};

pub fn register(calls: &mut Calls) {
    routines! { calls,
        "remove" => |client| client.swi(swi::OS_File, &[os_file::DELETE, client.reg(0)], Changed),
        "rename" => rename,
        "tmpnam" => tmpnam,
    }
    register_job::<Changed>(calls);
}

fn rename(client: &mut Client) -> Result {
    let [from, to] = client.args();
    client.swi(swi::OS_FSControl, &[fs_control::RENAME, from, to], Changed)
}

/// The SWI leaves R0 zero only if there was nothing to delete.
#[derive(Clone, Serialize, Deserialize)]
struct Changed;

impl Job for Changed {
    const NAME: &str = "C file changed";

    fn run(self, client: &mut Client) -> Result {
        let has_failed = client.swi_failed()? || client.os.returned().r[0] == 0;
        client.answer(has_failed.into())
    }
}

/// A number for a temporary file, which is never zero. It starts from the time, so that programs differ.
pub fn next_temporary(client: &mut Client) -> Result<u32> {
    let number = match client.load(statics::TEMPORARY_NAMES)? {
        0 => (interrupts::time_of_day(client.os) as u32) << 8,
        last => last,
    };
    let number = number.wrapping_add(1).max(1);
    client.store(statics::TEMPORARY_NAMES, number).map(|()| number)
}

pub fn temporary_name(client: &Client, number: u32) -> String {
    format!("{}.x{number:08x}", text::variable(client.os, "Wimp$ScrapDir").unwrap_or_else(|| "$.tmp".into()))
}

fn tmpnam(client: &mut Client) -> Result {
    let number = next_temporary(client)?;
    let name = temporary_name(client, number);
    match client.reg(0) {
        0 => client.answer_text(statics::TEMPORARY_NAME, &name),
        buffer => client.write_string(buffer, &charset::bytes(&name)),
    }
}
