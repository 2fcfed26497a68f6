//! Service calls, which go to the loaded modules in turn and then to the built-in ones, until one claims the call.

use serde::{Deserialize, Serialize};
use syracuse_riscos::{error, service, swi};

use super::list;
use crate::runtime::Returned;
use crate::{Calls, Continuation, Error, Os, Registers, Result, Routine, registers};

pub fn register(calls: &mut Calls) {
    calls.swi(swi::OS_ServiceCall, issue);
    calls.continuation::<ServiceCall>();
    calls.continuation::<ReasonOffered>();
}

/// A built-in module may provide this, to say whether the service call of a number is now to pass the loaded ones by.
pub struct Withholding(pub fn(&Os, u32) -> bool);

#[derive(Clone, Serialize, Deserialize)]
enum ServiceCall {
    Start(Registers),
    /// The service entries that are left, last first.
    Offer(Vec<Routine>),
}

/// Schedules a service call, with R0 upwards. R1 is its number, and comes back zero if it was claimed.
pub fn service_call(os: &mut Os, r: &[u32]) {
    os.then(ServiceCall::Start(registers(r)));
}

fn issue(os: &mut Os) {
    os.then(ServiceCall::Start(os.frame.r));
    os.adopt_results();
}

impl Continuation for ServiceCall {
    const NAME: &str = "service call";

    fn resume(self, os: &mut Os) -> Result {
        match self {
            Self::Start(r) => {
                os.frame.returned = Returned { r, ..Returned::default() };
                let is_withheld = os.registry.provided().any(|Withholding(applies)| applies(os, r[1]));
                offer(os, if is_withheld { Vec::new() } else { list::service_entries(os) })
            }
            Self::Offer(entries) => offer(os, entries),
        }
    }
}

fn offer(os: &mut Os, mut entries: Vec<Routine>) -> Result {
    // A service entry has no way to return an error but by claiming the call.
    os.frame.returned.error = None;
    let r = os.returned().r;
    if r[1] == service::CLAIMED {
        return Ok(());
    }
    if let Some(entry) = entries.pop() {
        return os.go_then(os.gate(entry, r), ServiceCall::Offer(entries));
    }
    for service in os.built_in_service_calls(r[1]) {
        if os.returned().r[1] != service::CLAIMED {
            service(os)?;
        }
    }
    Ok(())
}

/// Offers an unknown reason of OS_Byte or OS_Word to the modules.
pub fn offer_reason(os: &mut Os, number: u32) {
    service_call(os, &[0, number, os.reg(0), os.reg(1), os.reg(2)]);
    os.then(ReasonOffered { is_byte: number == service::UNKNOWN_BYTE });
}

#[derive(Clone, Serialize, Deserialize)]
struct ReasonOffered {
    is_byte: bool,
}

impl Continuation for ReasonOffered {
    const NAME: &str = "reason offered";

    fn resume(self, os: &mut Os) -> Result {
        let [_, unclaimed, _, r1, r2, ..] = os.returned().r;
        os.frame.r[1..3].copy_from_slice(&[r1, r2]);
        if self.is_byte && unclaimed != 0 { Err(Error::new(error::BAD_COMMAND, "Bad command")) } else { Ok(()) }
    }
}
