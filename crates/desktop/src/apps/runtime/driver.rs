//! Carries out an app's requests, as a continuation that can be saved between any two.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Continuation, Error, Module, Os, Result, handler, memory, program};
use syracuse_riscos::{service, swi};

use super::app::{self, App};
use super::system::{Answer, Apps, Request, System};

/// Lets [`run`] be used for an app.
pub fn register<A: App>(calls: &mut Calls) {
    calls.continuation::<Driver<A>>();
}

/// Has an app started with the desktop, unless it is running already.
pub fn start_with_desktop<A: App>(calls: &mut Calls) {
    start_at::<A>(calls, service::START_WIMP, service::STARTED_WIMP);
}

/// The same, for a filing system's filer.
pub fn start_with_filer<A: App>(calls: &mut Calls) {
    start_at::<A>(calls, service::START_FILER, service::STARTED_FILER);
}

fn start_at<A: App>(calls: &mut Calls, starting: u32, started: u32) {
    calls.service_call(starting, |os| {
        if Apps::of_mut(os).offer(A::NAME) {
            let command = os.scratch_string(A::COMMAND);
            os.frame.returned.r[..2].copy_from_slice(&[command, service::CLAIMED]);
        }
    });
    calls.service_call(started, |os| Apps::of_mut(os).withdraw_offer(A::NAME));
}

/// The service of an app's command, which returns when the app has ended. A task that has a program in it already
/// starts another.
pub fn run<A: App>(os: &mut Os, arguments: &str) -> Result {
    if is_task_taken(os) {
        let command = os.scratch_string(format!("{} {arguments}", A::COMMAND).trim_end());
        os.call_swi(swi::Wimp_StartTask, &[command]);
        return Ok(());
    }
    Apps::add(os, A::NAME);
    let driver = Driver {
        app: A::default(),
        arguments: Some(arguments.into()),
        workspace: 0,
        slot: memory::area_size(os, memory::Area::Application),
        journal: Vec::new(),
        live: Cache(None),
    };
    driver.drive(os)
}

/// As [`run`], for an app that only the desktop may start.
pub fn run_if_offered<A: App>(os: &mut Os, arguments: &str) -> Result {
    if !Apps::of(os).is_offered(A::NAME) {
        return Err(Error::new(0, format!("Use *Desktop to start {}", A::NAME)));
    }
    run::<A>(os, arguments)
}

fn is_task_taken(os: &Os) -> bool {
    let is_changed = |number| program::read_handler(os, number)[0] != program::default_handler(os, number)[0];
    is_changed(handler::EXIT) || memory::is_slot_in_use(os) || Apps::of(os).is_in(os.task_id())
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
struct Driver<A: App> {
    /// As it was at the start of the present turn.
    app: A,
    /// Only the first turn has them.
    arguments: Option<String>,
    workspace: u32,
    /// The size of application space to give back, for an Obey file that goes on afterwards.
    slot: u32,
    /// The answers in this turn so far.
    journal: Vec<Result<Answer>>,
    #[serde(skip)]
    live: Cache<A>,
}

/// A turn in progress. It gives the app's next value, or nothing if it has ended.
struct Turn<A> {
    future: Pin<Box<dyn Future<Output = Result<Option<A>>> + Send>>,
    system: System,
}

/// What the journal can make again, and so what a copy leaves out.
#[derive(Default)]
struct Cache<A>(Option<Turn<A>>);

impl<A> Clone for Cache<A> {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl<A: App> Continuation for Driver<A> {
    const NAME: &str = A::COMMAND;

    fn resume(mut self, os: &mut Os) -> Result {
        let answer = os.pass_on_error().map(|()| Answer::Returned { r: os.returned().r, flags: os.returned().flags });
        self.record(answer);
        self.drive(os)
    }
}

impl<A: App> Driver<A> {
    fn record(&mut self, answer: Result<Answer>) {
        if let Some(turn) = &self.live.0 {
            turn.system.give(answer.clone());
        }
        self.journal.push(answer);
    }

    /// Starts the present turn, with all of the journal waiting for it.
    fn replay(&self) -> Turn<A> {
        let system = System::new(A::NAME, self.workspace);
        self.journal.iter().for_each(|answer| system.give(answer.clone()));
        let (mut app, arguments, own) = (self.app.clone(), self.arguments.clone(), system.clone());
        let future = Box::pin(async move {
            let goes_on = match arguments {
                Some(arguments) => app::begin(&mut app, &own, &arguments).await?,
                None => app::take_turn(&mut app, &own).await?,
            };
            Ok(goes_on.then_some(app))
        });
        Turn { future, system }
    }

    /// Runs the app as far as its next call. Every turn has one, so this never takes long.
    fn drive(mut self, os: &mut Os) -> Result {
        loop {
            let mut turn = self.live.0.take().unwrap_or_else(|| self.replay());
            match turn.future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(Ok(Some(app))) => {
                    self.app = app;
                    self.arguments = None;
                    self.workspace = turn.system.workspace();
                    self.journal.clear();
                    continue;
                }
                Poll::Ready(outcome) => return self.end(os, outcome.map(drop)),
                Poll::Pending => {}
            }
            let request = turn.system.take_request().expect("an app awaits nothing but its system");
            self.live.0 = Some(turn);
            match request {
                Request::Now(work) => self.record(work(os)),
                Request::Call(schedule) => match schedule(os) {
                    Ok(()) => break,
                    Err(error) => self.record(Err(error)),
                },
            }
        }
        os.finally(self);
        Ok(())
    }

    fn end(self, os: &mut Os, outcome: Result) -> Result {
        Apps::remove(os, os.task_id());
        memory::choose_slot(os, Some(self.slot));
        outcome
    }
}
