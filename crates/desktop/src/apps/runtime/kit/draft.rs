//! A file that is to replace another is written under a spare name first, so that a failure spoils nothing.

use syracuse_kernel::{Error, Result};
use syracuse_riscos::reason::os_file;
use syracuse_riscos::{error, swi};

use crate::apps::runtime::system::System;

const MOST_DRAFTS: u32 = 100;

async fn exists(system: &System, path: &str) -> Result<bool> {
    Ok(system.swi(swi::OS_File, (os_file::READ_INFO_EXACTLY, path)).await?.r[0] != 0)
}

/// A name that nothing has, in the same directory as a file.
pub async fn draft_name(system: &System, path: &str) -> Result<String> {
    let directory = path.trim_end_matches(|character| !matches!(character, '.' | ':'));
    for number in 0..MOST_DRAFTS {
        let name = format!("{directory}Copying{number}");
        if !name.eq_ignore_ascii_case(path) && !exists(system, &name).await? {
            return Ok(name);
        }
    }
    Err(Error::new(error::DIRECTORY_FULL, "The directory has too many unfinished copies"))
}
