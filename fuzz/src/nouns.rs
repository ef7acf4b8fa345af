//! What the targets that read nouns have in common.

use std::cell::RefCell;

use fletch_noun::{Heap, Noun, OutOfMemory, ParseError};

/// Far more than any input needs, so running out is a finding.
const MEMORY: u64 = 256 << 20;

/// Runs `body` on a heap that earlier inputs may have used, since a new one is slow to map.
pub fn with_heap<T>(body: impl FnOnce(&Heap) -> T) -> T {
    thread_local!(static HEAP: RefCell<Option<Heap>> = const { RefCell::new(None) });
    let used = HEAP.take().filter(|heap| heap.budget().remaining() > MEMORY / 8 * 7);
    let heap = used.unwrap_or_else(|| Heap::new(MEMORY).unwrap());
    let result = body(&heap);
    HEAP.set(Some(heap));
    result
}

/// A reader of text gives the same for a file however it was saved, and places a fault inside it.
pub fn read_as_saved(
    heap: &Heap,
    text: &str,
    read: impl Fn(&str) -> Result<Noun, ParseError>,
) -> Option<Noun> {
    let result = read(text);
    if let Err(error) = &result {
        assert!(error.problem.len() < 1000 && error.problem != OutOfMemory.to_string(), "{error}");
        assert!(!error.problem.contains(char::is_control), "{error:?}");
    }
    if !text.contains(['\r', '\u{feff}']) {
        let saved = read(&format!("\u{feff}{}", text.replace('\n', "\r\n")));
        match (&result, saved) {
            (Ok(clean), Ok(saved)) => assert!(heap.equal(*clean, saved)),
            (Err(clean), Err(saved)) => {
                assert_eq!((clean.line, clean.column), (saved.line, saved.column));
                let line = text.split('\n').nth(clean.line - 1).unwrap();
                assert!(clean.column <= line.chars().count() + 1, "{clean}");
            }
            (clean, saved) => panic!("{clean:?}, but {saved:?} with CRLF"),
        }
    }
    result.ok()
}
