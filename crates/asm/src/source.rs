//! Source files: found, read once, and decoded however they were saved.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use syracuse_text::{NotText, decode_checked};

const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_FILES: usize = 4096;

pub(crate) struct Source {
    pub name: String,
    pub path: Option<PathBuf>,
    pub bytes: Vec<u8>,
    lines: OnceCell<Result<Rc<[String]>, NotText>>,
}

impl Source {
    /// None of them, if it is not text.
    pub fn lines(&self) -> Rc<[String]> {
        self.decoded().clone().unwrap_or_default()
    }

    pub fn decoded(&self) -> &Result<Rc<[String]>, NotText> {
        self.lines.get_or_init(|| decode_checked(&self.bytes).map(|text| text.lines().map(String::from).collect()))
    }
}

pub(crate) struct Sources<'a> {
    offered: &'a [(String, Vec<u8>)],
    /// The main file's folder, or `None` when host files are out of reach.
    folder: Option<PathBuf>,
    open: Vec<Source>,
}

impl<'a> Sources<'a> {
    pub fn new(offered: &'a [(String, Vec<u8>)], folder: Option<&Path>) -> Self {
        Self { offered, folder: folder.map(Path::to_owned), open: Vec::new() }
    }

    pub fn get(&self, index: usize) -> &Source {
        &self.open[index]
    }

    pub fn add(&mut self, name: &str, path: Option<PathBuf>, bytes: Vec<u8>) -> usize {
        self.open.push(Source { name: name.to_owned(), path, bytes, lines: OnceCell::new() });
        self.open.len() - 1
    }

    pub fn host_paths(&self) -> Vec<PathBuf> {
        self.open.iter().filter_map(|source| source.path.clone()).collect()
    }

    /// The name for listings, which leaves out the main file's folder so that they do not depend on it.
    pub fn short_name(&self, index: usize) -> String {
        let source = self.get(index);
        let relative = source.path.as_ref().zip(self.folder.as_ref()).and_then(|(p, f)| p.strip_prefix(f).ok());
        relative.map_or_else(|| source.name.clone(), |path| path.display().to_string())
    }

    /// Opens the file that source `from` calls `name`.
    pub fn include(&mut self, name: &str, from: usize) -> Result<usize, String> {
        if let Some((_, bytes)) = self.offered.iter().find(|(offered, _)| offered == name) {
            let known = self.open.iter().position(|source| source.path.is_none() && source.name == name);
            return Ok(known.unwrap_or_else(|| self.add(name, None, bytes.clone())));
        }
        let Some(main_folder) = &self.folder else { return Err(format!("there is no file `{name}` to include")) };
        let beside = self.open[from].path.as_deref().and_then(Path::parent).unwrap_or(main_folder).join(name);
        let path = if beside.exists() { beside } else { main_folder.join(name) };
        self.open_host(&path).map_err(|cause| format!("`{name}`: {cause}"))
    }

    pub fn open_host(&mut self, path: &Path) -> Result<usize, String> {
        if let Some(index) = self.open.iter().position(|source| source.path.as_deref() == Some(path)) {
            return Ok(index);
        }
        let unreadable = |error| format!("cannot be read: {error}");
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            return Err("is not an ordinary file".into());
        }
        if metadata.len() > MAX_FILE_BYTES {
            return Err("is larger than the limit of 16 MB".into());
        }
        if self.open.len() >= MAX_FILES {
            return Err(format!("is past the limit of {MAX_FILES} files"));
        }
        let bytes = std::fs::read(path).map_err(unreadable)?;
        Ok(self.add(&path.display().to_string(), Some(path.to_owned()), bytes))
    }
}
