//! Noun text: what is read prints as text that reads the same, and a cut print is a prefix.

use crate::nouns::{read_as_saved, with_heap};
use crate::seeds::{file, literals};

pub fn seeds() -> Vec<Vec<u8>> {
    let examples = ["examples/counter.nock", "examples/range.nock"].map(|it| file(it).into_bytes());
    [literals("noun/tests/nouns/text.rs"), examples.into()].concat()
}

pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    with_heap(|heap| {
        let Some(noun) = read_as_saved(heap, &text, |text| heap.parse(text)) else { return };
        let whole = heap.print(noun, 8 * text.len());
        assert!(whole.complete, "a noun outgrew its text");
        assert!(heap.equal(heap.parse(&whole.text).unwrap(), noun));
        assert_eq!(heap.print(noun, whole.text.len()), whole);

        let limit = heap.mug(noun) as usize % whole.text.len();
        let cut = heap.print(noun, limit);
        let prefix = cut.text.strip_suffix("...").unwrap();
        assert!(!cut.complete && prefix.len() <= limit && whole.text.starts_with(prefix));
    });
}
