//! RamFS.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RamFs;

impl Module for RamFs {
    const TITLE: &str = "RamFS";
    const VERSION: Option<&str> = Some("2.09");

    fn register(_: &mut Calls) {}
}
