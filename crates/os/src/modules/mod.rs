//! The modules, in the order in which RISC OS 3.10 lists them, and the small ones, each in a file.

mod adfs;
mod arm3;
mod basic;
mod colour_trans;
mod fp_emulator;
mod host_files;
mod ignored;
mod joystick;
mod squash;
mod wimp;

use syracuse_kernel::files::FileSwitch;
use syracuse_kernel::sound::{SoundChannels, SoundDma, SoundScheduler};
use syracuse_kernel::{Need, Registry};
use syracuse_riscos::swi;

/// Some are only headers, because a program that asks for a module need not use it. If it does, the user is told.
pub fn add_to(kernel: Registry) -> Registry {
    kernel
        .with_header("Podule", "1.26")
        .with::<FileSwitch>()
        .with_header("ResourceFS", "0.14")
        .with_header("MessageTrans", "0.23")
        .with_header("TerritoryManager", "0.13")
        .with_header("UK", "0.18")
        .with::<wimp::Wimp>()
        .with_header("Desktop", "2.43")
        .with_header("SharedCLibrary", "3.99")
        .with::<basic::Basic>()
        .with_header("BufferManager", "0.22")
        .with::<colour_trans::ColourTrans>()
        .with_header("Debugger", "1.39")
        .with_header("DeviceFS", "0.26")
        .with_header("Draw", "1.05")
        .with_header("FileCore", "2.41")
        .with::<adfs::Adfs>()
        .with_header("Filer", "1.64")
        .with_header("FontManager", "3.07")
        .with::<fp_emulator::FpEmulator>()
        .with::<ignored::Hourglass>()
        .with_header("IIC", "0.12")
        .with_header("International", "1.24")
        .with_header("InternationalKeyboard", "0.31")
        .with::<joystick::Joystick>()
        .with_header("Obey", "0.29")
        .with_header("RamFS", "2.09")
        .with::<ignored::ShellCli>()
        .with::<SoundDma>()
        .with::<SoundChannels>()
        .with::<SoundScheduler>()
        .with_header("SpriteExtend", "0.46")
        .with_header("SpriteUtils", "1.09")
        .with::<squash::Squash>()
        .with_header("SystemDevices", "1.25")
        .with_header("WaveSynth", "1.13")
        .with_header("StringLib", "1.11")
        .with_header("Percussion", "1.10")
        .with::<arm3::Arm3Support>()
        .with_header("IRQUtils", "2.50")
        .with_header("WindowUtils", "2.50")
        .with_header("ScreenBlanker", "2.15")
        .with_header("TaskManager", "0.75")
        .with::<host_files::HostFiles>()
        .lacking(swi::chunk::ECONET, "Econet", Need::Optional)
        .lacking(swi::Font_CacheAddr, "the font manager", Need::Optional)
        .lacking(swi::Wimp_Initialise, "the desktop", Need::Vital)
        .lacking(swi::ADFS_DiscOp, "ADFS's sector calls", Need::Optional)
        .lacking(swi::Debugger_Disassemble, "the debugger module", Need::Optional)
        .lacking(swi::FileCore_DiscOp, "FileCore's own calls", Need::Optional)
        .lacking(swi::Draw_ProcessPath, "the Draw module", Need::Optional)
        .lacking(swi::ColourTrans_SelectTable, "ColourTrans", Need::Optional)
        .lacking(swi::MessageTrans_FileInfo, "MessageTrans", Need::Optional)
        .lacking(swi::chunk::TASK_MANAGER, "the desktop's task manager", Need::Vital)
        .lacking(swi::Territory_Number, "the territory manager", Need::Optional)
        .lacking(swi::chunk::PRINTER_DRIVER, "a printer driver", Need::Optional)
        .lacking(swi::SharedCLibrary_LibInitAPCS_A, "the shared C library", Need::Vital)
}
