//! How a window's furniture is drawn: in the window's colours, with the tool sprites over them.

mod bars;

use syracuse_kernel::{Module, Os, vdu};

use self::bars::{HORIZONTAL, ScrollBar, VERTICAL, Way};
use super::{furniture, scroll_bar};
use crate::wimp::screen;
use crate::wimp::screen::colours::{BLACK, WHITE};
use crate::wimp::screen::icon::{self, Setting, bevel};
use crate::wimp::screen::paint::Stroke;
use crate::wimp::screen::sprites::{self, Found, Look};
use crate::wimp::state::Wimp;
use crate::wimp::state::geometry::{Point, Rect, point};
use crate::wimp::state::icon::{Icon, colour_flags, flag as icon_flag};
use crate::wimp::state::pointer::{Target, part};
use crate::wimp::state::window::{Window, colour, flag};

/// Neighbours share a line, which the later one has.
const ORDER: [u32; 12] = [
    part::BACK,
    part::CLOSE,
    part::TITLE,
    part::TOGGLE,
    part::UP,
    part::DOWN,
    part::VERTICAL_BAR,
    part::SIZE,
    part::FRAME,
    part::LEFT,
    part::RIGHT,
    part::HORIZONTAL_BAR,
];

/// From the side of a scroll bar to its slider, as our own sprites have it.
const SLIDER_MARGIN: i32 = 8;

/// Draws all but the work area, within the graphics window, which is `clip`.
pub fn draw(os: &mut Os, scene: &mut Vec<Stroke>, window: &Window, clip: Rect) {
    if window.colours[colour::FRAME] == colour::TRANSPARENT {
        return;
    }
    let pixel = screen::pixel_size(os);
    // Stipples move with the window, but must not scroll with its work area.
    scene.push(Stroke::PatternOrigin(point(window.placing.visible.x0, window.placing.visible.y1)));
    let mut painter = Painter { os, scene, window, clip, pixel };
    painter.outline(window.placing.visible.grown(pixel.x, pixel.y));
    let mut pieces = furniture::pieces(window, pixel);
    pieces.retain(|(_, area)| area.overlap(clip).is_some());
    pieces.sort_by_key(|(piece, _)| ORDER.iter().position(|other| other == piece));
    for (piece, area) in pieces {
        let wimp = Wimp::of(painter.os);
        let is_pressed = wimp.pointer.pressed_tool == Some(Target { window: window.handle, icon: piece });
        let has_own_tools = wimp.screen.tool_sprites == 0;
        // Our own tools leave the outline to the window's colour. Those that have been loaded cover it.
        if !has_own_tools {
            painter.outline(area);
        }
        match piece {
            part::TITLE => painter.title_bar(area, is_pressed),
            part::VERTICAL_BAR | part::HORIZONTAL_BAR => painter.scroll_bar(piece, area, is_pressed),
            _ => painter.tool(tool_name(window, piece), area, is_pressed),
        }
        if has_own_tools {
            painter.outline(area);
        }
    }
    scene.push(Stroke::PatternOrigin(window.placing.origin()));
}

fn tool_name(window: &Window, piece: u32) -> &'static str {
    match piece {
        part::BACK => "bicon",
        part::CLOSE => "cicon",
        part::TOGGLE if window.has(flag::FULL_SIZE) => "ticon1",
        part::TOGGLE => "ticon",
        part::SIZE => "sicon",
        part::UP => "uicon",
        part::DOWN => "dicon",
        part::LEFT => "licon",
        part::RIGHT => "ricon",
        _ => "blicon",
    }
}

struct Painter<'a, 'os> {
    os: &'a mut Os<'os>,
    scene: &'a mut Vec<Stroke>,
    window: &'a Window,
    clip: Rect,
    pixel: Point,
}

impl Painter<'_, '_> {
    fn outline(&mut self, area: Rect) {
        bevel(self.scene, area, self.pixel, [self.window.colours[colour::FRAME]; 2]);
    }

    fn inside(&self, area: Rect) -> Rect {
        area.grown(-self.pixel.x, -self.pixel.y)
    }

    fn fill(&mut self, area: Rect, colour: u8) {
        self.scene.push(Stroke::Fill(area, colour));
    }

    /// The title's ink and paper.
    fn title_colours(&self) -> [u8; 2] {
        let (colours, has_focus) = (self.window.colours, self.window.has(flag::HAS_FOCUS));
        // With two colours the paper would be a stipple, on which text is hard to read.
        match (vdu::screen_mode(self.os).log2_bpp, has_focus) {
            (0, false) => [BLACK, WHITE],
            (0, true) => [WHITE, BLACK],
            (_, false) => [colours[colour::FRAME], colours[colour::TITLE_BACKGROUND]],
            (_, true) => [colours[colour::FRAME], colours[colour::FOCUS]],
        }
    }

    fn fill_as_title(&mut self, area: Rect) {
        let [_, paper] = self.title_colours();
        self.fill(self.inside(area), paper);
    }

    /// A sprite that goes with another. A set that has been loaded does not borrow it from ours.
    fn companion(&self, name: &str, of: Found) -> Option<Found> {
        let is_ours = |sprite: &Found| self.os.rom.find("wimp_tools").is_some_and(|rom| sprite.address >= rom);
        sprites::find_tool(self.os, name).filter(|sprite| is_ours(sprite) == is_ours(&of))
    }

    fn sprite(&self, name: &str, is_pressed: bool) -> Option<Found> {
        let plain = sprites::find_tool(self.os, name)?;
        is_pressed.then(|| self.companion(&format!("p{name}"), plain)).flatten().or(Some(plain))
    }

    /// Covers an area with copies of a sprite, in a line from its top left corner.
    fn repeat(&mut self, sprite: Found, way: Way, area: Rect) {
        let Some(shown) = area.overlap(self.clip) else { return };
        let step = (way.length(sprite.size) & -way.length(self.pixel)).max(way.length(self.pixel));
        let ([start, _], [first, last]) = (way.ends(area), way.ends(shown));
        self.scene.push(Stroke::Clip(shown));
        for along in (first - (first - start) % step..last).step_by(step as usize) {
            let Rect { x0, y1, .. } = way.between(area, along, along + step);
            self.scene.push(Stroke::Sprite(point(x0, y1 - sprite.size.y), sprite, Look::default()));
        }
        self.scene.push(Stroke::Clip(self.clip));
    }

    fn centre(&mut self, sprite: Found, area: Rect) {
        let Some(shown) = area.overlap(self.clip) else { return };
        let margin = point((area.width() - sprite.size.x) / 2, (area.height() - sprite.size.y) / 2);
        let corner = point(area.x0, area.y0).plus(margin);
        self.scene.extend([Stroke::Clip(shown), Stroke::Sprite(corner, sprite, Look::default())]);
        self.scene.push(Stroke::Clip(self.clip));
    }

    /// Draws the two ends of a bar, and gives what is left between them.
    fn cap(&mut self, names: [&str; 2], way: Way, area: Rect, is_pressed: bool) -> Rect {
        let [mut start, mut end] = way.ends(area);
        let pixel = way.length(self.pixel);
        let length = |sprite: Found| (way.length(sprite.size) & -pixel).max(pixel);
        if let Some(sprite) = self.sprite(names[0], is_pressed) {
            let edge = (start + length(sprite)).min(end);
            self.repeat(sprite, way, way.between(area, start, edge));
            start = edge;
        }
        if let Some(sprite) = self.sprite(names[1], is_pressed) {
            let edge = (end - length(sprite)).max(way.ends(area)[0]);
            self.repeat(sprite, way, way.between(area, edge, end));
            end = edge;
        }
        way.between(area, start, end)
    }

    fn tool(&mut self, name: &str, area: Rect, is_pressed: bool) {
        self.fill_as_title(area);
        if let Some(sprite) = self.sprite(name, is_pressed) {
            self.centre(sprite, area);
        }
    }

    fn title_bar(&mut self, area: Rect, is_pressed: bool) {
        self.fill_as_title(area);
        let middle = self.cap(["tbarlcap", "tbarrcap"], Way::Across, area, is_pressed);
        if let Some(sprite) = self.sprite("tbarmidt", is_pressed) {
            self.repeat(sprite, Way::Across, middle);
        }
        if let Some(sprite) = self.sprite("tbarmidb", is_pressed) {
            self.repeat(sprite, Way::Across, Rect { y1: middle.y1.min(middle.y0 + sprite.size.y), ..middle });
        }
        self.title(self.inside(area));
    }

    fn title(&mut self, bounds: Rect) {
        const KEPT: u32 = !(icon_flag::BORDER | icon_flag::FILLED | icon_flag::SELECTED | icon_flag::SHADED);
        const ALL_BUT_COLOURS: u32 = 0x7F_FFFF;
        let Window { title, sprite_area, .. } = *self.window;
        let [ink, paper] = self.title_colours();
        let flags = match title.has(icon_flag::OUTLINE_FONT) {
            true => title.flags,
            false => title.flags & ALL_BUT_COLOURS | colour_flags(ink, paper),
        };
        let setting = Setting { origin: point(0, 0), sprite_area, clip: Some(self.clip), scroll: 0 };
        icon::draw(self.os, self.scene, &Icon { bounds, flags: flags & KEPT, ..title }, setting);
    }

    fn scroll_bar(&mut self, piece: u32, area: Rect, is_pressed: bool) {
        let bar = if piece == part::VERTICAL_BAR { VERTICAL } else { HORIZONTAL };
        let (way, colours) = (bar.way, self.window.colours);
        let slider = scroll_bar::slider(self.window, piece, self.pixel).on_grid(self.pixel);
        let [slider_start, slider_end] = way.ends(slider);

        let margin = way.across(SLIDER_MARGIN);
        self.fill(self.inside(area), colours[colour::SCROLL_WELL]);
        self.fill(slider.grown(-margin.x, -margin.y), colours[colour::SCROLL_SLIDER]);

        let [start, end] = way.ends(self.cap(bar.well_caps, way, area, false));
        for (name, [start, end]) in bar.wells.into_iter().zip([[start, slider_start], [slider_end, end]]) {
            if let Some(sprite) = self.sprite(name, false) {
                self.repeat(sprite, way, way.between(area, start, end));
            }
        }
        self.slider(&bar, slider, is_pressed && Wimp::of(self.os).pointer.drag.is_some());
    }

    fn slider(&mut self, bar: &ScrollBar, area: Rect, is_pressed: bool) {
        let middle = self.cap(bar.slider_caps, bar.way, area, is_pressed);
        let Some(sprite) = self.sprite(bar.slider, is_pressed) else { return };
        self.repeat(sprite, bar.way, middle);
        let [start, end] = bar.way.ends(middle);
        if let Some(grip) = self.companion(bar.grip, sprite).filter(|grip| bar.way.length(grip.size) <= end - start) {
            self.centre(grip, middle);
        }
    }
}
