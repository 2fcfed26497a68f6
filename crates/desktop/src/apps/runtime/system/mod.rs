//! An app's way to the rest of the system: requests, and their answers.

mod arguments;
mod block;
mod calls;
mod records;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;

use ciborium::Value;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use syracuse_kernel::{Error, Os, Registers, Result};
use syracuse_riscos::error;

pub use self::arguments::Buffer;
pub use self::block::Block;
pub use self::calls::Reply;
pub use self::records::Apps;

type Work<T> = Box<dyn FnOnce(&mut Os) -> Result<T> + Send>;

pub enum Request {
    /// Is answered at once, and schedules nothing.
    Now(Work<Answer>),
    /// Schedules steps, and is answered with what they return.
    Call(Work<()>),
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Answer {
    Returned { r: Registers, flags: u32 },
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
    Value(Value),
}

/// What an app and its driver pass each other.
#[derive(Default)]
struct Mailbox {
    request: Option<Request>,
    answers: VecDeque<Result<Answer>>,
    /// The block in the RMA where a call's strings and blocks are put.
    workspace: u32,
    is_quitting: bool,
}

#[derive(Clone)]
pub struct System {
    name: &'static str,
    mailbox: Arc<Mutex<Mailbox>>,
}

/// For a journal that does not fit the requests.
fn damaged_state() -> Error {
    Error::new(error::BAD_NESTING, "This task's saved state is damaged")
}

impl System {
    pub(super) fn new(name: &'static str, workspace: u32) -> Self {
        Self { name, mailbox: Arc::new(Mutex::new(Mailbox { workspace, ..Mailbox::default() })) }
    }

    fn mailbox(&self) -> MutexGuard<'_, Mailbox> {
        self.mailbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn give(&self, answer: Result<Answer>) {
        self.mailbox().answers.push_back(answer);
    }

    pub(super) fn take_request(&self) -> Option<Request> {
        self.mailbox().request.take()
    }

    pub(super) fn workspace(&self) -> u32 {
        self.mailbox().workspace
    }

    pub(super) fn is_quitting(&self) -> bool {
        self.mailbox().is_quitting
    }

    /// Ends the task once the present event has been dealt with.
    pub fn quit(&self) {
        self.mailbox().is_quitting = true;
    }

    /// While a journal is replayed the answer is there already, and the request is never made.
    async fn ask(&self, request: Request) -> Result<Answer> {
        let mut request = Some(request);
        std::future::poll_fn(|_| {
            let mut mailbox = self.mailbox();
            let Some(answer) = mailbox.answers.pop_front() else {
                mailbox.request = request.take();
                return Poll::Pending;
            };
            Poll::Ready(answer)
        })
        .await
    }

    /// Runs a service that schedules nothing: this is how a task reaches its own module's state.
    pub async fn now<T>(&self, work: impl FnOnce(&mut Os) -> Result<T> + Send + 'static) -> Result<T>
    where
        T: Serialize + DeserializeOwned,
    {
        let work = |os: &mut Os| Value::serialized(&work(os)?).map(Answer::Value).map_err(|_| damaged_state());
        match self.ask(Request::Now(Box::new(work))).await? {
            Answer::Value(value) => value.deserialized().map_err(|_| damaged_state()),
            _ => Err(damaged_state()),
        }
    }

    /// Runs a service and its steps, and gives what came back from the last. One that fails must have scheduled none.
    pub async fn call(&self, schedule: impl FnOnce(&mut Os) -> Result + Send + 'static) -> Result<Reply> {
        match self.ask(Request::Call(Box::new(schedule))).await? {
            Answer::Returned { r, flags } => Ok(Reply { r, flags, buffer: Block::new() }),
            _ => Err(damaged_state()),
        }
    }

    pub async fn read(&self, address: u32, length: u32) -> Result<Block> {
        self.ask_for_bytes(move |os| os.read_bytes(address, length)).await
    }

    pub async fn write(&self, address: u32, bytes: impl Into<Block>) -> Result {
        let block = bytes.into();
        self.ask_for_bytes(move |os| os.write_bytes(address, block.as_bytes()).map(|()| Vec::new())).await.map(drop)
    }

    async fn ask_for_bytes(&self, work: impl FnOnce(&mut Os) -> Result<Vec<u8>> + Send + 'static) -> Result<Block> {
        match self.ask(Request::Now(Box::new(|os| work(os).map(Answer::Bytes)))).await? {
            Answer::Bytes(bytes) => Ok(bytes.into()),
            _ => Err(damaged_state()),
        }
    }
}
