// Scales the machine's picture to the window.

struct Picture {
    // Where the picture goes, in the window's pixels: x, y, width, height.
    shown: vec4<f32>,
    // The frame's size.
    size: vec2<f32>,
    curvature: vec2<f32>,
    newer_share: f32,
    style: u32,
}

const SMOOTH = 1u;
const CRT = 2u;

@group(0) @binding(0) var<uniform> picture: Picture;
// The `pixels` buffer, and the frame that it held before.
@group(0) @binding(1) var newer_frame: texture_2d<f32>;
@group(0) @binding(2) var older_frame: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

// The light at a position given in frame pixels. Mixing light, not signal, keeps brightness steady.
fn light(at: vec2<f32>) -> vec3<f32> {
    let uv = clamp(at, vec2(0.5), picture.size - 0.5) / picture.size;
    let newer = textureSampleLevel(newer_frame, bilinear, uv, 0.0).rgb;
    if picture.newer_share >= 1.0 {
        return newer;
    }
    return mix(textureSampleLevel(older_frame, bilinear, uv, 0.0).rgb, newer, picture.newer_share);
}

// Moves a position so that bilinear sampling blends over only 1/scale of a pixel at each edge.
fn sharpen(at: vec2<f32>, scale: vec2<f32>) -> vec2<f32> {
    let edge = round(at);
    return edge + clamp((at - edge) * max(scale, vec2(1.0)), vec2(-0.5), vec2(0.5));
}

fn crt(unit: vec2<f32>, window_x: f32, scale: vec2<f32>) -> vec3<f32> {
    let centred = unit * 2.0 - 1.0;
    let curved = centred * (1.0 + centred.yx * centred.yx * picture.curvature);
    let at = (curved * 0.5 + 0.5) * picture.size;

    // Each of the two nearest lines is a beam that widens with its brightness.
    let x = sharpen(at, vec2(1.6)).x;
    let upper = floor(at.y - 0.5) + 0.5;
    var beams = vec3(0.0);
    for (var line = upper; line < upper + 1.5; line += 1.0) {
        let colour = light(vec2(x, line));
        let spread = mix(vec3(0.24), vec3(0.36), sqrt(colour));
        let away = (at.y - line) / spread;
        beams += colour * exp(-0.5 * away * away) / (spread * 2.5066);
    }
    // With under two window pixels to a line, beams would only make moire.
    var colour = mix(light(vec2(x, at.y)), beams, smoothstep(1.3, 2.6, scale.y));

    let halo = light(at + vec2(1.5, 1.0)) + light(at + vec2(-1.5, 1.0)) + light(at + vec2(1.5, -1.0))
        + light(at + vec2(-1.5, -1.0));
    var grille = vec3(0.87);
    grille[u32(window_x) % 3u] = 1.26;
    colour = colour * grille + halo * 0.015;

    // In window pixels. The corners stay square: programs put scores and close icons there.
    let beyond = (abs(curved) - 1.0) * picture.shown.zw * 0.5;
    let outside = max(beyond.x, beyond.y);
    return colour * (1.0 - 0.12 * dot(centred, centred)) * clamp(0.5 - outside, 0.0, 1.0);
}

fn to_srgb(linear: vec3<f32>) -> vec3<f32> {
    return select(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, linear * 12.92, linear < vec3(0.0031308));
}

@fragment
fn shade(@builtin(position) window: vec4<f32>) -> @location(0) vec4<f32> {
    let unit = (window.xy - picture.shown.xy) / picture.shown.zw;
    let scale = picture.shown.zw / picture.size;
    var colour: vec3<f32>;
    if picture.style == CRT {
        colour = crt(unit, window.x, scale);
    } else if picture.style == SMOOTH {
        colour = light(unit * picture.size);
    } else {
        colour = light(sharpen(unit * picture.size, scale));
    }
    return vec4(to_srgb(clamp(colour, vec3(0.0), vec3(1.0))), 1.0);
}
