//! What the objects around a program are to it: its source, its resources, and the `!Boot` files that set it up.

use syracuse_media::file_type;
use syracuse_media::volume::{Entry, Volume, fold};

use super::autostart::{Candidate, find, rank};

const BOOT: &str = "!Boot";
const SYSTEM: &str = "!System";
/// `!Scrap` is not among these, as it would make directories on the user's disc.
const RESOURCES: [&str; 2] = [SYSTEM, "!Fonts"];
const LONGEST_SOURCE: u32 = 512 << 10;

/// Whether `program`, which is BASIC, assembles `product`, a module or a utility beside it.
pub(super) fn is_source_of(volume: &mut dyn Volume, program: &Candidate, product: &Candidate) -> bool {
    let type_names = match product.entry.file_type() {
        Some(file_type::MODULE) => ["ffa", " module"],
        Some(file_type::UTILITY) => ["ffc", " utility"],
        _ => return false,
    };
    let bytes = volume.read(&program.path, 0, LONGEST_SOURCE).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes).to_lowercase();
    let says_any = |words: &[&str]| words.iter().any(|word| text.contains(word));
    // A program that only uses the module may have machine code too, but it loads the module.
    says_any(&["opt"])
        && says_any(&["save", "os_file"])
        && says_any(&type_names)
        && !says_any(&["rmensure"])
        && says_any(&[&product.entry.name.to_lowercase()])
}

/// The directories that are opened on the way to a program, from the root down.
fn way_to(program: &Candidate) -> impl DoubleEndedIterator<Item = &[String]> {
    (0..program.path.len()).map(|depth| &program.path[..depth])
}

fn find_in(volume: &mut dyn Volume, directory: &[String], name: &str) -> Option<Candidate> {
    find(volume, &[directory, &[name.to_owned()]].concat())
}

/// The `!System` nearest to a program.
pub(crate) fn system_directory(volume: &mut dyn Volume, program: &Candidate) -> Option<Candidate> {
    way_to(program).rev().find_map(|directory| find_in(volume, directory, SYSTEM).filter(|it| it.entry.is_directory))
}

/// The `!Boot` files that the Filer would have run on the way to a program: those of the shared resources, and of the
/// applications that it is or is in.
pub(crate) fn boot_files(volume: &mut dyn Volume, program: &Candidate) -> Vec<Candidate> {
    let mut applications: Vec<Vec<String>> = Vec::new();
    for (directory, next) in way_to(program).zip(&program.path) {
        let is_application = next.starts_with('!') && RESOURCES.iter().all(|name| fold(name) != fold(next));
        let names = RESOURCES.into_iter().chain(is_application.then_some(next.as_str()));
        applications.extend(names.map(|name| [directory, &[name.to_owned()]].concat()));
    }
    // The inside of an application may be a disc's root, or have lost the `!` from its name.
    let own = if fold(&program.entry.name) == fold("!Run") { program.directory() } else { &program.path };
    if !applications.iter().any(|application| application == own) {
        applications.push(own.to_vec());
    }
    let boots = applications.iter().filter_map(|application| find_in(volume, application, BOOT));
    boots.filter(|boot| returns_when_run(&boot.entry) && boot.path != program.path).collect()
}

/// A Command file is typed at the keyboard, so the program would get it, and a Desktop file never ends.
fn returns_when_run(entry: &Entry) -> bool {
    rank(entry).is_some() && !matches!(entry.file_type(), Some(file_type::COMMAND | file_type::DESKTOP))
}

#[cfg(test)]
mod tests {
    use syracuse_media::tree::Tree;

    use super::super::autostart::candidates;
    use super::*;

    #[test]
    fn a_module_starts_before_its_source_but_not_before_its_user() {
        let source = r#"[OPT 2:EQUS "Tool":]:SYS "OS_File",10,"Tool",&FFA,,code,P%"#;
        let user = r#"*RMLoad Tool:[OPT 2:]:SYS "OS_File",10,"Scores",&FFD,,a,b"#;
        for (directory, text, expected) in [("", source, "Tool"), ("Sub.", source, "Tool"), ("", user, "Other")] {
            let mut tree = Tree::new("Test");
            for (name, file_type) in [("Tool", file_type::MODULE), ("Other", file_type::BASIC)] {
                let path: Vec<String> = format!("{directory}{name}").split('.').map(String::from).collect();
                let (load, exec) = file_type::stamp(file_type, 0);
                tree.insert(&path, load, exec, 3, text.into()).unwrap();
            }
            let found: Vec<String> = candidates(&mut tree).into_iter().map(|it| it.entry.name).collect();
            assert_eq!(found, [expected]);
        }
    }
}
