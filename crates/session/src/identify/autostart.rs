//! Finding the program to start on a disc: `!Boot`, the one application, or the one program.

use syracuse_media::volume::{Entry, Volume, fold};
use syracuse_media::{file_type, sprite};

use super::{company, elf, listing};
use crate::report::{Picture, Program};

/// How far down, and through how many objects, the search goes: someone may open their whole home folder.
const DEEPEST: usize = 5;
const MOST_ENTRIES: usize = 50_000;
/// How many files are read, to see whether they are listings or sources.
const MOST_READ: usize = 1000;
/// Applications that come with a program and are not one.
const SUPPORT: [&str; 10] =
    ["!System", "!Fonts", "!Scrap", "!Boot", "!ArmBoot", "!SysMerge", "!Help", "!ReadMe", "!Read_Me", "!Info"];
/// A program whose name has one of these in it puts another in order, and is never the title itself.
const INSTALLER_WORDS: [&str; 5] = ["instal", "setup", "config", "upgrade", "hdinst"];
const APPLICATION_SPACE: std::ops::Range<u32> = 0x8000..0x100_0000;

/// An object on a disc.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub path: Vec<String>,
    pub entry: Entry,
}

impl Candidate {
    pub(super) fn within(directory: &[String], entry: Entry) -> Self {
        Self { path: [directory, std::slice::from_ref(&entry.name)].concat(), entry }
    }

    /// The path of the directory that holds it.
    pub(crate) fn directory(&self) -> &[String] {
        &self.path[..self.path.len().saturating_sub(1)]
    }

    /// Whether `*Run` knows what to do with it, going by its type or its addresses.
    pub(crate) fn is_typed_as_program(&self) -> bool {
        rank(&self.entry).is_some()
    }

    pub(crate) fn describe(&self, volume: &mut dyn Volume) -> Program {
        let icon = self.entry.is_directory.then(|| sprite::application_icon(volume, &self.path)).flatten();
        let icon = icon.map(|icon| Picture { width: icon.width, height: icon.height, rgba: icon.rgba });
        Program { path: self.path.join("."), name: self.entry.name.clone(), icon, is_installer: self.is_installer() }
    }

    pub(crate) fn is_installer(&self) -> bool {
        // So is all that lies in a directory called `Install`, but not all that lies in one called `Installed`.
        let (name, directories) = (letters(&self.entry.name), self.directory());
        INSTALLER_WORDS.iter().any(|word| name.contains(word))
            || directories.iter().any(|directory| matches!(letters(directory).as_str(), "install" | "installer"))
    }

    /// The least is the likeliest, by its place and kind alone.
    fn standing(&self) -> (bool, bool, usize, Option<u8>) {
        (self.is_installer(), !self.entry.is_directory, self.path.len(), rank(&self.entry))
    }

    /// The application space that a bare program is sure to need. One with a `!Run` asks for its own.
    pub(crate) fn memory(&self) -> Option<u32> {
        let offset = match self.entry.file_type() {
            _ if self.entry.is_directory => return None,
            Some(file_type::ABSOLUTE | file_type::BASIC) => 0,
            Some(_) => return None,
            None => self.entry.load.saturating_sub(APPLICATION_SPACE.start).min(APPLICATION_SPACE.end),
        };
        Some(space_for(offset.saturating_add(self.entry.length)))
    }
}

/// The application space that a program of this length is sure to need.
pub(crate) fn space_for(length: u32) -> u32 {
    length.saturating_add(32 << 10)
}

/// How likely a file is to be the way into whatever is beside it, from 0 down; `None` if it cannot be run.
pub(crate) fn rank(entry: &Entry) -> Option<u8> {
    let is_code = APPLICATION_SPACE.contains(&entry.load)
        && entry.exec.wrapping_sub(entry.load) < entry.length
        && entry.exec.is_multiple_of(4);
    match entry.file_type() {
        _ if entry.is_directory || entry.length == 0 => None,
        Some(file_type::OBEY) => Some(0),
        Some(file_type::ABSOLUTE) => Some(1),
        None if is_code => Some(1),
        Some(file_type::BASIC) => Some(2),
        Some(file_type::UTILITY | file_type::COMMAND | file_type::DESKTOP) => Some(3),
        Some(file_type::MODULE) => Some(4),
        _ => None,
    }
}

pub(crate) fn find(volume: &mut dyn Volume, path: &[String]) -> Option<Candidate> {
    volume.entry(path).ok().map(|entry| Candidate { path: path.to_vec(), entry })
}

fn is_application(volume: &mut dyn Volume, target: &Candidate) -> bool {
    let run = || [&target.path[..], &["!Run".to_owned()]].concat();
    target.entry.is_directory && target.entry.name.starts_with('!') && volume.entry(&run()).is_ok()
}

/// Whether `*Run` can do anything with it.
pub(crate) fn can_run(volume: &mut dyn Volume, target: &Candidate) -> bool {
    !target.entry.is_directory || volume.entry(&[&target.path[..], &["!Run".to_owned()]].concat()).is_ok()
}

fn is_support(name: &str) -> bool {
    SUPPORT.iter().any(|support| fold(support) == fold(name))
}

/// The last of `paths` that is a program. One inside an application stands for that, whose `!Run` sets it up.
pub(crate) fn last_program(volume: &mut dyn Volume, paths: &[Vec<String>]) -> Option<Candidate> {
    paths.iter().rev().filter(|path| !path.iter().any(|name| is_support(name))).find_map(|path| {
        let on_the_way: Vec<Candidate> = (1..=path.len()).map_while(|length| find(volume, &path[..length])).collect();
        let is_the_program = |target: &Candidate| target.path == *path && rank(&target.entry).is_some();
        on_the_way.into_iter().find(|target| is_application(volume, target) || is_the_program(target))
    })
}

/// Whether two files are the same program in the same directory, so that it makes no difference which is started.
fn is_copy(volume: &mut dyn Volume, first: &Candidate, second: &Candidate) -> bool {
    let are_neighbours = first.directory() == second.directory();
    let length = first.entry.length;
    let are_alike = length == second.entry.length && first.entry.is_run_like(&second.entry);
    if first.entry.is_directory || !are_neighbours || !are_alike || length > APPLICATION_SPACE.end {
        return false;
    }
    let [first, second] = [first, second].map(|target| volume.read(&target.path, 0, length));
    first.is_ok() && first == second
}

fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

/// The disc's own way in. A root that holds a !Run is the inside of an application, whose !Boot only sets it up.
fn entrance(volume: &mut dyn Volume) -> Option<Candidate> {
    ["!Run", "!Boot"].into_iter().find_map(|name| {
        let found = find(volume, &[name.to_owned()])?;
        (rank(&found.entry).is_some() || is_application(volume, &found)).then_some(found)
    })
}

/// What could be started: one program if the choice is plain, else all that the user should choose from.
pub(crate) fn candidates(volume: &mut dyn Volume) -> Vec<Candidate> {
    if let Some(entrance) = entrance(volume) {
        return vec![entrance];
    }
    let mut all = programs(volume);
    if all.is_empty() {
        all = elf_executables(volume);
    }
    if all.is_empty() {
        all = listings(volume);
    }
    let contenders = without_sources(volume, &all);
    let best = contenders.iter().map(|target| target.standing()).min();
    let mut leaders = contenders.into_iter().filter(|target| Some(target.standing()) == best);
    match leaders.next() {
        Some(first) if leaders.all(|other| is_copy(volume, first, other)) => vec![first.clone()],
        _ => all,
    }
}

/// All that the user might want to start, even where one stands out.
pub(crate) fn every_choice(volume: &mut dyn Volume) -> Vec<Candidate> {
    let entrance = entrance(volume);
    let is_another = |target: &Candidate| entrance.as_ref().is_none_or(|entrance| entrance.path != target.path);
    let others: Vec<Candidate> = programs(volume).into_iter().filter(is_another).collect();
    entrance.into_iter().chain(others).collect()
}

/// [`every_choice`], and the ELF executables and BASIC whose types do not show it.
pub(crate) fn programs_and_listings(volume: &mut dyn Volume) -> Vec<Candidate> {
    [every_choice(volume), elf_executables(volume), listings(volume)].concat()
}

/// Of programs that stand alike, the likeliest is named as its disc or its file is, or else is the largest.
pub(crate) fn put_likeliest_first(volume: &mut dyn Volume, targets: &mut [Candidate], file_name: &str) {
    const SHORTEST_LIKENESS: usize = 3;
    let titles = [letters(file_name), letters(&volume.name())];
    targets.sort_by_cached_key(|target| {
        let name = letters(&target.entry.name);
        let is_named_alike = name.len() >= SHORTEST_LIKENESS && titles.iter().any(|title| title.contains(&name));
        let files = if target.entry.is_directory { volume.list(&target.path) } else { Ok(vec![target.entry.clone()]) };
        let size: u64 = files.unwrap_or_default().iter().map(|file| u64::from(file.length)).sum();
        (target.standing(), !is_named_alike, std::cmp::Reverse(size))
    });
}

/// The applications on a disc, and the files that are in none, nearest the root first.
fn applications_and_files(volume: &mut dyn Volume) -> (Vec<Candidate>, Vec<Candidate>) {
    let (mut applications, mut files) = (Vec::new(), Vec::new());
    let mut directories = std::collections::VecDeque::from([Vec::new()]);
    let mut seen = 0;
    while let Some(directory) = directories.pop_front().filter(|_| seen < MOST_ENTRIES) {
        for entry in volume.list(&directory).unwrap_or_default() {
            seen += 1;
            let target = Candidate::within(&directory, entry);
            if is_support(&target.entry.name) {
                continue;
            } else if is_application(volume, &target) {
                applications.push(target);
            } else if !target.entry.is_directory {
                files.push(target);
            } else if target.path.len() < DEEPEST {
                directories.push_back(target.path);
            }
        }
    }
    (applications, files)
}

/// The applications on a disc and the programs in its root; or all of its programs, if the former are only installers.
fn programs(volume: &mut dyn Volume) -> Vec<Candidate> {
    let (mut applications, mut programs) = applications_and_files(volume);
    let is_module = |program: &Candidate| program.entry.file_type() == Some(file_type::MODULE);
    programs.retain(Candidate::is_typed_as_program);
    if applications.iter().all(Candidate::is_installer) {
        // A module in a directory belongs to something else, unless it comes with its source.
        let built = sources_and_products(volume, &programs);
        let is_built = |module: &Candidate| built.iter().any(|(_, product)| *product == module.path);
        programs.retain(|program| !is_module(program) || program.path.len() == 1 || is_built(program));
    } else {
        programs.retain(|program| program.path.len() == 1 && !is_module(program));
    }
    applications.append(&mut programs);
    applications
}

/// The paths of the programs that assemble others of `programs`, and of those.
fn sources_and_products(volume: &mut dyn Volume, programs: &[Candidate]) -> Vec<(Vec<String>, Vec<String>)> {
    let mut pairs = Vec::new();
    let mut reads_left = MOST_READ;
    for neighbours in programs.chunk_by(|first, second| first.directory() == second.directory()) {
        let of_types = |types: &'static [u16]| {
            neighbours.iter().filter(move |it| it.entry.file_type().is_some_and(|own| types.contains(&own)))
        };
        let sources: Vec<&Candidate> = of_types(&[file_type::BASIC]).collect();
        for product in of_types(&[file_type::MODULE, file_type::UTILITY]) {
            for source in sources.iter().take(reads_left) {
                reads_left -= 1;
                if company::is_source_of(volume, source, product) {
                    pairs.push((source.path.clone(), product.path.clone()));
                }
            }
        }
    }
    pairs
}

fn without_sources<'a>(volume: &mut dyn Volume, programs: &'a [Candidate]) -> Vec<&'a Candidate> {
    let built = sources_and_products(volume, programs);
    programs.iter().filter(|program| built.iter().all(|(source, _)| *source != program.path)).collect()
}

fn elf_executables(volume: &mut dyn Volume) -> Vec<Candidate> {
    let (_, mut files) = applications_and_files(volume);
    files.retain(|file| !file.is_typed_as_program());
    files.truncate(MOST_READ);
    files.retain(|file| elf::is_executable_on(volume, &file.path));
    files
}

/// The files that hold BASIC though their types do not say so. Failing those, the ones whose names say so.
fn listings(volume: &mut dyn Volume) -> Vec<Candidate> {
    let (_, mut files) = applications_and_files(volume);
    files.retain(|file| listing::may_be_basic(&file.entry) && !file.is_typed_as_program());
    files.sort_by_cached_key(|file| !listing::is_named_as_one(&file.entry));
    files.truncate(MOST_READ);
    let holds_basic = |file: &Candidate| listing::form_on(volume, &file.path, &file.entry).is_some();
    let (listings, mut others): (Vec<_>, Vec<_>) = files.into_iter().partition(holds_basic);
    others.retain(|file| listing::is_named_as_one(&file.entry));
    if listings.is_empty() { others } else { listings }
}

#[cfg(test)]
mod tests {
    use syracuse_media::names;
    use syracuse_media::tree::Tree;

    use super::*;

    /// Takes host paths, and gives RISC OS ones.
    fn check(files: &[&str], expected: &[&str]) {
        let mut tree = Tree::new("Test");
        for (file, byte) in files.iter().zip(0..) {
            let (path, suffixes): (Vec<_>, Vec<_>) = file.split('/').map(names::from_host).unzip();
            let (load, exec) = suffixes[path.len() - 1].unwrap_or(names::Suffix::Type(file_type::TEXT)).addresses(0);
            tree.insert(&path, load, exec, 3, vec![byte; 256]).unwrap();
        }
        let found: Vec<String> = candidates(&mut tree).iter().map(|target| target.path.join(".")).collect();
        assert_eq!(found, expected, "among {files:?}");
    }

    #[test]
    fn boot_comes_first_unless_the_root_is_an_application() {
        check(&["!Boot,feb", "!Game/!Run,feb"], &["!Boot"]);
        check(&["!Boot/!Run,feb", "!Game/!Run,feb"], &["!Boot"]);
        check(&["!Boot,feb", "!Run,feb", "!RunImage,ff8"], &["!Run"]);
    }

    #[test]
    fn finds_the_one_application() {
        check(&["!Game/!Run,feb", "!Game/!RunImage,ff8", "!System/!Run,feb", "!ReadMe", "Tool,ff8"], &["!Game"]);
        check(&["Download/Disc/!Game/!Run,feb"], &["Download.Disc.!Game"]);
        check(&["!Game/!Run,feb", "Extras/!Editor/!Run,feb"], &["!Game"]);
    }

    #[test]
    fn an_installer_never_ties_with_the_game() {
        for installer in ["!Install", "!HDInstall", "!InstallHD", "!SetUp", "!Configure", "Install/!Copier"] {
            let run = format!("{installer}/!Run,feb");
            check(&["!Game/!Run,feb", &run], &["!Game"]);
            check(&["Games/Disc/!Game/!Run,feb", &run], &["Games.Disc.!Game"]);
            check(&["Game,ff8", &run], &["Game"]);
        }
        check(&["Game,ff8", "Install,feb"], &["Game"]);
        check(&["!Install/!Run,feb"], &["!Install"]);
    }

    #[test]
    fn finds_the_one_program() {
        check(&["Game/Code,8000-8010", "Game/Loader,ffb", "Game/Notes"], &["Game.Code"]);
        check(&["Start,feb", "Code,ff8"], &["Start"]);
        check(&["Demo,ffb", "Picture,1fd8000-1fd8000", "Level,0-0"], &["Demo"]);
    }

    #[test]
    fn copies_of_one_program_side_by_side_are_no_choice() {
        let count = |files: [(&str, u32, u8); 2]| {
            let mut tree = Tree::new("Test");
            for (path, exec, byte) in files {
                let path: Vec<String> = path.split('.').map(String::from).collect();
                tree.insert(&path, 0x8000, exec, 3, vec![byte; 256]).unwrap();
            }
            candidates(&mut tree).len()
        };
        assert_eq!(count([("Code", 0x8000, 1), ("Copy", 0x8000, 1)]), 1);
        assert_eq!(count([("Code", 0x8000, 1), ("Copy", 0x8000, 2)]), 2);
        assert_eq!(count([("Code", 0x8000, 1), ("Copy", 0x8004, 1)]), 2);
        assert_eq!(count([("A.Code", 0x8000, 1), ("B.Code", 0x8000, 1)]), 2);
    }

    #[test]
    fn offers_all_when_none_stands_out() {
        check(&["!A/!Run,feb", "!B/!Run,feb", "More/!C/!Run,feb"], &["!A", "!B", "More.!C"]);
        check(&["!A/!Run,feb", "!B/!Run,feb", "!C,ff8", "Data/Code,ff8"], &["!A", "!B", "!C"]);
        check(&["One,ff8", "Two,ff8", "Three,ffb"], &["One", "Three", "Two"]);
        check(&["Notes", "Bbc,ffff1900-ffff8023"], &[]);
    }
}
