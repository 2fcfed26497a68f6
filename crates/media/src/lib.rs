//! Archimedes discs, archives, ROM sets and file types, to and from bytes.
//!
//! [`open`] tells any file by its content. Nothing here touches the host's files.

mod archive;
mod bytes;
mod discs;
mod error;
mod files;
mod filing;
mod limits;
mod note;
mod open;
pub mod rom;
pub mod text;

pub use archive::host::zip::to_zip;
pub use archive::lzw::decompress_unix;
pub use archive::options::Options;
pub use discs::disc::Disc;
pub use discs::track_image::to_hfe;
pub use discs::{floppy, hard_disc};
pub use error::Error;
pub use files::{file_type, inf, names, sprite, tree, volume};
pub use filing::{adfs, mount};
pub use note::{Note, NoteKind};
pub use open::given_rom::{open_rom, rom_from_parts};
pub use open::{Media, open, open_with_notes};
