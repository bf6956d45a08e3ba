standing = { $status }, as of { $time }

finding =
    .summary = What
    .action = Do
    .owner = Who
    .since = Since
    .evidence = Evidence

not-checked = Not checked

ledger = Money ({ $currency })
    .due = Due
    .paid = Paid
    .refunded = Refunded
    .refunding = Being refunded
    .refundable = Refundable

timeline = Timeline
    .omitted = { $count } earlier, not shown
event = { $record } { $step }

tickets = Open tickets
    .omitted = { $count } older, not shown

snapshots = Data as of
    .age = { $time } ({ $hours } h old)

comma = {", "}
orders = { $count } orders
    .one = 1 order

backlog = Backlog
    .scanned = { $orders } scanned
    .since = placed since { $time }
    .only = only { $filter }
    .none = No issues.
    .none-seen = No issues in what could be checked.
    .partial = Not every order was scanned, so there may be more than is counted here.
    .at-stake = { $amounts } at stake
    .oldest = oldest { $date }
    .owner = for { $team }
    .issues = Orders, gravest then oldest first
    .more = There are more. Narrow the list with --code, --owner or --since, or raise --limit (up to 100).

unmatched = Records that match no order
    .payments = Payments
    .refunds = Refunds

# Codes in tools' results. One that isn't here is printed as it is, with spaces for underscores.
code =
    .pending_payment = awaiting payment
    .waiting = waiting on the customer
