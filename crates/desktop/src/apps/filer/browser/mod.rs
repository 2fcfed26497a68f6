//! The Filer's task, which has the directories' windows.

mod choices;
mod dialogues;
mod dragging;
mod following;
mod menu;
mod messages;
mod mouse;
mod opening;
mod windows;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;
use syracuse_riscos::{cmos, os_byte, service, swi};

use self::dialogues::Dialogues;
use self::dragging::Dragging;
use self::menu::{Choice, Subject};
use self::opening::Opening;
use super::directory::Directory;
use super::inbox::Inbox;
use super::protocol::{self, View, option};
use crate::apps::runtime::kit::{Bell, Event, OpenMenu, message};
use crate::apps::runtime::{App, Nulls, System, Wants};

/// A module that never stops claiming Service_StartFiler gets no more turns than this.
const MOST_FILERS: usize = 64;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Browser {
    directories: Vec<Directory>,
    /// For new windows.
    view: View,
    /// For new jobs.
    options: u32,
    menu: OpenMenu<Choice>,
    subject: Subject,
    dialogues: Option<Dialogues>,
    dragging: Option<Dragging>,
    /// The objects that have been offered to other tasks.
    openings: Vec<Opening>,
    /// The handles of the jobs' tasks that are running.
    jobs: BTreeSet<u32>,
    bell: Bell,
    /// Whether a directory has changed, and the earliest time at which to read it again.
    has_changes: bool,
    next_reading: u32,
    /// When to look next at the directories that need watching.
    next_look: u32,
}

impl App for Browser {
    const NAME: &str = protocol::FILER;
    const COMMAND: &str = "Desktop_Filer";
    const MESSAGES: &[u32] = &[
        message::DATA_SAVE,
        message::DATA_LOAD,
        message::DATA_LOAD_ACK,
        // Its own come back only if it asks for them.
        message::DATA_OPEN,
        message::SAVE_DESKTOP,
        message::HELP_REQUEST,
        message::TASK_CLOSE_DOWN,
        message::MENUS_DELETED,
        protocol::OPEN_DIR,
        protocol::CLOSE_DIR,
        protocol::OPEN_DIR_AT,
    ];

    async fn start(&mut self, system: &System, _: &str) -> Result {
        self.read_configuration(system).await?;
        self.bell = Bell::fit(system).await?;
        system.now(Inbox::begin).await?;
        start_other_filers(system).await
    }

    async fn handle(&mut self, system: &System, event: Event) -> Result {
        match event {
            Event::Null => self.read_changed(system).await,
            Event::PollWord => self.read_inbox(system).await,
            Event::Redraw(window) => match self.directory(window) {
                Some(directory) => directory.redraw(system).await,
                None => Ok(()),
            },
            Event::Open(placement) => match self.directory_mut(placement.window) {
                Some(directory) => directory.place(system, placement).await,
                None => placement.open(system).await,
            },
            Event::Close(window) => self.close_clicked(system, window).await,
            Event::Click(click) => self.click(system, click).await,
            Event::DragEnded(area) => self.end_drag(system, area).await,
            Event::Key { code, .. } => system.swi(swi::Wimp_ProcessKey, (code,)).await.map(drop),
            Event::MenuChoice(items) => self.choose(system, &items).await,
            Event::Message(message) => self.receive(system, &message).await,
            Event::Bounced(message) => self.open_unclaimed(system, message.my_ref).await,
            _ => Ok(()),
        }
    }

    async fn finish(&mut self, system: &System) -> Result {
        self.close_where(system, |_| true).await?;
        system.swi(swi::OS_ServiceCall, (0, service::FILER_DYING)).await.map(drop)
    }

    fn wants(&self) -> Wants {
        let nulls = if self.has_changes {
            Nulls::From(self.next_reading)
        } else if self.directories.iter().any(Directory::needs_watching) {
            Nulls::From(self.next_look)
        } else {
            Nulls::Never
        };
        Wants { nulls, poll_word: self.bell.poll_word() }
    }
}

impl Browser {
    async fn read_configuration(&mut self, system: &System) -> Result {
        const OPTION_BITS: [(u32, u32); 4] =
            [(4, option::FORCE), (5, option::CONFIRM), (6, option::VERBOSE), (7, option::NEWER)];
        let byte = system.swi(swi::OS_Byte, (os_byte::READ_CMOS, cmos::DESKTOP as u32)).await?.r[2];
        self.view = View::from_bits(byte);
        self.options = OPTION_BITS.iter().filter(|(bit, _)| byte >> bit & 1 != 0).map(|(_, option)| option).sum();
        Ok(())
    }

    fn directory(&self, window: u32) -> Option<&Directory> {
        self.directories.iter().find(|directory| directory.window.handle == window)
    }

    fn directory_mut(&mut self, window: u32) -> Option<&mut Directory> {
        self.directories.iter_mut().find(|directory| directory.window.handle == window)
    }
}

async fn start_other_filers(system: &System) -> Result {
    let handle = system.task_handle().await?;
    for _ in 0..MOST_FILERS {
        let [command, unclaimed, ..] = system.swi(swi::OS_ServiceCall, (handle, service::START_FILER)).await?.r;
        if unclaimed != service::CLAIMED {
            break;
        }
        if let Err(error) = system.swi(swi::Wimp_StartTask, (command,)).await {
            system.report(&error).await;
        }
    }
    system.swi(swi::OS_ServiceCall, (0, service::STARTED_FILER)).await.map(drop)
}
