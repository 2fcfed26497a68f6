//! The shared C library.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SharedCLibrary;

impl Module for SharedCLibrary {
    const TITLE: &str = "SharedCLibrary";
    const VERSION: Option<&str> = Some("3.99");

    fn register(_: &mut Calls) {}
}
