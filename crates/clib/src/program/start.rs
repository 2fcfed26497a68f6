//! The start of a program or a module.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::{APPLICATION, psr};
use syracuse_kernel::{Calls, Error, Result, memory};
use syracuse_riscos::swi;

use super::{environment, signals, stack};
use crate::client::{Client, Job, chunk, register_job, routines, statics};
use crate::system::time;
use crate::text::characters;
use crate::{heap, streams};

/// Invalid operations, division by zero and overflow are trapped.
const FLOATING_POINT_STATUS: u32 = 0x7_0000;
const SPARE_CHUNK_SIZE: u32 = 2048;
const SMALLEST_STACK: u32 = 1024;
const SMALLEST_HEAP: u32 = 256;
const RANDOM_WORDS: u32 = 54;

pub fn register(calls: &mut Calls) {
    routines! { calls,
        "start_kernel" => start_application,
        "start_module_kernel" => start_module,
        "start_in_module" => |client| client.swi(swi::OS_GetEnv, &[], ModuleEntered),
        "_clib_initialise" => initialise,
        "_clib_version" => version,
        "srand" => |client| seed(client, client.reg(0)),
        "missing_entry" => |_| Err(Error::unsupported("a later version of the shared C library")),
    }
    register_job::<ModuleEntered>(calls);
}

/// R0 is the block that describes the program: its address, and where its languages' blocks start and end.
fn note_languages(client: &mut Client) -> Result {
    let [_, start, end] = client.os.read_words(client.reg(0))?;
    client.store(statics::LANGUAGES, start)?;
    client.store(statics::LANGUAGES_END, end)
}

fn start_module(client: &mut Client) -> Result {
    client.set_chunk(client.reg(1));
    client.set_fp(0);
    client.os.frame.link &= !psr::V;
    note_languages(client)
}

fn start_application(client: &mut Client) -> Result {
    let [_, root, top, _, limit] = client.args();
    start(client, root & psr::PC, top & psr::PC, limit & psr::PC)
}

/// OS_GetEnv has returned. The module's workspace starts with its size and the two words that lead to static data.
#[derive(Clone, Serialize, Deserialize)]
struct ModuleEntered;

impl Job for ModuleEntered {
    const NAME: &str = "C module entered";

    fn run(self, client: &mut Client) -> Result {
        let limit = client.os.returned().r[1] & psr::PC;
        let top = APPLICATION + (client.reg(6) & psr::PC).max(SMALLEST_STACK);
        if top > limit {
            return Err(heap::not_enough_memory());
        }
        let [_, statics, offset] = client.os.read_words(client.os.read_word(client.reg(8))?)?;
        client.os.write_words(APPLICATION + chunk::OFFSETS, &[statics, offset])?;
        start(client, APPLICATION, top, limit)
    }
}

/// After the stack's first chunk come the spare one and the heap.
fn start(client: &mut Client, root: u32, top: u32, limit: u32) -> Result {
    let heap = top + SPARE_CHUNK_SIZE;
    if top < root || heap + SMALLEST_HEAP > limit {
        return Err(heap::not_enough_memory());
    }
    client.set_chunk(root);
    client.set_sp(top);
    client.set_fp(0);
    stack::make_chunk(client, root, top - root, 0)?;
    stack::make_chunk(client, top, SPARE_CHUNK_SIZE, 0)?;
    // A module may have been run before.
    let afresh = [
        (statics::ROOT_CHUNK, root),
        (statics::SPARE_CHUNK, top),
        (statics::MEMORY_IS_SHARED, (limit < memory::application_end(client.os)).into()),
        (statics::SLOT_EXTENDER, 0),
        (statics::ALLOCATOR, 0),
        (statics::DEALLOCATOR, 0),
        (statics::RETURN_CODE, 0),
        (statics::IS_IN_TRAP_HANDLER, 0),
        (statics::LANGUAGES_FINALISED, 0),
        (statics::IS_GIVING_UP, 0),
    ];
    afresh.into_iter().try_for_each(|(item, value)| client.store(item, value))?;
    note_languages(client)?;
    heap::create(client, heap, limit)?;
    client.floating_point().set_status(FLOATING_POINT_STATUS);
    environment::install(client)
}

fn initialise(client: &mut Client) -> Result {
    time::start_clock(client)?;
    signals::reset(client)?;
    client.os.charge(10_000);
    if client.load(statics::HAS_ANSI_LIBRARY)? != 0 {
        return Ok(());
    }
    client.store(statics::HAS_ANSI_LIBRARY, 1)?;
    client.write_double(client.address_of(statics::HUGE_VAL)?, f64::MAX)?;
    characters::write_classes(client, false)?;
    streams::open_standard_streams(client)?;
    seed(client, 1)
}

fn version(client: &mut Client) -> Result {
    client.answer_text(statics::VERSION_TEXT, &format!("Shared C Library vsn 3.99/{:?} [Syracuse]\n", client.standard))
}

/// Fills `rand`'s table from a linear congruential generator, so that it gives RISC OS's sequence.
fn seed(client: &mut Client, mut state: u32) -> Result {
    for index in 0..RANDOM_WORDS {
        state = state.wrapping_mul(69_069).wrapping_add(1_725_307_361);
        client.store(statics::RANDOM_TABLE.word(index), state.wrapping_add(state >> 16))?;
    }
    client.os.charge(2000);
    client.store(statics::RANDOM_INDEX, 0)
}
