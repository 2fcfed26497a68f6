//! `disc ls` and `disc check`.

use serde_json::{Value, json};
use syracuse_media::rom::Rom;
use syracuse_media::volume::{Entry, access_text};
use syracuse_media::{NoteKind, file_type, names};

use super::contents::{self, InputContents, MountedVolume, path_text};
use super::findings::{FAULTY, Findings, about};
use super::input::InputArgs;
use super::notes::{self, ReadingCommand};

pub(super) const BOOT_OPTIONS: [&str; 4] = ["off", "load", "run", "exec"];

pub(super) fn list(input: &InputArgs) -> Result<Findings, String> {
    let (contents, notes) = contents::open(input)?;
    Ok(notes::add(list_contents(input, contents), ReadingCommand::Ls, &input.file, &notes))
}

pub(super) fn check(input: &InputArgs) -> Result<Findings, String> {
    let (contents, notes) = contents::open(input)?;
    let is_whole = !notes.iter().any(|note| matches!(note.kind, NoteKind::Damaged(_)));
    Ok(notes::add(check_contents(input, contents, is_whole)?, ReadingCommand::Check, &input.file, &notes))
}

fn list_contents(input: &InputArgs, contents: InputContents) -> Findings {
    let sources = match contents {
        InputContents::Volumes(sources) => sources,
        InputContents::Rom(rom) => return describe_rom(input, &rom),
    };
    let mut lines = Vec::new();
    let mut volumes = Vec::new();
    let mut problems = Vec::new();
    for source in sources {
        let label = source.label.clone();
        let mut mounted = match source.mount(false) {
            Ok(mounted) => mounted,
            Err(error) => {
                problems.push(format!("{label}: {error}"));
                continue;
            }
        };
        let (heading, mut json) = describe_volume(&label, &mut mounted);
        let (objects, faults) = mounted.objects();
        lines.extend((!lines.is_empty()).then(String::new));
        lines.push(heading);
        lines.extend(objects.iter().map(|(path, entry)| entry_line(path, entry)));
        json["entries"] = objects.iter().map(|(path, entry)| entry_json(path, entry)).collect();
        volumes.push(json);
        problems.extend(faults.iter().map(|fault| format!("{label}: {fault}")));
    }
    Findings::new(&input.file, lines, json!({ "volumes": Value::Array(volumes) }), problems)
}

/// An archive that is not whole is not said to have no faults, though the discs in it may be.
fn check_contents(input: &InputArgs, contents: InputContents, is_whole: bool) -> Result<Findings, String> {
    let sources = match contents {
        InputContents::Volumes(sources) => sources,
        InputContents::Rom(rom) => {
            let mut findings = describe_rom(input, &rom);
            findings.json["ok"] = json!(rom.is_recognised());
            return Ok(Findings { status: if rom.is_recognised() { 0 } else { FAULTY }, ..findings });
        }
    };
    let mut lines = Vec::new();
    let mut volumes = Vec::new();
    let mut is_valid = true;
    let is_lone = sources.len() == 1;
    for source in sources {
        let label = source.label.clone();
        let (mut json, (files, faults)) = match source.mount(true) {
            Ok(mut mounted) => (describe_volume(&label, &mut mounted).1, find_faults(mounted)),
            Err(error) if is_lone => return Err(about(&input.file, error)),
            Err(error) => (json!({ "image": label }), (0, vec![error.to_string()])),
        };
        lines.extend(faults.iter().map(|fault| format!("{label}: {fault}")));
        let is_faultless = faults.is_empty() && (is_whole || !json["format"].is_null());
        lines.extend(is_faultless.then(|| format!("{label}: no faults in {}", count(files, "file"))));
        is_valid &= faults.is_empty();
        json["files"] = json!(files);
        json["faults"] = json!(faults);
        volumes.push(json);
    }
    let findings = Findings::new(&input.file, lines, json!({ "ok": is_valid, "volumes": volumes }), Vec::new());
    Ok(Findings { status: if is_valid { 0 } else { FAULTY }, ..findings })
}

pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// How many files there are, and what is wrong with them or with the catalogue.
fn find_faults(mut mounted: MountedVolume) -> (usize, Vec<String>) {
    let (mut objects, unreachable) = mounted.objects();
    let mut faults = mounted.faults.take().unwrap_or(unreachable);
    objects.retain(|(_, entry)| !entry.is_directory);
    match mounted.check_total(&objects) {
        Ok(()) => faults.extend(objects.iter().filter_map(|(path, _)| {
            mounted.volume.read(path, 0, u32::MAX).err().map(|error| format!("{}: {error}", path_text(path)))
        })),
        Err(fault) => faults.push(fault),
    }
    (objects.len(), faults)
}

pub(super) fn describe_rom(input: &InputArgs, rom: &Rom) -> Findings {
    let crc32 = format!("{:08x}", rom.crc32);
    let size = rom.bytes.len();
    let models = if rom.models().is_empty() { "none of our models".into() } else { rom.models().join(" ") };
    let line = format!("{}: {}K ROM, CRC-32 {crc32}, for {models}", rom.name, size / 1024);
    let rom = json!({ "name": rom.name, "size": size, "crc32": crc32, "known": rom.known, "models": rom.models() });
    Findings::new(&input.file, vec![line], json!({ "rom": rom, "volumes": [] }), Vec::new())
}

fn describe_volume(label: &str, mounted: &mut MountedVolume) -> (String, Value) {
    let name = names::display(&mounted.volume.name());
    let space = mounted.format.and_then(|_| mounted.volume.space().ok());
    let mut heading = match mounted.format {
        Some(format) => format!("{label}: {format} {} \"{name}\"", mounted.medium),
        None => format!("{label}: {}", mounted.medium),
    };
    if let Some((free, size)) = space {
        heading += &format!(", {}K free of {}K", free / 1024, size / 1024);
    }
    let boot_option = mounted.boot_option.map(|option| BOOT_OPTIONS[usize::from(option)]);
    if let Some(option) = boot_option {
        heading += &format!(", boot option {option}");
    }
    let json = json!({
        "image": label,
        "medium": mounted.medium,
        "format": mounted.format,
        "name": name,
        "boot_option": boot_option,
        "size": space.map(|space| space.1),
        "free": space.map(|space| space.0),
    });
    (heading, json)
}

fn entry_line(path: &[String], entry: &Entry) -> String {
    let date = entry.date().map(syracuse_riscos::date::text).unwrap_or_default().replace('T', " ");
    let (kind, detail) = match entry.file_type() {
        _ if entry.is_directory => ("Directory".into(), date),
        Some(number) => (file_type::name(number).map_or(format!("&{number:03X}"), Into::into), date),
        None => (String::new(), format!("&{:08X} &{:08X}", entry.load, entry.exec)),
    };
    let length = if entry.is_directory { String::new() } else { entry.length.to_string() };
    format!("{:<6} {kind:<9} {detail:<19} {length:>9}  {}", access_text(entry.attributes), path_text(path))
}

fn entry_json(path: &[String], entry: &Entry) -> Value {
    json!({
        "path": path_text(path),
        "name": names::display(&entry.name),
        "directory": entry.is_directory,
        "length": if entry.is_directory { 0 } else { entry.length },
        "type": entry.file_type().map(|number| format!("{number:03x}")),
        "date": entry.date().map(syracuse_riscos::date::text),
        "load": entry.load,
        "exec": entry.exec,
        "access": access_text(entry.attributes),
    })
}
