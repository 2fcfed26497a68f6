//! MessageTrans, which looks texts up by their tokens in message files.
//!
//! A program's *descriptor* is four words: a link, flags, the address of the file's block and that of its name. The
//! block is a word that holds its whole size, and then the text.

mod files;
mod lookup;
mod menus;
mod resources;
mod tokens;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module};

pub use self::lookup::not_found;

// A descriptor's words, and its flags.
const FLAGS: u32 = 4;
const BLOCK: u32 = 8;
const NAME: u32 = 12;
const IN_MEMORY: u32 = 1;
const IN_RMA: u32 = 2;

const SIZE_WORD: u32 = 4;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MessageTrans {
    /// The descriptors of the open files that are not in their programs' own buffers.
    open: BTreeSet<u32>,
    /// The error buffers, which are claimed from the RMA when the first is wanted.
    buffers: Option<u32>,
    /// How many have been used in the foreground, and how many during interrupts.
    buffers_used: [u32; 2],
}

impl Module for MessageTrans {
    const TITLE: &str = "MessageTrans";
    const VERSION: Option<&str> = Some("0.23");

    fn register(calls: &mut Calls) {
        files::register(calls);
        lookup::register(calls);
        menus::register(calls);
        resources::register(calls);
    }
}
