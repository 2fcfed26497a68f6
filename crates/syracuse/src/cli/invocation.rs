//! A machine to start, and what to do with it.

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;

use syracuse_debug::adapter::{Editor, Plan, Request};
use syracuse_session::{Error, Options, ScriptLine, Session};

use crate::terminal::say;

pub(crate) struct Invocation {
    pub options: Options,
    pub commands: Vec<ScriptLine>,
    /// Neither `--script` nor `-e` was given; an empty script is not the same.
    pub is_unscripted: bool,
    /// The window is to keep the processor as fast as the host can sustain.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub unlimited_cpu: bool,
    pub gdb: Option<u16>,
    /// The port on which an editor may attach.
    pub dap: Option<u16>,
    /// The editor that has launched the machine.
    pub editor: Option<Handover>,
    pub record_input: Option<PathBuf>,
}

/// An editor on its way to its machine. If that cannot be started, whoever kept a clone takes the editor back.
#[derive(Clone)]
pub(crate) struct Handover {
    waiting: Rc<Cell<Option<(Editor, Plan)>>>,
    launch: Request,
    symbols: Vec<PathBuf>,
}

impl Invocation {
    /// Starts the servers and the input recording that were asked for, and gives the machine to its editor.
    pub(crate) fn attach(&self, session: &mut Session) -> Result<(), Error> {
        if let Some(port) = self.gdb {
            let port = session.listen_for_gdb(port)?;
            say(format_args!("GDB can connect with: target remote 127.0.0.1:{port}"));
        }
        if let Some(port) = self.dap {
            let port = session.listen_for_editor(port)?;
            say(format_args!("an editor can attach to 127.0.0.1:{port}"));
        }
        self.record_input.as_ref().map_or(Ok(()), |path| session.record_input(path))?;
        self.editor.as_ref().map_or(Ok(()), |handover| handover.complete(session))
    }

    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub(crate) fn is_for_editor(&self) -> bool {
        self.editor.is_some()
    }
}

impl Handover {
    pub(crate) fn new(editor: Editor, launch: Request, plan: Plan, symbols: Vec<PathBuf>) -> Self {
        Self { waiting: Rc::new(Cell::new(Some((editor, plan)))), launch, symbols }
    }

    /// `None` if it has its machine.
    pub(crate) fn take_back(&self) -> Option<Editor> {
        self.waiting.take().map(|(editor, _)| editor)
    }

    fn complete(&self, session: &mut Session) -> Result<(), Error> {
        self.symbols.iter().try_for_each(|path| session.load_symbols_for_editor(path))?;
        if let Some((editor, plan)) = self.waiting.take() {
            session.begin_with_editor(editor, &self.launch, plan);
        }
        Ok(())
    }
}
