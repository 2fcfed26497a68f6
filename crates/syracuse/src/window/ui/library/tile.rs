//! One title's picture and name.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use egui::{Align2, Color32, FontId, Rect, RichText, Sense, TextureHandle, TextureOptions, Ui, pos2, vec2};
use syracuse_session::{Recent, Title};

use crate::window::ui::common::{theme, widgets};

const PICTURE: egui::Vec2 = vec2(160.0, 128.0);
const CAPTION_HEIGHT: f32 = 30.0;

#[derive(Clone, Debug, PartialEq)]
pub enum TileRequest {
    /// Start it afresh.
    Open(PathBuf),
    Resume(Title),
    /// Take it off the recent list.
    Forget(Title),
}

pub struct Tile {
    pub name: String,
    /// `None` for the demo and the bare machine.
    path: Option<PathBuf>,
    pub picture: Option<TextureHandle>,
    recent: Option<Recent>,
}

impl Tile {
    /// `name` is for a title that has never been opened.
    pub fn new(name: &str, path: Option<PathBuf>, recent: Option<Recent>, ctx: &egui::Context) -> Self {
        let name = name.trim_start_matches('!').replace(char::is_control, "");
        let thumbnail = recent.as_ref().and_then(|recent| recent.thumbnail.as_ref());
        let picture = thumbnail.and_then(|picture| widgets::texture(ctx, picture, TextureOptions::LINEAR));
        Self { name: recent.as_ref().map_or(name, |recent| recent.title.name.clone()), path, picture, recent }
    }

    /// What choosing it does. A machine with no file can only be resumed.
    pub fn opening(&self) -> Option<TileRequest> {
        let resuming = || self.recent.as_ref().map(|recent| TileRequest::Resume(recent.title.clone()));
        self.path.clone().map(TileRequest::Open).or_else(resuming)
    }

    pub fn show(&self, ui: &mut Ui) -> Option<TileRequest> {
        let response = tile_button(ui, self);
        let mut request = if response.clicked() { self.opening() } else { None };
        let Some(recent) = &self.recent else { return request };
        if recent.can_resume {
            let corner = Rect::from_min_size(response.rect.min + PICTURE - vec2(76.0, 30.0), vec2(70.0, 24.0));
            let resume = egui::Button::new(RichText::new("Resume").color(Color32::WHITE)).fill(theme::ACCENT_FILL);
            if ui.place(corner, resume).clicked() {
                request = Some(TileRequest::Resume(recent.title.clone()));
            }
        }
        let mut forget = response.has_focus() && ui.input(|input| input.key_pressed(egui::Key::Delete));
        response.context_menu(|ui| {
            forget |= ui.add(egui::Button::new("Take off the recent list").shortcut_text("Delete")).clicked()
        });
        if forget { Some(TileRequest::Forget(recent.title.clone())) } else { request }
    }
}

/// A floppy disc in a colour of the title's own, for one that has not been played yet.
fn paint_floppy(painter: &egui::Painter, rect: Rect, name: &str) {
    let mut hasher = DefaultHasher::new();
    name.hash(&mut hasher);
    let hue = (hasher.finish() % 360) as f32 / 360.0;
    let shade = |saturation, value| Color32::from(egui::ecolor::HsvaGamma { h: hue, s: saturation, v: value, a: 1.0 });
    painter.rect_filled(rect, 6.0, shade(0.35, 0.2));
    let disc = Rect::from_center_size(rect.center(), vec2(76.0, 78.0));
    let part = |x, y, width, height| Rect::from_min_size(disc.min + vec2(x, y), vec2(width, height));
    painter.rect_filled(disc, 4.0, shade(0.55, 0.62));
    painter.rect_filled(part(18.0, 0.0, 40.0, 26.0), 1.5, Color32::from_gray(196));
    painter.rect_filled(part(43.0, 4.0, 9.0, 18.0), 1.0, shade(0.45, 0.3));
    let label = part(9.0, 34.0, 58.0, 44.0);
    painter.rect_filled(label, 2.0, Color32::from_gray(236));
    let initial: String =
        name.chars().filter(|letter| letter.is_alphanumeric()).take(1).flat_map(char::to_uppercase).collect();
    painter.text(label.center(), Align2::CENTER_CENTER, initial, FontId::proportional(28.0), shade(0.6, 0.35));
}

fn tile_button(ui: &mut Ui, tile: &Tile) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(PICTURE + vec2(0.0, CAPTION_HEIGHT), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &tile.name));
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    if !ui.is_rect_visible(rect) {
        return response;
    }
    let picture = Rect::from_min_size(rect.min, PICTURE);
    match &tile.picture {
        Some(texture) => egui::Image::new(texture).corner_radius(6).paint_at(ui, picture),
        None => paint_floppy(ui.painter(), picture, &tile.name),
    }
    let is_lit = response.hovered() || response.has_focus();
    let outline = if is_lit { (2.0, theme::ACCENT) } else { (1.0, theme::CONTROL) };
    ui.painter().rect_stroke(picture, 6.0, outline, egui::StrokeKind::Inside);
    let caption = egui::WidgetText::from(&tile.name).into_galley(
        ui,
        Some(egui::TextWrapMode::Truncate),
        PICTURE.x - 4.0,
        egui::TextStyle::Body,
    );
    ui.painter().galley(pos2(rect.left() + 2.0, picture.bottom() + 6.0), caption, theme::TEXT);
    response.on_hover_text(tile.path.as_ref().map_or("As you left it".to_owned(), |path| path.display().to_string()))
}
