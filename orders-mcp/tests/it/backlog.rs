//! `list_issues` groups by cause.

use serde_json::{Value, json};

use crate::cases::{csv, pages};
use crate::demo::assert_has;
use crate::host::Host;

/// Forty failed refunds: three for an expired card, in dollars, and the rest for a low balance.
fn shop() -> Host {
    let currency = |n| if n < 3 { "USD" } else { "CNY" };
    let day = |n: usize| format!("2026-08-{:02}", n % 28 + 1);
    let orders = csv("order_id,status,amount,currency,created_at", 40, |n| {
        format!("A{n},refunding,50,{},{}", currency(n), day(n))
    });
    let refunds = csv("order_id,status,amount,fail_reason,updated_at", 41, |n| {
        format!("A{n},failed,12.50,{},{}", if n < 3 { "expired_or_canceled_card" } else { "NOT_ENOUGH" }, day(n))
    });
    Host::over(&[("orders.csv", &(orders + "BAD,paid,x,CNY,\n,paid,1,CNY,\n")), ("refunds.csv", &refunds)], &[])
}

async fn list(arguments: Value) -> Result<Value, String> {
    shop().call("list_issues", arguments).await
}

#[tokio::test]
async fn one_cause_is_one_line_with_the_money_at_stake() {
    let result = list(json!({ "code": "refund_rejected" })).await.unwrap();
    assert_has(&result, &json!({ "scanned": 42, "complete": true, "unmatched": { "refunds": 1 } }));
    let [card, balance] = result["groups"].as_array().unwrap().as_slice() else { panic!("{result}") };
    assert_has(
        card,
        &json!({ "reason": "CARD_EXPIRED", "orders": 3, "amounts": [{ "currency": "USD", "amount": "37.50" }] }),
    );
    assert_has(
        balance,
        &json!({ "orders": 37, "oldest": "2026-08-01", "amounts": [{ "currency": "CNY", "amount": "462.50" }] }),
    );
    let unchecked = result["not_checked"].as_array().unwrap();
    assert_eq!(unchecked.iter().map(|group| group["orders"].as_u64().unwrap()).sum::<u64>(), 2);
}

#[tokio::test]
async fn filters_by_owner_and_creation_time() {
    assert_eq!(list(json!({ "owner": "logistics" })).await.unwrap()["issues"], json!([]));
    let result = list(json!({ "since": "2026-08-27" })).await.unwrap();
    assert_has(&result, &json!({ "since": "2026-08-27", "scanned": 4 }));
    assert_eq!(result["issues"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn pages_come_oldest_first_and_hold_each_issue_once() {
    let issues = pages(&mut shop(), "list_issues", json!({ "limit": 7 }), "issues").await.concat();
    assert!(issues.is_sorted_by_key(|issue| issue["since"].as_str()));
    let orders: std::collections::BTreeSet<_> = issues.iter().map(|issue| issue["order_id"].as_str()).collect();
    assert_eq!((issues.len(), orders.len()), (40, 40));
}

#[tokio::test]
async fn bad_input_says_what_is_accepted() {
    assert!(list(json!({ "code": "LATE" })).await.unwrap_err().contains("DELIVERED_LATE"));
    assert!(list(json!({ "owner": "boss" })).await.unwrap_err().contains("finance"));
    assert!(list(json!({ "since": "last week" })).await.unwrap_err().contains("2026-09-01"));
    assert!(list(json!({ "cursor": "x" })).await.unwrap_err().contains("next_cursor"));
}
