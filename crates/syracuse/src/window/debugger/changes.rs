//! Which values have changed since the machine last stopped.

use std::collections::HashMap;

/// The values that a panel has shown at this stop and at the one before, each under a name of its own.
#[derive(Default)]
pub struct Changes {
    moment: (u64, u32),
    now: HashMap<String, String>,
    before: HashMap<String, String>,
}

impl Changes {
    /// For each paint while the machine is stopped.
    pub fn follow(&mut self, moment: (u64, u32)) {
        if std::mem::replace(&mut self.moment, moment) != moment {
            self.before = std::mem::take(&mut self.now);
        }
    }

    /// Whether the value was another at the stop before, or has been edited since this one.
    pub fn has_changed(&mut self, name: String, value: &str) -> bool {
        let differs_from_before = self.before.get(&name).is_some_and(|before| before != value);
        let first_shown = self.now.insert(name.clone(), value.to_owned());
        if let Some(unedited) = first_shown.filter(|first| first != value) {
            self.before.insert(name, unedited);
            return true;
        }
        differs_from_before
    }
}
