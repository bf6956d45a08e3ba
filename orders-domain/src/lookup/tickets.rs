//! A customer's tickets.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::gather::{Answer, Gathered, Unknown};
use super::shop::checked_id;
use super::{Access, LookupError, Shop};
use crate::model::{Column, Exempt, Gap, Id, Kind, Ticket};
use crate::source::decode::Record;
use crate::source::{Failure, OpenFeed, Row, View};

type TicketRow<'a> = (&'a OpenFeed, Row<'a>);

/// One customer's tickets.
#[derive(Debug)]
#[non_exhaustive]
pub struct CustomerTickets {
    /// The id as it was read.
    pub customer_id: Id,
    /// Newest first.
    pub tickets: Vec<Ticket>,
    /// Why there may be more, as a sentence.
    pub incomplete: Option<String>,
}

impl Shop {
    /// The tickets that name the customer or one of their orders.
    ///
    /// A customer without tickets is "not found" only if the orders feeds rule them out.
    pub async fn tickets(&self, access: &Access, customer_id: &str) -> Result<CustomerTickets, LookupError> {
        let customer_id = checked_id(customer_id, self.0.ids.customer.as_ref())?;
        if &*customer_id == Id::GUEST {
            return Err(LookupError::NotFound(customer_id));
        }
        let view = self.0.sources.view().await;
        let customer = [SmolStr::new(&*customer_id)];
        let by_customer = view.ask(&[Kind::Orders, Kind::Tickets], Column::CustomerId, &customer).await;
        let their_orders = view.all_answered(Kind::Orders, &by_customer).map(|()| visible_ids(&by_customer, access));
        let order_ids = their_orders.as_deref().unwrap_or_default();
        let by_order = view.ask(&[Kind::Tickets], Column::OrderId, order_ids).await;

        let answers = || by_customer.iter().filter(|answer| answer.feed.kind == Kind::Tickets);
        let unavailable = |unknown| self.unavailable_in(&view, access, unknown);
        answers().next().ok_or(Unknown(Gap::NoFeed(Kind::Tickets), None)).map_err(unavailable)?;
        for (named, of_orders) in answers().zip(&by_order) {
            searched(named, of_orders, their_orders.as_ref().err()).map_err(unavailable)?;
        }
        let orders_down = their_orders.as_ref().err().filter(|unknown| unknown.0 == Gap::Failed(Kind::Orders));
        let rows = answers().chain(&by_order).flat_map(|answer| answer.iter().map(|row| (answer.feed, row)));
        let mut rows: Vec<TicketRow> = rows.collect();
        let mut withheld = None;
        if access.is_restricted() {
            // Failing only when there are tickets to sort out would tell that there are.
            orders_down.cloned().map_or(Ok(()), Err).map_err(unavailable)?;
            withheld = keep_visible(&view, access, order_ids, &mut rows).await.map_err(unavailable)?;
        }
        let mut tickets = decode(&view, &rows).map_err(unavailable)?;
        if tickets.is_empty() && their_orders.as_ref().is_ok_and(Vec::is_empty) {
            return Err(LookupError::NotFound(customer_id));
        }

        let mut ids: Vec<Id> = order_ids.iter().filter_map(|id| Id::stored(id)).collect();
        ids.extend(numbers_at_risk(&view, access, &tickets).await);
        let exempt = Exempt { contacts: access.shows_contacts(), ids: &ids };
        tickets.iter_mut().filter_map(|ticket| ticket.summary.as_mut()).for_each(|summary| summary.clear(&exempt));
        let partial = answers().any(|answer| answer.feed.partial).then_some(Gap::Partial(Kind::Tickets));
        let gap = partial.or(withheld).or(orders_down.map(|unknown| unknown.0));
        let incomplete = gap.map(|gap| self.0.rulebook.explain(gap, None));
        Ok(CustomerTickets { customer_id, tickets, incomplete })
    }
}

/// The distinct ids of the orders in these answers that the caller may see.
pub(super) fn visible_ids(answers: &[Answer], access: &Access) -> Vec<SmolStr> {
    let orders = answers.iter().filter(|answer| answer.feed.kind == Kind::Orders).flat_map(Answer::iter);
    let ids: BTreeSet<_> =
        orders.filter(|row| access.allows(*row)).filter_map(|row| row.text(Column::OrderId)).collect();
    ids.into_iter().map(SmolStr::new).collect()
}

/// A feed must answer by the customer or by their orders, and fail at neither.
fn searched(named: &Answer, of_orders: &Answer, orders_unknown: Option<&Unknown>) -> Result<(), Unknown> {
    match (&named.rows, &of_orders.rows) {
        (Err(failure @ Failure::Unavailable(_)), _) | (_, Err(failure @ Failure::Unavailable(_))) => {
            Err(Unknown::failed(Kind::Tickets, failure))
        }
        (Ok(_), _) => Ok(()),
        (Err(_), Ok(_)) => orders_unknown.cloned().map_or(Ok(()), Err),
        (Err(failure), Err(_)) => Err(Unknown::failed(Kind::Tickets, failure)),
    }
}

fn decode(view: &View, rows: &[TicketRow]) -> Result<Vec<Ticket>, Unknown> {
    let tickets = rows.iter().map(|(feed, row)| Ticket::decode(&view.cells(feed, *row, None)));
    let mut tickets: Vec<_> =
        tickets.collect::<Result<_, _>>().map_err(|cell| Unknown::unreadable(Kind::Tickets, &cell))?;
    // A ticket may come once by its customer and once by its order, each time with only that key.
    tickets.sort_by(|a, b| b.cmp(a));
    let mut seen = BTreeSet::new();
    tickets.retain(|ticket| seen.insert((ticket.ticket_id.clone(), ticket.created_at)));
    Ok(tickets)
}

/// Keeps the tickets of orders that are the caller's alone, and says so if that leaves out one of `their_orders`.
/// It works on rows, so that a hidden ticket that can't be decoded fails nothing.
async fn keep_visible(
    view: &View<'_>,
    access: &Access,
    their_orders: &[SmolStr],
    rows: &mut Vec<TicketRow<'_>>,
) -> Result<Option<Gap>, Unknown> {
    let named = rows.iter().filter_map(|(_, row)| row.text(Column::OrderId)).map(SmolStr::new);
    let ids = Vec::from_iter(named.chain(their_orders.iter().cloned()).collect::<BTreeSet<_>>());
    let visible = view.gather(&ids, &[]).await?.exclusive_ids(access);
    rows.retain(|(_, row)| row.text(Column::OrderId).is_some_and(|id| visible.contains(id)));
    Ok(their_orders.iter().any(|id| !visible.contains(id)).then_some(Gap::RepeatedOrder))
}

/// The payment, refund and tracking numbers of the orders whose tickets have something to mask, since such a number
/// may look like a phone or a card. If they can't be read, more is masked.
async fn numbers_at_risk(view: &View<'_>, access: &Access, tickets: &[Ticket]) -> Vec<Id> {
    let masked = tickets.iter().filter(|ticket| ticket.summary.as_ref().is_some_and(|s| s.to_string().contains('*')));
    let ids: BTreeSet<_> = masked.filter_map(|ticket| ticket.order_id.as_deref().map(SmolStr::new)).collect();
    if ids.is_empty() {
        return Vec::new();
    }
    let ids = Vec::from_iter(ids);
    let Ok(batch) = view.gather(&ids, &[Kind::Payments, Kind::Refunds, Kind::Shipments]).await else {
        return Vec::new();
    };
    let numbers = |order| if let Gathered::Case(case) = order { case.own_ids() } else { Vec::new() };
    batch.orders(access).flat_map(numbers).collect()
}
