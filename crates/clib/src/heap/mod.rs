//! `malloc` and its kin. An application's heap is in its own space, and in supervisor mode the RMA is used.

mod allocation;
mod blocks;

pub use self::allocation::{ask_client_first, claim, dismantle, must_ask_client, not_enough_memory, register, release};
pub use self::blocks::{TAIL, create, used_end};
