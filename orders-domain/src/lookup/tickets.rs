//! A customer's tickets.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::gather::{Answer, Unknown};
use super::shop::checked_id;
use super::{Access, LookupError, Shop};
use crate::model::{Column, Exempt, Gap, Id, Kind, Ticket};
use crate::source::decode::Record;
use crate::source::{Failure, View};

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
        if &*customer_id == "0" {
            return Err(LookupError::NotFound(customer_id));
        }
        let view = self.0.sources.view().await;
        let customer = [SmolStr::new(&*customer_id)];
        let by_customer = view.ask(&[Kind::Orders, Kind::Tickets], Column::CustomerId, &customer).await;
        let their_orders = view.all_answered(Kind::Orders, &by_customer).map(|()| visible_ids(&by_customer, access));
        let order_ids = their_orders.as_deref().unwrap_or_default();
        let by_order = view.ask(&[Kind::Tickets], Column::OrderId, order_ids).await;

        let answers = || by_customer.iter().filter(|answer| answer.feed.kind == Kind::Tickets);
        let unavailable = |unknown| self.unavailable_in(&view, unknown);
        answers().next().ok_or(Unknown(Gap::NoFeed(Kind::Tickets), None)).map_err(unavailable)?;
        for (named, of_orders) in answers().zip(&by_order) {
            searched(named, of_orders, their_orders.as_ref().err()).map_err(unavailable)?;
        }
        let mut tickets = decode(&view, answers().chain(&by_order)).map_err(unavailable)?;
        if access.is_restricted() {
            keep_visible(&view, access, &mut tickets).await.map_err(unavailable)?;
        }
        if tickets.is_empty() && their_orders.as_ref().is_ok_and(Vec::is_empty) {
            return Err(LookupError::NotFound(customer_id));
        }

        let ids: Vec<Id> = order_ids.iter().filter_map(|id| Id::stored(id)).collect();
        let exempt = Exempt { contacts: access.shows_contacts(), ids: &ids };
        tickets.iter_mut().filter_map(|ticket| ticket.summary.as_mut()).for_each(|summary| summary.clear(&exempt));
        let partial = answers().any(|answer| answer.feed.partial).then_some(Gap::Partial(Kind::Tickets));
        let orders_down = their_orders.err().map(|unknown| unknown.0).filter(|gap| *gap == Gap::Failed(Kind::Orders));
        let incomplete = partial.or(orders_down).map(|gap| self.0.rulebook.explain(gap, None));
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

fn decode<'a>(view: &View, answers: impl Iterator<Item = &'a Answer<'a>>) -> Result<Vec<Ticket>, Unknown> {
    let mut tickets = Vec::new();
    for answer in answers {
        for row in answer.iter() {
            let ticket = Ticket::decode(&view.cells(answer.feed, row, None));
            tickets.push(ticket.map_err(|cell| Unknown::unreadable(Kind::Tickets, &cell))?);
        }
    }
    // A ticket may come once by its customer and once by its order, each time with only that key.
    tickets.sort_by(|a, b| b.cmp(a));
    let mut seen = BTreeSet::new();
    tickets.retain(|ticket| seen.insert((ticket.ticket_id.clone(), ticket.created_at)));
    Ok(tickets)
}

/// A restricted caller sees only the tickets of orders that they can see.
async fn keep_visible(view: &View<'_>, access: &Access, tickets: &mut Vec<Ticket>) -> Result<(), Unknown> {
    let named: BTreeSet<SmolStr> = tickets.iter().filter_map(|t| t.order_id.as_deref().map(SmolStr::new)).collect();
    let orders = view.ask(&[Kind::Orders], Column::OrderId, &Vec::from_iter(named)).await;
    view.all_answered(Kind::Orders, &orders)?;
    let visible = visible_ids(&orders, access);
    tickets.retain(|ticket| ticket.order_id.as_deref().is_some_and(|id| visible.iter().any(|known| known == id)));
    Ok(())
}
