//! What it takes to start a file, which for BASIC may be more than `*Run`.

use std::fmt::Display;
use std::path::Path;

use syracuse_media::names;
use syracuse_media::volume::Volume;

use crate::identify::listing::{self, Form};
use crate::identify::{Candidate, elf};
use crate::report::{Error, Result};
use crate::store::leaf;

/// No program is larger than the largest machine's memory.
const LARGEST_LISTING: u32 = 16 << 20;

/// What starts a file.
#[derive(Clone)]
pub(in crate::open) enum Action {
    Run,
    Exec,
    /// It is tokenised BASIC, though its type does not say so.
    Basic,
    /// It is a listing, and this is its program.
    Listing(Vec<u8>),
    /// It is an ELF executable, and this is its code.
    Elf(elf::Image),
}

impl Action {
    /// `file` is the user's, which holds `target` or is it.
    pub(super) fn of(file: &Path, volume: &mut dyn Volume, target: &Candidate) -> Result<Self> {
        let refuse = |problem: &dyn Display| {
            if file.is_file() && names::from_host(&leaf(file)).0 == target.entry.name {
                return Error::file(file, problem);
            }
            Error::file(file, format!("{}: {problem}", target.path.join(".")))
        };
        if let Some(image) = elf::Image::on(volume, &target.path, &target.entry).map_err(|problem| refuse(&problem))? {
            return Ok(Self::Elf(image));
        }
        let form = listing::form_on(volume, &target.path, &target.entry);
        if form == Some(Form::Tokens) {
            return Ok(if target.is_typed_as_program() { Self::Run } else { Self::Basic });
        } else if form.is_none() && (target.is_typed_as_program() || !listing::is_named_as_one(&target.entry)) {
            return Ok(Self::Run);
        }
        if target.entry.length > LARGEST_LISTING {
            return Err(refuse(&"it is larger than any machine's memory; split it into several programs"));
        }
        let bytes = volume.read(&target.path, 0, LARGEST_LISTING).map_err(|error| refuse(&error))?;
        let text = syracuse_text::decode_checked(&bytes).map_err(|error| refuse(&error))?;
        if form.is_none() {
            return Err(refuse(&listing::not_one(&text)));
        }
        let program = listing::tokenise(&text).map_err(|flaw| refuse(&flaw))?;
        Ok(Self::Listing(program.to_bytes()))
    }
}
