//! MEMC, VIDC and IOC in words, for the console and the panels alike.

use syracuse_chips::memc::Mapping;
use syracuse_chips::vidc::Axis;
use syracuse_machine::{Chip, Machine};

use crate::error::{Result, refuse};

pub(crate) const CHIPS: [(&str, Chip); 5] =
    [("vidc", Chip::Vidc), ("memc", Chip::Memc), ("cam", Chip::Cam), ("ioc", Chip::Ioc), ("board", Chip::Board)];

const PHYSICAL_RAM: u32 = 0x0200_0000;
const MEMC_REGISTERS: [&str; 8] = ["Vinit", "Vstart", "Vend", "Cinit", "Sstart", "SendN", "Sptr", "Control"];
#[rustfmt::skip]
const VIDC_TIMING: [&str; 16] = [
    "HCR", "HSWR", "HBSR", "HDSR", "HDER", "HBER", "HCSR", "HIR", "VCR", "VSWR", "VBSR", "VDSR", "VDER", "VBER", "VCSR", "VCER",
];
#[rustfmt::skip]
const INTERRUPTS: [(&str, [&str; 8]); 3] = [
    ("IRQ A", ["Printer busy", "Ring or index", "Printer ack", "Flyback", "Power on", "Timer 0", "Timer 1", "Force"]),
    ("IRQ B", ["Podule FIQ", "Sound", "Serial", "Hard disc", "Disc change", "Podule", "Keyboard out", "Keyboard in"]),
    ("FIQ", ["Floppy data", "Floppy", "Econet", "C3", "C4", "C5", "Podule FIQ", "Force"]),
];

/// A titled table.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub title: String,
    pub rows: Vec<Vec<String>>,
}

macro_rules! row {
    ($($cell:expr),*) => { vec![$($cell.to_string()),*] };
}

fn section(title: &str, rows: Vec<Vec<String>>) -> Section {
    Section { title: title.to_owned(), rows }
}

fn name_within(chip: Chip, register: u32) -> Option<String> {
    // VIDC's registers are named by a write's top byte, which counts in fours.
    let register = if chip == Chip::Vidc { register.is_multiple_of(4).then_some(register / 4)? } else { register };
    let index = register as usize;
    Some(match (chip, register) {
        (Chip::Memc, _) => (*MEMC_REGISTERS.get(index)?).to_owned(),
        (Chip::Vidc, 0..0x10) => format!("Palette{register}"),
        (Chip::Vidc, 0x10) => "Border".to_owned(),
        (Chip::Vidc, 0x11..0x14) => format!("Cursor{}", register - 0x10),
        (Chip::Vidc, 0x18..0x20) => format!("Stereo{}", (register + 7) % 8),
        (Chip::Vidc, 0x20..0x30) => VIDC_TIMING[index - 0x20].to_owned(),
        (Chip::Vidc, 0x30) => "SFR".to_owned(),
        (Chip::Vidc, 0x38) | (Chip::Ioc, 0) => "Control".to_owned(),
        (Chip::Ioc, 0x04) => "Serial".to_owned(),
        (Chip::Ioc, 0x14) => "IrqClear".to_owned(),
        (Chip::Ioc, 0x18 | 0x28 | 0x38) => ["IrqMaskA", "IrqMaskB", "FiqMask"][index / 16 - 1].to_owned(),
        (Chip::Ioc, 0x40..0x80) if register.is_multiple_of(4) => {
            format!("T{}{}", register / 16 - 4, ["Low", "High", "Go", "Latch"][index / 4 % 4])
        }
        _ => return None,
    })
}

/// A register by Acorn's name for it, after its chip: `VIDC HCR`.
pub fn register_name(chip: Chip, register: u32) -> String {
    let name = name_within(chip, register).unwrap_or_else(|| format!("&{register:02X}"));
    format!("{} {name}", format!("{chip:?}").to_ascii_uppercase())
}

pub(crate) fn register_number(chip: Chip, name: &str) -> Result<u32> {
    let known = || (0..0x100).filter_map(|register| Some((register, name_within(chip, register)?)));
    match known().find(|(_, known)| known.eq_ignore_ascii_case(name)) {
        Some((register, _)) => Ok(register),
        None if known().next().is_none() => refuse!("there is no register '{name}': give its address"),
        None => refuse!(
            "there is no register '{name}': choose {}",
            known().map(|known| known.1).collect::<Vec<_>>().join(", ")
        ),
    }
}

fn on_off(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

pub fn memc_sections(machine: &Machine) -> Vec<Section> {
    let memc = machine.memc();
    let (control, pointers, page) = (memc.control(), &memc.pointers, memc.control().page_size());
    let at = |offset: u32| format!("&{:08X}", PHYSICAL_RAM + offset);

    let mut mappings: Vec<_> = memc.mappings().collect();
    mappings.sort_by_key(|mapping| (mapping.logical, mapping.physical));
    // An operating system parks its spare pages at one logical address.
    let joins = |a: &Mapping, b: &Mapping| {
        a.logical == b.logical || (a.ppl == b.ppl && a.logical + page == b.logical && a.physical + page == b.physical)
    };
    let mut map = vec![row!["Logical", "Size", "Physical", "PPL", "User mode"]];
    for run in mappings.chunk_by(joins) {
        let Mapping { logical, physical, ppl } = run[0];
        let access = match memc.user_access(ppl) {
            (_, true) => "read, write",
            (true, _) => "read",
            _ => "none",
        };
        let is_heap = run.windows(2).any(|pair| pair[0].logical == pair[1].logical);
        let physical = if is_heap { "(stacked)".to_owned() } else { at(physical) };
        map.push(row![
            format!("&{logical:08X}"),
            format!("{}K", run.len() as u32 * page / 1024),
            physical,
            ppl,
            access
        ]);
    }
    vec![
        section(
            "Control",
            vec![
                row!["Page size", format!("{}K", page / 1024), "OS mode", on_off(control.os_mode())],
                row!["Video DMA", on_off(control.video_dma()), "Sound DMA", on_off(control.sound_dma())],
                row![
                    "ROM cycle",
                    format!("{} clocks", control.rom_clocks(true)[0]),
                    "ROM at 0",
                    on_off(memc.rom_overlay())
                ],
            ],
        ),
        section(
            "DMA pointers",
            vec![
                row!["Vinit", at(pointers.vinit), "Sstart", at(pointers.sstart)],
                row!["Vstart", at(pointers.vstart), "SendN", at(pointers.send_next)],
                row!["Vend", at(pointers.vend), "SendC", at(pointers.send_current)],
                row!["Vptr", at(pointers.vptr), "Sptr", at(pointers.sptr)],
                row![
                    "Cinit",
                    at(pointers.cinit),
                    "Next buffer",
                    if pointers.next_buffer_valid { "ready" } else { "wanted" }
                ],
            ],
        ),
        section("Page map", map),
    ]
}

pub fn vidc_sections(machine: &Machine) -> Vec<Section> {
    let vidc = machine.vidc();
    let (across, down, (x, line)) = (vidc.horizontal(), vidc.vertical(), machine.beam());
    let line_rate = f64::from(vidc.pixel_rate_hz()) / f64::from(across.total);
    let extent = |axis: Axis| axis.display_end.saturating_sub(axis.display_start);
    let timing = |name: &str, axis: Axis| {
        let span = |start: u32, end: u32| format!("{start}-{end}");
        row![
            name,
            axis.total,
            axis.sync_end,
            span(axis.border_start, axis.border_end),
            span(axis.display_start, axis.display_end),
            span(axis.cursor_start, axis.cursor_end)
        ]
    };
    let colour = |register: usize| format!("&{:03X}", vidc.register(register) & 0xFFF);
    let colours =
        |name: &str, registers: std::ops::Range<usize>| [row![name], registers.map(colour).collect()].concat();
    let region =
        [(vidc.beam().in_display, "display"), (vidc.beam().in_border, "border")].into_iter().find(|part| part.0);
    vec![
        section(
            "Picture",
            vec![
                row![
                    "Display",
                    format!("{} x {}, {} bits a pixel", extent(across), extent(down), vidc.bits_per_pixel())
                ],
                row![
                    "Rates",
                    format!(
                        "{:.3} MHz, {:.3} kHz, {:.2} Hz{}",
                        f64::from(vidc.pixel_rate_hz()) / 1e6,
                        line_rate / 1e3,
                        line_rate / f64::from(down.total),
                        if vidc.interlaced() { ", interlaced" } else { "" }
                    )
                ],
                row!["Beam", format!("line {line}, pixel {x}, in the {}", region.map_or("blanking", |part| part.1))],
            ],
        ),
        section(
            "Timing",
            vec![
                row!["", "Total", "Sync", "Border", "Display", "Cursor"],
                timing("Pixels", across),
                timing("Lines", down),
            ],
        ),
        section(
            "Palette, as &BGR",
            vec![colours("0-7", 0..8), colours("8-15", 8..16), colours("Border", 16..17), colours("Cursor", 17..20)],
        ),
        section(
            "Sound",
            vec![
                row!["Sample period", format!("{:.1} us", vidc.sound_fetch_interval().as_secs_f64() * 1e6 / 16.0)],
                row!["Stereo image", vidc.stereo_image().map(|position| position.to_string()).join(" ")],
            ],
        ),
    ]
}

pub fn ioc_sections(machine: &Machine) -> Vec<Section> {
    let ioc = machine.ioc();
    let mut sections = Vec::new();
    for (((title, names), status), mask) in INTERRUPTS.into_iter().zip(ioc.status()).zip(ioc.masks()) {
        let source = |(bit, name): (u8, &str)| {
            let (is_active, is_enabled) = (status >> bit & 1 != 0, mask >> bit & 1 != 0);
            let state = [["-", "active"], ["-", "requesting"]][usize::from(is_enabled)][usize::from(is_active)];
            row![bit, name, if is_enabled { "enabled" } else { "masked" }, state]
        };
        let title = format!("{title}: status &{status:02X}, mask &{mask:02X}");
        sections.push(section(&title, (0..).zip(names).map(source).collect()));
    }
    let mut timers = vec![row!["Timer", "Latch", "Count", "Period"]];
    for (name, timer) in ["0", "1", "2 (serial)", "3 (keyboard)"].into_iter().zip(ioc.timers()) {
        let period = format!("{:.1} us", (f64::from(timer.latch()) + 1.0) / 2.0);
        timers.push(row![name, timer.latch(), timer.count(machine.now()), period]);
    }
    sections.insert(0, section("Timers", timers));
    sections
}
