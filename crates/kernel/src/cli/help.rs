//! *Help.

use syracuse_riscos::charset;

use crate::runtime::TextWidth;
use crate::{Os, Result, console, modules, text, words};

pub fn help(os: &mut Os, tail: &str) -> Result {
    // Each topic's name and its text, with carriage returns between lines as modules have them.
    let mut topics: Vec<(String, String)> = Vec::new();
    for command in os.registry.commands() {
        topics.push((command.name.into(), format!("{}\rSyntax: *{} {}", command.help, command.name, command.syntax)));
    }
    for module in modules::loaded(os) {
        for command in module.commands(os) {
            let text = command.help.and_then(|address| os.read_until(address, |byte| byte == 0).ok());
            topics.push((command.name.clone(), text.unwrap_or_default().replace('\x1B', &command.name)));
        }
    }
    topics.sort_by_key(|(name, _)| name.to_ascii_lowercase());

    let mut text = String::new();
    if tail.is_empty() || tail.eq_ignore_ascii_case("Commands") {
        let names: Vec<_> = topics.iter().map(|(name, _)| name.as_str()).collect();
        text = format!("*Help <command> describes any of these:\r{}\r", names.join(" "));
    }
    topics.extend(modules::active(os).iter().map(|module| (module.title(os), module.help(os))));
    for word in words(tail).into_iter().take(8) {
        let pattern = word.strip_suffix('.').map_or(word.into(), |start| format!("{start}*"));
        for (name, help) in topics.iter().filter(|(name, _)| text::matches_wildcard(&pattern, name)) {
            text += &format!("==> Help on keyword {name}\r{help}\r");
        }
    }
    if text.is_empty() {
        text = "No help found.\r".into();
    }
    let width = os.ask::<TextWidth>().0.saturating_sub(1);
    os.print_bytes(console::wrap(&charset::bytes(&text), width));
    Ok(())
}
