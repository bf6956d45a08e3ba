//! The built `weather` example, between a host and a mock of its service.

mod mock;

use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::{Value, json};

use self::mock::{OWN_WORDS, Service, alert, alerts, forecast, point, problem, redirect, reply};
use crate::client::{Client, binary};
use crate::either_transport::Era;

const FORECAST: &str = "/gridpoints/MEG/42,67/forecast";

/// `cargo test --test it` builds no example, so this asks Cargo for it. After `cargo test --workspace` it is fresh.
static EXAMPLE: LazyLock<String> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--workspace", "--example", "weather", "--message-format", "json-render-diagnostics"]);
    // Some build scripts watch the variables that Cargo gives a test, and would run again.
    let is_ours = |name: &String| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for name in std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).filter(is_ours) {
        cargo.env_remove(name);
    }
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    messages.find_map(|message| message.unwrap()["executable"].as_str().map(String::from)).unwrap()
});

/// The example, which no test can start without a base URL of its own.
fn example(url: &str) -> Command {
    let mut command = Command::new(&*EXAMPLE);
    for (variable, _) in binary(&[]).get_envs() {
        command.env_remove(variable);
    }
    command.env("WEATHER_URL", url).env("NO_PROXY", "127.0.0.1");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn host(service: &Service) -> Client {
    Client::launch(Era::Discover, &mut example(&service.url))
}

impl Client {
    fn alerts(&mut self, state: &str) -> Result<Value, String> {
        self.call("get_alerts", json!({ "state": state }))
    }

    fn forecast(&mut self) -> Result<Value, String> {
        self.call("get_forecast", json!({ "latitude": 35.149_534, "longitude": -90.048_98 }))
    }

    /// Both tools fail, saying `cause`, and the shop's own tools go on.
    #[track_caller]
    fn assert_fails(&mut self, cause: &str) {
        for error in [self.alerts("TN").unwrap_err(), self.forecast().unwrap_err()] {
            assert!(error.starts_with("The weather is not known: ") && error.contains(cause), "{error}");
            assert!(!error.contains(OWN_WORDS) && !error.contains("127.0.0.1"), "{error}");
        }
        assert_eq!(self.call("get_order", json!({ "order_id": "ORD2026090142" })).unwrap()["amount"], "486.00");
    }
}

#[test]
fn its_tools_follow_the_usual_ones_under_the_usual_flags() {
    let service = Service::always(alerts([]));
    let tools = |mut host: Client| host.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone();
    for era in Era::BOTH {
        let usual = tools(Client::connect(era, &["--lang", "zh"]));
        let all = tools(Client::launch(era, example(&service.url).args(["--lang", "zh"])));
        let (first, added) = all.split_at(usual.len());
        assert_eq!(first, usual);
        assert_eq!(added.iter().map(|tool| &tool["name"]).collect::<Vec<_>>(), ["get_alerts", "get_forecast"]);
    }
    assert_eq!(service.targets(), [""; 0]);
}

#[test]
fn alerts_come_most_severe_first_and_without_nulls() {
    let mut storm = alert("Ice Storm Warning", "Severe");
    storm["headline"] = "Ice Storm Warning until Sunday".into();
    storm["onset"] = "2026-01-24T06:00:00-06:00".into();
    storm["ends"] = "2026-01-25T18:00:00-06:00".into();
    let service = Service::always(alerts([alert("Wind Advisory", "Minor"), storm]));
    let expected = json!({ "state": "TN", "alerts": [
        {
            "event": "Ice Storm Warning", "severity": "Severe", "areas": "Shelby; Tipton",
            "headline": "Ice Storm Warning until Sunday",
            "onset": "2026-01-24T06:00:00-06:00", "ends": "2026-01-25T18:00:00-06:00",
        },
        { "event": "Wind Advisory", "severity": "Minor", "areas": "Shelby; Tipton" },
    ] });
    assert_eq!(host(&service).alerts(" tn"), Ok(expected));
    assert_eq!(service.targets(), ["/alerts/active?area=TN&status=actual"]);
}

#[test]
fn a_calm_state_has_an_empty_list() {
    assert_eq!(host(&Service::always(alerts([]))).alerts("HI"), Ok(json!({ "state": "HI", "alerts": [] })));
}

#[test]
fn too_many_alerts_lose_the_mildest_and_count_them() {
    let mild = std::iter::repeat_n(alert("Frost Advisory", "Minor"), 999);
    let service = Service::always(alerts(mild.chain([alert("Tornado Warning", "Extreme")])));
    let answer = host(&service).alerts("TX").unwrap();
    assert!(answer.to_string().len() <= 32_000);
    assert_eq!(answer["alerts"][0]["event"], "Tornado Warning");
    assert_eq!(answer["cut"]["left_out"]["alerts"], 1000 - answer["alerts"].as_array().unwrap().len());
}

#[test]
fn a_forecast_is_found_through_its_point_to_four_decimals() {
    let service = Service::start(
        |url, target| if target == FORECAST { forecast() } else { point(Some(url.to_owned() + FORECAST)) },
    );
    let tonight = json!({
        "name": "Tonight", "start_time": "2026-01-24T18:00:00-06:00",
        "short_forecast": "Sleet", "detailed_forecast": "Sleet, with a low around 19.",
    });
    assert_eq!(host(&service).forecast(), Ok(json!({ "periods": [tonight] })));
    assert_eq!(service.targets(), ["/points/35.1495,-90.049", FORECAST]);
}

#[test]
fn a_place_abroad_at_sea_or_without_a_forecast_says_so() {
    let at_sea = Service::start(|url, target| match target {
        FORECAST => problem(404, "MarineForecastNotSupported"),
        _ => point(Some(url.to_owned() + FORECAST)),
    });
    for service in [Service::always(problem(404, "InvalidPoint")), at_sea, Service::always(point(None))] {
        let error = host(&service).forecast().unwrap_err();
        assert!(error.contains("no forecast for that place. It covers only US land"), "{error}");
    }
}

#[test]
fn a_wrong_argument_is_named_and_never_sent() {
    let service = Service::always(alerts([]));
    let mut host = host(&service);
    for state in ["", "ZZ", "Tennessee", "TN&area=TX", "../TN", "田纳"] {
        let error = host.alerts(state).unwrap_err();
        assert!(error.contains("state") && error.contains("TN, TX, UT"), "{error}");
    }
    for (wrong, latitude, longitude) in [("latitude", -90.049, 35.1), ("longitude", 35.1, 269.9)] {
        let error = host.call("get_forecast", json!({ "latitude": latitude, "longitude": longitude })).unwrap_err();
        assert!(error.contains(wrong), "{error}");
    }
    assert_eq!(service.targets(), [""; 0]);
}

#[test]
fn a_failing_service_gives_a_readable_error() {
    for (response, cause) in [
        (problem(500, "UnexpectedProblem"), "answered with HTTP 500. Try again"),
        (problem(404, "NotFound"), "HTTP 404"),
        (reply(503, format!("<h1>{OWN_WORDS}</h1>")), "HTTP 503"),
        (reply(200, format!("<h1>{OWN_WORDS}</h1>")), "can't be read"),
        (reply(200, json!({ "features": OWN_WORDS, "properties": OWN_WORDS })), "can't be read"),
        (reply(200, "{}"), "can't be read"),
        (reply(200, " ".repeat(8_000_001)), "more than 8000000 bytes"),
        (redirect("/again"), "HTTP 301"),
        (String::new(), "can't be reached"),
    ] {
        host(&Service::always(response)).assert_fails(cause);
    }
}

#[test]
fn a_silent_service_is_given_up_on() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut command = example(&format!("http://{}", silent.local_addr().unwrap()));
    let mut host = Client::launch(Era::Discover, command.args(["--weather-timeout", "1"]));
    host.assert_fails("didn't answer in time");
    assert!(host.finish().contains("a request to the weather service failed"));
}

#[test]
fn links_and_redirects_are_followed_only_within_the_origin() {
    let moved = Service::start(|_, target| if target == "/moved" { alerts([]) } else { redirect("/moved") });
    assert_eq!(host(&moved).alerts("TN").unwrap()["alerts"], json!([]));

    let other = Service::always(forecast());
    let error = host(&Service::always(point(Some(other.url.clone() + FORECAST)))).forecast().unwrap_err();
    assert!(error.contains("pointed to another server"), "{error}");
    host(&Service::always(redirect(&other.url))).assert_fails("HTTP 301");
    assert_eq!(other.targets(), [""; 0]);
}

#[test]
fn the_flag_overrides_the_variable_and_may_have_a_path() {
    let service = Service::always(alerts([]));
    for path in ["/nws", "/nws/"] {
        let flag = ["--weather-url", &(service.url.clone() + path)];
        Client::launch(Era::Initialize, example(&service.url).args(flag)).alerts("TN").unwrap();
        assert_eq!(service.targets(), ["/nws/alerts/active?area=TN&status=actual"]);
    }
    let refused = example("localhost:8080").output().unwrap();
    assert!(!refused.status.success());
    assert!(String::from_utf8_lossy(&refused.stderr).contains("--weather-url must start with https://"));
}
