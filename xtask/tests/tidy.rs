//! Checks the shape of every crate: its folders do not import each other in a circle, and each type has its methods in
//! one folder. Test code is left out.
//!
//! This is also a program, which lists crowded folders as well:
//! `rustc --edition 2024 xtask/tests/tidy.rs -o target/tidy && target/tidy .`

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

/// A folder with more entries than this wants sub-folders.
const CROWDED: usize = 12;
/// How many re-exports are followed. Globs can lead round in a circle.
const MAX_HOPS: usize = 8;

/// A crate's source text, by path from its `src` folder.
type Sources = BTreeMap<PathBuf, String>;
/// The parts of a path such as `a::b::C`.
type Segments = Vec<String>;

struct Token {
    text: String,
    line: usize,
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The length of the comment, string or character that `text` starts with, if it starts with one.
fn literal_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    if text.starts_with("/*") {
        return Some(text.find("*/")? + 2);
    }
    let text_after_prefix = text.strip_prefix(['b', 'c']).unwrap_or(text);
    if let Some(raw) = text_after_prefix.strip_prefix('r') {
        let quoted = raw.trim_start_matches('#');
        let ending = format!("\"{}", &raw[..raw.len() - quoted.len()]);
        let (_, rest) = quoted.strip_prefix('"')?.split_once(&ending)?;
        return Some(text.len() - rest.len());
    }
    let mut characters = text.chars();
    let quote = characters.next().filter(|quote| matches!(quote, '"' | '\''))?;
    let is_lifetime = quote == '\'' && text.chars().nth(1) != Some('\\') && text.chars().nth(2) != Some('\'');
    if is_lifetime {
        return None;
    }
    loop {
        let character = characters.next()?;
        if character == quote {
            return Some(text.len() - characters.as_str().len());
        }
        if character == '\\' {
            characters.next();
        }
    }
}

/// Words and punctuation, without comments and literals.
fn tokenize(mut text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut line = 1;
    while let Some(first) = text.chars().next() {
        let literal = literal_length(text);
        let length = match literal {
            Some(length) => length,
            None if is_word(first) => text.find(|next| !is_word(next)).unwrap_or(text.len()),
            None if text.starts_with("::") || text.starts_with("->") => 2,
            None => first.len_utf8(),
        };
        let (piece, rest) = text.split_at(length);
        if literal.is_none() && !first.is_whitespace() {
            tokens.push(Token { text: piece.to_owned(), line });
        }
        line += piece.matches('\n').count();
        text = rest;
    }
    tokens
}

#[derive(Default)]
struct Module {
    file: PathBuf,
    /// The names of its own items.
    items: BTreeSet<String>,
    /// What each name that it imports stands for.
    imports: BTreeMap<String, Segments>,
    globs: Vec<Segments>,
    /// Every path that it imports or spells out, with the line.
    mentions: Vec<(Segments, usize)>,
    /// The types of its inherent `impl` blocks.
    impls: Vec<Segments>,
}

struct Parser {
    tokens: Vec<Token>,
    at: usize,
}

impl Parser {
    /// The token `ahead` places on, which is empty beyond the end.
    fn peek(&self, ahead: usize) -> &str {
        self.tokens.get(self.at + ahead).map_or("", |token| &token.text)
    }

    fn take(&mut self) -> String {
        let text = self.peek(0).to_owned();
        self.at += 1;
        text
    }

    fn is_at(&self, texts: &[&str]) -> bool {
        texts.iter().enumerate().all(|(ahead, text)| self.peek(ahead) == *text)
    }

    fn is_at_test_code(&self) -> bool {
        self.is_at(&["#", "[", "cfg", "(", "test"]) || self.is_at(&["#", "[", "cfg", "(", "all", "(", "test"])
    }

    /// Skips one item, statement or field, with its attributes.
    fn skip_item(&mut self) {
        let mut depth = 0;
        let mut may_be_generic = false;
        loop {
            if self.peek(0).is_empty() || (depth == 0 && matches!(self.peek(0), "}" | ")" | "]")) {
                return;
            }
            let token = self.take();
            match token.as_str() {
                "{" | "(" | "[" => depth += 1,
                "}" | ")" | "]" => depth -= 1,
                "fn" | "impl" | "struct" | "enum" | "type" | "let" => may_be_generic = true,
                _ => {}
            }
            if depth == 0 && (token == ";" || token == "}" || (token == "," && !may_be_generic)) {
                return;
            }
        }
    }

    fn path(&mut self) -> Segments {
        let mut path = vec![self.take()];
        while self.peek(0) == "::" && self.peek(1).starts_with(is_word) {
            self.at += 1;
            path.push(self.take());
        }
        path
    }

    /// Reads what follows `use`, or one member of a group whose path so far is `prefix`.
    fn use_tree(&mut self, mut prefix: Segments, module: &mut Module) {
        let line = self.tokens[self.at].line;
        if self.peek(0).starts_with(is_word) {
            prefix.extend(self.path());
        }
        if self.peek(0) == "::" {
            self.at += 1;
        }
        match self.peek(0) {
            "{" => {
                while self.take() != "}" && !matches!(self.peek(0), "" | ";") {
                    if self.peek(0) != "}" {
                        self.use_tree(prefix.clone(), module);
                    }
                }
            }
            "*" => {
                self.at += 1;
                module.globs.push(prefix);
            }
            _ => {
                prefix.pop_if(|last| last == "self");
                let mut name = prefix.last().cloned().unwrap_or_default();
                if self.peek(0) == "as" {
                    self.at += 1;
                    name = self.take();
                }
                module.imports.insert(name, prefix.clone());
                module.mentions.push((prefix, line));
            }
        }
    }

    /// If the parser is at an inherent `impl` block, the path of its type.
    fn inherent_type(&mut self) -> Option<Segments> {
        let start = self.at;
        let starts_item = start == 0 || matches!(self.tokens[start - 1].text.as_str(), "{" | "}" | "]" | ";");
        let mut depth = 0;
        let mut paths = Vec::new();
        self.at += 1;
        while !matches!(self.peek(0), "{" | "where" | "") {
            let path = self.path();
            match path[0].as_str() {
                "<" => depth += 1,
                ">" => depth -= 1,
                _ if depth == 0 => paths.push(path),
                _ => {}
            }
        }
        self.at = start;
        // A trait's block has three: the trait, `for` and the type.
        if starts_item && paths.len() == 1 { paths.pop() } else { None }
    }
}

/// A crate's modules, by their paths from its root.
struct Crate<'a> {
    sources: &'a Sources,
    modules: BTreeMap<Segments, Module>,
}

/// An item of a module, or with no name the module itself.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Definition {
    module: Segments,
    name: Option<String>,
}

/// For each file or folder, the siblings that it imports, each with an example.
type Imports = BTreeMap<PathBuf, BTreeMap<PathBuf, String>>;

impl Crate<'_> {
    fn read_file(&mut self, path: Segments, file: &Path) {
        if let Some(text) = self.sources.get(file) {
            self.read_module(path, file, &mut Parser { tokens: tokenize(text), at: 0 });
        }
    }

    /// Reads to the end of the file, or to the brace that closes an inline module.
    fn read_module(&mut self, path: Segments, file: &Path, parser: &mut Parser) {
        let mut module = Module { file: file.to_owned(), ..Module::default() };
        let mut depth = 0;
        while depth >= 0 && !parser.peek(0).is_empty() {
            if parser.is_at_test_code() {
                parser.skip_item();
                continue;
            }
            if parser.peek(0) == "impl" {
                module.impls.extend(parser.inherent_type());
            }
            let line = parser.tokens[parser.at].line;
            let found = if parser.peek(0).starts_with(is_word) { parser.path() } else { vec![parser.take()] };
            match found[0].as_str() {
                "{" => depth += 1,
                "}" => depth -= 1,
                "use" if parser.peek(0) != "<" => parser.use_tree(Vec::new(), &mut module),
                "mod" => {
                    let child = [path.clone(), vec![parser.take()]].concat();
                    let stem: PathBuf = child.iter().collect();
                    if parser.take() == "{" {
                        self.read_module(child, file, parser);
                    } else {
                        self.read_file(child.clone(), &stem.with_extension("rs"));
                        self.read_file(child, &stem.join("mod.rs"));
                    }
                }
                "struct" | "enum" | "union" | "trait" | "type" | "fn" | "const" | "static" if depth == 0 => {
                    module.items.insert(parser.peek(0).to_owned());
                }
                _ if found.len() > 1 => module.mentions.push((found, line)),
                // A type's bare name may have come by a glob.
                name if name.starts_with(char::is_uppercase) => module.mentions.push((found, line)),
                _ => {}
            }
        }
        self.modules.insert(path, module);
    }

    /// What `path` means in the module `from`, if that is in this crate.
    fn resolve(&self, from: &[String], path: &[String], hops: usize) -> Option<Definition> {
        let module = self.modules.get(from).filter(|_| hops < MAX_HOPS)?;
        let Some((name, rest)) = path.split_first() else {
            return Some(Definition { module: from.to_vec(), name: None });
        };
        match name.as_str() {
            "crate" => return self.resolve(&[], rest, hops),
            "self" => return self.resolve(from, rest, hops),
            "super" => return self.resolve(from.split_last()?.1, rest, hops),
            _ => {}
        }
        // A function may share its name with a module, but only ends a path.
        let may_be_function = rest.is_empty() && (module.items.contains(name) || module.imports.contains_key(name));
        let child = [from, std::slice::from_ref(name)].concat();
        if self.modules.contains_key(&child) && !may_be_function {
            return self.resolve(&child, rest, hops);
        }
        if module.items.contains(name) {
            return Some(Definition { module: from.to_vec(), name: Some(name.clone()) });
        }
        if let Some(import) = module.imports.get(name) {
            return self.resolve(from, &[import, rest].concat(), hops + 1);
        }
        let mut globs = module.globs.iter().filter(|glob| glob.first() != Some(name));
        globs.find_map(|glob| self.resolve(from, &[glob, path].concat(), hops + 1))
    }

    /// Where a module's file counts as being: `a.rs` beside a folder `a` is that folder's `mod.rs`.
    fn location(&self, module: &[String]) -> PathBuf {
        let file = &self.modules[module].file;
        let folder = file.with_extension("");
        if self.sources.keys().any(|path| path.starts_with(&folder)) { folder.join("mod.rs") } else { file.clone() }
    }

    fn imports(&self) -> Imports {
        let locations: BTreeMap<&Segments, PathBuf> =
            self.modules.keys().map(|path| (path, self.location(path))).collect();
        let mut imports = Imports::new();
        for (path, module) in &self.modules {
            for (mention, line) in &module.mentions {
                let Some(Definition { module: target, name: Some(name) }) = self.resolve(path, mention, 0) else {
                    continue;
                };
                let (from, to) = (&locations[path], &locations[&target]);
                if let Some(shared) = from.iter().zip(to).position(|(ours, theirs)| ours != theirs) {
                    let sibling = |file: &Path| file.iter().take(shared + 1).collect::<PathBuf>();
                    let example = format!("{}:{line} uses {name} of {}", module.file.display(), to.display());
                    imports.entry(sibling(from)).or_default().entry(sibling(to)).or_insert(example);
                }
            }
        }
        imports
    }

    /// For each import by a folder that leads back to it, the shortest way round.
    fn circles(&self) -> Vec<String> {
        let imports = self.imports();
        let mut seen = BTreeSet::new();
        let mut reports = Vec::new();
        for (folder, siblings) in imports.iter().filter(|(node, _)| node.extension().is_none()) {
            for way_back in siblings.keys().filter_map(|sibling| shortest_way(&imports, sibling, folder)) {
                if !seen.insert(BTreeSet::from_iter(way_back.clone())) {
                    continue;
                }
                let circle = [vec![folder.as_path()], way_back].concat();
                let names: Vec<_> = circle.iter().map(|node| node.display().to_string()).collect();
                let examples: Vec<_> = circle.windows(2).map(|step| imports[step[0]][step[1]].as_str()).collect();
                reports.push(format!("circle: {}\n    {}", names.join(" -> "), examples.join("\n    ")));
            }
        }
        reports
    }

    fn spread_types(&self) -> Vec<String> {
        let mut folders: BTreeMap<Definition, BTreeSet<PathBuf>> = BTreeMap::new();
        for (path, module) in &self.modules {
            for definition in module.impls.iter().filter_map(|name| self.resolve(path, name, 0)) {
                folders.entry(definition).or_default().insert(self.location(path).with_file_name("*.rs"));
            }
        }
        let spread = folders.into_iter().filter(|(_, folders)| folders.len() > 1);
        let describe = |(definition, folders): (Definition, BTreeSet<PathBuf>)| {
            let folders: Vec<_> = folders.iter().map(|folder| folder.display().to_string()).collect();
            format!("spread: {} has methods in {}", definition.name.unwrap_or_default(), folders.join(" and "))
        };
        spread.map(describe).collect()
    }
}

/// The fewest imports that lead from one node to another, both included.
fn shortest_way<'a>(imports: &'a Imports, from: &'a Path, to: &Path) -> Option<Vec<&'a Path>> {
    let mut ways = VecDeque::from([vec![from]]);
    let mut reached = BTreeSet::from([from]);
    while let Some(way) = ways.pop_front() {
        let last = way[way.len() - 1];
        if last == to {
            return Some(way);
        }
        for next in imports.get(last).into_iter().flat_map(BTreeMap::keys) {
            if reached.insert(next) {
                ways.push_back([way.as_slice(), &[next]].concat());
            }
        }
    }
    None
}

/// What is wrong with one crate's shape.
fn faults(sources: &Sources) -> Vec<String> {
    let mut faults = Vec::new();
    for root in ["lib.rs", "main.rs"] {
        let mut parsed = Crate { sources, modules: BTreeMap::new() };
        parsed.read_file(Vec::new(), Path::new(root));
        faults.extend(parsed.circles());
        faults.extend(parsed.spread_types());
    }
    faults
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// A folder and everything below it.
fn walk(path: &Path) -> Vec<PathBuf> {
    let below = if path.is_dir() { entries(path) } else { Vec::new() };
    std::iter::once(path.to_owned()).chain(below.iter().flat_map(|entry| walk(entry))).collect()
}

fn source_folders(checkout: &Path) -> Vec<PathBuf> {
    let xtask = checkout.join("xtask");
    let packages = [entries(&checkout.join("crates")), entries(&xtask), vec![xtask]].concat();
    packages.iter().map(|package| package.join("src")).filter(|folder| folder.is_dir()).collect()
}

fn workspace_faults(checkout: &Path) -> Vec<String> {
    let mut reports = Vec::new();
    for folder in source_folders(checkout) {
        let mut sources = Sources::new();
        for file in walk(&folder).iter().filter(|file| file.extension().is_some_and(|extension| extension == "rs")) {
            sources.insert(file.strip_prefix(&folder).unwrap().to_owned(), fs::read_to_string(file).unwrap());
        }
        let name = folder.strip_prefix(checkout).unwrap().display();
        reports.extend(faults(&sources).iter().map(|fault| format!("{name}: {fault}")));
    }
    reports
}

fn main() -> std::process::ExitCode {
    let checkout = PathBuf::from(std::env::args_os().nth(1).unwrap_or_else(|| ".".into()));
    let faults = workspace_faults(&checkout);
    for fault in &faults {
        println!("{fault}");
    }
    for folder in source_folders(&checkout).iter().flat_map(|folder| walk(folder)).filter(|path| path.is_dir()) {
        let count = entries(&folder).len();
        if count > CROWDED {
            println!("{}: advice: {count} entries", folder.strip_prefix(&checkout).unwrap().display());
        }
    }
    u8::from(!faults.is_empty()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Compares the first line of each fault that is found in a crate of these files.
    fn check(files: &[(&str, &str)], expected: &[&str]) {
        let sources = files.iter().map(|(path, text)| (PathBuf::from(path), text.to_string())).collect();
        let found: Vec<_> =
            faults(&sources).iter().map(|fault| fault.lines().next().unwrap().replace('\\', "/")).collect();
        assert_eq!(found, expected, "{files:?}");
    }

    /// A crate whose folder `a` uses `b`, and in which `b` has this text too.
    fn check_lower_folder(text: &str, expected: &[&str]) {
        let root = ("lib.rs", "mod a; mod b; pub use a::A as Renamed;");
        let upper = ("a/mod.rs", "pub struct A(crate::b::B); pub fn make() {}");
        check(&[root, upper, ("b/mod.rs", &format!("{text}\npub struct B;"))], expected);
    }

    #[test]
    fn every_crate_is_tidy() {
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        assert!(source_folders(checkout).contains(&checkout.join("crates").join("machine").join("src")));
        let faults = workspace_faults(checkout);
        assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    }

    #[test]
    fn a_circle_is_found_however_the_import_is_spelled() {
        for text in [
            "use crate::a::A;",
            "use super::a::A;",
            "use crate::{b::{self, B as C}, a::{A,},};",
            "use crate::Renamed;",
            "use crate::a; fn f() { a::make() }",
            "use crate::a::*; fn f(_: A) {}",
            "fn f<'a>(_: &'a u8) { ('\"', crate::a::make()); }",
            "mod inner { use super::super::a::A; }",
            "#[cfg(test)] fn f<X, Y>() {} use crate::a::A;",
        ] {
            check_lower_folder(text, &["circle: a -> b -> a"]);
        }
    }

    #[test]
    fn tests_comments_and_strings_import_nothing() {
        for text in [
            "#[cfg(test)] mod tests { use crate::a::A; }",
            "// crate::a::A",
            r##"const TEXT: [&str; 2] = ["\" crate::a::A", r#"" crate::a::A"#];"##,
        ] {
            check_lower_folder(text, &[]);
        }
    }

    #[test]
    fn loose_files_count_only_in_a_circle_with_a_folder() {
        let root = ("lib.rs", "mod a; mod b;");
        let loose = ("b.rs", "pub struct B(crate::a::A);");
        check(&[root, loose, ("a.rs", "pub struct A(crate::b::B);")], &[]);
        check(&[root, loose, ("a/mod.rs", "pub struct A(crate::b::B);")], &["circle: a -> b.rs -> a"]);
    }

    #[test]
    fn a_sub_folder_may_not_use_the_parent_that_uses_it() {
        let parent = ("a/mod.rs", "mod b; pub struct A(b::B);");
        let child = ("a/b/mod.rs", "pub struct B(super::A);");
        check(&[("main.rs", "mod a;"), parent, child], &["circle: a/b -> a/mod.rs -> a/b"]);
    }

    #[test]
    fn only_inherent_methods_must_stay_in_one_folder() {
        let root = ("lib.rs", "mod a; mod b;");
        let home = ("a/mod.rs", "pub struct A<T>(T); impl<T> A<T> {}");
        let spread = ["spread: A has methods in a/*.rs and b/*.rs"];
        check(&[root, home, ("b/mod.rs", "use crate::a::A; impl<T: Fn() -> u8> A<T> {}")], &spread);
        check(&[root, home, ("b/mod.rs", "use crate::a::A; impl Clone for A<u8> {}")], &[]);
        check(&[root, home, ("b/mod.rs", "struct A; impl A {}")], &[]);
    }
}
