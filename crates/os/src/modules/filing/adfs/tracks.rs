//! ADFS_DiscOp's reading and writing of a floppy's whole track.

use syracuse_kernel::{Os, Result};
use syracuse_media::floppy::{Density, Track, TrackWriter};

use super::ID;
use super::controller::{Controller, Fault};
use super::floppy::{Access, disc, noise, writable_disc};
use crate::modules::filing::file_core::formats::Layout;
use crate::modules::filing::file_core::transfer::bad_parameters;

/// In a disc record.
const SECTORS_ON_TRACK: u32 = 1;

/// Only the WD1772 can give a track as it is, gaps and all. Otherwise it is the IDs that are read.
pub fn read(os: &mut Os, access: Access) -> Result {
    os.charge(access.density.bytes_per_track());
    let (buffer, operation) = (os.reg(3), access.operation);
    if access.controller == Controller::Wd1772 && !operation.has_own_defects {
        let noise = noise(os);
        let track = disc(os, operation.drive)?.track(access.position, access.head);
        let bytes = track.unwrap_or(&Track::default()).read_track(access.density, noise);
        return os.write_bytes(buffer, &bytes);
    }
    let sound = access.ids(os).iter().filter(|sector| sector.id_is_good);
    let mut ids: Vec<u8> = sound.flat_map(|sector| &sector.id[..4]).copied().collect();
    if ids.is_empty() {
        return Err(access.error(os, Fault::NoMark));
    }
    match access.controller {
        Controller::Wd1772 if operation.record == 0 => {}
        Controller::Wd1772 => os.write_byte(operation.record + SECTORS_ON_TRACK, (ids.len() / 4) as u8)?,
        // It reads on until the first has come round again.
        Controller::Upc82c711 => ids.extend_from_within(..4),
    }
    os.write_bytes(buffer, &ids)
}

pub fn write(os: &mut Os, access: Access) -> Result {
    let [_, _, _, bytes, layout, ..] = os.frame.r;
    let writer = match access.controller {
        _ if bytes == 0 && access.operation.record != 0 => from_layout(os, layout, access.density)?,
        controller if bytes == 0 && (layout == 0 || controller == Controller::Wd1772) => {
            return Err(bad_parameters(&ID));
        }
        Controller::Wd1772 => from_bytes(&os.read_bytes(bytes, access.density.bytes_per_track())?, access.density),
        Controller::Upc82c711 => from_shape(access),
    };
    os.charge(access.density.bytes_per_track());
    let track = Track::from_cells(access.density, writer.cut_at_index());
    writable_disc(os, access.operation.drive)?.write_track(access.position, access.head, track);
    Ok(())
}

/// Writes a sector for each ID, for as long as the track lasts.
fn add_sectors(writer: &mut TrackWriter, density: Density, ids: &[[u8; 4]], data: &[u8], gap: u32) {
    for &id in ids {
        if writer.position() < density.bytes_per_track() as usize {
            writer.id_field(id, true);
            writer.data_field(data, false, true);
            writer.gap(gap.min(density.bytes_per_track()) as usize);
        }
    }
}

/// From FileCore_DiscFormat's block, and the IDs after it.
fn from_layout(os: &Os, address: u32, density: Density) -> Result<TrackWriter> {
    let layout = Layout::read(os, address)?;
    if layout.sector_size > density.bytes_per_track() {
        return Err(bad_parameters(&ID));
    }
    let ids = os.read_bytes(address + Layout::SIZE, 4 * u32::from(layout.sectors))?;
    let ids = ids.as_chunks().0;
    let mut writer = TrackWriter::new(density);
    if layout.options & Layout::INDEX_MARK == 0 {
        let side = ids.first().map_or(0, |id| id[1] & 1);
        writer.gap(layout.first_gaps[usize::from(side)].min(density.bytes_per_track()) as usize);
    } else {
        writer.index_field();
    }
    add_sectors(&mut writer, density, ids, &vec![layout.filler; layout.sector_size as usize], layout.gap);
    Ok(writer)
}

/// The 82C711 cannot write what it likes, so a program from before it gets an ordinary track.
fn from_shape(access: Access) -> TrackWriter {
    const FILLER: u8 = 0xA5;
    let Access { shape, cylinder, head, density, .. } = access;
    let id = |index| [cylinder, head, shape.first_sector().wrapping_add(index), shape.log2_sector_size - 7];
    let ids: Vec<[u8; 4]> = (0..shape.sectors).map(id).collect();
    let mut writer = TrackWriter::new(density);
    writer.index_field();
    let gap = if shape.sector_size() < 1024 { 50 } else { 90 };
    add_sectors(&mut writer, density, &ids, &vec![FILLER; shape.sector_size() as usize], gap);
    writer
}

/// As the WD1772 takes them: some values stand for the marks and the CRCs.
fn from_bytes(bytes: &[u8], density: Density) -> TrackWriter {
    const SYNC: u8 = 0xF5;
    const INDEX_SYNC: u8 = 0xF6;
    const CRC: u8 = 0xF7;
    let mut writer = TrackWriter::new(density);
    for &byte in bytes {
        match (byte, density == Density::Single) {
            (CRC, _) => writer.crc(true),
            (SYNC, false) => writer.sync(0xA1),
            (INDEX_SYNC, false) => writer.sync(0xC2),
            (0xF8..=0xFC | 0xFE, true) => writer.sync(byte),
            _ => writer.bytes(&[byte]),
        }
    }
    writer
}
