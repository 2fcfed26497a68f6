//! The language of the desktop's `.calls` files.
//!
//! A line is `STEP [: STEP]... [| LOOK...] [=> RESULT]`. The result is what RISC OS 3.10 gives: the events that came
//! during the line, in order, then an error or the looks. Where the built-in system is known to differ, the next line is
//! `built-in => RESULT`. Each file has a fresh desktop, in mode 12. `cases/rig.calls` has examples.
//!
//! # Steps
//!
//! `A`, `B` or `C` before a step, or alone, chooses the task for it and those after. A task starts when first needed,
//! and its Message_TaskInitialise is then not shown.
//! Changing task delivers no event to anyone, and nor does a call: events wait for a step that polls, marked (p).
//!
//! | Step | Does |
//! |---|---|
//! | `Wimp_Name VALUE...` | A SWI, by name or `&number`, from R0 up. With `!` before it, the X bit is clear |
//! | `*Command` | OS_CLI |
//! | `Begin SWI...` | (p) A SWI that waits for the user. The script goes on, and `A returned` shows when it is over, with its registers for the looks. `Wimp_Poll`, `Wimp_PollIdle` and `OS_Exit` are always begun |
//! | `Poll` | (p) Polls until all is quiet. Events that would repeat for ever are shown once, with `...` |
//! | `Move X Y` | (p) Moves the mouse there, or as near as it will go |
//! | `Press KEY...`, `Release KEY...` | (p) `Select`, `Menu`, `Adjust`, `Shift`, `F12`, `Return` and so on |
//! | `Click KEY...`, `Key KEY...` | (p) Presses them in turn and releases them: `Click Select`, `Key Ctrl U` |
//! | `Type "text"`, `Wait CENTISECONDS` | (p) |
//! | `Unpolled STEP` | The step without its polling |
//! | `Until KIND STEP` | Stops polling at an event of that kind, or of `any`, and chooses its task. The rig does not answer it, and it is at `event` |
//! | `Open W X0 Y0 X1 Y1 [SX SY [BEHIND]]` | Wimp_OpenWindow |
//! | `Rectangles` | Lists those of the loop that the last call began |
//! | `Answer redraw\|open on\|off` | Whether the rig redraws, listing the rectangles, and opens as open and scroll requests say. It does at first |
//! | `Paint [MACRO]` | Steps for each rectangle, in which `ox` and `oy` are the work area's origin |
//! | `Strangers on\|off` | Whether messages show that come from tasks with no name, such as the desktop's own. At first they do not |
//! | `Mask VALUE` | The task's poll mask. At first it is 1, for no null events |
//! | `Start [VERSION [MESSAGES]]` | Starts the task otherwise than as version 310 with every message |
//! | `Launch [PARENT]` | Starts its program, and leaves Wimp_Initialise to the script |
//! | `Mode N` | Changes mode, showing no events. A file with a line that starts so has a multisync monitor |
//! | `Poke ADDRESS BLOCK`, `Let NAME VALUE` | |
//! | `Define NAME TEXT` | Makes a macro of the rest of the line. `$NAME` stands for it |
//! | `Assemble FILE ADDRESS`, `Call ADDRESS VALUE...` | Loads `cases/FILE.s`, making names of its labels; calls code |
//! | `Show LOOK...` | Looks in the middle of a line |
//! | `N times STEP` | |
//!
//! # Values
//!
//! A number, `&hex`, a name, `r0` to `r9` from the last call, `a+b`, `a-b`, `@ADDRESS` for the word there, or the address
//! of `"text"`, `[words]` or `<bytes>`, which stay in the task's memory. Inside `[words]`, `"text"` and `[words]` are
//! pointers, `<bytes>` lie in place, `'text'` lies in place padded to at least 12 bytes, and `item*N` repeats. The names
//! are `A`, `B` and `C` for the tasks' handles, `event`, `buffer` (1K, wiped for each line), `area` (32K), and your own.
//!
//! # Looks
//!
//! | Look | Gives |
//! |---|---|
//! | `name=VALUE` | Nothing, but a handle is shown by that name from then on. `ref:name=` is for a my_ref, and `icon:name=` for an icon on the icon bar. A handle or a system's address with no name is shown as `?` |
//! | `VALUE`, `ref:VALUE`, `handle:VALUE`, `C` | Such as `r0`; the carry flag |
//! | `text:PLACE`, `bytes:PLACE:N`, `words:PLACE:N`, `hash:PLACE:N`, `list:PLACE` | The chosen task's memory. A list ends at -1 |
//! | `state:W`, `outline:W`, `icon:W:I`, `pointer`, `caret` | What the Wimp says of them |
//! | `screen:X0,Y0,X1,Y1`, `pixels:X0,Y0,X1,Y1` | A hash of those pixels; their runs, as `colour*count` |
//! | `shown:X0,Y0,X1,Y1` | A hash of the colours that the monitor shows there, with the pointer |
//! | `png:PATH` | Nothing, but saves a picture, for debugging |

use std::collections::BTreeMap;
use std::sync::Arc;

use syracuse_machine::{Monitor, SnapshotError, Time};
use syracuse_riscos::swi;

use super::events::Habits;
use super::input::key_named;
use super::looks::Screen;
use super::names::{Kind, Names};
use super::system::{Outcome, System, registers};
use super::tasks::{CONDUCTOR, Failure, NAMES, SWI, State, Task, WIMP_VERSION, X_SWI};
use super::values::{AREA, BUFFER, EVENT, SCRATCH, split, unquoted};

/// No look here gives this, but the format of cases knows of it.
pub const NOTHING_DRAWN: &str = "nothing-drawn";

/// RISC OS shows its welcome for some seconds.
const STARTING: Time = Time::from_secs(6);
const BRANCH_WITH_LINK: u32 = 0xEB00_0000;

#[derive(Clone)]
pub struct Player {
    pub(super) system: System,
    pub(super) tasks: [Task; 4],
    pub(super) chosen: usize,
    /// The address of the part of `task.s` that is in the RMA.
    pub(super) shared: u32,
    pub(super) names: Names,
    pub(super) habits: Habits,
    pub(super) screen: Screen,
    /// What the script's last call left.
    pub(super) last: Outcome,
    /// The present line's result, so far.
    pub(super) log: Vec<String>,
    /// Whether the last event was the conductor's null.
    pub(super) was_idle: bool,
    pub(super) is_stuck: bool,
    macros: BTreeMap<String, String>,
}

fn task_named(name: &str) -> Option<usize> {
    NAMES[..CONDUCTOR].iter().position(|&other| other == name)
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

fn swi_instruction(name: &str) -> u32 {
    let (base, name) = name.strip_prefix('!').map_or((X_SWI, name), |name| (SWI, name));
    let number = name.strip_prefix('&').and_then(|hex| u32::from_str_radix(hex, 16).ok());
    base | number.or(swi::number(name)).unwrap_or_else(|| panic!("no step or SWI is called {name}"))
}

impl Player {
    /// A quiet desktop with the mouse in its bottom left corner: on Acorn's ROM if one is given, and otherwise on ours.
    pub fn boot(monitor: Monitor, acorn_rom: Option<Arc<[u8]>>) -> Self {
        let starting = if acorn_rom.is_some() { STARTING } else { Time::from_millis(1) };
        let mut player = Self {
            system: System::new(monitor, acorn_rom),
            tasks: Default::default(),
            chosen: 0,
            shared: 0,
            names: Names::default(),
            habits: Habits::default(),
            screen: Screen::default(),
            last: Outcome::default(),
            log: Vec::new(),
            was_idle: false,
            is_stuck: false,
            macros: BTreeMap::new(),
        };
        for (name, address) in [("event", EVENT), ("buffer", BUFFER), ("area", AREA)] {
            player.names.set(name, Kind::Constant, address);
        }
        player.start_conductor().unwrap();
        player.wait(starting, true).unwrap();
        player.step("Move 0 0", true).unwrap();
        player.measure_screen().unwrap();
        player
    }

    /// Whether a call never returned, so that there is no going on.
    pub fn is_stuck(&self) -> bool {
        self.is_stuck
    }

    pub fn saved_state(&self) -> Vec<u8> {
        self.system.machine.save()
    }

    pub fn load_state(&mut self, state: &[u8]) -> Result<(), SnapshotError> {
        self.system.machine = self.system.machine.restore(state)?;
        Ok(())
    }

    /// Takes the steps, and describes the result.
    pub fn play(&mut self, steps: &str, looks: &str) -> String {
        if let Some(definition) = steps.strip_prefix("Define ") {
            let (name, text) = first_word(definition);
            self.macros.insert(name.into(), self.expanded(text));
            return String::new();
        }
        self.tasks.iter_mut().for_each(|task| task.is_buffer_wiped = false);
        let result = self.steps(&self.expanded(steps)).and_then(|()| self.show(&self.expanded(looks)));
        match result {
            Err(failure) if self.is_stuck => self.log.insert(0, failure),
            Err(failure) => self.log.push(failure),
            Ok(()) => {}
        }
        std::mem::take(&mut self.log).join("; ")
    }

    /// Backwards, so that a name is tried before one that it starts with.
    fn expanded(&self, text: &str) -> String {
        self.macros.iter().rev().fold(text.into(), |text, (name, body)| text.replace(&format!("${name}"), body))
    }

    fn show(&mut self, looks: &str) -> Result<(), Failure> {
        let results: Result<Vec<_>, _> = split(looks, " ").into_iter().map(|look| self.look(look)).collect();
        let results: Vec<String> = results?.into_iter().flatten().collect();
        self.log.extend((!results.is_empty()).then(|| results.join(" ")));
        Ok(())
    }

    pub(super) fn steps(&mut self, text: &str) -> Result<(), Failure> {
        split(text, " : ").into_iter().try_for_each(|step| self.step(step, true))
    }

    fn step(&mut self, text: &str, polls: bool) -> Result<(), Failure> {
        let (name, rest) = first_word(text);
        if let Some(task) = task_named(name) {
            self.chosen = task;
            return self.step(rest, polls);
        } else if let (Ok(count), Some(step)) = (name.parse::<u32>(), rest.strip_prefix("times ")) {
            return (0..count).try_for_each(|_| self.step(step, polls));
        }
        let keys = || rest.split(' ').map(key_named).collect::<Vec<_>>();
        match name {
            "" => Ok(()),
            "Poll" => self.poll_until_quiet(),
            "Move" => {
                let point = self.values(rest, " ");
                self.move_mouse(point[0] as i32, point[1] as i32)?;
                self.poll_if(polls)
            }
            "Press" | "Release" => self.set_keys(&keys(), name == "Press", polls),
            "Click" | "Key" => self.tap(&keys(), polls),
            "Type" => self.type_text(&unquoted(rest), polls),
            "Wait" => {
                let centiseconds = self.value(rest);
                self.wait(Time::from_millis(10 * u64::from(centiseconds)), polls)
            }
            "Unpolled" => self.step(rest, false),
            "Until" => self.until(rest),
            "Show" => self.show(rest),
            "Answer" | "Paint" | "Strangers" => {
                self.set_habit(text);
                Ok(())
            }
            "Mode" => self.change_mode(rest),
            "Launch" => self.launch(self.chosen, task_named(rest).unwrap_or(CONDUCTOR)),
            "Start" => {
                self.launch(self.chosen, CONDUCTOR)?;
                let values = registers(&self.values(rest, " "));
                self.initialise(self.chosen, if rest.is_empty() { WIMP_VERSION } else { values[0] }, values[1])
            }
            _ => self.step_of_task(text, polls),
        }
    }

    fn until(&mut self, text: &str) -> Result<(), Failure> {
        let (kind, step) = first_word(text);
        self.habits.until = Some(kind.into());
        let result = self.step(step, true);
        self.habits.until = None;
        if std::mem::take(&mut self.habits.has_stopped) {
            self.chosen = self.ready().unwrap_or(self.chosen);
        }
        result
    }

    fn set_habit(&mut self, text: &str) {
        let words: Vec<&str> = text.split(' ').collect();
        match words[..] {
            ["Answer", "redraw", choice] => self.habits.ignores_redraws = choice == "off",
            ["Answer", "open", choice] => self.habits.ignores_opens = choice == "off",
            ["Strangers", choice] => self.habits.shows_strangers = choice == "on",
            ["Paint"] => self.habits.painter.clear(),
            ["Paint", name] => self.habits.painter = self.macros[name].clone(),
            _ => panic!("no step is like {text}"),
        }
    }

    fn change_mode(&mut self, mode: &str) -> Result<(), Failure> {
        let (mode, logged) = (self.value(mode), self.log.len());
        self.summon(CONDUCTOR)?;
        self.swi(swi::Wimp_SetMode, &[mode])?;
        self.poll_until_quiet()?;
        self.step("Move 0 0", true)?;
        self.log.truncate(logged);
        self.measure_screen().map(|_| ())
    }

    /// A step that needs the chosen task's memory, or its turn at the processor.
    fn step_of_task(&mut self, text: &str, polls: bool) -> Result<(), Failure> {
        self.summon(self.chosen)?;
        if !std::mem::replace(&mut self.tasks[self.chosen].is_buffer_wiped, true) {
            self.system.write(BUFFER, &[0xEE; 1024]);
        }
        let (name, rest) = first_word(text);
        let (first, others) = first_word(rest);
        match name {
            "Mask" => self.tasks[self.chosen].mask = Some(self.value(rest)),
            "Let" => {
                let value = self.value(others);
                self.names.set(first, Kind::Constant, value);
            }
            "Poke" => {
                let (address, bytes) = (self.value(first), self.block(others).expect("Poke takes a block"));
                self.system.write(address, &bytes);
            }
            "Assemble" => self.assemble(first, others),
            "Call" => {
                let offset = self.value(first).wrapping_sub(self.system.label("call") + 8) / 4;
                let r = registers(&self.values(others, " "));
                self.last = self.call(BRANCH_WITH_LINK | offset & 0xFF_FFFF, r)?;
            }
            "Open" => {
                let mut block = [0, 0, 0, 0, 0, 0, 0, u32::MAX];
                block.iter_mut().zip(self.values(rest, " ")).for_each(|(word, value)| *word = value);
                self.system.write_words(SCRATCH, &block);
                self.last = self.call(X_SWI | swi::Wimp_OpenWindow, registers(&[0, SCRATCH]))?;
            }
            "Rectangles" => {
                let rectangles = self.rectangles(self.last.r[0], self.last.r[1])?;
                self.log.push(if rectangles.is_empty() { "none".into() } else { rectangles });
            }
            "Begin" => self.begin_call(first, others, polls)?,
            "Wimp_Poll" | "Wimp_PollIdle" | "OS_Exit" => self.begin_call(name, rest, polls)?,
            _ if name.starts_with('*') => {
                let command = self.place(format!("{}\0", &text[1..]).as_bytes());
                self.last = self.call(X_SWI | swi::OS_CLI, registers(&[command]))?;
            }
            _ => {
                let r = registers(&self.values(rest, " "));
                self.last = self.call(swi_instruction(name), r)?;
            }
        }
        Ok(())
    }

    fn begin_call(&mut self, name: &str, values: &str, polls: bool) -> Result<(), Failure> {
        self.measure_screen()?;
        let r = registers(&self.values(values, " "));
        self.begin(swi_instruction(name), r);
        if self.tasks[self.chosen].state == State::Absent && !polls {
            return self.summon(CONDUCTOR);
        }
        self.poll_if(polls)
    }

    fn assemble(&mut self, file: &str, address: &str) {
        let address = self.value(address);
        let source = std::fs::read_to_string(super::cases_folder().join(format!("{file}.s"))).unwrap();
        let program = syracuse_asm::assemble(&source, address).unwrap_or_else(|errors| panic!("{errors}"));
        self.system.write(address, &program.bytes);
        program.symbols.iter().for_each(|symbol| self.names.set(&symbol.name, Kind::Constant, symbol.value));
    }
}
