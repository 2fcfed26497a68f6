//! The task that has the drives' icons on the icon bar.

mod device;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Command, Module, Os, Result, command, program};
use syracuse_riscos::reason::fs_control;
use syracuse_riscos::swi;

use self::device::{Device, Kind};
use super::files;
use super::protocol::{self, CLOSE_DIR, OPEN_DIR};
use crate::apps::runtime::kit::{Buttons, Click, Event, Item, LiveIcon, Menu, Message, OpenMenu, message};
use crate::apps::runtime::{self, App, Apps, System};

const LONGEST_DISC_NAME: usize = 10;
const DISC_NAME_VALIDATION: &str = "A~ .:*#$&@^%\\\\\"|";
const FORMATS: [(&str, char); 4] = [("1.6M (F)", 'F'), ("800K (E)", 'E'), ("800K (D)", 'D'), ("640K (L)", 'L')];

/// It stands for the filers of all the built-in filing systems.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct DiscFiler;

impl Module for DiscFiler {
    const TITLE: &str = "ADFSFiler";
    const VERSION: Option<&str> = Some("0.61");

    fn register(calls: &mut Calls) {
        runtime::register::<Discs>(calls);
        runtime::start_with_filer::<Discs>(calls);
        calls.commands(COMMANDS);
    }

    fn finalise(os: &mut Os) -> Result {
        Apps::of(os).task_of(Discs::NAME).map_or(Ok(()), |task| program::kill_task(os, task))
    }
}

const COMMANDS: &[Command] = &[command(
    Discs::COMMAND,
    "",
    (0, 0),
    "Is how the Filer puts the drives on the icon bar.",
    runtime::run_if_offered::<Discs>,
)];

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Choice {
    Name,
    Dismount,
    Format(char),
    Verify,
    Free,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Discs {
    icons: Vec<(Device, LiveIcon)>,
    menu: OpenMenu<Choice>,
    /// The one that the menu is for.
    subject: Option<Device>,
    /// The Filer's handle. This task ends with that one.
    filer: Option<u32>,
}

impl App for Discs {
    const NAME: &str = "Discs";
    const COMMAND: &str = "Desktop_ADFSFiler";
    const MESSAGES: &[u32] = &[message::TASK_CLOSE_DOWN, message::HELP_REQUEST, protocol::OPEN_DIR_AT];

    async fn start(&mut self, system: &System, _: &str) -> Result {
        self.filer = system.now(|os| Ok(Apps::of(os).handle_of(protocol::FILER))).await?;
        self.update_icons(system).await
    }

    async fn handle(&mut self, system: &System, event: Event) -> Result {
        match event {
            Event::Click(click) => {
                let outcome = self.click(system, click).await;
                // Nothing tells of a disc that the host has added, or that a command has named.
                self.update_icons(system).await.and(outcome)
            }
            Event::MenuChoice(items) => self.choose(system, &items).await,
            Event::Message(received) => self.receive(system, &received).await,
            _ => Ok(()),
        }
    }
}

impl Discs {
    async fn update_icons(&mut self, system: &System) -> Result {
        let devices = device::find_all(system).await;
        let gone: Vec<_> = self.icons.extract_if(.., |(device, _)| !devices.contains(device)).collect();
        for (_, icon) in gone {
            icon.delete(system).await?;
        }
        for (index, device) in (0..).zip(devices) {
            if self.icons.iter().all(|(shown, _)| *shown != device) {
                let icon = device.icon(system).await.put_on_bar(system, device.place(index)).await?;
                self.icons.push((device, icon));
            }
        }
        Ok(())
    }

    async fn click(&mut self, system: &System, click: Click) -> Result {
        let Some((device, _)) = self.icons.iter().find(|(_, icon)| icon.handle == click.icon).cloned() else {
            return Ok(());
        };
        if click.buttons != Buttons::MENU {
            return tell_filer(system, OPEN_DIR, &files::canonical(system, &device.root()).await?).await;
        } else if device.kind != Kind::Applications {
            self.menu.show(system, menu_for(system, &device).await, click).await?;
            self.subject = Some(device);
        }
        Ok(())
    }

    async fn choose(&mut self, system: &System, items: &[usize]) -> Result {
        let stays_open = Click::now(system).await?.buttons.is_adjust();
        let Some(device) = self.subject.clone() else { return Ok(()) };
        if let Some((choice, typed)) = self.menu.chosen(system, items).await? {
            carry_out(system, &device, choice, &typed).await?;
            self.update_icons(system).await?;
        }
        if stays_open { self.menu.show_again(system, menu_for(system, &device).await).await } else { Ok(()) }
    }

    async fn receive(&mut self, system: &System, received: &Message) -> Result {
        match received.action {
            message::TASK_CLOSE_DOWN if Some(received.sender) == self.filer => system.quit(),
            // It may be on a disc that has just been added.
            protocol::OPEN_DIR_AT => self.update_icons(system).await?,
            message::HELP_REQUEST => {
                const HELP: &str = "This is a drive or a disc.|MClick SELECT to see its files.";
                received.reply(system, message::HELP_REPLY, HELP).await?;
            }
            _ => {}
        }
        Ok(())
    }
}

async fn menu_for(system: &System, device: &Device) -> Menu<Choice> {
    let mut items = Vec::new();
    if matches!(device.kind, Kind::Floppy | Kind::HardDisc) {
        let name = device.disc_name(system).await.unwrap_or_default();
        let field = Item::writable(&name, LONGEST_DISC_NAME, DISC_NAME_VALIDATION, Choice::Name);
        items.push(Item::heading("Name disc").submenu(Menu::new("Name", vec![field])));
        items.push(Item::new("Dismount", Choice::Dismount));
        if device.kind == Kind::Floppy {
            let formats = FORMATS.map(|(text, letter)| Item::new(text, Choice::Format(letter)));
            items.push(Item::heading("Format").submenu(Menu::new("Format", formats.into())));
        }
        items.push(Item::new("Verify", Choice::Verify));
    } else {
        items.push(Item::new("Dismount", Choice::Dismount));
    }
    items.push(Item::new("Free", Choice::Free));
    Menu::new(device.filing_system(), items)
}

async fn carry_out(system: &System, device: &Device, choice: Choice, typed: &str) -> Result {
    let (filing_system, drive) = (device.filing_system(), &device.drive);
    let command = match choice {
        Choice::Name => {
            let old_root = files::canonical(system, &device.root()).await?;
            system.swi(swi::OS_FSControl, (fs_control::NAME_DISC, &device.root(), typed)).await?;
            return close_windows(system, &old_root).await;
        }
        Choice::Dismount => {
            close_windows(system, &files::canonical(system, &device.root()).await?).await?;
            return system.swi(swi::OS_CLI, (&format!("{filing_system}:Dismount :{drive}"),)).await.map(drop);
        }
        Choice::Format(letter) => {
            if !system.confirm(&format!("Formatting erases all of the disc in drive {drive}. Go on?")).await? {
                return Ok(());
            }
            if let Ok(root) = files::canonical(system, &device.root()).await {
                close_windows(system, &root).await?;
            }
            format!("ADFS:Format {drive} {letter} Y")
        }
        Choice::Verify => format!("{filing_system}:Verify :{drive}"),
        Choice::Free => format!("ShowFree -fs {filing_system} {drive}"),
    };
    system.swi(swi::Wimp_StartTask, (&command,)).await.map(drop)
}

async fn tell_filer(system: &System, action: u32, path: &str) -> Result {
    protocol::about_directory(action, path).send(system, message::EVERYONE).await.map(drop)
}

async fn close_windows(system: &System, root: &str) -> Result {
    tell_filer(system, CLOSE_DIR, root).await
}
