//! Reading the preferences from the settings files, and writing their changes back.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use syracuse_session::{Error, Profile, Title};

use super::hotkeys::Hotkeys;
use super::sections::Prefs;

impl Prefs {
    /// The settings in force: the title's own over the global ones.
    pub fn load(profile: &Profile, title: Option<&Title>) -> Self {
        let hotkeys: BTreeMap<String, String> = profile.section("hotkeys", None);
        // Keys that have no default are read with underscores.
        let hotkeys = hotkeys.into_iter().map(|(action, chord)| (action.replace('_', "-"), chord));
        Self {
            picture: profile.section("picture", title),
            sound: profile.section("sound", title),
            input: profile.section("input", title),
            gamepad: profile.section("gamepad", title),
            speed: profile.section("speed", title),
            app: profile.section("app", None),
            hotkeys: Hotkeys::new(hotkeys.collect()),
        }
    }
}

/// Knows what the files hold for the open title, and so which sections have changed and where each belongs.
pub struct PrefsStore {
    profile: Profile,
    title: Option<Title>,
    /// Changed settings are kept for the open title alone.
    pub title_only: bool,
    stored: Prefs,
}

impl PrefsStore {
    pub fn open(profile: &Profile, title: Option<&Title>) -> Self {
        Self {
            profile: profile.clone(),
            title: title.cloned(),
            title_only: title.is_some_and(|title| profile.has_own_settings(title)),
            stored: Prefs::load(profile, title),
        }
    }

    pub fn stored(&self) -> &Prefs {
        &self.stored
    }

    /// Writes the sections that have changed. What cannot be written is not tried again.
    pub fn save(&mut self, prefs: &Prefs) -> Result<(), Error> {
        let before = std::mem::replace(&mut self.stored, prefs.clone());
        self.save_layered("picture", &prefs.picture, &before.picture)?;
        self.save_layered("sound", &prefs.sound, &before.sound)?;
        self.save_layered("input", &prefs.input, &before.input)?;
        self.save_layered("gamepad", &prefs.gamepad, &before.gamepad)?;
        self.save_layered("speed", &prefs.speed, &before.speed)?;
        self.save_global("app", &prefs.app, &before.app)?;
        self.save_global("hotkeys", prefs.hotkeys.bindings(), before.hotkeys.bindings())
    }

    fn save_global<T: Section>(&self, name: &str, wanted: &T, before: &T) -> Result<(), Error> {
        if wanted == before { Ok(()) } else { self.profile.set_section(name, None, wanted) }
    }

    /// Saves a section of which a title can have its own.
    fn save_layered<T: Section>(&self, name: &str, wanted: &T, before: &T) -> Result<(), Error> {
        let Some(title) = self.title.as_ref().filter(|_| wanted != before) else {
            return self.save_global(name, wanted, before);
        };
        // A section in which a title already has its own values stays the title's.
        let belongs_to_title = self.title_only || self.profile.section::<T>(name, None) != *before;
        if !belongs_to_title {
            self.profile.set_section(name, None, wanted)?;
        }
        if belongs_to_title || self.profile.section::<T>(name, Some(title)) != *wanted {
            self.profile.set_section(name, Some(title), wanted)?;
        }
        Ok(())
    }
}

trait Section: Serialize + DeserializeOwned + Default + PartialEq {}

impl<T: Serialize + DeserializeOwned + Default + PartialEq> Section for T {}
