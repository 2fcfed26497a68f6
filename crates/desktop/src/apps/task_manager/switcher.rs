//! The task manager as a Wimp task: its icon, its menu, its keys and its messages.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Module, Result};
use syracuse_riscos::swi;

use super::TaskManager;
use super::display::Display;
use super::leaving::{Leaving, Progress, TO_PROMPT, TO_SWITCH_OFF, open_farewell};
use super::task_calls::{Task, task_with_handle, tasks, tidy};
use crate::apps::runtime::kit::{
    BarPlace, Bell, ButtonType, Buttons, Click, Event, Icon, Item, LiveIcon, Menu, Message, OpenMenu, Placement, Rect,
    Window, WindowSpec, key, message, window_flag,
};
use crate::apps::runtime::{App, Block, Nulls, System, Wants};

const F12: u32 = 0x1CC;
const CTRL_F12: u32 = 0x1EC;
const CTRL_SHIFT_F12: u32 = 0x1FC;

/// On the icon bar, as RISC OS has it.
const PRIORITY: u32 = 0x6000_0000;
/// As the window to go behind.
const HIDDEN: u32 = -3_i32 as u32;
/// As the size in Message_SetSlot: would the task take one?
const ONLY_ASKING: u32 = u32::MAX;
const LONGEST_COMMAND: usize = 200;
const LONGEST_NAME_IN_MENU: usize = 20;
const LONGEST_NAME_IN_MESSAGE: usize = 200;
const RESTART_BUTTON: u32 = 0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Switcher {
    bell: Bell,
    icon: LiveIcon,
    display: Option<Display>,
    menu: OpenMenu<Choice>,
    /// The task that the menu was opened over.
    subject: Option<Task>,
    last_command: String,
    leaving: Option<Leaving>,
    /// All that is left after a shutdown.
    farewell: Option<Window>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Choice {
    Display,
    Quit(u32),
    Kill(u32),
    NewTask,
    Commands,
    TaskWindow,
    Exit,
    Shutdown,
}

impl App for Switcher {
    const NAME: &str = "Task Manager";
    const COMMAND: &str = "Desktop_TaskManager";
    const MESSAGES: &[u32] = &[
        message::PRE_QUIT,
        message::TASK_INITIALISE,
        message::TASK_CLOSE_DOWN,
        message::SLOT_SIZE,
        message::SET_SLOT,
        message::TASK_NAME_REQUEST,
        message::MODE_CHANGE,
    ];

    async fn start(&mut self, system: &System, _arguments: &str) -> Result {
        self.bell = Bell::fit(system).await?;
        let icon = Icon::sprite(Rect::new(0, 0, 68, 68), "switcher").button_type(ButtonType::Click);
        self.icon = icon.put_on_bar(system, BarPlace::Right(PRIORITY)).await?;
        // Keys that nobody wants go to open windows that ask for them, even behind the backdrop.
        let spec = WindowSpec::dialogue("", 16, 16, Vec::new()).with(window_flag::HOT_KEYS);
        let listener = spec.without(window_flag::TITLE_BAR).create(system).await?;
        Placement { behind: HIDDEN, ..listener.placement(system).await? }.open(system).await?;
        ask_new_tasks(system).await
    }

    async fn handle(&mut self, system: &System, event: Event) -> Result {
        match (event, &mut self.display) {
            (Event::Redraw(_), Some(display)) => display.redraw(system).await,
            (Event::Null, Some(display)) => display.follow_pointer(system).await,
            (Event::DragEnded(_), Some(display)) => display.let_go(system).await,
            (Event::Open(placement), _) => placement.open(system).await,
            (Event::Close(_), _) => self.close_display(system).await,
            (Event::Click(click), _) => self.click(system, click).await,
            (Event::Key { code, .. }, _) => self.press(system, code).await,
            (Event::MenuChoice(path), _) => self.choose(system, &path).await,
            (Event::PollWord, _) => self.answer_bell(system).await,
            (Event::Message(received), _) => self.receive(system, received).await,
            (Event::Bounced(bounced), _) => self.unanswered(system, bounced).await,
            _ => Ok(()),
        }
    }

    fn wants(&self) -> Wants {
        let is_dragging = self.display.as_ref().is_some_and(Display::is_dragging);
        Wants { nulls: if is_dragging { Nulls::Always } else { Nulls::Never }, poll_word: self.bell.poll_word() }
    }
}

impl Switcher {
    async fn refresh(&mut self, system: &System) -> Result {
        match &mut self.display {
            Some(display) => display.refresh(system).await,
            None => Ok(()),
        }
    }

    async fn close_display(&mut self, system: &System) -> Result {
        match self.display.take() {
            Some(display) => display.window.delete(system).await,
            None => Ok(()),
        }
    }

    async fn answer_bell(&mut self, system: &System) -> Result {
        self.bell.silence(system).await?;
        if let Some(flags) = system.now(|os| Ok(TaskManager::of_mut(os).shutdown.take())).await? {
            self.leaving = Leaving::desktop(system, flags).await?;
        }
        self.refresh(system).await
    }

    async fn click(&mut self, system: &System, click: Click) -> Result {
        let display = self.display.as_mut().filter(|display| display.window.handle == click.window);
        match display {
            _ if self.farewell.is_some() => restart_if(system, click.icon == RESTART_BUTTON).await,
            Some(display) if click.buttons != Buttons::MENU => display.press(system, click).await,
            None if click.buttons != Buttons::MENU => self.obey(system, Choice::Display).await,
            _ => {
                self.subject = None;
                if let Some(display) = display
                    && let Some(handle) = display.row_at(system, click.at).await?.0.and_then(|row| row.task)
                {
                    self.subject = system.now(move |os| Ok(task_with_handle(os, handle))).await?;
                }
                self.menu.show(system, self.menu_now(), click).await
            }
        }
    }

    async fn press(&mut self, system: &System, code: u32) -> Result {
        match code {
            _ if self.farewell.is_some() => restart_if(system, code == key::RETURN).await,
            F12 => self.obey(system, Choice::Commands).await,
            CTRL_F12 => self.obey(system, Choice::TaskWindow).await,
            CTRL_SHIFT_F12 => self.obey(system, Choice::Shutdown).await,
            _ => system.swi(swi::Wimp_ProcessKey, (code,)).await.map(drop),
        }
    }

    fn menu_now(&self) -> Menu<Choice> {
        let mut items = vec![Item::new("Task display", Choice::Display)];
        if let Some(Task { handle, name, .. }) = &self.subject {
            let is_own = name == Self::NAME;
            let name: String = name.chars().take(LONGEST_NAME_IN_MENU).collect();
            items = vec![
                Item::new(&format!("Quit {name}"), Choice::Quit(*handle)).shaded(is_own),
                Item::new(&format!("Kill {name}"), Choice::Kill(*handle)).shaded(is_own).line_below(),
            ];
        }
        let command = Item::writable(&self.last_command, LONGEST_COMMAND, "", Choice::NewTask);
        items.extend([
            Item::heading("New task").submenu(Menu::new("* command", vec![command])),
            Item::new("* commands   F12", Choice::Commands),
            Item::new("Task window ^F12", Choice::TaskWindow).line_below(),
            Item::new("Exit", Choice::Exit),
            // The system font has an upward arrow, for Shift.
            Item::new("Shutdown   ^\u{8B}F12", Choice::Shutdown),
        ]);
        Menu::new("Tasks", items)
    }

    async fn choose(&mut self, system: &System, path: &[usize]) -> Result {
        let Some((choice, text)) = self.menu.chosen(system, path).await? else { return Ok(()) };
        if matches!(choice, Choice::NewTask) {
            self.last_command = text;
        }
        if Click::now(system).await?.buttons.is_adjust() {
            self.menu.show_again(system, self.menu_now()).await?;
        } else {
            self.menu.close(system).await?;
        }
        self.obey(system, choice).await
    }

    async fn obey(&mut self, system: &System, choice: Choice) -> Result {
        match choice {
            Choice::Display => match &self.display {
                Some(display) => display.window.bring_to_front(system).await?,
                None => self.display = Some(Display::open(system).await?),
            },
            Choice::Quit(task) => self.leaving = Some(Leaving::task(system, task).await?),
            Choice::Kill(task) => {
                if system.confirm("A task that is killed cannot save its work. Kill it?").await? {
                    system.swi(swi::OS_CLI, (&format!("%KillTask &{task:X}"),)).await?;
                }
            }
            Choice::NewTask => start_task(system, &self.last_command).await?,
            Choice::Commands => start_task(system, "ShellCLI").await?,
            Choice::TaskWindow => start_task(system, "TaskWindow -display").await?,
            Choice::Exit => self.leaving = Leaving::desktop(system, TO_PROMPT).await?,
            Choice::Shutdown => self.leaving = Leaving::desktop(system, TO_SWITCH_OFF).await?,
        }
        Ok(())
    }

    async fn receive(&mut self, system: &System, received: Message) -> Result {
        match received.action {
            message::TASK_NAME_REQUEST => return tell_name(system, &received).await,
            message::TASK_INITIALISE | message::TASK_CLOSE_DOWN => ask_new_tasks(system).await?,
            _ => {}
        }
        self.refresh(system).await
    }

    async fn unanswered(&mut self, system: &System, bounced: Message) -> Result {
        if bounced.action == message::SET_SLOT {
            let task = bounced.data.word_at(4);
            system.now(move |os| Ok(TaskManager::of_mut(os).resizable.insert(task, false))).await?;
            return self.refresh(system).await;
        }
        let Some(leaving) = self.leaving.take() else { return Ok(()) };
        match leaving.go_on(system, &bounced).await? {
            Progress::Waiting(leaving) => self.leaving = leaving,
            Progress::Exit => system.quit(),
            Progress::SwitchOff => {
                self.close_display(system).await?;
                self.icon.delete(system).await?;
                self.farewell = Some(open_farewell(system).await?);
            }
        }
        Ok(())
    }
}

async fn start_task(system: &System, command: &str) -> Result {
    system.swi(swi::Wimp_StartTask, (command,)).await.map(drop)
}

async fn restart_if(system: &System, is_wanted: bool) -> Result {
    if is_wanted {
        system.swi(swi::OS_Reset, ()).await?;
    }
    Ok(())
}

/// Asks each application, once, whether the user may drag its slot. It may, unless the question comes back.
async fn ask_new_tasks(system: &System) -> Result {
    let unasked: Vec<u32> = system
        .now(|os| {
            tidy(os);
            let applications = tasks(os).into_iter().filter(|task| task.slot != 0).map(|task| task.handle);
            let resizable = &mut TaskManager::of_mut(os).resizable;
            let unasked: Vec<u32> = applications.filter(|handle| !resizable.contains_key(handle)).collect();
            resizable.extend(unasked.iter().map(|&handle| (handle, true)));
            Ok(unasked)
        })
        .await?;
    for task in unasked {
        Message::new(message::SET_SLOT, [ONLY_ASKING, task]).send_recorded(system, task).await?;
    }
    Ok(())
}

async fn tell_name(system: &System, request: &Message) -> Result {
    let handle = request.data.word_at(0);
    let Some(task) = system.now(move |os| Ok(task_with_handle(os, handle))).await? else { return Ok(()) };
    let name: String = task.name.chars().take(LONGEST_NAME_IN_MESSAGE).collect();
    request.reply(system, message::TASK_NAME_IS, Block::from([handle, task.slot]).text(&name)).await.map(drop)
}
