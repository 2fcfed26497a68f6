//! The Free module: a window that shows how full a disc is, and the routines that filing systems register for it.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::psr;
use syracuse_kernel::{Calls, Command, Error, Gate, Module, Os, Result, Routine, command, registers, text};
use syracuse_riscos::reason::fs_control;
use syracuse_riscos::{error, swi};

use super::files::{self, describe};
use crate::apps::runtime::kit::{Event, Icon, Rect, Redraw, Window, WindowSpec, colour, icon_flag, window_flag};
use crate::apps::runtime::{self, App, Block, Nulls, System, Wants};

const MOST_ROUTINES: usize = 256;

// The reasons with which a routine is called.
const GET_NAME: u32 = 1;
const GET_SPACE: u32 = 2;
/// A routine's block has its results, its stack and then the device's name.
const STACK_TOP: u32 = 512;

/// In centiseconds.
const BETWEEN_READINGS: u32 = 200;

const ROWS: [(&str, u8); 3] = [("Free", colour::GREEN), ("Used", colour::RED), ("Size", colour::LIGHT_BLUE)];
const BAR_LEFT: i32 = 248;
const BAR_WIDTH: i32 = 400;
const WIDTH: i32 = BAR_LEFT + BAR_WIDTH + 16;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Free {
    /// Each with its filing system's number. The latest counts.
    routines: Vec<(u32, Routine)>,
}

impl Module for Free {
    const TITLE: &str = "Free";
    const VERSION: Option<&str> = Some("0.21");

    fn register(calls: &mut Calls) {
        runtime::register::<FreeWindow>(calls);
        calls.swi(swi::Free_Register, add_routine);
        calls.swi(swi::Free_DeRegister, remove_routine);
        calls.rest_of_chunk(swi::Free_DeRegister, |_| {
            Err(Error::swi_out_of_range(error::SWI_OUT_OF_RANGE, Self::TITLE))
        });
        calls.commands(COMMANDS);
    }
}

const COMMANDS: &[Command] = &[command(
    FreeWindow::COMMAND,
    "-FS <filing system> <device>",
    (3, 3),
    "Shows a disc's free space in a window.",
    show_free,
)];

fn registration(os: &Os) -> (u32, Routine) {
    (os.reg(0), Routine { address: os.reg(1), r12: os.reg(2) })
}

fn add_routine(os: &mut Os) -> Result {
    remove_routine(os);
    let new = registration(os);
    let routines = &mut Free::of_mut(os).routines;
    if routines.len() >= MOST_ROUTINES {
        return Err(Error::system_heap_full());
    }
    routines.push(new);
    Ok(())
}

fn remove_routine(os: &mut Os) {
    let old = registration(os);
    Free::of_mut(os).routines.retain(|&known| known != old);
}

/// The filing system and the device.
fn parse(tail: &str) -> Result<(String, String)> {
    let values = text::read_keywords("FS/A/K,Device/A", tail)?;
    Ok((values[0].unwrap_or_default().into(), values[1].unwrap_or_default().into()))
}

fn show_free(os: &mut Os, tail: &str) -> Result {
    parse(tail)?;
    runtime::run::<FreeWindow>(os, tail)
}

/// A task for each window.
#[derive(Clone, Default, Serialize, Deserialize)]
struct FreeWindow {
    filing_system: String,
    number: u32,
    device: String,
    window: Window,
    /// As `ROWS` has them.
    sizes: [u32; 3],
    next_reading: u32,
}

impl App for FreeWindow {
    const NAME: &str = "Free";
    const COMMAND: &str = "ShowFree";
    const MESSAGES: &[u32] = &[];

    async fn start(&mut self, system: &System, arguments: &str) -> Result {
        (self.filing_system, self.device) = parse(arguments)?;
        let [_, number, found, ..] =
            system.swi(swi::OS_FSControl, (fs_control::LOOK_UP_SYSTEM, &self.filing_system, 0)).await?.r;
        if found == 0 {
            return Err(Error::new(0, "Unknown filing system"));
        }
        self.number = number;
        self.sizes = self.read_sizes(system).await?;
        self.next_reading = system.time().await?.wrapping_add(BETWEEN_READINGS);
        let spec = WindowSpec::dialogue(&self.read_name(system).await?, WIDTH, 196, Vec::new());
        let spec = spec.with(window_flag::BACK_ICON | window_flag::CLOSE_ICON).without(window_flag::AUTO_REDRAW);
        self.window = spec.create(system).await?;
        self.window.open_centred(system).await
    }

    async fn handle(&mut self, system: &System, event: Event) -> Result {
        match event {
            Event::Null => self.read_again(system).await?,
            Event::Redraw(window) => {
                let mut redraw = Redraw::of(window);
                while redraw.next(system).await?.is_some() {
                    for icon in self.picture() {
                        icon.plot(system).await?;
                    }
                }
            }
            Event::Open(placement) => placement.open(system).await?,
            Event::Close(_) => system.quit(),
            _ => {}
        }
        Ok(())
    }

    fn wants(&self) -> Wants {
        Wants { nulls: Nulls::From(self.next_reading), poll_word: None }
    }
}

impl FreeWindow {
    fn root(&self) -> String {
        format!("{}::{}.$", self.filing_system, self.device.trim_start_matches(':'))
    }

    async fn read_name(&self, system: &System) -> Result<String> {
        match self.call_routine(system, GET_NAME).await? {
            Some(results) => Ok(format!("{}::{}", self.filing_system, results.text_at(0))),
            None => Ok(files::canonical(system, &self.root()).await?.trim_end_matches(".$").into()),
        }
    }

    async fn read_sizes(&self, system: &System) -> Result<[u32; 3]> {
        if let Some(results) = self.call_routine(system, GET_SPACE).await? {
            let [size, free, used] = results.words_at(0);
            // No size means the same as before.
            return Ok([free, used, if size == 0 { self.sizes[2] } else { size }]);
        }
        let [free, _, size, ..] = system.swi(swi::OS_FSControl, (fs_control::READ_FREE_SPACE, &self.root())).await?.r;
        Ok([free, size.saturating_sub(free), size])
    }

    /// The window closes if its disc has gone.
    async fn read_again(&mut self, system: &System) -> Result {
        self.next_reading = system.time().await?.wrapping_add(BETWEEN_READINGS);
        match self.read_sizes(system).await {
            Ok(sizes) if sizes == self.sizes => {}
            Ok(sizes) => {
                self.sizes = sizes;
                self.window.invalidate_all(system).await?;
            }
            Err(_) => system.quit(),
        }
        Ok(())
    }

    /// Calls the filing system's routine, if it has one, in user mode with its return address on the stack.
    async fn call_routine(&self, system: &System, reason: u32) -> Result<Option<Block>> {
        let number = self.number;
        let find = move |os: &mut Os| Ok(Free::of(os).routines.iter().rfind(|(own, _)| *own == number).copied());
        let Some((_, routine)) = system.now(find).await? else { return Ok(None) };
        let block = system.keep(Block::new().sized(STACK_TOP as usize).text(&self.device)).await?;
        let top = block.wrapping_add(STACK_TOP);
        let call = system.call(move |os| {
            let gate = os.gate(routine, registers(&[reason, number, block, top]));
            os.enter(Gate { psr: psr::USR, stacked: true, stack: Some(top), catch: false, ..gate });
            Ok(())
        });
        let outcome = call.await;
        let results = system.read(block, STACK_TOP / 2).await?;
        system.free(block).await?;
        outcome.map(|_| Some(results))
    }

    fn picture(&self) -> Vec<Icon> {
        let whole = u64::from(self.sizes[2].max(1));
        let mut icons = Vec::new();
        for ((top, (caption, fill)), size) in (0..).map(|row| -12 - 60 * row).zip(ROWS).zip(self.sizes) {
            let length = (u64::from(size).min(whole) * BAR_WIDTH as u64).div_ceil(whole) as i32;
            let bar = Icon::label(Rect::sized(BAR_LEFT, top - 12, length.max(4), 28), "");
            icons.push(Icon::caption(Rect::sized(8, top, 88, 52), caption));
            icons.push(Icon::display(Rect::sized(100, top, 132, 52), &describe::size(size.into())));
            icons.push(bar.with(icon_flag::FILLED | icon_flag::BORDER).coloured(colour::BLACK, fill));
        }
        icons
    }
}
