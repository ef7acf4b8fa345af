//! Nock assembly: what either form spells comes back from both.

use fletch_nasm::{assemble, dag_text, declares_subject, tree_text};

use crate::nouns::{read_as_saved, with_heap};
use crate::seeds::literals;

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = literals("nasm/tests/notation.rs");
    with_heap(|heap| {
        let nouns = seeds.iter().filter_map(|it| assemble(heap, str::from_utf8(it).ok()?).ok());
        let dags = Vec::from_iter(nouns.map(|noun| dag_text(heap, noun).unwrap().into_bytes()));
        seeds.extend(dags);
    });
    seeds
}

pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    with_heap(|heap| {
        let Some(noun) = read_as_saved(heap, &text, |text| assemble(heap, text)) else { return };
        let dag = dag_text(heap, noun).unwrap();
        assert!(dag.lines().count() <= 4 * text.len() + 4, "a noun outgrew its text");
        for written in [Some(dag), tree_text(heap, noun, 1 << 14)].into_iter().flatten() {
            assert!(!declares_subject(&written));
            assert!(heap.equal(assemble(heap, &written).unwrap(), noun), "{written}");
        }
    });
}
