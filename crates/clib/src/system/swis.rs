//! Any SWI, by its number.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::psr;
use syracuse_kernel::{Calls, Registers, Result};
use syracuse_riscos::swi;

use crate::client::{Arguments, Client, Job, register_job, routines};

/// In `_kernel_swi`'s number: an error goes to the error handler.
const NOT_X: u32 = 1 << 31;
const NUMBER_BITS: u32 = 0x00FF_FFFF;

// `_swi`'s mask has a bit for each register that is given, from the bottom, and for each that is wanted, from the top.
const HAS_BLOCK: u32 = 1 << 11;
const BLOCK_REGISTER_SHIFT: u32 = 12;
const RESULT_REGISTER_SHIFT: u32 = 16;
const WANTS_FLAGS: u32 = 1 << 21;

pub fn register(calls: &mut Calls) {
    routines! { calls,
        "_kernel_swi" => |client| with_block(client, false),
        "_kernel_swi_c" => |client| with_block(client, true),
        "_swi" => |client| with_mask(client, false),
        "_swix" => |client| with_mask(client, true),
    }
    register_job::<Called>(calls);
}

fn call(client: &mut Client, registers: Registers, job: Called) -> Result {
    let number = client.reg(0) & NUMBER_BITS & !swi::X;
    // These change their caller's state, which a program in user mode cannot change back by returning.
    if matches!(number, swi::OS_IntOn | swi::OS_IntOff) && !client.is_privileged() {
        client.os.frame.link = client.os.frame.link & !psr::I | if number == swi::OS_IntOff { psr::I } else { 0 };
    }
    client.os.charge(100);
    client.swi(number, &registers, job)
}

fn with_block(client: &mut Client, wants_carry: bool) -> Result {
    call(client, client.os.read_words(client.reg(1))?, Called::WithBlock { wants_carry })
}

fn with_mask(client: &mut Client, is_x: bool) -> Result {
    let mask = client.reg(1);
    let mut arguments = Arguments::after(client, 2);
    let mut registers = Registers::default();
    for (n, register) in registers.iter_mut().enumerate() {
        if mask & 1 << n != 0 {
            *register = arguments.word(client)?;
        }
    }
    let outputs = arguments.clone();
    let stack = client.sp();
    if mask & HAS_BLOCK != 0 {
        for _ in 0..(mask / WANTS_FLAGS).count_ones() {
            arguments.word(client)?;
        }
        if let Some(register) = registers.get_mut((mask >> BLOCK_REGISTER_SHIFT & 15) as usize) {
            *register = arguments.spill(client)?;
        }
    }
    call(client, registers, Called::WithMask { is_x, outputs, stack })
}

#[derive(Clone, Serialize, Deserialize)]
enum Called {
    WithBlock { wants_carry: bool },
    WithMask { is_x: bool, outputs: Arguments, stack: u32 },
}

impl Job for Called {
    const NAME: &str = "C SWI called";

    fn run(self, client: &mut Client) -> Result {
        let returned = client.os.returned().clone();
        let is_x = match self {
            Self::WithBlock { wants_carry } => {
                client.os.write_words(client.reg(2), &returned.r)?;
                if wants_carry {
                    client.os.write_word(client.reg(3), (returned.carry && returned.error.is_none()).into())?;
                }
                client.reg(0) & NOT_X == 0
            }
            Self::WithMask { is_x, outputs, stack } => {
                client.set_sp(stack);
                if returned.error.is_none() {
                    return give_outputs(client, is_x, outputs);
                }
                is_x
            }
        };
        match returned.error {
            None => client.answer(0),
            Some(error) if is_x => client.note_error(&error).and_then(|block| client.answer(block)),
            Some(error) => Err(error),
        }
    }
}

fn give_outputs(client: &mut Client, is_x: bool, mut outputs: Arguments) -> Result {
    let (mask, registers, flags) = (client.reg(1), client.os.returned().r, client.os.returned().flags);
    let wanted = registers.into_iter().enumerate().map(|(n, value)| (1 << 31 >> n, value));
    for (_, value) in wanted.chain([(WANTS_FLAGS, flags)]).filter(|&(bit, _)| mask & bit != 0) {
        let address = outputs.word(client)?;
        client.os.write_word(address, value)?;
    }
    let result = registers.get((mask >> RESULT_REGISTER_SHIFT & 15) as usize).copied().unwrap_or(flags);
    client.answer(if is_x { 0 } else { result })
}
