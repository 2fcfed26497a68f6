use super::*;

/// A television-rate raster with a 320 by 256 display area inside a 16-pixel and 8-line border.
fn television(depth: u32) -> Vidc {
    let mut vidc = Vidc::default();
    let display = (113 - [19, 11, 7, 5][depth as usize]) / 2;
    for (register, count) in [
        (HBSR, 48),
        (HDSR, display),
        (HDER, display + 160),
        (HBER, 224),
        (VBSR, 26),
        (VDSR, 34),
        (VDER, 290),
        (VBER, 298),
    ] {
        vidc.write((register as u32) << 26 | count << 14);
    }
    vidc.write((CR as u32) << 26 | depth << 2);
    for (index, colour) in (0..16).map(|index| (index, index * 0x111)).chain([(0x10, 0x00F), (0x12, 0x0F0)]) {
        vidc.write(index << 26 | colour);
    }
    vidc
}

/// Draws two frames with every line's data the same, calling `during` at the start of each line.
fn draw(
    vidc: &mut Vidc,
    mono: bool,
    data: LineData<'_>,
    during: impl Fn(&mut Vidc, &mut Screen, &LineData<'_>),
) -> Frame {
    let mut screen = Screen::new(vidc, mono);
    for _ in 0..313 * 3 {
        during(vidc, &mut screen, &data);
        let lines = vidc.beam().line + 1;
        screen.end_lines(vidc, &data, 1);
        if vidc.next_line().frame_starts {
            screen.start_frame(vidc, lines, true);
        }
    }
    screen.frame().clone()
}

fn rgb(frame: &Frame, x: u32, y: u32) -> u32 {
    let [red, green, blue, _] = frame.pixels[(y * frame.width + x) as usize].to_ne_bytes();
    u32::from_be_bytes([0, red, green, blue])
}

#[test]
fn every_depth_starts_at_the_same_place_with_its_low_bits() {
    let expected = [
        [0x000000, 0x111111, 0x111111, 0x000000],
        [0x222222, 0x111111, 0x333333, 0x222222],
        [0x666666, 0xBBBBBB, 0x111111, 0x000000],
        [0xEE66EE, 0x111111, 0xFFFFFF, 0x000000],
    ];
    for (depth, pixels) in (0..).zip(expected) {
        let frame =
            draw(&mut television(depth), false, LineData { video: &[0xB6, 1, 0xFF, 0], cursor: 0 }, |_, _, _| {});
        assert_eq!((frame.width, frame.height, frame.pixel_aspect), (352, 272, (1, 1)));
        assert_eq!(frame.display, Rect { x: 16, y: 8, width: 320, height: 256 });
        assert_eq!([16, 17, 18, 19].map(|x| rgb(&frame, x, 8)), pixels, "depth {depth}");
        assert_eq!([rgb(&frame, 15, 8), rgb(&frame, 336, 8), rgb(&frame, 16, 7)], [0xFF0000; 3]);
        assert_eq!(frame.period, Time::from_micros(312 * 64));
    }
}

#[test]
fn a_palette_write_shows_from_its_pixel() {
    let frame = draw(&mut television(2), false, LineData { video: &[0; 160], cursor: 0 }, |vidc, screen, data| {
        if let Some((_, colour)) = [(0, 0), (135, 0xF00)].into_iter().find(|(line, _)| *line == vidc.beam().line) {
            screen.draw_to(vidc, data, 113 + 101);
            vidc.write(colour);
            screen.register_changed(vidc, 0);
        }
    });
    let around = [rgb(&frame, 300, 107), rgb(&frame, 116, 108), rgb(&frame, 117, 108), rgb(&frame, 16, 109)];
    assert_eq!(around, [0, 0, 0x0000FF, 0x0000FF]);
}

#[test]
fn the_cursor_covers_the_display_except_where_transparent() {
    let mut vidc = television(3);
    vidc.write((HCSR as u32) << 26 | (113 + 10 - 6) << 13);
    let frame = draw(&mut vidc, false, LineData { video: &[1; 320], cursor: 2 << 62 | 2 }, |_, _, _| {});
    assert_eq!([25, 26, 27, 57, 58].map(|x| rgb(&frame, x, 50)), [0x111111, 0x00FF00, 0x111111, 0x00FF00, 0x111111]);
}

#[test]
fn the_mono_monitor_shows_red_bits_as_pixels() {
    let frame = draw(&mut television(2), true, LineData { video: &[0x05; 160], cursor: 0 }, |_, _, _| {});
    assert_eq!(frame.display.width, 1280);
    assert_eq!([64, 65, 66, 67, 68].map(|x| rgb(&frame, x, 8)), [0xFFFFFF, 0, 0xFFFFFF, 0, 0]);
}

#[test]
fn interlace_adds_half_a_line_to_each_field() {
    let mut vidc = television(3);
    vidc.write((CR as u32) << 26 | 1 << 6 | 3 << 2);
    let starts: Vec<u32> = (1..=1250).filter(|_| vidc.next_line().frame_starts).collect();
    assert_eq!(starts, [312, 625, 937, 1250]);
    assert_eq!(draw(&mut vidc, false, LineData { video: &[], cursor: 0 }, |_, _, _| {}).display.height, 512);
}

#[test]
fn flyback_begins_after_the_last_display_line() {
    let mut vidc = television(3);
    let lines: Vec<u32> = (1..312).filter(|_| vidc.next_line().flyback_starts).collect();
    assert_eq!(lines, [291]);
}

#[test]
fn the_fifo_asks_once_for_every_four_words_across_lines() {
    // Ten words a line, so the requests fall differently on alternate lines.
    let mut vidc = television(0);
    let counts: Vec<u16> = (0..312).map(|_| (vidc.next_line(), vidc.video_requests(0).count).1).collect();
    assert_eq!(counts[33..37], [0, 3, 2, 3]);
    assert_eq!(counts.iter().sum::<u16>(), 256 * 40 / 16);
}

#[test]
fn other_clocks_scale_the_line_and_the_sample_rate() {
    let mut vidc = television(3);
    assert_eq!(vidc.sound_fetch_interval(), Time::from_micros(96));
    vidc.set_clock(36_000_000);
    vidc.next_line();
    assert_eq!((vidc.beam().end - vidc.beam().start) * 3, Time::from_micros(128));
    assert_eq!(vidc.sound_fetch_interval(), Time::from_micros(64));
}

#[test]
fn samples_are_logarithmic_with_the_sign_in_bit_0() {
    assert_eq!([0, 2, 0x1E, 0x20, 0x22, 0xFE, 0xFF].map(speaker::level), [0, 1, 15, 16, 18, 3952, -3952]);
}

/// The peak on each side of a square wave, from samples 6 µs apart.
fn peaks(samples_per_half_cycle: usize, position: u8, filtered: bool) -> [i16; 2] {
    let (mut speaker, mut output) = (Speaker::new(Time::ZERO), Vec::new());
    let fetch = Time::from_micros(96);
    for n in 0..2000 {
        let samples = std::array::from_fn(|k| 0xC0 | ((n * 16 + k) / samples_per_half_cycle % 2) as u8);
        speaker.play(&samples, [position; 8], fetch * n as u64, fetch);
    }
    speaker.render(fetch * 2000, filtered);
    speaker.take_output(&mut output);
    assert_eq!(output.len(), 9216);
    [0, 1].map(|side| output[4800..].iter().map(|pair| pair[side]).max().unwrap())
}

#[test]
fn stereo_positions_share_the_level() {
    let ([left, none], [most, some]) = (peaks(160, 1, true), peaks(160, 3, true));
    assert!(left > 7000 && none == 0, "{left} {none}");
    assert!((most - 2 * some).abs() <= 2 && (most + some - left).abs() <= 2, "{most} {some}");
}

#[test]
fn the_filter_cuts_treble_and_the_resampler_cuts_ultrasound() {
    let (treble, filtered) = (peaks(8, 1, false)[0], peaks(8, 1, true)[0]);
    assert!(treble > 8000 && filtered < treble / 15, "{treble} {filtered}");
    let ultrasound = peaks(2, 1, false)[0];
    assert!(ultrasound < treble / 200, "{ultrasound}");
}
