//! The messages between a task window's child and its parent.

/// To the child: a count, then that many bytes for it to read.
pub const INPUT: u32 = 0x808C0;
/// To the parent: a count, then that many bytes that the child has printed.
pub const OUTPUT: u32 = 0x808C1;
/// To the parent: the child is here, and this is the number that the parent gave for it.
pub const EGO: u32 = 0x808C2;
/// To the parent: the child has ended.
pub const MORIO: u32 = 0x808C3;
/// To the child: end.
pub const MORITE: u32 = 0x808C4;
/// To everyone: a child wants a parent, which is to start this command with its handle and a number after it.
pub const NEW_TASK: u32 = 0x808C5;
pub const SUSPEND: u32 = 0x808C6;
pub const RESUME: u32 = 0x808C7;

/// The bytes that fit in one message.
pub const MOST_BYTES: usize = 232;
/// In the input, this comes before the code of a function key, and before a real zero.
pub const KEY_PREFIX: u8 = 0;
/// The variable with the command that starts a parent, when none answers.
pub const SERVER: &str = "TaskWindow$Server";
/// That of a child that has been given no other.
pub const USUAL_NAME: &str = "TaskWindow";
