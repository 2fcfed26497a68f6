//! The filing systems.

mod adfs;
mod dos_map;
mod file_core;
mod host_files;
mod ram_fs;
mod resource_fs;

pub use self::adfs::Adfs;
pub use self::dos_map::DosMap;
pub use self::file_core::FileCore;
pub use self::host_files::HostFiles;
pub use self::ram_fs::RamFs;
pub use self::resource_fs::ResourceFs;
