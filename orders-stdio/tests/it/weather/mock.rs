//! A stand-in for the National Weather Service on loopback, in the shapes of its OpenAPI description.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::{Value, json};

/// What the service says of its errors, and no tool error may repeat.
pub(super) const OWN_WORDS: &str = "upstream db-7 said no";

pub(super) struct Service {
    pub(super) url: String,
    targets: Receiver<String>,
}

impl Service {
    /// `answer` turns the service's own URL, and a request's path and query, into a whole HTTP response.
    pub(super) fn start(answer: impl Fn(&str, &str) -> String + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (own_url, (seen, targets)) = (url.clone(), mpsc::channel());
        thread::spawn(move || {
            for mut stream in listener.incoming().map(Result::unwrap) {
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let target = head[0].split(' ').nth(1).unwrap();
                seen.send(target.to_owned()).unwrap();
                let is_named = head.iter().any(|line| line.to_lowercase().starts_with("user-agent: "));
                let response = if is_named { answer(&own_url, target) } else { reply(403, "Access Denied") };
                // A client that has had enough hangs up.
                let _ = stream.write_all(response.as_bytes());
            }
        });
        Self { url, targets }
    }

    pub(super) fn always(response: String) -> Self {
        Self::start(move |_, _| response.clone())
    }

    /// The paths and queries that were asked for since the last look.
    pub(super) fn targets(&self) -> Vec<String> {
        self.targets.try_iter().collect()
    }
}

fn response(status: u16, header: &str, body: &str) -> String {
    format!("HTTP/1.1 {status} -\r\n{header}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

pub(super) fn reply(status: u16, body: impl ToString) -> String {
    response(status, "Content-Type: application/geo+json", &body.to_string())
}

pub(super) fn redirect(location: &str) -> String {
    response(301, &format!("Location: {location}"), "")
}

pub(super) fn problem(status: u16, name: &str) -> String {
    let body = json!({
        "type": format!("https://api.weather.gov/problems/{name}"), "title": OWN_WORDS, "status": status,
        "detail": OWN_WORDS, "instance": "https://api.weather.gov/requests/1a2b", "correlationId": "1a2b",
    });
    response(status, "Content-Type: application/problem+json", &body.to_string())
}

fn feature(properties: Value) -> Value {
    json!({ "type": "Feature", "geometry": null, "properties": properties })
}

/// An alert whose nullable fields are all null.
pub(super) fn alert(event: &str, severity: &str) -> Value {
    json!({
        "areaDesc": "Shelby; Tipton", "status": "Actual", "messageType": "Alert", "event": event, "severity": severity,
        "effective": "2026-01-24T03:00:00-06:00", "expires": "2026-01-24T15:00:00-06:00", "onset": null, "ends": null,
        "headline": null, "description": "Roads may be closed.", "instruction": null,
    })
}

pub(super) fn alerts(alerts: impl IntoIterator<Item = Value>) -> String {
    reply(200, json!({ "type": "FeatureCollection", "features": alerts.into_iter().map(feature).collect::<Value>() }))
}

pub(super) fn point(forecast: Option<String>) -> String {
    reply(200, feature(json!({ "gridId": "MEG", "gridX": 42, "gridY": 67, "forecast": forecast })))
}

pub(super) fn forecast() -> String {
    let tonight = json!({
        "number": 1, "name": "Tonight", "startTime": "2026-01-24T18:00:00-06:00", "endTime": "2026-01-25T06:00:00-06:00",
        "isDaytime": false, "temperature": 19, "temperatureUnit": "F", "temperatureTrend": null, "windSpeed": "15 mph",
        "windDirection": "N", "shortForecast": "Sleet", "detailedForecast": "Sleet, with a low around 19.",
    });
    reply(200, feature(json!({ "units": "us", "periods": [tonight] })))
}
