//! From a request to its response.

use super::{Reply, Shared};
use crate::request::Ask;
use std::io::Read;
use std::thread;
use std::time::{Duration, Instant};
use tiny_http::{Header, Method, Request, Response};

const MOST_HEAD_BYTES: usize = 16 << 10;
const MOST_JSON_BYTES: usize = 1 << 20;
const TEXT: &str = "text/plain; charset=utf-8";

macro_rules! page {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../page/", $name)))),*] };
}

const PAGE: &[(&str, &str)] = page!(
    "index.html" "style.css" "icon.svg" "api.js" "app.js" "desync.js" "dom.js" "entities.js" "frame.js" "inspector.js"
    "keys.js" "memory.js" "place.js" "schedule.js" "timeline.js" "values.js"
);

/// The page can load nothing but its own files, and cannot be framed. Its address is not passed on.
const HEADERS: [(&str, &str); 4] = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
    ("Cache-Control", "no-store"),
];

/// A status and its reason.
type Refusal = (u16, String);

pub fn respond(mut request: Request, shared: &Shared) {
    let (status, (kind, body)) = match route(&mut request, shared) {
        Ok(content) => (200, content),
        Err((status, why)) => (status, (TEXT, why.into_bytes())),
    };
    let mut response =
        Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
    for (name, value) in HEADERS.into_iter().chain([("Content-Type", kind)]) {
        response.add_header(Header::from_bytes(name, value).expect("these are valid headers"));
    }
    // The browser may have gone.
    _ = request.respond(response);
}

/// The type of the content, and the content.
fn route(request: &mut Request, shared: &Shared) -> Result<(&'static str, Vec<u8>), Refusal> {
    let head =
        request.headers().iter().map(|header| header.field.as_str().len() + header.value.len());
    if request.url().len() + head.sum::<usize>() > MOST_HEAD_BYTES {
        return Err((431, "the head of a request may have 16 KiB".into()));
    }
    let path = shared.gate.admit(request).map_err(|why| (403, why.into()))?.to_owned();
    *shared.last_seen() = Some(Instant::now());
    let unknown = || (404, "the explorer has nothing at this address".into());
    let ask = match (request.method(), path.split_once('?').map_or(&*path, |(path, _)| path)) {
        (Method::Post, "ask") => serde_json::from_slice(&body(request, MOST_JSON_BYTES)?)
            .map_err(|error| (400, format!("cannot read the request: {error}")))?,
        (Method::Post, "recording") => Ask::Import(body(request, crate::past::MOST_FILE_BYTES)?),
        (Method::Get, path) if path.starts_with("recording/") => {
            Ask::Export { from: path["recording/".len()..].parse().map_err(|_| unknown())? }
        }
        // The page always has one of these under way, to show that it is there. A timer would not do, as browsers slow
        // those down in a hidden tab.
        (Method::Get, "beat") => {
            thread::sleep(Duration::from_secs(1));
            return Ok((TEXT, Vec::new()));
        }
        (Method::Get, name) => {
            return file(if name.is_empty() { "index.html" } else { name }).ok_or_else(unknown);
        }
        _ => return Err(unknown()),
    };
    match shared
        .ask(ask)
        .map_err(|why| (503, why.into()))?
        .map_err(|error| (422, error.to_string()))?
    {
        Reply::Json(json) => Ok(("application/json", json.to_string().into_bytes())),
        Reply::File(bytes) => Ok(("application/octet-stream", bytes)),
    }
}

fn file(name: &str) -> Option<(&'static str, Vec<u8>)> {
    let (_, text) = PAGE.iter().find(|(known, _)| *known == name)?;
    let kind = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((kind, text.as_bytes().into()))
}

fn body(request: &mut Request, limit: usize) -> Result<Vec<u8>, Refusal> {
    let length =
        request.body_length().ok_or((411, "a request must have a `Content-Length`".into()))?;
    if length > limit {
        return Err((
            413,
            format!("this request has {length} bytes, and may have {} MiB", limit >> 20),
        ));
    }
    let mut bytes = Vec::new();
    match request.as_reader().take(length as u64).read_to_end(&mut bytes) {
        Ok(read) if read == length => Ok(bytes),
        _ => Err((400, "the request was cut short".into())),
    }
}
