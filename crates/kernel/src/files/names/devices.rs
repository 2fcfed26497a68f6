//! The system devices, as filing systems with no files: whatever is saved on one is sent to it.

use serde::{Deserialize, Serialize};
use syracuse_machine::Notice;
use syracuse_media::volume::{Entry, Volume, VolumeError};
use syracuse_riscos::cmos;
use syracuse_riscos::os_byte::variable;

use super::disc::{Disc, VolumeResult};
use super::errors::{self, carried};
use super::system::{Drives, FilingSystem, SystemId};
use crate::Os;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Device {
    /// What is current when no filing system is.
    Nothing,
    Null,
    Printer,
    Vdu,
    RawVdu,
    Keyboard,
    RawKeyboard,
}

const DEVICES: [(Device, SystemId); 7] = [
    (Device::Nothing, SystemId::new(0, "")),
    (Device::Null, SystemId::new(13, "null")),
    (Device::Printer, SystemId::new(14, "printer")),
    (Device::Vdu, SystemId::new(17, "vdu")),
    (Device::RawVdu, SystemId::new(18, "rawvdu")),
    (Device::Keyboard, SystemId::new(19, "kbd")),
    (Device::RawKeyboard, SystemId::new(20, "rawkbd")),
];

impl Device {
    pub fn of(system: &SystemId) -> Option<Self> {
        DEVICES.iter().find(|(_, id)| id == system).map(|&(device, _)| device)
    }

    pub fn id(self) -> SystemId {
        DEVICES[self as usize].1.clone()
    }

    pub fn can_be_read(self) -> bool {
        matches!(self, Self::Null | Self::Keyboard | Self::RawKeyboard)
    }

    pub fn can_be_written(self) -> bool {
        matches!(self, Self::Null | Self::Printer | Self::Vdu | Self::RawVdu)
    }

    pub fn refusal(self) -> crate::Error {
        if self == Self::Nothing { errors::none_selected() } else { errors::bad_operation(self.id().name()) }
    }
}

/// Sends bytes to the printer port, unless the printer type is that which takes them nowhere.
pub fn print_on_paper(os: &mut Os, bytes: &[u8]) {
    if os.byte_variable(variable::PRINTER_TYPE) != 0 && !bytes.is_empty() {
        os.machine.notify(Notice::Printer(bytes.to_vec()));
    }
}

/// Makes any bytes fit to be shown as text, in the way that `*Configure DumpFormat` asks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PlainText {
    /// The byte that ended the last line, if it was the last byte.
    line_end: Option<u8>,
}

impl PlainText {
    const STYLE: u8 = 3;
    const TOP_BIT_IS_TEXT: u8 = 1 << 2;
    pub const DROP_TOP_BIT: u8 = 1 << 3;
    pub const EXPAND_TABS: u8 = 1 << 4;

    pub fn configured_format(os: &Os) -> u8 {
        os.machine.cmos()[cmos::DUMP_FORMAT]
    }

    pub fn is_printable(format: u8, byte: u8) -> bool {
        (b' '..0x7F).contains(&byte) || byte > 0x7F && format & Self::TOP_BIT_IS_TEXT != 0
    }

    /// Each line ends with `\n`, whichever one or two bytes ended it.
    pub fn convert(&mut self, format: u8, bytes: &[u8]) -> String {
        let mut text = String::new();
        for &byte in bytes {
            let before = self.line_end.take();
            match byte {
                b'\n' | b'\r' if before.is_some_and(|before| before != byte) => {}
                b'\n' | b'\r' => {
                    self.line_end = Some(byte);
                    text.push('\n');
                }
                b'\t' if format & Self::EXPAND_TABS != 0 => text += "        ",
                _ => text += &Self::shown(format, byte),
            }
        }
        text
    }

    fn shown(format: u8, byte: u8) -> String {
        const AS_GS_TRANS: u8 = 0;
        const AS_DOT: u8 = 1;
        const IN_DECIMAL: u8 = 2;
        match format & Self::STYLE {
            AS_GS_TRANS if byte == b'|' => "||".into(),
            _ if Self::is_printable(format, byte) => char::from(byte).into(),
            AS_GS_TRANS if byte > 0x7F => format!("|!{}", Self::shown(format, byte & 0x7F)),
            AS_GS_TRANS => format!("|{}", char::from(byte ^ 0x40)),
            AS_DOT => ".".into(),
            IN_DECIMAL => format!("<{byte}>"),
            _ => format!("<&{byte:02X}>"),
        }
    }
}

pub struct Devices;

impl FilingSystem for Devices {
    fn ids(&self, _os: &Os) -> Vec<SystemId> {
        DEVICES.into_iter().map(|(_, id)| id).collect()
    }

    fn module_titles(&self) -> &[&str] {
        &["SystemDevices"]
    }

    fn drives(&self) -> Drives {
        Drives::None
    }

    fn information(&self, _os: &Os, system: &SystemId) -> u32 {
        match Device::of(system) {
            Some(Device::Nothing) => 0x4000_0000,
            Some(Device::Printer) => 0xF000_0000 | system.number(),
            _ => 0x7000_0000 | system.number(),
        }
    }

    fn mount<'a>(&self, os: &'a mut Os, disc: &Disc) -> VolumeResult<Box<dyn Volume + 'a>> {
        Ok(Box::new(Outlet { os, device: Device::of(&disc.system).ok_or(VolumeError::NoDisc)? }))
    }
}

struct Outlet<'a, 'b> {
    os: &'a mut Os<'b>,
    device: Device,
}

impl Outlet<'_, '_> {
    fn refuse<T>(&self) -> VolumeResult<T> {
        Err(carried(self.device.refusal()))
    }
}

impl Volume for Outlet<'_, '_> {
    fn name(&self) -> String {
        String::new()
    }

    fn entry(&mut self, _path: &[String]) -> VolumeResult<Entry> {
        Err(VolumeError::NotFound)
    }

    fn list(&mut self, _path: &[String]) -> VolumeResult<Vec<Entry>> {
        self.refuse()
    }

    fn read(&mut self, _path: &[String], _offset: u32, _length: u32) -> VolumeResult<Vec<u8>> {
        self.refuse()
    }

    fn write(&mut self, _path: &[String], _offset: u32, data: &[u8]) -> VolumeResult<()> {
        match self.device {
            Device::Null => {}
            Device::Printer => print_on_paper(self.os, data),
            Device::RawVdu => self.os.print_bytes(data.to_vec()),
            Device::Vdu => self.os.print(&PlainText::default().convert(PlainText::configured_format(self.os), data)),
            Device::Nothing | Device::Keyboard | Device::RawKeyboard => return self.refuse(),
        }
        Ok(())
    }

    fn save(&mut self, path: &[String], _load: u32, _exec: u32, data: &[u8]) -> VolumeResult<()> {
        self.write(path, 0, data)
    }

    fn set_length(&mut self, _path: &[String], _length: u32) -> VolumeResult<()> {
        Ok(())
    }

    fn set_info(&mut self, _path: &[String], _load: u32, _exec: u32, _attributes: u8) -> VolumeResult<()> {
        Ok(())
    }

    fn create_directory(&mut self, _path: &[String]) -> VolumeResult<()> {
        self.refuse()
    }

    fn remove(&mut self, _path: &[String]) -> VolumeResult<()> {
        self.refuse()
    }

    fn rename(&mut self, _from: &[String], _to: &[String]) -> VolumeResult<()> {
        self.refuse()
    }

    fn space(&mut self) -> VolumeResult<(u64, u64)> {
        Ok((u32::MAX.into(), u32::MAX.into()))
    }
}
