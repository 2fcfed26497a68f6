//! The archives that are made on any host, whose members' names must be turned into RISC OS's.

mod listing;
pub(crate) mod seven_zip;
mod solid;
pub(crate) mod tar;
pub(crate) mod zip;
