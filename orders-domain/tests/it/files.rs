//! Files as SQL tables, and cells as values.

use orders_domain::LookupError;
use orders_domain::model::Kind;

use crate::support::{ALL, Fixture, finding, open, why_not_checked};

fn with_select(select: &str, table: &str) -> Fixture {
    open(&format!("[[orders]]\nsource = 'files'\nselect = '''{select} '''"), &[("Export.csv", table)])
}

async fn amount(fixture: &Fixture, id: &str) -> Result<String, LookupError> {
    Ok(fixture.shop.order(ALL, id, &[]).await?.order.amount.to_string())
}

#[tokio::test]
async fn numbers_compare_as_numbers_even_inside_expressions() {
    let table = "no,total,refund\nA,9.50,0.00\nB,100.00,10.00\nC,20.00,\n";
    for condition in ["refund > 0", "coalesce(refund, 0) > 0", "total > 50", "refund <> 0"] {
        let select = format!("SELECT no AS order_id, 'paid' AS status, total AS amount FROM export WHERE {condition}");
        let fixture = with_select(&select, table);
        assert_eq!(amount(&fixture, "B").await.unwrap(), "100.00", "{condition}");
        assert!(matches!(amount(&fixture, "A").await, Err(LookupError::NotFound(_))), "{condition}");
    }
}

#[tokio::test]
async fn ids_come_out_as_typed_and_stay_apart() {
    for ids in [["007", "7"], ["1.10", "1.1"], ["2033735037361704962", "2033735037361704963"]] {
        let table = format!("x,total\n{},1\n{},2\n", ids[0], ids[1]);
        let select = "SELECT x AS order_id, 'paid' AS status, sum(total) AS amount FROM export GROUP BY x";
        let fixture = with_select(select, &table);
        assert_eq!(amount(&fixture, ids[0]).await.unwrap(), "1.00");
        assert_eq!(amount(&fixture, ids[1]).await.unwrap(), "2.00");
    }
}

#[tokio::test]
async fn a_wrong_select_is_unavailable_and_names_the_nearest_name() {
    for (select, expected) in [
        (
            r#"SELECT no AS order_id, "stat" AS status, 1 AS amount FROM export"#,
            "no column `stat`; the nearest is `state`",
        ),
        ("SELECT no AS order_id, state AS status, 1 AS amount FROM exprt", "no table `exprt`; the nearest is `export`"),
        ("SELECT no AS order_id, state AS status, 1 AS amont FROM export", "the nearest one is `amount`"),
        ("SELECT no AS order_id, state AS status FROM export", "required column `amount` is missing"),
        ("DELETE FROM export", "must be a SELECT"),
    ] {
        let error = amount(&with_select(select, "no,state\nA,paid\n"), "A").await.unwrap_err();
        assert!(matches!(&error, LookupError::Unavailable(why) if why.contains(expected)), "{error}");
    }
}

#[tokio::test]
async fn many_files_form_one_table_by_column_name() {
    let files = [("a_1.csv", "order_id,status,amount\nA,paid,1\n"), ("a_2.csv", "amount,order_id,status\n2,B,paid\n")];
    let fixture = open("tables = { orders = 'a_*.csv' }", &files);
    assert_eq!(amount(&fixture, "A").await.unwrap(), "1.00");
    assert_eq!(amount(&fixture, "B").await.unwrap(), "2.00");
}

#[tokio::test]
async fn an_unreadable_row_spoils_only_its_own_order_and_feed() {
    let orders = "order_id,status,amount\nA,cancelled,5\nB,cancelled,5\nC,paid,x\nD,paid,1\nD,paid,2\n";
    let payments = "order_id,status,amount\nA,succeeded,five\nB,succeeded,5\n";
    let fixture =
        open("", &[("orders.csv", orders), ("payments.csv", payments), ("refunds.csv", "order_id,status,amount")]);
    let why = async |id| why_not_checked(&fixture.diagnose(id).await, "PAID_BUT_CANCELLED").map(str::to_owned);
    assert!(why("A").await.unwrap().contains("`amount` is \"five\""));
    assert!(finding(&fixture.diagnose("B").await, "PAID_BUT_CANCELLED").is_some());
    assert!(why("C").await.unwrap().contains("`amount` is \"x\""));
    assert!(why("D").await.unwrap().contains("more than once"));
}

#[tokio::test]
async fn a_file_that_cannot_be_loaded_shows_in_the_answer() {
    let fixture =
        open("", &[("orders.csv", "order_id,status,amount\nA,paid,5\n"), ("refunds.csv", "order_id,amount\n")]);
    let why = why_not_checked(&fixture.diagnose("A").await, "REFUND_REJECTED").unwrap().to_owned();
    assert!(why.contains("refunds.csv") && why.contains("`status`"), "{why}");
}

#[tokio::test]
async fn settings_say_how_cells_are_read() {
    let feed =
        "timezone = 'UTC'\n[[orders]]\nsource = 'files'\nmoney = 'minor'\ntime = 'unix_ms'\nstatus = { 1 = 'paid' }";
    let orders = "order_id,status,amount,currency,customer_id,created_at,paid_at,ship_by\n\
                  A,1,1200,JPY,0,1789435800000,2026-09-15 01:30:00,0000-00-00 00:00:00\n";
    let order = open(feed, &[("orders.csv", orders)]).shop.order(ALL, " Ａ ", &[Kind::Items]).await.unwrap().order;
    assert_eq!((order.status.known().unwrap().as_str(), order.amount.to_string().as_str()), ("paid", "1200"));
    assert_eq!(order.created_at.value().unwrap().to_string(), "2026-09-15T09:30:00+08:00");
    assert_eq!(order.paid_at, order.created_at);
    assert_eq!((order.customer_id, order.ship_by), (None, None));
}

#[tokio::test]
async fn a_snapshot_is_as_old_as_its_newest_file() {
    let fixture = crate::support::try_open(
        "currency = 'CNY'\n[sources.files]\npath = '.'",
        &[("orders.csv", "order_id,status,amount\nA,paid,5\n")],
    )
    .unwrap();
    let file = std::fs::File::options().write(true).open(fixture.folder.path().join("orders.csv")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_700_000_000)).unwrap();
    assert_eq!(fixture.diagnose("A").await["snapshots"][0]["as_of"], "2023-11-14T22:13:20+00:00");
}

#[tokio::test]
async fn money_without_a_currency_names_the_file_the_column_and_the_fix() {
    let files = [("Orders.csv", "order_id,status,amount\nA,paid,5\n")];
    let error =
        amount(&crate::support::try_open("[sources.files]\npath = '.'", &files).unwrap(), "A").await.unwrap_err();
    assert!(error.to_string().contains("Orders.csv: `amount` has no known currency; pass --currency"), "{error}");
}
