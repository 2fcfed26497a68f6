//! TerritoryManager.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TerritoryManager;

impl Module for TerritoryManager {
    const TITLE: &str = "TerritoryManager";
    const VERSION: Option<&str> = Some("0.13");

    fn register(_: &mut Calls) {}
}
