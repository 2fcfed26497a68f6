//! A job's window: what it is working on, how much it has done, a message, and a row of buttons.

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;

use super::job::Totals;
use crate::apps::filer::files::describe;
use crate::apps::runtime::System;
use crate::apps::runtime::kit::{Icon, LiveIcon, Rect, Window, WindowSpec, icon_flag, window_flag};

const SUBJECT_ICON: u32 = 0;
const TOTALS_ICON: u32 = 1;
const MESSAGE_ICON: u32 = 2;
const WIDTH: i32 = 800;
const LINE_LENGTH: usize = 47;
const MESSAGE_LENGTH: usize = 3 * LINE_LENGTH;
const BUTTON_ROW: Rect = Rect::sized(0, -256, WIDTH, 52);
const BUTTON_WIDTH: i32 = 176;
const GAP: i32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Button {
    Stop,
    Pause,
    Continue,
    No,
    Yes,
    All,
    Skip,
    Retry,
    Show,
    Run,
    Close,
}

impl Button {
    fn text(self) -> &'static str {
        match self {
            Self::Stop => "Stop",
            Self::Pause => "Pause",
            Self::Continue => "Continue",
            Self::No => "No",
            Self::Yes => "Yes",
            Self::All => "Yes to all",
            Self::Skip => "Skip",
            Self::Retry => "Try again",
            Self::Show => "Show",
            Self::Run => "Run",
            Self::Close => "Close",
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Panel {
    pub window: Window,
    buttons: Vec<(Button, LiveIcon)>,
}

impl Panel {
    pub async fn open(system: &System, title: &str) -> Result<Self> {
        let line = |top, height| Rect::sized(GAP, top, WIDTH - 2 * GAP, height);
        let icons = vec![
            Icon::display(line(-16, 52), "").room(LINE_LENGTH),
            Icon::display(line(-76, 52), "").room(LINE_LENGTH),
            Icon::label(line(-132, 120), "")
                .with(icon_flag::CENTRED_ACROSS | icon_flag::FILLED)
                .validated("L40")
                .room(MESSAGE_LENGTH),
        ];
        let spec = WindowSpec::dialogue(title, WIDTH, GAP - BUTTON_ROW.y0, icons).with(window_flag::BACK_ICON);
        let window = spec.create(system).await?;
        window.open_centred(system).await?;
        Ok(Self { window, buttons: Vec::new() })
    }

    pub async fn show_progress(&self, system: &System, subject: &str, totals: Totals) -> Result {
        let files = describe::count(totals.files.into(), "file", "files");
        let directories = describe::count(totals.directories.into(), "directory", "directories");
        let text = format!("{files}, {directories}, {}", describe::bytes(totals.bytes));
        self.set_text(system, SUBJECT_ICON, subject).await?;
        self.set_text(system, TOTALS_ICON, &text).await
    }

    /// The buttons end at the right.
    pub async fn show_state(&mut self, system: &System, message: &str, buttons: &[Button]) -> Result {
        self.set_text(system, MESSAGE_ICON, message).await?;
        if self.buttons.iter().map(|(button, _)| button).eq(buttons) {
            return Ok(());
        }
        for (_, icon) in std::mem::take(&mut self.buttons) {
            icon.delete(system).await?;
        }
        let mut left = WIDTH - buttons.len() as i32 * (BUTTON_WIDTH + GAP);
        for &button in buttons {
            let icon = Icon::button(Rect::new(left, BUTTON_ROW.y0, left + BUTTON_WIDTH, BUTTON_ROW.y1), button.text());
            self.buttons.push((button, icon.create(system, self.window.handle).await?));
            left += BUTTON_WIDTH + GAP;
        }
        self.window.invalidate(system, BUTTON_ROW).await
    }

    /// Only if it differs, since setting a text flickers.
    async fn set_text(&self, system: &System, icon: u32, text: &str) -> Result {
        let icon = self.window.icon(icon);
        if icon.text(system).await? == text { Ok(()) } else { icon.set_text(system, text).await }
    }

    pub fn button_at(&self, icon: u32) -> Option<Button> {
        self.buttons.iter().find(|(_, own)| own.handle == icon).map(|(button, _)| *button)
    }

    pub async fn close(self, system: &System) -> Result {
        for (_, icon) in self.buttons {
            icon.delete(system).await?;
        }
        self.window.delete(system).await
    }
}
