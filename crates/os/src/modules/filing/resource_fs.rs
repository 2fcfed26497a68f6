//! ResourceFS.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ResourceFs;

impl Module for ResourceFs {
    const TITLE: &str = "ResourceFS";
    const VERSION: Option<&str> = Some("0.14");

    fn register(_: &mut Calls) {}
}
