//! The card that greets someone who has started the app with nothing to open.

use egui::{Align2, Area, Button, Context, Id, Label, Rect, RichText, Ui};
use syracuse_session::Title;

use crate::window::ui::common::{theme, widgets, words};

/// A narrower window has only the buttons.
const WIDTH_FOR_WORDS: f32 = 700.0;

#[derive(Clone, Debug, PartialEq)]
pub enum InvitationRequest {
    Resume(Title),
    OpenFile,
    OpenLibrary,
    Hide,
}

pub struct Invitation<'a> {
    /// The title that was last played, if it can be resumed.
    pub resumable: Option<&'a Title>,
    pub takes_drops: bool,
    pub pointer_follows: bool,
}

impl Invitation<'_> {
    pub fn show(&self, ctx: &Context, room: Rect) -> Option<InvitationRequest> {
        let area = Area::new(Id::new("invitation")).pivot(Align2::CENTER_BOTTOM).fixed_pos(room.center_bottom());
        area.show(ctx, |ui| theme::card().show(ui, |ui| self.contents(ui)).inner).inner
    }

    fn contents(&self, ui: &mut Ui) -> Option<InvitationRequest> {
        let row = ui.horizontal(|ui| {
            if ui.ctx().content_rect().width() > WIDTH_FOR_WORDS {
                self.greeting(ui);
            }
            self.buttons(ui)
        });
        row.inner
    }

    fn greeting(&self, ui: &mut Ui) {
        let advice = match self.takes_drops {
            true => "Drop a disc, archive or folder here to play it",
            false => "Open a disc, archive or program to play it",
        };
        let aside = if self.pointer_follows { "Or look around the desktop." } else { "Or click the picture and fly." };
        ui.add(widgets::logo(ui.ctx(), 40.0));
        ui.vertical(|ui| {
            ui.add(Label::new(RichText::new(advice).size(15.0)).extend());
            ui.label(RichText::new(aside).color(theme::MUTED));
        });
        ui.add_space(10.0);
    }

    fn buttons(&self, ui: &mut Ui) -> Option<InvitationRequest> {
        let mut request = None;
        if let Some(title) = self.resumable
            && widgets::primary_button(ui, &format!("Resume {}", words::first_characters(&title.name, 20))).clicked()
        {
            request = Some(InvitationRequest::Resume(title.clone()));
        }
        let open_button = if self.resumable.is_some() { widgets::button } else { widgets::primary_button };
        if open_button(ui, "Open a file…").clicked() {
            request = Some(InvitationRequest::OpenFile);
        }
        if widgets::button(ui, "Library").clicked() {
            request = Some(InvitationRequest::OpenLibrary);
        }
        if ui.add(Button::new("🗙").frame(false)).on_hover_text("Hide this").clicked() {
            request = Some(InvitationRequest::Hide);
        }
        request
    }
}
