//! The window that shows a menu. Each item is three icons: its tick, its text and its arrow.

use syracuse_kernel::{Os, Result};
use syracuse_riscos::charset;

use crate::wimp::screen::colours::{MID_GREY, PALE_GREY};
use crate::wimp::screen::contents::Contents;
use crate::wimp::screen::paint::CHARACTER;
use crate::wimp::screen::{self};
use crate::wimp::state::errors;
use crate::wimp::state::geometry::{Point, coordinate, rect};
use crate::wimp::state::icon::{Icon, colour_flags, flag as icon_flag};
use crate::wimp::state::menu::Item;
use crate::wimp::state::window::{Placing, TOP, WIMP_POOL, Window, flag};
use crate::wimp::windows::furniture::BAR;

pub mod item_flag {
    pub const TICKED: u32 = 1 << 0;
    pub const DOTTED_LINE: u32 = 1 << 1;
    pub const WRITABLE: u32 = 1 << 2;
    pub const WARNS: u32 = 1 << 3;
    pub const OPENS_WHEN_SHADED: u32 = 1 << 4;
    pub const LAST: u32 = 1 << 7;
    pub const INDIRECTED_TITLE: u32 = 1 << 8;
}

pub const ICONS_IN_AN_ITEM: usize = 3;
pub const HEADER_SIZE: u32 = 28;
pub const ITEM_SIZE: u32 = 24;
pub const MOST_ITEMS: u32 = 2048;
/// The width of a tick or an arrow, and the height that a dotted line takes.
const MARGIN: i32 = 24;

pub fn text_icon(item: usize) -> u32 {
    (item * ICONS_IN_AN_ITEM + 1) as u32
}

pub fn has_submenu(item: Item) -> bool {
    item.submenu.cast_signed() > 0
}

fn sprite_name(name: &str) -> [u32; 3] {
    let mut bytes = charset::bytes(name);
    bytes.resize(12, 0);
    std::array::from_fn(|index| u32::from_le_bytes(bytes.as_chunks().0[index]))
}

/// Reads a menu's block, for a window whose work area has its top left corner there.
pub fn build(os: &mut Os, block: u32, owner: u32, corner: Point) -> Result<(Window, Vec<Item>)> {
    const WRITABLE_BUTTON: u32 = icon_flag::BUTTON_TYPE;
    let [title @ .., colours, width, height, gap] = os.read_words::<7>(block)?;
    let [frame, title_background, foreground, background] = colours.to_le_bytes();
    let [width, height, gap] = [width, height, gap].map(|size| coordinate(size).clamp(0, 0x4000));
    let first_flags = os.read_word(block + HEADER_SIZE)?;
    let indirection = if first_flags & item_flag::INDIRECTED_TITLE != 0 { icon_flag::INDIRECTED } else { 0 };
    let flags = icon_flag::TEXT | icon_flag::CENTRED_ACROSS | icon_flag::CENTRED_DOWN | indirection;
    let title = Icon { flags, data: title, owner, ..Icon::default() };
    let title_length = Contents::of(os, &title, WIMP_POOL).text.chars().count() as i32;
    let width = width.max(title_length * CHARACTER.x - 2 * MARGIN + CHARACTER.x);

    let (mut items, mut icons, mut lines, mut y) = (Vec::new(), Vec::new(), Vec::new(), 0);
    loop {
        if items.len() as u32 == MOST_ITEMS {
            return Err(errors::too_big());
        }
        let [flags, submenu, own_flags, data @ ..] =
            os.read_words::<6>(block + HEADER_SIZE + ITEM_SIZE * items.len() as u32)?;
        let (item, top) = (Item { flags, submenu }, y - gap / 2);
        let mark = |x: i32, name: &str, is_shown: bool| {
            let flags = icon_flag::CENTRED_DOWN | own_flags & icon_flag::SHADED | colour_flags(foreground, background);
            let flags = flags | if is_shown { icon_flag::SPRITE } else { 0 };
            Icon { bounds: rect(x, top - height, x + MARGIN, top), flags, data: sprite_name(name), owner }
        };
        let button = if flags & item_flag::WRITABLE != 0 { WRITABLE_BUTTON } else { 0 };
        let text_flags = own_flags & !icon_flag::BUTTON_TYPE | button | icon_flag::CENTRED_DOWN;
        icons.push(mark(0, "tick", flags & item_flag::TICKED != 0));
        icons.push(Icon { bounds: rect(MARGIN, top - height, MARGIN + width, top), flags: text_flags, data, owner });
        icons.push(mark(MARGIN + width, "submenu", has_submenu(item)));
        items.push(item);
        y -= height + gap;
        if flags & item_flag::LAST != 0 {
            break;
        } else if flags & item_flag::DOTTED_LINE != 0 {
            lines.push(y - MARGIN / 2);
            y -= MARGIN;
        }
    }
    let needs_scrolling = -y + BAR > screen::bounds(os).y1;
    let flags = flag::NEW_STYLE | flag::MOVEABLE | flag::AUTO_REDRAW;
    let mut window = Window {
        owner,
        placing: Placing {
            visible: rect(0, y, width + 2 * MARGIN, 0).moved(corner),
            scroll: Point::default(),
            behind: TOP,
        },
        flags,
        colours: [frame, title_background, foreground, background, MID_GREY, PALE_GREY, title_background, 0],
        extent: rect(0, y, width + 2 * MARGIN, 0),
        title,
        sprite_area: WIMP_POOL,
        least_size: [1, 1],
        icons,
        menu_lines: Some(lines),
        ..Window::default()
    };
    window.set(flag::TITLE_BAR, title_length > 0);
    window.set(flag::VERTICAL_BAR, needs_scrolling);
    Ok((window, items))
}
