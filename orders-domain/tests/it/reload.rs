//! Files that change under an open shop.

use std::fs;
use std::time::Duration;

use orders_domain::internal::ShopInternals;
use serde_json::Value;

use crate::support::{ALL, Fixture, open};

const ORDERS: &str = "order_id,status,amount\nA,paid,100\n";
const MORE_ORDERS: &str = "order_id,status,amount\nA,paid,200\nB,paid,5\n";
const PAYMENTS: &str = "order_id,status,amount\nA,succeeded,100\n";

async fn loaded(files: &[(&str, &str)]) -> Fixture {
    let fixture = open("", files);
    fixture.shop.warm_up().await;
    fixture
}

fn write(fixture: &Fixture, name: &str, content: &str) {
    fs::write(fixture.folder.path().join(name), content).unwrap();
}

/// The first diagnosis of order A that is as expected.
async fn eventually(fixture: &Fixture, is_expected: impl Fn(&Value) -> bool) -> Value {
    let mut diagnosis = Value::Null;
    for _ in 0..1200 {
        diagnosis = serde_json::to_value(fixture.shop.diagnose(ALL, "A").await.ok()).unwrap();
        if is_expected(&diagnosis) {
            return diagnosis;
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    panic!("still {diagnosis}");
}

fn problem(diagnosis: &Value) -> Option<&str> {
    diagnosis["snapshots"][0]["problems"][0].as_str()
}

#[tokio::test]
async fn added_replaced_and_renamed_files_are_noticed() {
    let fixture = loaded(&[("orders.csv", ORDERS)]).await;
    write(&fixture, "payments.csv", PAYMENTS);
    eventually(&fixture, |diagnosis| diagnosis["ledger"]["paid"] == "100.00").await;

    write(&fixture, "orders.csv", &ORDERS.replace("100", "200"));
    eventually(&fixture, |diagnosis| diagnosis["ledger"]["due"] == "200.00").await;

    let folder = fixture.folder.path();
    fs::rename(folder.join("payments.csv"), folder.join("payments.bak")).unwrap();
    assert_eq!(problem(&eventually(&fixture, |diagnosis| diagnosis["ledger"]["paid"].is_null()).await), None);
}

#[tokio::test]
async fn broken_files_leave_the_last_good_data_until_they_are_mended() {
    let survives = async |damage: fn(&Fixture), cause: &str| {
        let fixture = loaded(&[("orders.csv", ORDERS), ("payments.csv", PAYMENTS)]).await;
        damage(&fixture);
        let held = eventually(&fixture, |diagnosis| problem(diagnosis).is_some()).await;
        assert!(problem(&held).unwrap().contains(cause), "{held}");
        assert_eq!([&held["ledger"]["due"], &held["ledger"]["paid"]], ["100.00"; 2], "{cause}");

        fs::create_dir_all(fixture.folder.path()).unwrap();
        write(&fixture, "orders.csv", MORE_ORDERS);
        write(&fixture, "payments.csv", PAYMENTS);
        assert_eq!(problem(&eventually(&fixture, |diagnosis| diagnosis["ledger"]["due"] == "200.00").await), None);
    };
    tokio::join!(
        survives(|shop| write(shop, "orders.csv", ""), "orders.csv"),
        survives(|shop| write(shop, "orders.csv", "order_id,sta"), "orders.csv"),
        survives(|shop| write(shop, "orders.csv", "order_id,status,amount\nA,paid,20"), "orders.csv looks cut off"),
        survives(|shop| write(shop, "payments.csv", "order_id,status,amount\n"), "payments.csv looks cut off"),
        survives(|shop| fs::remove_file(shop.folder.path().join("orders.csv")).unwrap(), "orders"),
        survives(|shop| fs::remove_dir_all(shop.folder.path()).unwrap(), "can't be listed"),
    );
}

#[tokio::test]
async fn an_empty_line_vouches_for_a_file_that_lost_its_last_rows() {
    let fixture = loaded(&[("orders.csv", &format!("{ORDERS}B,paid,5\n"))]).await;
    write(&fixture, "orders.csv", ORDERS);
    eventually(&fixture, |diagnosis| problem(diagnosis).is_some()).await;
    assert!(fixture.shop.order(ALL, "B", &[]).await.is_ok());

    write(&fixture, "orders.csv", &format!("{ORDERS}\n"));
    eventually(&fixture, |diagnosis| problem(diagnosis).is_none()).await;
    assert!(fixture.shop.order(ALL, "B", &[]).await.is_err());
}

#[tokio::test]
async fn a_failed_first_load_heals() {
    let fixture = loaded(&[("orders.csv", "order_id,sta")]).await;
    assert!(fixture.shop.order(ALL, "A", &[]).await.is_err());
    write(&fixture, "orders.csv", ORDERS);
    assert_eq!(problem(&eventually(&fixture, |diagnosis| diagnosis["ledger"]["due"] == "100.00").await), None);
}
