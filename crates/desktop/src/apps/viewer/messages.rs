//! The messages that the viewer answers: those of task windows, and files that are dropped on it.

use syracuse_kernel::Result;
use syracuse_riscos::{charset, swi};

use super::Request;
use super::document::{Content, Program, room_on_screen};
use super::page::Page;
use super::task::Viewer;
use crate::apps::runtime::kit::{Message, Transfer, file_type, message};
use crate::apps::runtime::{Block, System};
use crate::task_window::protocol;

const TASK_WINDOW: &str = "Task window";

impl Viewer {
    pub(super) async fn receive(&mut self, system: &System, received: Message) -> Result {
        let has_children = self.documents.iter().any(|document| document.child().is_some());
        let senders = self.documents.iter_mut().find(|document| document.child() == Some(received.sender));
        match (received.action, senders) {
            (message::DATA_LOAD, _) => self.take_dropped_file(system, &received).await?,
            (protocol::NEW_TASK, _) => self.serve(system, &received).await?,
            (protocol::EGO, _) => self.welcome(system, &received).await?,
            (protocol::OUTPUT, Some(document)) => {
                let (count, bytes) = (received.data.word_at(0) as usize, received.data.bytes_from(4));
                document.print(bytes.get(..count).unwrap_or(bytes));
            }
            (protocol::MORIO | message::TASK_CLOSE_DOWN, Some(document)) => {
                document.set_program(system, Program::Ended).await?;
            }
            (message::PRE_QUIT, _)
                if has_children && !system.confirm("A task window is still running. End it?").await? =>
            {
                received.acknowledge(system).await?;
            }
            _ => {}
        }
        Ok(())
    }

    /// A file that is dropped on a running program has its name typed. On any other window, it is shown.
    async fn take_dropped_file(&mut self, system: &System, load: &Message) -> Result {
        let file = Transfer::of(load);
        match self.document(file.window) {
            Some(document) if document.child().is_some() => {
                document.type_in(system, &charset::bytes(&file.name)).await?;
                document.take_focus(system).await?;
            }
            Some(_) if file.file_type == file_type::SPRITE => self.grant(system, Request::Sprites(file.name)).await?,
            Some(_) => self.grant(system, Request::Text(file.name)).await?,
            None => return Ok(()),
        }
        Transfer::acknowledge_load(system, load).await
    }

    /// Offers a window to the task that asks for one, if nobody else did the first time. The window's handle is
    /// the number that comes back in TaskWindow_Ego.
    async fn serve(&mut self, system: &System, request: &Message) -> Result {
        // Messages come before poll words.
        self.take_requests(system).await?;
        if !self.is_serving {
            return Ok(());
        }
        let page = Page::of_task(room_on_screen(system).await?);
        let window = self.open(system, TASK_WINDOW, file_type::TEXT, Content::Text(page)).await?;
        if let Some(document) = self.document(window) {
            document.program = Some(Program::Expected);
        }
        request.acknowledge(system).await?;
        let command = format!("{} {:08X} {window:08X} ", request.data.text_at(0), system.task_handle().await?);
        system.swi(swi::Wimp_StartTask, (&command,)).await.map(drop)
    }

    async fn welcome(&mut self, system: &System, ego: &Message) -> Result {
        let name = system.swi(swi::TaskManager_TaskNameFromHandle, (ego.sender,)).await;
        let expecting = self.document(ego.data.word_at(0)).filter(|it| it.program == Some(Program::Expected));
        let Some(document) = expecting else {
            // Its window has been closed already.
            return Message::new(protocol::MORITE, Block::new()).send(system, ego.sender).await.map(drop);
        };
        if let Ok(reply) = name {
            let name = system.read_string(reply.r[0]).await?;
            if name != protocol::USUAL_NAME {
                document.name = name;
            }
        }
        document.set_program(system, Program::Running(ego.sender)).await
    }
}
