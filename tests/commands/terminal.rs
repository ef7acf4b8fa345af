//! `fletch repl` and the shells' completions, through a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use nix::pty::{OpenptyResult, Winsize, openpty};

use crate::Scratch;

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

const UP: &str = "\x1b[A";
const LEFT: &str = "\x1b[D";

struct Terminal {
    program: Child,
    keyboard: File,
    screen: Receiver<u8>,
}

impl Terminal {
    /// Starts a REPL, and waits for its prompt.
    fn open(scratch: &Scratch) -> Terminal {
        let repl = [env!("CARGO_BIN_EXE_fletch"), "repl", "--built-in"];
        let mut terminal = Terminal::run(scratch, &repl);
        terminal.wait_for("help.");
        terminal.wait_for("> ");
        terminal
    }

    fn run(scratch: &Scratch, program: &[&str]) -> Terminal {
        let size = Winsize { ws_row: 24, ws_col: 40, ws_xpixel: 0, ws_ypixel: 0 };
        let OpenptyResult { master, slave } = openpty(&size, None).unwrap();
        let end = || slave.try_clone().unwrap();

        // As the controlling terminal of a session, it turns Ctrl-C into a signal.
        let mut command = Command::new("setsid");
        command.arg("--ctty").args(program);
        command.env("FLETCH_CACHE_DIR", scratch.path("cache")).env("TERM", "xterm");
        command.env("FLETCH_HISTORY", scratch.path("state/history")).current_dir(scratch.path(""));
        let program = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();

        let (keyboard, (sender, screen)) = (File::from(master), mpsc::channel());
        let output = std::io::BufReader::new(keyboard.try_clone().unwrap());
        std::thread::spawn(move || {
            output.bytes().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Terminal { program, keyboard, screen }
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        let mut seen = Vec::new();
        while !seen.ends_with(text.as_bytes()) {
            let Ok(byte) = self.screen.recv_timeout(PATIENCE) else {
                panic!("no {text:?} in {:?}", String::from_utf8_lossy(&seen));
            };
            seen.push(byte);
        }
    }

    /// Presses `keys` and Enter, and waits for `answer` and the next prompt.
    #[track_caller]
    fn enter(&mut self, keys: &str, answer: &str, prompt: &str) {
        self.press(&format!("{keys}\r"));
        ["\n", answer, prompt].into_iter().for_each(|text| self.wait_for(text));
    }

    fn leave(mut self) {
        self.press("\x04");
        assert_eq!(self.program.wait().unwrap().code(), Some(0));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.program.kill().and_then(|()| self.program.wait());
    }
}

#[test]
fn lines_are_edited_completed_and_recalled() {
    let scratch = Scratch::new();
    let mut terminal = Terminal::open(&scratch);
    terminal.enter(&format!("(add 10 3){LEFT}0"), "40\r\n", "> ");
    terminal.enter("=favourite [number=6 word='six']", "", "> ");
    terminal.enter("(mul 7 number.fav\t)", "42\r\n", "> ");
    terminal.enter(&format!("wo.favourite{}\t", LEFT.repeat(10)), "'six'\r\n", "> ");
    terminal.enter("(gulf 100 120)", "~[\r\n  100\r\n  101\r\n", "> ");
    terminal.enter("%+  sub  1.000", "", ". ");
    terminal.enter("1", "999\r\n", "> ");
    terminal.leave();

    let mut terminal = Terminal::open(&scratch);
    terminal.enter(UP, "999\r\n", "> ");
    terminal.leave();
}

#[test]
fn ctrl_c_cancels_only_the_line() {
    let scratch = Scratch::new();
    let mut terminal = Terminal::open(&scratch);
    terminal.enter("=kept 0x2a", "", "> ");
    for _ in 0..2 {
        terminal.press("~&((mul 11 11) |-(^-(@ $)))\r");
        terminal.wait_for("121");
        terminal.press("\x03");
        terminal.wait_for("error: interrupted");
        terminal.wait_for("> ");
    }
    terminal.enter("%+  add  1", "", ". ");
    terminal.press("half a line\x03");
    terminal.wait_for("> ");
    terminal.enter("kept", "0x2a\r\n", "> ");
    terminal.leave();
}

/// Presses Tab in some command lines. `load` reads the script, and makes `fletch` print its words.
fn completes(shell: &[&str], load: &str) {
    let scratch = Scratch::new();
    scratch.write("_fletch", scratch.fletch(&["completions", shell[0]]).out);
    scratch.write("kernel.hoon", "");
    scratch.write("store/root", "");
    scratch.write("story", "");
    scratch.write("start", load);
    let home = format!("HOME={}", scratch.path("").display());
    let mut terminal = Terminal::run(&scratch, &[&["env", &home], shell].concat());
    terminal.press("source ./start; fletch ready\r");
    terminal.wait_for("<ready>");
    for (typed, last_word) in [
        ("ser", "<serve>"),
        ("state imp", "<import>"),
        ("cache cl", "<clean>"),
        ("profile run --engine by", "<bytecode>"),
        ("run ker", "<kernel.hoon>"),
        ("build a.hoon --arb", "<--arbitrary>"),
        ("poke a.jam --data-dir sto", "<store"),
    ] {
        terminal.press(&format!("fletch {typed}\t\r"));
        terminal.wait_for(last_word);
    }
}

#[test]
#[ignore = "needs zsh"]
fn zsh_completes_commands_flags_and_values() {
    let load = "fpath+=($PWD); autoload compinit; compinit -u -D; fletch() { printf '<%s>' $@ }";
    completes(&["zsh", "-f"], load);
}

#[test]
#[ignore = "needs fish"]
fn fish_completes_commands_flags_and_values() {
    completes(&["fish", "-N"], "source ./_fletch; function fletch; printf '<%s>' $argv; end");
}
