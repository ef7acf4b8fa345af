//! The thread that does the jobs in the queue.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use lsp_server::{ErrorCode, Request};
use lsp_types::notification::PublishDiagnostics;
use lsp_types::request::{self, Request as _};
use lsp_types::{Diagnostic, PublishDiagnosticsParams, Uri};
use serde_json::{Value, json};

use crate::analyst::Analyst;
use crate::files::FileId;
use crate::queue::{Job, Queue};
use crate::server::Abilities;
use crate::wire::{Client, Refusal, params};
use crate::{Host, diagnostics};

pub fn work(host: &dyn Host, queue: &Queue, client: &Client, abilities: &OnceLock<Abilities>) {
    let mut analyst = Analyst::new(host, queue);
    let mut published = Published::new();
    while let Some((job, open)) = queue.next() {
        analyst.see(open.clone());
        match job {
            Job::Answer(Request { id, method, params }, _) => {
                let abilities = abilities.get().copied().unwrap_or_default();
                let answer = guarded(&mut analyst, |it| answer(it, &method, params, abilities));
                if queue.finish() {
                    client.answer(id, answer);
                }
            }
            Job::Check(id) => {
                let news = open.buffers.get(&id).map(|buffer| {
                    let found = guarded(&mut analyst, |it| it.diagnostics(&buffer.path));
                    let found =
                        found.unwrap_or_else(|refusal| vec![diagnostics::of_whole(refusal.1)]);
                    (buffer.uri.clone(), buffer.version, found)
                });
                if queue.finish() {
                    publish(client, &mut published, id, news);
                }
            }
        }
    }
}

/// What the editor was last told of each open file, and of which version.
type Published = HashMap<FileId, (Uri, i32, Vec<Diagnostic>)>;

fn publish(
    client: &Client,
    published: &mut Published,
    id: FileId,
    news: Option<(Uri, i32, Vec<Diagnostic>)>,
) {
    let (uri, version, diagnostics) = match news {
        Some(news) if published.insert(id.clone(), news.clone()).as_ref() != Some(&news) => {
            (news.0, Some(news.1), news.2)
        }
        None if let Some((uri, ..)) = published.remove(&id) => (uri, None, Vec::new()),
        _ => return,
    };
    client.notify::<PublishDiagnostics>(PublishDiagnosticsParams { uri, diagnostics, version });
}

/// A bug costs one answer, and not the session.
fn guarded<T>(
    analyst: &mut Analyst,
    job: impl FnOnce(&mut Analyst) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(|| job(analyst))).unwrap_or_else(|_| {
        analyst.abandon();
        Err(Refusal(ErrorCode::InternalError, "fletch has a bug here; its log says where".into()))
    })
}

fn answer(
    analyst: &mut Analyst,
    method: &str,
    value: Value,
    abilities: Abilities,
) -> Result<Value, Refusal> {
    Ok(match method {
        request::HoverRequest::METHOD => json!(analyst.hover(&params(value)?, abilities.markdown)?),
        request::GotoDefinition::METHOD => json!(analyst.definition(&params(value)?)?),
        request::References::METHOD => json!(analyst.references(&params(value)?)?),
        request::PrepareRenameRequest::METHOD => json!(analyst.prepare_rename(&params(value)?)?),
        request::Rename::METHOD => json!(analyst.rename(&params(value)?)?),
        request::Completion::METHOD => json!(analyst.complete(&params(value)?)?),
        request::CodeLensRequest::METHOD => json!(analyst.lenses(&params(value)?)?),
        request::WorkspaceSymbolRequest::METHOD => json!(analyst.symbols(&params(value)?)),
        _ => {
            return Err(Refusal(ErrorCode::MethodNotFound, format!("there is no method {method}")));
        }
    })
}
