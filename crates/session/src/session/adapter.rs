//! Serving an editor, by the Debug Adapter Protocol.

use std::path::{Path, PathBuf};
use std::time::Duration;

use syracuse_debug::Debugger;
use syracuse_debug::adapter::{Editor, EditorStatus, Listener, News, Opening, Plan, Request, Target};
use syracuse_timeline::Timeline;

use super::{Flow, Session};
use crate::report::{Error, Message, Result, cause};
use crate::settings::Title;

/// Where RISC OS enters an application.
const APPLICATION: u32 = 0x8000;

#[derive(Default)]
pub(super) struct AdapterLink {
    listener: Option<Listener>,
    editor: Option<Editor>,
    has_ended: bool,
    machines: Machines,
}

/// Counts the machines that the session has had, whether by a reload or by opening another title.
#[derive(Default)]
struct Machines {
    count: u64,
    latest: (u64, Title),
}

/// The session, as the adapter sees it.
struct Served<'a> {
    session: &'a mut Session,
    machines: &'a mut Machines,
}

impl Session {
    /// Lets an editor attach on the loopback address, and returns the port, which 0 leaves to the host.
    pub fn listen_for_editor(&mut self, port: u16) -> Result<u16> {
        let listener = Listener::listen(port).map_err(|error| {
            Error::Other(format!("port {port} cannot be used for an editor: {}; choose another", cause(&error)))
        })?;
        Ok(self.adapter.listener.insert(listener).port())
    }

    /// Returns false, and goes on, while an editor is attached.
    pub fn stop_serving_editor(&mut self) -> bool {
        let is_free = self.editor_status() != Some(EditorStatus::Attached);
        if is_free {
            self.adapter = AdapterLink::default();
        }
        is_free
    }

    /// Adds the symbols that a launch names.
    pub fn load_symbols_for_editor(&mut self, path: &Path) -> Result<()> {
        let files = self.user_files();
        Ok(self.debugger.load_symbols(&files, path)?)
    }

    /// Gives the machine to the editor that launched it, and answers its request.
    pub fn begin_with_editor(&mut self, mut editor: Editor, launch: &Request, plan: Plan) {
        let mut link = std::mem::take(&mut self.adapter);
        editor.begin(launch, plan, &Served::new(self, &mut link.machines));
        self.adapter = AdapterLink { editor: Some(editor), ..link };
    }

    /// `None` if there is no editor and none can attach.
    pub fn editor_status(&self) -> Option<EditorStatus> {
        match &self.adapter {
            AdapterLink { has_ended: true, .. } => Some(EditorStatus::Ended),
            AdapterLink { editor: Some(editor), .. } if editor.has_begun() => Some(EditorStatus::Attached),
            AdapterLink { listener, .. } => listener.as_ref().map(|_| EditorStatus::Waiting),
        }
    }

    /// Returns when an editor has sent something for the next [`tick`](Self::tick), or after `patience`.
    pub fn wait_for_editor(&mut self, patience: Duration) {
        match &mut self.adapter.editor {
            Some(editor) => editor.wait(patience),
            None => std::thread::sleep(patience),
        }
    }

    /// Returns whether the command that has failed was one of those that an editor began with.
    pub(super) fn tell_editor(&mut self, error: &syracuse_debug::Error) -> bool {
        self.adapter.editor.as_mut().is_some_and(|editor| editor.note_failure(error.to_string()))
    }

    pub(super) fn serve_adapter(&mut self) {
        if self.adapter.editor.is_none() && self.adapter.listener.is_none() {
            return;
        }
        // A request may replace all of the session.
        let mut link = std::mem::take(&mut self.adapter);
        link.serve(self);
        self.adapter = link;
    }
}

impl AdapterLink {
    fn serve(&mut self, session: &mut Session) {
        // While one editor is attached others are turned away, but one that has only connected makes way.
        let newcomer = self.listener.as_ref().and_then(Editor::accept);
        if newcomer.is_some() && !self.editor.as_ref().is_some_and(Editor::has_begun) {
            self.editor = newcomer;
        }
        let mut target = Served::new(session, &mut self.machines);
        let Some(editor) = self.editor.as_mut().filter(|_| !self.has_ended) else { return target.drop_output() };
        if !editor.has_begun() {
            match editor.opening() {
                Some(Opening::Attach(request)) => match Plan::for_attach(&request.arguments) {
                    Ok(plan) => target.attach(editor, &request, plan),
                    Err(error) => editor.refuse(&request, &error.to_string()),
                },
                Some(Opening::Launch(request)) => editor.refuse(&request, "this Syracuse is running already: attach"),
                Some(Opening::Left) => self.editor = None,
                None => target.drop_output(),
            }
            return;
        }
        let status = editor.serve(&mut target);
        self.has_ended = status == EditorStatus::Ended;
        if status != EditorStatus::Attached {
            self.editor = None;
        }
    }
}

impl<'a> Served<'a> {
    fn new(session: &'a mut Session, machines: &'a mut Machines) -> Self {
        let mut served = Self { session, machines };
        served.count_machines();
        served
    }

    fn count_machines(&mut self) {
        let (reloads, title) = &self.machines.latest;
        if *reloads != self.session.reloads() || title != self.session.title() {
            self.machines.latest = (self.session.reloads(), self.session.title().clone());
            self.machines.count += 1;
        }
    }

    fn attach(&mut self, editor: &mut Editor, request: &Request, mut plan: Plan) {
        plan.is_watching = self.session.options.watch;
        editor.begin(request, plan, self);
    }

    /// With nobody to hear it, it would only pile up.
    fn drop_output(&mut self) {
        if !self.session.options.console {
            self.session.take_program_output();
        }
    }
}

impl Target for Served<'_> {
    fn debugger(&self) -> &Debugger {
        self.session.debugger()
    }

    fn timeline(&self) -> &Timeline {
        self.session.timeline()
    }

    fn debugger_and_timeline(&mut self) -> (&mut Debugger, &mut Timeline) {
        self.session.debugger_and_timeline()
    }

    fn command(&mut self, line: &str) -> Result<bool, String> {
        let flow = self.session.command(line).map_err(|error| error.to_string());
        self.count_machines();
        Ok(flow? == Flow::Quit)
    }

    fn carry_on(&mut self) {
        self.session.carry_on();
    }

    fn restart(&mut self) -> Result<(), String> {
        let reloaded = self.session.reload().map_err(|error| error.to_string());
        self.count_machines();
        reloaded
    }

    fn generation(&self) -> u64 {
        self.machines.count
    }

    fn entry_address(&self) -> u32 {
        // An Obey file, say, is likely to start an application.
        self.session.entry_address().unwrap_or(APPLICATION)
    }

    /// The editor shows a crash itself. Other messages are left for whoever runs the session, unless that is the editor.
    fn take_news(&mut self, is_launched: bool) -> Vec<News> {
        let output = self.session.take_program_output();
        let has_window = self.session.options.profile.is_some();
        let is_ours = |message: &Message| {
            matches!(message, Message::Crash(_) | Message::Unsupported(_)) || is_launched && !has_window
        };
        let (ours, others): (Vec<_>, _) = self.session.take_messages().into_iter().partition(is_ours);
        self.session.discs.messages = others;
        let told = ours.into_iter().filter_map(|message| match message {
            Message::Crash(text) => Some(News::Crash(text)),
            Message::Unsupported(text) => Some(News::Crash(format!("{text}; launch it with an Acorn ROM as 'rom'"))),
            Message::OnIconBar { .. } => None,
            Message::Info(text) | Message::Warning(text) | Message::Unsaved(text) => Some(News::Remark(text)),
        });
        (!output.is_empty()).then_some(News::Output(output)).into_iter().chain(told).collect()
    }

    fn save(&mut self) -> Result<(), String> {
        self.session.flush().map_err(|error| error.to_string())
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        dunce::canonicalize(path).ok()
    }
}
