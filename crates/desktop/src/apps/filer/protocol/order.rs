//! Message_FilerAction: what to do with a selection.

use serde::{Deserialize, Serialize};

use crate::apps::runtime::Block;

pub mod option {
    pub const VERBOSE: u32 = 1;
    pub const CONFIRM: u32 = 1 << 1;
    /// Locked files go too.
    pub const FORCE: u32 = 1 << 2;
    pub const NEWER: u32 = 1 << 3;
    /// Only setting access is ever without it.
    pub const RECURSE: u32 = 1 << 4;
    /// Our own. The Filer sets it, but programs expect their files to be replaced without a word.
    pub const ASK_BEFORE_REPLACING: u32 = 1 << 30;
    /// The same, for a file that is in the way only because the destination cuts a name short.
    pub const ASK_ABOUT_SHORT_NAMES: u32 = 1 << 29;
}

const COPY: u32 = 0;
const MOVE_BY_RENAMING: u32 = 1;
const DELETE: u32 = 2;
const SET_ACCESS: u32 = 3;
const SET_TYPE: u32 = 4;
const COUNT: u32 = 5;
const MOVE_BY_COPYING: u32 = 6;
const COPY_AS: u32 = 7;
const STAMP: u32 = 8;
const FIND: u32 = 9;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Operation {
    /// To a directory, as is the next.
    Copy(String),
    Move(String),
    /// To a new name.
    CopyAs(String),
    Delete,
    /// The attributes in `keep` are left alone, and the rest become those of `set`.
    SetAccess {
        keep: u16,
        set: u16,
    },
    SetType(u32),
    Count,
    Stamp,
    /// A name, which may have wildcards.
    Find(String),
}

impl Operation {
    /// Its number and its data.
    pub fn encode(&self) -> (u32, Block) {
        match self {
            Self::Copy(directory) => (COPY, directory.as_str().into()),
            Self::Move(directory) => (MOVE_BY_RENAMING, directory.as_str().into()),
            Self::CopyAs(name) => (COPY_AS, name.as_str().into()),
            Self::Delete => (DELETE, Block::new()),
            Self::SetAccess { keep, set } => (SET_ACCESS, [u32::from(*keep) << 16 | u32::from(*set)].into()),
            Self::SetType(file_type) => (SET_TYPE, [*file_type].into()),
            Self::Count => (COUNT, Block::new()),
            Self::Stamp => (STAMP, Block::new()),
            Self::Find(name) => (FIND, name.as_str().into()),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    pub operation: Operation,
    pub options: u32,
}

impl Order {
    pub fn decode(data: &Block) -> Option<Self> {
        let ([number, options, word], text) = (data.words_at(0), data.text_at(8));
        let operation = match number {
            COPY => Operation::Copy(text),
            // Either is done by renaming where that works.
            MOVE_BY_RENAMING | MOVE_BY_COPYING => Operation::Move(text),
            COPY_AS => Operation::CopyAs(text),
            DELETE => Operation::Delete,
            SET_ACCESS => Operation::SetAccess { keep: (word >> 16) as u16, set: word as u16 },
            SET_TYPE => Operation::SetType(word),
            COUNT => Operation::Count,
            STAMP => Operation::Stamp,
            FIND => Operation::Find(text),
            _ => return None,
        };
        Some(Self { operation, options })
    }

    pub fn has(&self, option: u32) -> bool {
        self.options & option != 0
    }
}
