//! Messages from other tasks.

use syracuse_kernel::{Error, Result, first_word};
use syracuse_riscos::reason::os_gbpb;
use syracuse_riscos::{error, swi};

use super::Browser;
use crate::apps::filer::files::{self, path};
use crate::apps::filer::protocol::{self, OpenAt, Sort, Style, option};
use crate::apps::runtime::System;
use crate::apps::runtime::kit::{Click, Message, Transfer, message};

impl Browser {
    pub(super) async fn receive(&mut self, system: &System, received: &Message) -> Result {
        match received.action {
            protocol::OPEN_DIR => {
                self.open_directory(system, &OpenAt::anywhere(&protocol::directory_in(received))).await
            }
            protocol::OPEN_DIR_AT => self.open_directory(system, &OpenAt::of(received)).await,
            protocol::CLOSE_DIR => {
                let mut name = protocol::directory_in(received);
                if !protocol::has_full_name(received) {
                    name = self.full_name(system, &name).await;
                }
                self.close_tree(system, &name).await
            }
            message::DATA_SAVE => self.accept_save(system, received).await,
            // The other task has saved its file.
            message::DATA_LOAD => received.reply(system, message::DATA_LOAD_ACK, received.data.clone()).await.map(drop),
            message::DATA_LOAD_ACK => {
                self.forget_opening(received.your_ref);
                Ok(())
            }
            message::SAVE_DESKTOP => self.save_desktop(system, received.data.word_at(0)).await,
            message::HELP_REQUEST => self.help(system, received).await,
            message::TASK_CLOSE_DOWN => self.job_ended(system, received.sender).await,
            message::MENUS_DELETED => self.menu_closed(system).await,
            _ => Ok(()),
        }
    }

    async fn accept_save(&self, system: &System, request: &Message) -> Result {
        let offer = Transfer::of(request);
        let Some(directory) = self.directory(offer.window) else { return Ok(()) };
        let leaf = first_word(path::leaf(&offer.name)).0;
        if leaf.is_empty() {
            return Err(Error::new(error::BAD_FILE_NAME, "The file needs a name"));
        }
        let name = path::child(&directory.path, leaf)?;
        let must_ask = self.options & option::CONFIRM != 0 && files::find(system, &name).await?.is_some();
        if must_ask && !system.confirm(&format!("'{leaf}' is there already. Replace it?")).await? {
            return request.acknowledge(system).await;
        }
        // The saver's own estimate must not come back as the mark of a scrap file.
        let size = if offer.size == Transfer::UNSAFE { 0 } else { offer.size };
        let answer = Transfer { name, size, ..offer };
        request.reply(system, message::DATA_SAVE_ACK, answer.block()).await.map(drop)
    }

    /// Writes the commands that would open the same windows.
    async fn save_desktop(&self, system: &System, file: u32) -> Result {
        for directory in &self.directories {
            let visible = directory.window.placement(system).await?.visible;
            let style = match directory.view.style {
                Style::LargeIcons => "li",
                Style::SmallIcons => "si",
                Style::FullInfo => "fi",
            };
            let sort = match directory.view.sort {
                Sort::Name => "sn",
                Sort::Type => "st",
                Sort::Size => "ss",
                Sort::Date => "sd",
            };
            let place = format!("{} {} {} {}", visible.x0.max(0), visible.y1.max(0), visible.width(), visible.height());
            let line = format!("Filer_OpenDir {} {place} -{sort} -{style}\n", directory.path);
            system.swi(swi::OS_GBPB, (os_gbpb::WRITE, file, &line, line.chars().count() as u32)).await?;
        }
        Ok(())
    }

    async fn help(&self, system: &System, request: &Message) -> Result {
        let pointer = Click::decode(&request.data);
        let Some(directory) = self.directory(pointer.window) else { return Ok(()) };
        let text = match directory.item_at(system, pointer.at).await? {
            None => "This window shows a directory.|MDrag round items to select them.|MClick MENU to work on them.",
            Some(item) if item.is_application() => {
                "This is an application.|MDouble-click to run it, or with Shift to look inside.|MDrag to copy it."
            }
            Some(item) if item.is_directory() => "This is a directory.|MDouble-click to open it.|MDrag to copy it.",
            Some(_) => "This is a file.|MDouble-click to open it.|MDrag to copy it, or with Shift to move it.",
        };
        request.reply(system, message::HELP_REPLY, text).await.map(drop)
    }
}
