//! Texts that are Hoon, or nearly.

use std::collections::HashMap;
use std::sync::LazyLock;

use fastrand::Rng;

/// The choices for each name. The file says how they are written.
static GRAMMAR: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut rules = HashMap::<_, Vec<_>>::new();
    for (name, choices) in include_str!("grammar.txt").lines().filter_map(|it| it.split_once(" → "))
    {
        rules.entry(name).or_default().extend(choices.split(" ¦ "));
    }
    rules
});

/// Past this depth, a rule takes its first choice.
const DEPTH: usize = 7;

fn expand(rng: &mut Rng, rule: &str, depth: usize, mut margin: usize, out: &mut Vec<u8>) {
    let choices = &GRAMMAR[rule];
    let is_spent = depth > DEPTH || out.len() > 600;
    let mut symbols = choices[if is_spent { 0 } else { rng.usize(..choices.len()) }].chars();
    while let Some(symbol) = symbols.next() {
        let mut until = |end| symbols.by_ref().take_while(|&it| it != end).collect::<String>();
        match symbol {
            '‹' => expand(rng, &until('›'), depth + 1, margin, out),
            '«' => {
                let set = until('»');
                let (count, set) = set.split_once(':').expect("a count");
                let (least, most) = count.split_once('-').unwrap_or((count, count));
                for _ in 0..rng.usize(least.parse::<usize>().unwrap()..=most.parse().unwrap()) {
                    out.extend(rng.choice(set.bytes()));
                }
            }
            '⌖' => margin = out.iter().rev().take_while(|&&byte| byte != b'\n').count(),
            '↵' => out.extend([b'\n'].into_iter().chain(vec![b' '; margin])),
            '¶' => out.push(b'\n'),
            '·' => out.push(b' '),
            '∅' => {}
            _ => out.extend(symbol.to_string().bytes()),
        }
    }
}

/// A text of the grammar's `rule`, which is sometimes damaged.
pub fn generate(rng: &mut Rng, rule: &str) -> Vec<u8> {
    let mut text = Vec::new();
    expand(rng, rule, 0, 0, &mut text);
    if rng.u8(..3) == 0 { damaged(rng, &[text]) } else { text }
}

/// One of `texts`, after a few edits.
pub fn damaged(rng: &mut Rng, texts: &[Vec<u8>]) -> Vec<u8> {
    let mut text = rng.choice(texts).unwrap().clone();
    for _ in 0..rng.usize(1..=2) {
        let at = rng.usize(..=text.len());
        let mut new = Vec::new();
        match rng.u8(..6) {
            0 => {}
            1 => new.push(rng.u8(b' '..=b'~')),
            2 => {
                let other = rng.choice(texts).unwrap();
                new.extend(other.iter().skip(rng.usize(..=other.len())).take(rng.usize(1..20)));
            }
            _ => expand(rng, "noise", DEPTH - 3, 0, &mut new),
        }
        let removed = rng.usize(usize::from(new.is_empty())..3);
        text.splice(at..text.len().min(at + removed), new);
    }
    text
}

/// Whether Hoon may spend ages on `text`: on a great exponent or index, or on an error below a long
/// chain of tall runes, each of which doubles its time.
pub fn is_slow_in_hoon(text: &[u8]) -> bool {
    let is_long = |digits: &[u8]| digits.iter().take_while(|it| it.is_ascii_digit()).count() > 4;
    let is_link = |rune: &&[u8]| matches!(rune, [b'=' | b'?', b'!'..=b'~', b' ', b' ']);
    text.windows(4).filter(is_link).count() > 10
        || (0..text.len()).any(|at| match &text[at..] {
            [b'0'..=b'9', b'e', b'-', rest @ ..] | [b'0'..=b'9', b'e', rest @ ..] => is_long(rest),
            [b'&' | b'|', rest @ ..] => is_long(rest),
            _ => false,
        })
}

/// Each short arm of a file, with the comments above it, as a core of its own.
pub fn short_arms(text: &[u8]) -> Vec<Vec<u8>> {
    let lines: Vec<_> = text.split_inclusive(|&byte| byte == b'\n').collect();
    let starts = |index: usize, mark: &[u8]| lines[index].trim_ascii_start().starts_with(mark);
    let arms = (0..lines.len()).filter(|&index| starts(index, b"++  ") || starts(index, b"+$  "));
    let heads: Vec<_> = arms
        .map(|arm| (0..arm).rfind(|&index| !starts(index, b"::")).map_or(0, |index| index + 1))
        .collect();
    let arms = heads.windows(2).map(|ends| lines[ends[0]..ends[1]].concat());
    arms.filter(|arm| arm.len() < 1000).map(|arm| [b"|%\n", &arm[..], b"--\n"].concat()).collect()
}

/// A file's imports, if it has any, before a short expression.
pub fn header(text: &[u8]) -> Option<Vec<u8>> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let imports: Vec<_> = lines.filter(|line| line.starts_with(b"/")).collect();
    (!imports.is_empty()).then(|| [&imports.concat()[..], b"~\n"].concat())
}
