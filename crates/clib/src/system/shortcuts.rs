//! kernel.h's routines for the commonest SWIs, and system variables.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Result};
use syracuse_riscos::reason::os_args;
use syracuse_riscos::swi;

use super::KERNEL_ERROR;
use crate::client::{Client, EOF, Job, register_job, routines, statics};

/// OS_Byte 0's answer on every Archimedes.
const HOST_SYSTEM: u32 = 6;
const ESCAPE_PRESSED: u32 = -27i32 as u32;
/// For OS_ReadVarVal.
const AS_STRING: u32 = 3;
/// The lengths of the blocks for OS_GBPB and OS_File.
const TRANSFER_WORDS: usize = 5;
const FILE_WORDS: usize = 4;

pub fn register(calls: &mut Calls) {
    routines! { calls,
        "_kernel_hostos" => |client| client.answer(HOST_SYSTEM),
        "_kernel_fpavailable" => |client| client.answer(1),
        "_kernel_last_oserror" => last_error,
        "_kernel_osbyte" => |client| pass(client, swi::OS_Byte, Outcome::Bytes),
        "_kernel_osrdch" => |client| pass(client, swi::OS_ReadC, Outcome::Unless { carry: ESCAPE_PRESSED }),
        "_kernel_oswrch" => |client| pass(client, swi::OS_WriteC, Outcome::Plain),
        "_kernel_osbput" => |client| pass(client, swi::OS_BPut, Outcome::Plain),
        "_kernel_osword" => |client| pass(client, swi::OS_Word, Outcome::Bytes),
        "_kernel_osfind" => |client| pass(client, swi::OS_Find, Outcome::Plain),
        "_kernel_osargs" => |client| pass(client, swi::OS_Args, Outcome::Arguments),
        "_kernel_oscli" => |client| pass(client, swi::OS_CLI, Outcome::Command),
        "_kernel_osbget" => |client| client.swi(swi::OS_BGet, &[0, client.reg(0)], Outcome::Unless { carry: EOF }),
        "_kernel_osgbpb" => |client| pass_block::<TRANSFER_WORDS>(client, swi::OS_GBPB, Outcome::Transfer),
        "_kernel_osfile" => |client| pass_block::<FILE_WORDS>(client, swi::OS_File, Outcome::File),
        "_kernel_getenv" => |client| read_variable(client, client.reg(1), client.reg(2), false),
        "getenv" => getenv,
        "_kernel_setenv" => set_variable,
    }
    register_job::<Outcome>(calls);
}

fn last_error(client: &mut Client) -> Result {
    let has_error = client.take(statics::HAS_ERROR)? != 0;
    client.answer(if has_error { client.address_of(statics::LAST_ERROR)? } else { 0 })
}

fn pass(client: &mut Client, number: u32, outcome: Outcome) -> Result {
    client.swi(number, &client.args::<3>(), outcome)
}

/// The third argument is a block of the registers from R2.
fn pass_block<const N: usize>(client: &mut Client, number: u32, outcome: Outcome) -> Result {
    let [r0, r1, block] = client.args();
    let registers = [&[r0, r1][..], &client.os.read_words::<N>(block)?].concat();
    client.swi(number, &registers, outcome)
}

fn read_variable(client: &mut Client, buffer: u32, size: u32, is_ansi: bool) -> Result {
    let registers = [client.reg(0), buffer, size.saturating_sub(1), 0, AS_STRING];
    client.swi(swi::OS_ReadVarVal, &registers, Outcome::VariableRead { buffer, is_ansi })
}

fn getenv(client: &mut Client) -> Result {
    read_variable(client, client.address_of(statics::VARIABLE_TEXT)?, statics::TEXT_SIZE, true)
}

/// A null value removes it.
fn set_variable(client: &mut Client) -> Result {
    let [name, value] = client.args();
    let length = if value == 0 { u32::MAX } else { client.string(value)?.len() as u32 };
    client.swi(swi::OS_SetVarVal, &[name, value, length], Outcome::VariableSet)
}

/// How a SWI's results become the routine's.
#[derive(Clone, Serialize, Deserialize)]
enum Outcome {
    /// R0.
    Plain,
    /// R0, or this if C is set.
    Unless {
        carry: u32,
    },
    /// R1, R2 and C, a byte each.
    Bytes,
    Arguments,
    Command,
    Transfer,
    File,
    VariableRead {
        buffer: u32,
        is_ansi: bool,
    },
    VariableSet,
}

impl Job for Outcome {
    const NAME: &str = "C SWI's outcome";

    fn run(self, client: &mut Client) -> Result {
        let (r, carry) = (client.os.returned().r, client.os.returned().carry);
        if client.swi_failed()? {
            return client.answer(match self {
                Self::VariableRead { is_ansi: true, .. } => 0,
                Self::VariableRead { .. } | Self::VariableSet => client.address_of(statics::LAST_ERROR)?,
                _ => KERNEL_ERROR,
            });
        }
        let result = match self {
            Self::Unless { carry: result } if carry => result,
            Self::Plain | Self::Unless { .. } => r[0],
            Self::Bytes => u32::from_le_bytes([r[1] as u8, r[2] as u8, carry.into(), 0]),
            // With no handle, it reads the filing system's number.
            Self::Arguments if client.args() == [os_args::READ_POINTER, 0] => r[0],
            Self::Arguments => r[2],
            Self::Command => 1,
            Self::Transfer => {
                client.os.write_words(client.reg(2), &r[2..][..TRANSFER_WORDS])?;
                if carry { EOF } else { r[0] }
            }
            Self::File => client.os.write_words(client.reg(2), &r[2..][..FILE_WORDS]).map(|()| r[0])?,
            Self::VariableRead { buffer, is_ansi } => {
                client.os.write_byte(buffer.wrapping_add(r[2]), 0)?;
                if is_ansi { buffer } else { 0 }
            }
            Self::VariableSet => 0,
        };
        client.answer(result)
    }
}
