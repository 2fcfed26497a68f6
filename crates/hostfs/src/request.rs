//! One request from the module: its registers, the guest's memory, paths, and errors as RISC OS knows them.

use serde::{Deserialize, Serialize};
use syracuse_machine::{Computer, FileEvent, FileRequest, Host, Reply, Request, Time};
use syracuse_media::volume::{Entry, VolumeError, fold, fold_path};
use syracuse_riscos::error;

/// As many discs as have room on the icon bar and in the module's workspace.
pub(super) const MAX_DISCS: u8 = 16;
/// The most that one transfer moves: all the memory that a machine can have.
const LONGEST_TRANSFER: u32 = 16 << 20;
const LONGEST_PATH: u32 = 1024;
/// Where in the module's workspace an error block is built.
const ERROR_BLOCK: u32 = 0x200;
const FILING_SYSTEM: u8 = 0x99;

pub(super) struct Failure {
    number: u32,
    text: String,
}

impl Failure {
    pub(super) fn new(number: u32, text: impl Into<String>) -> Self {
        Self { number, text: text.into() }
    }

    pub(super) fn unsupported() -> Self {
        Self::new(error::BAD_OPERATION, "Bad operation on HostFS")
    }

    fn bad_address() -> Self {
        Self::new(error::BAD_ADDRESS, "Bad address")
    }
}

impl From<VolumeError> for Failure {
    fn from(error: VolumeError) -> Self {
        match error {
            VolumeError::NotFound => Self::new(error::NOT_FOUND, "Not found"),
            VolumeError::AlreadyExists => Self::new(error::ALREADY_EXISTS, "Already exists"),
            VolumeError::IsDirectory => Self::new(error::IS_A_DIRECTORY, "That is a directory"),
            VolumeError::DirectoryNotEmpty => Self::new(error::DIRECTORY_NOT_EMPTY, "Directory not empty"),
            VolumeError::DirectoryFull => Self::new(error::DIRECTORY_FULL, "Directory full"),
            VolumeError::BadName => Self::new(error::BAD_FILE_NAME, "Bad name"),
            VolumeError::Locked => Self::new(error::LOCKED, "This item is locked to stop changes being made to it"),
            VolumeError::ReadOnly => Self::new(error::PROTECTED_DISC, "Protected disc"),
            VolumeError::DiscFull => Self::new(error::DISC_FULL, "Disc full"),
            VolumeError::NoDisc => Self::new(error::DISC_NOT_FOUND, "Disc not found"),
            VolumeError::Other(text) => Self::new(error::DISC_ERROR, format!("Disc error: {text}")),
        }
    }
}

/// An object's disc, and its path from that disc's root.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct HostPath {
    pub volume: u8,
    pub path: Vec<String>,
}

impl HostPath {
    pub(super) fn is(&self, other: &Self) -> bool {
        self.volume == other.volume && fold_path(&self.path) == fold_path(&other.path)
    }
}

/// Text as the guest holds it, with its terminator.
pub(super) fn terminated(text: &str) -> Vec<u8> {
    text.chars().map(|letter| u8::try_from(letter).unwrap_or(b'?')).chain([0]).collect()
}

pub(super) struct Call<'a> {
    machine: &'a mut dyn Computer,
    host: &'a mut dyn Host,
    /// R0 to R6, written back when the request is done.
    pub r: [u32; 7],
    bytes_moved: u64,
    most_discs: u8,
}

impl<'a> Call<'a> {
    pub(super) fn new(machine: &'a mut dyn Computer, host: &'a mut dyn Host, most_discs: u8) -> Self {
        let r = std::array::from_fn(|number| machine.cpu().reg(number as _));
        Self { machine, host, r, bytes_moved: 0, most_discs }
    }

    pub(super) fn finish(mut self, result: Result<(), Failure>) {
        if let Err(failure) = &result {
            let mut block = error::of_filing_system(FILING_SYSTEM, failure.number).to_le_bytes().to_vec();
            block.extend(terminated(&failure.text.chars().take(240).collect::<String>()));
            self.r[0] = self.workspace(ERROR_BLOCK);
            let _ = self.write(self.r[0], &block);
        }
        for (number, value) in self.r.into_iter().enumerate() {
            self.machine.cpu_mut().set_reg(number as _, value);
        }
        self.machine.cpu_mut().set_reg(10, result.is_err().into());
        // About what an ARM2 would take to copy the bytes itself.
        self.machine.charge(Time::from_micros(50 + self.bytes_moved / 8));
    }

    pub(super) fn workspace(&self, offset: u32) -> u32 {
        self.machine.cpu().reg(12).wrapping_add(offset)
    }

    /// One of the module's variables. Looking takes no time.
    pub(super) fn variable(&self, offset: u32) -> Option<u32> {
        self.machine.peek(self.workspace(offset))
    }

    pub(super) fn check_length(length: u32) -> Result<u32, Failure> {
        if length <= LONGEST_TRANSFER { Ok(length) } else { Err(Failure::bad_address()) }
    }

    pub(super) fn read(&mut self, address: u32, length: u32) -> Result<Vec<u8>, Failure> {
        let mut bytes = vec![0; Self::check_length(length)? as usize];
        self.bytes_moved += u64::from(length);
        if self.machine.peek_bytes(address, &mut bytes) { Ok(bytes) } else { Err(Failure::bad_address()) }
    }

    pub(super) fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), Failure> {
        self.bytes_moved += bytes.len() as u64;
        if self.machine.poke_bytes(address, bytes) { Ok(()) } else { Err(Failure::bad_address()) }
    }

    /// Text that ends at any control character.
    pub(super) fn text(&mut self, address: u32) -> Result<String, Failure> {
        let mut text = String::new();
        for offset in 0..LONGEST_PATH {
            let address = address.wrapping_add(offset);
            let word = self.machine.peek(address & !3).ok_or_else(Failure::bad_address)?;
            match word.to_le_bytes()[address as usize & 3] {
                ..b' ' => return Ok(text),
                byte => text.push(byte.into()),
            }
        }
        Err(VolumeError::BadName.into())
    }

    pub(super) fn ask(&mut self, volume: u8, request: FileRequest<'_>) -> Result<Reply, VolumeError> {
        self.host.call(Request::File { volume, request })
    }

    pub(super) fn tell(&mut self, volume: u8, request: FileRequest<'_>) -> Result<(), Failure> {
        self.ask(volume, request).map(drop).map_err(Failure::from)
    }

    pub(super) fn notify(&mut self, volume: u8, event: FileEvent<'_>) {
        self.host.notify(Some(volume), event);
    }

    pub(super) fn disc_name(&mut self, volume: u8) -> Option<String> {
        match self.ask(volume, FileRequest::Name) {
            Ok(Reply::Name(name)) if volume < self.most_discs => Some(name),
            _ => None,
        }
    }

    /// Finds a disc by its name or its number. The first also answers to `HostFS`, as in other emulators.
    pub(super) fn disc_named(&mut self, name: &str) -> Result<u8, Failure> {
        let names: Vec<String> = (0..self.most_discs).map_while(|volume| self.disc_name(volume)).collect();
        let by_name = names.iter().position(|known| fold(known) == fold(name));
        let alias = if name.eq_ignore_ascii_case("HostFS") { Some(0) } else { name.parse().ok() };
        let volume = by_name.or(alias).filter(|&volume| volume < names.len());
        Ok(volume.ok_or(VolumeError::NoDisc)? as u8)
    }

    /// Reads a path such as `:Disc.$.Directory.File`. No `^` climbs above the root.
    pub(super) fn place(&mut self, address: u32, [current, library]: &[HostPath; 2]) -> Result<HostPath, Failure> {
        let text = self.text(address)?;
        let mut place = current.clone();
        for (index, name) in text.split('.').enumerate() {
            match name {
                "" | "@" => {}
                "$" | "&" => place.path.clear(),
                "%" => place = library.clone(),
                "^" => drop(place.path.pop()),
                _ if index == 0 && name.starts_with(':') => {
                    place = HostPath { volume: self.disc_named(&name[1..])?, path: Vec::new() };
                }
                _ => place.path.push(name.to_owned()),
            }
        }
        Ok(place)
    }

    pub(super) fn entry(&mut self, place: &HostPath) -> Result<Option<Entry>, Failure> {
        match self.ask(place.volume, FileRequest::Entry { path: &place.path }) {
            Ok(Reply::Entry(entry)) => Ok(Some(entry)),
            Ok(_) | Err(VolumeError::NotFound | VolumeError::BadName) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    pub(super) fn existing(&mut self, place: &HostPath) -> Result<Entry, Failure> {
        Ok(self.entry(place)?.ok_or(VolumeError::NotFound)?)
    }

    pub(super) fn contents(&mut self, place: &HostPath, offset: u32, length: u32) -> Result<Vec<u8>, Failure> {
        let request = FileRequest::Read { path: &place.path, offset, length: Self::check_length(length)? };
        match self.ask(place.volume, request)? {
            Reply::Data(data) => Ok(data),
            _ => Err(Failure::unsupported()),
        }
    }

    /// The machine's clock, in centiseconds since 1900.
    pub(super) fn date(&self) -> u64 {
        syracuse_riscos::date::from_unix(self.machine.clock() / 100)
    }
}
