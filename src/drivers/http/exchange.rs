//! One request's way through the kernel.
//!
//! Each runs as a task of its own, so its deadline holds even if the client goes away.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

use http_body_util::BodyExt;
use hyper::body::{Body, Incoming};
use hyper::{Request, StatusCode};
use tokio::sync::{Semaphore, SemaphorePermit, oneshot};
use tokio::time::timeout;

use super::Limits;
use super::nouns::{self, Response};
use crate::{Effects, Error, Handle, Value};

/// The memory that requests in progress may hold between them, beyond one of the largest.
const ROOM: usize = 256 << 20;
/// What each is charged besides its body.
const OVERHEAD: usize = super::MOST_HEAD_BYTES;

/// Those who wait for a response, by the id of their request. It is `None` once no more can come.
type Waiting = Option<HashMap<u64, oneshot::Sender<Value>>>;

pub struct Exchange {
    pub limits: Limits,
    app: Handle,
    next_id: AtomicU64,
    waiting: Mutex<Waiting>,
    room: Semaphore,
}

impl Exchange {
    pub fn new(app: Handle, limits: Limits) -> Exchange {
        // A kernel may remember ids from before a restart, and must not reach new clients by them.
        let first_id = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64 + 1;
        let (waiting, room) =
            (Some(HashMap::new()).into(), Semaphore::new(ROOM + limits.body_bytes));
        Exchange { limits, app, next_id: first_id.into(), waiting, room }
    }

    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().expect("no holder panics")
    }

    fn stop_waiting(&self, id: u64) -> Option<oneshot::Sender<Value>> {
        self.waiting().as_mut()?.remove(&id)
    }

    /// Passes each response to its request, until the app stops.
    pub async fn route(&self, effects: &mut Effects) {
        while let Some(effect) = effects.next_async().await {
            if let Some(waiter) = nouns::answers(&effect.noun).and_then(|id| self.stop_waiting(id))
            {
                _ = waiter.send(effect.noun);
            }
        }
        *self.waiting() = None;
    }

    pub async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Response {
        self.try_to_answer(request).await.unwrap_or_else(nouns::refusal)
    }

    async fn try_to_answer(&self, request: Request<Incoming>) -> Result<Response, StatusCode> {
        let (head, body) = request.into_parts();
        let read = timeout(self.limits.time, self.read(body)).await;
        let (body, _room) = read.unwrap_or(Err(StatusCode::REQUEST_TIMEOUT))?;
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let answer = self.ask(id, nouns::request(id, &head, body)).await;
        self.stop_waiting(id);
        let broken = |problem| (StatusCode::INTERNAL_SERVER_ERROR, Some(problem));
        let response = answer.and_then(|effect| nouns::response(&effect, &head).map_err(broken));
        response.map_err(|(status, problem)| {
            if let Some(problem) = problem {
                // A query may hold a secret.
                self.app.log(format_args!("error: {} {}: {problem}", head.method, head.uri.path()));
            }
            status
        })
    }

    async fn read(&self, mut body: Incoming) -> Result<(Vec<u8>, SemaphorePermit<'_>), StatusCode> {
        let claim = |bytes: usize| {
            self.room.try_acquire_many(bytes as u32).map_err(|_| StatusCode::SERVICE_UNAVAILABLE)
        };
        let check = |len: u64| match len <= self.limits.body_bytes as u64 {
            true => Ok(len as usize),
            false => Err(StatusCode::PAYLOAD_TOO_LARGE),
        };
        let mut room = claim(OVERHEAD)?;
        let mut bytes = Vec::with_capacity(check(body.size_hint().lower())?);
        while let Some(frame) = body.frame().await {
            if let Some(data) = frame.map_err(|_| StatusCode::BAD_REQUEST)?.data_ref() {
                check((bytes.len() + data.len()) as u64)?;
                room.merge(claim(data.len())?);
                bytes.extend_from_slice(data);
            }
        }
        Ok((bytes, room))
    }

    /// The kernel's response to `cause`, or else a status and what to log.
    async fn ask(&self, id: u64, cause: Value) -> Result<Value, (StatusCode, Option<String>)> {
        let (waiter, later) = oneshot::channel();
        self.waiting().as_mut().map(|waiting| waiting.insert(id, waiter));
        let mut event = self.app.start_poke("http/req", cause);
        let answer = async {
            // Nockchain's templates refuse a method with the id 0.
            let is_answer =
                |effect: &Value| nouns::answers(effect).is_some_and(|to| to == id || to == 0);
            match (&mut event).await?.into_iter().find(is_answer) {
                Some(effect) => Ok(effect),
                None => later.await.map_err(|_| Error::Stopped(None)),
            }
        };
        match timeout(self.limits.time, answer).await {
            Ok(Ok(effect)) => Ok(effect),
            Ok(Err(Error::Stopped(_))) => Err((StatusCode::SERVICE_UNAVAILABLE, None)),
            Ok(Err(error)) => Err((StatusCode::INTERNAL_SERVER_ERROR, Some(error.to_string()))),
            Err(_) => {
                event.cancel();
                let time = humantime::format_duration(self.limits.time);
                Err((StatusCode::GATEWAY_TIMEOUT, Some(format!("no response within {time}"))))
            }
        }
    }
}
