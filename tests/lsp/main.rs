//! `fletch lsp`, on Hoon written here and the built-in prelude.

#[path = "../common/editor.rs"]
mod editor;

mod diagnostics;
mod names;
mod protocol;
mod rename;

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::editor::Editor;

const SHAPES: &str = "lib/shapes.hoon";
const TALLY: &str = "lib/tally.hoon";
const MAIN: &str = "main.hoon";

const TREE: [(&str, &str); 3] = [
    (
        SHAPES,
        "\
|%
::  a place on the grid
+$  point
  $:  x=@ud  ::  eastward
      y=@ud
  ==
+$  shape
  $%  [%dot at=point ~]
      [%box at=point side=@ud]
  ==
::
::  how much a shape covers
++  area
  |=  =shape
  ^-  @ud
  ?-  -.shape
    %dot  0
    %box  (mul side.shape side.shape)
  ==
++  east  |=(s=shape x.at.s)
--
",
    ),
    (
        TALLY,
        "\
/+  *shapes
|%
++  total
  |=  all=(list shape)
  (roll (turn all area) add)
++  other  =/(area 7 +(area))
--
",
    ),
    (
        MAIN,
        "\
/+  shapes, tally
=/  box=shape:shapes  [%box [1 2] 3]
=/  x  'area'  ::  area
[(area:shapes box) (total:tally ~[box box]) x.at.box x]
",
    ),
];

/// A directory with [`TREE`] in it, whose name needs escaping in a URI.
struct Project(TempDir);

impl Project {
    fn new() -> Project {
        let project = Project(TempDir::with_prefix("é project ").unwrap());
        TREE.iter().for_each(|(file, text)| project.save(file, text));
        project
    }

    fn save(&self, file: &str, text: &str) {
        let path = self.0.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn fletch(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fletch"));
        command.env("FLETCH_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.args(args).current_dir(self.0.path()).env_remove("NOCKCHAIN_DIR");
        command
    }

    fn editor(&self, flags: &[&str]) -> Editor {
        Editor::start(self.fletch(&["lsp"]).args(flags), self.0.path())
    }

    /// What the tree's `main.hoon` gives, by a real build.
    fn run(&self) -> String {
        let output = self.fletch(&["run", MAIN]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

/// A project, and an editor that has `file` open with `text`, which compiles.
#[track_caller]
fn editing(file: &str, text: &str) -> (Project, Editor) {
    let project = Project::new();
    project.save(file, text);
    let mut editor = project.editor(&[]);
    assert_eq!(editor.open(file), [(); 0].map(serde_json::Value::from));
    (project, editor)
}

fn editing_main() -> (Project, Editor) {
    editing(MAIN, TREE[2].1)
}
