//! Software vectors and events.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use syracuse_riscos::{error, os_byte, swi, vector};

use super::leftovers::{Owners, note_routine};
use crate::layout::psr;
use crate::runtime::{ApplicationEnd, Exit, Returned, handler};
use crate::{Calls, Continuation, Error, Gate, Module, Os, Registers, Result, Routine, registers};

const MOST_CLAIMS: usize = 256;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Vectors {
    /// Oldest first.
    claims: BTreeMap<u32, Vec<Routine>>,
    /// How many times each event has been enabled.
    events: [u8; 32],
    #[serde(default)]
    pub(super) owners: Owners,
}

impl Vectors {
    pub(super) fn keep_only(&mut self, is_kept: impl Fn(u32) -> bool) {
        self.claims.values_mut().for_each(|claims| claims.retain(|claim| is_kept(claim.address)));
    }
}

impl Module for Vectors {
    const TITLE: &str = "vectors";

    fn register(calls: &mut Calls) {
        calls.swi(swi::OS_Claim, claim);
        calls.swi(swi::OS_AddToVector, |os| add(os, os.reg(0), routine_in_r1(os)));
        calls.swi(swi::OS_Release, |os| release(os, os.reg(0), routine_in_r1(os)));
        calls.swi(swi::OS_CallAVector, call_a_vector);
        calls.swi(swi::OS_DelinkApplication, delink_application);
        calls.swi(swi::OS_RelinkApplication, relink_application);
        calls.swi(swi::OS_GenerateEvent, generate_event);
        calls.swi(swi::OS_UpCall, upcall);
        calls.os_byte(os_byte::DISABLE_EVENT, |os| count_event(os, -1));
        calls.os_byte(os_byte::ENABLE_EVENT, |os| count_event(os, 1));
        calls.vector(vector::EVENT, call_event_handler);
        calls.vector(vector::UPCALL, call_upcall_handler);
        calls.continuation::<VectorCall>();
    }
}

#[derive(Clone, Serialize, Deserialize)]
enum VectorCall {
    Start {
        vector: u32,
        r: Registers,
        flags: u32,
        catch: bool,
    },
    /// A claimant has returned. Those that are left are listed last first.
    Claimed {
        vector: u32,
        claims: Vec<Routine>,
        catch: bool,
    },
}

impl Continuation for VectorCall {
    const NAME: &str = "vector call";

    fn resume(self, os: &mut Os) -> Result {
        match self {
            Self::Start { vector, r, flags, catch } => {
                os.frame.returned = Returned { r, flags, ..Returned::default() };
                pass_on(os, vector, claims(os, vector), catch)
            }
            Self::Claimed { vector, claims, catch } if os.returned().passed_on => pass_on(os, vector, claims, catch),
            Self::Claimed { .. } => Ok(()),
        }
    }
}

/// Whether a module or program has claimed a software vector.
pub fn vector_is_claimed(os: &Os, vector: u32) -> bool {
    Vectors::of(os).claims.get(&vector).is_some_and(|claims| !claims.is_empty())
}

pub fn claims(os: &Os, vector: u32) -> Vec<Routine> {
    Vectors::of(os).claims.get(&vector).cloned().unwrap_or_default()
}

/// Schedules an event if it is enabled, and says whether it is.
pub fn event(os: &mut Os, r: &[u32]) -> bool {
    let enabled = Vectors::of(os).events.get(r[0] as usize).is_none_or(|&count| count != 0);
    if enabled {
        try_vector(os, vector::EVENT, r);
    }
    enabled
}

/// Schedules a vector's claimants, and then its owner. An error from them ends the service.
pub fn call_vector(os: &mut Os, vector: u32, r: &[u32]) {
    os.then(VectorCall::Start { vector, r: registers(r), flags: 0, catch: false });
}

/// As [`call_vector`], but an error is left in what is returned.
pub fn try_vector(os: &mut Os, vector: u32, r: &[u32]) {
    call_vector_with_flags(os, vector, registers(r), 0);
}

/// The same, for a vector whose C and V flags are parameters.
pub fn call_vector_with_flags(os: &mut Os, vector: u32, r: Registers, flags: u32) {
    os.then(VectorCall::Start { vector, r, flags, catch: true });
}

fn generate_event(os: &mut Os) {
    let r = os.frame.r;
    event(os, &r);
}

/// Counts one more or one fewer user of the event in R1, and gives back how many there were.
fn count_event(os: &mut Os, change: i8) {
    let event = usize::from(os.reg(1) as u8);
    let count = Vectors::of_mut(os).events.get_mut(event);
    let before = count.map_or(0, |count| std::mem::replace(count, count.saturating_add_signed(change)));
    os.frame.r[1..3].fill(before.into());
}

fn call_event_handler(os: &mut Os) {
    os.frame.exit = Exit::Quietly;
    os.call_handler(handler::EVENT, os.frame.r, 0);
}

fn upcall(os: &mut Os) {
    call_vector_with_flags(os, vector::UPCALL, os.frame.r, 0);
    os.adopt_results();
}

fn call_upcall_handler(os: &mut Os) {
    os.enter(os.gate(os.task().routine(handler::UPCALL), os.frame.r));
    os.adopt_results();
}

/// Gives what came back to the next claimant, or to the owner when none is left.
fn pass_on(os: &mut Os, vector: u32, mut claims: Vec<Routine>, catch: bool) -> Result {
    let r = os.returned().r;
    let status = os.frame.psr | os.returned().flags & psr::FLAGS;
    if let Some(claim) = claims.pop() {
        os.charge(30);
        os.go_then(
            Gate { psr: status, stacked: true, catch, ..os.gate(claim, r) },
            VectorCall::Claimed { vector, claims, catch },
        )
    } else {
        let owner = Routine { address: os.rom.vector_owner, r12: 0 };
        os.go(Gate { psr: status, high: [vector, 0, 0], catch, ..os.gate(owner, r) })
    }
}

fn routine_in_r1(os: &Os) -> Routine {
    Routine { address: os.reg(1), r12: os.reg(2) }
}

fn claim(os: &mut Os) -> Result {
    let (vector, routine) = (os.reg(0), routine_in_r1(os));
    chain(os, vector)?.retain(|&claim| claim != routine);
    add(os, vector, routine)
}

fn call_a_vector(os: &mut Os) -> Result {
    let vector = os.reg(9);
    chain(os, vector)?;
    call_vector_with_flags(os, vector, os.frame.r, os.machine.cpu().psr());
    os.adopt_results();
    Ok(())
}

fn chain<'a>(os: &'a mut Os, vector: u32) -> Result<&'a mut Vec<Routine>> {
    if vector >= vector::COUNT {
        return Err(Error::new(error::BAD_VECTOR, "Bad vector number"));
    }
    Ok(Vectors::of_mut(os).claims.entry(vector).or_default())
}

fn add(os: &mut Os, vector: u32, routine: Routine) -> Result {
    let claims = chain(os, vector)?;
    if claims.len() >= MOST_CLAIMS {
        return Err(Error::system_heap_full());
    }
    claims.push(routine);
    note_routine(os, routine.address);
    Ok(())
}

fn release(os: &mut Os, vector: u32, routine: Routine) -> Result {
    let claims = chain(os, vector)?;
    let place = claims.iter().rposition(|&claim| claim == routine);
    claims.remove(place.ok_or_else(|| Error::new(error::BAD_RELEASE, "Bad vector release"))?);
    Ok(())
}

/// OS_DelinkApplication: takes the claims in application space off their vectors, and lists them in a buffer.
fn delink_application(os: &mut Os) -> Result {
    let (mut address, mut room, limit) = (os.reg(0), os.reg(1), os.ask::<ApplicationEnd>().0);
    for vector in 0..vector::COUNT {
        for claim in claims(os, vector).into_iter().filter(|claim| claim.address < limit) {
            if room < 16 {
                os.set_reg(1, 0);
                return os.write_word(address, u32::MAX);
            }
            os.write_words(address, &[vector, claim.address, claim.r12])?;
            release(os, vector, claim)?;
            address += 12;
            room -= 12;
        }
    }
    os.set_reg(1, room.saturating_sub(4));
    os.write_word(address, u32::MAX)
}

fn relink_application(os: &mut Os) -> Result {
    let mut address = os.reg(0);
    while os.read_word(address)? != u32::MAX {
        let [vector, code, r12] = os.read_words(address)?;
        add(os, vector, Routine { address: code, r12 })?;
        address += 12;
    }
    Ok(())
}
