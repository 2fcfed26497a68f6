//! Doing what has been chosen from the menu.

use syracuse_kernel::{Error, Result};
use syracuse_riscos::reason::fs_control;
use syracuse_riscos::{error, swi};

use super::Browser;
use super::menu::Choice;
use super::windows::STAGGER;
use crate::apps::filer::files::{self, Entry, path};
use crate::apps::filer::protocol::{Operation, View, option};
use crate::apps::runtime::System;
use crate::apps::runtime::kit::{Click, Message, Point, message};

impl Browser {
    pub(super) async fn choose(&mut self, system: &System, items: &[usize]) -> Result {
        let stays_open = Click::now(system).await?.buttons.is_adjust();
        let outcome = match self.menu.chosen(system, items).await? {
            Some((choice, typed)) => self.carry_out(system, choice, &typed).await,
            None => Ok(()),
        };
        if stays_open && let Some(menu) = self.prepare_menu(system).await? {
            self.menu.show_again(system, menu).await?;
        } else {
            self.menu_closed(system).await?;
        }
        outcome
    }

    async fn carry_out(&mut self, system: &System, choice: Choice, typed: &str) -> Result {
        let (window, items) = (self.subject.window, self.subject.items.clone());
        let Some(directory) = self.directory(window) else { return Ok(()) };
        let (here, view) = (directory.path.clone(), directory.view);
        let first = items.first().cloned().unwrap_or_default();
        let operation = match choice {
            Choice::CopyAs | Choice::Rename | Choice::Find | Choice::SetType | Choice::NewDirectory
                if typed.is_empty() =>
            {
                return Ok(());
            }
            Choice::Style(style) => return self.set_view(system, View { style, ..view }).await,
            Choice::Sort(sort) => return self.set_view(system, View { sort, ..view }).await,
            Choice::Rename => {
                let (from, to) = (path::child(&here, &first.name)?, path::child(&here, typed)?);
                return system.swi(swi::OS_FSControl, (fs_control::RENAME, &from, &to)).await.map(drop);
            }
            Choice::Help => return self.open_by_name(system, &format!("{here}.{}.!Help", first.name), "").await,
            Choice::SelectAll => return self.select_all(system).await,
            Choice::ClearSelection => return self.clear_selections(system, None).await,
            Choice::Option(bit) => {
                self.options ^= bit;
                return Ok(());
            }
            Choice::NewDirectory => return new_directory(system, &path::child(&here, typed)?).await,
            Choice::OpenParent => return self.open_parent(system, window, Point::default() - STAGGER).await,
            Choice::Delete if !system.confirm(&deletion_question(&items)).await? => return Ok(()),
            Choice::Delete => Operation::Delete,
            Choice::CopyAs => Operation::CopyAs(typed.into()),
            Choice::Access { clear, set } => Operation::SetAccess { keep: !(clear | set) as u16, set: set as u16 },
            Choice::Count => Operation::Count,
            Choice::Find => Operation::Find(typed.into()),
            Choice::SetType => {
                Operation::SetType(system.swi(swi::OS_FSControl, (fs_control::NAME_TO_TYPE, typed)).await?.r[2])
            }
            Choice::Stamp => Operation::Stamp,
        };
        self.start_job(system, &here, &items, operation, 0).await
    }

    /// New windows follow the last choice.
    async fn set_view(&mut self, system: &System, view: View) -> Result {
        self.view = view;
        match self.directory_mut(self.subject.window) {
            Some(directory) => directory.set_view(system, view).await,
            None => Ok(()),
        }
    }

    async fn select_all(&mut self, system: &System) -> Result {
        self.subject.is_temporary = false;
        self.clear_selections(system, Some(self.subject.window)).await?;
        match self.directory_mut(self.subject.window) {
            Some(directory) => directory.select_all(system).await,
            None => Ok(()),
        }
    }

    /// Has a task of its own work on some of a directory's items, with the user's options and any more.
    pub(super) async fn start_job(
        &mut self,
        system: &System,
        directory: &str,
        items: &[Entry],
        operation: Operation,
        more_options: u32,
    ) -> Result {
        // The job is sent its names with spaces between them.
        items.iter().try_for_each(|item| path::child(directory, &item.name).map(drop))?;
        let task = system.swi(swi::Wimp_StartTask, ("Filer_Action",)).await?.r[0];
        if task == 0 {
            return Ok(());
        }
        self.jobs.insert(task);
        let options = self.options | more_options | option::ASK_BEFORE_REPLACING | option::ASK_ABOUT_SHORT_NAMES;
        let outcome = instruct(system, task, directory, items, &operation, options).await;
        if outcome.is_err() {
            Message::new(message::QUIT, []).send(system, task).await?;
        }
        outcome
    }
}

async fn instruct(
    system: &System,
    task: u32,
    directory: &str,
    items: &[Entry],
    what: &Operation,
    options: u32,
) -> Result {
    system.swi(swi::FilerAction_SendSelectedDirectory, (task, directory)).await?;
    for item in items {
        system.swi(swi::FilerAction_SendSelectedFile, (task, &item.name)).await?;
    }
    let (number, data) = what.encode();
    let length = data.size() as u32;
    system.swi(swi::FilerAction_SendStartOperation, (task, number, options, data, length)).await.map(drop)
}

fn deletion_question(items: &[Entry]) -> String {
    match items {
        [only] if only.is_directory() => format!("Delete '{}' and everything in it?", only.name),
        [only] => format!("Delete '{}'?", only.name),
        _ => format!("Delete the {} selected items?", items.len()),
    }
}

async fn new_directory(system: &System, name: &str) -> Result {
    if files::find(system, name).await?.is_some() {
        return Err(Error::new(error::ALREADY_EXISTS, format!("'{}' is there already", path::leaf(name))));
    }
    files::create_directory(system, name).await
}
