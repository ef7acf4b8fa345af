//! Requests as causes, and effects as responses.

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};

use crate::Value;

pub type Response = hyper::Response<Full<Bytes>>;

/// The last three ask NockApp to cache the page. Here they are plain responses.
pub const RESPONSE_TAGS: [&str; 4] = ["res", "cache", "htmx", "h-cache"];
pub const MOST_BODY_BYTES: usize = 1 << 30;

pub fn request(id: u64, head: &Parts, body: Vec<u8>) -> Value {
    // NockApp gives the last header first.
    let headers = head.headers.iter().fold(Value::NULL, |rest, (name, value)| {
        Value::cell((name.as_str(), value.as_bytes()), rest)
    });
    let body = (!body.is_empty()).then_some((body.len(), body));
    let uri = head.uri.path_and_query().map_or("/", |path| path.as_str());
    ("req", id, uri, head.method.as_str(), headers, body).into()
}

/// The id of the request that `effect` is a response to.
pub fn answers(effect: &Value) -> Option<u64> {
    let (tag, id, _) = effect.to::<(&str, u64, &Value)>().ok()?;
    RESPONSE_TAGS.contains(&tag).then_some(id)
}

pub fn response(effect: &Value, to: &Parts) -> Result<Response, String> {
    type Shape<'a> = (&'a str, u64, u16, Vec<(&'a [u8], &'a [u8])>, Option<(usize, &'a Value)>);
    let bad = |problem: &dyn std::fmt::Display| format!("the kernel's response is bad: {problem}");
    let (_, _, status, headers, body) = effect.to::<Shape>().map_err(|error| bad(&error))?;
    let body = body.map(|(len, atom)| octets(len, atom)).transpose().map_err(|why| bad(&why))?;
    let mut response = Response::new(body.unwrap_or_default().into());
    *response.status_mut() = (StatusCode::from_u16(status).ok())
        .filter(|status| !status.is_informational())
        .ok_or_else(|| bad(&format_args!("{status} is not a final status")))?;
    for (name, value) in headers {
        let name = HeaderName::from_bytes(name).map_err(|error| bad(&error))?;
        let value = HeaderValue::from_bytes(value).map_err(|error| bad(&error))?;
        // Only the body says where a response ends, or the next one could be forged.
        let is_framing = name == header::TRANSFER_ENCODING
            || (name == header::CONTENT_LENGTH && to.method != Method::HEAD);
        if !is_framing {
            response.headers_mut().try_append(name, value).map_err(|error| bad(&error))?;
        }
    }
    let freshness = response.headers_mut().try_entry(header::CACHE_CONTROL);
    (freshness.map_err(|error| bad(&error))?.or_try_insert(HeaderValue::from_static("no-cache")))
        .map_err(|error| bad(&error))?;
    Ok(response)
}

/// The first `len` bytes of `atom`. An atom does not keep its trailing zeros.
fn octets(len: usize, atom: &Value) -> Result<Bytes, &'static str> {
    struct Shared(Value);
    impl AsRef<[u8]> for Shared {
        fn as_ref(&self) -> &[u8] {
            self.0.as_bytes().unwrap_or_default()
        }
    }
    let bytes = atom.as_bytes().ok_or("its body is a cell")?;
    if len <= bytes.len() {
        return Ok(Bytes::from_owner(Shared(atom.clone())).slice(..len));
    } else if len > MOST_BODY_BYTES {
        return Err("its body is longer than 1 GiB");
    }
    let mut padded = vec![0; len];
    padded[..bytes.len()].copy_from_slice(bytes);
    Ok(padded.into())
}

/// The driver's own response, which tells a client nothing of the kernel.
pub fn refusal(status: StatusCode) -> Response {
    let response = hyper::Response::builder().status(status);
    let response = response.header(header::CONTENT_TYPE, "text/plain; charset=utf-8");
    response.body(format!("{status}\n").into()).expect("the header is valid")
}
