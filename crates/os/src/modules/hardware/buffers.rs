//! BufferManager.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BufferManager;

impl Module for BufferManager {
    const TITLE: &str = "BufferManager";
    const VERSION: Option<&str> = Some("0.22");

    fn register(_: &mut Calls) {}
}
