//! `[rules]`, `[refund_windows]`, `[calendar]` and `[codes]`. Today is Thursday 17 September.

use super::{check, said};
use crate::support::{HEAD, try_open};

#[tokio::test]
async fn a_rule_can_be_given_another_threshold_or_turned_off() {
    let table = "
        found | at the new threshold      | order paid_at=-72h
        clear | a second short            | order paid_at=-71h59m59s
        found | ship_by still comes first | order paid_at=-1h ship_by=-1s";
    check("SHIP_OVERDUE", "order paid; set rules.SHIP_OVERDUE.after='72h'", table).await;
    let table = "
        clear | off                      | set rules.SHIP_OVERDUE.enabled=false
        clear | off, and not missed      | set rules.SHIP_OVERDUE.enabled=false; down shipments
        found | another rule's threshold | set rules.TICKET_OVERDUE.after='90d'";
    check("SHIP_OVERDUE", "order paid", table).await;
}

#[tokio::test]
async fn refund_windows_go_by_method_then_family() {
    let table = "
        clear | by default                   |
        found | its family                   | set refund_windows.card='2 business days'
        clear | one day more                 | set refund_windows.card='3 business days'
        found | elapsed time                 | set refund_windows.card='72h'
        clear | the method before its family | set refund_windows.card='1h'; set refund_windows.credit_card='5d'
        clear | another method               | set refund_windows.wechat='1h'";
    check(
        "REFUND_STUCK",
        "order refunding; refund processing method=Credit_Card updated_at=2026-09-14T09:00:00",
        table,
    )
    .await;
    let table = "
        found | a method of the shop's own | set refund_windows.boleto='1d'
        found | any other method           | set refund_windows.default='1d'";
    check("REFUND_STUCK", "order refunding; refund processing method=boleto updated_at=-2d", table).await;
}

#[tokio::test]
async fn the_calendar_moves_business_days_only() {
    let table = "
        found | Friday's ends on Wednesday |
        clear | or after a holiday, today  | set calendar.holidays=[2026-09-14]
        found | a holiday at the weekend   | set calendar.holidays=[2026-09-12]
        found | a workday makes up for it  | set calendar.holidays=[2026-09-14]; set calendar.workdays=[2026-09-13]";
    check("REFUND_STUCK", "order refunding; refund processing method=wechat updated_at=2026-09-11", table).await;
    let table = "
        found | a wallet knows no holidays | set calendar.holidays=[2026-09-16, 2026-09-17]";
    check("REFUND_STUCK", "order refunding; refund processing method=wallet updated_at=-25h", table).await;
}

#[tokio::test]
async fn a_shops_own_words_come_before_ours() {
    let own = "order refunding; payment succeeded; set rules.REFUND_REJECTED.action='Call Li'; \
        set codes.RISK={ meaning='held by risk control', action='Ask risk' }; set codes.CARD_EXPIRED.action='Voucher'";
    let failed = |code: &str| format!("{own}; refund failed fail_reason={code}");
    for (code, reason, action) in [
        ("risk", "RISK", "Ask risk"),
        ("expired_or_canceled_card", "CARD_EXPIRED", "Voucher"),
        ("declined", "declined", "Call Li"),
    ] {
        assert_eq!(said("REFUND_REJECTED", "reason", &failed(code)).await, reason);
        assert_eq!(said("REFUND_REJECTED", "action", &failed(code)).await, action);
    }
    assert!(said("REFUND_REJECTED", "summary", &failed("RISK")).await.contains("held by risk control"));
}

#[test]
fn a_wrong_setting_is_refused_with_its_fix() {
    for (setting, expected) in [
        ("rules.SHIP_OVERDU.enabled = false", "`SHIP_OVERDUE`"),
        ("rules.OVER_REFUND.after = '1h'", "no threshold"),
        ("rules.SHIP_OVERDUE.after = '-1h'", "\"72h\""),
        ("refund_windows.card = 'a week'", "\"5 business days\""),
        ("calendar.holiday = []", "holidays"),
        ("codes.RISK.advice = 'Ask'", "action"),
    ] {
        let config = format!("{HEAD}{setting}\n[sources.files]\npath = '.'");
        let error = try_open(&config, &[("orders.csv", "order_id,status,amount\n")]).err().unwrap().to_string();
        assert!(error.contains(expected), "{setting}: {error}");
    }
}
