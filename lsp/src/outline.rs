//! A file's arms and their comments, read word by word so that its syntax need not be right.

use std::collections::HashMap;
use std::ops::Range;

use fletch_compiler::build::fingerprint;

use crate::text::{Text, is_in_name};

/// The most lines of comment that are shown for an arm.
const MOST_DOC_LINES: usize = 40;

pub struct Arm {
    pub name: String,
    pub name_range: Range<usize>,
    /// From its rune to the end of its last word.
    pub range: Range<usize>,
    /// Whether it is a `+$`.
    pub is_mold: bool,
    /// The index of the arm that its core is in.
    pub parent: Option<usize>,
    /// The [`fingerprint`] of its core.
    pub core: u64,
}

pub fn arms(text: &[u8]) -> Vec<Arm> {
    let mut arms: Vec<Arm> = Vec::new();
    // For each core that is open, where it starts and its latest arm. An arm outside any is in the first.
    let mut cores = vec![(usize::MAX, None::<usize>)];
    let (mut members, mut previous) = (HashMap::<usize, Vec<usize>>::new(), 0..0);
    let mut words = words(text).peekable();
    while let Some(word) = words.next() {
        let spelling = &text[word.clone()];
        if matches!(spelling, b"++" | b"+$" | b"+|" | b"--")
            && let Some(latest) = cores.last_mut().and_then(|core| core.1.take())
        {
            arms[latest].range.end = previous.end;
        }
        previous = word.clone();
        let is_name = |name: &Range<usize>| matches!(text[name.start], b'a'..=b'z' | b'$');
        match spelling {
            b"|%" | b"|@" | b"|_" | b"|^" => cores.push((word.start, None)),
            b"--" if cores.len() > 1 => drop(cores.pop()),
            b"++" | b"+$" if let Some(name) = words.next_if(is_name) => {
                let length = text[name.clone()].iter().take_while(|&&it| is_in_name(it)).count();
                let name_range = name.start..name.start + length.max(1);
                let parent = cores.iter().rev().find_map(|core| core.1);
                let core = cores.last_mut().expect("the first is never closed");
                core.1 = Some(arms.len());
                members.entry(core.0).or_default().push(arms.len());
                let name = String::from_utf8_lossy(&text[name_range.clone()]).into();
                let (range, is_mold) = (word.start..name_range.end, spelling == b"+$");
                previous = name_range.clone();
                arms.push(Arm { name, name_range, range, is_mold, parent, core: 0 });
            }
            _ => {}
        }
    }
    cores.iter().filter_map(|core| core.1).for_each(|open| arms[open].range.end = previous.end);
    for members in members.values() {
        let core = fingerprint(members.iter().map(|&index| arms[index].name.as_bytes()));
        members.iter().for_each(|&index| arms[index].core = core);
    }
    arms
}

/// What is between spaces, outside comments. Quoted text is part of its word.
fn words(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            match text[at..] {
                [] => return None,
                [b':', b':', ..] => at += line_length(&text[at..]),
                [byte, ..] if byte.is_ascii_whitespace() => at += 1,
                _ => break,
            }
        }
        let start = at;
        while text.get(at).is_some_and(|byte| !byte.is_ascii_whitespace())
            && !text[at..].starts_with(b"::")
        {
            at += quoted_length(&text[at..]).unwrap_or(1);
        }
        Some(start..at)
    })
}

fn line_length(text: &[u8]) -> usize {
    text.iter().position(|&byte| byte == b'\n').unwrap_or(text.len())
}

/// The length of the cord, tape or block that `text` starts with. One that is not closed runs to
/// the end of its line, or a block to the end of the file.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let quote = *text.first().filter(|byte| matches!(byte, b'\'' | b'"'))?;
    let (fence, mut at) = ([quote; 3], 1);
    if text.starts_with(&fence) {
        at = line_length(text);
        while at < text.len() {
            let rest = text[at..].trim_ascii_start();
            at = text.len() - rest.len();
            if rest.starts_with(&fence) {
                return Some(at + fence.len());
            }
            at += line_length(rest);
        }
        return Some(at);
    }
    loop {
        match text[at..] {
            [] | [b'\n', ..] => return Some(at),
            [b'\\', escaped, ..] if escaped != b'\n' => at += 2,
            [byte, ..] if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

/// The comment on the name at `offset`. That of an arm may be above it, beside it and below it.
pub fn doc(text: &Text, offset: usize) -> String {
    let line = |index| text.bytes[text.line(index)].trim_ascii();
    let comment =
        |line: &[u8]| Some(String::from_utf8_lossy(line.strip_prefix(b"::")?).into_owned());
    let own = text.line_of(offset);
    let code = words(line(own)).last().map_or(0, |word| word.end);
    let beside = comment(line(own)[code..].trim_ascii_start());
    let mut paragraphs = vec![Vec::from_iter(beside)];
    if let Some(arm) = text.arm_at(offset) {
        let mut above: Vec<_> = (0..own).rev().map_while(|index| comment(line(index))).collect();
        above.reverse();
        let body = (own + 1..=text.line_of(arm.range.end)).map(line);
        let below = body.skip_while(|line| line.starts_with(b"~/")).map_while(comment);
        paragraphs.insert(0, above);
        paragraphs.push(below.collect());
    }
    let lines =
        paragraphs.iter().flatten().map(|line| line.trim_end().trim_end_matches("::").trim());
    let lines: Vec<_> = lines.skip_while(|line| line.is_empty()).take(MOST_DOC_LINES).collect();
    lines.join("\n").trim().into()
}
