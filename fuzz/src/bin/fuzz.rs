//! Hands the target that `FUZZ_TARGET` names to libFuzzer, and puts its seeds in `FUZZ_CORPUS`.

#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs, process};

use fletch_fuzz::words::Vocabulary;
use fletch_fuzz::{TARGETS, Target};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| {
        let names = Vec::from_iter(TARGETS.iter().map(|target| target.name));
        eprintln!("The targets are {}.", names.join(", "));
        process::exit(2)
    })
});

static SEEDS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| (TARGET.seeds)());
static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::of(&SEEDS));

fn sow() {
    let Some(corpus) = env::var_os("FUZZ_CORPUS").map(PathBuf::from) else { return };
    for (number, seed) in SEEDS.iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).expect("the corpus can be written");
    }
}

fuzz_target!(init: sow(), |input: &[u8]| (TARGET.check)(input));

fuzz_mutator!(|buffer: &mut [u8], len: usize, most: usize, seed: u32| {
    let reworded = (TARGET.is_text && !seed.is_multiple_of(4))
        .then(|| VOCABULARY.reword(&buffer[..len], seed.into()));
    match reworded.flatten().filter(|text| text.len() <= most) {
        Some(text) => {
            buffer[..text.len()].copy_from_slice(&text);
            text.len()
        }
        None => fuzzer_mutate(buffer, len, most),
    }
});
