//! The modules, in the order in which RISC OS 3.10 lists them, and the small ones, each in a file.

mod filing;
mod fp_emulator;
mod hardware;
mod language;
mod palette;
mod squash;

use syracuse_desktop::apps::{filer, task_manager};
use syracuse_kernel::files::FileSwitch;
use syracuse_kernel::sound::{Percussion, SoundChannels, SoundDma, SoundScheduler, StringLib, WaveSynth};
use syracuse_kernel::{Need, Registry};
use syracuse_riscos::swi;

#[rustfmt::skip]
const SPRITE_COMMANDS: &[&str] = &[
    "SChoose", "SCopy", "ScreenLoad", "ScreenSave", "SDelete", "SFlipX", "SFlipY", "SGet", "SInfo", "SList", "SLoad",
    "SMerge", "SNew", "SRename", "SSave",
];

/// The rest of those that RISC OS 3.10 starts, which games kill to gain memory or time.
#[rustfmt::skip]
const OTHER_HEADERS: &[(&str, &str)] = &[
    ("Messages", "0.45"), ("!Alarm", "2.37"), ("!Calc", "0.52"), ("!Chars", "1.13"), ("!Help", "2.19"),
    ("Printers", "0.34"), ("BASICTrans", "1.00"), ("NetFiler", "0.72"), ("NetStatus", "2.06"),
    ("ParallelDeviceDriver", "0.34"), ("PDriver", "3.18"), ("PDriverDP", "3.28"), ("PDumperSupport", "0.11"),
    ("PDumperDM", "0.34"), ("Pinboard", "0.50"), ("PipeFS", "0.13"), ("RAMFSFiler", "0.28"), ("ResourceFiler", "0.12"),
    ("ROMFonts", "0.14"), ("RTCAdjust", "0.03"), ("SerialDeviceDriver", "0.21"), ("SerialDeviceSupport", "0.17"),
    ("SuperSample", "0.07"),
    ("!Configure", "1.41"), ("!Draw", "0.88"), ("!Paint", "1.61"), ("!Edit", "1.44"),
];

/// Some are only headers, because a program that asks for a module need not use it. If it does, the user is told.
pub fn add_to(kernel: Registry) -> Registry {
    let registry = kernel
        .with::<hardware::Podule>()
        .with::<FileSwitch>()
        .with::<filing::ResourceFs>()
        .with::<language::MessageTrans>()
        .with::<language::TerritoryManager>()
        .with::<language::Constants>()
        .with_header("UK", "0.18")
        .with::<syracuse_desktop::wimp::Wimp>()
        .with::<syracuse_desktop::wimp::Desktop>()
        .with::<task_manager::TaskManager>()
        .with::<syracuse_clib::SharedCLibrary>()
        .with::<syracuse_basic::Basic>()
        .with::<hardware::BufferManager>()
        .with::<syracuse_graphics::ColourTrans>()
        .with::<hardware::Debugger>()
        .with_header("DeviceFS", "0.26")
        .with::<syracuse_desktop::DragASprite>()
        .with::<syracuse_graphics::Draw>()
        .with::<filing::FileCore>()
        .with::<filing::Adfs>()
        .with::<filer::Filer>()
        .with::<syracuse_graphics::FontManager>()
        .with::<fp_emulator::FpEmulator>()
        .with::<syracuse_desktop::Hourglass>()
        .with::<hardware::Iic>()
        .with::<language::International>()
        .with_header("InternationalKeyboard", "0.31")
        .with::<hardware::Joystick>()
        .with_header_for("Obey", "0.29", &["Obey"])
        .with::<palette::PaletteUtility>()
        .with::<filing::RamFs>()
        .with::<task_manager::ShellCli>()
        .with::<SoundDma>()
        .with::<SoundChannels>()
        .with::<SoundScheduler>()
        .with_header("SpriteExtend", "0.46")
        .with_header_for("SpriteUtils", "1.09", SPRITE_COMMANDS)
        .with::<squash::Squash>()
        .with_header("SystemDevices", "1.25")
        .with::<WaveSynth>()
        .with::<StringLib>()
        .with::<Percussion>()
        .with::<hardware::Arm3Support>()
        .with_header("IRQUtils", "2.50")
        .with_header("WindowUtils", "2.50")
        .with::<hardware::ScreenBlanker>()
        .with::<syracuse_desktop::task_window::TaskWindow>()
        .with::<syracuse_desktop::FilterManager>()
        .with::<syracuse_desktop::apps::runtime::Apps>()
        .with::<filer::Inbox>()
        .with::<filer::DiscFiler>()
        .with::<filer::FilerSwis>()
        .with::<filer::Free>()
        .with::<filer::FilerAction>()
        .with::<syracuse_desktop::apps::viewer::ViewerRequests>()
        .with::<syracuse_desktop::apps::missing::MissingApplications>()
        .with::<filing::HostFiles>();
    OTHER_HEADERS
        .iter()
        .fold(registry, |registry, &(title, version)| registry.with_header(title, version))
        .with::<filing::DosMap>()
        .lacking(swi::chunk::ECONET, "Econet", Need::Optional)
        .lacking(swi::chunk::PRINTER_DRIVER, "a printer driver", Need::Optional)
}
