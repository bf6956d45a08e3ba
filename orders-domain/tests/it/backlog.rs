//! A scan's limits.

use std::time::{Duration, Instant};

use orders_domain::BacklogQuery;
use orders_domain::internal::ShopInternals;

use crate::support::{ALL, open};

#[tokio::test]
async fn a_scan_that_runs_out_of_time_says_so() {
    let orders: String = (0..20_000).map(|n| format!("A{n},paid,5\n")).collect();
    let fixture = open("", &[("orders.csv", format!("order_id,status,amount\n{orders}"))]);
    fixture.shop.warm_up().await;
    // Where the deadline falls depends on the machine, so it moves until it falls inside the scan.
    for milliseconds in (2..14).map(|power| 1 << power) {
        let deadline = Instant::now() + Duration::from_millis(milliseconds);
        if let Ok(backlog) = fixture.shop.backlog(ALL, &BacklogQuery::default(), deadline).await {
            assert!(backlog.scanned < 20_000 && backlog.incomplete[0].contains("ran out of time"), "{backlog:?}");
            return;
        }
    }
    panic!("no scan started");
}
