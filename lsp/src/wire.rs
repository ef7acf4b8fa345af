//! Messages on a stream of bytes.
//!
//! `lsp-server`'s own reader ends at the first bad header, and trusts any length. This one passes
//! over what it cannot read, to the next `Content-Length`.

use std::io::{self, BufRead, Read, Write};
use std::sync::Mutex;

use lsp_server::{ErrorCode, Message, Notification, RequestId, Response};
use serde_json::{Value, json};

const LENGTH: &str = "content-length:";
const LONGEST_MESSAGE: u64 = 64 << 20;

/// Why a request has no result.
#[derive(Debug)]
pub struct Refusal(pub ErrorCode, pub String);

impl Refusal {
    /// The request was understood, and cannot be done.
    pub fn because(reason: impl Into<String>) -> Refusal {
        Refusal(ErrorCode::RequestFailed, reason.into())
    }
}

/// The next message, or why it is none. The stream has ended if there is neither.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, Refusal>> {
    let (mut length, mut line) = (None::<u64>, Vec::new());
    let length = loop {
        line.clear();
        input.take(LONGEST_MESSAGE).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match (header.rsplit_once(LENGTH), length) {
            (Some((_, digits)), _) => length = digits.trim().parse().ok(),
            (None, Some(length)) if header.trim().is_empty() => break length,
            _ => {}
        }
    };
    if length > LONGEST_MESSAGE {
        let reason = format!("a message may have at most {} MiB", LONGEST_MESSAGE >> 20);
        return Some(Err(Refusal(ErrorCode::InvalidRequest, reason)));
    }
    let mut body = vec![0; length as usize];
    input.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).map_err(|error| match error.is_data() {
        true => Refusal(ErrorCode::InvalidRequest, "this is no request or notification".into()),
        false => Refusal(ErrorCode::ParseError, error.to_string()),
    }))
}

/// The editor, as either thread writes to it. If it has gone, the end of the input says so.
pub struct Client(Mutex<Box<dyn Write + Send>>);

impl Client {
    pub fn new(output: Box<dyn Write + Send>) -> Client {
        Client(Mutex::new(output))
    }

    pub fn send(&self, message: impl Into<Message>) {
        self.write(|mut output| message.into().write(&mut output));
    }

    pub fn notify<N: lsp_types::notification::Notification>(&self, params: N::Params) {
        self.send(Notification::new(N::METHOD.into(), params));
    }

    pub fn answer(&self, id: RequestId, answer: Result<Value, Refusal>) {
        self.send(match answer {
            Ok(result) => Response { id, response_result: Ok(result) },
            Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    /// Answers a message whose id is not known, which a [`Response`] cannot do.
    pub fn reject(&self, Refusal(code, message): Refusal) {
        let error = json!({ "code": code as i32, "message": message });
        let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
        self.write(|output| {
            write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
            output.flush()
        });
    }

    fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        _ = write(&mut **self.0.lock().expect("no holder panics"));
    }
}

/// A message's parameters, as the type that its method has.
pub fn params<P: serde::de::DeserializeOwned>(value: Value) -> Result<P, Refusal> {
    serde_json::from_value(value).map_err(|it| Refusal(ErrorCode::InvalidParams, it.to_string()))
}
