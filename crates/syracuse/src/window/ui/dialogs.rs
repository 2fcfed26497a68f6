//! Errors and questions, one at a time.

use egui::{Align, Button, Id, Layout, Modal, RichText, ScrollArea, TextureHandle, TextureOptions, Ui, vec2};
use syracuse_session::{Options, Program, RomInfo, Session, Start};

use super::widgets::{self, button, focus_if_none, hint, primary_button};
use super::{RomQuestion, theme};
use crate::window::app::{App, Purpose};
use crate::window::prefs::hotkeys::Action;

pub enum Dialog {
    Error {
        /// What failed.
        heading: String,
        text: String,
    },
    Choose {
        options: Box<Options>,
        programs: Vec<(Program, Option<TextureHandle>)>,
    },
    Password {
        options: Box<Options>,
        wrong: bool,
        text: String,
    },
    Rom {
        question: RomQuestion,
        installed: Vec<RomInfo>,
    },
    /// What was asked for looks like a mistake, but can be done.
    Doubt {
        text: String,
        answer: &'static str,
        go_ahead: Box<dyn Fn(&mut App)>,
        cancel: Box<dyn Fn(&mut App)>,
    },
    LastWords(Vec<String>),
    Crash(String),
    Unsaved(String),
    Help,
    About,
}

impl Dialog {
    pub fn choose(options: Box<Options>, programs: Vec<Program>, ctx: &egui::Context) -> Self {
        let icon = |program: &Program| widgets::texture(ctx, program.icon.as_ref()?, TextureOptions::NEAREST);
        Self::Choose {
            options,
            programs: programs
                .into_iter()
                .map(|program| (icon(&program), program))
                .map(|(icon, program)| (program, icon))
                .collect(),
        }
    }

    /// Whether it means nothing once another machine has started.
    pub fn is_about_the_machine(&self) -> bool {
        matches!(self, Self::Choose { .. } | Self::Password { .. } | Self::Rom { .. } | Self::Crash(_))
    }

    fn heading(&self) -> &str {
        match self {
            Self::Error { heading, .. } => heading,
            Self::Choose { .. } => "Which program should start?",
            Self::Password { .. } => "This archive has a password",
            Self::Rom { question, .. } => question.heading(),
            Self::Doubt { .. } => "Is this the right file?",
            Self::LastWords(_) => "When Syracuse last closed",
            Self::Crash(_) => "The program has crashed",
            Self::Unsaved(_) => "Changes to a disc are not saved yet",
            Self::Help => "Getting started",
            Self::About => "Syracuse",
        }
    }
}

/// A row of buttons from the right, the first of which is the usual answer. Returns the one pressed.
pub(super) fn answers(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    ui.add_space(8.0);
    let row = vec2(ui.available_width(), 30.0);
    let pressed = ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        let mut pressed = focus_if_none(primary_button(ui, labels[0])).clicked().then_some(0);
        for (index, label) in labels.iter().enumerate().skip(1) {
            pressed = pressed.or(button(ui, label).clicked().then_some(index));
        }
        pressed
    });
    pressed.inner
}

pub(super) fn sentence(text: &str) -> String {
    let mut sentence = widgets::for_the_window(text.trim_end());
    if sentence.ends_with(char::is_alphanumeric) {
        sentence.push('.');
    }
    sentence
}

impl App {
    pub(super) fn dialog(&mut self, ctx: &egui::Context) {
        let Some(mut dialog) = self.dialogs.pop_front() else { return };
        let frame = egui::Frame::window(&ctx.style()).inner_margin(20);
        let modal = Modal::new(Id::new(dialog.heading())).frame(frame).show(ctx, |ui| {
            ui.set_width((ctx.content_rect().width() - 60.0).min(500.0));
            ui.spacing_mut().item_spacing = vec2(8.0, 8.0);
            ui.heading(dialog.heading());
            self.dialog_body(ui, &mut dialog)
        });
        // A game's clicks must not dismiss what has just interrupted it, so the backdrop does nothing.
        if modal.inner || ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape)) {
            ctx.request_repaint();
        } else {
            self.dialogs.push_front(dialog);
        }
    }

    /// Returns whether the dialog is done with.
    fn dialog_body(&mut self, ui: &mut Ui, dialog: &mut Dialog) -> bool {
        let answer = match dialog {
            Dialog::Error { text, .. } => {
                ui.add(egui::Label::new(sentence(text)).selectable(true));
                answers(ui, &["OK"])
            }
            Dialog::Choose { options, programs } => return self.choose_program(ui, options, programs),
            Dialog::Password { options, wrong, text } => {
                let field =
                    focus_if_none(ui.add(egui::TextEdit::singleline(text).password(true).hint_text("Password")));
                if *wrong {
                    ui.colored_label(theme::AMBER, "That password was wrong.");
                }
                let entered = field.lost_focus() || field.has_focus();
                let entered = entered && ui.input(|input| input.key_pressed(egui::Key::Enter));
                let answer = answers(ui, &["Open", "Cancel"]).or(entered.then_some(0));
                if answer == Some(0) {
                    options.password = Some(text.clone());
                    self.open((**options).clone());
                }
                answer
            }
            Dialog::Rom { question, installed } => return self.rom_question(ui, question, installed),
            Dialog::Doubt { text, answer, go_ahead, cancel } => {
                ui.label(sentence(text));
                answers(ui, &["Cancel", answer])
                    .inspect(|&answer| if answer == 1 { go_ahead(self) } else { cancel(self) })
            }
            Dialog::LastWords(texts) => {
                texts.iter().for_each(|text| _ = ui.add(egui::Label::new(sentence(text)).selectable(true)));
                answers(ui, &["OK"])
            }
            Dialog::Crash(text) => {
                egui::Frame::new().fill(theme::PAGE).corner_radius(6).inner_margin(10).show(ui, |ui| {
                    ui.set_width(ui.available_width());
                    ui.add(egui::Label::new(RichText::new(text.as_str()).monospace()).selectable(true));
                });
                answers(ui, &["Start it again", "Open the debugger", "Carry on"]).inspect(|answer| match answer {
                    0 => self.restart_with(|_| {}),
                    1 => self.enter_debugger(),
                    _ => self.emulator.act(Session::carry_on),
                })
            }
            Dialog::Unsaved(text) => {
                ui.label(sentence(text));
                hint(ui, "Nothing is lost while Syracuse stays open, and it keeps trying.");
                answers(ui, &["Save them elsewhere…", "Later"]).inspect(|&answer| {
                    if answer == 0 {
                        self.pick(Purpose::RescueChanges);
                    }
                })
            }
            Dialog::Help => {
                self.help(ui);
                answers(ui, &["OK"])
            }
            Dialog::About => {
                ui.horizontal(|ui| {
                    ui.add(self.views.logo(ui.ctx(), 64.0));
                    ui.label(concat!(
                        "An Acorn Archimedes emulator.\nVersion ",
                        env!("CARGO_PKG_VERSION"),
                        ", under the MIT licence."
                    ));
                });
                hint(ui, format!("Settings, states and ROMs are kept in {}", self.profile.folder().display()));
                answers(ui, &["OK"])
            }
        };
        answer.is_some()
    }

    fn choose_program(
        &mut self,
        ui: &mut Ui,
        options: &mut Options,
        programs: &[(Program, Option<TextureHandle>)],
    ) -> bool {
        let mut chosen = None;
        let height = (ui.ctx().content_rect().height() - 180.0).clamp(60.0, 380.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height.min(56.0 * programs.len() as f32)).show(
            ui,
            |ui| {
                for (program, icon) in programs {
                    let size = vec2(40.0, 40.0);
                    let icon = icon.as_ref().map_or_else(
                        || egui::Atom::custom(ui.next_auto_id(), size),
                        |icon| egui::Image::new(icon).fit_to_exact_size(size).into(),
                    );
                    let row = Button::new((icon, format!(" {}", program.name)))
                        .shortcut_text(if program.path == program.name { "" } else { &program.path })
                        .truncate();
                    let row = ui.add(row.min_size(vec2(ui.available_width(), 48.0)));
                    if row.gained_focus() {
                        row.scroll_to_me(None);
                    }
                    if row.clicked() {
                        chosen = Some(program);
                    }
                }
            },
        );
        let Some((likeliest, _)) = programs.first() else { return true };
        hint(ui, "Your choice is remembered. The Machine menu lets you choose again.");
        let start_likeliest = format!("Start {}", likeliest.name.chars().take(20).collect::<String>());
        match answers(ui, &[&start_likeliest, "Start none of them", "Cancel"]) {
            Some(0) => chosen = Some(likeliest),
            Some(1) => {}
            Some(_) => return true,
            None if chosen.is_none() => return false,
            None => {}
        }
        options.start = chosen.map_or(Start::Nothing, |program| Start::Program(program.path.clone()));
        // An installer is wanted once.
        self.tried_program = chosen.filter(|program| !program.is_installer).map(|program| program.path.clone());
        self.open(options.clone());
        true
    }

    fn help(&self, ui: &mut Ui) {
        let key = |action| self.shortcut(action);
        for (topic, advice) in [
            (
                "Playing",
                match self.display.takes_drops {
                    true => {
                        "Drop a disc image, an archive or a folder on the window. The program in it starts by itself."
                    }
                    false => {
                        "Open a disc image, an archive or a folder from the File menu. Its program starts by itself."
                    }
                }
                .to_owned(),
            ),
            ("Mouse", format!("In a game, click the picture to capture the mouse. {}.", self.how_to_free_the_mouse())),
            (
                "Buttons",
                "Left, middle and right are Select, Menu and Adjust. In Lander: thrust, hover and fire.".to_owned(),
            ),
            (
                "Second chances",
                format!(
                    "{} saves, {} loads, {} undoes a load, and holding {} rewinds.",
                    key(Action::SaveState),
                    key(Action::LoadState),
                    key(Action::UndoLoad),
                    key(Action::Rewind)
                ),
            ),
            (
                "The desktop",
                "It needs an Acorn ROM: install one from the File menu. The middle button opens its menus.".to_owned(),
            ),
        ] {
            widgets::row(ui, topic, "", |ui| {
                _ = ui.add(egui::Label::new(RichText::new(advice).color(theme::MUTED)).wrap())
            });
        }
    }
}
