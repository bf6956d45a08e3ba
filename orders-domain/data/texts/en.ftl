# A value that a record lacks is "none". A rule's title is in lower case, because it is used inside sentences.

## Conclusions and cautions

conclusion =
    .problem = Action needed by { $owner }: { $title }{ $cause ->
        [none] {""}
       *[other] {" "}({ $cause })
    }{ $others ->
        [none] {""}
       *[other] , and { $others } more below
    }.
    .info = { $unchecked ->
        [none] No problem found; note that { $title }.
       *[other] No problem found so far ({ $title }), but { $unchecked } of the rules could not be checked.
    }
    .clear = { $unchecked ->
        [none] No problem found.
       *[other] No problem found so far, but { $unchecked } of the rules could not be checked.
    }
    .unreadable = The order exists, but its own record can't be read, so nothing was checked.

more-records = { $summary } The same goes for { $count } more.

caution =
    .open-dispute = Hold: send no money while the payment is disputed, or the customer may be paid twice. Diagnose the order again once the dispute is closed.
    .nothing-refundable = Send no money yet: by the records, nothing of this order is left to refund. Ask finance whether the customer has already been paid back, or never paid.
    .unverified = First check at the gateway that this hasn't been put right, because our records are incomplete or old. If it hasn't: { $action }

owner =
    .support = support
    .finance = finance
    .warehouse = the warehouse
    .logistics = logistics
    .engineering = engineering

## What isn't known

feed =
    .orders = orders
    .items = items
    .payments = payments
    .refunds = refunds
    .shipments = shipments
    .shipment_events = shipment_events
    .returns = returns
    .tickets = tickets

cause = { $cause ->
    [none] {""}
   *[other] {" "}({ $cause })
}

gap =
    .failed = The { $feed } feed is unavailable{ cause }.
    .unreadable = A row of the { $feed } feed has an unreadable `{ $field }`{ cause }.
    .repeated-order = The order's id appears more than once in the orders feed.
    .no-feed = No { $feed } feed is configured.
    .no-field = The { $feed } feed doesn't supply `{ $field }`.
    .empty-field = A row of the { $feed } feed has no `{ $field }`.
    .unknown-status = A status in the { $feed } feed maps to none that we know.
    .partial = The { $feed } feed is partial, so a missing row proves nothing.
    .indistinct = Two { $feed } feeds give equal amounts and share no id: it may be one transaction or two.
    .mixed-currencies = The order's money is in more than one currency.
    .outdated = The { $feed } data is older than another record of this order.
    .untracked = A parcel has left, but isn't tracked further.

## The handbook

unit =
    .hours = { $count } h
    .minutes = { $count } min

handbook =
    .findings =
        # After-sales handbook

        Each rule ends found, clear or not checked. "Not checked" never means that all is well.

        ## Findings

        | Code | Severity | Owner | Meaning | Action |
        |---|---|---|---|---|
    .failures =
        ## Refund failure codes

        These are the `reason` of `REFUND_REJECTED`. A gateway's code that isn't listed is passed on as it is.

        | Code | Meaning | Action |
        |---|---|---|

## Refund failure codes

failure-other = the gateway's code is { $code }
failure-CARD_EXPIRED =
    .meaning = the customer's card has expired or was cancelled
    .action = Don't retry this card. Confirm who the customer is through the contact on the order, agree on another way to pay them, and refund again that way.
failure-ACCOUNT_UNUSABLE =
    .meaning = the customer's account or card is closed, frozen or lost
    .action = Don't retry this account. Confirm who the customer is through the contact on the order, agree on another way to pay them, and have finance close the failed refund before paying that way.
failure-MERCHANT_BALANCE_LOW =
    .meaning = the shop's balance at the gateway is too low
    .action = Top up the merchant account and retry the refund under the same refund number. The customer needn't do anything.
failure-REFUND_WINDOW_CLOSED =
    .meaning = the gateway no longer accepts refunds of this payment
    .action = A retry will fail too. Confirm who the customer is through the contact on the order, and refund by a transfer that finance records against this order.
failure-UNDER_DISPUTE =
    .meaning = the payment is under dispute
    .action = Hold: don't refund in any other way. Answer the dispute, and refund only what is still owed once it is closed.
failure-AMOUNT_INVALID =
    .meaning = the gateway refused the amount
    .action = Look up how much of the payment the gateway still holds, since some or all of it may be refunded already. Refund no more than that.
failure-CHANNEL_ERROR =
    .meaning = the gateway had an error or was busy
    .action = Query the refund by its number first, since it may have gone through. If it hasn't, retry under the same refund number, never a new one.

## Rules

id = { $id ->
    [none] {""}
   *[other] {" "}{ $id }
}
on = { $at ->
    [none] {""}
   *[other] {" "}on { $at }
}

PAYMENT_PENDING = the order awaits payment
    .meaning = A prepaid order awaits payment, and none has succeeded or been authorised.
    .summary = The order awaits its payment of { $due }.
    .action = Don't ship yet. If the customer says that they paid, ask for the transaction number and look it up at the gateway before they pay again.
PAID_BUT_CANCELLED = the order was cancelled but its payment was kept
    .meaning = The order was cancelled { $after } ago or more, and money is still refundable.
    .summary = The order is cancelled, yet { $owed } of its payment has not been refunded.
    .action = Refund that amount to the original payment method, and tell the customer when to expect it.
REFUND_REJECTED = a refund failed
    .meaning = A refund failed, and no later refund covers it. `reason` says why.
    .summary = Refund{ id } of { $amount } failed{ on }{ cause }, and no later refund covers it.
    .action = Look up why it failed at the gateway, put that right, and only then retry it under the same refund number.
SHIP_OVERDUE = the order is overdue for shipping
    .meaning = No parcel has left by `ship_by`, or else within { $after } of payment.
    .summary = The order should have shipped by { $deadline }, and no parcel is recorded as having left.
    .action = Ask the warehouse for a shipping date, then let the customer choose between waiting and cancelling.
DELIVERY_OVERDUE = a parcel is past its promised date
    .meaning = A parcel is still in transit after `deliver_by`.
    .summary = Parcel{ id } was promised by { $promise }, and is still in transit.
    .action = Ask the carrier where it is and when it will arrive, and tell the customer. Send no replacement until the carrier confirms a loss.
DELIVERED_LATE = the order arrived late
    .meaning = A parcel was delivered after `deliver_by`.
    .summary = Parcel{ id } was delivered{ on }, but was promised by { $promise }.
    .action = If the customer raises it, apologise and apply the shop's policy on late delivery.
SIGN_DISPUTE = the customer says that a delivered order never arrived
    .meaning = The order is recorded as delivered, and a `not_received` ticket is open.
    .summary = The order is recorded as delivered, but in ticket{ id } the customer says that it didn't arrive.
    .action = Hand this to a person. Get the carrier's proof of delivery, and ask the customer to check lockers and neighbours, before anyone decides on a replacement or money back.
