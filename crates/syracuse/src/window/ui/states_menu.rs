//! The States menu.

use egui::{Align2, Button, Color32, Id, Image, LayerId, Order, Pos2, Rect, Response, TextureOptions, Ui, pos2, vec2};
use syracuse_session::Slot;

use super::menus::{close_on_click, entry, item, submenu};
use super::{theme, widgets};
use crate::window::app::{App, Purpose};
use crate::window::prefs::hotkeys::Action;
use crate::window::remark::Remark;

const SLOTS: std::ops::RangeInclusive<u8> = 1..=9;
const PICTURE: egui::Vec2 = vec2(200.0, 160.0);

impl App {
    pub(super) fn states_menu(&mut self, ui: &mut Ui) {
        self.action(ui, Action::SaveState);
        self.action(ui, Action::LoadState);
        ui.add_enabled_ui(self.details.can_undo_load, |ui| self.action(ui, Action::UndoLoad));
        if self.details.slots.iter().any(Slot::was_left) {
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
        let earlier = self.details.slots.iter().filter(|slot| slot.was_left());
        let mut earlier: Vec<_> = earlier.map(|slot| (slot.saved, slot.number)).collect();
        earlier.sort();
        for (left, number) in earlier.into_iter().rev() {
            let age = widgets::age(left);
            let picture =
                self.slot_picture(ui.ctx(), number).map(|id| Image::new((id, PICTURE / 4.0)).corner_radius(3));
            let response =
                close_on_click(ui.add(Button::opt_image_and_text(picture, Some(format!("Left {age}").into()))));
            self.show_slot_picture(&response, number);
            if response.clicked() {
                self.load_slot(number, format!("This is the machine that you left {age}"));
            }
        }
    }

    fn slot_picture(&mut self, ctx: &egui::Context, number: u8) -> Option<egui::TextureId> {
        if !self.views.slot_pictures.contains_key(&number) {
            let thumbnail = self.details.slots.iter().find(|slot| slot.number == number)?.thumbnail.as_ref()?;
            self.views.slot_pictures.insert(number, widgets::texture(ctx, thumbnail, TextureOptions::LINEAR)?);
        }
        self.views.slot_pictures.get(&number).map(egui::TextureHandle::id)
    }

    /// Beside its item, while that is pointed at.
    fn show_slot_picture(&mut self, item: &Response, number: u8) {
        if (item.hovered() || item.has_focus())
            && let Some(picture) = self.slot_picture(&item.ctx, number)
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
