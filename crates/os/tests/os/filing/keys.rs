//! The odd tracks that copy protection is made of.

use syracuse_media::floppy::{Density, Floppy, Track, TrackWriter};

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    BadIdCrc,
    BadDataCrc,
    Deleted,
    NoData,
    Weak,
}

/// Each sector is full of its own number, plus &A0.
fn track(density: Density, sectors: &[([u8; 4], Flaw)]) -> Track {
    let mut writer = TrackWriter::new(density);
    writer.gap(60);
    for &(id, flaw) in sectors {
        let data = vec![0xA0 + id[2]; 128 << id[3]];
        writer.id_field(id, flaw != Flaw::BadIdCrc);
        match flaw {
            Flaw::NoData => {}
            Flaw::Weak => {
                writer.mark(0xFB);
                writer.bytes(&data[..16]);
                writer.weak_bytes(&data[16..]);
                writer.crc(true);
            }
            _ => writer.data_field(&data, flaw == Flaw::Deleted, flaw != Flaw::BadDataCrc),
        }
        writer.gap(if density == Density::Single { 20 } else { 60 });
    }
    Track::from_cells(density, writer.finish())
}

/// Puts them on cylinders 70 to 75 and 80 of an E disc.
pub fn add_to(disc: &mut Floppy) {
    let sound = |cylinder, head, size, count| -> Vec<_> {
        (0..count).map(|number| ([cylinder, head, number, size], Flaw::None)).collect()
    };
    let mut small = sound(70, 0, 0, 10);
    small[5].1 = Flaw::BadDataCrc;
    let flawed = [(0, Flaw::None), (1, Flaw::Deleted), (2, Flaw::BadDataCrc), (4, Flaw::BadIdCrc)];
    let flawed = flawed.map(|(number, flaw)| ([71, 0, number, 3], flaw));
    let mixed = [(0, 3, Flaw::Weak), (1, 3, Flaw::NoData), (2, 2, Flaw::None), (3, 4, Flaw::None), (4, 3, Flaw::None)];
    let mixed = mixed.map(|(number, size, flaw)| ([73, 0, number, size], flaw));

    disc.set_track(70, 0, track(Density::Double, &small));
    disc.set_track(71, 0, track(Density::Double, &flawed));
    disc.set_track(72, 0, track(Density::Double, &sound(10, 0, 3, 5)));
    disc.set_track(72, 1, track(Density::Double, &sound(72, 0, 3, 5)));
    disc.set_track(73, 0, track(Density::Double, &mixed));
    disc.set_track(74, 0, Track::default());
    disc.set_track(75, 0, track(Density::Single, &sound(75, 0, 1, 10)));
    disc.set_track(80, 0, track(Density::Double, &sound(80, 0, 3, 5)));
}
