//! The States menu.

use std::collections::HashMap;

use egui::{
    Align2, Button, Color32, Id, Image, LayerId, Order, Pos2, Rect, Response, TextureHandle, TextureId, TextureOptions,
    pos2, vec2,
};
use syracuse_session::Slot;

use super::menu::Menu;
use super::request::MenuRequest;
use crate::window::prefs::hotkeys::AppAction;
use crate::window::ui::common::purpose::FilePurpose;
use crate::window::ui::common::{theme, widgets, words};

const SLOTS: std::ops::RangeInclusive<u8> = 1..=9;
const PICTURE: egui::Vec2 = vec2(200.0, 160.0);

pub struct StatesMenu<'a> {
    pub slots: &'a [Slot],
    pub pictures: &'a mut SlotPictures,
    /// The one that saving and loading use.
    pub chosen_slot: u8,
    pub can_undo_load: bool,
    pub is_recording: bool,
    pub is_replaying: bool,
}

impl StatesMenu<'_> {
    pub fn show(mut self, menu: &mut Menu<'_>) {
        menu.action(AppAction::SaveState);
        menu.action(AppAction::LoadState);
        menu.enabled_if(self.can_undo_load, |menu| menu.action(AppAction::UndoLoad));
        if self.slots.iter().any(Slot::was_left) {
            menu.submenu("Go back to a machine that you left", |menu| self.machines_left(menu));
        }
        menu.separator();
        for number in SLOTS {
            self.slot_item(menu, number);
        }
        menu.separator();
        menu.picker("Save to a file…", FilePurpose::SaveState);
        menu.picker("Load a state or replay a recording…", FilePurpose::LoadState);
        if self.is_recording {
            menu.item("Stop recording input", MenuRequest::StopRecordingInput);
        } else {
            menu.picker("Record input…", FilePurpose::RecordInput);
        }
        if self.is_replaying {
            menu.item("Take over from the recording", MenuRequest::StopReplaying);
        }
    }

    fn slot_item(&mut self, menu: &mut Menu<'_>, number: u8) {
        let saved = self.slots.iter().find(|slot| slot.number == number);
        let age = saved.map_or_else(|| "empty".to_owned(), |slot| words::age(slot.saved));
        let response = menu.entry(&format!("Slot {number}"), self.chosen_slot == number, &age);
        if let Some(slot) = saved {
            self.pictures.show_beside(&response, slot);
        }
        menu.ask_if_clicked(&response, MenuRequest::ChooseSlot { number, age });
    }

    fn machines_left(&mut self, menu: &mut Menu<'_>) {
        let mut left: Vec<&Slot> = self.slots.iter().filter(|slot| slot.was_left()).collect();
        left.sort_by_key(|slot| (slot.saved, slot.number));
        for slot in left.into_iter().rev() {
            let age = words::age(slot.saved);
            let picture =
                self.pictures.texture(menu.ui.ctx(), slot).map(|id| Image::new((id, PICTURE / 4.0)).corner_radius(3));
            let response = menu.button(Button::opt_image_and_text(picture, Some(format!("Left {age}").into())));
            self.pictures.show_beside(&response, slot);
            menu.ask_if_clicked(&response, MenuRequest::GoBackTo { slot: slot.number, age });
        }
    }
}

/// The slots' thumbnails, as textures that are made when they are first shown.
#[derive(Default)]
pub struct SlotPictures(HashMap<u8, TextureHandle>);

impl SlotPictures {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn texture(&mut self, ctx: &egui::Context, slot: &Slot) -> Option<TextureId> {
        if let Some(texture) = self.0.get(&slot.number) {
            return Some(texture.id());
        }
        let texture = widgets::texture(ctx, slot.thumbnail.as_ref()?, TextureOptions::LINEAR)?;
        Some(self.0.entry(slot.number).or_insert(texture).id())
    }

    /// Shows a slot's picture while its item is pointed at.
    fn show_beside(&mut self, item: &Response, slot: &Slot) {
        if (item.hovered() || item.has_focus())
            && let Some(picture) = self.texture(&item.ctx, slot)
        {
            // Only painted, since in a narrow window it lies over the menu and must let the click through.
            let beside = Align2::LEFT_CENTER.anchor_size(item.rect.right_center() + vec2(18.0, 0.0), PICTURE);
            let place = beside.translate(vec2((item.ctx.content_rect().right() - beside.right()).min(0.0), 0.0));
            let painter = item.ctx.layer_painter(LayerId::new(Order::Tooltip, Id::new("slot picture")));
            painter.rect_filled(place.expand(4.0), 4.0, theme::CONTROL);
            painter.image(picture, place, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        }
    }
}
