//! The font manager's part of the VDU stream. It takes the text that follows its codes.

use serde::{Deserialize, Serialize};

use super::stream;
use crate::{Calls, Module, Os, Result};

/// A hook: a byte that the drivers were not given, because of [`divert_text`].
pub struct DivertedByte(pub u8);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Diversion {
    is_on: bool,
}

impl Module for Diversion {
    const TITLE: &str = "VDU diversion";

    fn register(_: &mut Calls) {}
}

/// Starts or stops sending the VDU stream to the [`DivertedByte`] hook.
pub fn divert_text(os: &mut Os, is_on: bool) {
    Diversion::of_mut(os).is_on = is_on;
}

/// The end of OS_WriteC.
pub fn write_char(os: &mut Os, byte: u8) -> Result {
    if Diversion::of(os).is_on { os.run_hooks(DivertedByte(byte)) } else { stream::write_char(os, byte) }
}
