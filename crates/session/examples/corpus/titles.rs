//! Every title, for three minutes on each system: that it draws, moves and plays, and that both engines agree on it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use syracuse_machine::{Frame, Model, Time};

use super::driver::{Corpus, Driver, System};
use super::sheet::Thumbnail;
use super::{Check, Result};

/// When the pictures for the contact sheet are taken, in seconds from power-on.
pub(super) const MOMENTS: [u32; 8] = [20, 30, 45, 60, 80, 110, 140, 180];
/// RISC OS beeps and flashes as it starts, so these seconds are not counted.
const BOOT_SECONDS: u32 = 15;
/// A second counts as sounding if it spans this much of the 16-bit range.
const AUDIBLE: i32 = 500;
/// For how many seconds a title must be seen to move, and heard to play.
const ENOUGH_SECONDS: u32 = 20;

pub(super) struct Title {
    /// In the corpus.
    pub file: &'static str,
    pub model: Model,
    pub has_music: bool,
}

const fn demo(file: &'static str) -> Title {
    Title { file, model: Model::A3020, has_music: true }
}

pub(super) static TITLES: [Title; 18] = [
    Title { model: Model::A3000, has_music: false, ..demo("lander/!Lander.zip") },
    Title { has_music: false, ..demo("demos/globe,ddc") },
    demo("demos/popular-demand.arc"),
    demo("demos/django2.zip"),
    demo("demos/django2,ddc"),
    demo("demos/django2-party.zip"),
    demo("demos/mikroreise,ddc"),
    demo("demos/everyway.adf"),
    demo("demos/logicos.adf"),
    demo("demos/chequered-past.zip"),
    demo("demos/horizon.adf"),
    demo("demos/django1.zip"),
    demo("demos/django1,ddc"),
    demo("demos/cracktro,ddc"),
    Title { model: Model::A3000, ..demo("demos/allstar,ddc") },
    demo("demos/push,ddc"),
    demo("demos/archieklang,ddc"),
    Title { model: Model::A3000, ..demo("demos/archieklang-arm2,ddc") },
];

impl Title {
    pub(super) fn name(&self) -> &'static str {
        self.file.rsplit('/').next().unwrap_or(self.file)
    }

    fn open(&self, corpus: &Corpus, system: System) -> Result<Driver> {
        let mut driver = corpus.open(&corpus.file(self.file), self.model, system)?;
        driver.0.timeline_mut().set_history_budget(0);
        Ok(driver)
    }
}

/// What was seen and heard of one title on one system.
#[derive(Default)]
pub(super) struct Viewing {
    pub pictures: Vec<Thumbnail>,
    pub moving_seconds: u32,
    pub sounding_seconds: u32,
    /// What stopped it.
    pub fault: Option<String>,
}

/// By the title's place in the list.
pub(super) type Viewings = Arc<Mutex<BTreeMap<(usize, System), Viewing>>>;

/// Whether more has changed than a flashing cursor or an hourglass would account for.
fn has_moved(before: &Frame, after: &Frame) -> bool {
    let changed = before.pixels.iter().zip(&after.pixels).filter(|(before, after)| before != after).count();
    after.cursor.is_none() && changed > 40 || changed > 2000
}

fn watch(driver: &mut Driver, viewing: &mut Viewing) -> Result<()> {
    driver.0.timeline_mut().set_listening(true);
    let (mut before, mut samples) = (driver.machine().frame().clone(), Vec::new());
    for second in 1..=MOMENTS[MOMENTS.len() - 1] {
        driver.run("run 1s")?;
        samples.clear();
        driver.0.timeline_mut().take_audio(&mut samples);
        let levels = || samples.iter().map(|&[left, right]| (i32::from(left) + i32::from(right)) / 2);
        let frame = driver.machine().frame();
        if second > BOOT_SECONDS {
            viewing.sounding_seconds += u32::from(levels().max().unwrap_or(0) - levels().min().unwrap_or(0) > AUDIBLE);
            viewing.moving_seconds += u32::from(has_moved(&before, frame));
        }
        if MOMENTS.contains(&second) {
            viewing.pictures.push(Thumbnail::of(frame));
        }
        before = frame.clone();
    }
    Ok(())
}

impl Viewing {
    /// What is wrong, if anything.
    pub(super) fn shortfall(&self, title: &Title) -> Option<String> {
        // Lander's ship sits still on its pad.
        let must_move = !title.file.starts_with("lander");
        let drawn = self.pictures.iter().filter(|picture| !picture.is_blank()).count();
        match self {
            Self { fault: Some(fault), .. } => Some(fault.clone()),
            _ if drawn < 3 => Some(format!("only {drawn} of its {} pictures show anything", MOMENTS.len())),
            _ if must_move && self.moving_seconds < ENOUGH_SECONDS => {
                Some(format!("it moves for only {} s", self.moving_seconds))
            }
            _ if title.has_music && self.sounding_seconds < ENOUGH_SECONDS => {
                Some(format!("it sounds for only {} s", self.sounding_seconds))
            }
            _ if !title.has_music && self.sounding_seconds > 0 => Some("it should be silent".into()),
            _ => None,
        }
    }

    fn judge(&self, title: &Title) -> Result<String> {
        match self.shortfall(title) {
            None => Ok(format!("moves for {} s, sounds for {} s", self.moving_seconds, self.sounding_seconds)),
            Some(shortfall) => Err(shortfall.into()),
        }
    }
}

fn view(corpus: &Corpus, index: usize, system: System, viewings: &Viewings) -> Result<String> {
    let (title, mut viewing) = (&TITLES[index], Viewing::default());
    viewing.fault = watch(&mut title.open(corpus, system)?, &mut viewing).err().map(|fault| fault.to_string());
    let outcome = viewing.judge(title);
    viewings.lock().expect("no check panics holding the lock").insert((index, system), viewing);
    outcome
}

fn lockstep(corpus: &Corpus, title: &Title, system: System, seconds: u64) -> Result<String> {
    let mut driver = title.open(corpus, system)?;
    let frames = driver.0.compare_engines(Time::from_secs(seconds))?;
    Ok(format!("{frames} frames alike"))
}

pub(super) fn checks(viewings: &Viewings, lockstep_seconds: u64) -> Vec<Check> {
    let mut checks = Vec::new();
    for (index, title) in TITLES.iter().enumerate() {
        for system in System::BOTH {
            let (name, viewings) = (format!("{}/{}", title.name(), system.name()), viewings.clone());
            checks.push(Check::new(format!("titles/{name}"), move |corpus| view(corpus, index, system, &viewings)));
            checks.push(Check::new(format!("lockstep/{name}"), move |corpus| {
                lockstep(corpus, title, system, lockstep_seconds)
            }));
        }
    }
    checks
}
