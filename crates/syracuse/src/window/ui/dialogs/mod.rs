//! Errors and questions. Each holds all that it shows.

mod answer;
mod help;
mod notices;
mod opening;
mod rom;

use std::path::PathBuf;

use egui::{Id, Modal, Ui, vec2};
use syracuse_session::{Options, RomInfo};

pub use self::answer::{DialogAnswer, RomQuestion};
pub use self::opening::{PasswordPrompt, ProgramChoice};
use crate::window::prefs::hotkeys::Hotkeys;

pub enum Dialog {
    Error {
        /// What failed.
        heading: String,
        text: String,
    },
    Choose(ProgramChoice),
    Password(PasswordPrompt),
    Rom {
        question: RomQuestion,
        installed: Vec<RomInfo>,
    },
    /// Opening it looks like a mistake, but can be done.
    DoubtfulFile {
        doubt: String,
        options: Box<Options>,
    },
    /// Installing it looks like a mistake, but can be done.
    DoubtfulRom {
        doubt: String,
        path: PathBuf,
        question: RomQuestion,
    },
    /// What had to be said after the window last closed.
    LastWords(Vec<String>),
    Crash(String),
    Unsaved(String),
    Help {
        hotkeys: Hotkeys,
        takes_drops: bool,
    },
    About {
        settings_folder: PathBuf,
    },
}

impl Dialog {
    /// Whether it means nothing once another machine has started.
    pub fn is_about_the_machine(&self) -> bool {
        matches!(self, Self::Choose(_) | Self::Password(_) | Self::Rom { .. } | Self::Crash(_))
    }

    fn heading(&self) -> &str {
        match self {
            Self::Error { heading, .. } => heading,
            Self::Choose(_) => "Which program should start?",
            Self::Password(_) => "This archive has a password",
            Self::Rom { question, .. } => rom::heading(question),
            Self::DoubtfulFile { .. } | Self::DoubtfulRom { .. } => "Is this the right file?",
            Self::LastWords(_) => "When Syracuse last closed",
            Self::Crash(_) => "The program has crashed",
            Self::Unsaved(_) => "Changes to a disc are not saved yet",
            Self::Help { .. } => "Getting started",
            Self::About { .. } => "Syracuse",
        }
    }

    pub fn show(&mut self, ctx: &egui::Context) -> Option<DialogAnswer> {
        let frame = egui::Frame::window(&ctx.style()).inner_margin(20);
        let modal = Modal::new(Id::new(self.heading())).frame(frame).show(ctx, |ui| {
            ui.set_width((ctx.content_rect().width() - 60.0).min(500.0));
            ui.spacing_mut().item_spacing = vec2(8.0, 8.0);
            ui.heading(self.heading());
            self.body(ui)
        });
        // A game's clicks must not dismiss what has just interrupted it, so the backdrop does nothing.
        let is_escaped = || ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape));
        modal.inner.or_else(|| is_escaped().then_some(DialogAnswer::Dismiss))
    }

    fn body(&mut self, ui: &mut Ui) -> Option<DialogAnswer> {
        match self {
            Self::Error { text, .. } => notices::messages(ui, std::slice::from_ref(text)),
            Self::Choose(choice) => choice.show(ui),
            Self::Password(prompt) => prompt.show(ui),
            Self::Rom { question, installed } => rom::ask(ui, question, installed),
            Self::DoubtfulFile { doubt, options } => opening::doubt(ui, doubt, options),
            Self::DoubtfulRom { doubt, path, question } => rom::doubt(ui, doubt, path, question),
            Self::LastWords(texts) => notices::messages(ui, texts),
            Self::Crash(report) => notices::crash(ui, report),
            Self::Unsaved(cause) => notices::unsaved(ui, cause),
            Self::Help { hotkeys, takes_drops } => help::getting_started(ui, hotkeys, *takes_drops),
            Self::About { settings_folder } => help::about(ui, settings_folder),
        }
    }
}
