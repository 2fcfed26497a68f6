//! PLOT: VDU 25 and OS_Plot.

use syracuse_riscos::reason::plot_group;
use syracuse_riscos::vector;

use super::canvas::colour::{BACKGROUND, Brush, FOREGROUND};
use super::canvas::cost;
use super::canvas::screen::Screen;
use super::canvas::state::Vdu;
use super::geometry::circle::Circle;
use super::geometry::points::{Point, Rectangle, point};
use super::geometry::shapes::{Ellipse, Line};
use super::sprite::operations;
use super::video::mode::NON_GRAPHIC;
use crate::{Module, Os, Result, interrupts};

const ABSOLUTE: u8 = 4;

pub fn plot(os: &mut Os, code: u8, p: Point) -> Result {
    Screen::of(os).spend(cost::PLOT, 1);
    let context = &mut Vdu::of_mut(os).context;
    if context.mode.has(NON_GRAPHIC) {
        return Ok(());
    }
    let from = if code & ABSOLUTE == 0 { context.position } else { point(0, 0) };
    context.position = point(from.x.wrapping_add(p.x), from.y.wrapping_add(p.y));
    let new = context.to_pixels(context.position);
    let [last, older, _] = context.visited;
    context.visited = [new, last, older];
    let brush = match code & 3 {
        0 => None,
        1 => Some(context.brush(FOREGROUND)),
        2 => Some(Brush::inverse()),
        _ => Some(context.brush(BACKGROUND)),
    };
    let circle_through = {
        let mode = context.mode;
        move |centre, edge| Circle::through(centre, edge, mode.x_eig, mode.y_eig)
    };
    let group = code & !7;
    match group {
        plot_group::SPRITE => return operations::plot_selected(os, code & 3, new),
        plot_group::FIRST_UNUSED..plot_group::SPRITE | plot_group::FIRST_FOR_PROGRAMS.. => {
            interrupts::call_vector(os, vector::UNKNOWN_PLOT, &[code.into()])
        }
        plot_group::FILL_LINE_TO_NON_BACKGROUND
        | plot_group::FILL_RIGHT_TO_BACKGROUND
        | plot_group::FILL_LINE_TO_FOREGROUND
        | plot_group::FILL_RIGHT_TO_NON_FOREGROUND => Screen::of(os).line_fill(group, new, brush.as_ref()),
        _ => {}
    }
    let (Some(brush), mut screen) = (&brush, Screen::of(os)) else { return Ok(()) };
    match group {
        plot_group::LINES..plot_group::POINT => screen.line(code, Line { from: last, to: new }, brush),
        plot_group::POINT => {
            screen.spend(cost::POINT, 1);
            screen.dot(new, brush);
        }
        plot_group::TRIANGLE => screen.polygon(&[older, last, new], brush),
        plot_group::RECTANGLE => screen.rectangle(Rectangle::between(last, new), brush),
        plot_group::PARALLELOGRAM => {
            let fourth = point(older.x + new.x - last.x, older.y + new.y - last.y);
            screen.polygon(&[older, last, new, fourth], brush);
        }
        plot_group::FLOOD_TO_NON_BACKGROUND | plot_group::FLOOD_TO_FOREGROUND => {
            screen.flood(group == plot_group::FLOOD_TO_NON_BACKGROUND, new, brush)
        }
        plot_group::CIRCLE | plot_group::FILLED_CIRCLE => {
            screen.circle(group == plot_group::FILLED_CIRCLE, &circle_through(last, new), brush)
        }
        plot_group::ARC | plot_group::SEGMENT | plot_group::SECTOR => {
            screen.part_of_circle(group, circle_through(older, last), last, new, brush)
        }
        plot_group::BLOCK => screen.copy_block(Rectangle::between(older, last), new, code & 2 == 0),
        plot_group::ELLIPSE | plot_group::FILLED_ELLIPSE => {
            let top = point(new.x - older.x, new.y - older.y);
            let ellipse = Ellipse { centre: older, half_width: (last.x - older.x).abs(), top };
            screen.ellipse(group == plot_group::FILLED_ELLIPSE, &ellipse, brush);
        }
        _ => {}
    }
    Ok(())
}
