//! The discs of a set, found by their names.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use syracuse_media::volume::fold;

use super::autostart::Candidate;
use super::contents::FileContents;
use crate::identify::{self, autostart};
use crate::store::{self, leaf};

/// A longer run of numbered discs is a collection, such as a magazine's.
const MOST_DISCS: u32 = 12;

/// `Game (Disc 1 of 2)`, `Game disk A`, `GameDisc1`, `Game - Disc One`.
static WORDED: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)^(.*?)[-_ ,(\[]*(?:dis[ck]|side)[-_ ]?(\d{1,2}|one|two|three|four|five|six|[a-l])(?:[-_ ]?of[-_ ]?(\d{1,2}|two|three|four|five|six))?((?:[^a-z\d].*)?)$";
    Regex::new(pattern).expect("the pattern is valid")
});
/// `Game (1 of 2)`.
static COUNTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^(.*?)[-_ ,(\[]*(\d{1,2})[-_ ]?of[-_ ]?(\d{1,2})((?:[^a-z\d].*)?)$").expect("the pattern is valid")
});
/// `Game-1.adf`, `Game_A.adf`. `Game 2` and `Game2` are more often sequels.
static SUFFIXED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^(.+)[-_](\d{1,2}|[a-l])((?:[.,][a-z][a-z\d]*|\.7z)*)$").expect("the pattern is valid")
});

/// A file's name, taken apart round its disc's number.
#[derive(Clone)]
struct NumberedName {
    title: String,
    number: u32,
    /// How many discs the name says there are.
    count: Option<u32>,
    /// What follows the mark. Where the mark has words it may differ between discs, as `(Program)` and `(Data)` do.
    rest: String,
    has_words: bool,
}

/// What figures, a word or a letter stand for.
fn number(mark: &str) -> Option<u32> {
    const WORDS: [&str; 6] = ["one", "two", "three", "four", "five", "six"];
    let as_word = || (1..).zip(WORDS).find(|(_, word)| word.eq_ignore_ascii_case(mark)).map(|(number, _)| number);
    let as_letter = || Some(u32::from(mark.bytes().next()?.to_ascii_lowercase().checked_sub(b'a')?) + 1);
    mark.parse().ok().or_else(as_word).or_else(as_letter)
}

impl NumberedName {
    fn of(name: &str) -> Option<Self> {
        if let Some(parts) = WORDED.captures(name).or_else(|| COUNTED.captures(name)) {
            let count = parts.get(3).and_then(|count| number(count.as_str()));
            let (title, rest) = (parts[1].to_owned(), parts[4].to_lowercase());
            return Some(Self { title, number: number(&parts[2])?, count, rest, has_words: true });
        }
        let parts = SUFFIXED.captures(name)?;
        let (title, rest) = (parts[1].to_owned(), parts[3].to_lowercase());
        Some(Self { title, number: number(&parts[2])?, count: None, rest, has_words: false })
    }

    fn goes_with(&self, other: &Self) -> bool {
        self.title.to_lowercase() == other.title.to_lowercase()
            && (self.has_words, self.count) == (other.has_words, other.count)
            && (self.has_words || self.rest == other.rest)
    }

    /// Of several files for one disc, the least is the most like this one.
    fn unlikeness(&self, other: &Self) -> (bool, bool, usize) {
        let extension = |rest: &str| rest.rsplit('.').next().map(str::to_owned);
        (self.rest != other.rest, extension(&self.rest) != extension(&other.rest), other.rest.len())
    }
}

/// Files that are named as the discs of one title. Whether they hold floppies is not yet known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiscSet {
    /// Without the disc's number.
    pub name: String,
    /// In order, and at least two.
    pub files: Vec<PathBuf>,
    /// The names say how many there are, so these are surely not separate titles.
    is_counted: bool,
}

impl DiscSet {
    /// The set that a file belongs to, among those beside it.
    pub(crate) fn around(path: &Path) -> Option<Self> {
        let own = NumberedName::of(&leaf(path))?;
        let names = fs::read_dir(store::folder_of(path)).ok()?.flatten().map(|entry| entry.file_name());
        let neighbours = names.map(|name| path.with_file_name(name));
        let marked = neighbours.filter_map(|file| Some((NumberedName::of(&leaf(&file))?, file)));
        Self::of(&own, path, marked.filter(|(other, file)| own.goes_with(other) && file.is_file()))
    }

    /// Every set among the files of one folder.
    pub fn all_among(files: &[PathBuf]) -> Vec<Self> {
        let mut by_title: BTreeMap<String, Vec<(NumberedName, PathBuf)>> = BTreeMap::new();
        for (name, file) in files.iter().filter_map(|file| Some((NumberedName::of(&leaf(file))?, file))) {
            by_title.entry(name.title.to_lowercase()).or_default().push((name, file.clone()));
        }
        let set = |namesakes: Vec<(NumberedName, PathBuf)>| {
            let (own, path) = namesakes.iter().min_by_key(|(name, _)| (name.number, name.rest.len()))?.clone();
            Self::of(&own, &path, namesakes.into_iter().filter(|(other, _)| own.goes_with(other)))
        };
        by_title.into_values().filter_map(set).collect()
    }

    /// Whether a later disc is a title in itself, with an application or a typed program that the first has not.
    pub fn stands_alone(&self, file: &Path) -> bool {
        if self.is_counted || file == self.files[0] {
            return false;
        }
        let (own, firsts) = (programs_on(file), programs_on(&self.files[0]));
        let is_on_first =
            |target: &Candidate| firsts.iter().any(|first| fold(&first.entry.name) == fold(&target.entry.name));
        let has_application = own.iter().any(|target| target.entry.is_directory && !target.is_installer());
        let is_in_root =
            |target: &Candidate| !has_application && target.path.len() == 1 && target.entry.file_type().is_some();
        let is_prominent =
            |target: &Candidate| (target.entry.is_directory || is_in_root(target)) && !target.is_installer();
        own.iter().any(|target| is_prominent(target) && !is_on_first(target))
    }

    fn of(own: &NumberedName, path: &Path, others: impl Iterator<Item = (NumberedName, PathBuf)>) -> Option<Self> {
        let mut others: Vec<_> = others.collect();
        others.sort_by_cached_key(|(other, file)| (own.unlikeness(other), file.clone()));
        let mut by_number = BTreeMap::from([(own.number, path.to_owned())]);
        for (other, file) in others {
            by_number.entry(other.number).or_insert(file);
        }
        let (&first, &last) = (by_number.keys().next()?, by_number.keys().next_back()?);
        let is_unbroken = first <= 1 && by_number.len() as u32 == last - first + 1;
        if by_number.len() < 2 || last > MOST_DISCS || !(is_unbroken || own.has_words) {
            return None;
        }
        // Discs that are called only `Disc1` and `Disc2` have their title on their folder.
        let name = if own.title.is_empty() { leaf(store::folder_of(&store::full(path))) } else { own.title.clone() };
        Some(Self { name, files: by_number.into_values().collect(), is_counted: own.count.is_some() })
    }
}

/// Whether a file's first floppy has anything that could be started.
pub fn holds_a_program(file: &Path) -> bool {
    !programs_on(file).is_empty()
}

fn programs_on(file: &Path) -> Vec<Candidate> {
    let Ok(FileContents::Floppies(discs)) = identify::read(file, None, &mut Vec::new()) else { return Vec::new() };
    let volume = discs.into_iter().next().and_then(|disc| syracuse_media::mount(disc.floppy).ok());
    volume.map(|mut volume| autostart::every_choice(&mut *volume)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set_of(opened: &str, names: &[&str]) -> Option<(String, Vec<String>)> {
        let folder = tempfile::tempdir().unwrap();
        names.iter().for_each(|name| fs::write(folder.path().join(name), "").unwrap());
        let set = DiscSet::around(&folder.path().join(opened))?;
        Some((set.name, set.files.iter().map(|file| leaf(file)).collect()))
    }

    #[test]
    fn every_disc_of_a_set_finds_the_others_in_order() {
        let others = ["Other-1.adf", "Other-2.adf", "Game.adf", "Game-1.txt", "Gamer_A.adf"];
        for names in [
            &["Game (Disc 1 of 2).adf", "Game (Disc 2 of 2).adf"][..],
            &["Game (Disk 1 of 3)(Program).adf", "Game (Disk 3 of 3)(Data).apd"],
            &["Game - Disk A.adf", "Game - disk B.ADF"],
            &["Game - Disc One.adf", "Game - Disc Two.adf", "Game - Disc Three.adf"],
            &["GameDisc1.adf", "GameDisc2.adf"],
            &["Game_1of2.zip", "Game_2of2.zip"],
            &["Game-1.jfd", "Game-2.jfd", "Game-3.JFD"],
            &["Game_A.adf.gz", "Game_B.adf.gz"],
            &["Game-01,fce", "Game-02,fce"],
        ] {
            for opened in names {
                let (name, files) = set_of(opened, &[names, &others].concat()).expect(opened);
                assert_eq!((name.as_str(), files), ("Game", names.iter().map(|name| name.to_string()).collect()));
            }
            let files: Vec<_> = names.iter().rev().map(PathBuf::from).collect();
            assert_eq!(DiscSet::all_among(&files)[0].files.len(), names.len());
        }
    }

    #[test]
    fn of_two_copies_of_a_disc_the_like_one_is_taken() {
        let names = ["G (Disk 1 of 2).adf", "G (Disk 1 of 2)[a].adf", "G (Disk 2 of 2).adf", "G (Disk 2 of 2)[a].adf"];
        assert_eq!(set_of(names[0], &names).unwrap().1, [names[0], names[2]]);
        assert_eq!(set_of(names[3], &names).unwrap().1, [names[1], names[3]]);
    }

    #[test]
    fn sequels_versions_and_collections_are_not_sets() {
        let issues: Vec<String> = (1..=30).map(|number| format!("Mag-{number:02}.adf")).collect();
        for names in [
            &["Lemmings 1.adf", "Lemmings 2.adf"][..],
            &["Zool1.adf", "Zool2.adf"],
            &["Zool-2.adf", "Zool-3.adf"],
            &["Edit-1.0.adf", "Edit-2.0.adf"],
            &["Saves-1.adf", "Saves-5.adf"],
            &["Disco.adf", "Discs.adf"],
            &["Outside.adf", "Game (Disc 1 of 2).adf"],
            &issues.iter().map(String::as_str).collect::<Vec<_>>(),
        ] {
            assert_eq!(set_of(names[1], names), None, "{names:?}");
        }
    }
}
