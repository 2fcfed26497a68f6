//! Wildcards in the names of variables and commands.

/// Matches a name, in any letter case, with a pattern in which `#` is any character and `*` any run of them.
pub fn matches_wildcard(pattern: &str, name: &str) -> bool {
    let name: Vec<char> = name.chars().collect();
    // Which beginnings of the name the pattern so far can match.
    let mut reached: Vec<bool> = (0..=name.len()).map(|length| length == 0).collect();
    for wanted in pattern.chars() {
        if wanted == '*' {
            (1..reached.len()).for_each(|length| reached[length] |= reached[length - 1]);
        } else {
            for (index, c) in name.iter().enumerate().rev() {
                reached[index + 1] = reached[index] && (wanted == '#' || wanted.eq_ignore_ascii_case(c));
            }
            reached[0] = false;
        }
    }
    reached[name.len()]
}
