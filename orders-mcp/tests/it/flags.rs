//! Flags and the configuration file.

use orders_mcp::internal::read_http_section;
use orders_mcp::{Lang, Setup};
use serde_json::json;

use crate::demo::assert_has;
use crate::host::{Host, folder, load, server, text};

const SOURCE: &str = "[sources.files]\npath = 'orders.csv'\n";
const ORDERS: &str = "order_id,status,amount,created_at\n1001,paid,5,2026-09-15 09:30:00\n";

fn load_file(config: &str) -> Result<Setup, String> {
    let files = folder(&[("orders.toml", config), ("orders.csv", ORDERS)]);
    load(&["--config", text(&files.path().join("orders.toml"))]).map_err(|error| error.to_string())
}

#[test]
fn http_is_handed_on_unparsed() {
    let setup = load_file(&format!("lang = 'zh'\n{SOURCE}[http]\nanything = 1\n")).unwrap();
    assert_eq!(read_http_section::<toml::Table>(setup.http).unwrap(), toml::toml! { anything = 1 });
    assert_eq!((setup.shop.lang(), setup.shop.is_demo()), (Lang::Zh, false));
}

#[tokio::test]
async fn flags_override_the_file_whose_paths_are_its_own() {
    let config = format!("lang = 'zh'\ncurrency = 'CNY'\ntimezone = 'Asia/Shanghai'\nas_of = '2030-01-01'\n{SOURCE}");
    let files = folder(&[("orders.toml", &config), ("orders.csv", ORDERS)]);
    let path = files.path().join("orders.toml");
    let flags = ["--lang", "en", "--currency", "JPY", "--timezone", "Asia/Tokyo", "--as-of", "2026-09-16T00:00:00Z"];
    let server = server(&[&["--config", text(&path)], &flags[..]].concat());
    assert_eq!(server.shop().lang(), Lang::En);

    let mut host = Host::local(server);
    let order = host.about("get_order", "1001").await;
    assert_has(&order, &json!({ "amount": "5", "currency": "JPY", "created_at": "2026-09-15T09:30:00+09:00" }));
    assert_eq!(order.get("amount_cny"), None);
    assert_eq!(host.about("diagnose_order", "1001").await["as_of"], "2026-09-16T09:00:00+09:00");
}

#[test]
fn a_wrong_file_names_the_place_and_never_the_line() {
    for (config, expected) in [
        ("lang = 'en'\nurl = \"mysql://reader:hunter2@db\n", "orders.toml:2:"),
        ("url = hunter2\n", "orders.toml:1:7: not valid TOML"),
        ("curency = 'hunter2'\n", "`currency`"),
        ("timezone = 'hunter2'\n", "timezone: expected an IANA zone"),
        ("sources = 'mysql://reader:hunter2@db'\n", "sources: expected"),
        ("http = 'hunter2'\n", "http: expected a section"),
    ] {
        let error = load_file(config).unwrap_err();
        assert!(error.contains(expected) && !error.contains("hunter2"), "{error}");
    }
}

#[test]
fn a_zone_is_a_name_or_an_offset() {
    for zone in ["UTC", "Europe/Berlin", "+08:00"] {
        load(&["--timezone", zone]).unwrap();
    }
}

#[test]
fn a_wrong_flag_is_named() {
    for (flags, expected) in [
        (&["--config", "absent.toml"][..], "can't read absent.toml"),
        (&["--config", "a.toml", "--data", "b"], "not both"),
        (&["--currency", "yuan"], "--currency: expected"),
        (&["--timezone", "UTC+8"], "--timezone: expected"),
        (&["--as-of", "soon"], "--as-of: expected"),
    ] {
        let error = load(flags).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
