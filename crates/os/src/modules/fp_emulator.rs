//! The floating-point emulator's one SWI. The FPA's model executes the instructions.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module};
use syracuse_riscos::swi;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FpEmulator;

impl Module for FpEmulator {
    const TITLE: &str = "FPEmulator";
    const VERSION: Option<&str> = Some("2.87");

    fn register(calls: &mut Calls) {
        calls.swi(swi::FPEmulator_Version, |os| os.set_reg(0, 287));
    }
}
