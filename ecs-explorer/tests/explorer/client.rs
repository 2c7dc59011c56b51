//! A client that writes its requests by hand, so that it can write wrong ones too. The benchmarks also use it.

use serde_json::Value;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::{panic, thread};

pub struct Client {
    pub host: String,
    /// The token, between slashes.
    pub root: String,
}

/// Calls `play` on this thread again and again, until `browse` has returned on another.
pub fn while_playing<R: Send>(mut play: impl FnMut(), browse: impl FnOnce() -> R + Send) -> R {
    thread::scope(|scope| {
        let browser = scope.spawn(browse);
        while !browser.is_finished() {
            play();
        }
        browser.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

impl Client {
    pub fn new(url: &str) -> Self {
        let address = url.strip_prefix("http://").unwrap();
        let (host, root) = address.split_at(address.find('/').unwrap());
        Self { host: host.into(), root: root.into() }
    }

    /// A whole request, which has these lines among its headers.
    pub fn post(&self, path: &str, headers: &str, body: &str) -> String {
        format!(
            "POST {path} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
    }

    pub fn asking(&self, body: &str) -> String {
        self.post(&format!("{}ask", self.root), &format!("Host: {}\r\n", self.host), body)
    }

    pub fn begin(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    /// The status and the body of the response.
    pub fn send(&self, request: &str) -> (u16, String) {
        let mut response = String::new();
        self.begin(request).read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
    }

    pub fn ask(&self, question: Value) -> Value {
        let (status, body) = self.send(&self.asking(&question.to_string()));
        assert_eq!(status, 200, "{question}: {body}");
        serde_json::from_str(&body).unwrap()
    }

    /// Connections that have stopped in the head of a request, in its body, and before reading the response.
    pub fn get_stuck(&self) -> Vec<TcpStream> {
        let request = self.asking(&format!("{:5000}", "\"status\""));
        [20, 3000, request.len()].into_iter().map(|sent| self.begin(&request[..sent])).collect()
    }
}
