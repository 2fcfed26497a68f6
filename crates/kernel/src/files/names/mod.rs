//! From a name to a place on a disc: filing systems, discs, paths and the special directories.

pub mod added;
pub mod devices;
pub mod disc;
pub mod draft;
pub mod errors;
pub mod images;
pub mod path;
pub mod place;
pub mod state;
pub mod system;
pub mod wildcard;
