//! The Draw module. Each of its calls is a special case of Draw_ProcessPath.

mod dash;
mod errors;
mod memory;
mod process;
mod thicken;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module, Os, Result};
use syracuse_riscos::swi;

use self::process::{CLOSE, FLATTEN, FLATTEN_AGAIN, Job, Output, THICKEN};
use crate::geometry::FillStyle;
use crate::services::{Service, VectorReturned, register_vectored};

const DRAW_VECTOR: u32 = 0x20;
const STROKE_STAGES: u32 = FLATTEN | THICKEN | FLATTEN_AGAIN;
/// No buffer starts below this.
const LOWEST_ADDRESS: u32 = 4;

const SERVICES: &[(u32, Service)] = &[
    (swi::Draw_ProcessPath, process_path),
    (swi::Draw_Fill, fill),
    (swi::Draw_Stroke, stroke),
    (swi::Draw_StrokePath, stroke_path),
    (swi::Draw_FlattenPath, flatten_path),
    (swi::Draw_TransformPath, transform_path),
    (swi::Draw_ProcessPathFP, floating_point),
    (swi::Draw_FillFP, floating_point),
    (swi::Draw_StrokeFP, floating_point),
    (swi::Draw_StrokePathFP, floating_point),
    (swi::Draw_FlattenPathFP, floating_point),
    (swi::Draw_TransformPathFP, floating_point),
];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Draw;

impl Module for Draw {
    const TITLE: &str = "Draw";
    const VERSION: Option<&str> = Some("1.05");

    fn register(calls: &mut Calls) {
        register_vectored(calls, DRAW_VECTOR, SERVICES);
        calls.continuation::<VectorReturned>();
    }
}

/// RISC OS has the names of these calls, and no more.
fn floating_point(_: &mut Os) -> Result {
    Err(errors::not_in_this_version())
}

/// A job whose parameters are in R0 and R2 to R6.
fn job(os: &Os, flags: u32, output: Output) -> Job {
    let [path, _, matrix, flatness, width, caps_and_join, dashes, ..] = os.frame.r;
    Job { path, flags, matrix, flatness, width, caps_and_join, dashes, output }
}

/// A buffer, or with no address, what to do in its place.
fn buffer_or(address: u32, otherwise: Output) -> Result<Output> {
    match address {
        0 => Ok(otherwise),
        LOWEST_ADDRESS.. => Ok(Output::Buffer(address)),
        _ => Err(errors::invalid_address()),
    }
}

fn style_or(style: u32, usual: FillStyle) -> Result<u32> {
    match style {
        0 => Ok(usual.0),
        1..=FillStyle::ALL_BITS => Ok(style),
        _ => Err(errors::reserved_bits()),
    }
}

fn process_path(os: &mut Os) -> Result {
    const IN_PLACE: u32 = 0;
    const FILL: u32 = 1;
    const FILL_EACH_SUBPATH: u32 = 2;
    const SIZE: u32 = 3;
    const BOUNDS: u32 = 1 << 31;
    let output = match os.reg(7) {
        IN_PLACE => Output::InPlace,
        FILL => Output::Fill,
        FILL_EACH_SUBPATH => Output::FillEachSubpath,
        SIZE => Output::Size,
        address @ BOUNDS.. => Output::Bounds(address - BOUNDS),
        address => Output::Buffer(address),
    };
    job(os, os.reg(1), output).run(os)
}

fn fill(os: &mut Os) -> Result {
    let flags = style_or(os.reg(1), FillStyle::NON_ZERO)? | CLOSE | FLATTEN;
    Job { dashes: 0, ..job(os, flags, Output::Fill) }.run(os)
}

fn stroke(os: &mut Os) -> Result {
    const ALL_AT_ONCE: u32 = 1 << 31;
    let [_, style, _, _, width, ..] = os.frame.r;
    let usual = if width == 0 { FillStyle::THIN } else { FillStyle::NON_ZERO };
    let output = if style & ALL_AT_ONCE == 0 { Output::FillEachSubpath } else { Output::Fill };
    job(os, style_or(style & !ALL_AT_ONCE, usual)? | STROKE_STAGES, output).run(os)
}

fn stroke_path(os: &mut Os) -> Result {
    job(os, STROKE_STAGES, buffer_or(os.reg(1), Output::Size)?).run(os)
}

fn flatten_path(os: &mut Os) -> Result {
    let output = buffer_or(os.reg(1), Output::Size)?;
    Job { matrix: 0, flatness: os.reg(2), dashes: 0, ..job(os, FLATTEN, output) }.run(os)
}

fn transform_path(os: &mut Os) -> Result {
    if os.reg(3) != 0 {
        return Err(errors::reserved_bits());
    }
    Job { dashes: 0, ..job(os, 0, buffer_or(os.reg(1), Output::InPlace)?) }.run(os)
}
