//! Thirty-two pixels at a time, with AVX2. A sixteen-entry palette is one byte shuffle for each primary colour.
//!
//! The only unsafe step is calling these functions once the host is known to have AVX2. What that buys is measured in
//! `docs/performance.md`.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::paint::{KEPT, REPLACEMENTS};

/// Red, green and blue for each palette entry.
pub(super) type Levels = [[u8; 16]; 3];

/// Converts what it can of `data`, at eight bits a pixel, and returns how many bytes that was.
#[inline]
pub(super) fn expand_bytes(levels: &Levels, data: &[u8], pixels: &mut [u32]) -> usize {
    // SAFETY: the host has the one feature that the function needs.
    if is_x86_feature_detected!("avx2") { unsafe { bytes(levels, data, pixels) } } else { 0 }
}

/// As [`expand_bytes`], at four bits a pixel.
#[inline]
pub(super) fn expand_nibbles(levels: &Levels, data: &[u8], pixels: &mut [u32]) -> usize {
    // SAFETY: the host has the one feature that the function needs.
    if is_x86_feature_detected!("avx2") { unsafe { nibbles(levels, data, pixels) } } else { 0 }
}

#[target_feature(enable = "avx2")]
fn bytes(levels: &Levels, data: &[u8], pixels: &mut [u32]) -> usize {
    const KEPT_LEVELS: Levels = primaries([KEPT; 16]);
    const REPLACEMENT_LEVELS: Levels = primaries(REPLACEMENTS);
    let (mut kept, masks, replacements) = (tables(levels), tables(&KEPT_LEVELS), tables(&REPLACEMENT_LEVELS));
    for primary in 0..3 {
        kept[primary] = _mm256_and_si256(kept[primary], masks[primary]);
    }
    let (nibble, mut done) = (_mm256_set1_epi8(15), 0);
    for (pixels, data) in pixels.as_chunks_mut().0.iter_mut().zip(data.as_chunks::<32>().0) {
        let data = deal(cast(*data));
        let low = look_up(kept, _mm256_and_si256(data, nibble));
        let high = look_up(replacements, _mm256_and_si256(_mm256_srli_epi16::<4>(data), nibble));
        *pixels = interleave([
            _mm256_or_si256(low[0], high[0]),
            _mm256_or_si256(low[1], high[1]),
            _mm256_or_si256(low[2], high[2]),
        ]);
        done += 32;
    }
    done
}

#[target_feature(enable = "avx2")]
fn nibbles(levels: &Levels, data: &[u8], pixels: &mut [u32]) -> usize {
    let (tables, mut done) = (tables(levels), 0);
    for (pixels, data) in pixels.as_chunks_mut().0.iter_mut().zip(data.as_chunks::<16>().0) {
        let pairs = _mm256_cvtepu8_epi16(cast(*data));
        let entries = _mm256_and_si256(_mm256_or_si256(pairs, _mm256_slli_epi16::<4>(pairs)), _mm256_set1_epi8(15));
        *pixels = interleave(look_up(tables, deal(entries)));
        done += 16;
    }
    done
}

const fn primaries(pixels: [u32; 16]) -> Levels {
    let (mut levels, mut n) = ([[0; 16]; 3], 0);
    while n < 48 {
        levels[n / 16][n % 16] = pixels[n % 16].to_ne_bytes()[n / 16];
        n += 1;
    }
    levels
}

#[inline]
#[target_feature(enable = "avx2")]
fn look_up([red, green, blue]: [__m256i; 3], entries: __m256i) -> [__m256i; 3] {
    [_mm256_shuffle_epi8(red, entries), _mm256_shuffle_epi8(green, entries), _mm256_shuffle_epi8(blue, entries)]
}

#[inline(always)]
fn tables([red, green, blue]: &Levels) -> [__m256i; 3] {
    [cast([*red; 2]), cast([*green; 2]), cast([*blue; 2])]
}

/// Gives each half of the vector every other group of four bytes, since [`interleave`] works within halves.
#[inline]
#[target_feature(enable = "avx2")]
fn deal(bytes: __m256i) -> __m256i {
    _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7))
}

#[inline]
#[target_feature(enable = "avx2")]
fn interleave([red, green, blue]: [__m256i; 3]) -> [u32; 32] {
    let alpha = _mm256_set1_epi8(-1);
    let early = (_mm256_unpacklo_epi8(red, green), _mm256_unpacklo_epi8(blue, alpha));
    let late = (_mm256_unpackhi_epi8(red, green), _mm256_unpackhi_epi8(blue, alpha));
    cast([
        _mm256_unpacklo_epi16(early.0, early.1),
        _mm256_unpackhi_epi16(early.0, early.1),
        _mm256_unpacklo_epi16(late.0, late.1),
        _mm256_unpackhi_epi16(late.0, late.1),
    ])
}
