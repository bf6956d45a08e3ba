//! Nothing is served without an identity, nor beyond its scopes and access.

use orders_mcp::internal::ServerInternals;
use orders_mcp::{Access, Caller, ErrorKind, Scope};
use serde_json::{Value, json};

use crate::host::{Host, server};

fn reads() -> [(&'static str, Value); 4] {
    let arguments = json!({ "order_id": "ORD2026090142" });
    [
        ("tools/call", json!({ "name": "get_order", "arguments": arguments })),
        ("resources/read", json!({ "uri": "orders://sop/aftersale-codes" })),
        ("resources/read", json!({ "uri": "orders://orders/ORD2026090142" })),
        ("prompts/get", json!({ "name": "diagnose-order", "arguments": arguments })),
    ]
}

const LISTS: [&str; 3] = ["tools", "resources", "prompts"];

#[tokio::test]
async fn without_an_identity_everything_is_refused() {
    for server in [server(&[]), server(&[]).identified_by(|_| None)] {
        let mut host = Host::connect(server);
        let lists = LISTS.map(|list| (format!("{list}/list"), json!({})));
        for (method, params) in reads().map(|(method, params)| (method.to_owned(), params)).into_iter().chain(lists) {
            let response = host.request(&method, params).await;
            assert!(response["error"]["message"].as_str().unwrap().contains("no identity"), "{response}");
        }
    }
}

#[tokio::test]
async fn a_transport_can_identify_each_request() {
    let server = server(&[]).identified_by(|_| Some(Caller::new("ana", [Scope::Read], Access::all_orders())));
    assert_eq!(Host::connect(server).about("get_order", "ORD2026090142").await["status"], "refunding");
}

#[tokio::test]
async fn without_the_scope_nothing_is_listed_or_read() {
    let caller = Caller::new("ana", [Scope::Pii], Access::all_orders());
    let denied = server(&[]).call(&caller, "get_order", json!({ "order_id": "ORD2026090142" })).await;
    assert_eq!(denied.unwrap_err().kind(), ErrorKind::Denied);

    let mut host = Host::connect(server(&[]).for_caller(caller));
    for list in LISTS {
        assert_eq!(host.result(&format!("{list}/list"), json!({})).await[list], json!([]));
    }
    for (method, params) in reads() {
        let response = host.request(method, params).await.to_string();
        assert!(response.contains("needs the scope orders:read"), "{response}");
    }
}

#[tokio::test]
async fn every_lookup_is_made_with_the_callers_access() {
    let caller = Caller::new("ana", [Scope::Read], Access::all_orders().only_shops(["elsewhere".to_owned()]));
    let mut host = Host::connect(server(&[]).for_caller(caller));
    let report = host.request("resources/read", json!({ "uri": "orders://orders/ORD2026090142" })).await;
    assert!(report["error"]["message"].as_str().unwrap().contains("not found"), "{report}");
    for tool in host.tools().await {
        let arguments = match tool["inputSchema"]["required"][0].as_str().unwrap() {
            "customer_id" => json!({ "customer_id": "C-10233" }),
            // Policies belong to no order.
            _ if tool["name"] == "search_docs" || tool["name"] == "get_doc" => continue,
            "query" => {
                let found = host.call("find_orders", json!({ "query": "C-10233" })).await.unwrap();
                assert_eq!(found["orders"], json!([]));
                continue;
            }
            _ => json!({ "order_id": "ORD2026090142" }),
        };
        let error = host.call(tool["name"].as_str().unwrap(), arguments).await.unwrap_err();
        assert!(error.contains("was not found"), "{error}");
    }
}
