//! Messages are read in the window too, where a command-line flag means nothing.

use syracuse_session::without_terminal_hints;

use super::*;

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn a_hint_for_the_terminal_comes_out_and_leaves_a_whole_sentence() {
    let message = "a (b).adf: choose the A5000 (on the command line: --model a5000). Or not (on the command line: x)";
    assert_eq!(without_terminal_hints(message), "a (b).adf: choose the A5000. Or not");
}

#[test]
fn no_message_names_a_flag_or_a_tool_outside_such_a_hint() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let files = ["session", "media", "machine", "os"].map(|name| sources(&crates.join(name).join("src"))).concat();
    let mut hints = 0;
    for file in files.iter().filter(|file| file.extension().is_some_and(|extension| extension == "rs")) {
        let source = fs::read_to_string(file).unwrap();
        let lines = source.lines().map(str::trim).take_while(|line| *line != "mod tests {");
        let code: String =
            lines.filter(|line| !line.starts_with("//")).map(|line| line.trim_end_matches('\\')).collect();
        hints += code.matches("(on the command line: ").count();
        let shown = without_terminal_hints(&code);
        let flag = shown.split(" --").skip(1).find(|rest| rest.starts_with(char::is_alphabetic));
        assert!(flag.is_none() && !shown.contains("`syracuse "), "{}: {:.40?}", file.display(), flag);
    }
    assert!(hints > 10);
}
