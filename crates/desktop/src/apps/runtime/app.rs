//! A task's life: its start, a turn for each event, and its end.

use serde::Serialize;
use serde::de::DeserializeOwned;
use syracuse_kernel::Result;
use syracuse_riscos::swi;

use super::kit::{Event, message, reason};
use super::system::{Apps, Block, Buffer, System};

const WIMP_VERSION: u32 = 310;
/// "TASK".
const TASK: u32 = 0x4B53_4154;
/// To Wimp_SlotSize.
const UNCHANGED: i32 = -1;
const POLL_BLOCK_SIZE: usize = 256;
/// In the poll mask.
const HAS_POLL_WORD: u32 = 1 << 22;

/// A module task with no slot. Its value is copied for each event, so anything large belongs behind an `Arc`.
pub trait App: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// As the list of tasks and its error boxes show it.
    const NAME: &'static str;
    /// The `*` command that calls [`run`](super::run) for it.
    const COMMAND: &'static str;
    /// The messages that it wants besides Message_Quit, which ends it unless it is its own.
    const MESSAGES: &'static [u32];

    /// Follows Wimp_Initialise. An error is reported, and ends the task.
    fn start(&mut self, system: &System, arguments: &str) -> impl Future<Output = Result> + Send;

    /// An error is reported, and the task carries on.
    fn handle(&mut self, system: &System, event: Event) -> impl Future<Output = Result> + Send;

    /// Comes before Wimp_CloseDown, but not if the task is killed. Its windows and blocks go in any case.
    fn finish(&mut self, _system: &System) -> impl Future<Output = Result> + Send {
        async { Ok(()) }
    }

    /// Is asked before each poll.
    fn wants(&self) -> Wants {
        Wants::default()
    }
}

/// What to poll for, besides the user and messages.
#[derive(Clone, Copy, Default)]
pub struct Wants {
    pub nulls: Nulls,
    /// The address of a word in the RMA.
    pub poll_word: Option<u32>,
}

#[derive(Clone, Copy, Default)]
pub enum Nulls {
    #[default]
    Never,
    Always,
    /// From this monotonic time on.
    From(u32),
}

/// The first turn. It says whether there is to be another.
pub(super) async fn begin<A: App>(app: &mut A, system: &System, arguments: &str) -> Result<bool> {
    // The slot may have taken the last of the free memory, which the RMA needs.
    system.swi(swi::Wimp_SlotSize, (0, UNCHANGED)).await?;
    system.claim_workspace().await?;
    let messages = Block::new().words(A::MESSAGES).word(0);
    // An empty list would ask for every message.
    let reply = match A::MESSAGES {
        [] => system.swi(swi::Wimp_Initialise, (WIMP_VERSION, TASK, A::NAME, 0)).await?,
        _ => system.swi(swi::Wimp_Initialise, (WIMP_VERSION, TASK, A::NAME, messages)).await?,
    };
    system.now(move |os| Apps::note_handle(os, reply.r[1])).await?;
    if let Err(error) = app.start(system, arguments).await {
        system.report(&error).await;
        system.quit();
    }
    go_on(app, system).await
}

/// Polls, and deals with the event. It says whether there is to be another turn.
pub(super) async fn take_turn<A: App>(app: &mut A, system: &System) -> Result<bool> {
    let event = poll(system, app.wants()).await?;
    if is_told_to_quit(system, &event).await? {
        system.quit();
    } else if let Err(error) = app.handle(system, event).await {
        system.report(&error).await;
    }
    go_on(app, system).await
}

async fn is_told_to_quit(system: &System, event: &Event) -> Result<bool> {
    match event {
        Event::Message(quit) if quit.action == message::QUIT => Ok(quit.sender != system.task_handle().await?),
        _ => Ok(false),
    }
}

async fn go_on<A: App>(app: &mut A, system: &System) -> Result<bool> {
    if !system.is_quitting() {
        return Ok(true);
    }
    if let Err(error) = app.finish(system).await {
        system.report(&error).await;
    }
    let handle = system.task_handle().await?;
    system.swi(swi::Wimp_CloseDown, (handle, TASK)).await?;
    Ok(false)
}

async fn poll(system: &System, wants: Wants) -> Result<Event> {
    let (number, unwanted, time) = match wants.nulls {
        Nulls::Never => (swi::Wimp_Poll, 1 << reason::NULL, 0),
        Nulls::Always => (swi::Wimp_Poll, 0, 0),
        Nulls::From(time) => (swi::Wimp_PollIdle, 0, time),
    };
    let crossings = 1 << reason::POINTER_LEAVING | 1 << reason::POINTER_ENTERING;
    let mask = unwanted | crossings | wants.poll_word.map_or(0, |_| HAS_POLL_WORD);
    let reply = system.swi(number, (mask, Buffer::of(POLL_BLOCK_SIZE), time, wants.poll_word.unwrap_or(0))).await?;
    Ok(Event::decode(reply.r[0], &reply.buffer))
}
