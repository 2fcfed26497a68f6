//! Finds who answers a SWI: a vector's claimants, a loaded module, or the registry.

use serde::{Deserialize, Serialize};
use syracuse_riscos::{error, swi, vector};

use super::{bytes, information, ports, swi_names};
use crate::layout::psr;
use crate::runtime::{Entrance, Exit, handler};
use crate::{Calls, Continuation, Error, Gate, Module, Os, Result, interrupts, modules, text};

/// Numbers from here up belong to modules.
const FIRST_MODULE_SWI: u32 = 0x200;

/// The SWIs that go through a vector, and the vector of each.
const VECTORED_SWIS: [(u32, u32); 15] = [
    (swi::OS_ReadC, vector::READ_CHARACTER),
    (swi::OS_CLI, vector::CLI),
    (swi::OS_Byte, vector::BYTE),
    (swi::OS_Word, vector::WORD),
    (swi::OS_File, vector::FILE),
    (swi::OS_Args, vector::ARGS),
    (swi::OS_BGet, vector::BGET),
    (swi::OS_BPut, vector::BPUT),
    (swi::OS_GBPB, vector::GBPB),
    (swi::OS_Find, vector::FIND),
    (swi::OS_ReadLine, vector::READ_LINE),
    (swi::OS_Mouse, vector::MOUSE),
    (swi::OS_FSControl, vector::FS_CONTROL),
    (swi::OS_SpriteOp, vector::SPRITE),
    (swi::OS_ChangeEnvironment, vector::CHANGE_ENVIRONMENT),
];

/// The module that stands for the kernel itself. It is the first in ROM.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Utility;

impl Module for Utility {
    const TITLE: &str = "UtilityModule";
    const VERSION: Option<&str> = Some("3.10");

    fn register(calls: &mut Calls) {
        calls.trap("trap_swi", decode);
        calls.trap("trap_numbered_swi", |os| enter(os, os.frame.high[0] | swi::X));
        calls.trap("trap_vector_owner", own_vector);
        calls.trap("trap_callbacks", |os| os.enter_callbacks());
        for (number, vector) in VECTORED_SWIS {
            calls.vector(vector, move |os| perform(os, number));
        }
        calls.vector(vector::UNKNOWN_SWI, |_| Err(Error::new(error::NO_SUCH_SWI, "SWI not known")));
        calls.continuation::<SwiOffered>();
        calls.continuation::<Perform>();
        bytes::register(calls);
        information::register(calls);
        swi_names::register(calls);
    }

    fn start(os: &mut Os) -> Result {
        bytes::set_usual_variables(os);
        if !os.rom.is_first_release() {
            bytes::set_remaining_variables(os);
        }
        Ok(())
    }
}

/// The number is in the instruction before the return address.
fn decode(os: &mut Os) -> Result {
    let instruction = os.read_word(os.frame.link.wrapping_sub(4) & psr::PC).unwrap_or(0);
    enter(os, instruction & 0x00FF_FFFF)
}

fn enter(os: &mut Os, number: u32) -> Result {
    os.frame.exit = Exit::Swi { x: number & swi::X != 0 };
    os.frame.link &= !psr::V;
    os.frame.psr = os.frame.link & (psr::I | psr::F) | psr::SVC;
    os.charge(60);
    let number = number & !swi::X;
    crate::console::hear_call(os, number);
    if let Some(vector) = claimed_vector(os, number) {
        interrupts::call_vector_with_flags(os, vector, os.frame.r, os.frame.link);
        os.adopt_results();
    } else if let Some(handler) = (number >= FIRST_MODULE_SWI).then(|| modules::swi_handler(os, number)).flatten() {
        let psr = os.frame.psr | os.frame.link & psr::FLAGS;
        os.charge(50);
        os.enter(Gate { psr, high: [0, number % swi::CHUNK_SIZE, handler.r12], ..os.gate(handler, os.frame.r) });
        os.adopt_results();
    } else {
        return perform(os, number);
    }
    Ok(())
}

/// The vector that a SWI must go through, if anyone is on it.
fn claimed_vector(os: &Os, number: u32) -> Option<u32> {
    let &(_, vector) = VECTORED_SWIS.iter().find(|&&(vectored, _)| vectored == number)?;
    interrupts::vector_is_claimed(os, vector).then_some(vector)
}

/// A call to the vector in R10, which no claimant intercepted. The processor still has the flags that it came with.
fn own_vector(os: &mut Os) -> Result {
    os.frame.link &= !psr::V;
    let (vector, buffer) = (os.frame.high[0], os.reg(1));
    if !os.is_withdrawn(Entrance::Vector(vector)) {
        os.serve(Entrance::Vector(vector)).unwrap_or(Ok(()))?;
    }
    if matches!(vector, vector::INSERT | vector::REMOVE | vector::COUNT_OR_PURGE) {
        ports::buffer_used(os, vector, buffer);
    }
    Ok(())
}

/// Does a SWI of the system's own, past any vector.
fn perform(os: &mut Os, number: u32) -> Result {
    if refresh_code_variables(os, number) {
        os.then(Perform(number));
        return Ok(());
    }
    Perform(number).resume(os)
}

/// Schedules the reading of whichever variables that are code a SWI may need, and says whether there is any.
fn refresh_code_variables(os: &mut Os, number: u32) -> bool {
    match number {
        swi::OS_ReadVarVal => {
            let name = os.read_until(os.reg(0), |byte| byte <= b' ').unwrap_or_default();
            let may_name_others = text::is_macro(os, &name);
            text::refresh_matching(os, |variable| may_name_others || text::matches_wildcard(&name, variable))
        }
        swi::OS_CLI
        | swi::OS_File
        | swi::OS_Find
        | swi::OS_FSControl
        | swi::OS_SetVarVal
        | swi::OS_GSInit
        | swi::OS_GSTrans
        | swi::OS_EvaluateExpression
        | swi::OS_ReadArgs => text::refresh_variables(os),
        _ => false,
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Perform(u32);

impl Continuation for Perform {
    const NAME: &str = "perform SWI";

    fn resume(self, os: &mut Os) -> Result {
        if os.is_withdrawn(Entrance::Swi(self.0)) {
            return offer_unknown(os, self.0);
        }
        crate::files::serve_swi(os, self.0).unwrap_or_else(|| offer_unknown(os, self.0))
    }
}

/// Offers a SWI to the claimants of UKSWIV and to the unused-SWI handler, which take its number in R11.
pub fn offer_unknown(os: &mut Os, number: u32) -> Result {
    let claim = interrupts::claims(os, vector::UNKNOWN_SWI).pop();
    let routine = claim.unwrap_or(os.task().routine(handler::UNUSED_SWI));
    if routine.address == os.rom.idle_handler {
        return Err(not_provided(os, number));
    }
    os.enter(Gate { high: [0, number, routine.r12], stacked: claim.is_some(), ..os.gate(routine, os.frame.r) });
    os.then(SwiOffered(number));
    Ok(())
}

pub fn not_provided(os: &mut Os, number: u32) -> Error {
    if !os.is_withdrawn(Entrance::Swi(number)) {
        os.missing_swi(number, swi_names::name(os, number));
    }
    Error::new(error::NO_SUCH_SWI, format!("SWI &{number:X} not known"))
}

#[derive(Clone, Serialize, Deserialize)]
struct SwiOffered(u32);

impl Continuation for SwiOffered {
    const NAME: &str = "SWI offered";

    fn resume(self, os: &mut Os) -> Result {
        if os.returned().passed_on {
            return Err(not_provided(os, self.0));
        }
        os.adopt_results();
        Ok(())
    }
}
