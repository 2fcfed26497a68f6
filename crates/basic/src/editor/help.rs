//! HELP.

use syracuse_riscos::basic::{KEYWORDS, expand};

use super::variable_list::in_columns;
use super::{listing, start};
use crate::expressions::Compiler;
use crate::runtime::{Interpreter, workspace};
use crate::statements::io::print;

/// Each line is the keywords that it is about, a tab, and what it says.
const TOPICS: &str = include_str!("help.txt");
const KEYWORD_FIELD: usize = 10;

pub fn help(c: &mut Compiler) {
    c.peek();
    let topic = expand(c.take_while(|_| true));
    c.push(topic.trim_ascii().to_vec());
    listing::show(c, |basic| {
        let rows = answer(basic, basic.operand(1)?.text()?);
        basic.push(print::rows(rows));
        Ok(())
    });
}

fn about(topic: &[u8]) -> Vec<Vec<u8>> {
    let lines = TOPICS.lines().filter_map(|line| line.split_once('\t'));
    let wanted = lines.filter(|(keywords, _)| keywords.split(' ').any(|keyword| keyword.as_bytes() == topic));
    wanted.map(|(_, text)| text.into()).collect()
}

fn answer(basic: &Interpreter, topic: &[u8]) -> Vec<Vec<u8>> {
    let rows = about(topic);
    if !rows.is_empty() {
        return rows;
    }
    let names = KEYWORDS.iter().map(|keyword| keyword.name.as_bytes().to_vec());
    let mut names: Vec<Vec<u8>> = names.filter(|name| topic == b"." || name.first() == topic.first()).collect();
    names.dedup();
    if !names.is_empty() {
        return in_columns(names, KEYWORD_FIELD);
    }
    let size = basic.get(workspace::TOP).wrapping_sub(basic.get(workspace::PAGE));
    let variables = basic.get(workspace::HEAP_END).wrapping_sub(basic.get(workspace::LOMEM));
    let sizes =
        format!("The program takes {size} bytes and its variables {variables}; {} are free.", start::free(basic));
    let advice = "HELP . lists the keywords. Try HELP with one of them, with @% or with [.";
    [start::NAME, &sizes, advice].map(Vec::from).into()
}

#[cfg(test)]
mod tests {
    use super::{KEYWORDS, about};

    #[test]
    fn every_keyword_has_help_that_fits_the_screen() {
        for keyword in KEYWORDS {
            let rows = about(keyword.name.as_bytes());
            assert!(!rows.is_empty() && rows.iter().all(|row| row.len() < 80), "{}", keyword.name);
        }
    }
}
