# What the order card says beyond the report's texts and the words for codes.
# The page fills in the variables, so a text can't select on one.

card =
    .title = Order card
    .description = The page in which a host shows the result of diagnose_order.

state =
    .waiting = Checking the order…
    .failed = No diagnosis
    .cancelled = Cancelled before an answer

verdict =
    .problem = Problem found
    .incomplete = Not fully checked
    .ok = All clear

unchecked = { $count } not checked
findings-omitted = More findings, too long to show here: { $count }
none = None

finding =
    .docs = Policies

items = Items
    .omitted = { $count } more, not shown

snapshots =
    .age = { $time } ({ $hours } h old)
    .fresh = { $time } (under 1 h old)
