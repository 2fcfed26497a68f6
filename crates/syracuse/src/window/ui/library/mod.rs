//! The library: recent titles, and those in a folder of the user's.

mod tile;

use std::path::Path;

use egui::{Align, Layout, RichText, ScrollArea, Ui, vec2};

pub use self::tile::{Tile, TileRequest};
use super::common::{theme, widgets};

const GAP: f32 = 16.0;
const NO_FOLDER: &str = "Choose the folder that holds your discs and archives, and they will all be shown here.";

#[derive(Clone, Debug, PartialEq)]
pub enum LibraryRequest {
    Tile(TileRequest),
    ChooseFolder,
    Close,
}

pub struct LibraryView<'a> {
    pub search: &'a mut String,
    pub recent: &'a [Tile],
    pub folder: Option<&'a Path>,
    /// What has been found in the folder so far.
    pub found: &'a [Tile],
    pub is_scanning: bool,
    /// No dialog is in front of it.
    pub has_keyboard: bool,
}

impl LibraryView<'_> {
    pub fn show(&mut self, ui: &mut Ui) -> Option<LibraryRequest> {
        let takes_escape = self.has_keyboard && !egui::Popup::is_any_open(ui.ctx());
        let is_left = takes_escape && ui.input(|input| input.key_pressed(egui::Key::Escape));
        let margin = egui::Margin { left: 24, right: 8, top: 18, bottom: 0 };
        let page = egui::Frame::new().inner_margin(margin).show(ui, |ui| {
            let from_header = self.header(ui);
            ui.add_space(10.0);
            let from_tile = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.shelves(ui)).inner;
            from_header.or(from_tile.map(LibraryRequest::Tile))
        });
        page.inner.or(is_left.then_some(LibraryRequest::Close))
    }

    fn header(&mut self, ui: &mut Ui) -> Option<LibraryRequest> {
        let mut request = None;
        ui.horizontal(|ui| {
            ui.set_min_height(32.0);
            ui.label(RichText::new("Library").size(24.0));
            ui.add_space(12.0);
            let width = ui.available_width().min(600.0) / 3.0;
            let search = egui::TextEdit::singleline(self.search).hint_text("Search").margin(6);
            let search = ui.add(search.desired_width(width).background_color(theme::RAISED));
            if self.has_keyboard {
                widgets::focus_if_none(search);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add_space(16.0);
                if widgets::button(ui, "Back to the machine").clicked() {
                    request = Some(LibraryRequest::Close);
                }
                if widgets::button(ui, "Choose a folder…").clicked() {
                    request = Some(LibraryRequest::ChooseFolder);
                }
            });
        });
        request
    }

    fn shelves(&self, ui: &mut Ui) -> Option<TileRequest> {
        let from_recent = if self.recent.is_empty() { None } else { self.shelf(ui, "RECENT", self.recent) };
        let Some(folder) = self.folder else {
            ui.add_space(20.0);
            ui.label(RichText::new(NO_FOLDER).color(theme::MUTED));
            return from_recent;
        };
        let state = if self.is_scanning { ", still looking…" } else { "" };
        let heading = format!("{} IN {}{state}", self.found.len(), folder.display());
        self.shelf(ui, &heading, self.found).or(from_recent)
    }

    fn shelf(&self, ui: &mut Ui, heading: &str, tiles: &[Tile]) -> Option<TileRequest> {
        ui.label(RichText::new(heading).small().color(theme::MUTED));
        ui.add_space(4.0);
        let search = self.search.to_lowercase();
        let matches: Vec<&Tile> = tiles.iter().filter(|tile| tile.name.to_lowercase().contains(&search)).collect();
        if !search.is_empty() && matches.is_empty() {
            widgets::hint(ui, "Nothing here matches the search.");
        }
        let mut request = None;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(GAP, GAP / 2.0);
            for tile in matches {
                request = tile.show(ui).or(request.take());
            }
        });
        ui.add_space(GAP);
        request
    }
}
