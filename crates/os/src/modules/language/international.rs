//! International.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct International;

impl Module for International {
    const TITLE: &str = "International";
    const VERSION: Option<&str> = Some("1.24");

    fn register(_: &mut Calls) {}
}
