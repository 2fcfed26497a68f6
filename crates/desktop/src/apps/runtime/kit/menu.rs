//! Menus, each item of which stands for a value of the app's own.

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;
use syracuse_riscos::swi;

use super::geometry::{CHARACTER_WIDTH, Point, Rect, text_width};
use super::icon::{Icon, colour};
use super::icon_flag;
use super::pointer::{Click, ICON_BAR};
use crate::apps::runtime::system::{Block, System};

const TICKED: u32 = 1;
const LINE_BELOW: u32 = 1 << 1;
const WRITABLE: u32 = 1 << 2;
const LAST: u32 = 1 << 7;

const HEADER_SIZE: usize = 28;
const ITEM_SIZE: usize = 24;
const TITLE_SIZE: usize = 12;
const ITEM_HEIGHT: i32 = 44;
const LINE_HEIGHT: i32 = 24;
const NO_SUBMENU: u32 = u32::MAX;
/// A menu opens this far to the left of the pointer, and one for the icon bar ends at this height.
const POINTER_INSET: i32 = 64;
const ABOVE_ICON_BAR: i32 = 96;
/// Room for a menu to grow a little where it is, since the Wimp keeps submenus open only for the same address.
const SPARE: u32 = 64;
const WRITABLE_WIDTH: i32 = 12 * CHARACTER_WIDTH;

pub struct Menu<T> {
    /// Twelve characters at most.
    title: String,
    items: Vec<Item<T>>,
}

pub struct Item<T> {
    icon: Icon,
    flags: u32,
    choice: Option<T>,
    submenu: Option<Menu<T>>,
    dialogue: Option<u32>,
}

impl<T> Item<T> {
    pub fn new(text: &str, choice: T) -> Self {
        Self { choice: Some(choice), ..Self::heading(text) }
    }

    /// One that only leads to something.
    pub fn heading(text: &str) -> Self {
        let icon = Icon::new(Rect::default(), icon_flag::TEXT | icon_flag::FILLED, text);
        Self {
            icon: icon.coloured(colour::BLACK, colour::WHITE),
            flags: 0,
            choice: None,
            submenu: None,
            dialogue: None,
        }
    }

    pub fn writable(text: &str, room: usize, validation: &str, choice: T) -> Self {
        let item = Self::new(text, choice);
        Self { icon: item.icon.room(room).validated(validation), flags: WRITABLE, ..item }
    }

    #[must_use]
    pub fn ticked(self, is_ticked: bool) -> Self {
        Self { flags: self.flags | if is_ticked { TICKED } else { 0 }, ..self }
    }

    #[must_use]
    pub fn shaded(self, is_shaded: bool) -> Self {
        Self { icon: self.icon.with_if(icon_flag::SHADED, is_shaded), ..self }
    }

    #[must_use]
    pub fn line_below(self) -> Self {
        Self { flags: self.flags | LINE_BELOW, ..self }
    }

    #[must_use]
    pub fn submenu(self, menu: Menu<T>) -> Self {
        Self { submenu: Some(menu), ..self }
    }

    /// Leads to the window with this handle.
    #[must_use]
    pub fn dialogue(self, window: u32) -> Self {
        Self { dialogue: Some(window), ..self }
    }

    fn width(&self) -> i32 {
        if self.flags & WRITABLE != 0 { WRITABLE_WIDTH } else { text_width(&self.icon.text) }
    }
}

impl<T> Menu<T> {
    /// It needs at least one item.
    pub fn new(title: &str, items: Vec<Item<T>>) -> Self {
        Self { title: title.into(), items }
    }

    fn height(&self) -> i32 {
        self.items.iter().map(|item| ITEM_HEIGHT + if item.flags & LINE_BELOW != 0 { LINE_HEIGHT } else { 0 }).sum()
    }

    /// Of its block and those of its submenus.
    fn size(&self) -> usize {
        let submenus = self.items.iter().filter_map(|item| item.submenu.as_ref());
        HEADER_SIZE + ITEM_SIZE * self.items.len() + submenus.map(Self::size).sum::<usize>()
    }

    fn texts_size(&self) -> usize {
        let size = |item: &Item<T>| item.icon.data().size() + item.submenu.as_ref().map_or(0, Self::texts_size);
        self.items.iter().map(size).sum()
    }

    /// Gives its block and its submenus', for `address`. Their texts and choices are added to `layout`.
    fn lay_out(self, address: u32, path: &[usize], layout: &mut Layout<T>) -> Block {
        use colour::{BLACK, GREY, WHITE};
        let width = self.items.iter().map(Item::width).fold(text_width(&self.title), i32::max) + CHARACTER_WIDTH;
        let title = Block::from(self.title.as_str()).sized(TITLE_SIZE);
        let mut block = title.bytes(&[BLACK, GREY, BLACK, WHITE]).numbers(&[width, ITEM_HEIGHT, 0]);
        let (count, mut submenus) = (self.items.len(), Block::new());
        for (index, item) in self.items.into_iter().enumerate() {
            let path = [path, &[index]].concat();
            let text = layout.add_text(&item.icon.data());
            layout.choices.extend(item.choice.map(|choice| Choice { path: path.clone(), choice, text }));
            let mut link = item.dialogue.unwrap_or(NO_SUBMENU);
            if let Some(submenu) = item.submenu {
                link = address.wrapping_add((HEADER_SIZE + ITEM_SIZE * count + submenus.size()) as u32);
                submenus = submenus.bytes(submenu.lay_out(link, &path, layout).as_bytes());
            }
            let flags = item.flags | if index + 1 == count { LAST } else { 0 };
            block = block.words(&[flags, link]).words(&item.icon.flags_and_pointers(text));
        }
        block.bytes(submenus.as_bytes())
    }
}

struct Layout<T> {
    /// They come after every menu's block, so that new texts move no menu.
    texts_address: u32,
    texts: Vec<u8>,
    choices: Vec<Choice<T>>,
}

impl<T> Layout<T> {
    fn add_text(&mut self, text: &Block) -> u32 {
        let address = self.texts_address.wrapping_add(self.texts.len() as u32);
        self.texts.extend(text.as_bytes());
        address
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Choice<T> {
    path: Vec<usize>,
    choice: T,
    text: u32,
}

/// The menu that an app last showed. An app keeps one of these.
#[derive(Clone, Serialize, Deserialize)]
pub struct OpenMenu<T> {
    block: u32,
    size: u32,
    top_left: Point,
    choices: Vec<Choice<T>>,
}

impl<T> Default for OpenMenu<T> {
    fn default() -> Self {
        Self { block: 0, size: 0, top_left: Point::default(), choices: Vec::new() }
    }
}

impl<T: Clone> OpenMenu<T> {
    /// Shows a menu where a click should have it.
    pub async fn show(&mut self, system: &System, menu: Menu<T>, click: Click) -> Result {
        let top = if click.window == ICON_BAR { ABOVE_ICON_BAR + menu.height() } else { click.at.y };
        self.top_left = Point::new(click.at.x.wrapping_sub(POINTER_INSET), top);
        self.show_again(system, menu).await
    }

    /// Keeps the menu open after a choice with Adjust, as it should now look.
    pub async fn show_again(&mut self, system: &System, menu: Menu<T>) -> Result {
        let size = (menu.size() + menu.texts_size()) as u32;
        if size > self.size {
            // The Wimp must not be left with the old block.
            self.close(system).await?;
            self.block = system.claim(size + SPARE).await?;
            self.size = size + SPARE;
        }
        let texts_address = self.block.wrapping_add(menu.size() as u32);
        let mut layout = Layout { texts_address, texts: Vec::new(), choices: Vec::new() };
        let menus = menu.lay_out(self.block, &[], &mut layout);
        self.choices = layout.choices;
        system.write(self.block, menus.bytes(&layout.texts)).await?;
        system.swi(swi::Wimp_CreateMenu, (0, self.block, self.top_left.x, self.top_left.y)).await.map(drop)
    }

    /// For `Event::MenuChoice`: the item's value, and its text as the user has left it.
    pub async fn chosen(&self, system: &System, path: &[usize]) -> Result<Option<(T, String)>> {
        let Some(found) = self.choices.iter().find(|choice| choice.path == path) else { return Ok(None) };
        Ok(Some((found.choice.clone(), system.read_string(found.text).await?)))
    }

    /// Closes whatever menu is open, and gives this one's memory back.
    pub async fn close(&mut self, system: &System) -> Result {
        const NONE: i32 = -1;
        system.swi(swi::Wimp_CreateMenu, (0, NONE)).await?;
        self.size = 0;
        self.choices.clear();
        system.free(std::mem::take(&mut self.block)).await
    }
}
