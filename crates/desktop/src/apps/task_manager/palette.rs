//! The palette's icon, whose menu has the screen modes. Its task also tells the others when the palette changes.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Command, Module, Os, Result, command, text, words};
use syracuse_riscos::{service, swi};

use crate::apps::runtime::kit::{
    BarPlace, Bell, ButtonType, Event, Icon, Item, Menu, Message, OpenMenu, Rect, Transfer, message,
};
use crate::apps::runtime::{self, App, Apps, Block, System, Wants};

/// On the icon bar, as RISC OS has it.
const PRIORITY: u32 = 0x4000_0000;
const PALETTE_FILE: u32 = 0xFED;
/// Wimp_ReadSysInfo's reason.
const READ_MODE: u32 = 1;
const LAST_STANDARD_MODE: u32 = 46;
/// Modes that are narrower, in pixels, are of no use for a desktop. They can still be typed.
const LEAST_WIDTH: u32 = 640;

// Mode variables.
const FLAGS: u32 = 0;
const LOG2_BITS_PER_PIXEL: u32 = 9;
const LAST_X: u32 = 11;
const LAST_Y: u32 = 12;
/// In the flags: it has no graphics, or has gaps between its rows.
const IS_FOR_TEXT: u32 = 0b101;

pub fn register(calls: &mut Calls) {
    runtime::register::<Palette>(calls);
    runtime::start_with_desktop::<Palette>(calls);
    calls.service_call(service::WIMP_PALETTE, |os| Apps::ring(os, Palette::NAME));
    calls.commands(COMMANDS);
}

const COMMANDS: &[Command] = &[
    command(Palette::COMMAND, "", (0, 0), "Puts the palette on the icon bar, as the desktop does.", |os, _| {
        if Apps::of(os).is_running(Palette::NAME) { Ok(()) } else { runtime::run::<Palette>(os, "") }
    }),
    command(
        "Desktop_SetPalette",
        "RGB0 .. RGB15 RGBbor RGBms1 RGBms2 RGBms3",
        (20, 20),
        "Sets the desktop's colours, its border's and the pointer's, each as BBGGRR in hexadecimal.",
        set_palette,
    ),
];

fn set_palette(os: &mut Os, tail: &str) -> Result {
    let colour = |word| text::parse_number(word, 16).map(|colour| colour << 8);
    let colours = words(tail).into_iter().map(colour).collect::<Result<Vec<u32>>>()?;
    let block = os.scratch_string(&" ".repeat(4 * colours.len()));
    os.write_words(block, &colours)?;
    os.call_swi(swi::Wimp_SetPalette, &[0, block]);
    Ok(())
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Palette {
    bell: Bell,
    menu: OpenMenu<Choice>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Choice {
    Mode(u32),
    TypedMode,
}

impl App for Palette {
    const NAME: &str = "Palette Utility";
    const COMMAND: &str = "Desktop_Palette";
    const MESSAGES: &[u32] = &[message::DATA_LOAD];

    async fn start(&mut self, system: &System, _arguments: &str) -> Result {
        self.bell = Bell::fit(system).await?;
        let icon = Icon::sprite(Rect::new(0, 0, 68, 68), "palette").button_type(ButtonType::Click);
        icon.put_on_bar(system, BarPlace::Right(PRIORITY)).await.map(drop)
    }

    async fn handle(&mut self, system: &System, event: Event) -> Result {
        match event {
            Event::Click(click) => self.menu.show(system, mode_menu(system).await?, click).await,
            Event::MenuChoice(path) => self.choose(system, &path).await,
            Event::PollWord => {
                self.bell.silence(system).await?;
                Message::new(message::PALETTE_CHANGE, Block::new()).send(system, message::EVERYONE).await.map(drop)
            }
            Event::Message(load) if load.action == message::DATA_LOAD => load_palette(system, &load).await,
            _ => Ok(()),
        }
    }

    fn wants(&self) -> Wants {
        Wants { poll_word: self.bell.poll_word(), ..Wants::default() }
    }
}

impl Palette {
    async fn choose(&mut self, system: &System, path: &[usize]) -> Result {
        let mode = match self.menu.chosen(system, path).await? {
            Some((Choice::Mode(mode), _)) => mode,
            Some((Choice::TypedMode, typed)) => text::parse_number(&typed, 10)?,
            None => return Ok(()),
        };
        self.menu.close(system).await?;
        system.swi(swi::Wimp_SetMode, (mode,)).await.map(drop)
    }
}

async fn load_palette(system: &System, load: &Message) -> Result {
    let file = Transfer::of(load);
    if file.file_type != PALETTE_FILE {
        return Ok(());
    }
    system.swi(swi::OS_CLI, (&format!("%WimpPalette {}", file.name),)).await?;
    Transfer::acknowledge_load(system, load).await
}

struct ScreenMode {
    number: u32,
    log2_bits: u32,
    /// In pixels.
    size: [u32; 2],
}

/// Describes a mode, if it suits the desktop, the monitor can show it, and there is memory for it.
async fn usable_mode(system: &System, number: u32) -> Result<Option<ScreenMode>> {
    if system.swi(swi::OS_CheckModeValid, (number,)).await?.carry() {
        return Ok(None);
    }
    let mut values = [FLAGS, LOG2_BITS_PER_PIXEL, LAST_X, LAST_Y];
    for value in &mut values {
        *value = system.swi(swi::OS_ReadModeVariable, (number, *value)).await?.r[2];
    }
    let [flags, log2_bits, last_x, last_y] = values;
    let size = [last_x, last_y].map(|last| last.wrapping_add(1));
    Ok((flags & IS_FOR_TEXT == 0 && size[0] >= LEAST_WIDTH).then_some(ScreenMode { number, log2_bits, size }))
}

/// A submenu of sizes for each number of colours.
async fn mode_menu(system: &System) -> Result<Menu<Choice>> {
    let present = system.swi(swi::Wimp_ReadSysInfo, (READ_MODE,)).await?.r[0];
    let mut modes = Vec::new();
    for number in 0..=LAST_STANDARD_MODE {
        modes.extend(usable_mode(system, number).await?);
    }
    modes.sort_by_key(|mode| (mode.log2_bits, mode.size));
    let mut items = Vec::new();
    for group in modes.chunk_by(|a, b| a.log2_bits == b.log2_bits) {
        let title = format!("{} colours", 1 << (1 << group[0].log2_bits.min(3)));
        let sizes = group.iter().map(|&ScreenMode { number, size: [width, height], .. }| {
            Item::new(&format!("{width:4} x {height}  (mode {number})"), Choice::Mode(number)).ticked(number == present)
        });
        let has_present = group.iter().any(|mode| mode.number == present);
        items.push(Item::heading(&title).ticked(has_present).submenu(Menu::new(&title, sizes.collect())));
    }
    let number = Item::writable(&present.to_string(), 3, "A0-9", Choice::TypedMode);
    items.push(Item::heading("Mode number").submenu(Menu::new("Mode", vec![number])));
    Ok(Menu::new("Screen", items))
}
