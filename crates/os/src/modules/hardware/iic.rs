//! IIC.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Iic;

impl Module for Iic {
    const TITLE: &str = "IIC";
    const VERSION: Option<&str> = Some("0.12");

    fn register(_: &mut Calls) {}
}
