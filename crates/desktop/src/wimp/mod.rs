//! The window manager, as version 3.16 has it.
//!
//! Each folder uses only those before it: `state`, `screen`, `windows`, `icons`, `menus`, `pointer`, `boxes`, `tasks`.

mod boxes;
mod commands;
mod first_release;
mod icons;
mod menus;
mod pointer;
mod screen;
mod state;
mod tasks;
mod windows;

use syracuse_kernel::console::CharacterWritten;
use syracuse_kernel::modules::Withholding;
use syracuse_kernel::program::{FirstTaskIdle, TaskEnded, TaskFailed};
use syracuse_kernel::{Calls, Module, Os, Result, layout};
use syracuse_riscos::{service, swi};

pub(crate) use self::boxes::command_window::is_state_desktop;
use self::boxes::{command_window, disc_box, error_box, mode, prompt};
use self::icons::{caret, keys, templates};
use self::screen::{colours, palette, sprites};
pub use self::state::Wimp;
use self::state::errors;
pub use self::tasks::desktop::Desktop;
pub use self::tasks::information::{Listed, task_list};
pub use self::tasks::life::kill as kill_task;
use self::tasks::{desktop, information, life, messages, polling, slots, starting};
use self::windows::rectangles;

/// What a SWI's caller must be, or give.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Needs {
    Nothing,
    Task,
    TaskAndBlock,
}

type Service = fn(&mut Os) -> Result;

/// Makes a service of one that cannot fail.
macro_rules! sure {
    ($service:path) => {
        |os| {
            $service(os);
            Ok(())
        }
    };
}

const SWIS: &[(u32, Needs, Service)] = &[
    (swi::Wimp_Initialise, Needs::Nothing, life::initialise),
    (swi::Wimp_CreateWindow, Needs::TaskAndBlock, windows::calls::create),
    (swi::Wimp_CreateIcon, Needs::TaskAndBlock, icons::calls::create),
    (swi::Wimp_DeleteWindow, Needs::TaskAndBlock, windows::calls::delete),
    (swi::Wimp_DeleteIcon, Needs::TaskAndBlock, icons::calls::delete),
    (swi::Wimp_OpenWindow, Needs::TaskAndBlock, windows::calls::open),
    (swi::Wimp_CloseWindow, Needs::TaskAndBlock, windows::calls::close),
    (swi::Wimp_Poll, Needs::Nothing, |os| polling::poll(os, false)),
    (swi::Wimp_RedrawWindow, Needs::TaskAndBlock, rectangles::redraw_window),
    (swi::Wimp_UpdateWindow, Needs::TaskAndBlock, rectangles::update_window),
    (swi::Wimp_GetRectangle, Needs::TaskAndBlock, rectangles::get_rectangle),
    (swi::Wimp_GetWindowState, Needs::TaskAndBlock, windows::calls::get_state),
    (swi::Wimp_GetWindowInfo, Needs::TaskAndBlock, windows::calls::get_info),
    (swi::Wimp_SetIconState, Needs::TaskAndBlock, icons::calls::set_state),
    (swi::Wimp_GetIconState, Needs::TaskAndBlock, icons::calls::get_state),
    (swi::Wimp_GetPointerInfo, Needs::TaskAndBlock, pointer::watch::get_info),
    (swi::Wimp_DragBox, Needs::Task, pointer::drags::drag_box),
    (swi::Wimp_ForceRedraw, Needs::Task, windows::calls::force_redraw),
    (swi::Wimp_SetCaretPosition, Needs::Task, caret::set_position),
    (swi::Wimp_GetCaretPosition, Needs::TaskAndBlock, caret::get_position),
    (swi::Wimp_CreateMenu, Needs::Task, menus::calls::create),
    (swi::Wimp_DecodeMenu, Needs::TaskAndBlock, menus::calls::decode),
    (swi::Wimp_WhichIcon, Needs::TaskAndBlock, icons::calls::which),
    (swi::Wimp_SetExtent, Needs::TaskAndBlock, windows::calls::set_extent),
    (swi::Wimp_SetPointerShape, Needs::Nothing, sprites::set_pointer_shape),
    (swi::Wimp_OpenTemplate, Needs::Nothing, templates::open),
    (swi::Wimp_CloseTemplate, Needs::Nothing, sure!(templates::close)),
    (swi::Wimp_LoadTemplate, Needs::Nothing, templates::load),
    (swi::Wimp_ProcessKey, Needs::Task, keys::process),
    (swi::Wimp_CloseDown, Needs::Nothing, life::close_down),
    (swi::Wimp_StartTask, Needs::Task, starting::start_task),
    (swi::Wimp_ReportError, Needs::Nothing, error_box::report_error),
    (swi::Wimp_GetWindowOutline, Needs::TaskAndBlock, windows::calls::get_outline),
    (swi::Wimp_PollIdle, Needs::Nothing, |os| polling::poll(os, true)),
    (swi::Wimp_PlotIcon, Needs::TaskAndBlock, icons::calls::plot),
    (swi::Wimp_SetMode, Needs::Nothing, |os| mode::set_mode(os, os.reg(0))),
    (swi::Wimp_SetPalette, Needs::Nothing, palette::set),
    (swi::Wimp_ReadPalette, Needs::Nothing, palette::read),
    (swi::Wimp_SetColour, Needs::Nothing, sure!(colours::set_colour)),
    (swi::Wimp_SendMessage, Needs::TaskAndBlock, messages::send),
    (swi::Wimp_CreateSubMenu, Needs::Task, menus::calls::create_submenu),
    (swi::Wimp_SpriteOp, Needs::Nothing, sprites::wimp_sprite_op),
    (swi::Wimp_BaseOfSprites, Needs::Nothing, sprites::base_of_sprites),
    (swi::Wimp_BlockCopy, Needs::Task, windows::calls::block_copy),
    (swi::Wimp_SlotSize, Needs::Nothing, sure!(slots::slot_size)),
    (swi::Wimp_ReadPixTrans, Needs::Nothing, sprites::read_pixel_translation),
    (swi::Wimp_ClaimFreeMemory, Needs::Nothing, slots::claim_free_memory),
    (swi::Wimp_CommandWindow, Needs::Nothing, command_window::command_window),
    (swi::Wimp_TextColour, Needs::Nothing, sure!(colours::text_colour)),
    (swi::Wimp_TransferBlock, Needs::Nothing, slots::transfer_block),
    (swi::Wimp_ReadSysInfo, Needs::Nothing, information::read),
    (swi::Wimp_SetFontColours, Needs::Task, sure!(colours::set_font_colours)),
    (swi::Wimp_GetMenuState, Needs::TaskAndBlock, menus::calls::get_state),
    (swi::Wimp_RegisterFilter, Needs::Nothing, polling::register_filter),
    (swi::Wimp_AddMessages, Needs::Task, |os| messages::change_list(os, true)),
    (swi::Wimp_RemoveMessages, Needs::Task, |os| messages::change_list(os, false)),
    (swi::Wimp_SetColourMapping, Needs::Nothing, palette::set_mapping),
];

fn check(os: &Os, needs: Needs) -> Result {
    if needs != Needs::Nothing {
        windows::calls::caller(os)?;
    }
    // The built-in modules make their blocks in the kernel's scratch space.
    let is_scratch = (layout::SCRATCH..layout::SCRATCH + layout::SCRATCH_SIZE).contains(&os.reg(1));
    if needs == Needs::TaskAndBlock && os.reg(1) < layout::APPLICATION && !is_scratch {
        Err(errors::bad_r1())
    } else {
        Ok(())
    }
}

fn serve(os: &mut Os, (number, needs, service): (u32, Needs, Service)) -> Result {
    const CYCLES: u32 = 200;
    if os.rom.is_first_release() {
        return first_release::serve(os, number);
    }
    os.charge(CYCLES);
    check(os, needs)?;
    service(os)
}

impl Module for Wimp {
    const TITLE: &str = "WindowManager";
    const VERSION: Option<&str> = Some("3.16");

    fn register(calls: &mut Calls) {
        for &entry in SWIS {
            calls.swi(entry.0, move |os| serve(os, entry));
        }
        calls.rest_of_chunk(swi::Wimp_SetColourMapping, |os| {
            check(os, Needs::TaskAndBlock).and(Err(errors::bad_operation()))
        });
        calls.commands(commands::COMMANDS);
        calls.service_call(service::MODE_CHANGE, mode::mode_changed);
        calls.provide(disc_box::DISC_BOX);
        calls.provide(Withholding(starting::is_kept_from_loaded_modules));
        calls.hook(|os, &CharacterWritten(byte): &CharacterWritten| command_window::before_output(os, byte));
        calls.hook(|os, &TaskEnded(id): &TaskEnded| life::task_ended(os, id));
        calls.hook(|os, TaskFailed(error): &TaskFailed| life::task_failed(os, error));
        calls.hook(|os, _: &FirstTaskIdle| desktop::first_task_idle(os));
        screen::register(calls);
        icons::register(calls);
        tasks::watchdog::register(calls);
        calls.continuation::<mode::ChangingMode>();
        calls.continuation::<prompt::Prompting>();
        calls.continuation::<command_window::Closing>();
        calls.continuation::<error_box::Reporting>();
        calls.continuation::<life::Life>();
        calls.continuation::<starting::Starting>();
        calls.continuation::<polling::Turn>();
        calls.continuation::<slots::Releasing>();
    }

    fn is_valid(&self) -> bool {
        state::validity::is_valid(self)
    }

    fn finalise(os: &mut Os) -> Result {
        if Wimp::of(os).tasks.list.is_empty() { Ok(()) } else { Err(errors::in_use()) }
    }
}
