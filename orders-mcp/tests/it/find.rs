//! `find_orders` takes what people paste.

use serde_json::{Value, json};

use crate::cases::{csv, pages};
use crate::host::Host;

const FILES: &[(&str, &str)] = &[
    (
        "orders.csv",
        "order_id,status,amount,customer_id,phone,email,created_at\n\
         #1001,paid,50,C1,+86 13800138000,Li.Lei@Example.com,2026-09-01\n\
         ORD7,paid,50,C1,13800138000,,2026-09-02\n\
         555,paid,50,0,07911 123456,,2026-09-03\n\
         BAD,paid,fifty,C2,,,2026-09-04\n",
    ),
    (
        "payments.csv",
        "order_id,status,amount,payment_id,channel_no\nORD7,succeeded,50,555,4200000925202101284997714292\n",
    ),
    ("refunds.csv", "order_id,status,amount,refund_id\n555,failed,5,RF-1\nGONE,failed,5,RF-2\n"),
    ("shipments.csv", "order_id,status,tracking_no\n#1001,shipped,SF1402988301142\n555,shipped,1z 999 aa1\n"),
    ("tickets.csv", "ticket_id,status,order_id\nTK-1,open,ORD7\n"),
];

async fn find(host: &mut Host, query: impl Into<Value>) -> Value {
    host.call("find_orders", json!({ "query": query.into() })).await.unwrap()
}

#[tokio::test]
async fn matches_every_key_after_normalising() {
    let mut host = Host::over(FILES, &[]);
    for (query, expected) in [
        ("1001", "#1001 order_id"),
        ("ord 7", "ORD7 order_id"),
        ("c1", "ORD7 customer_id, #1001 customer_id"),
        ("+86 138-0013-8000", "ORD7 phone, #1001 phone"),
        ("１３８００１３８０００", "ORD7 phone, #1001 phone"),
        ("0086 13800138000", "ORD7 phone, #1001 phone"),
        ("+44 7911 123456", "555 phone"),
        (" LI.LEI@example.COM ", "#1001 email"),
        ("555", "555 order_id, ORD7 payment_id"),
        ("4200000925202101284997714292", "ORD7 channel_no"),
        ("RF-1", "555 refund_id"),
        ("sf 1402 9883 01142", "#1001 tracking_no"),
        ("1Z999AA1", "555 tracking_no"),
        ("TK-1", "ORD7 ticket_id"),
        ("C2", "BAD customer_id"),
        ("RF-2", ""),
        ("0", ""),
        ("138001380", ""),
        ("#", ""),
    ] {
        let result = find(&mut host, query).await;
        let rows = result["orders"].as_array().unwrap().iter();
        let rows = rows.map(|row| format!("{} {}", row["order_id"], row["matched_by"]).replace('"', ""));
        assert_eq!(rows.collect::<Vec<_>>().join(", "), expected, "{query}");
    }
}

#[tokio::test]
async fn no_match_says_what_was_searched_and_not_what_was_asked() {
    let files = [("orders.csv", "order_id,status,amount,phone\n"), ("refunds.csv", "order_id\n")];
    let result = find(&mut Host::over(&files, &[]), 13_900_139_000_u64).await;
    assert_eq!(result["orders"], json!([]));
    assert!(result["note"].as_str().unwrap().contains("order_id, phone."), "{result}");
    assert!(result["not_searched"].as_array().unwrap().contains(&json!("email")));
    assert!(result["incomplete"][0].as_str().unwrap().contains("refunds.csv"));
    assert!(!result.to_string().contains("13900139000"));
}

#[tokio::test]
async fn bad_input_says_what_is_accepted() {
    let mut host = Host::over(FILES, &[]);
    assert!(host.call("find_orders", json!({ "query": "  " })).await.unwrap_err().contains("phone"));
    assert!(
        host.call("find_orders", json!({ "query": "C1", "cursor": "x" })).await.unwrap_err().contains("next_cursor")
    );
}

#[tokio::test]
async fn one_match_past_the_limit_gives_a_cursor() {
    let orders = csv("order_id,status,amount,customer_id", 101, |n| format!("A{n},paid,5,C1"));
    let mut host = Host::over(&[("orders.csv", &orders)], &[]);
    let pages = pages(&mut host, "find_orders", json!({ "query": "C1", "limit": 100 }), "orders").await;
    assert_eq!(pages.iter().map(Vec::len).collect::<Vec<_>>(), [100, 1]);
}
