//! The Draw module.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Draw;

impl Module for Draw {
    const TITLE: &str = "Draw";
    const VERSION: Option<&str> = Some("1.05");

    fn register(_: &mut Calls) {}
}
