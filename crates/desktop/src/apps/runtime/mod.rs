//! How a Wimp task is written in Rust.
//!
//! A service cannot block, and a state may be saved at any instruction. So an [`App`] is a value with `async` methods,
//! each `await` of which is a request to a [`System`]. What is saved is the value as it was before its last poll, with
//! the answers since, from which `driver` can rebuild the future. An app must therefore depend on nothing but those.
//!
//! `kit` has what most tasks want: events, messages, windows, icons, menus and a save box.

mod app;
mod driver;
pub mod kit;
mod system;

pub use self::app::{App, Nulls, Wants};
pub use self::driver::{register, run, run_if_offered, start_with_desktop, start_with_filer};
pub use self::system::{Apps, Block, Buffer, Reply, System};
