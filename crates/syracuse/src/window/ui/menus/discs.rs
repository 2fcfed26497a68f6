//! The Discs menu.

use std::path::PathBuf;

use syracuse_media::adfs::Format;
use syracuse_session::Disc;

use super::menu::Menu;
use super::request::MenuRequest;
use crate::window::prefs::hotkeys::AppAction;
use crate::window::ui::common::purpose::FilePurpose;
use crate::window::ui::settings::pages;

const DRIVES: u8 = 4;
const BLANK_DISCS: [(Format, &str); 5] = [
    (Format::E, "Floppy, 800 KB (for any machine)…"),
    (Format::F, "Floppy, 1.6 MB (A5000 and later)…"),
    (Format::St506 { megabytes: 40 }, "Hard disc, 40 MB (A440)…"),
    (Format::Ide { megabytes: 100 }, "Hard disc, 100 MB (A5000 and later)…"),
    (Format::Ide { megabytes: 500 }, "Hard disc, 500 MB (A5000 and later)…"),
];

/// `files` are those that the machine was started with.
pub fn show(menu: &mut Menu<'_>, discs: &[Disc], files: &[PathBuf], drive_noise: &mut bool) {
    for drive in 0..DRIVES {
        let inserted = discs.iter().position(|disc| disc.drive == Some(drive));
        let name = inserted.map_or("empty", |index| &discs[index].name);
        menu.submenu(&format!("Drive {drive}: {name}"), |menu| drive_menu(menu, drive, discs, inserted));
    }
    menu.action(AppAction::NextDisc);
    menu.separator();
    menu.picker("Attach a hard disc and restart…", FilePurpose::AttachHardDisc);
    if !files.is_empty() {
        menu.submenu("Detach a file and restart", |menu| {
            for (index, file) in files.iter().enumerate() {
                menu.item(&file.file_name().unwrap_or(file.as_os_str()).to_string_lossy(), MenuRequest::Detach(index));
            }
        });
    }
    menu.item("Share a folder…", MenuRequest::OpenSettings(pages::ports::PAGE));
    menu.submenu("New blank disc", |menu| {
        for (format, label) in BLANK_DISCS {
            menu.picker(label, FilePurpose::NewDisc(format));
        }
    });
    menu.separator();
    menu.toggle("Drive noise", drive_noise);
}

fn drive_menu(menu: &mut Menu<'_>, drive: u8, discs: &[Disc], inserted: Option<usize>) {
    menu.picker("Insert a disc image…", FilePurpose::Insert(drive));
    if let Some(disc) = inserted {
        menu.item("Eject", MenuRequest::Eject { drive });
        let is_protected = discs[disc].write_protected;
        menu.ticked_item(
            "Write-protected",
            is_protected,
            MenuRequest::WriteProtect { disc, is_protected: !is_protected },
        );
    }
    if !discs.is_empty() {
        menu.separator();
    }
    for (disc, Disc { name, .. }) in discs.iter().enumerate() {
        menu.ticked_item(name, inserted == Some(disc), MenuRequest::Insert { drive, disc });
    }
}
