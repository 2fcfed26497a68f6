//! The font manager.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FontManager;

impl Module for FontManager {
    const TITLE: &str = "FontManager";
    const VERSION: Option<&str> = Some("3.07");

    fn register(_: &mut Calls) {}
}
