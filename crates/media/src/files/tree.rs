//! Files held in memory: what an archive opens into.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::Arc;

use crate::inf::Inf;
use crate::volume::{Entry, LOCKED, READ, Volume, VolumeError, WRITE, fold};
use crate::{limits, names};

/// A writable volume in memory. Clones share whatever neither has changed.
#[derive(Clone)]
pub struct Tree {
    name: String,
    root: Node,
    bytes: u64,
    entries: usize,
    pub(crate) former_paths: Arc<FormerPaths>,
}

/// Where an archive's objects are, by the folded paths that version 1 gave them. Empty if none has moved.
#[derive(Default)]
pub(crate) struct FormerPaths(HashMap<String, String>);

impl FormerPaths {
    /// Of directories that were merged, the one that has kept the name stands for all, or else the first.
    pub fn add(&mut self, former: &[String], path: &[String]) {
        let (former, path) = (fold(&former.join(".")), path.join("."));
        if former == fold(&path) || !self.0.contains_key(&former) {
            self.0.insert(former, path);
        }
    }

    pub fn get(&self, former: &[String]) -> Option<Vec<String>> {
        Some(self.0.get(&fold(&former.join(".")))?.split('.').map(Into::into).collect())
    }
}

#[derive(Clone)]
struct Node {
    entry: Entry,
    contents: Contents,
    inf: Option<InfReader>,
}

/// By folded name.
type Children = BTreeMap<String, Node>;

#[derive(Clone)]
enum Contents {
    Directory(Arc<Children>),
    Plain(Arc<Vec<u8>>),
    /// Left in its archive until it is wanted.
    Packed(Unpacker),
}

pub(crate) type Unpacker = Arc<dyn Fn() -> Result<Vec<u8>, VolumeError> + Send + Sync>;
pub(crate) type InfReader = Arc<dyn Fn() -> Option<Inf> + Send + Sync>;

impl Node {
    fn directory(name: &str) -> Node {
        let entry = Entry { name: name.into(), is_directory: true, attributes: READ | WRITE, ..Entry::default() };
        Node { entry, contents: Contents::Directory(Arc::default()), inf: None }
    }

    fn children(&mut self) -> Result<&mut Children, VolumeError> {
        match &mut self.contents {
            Contents::Directory(children) => Ok(Arc::make_mut(children)),
            _ => Err(VolumeError::NotFound),
        }
    }

    fn data(&mut self) -> Result<&mut Arc<Vec<u8>>, VolumeError> {
        if let Contents::Packed(unpack) = &self.contents {
            self.contents = Contents::Plain(Arc::new(unpack()?));
        }
        match &mut self.contents {
            Contents::Plain(data) => Ok(data),
            _ => Err(VolumeError::IsDirectory),
        }
    }

    fn height(&self) -> usize {
        match &self.contents {
            Contents::Directory(children) => children.values().map(|child| 1 + child.height()).max().unwrap_or(0),
            _ => 0,
        }
    }
}

impl Tree {
    /// In bytes.
    pub const LARGEST_FILE: u64 = limits::FILE_BYTES;
    pub const MOST_OBJECTS: usize = limits::ENTRIES;

    pub fn new(name: &str) -> Tree {
        Tree { name: name.into(), root: Node::directory("$"), bytes: 0, entries: 0, former_paths: Arc::default() }
    }

    /// The path for what version 1 had at `former`, by which its overlays know it. It is asked of an unchanged archive.
    pub fn path_since_version_1(&self, former: &[String]) -> Vec<String> {
        let known = (1..=former.len()).rev().find_map(|depth| Some((depth, self.former_paths.get(&former[..depth])?)));
        let (depth, mut path) = known.unwrap_or_default();
        for name in &former[depth..] {
            path.push(name.clone());
            // The guest made this, and one of the archive's own has since been given its name.
            if !self.former_paths.0.is_empty() && self.node(&path).is_ok() {
                path.pop();
                path.push(names::tags::tagged(name, fold(name).as_bytes()));
            }
        }
        path
    }

    /// Adds a file and the directories above it, or replaces one, even if it is locked.
    pub fn insert(
        &mut self,
        path: &[String],
        load: u32,
        exec: u32,
        attributes: u8,
        data: Vec<u8>,
    ) -> Result<(), VolumeError> {
        let length = u32::try_from(data.len()).map_err(|_| VolumeError::DiscFull)?;
        let entry = Entry { load, exec, length, attributes, ..Entry::default() };
        self.place(path, Node { entry, contents: Contents::Plain(Arc::new(data)), inf: None })
    }

    pub(crate) fn insert_packed(&mut self, path: &[String], entry: Entry, unpack: Unpacker) -> Result<(), VolumeError> {
        self.place(path, Node { entry, contents: Contents::Packed(unpack), inf: None })
    }

    pub(crate) fn set_inf(&mut self, path: &[String], inf: Option<InfReader>) -> Result<(), VolumeError> {
        if inf.is_some() {
            self.node_mut(path)?.inf = inf;
        }
        Ok(())
    }

    /// Makes a directory and those above it, unless they are there.
    pub(crate) fn insert_directory(&mut self, path: &[String]) -> Result<(), VolumeError> {
        if path.len() > limits::DEPTH || !path.iter().all(|name| names::is_valid(name)) {
            return Err(VolumeError::BadName);
        }
        let mut children = self.root.children()?;
        for name in path {
            let key = fold(name);
            if !children.contains_key(&key) {
                if self.entries >= limits::ENTRIES {
                    return Err(VolumeError::DirectoryFull);
                }
                self.entries += 1;
            }
            let node = children.entry(key).or_insert_with(|| Node::directory(name));
            children = node.children().map_err(|_| VolumeError::AlreadyExists)?;
        }
        Ok(())
    }

    fn place(&mut self, path: &[String], mut file: Node) -> Result<(), VolumeError> {
        let (name, parent) = split_new(path)?;
        self.insert_directory(parent)?;
        let old = self.node(path).ok().map(|node| node.entry.clone());
        match &old {
            Some(old) if old.is_directory => return Err(VolumeError::IsDirectory),
            None if self.entries >= limits::ENTRIES => return Err(VolumeError::DirectoryFull),
            _ => {}
        }
        self.bytes = self.bytes_after(old.as_ref().map_or(0, |old| old.length), file.entry.length.into())?;
        self.entries += usize::from(old.is_none());
        file.entry.name = name.clone();
        self.node_mut(parent)?.children()?.insert(fold(name), file);
        Ok(())
    }

    fn bytes_after(&self, old_length: u32, new_length: u64) -> Result<u64, VolumeError> {
        let bytes = self.bytes - u64::from(old_length) + new_length;
        if new_length > limits::FILE_BYTES || bytes > limits::TREE_BYTES {
            Err(VolumeError::DiscFull)
        } else {
            Ok(bytes)
        }
    }

    fn node(&self, path: &[String]) -> Result<&Node, VolumeError> {
        path.iter().try_fold(&self.root, |node, name| match &node.contents {
            Contents::Directory(children) => children.get(&fold(name)).ok_or(VolumeError::NotFound),
            _ => Err(VolumeError::NotFound),
        })
    }

    fn node_mut(&mut self, path: &[String]) -> Result<&mut Node, VolumeError> {
        path.iter()
            .try_fold(&mut self.root, |node, name| node.children()?.get_mut(&fold(name)).ok_or(VolumeError::NotFound))
    }

    fn children(&self, path: &[String]) -> Result<&Children, VolumeError> {
        match &self.node(path)?.contents {
            Contents::Directory(children) => Ok(children),
            _ => Err(VolumeError::NotFound),
        }
    }

    fn resize(&mut self, path: &[String], length: u64) -> Result<&mut Vec<u8>, VolumeError> {
        let old_length = self.node_mut(path)?.data()?.len() as u32;
        self.bytes = self.bytes_after(old_length, length)?;
        let node = self.node_mut(path)?;
        node.entry.length = length as u32;
        let data = Arc::make_mut(node.data()?);
        data.resize(length as usize, 0);
        Ok(data)
    }

    fn take(&mut self, path: &[String]) -> Result<Node, VolumeError> {
        let (name, parent) = path.split_last().ok_or(VolumeError::BadName)?;
        if self.node(path)?.entry.attributes & LOCKED != 0 {
            return Err(VolumeError::Locked);
        }
        self.node_mut(parent)?.children()?.remove(&fold(name)).ok_or(VolumeError::NotFound)
    }
}

fn split_new(path: &[String]) -> Result<(&String, &[String]), VolumeError> {
    path.split_last()
        .filter(|(name, _)| names::is_valid(name) && path.len() <= limits::DEPTH)
        .ok_or(VolumeError::BadName)
}

impl Volume for Tree {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn entry(&mut self, path: &[String]) -> Result<Entry, VolumeError> {
        Ok(self.node(path)?.entry.clone())
    }

    fn list(&mut self, path: &[String]) -> Result<Vec<Entry>, VolumeError> {
        Ok(self.children(path)?.values().map(|node| node.entry.clone()).collect())
    }

    fn read(&mut self, path: &[String], offset: u32, length: u32) -> Result<Vec<u8>, VolumeError> {
        let node = self.node_mut(path)?;
        // A file that is read in one go need not be kept unpacked.
        if let Contents::Packed(unpack) = &node.contents
            && offset == 0
            && length >= node.entry.length
        {
            return unpack();
        }
        let rest = node.data()?.get(offset as usize..).unwrap_or_default();
        Ok(rest[..rest.len().min(length as usize)].to_vec())
    }

    fn write(&mut self, path: &[String], offset: u32, data: &[u8]) -> Result<(), VolumeError> {
        let length = (u64::from(offset) + data.len() as u64).max(self.node(path)?.entry.length.into());
        self.resize(path, length)?[offset as usize..][..data.len()].copy_from_slice(data);
        Ok(())
    }

    fn save(&mut self, path: &[String], load: u32, exec: u32, data: &[u8]) -> Result<(), VolumeError> {
        self.children(split_new(path)?.1)?;
        let attributes = match self.node(path) {
            Ok(old) if old.entry.is_directory => return Err(VolumeError::IsDirectory),
            Ok(old) if old.entry.attributes & LOCKED != 0 => return Err(VolumeError::Locked),
            Ok(old) => old.entry.attributes,
            Err(_) => READ | WRITE,
        };
        self.insert(path, load, exec, attributes, data.to_vec())
    }

    fn set_length(&mut self, path: &[String], length: u32) -> Result<(), VolumeError> {
        self.resize(path, length.into()).map(drop)
    }

    fn set_info(&mut self, path: &[String], load: u32, exec: u32, attributes: u8) -> Result<(), VolumeError> {
        let entry = &mut self.node_mut(path)?.entry;
        (entry.load, entry.exec, entry.attributes) = (load, exec, attributes);
        Ok(())
    }

    fn create_directory(&mut self, path: &[String]) -> Result<(), VolumeError> {
        self.children(split_new(path)?.1)?;
        self.insert_directory(path)
    }

    fn remove(&mut self, path: &[String]) -> Result<(), VolumeError> {
        if self.children(path).is_ok_and(|children| !children.is_empty()) {
            return Err(VolumeError::DirectoryNotEmpty);
        }
        self.bytes -= u64::from(self.take(path)?.entry.length);
        self.entries -= 1;
        Ok(())
    }

    fn rename(&mut self, from: &[String], to: &[String]) -> Result<(), VolumeError> {
        let (name, parent) = split_new(to)?;
        let height = self.node(from)?.height();
        self.children(parent)?;
        let within = to.len() >= from.len() && from.iter().zip(to).all(|(a, b)| fold(a) == fold(b));
        if within && to.len() > from.len() || to.len() + height > limits::DEPTH {
            return Err(VolumeError::BadName);
        }
        if !within && self.node(to).is_ok() {
            return Err(VolumeError::AlreadyExists);
        }
        let mut node = self.take(from)?;
        node.entry.name = name.clone();
        node.inf = None;
        self.node_mut(parent)?.children()?.insert(fold(name), node);
        Ok(())
    }

    fn inf(&mut self, path: &[String]) -> Option<Inf> {
        self.node(path).ok()?.inf.as_ref()?()
    }

    fn space(&mut self) -> Result<(u64, u64), VolumeError> {
        Ok((limits::TREE_BYTES - self.bytes, limits::TREE_BYTES))
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Tree({:?}, {} entries, {} bytes)", self.name, self.entries, self.bytes)
    }
}
