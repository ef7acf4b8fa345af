//! The markdown driver.

use std::io::{self, IsTerminal, Write};

use fletch_kernel::harmless;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::{Driver, DriverResult, Effects, Handle};

/// Prints the text of `[%markdown cord]` on standard output. A terminal gets headings and emphasis
/// in bold and italics, unless `NO_COLOR` is set. Control characters are shown as escapes.
#[derive(Clone, Copy, Debug)]
pub struct Markdown;

impl Driver for Markdown {
    fn wants(tag: &str) -> bool {
        tag == "markdown"
    }

    fn run(self, _: &Handle, effects: Effects) -> DriverResult {
        let is_plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let is_styled = io::stdout().is_terminal() && !is_plain;
        for effect in effects {
            if let Ok((_, cord)) = effect.noun.to::<(&str, &[u8])>() {
                let text = harmless(&String::from_utf8_lossy(cord));
                let text = if is_styled { styled(&text) } else { text };
                writeln!(io::stdout(), "{}", text.trim_end_matches('\n'))
                    .map_err(|error| format!("cannot write to standard output: {error}"))?;
            }
        }
        Ok(())
    }
}

/// `source` with styles added. Nothing in it is decoded, so `&#27;` never becomes an escape.
fn styled(source: &str) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for (event, span) in Parser::new(source).into_offset_iter() {
        let (place, code) = match event {
            Event::Start(Tag::Heading { .. } | Tag::Strong) => (span.start, "\x1b[1m"),
            Event::Start(Tag::Emphasis) => (span.start, "\x1b[3m"),
            Event::End(TagEnd::Heading(_) | TagEnd::Strong) => (span.end, "\x1b[22m"),
            Event::End(TagEnd::Emphasis) => (span.end, "\x1b[23m"),
            _ => continue,
        };
        let before = source.get(done..place).unwrap_or_default();
        let before = if place == span.end { before.trim_end() } else { before };
        text.extend([before, code]);
        done += before.len();
    }
    text + &source[done..]
}

#[test]
fn styles_wrap_the_source_and_decode_nothing() {
    assert_eq!(
        styled("# Keys\n\n*a* **b** &#27;[2J\n"),
        "\x1b[1m# Keys\x1b[22m\n\n\x1b[3m*a*\x1b[23m \x1b[1m**b**\x1b[22m &#27;[2J\n"
    );
}
