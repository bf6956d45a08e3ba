//! An access can be narrowed, but never widened that way.

use orders_domain::Access;

use crate::support::open;

const ORDERS: &str = "order_id,status,amount,shop,customer_id\nA1,paid,5,cn,ann\nA2,paid,5,us,bob\n";

#[tokio::test]
async fn narrowing_twice_leaves_what_both_allow() {
    let fixture = open("", &[("orders.csv", ORDERS)]);
    let sees = async |access: Access| {
        let finds = async |id| fixture.shop.order(&access, id, &[]).await.is_ok();
        [finds("A1").await, finds("A2").await]
    };
    let cn = Access::all_orders().only_shops(["cn".into()]);
    assert_eq!(sees(cn.clone().only_shops(["cn".into(), "us".into()])).await, [true, false]);
    assert_eq!(sees(cn.only_shops(["us".into()])).await, [false, false]);

    let ann = Access::all_orders().only_customer("ann");
    assert_eq!(sees(ann.clone().only_customer("ann")).await, [true, false]);
    assert_eq!(sees(ann.only_customer("bob")).await, [false, false]);
}
