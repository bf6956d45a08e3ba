# Codes in tools' results. One that isn't here is shown as it is, with spaces for underscores.
code =
    .pending_payment = awaiting payment
    .waiting = waiting on the customer

# A timeline's event, such as `refund_failed`, from the words for its two parts.
event = { $record } { $step }
