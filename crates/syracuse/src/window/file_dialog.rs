//! Asking for a file: with the system's dialog, or with one drawn in the window where the system has none.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

/// A system dialog that "is cancelled" sooner than anyone could do so never appeared: rfd reports both alike.
const QUICKEST_CANCEL: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Want {
    File,
    Files,
    Folder,
    /// A file to write, and its suggested name.
    NewFile(&'static str),
}

struct Question<P> {
    purpose: P,
    title: &'static str,
    want: Want,
    asking: Asking,
}

enum Asking {
    System { answer: Receiver<Option<Vec<PathBuf>>>, since: Instant },
    Ours(Box<egui_file_dialog::FileDialog>),
}

/// `P` says what the file is for.
pub(super) struct FileDialog<P> {
    question: Option<Question<P>>,
    system_has_none: bool,
    folder: Option<PathBuf>,
}

impl<P> FileDialog<P> {
    pub(super) fn new() -> Self {
        Self { question: None, system_has_none: false, folder: None }
    }

    pub(super) fn is_open(&self) -> bool {
        self.question.is_some()
    }

    pub(super) fn ask(&mut self, purpose: P, title: &'static str, want: Want, ctx: &egui::Context) {
        if self.question.is_none() {
            let asking = if self.system_has_none { self.ours(title, want) } else { self.system(title, want, ctx) };
            self.question = Some(Question { purpose, title, want, asking });
        }
    }

    fn system(&self, title: &str, want: Want, ctx: &egui::Context) -> Asking {
        // No filter: Archimedes files often have no extension, and are told by their content.
        let mut dialog = rfd::FileDialog::new().set_title(title);
        if let Some(folder) = &self.folder {
            dialog = dialog.set_directory(folder);
        }
        let (sender, answer) = mpsc::channel();
        let ctx = ctx.clone();
        super::spawn("file dialog", move || {
            let _ = sender.send(match want {
                Want::Files => dialog.pick_files(),
                Want::File => dialog.pick_file().map(|path| vec![path]),
                Want::Folder => dialog.pick_folder().map(|path| vec![path]),
                Want::NewFile(name) => dialog.set_file_name(name).save_file().map(|path| vec![path]),
            });
            ctx.request_repaint();
        });
        Asking::System { answer, since: Instant::now() }
    }

    fn ours(&self, title: &str, want: Want) -> Asking {
        let mut dialog = egui_file_dialog::FileDialog::new().title(title).anchor(egui::Align2::CENTER_CENTER, [0.0; 2]);
        let home = directories::UserDirs::new().map(|user| user.home_dir().to_owned());
        if let Some(folder) = self.folder.clone().or(home) {
            dialog = dialog.initial_directory(folder);
        }
        match want {
            Want::File => dialog.pick_file(),
            Want::Files => dialog.pick_multiple(),
            Want::Folder => dialog.pick_directory(),
            Want::NewFile(name) => {
                dialog = dialog.default_file_name(name);
                dialog.save_file();
            }
        }
        Asking::Ours(Box::new(dialog))
    }

    /// Draws our own dialog if that is open, and returns the choice once it is made.
    pub(super) fn update(&mut self, ctx: &egui::Context) -> Option<(P, Vec<PathBuf>)> {
        let mut question = self.question.take()?;
        let answer = match &mut question.asking {
            Asking::System { answer, since } => match answer.try_recv() {
                Err(TryRecvError::Empty) => None,
                Ok(paths) if paths.is_some() || since.elapsed() > QUICKEST_CANCEL => Some(paths),
                _ => {
                    self.system_has_none = true;
                    question.asking = self.ours(question.title, question.want);
                    ctx.request_repaint();
                    None
                }
            },
            Asking::Ours(dialog) => {
                dialog.update(ctx);
                let is_open = matches!(dialog.state(), egui_file_dialog::DialogState::Open);
                (!is_open)
                    .then(|| dialog.take_picked().map(|path| vec![path]).or_else(|| dialog.take_picked_multiple()))
            }
        };
        let Some(paths) = answer else {
            self.question = Some(question);
            return None;
        };
        let paths = paths?;
        self.folder = paths.first()?.parent().map(Path::to_owned);
        Some((question.purpose, paths))
    }
}
