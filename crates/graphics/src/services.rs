//! What the three modules' services have in common.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Continuation, Error, Os, Result, interrupts};
use syracuse_riscos::{error, swi};

pub type Service = fn(&mut Os) -> Result;

/// Charges for work that takes an ARM2 this many cycles. It is mostly loops, which run well from a cache.
pub fn charge(os: &mut Os, cycles: u32) {
    os.charge(if os.has_cache() { cycles / 2 } else { cycles });
}

/// Registers SWIs that go through a vector, with the SWI's place in its chunk in R8.
pub fn register_vectored(calls: &mut Calls, vector: u32, services: &'static [(u32, Service)]) {
    const REASON: usize = 8;
    for &(number, service) in services {
        calls.swi(number, move |os| {
            if !interrupts::vector_is_claimed(os, vector) {
                return service(os);
            }
            let mut r = os.frame.r;
            r[REASON] = number % swi::CHUNK_SIZE;
            interrupts::call_vector(os, vector, &r);
            os.then(VectorReturned);
            Ok(())
        });
    }
    calls.vector(vector, move |os| {
        let known = services.iter().find(|(number, _)| number % swi::CHUNK_SIZE == os.reg(REASON));
        known.map_or_else(|| Err(Error::new(error::NO_SUCH_SWI, "SWI not known")), |(_, service)| service(os))
    });
}

/// Gives the caller the vector's results, and its own R8 back.
#[derive(Clone, Serialize, Deserialize)]
pub struct VectorReturned;

impl Continuation for VectorReturned {
    const NAME: &str = "graphics vector returned";

    fn resume(self, os: &mut Os) -> Result {
        let r = os.returned().r;
        os.set_regs(&r[..8]);
        Ok(())
    }
}

pub fn read_signed<const N: usize>(os: &Os, address: u32) -> Result<[i32; N]> {
    Ok(os.read_words(address)?.map(u32::cast_signed))
}

pub fn write_signed(os: &mut Os, address: u32, values: &[i32]) -> Result {
    let words: Vec<u32> = values.iter().map(|value| value.cast_unsigned()).collect();
    os.write_words(address, &words)
}

/// Sets registers from `first` upwards.
pub fn give(os: &mut Os, first: usize, values: &[i32]) {
    for (n, value) in (first..).zip(values) {
        os.set_reg(n, value.cast_unsigned());
    }
}
