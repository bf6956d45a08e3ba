//! `get_shipment`: an order's parcels, and a page of their carriers' scans.

use std::cmp::Reverse;

use orders_domain::model::{
    Direction, FreeText, Id, Kind, Label, Shipment, ShipmentEvent, ShipmentStatus, Status, Time,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{case, incomplete, pager};
use crate::{Call, Tool, ToolError};

const NAME: &str = "get_shipment";
const KINDS: &[Kind] = &[Kind::Shipments, Kind::ShipmentEvents];

pub(super) fn tool() -> Tool {
    Tool::new(NAME, run).cutting(&["shipments"])
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    order_id: String,
    #[serde(default = "default_limit")]
    #[schemars(range(min = 1, max = 100))]
    limit: usize,
    cursor: Option<String>,
}

fn default_limit() -> usize {
    5
}

#[derive(Serialize, JsonSchema)]
struct Output {
    order_id: Id,
    /// Newest first. Left out when unknown, as `events` is.
    #[serde(skip_serializing_if = "Option::is_none")]
    shipments: Option<Vec<ShipmentRow>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    events: Option<Vec<EventRow>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    events_total: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    incomplete: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct ShipmentRow {
    #[serde(skip_serializing_if = "Option::is_none")]
    tracking_no: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    carrier: Option<Label>,
    direction: Direction,
    status: Status<ShipmentStatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    raw_status: Option<Label>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shipped_at: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    delivered_at: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    updated_at: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
struct EventRow {
    at: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    tracking_no: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status<ShipmentStatus>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    raw_status: Option<Label>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<FreeText>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<FreeText>,
}

async fn run(call: Call, arguments: Arguments) -> Result<Output, ToolError> {
    let case = case(&call, &arguments.order_id, KINDS).await?;
    let pager = pager(&call, &(NAME, &case.order.order_id), arguments.limit, arguments.cursor.as_deref())?;
    let scans = case.shipment_events.known();
    let page = scans.map(|scans| {
        pager.page(scans.iter().rev(), |scan| Reverse(scan.at.unix_seconds()), |scan| EventRow::from(*scan))
    });
    let (events, next_cursor) = page.map_or((None, None), |page| (Some(page.rows), page.next_cursor));
    Ok(Output {
        order_id: case.order.order_id.clone(),
        shipments: case.shipments.known().map(|parcels| parcels.iter().rev().map(ShipmentRow::from).collect()),
        events,
        events_total: scans.map(<[_]>::len),
        next_cursor,
        incomplete: incomplete(&call, &case, KINDS),
    })
}

impl From<&Shipment> for ShipmentRow {
    fn from(parcel: &Shipment) -> Self {
        Self {
            tracking_no: parcel.tracking_no.clone(),
            carrier: parcel.carrier.clone(),
            direction: parcel.direction,
            status: parcel.status.clone(),
            raw_status: parcel.status.raw().cloned(),
            shipped_at: parcel.shipped_at.value().copied(),
            delivered_at: parcel.delivered_at.value().copied(),
            updated_at: parcel.updated_at.value().copied(),
        }
    }
}

impl From<&ShipmentEvent> for EventRow {
    fn from(scan: &ShipmentEvent) -> Self {
        Self {
            at: scan.at,
            tracking_no: scan.tracking_no.clone(),
            status: scan.status.clone(),
            raw_status: scan.status.as_ref().and_then(Status::raw).cloned(),
            location: scan.location.clone(),
            note: scan.note.clone(),
        }
    }
}
