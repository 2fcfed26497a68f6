//! Desktop applications, each used with the mouse by one script on both systems. They must open the same windows, save
//! the same files, and go when they are told to.

mod picture;
mod user;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use syracuse_machine::Model;
use syracuse_session::{Session, Start};
use syracuse_testkit::checkout;

use self::picture::{Picture, overlap};
use self::user::User;
use super::driver::{Corpus, Driver, System};
use super::packaging::copy_into;
use super::{Check, Result};

const SCRIPTS: &str = "crates/session/examples/corpus/desktop/titles.txt";
/// Of the area that windows cover on either system, the share that they must cover on both.
const LEAST_OVERLAP: f64 = 0.9;
/// The same, for the area that has changed since the last picture.
const LEAST_LIKE_CHANGES: f64 = 0.7;

#[derive(Clone)]
struct Title {
    name: String,
    file: String,
    start: Option<String>,
    steps: Vec<String>,
}

struct Outcome {
    pictures: Vec<Picture>,
    /// What is in the shared folder at the end.
    files: BTreeMap<String, Vec<u8>>,
}

fn read_titles() -> Vec<Title> {
    let text = fs::read_to_string(checkout().join(SCRIPTS)).expect("the scripts are in the checkout");
    let mut titles: Vec<Title> = Vec::new();
    for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
        match (line.strip_prefix(' '), titles.last_mut(), &line.split(' ').collect::<Vec<_>>()[..]) {
            (Some(steps), Some(title), _) => title.steps.extend(steps.split(';').map(|step| step.trim().to_owned())),
            (None, _, [name, file, start @ ..]) => titles.push(Title {
                name: (*name).to_owned(),
                file: (*file).to_owned(),
                start: start.first().map(|&start| start.to_owned()),
                steps: Vec::new(),
            }),
            _ => {}
        }
    }
    titles
}

impl Title {
    /// The pictures go to files that start with `out`, even if a step fails.
    fn play(&self, corpus: &Corpus, system: System, out: &Path) -> Result<Outcome> {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path().join("Work");
        fs::create_dir(&folder)?;
        let copy = copy_into(&corpus.file("titles").join(&self.file), scratch.path())?;
        let mut options = corpus.options(&copy, Model::A3000, system);
        options.read_only = false;
        options.hostfs.push(folder.clone());
        options.start = self.start.clone().map_or(Start::Auto, Start::Program);
        let mut user = User::new(Driver(Session::open(options)?), system, folder.clone())?;
        let outcome = self
            .steps
            .iter()
            .try_for_each(|step| user.take(step).map_err(|fault| format!("{}, at `{step}`: {fault}", system.name())));
        let last = outcome.is_err().then(|| user.picture());
        for (number, picture) in (1..).zip(user.pictures.iter().chain(&last)) {
            picture.save(&out.join(format!("{}-{number:02}-{}.png", self.name, system.name())))?;
        }
        outcome?;
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_compared = !user.own_files.iter().any(|own| name.starts_with(own));
            files.insert(name, if is_compared { fs::read(entry.path())? } else { Vec::new() });
        }
        Ok(Outcome { pictures: user.pictures, files })
    }

    fn check(&self, corpus: &Corpus, out: &Path) -> Result<String> {
        fs::create_dir_all(out)?;
        let [wanted, found] = System::BOTH.map(|system| self.play(corpus, system, out));
        let (wanted, found) = (wanted?, found?);
        let shapes = |pictures: &[Picture], index: usize| {
            let changes = index.checked_sub(1).map(|last| pictures[index].changes_since(&pictures[last]));
            [pictures[index].covered(), changes.unwrap_or_else(|| [0].into())]
        };
        let mut least = 1.0_f64;
        for index in 0..found.pictures.len() {
            let (wanted, found) = (shapes(&wanted.pictures, index), shapes(&found.pictures, index));
            let [windows, changes] = [0, 1].map(|shape| overlap(&wanted[shape], &found[shape]));
            if windows < LEAST_OVERLAP || changes < LEAST_LIKE_CHANGES {
                let (number, windows, changes) = (index + 1, windows * 100.0, changes * 100.0);
                let likeness = format!("the windows are {windows:.0}% alike, and what has changed {changes:.0}%");
                return Err(format!("in picture {number} {likeness}").into());
            }
            least = least.min(windows);
        }
        if wanted.files != found.files {
            let [wanted, found] = [&wanted, &found].map(|it| it.files.iter().map(|(name, bytes)| (name, bytes.len())));
            let [wanted, found] = [wanted, found].map(Vec::from_iter);
            return Err(format!("the files differ: {wanted:?} on RISC OS, and {found:?}").into());
        }
        let (pictures, files) = (found.pictures.len(), found.files.len());
        Ok(format!("{pictures} pictures, with windows at least {:.0}% alike; {files} files the same", least * 100.0))
    }
}

pub(super) fn checks(out: &Path) -> Vec<Check> {
    let check = |title: Title| {
        let out = out.join("desktop");
        Check::new(format!("desktop/{}", title.name), move |corpus| title.check(corpus, &out))
    };
    read_titles().into_iter().map(check).collect()
}
