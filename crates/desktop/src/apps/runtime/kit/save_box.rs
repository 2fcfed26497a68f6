//! A save box, and the steps of a task that saves.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Error, Result};
use syracuse_riscos::reason::os_file;
use syracuse_riscos::swi;

use super::event::Event;
use super::geometry::Rect;
use super::icon::{ButtonType, Icon};
use super::key;
use super::message::{self, Message};
use super::pointer::{Buttons, Drag};
use super::transfer::{Transfer, file_type};
use super::window::{Window, WindowSpec};
use crate::apps::runtime::system::System;

const FILE_ICON: u32 = 0;
const NAME_ICON: u32 = 1;
const OK_ICON: u32 = 2;
const FILE_BOUNDS: Rect = Rect::sized(150, -12, 68, 68);
/// A path must fit a message.
const LONGEST_NAME: usize = 211;
const LONGEST_SPRITE_NAME: usize = 12;

/// Its app must ask for DataSaveAck and DataLoad, and give every event to [`SaveBox::handle`].
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SaveBox {
    pub window: Window,
    file_type: u32,
    size: u32,
    drag: Option<Drag>,
    /// The reference of the last message sent, until it is answered.
    awaited: Option<u32>,
}

/// Asks the app to write its file now, and then to call [`SaveBox::saved`].
pub struct SaveRequest {
    pub path: String,
    /// Whether the file will last, so that the document may take its name.
    pub is_safe: bool,
    asked_by: Option<Message>,
}

impl SaveBox {
    pub async fn create(system: &System) -> Result<Self> {
        let icons = vec![
            Icon::sprite(FILE_BOUNDS, "").room(LONGEST_SPRITE_NAME).button_type(ButtonType::ClickOrDrag),
            Icon::writable(Rect::sized(12, -100, 248, 52), "", LONGEST_NAME).validated("A~ "),
            Icon::default_button(Rect::sized(268, -92, 88, 68), "OK"),
        ];
        let window = WindowSpec::dialogue("Save as", 368, 172, icons).create(system).await?;
        Ok(Self { window, ..Self::default() })
    }

    /// Readies it to be shown, as a menu's dialogue box or by `window.pop_up`.
    pub async fn prepare(&mut self, system: &System, name: &str, file_type: u32, size: u32) -> Result {
        self.file_type = file_type;
        self.size = size;
        self.window.icon(FILE_ICON).set_text(system, &file_type::sprite_name(file_type)).await?;
        self.window.icon(NAME_ICON).set_text(system, name).await
    }

    /// Ignores what is not its own. Of the keys typed in it, it takes only Return.
    pub async fn handle(&mut self, system: &System, event: &Event) -> Result<Option<SaveRequest>> {
        match event {
            Event::Click(click) if click.window == self.window.handle => match click.icon {
                FILE_ICON if click.buttons.is_drag() => self.start_drag(system).await?,
                OK_ICON if click.buttons != Buttons::MENU => return self.typed_path(system).await.map(Some),
                _ => {}
            },
            Event::Key { window, code: key::RETURN, .. } if *window == self.window.handle => {
                return self.typed_path(system).await.map(Some);
            }
            Event::DragEnded(_) => self.end_drag(system).await?,
            Event::Message(answer)
                if answer.action == message::DATA_SAVE_ACK && self.awaited == Some(answer.your_ref) =>
            {
                let Transfer { name, size, .. } = Transfer::of(answer);
                let is_safe = size != Transfer::UNSAFE;
                return Ok(Some(SaveRequest { path: name, is_safe, asked_by: Some(answer.clone()) }));
            }
            Event::Bounced(lost) if lost.action == message::DATA_LOAD && self.awaited == Some(lost.my_ref) => {
                let transfer = Transfer::of(lost);
                if transfer.is_scrap() {
                    system.swi(swi::OS_File, (os_file::DELETE, &transfer.name)).await?;
                    return Err(Error::new(0, "The other task did not take the data"));
                }
            }
            _ => {}
        }
        Ok(None)
    }

    /// Tells the other task, if there is one, and closes the menus.
    pub async fn saved(&mut self, system: &System, request: &SaveRequest) -> Result {
        const NO_MENU: i32 = -1;
        if let Some(asker) = &request.asked_by {
            let transfer = Transfer { size: self.size, ..Transfer::of(asker) };
            self.awaited = Some(asker.reply_recorded(system, message::DATA_LOAD, transfer.block()).await?);
        }
        system.swi(swi::Wimp_CreateMenu, (0, NO_MENU)).await.map(drop)
    }

    async fn typed_path(&self, system: &System) -> Result<SaveRequest> {
        let path = self.window.icon(NAME_ICON).text(system).await?;
        if !path.contains(['.', ':']) {
            return Err(Error::new(0, "To save, drag the icon to a directory's window"));
        }
        Ok(SaveRequest { path, is_safe: true, asked_by: None })
    }

    async fn start_drag(&mut self, system: &System) -> Result {
        let on_screen = FILE_BOUNDS.moved(self.window.placement(system).await?.origin());
        self.drag = Some(Drag::sprite(system, &file_type::sprite_name(self.file_type), on_screen).await?);
        Ok(())
    }

    async fn end_drag(&mut self, system: &System) -> Result {
        const BACKDROP: u32 = u32::MAX;
        let Some(drag) = self.drag.take() else { return Ok(()) };
        let pointer = drag.end(system).await?;
        if pointer.window == self.window.handle || pointer.window == BACKDROP {
            return Ok(());
        }
        let path = self.window.icon(NAME_ICON).text(system).await?;
        let leaf = path.rsplit(['.', ':']).next().unwrap_or_default();
        let transfer = Transfer::to(pointer, self.size, self.file_type, leaf);
        self.awaited = Some(transfer.offer(system, message::DATA_SAVE).await?);
        Ok(())
    }
}
