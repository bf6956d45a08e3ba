# 记录中缺少的值为 "none"。规则标题会嵌在句子里。

## 结论与提醒

conclusion =
    .problem = 需要{ $owner }处理：{ $title }{ cause }{ $others ->
        [none] {""}
       *[other] ，另有 { $others } 个问题见下
    }。
    .info = { $unchecked ->
        [none] 未发现问题；请留意：{ $title }。
       *[other] 暂未发现问题（{ $title }），但有 { $unchecked } 条规则无法检查。
    }
    .clear = { $unchecked ->
        [none] 未发现问题。
       *[other] 暂未发现问题，但有 { $unchecked } 条规则无法检查。
    }
    .unreadable = 订单存在，但订单记录本身无法读取，因此未做任何检查。

more-records = { $summary }另有 { $count } 条记录情况相同。

caution =
    .open-dispute = 暂缓：支付争议未结束前不要付出任何款项，否则客户可能重复收款。争议结束后再重新诊断。
    .nothing-refundable = 先不要付款：按现有记录，该订单已无可退金额。请财务核实客户是否已收到退款，或从未付款。
    .unverified = 现有记录不完整或已过时，请先到支付渠道确认此事尚未处理。若尚未处理：{ $action }

owner =
    .support = 客服
    .finance = 财务
    .warehouse = 仓库
    .logistics = 物流
    .engineering = 技术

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

gap =
    .failed = { $feed }数据暂不可用{ cause }。
    .unreadable = { $feed }数据中有一行的 `{ $field }` 无法读取{ cause }。
    .repeated-order = 该订单号在订单数据中出现了不止一次。
    .no-feed = 未配置{ $feed }数据。
    .no-field = { $feed }数据未提供 `{ $field }`。
    .empty-field = { $feed }数据中有一行缺少 `{ $field }`。
    .unknown-status = { $feed }数据中有无法识别的状态。
    .partial = { $feed }数据不完整，查不到记录不代表没有发生。
    .indistinct = 两份{ $feed }数据金额相同却没有共同的单号，无法判断是一笔还是两笔。
    .mixed-currencies = 该订单的款项涉及多种货币。
    .outdated = { $feed }数据的时间早于该订单的其他记录。
    .untracked = 包裹已发出，但没有后续物流信息。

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
    .action = 不要再退回这张卡。通过订单上的联系方式核实客户身份，商定其他收款方式，再按该方式重新退款。
failure-ACCOUNT_UNUSABLE =
    .meaning = 客户的账户或银行卡已注销、冻结或挂失
    .action = 不要再退回该账户。通过订单上的联系方式核实客户身份，商定其他收款方式；财务关闭这笔失败的退款后，再按该方式付款。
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

PAYMENT_PENDING = 订单待支付
    .meaning = 需先付款的订单仍待支付，且没有成功或已授权的支付。
    .summary = 订单仍在等待支付 { $due }。
    .action = 暂不发货。若客户称已付款，先索取交易单号并到支付渠道核实，不要让客户再付一次。
PAID_BUT_CANCELLED = 订单已取消但货款未退
    .meaning = 订单取消已满 { $after }，仍有可退金额。
    .summary = 订单已取消，但仍有 { $owed } 货款未退。
    .action = 将该金额原路退回，并告知客户预计到账时间。
REFUND_REJECTED = 退款失败
    .meaning = 退款失败，且之后没有足额的退款。原因见 `reason`。
    .summary = { $amount } 的退款{ id }{ on }失败{ cause }，之后没有足额的退款。
    .action = 先到支付渠道查明失败原因并解决，再用原退款单号重试。
SHIP_OVERDUE = 发货超时
    .meaning = 过了 `ship_by`（未提供时为付款后 { $after }）仍没有包裹发出。
    .summary = 订单最迟应于 { $deadline } 发货，但没有包裹发出的记录。
    .action = 向仓库确认发货日期，再请客户选择继续等待还是取消订单。
DELIVERY_OVERDUE = 包裹超过承诺时间仍未送达
    .meaning = 过了 `deliver_by`，包裹仍在运输中。
    .summary = 包裹{ id }承诺最迟 { $promise } 送达，目前仍在运输中。
    .action = 向快递公司查询包裹位置和预计送达时间，并告知客户。快递公司确认丢件前不要补发。
DELIVERED_LATE = 订单送达晚于承诺时间
    .meaning = 包裹在 `deliver_by` 之后才送达。
    .summary = 包裹{ id }{ on }送达，晚于承诺的 { $promise }。
    .action = 若客户提出，向客户致歉并按店铺的延迟送达政策处理。
SIGN_DISPUTE = 显示已签收但客户称未收到
    .meaning = 记录显示已签收，同时有未关闭的 `not_received` 工单。
    .summary = 记录显示已签收，但客户在工单{ id }中称未收到货。
    .action = 转人工处理。先向快递公司索取签收凭证，并请客户查看快递柜、驿站或是否有人代收，再决定是否补发或赔付。
