//! Keeping the commands and ports that write files off the files that are open.

use std::path::{Path, PathBuf};

use super::Session;
use crate::error::{Error, Result};
use crate::media::Media;
use crate::{Options, RomChoice};

/// The names of the file that a command may write. The debugger takes one from the rest of the line.
fn outputs(line: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let starts_comment = |character: char| {
        is_quoted ^= character == '"';
        character == '#' && !is_quoted
    };
    let line = line[..line.find(starts_comment).unwrap_or(line.len())].trim_start_matches('\u{FEFF}').trim();
    let Some((command, rest)) = line.split_once(char::is_whitespace) else { return Vec::new() };
    let names = match command.to_ascii_lowercase().as_str() {
        "record" | "trace" if !rest.trim().eq_ignore_ascii_case("stop") => vec![rest],
        "screenshot" => {
            let without_full =
                rest.rsplit_once(char::is_whitespace).filter(|(_, last)| last.eq_ignore_ascii_case("full"));
            vec![without_full.map_or(rest, |(name, _)| name)]
        }
        // What comes before the name may hold spaces too, so the name could start after any of them.
        "dump" | "profile" => rest.match_indices(char::is_whitespace).map(|(at, _)| &rest[at..]).collect(),
        _ => Vec::new(),
    };
    names.into_iter().map(|name| name.trim().trim_matches('"')).collect()
}

/// Refuses to write to a FILE, a floppy or the ROM.
pub(crate) fn check_not_open(path: &Path, options: &Options, media: &Media) -> Result<()> {
    let rom = match &options.machine.rom {
        Some(RomChoice::Path(rom)) => Some(rom),
        _ => None,
    };
    let floppies = media.floppies.slots.iter().map(|slot| &slot.source);
    let is_same = |open: &PathBuf| open.is_file() && same_file::is_same_file(open, path).unwrap_or(false);
    if path.is_file() && options.files.iter().chain(floppies).chain(rom).any(is_same) {
        return Err(Error::file(path, "it is open, so it is left as it is; choose another name"));
    }
    Ok(())
}

impl Session {
    pub(super) fn check_outputs(&self, line: &str) -> Result<()> {
        outputs(line).into_iter().try_for_each(|name| check_not_open(Path::new(name), &self.options, &self.media))
    }
}
