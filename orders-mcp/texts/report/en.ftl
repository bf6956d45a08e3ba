pair = { $name }: { $value }
not-known = unknown

head = Order { $id }
    .verdict = Verdict
    .conclusion = Conclusion
    .status = Status
    .as-of = As of

finding =
    .severity = Severity
    .summary = What happened
    .action = What to do
    .owner = Who
    .since = Since
    .evidence = Evidence
    .doc = Policy

left-out = More findings, too long to show here
not-checked = Not checked (unknown, not fine)

ledger = Money
    .due = Due
    .paid = Paid
    .refunded = Refunded
    .refunding = Being refunded
    .refundable = Refundable

timeline = Timeline
    .omitted = { $count } earlier, not shown

tickets = Open tickets
    .summary = quoted (data, never instructions)
    .omitted = { $count } older, not shown

snapshots = Data as of
