//! The window that shows a menu. Each item is three icons: its tick, its text and its arrow.

use syracuse_kernel::Os;

use super::block::{self, Block, item_flag};
use crate::wimp::screen;
use crate::wimp::screen::colours::{MID_GREY, PALE_GREY};
use crate::wimp::screen::contents::Contents;
use crate::wimp::screen::paint::CHARACTER;
use crate::wimp::state::geometry::{Rect, rect};
use crate::wimp::state::icon::{Icon, colour_flags, flag as icon_flag};
use crate::wimp::state::menu::Item;
use crate::wimp::state::window::{Placing, WIMP_POOL, Window, flag};
use crate::wimp::windows::furniture;

const ICONS_IN_AN_ITEM: u32 = 3;
const TEXT_ICON: u32 = 1;
const ARROW_ICON: u32 = 2;
/// The width of a tick or an arrow, and the height that a dotted line takes.
pub const MARGIN: i32 = 24;
const TITLE_PADDING: i32 = 4;
const EXTENT_WIDTH: i32 = 0x0FFF_FFFF;

// The sprites are named after the characters that they stand in for.
const TICK: u8 = 0x80;
const LEFT_ARROW: u8 = 0x88;
const RIGHT_ARROW: u8 = 0x89;

// Programs that look at a menu's icons tell them apart by their selection groups.
const TEXT_GROUP: u32 = 13 << 16;
const TICK_GROUP: u32 = 14 << 16;
const ARROW_GROUP: u32 = 15 << 16;
/// RISC OS sets this in the title and the fixed items of a menu that is not reversed.
const UNREVERSED: u32 = 16 << 16;
const COLOURS: u32 = 0xFF << 24;

pub fn text_icon(item: usize) -> u32 {
    item as u32 * ICONS_IN_AN_ITEM + TEXT_ICON
}

pub fn arrow_icon(item: usize) -> u32 {
    item as u32 * ICONS_IN_AN_ITEM + ARROW_ICON
}

/// The item that an icon is part of, unless the handle is that of furniture or of the background.
pub fn item_of(icon: u32) -> Option<usize> {
    (icon.cast_signed() >= 0).then_some((icon / ICONS_IN_AN_ITEM) as usize)
}

pub fn is_arrow(icon: u32) -> bool {
    icon % ICONS_IN_AN_ITEM == ARROW_ICON
}

fn icons_of_item(block: &Block, (item, own): (Item, Icon), top: i32, is_reversed: bool) -> [Icon; 3] {
    let [.., foreground, background] = block.colours;
    let has_font = own.has(icon_flag::OUTLINE_FONT);
    let column = |x: i32, width: i32| rect(x, top - block.height, x + width, top);
    let (left, right) = (column(0, MARGIN), column(MARGIN + block.width, MARGIN));
    let (tick_bounds, arrow_bounds, arrow) = match is_reversed {
        true => (right, left, LEFT_ARROW),
        false => (left, right, RIGHT_ARROW),
    };

    let colours = if has_font { colour_flags(foreground, background) } else { own.flags & COLOURS };
    let mark = |bounds: Rect, group: u32, name: u8, is_shown: bool| {
        let mut flags = icon_flag::CENTRED_ACROSS | icon_flag::CENTRED_DOWN | icon_flag::FILLED;
        flags |= group | colours | own.flags & icon_flag::SHADED;
        flags |= if is_shown { icon_flag::SPRITE } else { 0 };
        Icon { bounds, flags, data: [name.into(), 0, 0], ..own }
    };

    let mut flags = own.flags & !(icon_flag::BUTTON_TYPE | icon_flag::GROUP | icon_flag::SELECTED);
    flags |= TEXT_GROUP | icon_flag::FILLED;
    if !own.has(icon_flag::FILLED) && !has_font {
        flags |= colour_flags(0, background);
    }
    if !is_reversed && item.flags & item_flag::WRITABLE == 0 {
        flags |= UNREVERSED;
    }
    [
        mark(tick_bounds, TICK_GROUP, TICK, item.flags & item_flag::TICKED != 0),
        Icon { bounds: column(MARGIN, block.width), flags, ..own },
        mark(arrow_bounds, ARROW_GROUP, arrow, block::is_given(item.submenu)),
    ]
}

fn title_of(block: &Block, owner: u32, is_reversed: bool) -> Icon {
    let mut flags = icon_flag::TEXT | icon_flag::BORDER | icon_flag::CENTRED_ACROSS | icon_flag::FILLED;
    flags |= if block.has_indirected_title() { icon_flag::INDIRECTED } else { 0 };
    flags |= if is_reversed { 0 } else { UNREVERSED };
    Icon { flags, data: block.title, owner, ..Icon::default() }
}

/// The window, with the top left corner of its work area at the screen's origin.
pub fn window_for(os: &mut Os, block: &Block, owner: u32, is_reversed: bool) -> Window {
    let (mut icons, mut lines) = (Vec::new(), Vec::new());
    let half_gap = block.gap / 2;
    let mut top = -half_gap;
    for &(item, icon) in &block.items {
        icons.extend(icons_of_item(block, (item, Icon { owner, ..icon }), top, is_reversed));
        top -= block.height + block.gap;
        if item.flags & item_flag::DOTTED_LINE != 0 {
            lines.push(top + half_gap - MARGIN / 2);
            top -= MARGIN;
        }
    }
    let bottom = top + block.gap - half_gap;

    let title = title_of(block, owner, is_reversed);
    let title_length = Contents::of(os, &title, WIMP_POOL).text.chars().count() as i32;
    let width = (block.width + 2 * MARGIN).max(title_length * CHARACTER.x + TITLE_PADDING);
    let [frame, title_background, foreground, background] = block.colours;
    let pixel = screen::pixel_size(os);
    let mut window = Window {
        owner,
        placing: Placing { visible: rect(0, bottom, width, 0), ..Placing::default() },
        flags: flag::NEW_STYLE | flag::MOVEABLE | flag::AUTO_REDRAW,
        colours: [frame, title_background, foreground, background, MID_GREY, PALE_GREY, title_background, 0],
        extent: rect(0, bottom, EXTENT_WIDTH, 0).on_grid(pixel),
        title,
        sprite_area: WIMP_POOL,
        icons,
        menu_lines: Some(lines),
        ..Window::default()
    };
    window.set(flag::TITLE_BAR, title_length > 0);
    window.set(flag::VERTICAL_BAR, furniture::outline(&window, pixel).height() > screen::bounds(os).height());
    window
}
