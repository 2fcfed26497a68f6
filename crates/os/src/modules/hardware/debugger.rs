//! Debugger.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Debugger;

impl Module for Debugger {
    const TITLE: &str = "Debugger";
    const VERSION: Option<&str> = Some("1.39");

    fn register(_: &mut Calls) {}
}
