//! Podule.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Podule;

impl Module for Podule {
    const TITLE: &str = "Podule";
    const VERSION: Option<&str> = Some("1.26");

    fn register(_: &mut Calls) {}
}
