//! How an icon is laid out and drawn.

use syracuse_kernel::Os;

use super::colours::{BLACK, GREY, PALE_GREY, WHITE};
use super::contents::Contents;
use super::paint::{Alignment, CHARACTER, FontText, Stroke};
use super::sprites::Look;
use crate::wimp::state::geometry::{Point, Rect, point, rect};
use crate::wimp::state::icon::{Icon, flag};

/// Between text and the edge of its icon, or its sprite.
const MARGIN: i32 = 6;
const LINE_SPACING: i32 = 40;
/// The width of each ring of a raised or sunken border.
const BEVEL: i32 = 4;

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

fn sprite_size(icon: &Icon, contents: &Contents) -> Option<Point> {
    let halving = i32::from(icon.has(flag::HALF_SIZE));
    contents.sprite.map(|sprite| point(sprite.size.x >> halving, sprite.size.y >> halving))
}

/// The box of the text and the bottom left corner of the sprite, in the work area.
pub fn layout(icon: &Icon, contents: &Contents) -> (Rect, Point) {
    let Rect { x0, y0, x1, y1 } = icon.bounds;
    let text = point(contents.text.chars().count() as i32 * CHARACTER.x, CHARACTER.y);
    let sprite = sprite_size(icon, contents).unwrap_or_default();
    let middle = |size: Point| point((x0 + x1 - size.x) >> 1, (y0 + y1 - size.y) >> 1);
    let (left_text, right_text, right_sprite) = (x0 + MARGIN, x1 - MARGIN - text.x, x1 - sprite.x);
    let has_both = icon.has(flag::TEXT) && icon.has(flag::SPRITE);
    let alignment = [flag::CENTRED_ACROSS, flag::CENTRED_DOWN, flag::RIGHT_JUSTIFIED].map(|flag| icon.has(flag));
    let (text_x, sprite_x) = match alignment {
        [false, true, false] if has_both => (left_text + sprite.x, x0),
        [false, true, true] if has_both => (left_text, right_sprite),
        [true, true, true] if has_both => (right_text, x0),
        [true, ..] => (middle(text).x, middle(sprite).x),
        [false, _, true] => (right_text, right_sprite),
        [false, _, false] => (left_text, x0),
    };
    let (text_y, sprite_y) = match alignment {
        [_, true, _] => (middle(text).y, middle(sprite).y),
        _ if !has_both => (middle(text).y, y0),
        [true, _, true] => (y1 - text.y, y0),
        _ => (y0, y1 - sprite.y),
    };
    (rect(text_x, text_y, text_x + text.x, text_y + text.y), point(sprite_x, sprite_y))
}

/// The type of border that the R command asks for, and the colour that the icon has while it is pushed in.
fn border_of(contents: &Contents) -> (u32, u8) {
    const USUAL_PUSHED_COLOUR: u8 = 14;
    let command = contents.command('R').unwrap_or_default();
    let (kind, colour) = command.split_once(',').unwrap_or((command, ""));
    (kind.parse().unwrap_or(0), colour.parse().unwrap_or(USUAL_PUSHED_COLOUR))
}

/// The background and the foreground.
fn colours_of(icon: &Icon, contents: &Contents) -> [u8; 2] {
    let digit = |place: usize| Some(contents.command('F')?.chars().nth(place)?.to_digit(16)? as u8);
    let plain = match icon.has(flag::OUTLINE_FONT) {
        true => [digit(0).unwrap_or(WHITE), digit(1).unwrap_or(BLACK)],
        false => [(icon.flags >> 28) as u8, (icon.flags >> 24) as u8 & 15],
    };
    let colours = match border_of(contents) {
        _ if !icon.has(flag::SELECTED) || contents.has_two_sprites => plain,
        (5 | 6, pushed) if icon.has(flag::BORDER) => [pushed, plain[1]],
        _ => [plain[1], plain[0]],
    };
    if icon.has(flag::SHADED) { colours.map(|colour| colour & 2) } else { colours }
}

/// A ring that is one colour at the top and left, and another at the bottom and right.
pub fn bevel(scene: &mut Vec<Stroke>, area: Rect, thickness: Point, [top_left, bottom_right]: [u8; 2]) {
    let [top, left, right, bottom] = area.edges(thickness);
    let colours = [(right, bottom_right), (bottom, bottom_right), (top, top_left), (left, top_left)];
    scene.extend(colours.map(|(edge, colour)| Stroke::Fill(edge, colour)));
}

fn draw_border(scene: &mut Vec<Stroke>, icon: &Icon, contents: &Contents, area: Rect, pixel: Point) {
    const RAISED: [u8; 2] = [WHITE, GREY];
    const SUNKEN: [u8; 2] = [GREY, WHITE];
    let button = if icon.has(flag::SELECTED) { SUNKEN } else { RAISED };
    let rings: &[[u8; 2]] = match border_of(contents).0 {
        1 => &[RAISED],
        2 => &[SUNKEN],
        3 => &[RAISED, SUNKEN],
        4 => &[SUNKEN, RAISED],
        5 => &[button],
        6 => &[SUNKEN, [super::colours::CREAM; 2], button],
        7 => &[SUNKEN, [PALE_GREY; 2]],
        _ => return bevel(scene, area, pixel, [colours_of(icon, contents)[1]; 2]),
    };
    for (inset, &colours) in (0..).step_by(BEVEL as usize).zip(rings) {
        bevel(scene, area.grown(-inset, -inset), point(BEVEL, BEVEL), colours);
    }
}

/// Breaks text at spaces into lines of at most this many characters.
pub fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        let letters: Vec<char> = word.chars().collect();
        match lines.last_mut() {
            Some(line) if line.chars().count() + 1 + letters.len() <= columns => *line += &format!(" {word}"),
            _ => lines.extend(letters.chunks(columns.max(1)).map(String::from_iter)),
        }
    }
    lines
}

pub fn draw_lines(scene: &mut Vec<Stroke>, area: Rect, text: &str, colour: u8) {
    let lines = wrapped(text, (area.width() / CHARACTER.x).max(1) as usize);
    let top = (area.y0 + area.y1 + lines.len() as i32 * LINE_SPACING - (LINE_SPACING - CHARACTER.y)) / 2;
    for (index, line) in (0..).zip(lines) {
        let x = (area.x0 + area.x1 - line.chars().count() as i32 * CHARACTER.x) / 2;
        scene.push(Stroke::Text(point(x, top - index * LINE_SPACING), line, colour));
    }
}

pub fn draw(os: &mut Os, scene: &mut Vec<Stroke>, icon: &Icon, setting: Setting) {
    let pixel = super::pixel_size(os);
    let area = icon.bounds.on_grid(pixel).moved(setting.origin);
    let shown = setting.clip.map_or(Some(area), |clip| clip.overlap(area));
    let Some(shown) = shown.filter(|_| !icon.has(flag::DELETED)) else { return };
    let contents = Contents::of(os, icon, setting.sprite_area);
    let (text_box, sprite_corner) = layout(icon, &contents);
    let text_box = text_box.moved(setting.origin.minus(point(setting.scroll, 0)));
    let [background, foreground] = colours_of(icon, &contents);
    let is_inverted = icon.has(flag::SELECTED) && !contents.has_two_sprites;

    if contents.sprite.is_some() && icon.has(flag::TEXT) && !icon.has(flag::BORDER) {
        if icon.has(flag::FILLED) {
            scene.push(Stroke::Fill(
                area,
                colours_of(&Icon { flags: icon.flags & !flag::SELECTED, ..*icon }, &contents)[0],
            ));
        }
        scene.extend(is_inverted.then_some(Stroke::Fill(text_box, background)));
    } else if icon.has(flag::FILLED) || is_inverted && !icon.has(flag::SPRITE) {
        scene.push(Stroke::Fill(area, background));
    }
    if icon.has(flag::BORDER) {
        draw_border(scene, icon, &contents, area, pixel);
    }
    if let Some(sprite) = contents.sprite {
        let look = Look { is_half_size: icon.has(flag::HALF_SIZE), is_inverted, is_shaded: icon.has(flag::SHADED) };
        scene.push(Stroke::Sprite(sprite_corner.plus(setting.origin), sprite, look));
    }
    if contents.text.is_empty() {
        return;
    }
    scene.extend(setting.clip.map(|_| Stroke::Clip(shown)));
    let text = contents.shown_text();
    if icon.has(flag::OUTLINE_FONT) {
        let alignment = match (icon.has(flag::CENTRED_ACROSS), icon.has(flag::RIGHT_JUSTIFIED)) {
            (true, _) => Alignment::Centre,
            (_, true) => Alignment::Right,
            _ => Alignment::Left,
        };
        let (font, colours) = (icon.flags >> 24, [background, foreground]);
        scene.push(Stroke::FontText(FontText { font, text, colours, area: area.grown(-MARGIN, 0), alignment }));
    } else if contents.command('L').is_some() {
        draw_lines(scene, area, &text, foreground);
    } else {
        scene.push(Stroke::Text(point(text_box.x0, text_box.y1), text, foreground));
    }
    scene.extend(setting.clip.map(Stroke::Clip));
}
