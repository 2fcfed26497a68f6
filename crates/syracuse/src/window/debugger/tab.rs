//! The list of panels.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Screen,
    Disassembly,
    Source,
    Registers,
    Stack,
    Watches,
    Breakpoints,
    Console,
    Tables,
    Memory,
    Picture,
    Timeline,
    Profiler,
    Memc,
    Vidc,
    Ioc,
}

pub const TABS: [(Tab, &str); 16] = [
    (Tab::Screen, "Screen"),
    (Tab::Disassembly, "Disassembly"),
    (Tab::Source, "Source"),
    (Tab::Registers, "Registers"),
    (Tab::Stack, "Call stack"),
    (Tab::Watches, "Watches"),
    (Tab::Breakpoints, "Breakpoints"),
    (Tab::Console, "Console"),
    (Tab::Tables, "Tables"),
    (Tab::Memory, "Memory"),
    (Tab::Picture, "Picture"),
    (Tab::Timeline, "Timeline"),
    (Tab::Profiler, "Profiler"),
    (Tab::Memc, "MEMC"),
    (Tab::Vidc, "VIDC"),
    (Tab::Ioc, "IOC"),
];
