//! The likely cause of a syntax error, from the text around where the parser stopped.

/// Why Hoon cannot go on from `before` with `rest`, which together are a whole file.
pub(super) fn cause(before: &[u8], rest: &[u8]) -> String {
    let next = rest.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    match (next, rest.first()) {
        (_, None) if before.trim_ascii().is_empty() => "there is no expression".into(),
        (_, None) => "the text ends before its expression does".into(),
        (None, Some(byte)) => format!("a byte that is not UTF-8 (0x{byte:02x})"),
        (Some('\t'), _) => "a tab, which Hoon does not allow even in a comment".into(),
        (Some('\r'), _) => "a carriage return, where Hoon ends lines with a line feed alone".into(),
        (Some('\u{feff}'), _) => "a byte-order mark".into(),
        (Some('\n'), _) => "the line cannot end here".into(),
        (Some(' '), _) if before.ends_with(b" ") => "more than one space".into(),
        (Some(' '), _) => "unexpected space".into(),
        (Some(stray), _) if stray.is_control() => {
            format!("a control character (U+{:04X})", u32::from(stray))
        }
        (Some(stray), _) if !stray.is_ascii() => {
            format!("a character that is not ASCII (U+{:04X})", u32::from(stray))
        }
        (Some(other), _) => format!("unexpected `{other}`"),
    }
}

/// In a block of text, Hoon stops at the end of the line before one that is left of the opening
/// quotes. This gives how many lines below that one is, and its column.
pub(super) fn outdented_line(before: &[u8], rest: &[u8]) -> Option<(u64, u64)> {
    let is_break = |byte: &u8| *byte == b'\n';
    let fence = |line: &[u8]| line.windows(3).position(|it| it == b"'''" || it == b"\"\"\"");
    let fences: Vec<_> = before.split(is_break).filter_map(fence).collect();
    let margin = *fences.last().filter(|_| fences.len() % 2 == 1)?;
    let mut lines = (1..).zip(rest.strip_prefix(b"\n")?.split(is_break));
    let (below, indent) = lines
        .find_map(|(below, line)| Some((below, line.iter().position(|&byte| byte != b' ')?)))?;
    (indent < margin).then_some((below, indent as u64 + 1))
}

/// The rule that was probably broken, for the mistakes that everyone makes at first.
pub(super) fn advice(before: &[u8], rest: &[u8]) -> Option<&'static str> {
    const SPACING: &str = "a tall form's parts are separated by two spaces or a line break, and a wide form's by one space";
    let digits = before.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    match (before, rest) {
        (_, [b'0'..=b'9', ..]) if digits == 3 => {
            Some("a number has a dot before each group of three digits, as in 1.000")
        }
        ([.., b'\\'], [_, ..]) => {
            Some("a backslash escapes a quote, a backslash, or a byte in hexadecimal, as in \\0a")
        }
        (_, [b' ', ..]) => Some(SPACING),
        ([.., last, b' '], [b'!'..=b'~', ..]) if ends_rune(before, *last) => Some(SPACING),
        _ => None,
    }
}

/// Whether the word before the final space of `before` could be a rune.
fn ends_rune(before: &[u8], last: u8) -> bool {
    let first = before.len().checked_sub(3).map(|at| before[at]);
    last.is_ascii_punctuation() && first.is_some_and(|first| b"|$%:.^~;=?!+".contains(&first))
}
