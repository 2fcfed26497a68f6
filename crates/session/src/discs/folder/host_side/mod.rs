//! The host's side of a folder: its files, links and names, with nothing remembered between calls.

mod links;
pub(super) mod naming;
pub(super) mod root;
pub(super) mod scan;
