//! Arguments as models really write them.

use orders_mcp::{ErrorKind, Tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::host::{Host, server};

#[derive(Deserialize, Serialize, JsonSchema)]
struct Sample {
    #[schemars(length(max = 20))]
    id: Option<String>,
    #[schemars(range(min = 1, max = 100))]
    limit: Option<u32>,
    #[schemars(range(min = -90, max = 90))]
    latitude: Option<f64>,
    all: Option<bool>,
    side: Option<Side>,
    tags: Option<Vec<String>>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Side {
    Left,
    Right,
}

#[tokio::test]
async fn what_has_one_reading_is_converted_and_the_rest_is_refused() {
    const LIMIT: &str = "Invalid limit: pass a whole number from 1 to 100.";
    const ID: &str = "Invalid id: pass a string with a length ≤ 20.";
    let mut host = Host::local(server(&[]).with_tools([Tool::new("echo", async |_, sample: Sample| Ok(sample))]));
    for (name, given, expected) in [
        ("limit", json!("5"), Ok(json!(5))),
        ("limit", json!(5.0), Ok(json!(5))),
        ("limit", json!(100), Ok(json!(100))),
        ("limit", json!(null), Ok(Value::Null)),
        ("limit", json!(""), Ok(Value::Null)),
        ("limit", json!(5.5), Err(LIMIT)),
        ("limit", json!(0), Err(LIMIT)),
        ("limit", json!(101), Err(LIMIT)),
        ("limit", json!("five".repeat(9_000)), Err(LIMIT)),
        ("id", json!(1001), Ok(json!("1001"))),
        ("id", json!(1001.0), Ok(json!("1001"))),
        ("id", json!(2_033_735_037_361_704_962_u64), Ok(json!("2033735037361704962"))),
        ("id", json!(2.033_735_037_361_705e18), Err(ID)),
        ("id", json!(["1001"]), Err(ID)),
        ("id", json!("x".repeat(21)), Err(ID)),
        ("latitude", json!("-38.5"), Ok(json!(-38.5))),
        ("latitude", json!("NaN"), Err("Invalid latitude: pass a number from -90 to 90.")),
        ("all", json!("true"), Ok(json!(true))),
        ("all", json!(1), Err("Invalid all: pass true or false.")),
        ("side", json!(" Left"), Ok(json!("left"))),
        ("side", json!("up"), Err("Invalid side: pass one of left, right.")),
    ] {
        let answer = host.call("echo", json!({ name: given })).await.map(|sample| sample[name].clone());
        assert_eq!(answer, expected.map_err(String::from), "{name}: {given}");
    }
    let error = host.call("echo", json!({ "tags": "x".repeat(9_000) })).await.unwrap_err();
    assert!(error.starts_with("Invalid arguments"), "{error}");
}

#[tokio::test]
async fn missing_and_unknown_arguments_are_named() {
    let mut host = Host::demo("en");
    for arguments in [json!({}), json!({ "order_id": null })] {
        assert!(host.call("get_order", arguments).await.unwrap_err().starts_with("Missing argument order_id"));
    }
    let error = host.call("get_order", json!({ "orderId": "ORD2026090142" })).await.unwrap_err();
    assert_eq!(error, "Unknown argument \"orderId\". The known ones are: order_id.");
    let error = host.call("get_order", json!({ "\u{1b}[2J".repeat(9_000): 1 })).await.unwrap_err();
    assert!(error.len() < 100 && !error.contains('\u{1b}'), "{error}");
}

#[tokio::test]
async fn an_id_is_tidied_and_then_held_to_the_pattern() {
    let server = server(&[]);
    let get = async |id: &str| server.call(&server.local_caller(), "get_order", json!({ "order_id": id })).await;
    for id in ["ord 2026090142", " ＯＲＤ２０２６０９０１４２\n"] {
        assert_eq!(get(id).await.unwrap()["order_id"], "ORD2026090142");
    }
    for id in ["ord123", "", &"9".repeat(60_000)] {
        let error = get(id).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidArgument);
        assert!(error.to_string().starts_with(r"Invalid order_id: this shop's ids match ^ORD\d{10}$"), "{error}");
    }
}

#[tokio::test]
async fn an_unknown_tool_is_a_protocol_error_that_lists_the_tools() {
    let error = &Host::demo("en").request("tools/call", json!({ "name": "refund_order" })).await["error"];
    assert_eq!(error["code"], -32602);
    assert!(error["message"].as_str().unwrap().contains("diagnose_order, find_orders"), "{error}");
}
