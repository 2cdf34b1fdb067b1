//! Lists of names between spaces, in which `*` stands for any text.

pub fn fits(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == name,
    }
}

pub fn matches(patterns: &str, name: &str) -> bool {
    patterns.split_whitespace().any(|pattern| fits(pattern, name))
}
