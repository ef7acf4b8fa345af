//! An editor, as `fletch lsp` sees one: the real binary, over its real protocol.
#![allow(dead_code, reason = "each test target and the benchmark use a part")]

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(300);

/// Files are named by their paths inside `folder`.
pub struct Editor {
    pub server: Child,
    pub folder: PathBuf,
    messages: Receiver<Value>,
    /// What has come, and has not been waited for.
    unread: Vec<Value>,
    buffers: HashMap<String, (i32, String)>,
    last_id: i32,
}

impl Editor {
    /// Starts `command`, which is `fletch lsp`, and says nothing to it.
    pub fn spawn(command: &mut Command, folder: &Path) -> Editor {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                let length = header.strip_prefix("Content-Length: ").expect("only messages");
                let mut body = vec![0; "\r\n".len() + length.trim().parse::<usize>().unwrap()];
                output.read_exact(&mut body).unwrap();
                _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        let (folder, unread, buffers) =
            (folder.canonicalize().unwrap(), Vec::new(), HashMap::new());
        Editor { server, folder, messages, unread, buffers, last_id: 0 }
    }

    pub fn start(command: &mut Command, folder: &Path) -> Editor {
        let mut editor = Editor::spawn(command, folder);
        let hover = json!({ "contentFormat": ["markdown"] });
        let symbols = json!({ "hierarchicalDocumentSymbolSupport": true });
        let capabilities = json!({ "textDocument": { "hover": hover, "documentSymbol": symbols } });
        editor
            .ask("initialize", json!({ "rootUri": editor.uri(""), "capabilities": capabilities }));
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn frame(&mut self, body: &[u8]) {
        self.write(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.frame(
            json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string().as_bytes(),
        );
    }

    /// Sends a request, and gives its id.
    pub fn send(&mut self, method: &str, params: Value) -> i32 {
        self.last_id += 1;
        let request =
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params });
        self.frame(request.to_string().as_bytes());
        self.last_id
    }

    pub fn wait(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(index);
            }
            self.unread.push(self.messages.recv_timeout(PATIENCE).expect("the server is silent"));
        }
    }

    pub fn response(&mut self, id: i32) -> Value {
        self.wait(|message| message["id"] == id && message.get("method").is_none())
    }

    /// The whole response to a request.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.response(id)
    }

    /// The result of a request that must have one.
    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let response = self.request(method, params);
        response.get("result").unwrap_or_else(|| panic!("{method}: {response}")).clone()
    }

    pub fn uri(&self, file: &str) -> String {
        let path = self.folder.join(file).display().to_string();
        let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        format!("file://{}", String::from_iter(path.bytes().map(escape)))
    }

    pub fn document(&self, file: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(file) } })
    }

    /// What the buffer has, or else the disk.
    pub fn text(&self, file: &str) -> String {
        let saved = || fs::read_to_string(self.folder.join(file)).unwrap();
        self.buffers.get(file).map_or_else(saved, |buffer| buffer.1.clone())
    }

    /// Opens `file` with `text`, or changes it to that. Nothing is saved.
    pub fn put(&mut self, file: &str, text: &str) {
        let version = self.buffers.get(file).map_or(1, |buffer| buffer.0 + 1);
        self.buffers.insert(file.into(), (version, text.into()));
        let uri = self.uri(file);
        if version == 1 {
            let item = json!({ "uri": uri, "languageId": "hoon", "version": 1, "text": text });
            self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        } else {
            let (document, changes) =
                (json!({ "uri": uri, "version": version }), json!([{ "text": text }]));
            self.notify(
                "textDocument/didChange",
                json!({ "textDocument": document, "contentChanges": changes }),
            );
        }
    }

    pub fn close(&mut self, file: &str) {
        self.buffers.remove(file);
        self.notify("textDocument/didClose", self.document(file));
    }

    /// The next diagnostics for the present version of `file`.
    pub fn diagnostics(&mut self, file: &str) -> Vec<Value> {
        let (uri, version) = (self.uri(file), json!(self.buffers.get(file).map(|it| it.0)));
        let news = self.wait(|it| it["params"]["uri"] == uri && it["params"]["version"] == version);
        news["params"]["diagnostics"].as_array().unwrap().clone()
    }

    pub fn edit(&mut self, file: &str, text: &str) -> Vec<Value> {
        self.put(file, text);
        self.diagnostics(file)
    }

    pub fn open(&mut self, file: &str) -> Vec<Value> {
        self.edit(file, &self.text(file))
    }

    /// The place of the `‸` in the first `context` in `file`.
    #[track_caller]
    pub fn cursor(&self, file: &str, context: &str) -> Value {
        let (text, (before, after)) = (self.text(file), context.split_once('‸').unwrap());
        let start = text.find(&[before, after].concat()).expect(context);
        let above = &text[..start + before.len()];
        let character = above.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": above.matches('\n').count(), "character": character });
        json!({ "textDocument": { "uri": self.uri(file) }, "position": position })
    }

    #[track_caller]
    pub fn hover(&mut self, file: &str, context: &str) -> String {
        let hover = self.ask("textDocument/hover", self.cursor(file, context));
        hover["contents"]["value"].as_str().unwrap_or_default().into()
    }

    #[track_caller]
    pub fn definition(&mut self, file: &str, context: &str) -> Vec<String> {
        let found = self.ask("textDocument/definition", self.cursor(file, context));
        self.show_all(&found)
    }

    #[track_caller]
    pub fn references(&mut self, file: &str, context: &str) -> Vec<String> {
        let mut params = self.cursor(file, context);
        params["context"] = json!({ "includeDeclaration": false });
        let found = self.ask("textDocument/references", params);
        self.show_all(&found)
    }

    /// Each name that is offered, with where it comes from.
    #[track_caller]
    pub fn completion(&mut self, file: &str, context: &str) -> HashMap<String, String> {
        let items = self.ask("textDocument/completion", self.cursor(file, context));
        let pair =
            |item: &Value| ["label", "detail"].map(|it| item[it].as_str().unwrap().into()).into();
        items.as_array().unwrap().iter().map(pair).collect()
    }

    /// The new text of each file that a rename changes, or why it is refused.
    #[track_caller]
    pub fn rename(
        &mut self,
        file: &str,
        context: &str,
        new: &str,
    ) -> Result<HashMap<String, String>, String> {
        let mut params = self.cursor(file, context);
        params["newName"] = new.into();
        let response = self.request("textDocument/rename", params);
        let changes = response["result"]["changes"].as_object();
        let changes = changes.ok_or_else(|| response["error"]["message"].as_str().unwrap())?;
        let apply = |(uri, edits): (&String, &Value)| {
            let file = self.file(uri);
            let mut text = self.text(&file);
            for edit in edits.as_array().unwrap().iter().rev() {
                text.replace_range(bytes(&text, &edit["range"]), edit["newText"].as_str().unwrap());
            }
            (file, text)
        };
        Ok(changes.iter().map(apply).collect())
    }

    /// What `range` covers in `file`.
    pub fn covered(&self, file: &str, range: &Value) -> String {
        let text = self.text(file);
        text[bytes(&text, range)].into()
    }

    /// Each location as `file: its line`, with brackets around the range, in order.
    fn show_all(&self, locations: &Value) -> Vec<String> {
        let show = |location: &Value| {
            let file = self.file(location["uri"].as_str().unwrap());
            let text = self.text(&file);
            let range = bytes(&text, &location["range"]);
            let before = text[..range.start].rsplit('\n').next().unwrap().trim_start();
            let after = text[range.end..].lines().next().unwrap_or_default();
            format!("{file}: {before}«{}»{after}", &text[range])
        };
        let mut shown: Vec<_> = locations.as_array().unwrap().iter().map(show).collect();
        shown.sort();
        shown
    }

    fn file(&self, uri: &str) -> String {
        let inside = uri.strip_prefix(&self.uri(""));
        inside.or(uri.strip_prefix("file://")).unwrap().into()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

/// A range of the protocol, as offsets in `text`.
fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |position: &Value| {
        let [line, character] =
            ["line", "character"].map(|it| position[it].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let units: Vec<_> = text[start..].encode_utf16().take(character).collect();
        start + String::from_utf16(&units).unwrap().len()
    };
    offset(&range["start"])..offset(&range["end"])
}
