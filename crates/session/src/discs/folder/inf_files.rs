//! Keeping an object's `.inf` file true, and making one where nothing else can hold its access.

use std::path::PathBuf;

use syracuse_media::inf::Inf;
use syracuse_media::volume::Entry;

use super::host_side::naming::full_name;
use super::placing::with_extension;
use super::{Found, HostFolder, Result};
use crate::report::volume_error;

impl HostFolder {
    /// The path and contents of an object's `.inf` file.
    pub(super) fn inf_of(&self, found: &Found) -> Option<(PathBuf, Inf)> {
        let inf_name = found.item.object.inf.as_ref()?;
        let inf = self.root.read_inf(&found.directory, inf_name, &found.item.object.host_name)?;
        Some((found.directory.join(inf_name), inf))
    }

    /// Gives an object a `.inf` file, if its directory or one above has any. Other folders are not littered with them.
    pub(super) fn add_inf(&mut self, mut found: Found, entry: &Entry) -> Result<()> {
        let mut known = found.directory.ancestors().filter_map(|directory| self.directories.get(directory));
        let inf_name = with_extension(&found.item.object.host_name, ".inf");
        let path = found.directory.join(&inf_name);
        if known.any(|known| known.index.has_inf_files()) && !self.root.is_taken(&path) {
            let inf = Inf::of(&Entry { name: full_name(&found.item.object.host_name), ..entry.clone() });
            self.root.put(&path, inf.to_string().as_bytes(), None).map_err(volume_error)?;
            found.item.object.inf = Some(inf_name);
            self.record(&found);
        }
        Ok(())
    }

    pub(super) fn update_inf(&mut self, found: &Found) -> Result<()> {
        self.edit_inf(found, |inf| {
            let object = &found.item.object;
            let name = inf.name().unwrap_or_else(|| full_name(&object.host_name));
            inf.update(&Entry { name, ..object.entry.clone() });
        })
    }

    pub(super) fn forget_checksums(&mut self, found: &Found) -> Result<()> {
        self.edit_inf(found, Inf::forget_checksums)
    }

    /// Rewrites an object's `.inf` file, if it has one and the edit changes it.
    fn edit_inf(&mut self, found: &Found, edit: impl FnOnce(&mut Inf)) -> Result<()> {
        let Some((path, old)) = self.inf_of(found) else { return Ok(()) };
        let mut inf = old.clone();
        edit(&mut inf);
        if inf != old {
            self.root.put(&path, inf.to_string().as_bytes(), None).map_err(volume_error)?;
            self.record(found);
        }
        Ok(())
    }
}
