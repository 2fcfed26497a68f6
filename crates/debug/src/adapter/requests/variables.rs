//! Requests that list and set variables.

use serde_json::{Value, json};

use super::breakpoints::data_id;
use super::memory::parse_reference;
use super::stack::{frame, require_stop};
use super::values::{self, Item, Radix};
use crate::adapter::context::{Context, memory_reference};
use crate::adapter::state::Container;
use crate::adapter::wire::Arguments;
use crate::error::{Result, refuse};

const LONGEST_PAGE: u32 = 1 << 16;
/// How many are listed for an editor that does not ask for pages.
const LONGEST_UNPAGED: u32 = 4096;

pub(super) fn scopes(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    arguments.required::<usize>("frameId")?;
    let frame = frame(context, arguments)?;
    let mut scopes = Vec::new();
    for (name, container) in values::scopes(context, frame) {
        let mut scope = json!({"name": name, "expensive": false});
        match container {
            Container::Locals { .. } => scope["presentationHint"] = "locals".into(),
            Container::Registers { .. } => scope["presentationHint"] = "registers".into(),
            _ => {}
        }
        scope["variablesReference"] = context.state.containers.reference(container).into();
        scopes.push(scope);
    }
    Ok(json!({"scopes": scopes}))
}

/// The fields that a variable and the result of an expression share. `value_field` is their one difference.
pub(super) fn describe(
    context: &mut Context,
    Item { variable, inside, points_at, .. }: Item,
    value_field: &str,
) -> Value {
    let reference = inside.map_or(0, |container| context.state.containers.reference(container));
    let mut described = json!({value_field: variable.value, "variablesReference": reference});
    if !variable.type_name.is_empty() {
        described["type"] = variable.type_name.into();
    }
    if reference > 0 && variable.is_indexed {
        described["indexedVariables"] = variable.members.into();
    }
    if let Some(address) = variable.address.or(points_at) {
        described["memoryReference"] = memory_reference(address).into();
    }
    described
}

pub(super) fn list(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    let reference = arguments.required("variablesReference")?;
    let container = context.state.containers.get(reference)?;
    let first: u32 = arguments.optional("start")?.unwrap_or(0);
    let count = arguments.count("count", LONGEST_PAGE)?.filter(|count| *count > 0);
    let is_left_out = match arguments.optional::<String>("filter")?.as_deref() {
        None => false,
        Some("indexed") => !values::is_indexed(context, &container),
        Some("named") => values::is_indexed(context, &container),
        Some(other) => refuse!("'filter' is '{other}': give \"indexed\" or \"named\""),
    };
    let wanted = if is_left_out { 0 } else { count.unwrap_or(LONGEST_UNPAGED + 1) };
    let mut items =
        values::list(context, &container, first..first.saturating_add(wanted), Radix::asked_in(arguments)?)?;
    let is_cut_short = count.is_none() && items.len() > LONGEST_UNPAGED as usize;
    items.truncate(count.unwrap_or(LONGEST_UNPAGED) as usize);

    let mut variables = Vec::new();
    for (item, index) in items.into_iter().zip(first..u32::MAX) {
        let (name, path, is_fixed) = (item.variable.name.clone(), item.variable.path.clone(), item.setter.is_none());
        context.state.containers.note_index(reference, &name, index);
        let mut described = describe(context, item, "value");
        described["name"] = name.into();
        if !path.is_empty() {
            described["evaluateName"] = path.into();
        }
        if is_fixed {
            described["presentationHint"] = json!({"attributes": ["readOnly"]});
        }
        variables.push(described);
    }
    if is_cut_short {
        variables.push(json!({"name": "...", "value": "there are more", "variablesReference": 0}));
    }
    Ok(json!({"variables": variables}))
}

/// The variable of this name in a container.
fn find(context: &Context, reference: u32, name: &str, radix: Radix) -> Result<Item> {
    let container = context.state.containers.get(reference)?;
    let range = context.state.containers.index(reference, name).map_or(0..LONGEST_UNPAGED, |index| index..index + 1);
    match values::list(context, &container, range, radix)?.into_iter().find(|item| item.variable.name == name) {
        Some(item) => Ok(item),
        None => refuse!("there is no variable '{name}' there"),
    }
}

pub(super) fn set(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    let (reference, radix) = (arguments.required("variablesReference")?, Radix::asked_in(arguments)?);
    let (name, value): (String, String) = (arguments.required("name")?, arguments.required("value")?);
    let item = find(context, reference, &name, radix)?;
    values::set(context, &item, &value)?;
    let item = find(context, reference, &name, radix)?;
    Ok(describe(context, item, "value"))
}

pub(super) fn set_expression(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    let (frame, radix) = (frame(context, arguments)?, Radix::asked_in(arguments)?);
    let (text, value): (String, String) = (arguments.required("expression")?, arguments.required("value")?);
    let item = values::evaluate(context, frame, text.trim(), radix)?;
    values::set(context, &item, &value)?;
    let item = values::evaluate(context, frame, text.trim(), radix)?;
    Ok(describe(context, item, "value"))
}

/// Says whether a variable, an expression or an address can be watched, and by what name.
pub(super) fn watchable(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    const WORD: u32 = 4;
    let name: String = arguments.required("name")?;
    let bytes: Option<u32> = arguments.optional("bytes")?;
    let at_address =
        |context: &Context| context.debugger().evaluate(context.machine(), &name).map(|at| (Some(at), WORD));
    let extent = |item: Item| (item.variable.address, item.variable.size);
    let (address, size) = match arguments.optional("variablesReference")? {
        _ if arguments.flag("asAddress")? => at_address(context)?,
        Some(reference @ 1..) => extent(find(context, reference, &name, Radix::Usual)?),
        _ => {
            require_stop(context)?;
            match extent(values::evaluate(context, frame(context, arguments)?, &name, Radix::Usual)?) {
                (None, _) if parse_reference(&name).is_some() => at_address(context)?,
                found => found,
            }
        }
    };
    let size = bytes.unwrap_or(size);
    let Some(address) = address.filter(|_| size > 0) else {
        return Ok(json!({"dataId": null, "description": format!("{name} is not in memory, so it cannot be watched")}));
    };
    Ok(json!({
        "dataId": data_id(address, size),
        "description": format!("{name} ({size} bytes at &{address:X})"),
        "accessTypes": ["write", "read", "readWrite"],
        "canPersist": false,
    }))
}
