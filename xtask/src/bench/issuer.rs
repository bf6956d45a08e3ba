//! A stand-in for an OAuth provider: one RSA key, published on loopback, and one token.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::process::Command;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fs, thread};

use anyhow::{Context, Result};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde_json::json;

use crate::{process, workspace};

pub(super) struct Issuer {
    /// It gives its keys at any path.
    pub(super) url: String,
    /// For one shop, and without `orders:pii`.
    pub(super) token: String,
}

impl Issuer {
    pub(super) fn start(audience: &str) -> Result<Self> {
        let folder = workspace::scratch("bench/issuer")?;
        let openssl =
            |words: &str| process::stdout(Command::new("openssl").args(words.split(' ')).current_dir(&folder));
        openssl("genrsa -out key.pem 2048")?;
        let modulus = openssl("rsa -in key.pem -noout -modulus")?;
        let modulus = hex::decode(modulus.trim().strip_prefix("Modulus=").context("openssl printed no modulus")?)?;
        let url = publish(json!({ "keys": [{ "kty": "RSA", "n": encoded(modulus), "e": "AQAB" }] }).to_string())?;

        let tomorrow = SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs() + 86_400;
        let claims = json!({
            "iss": url, "aud": audience, "sub": "support", "exp": tomorrow, "scope": "orders:read", "shops": ["cn"],
        });
        let message = format!("{}.{}", encoded(r#"{"alg":"RS256","typ":"JWT"}"#), encoded(claims.to_string()));
        workspace::write(&folder.join("message"), &message)?;
        openssl("dgst -sha256 -sign key.pem -out signature message")?;
        Ok(Self { url, token: format!("{message}.{}", encoded(fs::read(folder.join("signature"))?)) })
    }
}

fn publish(keys: String) -> Result<String> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let url = format!("http://{}", listener.local_addr()?);
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            // A failure shows as a refused token.
            let _ =
                write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{keys}", keys.len());
        }
    });
    Ok(url)
}

fn encoded(bytes: impl AsRef<[u8]>) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}
