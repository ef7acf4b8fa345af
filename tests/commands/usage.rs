//! Mistakes on the command line and in the environment.

use crate::{COUNTER, DECREMENT, Ran, Scratch, fletch, jam};

impl Ran {
    #[track_caller]
    fn is_misuse(&self, words: &str) {
        self.ends(2, &[]);
        self.says(words);
    }
}

#[test]
fn bad_usage_has_status_2() {
    for flag in ["--engine=steam", "--memory=lots", "--memory=1K", "--timeout=0", "--timeout=-1"] {
        fletch(&["nock", "0", "[0 1]", flag]).is_misuse("invalid value");
    }
    fletch(&["nock", "0"]).is_misuse("<FORMULA>");
}

#[test]
fn eval_tells_a_misspelt_flag_from_hoon_that_starts_with_a_hyphen() {
    for args in [&["--tpye", "1"][..], &["--tpye"], &["--tpye", "-5"], &["-5", "--tpye"]] {
        let ran = fletch(&[&["eval"], args].concat());
        ran.is_misuse("unexpected argument '--tpye'");
        ran.says("a similar argument exists: '--type'");
    }
    for (hoon, value) in [("--5", "--5\n"), ("-:[1 2]", "1\n")] {
        assert_eq!(fletch(&["eval", hoon, "--built-in"]).out, value);
    }
}

#[test]
fn the_usage_line_is_that_of_the_command_whatever_was_given() {
    let serve = "Usage: fletch serve [OPTIONS] <KERNEL>\n";
    fletch(&["serve", "--watch"]).is_misuse(serve);
    fletch(&["--stats", "serve", COUNTER, "--watch"]).is_misuse(serve);
    fletch(&["eval", "1", "--cache-dri", "a"]).is_misuse("Usage: fletch eval [OPTIONS] <EXPR>\n");
    fletch(&["profile", "run"]).is_misuse("Usage: fletch profile run [OPTIONS] <FILE>\n");
    fletch(&["build", "a.hoon", "--depfile", "./out.jam"]).is_misuse("Usage: fletch build ");
    fletch(&["bulid"]).is_misuse("Usage: fletch [OPTIONS] <COMMAND>\n");
}

#[test]
fn what_a_newcomer_tries_works_or_gets_a_tip() {
    let dir = Scratch::new();
    dir.fletch(&["eval", "add", "2", "2"]).is_misuse("in quotes");
    dir.fletch(&["run", DECREMENT, "2"]).is_misuse("follows --arg");
    dir.write("A.HOON", "|=(a=@ +(a))\n");
    dir.fletch(&["run", "A.HOON"]).says("a gate, which --arg would call");
    dir.write("formula.jam", jam("[4 0 1]"));
    dir.fletch(&["run", "formula.jam"]).fails("try `fletch nock SUBJECT @formula.jam`");
    dir.fletch(&["nock", "1", "@formula.jam", "-o", "-"]).fails("standard output is /dev/stdout");
    dir.fletch(&["hoonc", "A.HOON"]).fails("hoon is not a directory; name the tree");
    for flag in ["-o", "--out", "--output"] {
        dir.fletch(&["build", "--arbitrary", "A.HOON", flag, "a.jam"]).ends(0, &[]);
        dir.fletch(&["run", "a.jam", "--arg", "1", flag, "a.jam"]).ends(0, &[]);
        assert_eq!(dir.read("a.jam"), jam("2"));
    }
    let ran = dir.fletch(&["serve", COUNTER, "--host=localhost", "--port=0", "--poke=%stop"]);
    ran.says("listening on http://127.0.0.1:");
}

#[test]
fn a_variable_is_read_only_if_it_is_needed_and_is_blamed_by_name() {
    let dir = Scratch::new();
    let serve = |name, value, flags: &[&str]| {
        let mut command = dir.command(&["serve", COUNTER, "--poke", "%stop"]);
        Ran::of(command.args(flags).env(name, value).spawn().unwrap())
    };
    serve("HTTP_PORT", "http", &["--no-http"]).ends(0, &[]);
    serve("HTTP_PORT", "http", &["--port", "0"]).ends(0, &[]);
    serve("HTTP_PORT", "http", &[]).is_misuse("HTTP_PORT is \"http\"");
    let ran = serve("HTTP_PORT", "0", &[]);
    assert!(ran.log.contains("listening") && !ran.log.contains(":8080\n"), "{ran:?}");
    serve("FLETCH_CACHE_SIZE", "", &["--no-http"]).ends(0, &[]);
    serve("FLETCH_CACHE_SIZE", "lots", &["--no-http"]).is_misuse("FLETCH_CACHE_SIZE");
}
