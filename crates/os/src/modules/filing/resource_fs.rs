//! ResourceFS: files that modules hold in memory, shown as one read-only tree. It starts with only `Apps`.

use serde::{Deserialize, Serialize};
use syracuse_kernel::files::guest::flag;
use syracuse_kernel::files::{self, Disc, Drives, FilingSystem, SystemId, VolumeResult};
use syracuse_kernel::{Calls, Command, Module, Os, Result, command, modules};
use syracuse_media::volume::{Entry, Volume, VolumeError, compare};
use syracuse_riscos::swi;

const ID: SystemId = SystemId::new(46, "Resources");

// Its service calls.
const STARTED: u32 = 0x59;
const DYING: u32 = 0x5A;
const STARTING: u32 = 0x60;

const ALREADY_REGISTERED: u32 = 0;
const NOT_REGISTERED: u32 = 1;

const MOST_BLOCKS: usize = 256;
const MOST_FILES: usize = 4096;
const HEADER_SIZE: u32 = 20;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ResourceFs {
    /// The addresses of the lists of files. The first is the latest, and hides any others' of the same name.
    blocks: Vec<u32>,
}

impl Module for ResourceFs {
    const TITLE: &str = "ResourceFS";
    const VERSION: Option<&str> = Some("0.14");

    fn register(calls: &mut Calls) {
        calls.provide::<&dyn FilingSystem>(&Resources);
        calls.swi(swi::ResourceFS_RegisterFiles, |os| add_block(os).map(|()| announce(os)));
        calls.swi(swi::ResourceFS_DeregisterFiles, |os| remove_block(os).map(|()| announce(os)));
        calls.trap("trap_register_files", add_block);
        calls.commands(COMMANDS);
    }

    fn finalise(os: &mut Os) -> Result {
        Self::of_mut(os).blocks.clear();
        modules::service_call(os, &[0, DYING]);
        Ok(())
    }

    fn reinitialise(os: &mut Os) -> Result {
        modules::service_call(os, &[0, STARTING, os.rom.entry("register_files")?, 0]);
        announce(os);
        Ok(())
    }
}

const COMMANDS: &[Command] = &[command("ResourceFS", "", (0, 0), "Selects the files that modules hold.", select)];

fn select(os: &mut Os, _: &str) -> Result {
    files::select(os, &ID);
    Ok(())
}

fn announce(os: &mut Os) {
    modules::service_call(os, &[0, STARTED]);
}

fn add_block(os: &mut Os) -> Result {
    let block = os.reg(0);
    os.read_word(block)?;
    let blocks = &mut ResourceFs::of_mut(os).blocks;
    if blocks.contains(&block) {
        return Err(ID.error(ALREADY_REGISTERED, "ResourceFS files already registered"));
    } else if blocks.len() >= MOST_BLOCKS {
        return Err(syracuse_kernel::Error::system_heap_full());
    }
    blocks.insert(0, block);
    Ok(())
}

fn remove_block(os: &mut Os) -> Result {
    let block = os.reg(0);
    let blocks = &mut ResourceFs::of_mut(os).blocks;
    let index = blocks.iter().position(|&known| known == block);
    blocks.remove(index.ok_or_else(|| ID.error(NOT_REGISTERED, "ResourceFS files not registered"))?);
    Ok(())
}

struct File {
    path: Vec<String>,
    /// Without its name.
    entry: Entry,
    /// Where its contents are.
    address: u32,
}

impl File {
    /// The file whose header is at `address`, and the next one's address.
    fn at(os: &Os, address: u32) -> Option<(Self, u32)> {
        let [offset, load, exec, length, attributes] = os.read_words(address).ok().filter(|words| words[0] != 0)?;
        let name = os.read_string(address + HEADER_SIZE).ok()?;
        let contents = address + HEADER_SIZE + (name.chars().count() as u32 + 1).next_multiple_of(4) + 4;
        let entry = Entry { load, exec, length, attributes: attributes as u8, ..Entry::default() };
        let file = Self { path: name.split('.').map(String::from).collect(), entry, address: contents };
        Some((file, address.checked_add(offset)?))
    }

    fn is_within(&self, path: &[String]) -> bool {
        self.path.len() >= path.len() && self.path.iter().zip(path).all(|(a, b)| compare(a, b).is_eq())
    }

    /// The file, or the directory above it that has this many names. That takes its first file's details.
    fn entry_at(&self, depth: usize) -> Entry {
        let is_directory = depth < self.path.len();
        let name = depth.checked_sub(1).map_or("$", |index| &self.path[index]).into();
        Entry { name, is_directory, length: if is_directory { 0 } else { self.entry.length }, ..self.entry }
    }
}

fn files_within<'a>(os: &'a Os, path: &'a [String]) -> impl Iterator<Item = File> {
    let of_block = |block| std::iter::successors(File::at(os, block), |&(_, next)| File::at(os, next));
    let blocks = ResourceFs::of(os).blocks.iter().copied().chain(os.rom.find("rom_applications"));
    let files = blocks.flat_map(of_block).take(MOST_FILES);
    files.map(|(file, _)| file).filter(|file| file.is_within(path))
}

struct Resources;

impl FilingSystem for Resources {
    fn ids(&self, _os: &Os) -> Vec<SystemId> {
        vec![ID]
    }

    fn module_titles(&self) -> &[&str] {
        &["ResourceFS"]
    }

    fn drives(&self) -> Drives {
        Drives::None
    }

    fn information(&self, _os: &Os, system: &SystemId) -> u32 {
        flag::READ_ONLY | system.number()
    }

    fn mount<'a>(&self, os: &'a mut Os, _disc: &Disc) -> VolumeResult<Box<dyn Volume + 'a>> {
        Ok(Box::new(Tree(os)))
    }

    /// Programs use it to read a file where it lies.
    fn own_handle(&self, os: &Os, path: &[String]) -> Option<u32> {
        files_within(os, path).next().map(|file| file.address)
    }
}

struct Tree<'a, 'b>(&'a Os<'b>);

impl Volume for Tree<'_, '_> {
    fn name(&self) -> String {
        String::new()
    }

    fn entry(&mut self, path: &[String]) -> VolumeResult<Entry> {
        if path.is_empty() {
            return Ok(Entry { name: "$".into(), is_directory: true, ..Entry::default() });
        }
        let entry = files_within(self.0, path).next().ok_or(VolumeError::NotFound)?.entry_at(path.len());
        Ok(Entry { attributes: if entry.is_directory { 0 } else { entry.attributes }, ..entry })
    }

    fn list(&mut self, path: &[String]) -> VolumeResult<Vec<Entry>> {
        let inside = files_within(self.0, path).filter(|file| file.path.len() > path.len());
        let mut entries: Vec<Entry> = inside.map(|file| file.entry_at(path.len() + 1)).collect();
        entries.sort_by(|a, b| compare(&a.name, &b.name));
        entries.dedup_by(|a, b| compare(&a.name, &b.name).is_eq());
        Ok(entries)
    }

    fn read(&mut self, path: &[String], offset: u32, length: u32) -> VolumeResult<Vec<u8>> {
        let file =
            files_within(self.0, path).find(|file| file.path.len() == path.len()).ok_or(VolumeError::NotFound)?;
        let length = length.min(file.entry.length.saturating_sub(offset));
        self.0.read_bytes(file.address.wrapping_add(offset), length).map_err(files::carried)
    }

    fn write(&mut self, _path: &[String], _offset: u32, _data: &[u8]) -> VolumeResult<()> {
        Err(VolumeError::ReadOnly)
    }

    fn save(&mut self, _path: &[String], _load: u32, _exec: u32, _data: &[u8]) -> VolumeResult<()> {
        Err(VolumeError::ReadOnly)
    }

    fn set_length(&mut self, _path: &[String], _length: u32) -> VolumeResult<()> {
        Err(VolumeError::ReadOnly)
    }

    fn set_info(&mut self, _path: &[String], _load: u32, _exec: u32, _attributes: u8) -> VolumeResult<()> {
        Err(VolumeError::ReadOnly)
    }

    fn create_directory(&mut self, _path: &[String]) -> VolumeResult<()> {
        Err(VolumeError::ReadOnly)
    }

    fn remove(&mut self, _path: &[String]) -> VolumeResult<()> {
        Err(VolumeError::ReadOnly)
    }

    fn rename(&mut self, _from: &[String], _to: &[String]) -> VolumeResult<()> {
        Err(VolumeError::ReadOnly)
    }

    fn space(&mut self) -> VolumeResult<(u64, u64)> {
        Ok((0, 0))
    }
}
