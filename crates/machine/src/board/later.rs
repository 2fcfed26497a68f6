//! The boards from the A5000 on: IOEB, an 82C711 with IDE, the ID chip and, in the A4, the LCD and battery controllers.

use serde::{Deserialize, Serialize};
use syracuse_chips::bmu::Bmu;
use syracuse_chips::ds2401::Ds2401;
use syracuse_chips::floppy_drive::Drives;
use syracuse_chips::ide::Ide;
use syracuse_chips::ioc::pin;
use syracuse_chips::ioeb::{Ioeb, MonitorLead};
use syracuse_chips::lcd::Lcd;
use syracuse_chips::serial_line::SerialLine;
use syracuse_chips::upc82c711::{Configuration, Fdc, Port, Uart};

use super::hard_discs::{self, HostPlatters};
use super::{Activity, ECONET_BANK, LATCH_BANK, Lines, Peripherals, SCL, SDA, flag, ioc_bank};
use crate::{Config, Host, JoystickInterface, Model, Monitor, Time};

/// Every machine has the same one, so that a run is the same on every host.
const SERIAL_NUMBER: [u8; 6] = [0x31, 0x41, 0x59, 0, 0, 0];
/// The ID chip is on IOC's C3.
const ID_PIN: u8 = 1 << 3;
const JOYSTICK_PORTS: u32 = 0x78;

// What is wired to IOC's inputs.
const PRINTER_IRQ_A: u8 = 1 << 0;
const SERIAL_IRQ_B: u8 = 1 << 2;
const HARD_DISC_IRQ_B: u8 = 1 << 3;
const FLOPPY_IRQ_B: u8 = 1 << 4;
const FLOPPY_DATA_FIQ: u8 = 1 << 0;
const SERIAL_FIQ: u8 = 1 << 4;

// Where devices lie outside IOC's banks. The floppy's DMA port has two parts, of which the second ends a transfer.
const UPC: u32 = 0x1_0000;
const FLOPPY_DATA: u32 = 0x1_2000;
const FLOPPY_LAST_DATA: u32 = 0x2_A000;
const LCD: u32 = 0x2_C000;
const LCD_END: u32 = 0x3_0000;

// The printer's control and status registers.
const STROBE: u8 = 1 << 0;
const INTERRUPT_ON_ACKNOWLEDGE: u8 = 1 << 4;
const NO_ERROR: u8 = 1 << 3;
const SELECTED: u8 = 1 << 4;
const NOT_ACKNOWLEDGING: u8 = 1 << 6;
const NOT_BUSY: u8 = 1 << 7;

enum Device {
    Upc(u16),
    FloppyData { terminal_count: bool },
    Lcd(usize),
    Econet,
    Ioeb,
}

impl Device {
    fn at(address: u32) -> Option<Self> {
        let register = address >> 2 & 0x3FF;
        match (ioc_bank(address), address & 0x7_FFFF) {
            (Some(ECONET_BANK), _) => Some(Self::Econet),
            (Some(LATCH_BANK), _) => Some(Self::Ioeb),
            (None, UPC..FLOPPY_DATA) => Some(Self::Upc(register as u16)),
            (None, offset @ FLOPPY_DATA..LCD) => Some(Self::FloppyData { terminal_count: offset >= FLOPPY_LAST_DATA }),
            (None, LCD..LCD_END) => Some(Self::Lcd(register as usize)),
            _ => None,
        }
    }
}

/// What only the A4 has.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Portable {
    lcd: Lcd,
    battery: Bmu,
    shows_panel: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct LaterIo {
    ioeb: Ioeb,
    configuration: Configuration,
    fdc: Fdc,
    uart: Uart,
    ide: Ide,
    printer_control: u8,
    id_chip: Ds2401,
    portable: Option<Portable>,
    has_joystick_ports: bool,
    /// The selected drive's index pulse goes to IOC's IF.
    next_index: Time,
    /// Set afresh before each read that needs it.
    #[serde(skip)]
    pub in_hsync: bool,
}

impl LaterIo {
    pub fn new(config: &Config) -> Self {
        let (grounded, joined_to_hsync) = match config.monitor {
            Monitor::Standard => (0, 1 << 0),
            Monitor::Multisync => (0, 1 << 2),
            Monitor::Vga => (1 << 0, 0),
            Monitor::HighResMono | Monitor::Lcd => (0, 0),
        };
        let shows_panel = config.monitor == Monitor::Lcd;
        Self {
            ioeb: Ioeb::new(MonitorLead { grounded, joined_to_hsync }),
            // RISC OS 3.00 knows only the 82C710.
            configuration: Configuration::new(config.model == Model::A5000),
            fdc: Fdc::default(),
            uart: Uart::default(),
            ide: Ide::new(hard_discs::fitted(config)),
            printer_control: 0,
            id_chip: Ds2401::new(SERIAL_NUMBER),
            portable: (config.model == Model::A4).then(|| Portable {
                lcd: Lcd::default(),
                battery: Bmu::default(),
                shows_panel,
            }),
            has_joystick_ports: config.model == Model::A3010 || config.joystick == JoystickInterface::A3010,
            next_index: Time::NEVER,
            in_hsync: false,
        }
    }

    pub fn reset(&mut self, peripherals: &mut Peripherals, now: Time) {
        self.ioeb.reset();
        self.configuration.reset();
        self.fdc.reset(&mut peripherals.drives, now);
        self.uart.reset();
        self.ide.reset();
        self.printer_control = 0;
        self.next_index = Time::NEVER;
        if let Some(portable) = &mut self.portable {
            portable.lcd = Lcd::default();
        }
    }

    pub fn peek(&self, address: u32, peripherals: &Peripherals) -> Option<u16> {
        let byte = match Device::at(address)? {
            Device::Upc(number) => match self.configuration.port_at(number) {
                Port::Ide(register) => return Some(self.ide.peek(register)),
                Port::IdeControl => self.ide.status(),
                Port::Floppy(register) => self.fdc.peek(register, &peripherals.drives),
                Port::Serial(register) => self.uart.peek(register),
                Port::PrinterData => peripherals.printer.data(),
                Port::PrinterStatus => {
                    let pins = peripherals.printer.pins(&peripherals.joysticks);
                    7 | NO_ERROR | SELECTED | flag(pins.acknowledge, NOT_ACKNOWLEDGING) | flag(!pins.busy, NOT_BUSY)
                }
                Port::PrinterControl => 0xC0 | self.printer_control,
                Port::Other => self.configuration.read(number)?,
            },
            Device::FloppyData { .. } => self.fdc.peek_data(),
            Device::Lcd(register) => self.portable.as_ref()?.lcd.read(register)?,
            Device::Econet => peripherals.joysticks.read_rtfm(address)?,
            Device::Ioeb if address & 0x78 == JOYSTICK_PORTS && self.has_joystick_ports => {
                peripherals.joysticks.read_a3010(address & 4 != 0)
            }
            Device::Ioeb => self.ioeb.read(address, self.in_hsync)?,
        };
        Some(byte.into())
    }

    pub fn read(&mut self, address: u32, peripherals: &mut Peripherals, now: Time) -> Option<u16> {
        match Device::at(address)? {
            Device::Upc(number) => match self.configuration.port_at(number) {
                Port::Ide(register) => Some(self.ide.read(register, now)),
                Port::Floppy(register) => Some(self.fdc.read(register, &peripherals.drives).into()),
                Port::Serial(register) => Some(self.uart.read(register, now).into()),
                _ => self.peek(address, peripherals),
            },
            Device::FloppyData { terminal_count } => Some(self.fdc.read_data(terminal_count).into()),
            _ => self.peek(address, peripherals),
        }
    }

    pub fn write(&mut self, address: u32, value: u16, peripherals: &mut Peripherals, now: Time) {
        let byte = value as u8;
        match (Device::at(address), &mut self.portable) {
            (Some(Device::Upc(number)), _) => self.write_port(number, value, peripherals, now),
            (Some(Device::FloppyData { terminal_count }), _) => self.fdc.write_data(byte, terminal_count),
            (Some(Device::Lcd(register)), Some(portable)) => portable.lcd.write(register, byte),
            (Some(Device::Ioeb), _) => self.ioeb.write(address, byte),
            _ => {}
        }
    }

    fn write_port(&mut self, number: u16, value: u16, peripherals: &mut Peripherals, now: Time) {
        let byte = value as u8;
        self.configuration.write(number, byte);
        match self.configuration.port_at(number) {
            Port::Ide(register) => self.ide.write(register, value, now),
            Port::IdeControl => self.ide.write_control(byte, now),
            Port::Floppy(register) => {
                self.fdc.write(register, byte, &mut peripherals.drives, now);
                self.next_index = peripherals.drives.next_index(now);
            }
            Port::Serial(register) => self.uart.write(register, byte, now),
            Port::PrinterData => {
                let acknowledged = peripherals.printer.set_data(byte, &mut peripherals.joysticks);
                self.note_acknowledgement(acknowledged);
            }
            Port::PrinterControl => {
                self.printer_control = byte & 0x3F;
                peripherals.printer.set_strobe(byte & STROBE != 0, &peripherals.joysticks, now);
            }
            Port::PrinterStatus | Port::Other => {}
        }
    }

    fn note_acknowledgement(&mut self, acknowledged: bool) {
        self.ioeb.printer_interrupt |= acknowledged && self.printer_control & INTERRUPT_ON_ACKNOWLEDGE != 0;
    }

    pub fn drives_changed(&mut self, drives: &Drives, now: Time) {
        self.fdc.drives_changed(drives, now);
        self.next_index = drives.next_index(now);
    }

    pub fn set_control_pins(&mut self, pins: u8, now: Time) {
        self.id_chip.set_input(pins & ID_PIN != 0, now);
        if let Some(portable) = &mut self.portable {
            portable.battery.drive(pins & SCL != 0, pins & SDA != 0);
        }
    }

    pub fn next_event(&self) -> Time {
        let discs = self.fdc.next_event().min(self.next_index).min(self.ide.next_event());
        discs.min(self.uart.line.next_event()).min(self.id_chip.next_event())
    }

    pub fn step(&mut self, peripherals: &mut Peripherals, now: Time, host: &mut dyn Host) {
        if self.fdc.next_event() <= now {
            return self.fdc.step(&mut peripherals.drives, now);
        }
        if self.ide.next_event() <= now {
            return self.ide.step(&mut HostPlatters(host), now);
        }
        if self.next_index <= now {
            peripherals.if_edge = true;
            self.next_index = peripherals.drives.next_index(now);
        }
        self.uart.advance(now);
        self.id_chip.advance(now);
        self.note_acknowledgement(peripherals.printer.advance(now));
    }

    pub fn lines(&self) -> Lines {
        let serial = self.uart.interrupt();
        let battery_pulls = self.portable.as_ref().is_some_and(|portable| !portable.battery.sda());
        Lines {
            irq_a_levels: flag(self.ioeb.printer_interrupt, PRINTER_IRQ_A),
            irq_b: flag(serial, SERIAL_IRQ_B)
                | flag(self.ide.interrupt(), HARD_DISC_IRQ_B)
                | flag(self.fdc.interrupt(), FLOPPY_IRQ_B),
            fiq: flag(self.fdc.data_request(), FLOPPY_DATA_FIQ) | flag(serial, SERIAL_FIQ),
            control_pins: (pin::C0_TO_C5 | pin::IF) & !flag(!self.id_chip.output(), ID_PIN) & !flag(battery_pulls, SDA),
        }
    }

    pub fn vidc_clock_hz(&self) -> u32 {
        self.portable.as_ref().and_then(|portable| portable.lcd.vidc_clock_hz()).unwrap_or(self.ioeb.vidc_clock_hz())
    }

    pub fn lcd_greys(&self) -> Option<[u8; 16]> {
        self.portable.as_ref().filter(|portable| portable.shows_panel).map(|portable| portable.lcd.greys())
    }

    pub fn receive_serial(&mut self, byte: u8, now: Time) {
        self.uart.receive(byte, now);
    }

    pub fn serial_line(&mut self) -> &mut SerialLine {
        &mut self.uart.line
    }

    pub fn activity(&self) -> Activity {
        let (hard_disc_busy, hard_disc_sectors) = (self.ide.is_busy(), self.ide.sectors_moved());
        Activity { floppy_busy: self.fdc.is_busy(), hard_disc_busy, hard_disc_sectors, ..Activity::default() }
    }
}
