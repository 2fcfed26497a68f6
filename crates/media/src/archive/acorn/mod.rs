//! The archives that were made on RISC OS, whose members have its names and addresses.

pub(crate) mod arcfs;
pub(crate) mod cfs;
mod methods;
pub(crate) mod packdir;
pub(crate) mod spark;
pub(crate) mod squash;

use std::sync::Arc;

use super::member::{Member, Packed};
use super::usage::Usage;
use crate::volume::{Entry, READ, WRITE};
use crate::{Error, names};

/// The one member of a format that keeps no name, and so takes the packed file's.
fn lone_file(
    host_name: &str,
    (load, exec): (u32, u32),
    length: u32,
    data: Arc<dyn Packed>,
    usage: &mut Usage,
) -> Result<Vec<Member>, Error> {
    let path = vec![names::from_host(host_name).0];
    usage.count(&path, length.into())?;
    let entry = Entry { load, exec, attributes: READ | WRITE, ..Entry::default() };
    Ok(vec![Member::file(path, entry, length.into(), 0, data)])
}

/// A name from an Acorn archive, with whatever RISC OS could not spell replaced.
fn acorn_name(field: &[u8]) -> String {
    names::from_host(&names::to_host(&crate::text::field(field))).0
}
