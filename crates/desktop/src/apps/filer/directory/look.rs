//! Drawing a directory's items.

use syracuse_kernel::Result;
use syracuse_riscos::reason::sprite_op;
use syracuse_riscos::swi;

use super::Directory;
use super::layout::Parts;
use crate::apps::filer::files::{Entry, describe};
use crate::apps::filer::protocol::Style;
use crate::apps::runtime::System;
use crate::apps::runtime::kit::{Icon, Redraw, file_type, icon_flag};

const ELLIPSIS: char = '\u{8C}';

pub async fn has_sprite(system: &System, name: &str) -> bool {
    system.swi(swi::Wimp_SpriteOp, (sprite_op::READ_INFO, 0, name)).await.is_ok()
}

/// The large and small sprites that an object would like, and then those that every object of its kind can have.
fn sprite_names(entry: &Entry) -> [[String; 2]; 2] {
    let pair = |large: &str, small: &str| [large.to_owned(), small.to_owned()];
    match entry.file_type() {
        file_type::APPLICATION => [pair(&entry.name, &format!("sm{}", entry.name)), pair("application", "small_app")],
        file_type::DIRECTORY => [pair("directory", "small_dir"), pair("directory", "small_dir")],
        Entry::UNTYPED => [pair("file_lxa", "small_lxa"), pair("file_xxx", "small_xxx")],
        number => [[format!("file_{number:03x}"), format!("small_{number:03x}")], pair("file_xxx", "small_xxx")],
    }
}

/// An object's sprite, and whether it must be halved. The pool is asked each time, since applications add to it.
async fn sprite_for(system: &System, entry: &Entry, is_small: bool) -> (String, bool) {
    let [[own_large, own_small], [large, small]] = sprite_names(entry);
    if is_small && has_sprite(system, &own_small).await {
        (own_small, false)
    } else if has_sprite(system, &own_large).await {
        (own_large, is_small)
    } else {
        (if is_small { small } else { large }, false)
    }
}

pub async fn large_sprite(system: &System, entry: &Entry) -> String {
    sprite_for(system, entry, false).await.0
}

fn shortened(name: &str, length: usize) -> String {
    if name.chars().count() <= length { name.into() } else { name.chars().take(length - 1).chain([ELLIPSIS]).collect() }
}

async fn details(system: &System, entry: &Entry) -> Result<String> {
    let size = if entry.is_directory() { String::new() } else { describe::size(entry.length.into()) };
    let (type_name, date) = (describe::type_name(system, entry).await?, describe::date(system, entry).await?);
    Ok(format!("{:6} {size:>5}  {type_name:11} {date}", describe::access(entry)))
}

impl Directory {
    pub async fn redraw(&self, system: &System) -> Result {
        let (layout, mut redraw) = (self.layout(), Redraw::of(self.window.handle));
        while let Some(area) = redraw.next(system).await? {
            for index in layout.items_near(area.clip).filter(|&index| layout.cell(index).overlaps(area.clip)) {
                // An error box here would only lead to another redraw.
                self.draw_item(system, index).await.ok();
            }
        }
        Ok(())
    }

    async fn draw_item(&self, system: &System, index: usize) -> Result {
        use icon_flag::{CENTRED_ACROSS, FILLED, HALF_SIZE, SELECTED};
        let Some(entry) = self.entries.get(index) else { return Ok(()) };
        let (layout, is_selected) = (self.layout(), self.is_selected(&entry.name));
        let Parts { sprite, name, details: rest } = layout.parts(index, &entry.name);
        let (sprite_name, is_halved) = sprite_for(system, entry, self.view.style != Style::LargeIcons).await;
        let picture = Icon::sprite(sprite, &sprite_name).with_if(HALF_SIZE, is_halved);
        picture.with_if(SELECTED, is_selected).plot(system).await?;
        let label = Icon::label(name, &shortened(&entry.name, layout.name_length)).with(CENTRED_ACROSS);
        label.with_if(SELECTED | FILLED, is_selected).plot(system).await?;
        match rest {
            Some(bounds) => Icon::label(bounds, &details(system, entry).await?).plot(system).await,
            None => Ok(()),
        }
    }
}
