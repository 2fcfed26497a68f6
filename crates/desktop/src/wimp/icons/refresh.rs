//! Showing that an icon has changed.

use syracuse_kernel::{Module, Os};

use crate::wimp::screen::icon::{self, Setting};
use crate::wimp::screen::paint::Stroke;
use crate::wimp::state::Wimp;
use crate::wimp::state::icon::{Icon, flag};
use crate::wimp::windows::redraw;

/// Whether what lies under an icon must be redrawn first. A sprite is trusted to cover its last picture.
fn needs_redraw(icon: &Icon) -> bool {
    icon.has(flag::NEEDS_HELP) || !icon.has(flag::FILLED | flag::SPRITE | flag::OUTLINE_FONT)
}

/// Draws an icon over its last picture if that will do, and otherwise asks for a redraw.
pub fn refresh(os: &mut Os, window: u32, handle: u32) {
    refresh_as(os, window, handle, |flags| flags);
}

/// The same for text that has been edited or scrolled, whose last picture must be covered.
pub fn refresh_text(os: &mut Os, window: u32, handle: u32) {
    refresh_as(os, window, handle, |flags| flags & !flag::NEEDS_HELP | flag::FILLED);
}

fn refresh_as(os: &mut Os, window: u32, handle: u32, alter: fn(u32) -> u32) {
    let wimp = Wimp::of(os);
    let Ok(found) = wimp.window(window) else { return };
    let Some(&icon) = found.icons.get(handle as usize) else { return };
    let icon = Icon { flags: alter(icon.flags), ..icon };
    let (origin, sprite_area) = (found.placing.origin(), found.sprite_area);
    let caret = wimp.caret.filter(|caret| caret.window == window);
    let region = redraw::seen_of_work_area(os, window, icon.bounds);
    if needs_redraw(&icon) {
        return redraw::invalidate(os, &region);
    }
    let scroll = caret.filter(|caret| caret.icon == handle).map_or(0, |caret| caret.scroll);
    let mut scene = vec![Stroke::PatternOrigin(origin)];
    for area in region.0 {
        scene.push(Stroke::Clip(area));
        scene.extend(caret.and_then(|caret| Stroke::caret(&caret, origin)));
        icon::draw(os, &mut scene, &icon, Setting { origin, sprite_area, clip: Some(area), scroll });
        scene.extend(caret.and_then(|caret| Stroke::caret(&caret, origin)));
    }
    redraw::show(os, scene);
}
