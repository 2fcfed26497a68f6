//! Passing what the guest has saved in an archive on to the archive's next build.

use std::path::PathBuf;

use syracuse_media::text::printable;
use syracuse_media::tree::Tree;
use syracuse_media::volume::Volume;

use super::edited::Edited;
use super::{Archive, contents};
use crate::report::{Message, shown};

/// `None` if there is no such object. A directory has no bytes.
fn object_in(tree: &mut Tree, path: &[String]) -> Option<Option<Vec<u8>>> {
    tree.entry(path).ok().map(|_| tree.read(path, 0, u32::MAX).ok())
}

impl Archive {
    /// Takes over the changes and the overlay of `old`, and returns the overlay's path. Where both the guest and the
    /// build have changed a file, the build's is shown and the guest's is kept aside.
    pub(crate) fn take_over(&mut self, old: &mut Self) -> Option<PathBuf> {
        old.gather();
        if old.kept.is_empty() || self.is_never_saved {
            return None;
        }
        let mut kept = old.kept.clone();
        kept.retain(|path, _| object_in(&mut old.original, path) == object_in(&mut self.original, path));
        let own = std::mem::replace(&mut self.overlay, old.overlay.take());
        if let Some(overlay) = &mut self.overlay {
            if let Some(original) = own.and_then(|own| own.original().cloned()) {
                overlay.belong_to(original);
            }
            if kept.len() < old.kept.len() {
                match overlay.keep_aside(&self.name, &contents(&old.kept)) {
                    Ok(aside) => self.messages.push(Message::Warning(format!(
                        "the new {} replaces files that the machine had changed: its versions are kept in {}",
                        printable(&self.name),
                        shown(&aside)
                    ))),
                    Err(_) => self.replaced.push(old.kept.clone()),
                }
            }
            self.backlog.add();
        }
        self.view = Edited::new(self.original.clone(), &kept);
        self.log_start = self.view.clone();
        self.kept = kept;
        self.overlay.as_ref().map(|overlay| overlay.path().to_owned())
    }
}
