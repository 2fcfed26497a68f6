//! Message files in ResourceFS, which are read where they lie, and so must be found again when its files change.

use serde::{Deserialize, Serialize};
use syracuse_kernel::modules::service_call;
use syracuse_kernel::{Calls, Continuation, Module, Os, Registers, Result};
use syracuse_riscos::swi;

use super::{BLOCK, FLAGS, IN_MEMORY, MessageTrans, NAME, SIZE_WORD};

const SERVICE_RESOURCES_CHANGED: u32 = 0x59;
const SERVICE_MESSAGE_FILE_CLOSED: u32 = 0x5E;

// OS_Find's reasons, and OS_FSControl's.
const CLOSE: u32 = 0;
const OPEN_TO_READ: u32 = 0x43;
const READ_OWN_HANDLE: u32 = 21;
const RESOURCE_FS: u8 = 46;

pub fn register(calls: &mut Calls) {
    calls.service_call(SERVICE_RESOURCES_CHANGED, |os| {
        let descriptors = MessageTrans::of(os).open.iter().copied().collect();
        os.then(Renewing::Next { descriptors, service: os.returned().r });
    });
    calls.continuation::<Locating>();
    calls.continuation::<Renewing>();
}

/// Schedules a search, after which [`located`] has the answer.
pub fn locate(os: &mut Os, name: u32) {
    os.try_swi(swi::OS_Find, &[OPEN_TO_READ, name]);
    os.then(Locating::Opened);
}

/// The file's block, if it is in ResourceFS.
pub fn located(os: &Os) -> Option<u32> {
    Some(os.returned().r[0]).filter(|&block| block != 0)
}

#[derive(Clone, Serialize, Deserialize)]
enum Locating {
    Opened,
    Examined { handle: u32 },
    Closed { block: u32 },
}

impl Continuation for Locating {
    const NAME: &str = "locating messages";

    fn resume(self, os: &mut Os) -> Result {
        let has_failed = os.pass_on_error().is_err();
        let [r0, own_handle, information, ..] = os.returned().r;
        match self {
            Self::Opened if has_failed || r0 == 0 => os.then(Self::Closed { block: 0 }),
            Self::Opened => {
                os.try_swi(swi::OS_FSControl, &[READ_OWN_HANDLE, r0]);
                os.then(Self::Examined { handle: r0 });
            }
            Self::Examined { handle } => {
                // ResourceFS's handle for a file is the address of its text.
                let is_resource = !has_failed && information as u8 == RESOURCE_FS;
                os.try_swi(swi::OS_Find, &[CLOSE, handle]);
                os.then(Self::Closed { block: if is_resource { own_handle.wrapping_sub(SIZE_WORD) } else { 0 } });
            }
            Self::Closed { block } => os.frame.returned.r[0] = block,
        }
        Ok(())
    }
}

#[derive(Clone, Serialize, Deserialize)]
enum Renewing {
    /// The open files that are left, and the registers with which the service call goes on.
    Next {
        descriptors: Vec<u32>,
        service: Registers,
    },
    Located {
        descriptor: u32,
    },
}

impl Continuation for Renewing {
    const NAME: &str = "renewing messages";

    fn resume(self, os: &mut Os) -> Result {
        match self {
            Self::Next { mut descriptors, service } => {
                let Some(descriptor) = descriptors.pop() else {
                    os.frame.returned.r = service;
                    return Ok(());
                };
                if os.system_word(descriptor.wrapping_add(FLAGS)) & IN_MEMORY != 0 {
                    locate(os, os.system_word(descriptor.wrapping_add(NAME)));
                    os.then(Self::Located { descriptor });
                }
                os.then(Self::Next { descriptors, service });
            }
            Self::Located { descriptor } => {
                os.set_system_word(descriptor.wrapping_add(BLOCK), located(os).unwrap_or(0));
                service_call(os, &[descriptor, SERVICE_MESSAGE_FILE_CLOSED]);
            }
        }
        Ok(())
    }
}
