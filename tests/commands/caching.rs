//! No cache, thread count or accident changes the bytes of a build.

use std::fs;
use std::path::PathBuf;

use fastrand::Rng;
use fletch_compiler::{build, ut};

use crate::building::{built, tree};
use crate::{Ran, Scratch};

const LIBRARIES: usize = 8;
const BUILD: [&str; 3] = ["build", "hoon/main.hoon", "--stats"];

/// One of a few bodies, so that some files are alike. Each is a core with an arm `get`.
fn library(rng: &mut Rng, imports: &[usize]) -> String {
    let header: String = imports.iter().map(|it| format!("/=  l{it}  /{}\n", place(*it))).collect();
    let uses: String = imports.iter().map(|it| format!("get:l{it} ")).collect();
    let number = rng.u8(..3);
    let body = match rng.u8(..3) {
        0 => "(roll all add)".to_owned(),
        1 => format!("(lent (turn all |=(a=@ [a ^~((bex {number}))])))"),
        _ => "=/  =shape  [%b all]  ?-(-.shape %a 0, %b (mug shape))".to_owned(),
    };
    let shape = "$%([%a ~] [%b p=(list @)])";
    format!(
        "{header}|%\n+$  shape  {shape}\n++  all  `(list @)`~[{uses}{number}]\n++  get  {body}\n--\n"
    )
}

fn place(index: usize) -> String {
    format!("{}/l{index}", if index % 3 == 2 { "dat" } else { "lib" })
}

fn rewrite(dir: &Scratch, rng: &mut Rng, index: usize) {
    let mut imports: Vec<_> = (0..index).filter(|_| rng.u8(..3) == 0).collect();
    rng.shuffle(&mut imports);
    dir.write(&format!("hoon/{}.hoon", place(index)), library(rng, &imports));
}

fn project(rng: &mut Rng) -> Scratch {
    let header: String =
        (0..LIBRARIES).rev().map(|it| format!("/=  l{it}  /{}\n", place(it))).collect();
    let main = header + "/*  data  %txt  /data/txt\n|=(* [data get:l7 !>(l6)])\n";
    let dir = tree(&[("main.hoon", &main), ("data.txt", "data")]);
    (0..LIBRARIES).for_each(|index| rewrite(&dir, rng, index));
    dir
}

fn fresh(dir: &Scratch) -> Vec<u8> {
    built(dir, &["--no-cache", "--jobs", "1"])
}

fn entries(dir: &Scratch) -> Vec<PathBuf> {
    fs::read_dir(dir.path("cache")).unwrap().map(|found| found.unwrap().path()).collect()
}

/// The steps that a build took, in order of name.
fn steps(dir: &Scratch, flags: &[&str]) -> Vec<String> {
    let ran = dir.fletch(&[&BUILD, flags].concat());
    ran.ends(0, &[]);
    let step = |line: &str| line.split(' ').take(2).collect::<Vec<_>>().join(" ");
    let mut steps: Vec<_> =
        ran.log.lines().filter(|line| line.ends_with(" ms")).map(step).collect();
    steps.sort();
    steps
}

#[test]
fn the_bytes_are_the_same_with_each_cache_off() {
    let dir = project(&mut Rng::with_seed(1));
    let expected = fresh(&dir);
    for switch in ut::SWITCHES.iter().chain(&["full-hashes"]) {
        assert!(built(&dir, &["--no-cache", "--disable", switch]) == expected, "{switch}");
    }
    dir.fletch(&[&BUILD[..], &["--disable", "cache-none"]].concat()).fails("cache-files");
    for switch in build::SWITCHES {
        for _cold_then_warm in 0..2 {
            assert!(
                built(&dir, &["--disable", switch, "--cache-dir", switch]) == expected,
                "{switch}"
            );
        }
    }
}

#[test]
fn the_bytes_are_the_same_at_any_thread_count() {
    for seed in 0..3 {
        let dir = project(&mut Rng::with_seed(seed));
        let expected = fresh(&dir);
        for jobs in ["2", "3", "8"] {
            assert!(built(&dir, &["--no-cache", "--jobs", jobs]) == expected, "{seed} on {jobs}");
        }
    }
}

#[test]
fn after_each_edit_an_incremental_build_equals_a_fresh_one() {
    let mut rng = Rng::with_seed(7);
    let dir = project(&mut rng);
    for edit in 0..24 {
        let (index, jobs) = (rng.usize(..LIBRARIES), rng.u8(1..4).to_string());
        match rng.u8(..6) {
            0 => dir.write(["hoon/data.txt", "hoon/other.txt"][index % 2], [rng.u8(..)]),
            1 => dir.write(&format!("hoon/{}.hoon", place(index)), dir.read("hoon/lib/l0.hoon")),
            _ => rewrite(&dir, &mut rng, index),
        }
        let expected = fresh(&dir);
        assert!(built(&dir, &["--jobs", &jobs]) == expected, "edit {edit}");
        let colliding = ["--jobs", &jobs, "--disable", "cache-names", "--cache-dir", "weak"];
        assert!(built(&dir, &colliding) == expected, "edit {edit}, with colliding names");
        fs::remove_file(rng.choice(entries(&dir)).unwrap()).unwrap();
    }
    assert!(fs::read_dir(dir.path("weak")).unwrap().count() <= 8);
}

#[test]
fn only_what_an_edit_reaches_is_built_again() {
    let dir = tree(&[
        ("main.hoon", "/+  a, b\n/#  c\n|=(* [a b c])\n"),
        ("lib/a.hoon", "1\n"),
        ("lib/b.hoon", "2\n"),
        ("dat/c.hoon", "/+  b\n+(b)\n"),
    ]);
    let all = steps(&dir, &[]);
    assert_eq!(all.len(), 6);
    assert_eq!(steps(&dir, &[]), [""; 0]);
    assert_eq!(steps(&dir, &["--no-cache"]), all);
    assert_eq!(steps(&dir, &["--no-dbug"]), all);
    assert_eq!(steps(&dir, &["--arbitrary"]), ["link /main.hoon"]);
    dir.write("hoon/lib/a.hoon", "3\n");
    assert_eq!(steps(&dir, &[]), ["compile /lib/a.hoon", "compile /main.hoon", "link /main.hoon"]);
}

#[test]
fn a_damaged_entry_is_repaired() {
    let mut rng = Rng::with_seed(2);
    let dir = project(&mut rng);
    let expected = built(&dir, &[]);
    let whole: Vec<_> = entries(&dir).into_iter().map(|it| (fs::read(&it).unwrap(), it)).collect();
    for (index, (bytes, path)) in whole.iter().enumerate() {
        let (mut bytes, at) = (bytes.clone(), rng.usize(..bytes.len()));
        match index % 3 {
            0 => bytes[at] ^= 1,
            1 => bytes.truncate(at),
            _ => bytes = whole[index - 1].0.clone(),
        }
        fs::write(path, bytes).unwrap();
    }
    assert!(built(&dir, &["--jobs", "3"]) == expected);
    assert!(whole.iter().all(|(bytes, path)| fs::read(path).unwrap() == *bytes));
}

#[test]
fn builds_can_share_a_cache_while_it_is_trimmed_and_cleaned() {
    let dir = project(&mut Rng::with_seed(3));
    let expected = fresh(&dir);
    let alone = dir.fletch(&["build", "hoon/main.hoon", "--cache-dir", "other"]);
    let start = |(output, size)| {
        dir.spawn(&["build", "hoon/main.hoon", "--output", output, "--cache-size", size])
    };
    let builds = [("a", "1G"), ("b", "1G"), ("c", "10K"), ("d", "0")];
    let children = builds.map(start);
    assert_eq!(dir.fletch(&["cache", "clean"]).status, 0);
    for (child, (output, _)) in children.into_iter().zip(builds) {
        let ran = Ran::of(child);
        assert_eq!((ran.status, &ran.log), (0, &alone.log));
        assert!(dir.read(output) == expected, "{output}");
    }
}

#[test]
fn a_killed_build_spoils_nothing() {
    use std::io::{BufRead, BufReader};
    let mut rng = Rng::with_seed(4);
    let dir = project(&mut rng);
    for steps_allowed in 0..6 {
        rewrite(&dir, &mut rng, 0);
        dir.write("hoon/data.txt", steps_allowed.to_string());
        let mut child = dir.spawn(&BUILD);
        _ = BufReader::new(child.stderr.as_mut().unwrap()).lines().nth(steps_allowed);
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(built(&dir, &[]) == fresh(&dir), "killed after {steps_allowed} steps");
    }
}

#[test]
fn the_cache_keeps_to_its_bound_and_to_what_is_in_use() {
    let dir = tree(&[("main.hoon", "/+  a\n|=(* a)\n"), ("lib/a.hoon", "1\n")]);
    let size = || entries(&dir).iter().map(|it| it.metadata().unwrap().len()).sum::<u64>();
    let artifact = built(&dir, &[]).len() as u64;
    let bound = size() + 2 * artifact;
    for edit in 0..6 {
        dir.write("hoon/main.hoon", format!("/+  a\n|=(* [a {edit}])\n"));
        let steps = steps(&dir, &["--cache-size", &bound.to_string()]);
        assert_eq!(steps, ["compile /main.hoon", "link /main.hoon"]);
        assert!(size() <= bound);
    }
}

#[test]
fn info_counts_entries_and_clean_removes_only_those() {
    let dir = tree(&[("main.hoon", "|=(* 1)\n")]);
    assert!(dir.fletch(&["cache", "info"]).out.contains("entries: 0\nsize: 0 B\nbound: 2.00 GiB"));
    built(&dir, &[]);
    dir.write("cache/mine.txt", "mine");
    dir.write("cache/.tmp1.fletch-draft", "left by a kill");
    assert!(dir.fletch(&["cache", "info"]).out.contains("entries: 4\n"));
    assert!(dir.fletch(&["cache", "clean"]).out.starts_with("removed 4 entries"));
    assert_eq!(entries(&dir), [dir.path("cache/mine.txt")]);
}

#[test]
fn a_cache_that_cannot_be_written_is_only_a_warning() {
    let dir = tree(&[("main.hoon", "1\n")]);
    dir.write("cache", "a file");
    let ran = dir.fletch(&["run", "hoon/main.hoon"]);
    ran.gives("1");
    ran.says("warning: cannot keep a cache in");
}
