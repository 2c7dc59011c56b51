//! Who is let in.
//!
//! Any program on the machine can reach the port, and so can any site that the user's browser visits. The token keeps out
//! both. The checks of `Host` and `Origin` keep out a site that has learnt the token, also if it points its own name at this machine.

use constant_time_eq::constant_time_eq;
use std::io;
use tiny_http::Request;

pub struct Gate {
    token: String,
}

impl Gate {
    pub fn new() -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)?;
        Ok(Self { token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    /// The part of the request's path after the token, or why it is refused.
    pub fn admit<'a>(&self, request: &'a Request) -> Result<&'a str, &'static str> {
        let values = |name| {
            let named = request.headers().iter().filter(|header| header.field.equiv(name));
            Vec::from_iter(named.map(|header| header.value.as_str()))
        };
        let host = match values("Host")[..] {
            [host] if is_loopback(host) => host,
            _ => return Err("the `Host` must be 127.0.0.1 or localhost"),
        };
        if !values("Origin").iter().all(|origin| origin.strip_prefix("http://") == Some(host)) {
            return Err("a page of another origin may not use the explorer");
        }
        match request.url().strip_prefix('/').and_then(|path| path.split_once('/')) {
            Some((token, rest)) if constant_time_eq(token.as_bytes(), self.token.as_bytes()) => {
                Ok(rest)
            }
            _ => Err("use the whole address that the game has printed, with its last slash"),
        }
    }
}

/// Any port will do, so that one can be forwarded.
fn is_loopback(host: &str) -> bool {
    matches!(host.split_once(':'), Some(("127.0.0.1" | "localhost", port)) if port.parse::<u16>().is_ok())
}
