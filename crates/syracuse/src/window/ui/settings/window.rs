//! The frame round the pages: their list, and the buttons at the foot.

use egui::{Align, Button, Color32, Id, Layout, Modal, ScrollArea, Ui, vec2};

use super::page::{PageData, SettingsPage, SettingsRequest};
use super::pages;
use crate::window::ui::common::{widgets, words};

/// A narrower window has a drop-down list of pages.
const WIDTH_FOR_SIDE_LIST: f32 = 440.0;
const TITLE_ONLY: &str = "While this is ticked, changes are for this title alone. Unticking it drops them, and its own \
    machine when it is next opened afresh.";

pub struct SettingsWindow<'a> {
    pub page: &'a mut SettingsPage,
    pub data: PageData<'a>,
    /// The open title's name, if it can have settings of its own.
    pub title: Option<&'a str>,
    pub title_only: bool,
    pub needs_restart: bool,
    /// No dialog is in front of it.
    pub has_keyboard: bool,
}

impl SettingsWindow<'_> {
    pub fn show(&mut self, ctx: &egui::Context) -> Option<SettingsRequest> {
        let size = (ctx.content_rect().size() - vec2(56.0, 56.0)).min(vec2(740.0, 520.0));
        let frame = egui::Frame::window(&ctx.style()).inner_margin(16);
        let modal = Modal::new(Id::new("settings")).frame(frame).backdrop_color(Color32::from_black_alpha(70));
        let modal = modal.show(ctx, |ui| {
            ui.set_width(size.x);
            ui.spacing_mut().item_spacing = vec2(8.0, 6.0);
            ui.spacing_mut().interact_size.y = 24.0;
            let from_page = self.body(ui, size - vec2(0.0, 44.0));
            ui.separator();
            self.footer(ui).or(from_page)
        });
        let is_left = self.has_keyboard && modal.should_close();
        modal.inner.or(is_left.then_some(SettingsRequest::Close))
    }

    fn body(&mut self, ui: &mut Ui, mut size: egui::Vec2) -> Option<SettingsRequest> {
        let has_side_list = size.x >= WIDTH_FOR_SIDE_LIST;
        if !has_side_list {
            let choices: Vec<_> = pages::ALL.iter().map(|&page| (page, page.title)).collect();
            widgets::drop_down(ui, "page", self.page, &choices);
            size.y -= 32.0;
        }
        let body = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Min), |ui| {
            if has_side_list {
                ui.allocate_ui_with_layout(vec2(140.0, size.y), Layout::top_down_justified(Align::Min), |ui| {
                    ScrollArea::vertical().id_salt("pages").show(ui, |ui| self.side_list(ui));
                });
                ui.separator();
            }
            ui.vertical(|ui| self.chosen_page(ui)).inner
        });
        body.inner
    }

    fn side_list(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 2.0;
        for &page in pages::ALL {
            let is_chosen = *self.page == page;
            let response = ui.add(Button::selectable(is_chosen, page.title).min_size(vec2(0.0, 30.0)));
            if response.clicked() {
                *self.page = page;
            } else if is_chosen && self.has_keyboard {
                widgets::focus_if_none(response);
            }
        }
    }

    fn chosen_page(&mut self, ui: &mut Ui) -> Option<SettingsRequest> {
        let SettingsPage { title, show } = *self.page;
        let page = ScrollArea::vertical().id_salt(title).auto_shrink(false).show(ui, |ui| {
            ui.heading(title);
            ui.add_space(6.0);
            show(ui, &mut self.data)
        });
        page.inner
    }

    fn footer(&self, ui: &mut Ui) -> Option<SettingsRequest> {
        let mut request = None;
        ui.horizontal(|ui| {
            ui.set_min_height(30.0);
            if let Some(title) = self.title {
                let label = format!("{} has its own settings", words::first_characters(title, 24));
                let mut title_only = self.title_only;
                if ui.checkbox(&mut title_only, label).on_hover_text(TITLE_ONLY).changed() {
                    request = Some(SettingsRequest::SetTitleOnly(title_only));
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if self.needs_restart && widgets::primary_button(ui, "Apply and restart").clicked() {
                    request = Some(SettingsRequest::Apply);
                }
                if widgets::button(ui, if self.needs_restart { "Cancel" } else { "Close" }).clicked() {
                    request = Some(SettingsRequest::Close);
                }
            });
        });
        request
    }
}
