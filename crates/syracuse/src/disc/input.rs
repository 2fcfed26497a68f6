//! The arguments that name a file to be read.

use std::path::PathBuf;

use super::changes;

#[derive(clap::Args)]
pub(super) struct InputArgs {
    /// A disc image, an archive or a ROM set
    pub file: PathBuf,
    /// The password of a garbled or encrypted archive
    #[arg(long)]
    pub password: Option<String>,
    /// Take an archive's own files, without opening the disc images or archives among them
    #[arg(long)]
    pub outer: bool,
    #[command(flatten)]
    pub changes: changes::ChangesArgs,
}
