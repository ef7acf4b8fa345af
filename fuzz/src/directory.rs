//! A data directory's root, code and arena: damage is refused and left as it is, or else the state
//! is a true one. A collection never passes damage off as sound.
//!
//! An input says when the accidents happen, and then lists them, each after its file.
#![allow(unsafe_code)]

use std::fs;
use std::os::unix::fs::FileExt;

use fletch_kernel::Kernel;
use fletch_noun::layout::CELL_BYTES;
use fletch_pma::{Damage, Store};

use crate::history::{Files, LAST, SECTOR, STAGES, assert_true, forge, setup, spoil};

const NAMES: [&str; 4] = ["root", "log", "code-1", "arena-1"];
const ROOT_COPY: usize = 4096;

pub fn seeds() -> Vec<Vec<u8>> {
    (0..48).map(|seed| vec![seed % 3, seed / 3, seed, 40 + seed, 0, 1]).collect()
}

pub fn check(input: &[u8]) {
    let Some((mode, accidents)) = input.split_first() else { return };
    let accidents = accidents.as_chunks::<5>().0.iter().take(32);
    match mode % 3 {
        0 => at_rest(accidents),
        1 => while_running(accidents),
        _ => with_a_forged_root(accidents),
    }
}

fn at_rest<'a>(accidents: impl Iterator<Item = &'a [u8; 5]>) {
    let [earlier, intact] = &*STAGES;
    let (mut files, mut is_write_lost) = (intact.clone(), false);
    for &[file, ref accident @ ..] in accidents {
        let name = NAMES[usize::from(file) % NAMES.len()];
        is_write_lost |= spoil(files.file(name), &earlier.0[name], *accident);
    }
    let directory = files.write();
    if let Ok(salvaged) = Kernel::read(setup(), directory.path(), Damage::Salvage) {
        assert_true(&salvaged);
    }
    let Ok(kernel) = Kernel::open(setup(), None, directory.path()) else {
        return assert!(files != *intact && Files::read(directory.path()) == files);
    };
    assert_true(&kernel);
    let event = kernel.event();
    assert!(event == LAST || is_write_lost);
    kernel.close().unwrap();
    let reopened = Kernel::read(setup(), directory.path(), Damage::Refuse).unwrap();
    assert_eq!(reopened.event(), event);
    assert_true(&reopened);
}

/// The collector reads the arena before it can know the checksum.
fn while_running<'a>(accidents: impl Iterator<Item = &'a [u8; 5]>) {
    let directory = STAGES[1].write();
    let mut kernel = Kernel::open(setup(), None, directory.path()).unwrap();
    // This commits, so that only the collector reads what is damaged next.
    kernel.sync().unwrap();
    let path = directory.path().join("arena-1");
    let intact = fs::read(&path).unwrap();
    // The kernel itself reads the last cell, which is the root's, and trusts what it has verified.
    let intact = &intact[..intact.len() - CELL_BYTES as usize];
    let mut arena = intact.to_vec();
    accidents.for_each(|&[_, ref accident @ ..]| _ = spoil(&mut arena, &[], *accident));
    arena.resize(intact.len(), 0);
    fs::File::options().write(true).open(path).unwrap().write_all_at(&arena, 0).unwrap();
    // SAFETY: no noun is held.
    let collected = unsafe { kernel.collect() };
    drop(kernel);
    assert_eq!(collected.is_ok(), arena == intact, "{collected:?}");
    match Kernel::read(setup(), directory.path(), Damage::Refuse) {
        Ok(kernel) => assert_true(&kernel),
        Err(refusal) => assert!(arena != intact, "{refusal}"),
    }
}

/// The engine trusts the nouns that a sound root names, so this goes as far as `state info` does.
fn with_a_forged_root<'a>(accidents: impl Iterator<Item = &'a [u8; 5]>) {
    let mut files = STAGES[1].clone();
    let mut root = files.file("root")[..ROOT_COPY].to_vec();
    for &[field, how, low, high, _] in accidents {
        let words = root.as_chunks_mut().0;
        let word = &mut words[usize::from(field) % 16];
        let (old, number) = (u64::from_le_bytes(*word), u64::from(u16::from_le_bytes([low, high])));
        let choices = [number, !number, old.wrapping_add(number), old.wrapping_sub(number)];
        *word = choices[usize::from(how) % choices.len()].to_le_bytes();
    }
    forge(&mut root[..SECTOR], &[]);
    *files.file("root") = root.repeat(2);
    let directory = files.write();
    for damage in [Damage::Refuse, Damage::Salvage] {
        if let Ok(store) = Store::open(directory.path(), &setup().storage, damage) {
            assert!(store.info().event() >= store.info().committed_event && store.span() > 0);
            _ = store.verify();
        }
    }
    assert!(Files::read(directory.path()) == files);
}
