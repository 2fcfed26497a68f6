//! Keeping the debugger's breakpoints as the editor wants them, and the editor told of where they are.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::context::{Context, memory_reference};
use super::state::{Client, Group, Placed, Report, Site, StopOptions, WantedStop};
use crate::breakpoints::Breakpoint;
use crate::debugger::Debugger;

/// Sets a `break` or a `watch`, or says why it cannot be.
pub(super) fn add(context: &mut Context, command: &str, options: &StopOptions) -> Result<Placed, String> {
    let mut command = command.to_owned();
    if let Some(hit) = &options.hit {
        command += &format!(" hit {}", hit.replace(char::is_whitespace, ""));
    }
    if let Some(condition) = &options.condition {
        let condition = condition.replace(['\r', '\n'], " ");
        // BASIC's LOG must not be taken for the next option.
        let has_keyword = condition.split_whitespace().any(|word| word.eq_ignore_ascii_case("log"));
        command += &if has_keyword { format!(" if ({condition})") } else { format!(" if {condition}") };
    }
    if let Some(text) = &options.log {
        command += &format!(" log \"{text}\"");
    }
    let (debugger, timeline) = context.target.debugger_and_timeline();
    let added = debugger.add_breakpoint(timeline.machine(), &command).map_err(|error| error.to_string())?;
    Ok(Placed { number: added.number, command: added.command.clone() })
}

/// Takes those of these out of the debugger that are in it.
pub(super) fn remove(context: &mut Context, stops: &[WantedStop]) {
    let is_ours = |stop: &WantedStop| breakpoint_of(context.debugger(), stop).map(|breakpoint| breakpoint.number);
    let numbers: Vec<u32> = stops.iter().filter_map(is_ours).collect();
    remove_numbered(context, &numbers);
}

pub(super) fn remove_numbered(context: &mut Context, numbers: &[u32]) {
    context.debugger_mut().breakpoints.remove(|breakpoint| numbers.contains(&breakpoint.number));
}

fn breakpoint_of<'a>(debugger: &'a Debugger, stop: &WantedStop) -> Option<&'a Breakpoint> {
    let Placed { number, command } = stop.placed.as_ref().ok()?;
    let all = debugger.breakpoints();
    let index = all.binary_search_by_key(number, |breakpoint| breakpoint.number).ok()?;
    Some(&all[index]).filter(|breakpoint| breakpoint.command == *command)
}

/// Sets those from `first` on that are not set.
pub(super) fn place_from(context: &mut Context, first: usize) {
    let mut known_name: Option<(PathBuf, PathBuf)> = None;
    for index in first..context.state.stops.all.len() {
        let stop = context.state.stops.all[index].clone();
        if breakpoint_of(context.debugger(), &stop).is_some() {
            continue;
        }
        let placed = match (&stop.site, &stop.group) {
            _ if context.state.plan.is_without_debugging => Err("the program is running without debugging".to_owned()),
            (Site::Nowhere(cause), _) => Err(cause.clone()),
            (Site::Command(command), _) => add(context, command, &stop.options),
            (Site::Line(line), Group::Source(path)) => {
                known_name.take_if(|(known, _)| known != path);
                let (_, name) = known_name.get_or_insert_with(|| (path.clone(), name_in_symbols(context, path)));
                add(context, &format!("break \"{}\":{line}", name.display()), &stop.options)
            }
            (Site::Line(_), _) => Err("it has no source".to_owned()),
        };
        context.state.stops.all[index].placed = placed;
    }
}

/// The symbols' own path for the file that the editor means, since either may reach it through links.
pub(super) fn name_in_symbols(context: &Context, path: &Path) -> PathBuf {
    let Some(real) = context.target.real_path(path) else { return path.to_owned() };
    let mut known = context.debugger().source_files(context.machine()).into_iter();
    known.find(|known| context.target.real_path(known).as_ref() == Some(&real)).unwrap_or_else(|| path.to_owned())
}

/// What the editor should now be told of a breakpoint. There is no debugger before the launch.
pub(super) fn report(debugger: Option<&Debugger>, stop: &WantedStop) -> Report {
    let unset = |cause: &str| Report { fault: Some(cause.to_owned()), ..Report::default() };
    let found = debugger.and_then(|debugger| Some((debugger, breakpoint_of(debugger, stop)?)));
    match (found, &stop.placed) {
        (None, Err(cause)) => unset(cause),
        (None, Ok(_)) => unset("it has been deleted in Syracuse's debugger"),
        (Some((_, breakpoint)), _) if !breakpoint.enabled => unset("it has been disabled in Syracuse's debugger"),
        (Some((_, breakpoint)), _) => {
            Report { fault: breakpoint.fault.clone(), place: breakpoint.place.clone(), address: breakpoint.address() }
        }
    }
}

/// The protocol's `Breakpoint`, without its source.
pub(super) fn describe(client: &Client, stop: &WantedStop) -> Value {
    let Report { fault, place, address } = &stop.reported;
    let mut described = json!({"id": stop.id, "verified": fault.is_none()});
    if let Some(fault) = fault {
        described["message"] = fault.as_str().into();
    }
    if let Site::Line(asked) = stop.site {
        described["line"] = client.their_line(place.as_ref().map_or(asked, |(_, line)| *line)).into();
    }
    if let Some(address) = address {
        described["instructionReference"] = memory_reference(*address).into();
    }
    described
}

/// The protocol's `Breakpoint` as it is now, which is then what the editor knows.
pub(super) fn describe_anew(context: &mut Context, index: usize) -> Value {
    let stop = &mut context.state.stops.all[index];
    stop.reported = report(Some(context.target.debugger()), stop);
    let mut described = describe(&context.state.client, stop);
    if let Some((path, line)) = stop.reported.place.clone() {
        context.add_place(&mut described, "source", &path, line);
    }
    described
}

/// Tries again to set what new symbols may have made possible, and tells the editor of every change.
pub(super) fn refresh(context: &mut Context) {
    let (debugger, timeline) = context.target.debugger_and_timeline();
    debugger.follow_symbols(timeline.machine());
    let now = Some((context.target.generation(), context.debugger().program.revision()));
    if std::mem::replace(&mut context.state.stops.tried_at, now) != now {
        context.state.client.forget_sources();
        place_from(context, 0);
    }
    for index in 0..context.state.stops.all.len() {
        let stop = &context.state.stops.all[index];
        if report(Some(context.debugger()), stop) != stop.reported {
            let breakpoint = describe_anew(context, index);
            context.connection.event("breakpoint", json!({"reason": "changed", "breakpoint": breakpoint}));
        }
    }
}
