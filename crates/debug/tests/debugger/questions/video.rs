use syracuse_machine::AUDIO_RATE;

use crate::rig::Rig;

struct Video {
    /// When each picture is shown, in seconds.
    times: Vec<f64>,
    slot: f64,
    length: f64,
    sound: Vec<u8>,
}

/// Walks the chunks, as a player that has no index does.
fn read_video(file: &[u8]) -> Video {
    let word = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize;
    let find = |name: &[u8]| file.windows(4).position(|window| window == name).unwrap();
    let slot = word(find(b"avih") + 8) as f64 / 1e6;
    let mut video = Video { times: Vec::new(), slot, length: 0.0, sound: Vec::new() };
    let (mut at, mut slots, mut chunks) = (find(b"movi") + 4, 0, 0);
    while &file[at..at + 4] != b"idx1" {
        let (name, body) = (&file[at..at + 4], &file[at + 8..][..word(at + 4)]);
        match name {
            b"01wb" => video.sound.extend(body),
            b"00dc" if !body.is_empty() => video.times.push(slots as f64 * slot),
            _ => {}
        }
        slots += usize::from(name == b"00dc");
        chunks += usize::from(name != b"JUNK");
        at += 8 + body.len().next_multiple_of(2);
    }
    assert_eq!((word(find(b"avih") + 24), word(at + 4), word(4) + 8), (slots, 16 * chunks, file.len()));
    Video { length: slots as f64 * slot, ..video }
}

#[test]
fn a_steady_mode_has_a_picture_a_frame_and_the_same_sound_as_a_wav() {
    let mut rig = Rig::new();
    rig.script("run 3f\nrecord @a.wav\nrecord @a.avi\nrun 10f\nrecord stop");
    let video = read_video(&rig.read("a.avi"));
    assert_eq!((video.times.len(), video.slot, video.length), (10, 0.019_968, 10.0 * 0.019_968));
    let wav = &rig.read("a.wav")[44..];
    assert!(video.sound.starts_with(wav) && wav.iter().any(|byte| *byte != 0));
    assert!((video.sound.len() as f64 / 4.0 / f64::from(AUDIO_RATE) - video.length).abs() < 0.0001);

    let mut unwatched = Rig::new();
    unwatched.script("run 13f");
    assert_eq!(rig.everything(), unwatched.everything());
}

#[test]
fn a_steady_mode_keeps_its_own_rate_wherever_in_a_frame_it_starts() {
    for lead in ["2ms", "7ms", "12ms", "19ms"] {
        let mut rig = Rig::new();
        rig.script(&format!("run 3f\nrun {lead}\nrecord @a.avi\nrun 4f\nrecord stop"));
        let video = read_video(&rig.read("a.avi"));
        assert_eq!((video.slot, video.times.len()), (0.019_968, if lead == "19ms" { 3 } else { 4 }), "{lead}");
    }
}

#[test]
fn every_frame_of_a_faster_mode_comes_at_its_time() {
    let mut rig = Rig::new();
    // A frame of 223 lines is 70 a second.
    rig.script("run 3f\nuntil Loop\nasm Loop STR r1,[r0]\nasm Loop+4 B Loop+4\nset r0 &3400000\nset r1 &A0000000+(311<<14)\nrun 1f");
    rig.script("record @a.avi");
    let began = rig.timeline.machine().now();
    let mut starts = Vec::new();
    for frame in 0..24 {
        starts.push((rig.timeline.machine().now() - began).as_secs_f64());
        if frame == 4 {
            rig.script("set r1 &A0000000+(222<<14)\nset pc Loop");
        }
        rig.script("step frame");
    }
    rig.script("record stop");
    let video = read_video(&rig.read("a.avi"));
    assert!((starts[23] - starts[22] - 223.0 * 64e-6).abs() < 1e-5);
    assert_eq!(video.times.len(), starts.len());
    assert!(video.times.iter().zip(&starts).all(|(shown, start)| (shown - start).abs() < 0.008), "{:?}", video.times);
    assert!((video.length - (rig.timeline.machine().now() - began).as_secs_f64()).abs() < 0.006);
}

#[test]
fn going_back_makes_a_cut_and_a_moment_still_has_a_picture() {
    let mut rig = Rig::new();
    rig.script("run 3f\nrecord @a.avi\nrun 4f\nback 50ms\nrun 3f\nrecord @b.avi\nstep\nrecord stop");
    let video = read_video(&rig.read("a.avi"));
    assert_eq!(video.times.len(), 7);
    assert!((video.sound.len() as f64 / 4.0 / f64::from(AUDIO_RATE) - (4.0 * 0.019_968 + 0.05)).abs() < 0.001);
    assert_eq!(read_video(&rig.read("b.avi")).times, [0.0]);
}
