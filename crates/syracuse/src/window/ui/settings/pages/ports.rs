//! The machine's ways in and out: shared folders, joysticks, the printer and the serial port.

use std::path::PathBuf;

use egui::{Button, Label, Ui};
use syracuse_machine::JoystickInterface;
use syracuse_session::SerialPort;

use crate::window::ui::common::purpose::FilePurpose;
use crate::window::ui::common::widgets::{drop_down, row};
use crate::window::ui::settings::draft::MachineDraft;
use crate::window::ui::settings::page::{SettingsPage, SettingsRequest};

const UNTIL_QUITTING: &str = "Until you quit.";

const JOYSTICKS: [(JoystickInterface, &str); 5] = [
    (JoystickInterface::None, "None"),
    (JoystickInterface::A3010, "The A3010's ports"),
    (JoystickInterface::Rtfm, "RTFM"),
    (JoystickInterface::GamesPad, "GamesPad"),
    (JoystickInterface::SerialPort, "The Serial Port"),
];

pub const PAGE: SettingsPage = SettingsPage { title: "Folder and ports", show: |ui, data| show(ui, data.draft) };

pub fn show(ui: &mut Ui, draft: &mut MachineDraft) -> Option<SettingsRequest> {
    let mut wanted = None;
    row(ui, "Shared folder", "The machine sees it as a disc, HostFS, and can reach nothing outside it.", |ui| {
        if path_setting(ui, &mut draft.machine.hostfs, "Choose a folder…") {
            wanted = Some(FilePurpose::HostFolder);
        }
    });
    row(ui, "More folders", "Until you quit, and again if this machine is resumed.", |ui| {
        folder_list(ui, &mut draft.folders);
        if ui.button("Add a folder…").clicked() {
            wanted = Some(FilePurpose::AnotherHostFolder);
        }
    });
    row(ui, "Disc images", "", |ui| {
        ui.checkbox(&mut draft.read_only, "Never write to the files that I open");
    });
    row(ui, "Joystick interface", "", |ui| {
        drop_down(ui, "joystick", draft.machine.joystick.get_or_insert_default(), &JOYSTICKS);
    });
    row(ui, "Printer", UNTIL_QUITTING, |ui| {
        if path_setting(ui, &mut draft.printer, "Print to a file…") {
            wanted = Some(FilePurpose::Printer);
        }
    });
    row(ui, "Serial port", UNTIL_QUITTING, |ui| {
        if serial_setting(ui, &mut draft.serial) {
            wanted = Some(FilePurpose::Serial);
        }
    });
    wanted.map(SettingsRequest::Pick)
}

/// A path with buttons to choose another or none. Returns whether one is to be chosen.
fn path_setting(ui: &mut Ui, path: &mut Option<PathBuf>, choose: &str) -> bool {
    if let Some(path) = path {
        ui.add(Label::new(path.display().to_string()).truncate());
    }
    let buttons = ui.horizontal(|ui| {
        let wants_another = ui.button(choose).clicked();
        path.take_if(|_| ui.button("None").clicked());
        wants_another
    });
    buttons.inner
}

fn folder_list(ui: &mut Ui, folders: &mut Vec<PathBuf>) {
    folders.retain(|folder| {
        let line = ui.horizontal(|ui| {
            let is_kept = !ui.button("Remove").clicked();
            ui.add(Label::new(folder.display().to_string()).truncate());
            is_kept
        });
        line.inner
    });
}

/// Returns whether a file is to be chosen.
fn serial_setting(ui: &mut Ui, serial: &mut Option<SerialPort>) -> bool {
    if let Some(SerialPort::File(path)) = serial {
        ui.add(Label::new(path.display().to_string()).truncate());
    }
    let buttons = ui.horizontal(|ui| {
        if ui.add(Button::new("Nothing").selected(serial.is_none())).clicked() {
            *serial = None;
        }
        let is_terminal = *serial == Some(SerialPort::Terminal);
        if cfg!(unix) && ui.add(Button::new("A pseudo-terminal").selected(is_terminal)).clicked() {
            *serial = Some(SerialPort::Terminal);
        }
        ui.add(Button::new("A file…").selected(matches!(serial, Some(SerialPort::File(_))))).clicked()
    });
    buttons.inner
}
