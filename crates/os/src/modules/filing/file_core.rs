//! FileCore.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FileCore;

impl Module for FileCore {
    const TITLE: &str = "FileCore";
    const VERSION: Option<&str> = Some("2.41");

    fn register(_: &mut Calls) {}
}
