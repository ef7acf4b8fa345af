//! The thread that hears the editor. It never waits for the compiler.

use std::io::{BufRead, Write};
use std::sync::OnceLock;
use std::thread;
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::*;
use serde_json::{Value, json};

use crate::files::{Buffer, FileId, Open, path_of};
use crate::queue::{Job, Queue};
use crate::text::Text;
use crate::wire::{self, Client, Refusal, params};
use crate::{Host, symbols, worker};

/// Serves one editor until it leaves, and says whether it asked to shut down first. A file that
/// takes longer than `patience` to compile is given up.
pub fn serve(
    host: &dyn Host,
    mut input: impl BufRead,
    output: impl Write + Send + 'static,
    patience: Duration,
) -> bool {
    let (client, queue) = (&Client::new(Box::new(output)), &Queue::new(patience));
    let abilities = &OnceLock::new();
    thread::scope(|scope| {
        scope.spawn(|| queue.keep_time());
        scope.spawn(|| worker::work(host, queue, client, abilities));
        let mut server =
            Server { client, queue, abilities, open: Open::default(), is_shut_down: false };
        while let Some(message) = wire::read(&mut input) {
            match message {
                Ok(Message::Request(request)) => server.request(request),
                Ok(Message::Notification(it)) if it.method == notice::Exit::METHOD => break,
                Ok(Message::Notification(notification)) => server.notification(notification),
                Ok(Message::Response(_)) => {}
                Err(refusal) => client.reject(refusal),
            }
        }
        queue.close();
        server.is_shut_down
    })
}

/// What the editor can do, of the things that change our answers.
#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub markdown: bool,
    nested_symbols: bool,
    watches_files: bool,
}

struct Server<'a> {
    client: &'a Client,
    queue: &'a Queue,
    /// Set by `initialize`.
    abilities: &'a OnceLock<Abilities>,
    open: Open,
    is_shut_down: bool,
}

impl Server<'_> {
    fn request(&mut self, request: Request) {
        let refuse = |code, reason: &str| Err(Refusal(code, reason.into()));
        let answer = match (request.method.as_str(), self.abilities.get()) {
            (request::Initialize::METHOD, None) => {
                params(request.params).map(|it| self.initialize(it))
            }
            (_, None) => refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first"),
            _ if self.is_shut_down => refuse(ErrorCode::InvalidRequest, "the server is shut down"),
            (request::Shutdown::METHOD, _) => {
                self.is_shut_down = true;
                self.withdraw(|_| true, ErrorCode::RequestCanceled);
                Ok(Value::Null)
            }
            (request::DocumentSymbolRequest::METHOD, Some(abilities)) => params(request.params)
                .map(|DocumentSymbolParams { text_document, .. }| {
                    let buffer = self.open.buffer(&text_document.uri);
                    json!(buffer.map(|it| symbols::of_buffer(it, abilities.nested_symbols)))
                }),
            _ => {
                let uri = params(request.params["textDocument"]["uri"].clone()).ok();
                let about = uri.and_then(|uri| path_of(&uri)).map(|path| FileId::of(&path));
                return self.queue.push(Job::Answer(request, about));
            }
        };
        self.client.answer(request.id, answer);
    }

    fn initialize(&mut self, params: InitializeParams) -> Value {
        let ClientCapabilities { text_document, workspace, .. } = params.capabilities;
        let TextDocumentClientCapabilities { hover, document_symbol, .. } =
            text_document.unwrap_or_default();
        self.abilities.get_or_init(|| Abilities {
            markdown: hover
                .and_then(|it| it.content_format)
                .is_some_and(|it| it.contains(&MarkupKind::Markdown)),
            nested_symbols: document_symbol.and_then(|it| it.hierarchical_document_symbol_support)
                == Some(true),
            watches_files: workspace
                .and_then(|it| it.did_change_watched_files?.dynamic_registration)
                == Some(true),
        });
        #[allow(deprecated, reason = "older editors send only this")]
        let root = params.root_uri;
        let folders = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
        self.open.folders = folders.chain(root).filter_map(|uri| path_of(&uri)).collect();
        self.open.folders.dedup();
        self.queue.update(self.open.clone(), None);
        json!({
            "serverInfo": { "name": "fletch", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::FULL, "save": true },
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "renameProvider": { "prepareProvider": true },
                "completionProvider": {},
                "codeLensProvider": {},
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    fn notification(&mut self, Notification { method, params }: Notification) {
        if self.abilities.get().is_some()
            && let Err(Refusal(_, reason)) = self.hear(&method, params)
        {
            let message = format!("{method} was ignored: {reason}");
            self.client.notify::<notice::LogMessage>(LogMessageParams {
                typ: MessageType::WARNING,
                message,
            });
        }
    }

    fn hear(&mut self, method: &str, value: Value) -> Result<(), Refusal> {
        let first = match method {
            notice::DidOpenTextDocument::METHOD => {
                let DidOpenTextDocumentParams { text_document: it } = params(value)?;
                Some(self.put(it.uri, it.version, &it.text)?)
            }
            notice::DidChangeTextDocument::METHOD => {
                let DidChangeTextDocumentParams { text_document: it, mut content_changes } =
                    params(value)?;
                let whole = content_changes.pop().filter(|change| change.range.is_none());
                let whole = whole.ok_or(Refusal::because("a change must hold the whole text"))?;
                self.withdraw(|_| true, ErrorCode::ContentModified);
                Some(self.put(it.uri, it.version, &whole.text)?)
            }
            notice::DidCloseTextDocument::METHOD => {
                let DidCloseTextDocumentParams { text_document } = params(value)?;
                let closed = self.open.buffers.extract_if(|_, it| it.uri == text_document.uri);
                closed.map(|(id, _)| id).last()
            }
            notice::DidChangeWorkspaceFolders::METHOD => {
                let DidChangeWorkspaceFoldersParams { event } = params(value)?;
                let [added, removed] = [event.added, event.removed].map(|folders| {
                    Vec::from_iter(folders.iter().filter_map(|it| path_of(&it.uri)))
                });
                self.open.folders.retain(|folder| !removed.contains(folder));
                self.open.folders.extend(added);
                None
            }
            notice::DidSaveTextDocument::METHOD | notice::DidChangeWatchedFiles::METHOD => None,
            notice::Cancel::METHOD => {
                let id: RequestId = params(value["id"].clone())?;
                self.withdraw(|other| *other == id, ErrorCode::RequestCanceled);
                return Ok(());
            }
            notice::Initialized::METHOD => {
                self.watch_files();
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.queue.update(self.open.clone(), first);
        Ok(())
    }

    fn put(&mut self, uri: Uri, version: i32, text: &str) -> Result<FileId, Refusal> {
        let path = path_of(&uri).ok_or(Refusal::because("only a `file:` URI has a tree"))?;
        let id = FileId::of(&path);
        self.open
            .buffers
            .insert(id.clone(), Buffer { uri, path, version, text: Text::sent(text).into() });
        Ok(id)
    }

    fn withdraw(&self, unwanted: impl Fn(&RequestId) -> bool, code: ErrorCode) {
        for Request { id, method, .. } in self.queue.withdraw(unwanted) {
            let answer = match code {
                // The editor then asks again as the user types on.
                ErrorCode::ContentModified if method == request::Completion::METHOD => {
                    Ok(json!(CompletionList { is_incomplete: true, items: Vec::new() }))
                }
                ErrorCode::ContentModified => Err(Refusal(code, "the text has changed".into())),
                _ => Err(Refusal(code, "the request was cancelled".into())),
            };
            self.client.answer(id, answer);
        }
    }

    fn watch_files(&self) {
        if self.abilities.get().is_some_and(|abilities| abilities.watches_files) {
            let registration = Registration {
                id: "hoon".into(),
                method: notice::DidChangeWatchedFiles::METHOD.into(),
                register_options: Some(json!({ "watchers": [{ "globPattern": "**/*.hoon" }] })),
            };
            let params = RegistrationParams { registrations: vec![registration] };
            self.client.send(Request::new(
                0.into(),
                request::RegisterCapability::METHOD.into(),
                params,
            ));
        }
    }
}
