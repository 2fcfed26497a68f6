//! The viewer as a Wimp task: its requests, its windows and its menu.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Error, Module, Result};
use syracuse_riscos::swi;

use super::document::{Content, Document, Program, room_on_screen};
use super::page::Page;
use super::sheet::Sheet;
use super::{Request, ViewerRequests, files, keys};
use crate::apps::runtime::kit::{Bell, Buttons, Click, Event, Item, Menu, OpenMenu, SaveBox, file_type, key, message};
use crate::apps::runtime::{App, Block, Nulls, System, Wants};
use crate::task_window::protocol;

const MOST_DOCUMENTS: usize = 32;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Viewer {
    bell: Bell,
    pub(super) documents: Vec<Document>,
    /// How many windows it has opened.
    opened: u32,
    /// It answers TaskWindow_NewTask, until a null event shows that there is none to come.
    pub(super) is_serving: bool,
    /// No output is shown before this monotonic time, so that drawing it never takes most of the processor.
    rests_until: u32,
    menu: OpenMenu<Choice>,
    save_box: SaveBox,
    /// The window that the menu or the save box was opened for.
    subject: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Choice {
    Save,
    Suspend,
    Resume,
    Kill,
    Close,
}

impl App for Viewer {
    const NAME: &str = "Viewer";
    const COMMAND: &str = "Desktop_Viewer";
    const MESSAGES: &[u32] = &[
        message::DATA_SAVE_ACK,
        message::DATA_LOAD,
        message::PRE_QUIT,
        message::TASK_CLOSE_DOWN,
        protocol::NEW_TASK,
        protocol::EGO,
        protocol::OUTPUT,
        protocol::MORIO,
    ];

    async fn start(&mut self, system: &System, _arguments: &str) -> Result {
        self.bell = Bell::fit(system).await?;
        self.save_box = SaveBox::create(system).await?;
        self.handle(system, Event::PollWord).await
    }

    async fn handle(&mut self, system: &System, event: Event) -> Result {
        let outcome = self.obey(system, event).await;
        if self.documents.is_empty() && !self.is_serving {
            system.quit();
        }
        outcome
    }

    async fn finish(&mut self, system: &System) -> Result {
        for document in &self.documents {
            document.tell_child(system, protocol::MORITE, Block::new()).await?;
            document.delete(system).await?;
        }
        Ok(())
    }

    fn wants(&self) -> Wants {
        let nulls = match self.documents.iter().any(Document::is_behind) {
            _ if self.is_serving => Nulls::Always,
            true => Nulls::From(self.rests_until),
            false => Nulls::Never,
        };
        Wants { nulls, poll_word: self.bell.poll_word() }
    }
}

impl Viewer {
    pub(super) fn document(&mut self, window: u32) -> Option<&mut Document> {
        self.documents.iter_mut().find(|document| document.window.handle == window)
    }

    async fn obey(&mut self, system: &System, event: Event) -> Result {
        if let Some(request) = self.save_box.handle(system, &event).await? {
            let Some(document) = self.document(self.subject) else { return Ok(()) };
            let would_replace = request.is_safe && files::is_file(system, &request.path).await?;
            if would_replace && !system.confirm(&format!("'{}' is there already. Replace it?", request.path)).await? {
                return Ok(());
            }
            document.save(system, &request.path).await?;
            return self.save_box.saved(system, &request).await;
        }
        match event {
            Event::PollWord => self.take_requests(system).await?,
            Event::Null => {
                self.is_serving = false;
                for document in self.documents.iter_mut().filter(|document| document.is_behind()) {
                    document.catch_up(system).await?;
                }
            }
            Event::Redraw(window) => self.redraw(system, window).await?,
            Event::Open(placement) => match self.document(placement.window) {
                Some(document) => document.reopen(system, placement).await?,
                None => placement.open(system).await?,
            },
            Event::Close(window) => self.close(system, window).await?,
            Event::Click(click) => self.click(system, click).await?,
            Event::Key { window, code, .. } => self.press(system, window, code).await?,
            Event::MenuChoice(path) => self.choose(system, &path).await?,
            Event::Message(received) => self.receive(system, received).await?,
            _ => {}
        }
        Ok(())
    }

    async fn redraw(&mut self, system: &System, window: u32) -> Result {
        let Some(document) = self.document(window) else { return Ok(()) };
        let start = system.time().await?;
        document.redraw(system).await?;
        let end = system.time().await?;
        self.rests_until = end.wrapping_add(end.wrapping_sub(start));
        Ok(())
    }

    pub(super) async fn take_requests(&mut self, system: &System) -> Result {
        self.bell.silence(system).await?;
        for request in system.now(|os| Ok(std::mem::take(&mut ViewerRequests::of_mut(os).0))).await? {
            if let Err(error) = self.grant(system, request).await {
                system.report(&error).await;
            }
        }
        Ok(())
    }

    pub(super) async fn grant(&mut self, system: &System, request: Request) -> Result {
        let room = room_on_screen(system).await?;
        match request {
            Request::TaskWindow => self.is_serving = true,
            Request::Text(path) => {
                let file_type = files::type_of(system, &path).await?;
                let page = Page::of_file(files::load(system, &path).await?, room);
                self.open(system, &path, file_type, Content::Text(page)).await?;
            }
            Request::Sprites(path) => {
                let sheet = Sheet::new(system, files::load(system, &path).await?.into(), room).await?;
                let opened = self.open(system, &path, file_type::SPRITE, Content::Sprites(sheet.clone())).await;
                if let Err(error) = opened {
                    return sheet.free(system).await.and(Err(error));
                }
            }
        }
        Ok(())
    }

    /// Gives the new window's handle. A file that is opened again, and may have changed, takes its old window's place.
    pub(super) async fn open(&mut self, system: &System, name: &str, file_type: u32, content: Content) -> Result<u32> {
        let is_same = |old: &&Document| old.program.is_none() && old.name == name;
        if let Some(old) = self.documents.iter().find(is_same) {
            self.close(system, old.window.handle).await?;
        } else if self.documents.len() >= MOST_DOCUMENTS {
            return Err(Error::new(0, "The viewer has too many windows open"));
        }
        let document = Document::open(system, name, file_type, content, self.opened).await?;
        let window = document.window.handle;
        document.take_focus(system).await?;
        self.documents.push(document);
        self.opened = self.opened.wrapping_add(1);
        Ok(window)
    }

    async fn close(&mut self, system: &System, window: u32) -> Result {
        let Some(document) = self.document(window) else { return Ok(()) };
        if document.child().is_some() && !system.confirm("This window's task is still running. End it?").await? {
            return Ok(());
        }
        document.tell_child(system, protocol::MORITE, Block::new()).await?;
        document.delete(system).await?;
        self.documents.retain(|document| document.window.handle != window);
        Ok(())
    }

    async fn click(&mut self, system: &System, click: Click) -> Result {
        let Some(document) = self.document(click.window) else { return Ok(()) };
        if click.buttons != Buttons::MENU {
            return document.take_focus(system).await;
        }
        self.ready_save_box(system, click.window).await?;
        let menu = self.menu_now();
        self.menu.show(system, menu, click).await
    }

    async fn ready_save_box(&mut self, system: &System, window: u32) -> Result {
        let Some(document) = self.document(window) else { return Ok(()) };
        let leaf = document.name.rsplit(['.', ':']).next().filter(|_| document.program.is_none());
        let (name, file_type, size) = (leaf.unwrap_or("Output").to_owned(), document.file_type, document.size());
        self.subject = window;
        self.save_box.prepare(system, &name, file_type, size).await
    }

    async fn pop_up_save_box(&mut self, system: &System, window: u32) -> Result {
        self.ready_save_box(system, window).await?;
        self.save_box.window.pop_up(system, Click::now(system).await?.at).await
    }

    async fn press(&mut self, system: &System, window: u32, code: u32) -> Result {
        let is_used = match (self.document(window), keys::as_input(code)) {
            (None, _) => code == key::RETURN,
            (Some(document), Some(bytes)) if document.child().is_some() => {
                return document.type_in(system, &bytes).await;
            }
            (Some(_), _) if code == keys::F3 => return self.pop_up_save_box(system, window).await,
            (Some(_), _) if code == keys::CTRL_F2 => return self.close(system, window).await,
            (Some(document), _) => document.scroll_by_key(system, code).await?,
        };
        if !is_used {
            system.swi(swi::Wimp_ProcessKey, (code,)).await?;
        }
        Ok(())
    }

    fn menu_now(&mut self) -> Menu<Choice> {
        let mut items = vec![Item::new("Save", Choice::Save).dialogue(self.save_box.window.handle)];
        if let Some(program) = self.document(self.subject).and_then(|document| document.program) {
            let (is_running, is_suspended) =
                (matches!(program, Program::Running(_)), matches!(program, Program::Suspended(_)));
            items.push(Item::new("Suspend", Choice::Suspend).shaded(!is_running));
            items.push(Item::new("Resume", Choice::Resume).shaded(!is_suspended));
            items.push(Item::new("Kill", Choice::Kill).shaded(!is_running && !is_suspended));
        }
        items.push(Item::new("Close", Choice::Close));
        Menu::new(Self::NAME, items)
    }

    async fn choose(&mut self, system: &System, path: &[usize]) -> Result {
        let Some((choice, _)) = self.menu.chosen(system, path).await? else { return Ok(()) };
        let window = self.subject;
        let Some(document) = self.document(window) else { return Ok(()) };
        match (choice, document.child()) {
            (Choice::Save, _) => return self.pop_up_save_box(system, window).await,
            (Choice::Close, _) => return self.close(system, window).await,
            (Choice::Kill, _) => document.tell_child(system, protocol::MORITE, Block::new()).await?,
            (Choice::Suspend, Some(task)) => {
                document.tell_child(system, protocol::SUSPEND, Block::new()).await?;
                document.set_program(system, Program::Suspended(task)).await?;
            }
            (Choice::Resume, Some(task)) => {
                document.tell_child(system, protocol::RESUME, Block::new()).await?;
                document.set_program(system, Program::Running(task)).await?;
            }
            (_, None) => {}
        }
        if Click::now(system).await?.buttons.is_adjust() {
            let menu = self.menu_now();
            self.menu.show_again(system, menu).await?;
        }
        Ok(())
    }
}
