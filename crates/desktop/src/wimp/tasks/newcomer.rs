//! Tells the host of the first program that shows nothing but an icon, so that it can be pointed out.

use syracuse_kernel::layout::MONOTONIC_TIME;
use syracuse_kernel::{Module, Os};
use syracuse_machine::Notice;

use crate::wimp::screen;
use crate::wimp::state::Wimp;
use crate::wimp::state::icon::flag;
use crate::wimp::state::task::Pointing;
use crate::wimp::state::window::ICON_BAR;

/// In centiseconds: long enough for a program to open a window, if it is going to.
const PATIENCE: u32 = 50;

fn notice(os: &Os) -> Option<Notice> {
    let (wimp, screen) = (Wimp::of(os), screen::bounds(os));
    let bar = wimp.window(ICON_BAR).ok()?;
    let mut icons = bar.icons.iter().filter(|icon| !icon.has(flag::DELETED));
    let (icon, task) = icons.find_map(|icon| {
        let task = wimp.tasks.get(icon.owner).filter(|task| !task.is_built_in)?;
        wimp.stacked().all(|window| window.owner != task.handle).then_some((icon, task))
    })?;
    let area = icon.bounds.moved(bar.placing.origin());
    let share = |units: i32, whole: i32| (units.clamp(0, whole) * 1000 / whole.max(1)) as u16;
    let place = [share((area.x0 + area.x1) / 2, screen.x1), share(bar.placing.visible.y1, screen.y1)];
    Some(Notice::OnIconBar { name: task.name.clone(), place })
}

/// The desktop has nothing else to do.
pub fn look_for_lone_icon(os: &mut Os) {
    let (before, now) = (Wimp::of(os).tasks.pointing, os.system_word(MONOTONIC_TIME));
    if before == Pointing::Done {
        return;
    }
    Wimp::of_mut(os).tasks.pointing = match (notice(os), before) {
        (None, _) => Pointing::NoIcon,
        (Some(notice), Pointing::SeenAt(then)) if now.wrapping_sub(then) >= PATIENCE => {
            os.machine.notify(notice);
            Pointing::Done
        }
        (Some(_), Pointing::NoIcon) => Pointing::SeenAt(now),
        (Some(_), _) => before,
    };
}
