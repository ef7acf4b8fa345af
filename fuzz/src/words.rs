//! Changing a text by whole words. Far more of the results parse than after a change of bytes.

use fastrand::Rng;

/// The longest run of words that is replaced at once.
const LONGEST_PHRASE: usize = 12;

/// The words of some texts, in their order.
pub struct Vocabulary<'a>(Vec<&'a [u8]>);

#[derive(PartialEq)]
enum Class {
    Name,
    Space,
    Bracket(u8),
    Sign,
}

fn class(byte: u8) -> Class {
    match byte {
        b' ' | b'\n' => Class::Space,
        b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'"' | b'\'' => Class::Bracket(byte),
        _ if byte.is_ascii_punctuation() => Class::Sign,
        _ => Class::Name,
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|&a, &b| class(a) == class(b) && !matches!(class(a), Class::Bracket(_)))
}

impl<'a> Vocabulary<'a> {
    /// The words of all the `texts`.
    pub fn of(texts: &'a [Vec<u8>]) -> Vocabulary<'a> {
        Vocabulary(texts.iter().flat_map(|text| words(text)).collect())
    }

    /// `text`, with a phrase replaced by one of its own or of the vocabulary's that fits there.
    pub fn reword(&self, text: &[u8], seed: u64) -> Option<Vec<u8>> {
        let (mut rng, own) = (Rng::with_seed(seed), Vec::from_iter(words(text)));
        let source = if rng.u8(..3) == 0 { &own } else { &self.0 };
        let mut phrase = |words: &[&[u8]]| {
            let start = rng.choice(0..words.len())?;
            let len = if rng.bool() { 1 } else { rng.usize(1..=LONGEST_PHRASE) };
            Some(start..words.len().min(start + len))
        };
        let old = phrase(&own)?;
        let wanted = outline(&own[old.clone()]);
        let mut candidates = (0..100).filter_map(|_| Some(&source[phrase(source)?]));
        let new = candidates.find(|new| outline(new) == wanted)?;
        Some([&own[..old.start], new, &own[old.end..]].concat().concat())
    }
}

/// How a phrase starts and ends, and how many brackets it leaves open.
fn outline(phrase: &[&[u8]]) -> (Class, Class, isize) {
    let count = |brackets: &[u8]| phrase.iter().filter(|word| brackets.contains(&word[0])).count();
    let open = count(b"([{") as isize - count(b")]}") as isize;
    (class(phrase[0][0]), class(phrase[phrase.len() - 1][0]), open)
}
