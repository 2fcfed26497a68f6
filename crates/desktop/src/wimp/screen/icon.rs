//! How an icon is drawn.

use syracuse_kernel::{Os, vdu};

use super::border::Border;
pub use super::border::bevel;
use super::colours::{BLACK, LIGHT_GREY, WHITE, action};
use super::contents::Contents;
use super::fonts::Gauge;
use super::layout::Layout;
use super::paint::{CHARACTER, Label, Stroke};
use super::sprites::Look;
use crate::wimp::state::geometry::{Point, Rect, point};
use crate::wimp::state::icon::{Icon, flag};

/// Where an icon is drawn.
#[derive(Clone, Copy)]
pub struct Setting {
    /// Of the work area, on the screen.
    pub origin: Point,
    pub sprite_area: u32,
    /// The graphics window, if the Wimp has set it.
    pub clip: Option<Rect>,
    /// How far the text has been moved left for the caret.
    pub scroll: i32,
}

/// In the work area.
pub fn layout_of(icon: &Icon, contents: &Contents, pixel: Point) -> Layout {
    let halving = i32::from(icon.has(flag::HALF_SIZE));
    let size = contents.sprite.map(|sprite| sprite.size).unwrap_or_default();
    let border = if icon.has(flag::BORDER) { Border::of(contents).thickness(pixel) } else { Point::default() };
    let sprite = point(size.x >> halving, size.y >> halving);
    Layout { bounds: icon.bounds, flags: icon.flags, border, sprite, is_mirrored: contents.is_reversed }
}

/// The Wimp colours of an icon's parts.
struct Inks {
    fill: u8,
    line: u8,
    text: u8,
    behind_text: u8,
    /// Unfilled text may be over anything, so it is selected by exclusive OR with this, once it has been drawn.
    inversion: Option<u8>,
    /// It is shaded in the same way.
    is_shaded_afterwards: bool,
}

/// The background and the foreground.
fn plain_colours(icon: &Icon, contents: &Contents) -> [u8; 2] {
    let digit = |place: usize| Some(contents.command('F')?.chars().nth(place)?.to_digit(16)? as u8);
    match icon.has(flag::OUTLINE_FONT) {
        true => [digit(0).unwrap_or(WHITE), digit(1).unwrap_or(BLACK)],
        false => [(icon.flags >> 28) as u8, (icon.flags >> 24) as u8 & 15],
    }
}

impl Inks {
    fn of(icon: &Icon, contents: &Contents, is_inverted: bool) -> Self {
        let [mut background, mut foreground] = plain_colours(icon, contents);
        let (border, is_shaded) = (Border::of(contents), icon.has(flag::SHADED));
        if is_inverted && border.is_button() && !icon.has(flag::SPRITE) {
            (background, foreground) = (foreground, border.highlight);
        }
        let plain = Self::plain(background, foreground);
        let [behind_text, text] = if is_inverted { [foreground, background] } else { [background, foreground] };
        let shade = |colour: u8| if is_shaded { colour & LIGHT_GREY } else { colour };
        let changed = Self::plain(shade(behind_text), shade(text));
        let line = if icon.has(flag::SPRITE) && icon.has(flag::TEXT) { text } else { foreground };
        if icon.has(flag::OUTLINE_FONT) {
            Self { line, fill: background, ..changed }
        } else if icon.has(flag::SPRITE) {
            Self { line, text, behind_text, ..plain }
        } else if icon.has(flag::FILLED) {
            changed
        } else {
            Self { inversion: is_inverted.then_some(background), is_shaded_afterwards: is_shaded, ..plain }
        }
    }

    fn plain(background: u8, foreground: u8) -> Self {
        let (inversion, is_shaded_afterwards) = (None, false);
        Self {
            fill: background,
            line: foreground,
            text: foreground,
            behind_text: background,
            inversion,
            is_shaded_afterwards,
        }
    }
}

/// Breaks text into lines of at most this many characters, at spaces where it can.
pub fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    let (mut lines, mut rest) = (Vec::new(), characters.as_slice());
    while let Some(start) = rest.iter().position(|&character| character != ' ') {
        rest = &rest[start..];
        let at_space = |line: &[char]| line.iter().rposition(|&character| character == ' ').unwrap_or(line.len());
        let line;
        (line, rest) = rest.split_at(rest.get(..columns.max(1)).map_or(rest.len(), at_space));
        lines.push(String::from_iter(line));
    }
    lines
}

/// Text in several lines, each centred, as the L command has it.
pub fn draw_lines(scene: &mut Vec<Stroke>, area: Rect, text: &str, colour: u8) {
    const LINE_SPACING: i32 = 40;
    /// RISC OS places the lines as if all pixels were tall.
    const DROP: i32 = 3;
    const LEAST_COLUMNS: i32 = 6;
    let lines = wrapped(text, (area.width() / CHARACTER.x - 1).max(LEAST_COLUMNS) as usize);
    let top = ((area.y0 + area.y1 + (lines.len() as i32 - 1) * LINE_SPACING + CHARACTER.y) >> 1) - DROP;
    for (index, line) in (0..).zip(lines) {
        let x = (area.x0 + area.x1 - line.chars().count() as i32 * CHARACTER.x) >> 1;
        scene.push(Stroke::Text(point(x, top - index * LINE_SPACING), line, colour));
    }
}

fn draw_text(scene: &mut Vec<Stroke>, contents: &Contents, label: Label) {
    let (text, length) = (contents.shown_text(), contents.text.chars().count());
    let text = if contents.is_reversed { text.chars().rev().collect() } else { text };
    if contents.command('L').is_some() {
        draw_lines(scene, label.layout.bounds, &contents.text, label.foreground);
    } else if label.layout.flags & flag::OUTLINE_FONT != 0 {
        scene.push(Stroke::FontLabel(label, Gauge::new(label.layout.flags >> 24, text, vec![length])));
    } else {
        scene.push(Stroke::Label(label, text));
    }
}

pub fn draw(os: &mut Os, scene: &mut Vec<Stroke>, icon: &Icon, setting: Setting) {
    let bounds = icon.bounds.moved(setting.origin);
    if icon.has(flag::DELETED) || setting.clip.is_some_and(|clip| clip.overlap(bounds).is_none()) {
        return;
    }
    let (pixel, contents) = (super::pixel_size(os), Contents::of(os, icon, setting.sprite_area));
    let layout = Layout { bounds, ..layout_of(icon, &contents, pixel) };
    let (is_inverted, is_shaded) = (icon.has(flag::SELECTED) && !contents.has_two_sprites, icon.has(flag::SHADED));
    let inks = Inks::of(icon, &contents, is_inverted);

    if icon.has(flag::FILLED) {
        scene.push(Stroke::Fill(bounds.on_grid(pixel), inks.fill));
    }
    if let Some(sprite) = contents.sprite {
        let look = Look { is_half_size: icon.has(flag::HALF_SIZE), is_inverted, is_shaded };
        scene.push(Stroke::Sprite(layout.sprite_corner(), sprite, look));
    } else if icon.flags & (flag::TEXT | flag::SPRITE | flag::INDIRECTED) == flag::SPRITE {
        // With its sprite missing, such an icon loses its border too.
        return;
    }
    let has_font = icon.has(flag::TEXT) && icon.has(flag::OUTLINE_FONT);
    // An outline font brings its own filling, which hides any sprite that is not inverted.
    if has_font && icon.has(flag::FILLED) && !(icon.has(flag::SPRITE) && is_inverted) {
        scene.push(Stroke::Solid(bounds.on_grid(pixel), inks.behind_text));
    }
    if !contents.text.is_empty() {
        let has_backing = icon.has(flag::SPRITE) && (is_inverted || has_font || !icon.has(flag::FILLED));
        let (background, foreground) = (inks.behind_text, inks.text);
        draw_text(scene, &contents, Label { layout, scroll: setting.scroll, background, foreground, has_backing });
    }

    let (border, mut inside) = (Border::of(&contents), bounds.on_grid(pixel));
    if icon.has(flag::BORDER) && border.is_line() {
        bevel(scene, inside, pixel, [inks.line; 2]);
    } else if icon.has(flag::BORDER) {
        border.draw(scene, bounds, pixel, is_inverted, is_shaded);
        inside = bounds.grown(-layout.border.x, -layout.border.y);
    }
    scene.extend(inks.inversion.map(|colour| Stroke::Blend(inside, colour, action::EXCLUSIVE_OR)));
    // RISC OS does not shade such text in four colours.
    if inks.is_shaded_afterwards && vdu::drawing_mode(os).log2_bpp != 1 {
        scene.push(Stroke::Blend(inside, LIGHT_GREY, action::AND));
    }
}
