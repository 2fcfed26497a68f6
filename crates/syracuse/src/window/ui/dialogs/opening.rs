//! The questions that opening a file can lead to.

use egui::{Button, ScrollArea, TextEdit, TextureHandle, TextureOptions, Ui, vec2};
use syracuse_session::{Options, Program, Start};

use super::answer::{DialogAnswer, buttons};
use crate::window::ui::common::{theme, widgets, words};

/// Which of a title's programs is to start.
pub struct ProgramChoice {
    options: Box<Options>,
    /// With their icons. The likeliest is first.
    programs: Vec<(Program, Option<TextureHandle>)>,
}

impl ProgramChoice {
    pub fn new(options: Box<Options>, programs: Vec<Program>, ctx: &egui::Context) -> Self {
        let with_icon = |program: Program| {
            let icon = program.icon.as_ref().and_then(|icon| widgets::texture(ctx, icon, TextureOptions::NEAREST));
            (program, icon)
        };
        Self { options, programs: programs.into_iter().map(with_icon).collect() }
    }

    pub fn show(&self, ui: &mut Ui) -> Option<DialogAnswer> {
        let height = (ui.ctx().content_rect().height() - 180.0).clamp(60.0, 380.0);
        let least_height = height.min(56.0 * self.programs.len() as f32);
        let list = ScrollArea::vertical().max_height(height).min_scrolled_height(least_height);
        let clicked = list.show(ui, |ui| self.list(ui)).inner;
        let Some((likeliest, _)) = self.programs.first() else { return Some(DialogAnswer::Dismiss) };
        widgets::hint(ui, "Your choice is remembered. The Machine menu lets you choose again.");
        let start_likeliest = format!("Start {}", words::first_characters(&likeliest.name, 20));
        let answers = [
            (start_likeliest.as_str(), self.start(likeliest)),
            ("Show the files", DialogAnswer::Open(self.options_to(Start::Desktop))),
            ("Cancel", DialogAnswer::Dismiss),
        ];
        buttons(ui, answers).or(clicked)
    }

    fn list(&self, ui: &mut Ui) -> Option<DialogAnswer> {
        const ICON: egui::Vec2 = vec2(40.0, 40.0);
        let mut answer = None;
        for (program, icon) in &self.programs {
            let icon = match icon {
                Some(icon) => egui::Image::new(icon).fit_to_exact_size(ICON).into(),
                None => egui::Atom::custom(ui.next_auto_id(), ICON),
            };
            let path = if program.path == program.name { "" } else { &program.path };
            let row = Button::new((icon, format!(" {}", program.name))).shortcut_text(path).truncate();
            let row = ui.add(row.min_size(vec2(ui.available_width(), 48.0)));
            if row.gained_focus() {
                row.scroll_to_me(None);
            }
            if row.clicked() {
                answer = Some(self.start(program));
            }
        }
        answer
    }

    fn start(&self, program: &Program) -> DialogAnswer {
        let options = self.options_to(Start::Program(program.path.clone()));
        // An installer is wanted only once.
        if program.is_installer {
            DialogAnswer::Open(options)
        } else {
            DialogAnswer::OpenAndRemember(options, program.path.clone())
        }
    }

    fn options_to(&self, start: Start) -> Box<Options> {
        Box::new(Options { start, ..(*self.options).clone() })
    }
}

pub struct PasswordPrompt {
    options: Box<Options>,
    was_wrong: bool,
    typed: String,
}

impl PasswordPrompt {
    pub fn new(options: Box<Options>, was_wrong: bool) -> Self {
        Self { options, was_wrong, typed: String::new() }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<DialogAnswer> {
        let field = TextEdit::singleline(&mut self.typed).password(true).hint_text("Password");
        let field = widgets::focus_if_none(ui.add(field));
        if self.was_wrong {
            ui.colored_label(theme::AMBER, "That password was wrong.");
        }
        let is_in_field = field.lost_focus() || field.has_focus();
        let is_entered = is_in_field && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let open =
            DialogAnswer::Open(Box::new(Options { password: Some(self.typed.clone()), ..(*self.options).clone() }));
        buttons(ui, [("Open", open.clone()), ("Cancel", DialogAnswer::Dismiss)]).or(is_entered.then_some(open))
    }
}

/// `options` open the file all the same.
pub fn doubt(ui: &mut Ui, doubt: &str, options: &Options) -> Option<DialogAnswer> {
    ui.label(words::sentence(doubt));
    buttons(ui, [("Cancel", DialogAnswer::Dismiss), ("Open it anyway", DialogAnswer::Open(Box::new(options.clone())))])
}
