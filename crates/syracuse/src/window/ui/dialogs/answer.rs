//! What a dialog can be answered with, and the buttons that do it.

use std::path::PathBuf;

use egui::{Align, Layout, Ui, vec2};
use syracuse_session::Options;

use crate::window::ui::common::widgets::{button, focus_if_none, primary_button};

/// Any answer closes the dialog.
#[derive(Clone, Debug)]
pub enum DialogAnswer {
    Dismiss,
    Open(Box<Options>),
    /// Open it, and from now on start this program of the title without asking.
    OpenAndRemember(Box<Options>, String),
    Restart,
    RestartOnRom(PathBuf),
    CarryOn,
    EnterDebugger,
    RescueChanges,
    ChooseRom(RomQuestion),
    InstallRom(PathBuf, RomQuestion),
    AskForRom(RomQuestion),
}

/// Why a ROM is being asked for. It is carried along until one has been installed, in case it has to be asked again.
#[derive(Clone, Debug, Default)]
pub struct RomQuestion {
    /// What the built-in system lacks, if a program has stopped for want of it.
    pub wanted_by: Option<String>,
    /// Why the last file would not do.
    pub problem: Option<String>,
}

/// A row of buttons from the right, the first of which is the usual answer. Returns the one that is pressed.
pub fn buttons<const N: usize>(ui: &mut Ui, answers: [(&str, DialogAnswer); N]) -> Option<DialogAnswer> {
    ui.add_space(8.0);
    let mut pressed = None;
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 30.0), Layout::right_to_left(Align::Center), |ui| {
        for (index, (label, answer)) in answers.into_iter().enumerate() {
            let response = if index == 0 { focus_if_none(primary_button(ui, label)) } else { button(ui, label) };
            if response.clicked() {
                pressed.get_or_insert(answer);
            }
        }
    });
    pressed
}

pub fn ok_button(ui: &mut Ui) -> Option<DialogAnswer> {
    buttons(ui, [("OK", DialogAnswer::Dismiss)])
}
