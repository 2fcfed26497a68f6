//! Asking for a file: with the system's dialog, or with one drawn in the window where the system has none.

mod filters;
#[cfg(target_os = "linux")]
mod portal;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, OnceLock};

use egui::{Key, Modifiers};
use egui_file_dialog::KeyBinding;
use winit::window::Window;

pub use self::filters::FileFilter;
use crate::window::host::threads;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Want {
    File(FileFilter),
    Files(FileFilter),
    Folder,
    /// A file to write, and its suggested name.
    NewFile(FileFilter, &'static str),
}

impl Want {
    fn filter(self) -> Option<FileFilter> {
        match self {
            Self::File(filter) | Self::Files(filter) | Self::NewFile(filter, _) => Some(filter),
            Self::Folder => None,
        }
    }
}

enum Asking {
    System(Receiver<Option<Vec<PathBuf>>>),
    Ours(Box<egui_file_dialog::FileDialog>),
}

/// `P` says what the file is for.
pub struct FileDialog<P> {
    /// The window that the system's dialog stands in front of.
    pub parent: Option<Arc<Window>>,
    question: Option<(P, Asking)>,
    /// Found out once, at the start.
    system_has_one: Arc<OnceLock<bool>>,
    folder: Option<PathBuf>,
}

fn system_has_dialog() -> bool {
    #[cfg(target_os = "linux")]
    let has_one = portal::has_file_chooser();
    #[cfg(not(target_os = "linux"))]
    let has_one = true;
    log::info!("files are chosen in {}", if has_one { "the system's dialog" } else { "the window" });
    has_one
}

/// Ctrl+L opens the path for editing, and people then type over it. The dialog would add what they type to its end.
fn select_path_on_request(ctx: &egui::Context) {
    let id = egui::Id::new("the path is to be selected");
    if ctx.input(|input| input.modifiers.command && input.key_pressed(Key::L)) {
        ctx.data_mut(|data| data.insert_temp(id, true));
        ctx.request_repaint();
    } else if ctx.wants_keyboard_input() && ctx.data_mut(|data| data.remove_temp::<bool>(id)).is_some() {
        let (key, modifiers) = (Key::A, Modifiers::COMMAND);
        let select_all = egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        ctx.input_mut(|input| input.events.insert(0, select_all));
    }
}

impl<P> FileDialog<P> {
    pub fn new(may_use_system: bool) -> Self {
        let system_has_one = Arc::new(OnceLock::new());
        let answer = system_has_one.clone();
        threads::spawn("file dialog", move || {
            answer.set(may_use_system && std::panic::catch_unwind(system_has_dialog).unwrap_or(false))
        });
        Self { parent: None, question: None, system_has_one, folder: None }
    }

    pub fn is_open(&self) -> bool {
        self.question.is_some()
    }

    pub fn ask(&mut self, purpose: P, title: &str, want: Want, ctx: &egui::Context) {
        if self.question.is_none() {
            let asking =
                if *self.system_has_one.wait() { self.system(title, want, ctx) } else { self.ours(title, want, ctx) };
            self.question = Some((purpose, asking));
            ctx.request_repaint();
        }
    }

    fn system(&self, title: &str, want: Want, ctx: &egui::Context) -> Asking {
        let mut dialog = rfd::FileDialog::new().set_title(title);
        if let Some(parent) = &self.parent {
            dialog = dialog.set_parent(parent);
        }
        if let Some(folder) = &self.folder {
            dialog = dialog.set_directory(folder);
        }
        // macOS has no list of filters to choose from, so one would put every other file out of reach.
        if let Some(filter) = want.filter().filter(|_| !cfg!(target_os = "macos")) {
            let mut filters = [(filter.name, filter.extensions()), ("All files", vec!["*".to_owned()])];
            // These know only extensions, so they would hide `Game,ff8` and `ROM311`.
            filters.rotate_left(filter.has_bare_names.into());
            dialog = filters.iter().fold(dialog, |dialog, (name, extensions)| dialog.add_filter(*name, extensions));
        }
        let (sender, answer) = mpsc::channel();
        let ctx = ctx.clone();
        threads::spawn("file dialog", move || {
            let _ = sender.send(match want {
                Want::Files(_) => dialog.pick_files(),
                Want::File(_) => dialog.pick_file().map(|path| vec![path]),
                Want::Folder => dialog.pick_folder().map(|path| vec![path]),
                Want::NewFile(_, name) => dialog.set_file_name(name).save_file().map(|path| vec![path]),
            });
            ctx.request_repaint();
        });
        Asking::System(answer)
    }

    fn ours(&self, title: &str, want: Want, ctx: &egui::Context) -> Asking {
        let mut dialog = egui_file_dialog::FileDialog::new().title(title).anchor(egui::Align2::CENTER_CENTER, [0.0; 2]);
        // With a name of its own, it does not keep the size that a small window once forced on another.
        dialog = dialog.id(egui::Id::new(("file dialog", ctx.cumulative_pass_nr())));
        dialog.config_mut().keybindings.edit_path.push(KeyBinding::keyboard_shortcut(Modifiers::COMMAND, Key::L));
        let home = directories::UserDirs::new().map(|user| user.home_dir().to_owned());
        if let Some(folder) = self.folder.clone().or(home) {
            dialog = dialog.initial_directory(folder);
        }
        if let Some(filter) = want.filter() {
            let passes = Arc::new(move |path: &Path| filter.passes(path));
            dialog = dialog.add_file_filter(filter.name, passes).default_file_filter(filter.name);
        }
        match want {
            // Its way of choosing several takes no typed name, and a set's other discs come by themselves.
            Want::File(_) | Want::Files(_) => dialog.pick_file(),
            Want::Folder => dialog.pick_directory(),
            Want::NewFile(_, name) => {
                dialog = dialog.default_file_name(name);
                dialog.save_file();
            }
        }
        Asking::Ours(Box::new(dialog))
    }

    /// Draws our own dialog if that is open, and returns the choice once it is made: no files, if it was cancelled.
    pub fn update(&mut self, ctx: &egui::Context) -> Option<(P, Vec<PathBuf>)> {
        let paths = match &mut self.question.as_mut()?.1 {
            Asking::System(answer) => match answer.try_recv() {
                Err(TryRecvError::Empty) => return None,
                answer => answer.ok().flatten(),
            },
            Asking::Ours(dialog) => {
                select_path_on_request(ctx);
                dialog.update(ctx);
                if matches!(dialog.state(), egui_file_dialog::DialogState::Open) {
                    return None;
                }
                dialog.take_picked().map(|path| vec![path])
            }
        };
        let paths = paths.unwrap_or_default();
        self.folder = paths.first().and_then(|path| path.parent()).map(Path::to_owned).or(self.folder.take());
        ctx.request_repaint();
        self.question.take().map(|(purpose, _)| (purpose, paths))
    }
}
