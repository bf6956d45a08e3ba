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

# Codes in tools' results. One that isn't here is printed as it is, with spaces for underscores.
code =
    .pending_payment = awaiting payment
    .waiting = waiting on the customer
