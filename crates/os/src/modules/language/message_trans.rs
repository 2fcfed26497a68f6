//! MessageTrans.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MessageTrans;

impl Module for MessageTrans {
    const TITLE: &str = "MessageTrans";
    const VERSION: Option<&str> = Some("0.23");

    fn register(_: &mut Calls) {}
}
