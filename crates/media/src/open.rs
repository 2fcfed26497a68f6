//! Opens any file, unwrapping archives until it comes to what they stand for.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use crate::archive::stream::Stream;
use crate::archive::{self, Member, Source, arcfs, cfs, packdir, seven_zip, spark, squash, tar, zip};
use crate::budget::Budget;
use crate::classify::{HEAD_SIZE, Kind, Packer, classify, is_runnable};
use crate::hard_disc::{self, HardDisc, Layout};
use crate::names::{self, Suffix};
use crate::rom::{self, Rom};
use crate::tree::Tree;
use crate::{Disc, Error, limits, text};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    pub password: Option<String>,
    /// Give an archive's own files, without looking for discs, ROMs or archives among them.
    pub outer_only: bool,
    /// Open an archive in which some files are damaged: reading those is what fails.
    pub allow_damage: bool,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Media {
    /// One image, or an archive's set in the natural order of their names.
    Floppies(Vec<Disc>),
    /// Also a lone E+ or F+ floppy: see [`Layout::is_floppy`].
    HardDisc(HardDisc),
    Files(Tree),
    Rom(Rom),
}

/// How much of an archive is checked as it is opened. The rest is checked as it is read.
const CHECKED_BYTES: u64 = 32 << 20;
/// How many files of an archive are looked into.
const MAX_PROBES: usize = 4096;

/// Opens a disc image, an archive or a ROM, however it is wrapped. `name` is the file's, without its folder.
///
/// Of a hard disc image, only the first few sectors are read.
pub fn open(name: &str, mut source: impl Read + Seek, options: &Options) -> Result<Media, Error> {
    let length = source.seek(SeekFrom::End(0))?;
    let mut read = |start: u64, count: u64| -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(count.min(length) as usize);
        source.seek(SeekFrom::Start(start))?;
        source.by_ref().take(count).read_to_end(&mut bytes).map(|_| bytes)
    };
    let head = read(0, HEAD_SIZE as u64)?;
    if head.is_empty() {
        return Err(Error::Empty);
    }
    let kind = classify(name, &head, length)?;
    match kind {
        Kind::HardDisc(layout) => return Ok(Media::HardDisc(HardDisc::in_file(layout, source)?)),
        _ if length > limits::SOURCE_BYTES => return Err(Error::over("the file is", limits::SOURCE_BYTES)),
        Kind::Archive(Packer::Zip) => {
            zip::check_count(&read(length.saturating_sub(zip::TAIL_SIZE as u64), zip::TAIL_SIZE as u64)?)?
        }
        _ => {}
    }
    let is_lookalike = match names::from_host(name).1 {
        Some(Suffix::Type(number)) => kind.may_be_chance(name, Some(number)),
        Some(Suffix::Addresses { .. }) => kind.may_be_chance(name, None),
        None => false,
    };
    let mut opener = Opener::new(options);
    match opener.open(name, kind, read(0, length)?, 0) {
        Err(Error::Damaged(_)) if is_lookalike => Err(Error::Unrecognised),
        Err(error) => Err(error),
        Ok(Found::Media(Media::Floppies(discs))) if discs.len() == 1 => {
            Ok(HardDisc::of_floppy_with_long_names(&discs[0]).map_or(Media::Floppies(discs), Media::HardDisc))
        }
        Ok(Found::Media(media)) => Ok(media),
        Ok(Found::Members(members)) => {
            let stem = name.split(['.', ',']).find(|part| !part.is_empty()).unwrap_or_default();
            let mut tree = archive::into_tree(&names::from_host(stem).0, members)?;
            tree.dropped = opener.budget.census.dropped;
            Ok(Media::Files(tree))
        }
    }
}

enum Found {
    Media(Media),
    Members(Vec<Member>),
}

/// What became of a member that was looked into.
enum Inside {
    Found(Kind, Found),
    /// It is a file like any other.
    Plain,
    /// It has every sign of being a disc or an archive, and does not open.
    Shut(Error),
}

struct Opener<'a> {
    options: &'a Options,
    budget: Budget,
    checked_bytes: u64,
    probes: usize,
}

impl<'a> Opener<'a> {
    fn new(options: &'a Options) -> Self {
        Opener { options, budget: Budget::default(), checked_bytes: 0, probes: 0 }
    }

    fn open(&mut self, name: &str, kind: Kind, bytes: Vec<u8>, depth: usize) -> Result<Found, Error> {
        if depth > limits::NESTING {
            return Err(Error::TooLarge(format!("archives nest deeper than the limit of {}", limits::NESTING)));
        }
        let length = bytes.len() as u64;
        let mut one = |disc: Disc| {
            self.budget.spend(disc.footprint(kind != Kind::Sectors).saturating_sub(length))?;
            Ok(Found::Media(Media::Floppies(vec![disc])))
        };
        let packer = match kind {
            Kind::Archive(packer) => packer,
            Kind::Stream(stream) => return self.open_stream(name, stream, &bytes, depth),
            Kind::Tracks(format) => return one(Disc::of_tracks(name, format.load(&bytes)?)),
            Kind::Sectors => return one(Disc::of_sectors(name, bytes, depth == 0).ok_or(Error::Unrecognised)?),
            Kind::MaybeRom => return Ok(Found::Media(Media::Rom(rom::recognise(vec![bytes])?))),
            Kind::HardDisc(_) => return Err(Error::Unrecognised),
        };
        let members = self.list(name, packer, Source(Arc::new(bytes)))?;
        self.open_archive(name, packer, members, depth)
    }

    fn list(&mut self, name: &str, packer: Packer, source: Source) -> Result<Vec<Member>, Error> {
        let (password, census) = (self.options.password.as_deref(), &mut self.budget.census);
        match packer {
            Packer::Zip => zip::members(source, password, census),
            Packer::Spark => spark::members(source, password, census),
            Packer::ArcFs => arcfs::members(source, password, census),
            Packer::PackDir => packdir::members(source, census),
            Packer::Squash => squash::members(name, source, census),
            Packer::Cfs => cfs::members(name, source, census),
            Packer::Tar => tar::members(&mut source.as_ref(), self.options, census),
            Packer::SevenZip => seven_zip::members(source.as_ref(), self.options, census),
        }
    }

    fn open_archive(&mut self, name: &str, packer: Packer, members: Vec<Member>, depth: usize) -> Result<Found, Error> {
        self.check(&members, matches!(packer, Packer::Spark | Packer::ArcFs))?;
        if self.options.outer_only || members.iter().any(is_part_of_program) {
            return Ok(Found::Members(members));
        }
        self.look_inside(name, members, depth)
    }

    fn open_stream(&mut self, name: &str, stream: Stream, packed: &[u8], depth: usize) -> Result<Found, Error> {
        let inner_name = stream.inner_name(name);
        let mut bytes = Vec::new();
        self.budget.census.streamed_bytes += stream.look_ahead();
        stream.unpack_to(packed, &mut bytes, HEAD_SIZE as u64)?;
        if tar::is_tar(&bytes) {
            let members = tar::members(&mut stream.reader(packed), self.options, &mut self.budget.census)?;
            return self.open_archive(name, Packer::Tar, members, depth);
        }
        if let Some(layout) = Layout::of(&bytes) {
            // The length is found by a dry run, so that a refusal costs no memory.
            self.budget.census.streamed_bytes += limits::PACKED_HARD_DISC_BYTES;
            let length = stream.unpack_to(packed, &mut io::sink(), limits::PACKED_HARD_DISC_BYTES + 1)?;
            return self.open_hard_disc(layout, length, |out| stream.unpack_to(packed, out, length + 1).map(drop));
        }
        // Only an archive or a flux image can be larger than the largest ROM.
        let can_be_large = classify(inner_name, &bytes, u64::MAX).is_ok();
        let limit = if can_be_large { self.budget.left() } else { rom::MAX_SIZE };
        bytes.clear();
        if let Err(error) = stream.unpack_to(packed, &mut bytes, limit + 1).and_then(|length| self.budget.spend(length))
        {
            self.budget.census.streamed_bytes += bytes.len() as u64;
            return Err(error);
        }
        let kind = classify(inner_name, &bytes[..bytes.len().min(HEAD_SIZE)], bytes.len() as u64)?;
        self.open(inner_name, kind, bytes, depth + 1)
    }

    fn open_hard_disc(
        &mut self,
        layout: Layout,
        length: u64,
        unpack: impl FnOnce(&mut hard_disc::Loader) -> Result<(), Error>,
    ) -> Result<Found, Error> {
        self.budget.take_hard_disc()?;
        let limit = limits::PACKED_HARD_DISC_BYTES;
        if length.max(layout.size()) > limit {
            return Err(Error::over("the hard disc in it is", limit));
        }
        self.budget.census.streamed_bytes += length;
        let mut loader = hard_disc::Loader::new(layout);
        unpack(&mut loader)?;
        Ok(Found::Media(Media::HardDisc(loader.finish())))
    }

    /// Unpacks the first members, to find damage and passwords now. Where garbling is not marked, it shows as an
    /// archive in which nothing is sound.
    fn check(&mut self, members: &[Member], may_be_garbled: bool) -> Result<(), Error> {
        let (mut fault, mut has_sound_member) = (None, false);
        for member in members.iter().filter(|member| member.length > 0) {
            // Each member costs something, however small it is.
            let cost = member.length.max(8192);
            if self.checked_bytes + cost > CHECKED_BYTES {
                continue;
            }
            self.checked_bytes += cost;
            match member.unpack_to(&mut io::sink(), u64::MAX) {
                Ok(()) => has_sound_member = true,
                Err(error @ (Error::PasswordNeeded | Error::WrongPassword)) => return Err(error),
                Err(error) => fault = fault.or(Some(error.within(&member.name()))),
            }
        }
        match fault {
            Some(Error::Damaged(_)) if may_be_garbled && !has_sound_member => {
                Err(if self.options.password.is_some() { Error::WrongPassword } else { Error::PasswordNeeded })
            }
            Some(error) if !self.options.allow_damage => Err(error),
            _ => Ok(()),
        }
    }

    /// An archive with no program of its own stands for the discs, the ROM or the archives in it.
    fn look_inside(&mut self, name: &str, mut members: Vec<Member>, depth: usize) -> Result<Found, Error> {
        members.sort_by_cached_key(|member| natural_key(&member.path));
        let is_lone = members.iter().filter(|member| member.data.is_some()).count() == 1;
        let (mut discs, mut rom_parts, mut files) = (Vec::new(), Vec::new(), Vec::new());
        let (mut other, mut refusal, mut notes) = (None, None, Vec::new());
        for member in members {
            let inside = match self.open_member(&member, depth, &mut rom_parts) {
                Err(Error::Unrecognised) => Inside::Plain,
                Err(error @ (Error::Foreign(_) | Error::Unsupported(_))) => Inside::Shut(error),
                Err(Error::Damaged(_)) if self.options.allow_damage => Inside::Plain,
                result => result.map_err(|error| error.within(&member.name()))?,
            };
            match inside {
                Inside::Found(_, Found::Media(Media::Floppies(found))) => discs.extend(found),
                Inside::Found(_, Found::Media(media)) => other = other.or(Some(media)),
                Inside::Found(_, Found::Members(inner)) if is_lone => return Ok(Found::Members(inner)),
                Inside::Found(kind, Found::Members(inner)) => files.extend(self.move_inside(&member, kind, inner)?),
                Inside::Plain => files.push(member),
                Inside::Shut(error) => {
                    if self.speaks_for_archive(&error, is_lone) {
                        refusal = refusal.or(Some(error.clone().within(&member.name())));
                    }
                    if !matches!(error, Error::Foreign(_)) {
                        notes.push(format!("{name}: {} is left packed: {error}", member.name()));
                    }
                    files.push(member);
                }
            }
        }
        let found = match (discs.is_empty(), other) {
            (false, _) => Found::Media(Media::Floppies(discs)),
            (true, Some(media)) => Found::Media(media),
            (true, None) => self.rom_or_files(&rom_parts, files, refusal)?,
        };
        notes.iter().for_each(|note| log::warn!("{}", text::printable(note)));
        Ok(found)
    }

    /// Whether a member's fault is the whole archive's, if no disc, ROM or program is found beside it.
    fn speaks_for_archive(&self, error: &Error, is_lone: bool) -> bool {
        match error {
            Error::Foreign(_) => true,
            Error::Damaged(_) => is_lone && !self.options.allow_damage,
            // What is to be started is most likely in there, so its password is asked for.
            Error::PasswordNeeded | Error::WrongPassword => is_lone || !self.options.allow_damage,
            _ => is_lone,
        }
    }

    /// An archive becomes a directory, and a squashed file becomes the file that it was.
    fn move_inside(&mut self, member: &Member, kind: Kind, mut inner: Vec<Member>) -> Result<Vec<Member>, Error> {
        let (parent, leaf) = member.path.split_at(member.path.len() - 1);
        let is_one_file = matches!(kind, Kind::Archive(Packer::Squash | Packer::Cfs))
            && matches!(&inner[..], [only] if only.path == leaf);
        for inner in &mut inner {
            inner.path = [if is_one_file { parent } else { &member.path }, &inner.path].concat();
            self.budget.census.count_again(&inner.path)?;
        }
        Ok(inner)
    }

    fn rom_or_files(
        &mut self,
        rom_parts: &[Member],
        files: Vec<Member>,
        refusal: Option<Error>,
    ) -> Result<Found, Error> {
        self.budget.spend(rom_parts.iter().map(|part| part.length).sum())?;
        match rom::recognise(rom_parts.iter().filter_map(|part| part.bytes().ok()).collect()) {
            Ok(rom) => Ok(Found::Media(Media::Rom(rom))),
            Err(Error::Unrecognised) if files.iter().any(is_part_of_program) => Ok(Found::Members(files)),
            Err(Error::Unrecognised) => refusal.map_or(Ok(Found::Members(files)), Err),
            Err(error) => Err(error),
        }
    }

    /// An error is the outer archive's own.
    fn open_member(&mut self, member: &Member, depth: usize, rom_parts: &mut Vec<Member>) -> Result<Inside, Error> {
        if member.length == 0 || self.probes == MAX_PROBES {
            return Ok(Inside::Plain);
        }
        self.probes += 1;
        match classify(&member.name(), &member.head(HEAD_SIZE)?, member.length)? {
            kind @ Kind::HardDisc(layout) => {
                let found = self.open_hard_disc(layout, member.length, |out| member.unpack_to(out, u64::MAX))?;
                Ok(Inside::Found(kind, found))
            }
            Kind::MaybeRom => {
                let gathered: u64 = rom_parts.iter().map(|part| part.length).sum();
                rom_parts.extend((gathered < limits::NESTED_BYTES / 2).then(|| member.clone()));
                Ok(Inside::Plain)
            }
            kind => self.try_member(member, kind, depth),
        }
    }

    /// An archive that fails to open stays a file, and takes nothing from the others' limits.
    fn try_member(&mut self, member: &Member, kind: Kind, depth: usize) -> Result<Inside, Error> {
        let (name, before) = (member.name(), self.budget.clone());
        let is_disc = matches!(kind, Kind::Sectors | Kind::Tracks(_));
        let allowed = if is_disc { Ok(()) } else { self.budget.check_waste() };
        let error = match allowed.and_then(|()| self.budget.spend(member.length)) {
            Ok(()) => match self.open(&name, kind, member.bytes()?, depth + 1) {
                Ok(found) => return Ok(Inside::Found(kind, found)),
                Err(error) => error,
            },
            Err(error) => error,
        };
        let is_chance = kind.may_be_chance(&name, member.entry.file_type());
        // A part of a set of discs must not be taken for the whole.
        if before.is_to_blame(&error) || is_disc && !is_chance {
            return Err(error);
        }
        self.budget.write_off(before);
        Ok(match error {
            Error::Unrecognised => Inside::Plain,
            Error::Damaged(_) if is_chance => Inside::Plain,
            error => Inside::Shut(error),
        })
    }
}

/// Whether this is in an application, or can be run by itself.
fn is_part_of_program(member: &Member) -> bool {
    let directories = &member.path[..member.path.len() - usize::from(member.data.is_some())];
    let has_addresses = member.entry.date().is_none() && member.entry.load != 0;
    directories.iter().any(|name| name.starts_with('!'))
        || member.data.is_some() && (has_addresses || member.entry.file_type().is_some_and(is_runnable))
}

/// Orders `Disc 2` before `disc 10`.
fn natural_key(path: &[String]) -> String {
    let folded = crate::volume::fold(&path.join(" "));
    let runs = folded.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| {
        let text = String::from_utf8_lossy(run);
        if run[0].is_ascii_digit() { format!("{text:0>4}") } else { text.into_owned() }
    })
    .collect()
}
