//! Which views are open, and what they remember between paints.

use syracuse_session::{Profile, Title};

use super::settings::SettingsState;
use super::titles::{FolderScan, RecentTitles};
use crate::window::ui::menus::MenuFocus;
use crate::window::ui::menus::states::SlotPictures;
use crate::window::ui::overlays::callout::Callout;
use crate::window::ui::overlays::toasts::Toasts;
use crate::window::ui::screen::ScreenState;

#[derive(Default)]
pub struct Views {
    pub screen: ScreenState,
    pub menu_focus: MenuFocus,
    pub slot_pictures: SlotPictures,
    pub recent: RecentTitles,
    pub library: LibraryState,
    pub settings: SettingsState,
    pub toasts: Toasts,
    pub callout: Option<Callout>,
    /// The first start's invitation is showing.
    pub invited: bool,
    /// The title that it offers to resume.
    pub resumable: Option<Title>,
}

impl Views {
    pub fn invite(&mut self, profile: &Profile) {
        self.invited = true;
        let last_played = profile.recent().into_iter().next();
        self.resumable = last_played.filter(|recent| recent.can_resume).map(|recent| recent.title);
    }

    pub fn cover_machine(&self) -> bool {
        self.library.is_open || self.settings.is_open || self.menu_focus != MenuFocus::Off
    }

    /// Clears the way for a machine that has just been opened.
    pub fn make_way(&mut self) {
        self.invited = false;
        self.callout = None;
        self.library.is_open = false;
        self.settings.close();
        self.toasts.withdraw_offers();
    }
}

#[derive(Default)]
pub struct LibraryState {
    pub is_open: bool,
    pub search: String,
    pub scan: FolderScan,
}

impl LibraryState {
    pub fn toggle(&mut self) {
        self.is_open = !self.is_open;
        self.search.clear();
        self.scan.expire();
    }
}
