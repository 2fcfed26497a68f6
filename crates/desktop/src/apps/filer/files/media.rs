//! What FileSwitch's SWIs do not tell: whether a floppy is in a drive, and whether the host has changed a folder.

use serde::{Deserialize, Serialize};
use syracuse_kernel::files::{Disc, SystemId};
use syracuse_kernel::{Os, Result};
use syracuse_machine::{FileRequest, Reply, Request};

use super::path;
use crate::apps::runtime::System;

const ADFS: SystemId = SystemId::new(8, "ADFS");
const HOST_FS: SystemId = SystemId::new(0x99, "HostFS");

/// The name of the disc in a full name, if that is on the filing system.
fn disc_name<'a>(path: &'a str, system: &SystemId) -> Option<&'a str> {
    path::disc(path).strip_prefix(system.name())?.strip_prefix("::")?.strip_suffix('.')
}

/// Whether two full names are on discs that may have to take turns in one drive.
pub fn may_share_drive(one: &str, other: &str) -> bool {
    disc_name(one, &ADFS).zip(disc_name(other, &ADFS)).is_some_and(|(one, other)| !path::is_same(one, other))
}

/// Whether using a full name would ask the user for its disc.
pub async fn is_away(system: &System, path: &str) -> Result<bool> {
    let is_drive = |name: &str| name.parse::<u8>().is_ok();
    let Some(name) = disc_name(path, &ADFS).filter(|name| !is_drive(name)).map(String::from) else { return Ok(false) };
    system.now(move |os| Ok(matches!(Disc::matching(os, &ADFS, &name, 0), Ok(None)))).await
}

/// A directory that the host can change, as it was when it was found. A recording holds the host's answers.
#[derive(Clone, Serialize, Deserialize)]
pub struct HostFolder {
    volume: u8,
    path: Vec<String>,
    fingerprint: u64,
}

impl HostFolder {
    pub async fn find(system: &System, directory: &str) -> Result<Option<Self>> {
        let Some(name) = disc_name(directory, &HOST_FS).map(String::from) else { return Ok(None) };
        let path: Vec<String> =
            directory.split('.').skip_while(|part| *part != "$").skip(1).map(String::from).collect();
        let find = move |os: &mut Os| {
            let volume = Disc::called(os, &HOST_FS, &name, 0).ok()?.drive;
            Some(Self { volume, fingerprint: fingerprint(os, volume, &path)?, path })
        };
        system.now(|os| Ok(find(os))).await
    }

    pub async fn has_changed(&self, system: &System) -> Result<bool> {
        let known = self.clone();
        system.now(move |os| Ok(fingerprint(os, known.volume, &known.path) != Some(known.fingerprint))).await
    }
}

fn fingerprint(os: &mut Os, volume: u8, path: &[String]) -> Option<u64> {
    match os.host.call(Request::File { volume, request: FileRequest::Fingerprint { path } }) {
        Ok(Reply::Fingerprint(fingerprint)) => Some(fingerprint),
        _ => None,
    }
}
