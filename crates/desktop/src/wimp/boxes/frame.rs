//! The frame and title of a box, which looks like a window but is not in the stack.

use syracuse_kernel::Os;

use crate::wimp::screen::colours::{BLACK, CREAM};
use crate::wimp::screen::paint::{CHARACTER, Stroke};
use crate::wimp::screen::{self};
use crate::wimp::state::NONE;
use crate::wimp::state::geometry::Rect;
use crate::wimp::state::icon::{Icon, flag as icon_flag};
use crate::wimp::state::window::{Placing, WIMP_POOL, Window, colour, flag};
use crate::wimp::windows::{furniture, furniture_look};

fn window(inside: Rect) -> Window {
    let mut window = Window {
        placing: Placing { visible: inside, ..Placing::default() },
        flags: flag::NEW_STYLE | flag::TITLE_BAR | flag::HAS_FOCUS,
        sprite_area: WIMP_POOL,
        ..Window::default()
    };
    window.colours[colour::FRAME] = BLACK;
    window.colours[colour::FOCUS] = CREAM;
    window
}

pub fn outline(os: &Os, inside: Rect) -> Rect {
    furniture::outline(&window(inside), screen::pixel_size(os))
}

/// An empty box. A title that is too long loses its end.
pub fn draw(os: &mut Os, inside: Rect, title: &str, background: u8) -> Vec<Stroke> {
    let title: String = title.chars().take((inside.width() / CHARACTER.x - 1) as usize).collect();
    let flags = icon_flag::TEXT | icon_flag::CENTRED_ACROSS | icon_flag::CENTRED_DOWN | icon_flag::INDIRECTED;
    let title = Icon { flags, data: [os.scratch_string(&title), NONE, 0], ..Icon::default() };
    let whole_screen = screen::bounds(os);
    let mut scene = vec![Stroke::Clip(whole_screen), Stroke::Fill(inside, background)];
    furniture_look::draw(os, &mut scene, &Window { title, ..window(inside) }, whole_screen);
    scene.push(Stroke::Clip(whole_screen));
    scene
}
