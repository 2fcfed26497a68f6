//! How a window's furniture is drawn.

use syracuse_kernel::{Module, Os};

use super::{furniture, scroll_bar};
use crate::wimp::screen::icon::{self, Setting, bevel};
use crate::wimp::screen::paint::Stroke;
use crate::wimp::screen::sprites::{self, Look};
use crate::wimp::screen::{self};
use crate::wimp::state::Wimp;
use crate::wimp::state::geometry::{Rect, point};
use crate::wimp::state::icon::{Icon, colour_flags, flag as icon_flag};
use crate::wimp::state::pointer::{Target, part};
use crate::wimp::state::window::{Window, colour, flag};

fn tool_name(window: &Window, piece: u32) -> Option<&'static str> {
    Some(match piece {
        part::BACK => "bicon",
        part::CLOSE => "cicon",
        part::TOGGLE if window.has(flag::FULL_SIZE) => "ticon1",
        part::TOGGLE => "ticon",
        part::SIZE => "sicon",
        part::UP => "uicon",
        part::DOWN => "dicon",
        part::LEFT => "licon",
        part::RIGHT => "ricon",
        _ => return None,
    })
}

/// Draws all but the work area, within the graphics window, which is `clip`.
pub fn draw(os: &mut Os, scene: &mut Vec<Stroke>, window: &Window, clip: Rect) {
    let (pixel, colours) = (screen::pixel_size(os), window.colours);
    if colours[colour::FRAME] == colour::TRANSPARENT {
        return;
    }
    let line = [colours[colour::FRAME]; 2];
    let title_colour = colours[if window.has(flag::HAS_FOCUS) { colour::FOCUS } else { colour::TITLE_BACKGROUND }];
    bevel(scene, window.placing.visible.grown(pixel.x, pixel.y), pixel, line);
    for (piece, area) in furniture::pieces(window, pixel).into_iter().filter(|(_, area)| area.overlap(clip).is_some()) {
        let inside = area.grown(-pixel.x, -pixel.y);
        bevel(scene, area, pixel, line);
        if matches!(piece, part::VERTICAL_BAR | part::HORIZONTAL_BAR) {
            let slider = scroll_bar::slider(window, piece, pixel);
            let slider = if piece == part::VERTICAL_BAR { slider.grown(-8, 0) } else { slider.grown(0, -8) };
            scene.push(Stroke::Fill(inside, colours[colour::SCROLL_WELL]));
            scene.push(Stroke::Fill(slider, colours[colour::SCROLL_SLIDER]));
            bevel(scene, slider.on_grid(pixel), pixel, line);
            continue;
        }
        scene.push(Stroke::Fill(inside, title_colour));
        if piece == part::TITLE {
            const KEPT: u32 = !(icon_flag::BORDER | icon_flag::FILLED | icon_flag::SELECTED | icon_flag::SHADED);
            let flags = match window.title.has(icon_flag::OUTLINE_FONT) {
                true => window.title.flags,
                false => window.title.flags & 0x7F_FFFF | colour_flags(colours[colour::FRAME], title_colour),
            };
            let setting = Setting { origin: point(0, 0), sprite_area: window.sprite_area, clip: Some(clip), scroll: 0 };
            icon::draw(os, scene, &Icon { bounds: inside, flags: flags & KEPT, ..window.title }, setting);
        }
        let is_pressed = Wimp::of(os).pointer.pressed_tool == Some(Target { window: window.handle, icon: piece });
        let name = tool_name(window, piece).map(|name| format!("{}{name}", if is_pressed { "p" } else { "" }));
        if let Some(sprite) = name.and_then(|name| sprites::find_tool(os, &name)) {
            scene.push(Stroke::Sprite(point(area.x0, area.y0), sprite, Look::default()));
        }
    }
}
