//! The library: recent titles, and those in a folder of the user's.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

use egui::{
    Align, Align2, Color32, FontId, Layout, Rect, RichText, ScrollArea, Sense, TextureHandle, TextureOptions, Ui, pos2,
    vec2,
};
use syracuse_session::{DiscSet, FileKind, Profile, Recent};

use super::{theme, widgets};
use crate::window::app::{App, Purpose};
use crate::window::host::threads;

const PICTURE: egui::Vec2 = vec2(160.0, 128.0);
const CAPTION_HEIGHT: f32 = 30.0;
const GAP: f32 = 16.0;
const MAX_DEPTH: u32 = 4;
const MAX_TITLES: usize = 10_000;

pub(super) struct Tile {
    pub name: String,
    /// `None` for the demo and the bare machine.
    path: Option<PathBuf>,
    pub picture: Option<TextureHandle>,
    recent: Option<Recent>,
}

impl Tile {
    /// `name` is for a title that has never been opened.
    fn new(name: &str, path: Option<PathBuf>, recent: Option<Recent>, ctx: &egui::Context) -> Self {
        let name = name.trim_start_matches('!').replace(char::is_control, "");
        let thumbnail = recent.as_ref().and_then(|recent| recent.thumbnail.as_ref());
        let picture = thumbnail.and_then(|picture| widgets::texture(ctx, picture, TextureOptions::LINEAR));
        Self { name: recent.as_ref().map_or(name, |recent| recent.title.name.clone()), path, picture, recent }
    }
}

#[derive(Default)]
pub struct Library {
    pub is_open: bool,
    /// The recent titles, and the pass in which they were last shown.
    recent: Option<(Rc<[Tile]>, u64)>,
    folder: Option<PathBuf>,
    tiles: Vec<Tile>,
    scan: Option<Receiver<Tile>>,
    search: String,
}

impl Library {
    pub fn is_scanning(&self) -> bool {
        self.scan.is_some()
    }

    /// Read afresh whenever they come back into view.
    pub(super) fn recent(&mut self, profile: &Profile, ctx: &egui::Context) -> Rc<[Tile]> {
        let pass = ctx.cumulative_pass_nr();
        let read = || {
            let can_open = |recent: &Recent| recent.title.path.is_some() || recent.can_resume;
            let tile = |recent: Recent| Tile::new("", recent.title.path.clone(), Some(recent), ctx);
            profile.recent().into_iter().filter(can_open).map(tile).collect()
        };
        let tiles = self.recent.take().filter(|(_, shown)| shown + 1 >= pass).map_or_else(read, |(tiles, _)| tiles);
        self.recent.insert((tiles, pass)).0.clone()
    }

    fn keep_scanning(&mut self, folder: Option<&PathBuf>, profile: &Profile, ctx: &egui::Context) {
        if self.folder.as_ref() != folder {
            self.folder = folder.cloned();
            self.tiles = Vec::new();
            self.scan = folder.cloned().map(|folder| {
                let (found, scan) = mpsc::channel();
                let (profile, ctx) = (profile.clone(), ctx.clone());
                threads::spawn("library", move || {
                    search(&folder, MAX_DEPTH, &found, &profile.remembered(), &ctx);
                    drop(found);
                    ctx.request_repaint();
                });
                scan
            });
        }
        while let Some(scan) = &self.scan {
            match scan.try_recv() {
                Ok(tile) if self.tiles.len() < MAX_TITLES => self.tiles.push(tile),
                Err(TryRecvError::Empty) => break,
                _ => self.scan = None,
            }
        }
    }
}

/// Sends everything under `folder` that can be opened. Returns `None` once nobody is listening.
fn search(
    folder: &Path,
    depth: u32,
    found: &Sender<Tile>,
    remembered: &impl Fn(&Path) -> Option<Recent>,
    ctx: &egui::Context,
) -> Option<()> {
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| path.to_string_lossy().to_lowercase());
    let sets = DiscSet::all_among(&paths);
    let set_of: HashMap<&PathBuf, &DiscSet> =
        sets.iter().flat_map(|set| set.files.iter().map(move |file| (file, set))).collect();
    for path in &paths {
        let mut set = None;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_title = match (name.chars().next(), path.is_dir()) {
            (Some('.'), _) => false,
            (Some('!'), true) => true,
            (_, true) => {
                if depth > 0 {
                    search(path, depth - 1, found, remembered, ctx)?;
                }
                false
            }
            (_, false) => {
                use FileKind::{Archive, Floppy, HardDisc, Program};
                let kind = |path: &Path| path.is_file().then(|| syracuse_session::identify(path).ok()).flatten();
                let own_kind = kind(path);
                set = set_of.get(path).filter(|set| {
                    own_kind == Some(Floppy) && kind(&set.files[0]) == Some(Floppy) && !set.stands_alone(path)
                });
                // A set's first disc stands for the rest.
                matches!(own_kind, Some(Floppy | HardDisc | Archive | Program))
                    && set.is_none_or(|set| set.files[0] == *path)
            }
        };
        if is_title {
            let files = set.map_or(std::slice::from_ref(path), |set| &set.files);
            let recent = files
                .iter()
                .filter(|file| set.is_none_or(|set| !set.stands_alone(file)))
                .find_map(|file| remembered(file));
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let name = set.map_or_else(|| stem.split(',').next().unwrap_or_default(), |set| &set.name);
            found.send(Tile::new(name, Some(path.clone()), recent, ctx)).ok()?;
            ctx.request_repaint_after(std::time::Duration::from_millis(100));
        }
    }
    Some(())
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

impl App {
    pub fn toggle_library(&mut self) {
        let library = &mut self.views.library;
        library.is_open = !library.is_open;
        library.folder = None;
        library.search.clear();
    }

    /// Starts a title afresh. A machine with no file can only be resumed.
    pub(super) fn open_tile(&mut self, tile: &Tile) {
        match (&tile.path, &tile.recent) {
            (Some(path), _) => self.open_files(vec![path.clone()]),
            (None, Some(recent)) => self.resume(&recent.title),
            (None, None) => {}
        }
    }

    pub(super) fn library(&mut self, ui: &mut Ui) {
        self.views.library.keep_scanning(self.prefs.app.library.as_ref(), &self.profile, ui.ctx());
        if self.dialogs.is_empty()
            && !self.views.settings.is_open
            && !self.file_dialog.is_open()
            && !egui::Popup::is_any_open(ui.ctx())
        {
            self.views.library.is_open &= !ui.input(|input| input.key_pressed(egui::Key::Escape));
        }
        let margin = egui::Margin { left: 24, right: 8, top: 18, bottom: 0 };
        egui::Frame::new().inner_margin(margin).show(ui, |ui| {
            self.library_header(ui);
            ui.add_space(10.0);
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                let recent = self.views.library.recent(&self.profile, ui.ctx());
                if !recent.is_empty() {
                    self.shelf(ui, "RECENT", &recent);
                }
                let tiles = std::mem::take(&mut self.views.library.tiles);
                match self.prefs.app.library.clone() {
                    Some(folder) => {
                        let state = if self.views.library.is_scanning() { ", still looking…" } else { "" };
                        self.shelf(ui, &format!("{} IN {}{state}", tiles.len(), folder.display()), &tiles);
                    }
                    None => {
                        ui.add_space(20.0);
                        ui.label(RichText::new("Choose the folder that holds your discs and archives, and they will all be shown here.").color(theme::MUTED));
                    }
                }
                self.views.library.tiles = tiles;
            });
        });
    }

    fn library_header(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.set_min_height(32.0);
            ui.label(RichText::new("Library").size(24.0));
            ui.add_space(12.0);
            let search = egui::TextEdit::singleline(&mut self.views.library.search).hint_text("Search").margin(6);
            let search =
                ui.add(search.desired_width(ui.available_width().min(600.0) / 3.0).background_color(theme::RAISED));
            if self.dialogs.is_empty() && !self.views.settings.is_open && !self.file_dialog.is_open() {
                widgets::focus_if_none(search);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add_space(16.0);
                self.views.library.is_open &= !widgets::button(ui, "Back to the machine").clicked();
                if widgets::button(ui, "Choose a folder…").clicked() {
                    self.pick(Purpose::Library);
                }
            });
        });
    }

    fn shelf(&mut self, ui: &mut Ui, heading: &str, tiles: &[Tile]) {
        ui.label(RichText::new(heading).small().color(theme::MUTED));
        ui.add_space(4.0);
        let search = self.views.library.search.to_lowercase();
        let is_match = |tile: &&Tile| tile.name.to_lowercase().contains(&search);
        if !search.is_empty() && !tiles.iter().any(|tile| is_match(&tile)) {
            widgets::hint(ui, "Nothing here matches the search.");
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(GAP, GAP / 2.0);
            for tile in tiles.iter().filter(is_match) {
                self.tile(ui, tile);
            }
        });
        ui.add_space(GAP);
    }

    fn tile(&mut self, ui: &mut Ui, tile: &Tile) {
        let response = tile_button(ui, tile);
        if response.clicked() {
            self.open_tile(tile);
        }
        let Some(recent) = &tile.recent else { return };
        if recent.can_resume {
            let corner = Rect::from_min_size(response.rect.min + PICTURE - vec2(76.0, 30.0), vec2(70.0, 24.0));
            let resume = egui::Button::new(RichText::new("Resume").color(Color32::WHITE)).fill(theme::ACCENT_FILL);
            if ui.place(corner, resume).clicked() {
                self.resume(&recent.title);
            }
        }
        let mut forget = response.has_focus() && ui.input(|input| input.key_pressed(egui::Key::Delete));
        response.context_menu(|ui| {
            forget |= ui.add(egui::Button::new("Take off the recent list").shortcut_text("Delete")).clicked()
        });
        if forget {
            self.profile.forget_recent(&recent.title);
            self.views.library.recent = None;
        }
    }
}
