//! The kinds of file that a dialog shows at first. Every dialog also offers to show them all.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FileFilter {
    pub name: &'static str,
    groups: &'static [&'static [&'static str]],
    /// It is usual for these to have a RISC OS type in place of an extension, or nothing at all.
    pub has_bare_names: bool,
}

const FLOPPY: &[&str] = &[
    "adf", "adl", "adm", "ads", "add", "ade", "adz", "fcd", "fce", "ima", "dsk", "apd", "jfd", "hfe", "scp", "ssd",
    "dsd", "img",
];
const HARD_DISC: &[&str] = &["hdf", "hd4", "hd5", "dat", "img"];
const ARCHIVE: &[&str] = &["zip", "arc", "spk", "7z", "tar", "tgz", "gz", "bz2", "xz", "zst", "z"];
const ROM: &[&str] = &["rom", "bin"];
const STATE: &[&str] = &["systate"];

impl FileFilter {
    pub const SOFTWARE: Self = Self::bare(
        "Archimedes software",
        &[FLOPPY, HARD_DISC, ARCHIVE, ROM, STATE, &["bas", "bbc", "elf", "inf", "overlay"]],
    );
    pub const FLOPPIES: Self = Self::named("Floppy discs", &[FLOPPY, ARCHIVE]);
    pub const HARD_DISCS: Self = Self::named("Hard discs", &[HARD_DISC]);
    pub const ROMS: Self = Self::bare("ROMs", &[ROM, &["zip"]]);
    pub const STATES: Self = Self::named("States and recordings", &[STATE]);
    pub const PICTURES: Self = Self::named("PNG pictures", &[&["png"]]);
    pub const TEXT: Self = Self::named("Text", &[&["txt"]]);
    pub const SYMBOLS: Self = Self::bare("Listings and symbols", &[&["lst", "sym", "map", "txt", "elf", "bas"]]);
    pub const DESCRIPTIONS: Self = Self::named("Descriptions", &[&["records", "txt"]]);

    const fn named(name: &'static str, groups: &'static [&'static [&'static str]]) -> Self {
        Self { name, groups, has_bare_names: false }
    }

    const fn bare(name: &'static str, groups: &'static [&'static [&'static str]]) -> Self {
        Self { name, groups, has_bare_names: true }
    }

    /// In both cases, since a portal tells them apart.
    pub(super) fn extensions(self) -> Vec<String> {
        self.groups
            .concat()
            .into_iter()
            .flat_map(|extension| [extension.to_owned(), extension.to_uppercase()])
            .collect()
    }

    pub(super) fn passes(self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let (stem, risc_os_type) = syracuse_media::names::split_suffix(&name);
        match stem.rsplit_once('.') {
            _ if risc_os_type.is_some() => true,
            Some((_, extension)) => self.groups.iter().any(|group| group.contains(&extension)),
            None => self.has_bare_names,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn software_is_shown_however_it_is_named_and_other_files_are_not() {
        for name in ["Game.ADF", "game.adf.gz", "Game,ff8", "Code,8000-A614", "v1.2,ffb", "!Run", "ROM311"] {
            assert!(FileFilter::SOFTWARE.passes(Path::new(name)), "{name}");
        }
        assert!(
            !FileFilter::SOFTWARE.passes(Path::new("photo.jpg")) && !FileFilter::STATES.passes(Path::new("Game.adf"))
        );
    }
}
