//! The made-up shop's tables.

/// A file, and the table of the same name.
#[derive(Clone, Copy)]
pub(crate) struct Feed {
    pub(crate) name: &'static str,
    pub(crate) header: &'static str,
}

pub(crate) const FEEDS: [Feed; 8] = [
    Feed {
        name: "orders",
        header: "order_id,customer_id,status,amount,created_at,paid_at,cancelled_at,deliver_by,phone",
    },
    Feed { name: "items", header: "order_id,sku,name,qty,price" },
    Feed { name: "payments", header: "order_id,payment_id,channel_no,method,status,amount,paid_at,dispute" },
    Feed { name: "refunds", header: "order_id,refund_id,status,amount,fail_reason,requested_at,updated_at" },
    Feed { name: "shipments", header: "order_id,tracking_no,carrier,status,shipped_at,delivered_at,updated_at" },
    Feed { name: "shipment_events", header: "order_id,tracking_no,at,status,location" },
    Feed { name: "returns", header: "order_id,return_id,status,amount,requested_at,received_at" },
    Feed { name: "tickets", header: "order_id,ticket_id,customer_id,type,status,created_at,summary" },
];

impl Feed {
    pub(crate) fn select(self) -> String {
        format!("SELECT {} FROM {}", self.header, self.name)
    }

    /// In PostgreSQL, with the types that a shop would choose.
    pub(crate) fn definition(self) -> String {
        let column = |name: &str| match name {
            "amount" | "price" => format!("{name} numeric(12, 2)"),
            "qty" => format!("{name} integer"),
            "at" | "deliver_by" => format!("{name} timestamp"),
            _ if name.ends_with("_at") => format!("{name} timestamp"),
            _ => format!("{name} text"),
        };
        format!("CREATE TABLE {} ({})", self.name, self.header.split(',').map(column).collect::<Vec<_>>().join(", "))
    }
}
