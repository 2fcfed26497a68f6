//! The Debug Adapter Protocol, by which an editor drives the debugger.
//!
//! An [`Editor`] is one client. It has no thread and opens no file: its owner hands it a [`Link`] for the bytes, and
//! calls it with a [`Target`] between slices of running.
//!
//! Each of these uses only those before it: `wire`, `target`, `state`, `context`, `stops`, `following`, `requests`,
//! `editor`, `relay`.

mod context;
mod editor;
mod following;
mod relay;
mod requests;
mod state;
mod stops;
mod target;
mod wire;

pub use editor::{Editor, EditorStatus, Opening};
pub use relay::Relay;
pub use state::Plan;
pub use target::{Build, BuildReport, Diagnostic, News, Target};
pub use wire::{Arguments, Link, Listener, Request};

/// The port that an editor attaches to, unless it is told another.
pub const USUAL_PORT: u16 = 4711;
