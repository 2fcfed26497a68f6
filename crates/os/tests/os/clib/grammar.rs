//! Random text from a grammar, whose lines are `name = one choice | another`.
//!
//! In a choice, `{name}` stands for one of that name's, `{1..9}` for a number, and `{name*3}` or `{name*0..3}` for several.

use std::collections::HashMap;

use fastrand::Rng;

pub struct Grammar {
    rules: HashMap<String, Vec<String>>,
}

impl Grammar {
    pub fn new(text: &str) -> Self {
        let text = text.replace("\n  |", " |");
        let rule = |line: &str| {
            let (name, choices) = line.split_once(" =").unwrap();
            (name.to_owned(), choices.split('|').map(|choice| choice.trim().to_owned()).collect())
        };
        Self { rules: text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(rule).collect() }
    }

    pub fn expand(&self, mut text: &str, random: &mut Rng, output: &mut String) {
        while let Some((before, rest)) = text.split_once('{') {
            let (reference, after) = rest.split_once('}').unwrap();
            let (name, count) = reference.split_once('*').unwrap_or((reference, "1"));
            output.push_str(before);
            for _ in 0..number(count, random) {
                match self.rules.get(name) {
                    Some(choices) => self.expand(&choices[random.u32(..choices.len() as u32) as usize], random, output),
                    None => output.push_str(&number(name, random).to_string()),
                }
            }
            text = after;
        }
        output.push_str(text);
    }
}

fn number(range: &str, random: &mut Rng) -> i64 {
    let (least, most) = range.split_once("..").unwrap_or((range, range));
    random.i64(least.parse::<i64>().unwrap()..=most.parse().unwrap())
}
