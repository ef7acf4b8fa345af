//! Fuzz targets for every reader that we wrote, and for the engines. `fuzz/run` runs one.
//!
//! Each module's first lines say what it holds true. Every target also fails on a panic, an
//! overflow, a failed debug assertion, or an input that takes too much time or memory.

mod cue;
mod directory;
mod engines;
mod history;
mod hoon;
mod log;
mod nasm;
mod nouns;
mod saved;
mod seeds;
mod text;
mod watchdog;
pub mod words;

/// Something to fuzz.
pub struct Target {
    /// What `fuzz/run` calls it.
    pub name: &'static str,
    /// Panics if a property fails for this input.
    pub check: fn(&[u8]),
    /// The inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Whether its inputs are made of [`words`].
    pub is_text: bool,
}

macro_rules! targets {
    ($($module:ident: $is_text:literal),*) => {
        &[$(Target {
            name: stringify!($module),
            check: $module::check,
            seeds: $module::seeds,
            is_text: $is_text,
        }),*]
    };
}

/// Every target.
pub static TARGETS: &[Target] = targets! {
    cue: false, text: true, hoon: true, nasm: true,
    log: false, directory: false, saved: false, engines: false
};

#[test]
fn each_target_passes_a_few_of_its_seeds() {
    for target in TARGETS {
        let seeds = (target.seeds)();
        assert!(seeds.len() > 3, "{} has lost its seeds", target.name);
        seeds.iter().step_by(seeds.len().div_ceil(20)).for_each(|seed| (target.check)(seed));
    }
}
