//! What the machine has saved to a file that could not take it. It is part of what `disc` reads.

use std::path::PathBuf;

use syracuse_media::text::printable;
use syracuse_session::{Profile, SavedChanges};

use crate::terminal::say;

#[derive(clap::Args)]
#[group(id = "changes")]
pub(super) struct ChangesArgs {
    /// Read the file as it came, without the changes that the machine has saved in an overlay
    #[arg(long)]
    original: bool,
    /// Look for overlays here, in place of the platform's folder
    #[arg(long, value_name = "DIR")]
    config_dir: Option<PathBuf>,
}

impl ChangesArgs {
    /// Lends the saved changes to `read`, and then tells the user which were used and which could not be.
    pub(super) fn with<T>(&self, options: &syracuse_media::Options, read: impl FnOnce(&mut SavedChanges) -> T) -> T {
        // An overlay is laid over an archive as the machine sees it, with its inner archives opened.
        let is_wanted = !self.original && !options.outer_only;
        let overlays = is_wanted.then(|| Profile::open(self.config_dir.as_deref()).overlays_folder());
        let mut changes = SavedChanges::new(overlays.as_deref(), options.password.clone());
        let result = read(&mut changes);
        changes.messages.iter().for_each(|message| say(printable(message.text())));
        result
    }
}
