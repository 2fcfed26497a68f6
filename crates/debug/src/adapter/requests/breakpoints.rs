//! Requests that set breakpoints.

use serde_json::{Value, json};

use super::memory::parse_reference;
use crate::adapter::context::Context;
use crate::adapter::state::{Client, Group, Site, State, StopOptions};
use crate::adapter::stops;
use crate::adapter::wire::Arguments;
use crate::error::{Result, refuse};
use crate::syntax::{is_name_character, number};

/// Each one's name, label and command. A crash always stops the machine, and needs none.
const EXCEPTION_FILTERS: [(&str, &str, &str); 3] = [
    ("error", "BASIC errors, even if trapped", "break error all"),
    ("fault", "Aborts and undefined instructions", "break exception"),
    ("swi", "SWIs", "break swi"),
];

/// All of one group of breakpoints.
pub(super) struct Wishes {
    group: Group,
    members: Vec<(Site, StopOptions)>,
}

pub(super) fn exception_filters() -> Value {
    let describe =
        |(name, label, _): (&str, &str, &str)| json!({"filter": name, "label": label, "supportsCondition": true});
    EXCEPTION_FILTERS.into_iter().map(describe).collect()
}

pub(super) fn set(context: &mut Context, Wishes { group, members }: Wishes) -> Value {
    let count = members.len();
    let unwanted = context.state.stops.replace(&group, members);
    stops::remove(context, &unwanted);
    let first = context.state.stops.all.len() - count;
    stops::place_from(context, first);
    let described: Vec<_> = (first..first + count).map(|index| stops::describe_anew(context, index)).collect();
    json!({"breakpoints": described})
}

/// With no machine yet, they are unverified until an event says otherwise.
pub(super) fn keep_for_later(state: &mut State, Wishes { group, members }: Wishes) -> Value {
    state.stops.replace(&group, members);
    let mut described = Vec::new();
    for stop in state.stops.all.iter_mut().filter(|stop| stop.group == group) {
        stop.reported = stops::report(None, stop);
        described.push(stops::describe(&state.client, stop));
    }
    json!({"breakpoints": described})
}

fn options(breakpoint: &Arguments) -> Result<StopOptions> {
    let text = |name| breakpoint.optional::<String>(name).map(|text| text.filter(|text| !text.trim().is_empty()));
    Ok(StopOptions { hit: text("hitCondition")?, condition: text("condition")?, log: text("logMessage")? })
}

fn wishes(group: Group, arguments: &Arguments, site: impl Fn(&Arguments) -> Result<Site>) -> Result<Wishes> {
    let member = |breakpoint: &Arguments| Ok((site(breakpoint)?, options(breakpoint)?));
    Ok(Wishes { group, members: arguments.objects("breakpoints")?.iter().map(member).collect::<Result<_>>()? })
}

pub(super) fn on_lines(client: &mut Client, arguments: &Arguments) -> Result<Wishes> {
    let group = Group::Source(client.read_source(&arguments.object("source")?)?);
    let site = |line: u32| Site::Line(client.our_line(line));
    let mut wishes = wishes(group, arguments, |breakpoint| breakpoint.required("line").map(site))?;
    if wishes.members.is_empty() {
        // The protocol's older form.
        wishes.members.extend(arguments.list("lines")?.into_iter().map(|line| (site(line), StopOptions::default())));
    }
    Ok(wishes)
}

/// A name may also be whatever else `break` takes, such as `swi OS_WriteC` or `raster 100`.
pub(super) fn on_functions(_: &mut Client, arguments: &Arguments) -> Result<Wishes> {
    let site = |breakpoint: &Arguments| {
        let name: String = breakpoint.required("name")?;
        let is_routine = name.trim().chars().all(is_name_character) && number(name.trim()).is_none();
        Ok(Site::Command(format!("break {}{}", if is_routine { "function " } else { "" }, name.trim())))
    };
    wishes(Group::Functions, arguments, site)
}

pub(super) fn on_instructions(_: &mut Client, arguments: &Arguments) -> Result<Wishes> {
    wishes(Group::Instructions, arguments, |breakpoint| {
        let reference: String = breakpoint.required("instructionReference")?;
        let offset: i32 = breakpoint.optional("offset")?.unwrap_or(0);
        Ok(match parse_reference(&reference).and_then(|address| address.checked_add_signed(offset)) {
            Some(address) => Site::Command(format!("break &{address:X}")),
            None => Site::Nowhere("that is not an address".to_owned()),
        })
    })
}

/// The name by which the editor asks for some bytes to be watched.
pub(super) fn data_id(address: u32, size: u32) -> String {
    format!("0x{address:08X}/{size}")
}

pub(super) fn on_data(_: &mut Client, arguments: &Arguments) -> Result<Wishes> {
    wishes(Group::Data, arguments, |breakpoint| {
        let id: String = breakpoint.required("dataId")?;
        let access = match breakpoint.optional::<String>("accessType")?.as_deref() {
            None | Some("write") => "write",
            Some("read") => "read",
            Some("readWrite") => "access",
            Some(other) => refuse!("'accessType' is '{other}': give \"read\", \"write\" or \"readWrite\""),
        };
        let (address, size) = id.split_once('/').unwrap_or_default();
        Ok(match (parse_reference(address), size.parse::<u32>()) {
            (Some(address), Ok(size)) => Site::Command(format!("watch &{address:X} {size} {access}")),
            _ => Site::Nowhere("'dataBreakpointInfo' did not give that 'dataId'".to_owned()),
        })
    })
}

pub(super) fn on_exceptions(_: &mut Client, arguments: &Arguments) -> Result<Wishes> {
    let site = |name: String| match EXCEPTION_FILTERS.iter().find(|(known, ..)| *known == name) {
        Some((.., command)) => Site::Command((*command).to_owned()),
        None => Site::Nowhere("there is no such kind of exception".to_owned()),
    };
    let mut members: Vec<_> =
        arguments.list("filters")?.into_iter().map(|name| (site(name), StopOptions::default())).collect();
    for filter in arguments.objects("filterOptions")? {
        members.push((site(filter.required("filterId")?), options(&filter)?));
    }
    Ok(Wishes { group: Group::Exceptions, members })
}
