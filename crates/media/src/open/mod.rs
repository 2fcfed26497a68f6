//! Opens any file, unwrapping archives until it comes to what they stand for.

mod budget;
mod classify;
pub(crate) mod given_rom;
mod room;

use std::collections::HashSet;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use self::budget::Budget;
use self::classify::{HEAD_SIZE, Kind, Packer, classify, floppy_size, is_runnable, may_be_container};
use crate::archive::acorn::{arcfs, cfs, packdir, spark, squash};
use crate::archive::host::{seven_zip, tar, zip};
use crate::archive::stream::Stream;
use crate::archive::{self, ArchiveBytes, Member};
use crate::hard_disc::{self, HardDisc, Layout};
use crate::names::{self, Suffix};
use crate::rom::{self, Rom};
use crate::tree::Tree;
use crate::{Disc, Error, Note, NoteKind, Options, file_type, limits};

#[derive(Clone, Debug)]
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
/// The shortest file that is taken for a disc only because it is as long as the disc before it: no screen is so long.
const SHORTEST_FELLOW: u64 = 640 << 10;

/// Opens a disc image, an archive or a ROM, however it is wrapped. `name` is the file's, without its folder.
///
/// Of a hard disc image, only the first few sectors are read.
pub fn open(name: &str, source: impl Read + Seek, options: &Options) -> Result<Media, Error> {
    open_with_notes(name, source, options).map(|(media, _)| media)
}

fn read_part(source: &mut (impl Read + Seek), start: u64, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(count as usize);
    source.seek(SeekFrom::Start(start))?;
    source.take(count).read_to_end(&mut bytes).map(|_| bytes)
}

/// As [`open`], with a note on each member of an archive that is not given as it is.
pub fn open_with_notes(
    name: &str,
    mut source: impl Read + Seek,
    options: &Options,
) -> Result<(Media, Vec<Note>), Error> {
    let length = source.seek(SeekFrom::End(0))?;
    let head = read_part(&mut source, 0, HEAD_SIZE as u64)?;
    if head.is_empty() {
        return Err(Error::Empty);
    }
    let kind = classify(name, &head, length)?;
    match kind {
        Kind::HardDisc(layout) => return Ok((Media::HardDisc(HardDisc::in_file(layout, source)?), Vec::new())),
        _ if length > limits::SOURCE_BYTES => return Err(Error::over("the file is", limits::SOURCE_BYTES)),
        Kind::Archive(Packer::Zip) => zip::check_count(&read_part(
            &mut source,
            length.saturating_sub(zip::TAIL_SIZE as u64),
            zip::TAIL_SIZE as u64,
        )?)?,
        _ => {}
    }
    if let Some(bytes) = options.room {
        room::check(kind, &mut source, bytes)?;
    }
    let is_lookalike = match names::from_host(name).1 {
        Some(Suffix::Type(number)) => kind.may_be_chance(name, Some(number)),
        Some(Suffix::Addresses { .. }) => kind.may_be_chance(name, None),
        None => false,
    };
    let mut opener = Opener::new(options);
    let media = match opener.open(name, kind, read_part(&mut source, 0, length)?, 0) {
        Err(Error::Damaged(_)) if is_lookalike => return Err(Error::Unrecognised),
        Err(error) => return Err(error),
        Ok(Found::Media(Media::Floppies(discs))) if discs.len() == 1 => {
            HardDisc::of_floppy_with_long_names(&discs[0]).map_or(Media::Floppies(discs), Media::HardDisc)
        }
        Ok(Found::Media(media)) => media,
        Ok(Found::Members(members)) => {
            let stem = name.split(['.', ',']).find(|part| !part.is_empty()).unwrap_or_default();
            Media::Files(archive::into_tree(&names::from_host(stem).0, members, &mut opener.notes)?)
        }
    };
    let notes = tidied(opener.notes, matches!(media, Media::Files(_)));
    Ok((media, notes))
}

/// Keeps the first thing that is said of each member. Where no files are given, their names do not matter, and nothing
/// else will show that one is unreadable.
fn tidied(notes: Vec<Note>, has_files: bool) -> Vec<Note> {
    let mut seen = HashSet::new();
    let tidy = |mut note: Note| {
        match note.kind {
            NoteKind::Namesake(_) => return has_files.then_some(note),
            NoteKind::Unreadable(error) if !has_files => note.kind = NoteKind::Damaged(error),
            _ => {}
        }
        seen.insert(note.member.clone()).then_some(note)
    };
    notes.into_iter().filter_map(tidy).collect()
}

enum Found {
    Media(Media),
    Members(Vec<Member>),
}

/// What became of a member that was looked into.
enum MemberContent {
    Found(Kind, Found),
    /// It is a file like any other.
    Plain,
    /// It has every sign of being a disc or an archive, and does not open.
    Shut(Error),
    /// The archive cannot give it.
    Unreadable(Error),
}

/// The members of one archive, by what they have turned out to be.
#[derive(Default)]
struct SortedMembers {
    discs: Vec<Disc>,
    /// Hard discs and ROMs, with their host paths.
    others: Vec<(String, Media)>,
    rom_parts: Vec<Member>,
    files: Vec<Member>,
    /// The whole archive's fault, if no disc, ROM or program is found.
    refusal: Option<Error>,
    /// The same, unless there is more than another computer's discs and text.
    foreign: Option<Error>,
    has_more_than_text: bool,
    /// Files that are as long as a floppy and are not one.
    lookalikes: usize,
    last_disc_length: u64,
}

struct Opener<'a> {
    options: &'a Options,
    budget: Budget,
    checked_bytes: u64,
    probes: usize,
    notes: Vec<Note>,
}

impl<'a> Opener<'a> {
    fn new(options: &'a Options) -> Self {
        Opener { options, budget: Budget::default(), checked_bytes: 0, probes: 0, notes: Vec::new() }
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
        let members = self.list(name, packer, ArchiveBytes(Arc::new(bytes)))?;
        self.open_archive(packer, members, depth)
    }

    fn list(&mut self, name: &str, packer: Packer, source: ArchiveBytes) -> Result<Vec<Member>, Error> {
        let (password, usage) = (self.options.password.as_deref(), &mut self.budget.usage);
        match packer {
            Packer::Zip => zip::members(source, password, usage),
            Packer::Spark => spark::members(source, password, usage),
            Packer::ArcFs => arcfs::members(source, password, usage),
            Packer::PackDir => packdir::members(source, usage),
            Packer::Squash => squash::members(name, source, usage),
            Packer::Cfs => cfs::members(name, source, usage),
            Packer::Tar => tar::members(&mut source.as_ref(), self.options, usage),
            Packer::SevenZip => seven_zip::members(source.as_ref(), self.options, usage),
        }
    }

    /// Damage to the members stops only an archive that stands for its files. A sound disc is given, with a note.
    fn open_archive(&mut self, packer: Packer, members: Vec<Member>, depth: usize) -> Result<Found, Error> {
        self.notes.append(&mut self.budget.usage.notes);
        let fault = self.check(&members, matches!(packer, Packer::Spark | Packer::ArcFs))?;
        let found = match self.options.outer_only || members.iter().any(is_part_of_program) {
            true => Found::Members(members),
            false => self.look_inside(members, depth)?,
        };
        match (found, fault) {
            (Found::Members(_), Some(fault)) if !self.options.allow_damage => Err(fault),
            (found, _) => Ok(found),
        }
    }

    fn note(&mut self, member: &Member, kind: NoteKind) {
        self.notes.push(Note::new(member.host_path(), kind));
    }

    fn open_stream(&mut self, name: &str, stream: Stream, packed: &[u8], depth: usize) -> Result<Found, Error> {
        let inner_name = stream.inner_name(name);
        let mut bytes = Vec::new();
        self.budget.usage.streamed_bytes += stream.look_ahead();
        stream.unpack_to(packed, &mut bytes, HEAD_SIZE as u64)?;
        if tar::is_tar(&bytes) {
            let members = tar::members(&mut stream.reader(packed), self.options, &mut self.budget.usage)?;
            return self.open_archive(Packer::Tar, members, depth);
        }
        if let Some(layout) = Layout::of(&bytes) {
            // The length is found by a dry run, so that a refusal costs no memory.
            self.budget.usage.streamed_bytes += limits::PACKED_HARD_DISC_BYTES;
            let length = stream.unpack_to(packed, &mut io::sink(), limits::PACKED_HARD_DISC_BYTES + 1)?;
            return self.open_hard_disc(layout, length, |out| stream.unpack_to(packed, out, length + 1).map(drop));
        }
        // Only an archive or a flux image can be larger than the largest ROM.
        let can_be_large = classify(inner_name, &bytes, u64::MAX).is_ok();
        let limit = if can_be_large { self.budget.left() } else { rom::MAX_SIZE };
        bytes.clear();
        if let Err(error) = stream.unpack_to(packed, &mut bytes, limit + 1).and_then(|length| self.budget.spend(length))
        {
            self.budget.usage.streamed_bytes += bytes.len() as u64;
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
        self.budget.usage.streamed_bytes += length;
        let mut loader = hard_disc::Loader::new(layout);
        unpack(&mut loader)?;
        Ok(Found::Media(Media::HardDisc(loader.finish())))
    }

    /// Unpacks the first members, to find damage and passwords now. Where garbling is not marked, it shows as an
    /// archive in which nothing is sound. Gives the first fault.
    fn check(&mut self, members: &[Member], may_be_garbled: bool) -> Result<Option<Error>, Error> {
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
                Err(error) => {
                    self.note(member, NoteKind::Unreadable(error.clone()));
                    fault = fault.or(Some(error.within(&member.name())));
                }
            }
        }
        match fault {
            Some(Error::Damaged(_)) if may_be_garbled && !has_sound_member => {
                Err(if self.options.password.is_some() { Error::WrongPassword } else { Error::PasswordNeeded })
            }
            fault => Ok(fault),
        }
    }

    /// An archive with no program of its own stands for the discs, the ROM or the archives in it.
    fn look_inside(&mut self, mut members: Vec<Member>, depth: usize) -> Result<Found, Error> {
        // A tag would put names out of order.
        members.sort_by_cached_key(|member| natural_key(&member.plain_path()));
        let is_lone = members.iter().filter(|member| member.data.is_some()).count() == 1;
        let mut sorted = SortedMembers::default();
        for member in members {
            let inside = self.open_member(&member, depth, &mut sorted).map_err(|error| error.within(&member.name()))?;
            match inside {
                MemberContent::Found(_, Found::Media(Media::Floppies(mut found))) => {
                    found.iter_mut().for_each(|disc| disc.lookalikes_before += sorted.lookalikes);
                    sorted.discs.extend(found);
                    sorted.last_disc_length = member.length;
                }
                MemberContent::Found(_, Found::Media(media)) => sorted.others.push((member.host_path(), media)),
                MemberContent::Found(_, Found::Members(inner)) if is_lone => return Ok(Found::Members(inner)),
                MemberContent::Found(kind, Found::Members(inner)) => {
                    sorted.files.extend(self.move_inside(&member, kind, inner)?);
                    sorted.has_more_than_text = true;
                }
                MemberContent::Plain => {
                    sorted.lookalikes += usize::from(floppy_size(member.length));
                    sorted.files.push(member);
                }
                MemberContent::Shut(error @ Error::Foreign(_)) => {
                    sorted.foreign.get_or_insert(error.within(&member.name()));
                    sorted.files.push(member);
                }
                MemberContent::Shut(error) => {
                    let is_damaged = matches!(error, Error::Damaged(_)) && may_be_container(&member.typed_name());
                    if self.speaks_for_archive(&error, is_lone) {
                        sorted.refusal.get_or_insert(error.clone().within(&member.name()));
                    }
                    self.note(&member, if is_damaged { NoteKind::Damaged(error) } else { NoteKind::LeftPacked(error) });
                    sorted.has_more_than_text = true;
                    sorted.files.push(member);
                }
                MemberContent::Unreadable(error) => {
                    self.note(&member, NoteKind::Unreadable(error));
                    sorted.has_more_than_text = true;
                    sorted.files.push(member);
                }
            }
        }
        self.choose(sorted)
    }

    /// Takes the best of what was found, and notes the rest.
    fn choose(&mut self, mut sorted: SortedMembers) -> Result<Found, Error> {
        let media = if !sorted.discs.is_empty() {
            Media::Floppies(sorted.discs)
        } else if !sorted.others.is_empty() {
            sorted.others.remove(0).1
        } else {
            self.budget.spend(sorted.rom_parts.iter().map(|part| part.length).sum())?;
            match rom::recognise(sorted.rom_parts.iter().filter_map(|part| part.bytes().ok()).collect()) {
                Ok(rom) => {
                    let used = sorted.rom_parts.iter().filter(|part| is_in_rom(part, &rom));
                    let used: HashSet<String> = used.map(Member::host_path).collect();
                    sorted.files.retain(|file| !used.contains(&file.host_path()));
                    Media::Rom(rom)
                }
                Err(Error::Unrecognised) => {
                    let foreign = sorted.foreign.filter(|_| !sorted.has_more_than_text);
                    let refusal = sorted.refusal.or(foreign).filter(|_| !sorted.files.iter().any(is_part_of_program));
                    return refusal.map_or(Ok(Found::Members(sorted.files)), Err);
                }
                Err(error) => return Err(error),
            }
        };
        let files = sorted.files.iter().filter(|file| file.data.is_some()).map(Member::host_path);
        let rest = sorted.others.into_iter().map(|(host_path, _)| host_path).chain(files);
        self.notes.extend(rest.map(|host_path| Note::new(host_path, NoteKind::PassedOver)));
        Ok(Found::Media(media))
    }

    /// Whether a member's fault is the whole archive's, if no disc, ROM or program is found beside it.
    fn speaks_for_archive(&self, error: &Error, is_lone: bool) -> bool {
        match error {
            Error::Damaged(_) => is_lone && !self.options.allow_damage,
            // What is to be started is most likely in there, so its password is asked for.
            Error::PasswordNeeded | Error::WrongPassword => is_lone || !self.options.allow_damage,
            _ => is_lone,
        }
    }

    /// An archive becomes a directory, and a squashed file becomes the file that it was.
    fn move_inside(&mut self, member: &Member, kind: Kind, mut inner: Vec<Member>) -> Result<Vec<Member>, Error> {
        let is_one_file = matches!(kind, Kind::Archive(Packer::Squash | Packer::Cfs))
            && matches!(&inner[..], [only] if only.path == [names::from_host(&member.name()).0]);
        let outer = member.host_path();
        for inner in &mut inner {
            let host_path = if is_one_file { outer.clone() } else { format!("{outer}/{}", inner.host_path()) };
            self.budget.usage.count_name(&host_path)?;
            inner.host_path = Some(host_path.into());
            inner.path = [&member.path[..], if is_one_file { &[][..] } else { &inner.path }].concat();
            self.budget.usage.count_again(&inner.path)?;
        }
        Ok(inner)
    }

    /// An error is the outer archive's own.
    fn open_member(
        &mut self,
        member: &Member,
        depth: usize,
        sorted: &mut SortedMembers,
    ) -> Result<MemberContent, Error> {
        if member.length == 0 || self.probes == limits::PROBES {
            return Ok(MemberContent::Plain);
        }
        self.probes += 1;
        let head = match member.head(HEAD_SIZE) {
            Ok(head) => head,
            Err(error) => return unreadable(error),
        };
        let is_untyped = member.entry.file_type() == Some(file_type::TEXT);
        // The later discs of a set may have neither a catalogue nor an extension.
        let is_fellow = is_untyped && member.length == sorted.last_disc_length && member.length >= SHORTEST_FELLOW;
        let kind = match classify(&member.typed_name(), &head, member.length) {
            Ok(kind) => kind,
            Err(Error::Unrecognised) if is_fellow && floppy_size(member.length) => Kind::Sectors,
            Err(Error::Unrecognised) => {
                sorted.has_more_than_text |= !is_untyped || head.contains(&0);
                return Ok(MemberContent::Plain);
            }
            Err(error) => return Ok(MemberContent::Shut(error)),
        };
        match kind {
            Kind::HardDisc(layout) => {
                let found = self.open_hard_disc(layout, member.length, |out| member.unpack_to(out, u64::MAX));
                found
                    .map(|found| MemberContent::Found(kind, found))
                    .or_else(|error| self.lost_disc(member, error, sorted))
            }
            Kind::MaybeRom => {
                let gathered: u64 = sorted.rom_parts.iter().map(|part| part.length).sum();
                sorted.rom_parts.extend((gathered < limits::NESTED_BYTES / 2).then(|| member.clone()));
                sorted.has_more_than_text = true;
                Ok(MemberContent::Plain)
            }
            kind => {
                let first_note = self.notes.len();
                let inside = self.try_member(member, kind, depth);
                if !matches!(inside, Ok(MemberContent::Found(..))) {
                    self.notes.truncate(first_note);
                }
                let host_path = member.host_path();
                for note in &mut self.notes[first_note..] {
                    self.budget.usage.count_name(&host_path)?;
                    note.move_into(&host_path);
                }
                inside.or_else(|error| self.lost_disc(member, error, sorted))
            }
        }
    }

    /// For what is surely a disc or an archive, and cannot be had. It speaks for an archive that has nothing better.
    fn lost_disc(&mut self, member: &Member, error: Error, sorted: &mut SortedMembers) -> Result<MemberContent, Error> {
        match error {
            Error::Unrecognised => Ok(MemberContent::Plain),
            Error::Foreign(_) | Error::Unsupported(_) => Ok(MemberContent::Shut(error)),
            Error::Damaged(_) => {
                if !self.options.allow_damage {
                    sorted.refusal.get_or_insert(error.clone().within(&member.name()));
                }
                self.note(member, NoteKind::Damaged(error));
                sorted.has_more_than_text = true;
                Ok(MemberContent::Plain)
            }
            _ => Err(error),
        }
    }

    /// An archive that fails to open stays a file, and takes nothing from the others' limits.
    fn try_member(&mut self, member: &Member, kind: Kind, depth: usize) -> Result<MemberContent, Error> {
        let (name, before) = (member.name(), self.budget.clone());
        let is_disc = matches!(kind, Kind::Sectors | Kind::Tracks(_));
        let allowed = if is_disc { Ok(()) } else { self.budget.check_waste() };
        let error = match allowed.and_then(|()| self.budget.spend(member.length)) {
            Ok(()) => match self.open(&name, kind, member.bytes()?, depth + 1) {
                Ok(found) => return Ok(MemberContent::Found(kind, found)),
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
            Error::Unrecognised => MemberContent::Plain,
            Error::Damaged(_) if is_chance => MemberContent::Plain,
            error => MemberContent::Shut(error),
        })
    }
}

fn unreadable(error: Error) -> Result<MemberContent, Error> {
    if matches!(error, Error::Damaged(_) | Error::Unsupported(_)) {
        Ok(MemberContent::Unreadable(error))
    } else {
        Err(error)
    }
}

/// Whether a file starts as the ROM does, or as a chip of it would: one of its stretches, or of its byte lanes.
fn is_in_rom(part: &Member, rom: &Rom) -> bool {
    let Ok(head) = part.head(HEAD_SIZE) else { return false };
    let is_at = |start: usize, step: usize| {
        let bytes = rom.bytes.iter().skip(start).step_by(step);
        start < rom.bytes.len() && bytes.zip(&head).all(|(ours, its)| ours == its)
    };
    let is_lane = |width: usize| {
        let mut starts = (0..rom.bytes.len()).step_by(part.length as usize * width);
        starts.any(|start| (0..width).any(|lane| is_at(start + lane, width)))
    };
    [1, 4].into_iter().any(is_lane)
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
