//! The Filer's menu.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;

use super::Browser;
use super::dialogues::Dialogues;
use crate::apps::filer::files::{self, Entry, attribute, describe, path};
use crate::apps::filer::protocol::{Sort, Style, View, option};
use crate::apps::runtime::System;
use crate::apps::runtime::kit::{Click, Item, Menu};

const LONGEST_TYPED: usize = 80;
const LONGEST_TYPE_NAME: usize = 12;
const LONGEST_SHOWN_NAME: usize = 20;
/// Validation strings. A copy may be given a full name.
const LEAF_NAME: &str = "A~ .:*#$&@^%\\\\\"|";
const ANY_NAME: &str = "A~ *#\"|";
const NO_SPACES: &str = "A~ ";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Choice {
    Style(Style),
    Sort(Sort),
    CopyAs,
    Rename,
    Delete,
    Access { clear: u32, set: u32 },
    Count,
    Help,
    Find,
    SetType,
    Stamp,
    SelectAll,
    ClearSelection,
    Option(u32),
    NewDirectory,
    OpenParent,
}

/// What the menu is about.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Subject {
    pub window: u32,
    pub items: Arc<Vec<Entry>>,
    /// The item was selected only by being under the pointer, and is let go when the menu closes.
    pub is_temporary: bool,
}

impl Browser {
    pub(super) async fn show_menu(&mut self, system: &System, click: Click, item: Option<Entry>) -> Result {
        self.menu_closed(system).await?;
        let has_selection = self.directory(click.window).is_some_and(|directory| !directory.selection().is_empty());
        let is_temporary = !has_selection && item.is_some();
        if is_temporary {
            self.clear_selections(system, None).await?;
            if let Some(directory) = self.directory_mut(click.window) {
                directory.select_only(system, item.as_slice()).await?;
            }
        }
        self.subject = Subject { window: click.window, items: Arc::default(), is_temporary };
        match self.prepare_menu(system).await? {
            Some(menu) => self.menu.show(system, menu, click).await,
            None => Ok(()),
        }
    }

    pub(super) async fn menu_closed(&mut self, system: &System) -> Result {
        if std::mem::take(&mut self.subject.is_temporary) { self.clear_selections(system, None).await } else { Ok(()) }
    }

    /// The menu for the subject's window as it now is, unless that has been closed.
    pub(super) async fn prepare_menu(&mut self, system: &System) -> Result<Option<Menu<Choice>>> {
        let Some(directory) = self.directory(self.subject.window).cloned() else { return Ok(None) };
        let items: Vec<Entry> = directory.selection().into_iter().map(|(_, entry)| entry).collect();
        let mut selection = Item::heading("File ''").shaded(true);
        if let Some(first) = items.first() {
            let dialogues = match self.dialogues.clone() {
                Some(dialogues) => dialogues,
                None => self.dialogues.insert(Dialogues::create(system).await?).clone(),
            };
            dialogues.fill(system, first).await?;
            selection = selection_item(system, &directory.path, &items, &dialogues).await?;
        }
        let new_directory = Menu::new("Name", vec![Item::writable("", LONGEST_TYPED, LEAF_NAME, Choice::NewDirectory)]);
        let entries = vec![
            Item::heading("Display").submenu(display_menu(directory.view)),
            selection,
            Item::new("Select all", Choice::SelectAll).shaded(directory.entries().is_empty()),
            Item::new("Clear selection", Choice::ClearSelection).shaded(items.is_empty()),
            Item::heading("Options").submenu(options_menu(self.options)),
            Item::heading("New directory").submenu(new_directory),
            Item::new("Open parent", Choice::OpenParent).shaded(path::parent(&directory.path).is_none()),
        ];
        self.subject.items = Arc::new(items);
        Ok(Some(Menu::new("Filer", entries)))
    }
}

fn display_menu(view: View) -> Menu<Choice> {
    let style = |text, style| Item::new(text, Choice::Style(style)).ticked(view.style == style);
    let sort = |text, sort| Item::new(text, Choice::Sort(sort)).ticked(view.sort == sort);
    let items = vec![
        style("Large icons", Style::LargeIcons),
        style("Small icons", Style::SmallIcons),
        style("Full info", Style::FullInfo).line_below(),
        sort("Sort by name", Sort::Name),
        sort("Sort by type", Sort::Type),
        sort("Sort by size", Sort::Size),
        sort("Sort by date", Sort::Date),
    ];
    Menu::new("Display", items)
}

fn options_menu(options: u32) -> Menu<Choice> {
    let all = [
        ("Confirm", option::CONFIRM),
        ("Verbose", option::VERBOSE),
        ("Force", option::FORCE),
        ("Newer", option::NEWER),
    ];
    Menu::new("Options", all.map(|(text, bit)| Item::new(text, Choice::Option(bit)).ticked(options & bit != 0)).into())
}

fn access_menu(details: u32) -> Menu<Choice> {
    use attribute::{LOCKED, PUBLIC_READ, PUBLIC_WRITE, READ, WRITE};
    let item = |text, clear, set| Item::new(text, Choice::Access { clear, set });
    let items = vec![
        item("Protected", WRITE | PUBLIC_WRITE, LOCKED | READ),
        item("Unprotected", LOCKED, WRITE | READ).line_below(),
        item("Public", 0, PUBLIC_READ),
        item("Private", PUBLIC_READ | PUBLIC_WRITE, 0).line_below(),
        Item::heading("Details").dialogue(details),
    ];
    Menu::new("Access", items)
}

/// The item that leads to what can be done with one or more objects.
async fn selection_item(system: &System, directory: &str, items: &[Entry], boxes: &Dialogues) -> Result<Item<Choice>> {
    let only = if let [only] = items { Some(only) } else { None };
    let name = only.map_or("", |entry| entry.name.as_str());
    let (mut type_name, mut has_help) = (String::new(), false);
    if let Some(entry) = only.filter(|entry| entry.file_type() <= 0xFFF) {
        type_name = describe::type_name(system, entry).await?;
    } else if only.is_some_and(Entry::is_application)
        && let Ok(application) = path::child(directory, name)
    {
        has_help = matches!(files::find(system, &format!("{application}.!Help")).await, Ok(Some(_)));
    }
    let typed =
        |title, text, room, validation, choice| Menu::new(title, vec![Item::writable(text, room, validation, choice)]);
    let entries = vec![
        Item::heading("Copy")
            .submenu(typed("Copy as", name, LONGEST_TYPED, ANY_NAME, Choice::CopyAs))
            .shaded(only.is_none()),
        Item::heading("Rename")
            .submenu(typed("Name", name, LONGEST_TYPED, LEAF_NAME, Choice::Rename))
            .shaded(only.is_none()),
        Item::new("Delete", Choice::Delete),
        Item::heading("Access").submenu(access_menu(boxes.access.handle)),
        Item::new("Count", Choice::Count),
        Item::new("Help", Choice::Help).shaded(!has_help),
        Item::heading("Info").dialogue(boxes.info.handle).shaded(only.is_none()),
        Item::heading("Find").submenu(typed("Name", "", LONGEST_TYPED, NO_SPACES, Choice::Find)),
        Item::heading("Set type")
            .submenu(typed("Type", &type_name, LONGEST_TYPE_NAME, "", Choice::SetType))
            .shaded(items.iter().any(Entry::is_directory)),
        Item::new("Stamp", Choice::Stamp),
    ];
    let shown: String = name.chars().take(LONGEST_SHOWN_NAME).collect();
    let (title, text) = match only {
        None => ("Selection", "Selection".into()),
        Some(entry) if entry.is_application() => ("Application", format!("App. '{shown}'")),
        Some(entry) if entry.is_directory() => ("Directory", format!("Dir. '{shown}'")),
        Some(_) => ("File", format!("File '{shown}'")),
    };
    Ok(Item::heading(&text).submenu(Menu::new(title, entries)))
}
