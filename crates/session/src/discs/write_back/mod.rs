//! What every kind of disc uses to tell when it is fit to be saved, and due.

mod backlog;
mod guest;
mod sectors;
mod survey;

pub(crate) use backlog::Backlog;
pub(crate) use guest::Guest;
pub(crate) use sectors::{
    SECTOR, Sector, Sectors, Version, check_bounds, offsets_in, sector, stretches, whole_sectors,
};
pub(crate) use survey::Survey;
