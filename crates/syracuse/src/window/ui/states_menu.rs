//! The States menu.

use egui::{Align2, Color32, Id, LayerId, Order, Pos2, Rect, Response, TextureOptions, Ui, pos2, vec2};
use syracuse_session::Slot;

use super::menus::{entry, item, submenu};
use super::{theme, widgets};
use crate::window::app::{App, Purpose};
use crate::window::input::hotkeys::Action;
use crate::window::remark::Remark;

const SLOTS: std::ops::RangeInclusive<u8> = 1..=9;
const PICTURE: egui::Vec2 = vec2(200.0, 160.0);

impl App {
    pub(super) fn states_menu(&mut self, ui: &mut Ui) {
        self.action(ui, Action::SaveState);
        self.action(ui, Action::LoadState);
        ui.add_enabled_ui(self.details.can_undo_load, |ui| self.action(ui, Action::UndoLoad));
        if self.details.slots.iter().any(|slot| Slot::EARLIER.contains(&slot.number)) {
            submenu(ui, "Go back to a machine that you left", |ui| self.earlier_menu(ui));
        }
        ui.separator();
        for number in SLOTS {
            let saved = self.details.slots.iter().find(|slot| slot.number == number);
            let age = saved.map_or_else(|| "empty".to_owned(), |slot| widgets::age(slot.saved));
            let response = entry(ui, &format!("Slot {number}"), self.slot == number, &age);
            self.show_slot_picture(&response, number);
            if response.clicked() {
                self.slot = number;
                self.note(format!("Saving and loading now use slot {number} ({age})"));
            }
        }
        ui.separator();
        self.picker(ui, "Save to a file…", Purpose::SaveState);
        self.picker(ui, "Load a state or replay a recording…", Purpose::LoadState);
        if !self.status.gauges.recording_input {
            self.picker(ui, "Record input…", Purpose::RecordInput);
        } else if item(ui, "Stop recording input") {
            self.emulator.job("The recording could not be saved", |session| {
                session.debugger_mut().stop_recording()?;
                Ok(Some(Remark::done("Recording saved")))
            });
        }
        if self.status.gauges.replaying && item(ui, "Take over from the recording") {
            self.emulator.act(|session| session.debugger_mut().stop_replaying());
        }
    }

    fn earlier_menu(&mut self, ui: &mut Ui) {
        let earlier = self.details.slots.iter().filter(|slot| Slot::EARLIER.contains(&slot.number));
        let mut earlier: Vec<_> = earlier.map(|slot| (slot.saved, slot.number)).collect();
        earlier.sort();
        for (left, number) in earlier.into_iter().rev() {
            let age = widgets::age(left);
            let response = entry(ui, &format!("Left {age}"), false, "");
            self.show_slot_picture(&response, number);
            if response.clicked() {
                self.load_slot(number, format!("This is the machine that you left {age}"));
            }
        }
    }

    /// Beside its item, while that is pointed at.
    fn show_slot_picture(&mut self, item: &Response, number: u8) {
        let saved = self.details.slots.iter().find(|slot| slot.number == number);
        let thumbnail = saved.and_then(|slot| slot.thumbnail.as_ref());
        let Some(thumbnail) = thumbnail.filter(|_| item.hovered() || item.has_focus()) else { return };
        if !self.views.slot_pictures.contains_key(&number) {
            let texture = widgets::texture(&item.ctx, thumbnail, TextureOptions::LINEAR);
            self.views.slot_pictures.extend(texture.map(|texture| (number, texture)));
        }
        if let Some(texture) = self.views.slot_pictures.get(&number) {
            // Only painted, since in a narrow window it lies over the menu and must let the click through.
            let beside = Align2::LEFT_CENTER.anchor_size(item.rect.right_center() + vec2(18.0, 0.0), PICTURE);
            let place = beside.translate(vec2((item.ctx.content_rect().right() - beside.right()).min(0.0), 0.0));
            let painter = item.ctx.layer_painter(LayerId::new(Order::Tooltip, Id::new("slot picture")));
            painter.rect_filled(place.expand(4.0), 4.0, theme::CONTROL);
            painter.image(texture.id(), place, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        }
    }
}
