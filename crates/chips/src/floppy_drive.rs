//! Four 3.5-inch drives on one cable: 300 rpm, two heads, and a disc-changed latch that a step clears.
//!
//! Not modelled: speed variation, and the angle at which a disc comes to rest (all indexes pass together).

use serde::{Deserialize, Serialize};
use syracuse_media::floppy::{Density, Floppy, MAX_CYLINDERS, Sector, Track};

use crate::Time;

pub(crate) const REVOLUTION: Time = Time::from_millis(200);
const INDEX_PULSE: Time = Time::from_millis(4);
/// A guess within the 500 ms that drive makers allow.
const SPIN_UP: Time = Time::from_millis(300);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Drive {
    disc: Option<Floppy>,
    cylinder: u8,
    motor: bool,
    at_speed: Time,
    /// The disc has stayed in since the head last stepped.
    disc_is_known: bool,
    insertions: u32,
    steps: u32,
}

/// What comes under the head.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Passing {
    Index,
    /// The address mark of an ID field has just gone by.
    Id(Sector),
}

/// One track of one insertion of a disc: a write that began there must not land anywhere else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct HeadPosition {
    drive: Option<u8>,
    insertion: u32,
    cylinder: u8,
    head: u8,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Drives {
    drives: [Drive; 4],
    selected: Option<u8>,
    upper_head: bool,
    /// Counts reads, so that weak bits fall differently each time and the same way in every run.
    noise: u32,
}

impl Drives {
    pub fn disc(&self, drive: u8) -> Option<&Floppy> {
        self.drives.get(usize::from(drive))?.disc.as_ref()
    }

    pub fn disc_mut(&mut self, drive: u8) -> Option<&mut Floppy> {
        self.drives.get_mut(usize::from(drive))?.disc.as_mut()
    }

    /// Takes out whatever is in the drive, and puts `disc` in.
    pub fn change_disc(&mut self, drive: u8, disc: Option<Floppy>, now: Time) {
        if let Some(drive) = self.drives.get_mut(usize::from(drive)) {
            drive.disc = disc;
            drive.disc_is_known = false;
            drive.insertions = drive.insertions.wrapping_add(1);
            drive.at_speed = now + SPIN_UP;
        }
    }

    pub fn select(&mut self, drive: Option<u8>) {
        self.selected = drive;
    }

    pub fn selected(&self) -> Option<u8> {
        self.selected
    }

    pub fn select_head(&mut self, upper: bool) {
        self.upper_head = upper;
    }

    /// Takes a bit for each drive.
    pub fn set_motors(&mut self, motors: u8, now: Time) {
        for (index, drive) in self.drives.iter_mut().enumerate() {
            let on = motors & 1 << index != 0;
            if on && !drive.motor {
                drive.at_speed = now + SPIN_UP;
            }
            drive.motor = on;
        }
    }

    pub fn motors(&self) -> [bool; 4] {
        self.drives.each_ref().map(|drive| drive.motor)
    }

    /// How many steps each head has taken.
    pub fn steps(&self) -> [u32; 4] {
        self.drives.each_ref().map(|drive| drive.steps)
    }

    pub fn cylinders(&self) -> [u8; 4] {
        self.drives.each_ref().map(|drive| drive.cylinder)
    }

    fn drive(&self) -> Option<&Drive> {
        self.drives.get(usize::from(self.selected?))
    }

    pub fn disc_has_changed(&self) -> bool {
        self.drive().is_some_and(|drive| !drive.disc_is_known)
    }

    /// Lowers the disc-changed signal, if there is a disc.
    pub fn acknowledge_change(&mut self) {
        if let Some(drive) = self.selected.and_then(|drive| self.drives.get_mut(usize::from(drive))) {
            drive.disc_is_known = drive.disc.is_some();
        }
    }

    /// When the selected drive has, or will have, a disc turning at full speed.
    pub fn ready_at(&self) -> Time {
        self.drive().filter(|drive| drive.motor && drive.disc.is_some()).map_or(Time::NEVER, |drive| drive.at_speed)
    }

    /// The first index pulse after `now`.
    pub fn next_index(&self, now: Time) -> Time {
        REVOLUTION * (now.max(self.ready_at()).0 / REVOLUTION.0 + 1)
    }

    pub(crate) fn is_at_index(&self, now: Time) -> bool {
        now >= self.ready_at() && now.0 % REVOLUTION.0 < INDEX_PULSE.0
    }

    pub(crate) fn is_at_track_0(&self) -> bool {
        self.drive().is_some_and(|drive| drive.cylinder == 0)
    }

    pub(crate) fn is_write_protected(&self) -> bool {
        self.drive().is_some_and(|drive| drive.disc.as_ref().is_none_or(Floppy::is_write_protected))
    }

    pub(crate) fn step(&mut self, inwards: bool) {
        self.acknowledge_change();
        if let Some(drive) = self.selected.and_then(|drive| self.drives.get_mut(usize::from(drive))) {
            drive.cylinder = drive.cylinder.saturating_add_signed(if inwards { 1 } else { -1 }).min(MAX_CYLINDERS - 1);
            drive.steps = drive.steps.wrapping_add(1);
        }
    }

    pub(crate) fn track(&self) -> Option<&Track> {
        let drive = self.drive()?;
        drive.disc.as_ref()?.track(drive.cylinder, self.upper_head.into())
    }

    fn cell_count(&self, density: Density) -> u64 {
        let cells = self.track().and_then(|track| track.cells(density));
        cells.map_or(density.bytes_per_track() * 16, |cells| cells.count()).into()
    }

    /// How long `cells` take to pass on this track.
    pub(crate) fn time_of_cells(&self, density: Density, cells: u32) -> Time {
        Time(REVOLUTION.0 * u64::from(cells) / self.cell_count(density))
    }

    pub(crate) fn byte_time(&self, density: Density) -> Time {
        self.time_of_cells(density, 16)
    }

    /// The next thing to pass after `now`. With no `density`, only the index is noticed.
    pub(crate) fn next_passing(&self, density: Option<Density>, now: Time) -> (Time, Passing) {
        let (from, index) = (now.max(self.ready_at()), self.next_index(now));
        let sectors = self.track().zip(density).map_or(&[][..], |(track, density)| track.sectors(density));
        let start = Time(from.0 - from.0 % REVOLUTION.0);
        let time_of = |sector: &Sector| start + self.time_of_cells(sector.density, sector.position);
        // A mark that ends exactly on the index is taken just before it.
        let mut ids = sectors.iter().map(|sector| (time_of(sector).min(index - Time(1)), Passing::Id(*sector)));
        ids.find(|(time, _)| *time > from).unwrap_or((index, Passing::Index))
    }

    pub(crate) fn noise(&mut self) -> u32 {
        self.noise = self.noise.wrapping_add(1).max(1);
        self.noise
    }

    pub(crate) fn place(&self) -> HeadPosition {
        let (insertion, cylinder) = self.drive().map_or((0, 0), |drive| (drive.insertions, drive.cylinder));
        HeadPosition { drive: self.selected, insertion, cylinder, head: self.upper_head.into() }
    }

    fn disc_at(&mut self, place: HeadPosition) -> Option<&mut Floppy> {
        (place == self.place()).then_some(())?;
        self.disc_mut(place.drive?)
    }

    /// For a write that is still looking for its sector, which the disc's image may only have left out.
    pub(crate) fn supply_sector(&mut self, density: Density, is_wanted: impl Fn([u8; 4]) -> bool) {
        let place = self.place();
        if let Some(disc) = self.disc_at(place) {
            disc.supply_sector(place.cylinder, place.head, density, is_wanted);
        }
    }

    pub(crate) fn write_sector(&mut self, place: HeadPosition, sector: &Sector, data: &[u8], deleted: bool) {
        if let Some(disc) = self.disc_at(place) {
            disc.write_sector(place.cylinder, place.head, sector, data, deleted);
        }
    }

    pub(crate) fn write_track(&mut self, place: HeadPosition, track: Track) {
        if let Some(disc) = self.disc_at(place) {
            disc.write_track(place.cylinder, place.head, track);
        }
    }
}
