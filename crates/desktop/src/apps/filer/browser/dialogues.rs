//! The menu's two dialogue boxes: an object's information, and its access in detail.

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;

use super::Browser;
use crate::apps::filer::directory::large_sprite;
use crate::apps::filer::files::{Entry, attribute, describe};
use crate::apps::filer::protocol::{Operation, option};
use crate::apps::runtime::System;
use crate::apps::runtime::kit::{Buttons, Click, Icon, Rect, Window, WindowSpec, icon_flag};

/// The first icons of the information box are its fields, and then comes the sprite.
const CAPTIONS: [&str; 5] = ["Name", "Type", "Size", "Access", "Date"];
const SPRITE_ICON: u32 = CAPTIONS.len() as u32;
const FIELD_LENGTH: usize = 24;

/// The first icons of the access box are these.
const ATTRIBUTES: [(&str, u32); 5] = [
    ("Locked", attribute::LOCKED),
    ("Owner can read", attribute::READ),
    ("Owner can write", attribute::WRITE),
    ("Public can read", attribute::PUBLIC_READ),
    ("Public can write", attribute::PUBLIC_WRITE),
];
const RECURSE_ICON: u32 = ATTRIBUTES.len() as u32;
const SET_ICON: u32 = RECURSE_ICON + 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Dialogues {
    pub info: Window,
    pub access: Window,
}

fn info_box() -> WindowSpec {
    let tops = (0..CAPTIONS.len() as i32).map(|row| -12 - 60 * row);
    let fields = tops.clone().map(|top| Icon::display(Rect::sized(212, top, 416, 52), "").room(FIELD_LENGTH));
    let sprite = Icon::sprite(Rect::sized(12, -12, 84, 84), "").room(FIELD_LENGTH);
    let captions = tops.zip(CAPTIONS).map(|(top, text)| Icon::caption(Rect::sized(96, top, 112, 52), text));
    WindowSpec::dialogue("About this object", 640, 316, fields.chain([sprite]).chain(captions).collect())
}

fn access_box() -> WindowSpec {
    let option = |top, text| Icon::option(Rect::sized(16, top, 368, 44), text, false);
    let mut icons: Vec<Icon> = (0..).zip(ATTRIBUTES).map(|(row, (text, _))| option(-12 - 52 * row, text)).collect();
    icons.push(option(-288, "Contents as well"));
    icons.push(Icon::default_button(Rect::sized(232, -344, 152, 68), "Set"));
    WindowSpec::dialogue("Access", 400, 424, icons)
}

impl Dialogues {
    pub async fn create(system: &System) -> Result<Self> {
        Ok(Self { info: info_box().create(system).await?, access: access_box().create(system).await? })
    }

    pub async fn fill(&self, system: &System, entry: &Entry) -> Result {
        let mut kind = describe::type_name(system, entry).await?;
        if entry.file_type() <= 0xFFF {
            kind += &format!(" ({:03X})", entry.file_type());
        }
        let size = if entry.is_directory() { String::new() } else { describe::bytes(entry.length.into()) };
        let date = describe::date(system, entry).await?;
        let texts = [entry.name.clone(), kind, size, describe::access(entry), date, large_sprite(system, entry).await];
        for (icon, text) in (0..=SPRITE_ICON).zip(texts) {
            self.info.icon(icon).set_text(system, &text).await?;
        }
        for (icon, (_, bit)) in (0..).zip(ATTRIBUTES) {
            self.access.icon(icon).set_flags(system, icon_flag::SELECTED, entry.attributes & bit != 0).await?;
        }
        self.access.icon(RECURSE_ICON).set_flags(system, icon_flag::SELECTED, false).await
    }
}

impl Browser {
    pub(super) async fn dialogue_click(&mut self, system: &System, click: Click) -> Result {
        let Some(Dialogues { access, .. }) = self.dialogues.clone() else { return Ok(()) };
        let Some(directory) = self.directory(self.subject.window) else { return Ok(()) };
        if click.window != access.handle || click.icon != SET_ICON || click.buttons == Buttons::MENU {
            return Ok(());
        }
        let (mut keep, mut set) = (u16::MAX, 0);
        for (icon, (_, bit)) in (0..).zip(ATTRIBUTES) {
            keep &= !bit as u16;
            if access.icon(icon).is_selected(system).await? {
                set |= bit as u16;
            }
        }
        let recurse = if access.icon(RECURSE_ICON).is_selected(system).await? { option::RECURSE } else { 0 };
        let (here, items) = (directory.path.clone(), self.subject.items.clone());
        if !click.buttons.is_adjust() {
            self.menu.close(system).await?;
            self.menu_closed(system).await?;
        }
        self.start_job(system, &here, &items, Operation::SetAccess { keep, set }, recurse).await
    }
}
