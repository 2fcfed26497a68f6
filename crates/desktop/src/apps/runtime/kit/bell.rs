//! A poll word, by which a command, a SWI or a service call has an app look at its module's state.

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;

use crate::apps::runtime::system::{Apps, System};

/// `Apps::ring` rings it, and the app then gets `Event::PollWord` until it has silenced it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Bell(u32);

impl Bell {
    pub async fn fit(system: &System) -> Result<Self> {
        let word = system.keep([0]).await?;
        system.now(move |os| Apps::note_bell(os, word)).await?;
        Ok(Self(word))
    }

    pub async fn silence(self, system: &System) -> Result {
        system.write(self.0, [0]).await
    }

    /// For `Wants`.
    pub fn poll_word(self) -> Option<u32> {
        Some(self.0)
    }
}
