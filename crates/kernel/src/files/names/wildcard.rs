//! Name matching: letter case is ignored, `*` stands for any run of characters and `#` for any one.

pub fn is_wild(name: &str) -> bool {
    name.contains(['*', '#'])
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_lowercase)
}

pub fn same_name(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

pub fn matches(pattern: &str, name: &str) -> bool {
    let (pattern, name): (Vec<char>, Vec<char>) = (folded(pattern).collect(), folded(name).collect());
    let (mut p, mut n) = (0, 0);
    // Only the latest `*` ever needs to take more, which keeps this quadratic at worst.
    let mut retry = None;
    while n < name.len() {
        match (pattern.get(p), retry) {
            (Some('*'), _) => {
                p += 1;
                retry = Some((p, n));
            }
            (Some(&c), _) if c == '#' || c == name[n] => {
                p += 1;
                n += 1;
            }
            (_, Some((after_star, taken))) => {
                p = after_star;
                n = taken + 1;
                retry = Some((p, n));
            }
            (_, None) => return false,
        }
    }
    pattern[p..].iter().all(|&c| c == '*')
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn wildcards_match_without_regard_to_case() {
        for (pattern, name) in [("*", ""), ("!r#n", "!Run"), ("*e*", "Code"), ("a*b*c", "aXbYbZc"), ("É*", "école")] {
            assert!(matches(pattern, name), "{pattern} {name}");
        }
        for (pattern, name) in [("#", ""), ("!Run", "!RunImage"), ("*x", "xy"), ("", "a")] {
            assert!(!matches(pattern, name), "{pattern} {name}");
        }
    }
}
