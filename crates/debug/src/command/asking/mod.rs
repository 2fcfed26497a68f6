//! Commands that ask questions of a run.

mod following;
mod naming;
mod pictures;
mod searching;
mod timing;

use super::entry::{Command, commands};

pub(super) const COMMANDS: &[Command] = commands! {
    "define [NAME EXPR]", "Give a variable a value, or list them", naming::define;
    "repeat COUNT [as NAME] [from FIRST] [COMMAND; ...]",
        "Repeat commands, or the lines up to 'end'. {i} is the counter, and {i:03} has three digits", naming::only_in_scripts;
    "end", "End the lines of a repeat", naming::only_in_scripts;
    "stopwatch [NAME FROM [TO] | go NAME | reset NAME|all | delete NAME|all]",
        "Time the code between two addresses, or show the times", timing::stopwatch;
    "search start [ADDR LENGTH] [word|half|byte] [signed] | equal|above|below N | changed | same | rose|fell [by N] | list [N] | undo | stop",
        "Find a number in memory by how it changes", searching::search;
    "freeze [ADDR [VALUE] [word|half|byte]]", "Hold a value against the program's stores, or list those held", searching::freeze;
    "unfreeze ADDR | all", "Let a frozen value go", searching::unfreeze;
    "log swis [all] [[-]NAME[*]...] [to FILE] | files [to FILE] | stop [swis|files]", "Log SWIs, or the use of files", following::log;
    "trace FILE [in ROUTINE | in START END] [mode usr|svc|irq|fiq] [if EXPR] | stop", "Write instructions to a file", following::trace;
    "record FILE.wav | FILE.avi [full] | stop", "Record sound, or video with sound", following::record;
    "assert-screen FILE [full] [allow N]", "Fail unless the last whole frame matches a PNG", pictures::assert_screen;
    "save-picture shown|hidden FILE | ADDR WIDTH HEIGHT DEPTH FILE", "Save memory as a PNG, in the present palette", pictures::save_picture;
};
