//! Opens any file, unwrapping archives until it comes to what they stand for.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use crate::archive::{self, Census, Member, Source, arcfs, gzip, spark, zip};
use crate::classify::{HEAD_SIZE, Kind, classify, is_runnable};
use crate::hard_disc::{self, HardDisc, Layout};
use crate::rom::{self, Rom};
use crate::tree::Tree;
use crate::{Disc, Error, limits, names};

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
        Kind::Zip => zip::check_count(&read(length.saturating_sub(zip::TAIL_SIZE as u64), zip::TAIL_SIZE as u64)?)?,
        _ => {}
    }
    match Opener::new(options).open(name, kind, read(0, length)?, 0)? {
        Found::Media(media) => Ok(media),
        Found::Members(members) => {
            let stem = name.split(['.', ',']).find(|part| !part.is_empty()).unwrap_or_default();
            Ok(Media::Files(archive::into_tree(&names::from_host(stem).0, members)?))
        }
    }
}

enum Found {
    Media(Media),
    Members(Vec<Member>),
}

/// Holds what one file may still cost, however its archives nest.
struct Opener<'a> {
    options: &'a Options,
    census: Census,
    unpacked_bytes: u64,
    checked_bytes: u64,
    probes: usize,
    has_hard_disc: bool,
}

impl<'a> Opener<'a> {
    fn new(options: &'a Options) -> Self {
        let census = Census::default();
        Opener { options, census, unpacked_bytes: 0, checked_bytes: 0, probes: 0, has_hard_disc: false }
    }

    fn open(&mut self, name: &str, kind: Kind, bytes: Vec<u8>, depth: usize) -> Result<Found, Error> {
        if depth > limits::NESTING {
            return Err(Error::TooLarge(format!("archives nest deeper than the limit of {}", limits::NESTING)));
        }
        let length = bytes.len() as u64;
        let mut one = |disc: Disc| {
            self.spend(disc.footprint(kind != Kind::Sectors).saturating_sub(length))?;
            Ok(Found::Media(Media::Floppies(vec![disc])))
        };
        let read_members = match kind {
            Kind::Zip => zip::members,
            Kind::Spark => spark::members,
            Kind::ArcFs => arcfs::members,
            Kind::Gzip => return self.open_gzip(name, &bytes, depth),
            Kind::Tracks(format) => return one(Disc::of_tracks(name, format.load(&bytes)?)),
            Kind::Sectors => return one(Disc::of_sectors(name, bytes, depth == 0).ok_or(Error::Unrecognised)?),
            Kind::MaybeRom => return Ok(Found::Media(Media::Rom(rom::recognise(vec![bytes])?))),
            Kind::HardDisc(_) => return Err(Error::Unrecognised),
        };
        let members = read_members(Source(Arc::new(bytes)), self.options.password.as_deref(), &mut self.census)?;
        self.check(&members, kind != Kind::Zip)?;
        if self.options.outer_only || members.iter().any(is_part_of_program) {
            return Ok(Found::Members(members));
        }
        self.look_inside(members, depth)
    }

    fn spend(&mut self, bytes: u64) -> Result<(), Error> {
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(bytes);
        let refusal = || Error::over("the images and archives inside it come to", limits::NESTED_BYTES);
        (self.unpacked_bytes <= limits::NESTED_BYTES).then_some(()).ok_or_else(refusal)
    }

    fn open_gzip(&mut self, name: &str, packed: &[u8], depth: usize) -> Result<Found, Error> {
        let name =
            name.rsplit_once('.').filter(|(_, end)| end.eq_ignore_ascii_case("gz")).map_or(name, |split| split.0);
        let mut bytes = Vec::new();
        gzip::unpack_to(packed, &mut bytes, HEAD_SIZE as u64)?;
        if let Some(layout) = Layout::of(&bytes) {
            // The length is found by a dry run, so that a refusal costs no memory.
            let length = gzip::unpack_to(packed, &mut io::sink(), limits::PACKED_HARD_DISC_BYTES + 1)?;
            return self.open_hard_disc(layout, length, |out| gzip::unpack_to(packed, out, length + 1).map(drop));
        }
        // Only an archive or a flux image can be larger than the largest ROM.
        let can_be_large = classify(name, &bytes, u64::MAX).is_ok();
        let limit = if can_be_large { limits::NESTED_BYTES - self.unpacked_bytes } else { rom::MAX_SIZE };
        bytes.clear();
        let length = gzip::unpack_to(packed, &mut bytes, limit + 1)?;
        self.spend(length)?;
        let kind = classify(name, &bytes[..bytes.len().min(HEAD_SIZE)], length)?;
        self.open(name, kind, bytes, depth + 1)
    }

    fn open_hard_disc(
        &mut self,
        layout: Layout,
        length: u64,
        unpack: impl FnOnce(&mut hard_disc::Loader) -> Result<(), Error>,
    ) -> Result<Found, Error> {
        if std::mem::replace(&mut self.has_hard_disc, true) {
            return Err(Error::TooLarge("it holds more than one hard disc".into()));
        }
        let limit = limits::PACKED_HARD_DISC_BYTES;
        if length.max(layout.size()) > limit {
            return Err(Error::over("the hard disc in it is", limit));
        }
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
    fn look_inside(&mut self, mut members: Vec<Member>, depth: usize) -> Result<Found, Error> {
        members.sort_by_cached_key(|member| natural_key(&member.path));
        let is_lone = members.iter().filter(|member| member.data.is_some()).count() == 1;
        let (mut discs, mut rom_parts, mut files) = (Vec::new(), Vec::new(), Vec::new());
        let (mut other, mut refusal) = (None, None);
        for member in members {
            match self.open_member(&member, depth, &mut rom_parts) {
                Ok(Found::Media(Media::Floppies(found))) => discs.extend(found),
                Ok(Found::Media(media)) => other = other.or(Some(media)),
                Ok(Found::Members(inner)) if is_lone => return Ok(Found::Members(inner)),
                Ok(Found::Members(inner)) => {
                    for inner in inner {
                        let path = [&member.path[..], &inner.path].concat();
                        self.census.count_again(&path)?;
                        files.push(Member { path, ..inner });
                    }
                }
                Err(Error::Unrecognised) => files.push(member),
                Err(error @ (Error::Foreign(_) | Error::Unsupported(_))) => {
                    // A foreign disc speaks for the archive; a file in a strange format, only if it is alone.
                    if is_lone || matches!(error, Error::Foreign(_)) {
                        refusal = refusal.or(Some(error.within(&member.name())));
                    }
                    files.push(member);
                }
                Err(Error::Damaged(_)) if self.options.allow_damage => files.push(member),
                Err(error) => return Err(error.within(&member.name())),
            }
        }
        if !discs.is_empty() {
            return Ok(Found::Media(Media::Floppies(discs)));
        } else if let Some(media) = other {
            return Ok(Found::Media(media));
        }
        self.spend(rom_parts.iter().map(|part| part.length).sum())?;
        match rom::recognise(rom_parts.iter().filter_map(|part| part.bytes().ok()).collect()) {
            Ok(rom) => Ok(Found::Media(Media::Rom(rom))),
            Err(Error::Unrecognised) if files.iter().any(is_part_of_program) => Ok(Found::Members(files)),
            Err(Error::Unrecognised) => refusal.map_or(Ok(Found::Members(files)), Err),
            Err(error) => Err(error),
        }
    }

    fn open_member(&mut self, member: &Member, depth: usize, rom_parts: &mut Vec<Member>) -> Result<Found, Error> {
        if member.length == 0 || self.probes == MAX_PROBES {
            return Err(Error::Unrecognised);
        }
        self.probes += 1;
        let name = member.name();
        match classify(&name, &member.head(HEAD_SIZE)?, member.length)? {
            Kind::HardDisc(layout) => self.open_hard_disc(layout, member.length, |out| member.unpack_to(out, u64::MAX)),
            Kind::MaybeRom => {
                let gathered: u64 = rom_parts.iter().map(|part| part.length).sum();
                rom_parts.extend((gathered < limits::NESTED_BYTES / 2).then(|| member.clone()));
                Err(Error::Unrecognised)
            }
            kind => {
                self.spend(member.length)?;
                self.open(&name, kind, member.bytes()?, depth + 1)
            }
        }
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
