//! Carrying out the window's commands.

use std::ops::ControlFlow;
use std::time::Duration;

use syracuse_machine::Key;
use syracuse_session::{Options, Session, Title};

use super::Worker;
use crate::window::emulator::messages::{EmulatorCommand, EmulatorReport, SessionJob};
use crate::window::input::keys::Switch;
use crate::window::remark::{Offer, Remark};

/// The rewind history takes this much, and room for a few copies of the machine's memory. Checkpoints are spaced by
/// the host's work, so with a budget that was seldom reached, the program's size would follow the host's load.
const HISTORY_BYTES: usize = 24 << 20;
const HISTORY_COPIES_OF_RAM: usize = 4;

impl Worker {
    pub(super) fn obey(&mut self, command: EmulatorCommand, session: &mut Session) -> ControlFlow<()> {
        if matches!(command, EmulatorCommand::Switch(_) | EmulatorCommand::Wheel(_) | EmulatorCommand::Pad(..)) {
            self.schedule.oversleep = Duration::ZERO;
        }
        // These may want the state that is being saved.
        if matches!(command, EmulatorCommand::Open(_) | EmulatorCommand::Job(..) | EmulatorCommand::SaveSlot(_)) {
            self.saver.finish(session, &self.reporter);
        }
        match command {
            EmulatorCommand::Open(options) => self.open(*options, session),
            EmulatorCommand::Job(failure, job) => self.do_job(failure, job, session),
            EmulatorCommand::SaveSlot(number) => self.saver.ask(number),
            EmulatorCommand::RunScript(script) => self.script.start_typed(script),
            EmulatorCommand::StopScript => self.script.stop_typed(session),
            EmulatorCommand::Controls(controls) => self.controls = controls,
            EmulatorCommand::Switch(switch) => self.switch(switch, session),
            EmulatorCommand::ReleaseAll => self.inputs.release_all(),
            EmulatorCommand::Follow(target) => self.inputs.follow(target),
            EmulatorCommand::Wheel(_) if session.timeline().is_pasting() => {}
            EmulatorCommand::Wheel(notches) => self.inputs.turn_wheel(notches),
            EmulatorCommand::Pad(id, event) => self.inputs.pads.handle(id, event),
            EmulatorCommand::StartMovie { folder, border } => {
                self.camera.start(session, &folder, border, &self.reporter)
            }
            EmulatorCommand::StopMovie => self.camera.stop(&self.reporter),
            EmulatorCommand::Wake => {}
            EmulatorCommand::Quit => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    }

    fn do_job(&self, failure: &'static str, job: SessionJob, session: &mut Session) {
        match job(session) {
            Ok(Some(remark)) => self.reporter.send(EmulatorReport::Remark(remark)),
            Ok(None) => {}
            Err(error) => self.reporter.fail(failure, error.to_string()),
        }
        self.reporter.send_details(session);
    }

    fn switch(&mut self, switch: Switch, session: &mut Session) {
        match switch {
            Switch::Key(Key::ESCAPE, true) => session.timeline_mut().stop_typing(),
            // They would land in the middle of the pasted text.
            Switch::Key(_, true) | Switch::Lock(..) if session.timeline().is_pasting() => return,
            Switch::Lock(key, on) if on == session.timeline().is_locked(key) => return,
            Switch::Key(..) | Switch::Lock(..) | Switch::Pause | Switch::Joystick(..) => {}
        }
        self.inputs.switch(switch);
    }

    fn open(&mut self, options: Options, session: &mut Session) {
        self.sound.speaker.interrupt();
        // Nobody expects a machine with no file, such as the plain desktop, to be in the library, so they are told.
        let left = (session.title().path.is_none() && session.will_be_kept()).then(|| session.title().clone());
        if let Err(error) = session.reopen(options.clone()) {
            return self.reporter.send(EmulatorReport::NotOpened(Box::new(options), error));
        }
        self.camera.stop(&self.reporter);
        self.adopt(session);
        session.debugger_mut().resume();
        self.reporter.send_details(session);
        self.reporter.send(EmulatorReport::Opened);
        self.offer_way_back(session, left);
    }

    /// Offers the bare machine that has just been `left`, or a state that was to be resumed and has not been.
    pub(super) fn offer_way_back(&self, session: &Session, left: Option<Title>) {
        let remark = match (left, session.unresumed_slot()) {
            (_, Some(slot)) if session.options().resume => {
                let text = "The machine that you left is kept, with its discs as they were then";
                Remark::news(text).offering(Offer::ResumeAnyway(slot))
            }
            (Some(left), _) if left.hash != session.title().hash => {
                let text = format!("The {} is kept in the library, as you left it", left.name.to_lowercase());
                Remark::news(text).offering(Offer::Resume(left))
            }
            (Some(_), Some(slot)) => {
                Remark::news("The machine that you left is kept in the States menu").offering(Offer::GoBack(slot))
            }
            _ => return,
        };
        self.reporter.send(EmulatorReport::Remark(remark));
    }

    /// Sets a new machine up to be played.
    pub(super) fn adopt(&mut self, session: &mut Session) {
        self.reloads = session.reloads();
        let timeline = session.timeline_mut();
        timeline.set_listening(true);
        timeline.set_drawing(true);
        timeline.set_history_budget(HISTORY_BYTES + HISTORY_COPIES_OF_RAM * timeline.machine().ram().len());
        self.publisher.forget_machine();
        self.inputs.forget_machine();
        self.sound.forget_machine();
        self.own_cpu_multiple = session.options().chosen_machine(session.title()).turbo_cpu.unwrap_or(1);
    }
}
