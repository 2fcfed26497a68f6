//! What every task needs, whether it is done here or in `chores`.

pub mod setup;
pub mod shell;
