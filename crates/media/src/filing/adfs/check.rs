//! Checks that a disc's map and directories agree, and that RISC OS could load all that they name.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Adfs;
use super::directory::{Directory, Object};
use super::map::new::{NewMap, SYSTEM_ID};
use super::map::old::{OldMap, UNIT};
use super::map::{Map, fragment_id};
use super::record::{BOOT_BLOCK, BOOT_BLOCK_SIZE, DiscRecord};
use crate::volume::{Entry, Storage, fold};
use crate::{limits, names};

/// A disc with more faults than this is beyond a list of them.
const MAX_FAULTS: usize = 1000;
/// A formatter may round the boot block's end up to this.
const SYSTEM_AREA_END: u64 = 0x1000;

/// A disc's faults, and where its catalogue lies.
pub struct Inspection {
    pub faults: Vec<String>,
    /// With its second copy, if it has one.
    pub map: Range<u64>,
    pub directories: Vec<Range<u64>>,
}

/// What the walk of the directories has found.
#[derive(Default)]
struct Survey {
    faults: Vec<String>,
    /// Some directory or file could not be followed, so what seems lost may be its.
    is_partial: bool,
    /// Space in use, and by what.
    claims: Vec<(Range<u64>, String)>,
    directories: Vec<Range<u64>>,
    ids: HashSet<u32>,
    /// How many empty files have each address. One that is open may have space there that it does not yet claim.
    empty_files: HashMap<u32, usize>,
}

impl Survey {
    fn give_up_on(&mut self, path: &str, why: impl std::fmt::Display) {
        self.faults.push(format!("{path}: {why}"));
        self.is_partial = true;
    }

    fn sort_claims(&mut self) {
        self.claims.sort_by_key(|(range, _)| range.start);
    }

    /// The parts of an old-map disc that nothing claims.
    fn gaps(&mut self, map: &OldMap) -> Vec<Range<u64>> {
        self.sort_claims();
        let (mut gaps, mut reached) = (Vec::new(), 0);
        let sector_size = u64::from(map.units(1) * UNIT);
        let claims = self.claims.iter().map(|(range, _)| range.clone());
        for claim in claims.chain(std::iter::once(map.size()..map.size())) {
            let gap = reached..claim.start.min(map.size());
            gaps.extend((!gap.is_empty()).then_some(gap));
            reached = reached.max(claim.end.next_multiple_of(sector_size));
        }
        gaps
    }
}

impl<S: Storage> Adfs<S> {
    /// Every fault in the disc's structure, each in a line. Files' contents are not read.
    pub fn check(&mut self) -> Vec<String> {
        self.inspect().faults
    }

    pub fn inspect(&mut self) -> Inspection {
        let mut survey = self.survey();
        if self.has_damaged_boot_block() {
            survey.faults.push("the boot block's checksum is wrong".into());
        }
        let lost = match self.map.clone() {
            Map::Old(map) => self.check_old_map(&map, &mut survey),
            Map::New(map) => self.check_new_map(&map, &mut survey),
        };
        if lost > 0 && !survey.is_partial {
            survey.faults.push(format!("{lost} bytes are neither free nor in a file"));
        }
        survey.sort_claims();
        let overlaps = survey.claims.windows(2).filter(|pair| pair[0].0.end > pair[1].0.start).take(MAX_FAULTS);
        survey.faults.extend(overlaps.map(|pair| format!("{} overlaps {}", pair[0].1, pair[1].1)));
        Inspection { faults: survey.faults, map: self.map.place(), directories: survey.directories }
    }

    /// Where on the disc the last of its files and directories ends.
    pub fn end_of_contents(&mut self) -> u64 {
        self.survey().claims.iter().map(|(range, _)| range.end).max().unwrap_or(0)
    }

    /// An empty file as an object of the length that is set aside for it, if any space is its alone.
    pub(super) fn space_kept_for(&mut self, empty: &Object) -> Option<Object> {
        let id = fragment_id(empty.address);
        if empty.address == 0 || matches!(self.map, Map::New(_)) && id <= SYSTEM_ID {
            return None;
        }
        let mut survey = Some(self.survey()).filter(|survey| !survey.is_partial)?;
        let length = match self.map.clone() {
            Map::Old(map) if !map.is_on_sector_boundary(empty.address) => return None,
            Map::Old(map) => {
                self.claim_for_old_map(&map, &mut survey);
                let start = u64::from(empty.address) * u64::from(UNIT);
                let gap = survey.gaps(&map).into_iter().find(|gap| gap.contains(&start))?;
                let others = survey.empty_files.keys().map(|&address| u64::from(address) * u64::from(UNIT));
                let end = others.filter(|&other| other > start).fold(gap.end, u64::min);
                (survey.empty_files.get(&empty.address) == Some(&1)).then_some((end - start) as u32)?
            }
            Map::New(_) => {
                let users = survey.empty_files.iter().filter(|(address, _)| fragment_id(**address) == id);
                (!survey.ids.contains(&id) && users.map(|(_, count)| count).sum::<usize>() == 1).then_some(1)?
            }
        };
        Some(Object::new(Entry { length, ..empty.entry.clone() }, empty.address))
    }

    fn survey(&mut self) -> Survey {
        let mut survey = Survey::default();
        let mut waiting = vec![("$".to_string(), self.root, self.root, 0)];
        let (mut seen, mut objects, mut path_bytes) = (HashSet::new(), 0, 0);
        while let Some((path, address, parent, depth)) = waiting.pop() {
            let is_too_large = depth > limits::DEPTH || objects > 2 * limits::ENTRIES;
            if is_too_large || survey.faults.len() > MAX_FAULTS {
                survey.give_up_on(&path, "too much to check any further");
                break;
            }
            if !seen.insert(address) {
                survey.give_up_on(&path, "the same directory has another name");
                continue;
            }
            let directory = match self.read_directory(address) {
                Ok(directory) => directory,
                Err(error) => {
                    survey.give_up_on(&path, error);
                    continue;
                }
            };
            objects += directory.objects.len();
            path_bytes += directory.objects.len() * path.len();
            if path_bytes > limits::PATH_BYTES {
                survey.give_up_on(&path, "too much to check any further");
                break;
            }
            self.claim(&mut survey, &path, address, directory.size);
            survey.directories.extend(self.map.extents(address, 0..directory.size.into()).unwrap_or_default());
            survey.faults.extend(directory_faults(&directory, parent).map(|fault| format!("{path}: {fault}")));
            for object in directory.objects {
                let path = format!("{path}.{}", names::display(&object.entry.name));
                if !can_be_named(&object.entry.name) {
                    survey.faults.push(format!("{path}: RISC OS cannot spell this name, so it cannot load it"));
                }
                if object.entry.is_directory {
                    waiting.push((path, object.address, address, depth + 1));
                } else if object.entry.length > 0 {
                    self.claim(&mut survey, &path, object.address, object.entry.length);
                } else {
                    *survey.empty_files.entry(object.address).or_default() += 1;
                }
            }
        }
        survey
    }

    fn claim(&self, survey: &mut Survey, path: &str, address: u32, length: u32) {
        survey.ids.insert(fragment_id(address));
        if matches!(&self.map, Map::Old(map) if !map.is_on_sector_boundary(address)) {
            survey.give_up_on(path, "it does not start on a sector boundary, so RISC OS cannot load it");
        }
        match self.map.extents(address, 0..length.into()) {
            // Sound files have a few pieces each.
            Ok(_) if survey.claims.len() > 16 * limits::ENTRIES => survey.is_partial = true,
            Ok(extents) => survey.claims.extend(extents.into_iter().map(|extent| (extent, path.into()))),
            Err(_) => survey.give_up_on(path, "the map does not hold all of it"),
        }
    }

    /// Says whether there is a boot block.
    fn claim_for_old_map(&mut self, map: &OldMap, survey: &mut Survey) -> bool {
        survey.claims.push((0..u64::from(self.root * UNIT), "the map".into()));
        survey.claims.extend(map.free_spaces().map(|space| (space, "free space".into())));
        let has_boot_block = self.boot_record().is_some();
        if has_boot_block {
            survey.claims.push((BOOT_BLOCK..BOOT_BLOCK + BOOT_BLOCK_SIZE as u64, "the boot block".into()));
        }
        has_boot_block
    }

    /// Gives the number of bytes that are lost.
    fn check_old_map(&mut self, map: &OldMap, survey: &mut Survey) -> u64 {
        survey.faults.extend(map.faults());
        // A hard disc also gives up space round its boot block, and at its end to make up for its defects.
        let start = if self.claim_for_old_map(map, survey) { SYSTEM_AREA_END } else { 0 };
        let end = map.size().saturating_sub(map.defects.bytes());
        let mut gaps = survey.gaps(map);
        gaps.retain(|gap| !survey.empty_files.contains_key(&((gap.start / u64::from(UNIT)) as u32)));
        gaps.iter().map(|gap| gap.end.min(end).saturating_sub(gap.start.max(start))).sum()
    }

    /// Gives the number of bytes that are lost.
    fn check_new_map(&mut self, map: &NewMap, survey: &mut Survey) -> u64 {
        let record = map.record;
        if DiscRecord::parse(map.record_bytes()).is_none_or(|own| !own.has_same_map_as(&record)) {
            survey.faults.push("the map's disc record does not agree with the boot block's".into());
        }
        for (copy, name) in [(0, "first"), (1, "second")] {
            match NewMap::load_copy(&mut self.storage, record, copy) {
                Ok(other) if other.has_good_checks() && other.is_same_as(map) => {}
                Ok(other) if other.has_good_checks() => survey.faults.push("the map's two copies differ".into()),
                Ok(_) => survey.faults.push(format!("the map's {name} copy has a wrong check byte")),
                Err(error) => survey.faults.push(format!("the map's {name} copy: {error}")),
            }
        }
        survey.claims.push((self.map.place(), "the map".into()));
        survey.ids.extend(survey.empty_files.keys().map(|&address| fragment_id(address)));
        let mut lost = 0;
        for zone in 0..record.zones {
            let Ok(fragments) = map.fragments(zone) else {
                survey.faults.push(format!("zone {zone} of the map is broken"));
                continue;
            };
            let is_lost = |id| id > SYSTEM_ID && !survey.ids.contains(&id);
            let extents =
                fragments.iter().filter(|part| part.id.is_some_and(is_lost)).map(|part| map.extent(zone, part));
            lost += extents.map(|extent| extent.end - extent.start).sum::<u64>();
        }
        lost
    }
}

/// A wildcard in a name matches itself, so such a file can be loaded.
fn can_be_named(name: &str) -> bool {
    names::is_valid(&name.replace(['*', '#'], "_"))
}

/// The order of characters past ASCII depends on the territory, so either is allowed.
fn is_before(a: &str, b: &str) -> bool {
    let parting = a.chars().zip(b.chars()).find(|(a, b)| !a.eq_ignore_ascii_case(b));
    parting.is_some_and(|(a, b)| !a.is_ascii() || !b.is_ascii()) || fold(a) < fold(b)
}

fn directory_faults(directory: &Directory, parent: u32) -> impl Iterator<Item = &'static str> + use<> {
    let in_order = directory.objects.is_sorted_by(|a, b| is_before(&a.entry.name, &b.entry.name));
    let checks = [
        (directory.has_good_check_byte, "the directory's check byte is wrong"),
        (directory.parent == parent, "the directory does not point to its parent"),
        (in_order, "names are repeated or out of order"),
    ];
    checks.into_iter().filter(|(passed, _)| !passed).map(|(_, fault)| fault)
}
