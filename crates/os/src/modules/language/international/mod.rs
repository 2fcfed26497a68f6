//! International: countries, their alphabets and their keyboards.
//!
//! Everything goes by Service_International, so that a loaded module can add to what is here or replace it.

mod alphabets;
mod commands;
mod glyphs;
mod selection;
mod service;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module, Os, Result};
use syracuse_riscos::cmos;

pub use self::selection::{Choice, select};

pub const UK: u8 = 1;
pub const LATIN_1: u8 = 101;
/// OS_Byte's variable.
const COUNTRY: u8 = 240;

#[derive(Clone, Serialize, Deserialize)]
pub struct International {
    alphabet: u8,
    keyboard: u8,
}

impl Default for International {
    fn default() -> Self {
        Self { alphabet: LATIN_1, keyboard: UK }
    }
}

impl Module for International {
    const TITLE: &str = "International";
    const VERSION: Option<&str> = Some("1.24");

    fn register(calls: &mut Calls) {
        commands::register(calls);
        selection::register(calls);
        service::register(calls);
    }

    fn start(os: &mut Os) -> Result {
        if os.machine.cmos()[cmos::COUNTRY] > UK {
            select(os, Choice::Country, 0);
        }
        Ok(())
    }
}
