# A value that a record lacks is "none". A rule's title is in lower case, because it is used inside sentences.

## Conclusions and cautions

conclusion =
    .problem = Action needed by { $owner }: { $title }{ $cause ->
        [none] {""}
       *[other] {" "}({ $cause })
    }{ $others ->
        [none] {""}
       *[other] ; { $others } more to deal with below
    }{ $refunds ->
        [several] ; the refunds advised may be the same money, so pay it only once
       *[other] {""}
    }.
    .info = { $unchecked ->
        [none] Nothing urgent, but note that { $title }.
       *[other] Nothing urgent so far ({ $title }), but { $unchecked } of the rules could not be checked.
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
    .less-owed = No more than { $owed } is still owed, so don't send the whole amount; the rest needs a refund number of its own. Otherwise: { $action }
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

snapshot-problems = Some of its files aren't loaded, or aren't up to date. The server's log says which.

gap =
    .failed = The { $feed } feed is unavailable{ cause }.
    .unreadable = A row of the { $feed } feed has an unreadable `{ $field }`{ cause }.
    .repeated-order = The order's id appears more than once in the orders feed.
    .no-feed = No { $feed } feed is configured.
    .no-field = The { $feed } feed doesn't supply `{ $field }`.
    .empty-field = A row of the { $feed } feed has no `{ $field }`.
    .unknown-status = A status in the { $feed } feed maps to none that we know.
    .partial = The { $feed } feed is partial, so a missing row proves nothing.
    .indistinct = Two rows of { $feed } have equal amounts and no id that tells them apart: it may be one transaction or two.
    .mixed-currencies = The order's money is in more than one currency.
    .outdated = The { $feed } data is older than another record of this order.
    .untracked = A parcel has left, but isn't tracked further.

## The backlog

scan =
    .group = { $title }{ cause }
    .out-of-time = The scan ran out of time, so the counts cover only the orders scanned. Narrow it with a later `since`.
    .no-list = The { $feed } feed can't be scanned: it needs a `list` path in the configuration. Single orders can still be looked up.
    .blind = The { $feed } feed couldn't list its open records, so older orders may be missing. Give `since` to scan them.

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
    .action = Don't retry this card. Confirm who the customer is through the contact on the order, agree on another way to pay them, refund again that way, and record it against this order.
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

DISPUTE_OPEN = a payment is disputed
    .meaning = The customer has opened a chargeback. All advice to refund becomes "hold".
    .summary = Payment{ id } of { $amount } is under dispute{ $deadline ->
        [none] {""}
       *[other] , and evidence is due by { $deadline }
    }.
    .action = Hold every refund, or the customer may be paid twice. Send the gateway the order, the proof of delivery and the conversation before its deadline, or accept the dispute.

PAYMENT_PENDING = the order awaits payment
    .meaning = A prepaid order awaits payment, and none has succeeded or been authorised.
    .summary = The order awaits its payment of { $due }.
    .action = Don't ship yet. If the customer says that they paid, ask for the transaction number and look it up at the gateway before they pay again.

PAID_NOT_RECORDED = the customer paid but the order still awaits payment
    .meaning = The order awaits payment, though it has been paid in full for { $after }.
    .summary = The customer paid { $paid }{ on }, but the order still awaits payment.
    .action = Tell the customer not to pay again. Confirm the payment at the gateway, then replay its notification or mark the order paid before it is cancelled automatically.

PAYMENT_NOT_FOUND = the order went ahead without a payment on record
    .meaning = A prepaid order is paid, shipped or delivered, and no payment succeeded or was authorised.
    .summary = The order counts as paid, but no successful payment of its { $due } is on record.
    .action = Search the gateway and the bank statement for it, and record it if found. Until then, hold any goods that haven't left, and pay nothing back.

DUPLICATE_PAYMENT = the customer was charged twice
    .meaning = Two equal payments succeeded, the order needed only one, and the surplus hasn't gone back.
    .summary = Payment{ id } of { $amount } repeats an earlier one, so the customer has overpaid by { $surplus }.
    .action = Confirm at the gateway that both were captured. Refund the surplus on the later payment, unless another finding's refund includes it, and tell the customer. This is no reason to cancel the order.

AMOUNT_MISMATCH = the amount paid differs from the order's
    .meaning = What was paid differs from what is due by more than one minor unit, and no double charge explains it.
    .summary = The customer paid { $paid } for an order of { $due }, which is { $difference } { $direction ->
        [over] more
       *[under] less
    }.
    .action = Compare the order with the gateway's record for interest, a voucher or a later price change. Move no money until the difference is explained.

PAID_BUT_CANCELLED = the order was cancelled but its payment was kept
    .meaning = The order was cancelled { $after } ago or more, and money is still refundable.
    .summary = The order is cancelled, yet { $owed } of its payment has not been refunded.
    .action = Check that no goods are with the customer or on their way. Then refund what was kept to the original payment method, and tell the customer when to expect it.

REFUND_REJECTED = a refund failed
    .meaning = A refund failed, and no later refund covers it. `reason` says why.
    .summary = Refund{ id } of { $amount } failed{ on }{ cause }, and no later refund covers it in full.
    .action = Look up why it failed at the gateway, put that right, and only then retry it under the same refund number.

REFUND_MISSING = the order is marked for a refund that doesn't exist
    .meaning = The order is `refunding` or `refunded`, but has no refund, and no return is awaited.
    .summary = The order's status promises a refund, but none is on record for the { $paid } paid.
    .action = Check whether it was refunded outside the system. If so, record that. If not, create the refund that was agreed, unless another finding already advises it.

REFUND_NOT_SUBMITTED = a refund was never sent to the gateway
    .meaning = A refund has been `requested` for { $after }, and no return is awaited.
    .summary = Refund{ id } of { $amount } was requested{ on }, and hasn't been sent to the gateway.
    .action = Review this request, and submit it or turn it down. Don't create a second one.

REFUND_STUCK = a refund is stuck at the gateway
    .meaning = A refund has been processing for longer than its method's window.
    .summary = Refund{ id } of { $amount } should have finished by { $expected }, and is still processing.
    .action = Query it at the gateway by its refund number, and record the result. Never issue it again: both could go through.

REFUND_IN_TRANSIT = a refund is on its way
    .meaning = A refund is processing or sent, and its method's window hasn't ended.
    .summary = Refund{ id } of { $amount } is on its way, and should reach the customer by { $expected }.
    .action = Give the customer that date. Don't issue it again.

REFUND_NOT_ARRIVED = the customer says that a sent refund never arrived
    .meaning = A refund succeeded, its window has ended, and a `refund_not_received` ticket is open.
    .summary = Refund{ id } of { $amount } was sent{ on } and due by { $expected }, but the customer hasn't seen it{ $trace ->
        [none] {""}
       *[other] ; its trace number is { $trace }
    }.
    .action = Give the customer the trace number (the gateway has it), so that their bank can find the refund on the account that paid. Don't issue it again.

OVER_REFUND = more has gone back than was paid
    .meaning = Refunds and lost disputes add up to more than was paid.
    .summary = Refunds, counting any pending one and any lost dispute, come to { $excess } more than the customer paid.
    .action = Stop any refund of this order that is still pending. Confirm at the gateway or the bank that each one really left, before asking the customer to pay anything back.

RETURN_NOT_REVIEWED = a return request awaits review
    .meaning = A return or exchange has been `requested` for { $after }.
    .summary = Return or exchange request{ id } was made{ on }, and is still neither approved nor rejected.
    .action = Approve or reject it today, and tell the customer what happens next.

RETURN_NOT_BOOKED = returned goods haven't been booked in
    .meaning = A return parcel was delivered { $after } ago or more, and the return isn't received.
    .summary = Return parcel{ id } reached the warehouse{ on }, but hasn't been booked in.
    .action = Find the parcel by its tracking number, inspect it, and record the return as received.

RETURN_NOT_REFUNDED = returned goods haven't been refunded
    .meaning = A return was received { $after } ago or more, and no refund dates from its request or later.
    .summary = Return{ id } was received{ on }, and no refund has been started{ $agreed ->
        [none] {""}
       *[other] {" "}for the { $agreed } agreed
    }.
    .action = If the goods passed inspection, refund the agreed amount to the original payment method, but no more than the ledger's `refundable`. If not, tell the customer why.

REFUND_SHORT = a return was refunded short
    .meaning = The amounts agreed for completed returns exceed what was refunded or is on its way.
    .summary = Refunds fall { $short } short of the { $agreed } agreed for the returned goods.
    .action = Check for a deduction that the customer accepted, such as freight. If there is none, refund the difference, less whatever another finding already advises refunding.

EXCHANGE_NOT_SHIPPED = an exchange hasn't been shipped
    .meaning = The goods of an exchange were received { $after } ago or more, and no parcel has left since.
    .summary = The goods of exchange{ id } came back{ on }, and no replacement has left since.
    .action = Unless a replacement went out in advance, ship it and send the tracking number. If it is out of stock, ask the customer what they prefer.

SHIP_OVERDUE = the order is overdue for shipping
    .meaning = No parcel has left by `ship_by`, or else within { $after } of payment.
    .summary = The order should have shipped by { $deadline }, and no parcel is recorded as having left.
    .action = Ask the warehouse whether it has left unrecorded. If not, get a shipping date, and let the customer choose between waiting and cancelling.

PARCEL_STALLED = a parcel has stopped moving
    .meaning = A parcel in transit has had no scan for { $after }.
    .summary = Parcel{ id } was last scanned{ on }, and there has been no news of it since.
    .action = Open a trace with the carrier, and tell the customer when to expect news.

DELIVERY_OVERDUE = a parcel is past its promised date
    .meaning = A parcel is still in transit after `deliver_by`.
    .summary = Parcel{ id } was promised by { $promise }, and is still in transit.
    .action = Ask the carrier where it is and when it will arrive, and tell the customer. Send no replacement until the carrier confirms a loss.

DELIVERED_LATE = the order arrived late
    .meaning = A parcel was delivered after `deliver_by`.
    .summary = Parcel{ id } was delivered{ on }, but was promised by { $promise }.
    .action = If the customer raises it, apologise and apply the shop's policy on late delivery.

DELIVERY_EXCEPTION = the carrier reports a problem with a parcel
    .meaning = An outbound parcel is in `exception`, and was neither replaced nor refunded in full.
    .summary = The carrier reports a problem with parcel{ id }, and no replacement has left.
    .action = Read its latest scan. If delivery failed, confirm the address with the customer and ask for a new attempt. Replace it only once the carrier confirms that it is lost, damaged or coming back.

SHIPPED_AFTER_REFUND = a parcel is on its way for an order that was called off
    .meaning = The order is cancelled or fully refunded while an outbound parcel is in transit.
    .summary = The order is { $state ->
        [cancelled] cancelled
       *[refunded] fully refunded
    }, yet parcel{ id } is still on its way to the customer.
    .action = Ask the carrier to intercept it now. If it is too late, ask the customer to refuse it or send it back.

SIGN_DISPUTE = the customer says that a delivered order never arrived
    .meaning = The order is recorded as delivered, and a `not_received` ticket is open.
    .summary = The order is recorded as delivered, but in ticket{ id } the customer says that it didn't arrive.
    .action = Hand this to a person; never settle it automatically. Get the carrier's proof of delivery, and ask the customer to check lockers and neighbours, before anyone decides on a replacement or money back.

TICKET_OVERDUE = a ticket is overdue
    .meaning = A ticket is open past `due_at`, or else for { $after }.
    .summary = Ticket{ id } was due by { $deadline }, and is still open.
    .action = Give it an owner, and reply to the customer today with what is known.
