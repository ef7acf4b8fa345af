//! A disk that counts, fails on demand, and knows what a power cut could leave.
//!
//! It writes real files, since the arena is mapped, but never syncs them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use fastrand::Rng;
use fletch_kernel::Setup;
use fletch_pma::{Disk, SystemDisk};

use crate::Files;

const SECTOR: usize = 512;

#[derive(Clone)]
enum Change {
    Write(usize, Vec<u8>),
    Truncate(usize),
}

/// A change of names, which is made whole or not at all.
type Renaming = Vec<(String, Option<usize>)>;

#[derive(Default)]
struct Inode {
    durable: Vec<u8>,
    unsynced: Vec<Change>,
}

/// A fault at the operation of this number, and at all later ones if it `lasts`.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub at: u64,
    pub errno: i32,
    pub lasts: bool,
}

/// What a power cut left, and the [`Model::progress`] at the time.
pub struct Cut {
    pub files: Files,
    pub progress: Progress,
}

/// How many steps of a script have been acknowledged, and how many begun.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub acknowledged: Option<usize>,
    pub begun: usize,
}

#[derive(Default)]
pub struct Model {
    inodes: Vec<Inode>,
    names: BTreeMap<String, usize>,
    durable_names: BTreeMap<String, usize>,
    unsynced_names: Vec<Renaming>,
    rng: Rng,
    pub fault: Option<Fault>,
    pub progress: Progress,
    /// If there is a list, a cut is added to it before each operation that changes anything.
    pub cuts: Option<Vec<Cut>>,
    pub operations: u64,
    pub syncs: u64,
    pub written_bytes: u64,
    pub read_bytes: u64,
}

impl Inode {
    /// The contents, if each unsynced sector reaches the disk with this `chance`.
    fn settled(&self, rng: &mut Rng, chance: f32) -> Vec<u8> {
        let mut bytes = self.durable.clone();
        for change in &self.unsynced {
            match change {
                Change::Truncate(len) if rng.f32() < chance => bytes.truncate(*len),
                Change::Truncate(_) => {}
                Change::Write(offset, new) => {
                    let (mut at, end) = (*offset, offset + new.len());
                    while at < end {
                        let next = (at + 1).next_multiple_of(SECTOR).min(end);
                        if rng.f32() < chance {
                            // A gap in a file that grew may hold anything.
                            bytes.resize(bytes.len().max(next), 0xa5);
                            bytes[at..next].copy_from_slice(&new[at - offset..next - offset]);
                        }
                        at = next;
                    }
                }
            }
        }
        bytes
    }
}

fn apply(names: &mut BTreeMap<String, usize>, renaming: &Renaming) {
    for (name, inode) in renaming {
        match inode {
            Some(inode) => names.insert(name.clone(), *inode),
            None => names.remove(name),
        };
    }
}

fn name(path: &Path) -> String {
    path.file_name().unwrap().to_str().unwrap().into()
}

impl Model {
    /// What a power cut might leave now.
    pub fn cut(&mut self) -> Cut {
        let chance = [0.0, 0.5, 0.5, 0.9, 1.0][self.rng.usize(..5)];
        let mut names = self.durable_names.clone();
        for renaming in self.unsynced_names.iter().filter(|_| self.rng.bool()) {
            apply(&mut names, renaming);
        }
        let settled =
            |(name, inode): (_, usize)| (name, self.inodes[inode].settled(&mut self.rng, chance));
        Cut { files: names.into_iter().map(settled).collect(), progress: self.progress }
    }

    fn begin(&mut self) -> io::Result<()> {
        let number = self.operations;
        self.operations += 1;
        match self.fault {
            Some(Fault { at, errno, lasts }) if number == at || (lasts && number > at) => {
                Err(io::Error::from_raw_os_error(errno))
            }
            _ => Ok(()),
        }
    }

    fn begin_change(&mut self) -> io::Result<()> {
        if self.cuts.is_some() {
            let cut = self.cut();
            self.cuts.as_mut().unwrap().push(cut);
        }
        self.begin()
    }

    fn change(&mut self, path: &Path, change: Change) {
        if let Some(&inode) = self.names.get(&name(path)) {
            self.inodes[inode].unsynced.push(change);
        }
    }

    fn rename(&mut self, renaming: Renaming) {
        apply(&mut self.names, &renaming);
        self.unsynced_names.push(renaming);
    }
}

pub struct ModelDisk(Mutex<Model>);

impl ModelDisk {
    /// The disk of a directory that durably holds `files`.
    pub fn new(files: &Files, seed: u64) -> Arc<ModelDisk> {
        let inode = |bytes: &Vec<u8>| Inode { durable: bytes.clone(), unsynced: Vec::new() };
        let names: BTreeMap<_, _> = files.keys().cloned().zip(0..).collect();
        Arc::new(ModelDisk(Mutex::new(Model {
            inodes: files.values().map(inode).collect(),
            durable_names: names.clone(),
            names,
            rng: Rng::with_seed(seed),
            ..Model::default()
        })))
    }

    pub fn model(&self) -> MutexGuard<'_, Model> {
        self.0.lock().unwrap()
    }

    pub fn under(self: &Arc<Self>, mut setup: Setup) -> Setup {
        setup.storage.disk = self.clone();
        setup
    }
}

impl Disk for ModelDisk {
    fn create(&self, path: &Path) -> io::Result<File> {
        let mut model = self.model();
        let file = model.begin_change().and_then(|()| SystemDisk.create(path))?;
        let inode = model.inodes.len();
        model.inodes.push(Inode::default());
        model.rename(vec![(name(path), Some(inode))]);
        Ok(file)
    }

    fn read(&self, _: &Path, file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        let mut model = self.model();
        model.read_bytes += bytes.len() as u64;
        model.begin().and_then(|()| file.read_exact_at(bytes, offset))
    }

    fn write(&self, path: &Path, file: &File, offset: u64, mut bytes: &[u8]) -> io::Result<()> {
        let mut model = self.model();
        let outcome = model.begin_change();
        if outcome.is_err() {
            bytes = &bytes[..model.rng.usize(..=bytes.len() / SECTOR) * SECTOR];
        }
        model.written_bytes += bytes.len() as u64;
        model.change(path, Change::Write(offset as usize, bytes.into()));
        file.write_all_at(bytes, offset).and(outcome)
    }

    fn truncate(&self, path: &Path, file: &File, len: u64) -> io::Result<()> {
        let mut model = self.model();
        model.begin_change()?;
        model.change(path, Change::Truncate(len as usize));
        file.set_len(len)
    }

    /// As on Linux, what a failed sync did not write is still read back, and is never written.
    fn sync(&self, path: &Path, _: &File) -> io::Result<()> {
        let model = &mut *self.model();
        let outcome = model.begin_change();
        let inode = &mut model.inodes[model.names[&name(path)]];
        let durable = inode.settled(&mut model.rng, if outcome.is_ok() { 1.0 } else { 0.3 });
        *inode = Inode { durable, unsynced: Vec::new() };
        model.syncs += 1;
        outcome
    }

    fn sync_directory(&self, _: &Path) -> io::Result<()> {
        let mut model = self.model();
        model.begin_change()?;
        (model.durable_names, model.unsynced_names) = (model.names.clone(), Vec::new());
        model.syncs += 1;
        Ok(())
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let mut model = self.model();
        model.begin_change().and_then(|()| SystemDisk.rename(from, to))?;
        let inode = model.names[&name(from)];
        model.rename(vec![(name(from), None), (name(to), Some(inode))]);
        Ok(())
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        let mut model = self.model();
        model.begin_change().and_then(|()| SystemDisk.remove(path))?;
        model.rename(vec![(name(path), None)]);
        Ok(())
    }
}
