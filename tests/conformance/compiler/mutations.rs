//! Small mistakes, made in real programs.

use fastrand::Rng;

use super::molds::pick;

const VALUES: &[&str] =
    &["0", "1", "~", "&", "|", "%a", "'a'", "\"a\"", "[1 2]", "!!", ".", "+<", "-", "+", "$"];

/// Words of which any can be written for another, and often still parse.
const ALIKE: &[&[&str]] = &[
    &["?:", "?.", "?@", "?^", "?~", "=.", "=/", "=*", "=;", ":+", "%+"],
    &[
        "=+", "=-", "=>", "=<", ":-", ":_", "%-", "%.", "^+", "^.", "?>", "?<", "~|", "=,", ".=",
        ".*", "|:",
    ],
    &["|=", "|*", "|~", "=|", "^-", ";;"],
    &["|-", "|.", "|?", "^~", "^?", "^|", "^&", "!>", "!=", "?!", ".+", "~+"],
    &["|%", "|@"],
    &["?&", "?|", ":~", ":*"],
    &["%=", "%_"],
    &["?=", "?#"],
    &["$%", "$?", "$:"],
    &["$@", "$^", "$-", "$<", "$>"],
    &["@", "@ud", "@t", "@tas", "@ux", "*", "^", "?", "~"],
    VALUES,
    &["list", "unit", "set", "tree"],
];

/// `source`, with one word changed, or one line dropped or moved.
pub fn mutate(source: &str, rng: &mut Rng) -> String {
    if rng.u8(..8) == 0 {
        let mut lines: Vec<_> = source.lines().collect();
        let at = rng.usize(..lines.len());
        let line = lines.remove(at);
        if rng.bool() {
            lines.insert(rng.usize(at.saturating_sub(2)..=lines.len().min(at + 2)), line);
        }
        return lines.join("\n") + "\n";
    }
    let is_name = |word: &str| word.starts_with(|first: char| first.is_ascii_lowercase());
    let code = source.lines().map(|line| line.split("::").next().unwrap());
    let words = code.flat_map(|line| line.split([' ', '(', ')', '[', ']']));
    let words = words.flat_map(|word| word.split(move |c| is_name(word) && "=.:".contains(c)));
    let words: Vec<_> =
        words.filter(|word| !word.is_empty() && !["++", "--", "==", "+$"].contains(word)).collect();

    let old = pick(rng, &words);
    let like_it = |word: &&str| word.chars().next().map(char::is_alphanumeric) == Some(true);
    let new =
        match rng.choice(ALIKE.iter().filter(|group| group.contains(&old)).collect::<Vec<_>>()) {
            Some(group) => pick(rng, group),
            None if rng.u8(..4) == 0 => pick(rng, VALUES),
            None => {
                rng.choice(words.iter().copied().filter(like_it).collect::<Vec<_>>()).unwrap_or("~")
            }
        };
    let at = old.as_ptr().addr() - source.as_ptr().addr();
    format!("{}{new}{}", &source[..at], &source[at + old.len()..])
}
