//! The task that does one job, a step at each null event, and asks the user when it must.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Error, Result};
use syracuse_riscos::swi;

use super::job::{Job, Outcome, Question};
use super::panel::{Button, Panel};
use crate::apps::filer::files::{describe, path};
use crate::apps::filer::protocol::{self, Operation, Order, option};
use crate::apps::runtime::kit::{Buttons, Event, Message};
use crate::apps::runtime::{App, Nulls, System, Wants};

/// In centiseconds. A job that is over sooner never shows its window.
const BETWEEN_DISPLAYS: u32 = 30;

// Message_FilerControlAction's reasons.
const ACKNOWLEDGE: u32 = 0;
const SHOW: u32 = 1;
const HIDE: u32 = 2;

#[derive(Clone, Default, Serialize, Deserialize)]
enum State {
    #[default]
    Working,
    Paused,
    Asking(Question),
    Failed(String),
    Finished(String),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Action {
    /// The selection, until the order comes.
    directory: String,
    names: Vec<Arc<str>>,
    job: Option<Job>,
    state: State,
    panel: Option<Panel>,
    last_display: u32,
}

impl App for Action {
    const NAME: &str = "Filer Action Window";
    const COMMAND: &str = "Filer_Action";
    const MESSAGES: &[u32] =
        &[protocol::SELECTION_DIRECTORY, protocol::ADD_SELECTION, protocol::ACTION, protocol::CONTROL_ACTION];

    async fn start(&mut self, _: &System, _: &str) -> Result {
        Ok(())
    }

    async fn handle(&mut self, system: &System, event: Event) -> Result {
        let outcome = match event {
            Event::Null => self.work(system).await,
            Event::Open(placement) => placement.open(system).await,
            Event::Click(click) if click.buttons != Buttons::MENU => {
                match self.panel.as_ref().and_then(|panel| panel.button_at(click.icon)) {
                    Some(button) => self.press(system, button).await,
                    None => Ok(()),
                }
            }
            Event::Message(message) => self.receive(system, &message).await,
            _ => Ok(()),
        };
        // A step's errors are shown in the window. After any other, the user would have no way to stop the job.
        outcome.inspect_err(|_| system.quit())
    }

    async fn finish(&mut self, system: &System) -> Result {
        if let Some(job) = &mut self.job {
            job.skip(system).await;
        }
        Ok(())
    }

    fn wants(&self) -> Wants {
        let is_working = self.job.is_some() && matches!(self.state, State::Working);
        Wants { nulls: if is_working { Nulls::Always } else { Nulls::Never }, poll_word: None }
    }
}

impl Action {
    async fn receive(&mut self, system: &System, message: &Message) -> Result {
        match message.action {
            protocol::CONTROL_ACTION => return self.control(system, message).await,
            _ if self.job.is_some() => {}
            protocol::SELECTION_DIRECTORY => {
                self.directory = message.data.text_at(0);
                self.names.clear();
            }
            protocol::ADD_SELECTION => self.names.push(message.data.text_at(0).into()),
            protocol::ACTION => {
                let order = Order::decode(&message.data).ok_or_else(Error::bad_parameters)?;
                let lists = std::mem::take(&mut self.names);
                let names = lists.iter().flat_map(|list| list.split(' ')).filter(|name| !name.is_empty());
                let names = names.map(String::from).collect();
                self.job = Some(Job::new(system, order, &self.directory, names).await?);
                self.last_display = system.time().await?;
            }
            _ => {}
        }
        Ok(())
    }

    async fn control(&mut self, system: &System, message: &Message) -> Result {
        match (message.data.word_at(0), &mut self.job) {
            (ACKNOWLEDGE, _) => message.acknowledge(system).await,
            (SHOW, Some(job)) => {
                job.order.options |= option::VERBOSE;
                self.display(system).await
            }
            (HIDE, Some(job)) => {
                job.order.options &= !option::VERBOSE;
                self.display(system).await
            }
            _ => Ok(()),
        }
    }

    async fn work(&mut self, system: &System) -> Result {
        let Some(job) = &mut self.job else { return Ok(()) };
        self.state = match job.step(system).await {
            Ok(Outcome::Working) if system.time().await?.wrapping_sub(self.last_display) < BETWEEN_DISPLAYS => {
                return Ok(());
            }
            Ok(Outcome::Working) => return self.display(system).await,
            Ok(Outcome::Asking(question)) => State::Asking(question),
            Err(error) => State::Failed(error.message),
            Ok(Outcome::Done) => {
                let Some(report) = last_word(job) else {
                    system.quit();
                    return Ok(());
                };
                State::Finished(report)
            }
        };
        self.display(system).await?;
        match &self.panel {
            Some(panel) => panel.window.bring_to_front(system).await,
            None => Ok(()),
        }
    }

    async fn press(&mut self, system: &System, button: Button) -> Result {
        let Some(job) = &mut self.job else { return Ok(()) };
        match (button, std::mem::take(&mut self.state)) {
            (Button::Pause, _) => self.state = State::Paused,
            (Button::Yes | Button::All | Button::Continue, State::Asking(question)) => {
                job.agree(question, button == Button::All)
            }
            (Button::No | Button::Skip, _) => job.skip(system).await,
            (Button::Show, _) => {
                let command = format!("Filer_OpenDir {}", path::parent(&job.subject()).unwrap_or_default());
                system.swi(swi::OS_CLI, (&command,)).await?;
                system.quit();
            }
            (Button::Run, _) => {
                system.swi(swi::OS_CLI, (&format!("Filer_Run {}", job.subject()),)).await?;
                system.quit();
            }
            (Button::Stop | Button::Close, _) => system.quit(),
            _ => {}
        }
        self.display(system).await
    }

    /// Brings the window up to date. Unless the job is verbose, there is one only while the user is needed.
    async fn display(&mut self, system: &System) -> Result {
        self.last_display = system.time().await?;
        let Some(job) = &self.job else { return Ok(()) };
        if matches!(self.state, State::Working) && !job.order.has(option::VERBOSE) {
            return match self.panel.take() {
                Some(panel) => panel.close(system).await,
                None => Ok(()),
            };
        }
        let (title, verb) = words_for(&job.order.operation);
        let panel = match &mut self.panel {
            Some(panel) => panel,
            none => none.insert(Panel::open(system, title).await?),
        };
        let subject = job.subject();
        let name = path::leaf(&subject);
        use Button::*;
        let (message, buttons): (String, &[Button]) = match &self.state {
            State::Working => (purpose(&job.order.operation), &[Stop, Pause]),
            State::Paused => ("Paused".into(), &[Stop, Continue]),
            State::Asking(Question::Confirm) => (format!("{verb} '{name}'?"), &[Stop, No, All, Yes]),
            State::Asking(Question::Replace) => {
                (format!("'{name}' is there already. Replace it?"), &[Stop, No, All, Yes])
            }
            State::Asking(Question::ReplaceShortened) => (
                format!("'{name}' will be cut short, to a name that is there already. Replace that?"),
                &[Stop, No, All, Yes],
            ),
            State::Asking(Question::Found) => (format!("Found '{name}'"), &[Stop, Show, Run, Continue]),
            State::Failed(message) => (message.clone(), &[Stop, Skip, Retry]),
            State::Finished(report) => (report.clone(), &[Close]),
        };
        panel.show_progress(system, if subject.is_empty() { &self.directory } else { &subject }, job.totals()).await?;
        panel.show_state(system, &message, buttons).await
    }
}

/// The window's title, and the verb for a question.
fn words_for(operation: &Operation) -> (&'static str, &'static str) {
    match operation {
        Operation::Copy(_) | Operation::CopyAs(_) => ("Copying", "Copy"),
        Operation::Move(_) => ("Moving", "Move"),
        Operation::Delete => ("Deleting", "Delete"),
        Operation::SetAccess { .. } => ("Setting access", "Set the access of"),
        Operation::SetType(_) => ("Setting types", "Set the type of"),
        Operation::Count => ("Counting", "Count"),
        Operation::Stamp => ("Stamping", "Stamp"),
        Operation::Find(_) => ("Finding", "Find"),
    }
}

fn purpose(operation: &Operation) -> String {
    match operation {
        Operation::Copy(to) | Operation::Move(to) | Operation::CopyAs(to) => format!("To {to}"),
        Operation::Find(pattern) => format!("Looking for '{pattern}'"),
        _ => String::new(),
    }
}

/// What the user must be told at the end, if anything.
fn last_word(job: &Job) -> Option<String> {
    match (&job.order.operation, job.totals().locked) {
        (Operation::Count, _) => Some("That is the total".into()),
        (Operation::Find(pattern), _) => Some(format!("Nothing more is called '{pattern}'")),
        (_, 0) => None,
        (_, locked) => Some(describe::count(locked.into(), "locked file was kept", "locked files were kept")),
    }
}
