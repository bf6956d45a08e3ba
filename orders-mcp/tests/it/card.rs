//! The order card as a resource, and the items that it names. `cargo xtask interop` tries the page in a browser.

use orders_mcp::{Access, Caller, Scope};
use serde_json::{Value, json};

use crate::host::{Host, server};

const URI: &str = "ui://orders/order-card";
const EXTENSION: &str = "io.modelcontextprotocol/ui";
const MIME_TYPE: &str = "text/html;profile=mcp-app";

fn showing(mime_type: &str) -> Value {
    json!({ "extensions": { EXTENSION: { "mimeTypes": [mime_type] } } })
}

async fn listed(host: &mut Host) -> Option<Value> {
    let list = host.result("resources/list", json!({})).await;
    list["resources"].as_array().unwrap().iter().find(|resource| resource["uri"] == URI).cloned()
}

#[tokio::test]
async fn the_server_declares_the_extension_and_links_the_diagnosis_alone() {
    let mut host = Host::demo("en");
    let info = host.result("server/discover", json!({})).await;
    assert_eq!(info["capabilities"]["extensions"][EXTENSION], json!({ "mimeTypes": [MIME_TYPE] }));
    for tool in host.tools().await {
        let link = (tool["name"] == "diagnose_order").then(|| json!({ "ui": { "resourceUri": URI } }));
        assert_eq!(tool.get("_meta"), link.as_ref(), "{}", tool["name"]);
    }
}

#[tokio::test]
async fn the_page_is_in_the_servers_language_and_asks_for_no_outside_access() {
    for (lang, tag, label) in [("en", "en", "{$count} not checked"), ("zh", "zh-Hans", "{$count} 项未检查")] {
        let read = Host::demo(lang).result("resources/read", json!({ "uri": URI })).await;
        let [contents] = read["contents"].as_array().unwrap().as_slice() else { panic!("{read}") };
        assert_eq!((&contents["uri"], &contents["mimeType"]), (&json!(URI), &json!(MIME_TYPE)));
        assert_eq!(contents["_meta"], json!({ "ui": { "prefersBorder": true } }));

        let page = contents["text"].as_str().unwrap();
        assert!(page.starts_with("<!DOCTYPE html>") && page.contains(&format!("<html lang=\"{tag}\">")));
        assert!(page.contains(label), "{page}");
        for outside in ["://", "src=", "href=", "url(", "@import"] {
            assert!(!page.contains(outside), "{outside}");
        }
    }
}

#[tokio::test]
async fn it_is_listed_only_for_a_host_that_can_show_it() {
    let mut host = Host::demo("en");
    assert_eq!(listed(&mut host).await, None);
    host.capabilities = showing("text/uri-list");
    assert_eq!(listed(&mut host).await, None);
    host.capabilities = showing(MIME_TYPE);
    assert_eq!(listed(&mut host).await.unwrap()["mimeType"], MIME_TYPE);
}

#[tokio::test]
async fn a_customer_can_neither_see_nor_read_it() {
    let customer = Caller::new("bot", [Scope::Read], Access::all_orders().only_customer("C-10233"));
    let mut host = Host::connect(server(&[]).for_caller(customer));
    host.capabilities = showing(MIME_TYPE);
    assert_eq!(listed(&mut host).await, None);
    let refusal = host.request("resources/read", json!({ "uri": URI })).await;
    assert!(refusal["error"]["message"].as_str().unwrap().contains("staff"), "{refusal}");
}

#[tokio::test]
async fn a_diagnosis_names_five_items_and_counts_the_rest() {
    let orders = "order_id,status,amount\nFIVE,paid,5\nSEVEN,paid,7\nNAMELESS,paid,1\nTORN,paid,2\n";
    let lines =
        |order: &str, count| (0..count).map(|n| format!("{order},S{n},Cup {n},1\n")).collect::<Vec<_>>().concat();
    let odd = "NAMELESS,S9,,2\nTORN,S1,Cup,1\nTORN,S2,Lid,many\n";
    let items = format!("order_id,sku,name,qty\n{}{}{odd}", lines("FIVE", 5), lines("SEVEN", 7));
    let mut host = Host::over(&[("orders.csv", orders), ("items.csv", &items)], &[]);

    let five: Value = (0..5).map(|n| json!({ "name": format!("Cup {n}"), "qty": 1 })).collect();
    for (order_id, items, omitted) in [
        ("FIVE", five.clone(), Value::Null),
        ("SEVEN", five, json!(2)),
        ("NAMELESS", json!([{ "sku": "S9", "qty": 2 }]), Value::Null),
        // The readable line alone would pass for the whole order.
        ("TORN", Value::Null, Value::Null),
    ] {
        let diagnosis = host.about("diagnose_order", order_id).await;
        assert_eq!((&diagnosis["items"], &diagnosis["items_omitted"]), (&items, &omitted), "{order_id}");
    }
    let without_feed = Host::over(&[("orders.csv", orders)], &[]).about("diagnose_order", "FIVE").await;
    assert_eq!(without_feed.get("items"), None);
}
