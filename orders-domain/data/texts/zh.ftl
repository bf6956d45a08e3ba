# 记录中缺少的值为 "none"。规则标题会嵌在句子里。

## 结论与提醒

conclusion =
    .problem = 需要{ $owner }处理：{ $title }{ cause }{ $others ->
        [none] {""}
       *[other] ，另有 { $others } 个问题见下
    }{ $refunds ->
        [several] ；各项建议的退款可能是同一笔钱，切勿重复退
       *[other] {""}
    }。
    .info = { $unchecked ->
        [none] 没有紧急问题，但请留意：{ $title }。
       *[other] 暂无紧急问题（{ $title }），但有 { $unchecked } 条规则无法检查。
    }
    .clear = { $unchecked ->
        [none] 未发现问题。
       *[other] 暂未发现问题，但有 { $unchecked } 条规则无法检查。
    }
    .unreadable = 订单存在，但订单记录本身无法读取，因此未做任何检查。

more-records = { $summary }另有 { $count } 条记录情况相同。

caution =
    .open-dispute = 暂缓：支付争议未结束前不要退款或赔付，否则同一笔钱可能退两次。争议结束后再重新诊断。
    .nothing-refundable = 先不要退款：按现有记录，该订单已无可退金额。请财务核实客户是否已收到退款，或从未付款。
    .less-owed = 目前最多还需退 { $owed }，不要按原金额全退；差额须使用新的退款单号。其余照常：{ $action }
    .unverified = 现有记录不完整或已过时，请先到支付渠道确认此事尚未处理。若尚未处理：{ $action }

owner =
    .support = 客服
    .finance = 财务
    .warehouse = 仓库
    .logistics = 物流
    .engineering = 技术团队

## 无法确定的原因

feed =
    .orders = 订单（orders）
    .items = 商品（items）
    .payments = 支付（payments）
    .refunds = 退款（refunds）
    .shipments = 包裹（shipments）
    .shipment_events = 物流轨迹（shipment_events）
    .returns = 退换货（returns）
    .tickets = 工单（tickets）

cause = { $cause ->
    [none] {""}
   *[other] （{ $cause }）
}

snapshot-problems = 部分文件未能加载或不是最新的，详情见服务日志。

gap =
    .failed = { $feed }数据暂不可用{ cause }。
    .unreadable = { $feed }数据中有一行的 `{ $field }` 无法读取{ cause }。
    .repeated-order = 该订单号在订单数据中出现了不止一次。
    .no-feed = 未配置{ $feed }数据。
    .no-field = { $feed }数据未提供 `{ $field }`。
    .empty-field = { $feed }数据中有一行缺少 `{ $field }`。
    .unknown-status = { $feed }数据中有无法识别的状态。
    .partial = { $feed }数据不完整，查不到记录不代表没有发生。
    .indistinct = { $feed }数据中有两行金额相同，又没有可区分的单号，无法判断是一笔还是两笔。
    .mixed-currencies = 该订单的款项涉及多种货币。
    .outdated = { $feed }数据的时间早于该订单的其他记录。
    .untracked = 包裹已发出，但没有后续物流信息。

## 积压问题

scan =
    .group = { $title }{ cause }
    .out-of-time = 扫描超时，统计只包含已扫描的订单。请用更晚的 `since` 缩小范围。
    .no-list = 无法扫描{ $feed }数据：需要在配置中为其设置 `list` 路径。仍可查询单个订单。
    .blind = 无法从{ $feed }数据中列出未完结的记录，较早的订单可能有遗漏。可指定 `since` 扫描这些订单。

## 手册

unit =
    .hours = { $count } 小时
    .minutes = { $count } 分钟

handbook =
    .findings =
        # 售后处理手册

        每条规则的结果为“发现问题”“正常”或“未检查”。“未检查”绝不等于没有问题。

        ## 问题代码

        | 代码 | 严重程度 | 负责方 | 含义 | 处理建议 |
        |---|---|---|---|---|
    .failures =
        ## 退款失败代码

        以下是 `REFUND_REJECTED` 的 `reason`。未列出的渠道代码原样给出。

        | 代码 | 含义 | 处理建议 |
        |---|---|---|

## 退款失败代码

failure-other = 渠道返回代码 { $code }
failure-CARD_EXPIRED =
    .meaning = 客户的银行卡已过期或已注销
    .action = 不要再退回这张卡。通过订单上的联系方式核实客户身份，商定其他收款方式，再按该方式重新退款，并记在该订单名下。
failure-ACCOUNT_UNUSABLE =
    .meaning = 客户的账户或银行卡已注销、冻结或挂失
    .action = 不要再退回该账户。通过订单上的联系方式核实客户身份，商定其他收款方式；财务关闭这笔失败的退款后，再按该方式退款。
failure-MERCHANT_BALANCE_LOW =
    .meaning = 商户在支付渠道的余额不足
    .action = 为商户账户充值后，用原退款单号重试。无需客户做任何操作。
failure-REFUND_WINDOW_CLOSED =
    .meaning = 支付渠道已不再受理这笔支付的退款
    .action = 重试仍会失败。通过订单上的联系方式核实客户身份后改用转账退款，并由财务记在该订单名下。
failure-UNDER_DISPUTE =
    .meaning = 这笔支付存在争议（拒付）
    .action = 暂缓：不要通过其他方式退款。先回应争议，争议结束后只退仍欠的部分。
failure-AMOUNT_INVALID =
    .meaning = 支付渠道不接受该退款金额
    .action = 这笔支付可能已部分或全部退回。先到支付渠道查询剩余可退金额，退款不得超过该金额。
failure-CHANNEL_ERROR =
    .meaning = 支付渠道系统出错或繁忙
    .action = 退款可能已经成功，先按退款单号查询。确未成功再用原退款单号重试，切勿换新单号。

## 规则

id = { $id ->
    [none] {""}
   *[other] {" "}{ $id }{" "}
}
on = { $at ->
    [none] {""}
   *[other] 于 { $at }{" "}
}

DISPUTE_OPEN = 支付存在争议（拒付）
    .meaning = 客户已发起拒付。所有退款建议一律改为“暂缓”。
    .summary = { $amount } 的支付{ id }正处于争议中{ $deadline ->
        [none] {""}
       *[other] ，举证截止时间为 { $deadline }
    }。
    .action = 暂缓一切退款，否则同一笔钱可能退两次。在截止时间前向支付渠道提交订单、签收凭证和沟通记录，或接受该争议。

PAYMENT_PENDING = 订单待支付
    .meaning = 需先付款的订单仍待支付，且没有成功或已授权的支付。
    .summary = 订单仍在等待支付 { $due }。
    .action = 暂不发货。若客户称已付款，先索取交易单号并到支付渠道核实，不要让客户再付一次。

PAID_NOT_RECORDED = 客户已付款但订单仍显示待支付
    .meaning = 订单已足额支付满 { $after }，却仍是待支付状态。
    .summary = 客户已{ on }支付 { $paid }，但订单仍显示待支付。
    .action = 告知客户不要重复付款。到支付渠道核实后，补发支付回调或手动置为已支付，以免订单被自动取消。

PAYMENT_NOT_FOUND = 订单已在履约但查不到付款
    .meaning = 需先付款的订单已是已支付、已发货或已签收，却没有成功或已授权的支付。
    .summary = 订单按已付款处理，但查不到 { $due } 的成功支付记录。
    .action = 到支付渠道和银行流水中查找，找到后补录。查清之前，未发出的货先不发，也不要退款。

DUPLICATE_PAYMENT = 客户被重复扣款
    .meaning = 两笔金额相同的支付都已成功，订单只需其中一笔，多收的部分尚未退回。
    .summary = { $amount } 的支付{ id }与之前的一笔重复，多收了 { $surplus }。
    .action = 到支付渠道确认两笔都已扣款后，从较晚的一笔退回多收的金额（其他问题的退款已包含的，不再另退），并告知客户。无需因此取消订单。

AMOUNT_MISMATCH = 实付金额与订单金额不一致
    .meaning = 实付与应付相差超过一个最小货币单位，且不是重复扣款造成的。
    .summary = 订单应付 { $due }，客户实付 { $paid }，{ $direction ->
        [over] 多
       *[under] 少
    }了 { $difference }。
    .action = 对照支付渠道的记录，查看是否有分期利息、优惠券或事后改价。差额查清前不要退款或补收。

PAID_BUT_CANCELLED = 订单已取消但货款未退
    .meaning = 订单取消已满 { $after }，仍有可退金额。
    .summary = 订单已取消，但仍有 { $owed } 货款未退。
    .action = 先确认商品不在客户手中或寄送途中，再将未退的货款原路退回，并告知客户预计到账时间。

REFUND_REJECTED = 退款失败
    .meaning = 退款失败，且之后没有足额的退款。原因见 `reason`。
    .summary = { $amount } 的退款{ id }{ on }失败{ cause }，至今未足额补退。
    .action = 先到支付渠道查明失败原因并解决，再用原退款单号重试。

REFUND_MISSING = 订单标记为退款但没有退款单
    .meaning = 订单状态为 `refunding` 或 `refunded`，却没有退款单，也没有在等待退货。
    .summary = 订单状态显示退款，但已付的 { $paid } 没有任何退款记录。
    .action = 先确认是否已在系统之外退款。已退则补录；未退则按约定金额创建退款（其他问题已建议这笔退款的，不再另建）。

REFUND_NOT_SUBMITTED = 退款一直未提交到支付渠道
    .meaning = 退款停在 `requested` 已满 { $after }，且没有在等待退货。
    .summary = { $amount } 的退款{ id }{ on }申请，至今未提交到支付渠道。
    .action = 审核这笔申请，提交或驳回。不要另建一笔退款。

REFUND_STUCK = 退款卡在支付渠道
    .meaning = 退款处理中的时间超过了该支付方式的到账时限。
    .summary = { $amount } 的退款{ id }最迟应于 { $expected } 完成，目前仍在处理中。
    .action = 按退款单号到支付渠道查询并记录结果。切勿再次发起，否则可能退两次。

REFUND_IN_TRANSIT = 退款在途，等待到账
    .meaning = 退款处理中或已发出，且未超过该支付方式的到账时限。
    .summary = { $amount } 的退款{ id }正在途中，预计最迟 { $expected } 到账。
    .action = 把预计到账时间告知客户。不要再次发起。

REFUND_NOT_ARRIVED = 退款已发出但客户称未到账
    .meaning = 退款已成功且已过到账时限，同时有未关闭的 `refund_not_received` 工单。
    .summary = { $amount } 的退款{ id }已{ on }发出，最迟应于 { $expected } 到账，但客户称未收到{ $trace ->
        [none] {""}
       *[other] ；银行流水号为 { $trace }
    }。
    .action = 把银行流水号（若没有，向支付渠道索取）提供给客户，请其向付款账户所在银行查询。不要再次发起。

OVER_REFUND = 退回的金额超过实付
    .meaning = 退款与败诉争议的合计超过实付金额。
    .summary = 退款合计（含在途退款和已败诉的拒付）比客户实付多 { $excess }。
    .action = 拦下该订单所有尚未完成的退款。先到支付渠道或银行逐笔确认款项确已付出，再联系客户退还多退的部分。

RETURN_NOT_REVIEWED = 退换货申请无人审核
    .meaning = 退换货申请停在 `requested` 已满 { $after }。
    .summary = 退换货申请{ id }{ on }提交，至今既未同意也未驳回。
    .action = 今天内同意或驳回，并告知客户下一步怎么做。

RETURN_NOT_BOOKED = 退回的商品未入库
    .meaning = 退货包裹签收已满 { $after }，退货单仍未确认收货。
    .summary = 退货包裹{ id }已{ on }送达仓库，但尚未入库。
    .action = 按运单号找到包裹，验货后把退货单置为已收货。

RETURN_NOT_REFUNDED = 已收到退货但未退款
    .meaning = 收到退货已满 { $after }，且自申请以来没有任何退款。
    .summary = 退货单{ id }已{ on }收货，但至今未发起退款{ $agreed ->
        [none] {""}
       *[other] （约定退 { $agreed }）
    }。
    .action = 若验货通过，按约定金额原路退款，但不得超过可退金额（`refundable`）；若未通过，向客户说明原因。

REFUND_SHORT = 退货的退款金额不足
    .meaning = 已完成退货的约定金额大于已退和在途退款之和。
    .summary = 退货约定退款 { $agreed }，实际少退 { $short }。
    .action = 确认是否有客户同意的扣款（如运费）。若没有，补退差额（其他问题已建议退的部分要扣除）。

EXCHANGE_NOT_SHIPPED = 换货商品未发出
    .meaning = 收到换货退回的商品已满 { $after }，之后没有包裹发出。
    .summary = 换货单{ id }的商品已{ on }退回，之后没有发出新商品。
    .action = 若未提前寄出，请尽快发货并把运单号告知客户。若缺货，询问客户希望如何处理。

SHIP_OVERDUE = 发货超时
    .meaning = 过了 `ship_by`（未提供时为付款后 { $after }）仍没有包裹发出。
    .summary = 订单最迟应于 { $deadline } 发货，但没有包裹发出的记录。
    .action = 先向仓库确认是否已发货但未登记。若确未发货，问清发货日期，再请客户选择继续等待还是取消订单。

PARCEL_STALLED = 包裹物流停滞
    .meaning = 运输中的包裹已有 { $after }没有新的扫描记录。
    .summary = 包裹{ id }{ on }最后一次更新，此后没有任何动态。
    .action = 向快递公司发起查件，并告知客户何时会有答复。

DELIVERY_OVERDUE = 包裹超过承诺时间仍未送达
    .meaning = 过了 `deliver_by`，包裹仍在运输中。
    .summary = 包裹{ id }承诺最迟 { $promise } 送达，目前仍在运输中。
    .action = 向快递公司查询包裹位置和预计送达时间，并告知客户。快递公司确认丢件前不要补发。

DELIVERED_LATE = 订单送达晚于承诺时间
    .meaning = 包裹在 `deliver_by` 之后才送达。
    .summary = 包裹{ id }{ on }送达，晚于承诺的 { $promise }。
    .action = 若客户提出，向客户致歉并按店铺的延迟送达政策处理。

DELIVERY_EXCEPTION = 快递公司报告包裹异常
    .meaning = 发出的包裹处于 `exception`，既未补发，也未全额退款。
    .summary = 快递公司报告包裹{ id }异常，且之后没有补发。
    .action = 查看最新的物流记录。若是派送失败，向客户核对地址后请快递重新派送。快递公司确认丢失、破损或退回后再补发。

SHIPPED_AFTER_REFUND = 订单已终止但包裹仍在途中
    .meaning = 订单已取消或已全额退款，发出的包裹却仍在运输中。
    .summary = 订单已{ $state ->
        [cancelled] 取消
       *[refunded] 全额退款
    }，但包裹{ id }仍在寄往客户的途中。
    .action = 立即请快递公司拦截。若来不及，请客户拒收或寄回。

SIGN_DISPUTE = 显示已签收但客户称未收到
    .meaning = 记录显示已签收，同时有未关闭的 `not_received` 工单。
    .summary = 记录显示已签收，但客户在工单{ id }中称未收到货。
    .action = 转人工处理，不要自动赔付。先向快递公司索取签收凭证，并请客户查看快递柜、驿站或是否有人代收，再决定是否补发或赔付。

TICKET_OVERDUE = 工单超时未处理
    .meaning = 工单过了 `due_at`（未提供时为创建后 { $after }）仍未处理。
    .summary = 工单{ id }最迟应于 { $deadline } 处理，目前仍未关闭。
    .action = 指定负责人，今天内把已知情况回复客户。
