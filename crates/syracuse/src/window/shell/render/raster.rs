//! Draws egui's triangles into memory. Pixels are `0xAARRGGBB` with the alpha multiplied in.

use std::ops::Range;

use egui::epaint::Vertex;
use egui::{Color32, ColorImage, Mesh, Pos2, Rect, TextureFilter, pos2};

/// Multiplies all four channels by `factor` / 256.
pub(super) fn dim(pixel: u32, factor: u32) -> u32 {
    ((((pixel & 0x00FF_00FF) * factor) >> 8) & 0x00FF_00FF) | ((((pixel >> 8) & 0x00FF_00FF) * factor) & 0xFF00_FF00)
}

/// `share` is the second pixel's, out of 256.
pub(super) fn mix(first: u32, second: u32, share: u32) -> u32 {
    if first == second { first } else { dim(first, 256 - share) + dim(second, share) }
}

/// Saturates, as a card does: egui has colours that add light without covering anything.
fn over(source: u32, target: u32) -> u32 {
    let alpha = source >> 24;
    let source = source.to_le_bytes();
    let kept = dim(target, 256 - alpha - (alpha >> 7)).to_le_bytes();
    u32::from_le_bytes(std::array::from_fn(|channel| source[channel].saturating_add(kept[channel])))
}

fn pack(colour: Color32) -> u32 {
    u32::from_be_bytes([colour.a(), colour.r(), colour.g(), colour.b()])
}

fn tint(texel: u32, colour: u32) -> u32 {
    let texel = texel.to_le_bytes();
    let colour = colour.to_le_bytes();
    u32::from_le_bytes(std::array::from_fn(|at| ((u32::from(texel[at]) * u32::from(colour[at]) + 255) >> 8) as u8))
}

fn sample(image: &ColorImage, uv: Pos2, filter: TextureFilter) -> u32 {
    let [width, height] = image.size;
    let texel = |x: usize, y: usize| pack(image.pixels[y.min(height - 1) * width + x.min(width - 1)]);
    let (x, y) = (uv.x * width as f32, uv.y * height as f32);
    if filter == TextureFilter::Nearest {
        return texel(x as usize, y as usize);
    }
    // In 256ths of a texel, from the first texel's centre.
    let (x, y) = ((x * 256.0 - 127.5) as usize, (y * 256.0 - 127.5) as usize);
    let left = x >> 8;
    let top = y >> 8;
    let across = x as u32 & 255;
    let down = y as u32 & 255;
    if across | down == 0 {
        return texel(left, top);
    }
    let row = |y| mix(texel(left, y), texel(left + 1, y), across);
    mix(row(top), row(top + 1), down)
}

/// The pixels whose centres lie from `from` up to `to`.
pub(super) fn covered(from: f32, to: f32) -> Range<usize> {
    (from - 0.5).ceil() as usize..(to - 0.5).ceil() as usize
}

#[derive(Default)]
pub(super) struct Layer {
    size: [usize; 2],
    pixels: Vec<u32>,
    /// For each row, the columns that have been drawn on.
    touched: Vec<Range<usize>>,
}

impl Layer {
    pub(super) fn size(&self) -> [usize; 2] {
        self.size
    }

    pub(super) fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    pub(super) fn clear(&mut self, size: [usize; 2]) {
        self.size = size;
        self.pixels.clear();
        self.pixels.resize(size[0] * size[1], 0);
        self.touched.clear();
        self.touched.resize(size[1], 0..0);
    }

    pub(super) fn lay_over(&self, screen: &mut [u32]) {
        for (row, columns) in self.touched.iter().enumerate() {
            let span = row * self.size[0] + columns.start..row * self.size[0] + columns.end;
            for (target, &source) in screen[span.clone()].iter_mut().zip(&self.pixels[span]) {
                *target = over(source, *target);
            }
        }
    }

    pub(super) fn draw_mesh(&mut self, mesh: &Mesh, clip: Rect, scale: f32, image: &ColorImage, filter: TextureFilter) {
        if image.pixels.is_empty() {
            return;
        }
        let bounds = Rect::from_min_max(Pos2::ZERO, pos2(self.size[0] as f32, self.size[1] as f32));
        let clip = (clip * scale).intersect(bounds);
        for indices in mesh.indices.chunks_exact(3) {
            let corners = [0, 1, 2].map(|corner| mesh.vertices[indices[corner] as usize]);
            self.draw_triangle(corners.map(|vertex| Vertex { pos: vertex.pos * scale, ..vertex }), clip, image, filter);
        }
    }

    fn draw_triangle(&mut self, mut corners: [Vertex; 3], clip: Rect, image: &ColorImage, filter: TextureFilter) {
        corners.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
        let [top, middle, bottom] = corners;
        let to_middle = middle.pos - top.pos;
        let to_bottom = bottom.pos - top.pos;
        let area = to_middle.x * to_bottom.y - to_middle.y * to_bottom.x;
        if area == 0.0 {
            return;
        }
        let colours = corners.map(|vertex| pack(vertex.color));
        let one_colour = colours[0] == colours[1] && colours[0] == colours[2];
        let one_texel = (top.uv == middle.uv && top.uv == bottom.uv).then(|| sample(image, top.uv, filter));
        let shade = |centre: Pos2| {
            let offset = centre - top.pos;
            let of_middle = (offset.x * to_bottom.y - offset.y * to_bottom.x) / area;
            let of_bottom = (to_middle.x * offset.y - to_middle.y * offset.x) / area;
            let colour = if one_colour { colours[0] } else { blend(colours, of_middle, of_bottom) };
            let uv = || top.uv + (middle.uv - top.uv) * of_middle + (bottom.uv - top.uv) * of_bottom;
            tint(one_texel.unwrap_or_else(|| sample(image, uv(), filter)), colour)
        };
        for row in covered(top.pos.y.max(clip.min.y), bottom.pos.y.min(clip.max.y)) {
            let y = row as f32 + 0.5;
            // Always measured from an edge's upper end, so that neighbours agree on the edge they share.
            let crossing = |from: Pos2, to: Pos2| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            let long = crossing(top.pos, bottom.pos);
            let short = if y < middle.pos.y { crossing(top.pos, middle.pos) } else { crossing(middle.pos, bottom.pos) };
            let columns = covered(long.min(short).max(clip.min.x), long.max(short).min(clip.max.x));
            if columns.is_empty() {
                continue;
            }
            let touched = &mut self.touched[row];
            let start = if touched.end == 0 { columns.start } else { touched.start.min(columns.start) };
            *touched = start..touched.end.max(columns.end);
            let span = &mut self.pixels[row * self.size[0]..][columns.clone()];
            match one_texel.filter(|_| one_colour).map(|texel| tint(texel, colours[0])) {
                Some(solid) if solid >> 24 == 255 => span.fill(solid),
                Some(solid) => span.iter_mut().for_each(|pixel| *pixel = over(solid, *pixel)),
                None => {
                    for (pixel, column) in span.iter_mut().zip(columns) {
                        *pixel = over(shade(pos2(column as f32 + 0.5, y)), *pixel);
                    }
                }
            }
        }
    }
}

fn blend(colours: [u32; 3], of_second: f32, of_third: f32) -> u32 {
    let [first, second, third] = colours.map(|colour| colour.to_le_bytes().map(f32::from));
    u32::from_le_bytes(std::array::from_fn(|at| {
        (first[at] + (second[at] - first[at]) * of_second + (third[at] - first[at]) * of_third + 0.5) as u8
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_translucent_rectangle_covers_each_of_its_pixels_once() {
        let mut mesh = Mesh::default();
        mesh.add_colored_rect(Rect::from_min_max(pos2(1.0, 1.0), pos2(9.0, 9.0)), Color32::from_black_alpha(128));
        let mut layer = Layer::default();
        layer.clear([6, 6]);
        let clip = Rect::from_min_max(Pos2::ZERO, pos2(100.0, 5.0));
        layer.draw_mesh(&mesh, clip, 1.0, &ColorImage::filled([1, 1], Color32::WHITE), TextureFilter::Linear);
        let mut screen = [0x00FF_FFFF; 36];
        layer.lay_over(&mut screen);
        for (at, pixel) in screen.into_iter().enumerate() {
            let inside = at % 6 >= 1 && (1..5).contains(&(at / 6));
            assert_eq!(pixel & 0xFF_FFFF, if inside { 0x7E_7E7E } else { 0xFF_FFFF }, "pixel {at}");
        }
    }
}
