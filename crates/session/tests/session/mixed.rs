//! Writes, states, rewinds, moves and restarts in a seeded order, on every kind of disc.
//!
//! The machine must always see the files that its own past wrote, every disc must stay sound, and a file may go only
//! when a machine that can see it writes over it.

use std::collections::BTreeSet;
use std::ops::Range;

use syracuse_machine::Model;

use super::*;

const NAMES: [&str; 4] = ["A", "B", "C", "D"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Medium {
    Floppy,
    TrackImage,
    HardDisc(Format),
    ReadOnlyHardDisc,
    Archive,
}

/// Which of the numbered contents each name has.
type View = BTreeMap<&'static str, u32>;

fn data(number: u32) -> Vec<u8> {
    number.to_le_bytes().repeat(40 + (number as usize * 617) % 2500)
}

struct Play {
    bench: Bench,
    medium: Medium,
    /// None for the built-in system.
    model: Option<Model>,
    file: PathBuf,
    session: Option<Session>,
    random: fastrand::Rng,
    count: u32,
    view: View,
    /// The moments of this line of history, between commands.
    past: Vec<(Time, View)>,
    states: Vec<(PathBuf, View)>,
    must_survive: BTreeSet<u32>,
    steps: Vec<String>,
}

impl Play {
    fn new(medium: Medium, model: Option<Model>, seed: u64) -> Self {
        let bench = Bench::new();
        bench.file("Host/Nothing", "");
        fs::create_dir(bench.path("discs")).unwrap();
        let file = match medium {
            Medium::Floppy => bench.disc("discs/disc.0.adf", Format::E),
            Medium::HardDisc(format) => bench.disc("discs/disc.0.hdf", format),
            Medium::ReadOnlyHardDisc => bench.disc("discs/disc.0.hdf", HARD_DISC),
            Medium::Archive => bench.file("discs/disc.0.zip", include_bytes!("../fixtures/files.zip")),
            Medium::TrackImage => {
                let blank = Floppy::from_image(&fs::read(bench.disc("blank.adf", Format::E)).unwrap()).unwrap();
                bench.file("discs/disc.0.hfe", syracuse_media::to_hfe(&blank))
            }
        };
        set_read_only(&file, medium == Medium::ReadOnlyHardDisc);
        let (view, past, states, must_survive, steps) = Default::default();
        Self {
            bench,
            medium,
            model,
            file,
            session: None,
            random: fastrand::Rng::with_seed(seed),
            count: 0,
            view,
            past,
            states,
            must_survive,
            steps,
        }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.usize(..limit)
    }

    fn session(&mut self) -> &mut Session {
        self.session.as_mut().unwrap()
    }

    fn copy(&mut self, from: &str, to: &str) {
        let root = match self.medium {
            Medium::Floppy | Medium::TrackImage => "ADFS::0.$",
            Medium::Archive => "HostFS::disc.$",
            _ => "ADFS::4.$",
        };
        let command = format!("Copy {from} {to} ~C~VF").replace("Host.", "HostFS::Host.$.").replace("Disc", root);
        star(self.session(), &command);
        if self.model.is_some() {
            run(self.session(), "run 4s");
        }
    }

    /// What the machine finds on the disc.
    fn look(&mut self) -> View {
        let mut view = View::new();
        for name in NAMES {
            self.copy(&format!("Disc.{name}"), "Host.Seen");
            let Ok(bytes) = fs::read(self.bench.path("Host/Seen,ffd")) else { continue };
            fs::remove_file(self.bench.path("Host/Seen,ffd")).unwrap();
            let number = u32::from_le_bytes(bytes[..4].try_into().unwrap());
            assert!(bytes == data(number), "{name} is corrupt after {:?}", self.steps);
            view.insert(name, number);
        }
        view
    }

    fn start(&mut self) {
        let mut options = idle(&[&self.file]);
        options.overlays = Some(self.bench.path("overlays"));
        options.hostfs = vec![self.bench.path("Host")];
        options.machine.model = self.model;
        self.session = Some(if self.model.is_some() { acorn::booted(options) } else { at_prompt(options) });
        self.past.clear();
        self.view = self.look();
    }

    fn write(&mut self) {
        let (name, number) = (NAMES[self.below(NAMES.len())], self.count);
        self.bench.file("Host/New,ffd", data(number));
        self.copy("Host.New", &format!("Disc.{name}"));
        self.must_survive.insert(number);
        if let Some(seen) = self.view.insert(name, number) {
            self.must_survive.remove(&seen);
        }
    }

    fn rewind(&mut self) {
        let now = self.session().machine().now();
        let reach = self.session().timeline().history().0;
        self.past.retain(|(time, _)| now - *time < reach);
        if self.past.is_empty() {
            return;
        }
        let count = 1 + self.below(self.past.len());
        self.past.truncate(count);
        let (time, view) = self.past.pop().unwrap();
        if self.below(2) == 0 {
            self.session().rewind(now - time);
        } else {
            run(self.session(), &format!("back {}s", (now - time).as_secs_f64()));
        }
        self.view = view;
    }

    /// Closes the session, and returns the files on each disc that there is.
    fn finish(&mut self) -> Vec<BTreeMap<String, Vec<u8>>> {
        self.session().flush().unwrap();
        let latest = self.session().options().files[0].clone();
        close(self.session.take().unwrap());
        if latest.exists() && self.below(2) == 0 {
            self.file = latest;
        }
        let folders = ["discs", "overlays"].into_iter().filter_map(|name| fs::read_dir(self.bench.path(name)).ok());
        let paths = folders.flatten().map(|entry| entry.unwrap().path());
        let is_written = |path: &PathBuf| ["adf", "hdf", "overlay"].iter().any(|it| path.extension().unwrap() == *it);
        paths.filter(is_written).map(|path| files_in(&path)).collect()
    }

    fn check_nothing_is_lost(&mut self) {
        let discs = self.finish();
        for &number in &self.must_survive {
            let is_kept = discs.iter().any(|files| files.values().any(|bytes| *bytes == data(number)));
            assert!(is_kept, "what step {number} wrote is lost, after {:?}", self.steps);
        }
    }

    fn step(&mut self) {
        self.count += 1;
        let moment = (self.session().machine().now(), self.view.clone());
        self.past.push(moment);
        let act =
            ["write", "write", "write", "write", "save", "load", "rewind", "look", "move", "restart"][self.below(10)];
        self.steps.push(format!("{} {act}", self.count));
        match act {
            "write" => self.write(),
            "rewind" => self.rewind(),
            "look" => assert_eq!(self.look(), self.view, "after {:?}", self.steps),
            "save" => {
                let path = self.bench.path(&format!("state {}", self.count));
                self.session().save_state(&path).unwrap();
                self.states.push((path, self.view.clone()));
            }
            "load" if !self.states.is_empty() => {
                let index = self.below(self.states.len());
                let (path, view) = self.states[index].clone();
                self.session().load_state(&path).unwrap();
                self.view = view;
                self.past = Vec::new();
                assert_eq!(self.look(), self.view, "after {:?}", self.steps);
            }
            "move" => {
                let name = format!("disc.{}.{}", self.count, self.file.extension().unwrap().display());
                let moved = self.file.with_file_name(name);
                match fs::rename(&self.file, &moved) {
                    Ok(()) => self.file = moved,
                    Err(error) if cfg!(windows) => {
                        println!("Windows keeps an image that is in use in its place: {error}")
                    }
                    Err(error) => panic!("{error}"),
                }
            }
            "restart" => {
                self.check_nothing_is_lost();
                self.start();
            }
            _ => {}
        }
    }
}

fn play(medium: Medium, model: Option<Model>, seeds: Range<u64>) {
    for seed in seeds {
        let mut play = Play::new(medium, model, seed);
        play.steps.push(format!("{medium:?} on {model:?} with seed {seed}"));
        play.start();
        (0..40).for_each(|_| play.step());
        play.check_nothing_is_lost();
    }
}

const MEDIA: [Medium; 5] =
    [Medium::Floppy, Medium::TrackImage, Medium::HardDisc(HARD_DISC), Medium::ReadOnlyHardDisc, Medium::Archive];

#[test]
fn no_saved_byte_is_lost() {
    MEDIA.into_iter().for_each(|medium| play(medium, None, 0..1));
}

#[test]
#[ignore = "slow, so it runs with the corpus"]
fn no_saved_byte_is_lost_with_more_seeds() {
    MEDIA.into_iter().for_each(|medium| play(medium, None, 1..20));
}

#[test]
#[ignore = "needs the corpus"]
fn no_saved_byte_is_lost_under_risc_os() {
    MEDIA.into_iter().for_each(|medium| play(medium, Some(Model::A5000), 0..2));
    play(Medium::HardDisc(Format::St506 { megabytes: 20 }), Some(Model::A440_1), 0..2);
}
