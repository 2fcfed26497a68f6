//! How a task, or the whole desktop, is asked to end: Message_PreQuit, and Message_Quit if nobody objects.

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;
use syracuse_riscos::reason::fs_control;
use syracuse_riscos::{service, swi};

use crate::apps::runtime::kit::{Icon, Message, Rect, Window, WindowSpec, icon_flag, message};
use crate::apps::runtime::{Block, System};

// TaskManager_Shutdown's flags.
pub const TO_SWITCH_OFF: u32 = 0;
pub const TO_PROMPT: u32 = 1;
const WITHOUT_ASKING: u32 = 1 << 1;
const FORCED: u32 = 1 << 3;

const MESSAGE_SHUTDOWN: u32 = 14;
// Message_PreQuit's flags.
const WHOLE_DESKTOP: u32 = 0;
const ONE_TASK: u32 = 1;

/// The message that has been sent, and comes back unless a task objects.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Leaving {
    reference: u32,
    aim: Aim,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Aim {
    Task(u32),
    /// With TaskManager_Shutdown's flags.
    Desktop(u32),
}

pub enum Progress {
    Waiting(Option<Leaving>),
    /// Every other task has ended, and the task manager is to end too.
    Exit,
    /// Every other task has ended, and the discs are closed.
    SwitchOff,
}

impl Leaving {
    pub async fn task(system: &System, task: u32) -> Result<Self> {
        let reference = Message::new(message::PRE_QUIT, [ONE_TASK]).send_recorded(system, task).await?;
        Ok(Self { reference, aim: Aim::Task(task) })
    }

    /// Gives nothing if a module forbids it.
    pub async fn desktop(system: &System, flags: u32) -> Result<Option<Self>> {
        if flags & FORCED != 0 {
            Message::new(MESSAGE_SHUTDOWN, [0, flags]).send(system, message::EVERYONE).await?;
        } else if system.swi(swi::OS_ServiceCall, (0, service::SHUT_DOWN)).await?.r[1] == service::CLAIMED {
            return Ok(None);
        }
        let first = match flags & WITHOUT_ASKING {
            0 => Message::new(message::PRE_QUIT, [WHOLE_DESKTOP]),
            _ => Message::new(message::QUIT, Block::new()),
        };
        Ok(Some(Self { reference: first.send_recorded(system, message::EVERYONE).await?, aim: Aim::Desktop(flags) }))
    }

    /// Takes the next step, if this message that nobody answered is the one that was sent.
    pub async fn go_on(self, system: &System, bounced: &Message) -> Result<Progress> {
        let quit = Message::new(message::QUIT, Block::new());
        Ok(match self.aim {
            _ if bounced.my_ref != self.reference => Progress::Waiting(Some(self)),
            Aim::Task(task) => {
                // It may have taken the hint, and gone.
                quit.send(system, task).await.ok();
                Progress::Waiting(None)
            }
            Aim::Desktop(_) if bounced.action == message::PRE_QUIT => Progress::Waiting(Some(Self {
                reference: quit.send_recorded(system, message::EVERYONE).await?,
                ..self
            })),
            Aim::Desktop(flags) if flags & TO_PROMPT != 0 => Progress::Exit,
            Aim::Desktop(_) => {
                system.swi(swi::OS_FSControl, (fs_control::SHUT_DOWN,)).await?;
                system.swi(swi::OS_ServiceCall, (0, service::SHUT_DOWN_COMPLETE)).await?;
                Progress::SwitchOff
            }
        })
    }
}

/// Opens the last window, whose first icon is its Restart button.
pub async fn open_farewell(system: &System) -> Result<Window> {
    let icons = vec![
        Icon::default_button(Rect::sized(196, -92, 200, 68), "Restart"),
        Icon::label(Rect::sized(16, -24, 560, 44), "It is now safe to switch off.").with(icon_flag::CENTRED_ACROSS),
    ];
    let window = WindowSpec::dialogue("Shutdown", 592, 184, icons).create(system).await?;
    window.open_centred(system).await?;
    Ok(window)
}
