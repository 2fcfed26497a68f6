//! What the user has chosen, for this run and for every run, and the folder that keeps it.

mod cmos;
mod file;
mod machine;
mod machine_section;
mod options;
mod profile;
mod recent;
pub(crate) mod rom;
mod section;
#[cfg(test)]
mod tests;

pub(crate) use cmos::CmosFile;
pub use machine::{MachineSettings, RomChoice};
pub(crate) use machine_section::MachineSection;
pub use options::{Options, SerialPort, Start};
pub(crate) use profile::DEMO;
pub use profile::{Profile, Title};
pub use recent::Recent;
pub(crate) use recent::{ResumeSetup, decode_thumbnail};
pub use rom::RomInfo;
pub(crate) use rom::{AcornRom, model_list, models_with};
